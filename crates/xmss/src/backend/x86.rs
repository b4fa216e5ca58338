//! AVX2 and AVX-512.
//!
//! The multiplier reads the even 32-bit lanes, so a factor or a wide value is two registers: one
//! for the even lanes and one for the odd. `movehdup` copies odd lanes down, and is free when it
//! reads from memory.

use core::arch::x86_64::*;

use mpcith_field::backend::{Avx2, Avx2Vaes, Avx512};

use super::{Lanes, TWO_32};
use crate::field::{Fp, P, P_INVERSE};

/// Implements `Lanes` with the intrinsics that the enclosing module has named, which must meet
/// the conditions of `with_token!`. `$register` must be a vector type, for which any bits are valid.
macro_rules! lanes {
    ($token:ty, $register:ty) => {
        impl Lanes for $token {
            const WIDTH: usize = size_of::<$register>() / 4;
            type V = $register;
            type Factor = [$register; 2];
            type Wide = [$register; 2];

            #[inline(always)]
            fn load(self, from: &[Fp]) -> $register {
                let from = &from[..Self::WIDTH];
                // SAFETY: `from` is as long as a register, and any bits are a valid register.
                unsafe { from.as_ptr().cast::<$register>().read_unaligned() }
            }

            #[inline(always)]
            fn store(self, x: $register, to: &mut [Fp]) {
                let to = &mut to[..Self::WIDTH];
                // SAFETY: `to` is as long as a register, and `Fp` is a transparent `u32`.
                unsafe { to.as_mut_ptr().cast::<$register>().write_unaligned(x) }
            }

            with_token! {
                fn splat(x: u32) -> Self::V { splat32(x as i32) }
                fn wrapping_add(a: Self::V, b: Self::V) -> Self::V { add32(a, b) }
                fn wrapping_sub(a: Self::V, b: Self::V) -> Self::V { sub32(a, b) }
                fn wrapping_mul(a: Self::V, b: Self::V) -> Self::V { mul32(a, b) }
                fn and_not(a: Self::V, b: Self::V) -> Self::V { and_not(a, b) }
                fn shift_right(x: Self::V, bits: i32) -> Self::V {
                    shift(x, _mm_cvtsi32_si128(bits))
                }
                fn signs(x: Self::V) -> u32 { signs(x) }
                // Read as unsigned, whichever candidate is out of range is the larger.
                fn lift(x: Self::V) -> Self::V { min(x, add32(x, splat32(P as i32))) }
                fn lower(x: Self::V) -> Self::V { min(x, sub32(x, splat32(P as i32))) }
                fn factor(x: Self::V) -> Self::Factor { [x, odd(x)] }
                fn splat_factor(x: i32) -> Self::Factor { [splat32(x); 2] }
                fn splat_wide(x: i32) -> Self::Wide { [splat64(x.into()); 2] }
                fn product(a: Self::Factor, b: Self::Factor) -> Self::Wide {
                    [mul(a[0], b[0]), mul(a[1], b[1])]
                }
                fn add_wide(a: Self::Wide, b: Self::Wide) -> Self::Wide {
                    [add64(a[0], b[0]), add64(a[1], b[1])]
                }
                fn sub_wide(a: Self::Wide, b: Self::Wide) -> Self::Wide {
                    [sub64(a[0], b[0]), sub64(a[1], b[1])]
                }
                fn fold(x: Self::Wide) -> Self::Wide {
                    let (scale, low) = (splat32(TWO_32 as i32), splat64(0xffff_ffff));
                    [
                        add64(mul(odd(x[0]), scale), and(x[0], low)),
                        add64(mul(odd(x[1]), scale), and(x[1], low)),
                    ]
                }
                fn reduce(x: Self::Wide) -> Self::V {
                    let (inverse, p) = (splat32(P_INVERSE as i32), splat32(P as i32));
                    let even = sub32(x[0], mul(opaque(mul(x[0], inverse)), p));
                    interleave_odd(even, sub32(x[1], mul(opaque(mul(x[1], inverse)), p)))
                }
                fn reduce_to_factor(x: Self::Wide) -> Self::Factor {
                    let (inverse, p) = (splat32(P_INVERSE as i32), splat32(P as i32));
                    [
                        odd(sub32(x[0], mul(opaque(mul(x[0], inverse)), p))),
                        odd(sub32(x[1], mul(opaque(mul(x[1], inverse)), p))),
                    ]
                }
            }
        }
    };
}

mod avx2 {
    use core::arch::x86_64::{
        _mm256_add_epi32 as add32, _mm256_add_epi64 as add64, _mm256_and_si256 as and,
        _mm256_andnot_si256 as and_not, _mm256_min_epu32 as min, _mm256_mul_epi32 as mul,
        _mm256_mullo_epi32 as mul32, _mm256_set1_epi32 as splat32, _mm256_set1_epi64x as splat64,
        _mm256_srl_epi32 as shift, _mm256_sub_epi32 as sub32, _mm256_sub_epi64 as sub64,
    };

    use super::*;

    #[inline]
    #[target_feature(enable = "avx2")]
    fn odd(x: __m256i) -> __m256i {
        _mm256_castps_si256(_mm256_movehdup_ps(_mm256_castsi256_ps(x)))
    }

    /// The odd lanes of `a` in the even places, and those of `b` where they are.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn interleave_odd(a: __m256i, b: __m256i) -> __m256i {
        _mm256_blend_epi32::<0xaa>(odd(a), b)
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn signs(x: __m256i) -> u32 {
        _mm256_movemask_ps(_mm256_castsi256_ps(x)) as u32
    }

    /// AVX2 has no 64-bit multiplication for the compiler to prefer.
    use core::convert::identity as opaque;

    lanes!(Avx2, __m256i);
    lanes!(Avx2Vaes, __m256i);
}

mod avx512 {
    use core::arch::asm;
    use core::arch::x86_64::{
        _mm512_add_epi32 as add32, _mm512_add_epi64 as add64, _mm512_and_si512 as and,
        _mm512_andnot_si512 as and_not, _mm512_min_epu32 as min, _mm512_mul_epi32 as mul,
        _mm512_mullo_epi32 as mul32, _mm512_set1_epi32 as splat32, _mm512_set1_epi64 as splat64,
        _mm512_srl_epi32 as shift, _mm512_sub_epi32 as sub32, _mm512_sub_epi64 as sub64,
    };

    use super::*;

    #[inline]
    #[target_feature(enable = "avx512f")]
    fn odd(x: __m512i) -> __m512i {
        _mm512_castps_si512(_mm512_movehdup_ps(_mm512_castsi512_ps(x)))
    }

    /// The odd lanes of `a` in the even places, and those of `b` where they are.
    #[inline]
    #[target_feature(enable = "avx512f")]
    fn interleave_odd(a: __m512i, b: __m512i) -> __m512i {
        _mm512_mask_shuffle_epi32::<0xf5>(b, 0x5555, a)
    }

    #[inline]
    #[target_feature(enable = "avx512dq")]
    fn signs(x: __m512i) -> u32 {
        _mm512_movepi32_mask(x).into()
    }

    /// Hides how a product is used. Seeing that only its low half is, the compiler would compute
    /// it with `vpmullq`, which costs three times as much as `vpmuldq`.
    #[inline]
    #[target_feature(enable = "avx512f")]
    fn opaque(x: __m512i) -> __m512i {
        let mut hidden = x;
        // MemorySanitizer would report any secret that enters assembly.
        if cfg!(not(mpcith_taint = "msan")) {
            // SAFETY: the template is a comment, so no instruction runs.
            unsafe { asm!("/* {0} */", inout(zmm_reg) hidden, options(pure, nomem, nostack)) };
        }
        hidden
    }

    lanes!(Avx512, __m512i);
}
