//! The small fields of MPC-in-the-Head: GF(16), GF(256), GF(251), GF(2^11) and their extensions.
//!
//! Their kernels work on many parties at once, a party to a lane. Data lie in the rows of a
//! [`Grid`]: row `i` holds element `i` of every party. So a formula is written once, as for a
//! single party, and no kernel ever adds across lanes.

mod extension;
pub mod gf16;
mod grid;
mod narrow;
mod sift;
mod wide;

use core::fmt::Debug;

pub use extension::Extension;
pub use grid::Grid;
pub use narrow::{gf256_times, lanes_from};
pub use sift::{SIFT_SLACK, keep_below_251};

use crate::fold::Addition;
use crate::gf8;
pub use crate::value::{Gf251, Gf256};

/// A field whose elements are the integers below its order. Its operations take constant time.
///
/// Both kernels multiply matrices by vectors. `input` is any number of vectors of `inputs` rows
/// each, and their products are added to as many vectors in `out`. A matrix is stored column after
/// column: all that the first input contributes, then the second, and so on.
pub trait SmallField: Copy + Send + Sync + 'static {
    type Element: Copy + Default + Debug + Eq + Into<u32> + Send + Sync;

    const ORDER: u32;
    /// The bits of an encoded element.
    const BITS: usize = (Self::ORDER - 1).ilog2() as usize + 1;

    /// `value` is below the order.
    fn element(value: u32) -> Self::Element;
    fn add(a: Self::Element, b: Self::Element) -> Self::Element;
    fn neg(a: Self::Element) -> Self::Element;
    fn mul(a: Self::Element, b: Self::Element) -> Self::Element;

    /// The sum of fewer than 2^16 elements.
    fn sum(elements: &[Self::Element]) -> Self::Element {
        elements.iter().fold(Self::element(0), |sum, &element| Self::add(sum, element))
    }

    /// The inverse, and zero for zero.
    fn invert(a: Self::Element) -> Self::Element {
        (0..Self::BITS).rev().fold(Self::element(1), |power, bit| {
            let square = Self::mul(power, power);
            if (Self::ORDER - 2) >> bit & 1 == 1 { Self::mul(square, a) } else { square }
        })
    }

    /// Multiplies by one matrix in every lane. **The matrix must be public.**
    fn add_scaled(
        grid: Grid,
        out: &mut [Self::Element],
        matrix: &[Self::Element],
        inputs: usize,
        input: &[Self::Element],
    );

    /// Multiplies by each lane's own matrix, which has a row for each entry and may be secret.
    fn add_products(
        grid: Grid,
        out: &mut [Self::Element],
        matrix: &[Self::Element],
        inputs: usize,
        input: &[Self::Element],
    );
}

/// GF(2)\[x\] modulo x^11 + x^2 + 1, with bit `i` the coefficient of x^i.
#[derive(Clone, Copy, Debug)]
pub struct Gf2048;

/// Points a field's two kernels at the functions of `$module`.
macro_rules! kernels {
    ($module:ident $(::<$field:ty>)?, $element:ty) => {
        fn add_scaled(
            grid: Grid,
            out: &mut [$element],
            matrix: &[$element],
            inputs: usize,
            input: &[$element],
        ) {
            $module::add_scaled$(::<$field>)?(grid, out, matrix, inputs, input);
        }

        fn add_products(
            grid: Grid,
            out: &mut [$element],
            matrix: &[$element],
            inputs: usize,
            input: &[$element],
        ) {
            $module::add_products$(::<$field>)?(grid, out, matrix, inputs, input);
        }
    };
}

impl SmallField for Gf256 {
    type Element = u8;
    const ORDER: u32 = 256;

    #[inline(always)]
    fn element(value: u32) -> u8 {
        value as u8
    }

    #[inline(always)]
    fn add(a: u8, b: u8) -> u8 {
        a ^ b
    }

    #[inline(always)]
    fn neg(a: u8) -> u8 {
        a
    }

    #[inline(always)]
    fn mul(a: u8, b: u8) -> u8 {
        gf8::mul(a, b)
    }

    kernels!(narrow, u8);
}

impl Gf251 {
    /// `value` modulo 251. The factor is 2^23 / 251 rounded up, which is exact for 16 bits.
    #[inline(always)]
    pub(crate) const fn reduce(value: u16) -> u8 {
        let quotient = ((value as u32).wrapping_mul(33421) >> 16) as u16 >> 7;
        value.wrapping_sub(quotient.wrapping_mul(251)) as u8
    }

    /// `a - b` on encodings, where `b` may also be 251.
    ///
    /// The borrow comes from the top bits, since outside vectors `a < b` compiles to a branch.
    #[doc(hidden)]
    #[inline(always)]
    pub fn sub_encoded(a: u8, b: u8) -> u8 {
        let difference = a.wrapping_sub(b);
        let borrow = (!a & b) | (!(a ^ b) & difference);
        difference.wrapping_add((borrow as i8 >> 7) as u8 & 251)
    }
}

impl Addition for Gf251 {
    #[inline(always)]
    fn add(a: u8, b: u8) -> u8 {
        Self::sub_encoded(a, 251_u8.wrapping_sub(b))
    }
}

impl SmallField for Gf251 {
    type Element = u8;
    const ORDER: u32 = 251;

    #[inline(always)]
    fn element(value: u32) -> u8 {
        value as u8
    }

    #[inline(always)]
    fn add(a: u8, b: u8) -> u8 {
        <Self as Addition>::add(a, b)
    }

    #[inline(always)]
    fn neg(a: u8) -> u8 {
        Self::sub_encoded(0, a)
    }

    #[inline(always)]
    fn mul(a: u8, b: u8) -> u8 {
        Self::reduce(u16::from(a).wrapping_mul(b.into()))
    }

    /// Uses 2^8 = 5 to bring the plain sum down to 16 bits.
    fn sum(elements: &[u8]) -> u8 {
        let shrink = |sum: u32| (sum >> 8).wrapping_mul(5).wrapping_add(sum & 0xff);
        let sum = elements.iter().fold(0_u32, |sum, &element| sum.wrapping_add(element.into()));
        Self::reduce(shrink(shrink(sum)) as u16)
    }

    kernels!(wide::<Self>, u8);
}

impl Gf2048 {
    /// The product with x.
    #[inline(always)]
    fn double(a: u16) -> u16 {
        a << 1 ^ (Self::bit_mask(a, 10) & 0x805)
    }

    /// All ones if that bit of `a` is set.
    #[inline(always)]
    fn bit_mask(a: u16, bit: usize) -> u16 {
        ((a << (15 - bit)) as i16 >> 15) as u16
    }
}

impl SmallField for Gf2048 {
    type Element = u16;
    const ORDER: u32 = 2048;

    #[inline(always)]
    fn element(value: u32) -> u16 {
        value as u16
    }

    #[inline(always)]
    fn add(a: u16, b: u16) -> u16 {
        a ^ b
    }

    #[inline(always)]
    fn neg(a: u16) -> u16 {
        a
    }

    #[inline(always)]
    fn mul(mut a: u16, b: u16) -> u16 {
        let mut product = 0;
        for bit in 0..11 {
            product ^= a & Self::bit_mask(b, bit);
            a = Self::double(a);
        }
        product
    }

    kernels!(wide::<Self>, u16);
}
