//! Rain (Dobraunig, Kales, Rechberger, Schofnegger and Zaverucha, CCS 2022), over GF(2^λ):
//!
//! `s_1 = input + key + c_1`, `t_i = 1/s_i`, `s_(i+1) = M_i·t_i + key + c_(i+1)`, `output = t_r + key`.
//!
//! The witness is `key ‖ t_1 ‖ ... ‖ t_(r-1)`.

use alloc::{vec, vec::Vec};

use mpcith_field::gf2::{Element, Field};
use mpcith_field::{Secret, ct};
use mpcith_voleith::{Constraints, Values};

use super::constants::Constants;
use crate::families::vole::{Dimensions, OneWayFunction};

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
        let mut words = Secret::zeroed((self.rounds + 1) * size);
        words[..size].copy_from_slice(key);
        let (key, mut state, mut invertible) = (field.decode(key), field.decode(input), true);
        for (round, word) in words.chunks_exact_mut(size).skip(1).enumerate() {
            state = field.invert(state + key + constants.round_constants[round]);
            invertible &= state != Element::ZERO;
            word.copy_from_slice(field.encode(&state));
            if let Some(columns) = constants.matrices.get(round) {
                let image = Constraints::plain(field, word).0.transform(columns, self.lambda);
                state = field.decode(image.plain_encodings());
            }
        }
        words.truncate(self.rounds * size);
        output.copy_from_slice(field.encode(&(state + key)));
        ct::declassify(invertible, "such a key is dropped, and every valid key gives one answer")
            .then_some(words)
    }

    fn constrain(&self, input: &[u8], output: &[u8], witness: &Values, cs: &mut Constraints) {
        let (field, rounds) = (cs.field(), self.rounds);
        let constants = Constants::get(field, rounds);
        let words = witness.pack();
        let keys = words.select(vec![0; rounds]);

        let mut before: Vec<_> = vec![cs.encoded_constants(input)];
        for (i, columns) in constants.matrices.iter().enumerate() {
            before.push(
                witness
                    .slice((i + 1) * self.lambda..(i + 2) * self.lambda)
                    .transform(columns, self.lambda),
            );
        }
        let s = Values::concat(&before)
            + keys
            + cs.constants(constants.round_constants.iter().copied());
        let t = Values::concat(&[
            words.slice(1..rounds),
            words.slice(0..1) + cs.encoded_constants(output),
        ]);
        cs.require_zero("inversion", &(s * t + cs.constants(vec![Element::ONE; rounds])));
    }
}
