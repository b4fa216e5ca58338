//! AES of the same few blocks under many keys.
//!
//! Keys go in fours through a lane. While they are expanded a lane holds one word of each, so a
//! single instruction does four SubWords; a transposition then gives the four round keys. That is
//! work for the shuffle unit, so the first two blocks are encrypted meanwhile.

use core::hint::black_box;

use mpcith_field::backend::{AesBlocks, Blocks, Isa};

use mpcith_field::bits::xor_into;

use super::{IN_PLACE, ROT_WORDS};
use crate::rijndael::KeyStep;

/// How many keys [`encrypt_many`] takes at a time: a *set*.
pub(crate) fn keys_at_once<V: Blocks>(_: impl Isa<Blocks = V>) -> usize {
    4 * V::LANES
}

/// Takes the results of [`encrypt_many`].
pub(crate) trait Sink {
    /// Lane `l` of `blocks[b][k]` is block `first + b` under key `4l + k` of the set.
    fn take<V: Blocks>(
        &mut self,
        isa: impl Isa<Blocks = V>,
        set: usize,
        first: usize,
        blocks: &[[V; 4]],
    );
}

/// Writes the blocks of key `i` at `i * stride`.
pub(crate) struct Rows<'a> {
    pub bytes: &'a mut [u8],
    pub stride: usize,
}

impl Sink for Rows<'_> {
    #[inline(always)]
    fn take<V: Blocks>(
        &mut self,
        _: impl Isa<Blocks = V>,
        set: usize,
        first: usize,
        blocks: &[[V; 4]],
    ) {
        for k in 0..4 {
            let row = &mut self.bytes[(4 * V::LANES * set + k) * self.stride + 16 * first..];
            for (b, keys) in blocks.iter().enumerate() {
                keys[k].scatter(&mut row[16 * b..], 4 * self.stride);
            }
        }
    }
}

/// Sums the blocks of each four keys, before they leave the registers.
pub(crate) struct SumsOfFour<'a> {
    /// Gets a row for each four keys.
    pub totals: Rows<'a>,
    /// For each block two vectors, to which it adds the blocks of the keys whose number has bit 0,
    /// or bit 1, set.
    pub sides: &'a mut [u8],
}

impl Sink for SumsOfFour<'_> {
    #[inline(always)]
    fn take<V: Blocks>(
        &mut self,
        isa: impl Isa<Blocks = V>,
        set: usize,
        first: usize,
        blocks: &[[V; 4]],
    ) {
        let (stride, vector) = (self.totals.stride, 16 * V::LANES);
        let totals = &mut self.totals.bytes[V::LANES * set * stride + 16 * first..];
        let sides = &mut self.sides[2 * vector * first..][..2 * vector * blocks.len()];
        for (b, &[r0, r1, r2, r3]) in blocks.iter().enumerate() {
            let (low, high) = sides[2 * vector * b..].split_at_mut(vector);
            (isa.load_blocks(low) ^ r1 ^ r3).store(low);
            (isa.load_blocks(high) ^ r2 ^ r3).store(high);
            (r0 ^ r1 ^ r2 ^ r3).scatter(&mut totals[16 * b..], stride);
        }
    }
}

/// Makes two rows of [`SumsOfFour::sides`], in which each block is still spread over a vector.
#[inline(always)]
pub(crate) fn add_up_lanes<V: Blocks>(_: impl Isa<Blocks = V>, sides: &[u8], rows: &mut [u8]) {
    let (low, high) = rows.split_at_mut(rows.len() / 2);
    let blocks = low.as_chunks_mut::<16>().0.iter_mut().zip(high.as_chunks_mut().0);
    for ((low, high), vectors) in blocks.zip(sides.chunks_exact(32 * V::LANES)) {
        for (block, lanes) in [low, high].into_iter().zip(vectors.chunks_exact(16 * V::LANES)) {
            let mut sum = [0; 16];
            lanes.chunks_exact(16).for_each(|lane| xor_into(&mut sum, lane));
            *block = sum;
        }
    }
}

/// Encrypts `inputs`, two or more, under whole sets of keys of `NK` words, each with its own
/// `tweaks` word XORed into the last four bytes.
///
/// `KEPT` round keys are stored for the blocks after the first two: all, or none if there are no
/// such blocks.
#[inline(always)]
pub(crate) fn encrypt_many<V: AesBlocks, const NK: usize, const KEPT: usize>(
    isa: impl Isa<Blocks = V>,
    keys: &[u8],
    tweaks: &[u8],
    inputs: &[[u8; 16]],
    sink: &mut impl Sink,
) {
    assert!(KEPT == NK + 7 || inputs.len() == 2);
    let (pairs, odd) = inputs.as_chunks::<2>();
    let zero = isa.splat_block(&[0; 16]);
    let mut round_keys = [[zero; 4]; KEPT];
    let sets = keys.chunks_exact(16 * V::LANES * NK).zip(tweaks.chunks_exact(16 * V::LANES));
    for (set, (keys, tweaks)) in sets.enumerate() {
        let mut words = [zero; NK];
        if NK > 4 {
            words[NK - 4..].copy_from_slice(&key_words::<V, NK>(isa, &keys[4 * NK - 16..]));
        }
        let first = key_words::<V, NK>(isa, keys);
        words[..4].copy_from_slice(&first);
        // The first round key is only ever added to the input, so it can carry the tweak.
        let tweaked = first[3] ^ isa.load_blocks(tweaks);
        let first = V::transpose32([first[0], first[1], first[2], tweaked]);
        let blocks = expand_and_encrypt(isa, words, &first, &mut round_keys, &pairs[0]);
        sink.take(isa, set, 0, black_box::<&[_; 2]>(&blocks));
        if KEPT == 0 {
            continue;
        }

        for (n, pair) in pairs.iter().enumerate().skip(1) {
            let blocks = encrypt(isa, black_box(&round_keys), pair);
            sink.take(isa, set, 2 * n, black_box::<&[_; 2]>(&blocks));
        }
        if let [input] = odd {
            let blocks = encrypt(isa, &round_keys, &[*input]);
            sink.take(isa, set, 2 * pairs.len(), black_box::<&[_; 1]>(&blocks));
        }
    }
    round_keys.fill([zero; 4]);
    zeroize::optimization_barrier(&round_keys);
}

/// Four consecutive words of a set of keys: word `j` of a lane belongs to that lane's key `j`.
#[inline(always)]
fn key_words<V: AesBlocks, const NK: usize>(isa: impl Isa<Blocks = V>, keys: &[u8]) -> [V; 4] {
    let mut rows = [isa.splat_block(&[0; 16]); 4];
    for (j, row) in rows.iter_mut().enumerate() {
        *row = isa.gather_blocks(&keys[j * 4 * NK..], 16 * NK);
    }
    V::transpose32(rows)
}

/// Makes the round keys after the `first`, and uses each at once. `words[i % NK]` is the latest
/// word `i`.
#[inline(always)]
fn expand_and_encrypt<V: AesBlocks, const NK: usize, const KEPT: usize>(
    isa: impl Isa<Blocks = V>,
    mut words: [V; NK],
    first: &[V; 4],
    kept: &mut [[V; 4]; KEPT],
    inputs: &[[u8; 16]; 2],
) -> [[V; 4]; 2] {
    let mut state = whiten(isa, inputs, first);
    keep(kept, 0, first);
    // One turn of the loop covers a whole number of keys and of round keys, so that every index
    // into `words` is a constant.
    let per_turn = if NK == 6 { 3 } else { NK / 4 };
    let mut done = 0;
    loop {
        let mut keys = next_round_key::<V, NK, 1>(isa, &mut words, done);
        if per_turn > 1 {
            round::<V, 2, false>(&mut state, &keys);
            keep(kept, done + 1, &keys);
            keys = next_round_key::<V, NK, 2>(isa, &mut words, done);
        }
        if per_turn > 2 {
            round::<V, 2, false>(&mut state, &keys);
            keep(kept, done + 2, &keys);
            keys = next_round_key::<V, NK, 3>(isa, &mut words, done);
        }
        done += per_turn;
        keep(kept, done, &keys);
        if done == NK + 6 {
            round::<V, 2, true>(&mut state, &keys);
            return state;
        }
        round::<V, 2, false>(&mut state, &keys);
    }
}

#[inline(always)]
fn keep<V: Copy, const KEPT: usize>(kept: &mut [[V; 4]; KEPT], round: usize, keys: &[V; 4]) {
    if KEPT > 0 {
        kept[round] = *keys;
    }
}

/// Round key `round + K`, where `4 * round` is a multiple of `NK`.
#[inline(always)]
fn next_round_key<V: AesBlocks, const NK: usize, const K: usize>(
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

/// Each round constant, in all four words of a lane.
static ROUND_CONSTANTS: [[u8; 16]; 10] = {
    let (mut blocks, mut n) = ([[0; 16]; 10], 0);
    while n < 40 {
        blocks[n / 4][n % 4 * 4] = KeyStep::ROUND_CONSTANTS[n / 4];
        n += 1;
    }
    blocks
};

#[inline(always)]
fn encrypt<V: AesBlocks, const KEPT: usize, const B: usize>(
    isa: impl Isa<Blocks = V>,
    round_keys: &[[V; 4]; KEPT],
    inputs: &[[u8; 16]; B],
) -> [[V; 4]; B] {
    let [first, middle @ .., last] = &round_keys[..] else { unreachable!("the keys were kept") };
    let mut state = whiten(isa, inputs, first);
    for keys in middle {
        round::<V, B, false>(&mut state, keys);
    }
    round::<V, B, true>(&mut state, last);
    state
}

#[inline(always)]
fn whiten<V: AesBlocks, const B: usize>(
    isa: impl Isa<Blocks = V>,
    inputs: &[[u8; 16]; B],
    keys: &[V; 4],
) -> [[V; 4]; B] {
    let mut state = [*keys; B];
    for (blocks, input) in state.iter_mut().zip(inputs) {
        for block in blocks {
            *block = *block ^ isa.splat_block(input);
        }
    }
    state
}

#[inline(always)]
fn round<V: AesBlocks, const B: usize, const LAST: bool>(state: &mut [[V; 4]; B], keys: &[V; 4]) {
    for (k, &key) in keys.iter().enumerate() {
        for blocks in state.iter_mut() {
            blocks[k] = if LAST { blocks[k].last_round(key) } else { blocks[k].round(key) };
        }
    }
}
