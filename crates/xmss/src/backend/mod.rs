//! Vectors of 32-bit lanes, for each CPU back end.
//!
//! A kernel over [`Lanes`] must be `#[inline(always)]` all the way up to its `dispatch!`.

/// Wraps intrinsics in methods of a token. This hides an `unsafe` block around each body.
///
/// # Safety
/// 1. `Self` is a token of `mpcith_field`, which exists only where the CPU has its features.
/// 2. A body needs no feature beyond those that `mpcith_field::with_features!` lists for `Self`.
/// 3. A body touches no memory: it takes and gives only registers and numbers.
#[cfg(any(
    all(target_arch = "x86_64", target_feature = "sse2"),
    all(target_arch = "aarch64", target_feature = "neon")
))]
macro_rules! with_token {
    ($(fn $name:ident($($argument:ident: $kind:ty),*) -> $output:ty $body:block)*) => {$(
        #[inline(always)]
        fn $name(self, $($argument: $kind),*) -> $output {
            // SAFETY: the conditions above.
            unsafe { $body }
        }
    )*};
}

#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod neon;
mod portable;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod x86;

use crate::field::Fp;

/// 2^32 modulo p.
const TWO_32: u32 = (1 << 25) - 2;

/// The instructions that KoalaBear arithmetic needs. A lane is *canonical* in `0..p` and *signed*
/// in `-p < x < p`.
pub(crate) trait Lanes: Copy {
    /// Lanes per vector; a divisor of 16.
    const WIDTH: usize;
    /// 32-bit lanes.
    type V: Copy;
    /// Signed 32-bit lanes, arranged as the widening multiplier wants them.
    type Factor: Copy;
    /// Signed 64-bit lanes.
    type Wide: Copy;

    fn splat(self, x: u32) -> Self::V;
    /// Reads the first `WIDTH` elements; panics if there are fewer.
    fn load(self, from: &[Fp]) -> Self::V;
    /// Writes the first `WIDTH` elements; panics if there are fewer.
    fn store(self, x: Self::V, to: &mut [Fp]);
    fn wrapping_add(self, a: Self::V, b: Self::V) -> Self::V;
    fn wrapping_sub(self, a: Self::V, b: Self::V) -> Self::V;
    fn wrapping_mul(self, a: Self::V, b: Self::V) -> Self::V;
    /// `!a & b`.
    fn and_not(self, a: Self::V, b: Self::V) -> Self::V;
    fn shift_right(self, x: Self::V, bits: i32) -> Self::V;
    /// Bit i is the top bit of lane i.
    fn signs(self, x: Self::V) -> u32;
    /// From signed to canonical.
    fn lift(self, x: Self::V) -> Self::V;
    /// From `0..2p` to canonical.
    fn lower(self, x: Self::V) -> Self::V;

    fn factor(self, x: Self::V) -> Self::Factor;
    fn splat_factor(self, x: i32) -> Self::Factor;
    fn splat_wide(self, x: i32) -> Self::Wide;
    fn product(self, a: Self::Factor, b: Self::Factor) -> Self::Wide;
    fn add_wide(self, a: Self::Wide, b: Self::Wide) -> Self::Wide;
    fn sub_wide(self, a: Self::Wide, b: Self::Wide) -> Self::Wide;
    /// The same residue, at most 2^56 + 2^32 in size: the high half times 2^32 mod p, plus the
    /// low half.
    fn fold(self, x: Self::Wide) -> Self::Wide;
    /// Montgomery's reduction: `x / 2^32`, signed, for `|x| < 2^31 p`.
    fn reduce(self, x: Self::Wide) -> Self::V;
    /// [`Self::reduce`], for a result that is multiplied next.
    #[inline(always)]
    fn reduce_to_factor(self, x: Self::Wide) -> Self::Factor {
        self.factor(self.reduce(x))
    }

    /// Canonical in, canonical out.
    #[inline(always)]
    fn add(self, a: Self::V, b: Self::V) -> Self::V {
        self.lower(self.wrapping_add(a, b))
    }

    /// Canonical in, canonical out.
    #[inline(always)]
    fn sub(self, a: Self::V, b: Self::V) -> Self::V {
        self.lift(self.wrapping_sub(a, b))
    }

    /// Signed in, canonical out.
    #[inline(always)]
    fn mul(self, a: Self::V, b: Self::V) -> Self::V {
        self.lift(self.reduce(self.product(self.factor(a), self.factor(b))))
    }

    /// Signed in, canonical out.
    #[inline(always)]
    fn cube(self, x: Self::V) -> Self::V {
        let x = self.factor(x);
        let square = self.reduce_to_factor(self.product(x, x));
        self.lift(self.reduce(self.product(square, x)))
    }
}
