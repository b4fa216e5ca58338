//! The plain form of a commitment: one digest, and all seeds in memory.

use alloc::{vec, vec::Vec};
use core::ops::Range;

use mpcith_field::{Backend, Secret, ct};
use mpcith_symmetric::keccak::{Mode, Sponge, absorb_each, finish_each};

use crate::leaves::Batches;
use crate::shape::{Hidden, Shape};
use crate::strings::Salt;

/// The hash of all leaf commitments, twice as long as a seed. It is public.
///
/// Let `H` be that many bytes of SHAKE128, or of SHAKE256 for seeds over 16 bytes, and let `P` be
/// `"mpcith commitment 1"` and the salt, each after its length as 8 little-endian bytes. The digest
/// is `H(P ‖ 1 ‖ h_0 ‖ … ‖ h_(τ-1))`, where `h_i = H(P ‖ 0 ‖ the commitments of vector i)`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Digest(Vec<u8>);

impl Digest {
    /// A digest as it was received.
    pub fn new(bytes: &[u8]) -> Self {
        Self(bytes.into())
    }

    /// Its bytes.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// The digest of the commitments that `absorb` gives to a hash for each vector, and its result.
    #[doc(hidden)]
    pub fn compute<T>(
        backend: Backend,
        shape: Shape,
        salt: &Salt,
        absorb: impl FnOnce(&mut [Sponge]) -> T,
    ) -> (Self, T) {
        const OF_VECTOR: u8 = 0;
        const OF_ALL: u8 = 1;
        let (mut prefix, len) =
            (Sponge::new(backend, Mode::shake(shape.seed_len())), 2 * shape.seed_len());
        prefix.absorb_framed(&[b"mpcith commitment 1"]).absorb_framed(&[salt.as_bytes()]);
        let mut hashes = vec![prefix.clone().absorb(&[OF_VECTOR]).clone(); shape.vectors()];
        let result = absorb(&mut hashes);
        let mut digests = vec![0; shape.vectors() * len];
        finish_each(&hashes, &mut digests);
        let mut digest = prefix.absorb(&[OF_ALL]).absorb(&digests).to_vec(len);
        ct::declassify_slice(&mut digest, "a commitment hides what it binds");
        (Self(digest), result)
    }
}

/// The seeds of a commitment: all of them for the prover, and all but the hidden ones for the
/// verifier. They take [`Shape::leaves`] times [`Shape::seed_len`] bytes, and are wiped on drop.
#[derive(Debug)]
pub struct Seeds {
    shape: Shape,
    hidden: Option<Hidden>,
    /// Leaf after leaf, vector after vector.
    bytes: Secret,
}

impl Seeds {
    /// The seed of a leaf, unless it is hidden or there is no such leaf.
    pub fn get(&self, vector: usize, index: usize) -> Option<&[u8]> {
        let is_hidden = |hidden: &Hidden| hidden.get(vector).is_some_and(|&i| i as usize == index);
        let known =
            vector < self.shape.vectors_with(index) && !self.hidden.as_ref().is_some_and(is_hidden);
        known.then(|| &self.bytes[self.range(vector, index..index + 1)])
    }

    fn range(&self, vector: usize, indices: Range<usize>) -> Range<usize> {
        let [deeper, others] = self.shape.by_depth(0..vector);
        let before = (2 * deeper.len() + others.len()) * self.shape.common_leaves();
        let len = self.shape.seed_len();
        (before + indices.start) * len..(before + indices.end) * len
    }
}

/// Hashes the commitments of all batches, and keeps their seeds.
pub(crate) fn collect(batches: Batches, salt: &Salt, hidden: Option<&Hidden>) -> (Digest, Seeds) {
    let shape = batches.shape();
    let bytes = Secret::zeroed(shape.leaves() * shape.seed_len());
    let mut seeds = Seeds { shape, hidden: hidden.cloned(), bytes };
    let (digest, ()) = Digest::compute(Backend::detect(), shape, salt, |hashes| {
        batches.for_each(|batch| {
            absorb_each(&mut hashes[batch.vectors.clone()], batch.commitments);
            for (vector, grown) in batch.seeds_by_vector() {
                let range = seeds.range(vector, batch.indices.clone());
                seeds.bytes[range].copy_from_slice(grown);
            }
        });
    });
    (digest, seeds)
}
