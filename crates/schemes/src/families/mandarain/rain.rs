//! Rain (Dobraunig, Kales, Rechberger, Schofnegger and Zaverucha, CCS 2022), over GF(2^λ), as
//! "One Tree to Rule Them All" gives it in §2.1.1 and Fig. 2, and proves it in §4.1:
//!
//! `s_1 = input + key + c_1`, `t_i = 1/s_i`, `s_(i+1) = M_i·t_i + key + c_(i+1)`, `output = t_r + key`.
//!
//! The witness is `key ‖ t_1 ‖ ... ‖ t_(r-1)`, and round `i` has the constraint `s_i·t_i = 1`. So a key
//! for which some `s_i` is zero cannot be proved.

use alloc::{vec, vec::Vec};

use mpcith_field::gf2::{Element, Field};
use mpcith_field::{Secret, ct};
use mpcith_voleith::{Constraints, Values};
use subtle::{Choice, ConstantTimeEq};

use super::constants::Constants;
use crate::families::faest::{Dimensions, OneWayFunction};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Rain {
    pub lambda: usize,
    /// 3 or 4.
    pub rounds: usize,
}

impl OneWayFunction for Rain {
    fn dimensions(&self) -> Dimensions {
        let size = self.lambda / 8;
        Dimensions { input: size, key: size, output: size, witness: self.rounds * size, degree: 2 }
    }

    fn evaluate(
        &self,
        field: Field,
        input: &[u8],
        key: &[u8],
        output: &mut [u8],
    ) -> Option<Secret> {
        let (constants, size) = (Constants::get(field, self.rounds), field.size());
        // `key ‖ t_1 ‖ ... ‖ t_r`, of which the last is cut off below.
        let mut witness = Secret::zeroed((self.rounds + 1) * size);
        witness[..size].copy_from_slice(key);

        let (key, mut state) = (field.decode(key), field.decode(input));
        let mut has_zero = Choice::from(0);
        for (round, t) in witness.chunks_exact_mut(size).skip(1).enumerate() {
            let s = state + key + constants.round_constants[round];
            has_zero |= field.encode(&s).ct_eq(field.encode(&Element::ZERO));
            state = field.invert(s);
            t.copy_from_slice(field.encode(&state));
            // The last round has no matrix.
            if let Some(matrix) = constants.matrices.get(round) {
                let (bits, _) = Constraints::plain(field, t);
                state = field.decode(linear_layer(matrix, &bits).plain_encodings());
            }
        }
        output.copy_from_slice(field.encode(&(state + key)));

        witness.truncate(self.rounds * size);
        let reason = "such a key is dropped, and every valid key gives one answer";
        bool::from(ct::declassify(!has_zero, reason)).then_some(witness)
    }

    /// Each list has one value for each round.
    fn constrain(&self, input: &[u8], output: &[u8], witness: &Values, cs: &mut Constraints) {
        let (lambda, rounds) = (self.lambda, self.rounds);
        let constants = Constants::get(cs.field(), rounds);
        let words = witness.pack();

        // What enters each round: the input, and then each `M_i·t_i`.
        let mut states: Vec<_> = vec![cs.encoded_constants(input)];
        for (i, matrix) in (1..).zip(&constants.matrices) {
            states.push(linear_layer(matrix, &witness.slice(i * lambda..(i + 1) * lambda)));
        }
        let keys = words.select(vec![0; rounds]);
        let round_constants = cs.constants(constants.round_constants.iter().copied());
        let s = Values::concat(&states) + keys + round_constants;

        // `t_r` is not in the witness, but is `output + key`.
        let last = words.slice(0..1) + cs.encoded_constants(output);
        let t = Values::concat(&[words.slice(1..rounds), last]);

        cs.require_zero("inversion", &(s * t + cs.constants(vec![Element::ONE; rounds])));
    }
}

/// `M·t` as an element, from the bits of `t`: the sum of the columns of `M` whose bits are set.
fn linear_layer(columns: &[u8], bits: &Values) -> Values {
    bits.transform(columns, bits.len())
}
