//! The steps of signing: who may ask for them, and what is noted of each.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use mpcith_threshold::Locks;
use mpcith_threshold::signer::Reply;
use mpcith_threshold::wire::Frame;
use mpcith_xmss::field::Fp;
use mpcith_xmss::prf::digest;
use tokio::runtime::Handle;
use tokio::task::block_in_place;

use super::State;
use crate::net::mesh::{Mesh, crowded_out};
use crate::store::ReadOnly;
use crate::{Error, Name, PublicKey, Result};

/// How long another member's request waits for this member's own client to make the lock.
const WAIT_FOR_LOCK: Duration = Duration::from_secs(3);

/// What a caller may ask for.
pub(super) enum Role {
    /// It chooses messages.
    Client(Name),
    /// A member, which gets releases for messages that a client has locked.
    Collector(Name),
    Neither,
}

pub(super) fn not_allowed() -> Error {
    Error::State("only the clients in its node.toml may ask for a signature".into())
}

impl State {
    pub(super) fn role(&self, caller: PublicKey) -> Role {
        let (settings, members) = (self.settings(), &self.node.cluster.members);
        let member = members.iter().find(|x| x.key == caller && settings.members_may_collect);
        match (settings.clients.iter().find(|client| client.key == caller), member) {
            (Some(client), _) => Role::Client(client.name.clone()),
            (None, Some(member)) => Role::Collector(member.name.clone()),
            (None, None) => Role::Neither,
        }
    }

    /// Returns once the epoch has a lock, or has had its time to get one.
    pub(super) async fn wait_for_lock(&self, epoch: u32) {
        let locked = async {
            loop {
                let next_lock = self.new_lock.notified();
                if block_in_place(|| self.node.store.locked(epoch)) != Ok(None) {
                    return;
                }
                next_lock.await;
            }
        };
        let _ = tokio::time::timeout(WAIT_FOR_LOCK, locked).await;
    }

    /// Runs a step of signing for `client`, if the caller may ask for it, and accounts for it.
    pub(super) fn step(
        &self,
        caller: PublicKey,
        client: [u8; 32],
        request: &Frame,
    ) -> Result<Reply> {
        let (step, epoch, message) = match request {
            Frame::Lock { epoch, message } => ("lock", *epoch, message),
            Frame::Sign { epoch, message, .. } => ("sign", *epoch, message),
            Frame::Audit { epoch, message, .. } => ("audit", *epoch, message),
            _ => return Err(Error::Io("that frame is not a request".into())),
        };
        let (start, role, store) = (Instant::now(), self.role(caller), &self.node.store);
        let reply = match (&role, request) {
            (Role::Neither, _) => Err(not_allowed()),
            (_, Frame::Audit { audit, .. }) => self.signer().audit(store, (epoch, message), audit),
            (_, Frame::Sign { nonce, coin, .. }) => {
                self.sign(caller, (epoch, message), coin, digest("session", &[&client, nonce]))
            }
            (Role::Collector(_), _) => self.signer().lock(&ReadOnly(store), epoch, message),
            (Role::Client(_), _) => self.signer().lock(store, epoch, message).inspect(|_| {
                self.next.fetch_max(u64::from(epoch) + 1, Ordering::Relaxed);
                self.new_lock.notify_waiters();
            }),
        };
        let outcome = match (&reply, &role) {
            (Ok(_), _) => "ok",
            (_, Role::Neither) => "not_allowed",
            (Err(Error::Conflict(_)), _) => "conflict",
            (Err(Error::Io(_) | Error::Damaged(_) | Error::Refusal(_)), _) => "failed",
            (
                Err(
                    Error::Malformed(..)
                    | Error::Inconsistent(_)
                    | Error::Disagreement(..)
                    | Error::BadTuples,
                ),
                _,
            ) => "failed",
            (Err(_), _) => "refused",
        };
        self.metrics.requests.get_or_create(&[("step", step), ("outcome", outcome)]).inc();
        self.metrics
            .seconds
            .get_or_create(&[("step", step)])
            .observe(start.elapsed().as_secs_f64());
        let client = match role {
            Role::Client(name) => name.to_string(),
            Role::Collector(name) => format!("member {name}"),
            Role::Neither => caller.to_string(),
        };
        let msg = hex::encode(message);
        match &reply {
            Ok(_) => tracing::info!(step, client, epoch, msg, outcome, "request"),
            Err(error) => tracing::warn!(step, client, epoch, msg, outcome, %error, "request"),
        }
        reply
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
            let connect =
                Mesh::connect(&self.endpoint, (self.node.me, &[]), session, &self.rendezvous);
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
}
