//! Many blocks under one key.

use core::hint::black_box;

use mpcith_field::backend::{AesBlocks, Isa, MAX_BLOCK_LANES};
use mpcith_field::bits::array;
use mpcith_field::wipe;

use super::{ahead_of_shift_rows, bytes_8_to_24, in_groups, shift_wide_rows};
use crate::rijndael::shift_rows_source;

/// Vectors in flight: enough to hide the latency of a round.
const WIDTH: usize = 8;
/// The most bytes that they hold.
const MAX_GROUP: usize = 16 * WIDTH * MAX_BLOCK_LANES;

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

/// [`wide_shuffles`] as one shuffle, for halves that are a pair of lanes.
const fn pair_shuffle(block_len: usize) -> [u8; 32] {
    let (shuffles, mut indices, mut n) = (wide_shuffles(block_len), [0; 32], 0);
    while n < 32 {
        let [first, second] = shuffles[n / 16];
        indices[n] = if first[n % 16] < 16 { first[n % 16] } else { 16 + second[n % 16] };
        n += 1;
    }
    indices
}

/// σ of each half of a block is the sum of `[half][0]` of the first half and `[half][1]` of the
/// second. A block of 16 bytes is both halves.
const fn sigma_shuffles(block_len: usize) -> [[[u8; 16]; 2]; 2] {
    let (mut sources, second, middle, mut n) =
        ([[[0x80; 16]; 2]; 2], block_len - 16, block_len / 2, 0);
    while n < 32 {
        let (half, place) = (n / 16, n / 16 * second + n % 16);
        sources[half][0][n % 16] = (place % middle) as u8;
        if place < middle {
            sources[half][1][n % 16] = (middle + place - second) as u8;
        }
        n += 1;
    }
    sources
}

/// The blocks of `L` bytes that `W` vectors hold.
const fn group<V: AesBlocks, const L: usize, const W: usize>() -> usize {
    W / L.div_ceil(16) * V::LANES
}

/// Where vector `v` starts, among blocks that are `stride` apart.
#[inline(always)]
fn place<V: AesBlocks, const L: usize>(v: usize, stride: usize) -> usize {
    let halves = L.div_ceil(16);
    v / halves * V::LANES * stride + v % halves * (L - 16)
}

#[inline(always)]
fn load<V: AesBlocks, const L: usize, const W: usize>(
    isa: impl Isa<Blocks = V>,
    blocks: &[u8],
) -> [V; W] {
    let blocks = &blocks[..group::<V, L, W>() * L];
    let mut state = [isa.splat_block(&[0; 16]); W];
    for (v, vector) in state.iter_mut().enumerate() {
        let input = &blocks[place::<V, L>(v, L)..];
        *vector = if L == 16 { isa.load_blocks(input) } else { isa.gather_blocks(input, L) };
    }
    state
}

#[inline(always)]
fn store<V: AesBlocks, const L: usize, const W: usize>(
    state: &[V; W],
    out: &mut [u8],
    stride: usize,
) {
    for (v, vector) in state.iter().enumerate() {
        let out = &mut out[place::<V, L>(v, stride)..];
        if L == 16 && stride == L { vector.store(out) } else { vector.scatter(out, stride) }
    }
}

#[inline(always)]
fn encrypt<V: AesBlocks, const L: usize, const W: usize>(
    isa: impl Isa<Blocks = V>,
    round_keys: &[[u8; L]],
    mut state: [V; W],
) -> [V; W] {
    let [first, middle @ .., last] = round_keys else {
        unreachable!("there are ten rounds or more")
    };
    for pair in state.as_chunks_mut().0 {
        let [low, high] = halves_of_key(isa, first);
        *pair = paired::<V, L>([pair[0] ^ low, pair[1] ^ high]);
    }
    for key in middle {
        round::<V, L, W, false>(isa, &mut state, key);
    }
    round::<V, L, W, true>(isa, &mut state, last);
    for pair in state.as_chunks_mut().0 {
        *pair = paired::<V, L>(*pair);
    }
    state
}

/// Between the order in which halves are loaded, and that in which they go through the rounds.
#[inline(always)]
fn paired<V: AesBlocks, const L: usize>(halves: [V; 2]) -> [V; 2] {
    if L == 16 { halves } else { V::pair_lanes(halves) }
}

#[inline(always)]
fn halves_of_key<V: AesBlocks, const L: usize>(isa: impl Isa<Blocks = V>, key: &[u8; L]) -> [V; 2] {
    [isa.splat_block(array(key, 0)), isa.splat_block(array(key, L - 16))]
}

#[inline(always)]
fn round<V: AesBlocks, const L: usize, const W: usize, const LAST: bool>(
    isa: impl Isa<Blocks = V>,
    state: &mut [V; W],
    key: &[u8; L],
) {
    let keys = paired::<V, L>(halves_of_key(isa, key));
    for pair in state.as_chunks_mut().0 {
        let shifted = shift_rows::<V, L>(isa, *pair);
        for half in 0..2 {
            let (vector, key) = (shifted[half], keys[half]);
            pair[half] = if LAST { vector.last_round(key) } else { vector.round(key) };
        }
    }
}

/// The part of ShiftRows that the AES instructions do not do.
#[inline(always)]
fn shift_rows<V: AesBlocks, const L: usize>(isa: impl Isa<Blocks = V>, [a, b]: [V; 2]) -> [V; 2] {
    if L == 16 {
        return [a, b];
    }
    if let Some(shifted) = V::shuffle_pairs([a, b], const { &pair_shuffle(L) }) {
        return shifted;
    }
    if L == 32 {
        return shift_wide_rows(isa, [a, b]);
    }
    let mut shifted = [a, b];
    for (half, [from_a, from_b]) in shifted.iter_mut().zip(const { &wide_shuffles(L) }) {
        *half = a.shuffle(isa.splat_block(from_a)) ^ b.shuffle(isa.splat_block(from_b));
    }
    shifted
}

/// Encrypts blocks of `L` bytes in place.
#[inline(always)]
pub(crate) fn encrypt_blocks<V: AesBlocks, const L: usize>(
    isa: impl Isa<Blocks = V>,
    round_keys: &[[u8; L]],
    blocks: &mut [u8],
) {
    in_groups::<MAX_GROUP>(
        blocks,
        group::<V, L, WIDTH>() * L,
        #[inline(always)]
        |blocks| {
            store::<V, L, WIDTH>(
                &encrypt(isa, round_keys, load::<V, L, WIDTH>(isa, blocks)),
                blocks,
                L,
            )
        },
    );
}

/// AES of the big-endian numbers from `first` on. `first` and the number of blocks are multiples
/// of 32.
#[inline(always)]
pub(crate) fn encrypt_counters<V: AesBlocks>(
    isa: impl Isa<Blocks = V>,
    round_keys: &[[u8; 16]],
    first: u64,
    out: &mut [u8],
) {
    let offsets: [_; MAX_GROUP / 16] = core::array::from_fn(|n| (n as u128).to_be_bytes());
    let (offsets, group) =
        (load::<V, 16, WIDTH>(isa, offsets.as_flattened()), group::<V, 16, WIDTH>());
    for (out, n) in out.chunks_exact_mut(16 * group).zip((first..).step_by(group)) {
        let (mut state, base) = (offsets, isa.splat_block(&u128::from(n).to_be_bytes()));
        for vector in &mut state {
            *vector = *vector ^ base;
        }
        store::<V, 16, WIDTH>(&encrypt(isa, round_keys, state), out, 16);
    }
}

/// Encrypts blocks of `L` bytes from `start` on, and writes `OUT` bytes of each. A little-endian
/// number counts up from byte `at`, and carries only within its 64-bit word.
#[inline(always)]
pub(crate) fn encrypt_rising<V: AesBlocks, const L: usize, const OUT: usize>(
    isa: impl Isa<Blocks = V>,
    round_keys: &[[u8; L]],
    (start, at): (&[u8; 32], usize),
    out: &mut [u8],
) {
    let zero = isa.splat_block(&[0; 16]);
    let (mut next, mut step) = ([zero; 2], [zero; 2]);
    for half in 0..L / 16 {
        let unit = u128::from(half == at / 16) << (at % 16 * 8);
        let mut by_lane = [[0; 16]; MAX_BLOCK_LANES];
        for (l, number) in by_lane.iter_mut().enumerate() {
            *number = (l as u128 * unit).to_le_bytes();
        }
        let by_lane = isa.gather_blocks(by_lane.as_flattened(), 16);
        next[half] = isa.splat_block(array(start, 16 * half)).add64(by_lane);
        step[half] = isa.splat_block(&(V::LANES as u128 * unit).to_le_bytes());
    }
    in_groups::<MAX_GROUP>(
        out,
        group::<V, L, WIDTH>() * OUT,
        #[inline(always)]
        |out| {
            let mut state = [zero; WIDTH];
            for (v, vector) in state.iter_mut().enumerate() {
                let half = v % (L / 16);
                (*vector, next[half]) = (next[half], next[half].add64(step[half]));
            }
            state = encrypt(isa, round_keys, state);
            if OUT < L {
                for [low, high] in state.as_chunks_mut().0 {
                    *high = bytes_8_to_24(*low, *high);
                }
            }
            store::<V, OUT, WIDTH>(&state, out, OUT);
        },
    );
}

/// Writes `H(x)` for each input `x`, `stride` apart, and with `and_sibling`, `H(x) ⊕ x` after it.
/// The cipher gets `σ(x)` if `OF_SIGMA`, and else `x`. Its blocks have `S` bytes: `L`, or 32 for 24.
///
/// A key often has few inputs, so what is left after whole groups goes two vectors at a
/// time, and only the last of those on a copy.
#[inline(always)]
pub(crate) fn ccr_hash<V: AesBlocks, const L: usize, const S: usize, const OF_SIGMA: bool>(
    isa: impl Isa<Blocks = V>,
    round_keys: &[[u8; S]],
    inputs: &[u8],
    out: &mut [u8],
    stride: usize,
    and_sibling: bool,
) {
    const PAIR: usize = 2 * 16 * MAX_BLOCK_LANES;
    let (wide, narrow) = (group::<V, L, WIDTH>(), group::<V, L, 2>());
    let (count, mut done) = (inputs.len() / L, 0);
    while count - done >= wide {
        let (from, to) = (&inputs[done * L..], &mut out[done * stride..]);
        ccr_group::<V, L, S, OF_SIGMA, WIDTH>(isa, round_keys, from, to, stride, and_sibling);
        done += wide;
    }
    while count - done >= narrow {
        let (from, to) = (&inputs[done * L..], &mut out[done * stride..]);
        ccr_group::<V, L, S, OF_SIGMA, 2>(isa, round_keys, from, to, stride, and_sibling);
        done += narrow;
    }
    if done < count {
        let mut staged = [0; 3 * PAIR];
        let (from, to) = staged.split_at_mut(PAIR);
        from[..(count - done) * L].copy_from_slice(&inputs[done * L..]);
        ccr_group::<V, L, S, OF_SIGMA, 2>(isa, round_keys, from, to, 2 * L, true);
        for (i, [hash, sibling]) in (done..count).zip(to.as_chunks::<L>().0.as_chunks().0) {
            out[i * stride..][..L].copy_from_slice(hash);
            if and_sibling {
                out[i * stride + L..][..L].copy_from_slice(sibling);
            }
        }
        wipe(&mut staged);
    }
}

#[inline(always)]
fn ccr_group<V: AesBlocks, const L: usize, const S: usize, const OF_SIGMA: bool, const W: usize>(
    isa: impl Isa<Blocks = V>,
    round_keys: &[[u8; S]],
    inputs: &[u8],
    out: &mut [u8],
    stride: usize,
    and_sibling: bool,
) {
    let (x, shuffles) = (load::<V, L, W>(isa, inputs), const { &sigma_shuffles(L) });
    let mut sigma = x;
    for (v, vector) in sigma.iter_mut().enumerate() {
        let (a, b, half) = if L == 16 { (x[v], x[v], 0) } else { (x[v & !1], x[v | 1], v % 2) };
        let [from_a, from_b] = &shuffles[half];
        *vector = a.shuffle(isa.splat_block(from_a)) ^ b.shuffle(isa.splat_block(from_b));
    }
    let mut hashes = if OF_SIGMA { sigma } else { x };
    if L < S {
        for [_, high] in hashes.as_chunks_mut().0 {
            *high = high.high_to_low();
        }
    }
    hashes = encrypt(isa, round_keys, hashes);
    if L < S {
        for [low, high] in hashes.as_chunks_mut().0 {
            *high = bytes_8_to_24(*low, *high);
        }
    }
    for v in 0..W {
        hashes[v] = hashes[v] ^ sigma[v];
    }
    store::<V, L, W>(black_box(&hashes), out, stride);
    if and_sibling {
        for v in 0..W {
            hashes[v] = hashes[v] ^ x[v];
        }
        store::<V, L, W>(&hashes, &mut out[L..], stride);
    }
}
