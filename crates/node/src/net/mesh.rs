//! A connection to every other member, for one session of rounds.
//!
//! Each member calls those with lower numbers, and is called by the others.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures_util::future::{join_all, try_join_all};
use mpcith_field::Secret;
use mpcith_threshold::session::{Kind, Network};
use tokio::runtime::Handle;
use tokio::sync::Notify;
use tokio::time::{Instant, sleep, timeout};

use super::{Connection, Endpoint};
use crate::{Error, Result};

/// The session of key generation and refresh. Its calls are answered with a greeting.
pub(crate) const CEREMONY: [u8; 32] = [0; 32];
/// The most calls of one member that wait for their session.
const MAX_PARKED: usize = 32;
const REDIAL: Duration = Duration::from_millis(250);

/// A session, and the member who calls.
type Call = ([u8; 32], usize);

/// Where a call waits until this member joins its session.
pub(crate) struct Rendezvous {
    wait: Duration,
    parked: Mutex<HashMap<Call, (Instant, Connection)>>,
    arrival: Notify,
}

impl Rendezvous {
    /// Either side waits this long for the other.
    pub(crate) fn new(wait: Duration) -> Self {
        Self { wait, parked: Mutex::default(), arrival: Notify::new() }
    }

    pub(crate) fn park(&self, session: [u8; 32], member: usize, connection: Connection) {
        let mut parked = self.parked.lock().expect("no holder panics");
        parked.retain(|_, (since, _)| since.elapsed() < self.wait);
        if parked.keys().filter(|key| key.1 == member).count() < MAX_PARKED {
            parked.insert((session, member), (Instant::now(), connection));
        }
        self.arrival.notify_waiters();
    }

    async fn take(&self, session: [u8; 32], member: usize) -> Result<Connection> {
        let take = async {
            loop {
                let arrival = self.arrival.notified();
                if let Some((_, call)) =
                    self.parked.lock().expect("no holder panics").remove(&(session, member))
                {
                    return call;
                }
                arrival.await;
            }
        };
        let absent =
            |_| Error::Io(format!("it has not connected within {} s", self.wait.as_secs()));
        timeout(self.wait, take).await.map_err(absent)
    }
}

/// Operators start a ceremony at different times, so its calls are repeated until the wait is over.
async fn call_patiently(endpoint: &Endpoint, member: usize, wait: Duration) -> Result<Connection> {
    let (start, mut logged) = (Instant::now(), None);
    loop {
        let call = async {
            let mut connection = endpoint.call(member, Some(CEREMONY)).await?;
            connection.receive().await.map(|_| connection)
        };
        match call.await {
            Err(error) if start.elapsed() < wait => {
                if logged.as_ref() != Some(&error) {
                    tracing::info!(peer = endpoint.cluster.title(member), %error, "still waiting");
                }
                logged = Some(error);
                sleep(REDIAL).await;
            }
            outcome => return outcome,
        }
    }
}

/// The protocol's rounds, from a thread that may block.
pub(crate) struct Mesh {
    runtime: Handle,
    endpoint: Arc<Endpoint>,
    /// Slot i is for member i + 1, and this member's own is empty.
    connections: Vec<Option<Connection>>,
    pub rounds: u64,
}

fn blame(endpoint: &Endpoint, member: usize) -> impl Fn(Error) -> Error {
    move |error| Error::Io(format!("{}: {error}", endpoint.cluster.title(member)))
}

impl Mesh {
    pub(crate) async fn connect(
        endpoint: &Arc<Endpoint>,
        me: usize,
        session: [u8; 32],
        rendezvous: &Rendezvous,
    ) -> Result<Self> {
        let connect = async |member: usize| {
            let connection = match member.cmp(&me) {
                std::cmp::Ordering::Equal => return Ok(None),
                std::cmp::Ordering::Greater => rendezvous.take(session, member).await,
                _ if session == CEREMONY => call_patiently(endpoint, member, rendezvous.wait).await,
                _ => endpoint.call(member, Some(session)).await,
            };
            connection.map(Some).map_err(blame(endpoint, member))
        };
        let connections = try_join_all((1..=endpoint.cluster.members.len()).map(connect)).await?;
        Ok(Self { runtime: Handle::current(), endpoint: endpoint.clone(), connections, rounds: 0 })
    }

    /// Tells the others why, so that they stop at once.
    pub(crate) fn abort(self, error: &Error) {
        let refusals =
            self.connections.into_iter().flatten().map(|connection| connection.refuse(error));
        self.runtime.block_on(join_all(refusals));
    }
}

impl Network for Mesh {
    fn exchange(
        &mut self,
        kind: Kind,
        outgoing: &[Arc<Secret>],
        incoming: &mut [Secret],
    ) -> Result<()> {
        self.rounds += 1;
        let (endpoint, slots) = (&self.endpoint, self.connections.iter_mut().zip(incoming));
        let exchanges = slots.zip(outgoing).zip(1..).filter_map(
            |(((connection, incoming), outgoing), member)| {
                let exchange = connection.as_mut()?.exchange(kind, outgoing, incoming);
                Some(async move { exchange.await.map_err(blame(endpoint, member)) })
            },
        );
        self.runtime.block_on(try_join_all(exchanges)).map(drop)
    }
}
