//! The constraints of FAEST v1.1, §6 and §7: each S-box's input times the inverse that its output
//! implies is one.
//!
//! The text runs KeyExpFwd and EncFwd (Figs. 6.2 and 6.6), and KeyExpBkwd and EncBkwd (Figs. 6.3
//! and 6.7), partly on bits, and combines each byte last. All of that is linear, so here each byte
//! of the witness is combined first, once for each direction, and an eighth of the data goes through
//! the cipher.

use core::iter::repeat_n;

use mpcith_field::gf2::Element;
use mpcith_voleith::{Constraints, Values};

use super::Aes;
use super::cipher::{Cipher, Ends};
use super::views::{BACKWARD, FORWARD, Form};

/// The constraints of AESProve (Fig. 6.9), and of its Even-Mansour form (Fig. 7.5).
pub(super) fn owf_constraints(aes: &Aes, ends: Ends, w: &Values, cs: &mut Constraints) {
    let forward = Cipher::new(aes, Form::View(&FORWARD[0]), ends, w, cs);
    let backward = Cipher::new(aes, Form::View(&BACKWARD[0]), ends, w, cs);
    // KeyExpCstrnts (Fig. 6.4).
    for words in aes.batches_of_words() {
        let (k, k_bar) = (forward.key_schedule_inputs(&words), backward.key_exp_bkwd(&words, cs));
        cs.require_zero("key schedule", &product_less_one(k, k_bar, cs));
    }
    // EncCstrnts (Figs. 6.8 and 7.4): EncFwd's `s` against EncBkwd's `s̄`.
    for stages in aes.batches_of_stages() {
        let (s, s_bar) = (forward.first_inputs(&stages, cs), backward.last_outputs(&stages, cs));
        cs.require_zero("round", &product_less_one(s, s_bar, cs));
    }
}

fn product_less_one(a: Values, b: Values, cs: &Constraints) -> Values {
    &a * b + cs.constants(repeat_n(Element::ONE, a.len()))
}
