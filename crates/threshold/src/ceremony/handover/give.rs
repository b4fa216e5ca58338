//! An old member's part in a handover. It stores nothing.

use core::ops::Range;
use std::sync::Arc;

use mpcith_field::Secret;
use mpcith_xmss::field::Fp;
use mpcith_xmss::vector;

use super::bridge::{self, Bridge};
use super::{Handover, INVITATION_LEN, nothing};
use crate::ceremony::Old;
use crate::error::{Error, Result};
use crate::plan::Plan;
use crate::prss::{Keys, commitments, held};
use crate::quorum::contains;
use crate::record::Record;
use crate::session::{Kind, Network, exchange};
use crate::stream::{absorb, pack};
use crate::table::{self, Layout, batches};

/// Sends the new members of `plan` all that they need. The caller has checked that `handover`
/// describes its own term. `progress` gets the first epoch that is still to do.
pub fn give(
    plan: &Plan,
    handover: &Handover,
    old: &Old,
    network: &mut dyn Network,
    progress: &mut dyn FnMut(u64),
) -> Result<()> {
    let (bridge, backend) = (Bridge { handover, new: plan.quorum }, old.keys.backend);
    let (me, slots) = (plan.quorum.n + old.keys.me, plan.quorum.n);
    let mut round = |kind, to: &dyn Fn(usize) -> Arc<Secret>, len: &dyn Fn(usize) -> usize| {
        exchange(network, (me, slots), kind, to, len)
    };

    let record = Record { endorsements: vec![], ..old.record.clone() }.to_bytes();
    let offer = Arc::new(Secret::concat(&[&handover.roles(), &record]));
    let invitations = round(Kind::Offer, &|_| offer.clone(), &|_| INVITATION_LEN)?;
    if let Some(index) = invitations.iter().position(|theirs| theirs[..32] != handover.roles()) {
        let member = index + 1;
        return Err(Error::State(format!("new member {member} has approved another definition")));
    }
    if invitations.iter().all(|theirs| theirs[32] == 0) {
        return Ok(());
    }

    let len = |member| bridge.contributions_len(member, me);
    let keys = bridge.keys(me, &round(Kind::BridgeKey, &|_| nothing(), &len)?);
    let mine = keys.commitments();
    round(Kind::BridgeCommitment, &|_| mine.clone(), &|_| 0)?;
    let keys = keys.of(|pair| pair.0, (handover.old, old.keys.me), backend);
    if let Some(stand_in) = handover.stand_in {
        let seat = Arc::new(keys_for_seat(&old.keys, stand_in.seat));
        let to = |member| if member == stand_in.member { seat.clone() } else { nothing() };
        round(Kind::Seat, &to, &|_| 0)?;
    }

    // One member sends what is public, and every other its hash. The new members answer with a
    // byte, so that this one learns of an abort and its reason.
    let public = |elements: &[Fp]| {
        let (mut hash, is_first) = ([0; 32], handover.givers[0] == old.keys.me);
        absorb(backend, &mut hash, elements);
        Arc::new(if is_first { pack(elements) } else { hash[..].into() })
    };
    let floor = handover.from.max(old.record.floor);
    let (before, after) = (Layout::of(plan, &old.record), plan.layout(1, floor));
    for epochs in batches(floor..plan.window().end, plan.refresh_batch() as u64) {
        progress(epochs.start);
        let rows = public(&old.rows(before, after, epochs.clone())?);
        round(Kind::Rows, &|_| rows.clone(), &|_| 1)?;
        let shares = Arc::new(pack(&masked(before, (&old.keys, &old.record), &keys, epochs)));
        round(Kind::Bridge, &|_| shares.clone(), &|_| 0)?;
    }
    table::scan(&*old.table, plan.leaves(), |_, leaves| {
        let leaves = public(leaves);
        round(Kind::Rows, &|_| leaves.clone(), &|_| 1).map(drop)
    })
}

/// Shares of R − M.
pub(super) fn masked(
    layout: Layout,
    (keys, record): (&Keys, &Record),
    bridge: &Keys,
    epochs: Range<u64>,
) -> Secret<Fp> {
    let mut shares = layout.masks_of_all(keys, record, epochs.clone());
    let mask = bridge.random(&bridge::label(epochs.start), shares.len());
    vector::sub(&mut shares, &mask);
    shares
}

/// Commitments to all of a member's keys, and then those keys that the seat holds too.
fn keys_for_seat(keys: &Keys, seat: usize) -> Secret {
    let commitments = commitments(&keys.keys);
    let shared = held(keys.quorum, keys.me).zip(keys.keys.iter()).filter(|x| !contains(x.0, seat));
    let parts = commitments.iter().chain(shared.map(|(_, key)| key));
    Secret::concat(&parts.map(|part| &part[..]).collect::<Vec<_>>())
}
