//! The constraints of degree 7, which need no norms: those of FAEST v3, and of FAEST-d7 ("One Tree
//! to Rule Them All", §4.3). The algorithms that are named here are FAEST v2.0's.
//!
//! In GF(2^8) the inverse of `a` is `a^254`, the product of the conjugates `a_1` to `a_7`, and that
//! holds for zero too. So each stage goes forwards through its first S-boxes and backwards through
//! its second, and claims that the two meet.

use mpcith_voleith::{Constraints, Values};

use super::Aes;
use super::cipher::{Cipher, Ends, Stages};
use super::constraints::{key_exp_cstrnts, key_space_constraint};
use super::views::{self, BACKWARD, FORWARD, Form, ZETA};

/// What takes the place of OWFConstraints.
pub(super) fn owf_constraints(aes: &Aes, ends: Ends, w: &Values, cs: &mut Constraints) {
    // FAEST v3's VOLE check does not show that the witness is made of bits.
    cs.require_zero("witness bit", &w.times_successor());
    if aes.has_v2_keys() {
        key_space_constraint(w, cs);
    }
    let cipher = Cipher::new(aes, Form::Bits, ends, w, cs);
    key_exp_cstrnts(aes, &cipher, cs);
    // One constraint for each byte of each stage: the input of its second S-box, from either side.
    for stages in aes.batches_of_stages() {
        let difference = forwards(aes, &cipher, &stages, cs) + backwards(&cipher, &stages, cs);
        cs.require_zero("round", &difference);
    }
}

/// The first round of each stage, but for AddRoundKey.
fn forwards(aes: &Aes, cipher: &Cipher, stages: &Stages, cs: &Constraints) -> Values {
    let boxed = s_box(cs, &views::all(&cipher.first_inputs(stages, cs), &FORWARD));
    views::shift_rows_and_mix_columns(cs, &boxed, aes.block_len(), false)
}

/// The same bytes, by undoing the second round's inversion and the AddRoundKey before it.
fn backwards(cipher: &Cipher, stages: &Stages, cs: &Constraints) -> Values {
    let [_, b1, b2, b3, b4, b5, b6, b7] = views::all(&cipher.last_outputs(stages, cs), &BACKWARD);
    let inverse = ((b1 * b2) * (b3 * b4)) * ((b5 * b6) * b7);
    inverse + views::state_to_bytes(cs, &cipher.middle_keys(stages, cs))
}

/// The S-box of each byte from its conjugates `a`, but for the constant `ζ_8`.
///
/// Conjugate `j` of the inverse is the product of all `a_i` but `a_j`, so SBoxAffine (Fig. 6.8) is
/// `Σ_j ζ_j·Π_(i≠j) a_i`. Halving the eight shares the products among its terms.
fn s_box(cs: &Constraints, a: &[Values; 8]) -> Values {
    let two = |j: usize| Span {
        product: &a[j] * &a[j + 1],
        sum: views::scale(cs, &a[j + 1], ZETA[j]) + views::scale(cs, &a[j], ZETA[j + 1]),
    };
    let four = |j: usize| {
        let (low, high) = (two(j), two(j + 2));
        Span { product: &low.product * &high.product, sum: low.sum_with(high) }
    };
    four(0).sum_with(four(4))
}

/// For some of the conjugates: `Π_i a_i`, and `Σ_j ζ_j·Π_(i≠j) a_i`.
struct Span {
    product: Values,
    sum: Values,
}

impl Span {
    /// The sum for the conjugates of both.
    fn sum_with(self, other: Self) -> Values {
        self.sum * other.product + other.sum * self.product
    }
}
