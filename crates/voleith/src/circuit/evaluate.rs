//! Running a circuit on plain values, which gives the witness and the outputs and checks the
//! requirements.

use alloc::{vec, vec::Vec};

use mpcith_field::bits::bit;
use mpcith_field::{Secret, ct, gf8};

use super::Circuit;
use super::error::Error;
use super::machine::{Machine, Party, Slot, from_byte};
use super::tape::{Op, Step};
use crate::messages::Witness;

/// What a circuit makes of its inputs.
pub struct Evaluation {
    pub witness: Witness,
    /// Joined.
    pub outputs: Vec<u8>,
    /// An error if a requirement fails.
    pub verdict: Result<(), Error>,
}

/// Runs `circuit` on its joined inputs.
pub fn evaluate(circuit: &Circuit, public: &[u8], secret: &[u8]) -> Evaluation {
    let mut plain = Plain {
        secret,
        witness: Secret::zeroed(circuit.witness_len()),
        outputs: vec![0; circuit.outputs.bits as usize / 8],
        has_failed: 0,
        first_failure: 0,
    };
    let Circuit { field, witness: tape, constants, .. } = circuit;
    Machine { field: *field, tape, constants, public }.run(&mut plain);

    ct::declassify_slice(&mut plain.outputs, "the verifier is given the outputs");
    let failure = [plain.has_failed, plain.first_failure];
    let verdict = match ct::declassify(failure, "the error names the first requirement that fails")
    {
        [0, _] => Ok(()),
        [_, name] => Err(Error::Unsatisfied { name: circuit.names[name as usize] }),
    };
    Evaluation { witness: Witness(plain.witness), outputs: plain.outputs, verdict }
}

struct Plain<'a> {
    secret: &'a [u8],
    witness: Secret,
    outputs: Vec<u8>,
    /// All ones once a requirement has failed.
    has_failed: u64,
    /// The number of its name.
    first_failure: u64,
}

impl Party for Plain<'_> {
    const HAS_POLYNOMIALS: bool = false;

    #[inline(always)]
    fn step<const L: usize>(&mut self, step: &Step, slots: &[Slot<L>]) {
        let (a, b) = (|| slots[step.a as usize].get(), step.b as usize);
        let set = |byte| slots[step.to as usize].set(from_byte(byte));
        match step.op {
            Op::And => {
                let (a, b) = (a(), slots[b].get());
                slots[step.to as usize].set(core::array::from_fn(|i| a[i] & b[i]));
            }
            Op::Store => self.witness[b / 8] |= a()[0] << (b % 8),
            Op::Output => self.outputs[b / 8] |= a()[0] << (b % 8),
            Op::Secret => set(bit(self.secret, b)),
            Op::Extract => set(bit(&a(), b)),
            Op::Inverse => set(gf8::invert(a()[0])),
            Op::InverseNorm => set(gf8::invert(gf8::mul(a()[0], gf8::frobenius(a()[0], 4)))),
            Op::Zero => {
                let any = a().iter().fold(0, |any, byte| any | byte);
                let fails = ct::mask((any | any.wrapping_neg()) >> 7);
                self.first_failure |= b as u64 & fails & !self.has_failed;
                self.has_failed |= fails;
            }
            _ => unreachable!("the step is among the constraints"),
        }
    }
}
