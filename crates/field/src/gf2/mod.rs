//! The large binary fields of FAEST. Bit `i` of an encoding is the coefficient of `x^i`.
//!
//! Sums are operators. Products come in batches, from [`batch`], since they need a back end.

pub mod batch;
mod product;

use core::ops::{Add, AddAssign};

use crate::backend::{as_bytes, as_bytes_mut};
use crate::{Backend, ct};

/// An element of GF(2^(64·N)), stored as its encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Gf<const N: usize>([u64; N]);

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

/// The image of the AES field's x in GF(2^128), GF(2^192) or GF(2^256) (FAEST v2, §A.1).
const fn byte_generator(limbs: usize) -> &'static [u64] {
    match limbs {
        2 => &[0xa13f_e8ac_5560_ce0d, 0x053d_8555_a997_9a1c],
        3 => &[0xccc8_a3d5_6f38_9763, 0xe665_d76c_966e_bdea, 0x310b_c814_0e6b_3662],
        4 => &[
            0x9697_8842_0bde_fee7,
            0xbed6_8d38_a047_4e67,
            0xdf22_9845_f8f1_e16a,
            0x04c9_a8cf_20c9_5833,
        ],
        _ => panic!("no embedding into a field of that size"),
    }
}

impl<const N: usize> Gf<N> {
    pub const BYTES: usize = 8 * N;
    pub const BITS: usize = 64 * N;
    pub const ZERO: Self = Self([0; N]);
    pub const ONE: Self = Self::from_word(1);

    /// The images of all elements of the AES field. Index it with public bytes only.
    pub const BYTE_IMAGES: &[Self; 256] = &{
        let (mut generator, mut i) = (Self::ZERO, 0);
        while i < N {
            generator.0[i] = byte_generator(N)[i].to_le();
            i += 1;
        }
        let (mut images, mut power, mut byte) = ([Self::ZERO; 256], Self::ONE, 1_usize);
        while byte < 256 {
            if byte.is_power_of_two() {
                images[byte] = power;
                power = power.mul_vartime(generator);
            } else {
                images[byte] = images[byte & (byte - 1)].plus(images[byte & byte.wrapping_neg()]);
            }
            byte += 1;
        }
        images
    };

    /// The element whose low 64 coefficients are `word`.
    pub const fn from_word(word: u64) -> Self {
        let mut limbs = [0; N];
        limbs[0] = word.to_le();
        Self(limbs)
    }

    /// Decodes at most [`Self::BYTES`] bytes; missing ones are zero.
    #[inline]
    pub fn from_bytes(bytes: &[u8]) -> Self {
        let mut element = [Self::ZERO];
        as_bytes_mut(&mut element)[..bytes.len()].copy_from_slice(bytes);
        element[0]
    }

    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        as_bytes(core::slice::from_ref(self))
    }

    /// The encodings of `elements`, one after another.
    #[inline]
    pub fn encodings(elements: &[Self]) -> &[u8] {
        as_bytes(elements)
    }

    #[inline]
    pub fn encodings_mut(elements: &mut [Self]) -> &mut [u8] {
        as_bytes_mut(elements)
    }

    /// The product with the lowest bit of `bit`, which may be secret.
    #[inline]
    pub fn times_bit(self, bit: u8) -> Self {
        let mask = ct::mask(bit);
        Self(self.0.map(|limb| limb & mask))
    }

    /// The product with x.
    #[inline]
    pub const fn times_x(self) -> Self {
        let mut carry = (u64::from_le(self.0[N - 1]) as i64 >> 63) as u64 & modulus(N);
        let (mut limbs, mut i) = (self.0, 0);
        while i < N {
            let limb = u64::from_le(limbs[i]);
            limbs[i] = (limb << 1 ^ carry).to_le();
            carry = limb >> 63;
            i += 1;
        }
        Self(limbs)
    }

    /// `Σ x^i · terms[i]`: the lift of a word from its bits, or from their tags.
    pub fn pack(terms: &[Self]) -> Self {
        terms.iter().rev().fold(Self::ZERO, |sum, &term| sum.times_x() + term)
    }

    /// One product. Many are cheaper from [`batch`].
    pub fn mul(self, backend: Backend, other: Self) -> Self {
        batch::dot(backend, &[self], &[other])
    }

    /// The inverse, and zero for zero, by an Itoh–Tsujii chain for the power `2^BITS - 2`.
    pub fn invert(self, backend: Backend) -> Self {
        let target = Self::BITS - 1;
        // `power` is `self^(2^ones - 1)`.
        let (mut power, mut ones) = (self, 1);
        for shift in (0..target.ilog2()).rev() {
            power = batch::frobenius(backend, power, ones).mul(backend, power);
            ones *= 2;
            if target >> shift & 1 == 1 {
                power = power.mul(backend, power).mul(backend, self);
                ones += 1;
            }
        }
        power.mul(backend, power)
    }

    /// The product bit by bit, for constants and tests. Its time depends on `other`.
    pub const fn mul_vartime(mut self, other: Self) -> Self {
        let (mut product, mut i) = (Self::ZERO, 0);
        while i < Self::BITS {
            if u64::from_le(other.0[i / 64]) >> (i % 64) & 1 == 1 {
                product = product.plus(self);
            }
            self = self.times_x();
            i += 1;
        }
        product
    }

    #[inline(always)]
    const fn plus(mut self, other: Self) -> Self {
        let mut i = 0;
        while i < N {
            self.0[i] ^= other.0[i];
            i += 1;
        }
        self
    }
}

impl<const N: usize> Default for Gf<N> {
    #[inline]
    fn default() -> Self {
        Self::ZERO
    }
}

impl<const N: usize> Add for Gf<N> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.plus(other)
    }
}

impl<const N: usize> AddAssign for Gf<N> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = self.plus(other);
    }
}
