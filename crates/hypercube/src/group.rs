//! How shares add up, and how uniform ones are drawn from Keccak.

use mpcith_field::bits::{array_mut, word_at};
use mpcith_field::fold::Addition;
use mpcith_field::small::Gf251;
use mpcith_field::{Secret, ct};
use mpcith_symmetric::keccak::{Mode, Output, Part, Reader, Sponge};

/// The addition of shares, byte by byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    /// That of every binary field, however its elements are packed.
    Xor,
    Mod251,
}

impl Group {
    #[inline(always)]
    pub fn add(self, target: &mut [u8], other: &[u8]) {
        let pairs = target.iter_mut().zip(other);
        match self {
            Self::Xor => pairs.for_each(|(a, b)| *a ^= b),
            Self::Mod251 => pairs.for_each(|(a, b)| *a = Gf251::add(*a, *b)),
        }
    }

    #[inline(always)]
    pub fn subtract(self, target: &mut [u8], other: &[u8]) {
        let pairs = target.iter_mut().zip(other);
        match self {
            Self::Xor => pairs.for_each(|(a, b)| *a ^= b),
            Self::Mod251 => pairs.for_each(|(a, b)| *a = Gf251::sub(*a, *b)),
        }
    }

    /// Whether every byte is an element. Only the answer depends on the bytes.
    pub fn contains(self, bytes: &[u8]) -> bool {
        let beyond = bytes.iter().fold(0, |beyond, &byte| beyond | u16::from(byte).wrapping_add(5));
        self == Self::Xor || ct::declassify(beyond < 256, "whether an encoding is valid")
    }

    /// Fills `out` with the stream's next elements, and leaves it just past the last of them.
    pub fn sample(self, stream: &mut Reader, mut out: &mut [u8]) {
        while !out.is_empty() {
            stream.read(out);
            let kept = if self == Self::Xor { out.len() } else { keep_below_251(out) };
            out = &mut out[kept..];
        }
    }

    /// [`Self::sample`] on many streams, as [`Sponge::finish_many`] makes them. `mode` is that of
    /// `prefix`.
    pub fn sample_many(self, mode: Mode, prefix: &Sponge, parts: &[Part], out: Output) {
        if self == Self::Xor {
            return prefix.finish_many(parts, out);
        }
        // One byte in 51 is dropped. This is nearly always enough, and takes no further permutation
        // for the sake of its margin.
        let likely = out.len + out.len / 32;
        let squeezed = (likely + 24).min(likely.next_multiple_of(mode.rate()));
        sample_many_251(prefix, parts, out, squeezed);
    }
}

/// Squeezes so many bytes from each stream, and starts again with more if one runs short.
fn sample_many_251(prefix: &Sponge, parts: &[Part], out: Output, squeezed: usize) {
    let mut streams = Secret::zeroed(out.bytes.len() / out.stride * squeezed);
    prefix.finish_many(parts, Output::pieces(&mut streams, squeezed));
    for (n, stream) in streams.chunks_exact_mut(squeezed).enumerate() {
        if keep_below_251(stream) < out.len {
            return sample_many_251(prefix, parts, out, 2 * squeezed);
        }
        out.bytes[n * out.stride..][..out.len].copy_from_slice(&stream[..out.len]);
    }
}

/// Moves the bytes below 251 to the front, in order, and counts them.
pub fn keep_below_251(bytes: &mut [u8]) -> usize {
    const REASON: &str = "which uniform bytes are dropped says nothing of those that are kept";
    const ONES: u64 = u64::MAX / 0xff;
    let (whole, mut kept) = (bytes.len() / 8 * 8, 0);
    for at in (0..whole).step_by(8) {
        let mut word = word_at(bytes, at);
        let flags = (word & (0x7f * ONES)).wrapping_add(5 * ONES) & word & (0x80 * ONES);
        let (mut dropped, mut count) = (ct::declassify(flags, REASON), 8);
        // The first turn changes nothing in a word that is kept whole, and a second is rare. So
        // the branch is well predicted.
        loop {
            let before = (dropped >> 7).wrapping_sub(1) & !(dropped >> 7);
            word = (word & before) | (word >> 8 & !before);
            count -= usize::from(dropped != 0);
            dropped = (dropped & dropped.wrapping_sub(1)) >> 8;
            if dropped == 0 {
                break;
            }
        }
        *array_mut(bytes, kept) = word.to_le_bytes();
        kept += count;
    }
    for at in whole..bytes.len() {
        let byte = bytes[at];
        bytes[kept] = byte;
        kept += usize::from(ct::declassify(byte < 251, REASON));
    }
    kept
}

#[cfg(test)]
mod tests {
    use alloc::{vec, vec::Vec};

    use mpcith_field::Backend;

    use super::*;

    #[test]
    fn every_pattern_of_dropped_bytes() {
        for pattern in 0..1 << 11 {
            let byte = |i: u8| if pattern >> i & 1 == 1 { 251 + i % 5 } else { 250 - 16 * i };
            let mut bytes: Vec<_> = (0..11).chain(0..8).map(byte).collect();
            let expected: Vec<_> = bytes.iter().copied().filter(|&byte| byte < 251).collect();
            let kept = keep_below_251(&mut bytes);
            assert_eq!(bytes[..kept], expected);
        }
    }

    #[test]
    fn a_stream_that_runs_short_is_squeezed_further() {
        let (prefix, seeds) = (Sponge::new(Backend::detect(), Mode::SHAKE128), [1, 2, 3]);
        let mut rows = vec![0; 3 * 300];
        sample_many_251(&prefix, &[Part::pieces(&seeds, 1)], Output::pieces(&mut rows, 300), 301);
        for (seed, row) in seeds.chunks(1).zip(rows.chunks(300)) {
            let mut stream = [0; 400];
            prefix.clone().absorb(seed).finish(&mut stream);
            assert!(stream[..301].iter().filter(|&&byte| byte >= 251).count() > 1);
            assert!(stream.iter().filter(|&&byte| byte < 251).take(300).eq(row));
        }
    }
}
