//! AES, and Rijndael in Even-Mansour mode, as FAEST's one-way functions.
//!
//! The rounds are cut into *stages* of one or two. The witness is the key, each word of the key
//! schedule that comes from S-boxes, and for each block the state after the ShiftRows that ends
//! each stage but the last. FAEST v2 puts a 4-bit norm per byte before each stage's state.

mod cipher;
mod constraints;
#[cfg(test)]
mod tests;
mod views;
mod witness;

use alloc::vec::Vec;

use mpcith_field::gf2::Field;
use mpcith_field::{Secret, ct};
use mpcith_symmetric::rijndael::{KeyStep, rounds};
use mpcith_voleith::{Constraints, Values};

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
        constraints::constrain(self, Ends::Committed(input, output), witness, cs);
    }

    fn has_v2_keys(&self) -> bool {
        matches!(self.version, Version::V2 | Version::V3)
    }

    fn block_len(&self) -> usize {
        if self.even_mansour { self.key_len } else { 16 }
    }

    fn blocks(&self) -> usize {
        self.key_len.div_ceil(self.block_len())
    }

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

    /// The words of a secret key schedule that come from S-boxes, each with its step.
    fn boxed_words(&self) -> impl Iterator<Item = (usize, KeyStep)> + Clone + use<> {
        let key_words = self.key_len / 4;
        let end = if self.even_mansour { 0 } else { 4 * (self.rounds() + 1) };
        let steps = (key_words..end).step_by(if key_words == 6 { 6 } else { 4 });
        steps.map(move |i| (i, KeyStep::at(i, key_words)))
    }

    /// The bytes of the witness before the first block's.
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

    /// The blocks that AES encrypts. v2 derives the second from the first.
    fn plaintext(&self, input: &[u8]) -> Vec<u8> {
        let mut blocks = input.repeat(16 * self.blocks() / input.len());
        if blocks.len() > input.len() {
            blocks[16] ^= 1;
        }
        blocks
    }
}

/// Whether the two lowest bits of a key are both set.
fn is_excluded(key: &[u8]) -> bool {
    ct::declassify(key[0] & 3 == 3, "such a key is dropped, and every valid key gives one answer")
}

impl OneWayFunction for Aes {
    fn dimensions(&self) -> Dimensions {
        let output = self.blocks() * self.block_len();
        Dimensions {
            input: if self.has_v2_keys() { self.block_len() } else { output },
            key: self.key_len,
            output,
            witness: self.stage_start(self.blocks(), 0),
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
        constraints::constrain(self, Ends::Public(input, output), witness, cs);
    }
}
