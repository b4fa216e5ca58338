//! NEON. A wide value is two registers: the low two lanes and the high two.

use core::arch::aarch64::*;

use mpcith_field::backend::Neon;

use super::{Lanes, TWO_32};
use crate::field::{Fp, P, P_INVERSE};

impl<const SHA3: bool> Lanes for Neon<SHA3> {
    const WIDTH: usize = 4;
    type V = uint32x4_t;
    type Factor = int32x4_t;
    type Wide = [int64x2_t; 2];

    #[inline(always)]
    fn load(self, from: &[Fp]) -> Self::V {
        // SAFETY: the slice has four elements, and `Fp` is a transparent `u32`.
        unsafe { vld1q_u32(from[..4].as_ptr().cast()) }
    }

    #[inline(always)]
    fn store(self, x: Self::V, to: &mut [Fp]) {
        // SAFETY: the slice has four elements, and `Fp` is a transparent `u32`.
        unsafe { vst1q_u32(to[..4].as_mut_ptr().cast(), x) }
    }

    with_token! {
        fn splat(x: u32) -> Self::V { vdupq_n_u32(x) }
        fn wrapping_add(a: Self::V, b: Self::V) -> Self::V { vaddq_u32(a, b) }
        fn wrapping_sub(a: Self::V, b: Self::V) -> Self::V { vsubq_u32(a, b) }
        fn wrapping_mul(a: Self::V, b: Self::V) -> Self::V { vmulq_u32(a, b) }
        fn and_not(a: Self::V, b: Self::V) -> Self::V { vbicq_u32(b, a) }
        fn shift_right(x: Self::V, bits: i32) -> Self::V { vshlq_u32(x, vdupq_n_s32(-bits)) }
        fn signs(x: Self::V) -> u32 {
            let places = vcombine_s32(vcreate_s32(1 << 32), vcreate_s32(3 << 32 | 2));
            vaddvq_u32(vshlq_u32(vshrq_n_u32::<31>(x), places))
        }
        // Read as unsigned, whichever candidate is out of range is the larger.
        fn lift(x: Self::V) -> Self::V { vminq_u32(x, vaddq_u32(x, vdupq_n_u32(P))) }
        fn lower(x: Self::V) -> Self::V { vminq_u32(x, vsubq_u32(x, vdupq_n_u32(P))) }
        fn factor(x: Self::V) -> Self::Factor { vreinterpretq_s32_u32(x) }
        fn splat_factor(x: i32) -> Self::Factor { vdupq_n_s32(x) }
        fn splat_wide(x: i32) -> Self::Wide { [vdupq_n_s64(x.into()); 2] }
        fn product(a: Self::Factor, b: Self::Factor) -> Self::Wide {
            [vmull_s32(vget_low_s32(a), vget_low_s32(b)), vmull_high_s32(a, b)]
        }
        fn add_wide(a: Self::Wide, b: Self::Wide) -> Self::Wide {
            [vaddq_s64(a[0], b[0]), vaddq_s64(a[1], b[1])]
        }
        fn sub_wide(a: Self::Wide, b: Self::Wide) -> Self::Wide {
            [vsubq_s64(a[0], b[0]), vsubq_s64(a[1], b[1])]
        }
        fn fold(x: Self::Wide) -> Self::Wide {
            let low = vdupq_n_s64(0xffff_ffff);
            [
                vmlal_n_s32(vandq_s64(x[0], low), vshrn_n_s64::<32>(x[0]), TWO_32 as i32),
                vmlal_n_s32(vandq_s64(x[1], low), vshrn_n_s64::<32>(x[1]), TWO_32 as i32),
            ]
        }
        fn reduce(x: Self::Wide) -> Self::V {
            let low = vuzp1q_s32(vreinterpretq_s32_s64(x[0]), vreinterpretq_s32_s64(x[1]));
            let q = vmulq_n_s32(low, P_INVERSE as i32);
            let first = vmlsl_n_s32(x[0], vget_low_s32(q), P as i32);
            let second = vmlsl_high_n_s32(x[1], q, P as i32);
            vuzp2q_u32(vreinterpretq_u32_s64(first), vreinterpretq_u32_s64(second))
        }
    }
}
