//! Byte shuffles on AVX2, and GFNI on AVX-512.
//!
//! `simd!` in `backend/macros.rs` states what makes each intrinsic here sound.

use core::arch::x86_64::*;

use super::{ByteIsa, ByteMap, Bytes};
use crate::backend::{Avx2, Avx2Vaes, Avx512};
use crate::bits::{array, array_mut};

register!(YmmBytes(__m256i), _mm256_xor_si256, _mm256_and_si256);
register!(ZmmBytes(__m512i), _mm512_xor_si512, _mm512_and_si512);

/// Gives each token its vector of bytes. `$load` must meet the conditions of `simd!`.
macro_rules! byte_isa {
    ($($token:ident => $bytes:ident, $load:ident;)*) => {$(
        const _: () = assert!($bytes::LANES == size_of::<$bytes>());

        impl ByteIsa for $token {
            type Bytes = $bytes;

            #[inline(always)]
            fn load_bytes(self, bytes: &[u8]) -> $bytes {
                $bytes(simd!($load(array::<{ $bytes::LANES }>(bytes, 0).as_ptr().cast())))
            }
        }
    )*};
}

byte_isa! {
    Avx2 => YmmBytes, _mm256_loadu_si256;
    Avx2Vaes => YmmBytes, _mm256_loadu_si256;
    Avx512 => ZmmBytes, _mm512_loadu_si512;
}

impl YmmBytes {
    /// Looks up the low nibble of each byte.
    #[inline(always)]
    fn look_up(self, table: &[u8; 16]) -> Self {
        Self(simd! {
            let table = _mm256_broadcastsi128_si256(_mm_loadu_si128(table.as_ptr().cast()));
            _mm256_shuffle_epi8(table, _mm256_and_si256(self.0, _mm256_set1_epi8(0xf)))
        })
    }

    /// All ones in the bytes whose top bit is set, and every byte moved up by a bit.
    #[inline(always)]
    fn shift_out(self) -> (Self, Self) {
        simd! {
            let top = _mm256_cmpgt_epi8(_mm256_setzero_si256(), self.0);
            (Self(top), Self(_mm256_add_epi8(self.0, self.0)))
        }
    }
}

impl Bytes for YmmBytes {
    const LANES: usize = 32;

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        simd!(_mm256_storeu_si256(array_mut::<32>(bytes, 0).as_mut_ptr().cast(), self.0))
    }

    #[inline(always)]
    fn map(self, map: ByteMap) -> Self {
        let high = Self(simd!(_mm256_srli_epi16::<4>(self.0)));
        self.look_up(map.nibbles[0]) ^ high.look_up(map.nibbles[1])
    }

    #[inline(always)]
    fn gf256_mul(self, mut other: Self) -> Self {
        let modulus = Self(simd!(_mm256_set1_epi8(0x1b)));
        let mut multiples = [self; 8];
        for bit in 1..8 {
            let (carry, doubled) = multiples[bit - 1].shift_out();
            multiples[bit] = doubled ^ (carry & modulus);
        }
        let mut product = Self(simd!(_mm256_setzero_si256()));
        for bit in (0..8).rev() {
            let (selected, rest) = other.shift_out();
            (product, other) = (product ^ (multiples[bit] & selected), rest);
        }
        product
    }

    #[inline(always)]
    fn above_250(self) -> u64 {
        u64::from(
            simd!(_mm256_movemask_epi8(_mm256_subs_epu8(self.0, _mm256_set1_epi8(123)))) as u32
        )
    }
}

impl Bytes for ZmmBytes {
    const LANES: usize = 64;

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        simd!(_mm512_storeu_si512(array_mut::<64>(bytes, 0).as_mut_ptr().cast(), self.0))
    }

    #[inline(always)]
    fn map(self, map: ByteMap) -> Self {
        Self(simd!(_mm512_gf2p8affine_epi64_epi8::<0>(
            self.0,
            _mm512_set1_epi64(map.matrix as i64)
        )))
    }

    #[inline(always)]
    fn gf256_mul(self, other: Self) -> Self {
        Self(simd!(_mm512_gf2p8mul_epi8(self.0, other.0)))
    }

    #[inline(always)]
    fn above_250(self) -> u64 {
        simd!(_mm512_cmpgt_epu8_mask(self.0, _mm512_set1_epi8(250_u8 as i8)))
    }
}
