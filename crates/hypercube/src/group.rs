//! How shares add up, and how uniform ones are drawn from Keccak.

use mpcith_field::fold::{Addition, Sums, Xor};
use mpcith_field::small::{Gf251, SIFT_SLACK, keep_below_251};
use mpcith_field::{Backend, Secret, ct};
use mpcith_symmetric::keccak::{Mode, Output, Part, SingleReader, Sponge};

/// The most bytes of one stream that are sifted at a time.
const PIECE: usize = 4096;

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
            Self::Mod251 => pairs.for_each(|(a, b)| *a = Gf251::sub_encoded(*a, *b)),
        }
    }

    /// `target` becomes `other - target`.
    #[inline(always)]
    pub(crate) fn subtract_from(self, target: &mut [u8], other: &[u8]) {
        let pairs = target.iter_mut().zip(other);
        match self {
            Self::Xor => pairs.for_each(|(a, b)| *a ^= b),
            Self::Mod251 => pairs.for_each(|(a, b)| *a = Gf251::sub_encoded(*b, *a)),
        }
    }

    /// [`Sums::push`] in this group.
    pub(crate) fn fold(
        self,
        backend: Backend,
        total: &mut [u8],
        sides: &mut [u8],
        first: usize,
        rows: &mut [u8],
    ) {
        match self {
            Self::Xor => Sums::<Xor>::new(total, sides).push(backend, first, rows),
            Self::Mod251 => Sums::<Gf251>::new(total, sides).push(backend, first, rows),
        }
    }

    /// Whether every byte is an element. Only the answer depends on the bytes.
    pub fn contains(self, bytes: &[u8]) -> bool {
        let beyond = bytes.iter().fold(0, |beyond, &byte| beyond | u16::from(byte).wrapping_add(5));
        self == Self::Xor || ct::declassify(beyond < 256, "whether an encoding is valid")
    }

    /// Fills `out` with the stream's next elements, and leaves it just past the last of them.
    pub fn sample(self, backend: Backend, stream: &mut SingleReader, mut out: &mut [u8]) {
        if self == Self::Xor {
            return stream.read(out);
        }
        let mut scratch = Secret::zeroed(out.len().min(PIECE) + SIFT_SLACK);
        while !out.is_empty() {
            let len = out.len().min(PIECE);
            stream.read(&mut scratch[..len]);
            let kept = keep_below_251(backend, &mut scratch[..len + SIFT_SLACK], len);
            out[..kept].copy_from_slice(&scratch[..kept]);
            out = &mut out[kept..];
        }
    }

    /// [`Self::sample`] on many streams, as [`Sponge::finish_many`] makes them. `mode` is that of
    /// `prefix`.
    pub fn sample_many(
        self,
        backend: Backend,
        mode: Mode,
        prefix: &Sponge,
        parts: &[Part],
        out: Output,
    ) {
        if self == Self::Xor {
            return prefix.finish_many(parts, out);
        }
        // One byte in 51 is dropped. This is nearly always enough, and takes no further permutation
        // for the sake of its margin.
        let likely = out.len + out.len / 32;
        let squeezed = (likely + 24).min(likely.next_multiple_of(mode.rate()));
        sample_many_251(backend, prefix, parts, out, squeezed);
    }
}

/// Squeezes `len` bytes from each stream, and starts again with more if one runs short.
fn sample_many_251(backend: Backend, prefix: &Sponge, parts: &[Part], out: Output, len: usize) {
    let stride = len + SIFT_SLACK;
    let mut streams = Secret::zeroed(out.bytes.len() / out.stride * stride);
    prefix.finish_many(parts, Output { bytes: &mut streams, stride, len });
    if keep_below_251(backend, &mut streams, len) < out.len {
        return sample_many_251(backend, prefix, parts, out, 2 * len);
    }
    for (row, stream) in out.bytes.chunks_exact_mut(out.stride).zip(streams.chunks_exact(stride)) {
        row[..out.len].copy_from_slice(&stream[..out.len]);
    }
}

#[cfg(test)]
mod tests {
    use alloc::vec;

    use super::*;

    #[test]
    fn a_stream_that_runs_short_is_squeezed_further() {
        let (prefix, seeds) = (Sponge::new(Backend::detect(), Mode::SHAKE128), [1, 2, 3]);
        let mut rows = vec![0; 3 * 300];
        sample_many_251(
            Backend::detect(),
            &prefix,
            &[Part::pieces(&seeds, 1)],
            Output::pieces(&mut rows, 300),
            301,
        );
        for (seed, row) in seeds.chunks(1).zip(rows.chunks(300)) {
            let mut stream = [0; 400];
            prefix.clone().absorb(seed).finish(&mut stream);
            assert!(stream[..301].iter().filter(|&&byte| byte >= 251).count() > 1);
            assert!(stream.iter().filter(|&&byte| byte < 251).take(300).eq(row));
        }
    }

    #[test]
    fn bytes_from_251_on_are_no_elements_alone_or_in_pairs() {
        for (byte, count) in (0..=255).flat_map(|byte| [(byte, 1), (byte, 2)]) {
            assert_eq!(Group::Mod251.contains(&vec![byte; count]), byte < 251);
        }
    }
}
