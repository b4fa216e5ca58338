//! GF(2^128), GF(2^192) and GF(2^256) as values, over the kernels of [`Field`].

use core::fmt;
use core::ops::Mul;

use rand_core::Rng;
use subtle::{Choice, ConstantTimeEq, CtOption};

use super::{FiniteField, Kernels};
use crate::backend::byte_array;
use crate::gf2::{Element, Field};
use crate::{Backend, ct};

macro_rules! large_field {
    ($(#[$doc:meta])* $name:ident, $len:literal) => {
        byte_array! {
            $(#[$doc])*
            ///
            /// Bit `i % 8` of byte `i / 8` is the coefficient of x^i. A sum is an XOR. A product
            /// runs on the fastest back end of this CPU, and an inverse costs about as many
            /// squarings as the field has bits.
            $name, $len
        }
        binary_addition!($name);
        derived_traits!($name);

        impl $name {
            /// The element with this encoding. Every string of this length is one.
            pub const fn new(bytes: [u8; $len]) -> Self {
                Self(bytes)
            }

            fn field(backend: Backend) -> Field {
                Field::new(backend, $len)
            }

            /// `element` is in this field.
            fn narrow(element: Element) -> Self {
                Self(*crate::bits::array(element.all_bytes(), 0))
            }
        }

        impl Mul for $name {
            type Output = Self;

            fn mul(self, other: Self) -> Self {
                let mut product = Self::ZERO;
                Self::field(Backend::detect()).multiply_one(&mut product.0, &self.0, &other.0);
                product
            }
        }

        impl FiniteField for $name {
            type Bytes = [u8; $len];

            const ZERO: Self = Self([0; $len]);
            const ONE: Self = {
                let mut one = Self::ZERO;
                one.0[0] = 1;
                one
            };
            const CHARACTERISTIC: u32 = 2;
            const DEGREE: u32 = 8 * $len;

            #[inline]
            fn to_bytes(self) -> [u8; $len] {
                self.0
            }

            #[inline]
            fn from_bytes(bytes: &[u8]) -> CtOption<Self> {
                let fits = Choice::from(u8::from(bytes.len() == $len));
                CtOption::new(Self(bytes.try_into().unwrap_or_default()), fits)
            }

            fn random<R: Rng + ?Sized>(rng: &mut R) -> Self {
                let mut element = Self::ZERO;
                rng.fill_bytes(&mut element.0);
                element
            }

            fn invert(self) -> CtOption<Self> {
                let inverse = Self::field(Backend::detect()).invert(self.into());
                CtOption::new(Self::narrow(inverse), !self.is_zero())
            }
        }

        impl Kernels for $name {
            fn products_kernel(backend: Backend, out: &mut [Self], a: &[Self], b: &[Self]) {
                let (a, b) = (Self::flatten(a), Self::flatten(b));
                Self::field(backend).multiply(Self::flatten_mut(out), a, b);
            }

            fn dot_kernel(backend: Backend, a: &[Self], b: &[Self]) -> Self {
                Self::narrow(Self::field(backend).dot(Self::flatten(a), Self::flatten(b), $len))
            }
        }

        /// The same element, for a statement over the [`Field`] of this size.
        impl From<$name> for Element {
            fn from(element: $name) -> Self {
                $name::field(Backend::portable()).decode(&element.0)
            }
        }

        /// The element with the same coefficients. It never fails for an element of the [`Field`]
        /// of this size, and shows no more than whether it does. It is no embedding of one field
        /// in another.
        impl TryFrom<Element> for $name {
            type Error = OutOfField;

            fn try_from(element: Element) -> Result<Self, OutOfField> {
                let fits = element.all_bytes()[$len..].ct_eq(&[0; 32][$len..]).into();
                let fits: bool = ct::declassify(fits, "it tells only which field this is from");
                fits.then(|| Self::narrow(element)).ok_or(OutOfField)
            }
        }
    };
}

large_field! {
    /// GF(2^128), as GF(2)\[x\] modulo x^128 + x^7 + x^2 + x + 1.
    Gf2p128, 16
}
large_field! {
    /// GF(2^192), as GF(2)\[x\] modulo x^192 + x^7 + x^2 + x + 1.
    Gf2p192, 24
}
large_field! {
    /// GF(2^256), as GF(2)\[x\] modulo x^256 + x^10 + x^5 + x^2 + 1.
    Gf2p256, 32
}

/// An [`Element`] has more bits than the field that it was to be converted to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OutOfField;

impl fmt::Display for OutOfField {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the element belongs to a larger field")
    }
}

impl core::error::Error for OutOfField {}
