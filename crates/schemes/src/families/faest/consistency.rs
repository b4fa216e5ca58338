//! Where FAEST's versions part: how the vectors' columns become one VOLE over GF(2^λ), and how that
//! is checked. FAEST v3's way is in its own folder.

use mpcith_commit::Shape;
use mpcith_field::gf2::Field;
use mpcith_voleith::messages::{CheckChallenge, TagsHash, ValuesHash};
use mpcith_voleith::{Columns, Correlation, Party, VoleHash};

use super::signature::Signature;
use super::strings::{Iv, MaskCorrections, RootSeed};

/// The sizes of one proof.
#[derive(Clone, Copy)]
pub(crate) struct Setting {
    pub field: Field,
    pub shape: Shape,
    /// ℓ/8.
    pub witness_len: usize,
    /// The degree of QuickSilver: at least 2, and at least that of every constraint.
    pub degree: usize,
}

/// The bytes of the strings that depend on the check.
pub(crate) struct Lengths {
    pub stream: usize,
    /// The start of a stream that the corrections cover.
    pub corrected: usize,
    pub c_mult: usize,
    pub chall1: usize,
    pub u_tilde: usize,
}

/// One version's way.
pub(crate) trait Consistency: Sync {
    fn lengths(&self, setting: Setting) -> Lengths;

    /// The signer's commitments to random bits and masks.
    fn correlate(
        &self,
        setting: Setting,
        columns: &Columns,
        r: &RootSeed,
        iv: &Iv,
    ) -> (Correlation, MaskCorrections);

    /// The signer's answer to the first challenge.
    fn respond(
        &self,
        setting: Setting,
        columns: Columns,
        correlation: &Correlation,
        chall1: &CheckChallenge,
    ) -> (ValuesHash, TagsHash);

    /// The verifier's side of both: its keys, and the `Ṽ` that goes with the signature's `ũ`.
    fn recompute(
        &self,
        setting: Setting,
        columns: Columns,
        iv: &Iv,
        chall1: &CheckChallenge,
        signature: &Signature,
    ) -> (Correlation, TagsHash);
}

/// FAEST v1 and v2: a row of the columns is a tag, Δ is the last challenge, and each column is
/// hashed by itself.
///
/// A stream has ℓ bits for the witness, λ for each of QuickSilver's masks, and λ + B that hide the
/// hash.
pub(crate) struct ByColumns;

impl ByColumns {
    fn hash(Setting { field, witness_len, degree, .. }: Setting) -> VoleHash {
        VoleHash::new(field, witness_len, degree)
    }
}

impl Consistency for ByColumns {
    fn lengths(&self, setting: Setting) -> Lengths {
        let hash = Self::hash(setting);
        Lengths {
            stream: hash.stream_len(),
            corrected: hash.stream_len(),
            c_mult: 0,
            chall1: hash.challenge_len(),
            u_tilde: hash.hash_len(),
        }
    }

    fn correlate(
        &self,
        setting: Setting,
        columns: &Columns,
        _: &RootSeed,
        _: &Iv,
    ) -> (Correlation, MaskCorrections) {
        let (field, signer) = (setting.field, Party::Prover { values: columns.u() });
        let rows = columns.rows(field, Self::hash(setting).hashed_len());
        (
            Correlation::from_rows(field, signer, rows, setting.witness_len),
            MaskCorrections::default(),
        )
    }

    fn respond(
        &self,
        setting: Setting,
        columns: Columns,
        _: &Correlation,
        chall1: &CheckChallenge,
    ) -> (ValuesHash, TagsHash) {
        Self::hash(setting).respond(columns, chall1)
    }

    fn recompute(
        &self,
        setting: Setting,
        mut columns: Columns,
        _: &Iv,
        chall1: &CheckChallenge,
        Signature { u_tilde, chall3, .. }: &Signature,
    ) -> (Correlation, TagsHash) {
        let (field, hash) = (setting.field, Self::hash(setting));
        let v_tilde = hash.recompute(&mut columns, chall1, u_tilde, chall3);
        let verifier = Party::Verifier { delta: field.decode(&chall3.0) };
        let rows = columns.into_rows(field, hash.hashed_len());
        (Correlation::from_rows(field, verifier, rows, setting.witness_len), v_tilde)
    }
}
