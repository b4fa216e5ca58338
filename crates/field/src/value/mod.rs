//! Field elements as values: the trait, and what its six types implement alike.

use core::fmt::Debug;
use core::iter::{Product, Sum};
use core::ops::{Add, AddAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use rand_core::Rng;
use subtle::{Choice, ConditionallySelectable, ConstantTimeEq, CtOption};
use zeroize::Zeroize;

use crate::Backend;

/// An element of a finite field. Only this crate's six types implement it.
///
/// # Laws
/// - `+` and `*` are associative and commutative, `*` distributes over `+`, and [`ZERO`] and
///   [`ONE`] are their identities. `a - b` is `a + (-b)`, and `a + (-a)` is zero.
/// - Every element but zero has an inverse.
/// - Each element has exactly one encoding, and [`from_bytes`] accepts nothing else.
/// - [`Default`] and [`Zeroize`] give zero.
///
/// # What is secret
/// Any element may be. No branch, index or variable-time instruction depends on one, in `==`
/// either, and [`Debug`] does not show its value. Elements are [`Copy`], so nothing wipes them
/// unasked: keep long-lived secrets in [`zeroize::Zeroizing`].
///
/// ```
/// use mpcith_field::{FiniteField, Gf2p128, Gf251};
///
/// /// Horner's rule, with the highest coefficient first.
/// fn evaluate<F: FiniteField>(coefficients: &[F], x: F) -> F {
///     coefficients.iter().fold(F::ZERO, |sum, &coefficient| sum * x + coefficient)
/// }
///
/// assert_eq!(evaluate(&[Gf251::new(3), Gf251::new(1)], Gf251::new(100)), Gf251::new(50));
/// assert_eq!(evaluate(&[Gf2p128::ONE; 2], Gf2p128::ONE), Gf2p128::ZERO);
/// ```
///
/// [`ZERO`]: Self::ZERO
/// [`ONE`]: Self::ONE
/// [`from_bytes`]: Self::from_bytes
pub trait FiniteField:
    Kernels
    + Copy
    + Default
    + Debug
    + Eq
    + Send
    + Sync
    + 'static
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Neg<Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign
    + Sum
    + Product
    + ConstantTimeEq
    + ConditionallySelectable
    + Zeroize
{
    /// An encoding: `[u8; Self::BYTES]`.
    type Bytes: AsRef<[u8]> + AsMut<[u8]> + Copy + Default + Debug + Eq + Zeroize;

    /// The identity of addition.
    const ZERO: Self;
    /// The identity of multiplication.
    const ONE: Self;
    /// The length of an encoding.
    const BYTES: usize = size_of::<Self::Bytes>();
    /// The prime `p`, where the field has `p^DEGREE` elements.
    const CHARACTERISTIC: u32;
    /// The exponent `d`, where the field has `CHARACTERISTIC^d` elements.
    const DEGREE: u32;

    /// The encoding.
    fn to_bytes(self) -> Self::Bytes;

    /// The element with this encoding: none if the length is not [`Self::BYTES`], or the value is
    /// out of range.
    fn from_bytes(bytes: &[u8]) -> CtOption<Self>;

    /// A uniform element, which may be zero. For a secret, use a [`rand_core::CryptoRng`].
    ///
    /// It takes [`Self::BYTES`] bytes from one call of `fill_bytes`. GF(16) keeps the low nibble,
    /// and GF(251) draws again while the byte is above 250. The time shows how many bytes were
    /// discarded, which says nothing of the one that is kept.
    fn random<R: Rng + ?Sized>(rng: &mut R) -> Self;

    /// The inverse: none for zero.
    fn invert(self) -> CtOption<Self>;

    /// Whether this is zero.
    fn is_zero(self) -> Choice {
        self.ct_eq(&Self::ZERO)
    }

    /// The power, with `0^0 = 1`. The element may be secret, but **the exponent must be public**.
    fn pow_vartime(self, exponent: u64) -> Self {
        (0..u64::BITS - exponent.leading_zeros()).rev().fold(Self::ONE, |power, bit| {
            let square = power * power;
            if exponent >> bit & 1 == 1 { square * self } else { square }
        })
    }
}

/// What [`crate::bulk`] runs, on slices of one length. Other crates cannot name this trait, and so
/// cannot implement [`FiniteField`].
pub trait Kernels: Sized {
    #[doc(hidden)]
    fn products_kernel(backend: Backend, out: &mut [Self], a: &[Self], b: &[Self]);
    #[doc(hidden)]
    fn dot_kernel(backend: Backend, a: &[Self], b: &[Self]) -> Self;
}

/// Implements `Add` and `Neg` for a field of characteristic 2.
macro_rules! binary_addition {
    ($name:ident) => {
        impl core::ops::Add for $name {
            type Output = Self;

            #[inline]
            fn add(mut self, other: Self) -> Self {
                crate::bits::xor_into(&mut self.0, &other.0);
                self
            }
        }

        impl core::ops::Neg for $name {
            type Output = Self;

            #[inline]
            fn neg(self) -> Self {
                self
            }
        }
    };
}

/// For a wrapper of bytes that has `Add`, `Neg` and `Mul`, implements the other standard traits
/// that [`FiniteField`] asks for: `Sub`, the three assignments, `Sum`, `Product`, `ConstantTimeEq`,
/// `Eq`, `ConditionallySelectable`, `Zeroize` and `Debug`.
macro_rules! derived_traits {
    ($name:ident) => {
        impl core::ops::Sub for $name {
            type Output = Self;

            #[inline]
            fn sub(self, other: Self) -> Self {
                self + -other
            }
        }

        derived_traits!(@assign $name, AddAssign, add_assign, +);
        derived_traits!(@assign $name, SubAssign, sub_assign, -);
        derived_traits!(@assign $name, MulAssign, mul_assign, *);

        impl core::iter::Sum for $name {
            fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
                terms.fold(Self::ZERO, |sum, term| sum + term)
            }
        }

        impl core::iter::Product for $name {
            fn product<I: Iterator<Item = Self>>(factors: I) -> Self {
                factors.fold(Self::ONE, |product, factor| product * factor)
            }
        }

        impl subtle::ConstantTimeEq for $name {
            #[inline]
            fn ct_eq(&self, other: &Self) -> subtle::Choice {
                let differences = core::iter::zip(self.0, other.0).fold(0, |any, (a, b)| any | (a ^ b));
                subtle::ConstantTimeEq::ct_eq(&differences, &0)
            }
        }

        /// In constant time.
        impl PartialEq for $name {
            #[inline]
            fn eq(&self, other: &Self) -> bool {
                subtle::ConstantTimeEq::ct_eq(self, other).into()
            }
        }

        impl Eq for $name {}

        impl subtle::ConditionallySelectable for $name {
            #[inline]
            fn conditional_select(a: &Self, b: &Self, choice: subtle::Choice) -> Self {
                Self(core::array::from_fn(|i| u8::conditional_select(&a.0[i], &b.0[i], choice)))
            }
        }

        impl zeroize::DefaultIsZeroes for $name {}

        /// An element may be a secret, so its value is not shown. [`FiniteField::to_bytes`] gives it.
        impl core::fmt::Debug for $name {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.write_str(concat!(stringify!($name), "(..)"))
            }
        }
    };
    (@assign $name:ident, $trait:ident, $method:ident, $operator:tt) => {
        impl core::ops::$trait for $name {
            #[inline]
            fn $method(&mut self, other: Self) {
                *self = *self $operator other;
            }
        }
    };
}

mod large;
mod one_byte;

pub use large::{Gf2p128, Gf2p192, Gf2p256, OutOfField};
pub use one_byte::{Gf16, Gf251, Gf256};
