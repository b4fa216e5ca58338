//! The fields F and K. Any value may be secret.

use mpcith_field::backend::{ByteIsa, Bytes};
use mpcith_field::bits::{word_at, xor_into};
use mpcith_field::{Backend, dispatch, gf8, wipe};

/// F. Its elements are packed into bytes, the lowest bits first.
#[derive(Clone, Copy)]
pub(crate) enum Base {
    Gf2,
    /// GF(2)\[z\] modulo z^4 + z + 1.
    Gf16,
}

impl Base {
    pub const fn bits(self) -> usize {
        match self {
            Self::Gf2 => 1,
            Self::Gf16 => 4,
        }
    }

    /// Maps each packed element into GF(256), which lies in K.
    pub fn embed(self, packed: &[u8], out: &mut [u8]) {
        let times = |bit: u8, image: u8| (bit & 1).wrapping_neg() & image;
        let nibble =
            |v: u8| (v & 1) ^ times(v >> 1, 0xe0) ^ times(v >> 2, 0x5d) ^ times(v >> 3, 0xb0);
        match self {
            Self::Gf2 => (out.as_chunks_mut::<8>().0.iter_mut().zip(packed))
                .for_each(|(out, byte)| *out = core::array::from_fn(|i| byte >> i & 1)),
            Self::Gf16 => (out.as_chunks_mut().0.iter_mut().zip(packed))
                .for_each(|(out, &byte)| *out = [nibble(byte), nibble(byte >> 4)]),
        }
    }
}

/// K. Every string of κ bytes is an element.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extension {
    /// The AES field.
    Gf256,
    /// GF(256)\[Y\] with Y^2 = Y + 0x20. The bytes `[a, b]` mean a + bY.
    Gf65536,
}

impl Extension {
    /// κ.
    pub const fn size(self) -> usize {
        match self {
            Self::Gf256 => 1,
            Self::Gf65536 => 2,
        }
    }

    /// Writes what the bytes of any elements are multiplied by, one by one, so that each element's
    /// products add up to byte `c` of its product with that of `vector`.
    ///
    /// In GF(2^16), byte `c` of `(a + bY) v` is `a v[c] + b (Yv)[c]`.
    #[inline(always)]
    pub fn multipliers(self, c: usize, vector: &[u8], out: &mut [u8]) {
        match self {
            Self::Gf256 => out.copy_from_slice(vector),
            Self::Gf65536 => (out.as_chunks_mut().0.iter_mut().zip(vector.as_chunks().0))
                .for_each(|(out, &v)| *out = [v[c % 2], times_y(v)[c % 2]]),
        }
    }

    /// Adds to `out` the product of a matrix, which goes row by row, and `vector`.
    pub fn add_product(self, backend: Backend, out: &mut [u8], matrix: &[u8], vector: &[u8]) {
        dispatch!(backend, isa => add_product(isa, self, out, matrix, vector));
    }
}

/// One register of `vector` at a time. Past its end the multipliers are zero, so a row may run on
/// into the next.
#[inline(always)]
fn add_product<I: ByteIsa>(isa: I, k: Extension, out: &mut [u8], matrix: &[u8], vector: &[u8]) {
    let (width, mut staged) = (I::Bytes::LANES, [0; 64]);
    for (at, piece) in (0..).step_by(width).zip(vector.chunks(width)) {
        for c in 0..k.size() {
            staged[..width].fill(0);
            k.multipliers(c, piece, &mut staged[..piece.len()]);
            let multipliers = isa.load_bytes(&staged);
            for (row, element) in out.chunks_exact_mut(k.size()).enumerate() {
                let mut entries = &matrix[row * vector.len() + at..];
                if entries.len() < width {
                    staged[..entries.len()].copy_from_slice(entries);
                    entries = &staged;
                }
                let [even, odd] = sum_of_lanes(multipliers.gf256_mul(isa.load_bytes(entries)));
                element[c] ^= even ^ odd;
            }
        }
    }
    wipe(&mut staged);
}

/// The sum of the even bytes of a vector, and that of the odd ones.
#[inline(always)]
pub(crate) fn sum_of_lanes<B: Bytes>(vector: B) -> [u8; 2] {
    let mut bytes = [0; 64];
    vector.store(&mut bytes);
    let word = (0..B::LANES / 8).fold(0, |word, i| word ^ word_at(&bytes, 8 * i));
    let half = (word ^ word >> 32) as u32;
    ((half ^ half >> 16) as u16).to_le_bytes()
}

#[inline]
fn times_y([a, b]: [u8; 2]) -> [u8; 2] {
    [(0..5).fold(b, |product, _| gf8::double(product)), a ^ b]
}

/// Adds Y times each element of `other` to that of `target`, in GF(2^16).
pub(crate) fn add_times_y(target: &mut [u8], other: &[u8]) {
    for (target, &other) in target.as_chunks_mut::<2>().0.iter_mut().zip(other.as_chunks().0) {
        xor_into(target, &times_y(other));
    }
}
