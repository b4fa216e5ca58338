//! The constraints of each version, in its order. All stages of all blocks are handled at once.

use core::array::from_fn;
use core::iter::repeat_n;

use mpcith_field::gf2::Element;
use mpcith_field::gf8;
use mpcith_voleith::{Constraints, Values, join};

use super::cipher::{Cipher, Ends};
use super::views::{BACKWARD, BETA, FORWARD, Form, scale, shift_and_mix, transform, views};
use super::{Aes, Version};

/// The linear layer of the S-box is `Σ ZETA[j] · x^(2^j)` (FAEST v2.0, Fig. 6.8).
const ZETA: [u8; 8] = [0x05, 0x09, 0xf9, 0x25, 0xf4, 0x01, 0xb5, 0x8f];

/// Row `j` has conjugate `j` of each element of the norms' basis.
const NORM_CONJUGATES: [[u8; 4]; 4] = {
    let (mut rows, mut n) = ([[1; 4]; 4], 0);
    while n < 16 {
        if n % 4 > 0 {
            rows[n / 4][n % 4] = gf8::mul(rows[n / 4][n % 4 - 1], gf8::frobenius(BETA, n / 4));
        }
        n += 1;
    }
    rows
};

pub(super) fn constrain(aes: &Aes, ends: Ends, witness: &Values, cs: &mut Constraints) {
    if aes.version == Version::V1 {
        return constrain_v1(aes, ends, witness, cs);
    }
    if aes.version != Version::V2 {
        cs.require_zero("witness bit", &witness.times_successor());
    }
    if aes.has_v2_keys() {
        cs.require_zero("key space", &(witness.slice(0..1) * witness.slice(1..2)));
    }
    let cipher = Cipher::new(aes, Form::Bits, ends, witness, cs);
    if !aes.even_mansour {
        let inputs = views(cs, &cipher.key_schedule_inputs(), &FORWARD);
        let inverses = views(cs, &cipher.key_schedule_outputs(cs), &BACKWARD);
        cs.require_zero("key schedule", &are_inverses_or_zeros(inputs, inverses));
    }
    let constraints = match aes.version {
        Version::V2 => stages_by_norms(aes, &cipher, witness, cs),
        _ => stages_of_degree_7(aes, &cipher, cs),
    };
    cs.require_zero("round", &constraints);
}

/// FAEST v1.1, §6: each S-box's input times the inverse that its output implies is one.
fn constrain_v1(aes: &Aes, ends: Ends, witness: &Values, cs: &mut Constraints) {
    let [forward, backward] =
        [&FORWARD[0], &BACKWARD[0]].map(|row| Cipher::new(aes, Form::View(row), ends, witness, cs));
    let are_inverses = |cs: &Constraints, a: Values, b: Values| {
        &a * b + cs.constants(repeat_n(Element::ONE, a.len()))
    };
    if !aes.even_mansour {
        let (inputs, inverses) = (forward.key_schedule_inputs(), backward.key_schedule_outputs(cs));
        cs.require_zero("key schedule", &are_inverses(cs, inputs, inverses));
    }
    let constraints = are_inverses(cs, forward.first_inputs(cs), backward.last_outputs(cs));
    cs.require_zero("round", &constraints);
}

/// `a²·b = a` and then `a·b² = b`, for each pair.
fn are_inverses_or_zeros([a, a_squared]: [Values; 2], [b, b_squared]: [Values; 2]) -> Values {
    Values::interleave(&[a_squared * &b + &a, &a * b_squared + b], a.len())
}

/// FAEST v2.0, Fig. 6.20. With the committed `y = a^-17`, the inverse of `a` is `a^16·y`.
fn stages_by_norms(aes: &Aes, cipher: &Cipher, witness: &Values, cs: &Constraints) -> Values {
    let a = transform(cs, &cipher.first_inputs(cs), &FORWARD);
    let starts = aes.each_stage().map(|(block, stage)| 8 * aes.stage_start(block, stage));
    let y = transform(cs, &witness.pieces(8 * aes.norms_len(), starts), &NORM_CONJUGATES);

    // Value `j` of each byte is conjugate `j + 4` of the inverse.
    let inverses = &a * y.pieces(4, (0..a.len() / 4).map(|i| i / 2 * 4));
    let norms = inverses.column(8, 4) * a.column(8, 1) + a.column(8, 0);
    let layers: [_; 2] = from_fn(|c| from_fn(|j| gf8::frobenius(ZETA[(j + 4 - c) % 8], c)));
    let [outputs, squares] = views(cs, &inverses, &layers);
    // The square of the round key is a product here, although it could be a view.
    let key = transform(cs, &cipher.middle_keys(cs), &FORWARD[..1]);
    let second_inputs = [
        shift_and_mix(cs, &outputs, aes.block_len(), 0) + &key,
        shift_and_mix(cs, &squares, aes.block_len(), 1) + &key * &key,
    ];
    let pairs =
        are_inverses_or_zeros(views(cs, &cipher.last_outputs(cs), &BACKWARD), second_inputs);
    Values::interleave(&[norms, pairs], aes.blocks() * aes.stages())
}

/// Meets in the middle of each stage: an inverse is the product of the other seven conjugates.
fn stages_of_degree_7(aes: &Aes, cipher: &Cipher, cs: &Constraints) -> Values {
    let forwards = || {
        let a = views(cs, &cipher.first_inputs(cs), &FORWARD);
        shift_and_mix(cs, &linear_layer_of_inverse(cs, &a), aes.block_len(), 0)
    };
    let backwards = || {
        let [b1, b2, b3, b4, b5, b6, b7] = views(cs, &cipher.last_outputs(cs), &BACKWARD[1..]);
        ((b1 * b2) * (b3 * b4)) * ((b5 * b6) * b7)
            + transform(cs, &cipher.middle_keys(cs), &FORWARD[..1])
    };
    let (forwards, backwards) = join(forwards, backwards);
    forwards + backwards
}

/// The sum over `j` of `ZETA[j]` times the product of the conjugates `a` other than `a[j]`.
fn linear_layer_of_inverse(cs: &Constraints, a: &[Values; 8]) -> Values {
    // Over two, and then four, conjugates from `j` on: their product, and such a sum.
    let two = |j: usize| {
        (&a[j] * &a[j + 1], scale(cs, &a[j + 1], ZETA[j]) + scale(cs, &a[j], ZETA[j + 1]))
    };
    let four = |j: usize| {
        let ((p0, s0), (p1, s1)) = (two(j), two(j + 2));
        (&p0 * &p1, s0 * p1 + s1 * p0)
    };
    let ((p0, s0), (p1, s1)) = join(|| four(0), || four(4));
    let (left, right) = join(|| s0 * p1, || s1 * p0);
    left + right
}
