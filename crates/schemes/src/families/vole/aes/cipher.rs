//! The bytes on either side of the S-boxes, whose bits are sums of witness bits and public ones.
//!
//! Each list covers every stage of every block, in that order.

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
    pub fn new(aes: &'a Aes, form: Form, ends: Ends, bits: &Values, cs: &Constraints) -> Self {
        let (witness, width) = (form.of_bits(cs, bits), form.width());
        let key_part = witness.slice(0..width * aes.key_part_len());
        let (round_keys, inputs, outputs) = match ends {
            Ends::Public(input, output) if aes.even_mansour => {
                let schedule =
                    Schedules::new(cs.field().backend(), input, aes.key_len, aes.key_len);
                let round_keys = form.public(cs, schedule.cipher(0).round_keys());
                (round_keys, key_part.clone(), form.plus(cs, key_part, output))
            }
            Ends::Public(input, output) => (
                expand_key(aes, key_part, witness.zeros(4 * width)),
                form.public(cs, &aes.plaintext(input)),
                form.public(cs, output),
            ),
            Ends::Committed(input, output) => (
                expand_key(aes, key_part, witness.zeros(4 * width)),
                form.of_bits(cs, input).into_owned(),
                form.of_bits(cs, output).into_owned(),
            ),
        };
        let committed = aes.each_stage().filter(|&(_, stage)| stage + 1 < aes.stages());
        let starts =
            committed.map(|(block, stage)| aes.stage_start(block, stage) + aes.norms_len());
        let states = witness.pieces(width * aes.block_len(), starts.map(|byte| width * byte));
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

    /// The inputs to the S-boxes of the key schedule (FAEST v2.0, Fig. 6.18).
    pub fn key_schedule_inputs(&self) -> Values {
        let width = self.form.width();
        let word = |(i, step): (usize, KeyStep)| {
            let rotation = usize::from(matches!(step, KeyStep::Rotate(_)));
            (0..4).map(move |r| width * (4 * (i - 1) + (r + rotation) % 4))
        };
        self.round_keys.pieces(width, self.aes.boxed_words().flat_map(word))
    }

    /// Their outputs, less the affine constant (KeyExpBkwd, Fig. 6.17).
    pub fn key_schedule_outputs(&self, cs: &Constraints) -> Values {
        let (boxed, len) = (self.aes.boxed_words(), 4 * self.form.width());
        let words =
            |back: usize| self.round_keys.pieces(len, boxed.clone().map(|(i, _)| len * (i - back)));
        let constant = |(_, step)| {
            let round_constant = if let KeyStep::Rotate(constant) = step { constant } else { 0 };
            [round_constant, 0, 0, 0].map(|byte| byte ^ AFFINE_CONSTANT)
        };
        let constants: Vec<_> = boxed.clone().flat_map(constant).collect();
        self.form.plus(cs, words(0) + words(self.aes.key_len / 4), &constants)
    }

    /// The inputs to each stage's first S-boxes.
    pub fn first_inputs(&self, cs: &Constraints) -> Values {
        let aes = self.aes;
        let states = Values::concat(&[&self.inputs, &self.form.mix_columns(cs, &self.states)]);
        let before = |(block, stage): (usize, usize)| match stage {
            0 => block,
            _ => aes.blocks() + block * (aes.stages() - 1) + stage - 1,
        };
        self.pick(&states, aes.each_stage().map(before)) + self.stage_keys(0)
    }

    /// The round key between a stage's two rounds, plus the affine constant of the S-boxes before
    /// it, which ShiftRows and MixColumns leave as it is.
    pub fn middle_keys(&self, cs: &Constraints) -> Values {
        self.plus_affine_constant(cs, self.stage_keys(1))
    }

    /// The outputs of each stage's last S-boxes, less the affine constant.
    pub fn last_outputs(&self, cs: &Constraints) -> Values {
        let (aes, len, width) = (self.aes, self.aes.block_len(), self.form.width());
        let last_keys = self.pick(&self.round_keys, repeat_n(aes.rounds(), aes.blocks()));
        let shifted = Values::concat(&[&self.states, &(last_keys + &self.outputs)]);

        let mut unshifted = [0; 32];
        (0..len).for_each(|i| unshifted[shift_rows_source(len, i)] = i);
        let committed = aes.stages() - 1;
        let after = |(block, stage): (usize, usize)| match stage < committed {
            true => block * committed + stage,
            false => aes.blocks() * committed + block,
        };
        let bytes = |state: usize| unshifted[..len].iter().map(move |i| width * (state * len + i));
        let outputs = shifted.pieces(width, aes.each_stage().map(after).flat_map(bytes));
        self.plus_affine_constant(cs, outputs)
    }
}

/// KeyExpFwd (FAEST v2.0, Fig. 6.16): the words that are not in the witness are sums of earlier
/// ones, and start as a `zero` word.
fn expand_key(aes: &Aes, key_part: Values, zero: Values) -> Values {
    let (key_words, words, len) = (aes.key_len / 4, 4 * (aes.rounds() + 1), zero.len());
    let is_sum = |&i: &usize| i >= key_words && KeyStep::at(i, key_words) == KeyStep::Copy;
    let sums = (0..words).filter(is_sum);
    let steps: Vec<_> = sums.flat_map(|i| [[i, i - 1], [i, i - key_words]]).collect();
    let mut committed = (len..).step_by(len);
    let start = |i: usize| if is_sum(&i) { Some(0) } else { committed.next() };
    let padded = Values::concat(&[zero, key_part]);
    padded.pieces(len, (0..words).filter_map(start)).accumulate(len, &steps)
}
