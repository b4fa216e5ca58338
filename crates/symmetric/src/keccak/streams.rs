//! Many long streams, taking turns in the lanes. The portable back end has one lane, and so no turns.

use alloc::vec::Vec;

use mpcith_field::backend::{Isa, MAX_WORD_LANES, Words};
use mpcith_field::{Backend, dispatch, wipe};

use super::permutation::{State, four_words, permute, xor_rows};
use super::{STATE_BYTES, Sponge};

struct Stream<'a> {
    sponge: &'a mut Sponge,
    rest: &'a [u8],
    permutations: usize,
}

/// Cuts `bytes` into as many equal pieces as there are sponges, and has each absorb its own.
/// The sponges share one mode.
///
/// The lanes stay full even when their number does not divide that of the streams: a stream waits
/// only as long as it can and still end with the rest.
pub fn absorb_each(sponges: &mut [Sponge], bytes: &[u8]) {
    let Some(&Sponge { backend, mode, .. }) = sponges.first().filter(|_| !bytes.is_empty()) else {
        return;
    };
    let pieces = bytes.chunks_exact(bytes.len() / sponges.len());
    if backend == Backend::portable() {
        return sponges.iter_mut().zip(pieces).for_each(|(sponge, piece)| _ = sponge.absorb(piece));
    }
    let lanes = dispatch!(backend, isa => lanes(isa));
    let mut streams: Vec<_> = core::iter::zip(sponges, pieces)
        .map(|(sponge, rest)| {
            assert_eq!(sponge.mode, mode);
            Stream { permutations: (sponge.position + rest.len()) / mode.rate, sponge, rest }
        })
        .collect();
    loop {
        streams.sort_unstable_by_key(|stream| core::cmp::Reverse(stream.permutations));
        let running = streams.iter().take(lanes).filter(|stream| stream.permutations > 0).count();
        if running < 2 {
            break;
        }
        let total: usize = streams.iter().map(|stream| stream.permutations).sum();
        let horizon = total.div_ceil(lanes).max(streams[0].permutations);
        let longest_waiting = streams.get(lanes).map_or(0, |stream| stream.permutations);
        let steps = streams[running - 1].permutations.min(horizon - longest_waiting);
        let running = &mut streams[..running];
        for stream in running.iter_mut() {
            stream.rest = stream.sponge.fill(stream.rest);
        }
        run_on(backend, running, mode.rate, steps);
    }
    for stream in streams {
        stream.sponge.absorb(stream.rest);
    }
}

/// Fills an equal piece of `out`, of at most one block, from each sponge. The sponges share one
/// mode.
pub fn finish_each(sponges: &[Sponge], out: &mut [u8]) {
    let Some(&Sponge { backend, mode, .. }) = sponges.first() else { return };
    let pieces = out.chunks_exact_mut(out.len() / sponges.len());
    if backend == Backend::portable() {
        return sponges.iter().zip(pieces).for_each(|(sponge, piece)| sponge.finish(piece));
    }
    let mut padded: Vec<_> = sponges.iter().map(|sponge| sponge.reader().0).collect();
    let mut streams: Vec<_> =
        padded.iter_mut().map(|sponge| Stream { sponge, rest: &[], permutations: 1 }).collect();
    for streams in streams.chunks_mut(dispatch!(backend, isa => lanes(isa))) {
        run_on(backend, streams, mode.rate, 1);
    }
    for (sponge, out) in padded.iter().zip(pieces) {
        out.copy_from_slice(&sponge.state[..mode.rate][..out.len()]);
    }
}

fn run_on(backend: Backend, streams: &mut [Stream], rate: usize, steps: usize) {
    dispatch!(backend, isa => run(isa, streams, rate, steps));
}

fn lanes<I: Isa>(_: I) -> usize {
    I::Words::LANES
}

/// Permutes `steps` times, from full blocks, with one more block absorbed between each two.
#[inline(always)]
fn run<I: Isa>(isa: I, streams: &mut [Stream], rate: usize, steps: usize) {
    const STRIDE: usize = STATE_BYTES.next_multiple_of(32);
    let last = streams.len() - 1;
    let mut state: State<I> = [isa.splat_word(0); 25];
    let saved = core::array::from_fn(|l| &streams[l.min(last)].sponge.state[..]);
    xor_rows(isa, &mut state, &saved, 0, 0..STATE_BYTES);
    let rows = core::array::from_fn(|l| streams[l.min(last)].rest);
    for step in 0..steps {
        if step > 0 {
            xor_rows(isa, &mut state, &rows, (step - 1) * rate, 0..rate);
        }
        permute(isa, &mut state);
    }
    let mut staged = [0; STRIDE * MAX_WORD_LANES];
    for k in 0..STRIDE / 32 {
        Words::scatter(four_words(&state, k), &mut staged[32 * k..], STRIDE);
    }
    for (stream, row) in streams.iter_mut().zip(staged.chunks_exact(STRIDE)) {
        stream.sponge.state.copy_from_slice(&row[..STATE_BYTES]);
        stream.sponge.position = 0;
        stream.rest = &stream.rest[(steps - 1) * rate..];
        stream.permutations -= steps;
    }
    wipe(&mut staged);
}
