//! Bits and field elements that a builder hands out, and their operators.

use alloc::{vec, vec::Vec};
use core::fmt;
use core::ops::{Add, BitAnd, BitOr, BitXor, Mul, Not};

use super::builder::Builder;
use super::graph::{Gate, Id, X};

/// A node of one builder.
#[derive(Clone, Copy)]
pub(super) struct Wire<'b> {
    pub builder: &'b Builder,
    pub id: Id,
}

impl Wire<'_> {
    fn join(self, other: Self, gate: fn(Id, Id) -> Gate) -> Self {
        self.builder.record(gate(self.id, self.builder.own(other)))
    }
}

impl fmt::Debug for Wire<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "wire {}", self.id)
    }
}

/// A wire that carries 0 or 1. It has `^`, `&`, `|` and `!`.
#[derive(Clone, Copy, Debug)]
pub struct Bit<'b>(pub(super) Wire<'b>);

impl<'b> Bit<'b> {
    /// The same value at degree 1, for one witness bit and its constraint. The builder does this by
    /// itself where it must; a well-placed call can save it several.
    #[must_use]
    pub fn commit(self) -> Self {
        Self(self.0.builder.record(Gate::Commit(self.0.id)))
    }

    /// `if self { one } else { zero }`, for one AND.
    #[must_use]
    pub fn select(self, one: Self, zero: Self) -> Self {
        (self & (one ^ zero)) ^ zero
    }

    /// What at least two of the three are, for one AND. The degree of `b` or of `c` counts once,
    /// and that of `self` twice.
    #[must_use]
    pub fn majority(self, b: Self, c: Self) -> Self {
        ((self ^ b) & (self ^ c)) ^ self
    }

    /// [`Self::commit`] without the constraint, so a prover may put anything here. The gadget that
    /// calls this must constrain the result.
    pub(super) fn hint(self) -> Self {
        Scalar::from(self).hint(0)
    }

    /// The degree in the witness, if the builder commits to nothing by itself.
    pub(super) fn degree(self) -> u8 {
        self.0.builder.graph.borrow().node(self.0.id).degree
    }
}

impl BitXor for Bit<'_> {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        Self(self.0.join(other.0, Gate::Add))
    }
}

impl BitAnd for Bit<'_> {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0.join(other.0, Gate::Mul))
    }
}

impl BitOr for Bit<'_> {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self ^ other ^ (self & other)
    }
}

impl Not for Bit<'_> {
    type Output = Self;

    fn not(self) -> Self {
        self ^ self.0.builder.bit(true)
    }
}

/// A wire that carries an element of GF(2^λ). It has `+`, which also subtracts, and `*`.
///
/// To commit to one takes λ witness bits, so [allow](Builder::allow_degree) a degree that its
/// products fit.
#[derive(Clone, Copy, Debug)]
pub struct Scalar<'b>(pub(super) Wire<'b>);

impl<'b> Scalar<'b> {
    /// `Σ bit_i · x^i`: the element that λ or fewer bits encode. It is free.
    ///
    /// # Panics
    /// If there are no bits, or more than λ.
    pub fn from_bits(bits: &(impl Wires<'b> + ?Sized)) -> Self {
        let bits = bits.bits();
        let builder = bits.first().expect("an element needs a bit").0.builder;
        assert!(bits.len() <= 8 * builder.field().size(), "an element has at most λ bits");
        let x = Self(Wire { builder, id: X });
        bits.into_iter().rfold(builder.bit(false).into(), |sum: Self, bit| sum * x + bit.into())
    }

    /// Bit `index` of the encoding, as [`Bit::hint`] gives it.
    pub(super) fn hint(self, index: u8) -> Bit<'b> {
        Bit(self.0.builder.record(Gate::Hint(self.0.id, index)))
    }
}

impl<'b> From<Bit<'b>> for Scalar<'b> {
    fn from(bit: Bit<'b>) -> Self {
        Self(bit.0)
    }
}

impl Add for Scalar<'_> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.join(other.0, Gate::Add))
    }
}

impl Mul for Scalar<'_> {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self(self.0.join(other.0, Gate::Mul))
    }
}

/// A bit, a word or a scalar, or a list of them.
pub trait Wires<'b> {
    /// All its bits, the lowest first. Those of a scalar are λ witness bits, unless they are output.
    fn bits(&self) -> Vec<Bit<'b>>;

    /// Each of its wires as a scalar. That is free.
    fn scalars(&self) -> Vec<Scalar<'b>> {
        self.bits().into_iter().map(Scalar::from).collect()
    }
}

impl<'b> Wires<'b> for Bit<'b> {
    fn bits(&self) -> Vec<Bit<'b>> {
        vec![*self]
    }
}

impl<'b> Wires<'b> for Scalar<'b> {
    fn bits(&self) -> Vec<Bit<'b>> {
        let builder = self.0.builder;
        let bits: Vec<_> = (0..8 * builder.field().size()).map(|i| self.hint(i as u8)).collect();
        builder.constrain(&(Self::from_bits(&bits) + *self));
        bits
    }

    fn scalars(&self) -> Vec<Self> {
        vec![*self]
    }
}

impl<'b, W: Wires<'b>> Wires<'b> for [W] {
    fn bits(&self) -> Vec<Bit<'b>> {
        self.iter().flat_map(W::bits).collect()
    }

    fn scalars(&self) -> Vec<Scalar<'b>> {
        self.iter().flat_map(W::scalars).collect()
    }
}

/// Passes [`Wires`] on to the slice.
macro_rules! as_slice {
    ($list:ty $(, $length:ident)?) => {
        impl<'b, W: Wires<'b> $(, const $length: usize)?> Wires<'b> for $list {
            fn bits(&self) -> Vec<Bit<'b>> {
                self[..].bits()
            }

            fn scalars(&self) -> Vec<Scalar<'b>> {
                self[..].scalars()
            }
        }
    };
}
as_slice!(Vec<W>);
as_slice!([W; N], N);
