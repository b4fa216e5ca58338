//! Table look-ups and 8-bit carry-less products on NEON.
//!
//! `simd!` in `backend/macros.rs` states what makes each intrinsic here sound.

use core::arch::aarch64::*;

use super::{ByteIsa, ByteMap, Bytes};
use crate::backend::neon::NeonBytes;
use crate::backend::{Blocks, Isa, Neon};

impl<const SHA3: bool> ByteIsa for Neon<SHA3> {
    type Bytes = NeonBytes;

    #[inline(always)]
    fn load_bytes(self, bytes: &[u8]) -> NeonBytes {
        self.load_blocks(bytes)
    }
}

impl NeonBytes {
    /// The sum of each byte's low nibble's image and its high nibble's.
    #[inline(always)]
    fn look_up(self, [low, high]: [&[u8; 16]; 2]) -> Self {
        Self(simd!(veorq_u8(
            vqtbl1q_u8(vld1q_u8(low.as_ptr()), vandq_u8(self.0, vdupq_n_u8(0xf))),
            vqtbl1q_u8(vld1q_u8(high.as_ptr()), vshrq_n_u8::<4>(self.0)),
        )))
    }
}

/// Multiplication by x^8 in the AES field, for each low nibble and each high nibble.
const TIMES_X8: [[u8; 16]; 2] = {
    let (mut images, mut n) = ([[0; 16]; 2], 0);
    while n < 32 {
        images[n / 16][n % 16] = crate::gf8::mul((n as u8 % 16) << (n / 16 * 4), 0x1b);
        n += 1;
    }
    images
};

impl Bytes for NeonBytes {
    const LANES: usize = 16;

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        Blocks::store(self, bytes);
    }

    #[inline(always)]
    fn map(self, map: ByteMap) -> Self {
        self.look_up(map.nibbles)
    }

    #[inline(always)]
    fn gf256_mul(self, other: Self) -> Self {
        let products = simd! {
            let (a, b) = (vreinterpretq_p8_u8(self.0), vreinterpretq_p8_u8(other.0));
            let (front, back) = (vmull_p8(vget_low_p8(a), vget_low_p8(b)), vmull_high_p8(a, b));
            vuzpq_u8(vreinterpretq_u8_p16(front), vreinterpretq_u8_p16(back))
        };
        Self(products.0) ^ Self(products.1).look_up([&TIMES_X8[0], &TIMES_X8[1]])
    }
}
