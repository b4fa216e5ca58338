//! The linear parts of the cipher: the bytes on either side of the S-boxes, whose bits are sums of
//! witness bits and public ones. Figures are those of FAEST v2.0, and all versions share them.
//!
//! Each list of states covers every stage of every block, in that order.

use alloc::{vec, vec::Vec};
use core::iter::repeat_n;

use mpcith_symmetric::rijndael::{KeyStep, Schedules, shift_rows_source};
use mpcith_voleith::{Constraints, Values};

use super::Aes;
use super::views::{AFFINE_CONSTANT, Form};

/// The input and the output of the function.
#[derive(Clone, Copy)]
pub(super) enum Ends<'a> {
    Public(&'a [u8], &'a [u8]),
    /// As bits. Not for Even-Mansour, whose input is the cipher's key.
    Committed(&'a Values, &'a Values),
}

/// What the witness and the public key say of the cipher, in one form.
pub(super) struct Cipher<'a> {
    aes: &'a Aes,
    form: Form,
    round_keys: Values,
    /// Each block before the first round key, and after the last.
    inputs: Values,
    outputs: Values,
    /// For each block, the state that ends each stage but the last.
    states: Values,
}

impl<'a> Cipher<'a> {
    /// OWFConstraints (Fig. 6.22), steps 7 to 15, 19 and 20, with the round keys of step 16.
    pub fn new(aes: &'a Aes, form: Form, ends: Ends, w: &Values, cs: &Constraints) -> Self {
        let (witness, width) = (form.of_bits(cs, w), form.width());
        let key_part = witness.slice(0..width * aes.key_part_len());
        let (round_keys, inputs, outputs) = match ends {
            // Steps 8 to 11. The key part is the secret block alone.
            Ends::Public(x, y) if aes.even_mansour => {
                let schedule = Schedules::new(cs.field().backend(), x, aes.key_len, aes.key_len);
                let round_keys = form.public(cs, schedule.cipher(0).round_keys());
                (round_keys, key_part.clone(), form.plus(cs, key_part, y))
            }
            // Steps 13 to 15, and 20.
            Ends::Public(x, y) => (
                key_exp_fwd(aes, form, key_part),
                form.public(cs, &aes.plaintext(x)),
                form.public(cs, y),
            ),
            Ends::Committed(x, y) => (
                key_exp_fwd(aes, form, key_part),
                form.of_bits(cs, x).into_owned(),
                form.of_bits(cs, y).into_owned(),
            ),
        };
        // Step 19, and step 28 of EncCstrnts (Fig. 6.20).
        let committed = aes.each_stage().filter(|&(_, stage)| stage + 1 < aes.stages());
        let starts = committed.map(|(block, stage)| width * aes.state_start(block, stage));
        let states = witness.pieces(width * aes.block_len(), starts);
        Self { aes, form, round_keys, inputs, outputs, states }
    }

    /// The states with these numbers in a list of them.
    fn pick(&self, states: &Values, numbers: impl Iterator<Item = usize>) -> Values {
        let len = self.form.width() * self.aes.block_len();
        states.pieces(len, numbers.map(|number| number * len))
    }

    /// The round key `offset` rounds into each stage.
    fn stage_keys(&self, offset: usize) -> Values {
        let round = |(_, stage)| stage * self.aes.rounds_per_stage() + offset;
        self.pick(&self.round_keys, self.aes.each_stage().map(round))
    }

    fn plus_affine_constant(&self, cs: &Constraints, bytes: Values) -> Values {
        let constants = vec![AFFINE_CONSTANT; bytes.len() / self.form.width()];
        self.form.plus(cs, bytes, &constants)
    }

    /// The inputs to the S-boxes of the key schedule: for each word that comes from them, the word
    /// before, after RotWord where that applies. KeyExpCstrnts (Fig. 6.18), steps 5 to 12.
    pub fn key_schedule_inputs(&self) -> Values {
        let width = self.form.width();
        let word_before = |(i, step): (usize, KeyStep)| {
            let rotation = usize::from(matches!(step, KeyStep::Rotate(_)));
            (0..4).map(move |r| width * (4 * (i - 1) + (r + rotation) % 4))
        };
        self.round_keys.pieces(width, self.aes.boxed_words().flat_map(word_before))
    }

    /// FAEST.KeyExpBkwd (Fig. 6.17): the outputs of those S-boxes. Of InverseAffine in step 11 only
    /// the constant is done, since a backward view does the rest.
    pub fn key_exp_bkwd(&self, cs: &Constraints) -> Values {
        let (boxed, len) = (self.aes.boxed_words(), 4 * self.form.width());
        // Step 7: word `i` less word `i - N_k`.
        let words =
            |back: usize| self.round_keys.pieces(len, boxed.clone().map(|(i, _)| len * (i - back)));
        let outputs = words(0) + words(self.aes.key_words());
        // Steps 8 to 11.
        let constant = |(_, step)| {
            let round_constant = if let KeyStep::Rotate(constant) = step { constant } else { 0 };
            [round_constant, 0, 0, 0].map(|byte| byte ^ AFFINE_CONSTANT)
        };
        let constants: Vec<_> = boxed.clone().flat_map(constant).collect();
        self.form.plus(cs, outputs, &constants)
    }

    /// The inputs to each stage's first S-boxes. EncCstrnts (Fig. 6.20), step 1 for a block's first
    /// stage and steps 40 and 41 for the others; in FAEST v1, EncFwd.
    pub fn first_inputs(&self, cs: &Constraints) -> Values {
        let aes = self.aes;
        let states = Values::concat(&[&self.inputs, &self.form.mix_columns(cs, &self.states)]);
        let before = |(block, stage): (usize, usize)| match stage {
            0 => block,
            _ => aes.blocks() + block * (aes.stages() - 1) + stage - 1,
        };
        // AddRoundKey (Fig. 6.14).
        self.pick(&states, aes.each_stage().map(before)) + self.stage_keys(0)
    }

    /// The round key between a stage's two rounds, plus `ζ_8`. SBoxAffine would add that to every
    /// byte before ShiftRows and MixColumns, which leave a state of equal bytes as it is.
    pub fn middle_keys(&self, cs: &Constraints) -> Values {
        self.plus_affine_constant(cs, self.stage_keys(1))
    }

    /// The outputs of each stage's last S-boxes, ready for a backward view. EncCstrnts (Fig. 6.20),
    /// steps 24 to 30; in FAEST v1, EncBkwd.
    pub fn last_outputs(&self, cs: &Constraints) -> Values {
        let (aes, len, width) = (self.aes, self.aes.block_len(), self.form.width());
        // Steps 24 to 28: `s̃` is in the witness, or is the output less the last round key.
        let last_keys = self.pick(&self.round_keys, repeat_n(aes.rounds(), aes.blocks()));
        let shifted = Values::concat(&[&self.states, &(last_keys + &self.outputs)]);
        let committed = aes.stages() - 1;
        let after = |(block, stage): (usize, usize)| match stage < committed {
            true => block * committed + stage,
            false => aes.blocks() * committed + block,
        };

        // Step 29: ZK.InverseShiftRows (Fig. 6.13), while the states are put in order.
        let mut unshifted = [0; 32];
        (0..len).for_each(|i| unshifted[shift_rows_source(len, i)] = i);
        let bytes = |state: usize| unshifted[..len].iter().map(move |i| width * (state * len + i));
        let outputs = shifted.pieces(width, aes.each_stage().map(after).flat_map(bytes));

        // The constant of step 30.
        self.plus_affine_constant(cs, outputs)
    }
}

/// FAEST.KeyExpFwd (Fig. 6.16): the round keys, from the key part of the witness.
fn key_exp_fwd(aes: &Aes, form: Form, key_part: Values) -> Values {
    let (key_words, words, len) = (aes.key_words(), 4 * (aes.rounds() + 1), 4 * form.width());
    let is_sum = |&i: &usize| i >= key_words && KeyStep::at(i, key_words) == KeyStep::Copy;

    // Steps 2 and 6: the committed words go to their places, and a zero word to every other.
    let zero_and_committed = Values::concat(&[key_part.zeros(len), key_part]);
    let mut committed = (len..).step_by(len);
    let start = |i: usize| if is_sum(&i) { Some(0) } else { committed.next() };
    let placed = zero_and_committed.pieces(len, (0..words).filter_map(start));

    // Step 10: word `i` gets the words `i - 1` and `i - N_k`, in rising order.
    let sums = (0..words).filter(is_sum);
    let steps: Vec<_> = sums.flat_map(|i| [[i, i - 1], [i, i - key_words]]).collect();
    placed.accumulate(len, &steps)
}
