//! What is hashed, and in which order (section 3.2.3). Each digest has 2λ bits.

use alloc::{vec, vec::Vec};

use mpcith_commit::{Salt, Shape};
use mpcith_field::{Backend, ct};
use mpcith_symmetric::keccak::{Mode, SingleHash, SingleReader, Sponge, finish_each};
use mpcith_voleith::messages::{
    BatchChallenge, CheckChallenge, Corrections, MaskedWitness, TagsHash, ValuesHash,
};

use super::signature::Alphas;
use crate::algorithm::Message;

/// The byte that starts the input of each hash function.
#[derive(Clone, Copy)]
pub(super) enum Domain {
    Bavc = 1,
    Aux = 2,
    Lines = 3,
    Piop = 4,
    /// The keys and blocks of a proof of work by cipher.
    Puzzle = 5,
    /// The challenge that its solution gives.
    Solution = 6,
}

/// `h_com`, which binds every leaf.
pub(super) struct LeavesDigest(pub Vec<u8>);

/// `h_piop`, which binds the whole proof, the key and the message.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct ProofDigest(pub Vec<u8>);

/// The hash functions of one set: SHAKE128 at λ = 128, and SHAKE256 above.
#[derive(Clone, Copy)]
pub(super) struct Hashes {
    pub backend: Backend,
    pub shape: Shape,
}

impl Hashes {
    /// BAVC.Commit (Algorithm 7), lines 8 and 9, with the leaf commitments that `absorb` gives to
    /// the hash of each vector.
    pub fn h_com<T>(
        &self,
        salt: &Salt,
        absorb: impl FnOnce(&mut [Sponge]) -> T,
    ) -> (LeavesDigest, T) {
        let mut hashes = vec![self.in_lanes(&[Domain::Bavc as u8]); self.shape.vectors()];
        let result = absorb(&mut hashes);
        let mut of_vectors = vec![0; hashes.len() * self.digest_len()];
        finish_each(&hashes, &mut of_vectors);
        let mut h_com = self.hash(Domain::Bavc, &[salt.as_bytes(), &of_vectors], self.digest_len());
        ct::declassify_slice(&mut h_com, "the verifier recomputes the commitment");
        (LeavesDigest(h_com), result)
    }

    /// `h_aux`, from which the consistency check's matrix grows.
    pub fn h_aux(&self, h_com: &LeavesDigest, aux: &Corrections) -> CheckChallenge {
        CheckChallenge(self.hash(Domain::Aux, &[&h_com.0, &aux.0], self.digest_len()))
    }

    /// `h_lines`, from which `γ` and `γ'` grow. The text's verifier forgets `Δwit`.
    pub fn h_lines(
        &self,
        h_aux: &CheckChallenge,
        alpha_plain: &ValuesHash,
        alpha_base: &TagsHash,
        delta_wit: &MaskedWitness,
    ) -> BatchChallenge {
        let parts = [&h_aux.0[..], &alpha_plain.0, &alpha_base.0, &delta_wit.0];
        BatchChallenge(self.hash(Domain::Lines, &parts, self.digest_len()))
    }

    /// `h_piop`, the only hash that takes the message.
    pub fn h_piop(
        &self,
        public_key: &[u8],
        h_lines: &BatchChallenge,
        alphas: &Alphas,
        message: Message,
    ) -> ProofDigest {
        let parts = [&[public_key, &h_lines.0, &alphas.0], message].concat();
        ProofDigest(self.hash(Domain::Piop, &parts, self.digest_len()))
    }

    /// `len` bytes of the XOF of a domain's byte and the parts.
    pub fn hash(&self, domain: Domain, parts: &[&[u8]], len: usize) -> Vec<u8> {
        SingleHash::new(self.mode()).absorb(&[domain as u8]).absorb_all(parts).to_vec(len)
    }

    /// XOF.Init, which has no domain.
    pub fn xof(&self, digest: &[u8]) -> SingleReader {
        SingleHash::new(self.mode()).absorb(digest).reader()
    }

    /// The start of many hashes that run side by side.
    pub fn in_lanes(&self, prefix: &[u8]) -> Sponge {
        let mut sponge = Sponge::new(self.backend, self.mode());
        sponge.absorb(prefix);
        sponge
    }

    fn mode(&self) -> Mode {
        Mode::shake(self.shape.seed_len())
    }

    fn digest_len(&self) -> usize {
        2 * self.shape.seed_len()
    }
}
