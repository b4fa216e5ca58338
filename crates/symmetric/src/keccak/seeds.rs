//! SHAKE of many seeds that are followed by the same 17 bytes.
//!
//! [`hash_many`](super::hash_many) gives the same bytes. Here every length is a constant, so the
//! state stays in registers, and the last round makes only the words that are read.

use mpcith_field::backend::{Isa, MAX_WORD_LANES, Words};
use mpcith_field::bits::word_at;
use mpcith_field::{Backend, dispatch, wipe};

use super::Mode;
use super::permutation::permute_for_few_words;

/// The bytes that follow each seed.
pub type Tail = [u8; 17];

/// Cuts `SHAKE(seed ‖ tail)` into one seed's length for `first` and two for `rest`, for each seed
/// of `len` bytes.
pub fn hash_seeds(
    backend: Backend,
    len: usize,
    seeds: &[u8],
    tail: &Tail,
    first: &mut [u8],
    rest: &mut [u8],
) {
    match len {
        16 => dispatch!(backend, isa => hash::<_, 2>(isa, seeds, tail, first, rest)),
        24 => dispatch!(backend, isa => hash::<_, 3>(isa, seeds, tail, first, rest)),
        _ => dispatch!(backend, isa => hash::<_, 4>(isa, seeds, tail, first, rest)),
    }
}

/// For seeds of `N` words. Lanes move four words at a time, so what is shorter goes through `stage`.
#[inline(always)]
fn hash<I: Isa, const N: usize>(
    isa: I,
    seeds: &[u8],
    tail: &Tail,
    first: &mut [u8],
    rest: &mut [u8],
) {
    let (lanes, len, mode) = (I::Words::LANES, 8 * N, Mode::shake(8 * N));
    let mut start = [isa.splat_word(0); 25];
    start[N] = isa.splat_word(word_at(tail, 0));
    start[N + 1] = isa.splat_word(word_at(tail, 8));
    start[N + 2] = isa.splat_word(u64::from(tail[16]) | u64::from(mode.suffix) << 8);
    start[mode.rate / 8 - 1] = isa.splat_word(1 << 63);

    let mut stage = [0; 64 * MAX_WORD_LANES];
    let outputs = first.chunks_mut(lanes * len).zip(rest.chunks_mut(lanes * 2 * len));
    for (at, (first, rest)) in (0..).step_by(lanes * len).zip(outputs) {
        let reach = (lanes - 1) * len + 32;
        let group = seeds[at..].get(..reach).unwrap_or_else(|| {
            stage[..first.len()].copy_from_slice(&seeds[at..][..first.len()]);
            &stage[..reach]
        });
        let words = isa.gather_words(&core::array::from_fn(|l| &group[l % lanes * len..]), 0);
        let mut state = start;
        state[..N].copy_from_slice(&words[..N]);
        permute_for_few_words(isa, &mut state);

        let four = |i: usize| [state[i], state[i + 1], state[i + 2], state[i + 3]];
        Words::scatter(four(0), &mut stage, 32);
        for (out, staged) in first.chunks_exact_mut(len).zip(stage.chunks_exact(32)) {
            out.copy_from_slice(&staged[..len]);
        }
        let is_whole = rest.len() == lanes * 2 * len;
        let out = &mut if is_whole { &mut *rest } else { &mut stage }[..lanes * 2 * len];
        Words::scatter(four(N), out, 2 * len);
        if N > 2 {
            Words::scatter(four(3 * N - 4), &mut out[2 * len - 32..], 2 * len);
        }
        if !is_whole {
            rest.copy_from_slice(&stage[..rest.len()]);
        }
    }
    wipe(&mut stage);
}
