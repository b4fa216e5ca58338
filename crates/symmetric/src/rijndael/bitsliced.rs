//! Rijndael without tables or AES instructions: 64 blocks at a time, one in each bit of a word.
//!
//! Every block may have a key of its own. Loops run over the bytes of a state with the same steps
//! for each, which lets the compiler use whatever vectors the target has.

use core::array::from_fn;
use core::ops::Range;

use mpcith_field::backend::Portable;
use mpcith_field::bits::{transpose_block, word_at};
use mpcith_field::{Secret, wipe};

use super::s_box::s_box;
use super::{Batch, KeyStep, shift_rows_source};

/// How many blocks or keys go together.
pub(crate) const LANES: usize = 64;

/// `[b][i]` is bit `b` of byte `i`. A state of `L` bytes is stored row by row.
#[derive(Clone, Copy)]
pub(crate) struct Planes<const L: usize>([[u64; L]; 8]);

impl<const L: usize> Default for Planes<L> {
    fn default() -> Self {
        Self([[0; L]; 8])
    }
}

impl<const L: usize> Planes<L> {
    /// Where byte `i` of a block is stored.
    const fn place(i: usize) -> usize {
        i % 4 * (L / 4) + i / 4
    }

    /// Up to 64 blocks of `len` bytes, with zeros after each.
    fn load(blocks: &[u8], len: usize) -> Self {
        let (mut planes, mut square) = (Self::default(), [0; 64]);
        for word in (0..L / 8).take(len / 8) {
            for (row, block) in square.iter_mut().zip(blocks.chunks(len)) {
                *row = word_at(block, 8 * word);
            }
            transpose_block(Portable, &mut square);
            for (n, &bits) in square.iter().enumerate() {
                planes.0[n % 8][Self::place(8 * word + n / 8)] = bits;
            }
        }
        wipe(&mut square);
        planes
    }

    /// The first `len` bytes of up to 64 blocks, `stride` apart.
    pub fn store(&self, len: usize, blocks: &mut [u8], stride: usize) {
        let mut square = [0; 64];
        for word in (0..L / 8).take(len / 8) {
            for (n, bits) in square.iter_mut().enumerate() {
                *bits = self.0[n % 8][Self::place(8 * word + n / 8)];
            }
            transpose_block(Portable, &mut square);
            for (row, block) in square.iter().zip(blocks.chunks_mut(stride)) {
                block[8 * word..][..8].copy_from_slice(&row.to_le_bytes());
            }
        }
        wipe(&mut square);
    }

    /// The same block in every lane.
    fn splat(block: &[u8; L]) -> Self {
        let mut planes = Self::default();
        for (i, byte) in block.iter().enumerate() {
            for (b, plane) in planes.0.iter_mut().enumerate() {
                plane[Self::place(i)] = u64::from(byte >> b & 1).wrapping_neg();
            }
        }
        planes
    }

    #[inline(always)]
    fn add(&mut self, other: &Self) {
        self.0.as_flattened_mut().iter_mut().zip(other.0.as_flattened()).for_each(|(a, b)| *a ^= b);
    }

    #[inline(never)]
    fn sub_bytes(&mut self) {
        for i in 0..L {
            let [a, b, c, d, e, f, g, h] = &mut self.0;
            [a[i], b[i], c[i], d[i], e[i], f[i], g[i], h[i]] =
                s_box([a[i], b[i], c[i], d[i], e[i], f[i], g[i], h[i]]);
        }
    }

    #[inline(never)]
    fn shift_rows(&self, out: &mut Self) {
        let columns = L / 4;
        for (out, plane) in out.0.iter_mut().zip(&self.0) {
            for r in 0..4 {
                let shift = shift_rows_source(L, r) / 4;
                let (out, row) =
                    (&mut out[r * columns..][..columns], &plane[r * columns..][..columns]);
                out[..columns - shift].copy_from_slice(&row[shift..]);
                out[columns - shift..].copy_from_slice(&row[..shift]);
            }
        }
    }

    /// Becomes `key` plus MixColumns of `from`, where row `r` of a column is
    /// `a_r + 2·(a_r + a_{r+1}) + (a_0 + a_1 + a_2 + a_3)`.
    #[inline(never)]
    fn mix_columns(&mut self, from: &Self, key: &Self) {
        for c in 0..L / 4 {
            let at = |r: usize| r % 4 * (L / 4) + c;
            let pairs =
                |b: usize| -> [u64; 4] { from_fn(|r| from.0[b][at(r)] ^ from.0[b][at(r + 1)]) };
            let (top, mut below) = (pairs(7), [0; 4]);
            for b in 0..8 {
                let own = pairs(b);
                for r in 0..4 {
                    let doubled = below[r] ^ if 0x1b >> b & 1 == 1 { top[r] } else { 0 };
                    let mixed = from.0[b][at(r)] ^ doubled ^ own[0] ^ own[2];
                    self.0[b][at(r)] = mixed ^ key.0[b][at(r)];
                }
                below = own;
            }
        }
    }

    fn encrypt(&mut self, round_keys: &[Self]) {
        let [first, middle @ .., last] = round_keys else {
            unreachable!("there are ten rounds or more")
        };
        let mut shifted = Self::default();
        self.add(first);
        for key in middle {
            self.sub_bytes();
            self.shift_rows(&mut shifted);
            self.mix_columns(&shifted, key);
        }
        self.sub_bytes();
        self.shift_rows(&mut shifted);
        *self = shifted;
        self.add(last);
        wipe(shifted.0.as_flattened_mut());
    }
}

/// Many blocks of `L` bytes under one key.
pub(super) fn encrypt_blocks<const L: usize>(round_keys: &[[u8; L]], blocks: &mut [u8]) {
    let mut scratch = Secret::zeroed(1 + round_keys.len());
    let (state, keys) = scratch.split_at_mut(1);
    keys.iter_mut().zip(round_keys).for_each(|(planes, key)| *planes = Planes::splat(key));
    for blocks in blocks.chunks_mut(LANES * L) {
        state[0] = Planes::load(blocks, L);
        state[0].encrypt(keys);
        state[0].store(L, blocks, L);
    }
}

/// Takes the numbers of up to 64 keys, that of an input, and its encryptions under those keys.
pub(crate) type Emit<'a, const L: usize> = &'a mut dyn FnMut(Range<usize>, usize, &Planes<L>);

/// Encrypts a batch, for keys that are padded to `K` bytes and blocks of `L`.
pub(crate) fn encrypt_many<const K: usize, const L: usize>(batch: Batch, emit: Emit<L>) {
    let mut scratch = Secret::<Planes<L>>::zeroed(K / 4 + 8);
    let (state, round_keys) = scratch.split_at_mut(1);
    let differences = batch.differences.chunks(LANES * 4).cycle();
    let groups = batch.keys.chunks(LANES * batch.key_len).zip(differences);
    for (first, (keys, differences)) in (0..).step_by(LANES).zip(groups) {
        expand::<K, L>(keys, batch.key_len, round_keys);
        // The first round key is only ever added to the input, so it can carry the differences.
        let mut blocks = [[0; 16]; LANES];
        for (block, difference) in blocks.iter_mut().zip(differences.chunks_exact(4)) {
            block[4 * batch.word as usize..][..4].copy_from_slice(difference);
        }
        round_keys[0].add(&Planes::load(blocks.as_flattened(), 16));
        for (n, input) in batch.inputs.as_flattened().as_chunks().0.iter().enumerate() {
            state[0] = Planes::splat(input);
            state[0].encrypt(round_keys);
            emit(first..first + keys.len() / batch.key_len, n, &state[0]);
        }
    }
}

/// As [`super::encrypt_each`], for keys and inputs of `len` bytes that are padded to `L`.
pub(super) fn encrypt_each<const L: usize>(
    len: usize,
    keys: &[u8],
    inputs: &[u8],
    out: &mut [u8],
    stride: usize,
) {
    let mut scratch = Secret::<Planes<L>>::zeroed(L / 4 + 8);
    let (state, round_keys) = scratch.split_at_mut(1);
    let groups = keys.chunks(LANES * len).zip(inputs.chunks(LANES * len));
    for (group, (keys, inputs)) in groups.enumerate() {
        expand::<L, L>(keys, len, round_keys);
        state[0] = Planes::load(inputs, len);
        state[0].encrypt(round_keys);
        let span = (keys.len() / len - 1) * stride + len;
        state[0].store(len, &mut out[group * LANES * stride..][..span], stride);
    }
}

fn expand<const K: usize, const L: usize>(keys: &[u8], len: usize, round_keys: &mut [Planes<L>]) {
    let (mut key, mut word) = (Planes::<K>::load(keys, len), Planes::<4>::default());
    let (key_words, columns) = (K / 4, L / 4);
    for i in 0..columns * round_keys.len() {
        let step = if i < key_words { None } else { Some(KeyStep::at(i, key_words)) };
        if step.is_some_and(|step| step != KeyStep::Copy) {
            word.sub_bytes();
        }
        for (b, word) in word.0.iter_mut().enumerate() {
            if let Some(KeyStep::Rotate(constant)) = step {
                *word = [
                    word[1] ^ u64::from(constant >> b & 1).wrapping_neg(),
                    word[2],
                    word[3],
                    word[0],
                ];
            }
            for (row, bits) in word.iter_mut().enumerate() {
                // `key` is a ring of the latest words.
                let slot = &mut key.0[b][row * key_words + i % key_words];
                *slot ^= if step.is_some() { *bits } else { 0 };
                *bits = *slot;
                round_keys[i / columns].0[b][columns * row + i % columns] = *slot;
            }
        }
    }
    wipe(key.0.as_flattened_mut());
    wipe(word.0.as_flattened_mut());
}
