//! The constraints of each version, in its order. All stages of all blocks are handled at once.

use alloc::{vec, vec::Vec};

use mpcith_field::gf8;
use mpcith_symmetric::rijndael::{KeyStep, Schedules, shift_rows_source};
use mpcith_voleith::{Constraints, Values};

use super::views::{
    AFFINE_CONSTANT, BETA, CONJUGATES, Views, embed, mix_columns, shift_rows, transform,
};
use super::{Aes, Version};

/// The linear layer of the S-box is `Σ ZETA[j] · x^(2^j)` (FAEST v2.0, Fig. 6.8).
const ZETA: [u8; 8] = [0x05, 0x09, 0xf9, 0x25, 0xf4, 0x01, 0xb5, 0x8f];

/// What the witness and the public key say of the cipher, in all views.
struct Cipher<'a> {
    aes: &'a Aes,
    views: Views,
    round_keys: Values,
    /// Each block before the first round key, and after the last.
    inputs: Values,
    outputs: Values,
    /// For each block, the state that ends each stage but the last.
    states: Values,
}

/// The input and the output of the function.
pub(super) enum Ends<'a> {
    Public(&'a [u8], &'a [u8]),
    /// As bits. Not for Even-Mansour, whose input is the cipher's key.
    Committed(&'a Values, &'a Values),
}

pub(super) fn constrain(aes: &Aes, ends: Ends, bits: &Values, cs: &mut Constraints) {
    let (forward, backward) = match aes.version {
        Version::V1 => (1, 1),
        Version::V2 => (8, 2),
        Version::V3 | Version::D7 => (8, 8),
    };
    let cipher = Cipher::new(aes, Views { forward, backward }, ends, bits, cs);
    if matches!(aes.version, Version::V3 | Version::D7) {
        cs.require_zero("witness bit", &bits.times_successor());
    }
    if aes.has_v2_keys() {
        cs.require_zero("key space", &(bits.slice(0..1) * bits.slice(1..2)));
    }
    if !aes.even_mansour {
        let (inputs, inverses) = cipher.key_schedule_boxes(cs, backward.min(2));
        let constraints = match aes.version {
            Version::V1 => are_inverses(cs, &inputs, &inverses),
            _ => are_inverses_or_zeros(&inputs, &inverses),
        };
        cs.require_zero("key schedule", &constraints);
    }
    let (first, last) = (cipher.first_inputs(cs), cipher.last_inverses(cs));
    let constraints = match aes.version {
        Version::V1 => are_inverses(cs, &first, &last),
        Version::V2 => cipher.stages_by_norms(cs, bits, &first, &last),
        Version::V3 | Version::D7 => cipher.stages_of_degree_7(cs, &first, &last),
    };
    cs.require_zero("round", &constraints);
}

/// `a·b = 1`.
fn are_inverses(cs: &Constraints, a: &Values, b: &Values) -> Values {
    a * b + embed(cs, &vec![1; a.len()])
}

/// `a²·b = a` and then `a·b² = b`, from lists in which each value is followed by its square.
fn are_inverses_or_zeros(a: &Values, b: &Values) -> Values {
    let plain = Values::concat(&[a, b]).select((0..a.len()).map(|i| i / 2 * 2 + i % 2 * a.len()));
    a.select((0..a.len()).map(|i| i ^ 1)) * b + plain
}

impl<'a> Cipher<'a> {
    fn new(aes: &'a Aes, views: Views, ends: Ends, bits: &Values, cs: &Constraints) -> Self {
        let mut key_part = match aes.version {
            Version::V2 => views.of_bits(cs, &without_norms(aes, bits)),
            _ => views.of_bits(cs, bits),
        };
        let states = key_part.split_off(aes.key_part_len() * views.width());
        let outputs = match ends {
            Ends::Public(_, output) => views.of_constants(cs, output),
            Ends::Committed(_, output) => views.of_bits(cs, output),
        };
        if let (true, Ends::Public(input, _)) = (aes.even_mansour, &ends) {
            let schedule = Schedules::new(cs.field().backend(), input, aes.key_len, aes.key_len);
            let round_keys = views.of_constants(cs, schedule.cipher(0).round_keys());
            Self { aes, views, round_keys, outputs: outputs + &key_part, inputs: key_part, states }
        } else {
            let round_keys = expand_key(aes, cs, &key_part, 4 * views.width());
            let inputs = match ends {
                Ends::Public(input, _) => views.of_constants(cs, &aes.plaintext(input)),
                Ends::Committed(input, _) => views.of_bits(cs, input),
            };
            Self { aes, views, round_keys, inputs, outputs, states }
        }
    }

    /// The values of one state.
    fn state_len(&self) -> usize {
        self.aes.block_len() * self.views.width()
    }

    /// The first `width` forward views of the round key `offset` rounds into each stage.
    fn stage_keys(&self, offset: usize, width: usize) -> Values {
        let (aes, state_len) = (self.aes, self.state_len());
        let key = |stage: usize| {
            let start = (stage * aes.rounds_per_stage() + offset) * state_len;
            (start..start + state_len).step_by(self.views.width())
        };
        self.round_keys
            .pieces(width, (0..aes.blocks()).flat_map(|_| (0..aes.stages()).flat_map(key)))
    }

    /// For each S-box of the key schedule, `width` conjugates of its input, and as many of what
    /// should be that input's inverse (Figs. 6.17 and 6.18).
    fn key_schedule_boxes(&self, cs: &Constraints, width: usize) -> (Values, Values) {
        let (mut inputs, mut outputs, mut constants) = (Vec::new(), Vec::new(), Vec::new());
        for (i, step) in self.aes.boxed_words() {
            let (rotation, constant) = if let KeyStep::Rotate(c) = step { (1, c) } else { (0, 0) };
            inputs.extend((0..4).map(|r| 4 * (i - 1) + (r + rotation) % 4));
            outputs.extend(4 * i..4 * i + 4);
            constants.extend([constant, 0, 0, 0].map(|byte| byte ^ AFFINE_CONSTANT));
        }
        let view = |bytes: &[usize], back: usize, first_view: usize| {
            let start = |byte: &usize| (byte - back) * self.views.width() + first_view;
            self.round_keys.pieces(width, bytes.iter().map(start))
        };
        let inverses = view(&outputs, 0, self.views.forward)
            + view(&outputs, self.aes.key_len, self.views.forward)
            + Views { forward: 0, backward: width }.of_constants(cs, &constants);
        (view(&inputs, 0, 0), inverses)
    }

    /// The forward views of the inputs to each stage's first S-boxes.
    fn first_inputs(&self, cs: &Constraints) -> Values {
        let (blocks, stages, forward) = (self.aes.blocks(), self.aes.stages(), self.views.forward);
        let forward_views = |values: &Values| values.columns(self.views.width(), 0..forward);
        let mixed = mix_columns(cs, &forward_views(&self.states), forward);
        let len = self.aes.block_len() * forward;
        let block = |b: usize| {
            [b].into_iter().chain((1..stages).map(move |s| blocks + b * (stages - 1) + s - 1))
        };
        let starts = (0..blocks).flat_map(block).map(|state| state * len);
        Values::concat(&[forward_views(&self.inputs), mixed]).pieces(len, starts)
            + self.stage_keys(0, forward)
    }

    /// The conjugates of what should be the inverses of the inputs to each stage's last S-boxes.
    fn last_inverses(&self, cs: &Constraints) -> Values {
        let (aes, state_len, Views { forward, backward }) =
            (self.aes, self.state_len(), self.views);
        let last_key =
            self.round_keys.pieces(state_len, vec![aes.rounds() * state_len; aes.blocks()]);
        let shifted = Values::concat(&[&self.states, &(last_key + &self.outputs)]);

        let mut unshifted = [0; 32];
        for i in 0..aes.block_len() {
            unshifted[shift_rows_source(aes.block_len(), i)] = i * self.views.width() + forward;
        }
        let committed = aes.stages() - 1;
        let block =
            |b: usize| (b * committed..(b + 1) * committed).chain([aes.blocks() * committed + b]);
        let bytes = |state: usize| {
            unshifted[..aes.block_len()].iter().map(move |at| state * state_len + at)
        };
        let linear = shifted.pieces(backward, (0..aes.blocks()).flat_map(block).flat_map(bytes));
        let constants = vec![AFFINE_CONSTANT; linear.len() / backward];
        linear + Views { forward: 0, backward }.of_constants(cs, &constants)
    }

    /// From the linear part of a stage's first S-boxes, in `width` conjugates, to the inputs of its
    /// second ones, but for the round key.
    fn middle(&self, cs: &Constraints, linear: Values, width: usize) -> Values {
        let constants =
            CONJUGATES[usize::from(AFFINE_CONSTANT)][..width].repeat(linear.len() / width);
        let shifted = shift_rows(&(linear + embed(cs, &constants)), self.aes.block_len(), width);
        mix_columns(cs, &shifted, width)
    }

    /// FAEST v2.0, Fig. 6.20. With the committed `y = a^-17`, the inverse of `a` is `a^16·y`.
    fn stages_by_norms(
        &self,
        cs: &Constraints,
        bits: &Values,
        a: &Values,
        last: &Values,
    ) -> Values {
        const NORM_CONJUGATES: [[u8; 4]; 4] = {
            let (mut rows, mut n) = ([[1; 4]; 4], 0);
            while n < 16 {
                if n % 4 > 0 {
                    rows[n / 4][n % 4] =
                        gf8::mul(rows[n / 4][n % 4 - 1], gf8::frobenius(BETA, n / 4));
                }
                n += 1;
            }
            rows
        };
        let (aes, count) = (self.aes, a.len() / 8);
        let starts = (0..aes.blocks() * aes.stages())
            .map(|n| 8 * aes.stage_start(n / aes.stages(), n % aes.stages()));
        let y = transform(cs, &bits.pieces(8 * aes.norms_len(), starts), &NORM_CONJUGATES);

        // Value `j` of each byte is conjugate `j + 4` of the inverse.
        let inverses = a * y.pieces(4, (0..2 * count).map(|i| i / 2 * 4));
        let norms = inverses.columns(8, 4..5) * a.columns(8, 1..2) + a.columns(8, 0..1);
        let linear_layers = [
            core::array::from_fn(|j| ZETA[(j + 4) % 8]),
            core::array::from_fn::<_, 8, _>(|j| CONJUGATES[usize::from(ZETA[(j + 3) % 8])][1]),
        ];
        // The square of the round key is a product here, although it could be a view.
        let key = self.stage_keys(1, 1);
        let keys = Values::concat(&[&key, &(&key * &key)])
            .select((0..2 * count).map(|i| i / 2 + i % 2 * count));
        let second_inputs = self.middle(cs, transform(cs, &inverses, &linear_layers), 2) + keys;
        let pairs = are_inverses_or_zeros(last, &second_inputs);

        let len = aes.block_len();
        let stage = |at: usize| [at, count + 2 * at, count + 2 * at + len];
        Values::concat(&[norms, pairs]).pieces(len, (0..count).step_by(len).flat_map(stage))
    }

    /// Meets in the middle of each stage: an inverse is the product of the other seven conjugates.
    fn stages_of_degree_7(&self, cs: &Constraints, first: &Values, last: &Values) -> Values {
        let halves = |values: &Values| (values.columns(2, 0..1), values.columns(2, 1..2));
        // Over ever larger groups of conjugates: their product, and the sum over `j` of `ZETA[j]`
        // times their product without conjugate `j`.
        let mut products = first.clone();
        let mut sums = embed(cs, &ZETA.repeat(first.len() / 8));
        for level in 0..3 {
            let ((p0, p1), (s0, s1)) = (halves(&products), halves(&sums));
            sums = s0 * &p1 + s1 * &p0;
            if level < 2 {
                products = p0 * p1;
            }
        }
        let forwards = self.middle(cs, sums, 1) + self.stage_keys(1, 1);

        let pairs = last.columns(8, 1..4) * last.columns(8, 4..7);
        let [a, b, c] = [0, 1, 2].map(|i| pairs.columns(3, i..i + 1));
        forwards + (a * b) * (c * last.columns(8, 7..8))
    }
}

/// FAEST v2's witness, less its norms.
fn without_norms(aes: &Aes, bits: &Values) -> Values {
    let state = |b: usize, stage: usize| {
        let start = aes.stage_start(b, stage) + aes.norms_len();
        (start..start + aes.block_len()).step_by(4)
    };
    let states =
        (0..aes.blocks()).flat_map(|b| (0..aes.stages() - 1).flat_map(move |s| state(b, s)));
    bits.pieces(32, (0..aes.key_part_len()).step_by(4).chain(states).map(|byte| 8 * byte))
}

/// KeyExpFwd (Fig. 6.16): the words that are not in the witness are sums of earlier ones.
fn expand_key(aes: &Aes, cs: &Constraints, key_part: &Values, word_len: usize) -> Values {
    let (key_words, words) = (aes.key_len / 4, 4 * (aes.rounds() + 1));
    let is_sum = |&i: &usize| i >= key_words && KeyStep::at(i, key_words) == KeyStep::Copy;
    let sums = (0..words).filter(is_sum);
    let steps: Vec<_> = sums.flat_map(|i| [[i, i - 1], [i, i - key_words]]).collect();
    // A sum starts from zeros, which follow the committed words.
    let padded = Values::concat(&[key_part, &embed(cs, &vec![0; word_len])]);
    let mut committed = (0..).step_by(word_len);
    let start = |i: usize| if is_sum(&i) { Some(key_part.len()) } else { committed.next() };
    padded.pieces(word_len, (0..words).filter_map(start)).accumulate(word_len, &steps)
}
