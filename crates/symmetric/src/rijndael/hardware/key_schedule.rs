//! The key schedule of four keys in each lane.
//!
//! While keys are expanded a lane holds one word of each of its four, so a single instruction does
//! four SubWords. A transposition then gives their four round keys.

use mpcith_field::backend::{AesBlocks, Isa};

use super::{IN_PLACE, ROT_WORDS, Rows, Sink};
use crate::rijndael::KeyStep;

/// The first 16 bytes of each string of a set. Lane `l` of vector `k` has those of string `4l + k`.
#[inline(always)]
pub(super) fn load_set<V: AesBlocks>(
    isa: impl Isa<Blocks = V>,
    bytes: &[u8],
    len: usize,
) -> [V; 4] {
    let mut rows = [isa.splat_block(&[0; 16]); 4];
    for (k, row) in rows.iter_mut().enumerate() {
        *row = isa.gather_blocks(&bytes[k * len..], 4 * len);
    }
    rows
}

/// The words of a set of keys of `NK` words: word `k` of a lane belongs to that lane's key `k`.
#[inline(always)]
pub(super) fn key_words<V: AesBlocks, const NK: usize>(
    isa: impl Isa<Blocks = V>,
    keys: &[u8],
) -> [V; NK] {
    let mut words = [isa.splat_block(&[0; 16]); NK];
    if NK > 4 {
        let last = V::transpose32(load_set(isa, &keys[4 * NK - 16..], 4 * NK));
        words[NK - 4..].copy_from_slice(&last);
    }
    words[..4].copy_from_slice(&V::transpose32(load_set(isa, keys, 4 * NK)));
    words
}

/// Piece `round + K` of the expanded keys, where a piece has four words and `4 * round` is a
/// multiple of `NK`. `words[i % NK]` is the latest word `i`.
#[inline(always)]
pub(super) fn next_round_key<V: AesBlocks, const NK: usize, const K: usize>(
    isa: impl Isa<Blocks = V>,
    words: &mut [V; NK],
    round: usize,
) -> [V; 4] {
    let mut four = [words[0]; 4];
    for (j, word) in four.iter_mut().enumerate() {
        let (i, slot) = (4 * (round + K) + j, (4 * K + j) % NK);
        if i >= NK {
            let mut previous = words[(slot + NK - 1) % NK];
            if slot == 0 {
                let constant = &ROUND_CONSTANTS[i / NK - 1];
                previous = previous
                    .shuffle(isa.splat_block(&ROT_WORDS))
                    .last_round(isa.splat_block(constant));
            } else if NK == 8 && slot == 4 {
                previous = previous
                    .shuffle(isa.splat_block(&IN_PLACE))
                    .last_round(isa.splat_block(&[0; 16]));
            }
            words[slot] = words[slot] ^ previous;
        }
        *word = words[slot];
    }
    V::transpose32(four)
}

/// Fills a row with the round keys of each key, for whole sets of keys of 4 or 8 words.
#[inline(always)]
pub(crate) fn expand_keys<V: AesBlocks, const NK: usize>(
    isa: impl Isa<Blocks = V>,
    keys: &[u8],
    rows: &mut Rows,
) {
    let pieces = rows.stride / 16;
    for (set, keys) in keys.chunks_exact(16 * V::LANES * NK).enumerate() {
        let mut words = key_words::<V, NK>(isa, keys);
        for piece in (0..pieces).step_by(NK / 4) {
            rows.take(isa, set, piece, &[next_round_key::<V, NK, 0>(isa, &mut words, piece)]);
            if NK == 8 && piece + 1 < pieces {
                let second = next_round_key::<V, NK, 1>(isa, &mut words, piece);
                rows.take(isa, set, piece + 1, &[second]);
            }
        }
    }
}

/// Each round constant, in all four words of a lane.
static ROUND_CONSTANTS: [[u8; 16]; 14] = {
    let (mut blocks, mut n) = ([[0; 16]; 14], 0);
    while n < 4 * blocks.len() {
        blocks[n / 4][n % 4 * 4] = KeyStep::ROUND_CONSTANTS[n / 4];
        n += 1;
    }
    blocks
};
