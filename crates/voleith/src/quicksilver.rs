//! QuickSilver of any degree `d` (FAEST v2.0, Fig. 6.23, is the case `d = 3`).
//!
//! Every constraint is lifted to degree `d`. If all hold, their hash is a polynomial whose
//! coefficient `d` is zero. The prover masks and reveals the others, and the verifier compares
//! them with its own value at Δ.

use alloc::{vec, vec::Vec};

use mpcith_field::ct;
use mpcith_field::gf2::Element;

use crate::statement::Statement;
use crate::values::Values;
use crate::zk_hash;

/// The encodings of `ã_0` to `ã_(d-1)`, given `d - 1` masks.
pub(crate) fn prove(
    statement: &dyn Statement,
    witness: &Values,
    masks: &Values,
    challenge: &[u8],
) -> Vec<u8> {
    let (field, size, degree) = (witness.field, witness.field.size(), masks.len() + 1);
    let mut coefficients = zk_hash::batch(statement, witness, degree, challenge);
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
    zk_hash::batch(statement, witness, masks.len() + 1, challenge)[0]
        + at_delta(masks.plane(0))
        + field.mul(at_delta(sent), delta)
}
