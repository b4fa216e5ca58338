//! Agreeing on a new generation of keys for pseudorandom secret sharing.

use std::sync::Arc;

use mpcith_field::Secret;
use mpcith_xmss::PARAMETER_LEN;
use mpcith_xmss::field::Fp;
use mpcith_xmss::prf::digest;
use rand_core::CryptoRng;

use crate::error::{Error, Result};
use crate::plan::Plan;
use crate::prss::{Keys, commitments, generation_id, held};
use crate::quorum::contains;
use crate::record::Record;
use crate::session::{Kind, Session};
use crate::stream::pack;

/// This member's keys, and an id that every honest member shares and no other run has.
///
/// Each key is the hash of a contribution from each of its holders, some of whom are honest.
pub(crate) fn keys(
    plan: &Plan,
    session: &mut Session,
    rng: &mut dyn CryptoRng,
) -> Result<(Keys, [u8; 32])> {
    let (quorum, me) = (plan.quorum, session.me);
    let mine: Vec<u32> = held(quorum, me).collect();
    let shared_with = |member| {
        (0..mine.len()).filter({
            let mine = &mine;
            move |&key| !contains(mine[key], member)
        })
    };
    let mut contributions = Secret::<[u8; 32]>::zeroed(mine.len());
    rng.fill_bytes(contributions.as_flattened_mut());
    let message_to = |member| {
        let parts: Vec<_> = shared_with(member).map(|key| &contributions[key][..]).collect();
        Arc::new(Secret::concat(&parts))
    };
    let received =
        session.exchange(Kind::Contribution, message_to, |m| 32 * shared_with(m).count())?;
    let mut keys = Secret::<[u8; 32]>::zeroed(mine.len());
    for (message, member) in received.iter().zip(1..) {
        for (contribution, key) in message.chunks(32).zip(shared_with(member)) {
            keys[key] = digest("shared key", &[&plan.id, &keys[key], contribution]);
        }
    }

    let announced = session.announce(Kind::Commitment, commitments(&keys).as_flattened())?;
    let mut agreed = std::collections::BTreeMap::new();
    // This member's own go first, so that an error names one who differs from it.
    for member in [me].into_iter().chain(1..=quorum.n) {
        for (set, commitment) in held(quorum, member).zip(announced[member - 1].as_chunks().0) {
            if *agreed.entry(set).or_insert(commitment) != commitment {
                return Err(Error::Disagreement(member, Kind::Commitment));
            }
        }
    }
    let id = generation_id(agreed.into_values());
    session.agree(Kind::AgreeKeys, &id)?;
    Ok((Keys::new(quorum, me, session.backend, keys), id))
}

/// The record of a new key, whose parameter and padding nobody has chosen. Whoever chose a
/// padding node could plant a subtree there, and sign alone for epochs outside the window.
pub(crate) fn first_record(
    plan: &Plan,
    keys: &Keys,
    id: [u8; 32],
    open: impl FnOnce(&mut [Fp]) -> Result<()>,
) -> Result<Record> {
    let mut random = keys.random(&digest("parameter and padding", &[&id]), PARAMETER_LEN + 9);
    open(&mut random)?;
    let (&parameter, seed) = random.split_first_chunk().expect("it is longer than that");
    Ok(Record {
        plan: plan.id,
        id,
        generation: 0,
        dealt: keys.me == 0,
        floor: plan.window().start,
        next: plan.window().start,
        parameter,
        padding_seed: digest("padding seed", &[&pack(seed)]),
        table: [0; 32],
        root: vec![],
        endorsements: vec![],
    })
}
