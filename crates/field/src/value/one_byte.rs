//! GF(16), GF(256) and GF(251) as values of one byte.
//!
//! The kernels here fill their lanes with the elements of one vector. Those of [`crate::small`]
//! fill them with parties.

use core::ops::{Add, Mul, Neg};

use rand_core::Rng;
use subtle::{Choice, ConditionallySelectable, CtOption};

use super::{FiniteField, Kernels};
use crate::backend::{ByteIsa, Bytes, byte_array};
use crate::bits::array;
use crate::small::{SmallField, gf16};
use crate::{Backend, ct, dispatch, gf8, wipe};

/// The elements that a kernel takes at a time. Every back end's vector divides them.
const RUN: usize = 64;

/// A field's arithmetic on the bytes of its elements. It has no branches, so loops vectorise.
trait ByteField {
    fn plus(a: u8, b: u8) -> u8;
    fn times(a: u8, b: u8) -> u8;

    #[inline(always)]
    fn times_each<I: ByteIsa>(_: I, a: &[u8; RUN], b: &[u8; RUN]) -> [u8; RUN] {
        let mut products = [0; RUN];
        for i in 0..RUN {
            products[i] = Self::times(a[i], b[i]);
        }
        products
    }
}

macro_rules! one_byte_field {
    ($(#[$doc:meta])* $name:ident, $characteristic:literal ^ $degree:literal) => {
        byte_array! {
            $(#[$doc])*
            ///
            /// A product takes a few dozen instructions and no table. An inverse takes at most 16
            /// products.
            $name, 1
        }
        derived_traits!($name);

        impl $name {
            const SIZE: u32 = u32::pow($characteristic, $degree);

            /// Whether `byte` is below the number of elements.
            #[inline]
            fn is_element(byte: u8) -> Choice {
                Choice::from((u32::from(byte).wrapping_sub(Self::SIZE) >> 31) as u8)
            }
        }

        impl Mul for $name {
            type Output = Self;

            // Out of line, so that no caller can lead the compiler to turn its masks into branches.
            #[inline(never)]
            fn mul(self, other: Self) -> Self {
                Self([Self::times(self.0[0], other.0[0])])
            }
        }

        impl FiniteField for $name {
            type Bytes = [u8; 1];

            const ZERO: Self = Self([0]);
            const ONE: Self = Self([1]);
            const CHARACTERISTIC: u32 = $characteristic;
            const DEGREE: u32 = $degree;

            #[inline]
            fn to_bytes(self) -> [u8; 1] {
                self.0
            }

            #[inline]
            fn from_bytes(bytes: &[u8]) -> CtOption<Self> {
                match *bytes {
                    [byte] => CtOption::new(Self::new(byte), Self::is_element(byte)),
                    _ => CtOption::new(Self::ZERO, Choice::from(0)),
                }
            }

            fn random<R: Rng + ?Sized>(rng: &mut R) -> Self {
                loop {
                    let mut byte = [0];
                    rng.fill_bytes(&mut byte);
                    let is_uniform = Self::SIZE.is_power_of_two() || {
                        let kept = Self::is_element(byte[0]).into();
                        ct::declassify(kept, "it tells only of discarded bytes")
                    };
                    if is_uniform {
                        return Self::new(byte[0]);
                    }
                }
            }

            fn invert(self) -> CtOption<Self> {
                CtOption::new(self.pow_vartime(u64::from(Self::SIZE - 2)), !self.is_zero())
            }
        }

        impl Kernels for $name {
            fn products_kernel(backend: Backend, out: &mut [Self], a: &[Self], b: &[Self]) {
                let (out, a, b) = (Self::flatten_mut(out), Self::flatten(a), Self::flatten(b));
                dispatch!(backend, isa => products::<Self>(isa, out, a, b));
            }

            fn dot_kernel(backend: Backend, a: &[Self], b: &[Self]) -> Self {
                let (a, b) = (Self::flatten(a), Self::flatten(b));
                Self([dispatch!(backend, isa => dot::<Self>(isa, a, b))])
            }
        }
    };
}

one_byte_field! {
    /// GF(16), as GF(2)\[x\] modulo x^4 + x + 1. An element is a byte below 16, whose bit `i` is
    /// the coefficient of x^i.
    Gf16, 2 ^ 4
}
one_byte_field! {
    /// GF(256), the field of AES: GF(2)\[x\] modulo x^8 + x^4 + x^3 + x + 1. An element is a byte,
    /// whose bit `i` is the coefficient of x^i.
    Gf256, 2 ^ 8
}
one_byte_field! {
    /// GF(251), the integers modulo 251. An element is a byte below 251.
    Gf251, 251 ^ 1
}

binary_addition!(Gf16);
binary_addition!(Gf256);

impl Gf16 {
    /// The element in the low nibble of `byte`.
    #[inline]
    pub const fn new(byte: u8) -> Self {
        Self([byte & 0xf])
    }
}

impl Gf256 {
    /// The element with this encoding.
    #[inline]
    pub const fn new(byte: u8) -> Self {
        Self([byte])
    }
}

impl Gf251 {
    /// `value` modulo 251.
    #[inline]
    pub const fn new(value: u8) -> Self {
        Self([Self::reduce(value as u16)])
    }

    /// `value` is below 502. The masks that the kernels use for this would compile to a branch on
    /// a single element.
    #[inline]
    fn reduce_once(value: u16) -> Self {
        let less = value.wrapping_sub(251);
        let borrowed = Choice::from((less >> 15) as u8);
        Self([u8::conditional_select(&(less as u8), &(value as u8), borrowed)])
    }
}

impl Add for Gf251 {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::reduce_once(u16::from(self.0[0]).wrapping_add(other.0[0].into()))
    }
}

impl Neg for Gf251 {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self::reduce_once(251_u16.wrapping_sub(self.0[0].into()))
    }
}

impl ByteField for Gf16 {
    #[inline(always)]
    fn plus(a: u8, b: u8) -> u8 {
        a ^ b
    }

    #[inline(always)]
    fn times(a: u8, b: u8) -> u8 {
        gf16::mul(a, b)
    }
}

impl ByteField for Gf251 {
    #[inline(always)]
    fn plus(a: u8, b: u8) -> u8 {
        <Self as SmallField>::add(a, b)
    }

    #[inline(always)]
    fn times(a: u8, b: u8) -> u8 {
        <Self as SmallField>::mul(a, b)
    }
}

impl ByteField for Gf256 {
    #[inline(always)]
    fn plus(a: u8, b: u8) -> u8 {
        a ^ b
    }

    #[inline(always)]
    fn times(a: u8, b: u8) -> u8 {
        gf8::mul(a, b)
    }

    #[inline(always)]
    fn times_each<I: ByteIsa>(isa: I, a: &[u8; RUN], b: &[u8; RUN]) -> [u8; RUN] {
        let mut products = [0; RUN];
        for at in (0..RUN).step_by(I::Bytes::LANES) {
            isa.load_bytes(&a[at..]).gf256_mul(isa.load_bytes(&b[at..])).store(&mut products[at..]);
        }
        products
    }
}

/// Gives `take` the place and the products of each run. The last run is padded with zeros.
#[inline(always)]
fn each_run<F: ByteField>(
    isa: impl ByteIsa,
    a: &[u8],
    b: &[u8],
    mut take: impl FnMut(usize, &[u8; RUN]),
) {
    let whole = a.len() / RUN * RUN;
    for at in (0..whole).step_by(RUN) {
        take(at, &F::times_each(isa, array(a, at), array(b, at)));
    }
    if whole < a.len() {
        let mut padded = [[0; RUN]; 2];
        padded[0][..a.len() - whole].copy_from_slice(&a[whole..]);
        padded[1][..a.len() - whole].copy_from_slice(&b[whole..]);
        take(whole, &F::times_each(isa, &padded[0], &padded[1]));
        wipe(padded.as_flattened_mut());
    }
}

#[inline(always)]
fn products<F: ByteField>(isa: impl ByteIsa, out: &mut [u8], a: &[u8], b: &[u8]) {
    each_run::<F>(
        isa,
        a,
        b,
        #[inline(always)]
        |at, products| match out[at..].first_chunk_mut() {
            Some(run) => *run = *products,
            None => out[at..].copy_from_slice(&products[..a.len() - at]),
        },
    );
}

#[inline(always)]
fn dot<F: ByteField>(isa: impl ByteIsa, a: &[u8], b: &[u8]) -> u8 {
    let mut sums = [0; RUN];
    each_run::<F>(
        isa,
        a,
        b,
        #[inline(always)]
        |_, products| add_into::<F>(&mut sums, products),
    );
    for half in [32, 16, 8, 4, 2, 1] {
        let (low, high) = sums.split_at_mut(half);
        add_into::<F>(low, high);
    }
    sums[0]
}

#[inline(always)]
fn add_into<F: ByteField>(sums: &mut [u8], terms: &[u8]) {
    for (sum, &term) in sums.iter_mut().zip(terms) {
        *sum = F::plus(*sum, term);
    }
}
