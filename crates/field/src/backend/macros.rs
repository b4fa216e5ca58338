//! What the back ends with vector registers share.

/// Evaluates intrinsics inside a method of a token or of a vector.
macro_rules! simd {
    ($($body:tt)*) => {
        // SAFETY: see the comment of the module that uses this.
        unsafe { $($body)* }
    };
}

/// Declares a register type with its bitwise operators.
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
