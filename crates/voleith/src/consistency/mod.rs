//! Joining the vectors' small VOLEs into one over GF(2^λ), and checking that they share one `u`.

mod columns;
mod crt;
mod residues;
mod tables;

use alloc::vec::Vec;

pub(crate) use columns::ColumnHash;
pub use tables::CrtTables;

use crate::engine::{Engine, Proof};
use crate::values::Values;
use crate::vole::Sums;

/// Lengths in bytes.
pub struct Lengths {
    /// The stream of each seed.
    pub(crate) stream: usize,
    /// The start of it that the corrections `c_i` cover.
    pub(crate) corrected: usize,
    pub(crate) mask_corrections: usize,
    /// `chall1`.
    pub(crate) challenge: usize,
    /// `ũ`.
    pub(crate) response: usize,
}

/// Commitments of degree 1 to random values.
pub struct Correlation {
    /// The first ℓ bits of `u`.
    pub(crate) bits: Values,
    /// Field elements, QuickSilver's first.
    pub(crate) masks: Values,
    /// What the check still needs of the columns.
    columns: Option<columns::Columns>,
}

impl Correlation {
    /// The witness `u + d`, and the masks for QuickSilver of this degree.
    pub(crate) fn commit_to(mut self, d: &[u8], degree: usize) -> (Values, Values) {
        self.bits.add_bits(d);
        (self.bits, self.masks.slice(0..degree - 1))
    }
}

/// One way to join and check. The first pair of methods is the prover's.
pub trait Consistency {
    fn lengths(&self, engine: &Engine) -> Lengths;

    /// Also appends the masks' corrections.
    fn commit(
        &self,
        engine: &Engine,
        sums: Sums,
        root: &[u8],
        iv: &[u8; 16],
        corrections: &mut Vec<u8>,
    ) -> Correlation;

    /// The hash `ũ` of the values, and the hash `ṽ` of their tags.
    fn respond(&self, engine: &Engine, own: &Correlation, chall1: &[u8]) -> (Vec<u8>, Vec<u8>);

    fn reconstruct(&self, engine: &Engine, sums: Sums, iv: &[u8; 16], proof: &Proof)
    -> Correlation;

    /// The `ṽ` that goes with the proof's `ũ`.
    fn recompute(
        &self,
        engine: &Engine,
        own: &Correlation,
        chall1: &[u8],
        proof: &Proof,
    ) -> Vec<u8>;
}
