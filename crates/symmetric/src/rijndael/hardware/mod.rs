//! Rijndael on AES instructions, with a block, or half of a wide one, in each 128-bit lane.
//!
//! A kernel computes several vectors in step and passes them through `black_box` before it stores
//! any. Otherwise the compiler moves each chain of rounds down to its own bounds check, and the
//! chains run one after another.

mod key_schedule;
mod many_keys;
mod many_wide_keys;
mod one_key;
mod sinks;

pub(crate) use key_schedule::expand_keys;
pub(crate) use many_keys::{encrypt_each, encrypt_many};
pub(crate) use many_wide_keys::{encrypt_each_wide, encrypt_many_wide};
use mpcith_field::backend::{AesBlocks, Blocks, Isa, MAX_BLOCK_LANES};
use mpcith_field::{Backend, wipe};
pub(crate) use one_key::{ccr_hash, encrypt_blocks, encrypt_counters, encrypt_rising};
pub use sinks::Sink;
pub(crate) use sinks::{Rows, WideRows};

use super::shift_rows_source;

/// The shuffle that makes the instruction's own ShiftRows put byte `sources[i]` at place `i`.
const fn ahead_of_shift_rows(sources: [u8; 16]) -> [u8; 16] {
    let (mut indices, mut i) = ([0; 16], 0);
    while i < 16 {
        indices[shift_rows_source(16, i)] = sources[i];
        i += 1;
    }
    indices
}

const IN_PLACE: [u8; 16] =
    ahead_of_shift_rows([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);
const ROT_WORDS: [u8; 16] =
    ahead_of_shift_rows([1, 2, 3, 0, 5, 6, 7, 4, 9, 10, 11, 8, 13, 14, 15, 12]);

/// How many keys the kernels for many keys take at a time: a *set*.
pub(crate) fn keys_in_a_set(backend: Backend) -> usize {
    4 * backend.block_lanes()
}

/// Prepares the halves of a 32-byte block, so that the instruction's ShiftRows on each completes
/// the wide ShiftRows.
///
/// That step is the same seen from either half. So the bytes that cross over first change places
/// with their opposites, and then one shuffle serves both halves.
#[inline(always)]
fn shift_wide_rows<V: AesBlocks>(isa: impl Isa<Blocks = V>, [low, high]: [V; 2]) -> [V; 2] {
    let (crossing, indices) = const {
        let (mut crossing, mut sources, mut i) = ([0; 16], [0; 16], 0);
        while i < 16 {
            let source = shift_rows_source(32, i);
            crossing[source % 16] = if source < 16 { 0 } else { 0xff };
            sources[i] = (source % 16) as u8;
            i += 1;
        }
        (crossing, ahead_of_shift_rows(sources))
    };
    let (swap, indices) = ((low ^ high) & isa.splat_block(&crossing), isa.splat_block(&indices));
    [(low ^ swap).shuffle(indices), (high ^ swap).shuffle(indices)]
}

/// The end of a wide block that is cut to 24 bytes. It overlaps the low half.
#[inline(always)]
fn bytes_8_to_24<V: Blocks>(low: V, high: V) -> V {
    low.high_to_low() ^ high.low_to_high()
}

/// Runs `kernel` on each whole `group` of `bytes`, and then on a padded copy of the rest.
#[inline(always)]
fn in_groups<const MAX: usize>(bytes: &mut [u8], group: usize, mut kernel: impl FnMut(&mut [u8])) {
    let mut staged = [0; MAX];
    for chunk in bytes.chunks_mut(group) {
        let short = chunk.len() < group;
        if short {
            staged[..chunk.len()].copy_from_slice(chunk);
        }
        kernel(if short { &mut staged[..group] } else { &mut chunk[..group] });
        if short {
            chunk.copy_from_slice(&staged[..chunk.len()]);
            wipe(&mut staged[..group]);
        }
    }
}

#[inline(always)]
pub(super) fn sub_bytes<V: AesBlocks>(isa: impl Isa<Blocks = V>, bytes: &mut [u8]) {
    let (in_place, zero) = (isa.splat_block(&IN_PLACE), isa.splat_block(&[0; 16]));
    in_groups::<{ 16 * MAX_BLOCK_LANES }>(
        bytes,
        16 * V::LANES,
        #[inline(always)]
        |bytes| {
            isa.load_blocks(bytes).shuffle(in_place).last_round(zero).store(bytes);
        },
    );
}
