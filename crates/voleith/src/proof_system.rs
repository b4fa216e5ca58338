//! Proving and verifying a statement over any vector commitment.

use alloc::{sync::Arc, vec::Vec};
use core::fmt;

use mpcith_commit::{VectorCommitment, leaves_can_bind};
use mpcith_field::gf2::Field;
use mpcith_field::{Backend, Secret};
use rand_core::TryCryptoRng;

use crate::admitted::Admitted;
use crate::error::Error;
use crate::grinding::{MAX_TRIES_BITS, ends_soon};
use crate::messages::Witness;
use crate::protocol::{Claim, Protocol};
use crate::statement::Statement;
use crate::zk_hash;

/// Zero-knowledge proofs of [`Statement`]s, over one vector commitment.
///
/// The commitment's seeds set the security level λ, and with it the field GF(2^λ). Its depths may
/// add up to `λ - w`; the prover then tries about `2^w` challenges, and a forger as many for each of
/// its guesses. A statement of degree `d` costs `log2 d` bits of the level.
///
/// With τ vectors, a proof has about τ bytes for each byte of the witness, and `τ·λ/8` for each
/// degree, besides an opening. Proving and verifying take time in proportion to the number of leaves
/// times the length of the witness. So fewer vectors give shorter and slower proofs.
#[derive(Clone)]
pub struct ProofSystem {
    commitment: Arc<dyn VectorCommitment>,
    field: Field,
}

impl ProofSystem {
    /// Checks that `commitment` reaches the level of its seeds.
    ///
    /// # Errors
    /// If its leaf commitments are shorter than two seeds, its depths add up to more than λ or to
    /// less than `λ - 24`, or so few choices of leaves fit an opening that a prover would expect over
    /// 2^24 tries. That is judged from a fixed sample, which can take a few milliseconds.
    pub fn new(commitment: impl VectorCommitment + 'static) -> Result<Self, Error> {
        let shape = commitment.shape();
        if !leaves_can_bind(&commitment) {
            return Err(Error::BrokenCommitment);
        }
        let lambda = 8 * shape.seed_len();
        let zero_bits = lambda.checked_sub(shape.bits()).ok_or(Error::OverLevel)?;
        Error::check_level(shape.bits() + MAX_TRIES_BITS, lambda)?;
        if !ends_soon(&commitment, zero_bits) {
            return Err(Error::TooMuchGrinding);
        }
        let field = Field::new(Backend::detect(), shape.seed_len());
        Ok(Self { commitment: Arc::new(commitment), field })
    }

    /// The same proofs from one back end. The commitment keeps its own.
    #[must_use]
    pub fn with_backend(self, backend: Backend) -> Self {
        Self { field: Field::new(backend, self.field.size()), ..self }
    }

    /// GF(2^λ), in which a statement's values lie.
    pub fn field(&self) -> Field {
        self.field
    }

    /// Proves that the caller knows a `witness` of `statement`, and reveals nothing else of it.
    ///
    /// The proof is bound to the commitment's sizes, to every constraint and constant of the
    /// statement, and to `context`, which may have any length. Its coins are a hash of those, of the
    /// witness and of 64 bytes of `rng`. So a generator that repeats gives a witness away only to
    /// someone who can guess that witness.
    ///
    /// # Errors
    /// If the statement is outside the limits or differs between its runs, the witness has another
    /// length or fails a constraint, `rng` fails, or the commitment breaks its laws.
    ///
    /// # Panics
    /// If [`Statement::constrain`] does.
    pub fn prove<R: TryCryptoRng + ?Sized>(
        &self,
        statement: &dyn Statement,
        witness: &[u8],
        context: &[u8],
        rng: &mut R,
    ) -> Result<Vec<u8>, Error> {
        let admitted = Admitted::new(self.field, statement)?;
        admitted.check(witness)?;
        self.prove_admitted(&admitted, witness, context, &entropy(rng)?)
    }

    /// [`Self::prove`] without the check of the witness, for testing that the verifier refuses a
    /// wrong one. Such a proof is not zero-knowledge.
    ///
    /// # Errors
    /// As for [`Self::prove`], but never because a constraint fails.
    pub fn prove_unchecked<R: TryCryptoRng + ?Sized>(
        &self,
        statement: &dyn Statement,
        witness: &[u8],
        context: &[u8],
        rng: &mut R,
    ) -> Result<Vec<u8>, Error> {
        let admitted = Admitted::new(self.field, statement)?;
        admitted.check_length(witness)?;
        self.prove_admitted(&admitted, witness, context, &entropy(rng)?)
    }

    /// Checks a proof of `statement` that was made over this commitment with this `context`.
    ///
    /// # Errors
    /// If the statement is outside the limits or differs between its runs, or the proof is not valid.
    ///
    /// # Panics
    /// If [`Statement::constrain`] does; never because of the proof's bytes.
    pub fn verify(
        &self,
        statement: &dyn Statement,
        context: &[u8],
        proof: &[u8],
    ) -> Result<(), Error> {
        let admitted = Admitted::new(self.field, statement)?;
        admitted.run(|statement| {
            self.protocol_of(&admitted, context).verify(proof, |w, challenge| {
                zk_hash::batch(statement, &w.all_bits(), admitted.degree, challenge)
            })
        })?
    }

    /// The length in bytes of every proof of `statement`.
    ///
    /// # Errors
    /// If the statement is outside the limits.
    pub fn proof_len(&self, statement: &dyn Statement) -> Result<usize, Error> {
        Ok(self.protocol_of(&Admitted::new(self.field, statement)?, &[]).proof_len())
    }

    /// The prover and the verifier of any claim.
    pub(crate) fn protocol(&self, claim: Claim) -> Protocol<'_> {
        Protocol::new(&*self.commitment, self.field, claim)
    }

    fn protocol_of(&self, admitted: &Admitted, context: &[u8]) -> Protocol<'_> {
        let &Admitted { witness_len, degree, .. } = admitted;
        self.protocol(Claim { digest: admitted.digest(), context, witness_len, degree })
    }

    fn prove_admitted(
        &self,
        admitted: &Admitted,
        witness: &[u8],
        context: &[u8],
        entropy: &[u8],
    ) -> Result<Vec<u8>, Error> {
        admitted.run(|statement| {
            self.protocol_of(admitted, context).prove(
                &Witness(witness.into()),
                entropy,
                |w, challenge| zk_hash::batch(statement, &w.all_bits(), admitted.degree, challenge),
            )
        })?
    }
}

pub(crate) fn entropy<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<Secret, Error> {
    Secret::entropy(rng).or(Err(Error::Rng))
}

impl fmt::Debug for ProofSystem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ProofSystem")
            .field("shape", &self.commitment.shape())
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use mpcith_commit::parts::Recipe;
    use mpcith_commit::{Ggm, Shape};

    use super::*;

    #[test]
    fn leaf_commitments_must_be_long_enough_to_bind() {
        let system = |commitment_seeds| {
            let recipe =
                Recipe { commitment_seeds, rules: |_, _, _| unreachable!("nothing grows") };
            let shape = Shape::new(16, 16, 128).unwrap();
            ProofSystem::new(Ggm::from_recipe(Backend::detect(), shape, recipe)).map(drop)
        };
        assert_eq!([1, 2].map(system), [Err(Error::BrokenCommitment), Ok(())]);
    }
}
