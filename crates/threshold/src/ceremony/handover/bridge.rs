//! Keys that give the old and the new members sharings of the same values.
//!
//! There is a key for each pair of f old members and f' new ones, which everybody else holds. Each
//! side weights its stream as for its own set of the pair. The corrupt of both sides together lack
//! the key of their own pair. These keys are never stored.

use std::collections::BTreeMap;
use std::sync::Arc;

use mpcith_field::{Backend, Secret};
use mpcith_xmss::prf::digest;

use super::Handover;
use crate::error::{Error, Result};
use crate::prss::{Keys, Label, commitments, held, weight};
use crate::quorum::{Quorum, contains};
use crate::session::Kind;

/// A set of old members, and one of new members.
type Pair = (u32, u32);

/// Who holds which key.
#[derive(Clone, Copy)]
pub(super) struct Bridge<'a> {
    pub handover: &'a Handover,
    pub new: Quorum,
}

impl Bridge<'_> {
    /// The old member that a slot gives for, if any.
    pub(super) fn seat(&self, slot: usize) -> Option<usize> {
        let stand_in = self.handover.stand_in.filter(|x| x.member == slot).map(|x| x.seat);
        stand_in.or(slot.checked_sub(self.new.n).filter(|old| self.handover.givers.contains(old)))
    }

    fn pairs(&self, slot: usize) -> impl Iterator<Item = Pair> + use<> {
        let (new, seat) = (self.new, self.seat(slot));
        let all = held(self.handover.old, 0).flat_map(move |x| held(new, 0).map(move |y| (x, y)));
        all.filter(move |&(old_set, new_set)| {
            seat.is_some_and(|seat| !contains(old_set, seat))
                || (slot <= new.n && !contains(new_set, slot))
        })
    }

    /// The keys of a slot that a new member contributes to. Each has an honest contributor.
    fn contributed(&self, member: usize, slot: usize) -> impl Iterator<Item = Pair> + use<> {
        let is_new = member <= self.new.n;
        self.pairs(slot).filter(move |pair| is_new && !contains(pair.1, member))
    }

    /// What a new member with this secret seed sends to a slot.
    pub(super) fn contributions(&self, seed: &[u8], member: usize, slot: usize) -> Arc<Secret> {
        let mut message = Secret::zeroed(self.contributions_len(member, slot));
        for (out, pair) in message.chunks_mut(32).zip(self.contributed(member, slot)) {
            let pair = [pair.0, pair.1].map(u32::to_le_bytes);
            out.copy_from_slice(&digest("contribution to a bridge", &[seed, pair.as_flattened()]));
        }
        Arc::new(message)
    }

    pub(super) fn contributions_len(&self, member: usize, slot: usize) -> usize {
        32 * self.contributed(member, slot).count()
    }

    /// A slot's keys, from what each new member has sent it.
    pub(super) fn keys(&self, slot: usize, received: &[Arc<Secret>]) -> BridgeKeys {
        let pairs: Vec<_> = self.pairs(slot).collect();
        let mut keys = Secret::<[u8; 32]>::zeroed(pairs.len());
        for (message, member) in received.iter().zip(1..=self.new.n) {
            let theirs = keys.iter_mut().zip(&pairs).filter(|(_, pair)| !contains(pair.1, member));
            for ((key, _), contribution) in theirs.zip(message.chunks(32)) {
                *key = digest("bridge key", &[key, contribution]);
            }
        }
        BridgeKeys { pairs, keys }
    }

    pub(super) fn commitments_len(&self, slot: usize) -> usize {
        32 * self.pairs(slot).count()
    }

    /// No opening would show it if the two sides had different keys, so all holders are compared.
    pub(super) fn compare(&self, commitments: &[Arc<Secret>]) -> Result<()> {
        let mut agreed = BTreeMap::new();
        for (message, slot) in commitments.iter().zip(1..) {
            for (pair, commitment) in self.pairs(slot).zip(message.chunks(32)) {
                if *agreed.entry(pair).or_insert(commitment) != commitment {
                    let kind = Kind::BridgeCommitment;
                    return Err(Error::State(format!(
                        "the holders of a key disagree ({kind}): some member is faulty or cheating"
                    )));
                }
            }
        }
        Ok(())
    }
}

pub(super) struct BridgeKeys {
    pairs: Vec<Pair>,
    keys: Secret<[u8; 32]>,
}

impl BridgeKeys {
    pub(super) fn commitments(&self) -> Arc<Secret> {
        Arc::new(commitments(&self.keys).as_flattened().into())
    }

    /// The keys with which a member of one side makes its shares. `side` picks that side's set.
    pub(super) fn of(
        &self,
        side: fn(Pair) -> u32,
        (quorum, me): (Quorum, usize),
        backend: Backend,
    ) -> Keys {
        let all = self.pairs.iter().map(|&pair| side(pair)).zip(self.keys.chunks(1));
        let held = all.filter(|(set, _)| !contains(*set, me));
        let (weights, keys): (_, Vec<_>) = held.map(|(set, key)| (weight(set, me), key)).unzip();
        Keys { quorum, me, backend, keys: Secret::concat(&keys), weights }
    }
}

/// The label of M for the batch that begins with this epoch.
pub(super) fn label(epoch: u64) -> Label {
    digest("bridge", &[&epoch.to_le_bytes()])
}
