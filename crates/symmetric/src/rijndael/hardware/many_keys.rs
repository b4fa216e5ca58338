//! AES of a few blocks under many keys.
//!
//! Expanding keys is work for the shuffle unit, so the first blocks are encrypted meanwhile.

use core::hint::black_box;

use mpcith_field::backend::{AesBlocks, Isa};

use super::key_schedule::{Expansion, load_set};
use super::{Rows, Sink};
use crate::rijndael::{Batch, TweakedWord};

/// Encrypts a batch of whole sets of keys of `NK` words.
///
/// `KEPT` round keys are stored for the blocks after the first two: all, or none if there are no
/// such blocks.
#[inline(always)]
pub(crate) fn encrypt_many<V: AesBlocks, const NK: usize, const KEPT: usize>(
    isa: impl Isa<Blocks = V>,
    batch: Batch,
    sink: &mut impl Sink,
) {
    assert!(KEPT == NK + 7 || batch.inputs.len() == 2);
    let (pairs, odd) = batch.inputs.as_chunks::<2>();
    let zero = isa.splat_block(&[0; 16]);
    let mut round_keys = [[zero; 4]; KEPT];
    let differences = batch.differences.chunks_exact(16 * V::LANES).cycle();
    let sets = batch.keys.chunks_exact(16 * V::LANES * NK).zip(differences);
    for (set, (keys, differences)) in sets.enumerate() {
        let expansion = Expansion::<V, NK>::load(isa, keys);
        let first = tweaked_first_key(&expansion.words, batch.word, isa.load_blocks(differences));
        keep(&mut round_keys, 0, &first);
        let blocks =
            expand_and_encrypt(isa, expansion, whiten(isa, &pairs[0], &first), &mut round_keys);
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

/// Encrypts each input under its own key, for whole sets of keys of 16 bytes.
#[inline(always)]
pub(crate) fn encrypt_each<V: AesBlocks>(
    isa: impl Isa<Blocks = V>,
    keys: &[u8],
    inputs: &[u8],
    rows: &mut Rows,
) {
    let sets = keys.chunks_exact(64 * V::LANES).zip(inputs.chunks_exact(64 * V::LANES));
    for (set, (keys, inputs)) in sets.enumerate() {
        let (keys, mut state) = (load_set(isa, keys, 16), load_set(isa, inputs, 16));
        for k in 0..4 {
            state[k] = state[k] ^ keys[k];
        }
        let blocks =
            expand_and_encrypt(isa, Expansion::new(isa, V::transpose32(keys)), [state], &mut []);
        rows.take(isa, set, 0, black_box::<&[_; 1]>(&blocks));
    }
}

/// The first 16 bytes of each key. They are only ever added to the input, so they can carry the
/// `differences` between the keys' inputs.
#[inline(always)]
pub(super) fn tweaked_first_key<V: AesBlocks>(
    words: &[V],
    word: TweakedWord,
    differences: V,
) -> [V; 4] {
    V::transpose32(match word {
        TweakedWord::First => [words[0] ^ differences, words[1], words[2], words[3]],
        TweakedWord::Last => [words[0], words[1], words[2], words[3] ^ differences],
    })
}

/// Makes the round keys after the first, which `state` has had, and uses each at once.
#[inline(always)]
fn expand_and_encrypt<V: AesBlocks, const NK: usize, const KEPT: usize, const B: usize>(
    isa: impl Isa<Blocks = V>,
    mut expansion: Expansion<V, NK>,
    mut state: [[V; 4]; B],
    kept: &mut [[V; 4]; KEPT],
) -> [[V; 4]; B] {
    // One turn of the loop covers a whole number of keys and of round keys, so that every index
    // into `words` is a constant.
    let per_turn = if NK == 6 { 3 } else { NK / 4 };
    // Unrolled for x86, it would make all round keys first, and spill them. Arm needs it unrolled,
    // to add each key within the next round's instruction.
    let (mut done, last) =
        (0, if cfg!(target_arch = "x86_64") { black_box(NK + 6) } else { NK + 6 });
    loop {
        let mut keys = expansion.next::<1>(isa, done);
        if per_turn > 1 {
            round::<V, B, false>(&mut state, &keys);
            keep(kept, done + 1, &keys);
            keys = expansion.next::<2>(isa, done);
        }
        if per_turn > 2 {
            round::<V, B, false>(&mut state, &keys);
            keep(kept, done + 2, &keys);
            keys = expansion.next::<3>(isa, done);
        }
        done += per_turn;
        keep(kept, done, &keys);
        if done == last {
            round::<V, B, true>(&mut state, &keys);
            return state;
        }
        round::<V, B, false>(&mut state, &keys);
    }
}

#[inline(always)]
pub(super) fn keep<T: Copy, const KEPT: usize>(kept: &mut [T; KEPT], round: usize, keys: &T) {
    if KEPT > 0 {
        kept[round] = *keys;
    }
}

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
