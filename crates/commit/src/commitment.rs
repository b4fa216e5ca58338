//! The trait, and the plain form on top of it.

use alloc::boxed::Box;

use rand_core::TryCryptoRng;

use crate::error::Error;
use crate::leaves::{Batches, Leaves};
use crate::plain::{Digest, Seeds, collect};
use crate::shape::{Hidden, Shape};
use crate::strings::{HiddenSeeds, Opening, Roots, Salt};

/// An all-but-one commitment to vectors of pseudorandom seeds.
///
/// Each leaf is a seed and a commitment to it. [`commit`](Self::commit) and
/// [`reconstruct`](Self::reconstruct) give the leaves as a stream, because each specification
/// hashes their commitments in its own way. [`commit_to_digest`](Self::commit_to_digest) and
/// [`verify`](Self::verify) do that hashing for everybody else.
///
/// # Laws
/// [`laws::check`](crate::laws::check) tests them, as far as a test can.
///
/// 1. **Determinism.** A leaf depends on the roots, the salt and its place alone.
/// 2. **Correctness.** From an honest opening, `reconstruct` gives every leaf's commitment, and
///    every seed but the hidden ones.
/// 3. **Hiding.** The hidden seeds look random to someone who has the salt and one opening.
/// 4. **Binding.** Nobody can find two openings that give the same leaf commitments but another
///    seed for some leaf. No second string opens the same leaves, so padding must be checked.
/// 5. **Refusal.** A string of another length, or a choice of leaves that does not fit, is an
///    error and never a panic.
///
/// The roots, the seeds and the nodes on hidden paths are secret: no branch or address may depend
/// on them, and they must be wiped.
pub trait VectorCommitment: Send + Sync {
    /// The sizes of the vectors.
    fn shape(&self) -> Shape;

    /// The bytes of [`Roots`].
    fn roots_len(&self) -> usize;

    /// The bytes of one leaf's commitment: at least two seeds' worth, against collisions.
    fn commitment_len(&self) -> usize;

    /// The bytes of [`Opening::nodes`].
    fn nodes_len(&self) -> usize;

    /// Commits to the vectors that grow from `roots`.
    ///
    /// # Errors
    /// If the roots have another length than [`Self::roots_len`].
    fn commit(&self, roots: Roots, salt: &Salt) -> Result<Box<dyn Decommitment>, Error>;

    /// Whether an opening can hide these leaves. A prover may ask thousands of times, so it should
    /// be cheap.
    fn fits(&self, hidden: &Hidden) -> bool {
        self.shape().contains(hidden)
    }

    /// The verifier's view of the leaves. Each hidden leaf has the opening's commitment, and a seed
    /// that means nothing. The caller must still compare the hash of all leaf commitments.
    ///
    /// # Errors
    /// If `hidden` does not fit, or the opening is malformed.
    fn reconstruct(
        &self,
        salt: &Salt,
        hidden: &Hidden,
        opening: &Opening,
    ) -> Result<Box<dyn Leaves>, Error>;

    /// The bytes of both parts of an [`Opening`].
    fn opening_len(&self) -> usize {
        self.shape().vectors() * self.commitment_len() + self.nodes_len()
    }

    /// [`Self::commit`], with the digest to send and all seeds in memory.
    ///
    /// # Errors
    /// As for [`Self::commit`].
    fn commit_to_digest(
        &self,
        roots: Roots,
        salt: &Salt,
    ) -> Result<(Digest, Seeds, Box<dyn Decommitment>), Error> {
        let decommitment = self.commit(roots, salt)?;
        let batches = Batches::new(&*decommitment, self.shape(), self.commitment_len());
        let (digest, seeds) = collect(batches, salt, None);
        Ok((digest, seeds, decommitment))
    }

    /// Checks an opening against a digest of [`Self::commit_to_digest`], and gives the seeds that
    /// it reveals.
    ///
    /// # Errors
    /// As for [`Self::reconstruct`], and if the opening does not belong to the digest.
    fn verify(
        &self,
        digest: &Digest,
        salt: &Salt,
        hidden: &Hidden,
        opening: &Opening,
    ) -> Result<Seeds, Error> {
        let leaves = self.reconstruct(salt, hidden, opening)?;
        let batches = Batches::new(&*leaves, self.shape(), self.commitment_len());
        let (recomputed, seeds) = collect(batches, salt, Some(hidden));
        if recomputed == *digest { Ok(seeds) } else { Err(Error::Opening) }
    }
}

/// What the prover keeps of a commitment: all its leaves, and the means to open it once.
pub trait Decommitment: Leaves {
    /// Opens all but the `hidden` leaves. A second opening would reveal every seed, so this one
    /// consumes the decommitment.
    ///
    /// # Errors
    /// If `hidden` does not [fit](VectorCommitment::fits).
    fn open(self: Box<Self>, hidden: &Hidden) -> Result<(Opening, HiddenSeeds), Error>;
}

/// Whether leaf commitments are as long as [`VectorCommitment::commitment_len`] demands.
pub fn leaves_can_bind(commitment: &dyn VectorCommitment) -> bool {
    commitment.commitment_len() >= 2 * commitment.shape().seed_len()
}

/// The choices of hidden leaves from which the chance that an opening fits is estimated.
pub const SAMPLES: usize = 1 << 14;

/// Those of the first [`SAMPLES`] of [`Shape::samples`] that fit an opening.
pub fn fitting_samples(commitment: &dyn VectorCommitment) -> impl Iterator<Item = Hidden> {
    commitment.shape().samples().take(SAMPLES).filter(|hidden| commitment.fits(hidden))
}

impl Roots {
    /// Fresh roots of the length that `commitment` takes.
    ///
    /// # Errors
    /// If `rng` fails.
    pub fn random<R: TryCryptoRng + ?Sized>(
        commitment: &dyn VectorCommitment,
        rng: &mut R,
    ) -> Result<Self, R::Error> {
        let mut drawn = Ok(());
        let roots = Self::filled(commitment.roots_len(), |bytes| drawn = rng.try_fill_bytes(bytes));
        drawn.map(|()| roots)
    }
}
