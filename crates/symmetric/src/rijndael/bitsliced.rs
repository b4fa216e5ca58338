//! Rijndael without tables or AES instructions: 64 blocks at a time, one in each bit of a word.
//!
//! Every block may have a key of its own. Loops run over the bytes of a state with the same steps
//! for each, which lets the compiler use whatever vectors the target has.

use core::array::from_fn;
use core::ops::Range;

use mpcith_field::backend::Portable;
use mpcith_field::bits::{transpose_block, word_at};
use mpcith_field::{Secret, wipe};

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

pub(super) fn sub_bytes(bytes: &mut [u8]) {
    for chunk in bytes.chunks_mut(64) {
        let mut staged = [0; 64];
        staged[..chunk.len()].copy_from_slice(chunk);
        let words = from_fn(|k| word_at(&staged, 8 * k));
        let words = swap_bits_and_words(s_box(swap_bits_and_words(words)));
        chunk.copy_from_slice(&words.map(u64::to_le_bytes).as_flattened()[..chunk.len()]);
        wipe(&mut staged);
    }
}

/// Bit `b` of each byte of word `k` changes places with bit `k` of that byte of word `b`.
fn swap_bits_and_words(mut words: [u64; 8]) -> [u64; 8] {
    for side in [1, 2, 4] {
        for k in (0..8).filter(|k| k & side == 0) {
            let difference = (words[k] >> side ^ words[k + side]) & (u64::MAX / ((1 << side) + 1));
            words[k] ^= difference << side;
            words[k + side] ^= difference;
        }
    }
    words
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

/// The circuit of Boyar and Peralta, "A new combinational logic minimization technique with
/// applications to cryptology" (2010), under the paper's names, in which `x0` is the top bit.
#[inline(always)]
#[rustfmt::skip]
fn s_box([x7, x6, x5, x4, x3, x2, x1, x0]: [u64; 8]) -> [u64; 8] {
    // The linear layer on top.
    let y14 = x3 ^ x5;   let y13 = x0 ^ x6;   let y9 = x0 ^ x3;    let y8 = x0 ^ x5;
    let t0 = x1 ^ x2;    let y1 = t0 ^ x7;    let y4 = y1 ^ x3;    let y12 = y13 ^ y14;
    let y2 = y1 ^ x0;    let y5 = y1 ^ x6;    let y3 = y5 ^ y8;    let t1 = x4 ^ y12;
    let y15 = t1 ^ x5;   let y20 = t1 ^ x1;   let y6 = y15 ^ x7;   let y10 = y15 ^ t0;
    let y11 = y20 ^ y9;  let y7 = x7 ^ y11;   let y17 = y10 ^ y11; let y19 = y10 ^ y8;
    let y16 = t0 ^ y11;  let y21 = y13 ^ y16; let y18 = x0 ^ y16;

    // Down to GF(16).
    let t2 = y12 & y15;  let t3 = y3 & y6;    let t4 = t3 ^ t2;    let t5 = y4 & x7;
    let t6 = t5 ^ t2;    let t7 = y13 & y16;  let t8 = y5 & y1;    let t9 = t8 ^ t7;
    let t10 = y2 & y7;   let t11 = t10 ^ t7;  let t12 = y9 & y11;  let t13 = y14 & y17;
    let t14 = t13 ^ t12; let t15 = y8 & y10;  let t16 = t15 ^ t12; let t17 = t4 ^ t14;
    let t18 = t6 ^ t16;  let t19 = t9 ^ t14;  let t20 = t11 ^ t16; let t21 = t17 ^ y20;
    let t22 = t18 ^ y19; let t23 = t19 ^ y21; let t24 = t20 ^ y18;

    // The inverse there.
    let t25 = t21 ^ t22; let t26 = t21 & t23; let t27 = t24 ^ t26; let t28 = t25 & t27;
    let t29 = t28 ^ t22; let t30 = t23 ^ t24; let t31 = t22 ^ t26; let t32 = t31 & t30;
    let t33 = t32 ^ t24; let t34 = t23 ^ t33; let t35 = t27 ^ t33; let t36 = t24 & t35;
    let t37 = t36 ^ t34; let t38 = t27 ^ t36; let t39 = t29 & t38; let t40 = t25 ^ t39;

    // Up again.
    let t41 = t40 ^ t37; let t42 = t29 ^ t33; let t43 = t29 ^ t40; let t44 = t33 ^ t37;
    let t45 = t42 ^ t41;
    let z0 = t44 & y15;  let z1 = t37 & y6;   let z2 = t33 & x7;   let z3 = t43 & y16;
    let z4 = t40 & y1;   let z5 = t29 & y7;   let z6 = t42 & y11;  let z7 = t45 & y17;
    let z8 = t41 & y10;  let z9 = t44 & y12;  let z10 = t37 & y3;  let z11 = t33 & y4;
    let z12 = t43 & y13; let z13 = t40 & y5;  let z14 = t29 & y2;  let z15 = t42 & y9;
    let z16 = t45 & y14; let z17 = t41 & y8;

    // The linear layer below.
    let t46 = z15 ^ z16; let t47 = z10 ^ z11; let t48 = z5 ^ z13;  let t49 = z9 ^ z10;
    let t50 = z2 ^ z12;  let t51 = z2 ^ z5;   let t52 = z7 ^ z8;   let t53 = z0 ^ z3;
    let t54 = z6 ^ z7;   let t55 = z16 ^ z17; let t56 = z12 ^ t48; let t57 = t50 ^ t53;
    let t58 = z4 ^ t46;  let t59 = z3 ^ t54;  let t60 = t46 ^ t57; let t61 = z14 ^ t57;
    let t62 = t52 ^ t58; let t63 = t49 ^ t58; let t64 = z4 ^ t59;  let t65 = t61 ^ t62;
    let t66 = z1 ^ t63;  let t67 = t64 ^ t65; let s3 = t53 ^ t66;
    [!(t48 ^ t60), !(t56 ^ t62), t47 ^ t65, t51 ^ t66, s3, !(t55 ^ t67), !(t64 ^ s3), t59 ^ t63]
}
