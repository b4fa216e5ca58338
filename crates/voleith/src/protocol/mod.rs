//! Version 1 of this crate's own proofs: the steps in order, under hashes that belong to no scheme.
//! `docs/reference/proof-formats.md` gives the format byte for byte.

mod committed;
mod slices;

use alloc::vec::Vec;

pub use committed::CommittedWitness;
use mpcith_commit::{Digest, Opening, VectorCommitment};
use mpcith_field::bits::array;
use mpcith_field::gf2::Field;
use mpcith_field::{Secret, ct};
use mpcith_symmetric::keccak::{Mode, SingleHash, Sponge};

use crate::error::Error;
use crate::grinding::{ZeroBits, grind};
use crate::messages::{
    BatchChallenge, CheckChallenge, Coefficients, Corrections, Counter, LastChallenge,
    MaskedWitness, TagsHash, ValuesHash, Witness,
};
use crate::quicksilver::{self, Batched};
use crate::vole::CommittedVole;
use crate::vole_hash::VoleHash;
use crate::zk_hash;

/// The first byte of a proof.
const VERSION: u8 = 1;

/// The bytes that make each proof's trees and streams its own.
const NONCE_LEN: usize = 16;

/// The byte that ends the input of a hash.
#[derive(Clone, Copy)]
enum Domain {
    Coins = 0,
    Salt = 1,
    Streams = 2,
    CheckChallenge = 3,
    BatchChallenge = 4,
    LastChallenge = 5,
}

/// What a proof is of.
#[derive(Clone, Copy)]
pub struct Claim<'a> {
    /// A hash of the constraints, with all that is public in them.
    pub digest: &'a [u8],
    pub context: &'a [u8],
    /// In bytes.
    pub witness_len: usize,
    /// The degree of QuickSilver: at least 2, and at least that of every constraint.
    pub degree: usize,
}

/// The prover and the verifier of one claim.
pub struct Protocol<'a> {
    commitment: &'a dyn VectorCommitment,
    field: Field,
    witness_len: usize,
    degree: usize,
    /// The start of every hash: a hash of the format, the commitment's sizes and the claim.
    tag: Vec<u8>,
}

impl Protocol<'_> {
    /// Proves `witness`, which is not checked. `batch` makes one constraint of the claim's.
    pub fn prove(
        &self,
        witness: &Witness,
        entropy: &[u8],
        batch: impl FnOnce(&CommittedWitness, &BatchChallenge) -> Batched,
    ) -> Result<Vec<u8>, Error> {
        let (field, shape) = (self.field, self.commitment.shape());
        let mut coins = self.hash(&[&witness.0, entropy], Domain::Coins).reader();
        let mut nonce = [0; NONCE_LEN];
        coins.read(&mut nonce);
        let nonce = ct::declassify(nonce, "the nonce is in the proof");
        let mut roots = Secret::zeroed(self.commitment.roots_len());
        coins.read(&mut roots);

        let (com, CommittedVole { decom, corrections, mut columns }) =
            self.commit(&nonce, &roots)?;
        let chall1 = self.check_challenge(&com, &corrections);

        let d = MaskedWitness::new(witness, columns.u());
        let (u_tilde, v_tilde) = self.vole_hash().respond(&mut columns, &chall1);
        let chall2 = self.batch_challenge(&chall1, &u_tilde, &v_tilde, &d);

        let w = CommittedWitness { field, columns: &columns, d: &d, delta: None };
        let a_tilde = quicksilver::prove(batch(&w, &chall2), &w.masks(self.degree));
        drop(columns);

        let work = self.last_challenge(&chall2, &a_tilde);
        let (Counter(counter), chall3) = grind(self.commitment, |first| work.candidates(first));
        let (opening, _) = decom.open(&chall3.hidden(shape)).or(Err(Error::BrokenCommitment))?;
        let fields = [
            &[VERSION][..],
            &nonce,
            &corrections.0,
            &u_tilde.0,
            &d.0,
            &a_tilde.without_constant_term(field).0,
            &opening.commitments,
            &opening.nodes,
            &chall3.0,
            &counter.to_le_bytes(),
        ];
        let mut proof = fields.concat();
        ct::declassify_slice(&mut proof, "the opening is in the proof");
        if fields.map(<[u8]>::len) == self.lengths() {
            Ok(proof)
        } else {
            Err(Error::BrokenCommitment)
        }
    }

    /// Checks a proof, which may have any length. `batch` is as for [`Self::prove`].
    pub fn verify(
        &self,
        mut proof: &[u8],
        batch: impl FnOnce(&CommittedWitness, &BatchChallenge) -> Batched,
    ) -> Result<(), Error> {
        let (field, shape) = (self.field, self.commitment.shape());
        if proof.first().is_some_and(|&version| version != VERSION) {
            return Err(Error::UnknownVersion);
        }
        Error::check_proof_len(self.proof_len(), proof)?;
        let fields = self.lengths().map(|len| proof.split_off(..len).expect("the lengths add up"));
        let [_, nonce, c, u_tilde, d, a_tilde, commitments, nodes, chall3, counter] = fields;
        let (corrections, u_tilde) = (Corrections(c.into()), ValuesHash(u_tilde.into()));
        let (d, sent) = (MaskedWitness(d.into()), Coefficients(a_tilde.into()));
        let opening = Opening { commitments: commitments.into(), nodes: nodes.into() };
        let (chall3, counter) =
            (LastChallenge(chall3.into()), Counter(u32::from_le_bytes(*array(counter, 0))));
        if !ZeroBits::are_zero(shape, &chall3.0) {
            return Err(Error::InvalidProof);
        }

        let (com, mut columns) = self.reconstruct(nonce, &chall3, &opening, &corrections)?;
        let chall1 = self.check_challenge(&com, &corrections);

        let v_tilde = self.vole_hash().recompute(&mut columns, &chall1, &u_tilde, &chall3);
        let chall2 = self.batch_challenge(&chall1, &u_tilde, &v_tilde, &d);

        let delta = Some(field.decode(&chall3.0));
        let w = CommittedWitness { field, columns: &columns, d: &d, delta };
        let a_tilde =
            quicksilver::with_constant_term(batch(&w, &chall2), &w.masks(self.degree), &sent);

        let recomputed = self.last_challenge(&chall2, &a_tilde).challenge(Some(counter));
        if recomputed == chall3 { Ok(()) } else { Err(Error::InvalidProof) }
    }
}

impl<'a> Protocol<'a> {
    /// `field` is that of the commitment's seeds.
    pub fn new(commitment: &'a dyn VectorCommitment, field: Field, claim: Claim) -> Self {
        let Claim { digest, context, witness_len, degree } = claim;
        let shape = commitment.shape();
        let (leaf, nodes) = (commitment.commitment_len(), commitment.nodes_len());
        let sizes = [field.size(), shape.vectors(), shape.bits(), leaf, nodes, witness_len, degree];
        let sizes = sizes.map(|size| (size as u64).to_le_bytes());

        let mut hash = SingleHash::new(Mode::shake(field.size()));
        for part in [b"mpcith voleith", &[VERSION][..], sizes.as_flattened(), digest, context] {
            hash.absorb_framed(&[part]);
        }
        Self { commitment, field, witness_len, degree, tag: hash.to_vec(2 * field.size()) }
    }

    /// The bytes of every proof.
    pub fn proof_len(&self) -> usize {
        self.lengths().iter().sum()
    }

    /// The bytes of each field of a proof.
    fn lengths(&self) -> [usize; 10] {
        let (size, vectors) = (self.field.size(), self.commitment.shape().vectors());
        [
            size_of_val(&VERSION),
            NONCE_LEN,
            (vectors - 1) * self.vole_hash().stream_len(),
            self.vole_hash().hash_len(),
            self.witness_len,
            (self.degree - 1) * size,
            vectors * self.commitment.commitment_len(),
            self.commitment.nodes_len(),
            size,
            size_of::<Counter>(),
        ]
    }

    fn vole_hash(&self) -> VoleHash {
        VoleHash::new(self.field, self.witness_len, self.degree)
    }

    /// The digest covers the salt, and so the nonce.
    fn check_challenge(&self, com: &Digest, corrections: &Corrections) -> CheckChallenge {
        let hash = self.hash(&[com.as_bytes(), &corrections.0], Domain::CheckChallenge);
        CheckChallenge(hash.to_vec(self.vole_hash().challenge_len()))
    }

    fn batch_challenge(
        &self,
        chall1: &CheckChallenge,
        u_tilde: &ValuesHash,
        v_tilde: &TagsHash,
        d: &MaskedWitness,
    ) -> BatchChallenge {
        let hash = self.hash(&[&chall1.0, &u_tilde.0, &v_tilde.0, &d.0], Domain::BatchChallenge);
        BatchChallenge(hash.to_vec(zk_hash::challenge_len(self.field)))
    }

    fn last_challenge(&self, chall2: &BatchChallenge, a_tilde: &Coefficients) -> ZeroBits {
        let mut prefix = Sponge::new(self.field.backend(), Mode::shake(self.field.size()));
        prefix.absorb_all(&[&self.tag, &chall2.0, &a_tilde.0]);
        ZeroBits { prefix, domain: Domain::LastChallenge as u8, shape: self.commitment.shape() }
    }

    fn hash(&self, parts: &[&[u8]], domain: Domain) -> SingleHash {
        let mut hash = SingleHash::new(Mode::shake(self.field.size()));
        hash.absorb(&self.tag).absorb_all(parts).absorb(&[domain as u8]);
        hash
    }
}

#[cfg(test)]
mod tests;
