//! Rijndael-256 of a few blocks under many keys.
//!
//! Its key schedule is that of AES-256, run on for twice as long. One block under a set of keys is
//! eight vectors, which are enough to hide the latency of a round.

use core::hint::black_box;

use mpcith_field::backend::{AesBlocks, Isa};

use super::key_schedule::{Expansion, load_set};
use super::many_keys::{keep, tweaked_first_key};
use super::{Sink, WideRows, shift_wide_rows};
use crate::rijndael::Batch;

const ROUNDS: usize = 14;

/// The two halves of a block or of a round key, for each key of a set.
type Halves<V> = [[V; 4]; 2];

/// Encrypts a batch of whole sets of keys of 16, 24 or 32 bytes.
#[inline(always)]
pub(crate) fn encrypt_many_wide<V: AesBlocks>(
    isa: impl Isa<Blocks = V>,
    batch: Batch,
    sink: &mut impl Sink,
) {
    let inputs = batch.inputs.as_chunks::<2>().0;
    let zero = [[isa.splat_block(&[0; 16]); 4]; 2];
    let mut round_keys = [zero; ROUNDS + 1];
    let differences = batch.differences.chunks_exact(16 * V::LANES).cycle();
    let sets = batch.keys.chunks_exact(4 * V::LANES * batch.key_len).zip(differences);
    for (set, (keys, differences)) in sets.enumerate() {
        let keys = load_padded(isa, keys, batch.key_len);
        let words = to_words(keys);
        round_keys[0] =
            [tweaked_first_key(&words, batch.word, isa.load_blocks(differences)), keys[1]];
        let state = sum(splat(isa, &inputs[0]), &round_keys[0]);
        let block = expand_and_encrypt(isa, words, state, &mut round_keys);
        sink.take(isa, set, 0, black_box::<&[_; 2]>(&block));

        for (n, input) in inputs.iter().enumerate().skip(1) {
            let [first, middle @ .., last] = black_box(&round_keys);
            let mut state = sum(splat(isa, input), first);
            for keys in middle {
                round::<V, false>(isa, &mut state, keys);
            }
            round::<V, true>(isa, &mut state, last);
            let block = state;
            sink.take(isa, set, 2 * n, black_box::<&[_; 2]>(&block));
        }
    }
    round_keys.fill(zero);
    zeroize::optimization_barrier(&round_keys);
}

/// Encrypts each input under its own key, for whole sets. Both are as long as the blocks of `rows`.
#[inline(always)]
pub(crate) fn encrypt_each_wide<V: AesBlocks>(
    isa: impl Isa<Blocks = V>,
    keys: &[u8],
    inputs: &[u8],
    rows: &mut WideRows,
) {
    let len = rows.block_len;
    let sets = keys.chunks_exact(4 * V::LANES * len).zip(inputs.chunks_exact(4 * V::LANES * len));
    for (set, (keys, inputs)) in sets.enumerate() {
        let keys = load_padded(isa, keys, len);
        let state = sum(load_padded(isa, inputs, len), &keys);
        let block = expand_and_encrypt(isa, to_words(keys), state, &mut []);
        rows.take(isa, set, 0, black_box::<&[_; 2]>(&block));
    }
}

/// A set of strings of 16, 24 or 32 bytes, with zeros after each.
#[inline(always)]
fn load_padded<V: AesBlocks>(isa: impl Isa<Blocks = V>, bytes: &[u8], len: usize) -> Halves<V> {
    let mut ends = load_set(isa, &bytes[len - 16..], len);
    for end in &mut ends {
        *end = match len {
            16 => isa.splat_block(&[0; 16]),
            24 => end.high_to_low(),
            _ => *end,
        };
    }
    [load_set(isa, bytes, len), ends]
}

#[inline(always)]
fn to_words<V: AesBlocks>([low, high]: Halves<V>) -> [V; 8] {
    let ([a, b, c, d], [e, f, g, h]) = (V::transpose32(low), V::transpose32(high));
    [a, b, c, d, e, f, g, h]
}

#[inline(always)]
fn splat<V: AesBlocks>(isa: impl Isa<Blocks = V>, [low, high]: &[[u8; 16]; 2]) -> Halves<V> {
    [[isa.splat_block(low); 4], [isa.splat_block(high); 4]]
}

#[inline(always)]
fn sum<V: AesBlocks>(mut state: Halves<V>, keys: &Halves<V>) -> Halves<V> {
    for (vector, &key) in state.as_flattened_mut().iter_mut().zip(keys.as_flattened()) {
        *vector = *vector ^ key;
    }
    state
}

/// Makes the round keys after the first, which `state` has had, and uses each at once.
#[inline(always)]
fn expand_and_encrypt<V: AesBlocks, const KEPT: usize>(
    isa: impl Isa<Blocks = V>,
    words: [V; 8],
    mut state: Halves<V>,
    kept: &mut [Halves<V>; KEPT],
) -> Halves<V> {
    let (mut expansion, mut done) = (Expansion::new(isa, words), 0);
    loop {
        let keys = [expansion.next::<2>(isa, 2 * done), expansion.next::<3>(isa, 2 * done)];
        done += 1;
        keep(kept, done, &keys);
        if done == ROUNDS {
            round::<V, true>(isa, &mut state, &keys);
            return state;
        }
        round::<V, false>(isa, &mut state, &keys);
    }
}

#[inline(always)]
fn round<V: AesBlocks, const LAST: bool>(
    isa: impl Isa<Blocks = V>,
    state: &mut Halves<V>,
    keys: &Halves<V>,
) {
    for k in 0..4 {
        let shifted = shift_wide_rows(isa, [state[0][k], state[1][k]]);
        for half in 0..2 {
            let (vector, key) = (shifted[half], keys[half][k]);
            state[half][k] = if LAST { vector.last_round(key) } else { vector.round(key) };
        }
    }
}
