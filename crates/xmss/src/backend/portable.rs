//! One lane, in ordinary integers.

use mpcith_field::backend::Portable;

use super::{Lanes, TWO_32};
use crate::field::{self, Fp, P};

impl Lanes for Portable {
    const WIDTH: usize = 1;
    type V = u32;
    type Factor = i32;
    type Wide = i64;

    #[inline(always)]
    fn splat(self, x: u32) -> u32 {
        x
    }
    #[inline(always)]
    fn load(self, from: &[Fp]) -> u32 {
        from[0].0
    }
    #[inline(always)]
    fn store(self, x: u32, to: &mut [Fp]) {
        to[0].0 = x;
    }
    #[inline(always)]
    fn wrapping_add(self, a: u32, b: u32) -> u32 {
        a.wrapping_add(b)
    }
    #[inline(always)]
    fn wrapping_sub(self, a: u32, b: u32) -> u32 {
        a.wrapping_sub(b)
    }
    #[inline(always)]
    fn wrapping_mul(self, a: u32, b: u32) -> u32 {
        a.wrapping_mul(b)
    }
    #[inline(always)]
    fn and_not(self, a: u32, b: u32) -> u32 {
        !a & b
    }
    #[inline(always)]
    fn shift_right(self, x: u32, bits: i32) -> u32 {
        x >> bits
    }
    #[inline(always)]
    fn signs(self, x: u32) -> u32 {
        x >> 31
    }
    #[inline(always)]
    fn lift(self, x: u32) -> u32 {
        field::lift(x)
    }
    #[inline(always)]
    fn lower(self, x: u32) -> u32 {
        field::lift(x.wrapping_sub(P))
    }
    #[inline(always)]
    fn factor(self, x: u32) -> i32 {
        x as i32
    }
    #[inline(always)]
    fn splat_factor(self, x: i32) -> i32 {
        x
    }
    #[inline(always)]
    fn splat_wide(self, x: i32) -> i64 {
        x.into()
    }
    #[inline(always)]
    fn product(self, a: i32, b: i32) -> i64 {
        i64::from(a) * i64::from(b)
    }
    // Plain operators here let a build with overflow checks test the callers' bounds.
    #[inline(always)]
    fn add_wide(self, a: i64, b: i64) -> i64 {
        a + b
    }
    #[inline(always)]
    fn sub_wide(self, a: i64, b: i64) -> i64 {
        a - b
    }
    #[inline(always)]
    fn fold(self, x: i64) -> i64 {
        (x >> 32) * i64::from(TWO_32) + (x & 0xffff_ffff)
    }
    #[inline(always)]
    fn reduce(self, x: i64) -> u32 {
        let q = (x as u32).wrapping_mul(field::P_INVERSE) as i32;
        ((x - i64::from(q) * i64::from(P)) >> 32) as u32
    }
}
