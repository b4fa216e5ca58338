//! QuickSilver of any degree `d`. ZK.OWFProve and ZK.OWFVerify (FAEST v2.0, Fig. 6.23) are the case
//! `d = 3`.
//!
//! A specification batches its constraints into one commitment of degree `d`. If all hold, that is a
//! polynomial whose coefficient `d` is zero. The prover masks and reveals the others, and the
//! verifier compares them with its own value at Δ.

use alloc::vec;

use mpcith_field::gf2::{Element, Field};
use mpcith_field::{Secret, ct};

use crate::messages::Coefficients;
use crate::values::{Role, Values, power};

/// All constraints as one: the prover's `d` low coefficients, or the verifier's one value at Δ.
pub struct Batched(pub Secret<Element>);

impl Batched {
    /// A single committed value plus a constant, at this degree. The constant goes into the top
    /// coefficient, which the prover does without.
    pub fn of_sum(value: &Values, constant: Element, degree: usize) -> Self {
        let (field, lift) = (value.field, degree - value.degree());
        let coefficient = |plane| field.decode(value.plane(plane));
        if let Role::Verifier { delta } = value.role {
            let sum = coefficient(0) + field.mul(constant, power(field, delta, value.degree()));
            return Self(Secret::from(&[field.mul(sum, power(field, delta, lift))][..]));
        }
        let mut polynomial = Secret::zeroed(degree);
        for (plane, lifted) in polynomial[lift..].iter_mut().enumerate() {
            *lifted = coefficient(plane);
        }
        Self(polynomial)
    }
}

/// OWFProve, lines 14 to 17: `ã_0` to `ã_(d-1)`, given `d - 1` masks.
///
/// Mask `j` is the polynomial `v*_j + u*_j·X`, and enters times `X^j`. The figure has `u*` and `v*`
/// the other way round, which its own verifier would refuse.
pub fn prove(Batched(mut polynomial): Batched, masks: &Values) -> Coefficients {
    let (field, size) = (masks.field, masks.field.size());
    for power in 0..2 {
        for (j, coefficient) in masks.plane(power).chunks_exact(size).enumerate() {
            polynomial[j + power] += field.decode(coefficient);
        }
    }
    let mut encodings = vec![0; polynomial.len() * size];
    for (encoding, coefficient) in encodings.chunks_exact_mut(size).zip(polynomial.iter()) {
        encoding.copy_from_slice(field.encode(coefficient));
    }
    ct::declassify_slice(&mut encodings, "masked; the proof holds or implies each coefficient");
    Coefficients(encodings)
}

/// OWFVerify, lines 10 and 14: `q̃`, the value that the prover's polynomial must have at Δ.
fn value_at_delta(Batched(value): Batched, masks: &Values) -> Element {
    value[0] + evaluate(masks.field, masks.plane(0), masks.delta())
}

/// OWFVerify, line 16: all coefficients, with the `ã_0` that makes those that were `sent` right.
pub fn with_constant_term(batched: Batched, masks: &Values, sent: &Coefficients) -> Coefficients {
    let (field, delta) = (masks.field, masks.delta());
    let a0 = value_at_delta(batched, masks) + field.mul(evaluate(field, &sent.0, delta), delta);
    Coefficients([field.encode(&a0), &sent.0].concat())
}

/// All coefficients, with the highest one that makes those that were `sent` right. Δ must not be
/// zero, or any would do.
pub fn with_leading_term(batched: Batched, masks: &Values, sent: &Coefficients) -> Coefficients {
    let (field, delta) = (masks.field, masks.delta());
    let term = value_at_delta(batched, masks) + evaluate(field, &sent.0, delta);
    let leading = field.mul(term, field.invert(power(field, delta, sent.0.len() / field.size())));
    Coefficients([&sent.0, field.encode(&leading)].concat())
}

/// A polynomial at `point`, from the encodings of its coefficients, the lowest first.
pub fn evaluate(field: Field, coefficients: &[u8], point: Element) -> Element {
    let falling = coefficients.rchunks_exact(field.size());
    falling.fold(Element::ZERO, |sum, next| field.mul(sum, point) + field.decode(next))
}

impl Coefficients {
    /// What a proof holds if its verifier uses [`with_constant_term`].
    pub fn without_constant_term(&self, field: Field) -> Self {
        Self(self.0[field.size()..].into())
    }
}
