//! What a signature scheme of this kind rests on.

use mpcith_field::Secret;
use mpcith_field::gf2::Field;
use mpcith_voleith::{Constraints, Values};

use crate::algorithm::Coins;

/// The lengths of a function's strings in bytes, and the degree of its constraints.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dimensions {
    pub input: usize,
    pub key: usize,
    pub output: usize,
    pub witness: usize,
    pub degree: usize,
}

/// A function of a public input and a secret key, with the constraints that prove it.
pub(crate) trait OneWayFunction: Sync {
    fn dimensions(&self) -> Dimensions;

    /// Draws a candidate for `input ‖ key`.
    fn draw(&self, coins: Coins<'_>, secret_key: &mut [u8]) {
        coins(secret_key);
    }

    /// Writes the output and gives the witness, unless the key is one that cannot be proved.
    fn evaluate(&self, field: Field, input: &[u8], key: &[u8], output: &mut [u8])
    -> Option<Secret>;

    fn constrain(&self, input: &[u8], output: &[u8], witness: &Values, cs: &mut Constraints);
}
