//! A connection to every other member, for one session of rounds.
//!
//! Each member calls those with lower numbers, and is called by the others. In a handover the old
//! members come after the new ones, and call only those.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures_util::future::{join_all, try_join_all};
use mpcith_field::Secret;
use mpcith_threshold::session::{Kind, Network};
use tokio::runtime::Handle;
use tokio::sync::{Notify, watch};
use tokio::time::{Instant, sleep, timeout_at};

use super::seats::Seat;
use super::{Connection, Endpoint};
use crate::{Error, Result};

/// The session of every ceremony. Its calls are answered with a greeting.
pub(crate) const CEREMONY: [u8; 32] = [0; 32];
/// The most calls of one member that wait for their session. Another drops the oldest.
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
        parked.insert((session, member), (Instant::now(), connection));
        let theirs = || parked.iter().filter(|(call, _)| call.1 == member);
        let oldest = theirs().min_by_key(|(_, (since, _))| *since).map(|(call, _)| *call);
        if let Some(oldest) = oldest.filter(|_| theirs().count() > MAX_PARKED) {
            parked.remove(&oldest);
        }
        self.arrival.notify_waiters();
    }

    async fn take(&self, session: [u8; 32], member: usize, end: Instant) -> Result<Connection> {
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
        timeout_at(end, take).await.map_err(absent)
    }
}

/// Operators start a ceremony at different times, so its calls are repeated until the wait is over.
async fn call_patiently(endpoint: &Endpoint, member: usize, end: Instant) -> Result<Connection> {
    let mut logged = None;
    loop {
        let call = async {
            let mut connection = endpoint.call(member, Some(CEREMONY)).await?;
            connection.receive().await.map(|_| connection)
        };
        match call.await {
            Err(error) if Instant::now() < end => {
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
    /// The rounds end if it is lost.
    pub seat: Option<Seat>,
}

/// The error of work that has lost its seat.
pub(crate) fn crowded_out() -> Error {
    Error::Io("newer requests have taken this one's place".into())
}

fn blame(endpoint: &Endpoint, member: usize) -> impl Fn(Error) -> Error {
    move |error| Error::Io(format!("{}: {error}", endpoint.cluster.title(member)))
}

impl Mesh {
    fn new(endpoint: &Arc<Endpoint>, connections: Vec<Option<Connection>>) -> Self {
        let endpoint = endpoint.clone();
        Self { runtime: Handle::current(), endpoint, connections, rounds: 0, seat: None }
    }

    /// An old member's links. Each new member speaks first, once all have come, and until then it
    /// may leave and come back.
    pub(crate) async fn offer(endpoint: &Arc<Endpoint>, wait: Duration) -> Result<Self> {
        let end = Instant::now() + wait;
        let late = |_| Error::Io(format!("it has not begun within {} s", wait.as_secs()));
        let call = async |member| loop {
            let mut connection = call_patiently(endpoint, member, end).await?;
            if timeout_at(end, connection.speaks()).await.map_err(late)? {
                return Ok(Some(connection));
            }
            sleep(REDIAL).await;
        };
        let call = async |member| call(member).await.map_err(blame(endpoint, member));
        let calls = (1..=endpoint.cluster.members.len()).map(call);
        Ok(Self::new(endpoint, try_join_all(calls).await?))
    }

    /// A member's links to the other members, and to those old members.
    pub(crate) async fn connect(
        endpoint: &Arc<Endpoint>,
        (me, givers): (usize, &[usize]),
        session: [u8; 32],
        rendezvous: &Rendezvous,
    ) -> Result<Self> {
        let (n, end) = (endpoint.cluster.members.len(), Instant::now() + rendezvous.wait);
        let connect = async |member: usize| match member > me {
            true => rendezvous.take(session, member, end).await,
            false if session == CEREMONY => call_patiently(endpoint, member, end).await,
            false => endpoint.call(member, Some(session)).await,
        };
        let missing = watch::Sender::new(n - 1 + givers.len());
        // Until all are there, a member of a ceremony may leave and come back.
        let keep = async |member: usize| {
            if member == me || (member > n && !givers.contains(&(member - n))) {
                return Ok(None);
            }
            loop {
                let mut connection = connect(member).await.map_err(blame(endpoint, member))?;
                missing.send_modify(|missing| *missing -= 1);
                let mut watcher = missing.subscribe();
                let all_are_there =
                    async { watcher.wait_for(|&missing| missing == 0).await.is_ok() };
                let has_left = tokio::select! {
                    biased;
                    () = connection.closed(), if session == CEREMONY => true,
                    _ = all_are_there => false,
                };
                if !has_left {
                    return Ok(Some(connection));
                }
                missing.send_modify(|missing| *missing += 1);
                let peer = endpoint.cluster.title(member);
                tracing::info!(peer, "a member has left, and may come back");
                if Instant::now() >= end {
                    return Err(Error::Io(format!("{peer}: it closed the connection")));
                }
            }
        };
        let slots = 1..=n + givers.last().unwrap_or(&0);
        Ok(Self::new(endpoint, try_join_all(slots.map(keep)).await?))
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
        let round = try_join_all(exchanges);
        match &mut self.seat {
            Some(seat) => self.runtime.block_on(seat.hold(round)).ok_or_else(crowded_out)?,
            None => self.runtime.block_on(round),
        }
        .map(drop)
    }
}
