//! The large binary fields of FAEST. Bit `i` of an encoding is the coefficient of `x^i`.
//!
//! A field's size is a run-time value. Many elements are a byte string of their encodings, so
//! that sums are XORs, and products are the methods in `batch.rs`.

/// Enters `kernel::<_, N>(isa, ..)` for the field's back end and number of limbs.
macro_rules! by_size {
    ($field:expr, $kernel:ident($($argument:expr),*)) => {
        match $field.size {
            16 => $crate::dispatch!($field.backend, isa => $kernel::<_, 2>(isa, $($argument),*)),
            24 => $crate::dispatch!($field.backend, isa => $kernel::<_, 3>(isa, $($argument),*)),
            _ => $crate::dispatch!($field.backend, isa => $kernel::<_, 4>(isa, $($argument),*)),
        }
    };
}

mod batch;
mod conjugates;
mod hashes;
mod horner;
mod polynomials;
mod product;

use alloc::vec::Vec;
use core::fmt;
use core::ops::{Add, AddAssign};

pub use batch::Strided;
pub use hashes::{hash64, leaf_hash};
pub use horner::Horner;

use crate::{Backend, ct};

/// The modulus of the field with `limbs` 64-bit limbs, less its leading term (FAEST v2, §3.2).
const fn modulus(limbs: usize) -> u64 {
    match limbs {
        1 => 1 << 4 | 1 << 3 | 1 << 1 | 1,
        2 | 3 => 1 << 7 | 1 << 2 | 1 << 1 | 1,
        4 => 1 << 10 | 1 << 5 | 1 << 2 | 1,
        6 => 1 << 12 | 1 << 3 | 1 << 2 | 1,
        9 => 1 << 13 | 1 << 4 | 1 << 3 | 1,
        12 => 1 << 19 | 1 << 17 | 1 << 4 | 1,
        _ => panic!("no field of that size"),
    }
}

/// The images of the AES field in each size, from those of its x (FAEST v2, §A.1).
static BYTE_IMAGES: [[Element; 256]; 3] = [
    byte_images(2, [0xa13f_e8ac_5560_ce0d, 0x053d_8555_a997_9a1c, 0, 0]),
    byte_images(3, [0xccc8_a3d5_6f38_9763, 0xe665_d76c_966e_bdea, 0x310b_c814_0e6b_3662, 0]),
    byte_images(
        4,
        [
            0x9697_8842_0bde_fee7,
            0xbed6_8d38_a047_4e67,
            0xdf22_9845_f8f1_e16a,
            0x04c9_a8cf_20c9_5833,
        ],
    ),
];

const fn byte_images(limbs: usize, generator: [u64; 4]) -> [Element; 256] {
    let (mut images, mut power, mut byte) = ([Element::ZERO; 256], Element::ONE, 1_usize);
    while byte < 256 {
        if byte.is_power_of_two() {
            images[byte] = power;
            let (mut product, mut i) = (Element::ZERO, 64 * limbs);
            while i > 0 {
                i -= 1;
                product = product.times_x(limbs);
                if generator[i / 64] >> (i % 64) & 1 == 1 {
                    product = product.plus(power);
                }
            }
            power = product;
        } else {
            images[byte] = images[byte & (byte - 1)].plus(images[byte & byte.wrapping_neg()]);
        }
        byte += 1;
    }
    images
}

/// An element of a [`Field`]. Sums are the `+` operator; products are [`Field::mul`].
#[derive(Clone, Copy, Default)]
pub struct Element([[u8; 8]; 4]);

impl Element {
    /// Zero, in every field.
    pub const ZERO: Self = Self([[0; 8]; 4]);
    /// One, in every field.
    pub const ONE: Self = Self([1_u64.to_le_bytes(), [0; 8], [0; 8], [0; 8]]);

    /// The encoding in the largest field. In a smaller one, the bytes past its size are zero.
    pub(crate) fn all_bytes(&self) -> &[u8] {
        self.0.as_flattened()
    }

    const fn times_x(mut self, limbs: usize) -> Self {
        let mut carry = (i64::from_le_bytes(self.0[limbs - 1]) >> 63) as u64 & modulus(limbs);
        let mut i = 0;
        while i < limbs {
            let limb = u64::from_le_bytes(self.0[i]);
            self.0[i] = (limb << 1 ^ carry).to_le_bytes();
            carry = limb >> 63;
            i += 1;
        }
        self
    }

    #[inline(always)]
    const fn plus(mut self, other: Self) -> Self {
        let mut i = 0;
        while i < 4 {
            self.0[i] =
                (u64::from_ne_bytes(self.0[i]) ^ u64::from_ne_bytes(other.0[i])).to_ne_bytes();
            i += 1;
        }
        self
    }
}

impl Add for Element {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.plus(other)
    }
}

impl AddAssign for Element {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = self.plus(other);
    }
}

/// In constant time.
impl PartialEq for Element {
    fn eq(&self, other: &Self) -> bool {
        ct::equal(self.0.as_flattened(), other.0.as_flattened())
    }
}

impl Eq for Element {}

/// An element may be a secret, so its value is not shown.
impl fmt::Debug for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Element(..)")
    }
}

/// GF(2^λ) for λ = 128, 192 or 256, with FAEST's moduli, in constant time.
///
/// | λ | modulus |
/// |---|---|
/// | 128 | x^128 + x^7 + x^2 + x + 1 |
/// | 192 | x^192 + x^7 + x^2 + x + 1 |
/// | 256 | x^256 + x^10 + x^5 + x^2 + 1 |
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    backend: Backend,
    size: usize,
}

impl Field {
    /// The field whose elements have `size` bytes: 16, 24 or 32.
    #[doc(hidden)]
    pub const fn new(backend: Backend, size: usize) -> Self {
        assert!(matches!(size, 16 | 24 | 32), "no field of that size");
        Self { backend, size }
    }

    #[doc(hidden)]
    #[inline]
    pub const fn backend(self) -> Backend {
        self.backend
    }

    /// The bytes of an element: λ/8.
    #[inline]
    pub const fn size(self) -> usize {
        self.size
    }

    /// The element whose coefficient of `x^i` is bit `i % 8` of byte `i / 8`. Missing bytes are
    /// zero.
    ///
    /// # Panics
    /// If there are more than [`Self::size`] bytes.
    #[inline]
    pub fn decode(self, bytes: &[u8]) -> Element {
        let mut element = Element::ZERO;
        element.0.as_flattened_mut()[..self.size][..bytes.len()].copy_from_slice(bytes);
        element
    }

    /// The [`Self::size`] bytes of an element.
    #[inline]
    pub fn encode(self, element: &Element) -> &[u8] {
        &element.0.as_flattened()[..self.size]
    }

    /// The encodings of public elements, one after another.
    #[doc(hidden)]
    pub fn encode_all(self, elements: impl IntoIterator<Item = Element>) -> Vec<u8> {
        let elements = elements.into_iter();
        let mut encodings = Vec::with_capacity(elements.size_hint().0 * self.size + 16);
        for element in elements {
            // A copy of fixed length needs no call.
            encodings.extend_from_slice(element.0.as_flattened());
            encodings.truncate(encodings.len() + self.size - 32);
        }
        encodings
    }

    /// The image of an element of the AES field, GF(2^8). It is looked up, so `byte` must be
    /// public.
    #[inline]
    pub fn embed_vartime(self, byte: u8) -> Element {
        BYTE_IMAGES[self.size / 8 - 2][usize::from(byte)]
    }

    /// The product.
    pub fn mul(self, a: Element, b: Element) -> Element {
        let mut product = Element::ZERO;
        let out = &mut product.0.as_flattened_mut()[..self.size];
        self.multiply_one(out, self.encode(&a), self.encode(&b));
        product
    }

    /// The inverse, and zero for zero.
    pub fn invert(self, a: Element) -> Element {
        // An Itoh–Tsujii chain for the power 2^λ - 2, in which `power` is `a^(2^ones - 1)`.
        let target = 8 * self.size - 1;
        let (mut power, mut ones) = (a, 1);
        for shift in (0..target.ilog2()).rev() {
            let mut conjugate = power;
            self.frobenius(&mut conjugate.0.as_flattened_mut()[..self.size], ones);
            (power, ones) = (self.mul(conjugate, power), 2 * ones);
            if target >> shift & 1 == 1 {
                (power, ones) = (self.mul(self.mul(power, power), a), ones + 1);
            }
        }
        self.mul(power, power)
    }
}
