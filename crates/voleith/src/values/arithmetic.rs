//! Sums and products, item by item.

use alloc::borrow::Cow;
use core::borrow::Borrow;
use core::ops::{Add, Mul};

use mpcith_field::bits::xor_into;
use mpcith_field::gf2::{Element, Field};
use mpcith_field::{Secret, dispatch};

use super::{Role, Values};

impl Values {
    /// Adds `other`, lifted to this degree, to the values from `at` on. These are masks only if
    /// those are.
    pub(super) fn add_at(&mut self, at: usize, other: &Self) {
        let (field, lift) = (self.field, self.degree - other.degree);
        let bytes = at * field.size()..(at + other.len) * field.size();
        let xor = |to: &mut [u8], from: &[u8]| dispatch!(field.backend(), _ => xor_into(to, from));
        let other = match (&mut self.masks, &other.masks) {
            (Some(masks), Some(others)) => {
                xor(&mut masks[at..at + other.len], others);
                Cow::Borrowed(other)
            }
            _ => other.in_full(),
        };
        match self.role {
            Role::Verifier { delta } if lift > 0 => {
                let mut lifted = Secret::zeroed(bytes.len());
                field.scale(&mut lifted, power(field, delta, lift), &other.planes);
                xor(&mut self.planes[bytes], &lifted);
            }
            _ => {
                let lift = self.plane_count() - other.plane_count();
                for p in 0..other.plane_count() {
                    xor(&mut self.plane_mut(lift + p)[bytes.clone()], other.plane(p));
                }
            }
        }
    }

    fn plus(mut self, other: &Self) -> Self {
        assert_eq!(self.len, other.len, "the lists have different lengths");
        if matches!(self.role, Role::Hasher) {
            let mut sum = self.like(self.degree.max(other.degree), self.len);
            sum.hashes("add", &[&self, other], &[], &[]);
            return sum;
        }
        if self.degree < other.degree {
            return other.clone().plus(&self);
        }
        if self.masks.is_some() && other.masks.is_none() {
            self = self.in_full().into_owned();
        }
        self.add_at(0, other);
        self
    }

    /// Adds a bit of a public string to each value.
    #[doc(hidden)]
    pub fn plus_bits(mut self, bits: &[u8]) -> Self {
        assert_eq!(self.len, 8 * bits.len(), "the lists have different lengths");
        self.assert_not_hashed();
        self.add_bits(bits);
        self
    }

    fn times(&self, other: &Self) -> Self {
        assert_eq!(self.len, other.len, "the lists have different lengths");
        let mut out = self.like(self.degree.saturating_add(other.degree), self.len);
        if out.hashes("multiply", &[self, other], &[], &[]) {
            return out;
        }
        let (a, b) = (self.in_full(), other.in_full());
        for k in 0..out.plane_count() {
            let terms = (k + 1).saturating_sub(b.plane_count())..a.plane_count().min(k + 1);
            let partners = b.plane_range(k + 1 - terms.end..k + 1 - terms.start);
            self.field.convolve(out.plane_mut(k), a.plane_range(terms), partners);
        }
        out
    }

    /// `b·(b + 1)` for each value `b`.
    #[doc(hidden)]
    pub fn times_successor(&self) -> Self {
        match (self.role, &self.masks) {
            // `(v + b·X)·(v + (b + 1)·X) = v² + v·X`.
            (Role::Prover, Some(_)) => {
                let mut out = self.like(2, self.len);
                self.field.convolve(out.plane_mut(0), &self.planes, &self.planes);
                out.plane_mut(1).copy_from_slice(&self.planes);
                out
            }
            _ => self * self + self,
        }
    }
}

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
