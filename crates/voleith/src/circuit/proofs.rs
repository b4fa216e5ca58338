//! A finished circuit, and its proofs.

use alloc::vec::Vec;
use core::fmt;

use mpcith_field::gf2::{Element, Field};
use mpcith_symmetric::keccak::{Mode, SingleHash};
use rand_core::TryCryptoRng;

use super::batch::Batch;
use super::error::Error;
use super::evaluate::{Evaluation, evaluate};
use super::layout::Layout;
use super::tape::Tape;
use crate::ProofSystem;
use crate::proof_system::entropy;
use crate::protocol::{Claim, Protocol};

/// A finished computation. It has been hashed, never changes, and serves any number of proofs.
///
/// Inputs and outputs are listed in the order in which they were declared, each kind by itself. A
/// value of `n` bits has `⌈n/8⌉` bytes: its bit `i` is bit `i % 8` of byte `i / 8`, and the bits that
/// are left over are zero.
pub struct Circuit {
    pub(super) field: Field,
    /// Their encodings.
    pub(super) constants: Vec<u8>,
    /// Of the requirements.
    pub(super) names: Vec<&'static str>,
    pub(super) public: Layout,
    pub(super) secret: Layout,
    pub(super) outputs: Layout,
    pub(super) witness: Tape,
    pub(super) constraints: Tape,
    pub(super) witness_bits: usize,
    pub(super) degree: usize,
    pub(super) digest: [u8; 64],
}

/// What a prover hands to the verifier.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Proved {
    /// The circuit's outputs.
    pub outputs: Vec<Vec<u8>>,
    /// The proof, which does not hold them.
    pub proof: Vec<u8>,
}

impl Circuit {
    /// Proves that the caller knows `secret` inputs that meet the requirements and give the outputs,
    /// and reveals nothing else of them.
    ///
    /// The proof is bound to the circuit, the public inputs, the outputs and `context`. Its coins are
    /// made as those of [`ProofSystem::prove`] are.
    ///
    /// # Errors
    /// If the inputs are not as the circuit declares or fail a requirement, `system` has another
    /// field, or `rng` fails.
    pub fn prove<R: TryCryptoRng + ?Sized>(
        &self,
        system: &ProofSystem,
        public: &[&[u8]],
        secret: &[&[u8]],
        context: &[u8],
        rng: &mut R,
    ) -> Result<Proved, Error> {
        let (public, evaluation) = self.run(public, secret)?;
        evaluation.verdict?;
        self.prove_evaluation(system, &public, &evaluation, context, &entropy(rng)?)
    }

    /// [`Self::prove`] without the check of the requirements, for testing that the verifier refuses
    /// inputs that fail one. Such a proof is not zero-knowledge.
    ///
    /// # Errors
    /// As for [`Self::prove`], but never because a requirement fails.
    pub fn prove_unchecked<R: TryCryptoRng + ?Sized>(
        &self,
        system: &ProofSystem,
        public: &[&[u8]],
        secret: &[&[u8]],
        context: &[u8],
        rng: &mut R,
    ) -> Result<Proved, Error> {
        let (public, evaluation) = self.run(public, secret)?;
        self.prove_evaluation(system, &public, &evaluation, context, &entropy(rng)?)
    }

    /// Checks a proof that some secret inputs, with these public ones, meet the requirements and give
    /// these outputs.
    ///
    /// # Errors
    /// If the values are not as the circuit declares, `system` has another field, or the proof is not
    /// valid, which is [`Error::Proof`].
    pub fn verify(
        &self,
        system: &ProofSystem,
        public: &[&[u8]],
        outputs: &[&[u8]],
        context: &[u8],
        proof: &[u8],
    ) -> Result<(), Error> {
        let public = &[&self.public.join(public)?[..], &self.outputs.join(outputs)?].concat();
        // The verifier divides by Δ, so it refuses the one challenge in 2^λ that is zero.
        let mut delta = Element::ZERO;
        self.protocol(system, public, context)?.verify(proof, |committed, challenge| {
            delta = committed.delta.expect("a verifier has Δ");
            Batch { circuit: self, public, committed, challenge }.value_at(delta)
        })?;
        if delta == Element::ZERO { Err(crate::Error::InvalidProof.into()) } else { Ok(()) }
    }

    /// The outputs, without a proof.
    ///
    /// # Errors
    /// If the inputs are not as the circuit declares, or fail a requirement.
    pub fn evaluate(&self, public: &[&[u8]], secret: &[&[u8]]) -> Result<Vec<Vec<u8>>, Error> {
        let (_, evaluation) = self.run(public, secret)?;
        evaluation.verdict.map(|()| self.outputs.split(&evaluation.outputs))
    }

    /// The length in bytes of every proof.
    ///
    /// # Errors
    /// If `system` has another field.
    pub fn proof_len(&self, system: &ProofSystem) -> Result<usize, Error> {
        Ok(self.protocol(system, &[], &[])?.proof_len())
    }

    /// The bits of the witness: the secret inputs that matter, and all that is committed to.
    pub fn witness_bits(&self) -> usize {
        self.witness_bits
    }

    /// The highest degree of a constraint, and at least 2.
    pub fn degree(&self) -> usize {
        self.degree
    }

    /// The hash of the constraints and of the widths of all values. Circuits with one digest accept
    /// the same proofs.
    pub fn digest(&self) -> &[u8; 64] {
        &self.digest
    }

    pub(super) fn witness_len(&self) -> usize {
        self.witness_bits.div_ceil(8)
    }

    /// The joined public inputs, and what the circuit makes of both kinds.
    pub(super) fn run(
        &self,
        public: &[&[u8]],
        secret: &[&[u8]],
    ) -> Result<(Vec<u8>, Evaluation), Error> {
        let public = self.public.join(public)?.to_vec();
        let evaluation = evaluate(self, &public, &self.secret.join(secret)?);
        Ok((public, evaluation))
    }

    pub(super) fn prove_evaluation(
        &self,
        system: &ProofSystem,
        public: &[u8],
        evaluation: &Evaluation,
        context: &[u8],
        entropy: &[u8],
    ) -> Result<Proved, Error> {
        let Evaluation { witness, outputs, .. } = evaluation;
        let public = &[public, outputs].concat();
        let protocol = self.protocol(system, public, context)?;
        let proof = protocol.prove(witness, entropy, |committed, challenge| {
            Batch { circuit: self, public, committed, challenge }.polynomial(witness)
        })?;
        Ok(Proved { outputs: self.outputs.split(outputs), proof })
    }

    /// `public` is the public inputs and the outputs, joined. The digest fixes their widths.
    fn protocol<'a>(
        &self,
        system: &'a ProofSystem,
        public: &[u8],
        context: &[u8],
    ) -> Result<Protocol<'a>, Error> {
        if system.field().size() != self.field.size() {
            return Err(Error::OtherField);
        }
        let mut hash = SingleHash::new(Mode::SHAKE256);
        let digest = &hash.absorb_all(&[b"mpcith circuit claim", &self.digest, public]).to_vec(64);
        let (witness_len, degree) = (self.witness_len(), self.degree);
        Ok(system.protocol(Claim { digest, context, witness_len, degree }))
    }
}

impl fmt::Debug for Circuit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Circuit");
        fields.field("witness_bits", &self.witness_bits).field("degree", &self.degree);
        fields.finish_non_exhaustive()
    }
}
