//! What the back ends with vector registers share.

/// Evaluates intrinsics. This hides an `unsafe` block.
///
/// # Safety
/// 1. The function takes a token or a vector, or is private to `backend` and called only from one
///    that does. Only `detect` makes a token, and only a token makes a vector.
/// 2. Each intrinsic needs no feature beyond those that [`with_features!`](crate::with_features)
///    lists for every token that can make that vector. `.ci/older-x86` and `.ci/arm` run the
///    kernels on CPUs that have no more, and `.ci/constant-time` fails on an intrinsic that its
///    entry point's features did not let the compiler inline.
/// 3. A load or store needs no alignment. Its pointer comes from a reference to an array of the
///    register's size, in the same expression. `.ci/address-sanitizer` checks the bounds.
macro_rules! simd {
    ($($body:tt)*) => {
        // SAFETY: the conditions above.
        unsafe { $($body)* }
    };
}

/// Declares a vector type with its bitwise operators, whose intrinsics must meet the conditions of
/// [`simd!`].
macro_rules! register {
    ($name:ident($raw:ty), $xor:ident, $and:ident) => {
        #[derive(Clone, Copy)]
        pub struct $name(pub(super) $raw);

        impl core::ops::BitXor for $name {
            type Output = Self;

            #[inline(always)]
            fn bitxor(self, other: Self) -> Self {
                Self(simd!($xor(self.0, other.0)))
            }
        }

        impl core::ops::BitAnd for $name {
            type Output = Self;

            #[inline(always)]
            fn bitand(self, other: Self) -> Self {
                Self(simd!($and(self.0, other.0)))
            }
        }
    };
}
