//! SHA-3 and SHAKE (FIPS 202). The witness has the state after every sixth round.
//!
//! χ has degree 2 and its inverse 3. So four rounds forwards from one state have degree 16, two
//! backwards from the next have degree 9, and the constraint is that the two meet.

use alloc::{vec, vec::Vec};
use core::array::from_fn;

use super::{committed, reserve};
use crate::circuit::{Builder, Byte, Error, Word};

type Lane<'b> = Word<'b, 64>;
/// Lane `(x, y)` is at `x + 5y`.
type State<'b> = Vec<Lane<'b>>;

/// The bytes of a state.
const WIDTH: usize = 200;
const ROUNDS: usize = 24;
/// The rounds from one state of the witness to the next.
const STAGE: usize = 6;

/// Defines a function of FIPS 202, §6.1.
macro_rules! sha3 {
    ($name:ident, $title:literal, $len:literal) => {
        #[doc = concat!("The ", $title, " hash of `message`.")]
        /// A block takes 6,400 witness bits, at degree 16.
        ///
        /// # Errors
        /// If the witness would be too long.
        pub fn $name<'b>(
            builder: &'b Builder,
            message: &[Byte<'b>],
        ) -> Result<[Byte<'b>; $len], Error> {
            let hash = sponge(builder, WIDTH - 2 * $len, 0x06, message, $len)?;
            Ok(from_fn(|i| hash[i]))
        }
    };
}
sha3!(sha3_224, "SHA3-224", 28);
sha3!(sha3_256, "SHA3-256", 32);
sha3!(sha3_384, "SHA3-384", 48);
sha3!(sha3_512, "SHA3-512", 64);

/// The first `len` bytes of SHAKE128 of `message`. A block takes 6,400 witness bits, at degree 16.
///
/// # Errors
/// If the witness would be too long.
pub fn shake128<'b>(
    builder: &'b Builder,
    message: &[Byte<'b>],
    len: usize,
) -> Result<Vec<Byte<'b>>, Error> {
    sponge(builder, WIDTH - 32, 0x1f, message, len)
}

/// As [`shake128`], for SHAKE256.
///
/// # Errors
/// If the witness would be too long.
pub fn shake256<'b>(
    builder: &'b Builder,
    message: &[Byte<'b>],
    len: usize,
) -> Result<Vec<Byte<'b>>, Error> {
    sponge(builder, WIDTH - 64, 0x1f, message, len)
}

/// Algorithm 8. `suffix` has the function's own bits, and the first of the padding.
fn sponge<'b>(
    builder: &'b Builder,
    rate: usize,
    suffix: u8,
    message: &[Byte<'b>],
    len: usize,
) -> Result<Vec<Byte<'b>>, Error> {
    let (absorbed, squeezed) = (message.len() / rate + 1, len.div_ceil(rate).saturating_sub(1));
    reserve(builder, message, rate, absorbed + squeezed, ROUNDS / STAGE * 8 * WIDTH)?;
    builder.allow_degree(16);

    let mut padding = vec![0; absorbed * rate - message.len()];
    padding[0] = suffix;
    *padding.last_mut().expect("there is padding") |= 0x80;
    let padded = [committed(message), builder.bytes(&padding)].concat();

    let mut state = vec![builder.word(0); 25];
    for block in padded.chunks(rate) {
        state.iter_mut().zip(Lane::split(block)).for_each(|(lane, input)| *lane = *lane ^ input);
        state = permute(builder, state);
    }
    let mut output = Byte::split(&state[..rate / 8]);
    for _ in 0..squeezed {
        state = permute(builder, state);
        output.extend(Byte::split(&state[..rate / 8]));
    }
    output.truncate(len);
    Ok(output)
}

/// Keccak-f of a state of degree 1.
fn permute<'b>(builder: &'b Builder, mut state: State<'b>) -> State<'b> {
    for first in (0..ROUNDS).step_by(STAGE) {
        let iota = |mut state: State<'b>, round| {
            state[0] = state[0] ^ builder.word(round_constant(first + round));
            state
        };
        let linear = |state: &State<'b>| rho_pi(&theta(state));

        for round in 0..4 {
            state = iota(chi(&linear(&state)), round);
        }
        let forwards = linear(&state);
        state = iota(chi(&linear(&iota(chi(&forwards), 4))), 5);
        if state.iter().all(Lane::is_public) {
            continue;
        }

        state = state.into_iter().map(Lane::hint).collect();
        let fifth = undo_theta(&undo_rho_pi(&undo_chi(&iota(state.clone(), 5))));
        for (backwards, forwards) in undo_chi(&iota(fifth, 4)).into_iter().zip(forwards) {
            builder.constrain(&(backwards ^ forwards));
        }
    }
    state
}

fn lanes<'b>(lane: impl Fn(usize, usize) -> Lane<'b>) -> State<'b> {
    (0..25).map(|i| lane(i % 5, i / 5)).collect()
}

fn parities<'b>(state: &State<'b>) -> Vec<Lane<'b>> {
    (0..5).map(|x| (1..5).fold(state[x], |sum, y| sum ^ state[x + 5 * y])).collect()
}

/// What θ adds to each column, given their parities, if its neighbours were `distance` away.
fn effect<'b>(parities: &[Lane<'b>], distance: usize) -> Vec<Lane<'b>> {
    let column = |x: usize| {
        parities[(x + 4 * distance) % 5] ^ parities[(x + distance) % 5].rotate_left(distance)
    };
    (0..5).map(column).collect()
}

/// Algorithm 1.
fn theta<'b>(state: &State<'b>) -> State<'b> {
    let effect = effect(&parities(state), 1);
    lanes(|x, y| state[x + 5 * y] ^ effect[x])
}

/// On the parities, θ is a product with `p = 1 + x + x^4·z`, modulo `x^5 + 1` and `z^64 + 1`. That has
/// order 192, so its inverse is `p^191`: seven of the powers `p^(2^k)`, each of three terms.
fn undo_theta<'b>(state: &State<'b>) -> State<'b> {
    let before = [1, 2, 4, 8, 16, 32, 128].into_iter().fold(parities(state), |parities, power| {
        effect(&parities, power).into_iter().zip(parities).map(|(a, b)| a ^ b).collect()
    });
    let effect = effect(&before, 1);
    lanes(|x, y| state[x + 5 * y] ^ effect[x])
}

/// Algorithms 2 and 3: for all lanes but the first, its place, its next place and its rotation.
fn moves() -> impl Iterator<Item = (usize, usize, usize)> {
    (0..24).scan((1, 0), |place, t| {
        let (x, y) = *place;
        *place = (y, (2 * x + 3 * y) % 5);
        Some((x + 5 * y, place.0 + 5 * place.1, (t + 1) * (t + 2) / 2))
    })
}

fn rho_pi<'b>(state: &State<'b>) -> State<'b> {
    let mut moved = state.clone();
    moves().for_each(|(from, to, bits)| moved[to] = state[from].rotate_left(bits));
    moved
}

fn undo_rho_pi<'b>(moved: &State<'b>) -> State<'b> {
    let mut state = moved.clone();
    moves().for_each(|(from, to, bits)| state[from] = moved[to].rotate_right(bits));
    state
}

/// Algorithm 4.
fn chi<'b>(state: &State<'b>) -> State<'b> {
    lanes(|x, y| {
        let [a, b, c] = from_fn(|i| state[(x + i) % 5 + 5 * y]);
        a ^ (!b & c)
    })
}

fn undo_chi<'b>(state: &State<'b>) -> State<'b> {
    lanes(|x, y| {
        let [a, b, c, d, e] = from_fn(|i| state[(x + i) % 5 + 5 * y]);
        a ^ (!b & (c ^ (!d & e)))
    })
}

/// Algorithms 5 and 6.
fn round_constant(round: usize) -> u64 {
    let step = |register: u8| (register << 1) ^ ((register >> 7) * 0x71);
    let rc = |t| u64::from((0..t).fold(1, |register, _| step(register)) & 1);
    (0..7).map(|j| rc(j + 7 * round) << ((1 << j) - 1)).sum()
}
