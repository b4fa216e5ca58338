//! Answering requests for signatures.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Instant;

use mpcith_threshold::signer::{Reply, Signer};
use mpcith_threshold::wire::Frame;
use mpcith_xmss::field::Fp;
use mpcith_xmss::prf::digest;
use tokio::runtime::Handle;

use crate::metrics::{self, Metrics};
use crate::net::mesh::{CEREMONY, Mesh, Rendezvous};
use crate::net::{Connection, Endpoint, Runtime, Uplink, bind, listen};
use crate::{Error, Node, PublicKey, Result};

/// A member that signs, until this is dropped.
pub struct Server {
    runtime: Runtime,
    state: Arc<State>,
}

struct State {
    node: Node,
    signer: Signer,
    endpoint: Arc<Endpoint>,
    rendezvous: Rendezvous,
    metrics: Metrics,
}

impl Server {
    /// Checks the store, the shares and the whole table, and then listens.
    pub fn start(node: Node, uplink: Arc<Uplink>) -> Result<Self> {
        let (signer, runtime, settings) = (node.signer()?, Runtime::new()?, node.settings.clone());
        let endpoint =
            Endpoint::of_member(&node, settings.clients.iter().map(|client| client.key), uplink);
        let (rendezvous, metrics) = (Rendezvous::new(settings.timeout()), Metrics::new());
        let state = Arc::new(State { node, signer, endpoint, rendezvous, metrics });
        if settings.clients.is_empty() {
            tracing::warn!("node.toml names no client, so nobody may ask for a signature");
        }
        if let Some(address) = settings.metrics {
            let ((listener, address), state) = (bind(&runtime, address)?, state.clone());
            runtime.spawn(metrics::serve(listener, move || state.render_metrics()));
            tracing::info!(%address, "serving metrics");
        }
        let shared = state.clone();
        listen(&runtime, &state.node, &state.endpoint, move |caller, session, connection| {
            shared.clone().serve(caller, session, connection)
        })?;
        let status = state.node.status(state.signer.record())?;
        let epochs_left = state.node.cluster.plan.window().end - status.next;
        tracing::info!(member = state.node.me, status.generation, epochs_left, "ready");
        Ok(Self { runtime, state })
    }

    /// Rounds with the other members so far.
    pub fn rounds(&self) -> u64 {
        self.state.metrics.rounds.get()
    }

    /// Serves until Ctrl-C or SIGTERM. Nothing needs saving: every lock is durable already.
    pub fn wait(self) -> Result<()> {
        let signal = async {
            #[cfg(unix)]
            {
                use tokio::signal::unix::{SignalKind, signal};
                let mut terminate = signal(SignalKind::terminate())?;
                tokio::select! { _ = terminate.recv() => Ok(()), other = tokio::signal::ctrl_c() => other }
            }
            #[cfg(not(unix))]
            tokio::signal::ctrl_c().await
        };
        self.runtime
            .block_on(signal)
            .map_err(|error| Error::Io(format!("cannot wait for signals: {error}")))?;
        tracing::info!("stopping");
        Ok(())
    }
}

impl State {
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
            Frame::Query => self.node.status(self.signer.record()).map(Frame::Status),
            Frame::Lock { epoch, message } => self.step("lock", caller, (epoch, &message), || {
                self.signer.lock(&self.node.store, epoch, &message)
            }),
            Frame::Sign { epoch, message, nonce, coin } => {
                let session = digest("session", &[&caller.0, &nonce]);
                self.step("sign", caller, (epoch, &message), || {
                    self.sign((epoch, &message), &coin, session)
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
        let (start, clients) = (Instant::now(), &self.node.settings.clients);
        let client = clients.iter().find(|client| client.key == caller);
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

    fn sign(&self, request: (u32, &[u8; 32]), coin: &[Fp], session: [u8; 32]) -> Result<Reply> {
        let (mut mesh, mut rng) = (None, crate::rng());
        let reply = self.signer.sign(&self.node.store, request, coin, || {
            let (slot, rng) = (&mut mesh, &mut rng);
            let connect = Mesh::connect(&self.endpoint, self.node.me, session, &self.rendezvous);
            Ok((slot.insert(Handle::current().block_on(connect)?), rng))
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
        let (record, end) = (self.signer.record(), self.node.cluster.plan.window().end);
        // A member that cannot read its store has no epochs that it could sign in.
        self.metrics
            .epochs_left
            .set((end - self.node.store.next_epoch(record.floor).unwrap_or(end)) as i64);
        self.metrics.generation.set(record.generation.into());
        self.metrics.sent_bytes.inner().store(self.endpoint.uplink.sent(), Ordering::Relaxed);
        self.metrics.render()
    }
}
