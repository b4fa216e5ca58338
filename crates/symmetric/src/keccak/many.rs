//! Many messages of one length, a message to a lane.

use core::ops::Range;

use mpcith_field::backend::{Isa, MAX_WORD_LANES, Words};
use mpcith_field::bits::word_at;
use mpcith_field::{Backend, Secret, dispatch, wipe};

use super::permutation::{State, four_words, permute, xor_rows};
use super::{Mode, Sponge};

/// A piece of every message.
#[derive(Clone, Copy)]
pub enum Part<'a> {
    /// The same bytes in each.
    Same(&'a [u8]),
    /// Message `i` has the `len` bytes at `i * stride`.
    Each { bytes: &'a [u8], stride: usize, len: usize },
}

impl<'a> Part<'a> {
    /// Message `i` has the `i`-th piece of `len` bytes.
    pub fn pieces(bytes: &'a [u8], len: usize) -> Self {
        Self::Each { bytes, stride: len, len }
    }

    fn len(&self) -> usize {
        match *self {
            Self::Same(bytes) => bytes.len(),
            Self::Each { len, .. } => len,
        }
    }
}

/// Where the outputs go: the first `len` bytes of each `stride`. There is one message per stride.
pub struct Output<'a> {
    pub bytes: &'a mut [u8],
    pub stride: usize,
    pub len: usize,
}

impl<'a> Output<'a> {
    /// Outputs of `len` bytes, one after another.
    pub fn pieces(bytes: &'a mut [u8], len: usize) -> Self {
        Self { bytes, stride: len, len }
    }
}

/// Hashes, for each output, the message that is made of `parts`.
pub fn hash_many(backend: Backend, mode: Mode, parts: &[Part], output: Output) {
    Sponge::new(backend, mode).finish_many(parts, output);
}

impl Sponge {
    /// [`hash_many`] for messages that all begin with what this sponge has absorbed.
    pub fn finish_many(&self, parts: &[Part], output: Output) {
        dispatch!(self.backend, isa => finish_many(isa, self, parts, output));
    }
}

#[inline(always)]
fn finish_many<I: Isa>(isa: I, prefix: &Sponge, parts: &[Part], output: Output) {
    let (lanes, rate) = (I::Words::LANES, prefix.mode.rate);
    let end = prefix.position + parts.iter().map(Part::len).sum::<usize>();
    let padded = (end + 1).next_multiple_of(rate);
    let (blocks, squeezes) = (padded / rate, output.len.div_ceil(rate));
    let mut messages = Secret::zeroed(lanes * padded);
    let (messages, mut staged) = (&mut *messages, [0; 32 * MAX_WORD_LANES]);
    for message in messages.chunks_exact_mut(padded) {
        write_template(message, prefix, parts);
    }
    // Of the first block, only the pieces of 32 bytes in `varying` differ between messages.
    let varying = varying_pieces(prefix.position, parts, rate);
    let mut start: State<I> = [isa.splat_word(0); 25];
    for (i, word) in start.iter_mut().enumerate() {
        let shared = 8 * i < rate && !varying.contains(&(8 * i));
        let template = if shared { word_at(messages, 8 * i) } else { 0 };
        *word = isa.splat_word(word_at(&prefix.state, 8 * i) ^ template);
    }

    let total = output.bytes.len() / output.stride;
    write_each(messages, padded, prefix.position, parts, 0..lanes.min(total));
    for (group, out) in output.bytes.chunks_mut(lanes * output.stride).enumerate() {
        let count = lanes.min(total - group * lanes);
        let mut state = start;
        for step in 0..blocks + squeezes - 1 {
            if step < blocks {
                let rows = core::array::from_fn(|l| &messages[l % lanes * padded..]);
                let range = if step == 0 { varying.clone() } else { 0..rate };
                xor_rows(isa, &mut state, &rows, step * rate, range);
            }
            if step + 1 == blocks {
                // Now, so that these narrow stores are done before wide loads ask for them.
                let next = (group + 1) * lanes..total.min((group + 2) * lanes);
                write_each(messages, padded, prefix.position, parts, next);
            }
            permute(isa, &mut state);
            if let Some(done) = (step + 1).checked_sub(blocks).map(|squeezed| squeezed * rate) {
                // Pieces of 32 bytes. The next block overwrites what runs past this one.
                for (k, at) in (done..output.len.min(done + rate)).step_by(32).enumerate() {
                    let (words, len) = (four_words(&state, k), 32.min(output.len - at));
                    if len == 32 && count == lanes {
                        Words::scatter(words, &mut out[at..], output.stride);
                        continue;
                    }
                    Words::scatter(words, &mut staged, 32);
                    for l in 0..count {
                        copy(&mut out[l * output.stride + at..][..len], &staged[32 * l..][..len]);
                    }
                }
            }
        }
    }
    wipe(&mut staged);
}

/// The bytes of the first block that hold every [`Part::Each`] in it, for [`xor_rows`].
fn varying_pieces(mut at: usize, parts: &[Part], rate: usize) -> Range<usize> {
    let (mut start, mut end) = (rate, 0);
    for part in parts {
        if matches!(part, Part::Each { .. }) && at < rate {
            (start, end) = (start.min(at / 32 * 32), (at + part.len()).next_multiple_of(32));
        }
        at += part.len();
    }
    start.min(end)..end.min(rate)
}

/// The parts that differ, of the messages `numbers`, a message to a row.
#[inline(always)]
fn write_each(
    rows: &mut [u8],
    row_len: usize,
    mut at: usize,
    parts: &[Part],
    numbers: Range<usize>,
) {
    for part in parts {
        if let Part::Each { bytes, stride, len } = *part {
            for (l, n) in numbers.clone().enumerate() {
                copy(&mut rows[l * row_len + at..][..len], &bytes[n * stride..][..len]);
            }
        }
        at += part.len();
    }
}

/// The shared parts and the padding, from the block that `prefix` is in.
fn write_template(message: &mut [u8], prefix: &Sponge, parts: &[Part]) {
    let mut at = prefix.position;
    for part in parts {
        if let Part::Same(bytes) = part {
            message[at..at + bytes.len()].copy_from_slice(bytes);
        }
        at += part.len();
    }
    message[at] = prefix.mode.suffix;
    message[message.len() - 1] ^= 0x80;
}

/// `copy_from_slice`, without a call for the lengths of counters, seeds and digests.
#[inline(always)]
fn copy(to: &mut [u8], from: &[u8]) {
    #[inline(always)]
    fn both_ends<const L: usize>(to: &mut [u8], from: &[u8]) {
        let last = from.len() - L;
        to[..L].copy_from_slice(&from[..L]);
        to[last..][..L].copy_from_slice(&from[last..]);
    }
    match from.len() {
        2..=4 => both_ends::<2>(to, from),
        5..=7 => both_ends::<4>(to, from),
        8..=15 => both_ends::<8>(to, from),
        16..=32 => both_ends::<16>(to, from),
        33..=64 => both_ends::<32>(to, from),
        _ => to.copy_from_slice(from),
    }
}
