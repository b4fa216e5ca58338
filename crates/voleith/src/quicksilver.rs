//! QuickSilver of any degree `d` (FAEST v2.0, Fig. 6.23, is the case `d = 3`).
//!
//! Every constraint is lifted to degree `d`. If all hold, their hash is a polynomial whose
//! coefficient `d` is zero. The prover masks and reveals the others, and the verifier compares
//! them with its own value at Δ.

use alloc::{vec, vec::Vec};

use mpcith_field::gf2::{Element, Field, Horner};
use mpcith_field::{Secret, ct};

use crate::statement::{Constraints, Sink, Statement};
use crate::values::{Role, Values, power};

/// The bytes of the challenge, `r0 ‖ r1 ‖ s ‖ t`.
pub(crate) fn challenge_len(field: Field) -> usize {
    3 * field.size() + 8
}

/// ZKHash (Fig. 4.4) of each plane, so far: its polynomial hashes at `s` and at `t`.
pub(crate) struct ZkHash {
    degree: usize,
    points: [Horner; 2],
    planes: Secret<[Element; 2]>,
}

impl ZkHash {
    pub(crate) fn absorb(&mut self, constraints: &Values) {
        let lift =
            self.degree.checked_sub(constraints.degree()).expect("the degree is as declared");
        for (p, hashes) in self.planes.iter_mut().enumerate() {
            for (hash, point) in hashes.iter_mut().zip(&self.points) {
                *hash = match constraints.role {
                    Role::Verifier { delta } => {
                        let field = constraints.field;
                        let own = point.extend(Element::ZERO, constraints.plane(0));
                        point.skip(*hash, constraints.len())
                            + field.mul(own, power(field, delta, lift))
                    }
                    _ if p < lift => point.skip(*hash, constraints.len()),
                    _ => point.extend(*hash, constraints.plane(p - lift)),
                };
            }
        }
    }
}

/// The unmasked hashes of the lowest `planes` planes.
fn hash(
    statement: &dyn Statement,
    witness: &Values,
    degree: usize,
    planes: usize,
    challenge: &[u8],
) -> Secret<Element> {
    let field = witness.field;
    let mut parts = challenge.chunks(field.size()).map(|bytes| field.decode(bytes));
    let [r0, r1, s, t] = core::array::from_fn(|_| parts.next().expect("there are four"));
    let points = [Horner::new(field, s), Horner::new(field, t)];
    let start = ZkHash { degree, points, planes: Secret::zeroed(planes) };
    let Sink::Prove(end) = Constraints::collect(statement, witness, Sink::Prove(start)) else {
        unreachable!("a sink keeps its kind")
    };
    let mut hashes = Secret::zeroed(planes);
    for (hash, &[h0, h1]) in hashes.iter_mut().zip(end.planes.iter()) {
        *hash = field.mul(r0, h0) + field.mul(r1, h1);
    }
    hashes
}

/// The encodings of `ã_0` to `ã_(d-1)`, given `d - 1` masks.
pub(crate) fn prove(
    statement: &dyn Statement,
    witness: &Values,
    masks: &Values,
    challenge: &[u8],
) -> Vec<u8> {
    let (field, size, degree) = (witness.field, witness.field.size(), masks.len() + 1);
    let mut coefficients = hash(statement, witness, degree, degree, challenge);
    // Mask `j` is the polynomial `v*_j + u*_j·X`, and enters times `X^j`.
    for p in 0..2 {
        for (j, mask) in masks.plane(p).chunks_exact(size).enumerate() {
            coefficients[j + p] += field.decode(mask);
        }
    }
    let mut encodings = vec![0; degree * size];
    for (encoding, coefficient) in encodings.chunks_exact_mut(size).zip(coefficients.iter()) {
        encoding.copy_from_slice(field.encode(coefficient));
    }
    ct::declassify_slice(&encodings, "masked; the proof holds or implies each coefficient");
    encodings
}

/// The `ã_0` that goes with the coefficients that were `sent`.
pub(crate) fn constant_term(
    statement: &dyn Statement,
    witness: &Values,
    masks: &Values,
    challenge: &[u8],
    sent: &[u8],
) -> Element {
    let (field, delta) = (witness.field, witness.delta());
    let at_delta = |coefficients: &[u8]| {
        let falling = coefficients.rchunks_exact(field.size());
        falling.fold(Element::ZERO, |sum, next| field.mul(sum, delta) + field.decode(next))
    };
    hash(statement, witness, masks.len() + 1, 1, challenge)[0]
        + at_delta(masks.plane(0))
        + field.mul(at_delta(sent), delta)
}
