//! ZKHash, which makes one constraint of many.

use mpcith_field::Secret;
use mpcith_field::gf2::{Element, Field, Horner};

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

/// The hash of all constraints at `degree`, without a mask: a prover's `degree` low coefficients,
/// or a verifier's one value at Δ.
pub(crate) fn batch(
    statement: &dyn Statement,
    witness: &Values,
    degree: usize,
    challenge: &[u8],
) -> Secret<Element> {
    let field = witness.field;
    let planes = if matches!(witness.role, Role::Prover) { degree } else { 1 };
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
