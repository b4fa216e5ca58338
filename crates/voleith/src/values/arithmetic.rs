//! Sums and products, item by item.

use core::borrow::Borrow;
use core::ops::{Add, Mul};

use mpcith_field::bits::xor_into;
use mpcith_field::gf2::{Element, Field};
use mpcith_field::{Secret, dispatch};

use super::{Role, Values};

impl Values {
    /// Adds `other`, lifted to this degree, to the values from `at` on, which are in full.
    pub(super) fn add_at(&mut self, at: usize, other: &Self) {
        let (field, lift, other) = (self.field, self.degree - other.degree, other.in_full());
        let bytes = at * field.size()..(at + other.len) * field.size();
        let xor = |to: &mut [u8], from: &[u8]| dispatch!(field.backend(), _ => xor_into(to, from));
        match self.role {
            Role::Verifier { delta } if lift > 0 => {
                let mut lifted = Secret::zeroed(bytes.len());
                field.scale(&mut lifted, power(field, delta, lift), &other.planes);
                xor(&mut self.planes[bytes], &lifted);
            }
            Role::Prover => (0..=other.degree)
                .for_each(|p| xor(&mut self.plane_mut(lift + p)[bytes.clone()], other.plane(p))),
            _ => xor(&mut self.planes[bytes], &other.planes),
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
        if self.masks.is_some() {
            self = self.in_full().into_owned();
        }
        self.add_at(0, other);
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

    /// `b·(b + 1)` for each of the witness's own bits.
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
