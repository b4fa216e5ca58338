//! Vectors of bytes, for the fields whose elements fit in one.

#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod neon;
mod portable;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod x86;

use core::ops::{BitAnd, BitXor};

use crate::bits::word_at;

/// A public GF(2)-linear map from bytes to bytes, in both forms that instructions take. A back end
/// reads one of them, and once inlined the other costs nothing.
#[derive(Clone, Copy)]
pub struct ByteMap {
    /// Byte `7 - i` selects the input bits whose sum is output bit `i`.
    pub matrix: u64,
    /// The image of each low nibble, and of each high nibble.
    pub nibbles: [&'static [u8; 16]; 2],
}

/// The token through which vectors of bytes are made.
pub trait ByteIsa: Copy {
    type Bytes: Bytes;

    /// The first [`Bytes::LANES`] bytes.
    fn load_bytes(self, bytes: &[u8]) -> Self::Bytes;
}

/// A vector of bytes. In each operation, the work that depends on `self` alone comes first, so
/// that the compiler shares it among calls on the same vector.
pub trait Bytes: Copy + BitXor<Output = Self> + BitAnd<Output = Self> {
    /// A divisor of 64.
    const LANES: usize;

    fn store(self, bytes: &mut [u8]);
    /// Applies `map` to every byte.
    fn map(self, map: ByteMap) -> Self;
    /// The products in the AES field, lane by lane. Both operands may be secret.
    fn gf256_mul(self, other: Self) -> Self;

    /// Bit `l` says whether lane `l` is above 250.
    #[inline(always)]
    fn above_250(self) -> u64 {
        const ONES: u64 = u64::MAX / 0xff;
        let (mut bytes, mut flags) = ([0; 64], 0);
        self.store(&mut bytes);
        for at in (0..Self::LANES).step_by(8) {
            let word = word_at(&bytes, at);
            let above = ((word & (0x7f * ONES)).wrapping_add(5 * ONES) & word) >> 7 & ONES;
            flags |= above.wrapping_mul(0x0102_0408_1020_4080) >> 56 << at;
        }
        flags
    }
}
