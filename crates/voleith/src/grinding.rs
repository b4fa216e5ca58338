//! The last challenge, and the search for a counter that makes it an allowed one.
//!
//! Everything here is public: the verifier can repeat the search.

use alloc::vec::Vec;
use core::ops::Range;

use mpcith_field::bits::{field, word_at};
use mpcith_symmetric::keccak::Sponge;

use crate::engine::Engine;

/// The counters that are hashed in one call.
pub(crate) const BATCH: u64 = 64;

/// `chall3` for one counter.
pub(crate) fn challenge(engine: &Engine, prefix: &Sponge, counter: &[u8]) -> Vec<u8> {
    let domain = [engine.transcript.chall3_domain()];
    prefix.clone().absorb(counter).absorb(&domain).to_vec(engine.field().size())
}

/// Whether the bits of `chall3` from `used` on, fewer than 64, are zero.
#[inline]
fn ends_in_zeros(chall3: &[u8], used: usize) -> bool {
    word_at(chall3, chall3.len() - 8).leading_zeros() as usize >= 8 * chall3.len() - used
}

/// The leaves that `chall3` hides, if it has its zero bits.
pub(crate) fn hidden_leaves(engine: &Engine, chall3: &[u8]) -> Option<Vec<u32>> {
    let shape = engine.shape();
    let leaf = |i: usize| field(chall3, shape.bits_before(i), shape.depth(i));
    ends_in_zeros(chall3, shape.bits()).then(|| (0..shape.vectors).map(leaf).collect())
}

/// The smallest counter whose challenge has its zero bits and an opening that fits, with that
/// challenge and its hidden leaves.
pub(crate) fn search(engine: &Engine, prefix: &Sponge) -> (Vec<u8>, Vec<u8>, Vec<u32>) {
    let counter = match engine.transcript.counter_len() {
        0 => Vec::new(),
        _ => first(engine, prefix).expect("a counter fits").to_le_bytes().into(),
    };
    let chall3 = challenge(engine, prefix, &counter);
    let hidden = hidden_leaves(engine, &chall3).expect("the counter was found by this test");
    (counter, chall3, hidden)
}

fn first(engine: &Engine, prefix: &Sponge) -> Option<u32> {
    #[cfg(feature = "parallel")]
    if engine.threads() > 1 {
        return crate::parallel::first_counter(engine, prefix);
    }
    first_in(engine, prefix, 0..1 << 32)
}

/// `counters` starts and ends at multiples of [`BATCH`].
pub(crate) fn first_in(engine: &Engine, prefix: &Sponge, counters: Range<u64>) -> Option<u32> {
    let (size, used) = (engine.field().size(), engine.shape().bits());
    let mut outputs = [[0; 32]; BATCH as usize];
    counters.step_by(BATCH as usize).find_map(|first| {
        prefix.finish_counters(first as u32, engine.transcript.chall3_domain(), &mut outputs);
        let fits = |chall3: &[u8]| {
            ends_in_zeros(chall3, used)
                && hidden_leaves(engine, chall3)
                    .is_some_and(|hidden| engine.commitment.fits(&hidden))
        };
        outputs.iter().position(|output| fits(&output[..size])).map(|i| first as u32 + i as u32)
    })
}
