//! Eight bytes in an integer.

use super::{ByteIsa, ByteMap, Bytes};
use crate::backend::Portable;
use crate::bits::word_at;

const LOW_BITS: u64 = u64::MAX / 0xff;

impl ByteIsa for Portable {
    type Bytes = u64;

    #[inline(always)]
    fn load_bytes(self, bytes: &[u8]) -> u64 {
        word_at(bytes, 0)
    }
}

/// `byte` in the lanes whose bit `bit` is set, and zero in the rest.
#[inline(always)]
fn where_set(lanes: u64, bit: usize, byte: u8) -> u64 {
    (lanes >> bit & LOW_BITS).wrapping_mul(byte.into())
}

impl Bytes for u64 {
    const LANES: usize = 8;

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        bytes[..8].copy_from_slice(&self.to_le_bytes());
    }

    #[inline(always)]
    fn map(self, map: ByteMap) -> Self {
        // Not a loop, which a build for size would keep.
        let [low, high] = map.nibbles;
        where_set(self, 0, low[1])
            ^ where_set(self, 1, low[2])
            ^ where_set(self, 2, low[4])
            ^ where_set(self, 3, low[8])
            ^ where_set(self, 4, high[1])
            ^ where_set(self, 5, high[2])
            ^ where_set(self, 6, high[4])
            ^ where_set(self, 7, high[8])
    }

    #[inline(always)]
    fn gf256_mul(mut self, other: Self) -> Self {
        let mut product = 0;
        for bit in 0..8 {
            product ^= self & where_set(other, bit, 0xff);
            self = (self << 1 & !LOW_BITS) ^ where_set(self, 7, 0x1b);
        }
        product
    }
}
