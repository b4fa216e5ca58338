//! Keccak-f\[1600\] (FIPS 202, §3), with one state in each lane of a vector.

use core::ops::Range;

use mpcith_field::backend::{Isa, MAX_WORD_LANES, Words};
use mpcith_field::bits::word_at;

use super::STATE_BYTES;

/// Word `x + 5y` of every lane's state.
pub(super) type State<I> = [<I as Isa>::Words; 25];
/// One byte string for each lane.
pub(super) type Rows<'a> = [&'a [u8]; MAX_WORD_LANES];

/// Algorithm 5: the bits come from an LFSR.
const ROUND_CONSTANTS: [u64; 24] = {
    let (mut constants, mut lfsr, mut t) = ([0; 24], 1_u8, 0);
    while t < 24 * 7 {
        constants[t / 7] |= ((lfsr & 1) as u64) << ((1 << (t % 7)) - 1);
        lfsr = (lfsr << 1) ^ ((lfsr >> 7) * 0x71);
        t += 1;
    }
    constants
};

/// Algorithm 2: the rotations of ρ.
const ROTATIONS: [u32; 25] = {
    let (mut rotations, mut x, mut y, mut t) = ([0; 25], 1, 0, 0);
    while t < 24 {
        rotations[x + 5 * y] = (t + 1) * (t + 2) / 2 % 64;
        (x, y, t) = (y, (2 * x + 3 * y) % 5, t + 1);
    }
    rotations
};

#[inline(always)]
pub(super) fn permute<I: Isa>(isa: I, state: &mut State<I>) {
    rounds(
        state,
        #[inline(always)]
        |constant| isa.splat_word(constant),
    );
}

/// [`permute`] with its last round outside the loop, where the compiler can drop the words that
/// nobody reads. Doing the same for the first would overflow a small stack when unoptimised.
#[inline(always)]
pub(super) fn permute_for_few_words<I: Isa>(isa: I, state: &mut State<I>) {
    let mut other = *state;
    for (turn, constants) in ROUND_CONSTANTS.as_chunks::<2>().0.iter().enumerate() {
        round(state, &mut other, isa.splat_word(constants[0]));
        if turn == 11 {
            break;
        }
        round(&mut other, state, isa.splat_word(constants[1]));
    }
    round(&mut other, state, isa.splat_word(ROUND_CONSTANTS[23]));
}

/// Permutes a single state.
#[inline(always)]
pub(super) fn permute_one<I: Isa>(isa: I, bytes: &mut [u8; STATE_BYTES]) {
    let mut state = [isa.word(0); 25];
    for (i, word) in state.iter_mut().enumerate() {
        *word = isa.word(word_at(bytes, 8 * i));
    }
    rounds(
        &mut state,
        #[inline(always)]
        |constant| isa.word(constant),
    );
    // The last four words overlap those before them.
    for first in [0, 4, 8, 12, 16, 20, 21] {
        let four = [state[first], state[first + 1], state[first + 2], state[first + 3]];
        Words::scatter(four, &mut bytes[8 * first..], 0);
    }
}

/// Two rounds a turn, there and back, so that π moves nothing in memory.
#[inline(always)]
fn rounds<W: Words>(state: &mut [W; 25], splat: impl Fn(u64) -> W) {
    let mut other = *state;
    for constants in ROUND_CONSTANTS.as_chunks::<2>().0 {
        round(state, &mut other, splat(constants[0]));
        round(&mut other, state, splat(constants[1]));
    }
}

/// Uses `a` as scratch space.
#[inline(always)]
fn round<W: Words>(a: &mut [W; 25], out: &mut [W; 25], constant: W) {
    let mut parity = [a[0]; 5];
    for x in 0..5 {
        parity[x] = a[x].xor3(a[x + 5], a[x + 10]).xor3(a[x + 15], a[x + 20]);
    }
    // θ adds two words to each column. A state in registers gets them at once, as there is no room
    // to keep them; one in memory gets them as each word is loaded.
    let mut theta = [[a[0]; 2]; 5];
    for x in 0..5 {
        theta[x] = [parity[(x + 4) % 5], parity[(x + 1) % 5].rotate_left(1)];
        if W::HOLDS_STATE {
            for y in 0..5 {
                a[x + 5 * y] = a[x + 5 * y].xor3(theta[x][0], theta[x][1]);
            }
        }
    }
    plane::<W, 0>(a, &theta, out);
    out[0] = out[0] ^ constant;
    plane::<W, 1>(a, &theta, out);
    plane::<W, 2>(a, &theta, out);
    plane::<W, 3>(a, &theta, out);
    plane::<W, 4>(a, &theta, out);
}

/// The rest of θ, then ρ, π and χ, for the five words of output plane `Y`.
#[inline(always)]
fn plane<W: Words, const Y: usize>(a: &[W; 25], theta: &[[W; 2]; 5], out: &mut [W; 25]) {
    let mut b = [a[0]; 5];
    for (x, word) in b.iter_mut().enumerate() {
        let column = (x + 3 * Y) % 5;
        let ([left, right], rotation) = (theta[column], ROTATIONS[column + 5 * x]);
        let source = a[column + 5 * x];
        let source = if W::HOLDS_STATE { source } else { source.xor3(left, right) };
        *word = if rotation == 0 { source } else { source.rotate_left(rotation) };
    }
    for x in 0..5 {
        out[x + 5 * Y] = b[x] ^ b[(x + 1) % 5].and_not(b[(x + 2) % 5]);
    }
}

/// XORs the bytes `range` of the block at `offset` of each row into its lane. The range starts at
/// a multiple of 32, and ends at one or, like every rate and the state itself, 8 after one.
#[inline(always)]
pub(super) fn xor_rows<I: Isa>(
    isa: I,
    state: &mut State<I>,
    rows: &Rows,
    offset: usize,
    range: Range<usize>,
) {
    let (fours, last) = state[range.start / 8..range.end / 8].as_chunks_mut::<4>();
    for (k, four) in fours.iter_mut().enumerate() {
        let words = isa.gather_words(rows, offset + range.start + 32 * k);
        for i in 0..4 {
            four[i] = four[i] ^ words[i];
        }
    }
    if let [last] = last {
        *last = *last ^ isa.gather_word(rows, offset + range.end - 8);
    }
}

/// Words `4k..4k + 4`, where any past the end of the state mean nothing.
#[inline(always)]
pub(super) fn four_words<W: Words>(state: &[W; 25], k: usize) -> [W; 4] {
    state[4 * k..].first_chunk().copied().unwrap_or([state[24]; 4])
}
