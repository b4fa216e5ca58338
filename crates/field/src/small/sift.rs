//! Rejection sampling of GF(251) from uniform bytes.

use super::narrow::lanes_from;
use crate::backend::{ByteIsa, Bytes};
use crate::{Backend, ct, dispatch};

/// The bytes after a string that [`keep_below_251`] needs as scratch space.
pub const SIFT_SLACK: usize = 128;

/// In the first `len` bytes of each row, moves those below 251 to the front, in order. It gives the
/// fewest that any row has. Rows are `len +` [`SIFT_SLACK`] bytes long.
pub fn keep_below_251(backend: Backend, rows: &mut [u8], len: usize) -> usize {
    dispatch!(backend, isa => {
        let mut fewest = len;
        for row in rows.chunks_exact_mut(len + SIFT_SLACK) {
            fewest = fewest.min(sift(isa, row, len));
        }
        fewest
    })
}

/// For each byte that a register drops, the lanes from there on are loaded again, one byte later.
#[inline(always)]
fn sift<I: ByteIsa>(isa: I, row: &mut [u8], len: usize) -> usize {
    const REASON: &str = "which uniform bytes are dropped says nothing of those that are kept";
    let (width, mut kept) = (I::Bytes::LANES, 0);
    // A step with nothing to drop changes nothing. After this many, more are needed once in a
    // hundred registers, so the branch is well predicted.
    let steps = width.ilog2() as usize - 2;
    for at in (0..len).step_by(width) {
        let (window, count) = (&row[at..at + 2 * width], width.min(len - at));
        let mut bytes = isa.load_bytes(window);
        let mut dropped = ct::declassify(bytes.above_250(), REASON) & u64::MAX >> (64 - count);
        let (next, mut step) = (kept + count - dropped.count_ones() as usize, 0);
        while step < steps || dropped != 0 {
            step += 1;
            let moved = lanes_from(isa, dropped.trailing_zeros() as usize);
            bytes = bytes ^ ((bytes ^ isa.load_bytes(&window[step..])) & moved);
            dropped = (dropped & dropped.wrapping_sub(1)) >> 1;
        }
        bytes.store(&mut row[kept..]);
        kept = next;
    }
    kept
}
