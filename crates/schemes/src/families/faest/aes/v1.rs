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
    if !aes.even_mansour {
        cs.require_zero("key schedule", &key_exp_cstrnts(&forward, &backward, cs));
    }
    cs.require_zero("round", &enc_cstrnts(&forward, &backward, cs));
}

/// KeyExpCstrnts (Fig. 6.4).
fn key_exp_cstrnts(forward: &Cipher, backward: &Cipher, cs: &Constraints) -> Values {
    product_less_one(forward.key_schedule_inputs(), backward.key_exp_bkwd(cs), cs)
}

/// EncCstrnts (Figs. 6.8 and 7.4), for every block: EncFwd's `s` against EncBkwd's `s̄`.
fn enc_cstrnts(forward: &Cipher, backward: &Cipher, cs: &Constraints) -> Values {
    product_less_one(forward.first_inputs(cs), backward.last_outputs(cs), cs)
}

fn product_less_one(a: Values, b: Values, cs: &Constraints) -> Values {
    &a * b + cs.constants(repeat_n(Element::ONE, a.len()))
}
