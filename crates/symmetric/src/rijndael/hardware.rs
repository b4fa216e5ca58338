//! Rijndael on AES instructions, with a block, or half of a wide one, in each 128-bit lane.

use mpcith_field::backend::{AesBlocks, Blocks, Isa, MAX_BLOCK_LANES};
use mpcith_field::bits::array;
use mpcith_field::wipe;

use super::{KeyStep, shift_rows_source};

/// Vectors in flight: enough to hide the latency of a round.
const WIDTH: usize = 8;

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

/// A wide block lies in two lanes, its first and its last 16 bytes. `[to][from]` takes what half
/// `to` needs of half `from` for the wide ShiftRows.
const fn wide_shuffles(block_len: usize) -> [[[u8; 16]; 2]; 2] {
    let (mut sources, second, mut n) = ([[[0x80; 16]; 2]; 2], block_len - 16, 0);
    while n < 32 {
        let (to, i) = (n / 16, n % 16);
        let source = shift_rows_source(block_len, to * second + i);
        sources[to][source / 16][i] = (source - source / 16 * second) as u8;
        n += 1;
    }
    let [[a, b], [c, d]] = sources;
    [
        [ahead_of_shift_rows(a), ahead_of_shift_rows(b)],
        [ahead_of_shift_rows(c), ahead_of_shift_rows(d)],
    ]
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

/// Many blocks of `L` bytes under one key.
#[inline(always)]
pub(super) fn encrypt_blocks<V: AesBlocks, const L: usize>(
    isa: impl Isa<Blocks = V>,
    round_keys: &[[u8; L]],
    blocks: &mut [u8],
) {
    let [first, middle @ .., last] = round_keys else {
        unreachable!("there are ten rounds or more")
    };
    let halves = L.div_ceil(16);
    let group = WIDTH / halves * V::LANES * L;
    in_groups::<{ 16 * WIDTH * MAX_BLOCK_LANES }>(
        blocks,
        group,
        #[inline(always)]
        |blocks| {
            let place = |v: usize| v / halves * V::LANES * L + v % halves * (L - 16);
            let mut state = [isa.splat_block(&[0; 16]); WIDTH];
            for (v, vector) in state.iter_mut().enumerate() {
                let input = &blocks[place(v)..];
                let input =
                    if L == 16 { isa.load_blocks(input) } else { isa.gather_blocks(input, L) };
                *vector = input ^ isa.splat_block(array(first, v % halves * (L - 16)));
            }
            for key in middle {
                fixed_key_round::<V, L, false>(isa, &mut state, key);
            }
            fixed_key_round::<V, L, true>(isa, &mut state, last);
            for (v, vector) in state.iter().enumerate() {
                let output = &mut blocks[place(v)..];
                if L == 16 { vector.store(output) } else { vector.scatter(output, L) }
            }
        },
    );
}

#[inline(always)]
fn fixed_key_round<V: AesBlocks, const L: usize, const LAST: bool>(
    isa: impl Isa<Blocks = V>,
    state: &mut [V; WIDTH],
    key: &[u8; L],
) {
    let shuffles = const { &wide_shuffles(if L > 16 { L } else { 32 }) };
    for pair in state.as_chunks_mut::<2>().0 {
        let [a, b] = *pair;
        for (half, vector) in pair.iter_mut().enumerate() {
            if L > 16 {
                let [from_a, from_b] = &shuffles[half];
                *vector = a.shuffle(isa.splat_block(from_a)) ^ b.shuffle(isa.splat_block(from_b));
            }
            let key = isa.splat_block(array(key, half * (L - 16)));
            *vector = if LAST { vector.last_round(key) } else { vector.round(key) };
        }
    }
}

/// How many keys [`encrypt_many`] takes at a time.
pub(crate) fn keys_at_once<V: Blocks>(_: impl Isa<Blocks = V>) -> usize {
    WIDTH * V::LANES
}

/// AES of the same `inputs` under many keys of `NK` words, each with its own `tweaks` word XORed
/// into the last four bytes. The outputs of a key start `stride` after those of the one before.
///
/// Keys go in fours through a lane. While they are expanded a lane holds one word of each, so a
/// single instruction does four SubWords; a transposition then gives the four round keys. Two such
/// sets run together, since a schedule is one long chain.
#[inline(always)]
pub(crate) fn encrypt_many<V: AesBlocks, const NK: usize>(
    isa: impl Isa<Blocks = V>,
    keys: &[u8],
    tweaks: &[u8],
    inputs: &[[u8; 16]],
    out: &mut [u8],
    stride: usize,
) {
    let (per_set, rounds) = (4 * V::LANES, NK + 6);
    let zero = isa.splat_block(&[0; 16]);
    let mut round_keys = [[[zero; 4]; 2]; 15];
    let groups = keys.chunks_exact(2 * per_set * 4 * NK).zip(tweaks.chunks_exact(2 * per_set * 4));
    for ((keys, tweaks), out) in groups.zip(out.chunks_exact_mut(2 * per_set * stride)) {
        let mut words = [[zero; NK]; 2];
        for (set, words) in words.iter_mut().enumerate() {
            let keys = &keys[set * per_set * 4 * NK..];
            if NK > 4 {
                words[NK - 4..].copy_from_slice(&key_words::<V, NK>(isa, &keys[4 * NK - 16..]));
            }
            let first = key_words::<V, NK>(isa, keys);
            words[..4].copy_from_slice(&first);
            // The first round key is only ever added to the input, so it can carry the tweak.
            let tweaked = first[3] ^ isa.load_blocks(&tweaks[set * per_set * 4..]);
            round_keys[0][set] = V::transpose32([first[0], first[1], first[2], tweaked]);
        }
        expand(isa, words, &mut round_keys);

        let round_keys = &round_keys[..=rounds];
        let (pairs, odd) = inputs.as_chunks::<2>();
        for (n, pair) in pairs.iter().enumerate() {
            for set in 0..2 {
                let out = &mut out[set * per_set * stride + 32 * n..];
                encrypt::<V, 2>(isa, round_keys, set, pair, out, stride);
            }
        }
        if let [input] = odd {
            encrypt::<V, 1>(isa, round_keys, 0, &[*input], &mut out[32 * pairs.len()..], stride);
        }
    }
    round_keys.fill([[zero; 4]; 2]);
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

/// Fills in every round key but the first. `words[set][i % NK]` is the latest word `i`.
#[inline(always)]
fn expand<V: AesBlocks, const NK: usize>(
    isa: impl Isa<Blocks = V>,
    mut words: [[V; NK]; 2],
    round_keys: &mut [[[V; 4]; 2]; 15],
) {
    // One turn of the loop covers a whole number of keys and of round keys, so that every index
    // into `words` is a constant.
    let per_turn = if NK == 6 { 3 } else { NK / 4 };
    for turn in 0..(NK + 6) / per_turn {
        for (set, words) in words.iter_mut().enumerate() {
            let (round, keys) = (turn * per_turn, &mut round_keys[turn * per_turn..]);
            keys[1][set] = next_round_key::<V, NK, 1>(isa, words, round);
            if per_turn > 1 {
                keys[2][set] = next_round_key::<V, NK, 2>(isa, words, round);
            }
            if per_turn > 2 {
                keys[3][set] = next_round_key::<V, NK, 3>(isa, words, round);
            }
        }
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

/// `B` inputs under `WIDTH / B` vectors of keys, from set `set` on.
#[inline(always)]
fn encrypt<V: AesBlocks, const B: usize>(
    isa: impl Isa<Blocks = V>,
    round_keys: &[[[V; 4]; 2]],
    set: usize,
    inputs: &[[u8; 16]; B],
    out: &mut [u8],
    stride: usize,
) {
    let [first, middle @ .., last] = round_keys else {
        unreachable!("there are ten rounds or more")
    };
    let key = |keys: &[[V; 4]; 2], v: usize| keys[(set + v / B / 4) % 2][v / B % 4];
    let mut state = [first[0][0]; WIDTH];
    for (v, vector) in state.iter_mut().enumerate() {
        *vector = isa.splat_block(&inputs[v % B]) ^ key(first, v);
    }
    for keys in middle {
        for (v, vector) in state.iter_mut().enumerate() {
            *vector = vector.round(key(keys, v));
        }
    }
    for (k, blocks) in state.as_chunks::<B>().0.iter().enumerate() {
        let out = &mut out[(k / 4 * 4 * V::LANES + k % 4) * stride..];
        for (b, vector) in blocks.iter().enumerate() {
            vector.last_round(key(last, k * B)).scatter(&mut out[16 * b..], 4 * stride);
        }
    }
}
