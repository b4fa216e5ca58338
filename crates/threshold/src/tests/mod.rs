//! Whole clusters in one process, a thread to a member.

mod blame;
mod boolean;
mod ceremonies;
pub mod cluster;
mod handover;
mod lies;
mod model;
mod recovery;
mod signing;

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{LazyLock, Mutex};

use mpcith_xmss::field::Fp;
use rand_chacha::ChaCha8Rng;
use rand_core::SeedableRng;

use crate::error::Result;
use crate::prss::Label;

/// Each call has a seed of its own.
pub fn rng() -> ChaCha8Rng {
    static SEEDS: AtomicU64 = AtomicU64::new(0);
    ChaCha8Rng::seed_from_u64(SEEDS.fetch_add(1, Ordering::Relaxed))
}

/// Sees every masked share of every test, and fails if one mask ever covers two values.
pub fn note_mask(member: usize, label: &Label, masked: &[Fp]) {
    type Seen = HashMap<(usize, Label), [u8; 32]>;
    static SEEN: LazyLock<Mutex<Seen>> = LazyLock::new(Mutex::default);
    let mut hash = [0; 32];
    crate::stream::absorb(mpcith_field::Backend::detect(), &mut hash, masked);
    let first = *SEEN.lock().unwrap().entry((member, *label)).or_insert(hash);
    assert!(first == hash, "a mask was used twice");
}

#[test]
#[should_panic = "a mask was used twice"]
fn the_watch_on_masks_sees_a_second_use() {
    let quorum = crate::Quorum::new(4, 1).unwrap();
    let keys = crate::dealer::all_keys(quorum, mpcith_field::Backend::detect(), &mut rng());
    for value in [Fp::ZERO, Fp::ONE] {
        keys.add_zero(&[0; 32], 2, &mut [value]);
    }
}

#[derive(Default)]
pub struct MemoryLocks(Mutex<HashMap<u32, [u8; 32]>>);

impl crate::Locks for MemoryLocks {
    fn lock(&self, epoch: u32, message: &[u8; 32]) -> Result<[u8; 32]> {
        Ok(*self.0.lock().unwrap().entry(epoch).or_insert(*message))
    }

    fn locked(&self, epoch: u32) -> Result<Option<[u8; 32]>> {
        Ok(self.0.lock().unwrap().get(&epoch).copied())
    }
}
