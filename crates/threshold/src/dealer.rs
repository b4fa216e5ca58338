//! A trusted dealer: the same shares and table as key generation gives, from one machine that sees
//! the whole key.

use mpcith_field::ct::declassify_slice;
use mpcith_field::{Backend, Secret};
use mpcith_xmss::poseidon::Clear;
use rand_core::CryptoRng;

use crate::error::Result;
use crate::plan::Plan;
use crate::prss::{Keys, commitments, generation_id, held};
use crate::quorum::contains;
use crate::record::Record;
use crate::setup;
use crate::table::{self, Table, batches};

/// Fills the table, and returns its record and each member's keys. `progress` gets the record as
/// it grows.
pub fn deal(
    plan: &Plan,
    backend: Backend,
    table: &mut Table,
    rng: &mut dyn CryptoRng,
    progress: impl FnMut(&Record),
) -> Result<(Record, Vec<Keys>)> {
    let all = all_keys(plan.quorum, backend, rng);
    deal_from(plan, &all, generation_id(commitments(&all.keys).iter()), table, progress)
}

pub(crate) fn deal_from(
    plan: &Plan,
    all: &Keys,
    id: [u8; 32],
    table: &mut Table,
    mut progress: impl FnMut(&Record),
) -> Result<(Record, Vec<Keys>)> {
    let backend = all.backend;
    let publish = |values: &mut [_]| {
        declassify_slice(values, "part of the public key or of the public table");
        Ok(())
    };
    let mut record = setup::first_record(plan, all, id, publish)?;
    for epochs in batches(plan.window(), 16) {
        let Ok(mut opened) = table::compute(plan, all, &record, epochs, &mut Clear);
        publish(&mut opened)?;
        table::append(plan, backend, &mut record, &opened, table)?;
        progress(&record);
    }
    table::finish(plan, backend, &mut record, table)?;
    Ok((record, split(all)))
}

pub(crate) fn all_keys(quorum: crate::Quorum, backend: Backend, rng: &mut dyn CryptoRng) -> Keys {
    let mut keys = Secret::<[u8; 32]>::zeroed(held(quorum, 0).count());
    rng.fill_bytes(keys.as_flattened_mut());
    Keys::new(quorum, 0, backend, keys)
}

pub(crate) fn split(all: &Keys) -> Vec<Keys> {
    let keys_of = |member| {
        let sets = held(all.quorum, 0).zip(all.keys.chunks(1));
        let keys: Vec<_> = sets.filter(|(set, _)| !contains(*set, member)).map(|x| x.1).collect();
        Keys::new(all.quorum, member, all.backend, Secret::concat(&keys))
    };
    (1..=all.quorum.n).map(keys_of).collect()
}
