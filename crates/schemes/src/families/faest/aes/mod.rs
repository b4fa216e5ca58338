//! AES, and Rijndael in Even-Mansour mode, as FAEST's one-way functions.
//!
//! The rounds are cut into *stages* of one or two. The witness is the key, each word of the key
//! schedule that comes from S-boxes, and for each block the state after the ShiftRows that ends
//! each stage but the last. FAEST v2 puts a 4-bit norm per byte before each stage's state.
//!
//! | File | What it has |
//! |---|---|
//! | `witness` | ExtendWitness |
//! | `constraints`, `v1`, `degree7` | the constraints of FAEST v2, of v1, and of v3 and d7 |
//! | `cipher` | the linear parts of the cipher, which they share |
//! | `views` | bytes in the large field, and the linear layers |

mod cipher;
mod constraints;
mod degree7;
#[cfg(test)]
mod tests;
mod v1;
mod views;
mod witness;

use alloc::vec::Vec;

use mpcith_field::gf2::Field;
use mpcith_field::{Secret, ct};
use mpcith_symmetric::rijndael::{KeyStep, rounds};
use mpcith_voleith::{Constraints, Values};
use subtle::{Choice, ConstantTimeEq};

use self::cipher::Ends;
use super::{Dimensions, OneWayFunction};
use crate::algorithm::Coins;

/// How the S-boxes are proved, and which keys are allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Version {
    /// Degree 2, a round to a stage. No S-box input may be zero.
    V1,
    /// Degree 3, through the norms. The key's two lowest bits are not both set.
    V2,
    /// Degree 7, with v2's keys.
    V3,
    /// Degree 7, with every key.
    D7,
}

/// One of the functions.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Aes {
    version: Version,
    key_len: usize,
    /// The input is the cipher's key and the secret its block, which is added to the result.
    even_mansour: bool,
}

impl Aes {
    pub const fn plain(version: Version, lambda: usize) -> Self {
        Self { version, key_len: lambda / 8, even_mansour: false }
    }

    pub const fn even_mansour(version: Version, lambda: usize) -> Self {
        Self { version, key_len: lambda / 8, even_mansour: true }
    }

    /// [`OneWayFunction::constrain`] for plain AES on blocks of committed bits.
    #[cfg_attr(not(feature = "proof"), allow(dead_code))]
    pub fn constrain_committed(
        &self,
        input: &Values,
        output: &Values,
        witness: &Values,
        cs: &mut Constraints,
    ) {
        self.owf_constraints(Ends::Committed(input, output), witness, cs);
    }

    fn owf_constraints(&self, ends: Ends, witness: &Values, cs: &mut Constraints) {
        match self.version {
            Version::V1 => v1::owf_constraints(self, ends, witness, cs),
            Version::V2 => constraints::owf_constraints(self, ends, witness, cs),
            Version::V3 | Version::D7 => degree7::owf_constraints(self, ends, witness, cs),
        }
    }

    fn has_v2_keys(&self) -> bool {
        matches!(self.version, Version::V2 | Version::V3)
    }

    /// `N_k`.
    fn key_words(&self) -> usize {
        self.key_len / 4
    }

    /// `N_st-bytes`.
    fn block_len(&self) -> usize {
        if self.even_mansour { self.key_len } else { 16 }
    }

    /// `β`.
    fn blocks(&self) -> usize {
        self.key_len.div_ceil(self.block_len())
    }

    /// `R`.
    fn rounds(&self) -> usize {
        rounds(self.key_len, self.block_len())
    }

    fn rounds_per_stage(&self) -> usize {
        if self.version == Version::V1 { 1 } else { 2 }
    }

    fn stages(&self) -> usize {
        self.rounds() / self.rounds_per_stage()
    }

    /// Each block with each of its stages, in the order of the witness.
    fn each_stage(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let stages = self.stages();
        (0..self.blocks()).flat_map(move |block| (0..stages).map(move |stage| (block, stage)))
    }

    /// The words of a secret key schedule that come from S-boxes, each with its step. There are
    /// `S_ke / 4`.
    fn boxed_words(&self) -> impl Iterator<Item = (usize, KeyStep)> + Clone + use<> {
        let key_words = self.key_words();
        let end = if self.even_mansour { 0 } else { 4 * (self.rounds() + 1) };
        let steps = (key_words..end).step_by(if key_words == 6 { 6 } else { 4 });
        steps.map(move |i| (i, KeyStep::at(i, key_words)))
    }

    /// The bytes of the witness before the first block's: `ℓ_ke / 8`.
    fn key_part_len(&self) -> usize {
        self.key_len + 4 * self.boxed_words().count()
    }

    /// The bytes of one stage's norms.
    fn norms_len(&self) -> usize {
        if self.version == Version::V2 { self.block_len() / 2 } else { 0 }
    }

    /// Where a stage starts in the witness.
    fn stage_start(&self, block: usize, stage: usize) -> usize {
        let per_stage = self.norms_len() + self.block_len();
        self.key_part_len() + (block * self.stages() + stage) * per_stage - block * self.block_len()
    }

    /// Where the state that ends a stage starts in the witness. A block's last stage has none.
    fn state_start(&self, block: usize, stage: usize) -> usize {
        self.stage_start(block, stage) + self.norms_len()
    }

    /// `ℓ / 8`.
    fn witness_len(&self) -> usize {
        self.stage_start(self.blocks(), 0)
    }

    /// The blocks that AES encrypts. v2 derives the second from the first (v2.0, Fig. 6.22, step 20).
    fn plaintext(&self, input: &[u8]) -> Vec<u8> {
        let mut blocks = input.repeat(16 * self.blocks() / input.len());
        if blocks.len() > input.len() {
            blocks[16] ^= 1;
        }
        blocks
    }
}

/// Makes public that a key has a flaw.
fn is_refused(flaw: Choice) -> bool {
    ct::declassify(flaw, "such a key is dropped, and every valid key gives one answer").into()
}

/// Whether the two lowest bits of a key are both set.
fn is_excluded(key: &[u8]) -> bool {
    is_refused((key[0] & 3).ct_eq(&3))
}

impl OneWayFunction for Aes {
    fn dimensions(&self) -> Dimensions {
        let output = self.blocks() * self.block_len();
        Dimensions {
            input: if self.has_v2_keys() { self.block_len() } else { output },
            key: self.key_len,
            output,
            witness: self.witness_len(),
            degree: match self.version {
                Version::V1 => 2,
                Version::V2 => 3,
                Version::V3 | Version::D7 => 7,
            },
        }
    }

    /// v2 draws the key until it is valid, and only then the input (v2.0, Fig. 7.1).
    fn draw(&self, coins: Coins<'_>, secret_key: &mut [u8]) {
        if !self.has_v2_keys() {
            return coins(secret_key);
        }
        let (input, key) = secret_key.split_at_mut(self.block_len());
        coins(key);
        while is_excluded(key) {
            coins(key);
        }
        coins(input);
    }

    fn evaluate(
        &self,
        field: Field,
        input: &[u8],
        key: &[u8],
        output: &mut [u8],
    ) -> Option<Secret> {
        if self.has_v2_keys() && is_excluded(key) {
            return None;
        }
        self.extend_witness(field.backend(), input, key, output)
    }

    fn constrain(&self, input: &[u8], output: &[u8], witness: &Values, cs: &mut Constraints) {
        self.owf_constraints(Ends::Public(input, output), witness, cs);
    }
}
