//! Unsigned integers of a fixed number of bits.

use alloc::vec::Vec;
use core::array::from_fn;
use core::ops::{Add, BitAnd, BitOr, BitXor, Not, Shl, Shr, Sub};

use super::wires::{Bit, Wires};

/// An integer modulo `2^N`, as its bits, the lowest first.
///
/// `^`, `!`, shifts and rotations are free. `&` and `|` take `N` ANDs. `+` and `-` wrap, and take
/// `N - 1` witness bits.
#[derive(Clone, Copy, Debug)]
pub struct Word<'b, const N: usize>(pub [Bit<'b>; N]);

/// Eight bits.
pub type Byte<'b> = Word<'b, 8>;

impl<'b, const N: usize> Word<'b, N> {
    /// The word with these bits. Bytes are read as a little-endian integer.
    ///
    /// # Panics
    /// Unless there are `N` bits.
    pub fn from_bits(bits: &(impl Wires<'b> + ?Sized)) -> Self {
        Self(bits.bits().try_into().expect("a word of N bits is made of N bits"))
    }

    /// Each `N` bits as a word. Bytes are read as little-endian integers.
    ///
    /// # Panics
    /// If bits are left over.
    pub fn split(bits: &(impl Wires<'b> + ?Sized)) -> Vec<Self> {
        bits.bits().chunks(N).map(Self::from_bits).collect()
    }

    /// The bytes in the other order, which converts between the two endiannesses.
    #[must_use]
    pub fn swap_bytes(self) -> Self {
        const { assert!(N.is_multiple_of(8), "the word is not whole bytes") };
        Self(from_fn(|i| self.0[N - 8 - i / 8 * 8 + i % 8]))
    }

    /// Rotates towards the top bit.
    #[must_use]
    pub fn rotate_left(self, bits: usize) -> Self {
        Self(from_fn(|i| self.0[(i + N - bits % N) % N]))
    }

    /// Rotates towards bit 0.
    #[must_use]
    pub fn rotate_right(self, bits: usize) -> Self {
        Self(from_fn(|i| self.0[(i + bits % N) % N]))
    }

    /// [`Bit::commit`] of each bit.
    #[must_use]
    pub fn commit(self) -> Self {
        Self(self.0.map(Bit::commit))
    }

    /// [`Bit::hint`] of each bit.
    pub(super) fn hint(self) -> Self {
        Self(self.0.map(Bit::hint))
    }

    /// Whether no bit depends on a secret.
    pub(super) fn is_public(&self) -> bool {
        self.0.iter().all(|bit| bit.degree() == 0)
    }

    /// `self + other + carry`, by a ripple of carries. Each is committed to, since its degree would
    /// double from one column to the next.
    pub(super) fn add_with_carry(self, other: Self, carry: bool) -> Self {
        let mut carried = None;
        self.zip(other, |a, b| {
            let carry = carried.unwrap_or(a.0.builder.bit(carry));
            carried = Some(carry.majority(a, b).commit());
            a ^ b ^ carry
        })
    }

    fn zip(self, other: Self, mut f: impl FnMut(Bit<'b>, Bit<'b>) -> Bit<'b>) -> Self {
        Self(from_fn(|i| f(self.0[i], other.0[i])))
    }

    /// Bit `i` becomes bit `source(i)`, or zero if there is none.
    fn moved(self, source: impl Fn(usize) -> Option<usize>) -> Self {
        let zero = |i: usize| self.0[i].0.builder.bit(false);
        Self(from_fn(|i| source(i).and_then(|from| self.0.get(from).copied()).unwrap_or(zero(i))))
    }
}

impl<'b, const N: usize> Wires<'b> for Word<'b, N> {
    fn bits(&self) -> Vec<Bit<'b>> {
        self.0.into()
    }
}

/// Implements a binary operator of words.
macro_rules! operator {
    ($name:ident, $method:ident, |$word:ident, $other:ident: $type:ty| $result:expr) => {
        impl<const N: usize> $name<$type> for Word<'_, N> {
            type Output = Self;

            fn $method(self, $other: $type) -> Self {
                let $word = self;
                $result
            }
        }
    };
}
operator!(BitXor, bitxor, |a, b: Self| a.zip(b, Bit::bitxor));
operator!(BitAnd, bitand, |a, b: Self| a.zip(b, Bit::bitand));
operator!(BitOr, bitor, |a, b: Self| a.zip(b, Bit::bitor));
operator!(Add, add, |a, b: Self| a.add_with_carry(b, false));
operator!(Sub, sub, |a, b: Self| a.add_with_carry(!b, true));
operator!(Shl, shl, |a, bits: usize| a.moved(|i| i.checked_sub(bits)));
operator!(Shr, shr, |a, bits: usize| a.moved(|i| i.checked_add(bits)));

impl<const N: usize> Not for Word<'_, N> {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0.map(Bit::not))
    }
}
