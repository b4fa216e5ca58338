//! The VOLE-ZK operations (FAEST v2.0, Fig. 6.1), item by item.

use alloc::borrow::Cow;
use core::borrow::Borrow;
use core::ops::{Add, Mul};

use mpcith_field::bits::xor_into;
use mpcith_field::gf2::{Element, Field};
use mpcith_field::{Secret, dispatch};

use super::expression::Operation;
use super::{Role, Values};

impl Values {
    /// Add (Fig. 6.1): `ρ_z = X^(d - d_1)·ρ_x + X^(d - d_2)·ρ_y`, where `d` is the higher degree.
    fn plus(self, other: &Self) -> Self {
        assert_eq!(self.len, other.len, "the lists have different lengths");
        let expression = Operation::Add.on(&[&self, other], self.len);
        let sum = match self.degree < other.degree {
            true => other.clone().plus_lower(&self),
            false => self.plus_lower(other),
        };
        sum.with_expression(expression)
    }

    /// The sum with values of this degree or a lower one. It is spread bits only if both lists are.
    fn plus_lower(mut self, other: &Self) -> Self {
        if self.spread_bits.is_some() && other.spread_bits.is_none() {
            self = self.in_full().into_owned();
        }
        self.add_at(0, other);
        self
    }

    /// Adds `other`, lifted to this degree, to the values from `at` on. These must be in full
    /// unless those are spread bits too.
    pub(super) fn add_at(&mut self, at: usize, other: &Self) {
        if self.is_hashed_only() {
            return;
        }
        let (field, lift) = (self.field, self.degree - other.degree);
        let bytes = at * field.size()..(at + other.len) * field.size();
        let xor = |to: &mut [u8], from: &[u8]| dispatch!(field.backend(), _ => xor_into(to, from));
        let other = match (&mut self.spread_bits, &other.spread_bits) {
            (Some(own), Some(others)) => {
                xor(&mut own[at..at + other.len], others);
                Cow::Borrowed(other)
            }
            _ => other.in_full(),
        };
        match self.role {
            // The verifier multiplies by `Δ^lift`.
            Role::Verifier { delta } if lift > 0 => {
                let mut lifted = Secret::zeroed(bytes.len());
                field.scale(&mut lifted, power(field, delta, lift), &other.planes);
                xor(&mut self.planes[bytes], &lifted);
            }
            // The prover multiplies by `X^lift`, which lines up the top planes.
            _ => {
                let lowest = self.plane_count() - other.plane_count();
                for p in 0..other.plane_count() {
                    xor(&mut self.plane_mut(lowest + p)[bytes.clone()], other.plane(p));
                }
            }
        }
    }

    /// Add Constant (Fig. 6.1), with a bit of a public string for each value.
    #[doc(hidden)]
    pub fn plus_bits(mut self, bits: &[u8]) -> Self {
        assert_eq!(self.len, 8 * bits.len(), "the lists have different lengths");
        self.assert_untraced();
        self.add_bits(bits);
        self
    }

    /// Multiply (Fig. 6.1): `ρ_z = ρ_x·ρ_y`.
    fn times(&self, other: &Self) -> Self {
        assert_eq!(self.len, other.len, "the lists have different lengths");
        let expression = Operation::Multiply.on(&[self, other], self.len);
        let mut product = self.like(self.degree.saturating_add(other.degree), self.len);
        let (a, b) = (self.in_full(), other.in_full());
        match self.role {
            Role::Prover => {
                self.field.add_polynomial_products(
                    &mut product.planes,
                    &a.planes,
                    &b.planes,
                    a.len,
                );
            }
            _ => self.field.multiply(&mut product.planes, &a.planes, &b.planes),
        }
        product.with_expression(expression)
    }

    /// `b·(b + 1)` for each value `b`, which is zero exactly if `b` is a bit.
    #[doc(hidden)]
    pub fn times_successor(&self) -> Self {
        self.assert_untraced();
        match (self.role, &self.spread_bits) {
            // For a bit, `(v + b·X)·(v + (b + 1)·X) = v² + v·X`.
            (Role::Prover, Some(_)) => {
                let mut out = self.like(2, self.len);
                self.field.multiply(out.plane_mut(0), &self.planes, &self.planes);
                out.plane_mut(1).copy_from_slice(&self.planes);
                out
            }
            _ => self * self + self,
        }
    }
}

/// `base^exponent`, for the small public exponents that degrees are.
pub(crate) fn power(field: Field, base: Element, exponent: usize) -> Element {
    (0..exponent).map(|_| base).reduce(|a, b| field.mul(a, b)).unwrap_or(Element::ONE)
}

impl<T: Borrow<Values>> Add<T> for Values {
    type Output = Values;

    fn add(self, other: T) -> Values {
        self.plus(other.borrow())
    }
}

impl<T: Borrow<Values>> Add<T> for &Values {
    type Output = Values;

    fn add(self, other: T) -> Values {
        self.clone().plus(other.borrow())
    }
}

impl<T: Borrow<Values>> Mul<T> for Values {
    type Output = Values;

    fn mul(self, other: T) -> Values {
        self.times(other.borrow())
    }
}

impl<T: Borrow<Values>> Mul<T> for &Values {
    type Output = Values;

    fn mul(self, other: T) -> Values {
        self.times(other.borrow())
    }
}
