//! The constraints of FAEST v2.0, §6.6 to §6.8.
//!
//! The text loops over blocks, pairs of rounds and bytes. Every pair of rounds starts from witness
//! bits, so none waits for another. Here each step is therefore one operation on a list that has
//! every byte of a batch of stages, and the constraints are put in the text's order at the end.

use core::array::from_fn;

use mpcith_field::gf8;
use mpcith_voleith::{Constraints, Values};

use super::Aes;
use super::cipher::{Cipher, Ends, Stages};
use super::views::{self, BACKWARD, FORWARD, Form, ZETA};

/// ZK.OWFConstraints (Fig. 6.22). Deg2To3 happens as each list is hashed.
pub(super) fn owf_constraints(aes: &Aes, ends: Ends, w: &Values, cs: &mut Constraints) {
    // Step 5.
    key_space_constraint(w, cs);
    // Steps 7 to 15, and the round keys of step 16.
    let cipher = Cipher::new(aes, Form::Bits, ends, w, cs);
    // Steps 16 and 17.
    key_exp_cstrnts(aes, &cipher, cs);
    // Steps 18 to 22.
    for stages in aes.batches_of_stages() {
        cs.require_zero("round", &enc_cstrnts(aes, &cipher, &stages, w, cs));
    }
}

/// The key's two lowest bits are not both set.
pub(super) fn key_space_constraint(w: &Values, cs: &mut Constraints) {
    cs.require_zero("key space", &(w.slice(0..1) * w.slice(1..2)));
}

/// FAEST.KeyExpCstrnts (Fig. 6.18): two constraints for each S-box of the key schedule.
pub(super) fn key_exp_cstrnts(aes: &Aes, cipher: &Cipher, cs: &mut Constraints) {
    for words in aes.batches_of_words() {
        // Steps 1 and 10 to 13: `k̂` and `k̂_sq`.
        let k = views::take(cs, &cipher.key_schedule_inputs(&words), &FORWARD);
        // Steps 2, 14 and 15: `ŵ` and `ŵ_sq`.
        let w = views::take(cs, &cipher.key_exp_bkwd(&words, cs), &BACKWARD);
        // Steps 19 and 20.
        cs.require_zero("key schedule", &inverse_constraints(k, w));
    }
}

/// ZK.EncCstrnts (Fig. 6.20).
fn enc_cstrnts(
    aes: &Aes,
    cipher: &Cipher,
    stages: &Stages,
    w: &Values,
    cs: &Constraints,
) -> Values {
    // Steps 1, 40 and 41 give `state-bits`, and step 4 their conjugates.
    let state = Conjugates::of_bytes(&cipher.first_inputs(stages, cs));

    // Steps 6 to 14.
    let starts = stages.range.clone().map(|stage| 8 * aes.stage_start(stages.block, stage));
    let norms = w.pieces(8 * aes.norms_len(), starts);
    let inverses = Inverses::new(&state, &inv_norm_to_conjugates(cs, &norms));
    let of_norms = inv_norm_constraints(state, &inverses);

    // Steps 16 and 17. The square is a product of commitments: a view would have the same value, but
    // other coefficients.
    let key = views::state_to_bytes(cs, &cipher.middle_keys(stages, cs));
    let key_squared = &key * &key;

    // Steps 18 to 22: `st_0` and `st_1`, the inputs of the second round's S-boxes and their squares.
    let [boxed, boxed_squared] = inverses.s_box_affine(cs);
    let st = [
        views::shift_rows_and_mix_columns(cs, &boxed, aes.block_len(), false) + key,
        views::shift_rows_and_mix_columns(cs, &boxed_squared, aes.block_len(), true) + key_squared,
    ];

    // Steps 24 to 33: `s` and `s_sq`, their inverses, from the state after the second round.
    let s = views::take(cs, &cipher.last_outputs(stages, cs), &BACKWARD);

    // Steps 36 and 37. Each stage has the constraints of its norms, and then these.
    let of_second_round = inverse_constraints(s, st);
    Values::interleave(&[of_norms, of_second_round], stages.range.len())
}

/// `a²·b - a` and then `a·b² - b`, for each pair of bytes. Both are zero exactly if `b` is the
/// inverse of `a`, or both bytes are zero.
fn inverse_constraints([a, a_squared]: [Values; 2], [b, b_squared]: [Values; 2]) -> Values {
    Values::interleave(&[a_squared * &b + &a, &a * b_squared + b], a.len())
}

/// InvNormConstraints (Fig. 6.19): `y·a²·a^16 - a` for each byte `a` and its inverse norm `y`. The
/// product `y·a^16` is there already, as the inverse of `a`.
fn inv_norm_constraints(a: Conjugates, inverses: &Inverses) -> Values {
    inverses.conjugate(0) * a.conjugate(1) + a.conjugate(0)
}

/// InvNormToConjugates (Fig. 6.6): `y`, `y²`, `y⁴` and `y⁸` from each four bits.
fn inv_norm_to_conjugates(cs: &Constraints, bits: &Values) -> Values {
    /// Step 4. Row `j` has the `2^j`th powers of the basis `1, β, β², β³`.
    const ROWS: [[u8; 4]; 4] = {
        let (mut rows, mut j) = ([[0; 4]; 4], 0);
        while j < 4 {
            let beta = gf8::frobenius(views::BETA, j);
            let square = gf8::mul(beta, beta);
            rows[j] = [1, beta, square, gf8::mul(square, beta)];
            j += 1;
        }
        rows
    };
    views::transform(cs, bits, &ROWS)
}

/// Eight values for each byte `a`, of which value `j` is `a^(2^j)`.
struct Conjugates(Values);

impl Conjugates {
    /// F256/F2.Conjugates (Fig. 6.7).
    fn of_bytes(bits: &Values) -> Self {
        Self(bits.conjugates(&FORWARD))
    }

    /// `a^(2^j)` for each byte.
    fn conjugate(&self, j: usize) -> Values {
        self.0.column(8, j)
    }
}

/// `st'` of Fig. 6.20: the eight conjugates of the inverse of each byte, at degree 2.
///
/// With `y = a^-17`, the inverse of `a` is `a^16·y`, so its conjugate `j` is `a_(j+4)·y_(j mod 4)`.
/// That product is left in the place of `a_(j+4)`, which spares rearranging the conjugates of `a`.
struct Inverses(Values);

impl Inverses {
    /// Step 14, from the four conjugates of each byte's `y`.
    fn new(a: &Conjugates, y: &Values) -> Self {
        let each_four_twice = (0..y.len() / 2).map(|i| i / 2 * 4);
        Self(&a.0 * y.pieces(4, each_four_twice))
    }

    /// Where conjugate `j` is, among the eight values of a byte.
    fn place(j: usize) -> usize {
        (j + 4) % 8
    }

    fn conjugate(&self, j: usize) -> Values {
        self.0.column(8, Self::place(j))
    }

    /// ZK.SBoxAffine (Fig. 6.8), without `sq` and with it. The constant `ζ_8` is left to
    /// [`Cipher::middle_keys`].
    fn s_box_affine(self, cs: &Constraints) -> [Values; 2] {
        let rows: [_; 2] = from_fn(|t| {
            // Step 9: conjugate `j + t` has the weight `ζ_j^(2^t)`.
            let mut row = [0; 8];
            for (j, &zeta) in ZETA.iter().enumerate() {
                row[Self::place(j + t)] = gf8::frobenius(zeta, t);
            }
            row
        });
        views::take(cs, &self.0, &rows)
    }
}
