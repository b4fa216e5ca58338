//! Answering requests for signatures.

mod signing;
mod upkeep;

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};

use mpcith_threshold::signer::Signer;
use mpcith_threshold::wire::{Duty, Frame, Health, Status};
use tokio::sync::Notify;

use self::signing::{Role, not_allowed};
use crate::config::Settings;
use crate::metrics::{self, Metrics};
use crate::net::mesh::{CEREMONY, Rendezvous};
use crate::net::seats::Seats;
use crate::net::{Connection, Endpoint, Runtime, Uplink, bind, listen};
use crate::{Error, Node, PublicKey, Result};

/// The most signatures that compute on shares at once.
const WALKS: usize = 32;

/// A member that signs, until this is dropped.
pub struct Server {
    runtime: Runtime,
    state: Arc<State>,
}

struct State {
    node: Node,
    signer: Mutex<Arc<Signer>>,
    /// That of the table as it was last loaded, or last found wanting.
    stamp: Mutex<[u8; 32]>,
    /// The first epoch above every lock. It stays known when the store fails.
    next: AtomicU64,
    new_lock: Notify,
    /// As they were last read. Only who may ask is taken from here.
    settings: Mutex<Settings>,
    walks: Arc<Seats<PublicKey>>,
    endpoint: Arc<Endpoint>,
    rendezvous: Rendezvous,
    metrics: Metrics,
}

impl Server {
    /// Checks the store, the shares and the table, and then listens.
    pub fn start(node: Node, uplink: Arc<Uplink>) -> Result<Self> {
        let (runtime, settings) = (Runtime::new()?, node.settings.clone());
        let endpoint =
            Endpoint::of_member(&node, settings.clients.iter().map(|client| client.key), uplink);
        upkeep::catch_up(&node, &endpoint, runtime.handle());
        upkeep::fetch_fences(&node, &endpoint, runtime.handle());
        let record = node.record()?;
        if node.store.duty() == Duty::Waiting {
            let fingerprint = hex::encode(record.statement());
            tracing::info!(fingerprint, "waiting for the old members to fence");
        }
        let state = Arc::new(State {
            stamp: upkeep::stamp(&node, &record).into(),
            signer: Arc::new(node.signer()?).into(),
            next: node.store.next_epoch(record.floor)?.into(),
            new_lock: Notify::new(),
            settings: settings.clone().into(),
            walks: Seats::new(WALKS),
            rendezvous: Rendezvous::new(settings.timeout()),
            metrics: Metrics::new(),
            node,
            endpoint,
        });
        if settings.clients.is_empty() {
            tracing::warn!("node.toml names no client, so nobody may ask for a signature");
        }
        if let Some(address) = settings.metrics {
            let ((listener, address), state) = (bind(&runtime, &address)?, state.clone());
            runtime.spawn(metrics::serve(listener, move || state.render_metrics()));
            tracing::info!(%address, "serving metrics");
        }
        let shared = state.clone();
        listen(&runtime, &state.node, &state.endpoint, move |caller, session, connection| {
            shared.clone().serve(caller, session, connection)
        })?;
        #[cfg(unix)]
        upkeep::reload_on_hangup(&runtime, state.clone())?;
        runtime.spawn(upkeep::run(state.clone()));
        let (status, epochs_left) = (state.status(), state.epochs_left());
        tracing::info!(member = state.node.me, status.generation, epochs_left, "ready");
        Ok(Self { runtime, state })
    }

    /// Rounds with the other members so far.
    pub fn rounds(&self) -> u64 {
        self.state.metrics.rounds.get()
    }

    /// Serves until Ctrl-C or SIGTERM. Nothing needs saving: every lock is durable already.
    pub fn wait(self) -> Result<()> {
        self.runtime.wait_for_stop()
    }
}

impl State {
    fn signer(&self) -> Arc<Signer> {
        self.signer.lock().expect("no holder panics").clone()
    }

    fn settings(&self) -> MutexGuard<'_, Settings> {
        self.settings.lock().expect("no holder panics")
    }

    /// The start of a term falls as more fences come, so it is never stored in `next`.
    fn next_epoch(&self) -> u64 {
        self.next.load(Ordering::Relaxed).max(self.node.store.term().start().unwrap_or(0))
    }

    fn status(&self) -> Status {
        let (signer, next) = (self.signer(), self.next_epoch());
        let record = signer.record();
        let public_key = record.public_key(&self.node.cluster.plan, self.node.backend).to_bytes();
        Status { generation: record.generation, dealt: record.dealt, next, public_key }
    }

    fn epochs_left(&self) -> u64 {
        self.node.cluster.epochs_left(self.next_epoch())
    }

    /// It counts only if it could sign in the epoch that it names, and in its next one.
    fn health(&self, last: u32) -> Health {
        self.follow_table();
        let (signer, store) = (self.signer(), &self.node.store);
        let last = last.min(*self.node.cluster.plan.tree.epochs().end());
        let next = u32::try_from(self.next_epoch()).ok().filter(|&x| x <= last);
        let can_read = |epoch| signer.rehearse(epoch).is_ok();
        let can_write = store.can_write();
        let free = store.highest_free(signer.record().floor, last).ok().flatten();
        let free = free.filter(|&free| can_read(free) && next.is_none_or(can_read) && can_write);
        let table_intact = self.node.table_intact.load(Ordering::Relaxed);
        Health { can_write, table_intact, duty: store.duty(), free }
    }

    async fn serve(
        self: Arc<Self>,
        caller: PublicKey,
        session: Option<[u8; 32]>,
        mut connection: Connection,
    ) {
        match (session, self.node.cluster.number_of(caller)) {
            (None, _) => {}
            (Some(session), Some(member))
                if session != CEREMONY && self.node.cluster.plan.walks() =>
            {
                return self.rendezvous.park(session, member, connection);
            }
            _ => return connection.refuse("it is serving signatures, and not in a ceremony").await,
        }
        let mut onward = None;
        while let Some(request) = connection.next_request().await {
            let request = match request {
                Ok(request) => request,
                Err(error) => {
                    tracing::warn!(%caller, %error, "bad frame");
                    return connection.refuse(error).await;
                }
            };
            let answer = match request {
                Frame::For { member, request, .. } if usize::from(member) != self.node.me => {
                    self.pass_on(caller, member, request, &mut onward).await
                }
                request => self.clone().answer_in_time(caller, request).await,
            };
            if connection.send(&answer.unwrap_or_else(Frame::refusal)).await.is_err() {
                return;
            }
        }
    }

    /// Asks another member on behalf of a client that only this one knows. `onward` is the link
    /// that the client's last request took.
    async fn pass_on(
        &self,
        caller: PublicKey,
        member: u8,
        request: Box<Frame>,
        onward: &mut Option<(u8, Connection)>,
    ) -> Result<Frame> {
        let is_member = (1..=self.node.cluster.members.len()).contains(&member.into());
        let is_client = matches!(self.role(caller), Role::Client(_));
        if !(is_member && is_client && self.settings().members_may_collect) {
            return Err(Error::State("it does not pass that on".into()));
        }
        let request = Frame::For { member, client: caller.0, request };
        let mut kept = onward.take().filter(|(to, _)| *to == member).map(|(_, link)| link);
        loop {
            let is_fresh = kept.is_none();
            let mut link = match kept.take() {
                Some(link) => link,
                None => self.endpoint.call(member.into(), None).await?,
            };
            let answer = match link.ask(&request).await {
                Ok(answer) => answer,
                Err(Error::Refusal(reason)) => Frame::Refusal(reason),
                Err(error) if is_fresh => return Err(error),
                Err(_) => continue,
            };
            *onward = Some((member, link));
            return Ok(answer);
        }
    }

    async fn answer_in_time(self: Arc<Self>, caller: PublicKey, request: Frame) -> Result<Frame> {
        if let (Frame::For { request, .. }, Role::Collector(_)) = (&request, self.role(caller))
            && let Frame::Lock { epoch, .. } = **request
        {
            self.wait_for_lock(epoch).await;
        }
        let answer = tokio::task::spawn_blocking(move || self.answer(caller, &request)).await;
        answer.map_err(|error| Error::Io(error.to_string()))?
    }

    fn answer(&self, caller: PublicKey, request: &Frame) -> Result<Frame> {
        match request {
            Frame::Query => Ok(Frame::Status(self.status())),
            Frame::AskHealth { last } => Ok(Frame::Health(self.health(*last))),
            Frame::AskRecord => Ok(Frame::Record(self.signer().record().clone().into())),
            Frame::Fences(fences) => Ok(Frame::Fences(self.node.inherit(fences)?.inherited)),
            Frame::For { client, request, .. } => match (&**request, self.role(caller)) {
                (Frame::Query | Frame::AskHealth { .. }, Role::Neither) => Err(not_allowed()),
                (Frame::Query | Frame::AskHealth { .. }, _) => self.answer(caller, request),
                (request, _) => {
                    let is_member = self.node.cluster.number_of(caller).is_some();
                    let reply =
                        self.step(caller, if is_member { *client } else { caller.0 }, request)?;
                    let statement = request.testimony(&self.node.cluster.plan.id, &reply);
                    Ok(Frame::Testimony(reply, self.node.home.identity.endorse(&statement)))
                }
            },
            request => self.step(caller, caller.0, request).map(Frame::Reply),
        }
    }

    fn render_metrics(&self) -> String {
        self.metrics.epochs_left.set(self.epochs_left() as i64);
        self.metrics.generation.set(self.signer().record().generation.into());
        let health = self.health(u32::MAX);
        self.metrics.can_sign.set(health.free.is_some().into());
        self.metrics.can_write.set(health.can_write.into());
        self.metrics.table_intact.set(health.table_intact.into());
        self.metrics.sent_bytes.inner().store(self.endpoint.uplink.sent(), Ordering::Relaxed);
        self.metrics.render()
    }
}
