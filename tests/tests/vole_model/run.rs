//! What a model's signer hands back, so that a difference can be traced to a step.

use mpcith_tests::trace::Steps;

use crate::field::{Gf, Poly};

/// The fields of a signature, in the order in which a signer computes them.
const FIELDS: [&str; 9] = ["iv", "c", "c_mult", "ũ", "d", "ã", "ctr", "chall3", "opening"];

pub struct Run {
    pub public_key: Vec<u8>,
    /// The signature's fields, in the order in which it has them.
    pub fields: Vec<(&'static str, Vec<u8>)>,
    /// The values on the way, under the names that the traces give them.
    pub steps: Steps,
}

impl Run {
    pub fn signature(&self) -> Vec<u8> {
        self.fields.iter().flat_map(|(_, bytes)| bytes).copied().collect()
    }

    /// The field of `signature` that was the first to be computed differently.
    pub fn first_difference(&self, mut signature: &[u8]) -> Option<&'static str> {
        if signature.len() != self.signature().len() {
            return Some("length");
        }
        let differs =
            |(_, ours): &&(_, Vec<u8>)| signature.split_off(..ours.len()) != Some(&ours[..]);
        let names = self.fields.iter().filter(differs).map(|(name, _)| *name);
        names.min_by_key(|name| FIELDS.iter().position(|field| field == name).unwrap())
    }
}

/// Field elements as a trace has them.
pub fn in_hex(elements: &[Gf]) -> Vec<String> {
    elements.iter().map(|element| hex::encode(element.to_bytes())).collect()
}

/// Notes each constraint's coefficients at the proof's degree, but for the top one.
pub fn note_constraints(steps: &mut Steps, constraints: &[Poly], degree: usize) {
    steps.value("constraint_count", constraints.len());
    for (i, constraint) in constraints.iter().enumerate() {
        steps.value(&format!("constraints/{i}"), in_hex(&constraint.lift(degree).0[..degree]));
    }
}
