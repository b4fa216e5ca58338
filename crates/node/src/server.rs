//! Answering requests for signatures.

mod upkeep;

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use mpcith_threshold::signer::{Reply, Signer};
use mpcith_threshold::wire::{Frame, Health, Status};
use mpcith_xmss::field::Fp;
use mpcith_xmss::prf::digest;
use tokio::runtime::Handle;

use crate::config::Allowed;
use crate::metrics::{self, Metrics};
use crate::net::mesh::{CEREMONY, Mesh, Rendezvous, crowded_out};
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
    clients: Mutex<Vec<Allowed>>,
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
        let record = node.record()?;
        let state = Arc::new(State {
            stamp: upkeep::stamp(&node, &record).into(),
            signer: Arc::new(node.signer()?).into(),
            next: node.store.next_epoch(record.floor)?.into(),
            clients: settings.clients.clone().into(),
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

    fn status(&self) -> Status {
        let (signer, next) = (self.signer(), self.next.load(Ordering::Relaxed));
        let record = signer.record();
        let public_key = record.public_key(&self.node.cluster.plan, self.node.backend).to_bytes();
        Status { generation: record.generation, dealt: record.dealt, next, public_key }
    }

    fn epochs_left(&self) -> u64 {
        self.node.cluster.plan.window().end - self.next.load(Ordering::Relaxed)
    }

    /// It counts only if it could sign in the epoch that it names, and in its next one.
    fn health(&self, last: u32) -> Health {
        self.follow_table();
        let (signer, store) = (self.signer(), &self.node.store);
        let last = last.min(*self.node.cluster.plan.tree.epochs().end());
        let next = u32::try_from(self.next.load(Ordering::Relaxed)).ok().filter(|&x| x <= last);
        let can_read = |epoch| signer.rehearse(epoch).is_ok();
        let can_write = store.can_write();
        let free = store.highest_free(signer.record().floor, last).ok().flatten();
        let free = free.filter(|&free| can_read(free) && next.is_none_or(can_read) && can_write);
        Health { can_write, table_intact: self.node.table_intact.load(Ordering::Relaxed), free }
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
        while let Some(request) = connection.next_request().await {
            let request = match request {
                Ok(request) => request,
                Err(error) => {
                    tracing::warn!(%caller, %error, "bad frame");
                    return connection.refuse(error).await;
                }
            };
            let state = self.clone();
            let Ok(answer) =
                tokio::task::spawn_blocking(move || state.answer(caller, request)).await
            else {
                return;
            };
            if connection.send(&answer.unwrap_or_else(Frame::refusal)).await.is_err() {
                return;
            }
        }
    }

    fn answer(&self, caller: PublicKey, request: Frame) -> Result<Frame> {
        match request {
            Frame::Query => Ok(Frame::Status(self.status())),
            Frame::AskHealth { last } => Ok(Frame::Health(self.health(last))),
            Frame::AskCertificate => {
                Ok(Frame::Certificate(self.signer().record().endorsements.clone()))
            }
            Frame::Lock { epoch, message } => self.step("lock", caller, (epoch, &message), || {
                let reply = self.signer().lock(&self.node.store, epoch, &message)?;
                self.next.fetch_max(u64::from(epoch) + 1, Ordering::Relaxed);
                Ok(reply)
            }),
            Frame::Sign { epoch, message, nonce, coin } => {
                let session = digest("session", &[&caller.0, &nonce]);
                self.step("sign", caller, (epoch, &message), || {
                    self.sign(caller, (epoch, &message), &coin, session)
                })
            }
            _ => Err(Error::Io("that frame is not a request".into())),
        }
    }

    /// Runs a step of signing if the caller may ask for it, and accounts for it.
    fn step(
        &self,
        step: &'static str,
        caller: PublicKey,
        (epoch, message): (u32, &[u8; 32]),
        run: impl FnOnce() -> Result<Reply>,
    ) -> Result<Frame> {
        let (start, clients) = (Instant::now(), self.clients.lock().expect("no holder panics"));
        let client = clients.iter().find(|client| client.key == caller).cloned();
        drop(clients);
        let reply = match client {
            Some(_) => run(),
            None => Err(Error::State(
                "only the clients in its node.toml may ask for a signature".into(),
            )),
        };
        let outcome = match &reply {
            Ok(_) => "ok",
            Err(_) if client.is_none() => "not_allowed",
            Err(Error::Conflict(_)) => "conflict",
            Err(
                Error::Scheme(_) | Error::BelowFloor(_) | Error::NotLocked(_) | Error::WrongCoin(_),
            ) => "refused",
            Err(_) => "failed",
        };
        self.metrics.requests.get_or_create(&[("step", step), ("outcome", outcome)]).inc();
        self.metrics
            .seconds
            .get_or_create(&[("step", step)])
            .observe(start.elapsed().as_secs_f64());
        let client = client.map_or_else(|| caller.to_string(), |client| client.name.to_string());
        let msg = hex::encode(message);
        match &reply {
            Ok(_) => tracing::info!(step, client, epoch, msg, outcome, "request"),
            Err(error) => tracing::warn!(step, client, epoch, msg, outcome, %error, "request"),
        }
        reply.map(Frame::Reply)
    }

    fn sign(
        &self,
        caller: PublicKey,
        request: (u32, &[u8; 32]),
        coin: &[Fp],
        session: [u8; 32],
    ) -> Result<Reply> {
        let (mut mesh, mut rng) = (None, crate::rng());
        let reply = self.signer().sign(&self.node.store, request, coin, || {
            let (slot, rng) = (&mut mesh, &mut rng);
            let connect = Mesh::connect(&self.endpoint, self.node.me, session, &self.rendezvous);
            let mut seat = self.walks.take(caller);
            let connected = Handle::current().block_on(seat.hold(connect));
            let mesh = slot.insert(connected.ok_or_else(crowded_out)??);
            mesh.seat = Some(seat);
            Ok((mesh, rng))
        });
        if let Some(mesh) = mesh {
            self.metrics.rounds.inc_by(mesh.rounds);
            if let Err(error) = &reply {
                mesh.abort(error);
            }
        }
        reply
    }

    fn render_metrics(&self) -> String {
        self.metrics.epochs_left.set(self.epochs_left() as i64);
        self.metrics.generation.set(self.signer().record().generation.into());
        self.metrics.can_write.set(self.node.store.can_write().into());
        self.metrics.table_intact.set(self.node.table_intact.load(Ordering::Relaxed).into());
        self.metrics.sent_bytes.inner().store(self.endpoint.uplink.sent(), Ordering::Relaxed);
        self.metrics.render()
    }
}
