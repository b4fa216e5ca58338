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

/// The expansion of a set of keys of `NK` words: word `k` of a lane belongs to that lane's key `k`.
pub(super) struct Expansion<V, const NK: usize> {
    /// `words[i % NK]` is the latest word `i`.
    pub words: [V; NK],
    /// The next SubWord. All else waits for it, and a CPU prefers the older of two instructions. So
    /// it comes before the transposition and the rounds that need the same ports.
    boxed: V,
}

impl<V: AesBlocks, const NK: usize> Expansion<V, NK> {
    #[inline(always)]
    pub fn load(isa: impl Isa<Blocks = V>, keys: &[u8]) -> Self {
        let mut words = [isa.splat_block(&[0; 16]); NK];
        if NK > 4 {
            let last = V::transpose32(load_set(isa, &keys[4 * NK - 16..], 4 * NK));
            words[NK - 4..].copy_from_slice(&last);
        }
        words[..4].copy_from_slice(&V::transpose32(load_set(isa, keys, 4 * NK)));
        Self::new(isa, words)
    }

    #[inline(always)]
    pub fn new(isa: impl Isa<Blocks = V>, words: [V; NK]) -> Self {
        Self { words, boxed: sub_word(isa, words[NK - 1], &ROT_WORDS, &ROUND_CONSTANTS[0]) }
    }

    /// Piece `round + K` of the expanded keys, where a piece has four words and `4 * round` is a
    /// multiple of `NK`.
    #[inline(always)]
    pub fn next<const K: usize>(&mut self, isa: impl Isa<Blocks = V>, round: usize) -> [V; 4] {
        let Self { words, boxed } = self;
        let mut four = [words[0]; 4];
        for (j, word) in four.iter_mut().enumerate() {
            let (i, slot) = (4 * (round + K) + j, (4 * K + j) % NK);
            if i >= NK {
                let is_boxed = slot == 0 || (NK == 8 && slot == 4);
                words[slot] = words[slot] ^ if is_boxed { *boxed } else { words[slot - 1] };
                if slot == NK - 1 {
                    *boxed = sub_word(isa, words[slot], &ROT_WORDS, &ROUND_CONSTANTS[i / NK % 16]);
                } else if NK == 8 && slot == 3 {
                    *boxed = sub_word(isa, words[slot], &IN_PLACE, &[0; 16]);
                }
            }
            *word = words[slot];
        }
        V::transpose32(four)
    }
}

/// SubWord of each word after a shuffle, plus a constant.
#[inline(always)]
fn sub_word<V: AesBlocks>(
    isa: impl Isa<Blocks = V>,
    words: V,
    shuffle: &[u8; 16],
    constant: &[u8; 16],
) -> V {
    words.shuffle(isa.splat_block(shuffle)).last_round(isa.splat_block(constant))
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
        let mut expansion = Expansion::<V, NK>::load(isa, keys);
        for piece in (0..pieces).step_by(NK / 4) {
            rows.take(isa, set, piece, &[expansion.next::<0>(isa, piece)]);
            if NK == 8 && piece + 1 < pieces {
                let second = expansion.next::<1>(isa, piece);
                rows.take(isa, set, piece + 1, &[second]);
            }
        }
    }
}

/// Each round constant, in all four words of a lane. A SubWord past the last one is never used.
static ROUND_CONSTANTS: [[u8; 16]; 16] = {
    let (mut blocks, mut n) = ([[0; 16]; 16], 0);
    while n < 4 * KeyStep::ROUND_CONSTANTS.len() {
        blocks[n / 4][n % 4 * 4] = KeyStep::ROUND_CONSTANTS[n / 4];
        n += 1;
    }
    blocks
};
