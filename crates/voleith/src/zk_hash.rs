//! ZKHash (FAEST v2.0, Fig. 4.4), which makes one constraint of many.
//!
//! OWFProve (Fig. 6.23) lists all constraints, and then hashes the vector of each coefficient. Here
//! each list is hashed as the statement writes it, by Horner's rule, so none is stored. The mask `x_1`
//! of step 8 is only added, so QuickSilver does that.

use mpcith_field::Secret;
use mpcith_field::gf2::{Element, Field, Horner};

use crate::messages::BatchChallenge;
use crate::quicksilver::Batched;
use crate::statement::{Constraints, Sink, Statement};
use crate::values::{Role, Values, power};

/// The bytes of the challenge, `r_0 ‖ r_1 ‖ s ‖ t`, of which `t` has 64 bits.
pub fn challenge_len(field: Field) -> usize {
    3 * field.size() + 8
}

/// ZKHash of all constraints at `degree`, without a mask: a prover's `degree` low coefficients, or a
/// verifier's one value at Δ. The prover's top coefficient is zero if the constraints hold.
pub fn batch(
    statement: &dyn Statement,
    witness: &Values,
    degree: usize,
    challenge: &BatchChallenge,
) -> Batched {
    let field = witness.field;
    let planes = if matches!(witness.role, Role::Prover) { degree } else { 1 };
    let start = PolynomialHashes::new(field, degree, planes, challenge);
    Constraints::collect(statement, witness, start).finish()
}

/// `h_0` and `h_1` of each plane of the constraints so far.
pub(crate) struct PolynomialHashes {
    field: Field,
    degree: usize,
    /// `r_0` and `r_1`.
    weights: [Element; 2],
    /// `s` and `t`.
    points: [Horner; 2],
    planes: Secret<[Element; 2]>,
}

impl PolynomialHashes {
    /// Steps 2 to 5. Decoding pads `t` with zeros.
    pub fn new(field: Field, degree: usize, planes: usize, challenge: &BatchChallenge) -> Self {
        let mut parts = challenge.0.chunks(field.size()).map(|bytes| field.decode(bytes));
        let [r0, r1, s, t] = core::array::from_fn(|_| parts.next().expect("there are four"));
        let points = [Horner::new(field, s), Horner::new(field, t)];
        Self { field, degree, weights: [r0, r1], points, planes: Secret::zeroed(planes) }
    }

    /// Steps 6 and 7, for the next elements of one plane.
    pub fn extend(&mut self, plane: usize, elements: &[u8]) {
        for (hash, point) in self.planes[plane].iter_mut().zip(&self.points) {
            *hash = point.extend(*hash, elements);
        }
    }

    /// Step 8.
    pub fn finish(self) -> Batched {
        let (field, [r0, r1]) = (self.field, self.weights);
        let mut hashes = Secret::zeroed(self.planes.len());
        for (hash, &[h0, h1]) in hashes.iter_mut().zip(self.planes.iter()) {
            *hash = field.mul(r0, h0) + field.mul(r1, h1);
        }
        Batched(hashes)
    }
}

impl Sink for PolynomialHashes {
    /// Lifts the list to the full degree on the way, which is Deg2To3 (Fig. 6.21) for any degrees.
    fn absorb(&mut self, _: &'static str, constraints: &Values) {
        let constraints = constraints.in_full();
        let (field, len) = (constraints.field, constraints.len());
        let lift =
            self.degree.checked_sub(constraints.degree()).expect("the degree is as declared");
        for (p, hashes) in self.planes.iter_mut().enumerate() {
            for (hash, point) in hashes.iter_mut().zip(&self.points) {
                *hash = match constraints.role {
                    // The hash is linear, so one product with `Δ^lift` serves the whole list.
                    Role::Verifier { delta } => {
                        let own = point.extend(Element::ZERO, constraints.plane(0));
                        point.skip(*hash, len) + field.mul(own, power(field, delta, lift))
                    }
                    // `X^lift` moves each plane up, and leaves zeros below.
                    _ if p < lift => point.skip(*hash, len),
                    _ => point.extend(*hash, constraints.plane(p - lift)),
                };
            }
        }
    }
}
