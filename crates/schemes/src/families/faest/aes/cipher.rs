//! The linear parts of the cipher: the bytes on either side of the S-boxes, whose bits are sums of
//! witness bits and public ones. Figures are those of FAEST v2.0, and all versions share them.
//!
//! No S-box waits for another, so each list covers a batch of them: some stages of a block, or some
//! words of the key schedule. Where memory allows, that is all of them.

use alloc::{borrow::Cow, vec, vec::Vec};
use core::ops::Range;

use mpcith_field::budget;
use mpcith_symmetric::rijndael::{KeyStep, Schedules, shift_rows_source};
use mpcith_voleith::{Constraints, Values};

use super::Aes;
use super::views::{AFFINE_CONSTANT, Form};

/// The most stages in a batch. A block has up to 14.
const STAGES: usize = budget::choose(14, 1);

/// The input and the output of the function.
#[derive(Clone, Copy)]
pub(super) enum Ends<'a> {
    Public(&'a [u8], &'a [u8]),
    /// As bits. Not for Even-Mansour, whose input is the cipher's key.
    Committed(&'a Values, &'a Values),
}

/// A batch of consecutive stages of one block.
pub(super) struct Stages {
    pub block: usize,
    pub range: Range<usize>,
}

/// A batch of the key schedule's words that come from S-boxes, each with its step.
pub(super) struct BoxedWords(Vec<(usize, KeyStep)>);

impl Aes {
    /// Every stage of every block, in order.
    pub(super) fn batches_of_stages(&self) -> impl Iterator<Item = Stages> {
        let firsts = self.each_stage().filter(|(_, stage)| stage.is_multiple_of(STAGES));
        firsts
            .map(|(block, first)| Stages { block, range: first..self.stages().min(first + STAGES) })
    }

    /// [`Self::boxed_words`], with as many S-boxes in a batch as stages would have. Even-Mansour has
    /// none.
    pub(super) fn batches_of_words(&self) -> impl Iterator<Item = BoxedWords> {
        let mut words = self.boxed_words();
        let batches = core::iter::repeat_with(move || words.by_ref().take(4 * STAGES).collect());
        batches.map(BoxedWords).take_while(|batch| !batch.0.is_empty())
    }
}

/// What the witness and the public key say of the cipher, in one form.
pub(super) struct Cipher<'a> {
    aes: &'a Aes,
    form: Form,
    ends: Ends<'a>,
    witness: Cow<'a, Values>,
    /// Even-Mansour's round keys.
    public_keys: Option<Schedules>,
    /// Or else each word of the key schedule, as in [`key_exp_fwd`].
    key_words: Vec<u32>,
}

impl<'a> Cipher<'a> {
    /// OWFConstraints (Fig. 6.22), with the round keys of steps 8 and 16.
    pub fn new(aes: &'a Aes, form: Form, ends: Ends<'a>, w: &'a Values, cs: &Constraints) -> Self {
        let (public_keys, key_words) = match ends {
            Ends::Public(x, _) if aes.even_mansour => {
                (Some(Schedules::new(cs.field().backend(), x, aes.key_len, aes.key_len)), vec![])
            }
            _ => (None, key_exp_fwd(aes)),
        };
        Self { aes, form, ends, witness: form.of_bits(cs, w), public_keys, key_words }
    }

    /// The inputs to the S-boxes of the key schedule: for each word that comes from them, the word
    /// before, after RotWord where that applies. KeyExpCstrnts (Fig. 6.18), steps 5 to 12.
    pub fn key_schedule_inputs(&self, BoxedWords(words): &BoxedWords) -> Values {
        let before = self.sums_of_words(words.iter().map(|(i, _)| self.key_words[i - 1]));
        let width = self.form.width();
        let rotated = |(n, (_, step)): (usize, &(usize, KeyStep))| {
            let rotation = usize::from(matches!(step, KeyStep::Rotate(_)));
            (0..4).map(move |r| width * (4 * n + (r + rotation) % 4))
        };
        before.pieces(width, words.iter().enumerate().flat_map(rotated))
    }

    /// FAEST.KeyExpBkwd (Fig. 6.17): the outputs of those S-boxes. Of InverseAffine in step 11 only
    /// the constant is done, since a backward view does the rest.
    pub fn key_exp_bkwd(&self, BoxedWords(words): &BoxedWords, cs: &Constraints) -> Values {
        // Step 7: word `i` less word `i - N_k`.
        let difference = |i: usize| self.key_words[i] ^ self.key_words[i - self.aes.key_words()];
        let outputs = self.sums_of_words(words.iter().map(|&(i, _)| difference(i)));
        // Steps 8 to 11.
        let constant = |&(_, step)| {
            let round_constant = if let KeyStep::Rotate(constant) = step { constant } else { 0 };
            [round_constant, 0, 0, 0].map(|byte| byte ^ AFFINE_CONSTANT)
        };
        self.form.plus(cs, outputs, &words.iter().flat_map(constant).collect::<Vec<_>>())
    }

    /// The inputs to each stage's first S-boxes. EncCstrnts (Fig. 6.20), step 1 for a block's first
    /// stage and steps 40 and 41 for the others; in FAEST v1, EncFwd.
    pub fn first_inputs(&self, stages: &Stages, cs: &Constraints) -> Values {
        let Stages { block, range } = stages;
        let before = self.states(*block, range.start.saturating_sub(1)..range.end - 1);
        let mut states = self.form.mix_columns(cs, &before);
        if range.start == 0 {
            states = Values::concat(&[self.input(*block, cs), states]);
        }
        self.add_round_keys(states, self.rounds(stages, 0), cs)
    }

    /// The round key between a stage's two rounds, plus `ζ_8`. SBoxAffine would add that to every
    /// byte before ShiftRows and MixColumns, which leave a state of equal bytes as it is.
    pub fn middle_keys(&self, stages: &Stages, cs: &Constraints) -> Values {
        let zeros = self.witness.zeros(stages.range.len() * self.state_len());
        self.plus_affine_constant(cs, self.add_round_keys(zeros, self.rounds(stages, 1), cs))
    }

    /// The outputs of each stage's last S-boxes, ready for a backward view. EncCstrnts (Fig. 6.20),
    /// steps 24 to 30; in FAEST v1, EncBkwd.
    pub fn last_outputs(&self, Stages { block, range }: &Stages, cs: &Constraints) -> Values {
        let (aes, len, width) = (self.aes, self.aes.block_len(), self.form.width());
        // Steps 24 to 28: `s̃` is in the witness, or is the output less the last round key.
        let mut shifted = self.states(*block, range.start..range.end.min(aes.stages() - 1));
        if range.end == aes.stages() {
            let last = self.add_round_keys(self.output(*block, cs), [aes.rounds()].into_iter(), cs);
            shifted = Values::concat(&[shifted, last]);
        }

        // Step 29: ZK.InverseShiftRows (Fig. 6.13).
        let mut unshifted = [0; 32];
        (0..len).for_each(|i| unshifted[shift_rows_source(len, i)] = i);
        let bytes = |state: usize| unshifted[..len].iter().map(move |i| width * (state * len + i));
        let outputs = shifted.pieces(width, (0..range.len()).flat_map(bytes));

        // The constant of step 30.
        self.plus_affine_constant(cs, outputs)
    }

    /// A block before the first round key. OWFConstraints (Fig. 6.22), steps 9 to 14 and 20.
    fn input(&self, block: usize, cs: &Constraints) -> Values {
        match self.ends {
            // The witness starts with the secret block.
            _ if self.aes.even_mansour => self.block_of(&self.witness, 0),
            Ends::Public(x, _) => self.form.public(cs, &self.aes.plaintext(x)[16 * block..][..16]),
            Ends::Committed(x, _) => self.block_of(&self.form.of_bits(cs, x), block),
        }
    }

    /// A block after the last round key, from the same steps.
    fn output(&self, block: usize, cs: &Constraints) -> Values {
        match self.ends {
            Ends::Public(_, y) if self.aes.even_mansour => self.form.plus(cs, self.input(0, cs), y),
            Ends::Public(_, y) => self.form.public(cs, &y[16 * block..][..16]),
            Ends::Committed(_, y) => self.block_of(&self.form.of_bits(cs, y), block),
        }
    }

    /// The committed states that end these stages. Step 19, and step 28 of EncCstrnts (Fig. 6.20).
    fn states(&self, block: usize, stages: Range<usize>) -> Values {
        let starts = stages.map(|stage| self.form.width() * self.aes.state_start(block, stage));
        self.witness.pieces(self.state_len(), starts)
    }

    /// The round that is `offset` into each stage.
    fn rounds(&self, stages: &Stages, offset: usize) -> impl Iterator<Item = usize> {
        stages.range.clone().map(move |stage| stage * self.aes.rounds_per_stage() + offset)
    }

    /// AddRoundKey (Fig. 6.14), with a round for each state.
    fn add_round_keys(
        &self,
        states: Values,
        rounds: impl Iterator<Item = usize>,
        cs: &Constraints,
    ) -> Values {
        let Some(schedule) = &self.public_keys else {
            let words = rounds.flat_map(|round| &self.key_words[4 * round..][..4]);
            return states + self.sums_of_words(words.copied());
        };
        let (cipher, len) = (schedule.cipher(0), self.aes.block_len());
        let keys: Vec<_> = rounds.map(|round| &cipher.round_keys()[round * len..][..len]).collect();
        self.form.plus(cs, states, &keys.concat())
    }

    /// For each mask, the sum of the witness's words that it names.
    fn sums_of_words(&self, masks: impl Iterator<Item = u32>) -> Values {
        self.witness.sums_of_first(4 * self.form.width(), &masks.collect::<Vec<_>>())
    }

    fn plus_affine_constant(&self, cs: &Constraints, bytes: Values) -> Values {
        let constants = vec![AFFINE_CONSTANT; bytes.len() / self.form.width()];
        self.form.plus(cs, bytes, &constants)
    }

    fn block_of(&self, blocks: &Values, block: usize) -> Values {
        blocks.slice(block * self.state_len()..(block + 1) * self.state_len())
    }

    /// The values of one state.
    fn state_len(&self) -> usize {
        self.form.width() * self.aes.block_len()
    }
}

/// FAEST.KeyExpFwd (Fig. 6.16). Each word of the key schedule is a sum of the first words of the
/// witness, and has bit `n` set here if word `n` is among them.
fn key_exp_fwd(aes: &Aes) -> Vec<u32> {
    let (key_words, mut committed) = (aes.key_words(), 0);
    let mut words = vec![0; 4 * (aes.rounds() + 1)];
    for i in 0..words.len() {
        if i >= key_words && KeyStep::at(i, key_words) == KeyStep::Copy {
            // Step 10.
            words[i] = words[i - 1] ^ words[i - key_words];
        } else {
            // Steps 2 and 6.
            words[i] = 1 << committed;
            committed += 1;
        }
    }
    words
}
