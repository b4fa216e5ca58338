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
    for (v, vector) in state.iter_mut().enumerate() {
        *vector = *vector ^ isa.splat_block(array(first, v % 2 * (L - 16)));
    }
    for key in middle {
        round::<V, L, W, false>(isa, &mut state, key);
    }
    round::<V, L, W, true>(isa, &mut state, last);
    state
}

#[inline(always)]
fn round<V: AesBlocks, const L: usize, const W: usize, const LAST: bool>(
    isa: impl Isa<Blocks = V>,
    state: &mut [V; W],
    key: &[u8; L],
) {
    let shuffles = const { &wide_shuffles(24) };
    for pair in state.as_chunks_mut::<2>().0 {
        if L == 32 {
            *pair = shift_wide_rows(isa, *pair);
        }
        let [a, b] = *pair;
        for (half, vector) in pair.iter_mut().enumerate() {
            if L == 24 {
                let [from_a, from_b] = &shuffles[half];
                *vector = a.shuffle(isa.splat_block(from_a)) ^ b.shuffle(isa.splat_block(from_b));
            }
            let key = isa.splat_block(array(key, half * (L - 16)));
            *vector = if LAST { vector.last_round(key) } else { vector.round(key) };
        }
    }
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

/// Encrypts little-endian numbers of `L` bytes from `start` on, and writes `OUT` bytes of each.
/// Only their lowest 64 bits count up.
#[inline(always)]
pub(crate) fn encrypt_rising<V: AesBlocks, const L: usize, const OUT: usize>(
    isa: impl Isa<Blocks = V>,
    round_keys: &[[u8; L]],
    start: &[u8; 32],
    out: &mut [u8],
) {
    let numbers: [_; MAX_BLOCK_LANES] = core::array::from_fn(|n| (n as u128).to_le_bytes());
    let step = isa.splat_block(&(V::LANES as u128).to_le_bytes());
    let mut next = isa.splat_block(array(start, 0)).add64(isa.load_blocks(numbers.as_flattened()));
    let high = isa.splat_block(array(start, 16));
    in_groups::<MAX_GROUP>(
        out,
        group::<V, L, WIDTH>() * OUT,
        #[inline(always)]
        |out| {
            let mut state = [high; WIDTH];
            for block in state.chunks_exact_mut(L / 16) {
                (block[0], next) = (next, next.add64(step));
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
