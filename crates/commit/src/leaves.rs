//! Leaves as a stream of batches that fit the cache.

use alloc::{vec, vec::Vec};
use core::ops::Range;

use mpcith_field::backend::keep_freed_memory;
use mpcith_field::{Secret, budget};

use crate::shape::Shape;

/// The bytes of seeds in a batch, which with its nodes and commitments should stay in the second
/// level cache. Small machines get small batches.
const BATCH_BYTES: usize = budget::choose(64 << 10, 4 << 10);

/// The leaves of a commitment, as the prover or the verifier knows them.
pub trait Leaves: Send + Sync {
    /// Writes the seed and the commitment of every leaf of `batch`.
    ///
    /// Batches may be asked for in any order, and by several threads at once.
    fn grow(&self, batch: Batch<'_>);
}

/// Some consecutive leaves of each of some consecutive vectors.
///
/// [`Self::leaves`] takes them one after another. An implementation that works on many at once can
/// use the fields, in which the leaves lie vector after vector.
#[non_exhaustive]
pub struct Batch<'a> {
    /// The vectors.
    pub vectors: Range<usize>,
    /// The leaves of each. Their number is a power of two that divides the first index.
    pub indices: Range<usize>,
    /// The leaves' seeds.
    pub seeds: &'a mut [u8],
    /// The leaves' commitments.
    pub commitments: &'a mut [u8],
    /// Working space that lasts from one batch to the next.
    pub(crate) scratch: &'a mut Secret,
}

/// One leaf of a [`Batch`].
#[non_exhaustive]
pub struct Leaf<'a> {
    /// Its vector.
    pub vector: usize,
    /// Its index in that vector.
    pub index: usize,
    /// Its seed.
    pub seed: &'a mut [u8],
    /// The commitment to its seed.
    pub commitment: &'a mut [u8],
}

impl<'a> Batch<'a> {
    /// Each leaf, in the order of the fields.
    pub fn leaves(self) -> impl Iterator<Item = Leaf<'a>> {
        let Self { vectors, indices, seeds, commitments, .. } = self;
        let count = vectors.len() * indices.len();
        let places = vectors.flat_map(move |vector| indices.clone().map(move |i| (vector, i)));
        let (seed_len, commitment_len) = (seeds.len() / count, commitments.len() / count);
        let strings = seeds.chunks_mut(seed_len).zip(commitments.chunks_mut(commitment_len));
        places.zip(strings).map(|((vector, index), (seed, commitment))| Leaf {
            vector,
            index,
            seed,
            commitment,
        })
    }

    /// Each vector's number, with its seeds.
    #[doc(hidden)]
    pub fn seeds_by_vector(&self) -> impl Iterator<Item = (usize, &[u8])> {
        self.vectors.clone().zip(self.seeds.chunks_exact(self.seeds.len() / self.vectors.len()))
    }

    /// The leaves of each vector in a batch in which so many long vectors grow together.
    #[doc(hidden)]
    pub const fn most_leaves(seed_len: usize, vectors: usize) -> usize {
        1 << ((BATCH_BYTES / seed_len / vectors) | 1).ilog2()
    }
}

/// The division of some vectors into batches. All the vectors advance together, which keeps lanes
/// full, and each one's leaves come in rising order.
#[derive(Clone)]
pub struct Batches<'a> {
    leaves: &'a dyn Leaves,
    shape: Shape,
    commitment_len: usize,
    vectors: Range<usize>,
    /// A limit on the leaves of each vector in a batch, besides that of the cache.
    most_leaves: usize,
}

impl<'a> Batches<'a> {
    /// The batches of all vectors.
    pub fn new(leaves: &'a dyn Leaves, shape: Shape, commitment_len: usize) -> Self {
        Self { leaves, shape, commitment_len, vectors: 0..shape.vectors(), most_leaves: usize::MAX }
    }

    /// The same in batches that have at most `2^depth` leaves of each vector.
    #[doc(hidden)]
    pub fn at_most(self, depth: usize) -> Self {
        Self { most_leaves: 1 << depth, ..self }
    }

    /// The batches of these vectors alone.
    pub fn of_vectors(&self, vectors: Range<usize>) -> Self {
        Self { vectors, ..*self }
    }

    /// The sizes of all vectors.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// Gives every batch to `sink`, in order.
    pub fn for_each(&self, mut sink: impl FnMut(Batch)) {
        let (mut grower, mut number) = (self.grower(), 0);
        while let Some(batch) = grower.grow(number) {
            sink(batch);
            number += 1;
        }
    }

    /// One thread's space for a batch.
    pub(crate) fn grower(&self) -> Grower<'_> {
        let (seed_len, vectors) = (self.shape.seed_len(), self.vectors.len());
        let count = self.shape.common_leaves().min(Batch::most_leaves(seed_len, vectors.max(1)));
        let count = count.min(self.most_leaves);
        keep_freed_memory();
        Grower {
            batches: self,
            count,
            seeds: Secret::zeroed(vectors * count * seed_len),
            commitments: vec![0; vectors * count * self.commitment_len],
            scratch: Secret::zeroed(0),
        }
    }
}

/// Grows batches in any order, one at a time.
pub(crate) struct Grower<'a> {
    batches: &'a Batches<'a>,
    /// The leaves of each vector in a batch.
    count: usize,
    seeds: Secret,
    commitments: Vec<u8>,
    scratch: Secret,
}

impl Grower<'_> {
    /// The batch of this number, if there are that many.
    pub fn grow(&mut self, number: usize) -> Option<Batch<'_>> {
        let leaves = self.batches.leaves;
        leaves.grow(self.batch(number)?);
        self.batch(number)
    }

    fn batch(&mut self, number: usize) -> Option<Batch<'_>> {
        let Batches { shape, commitment_len, ref vectors, .. } = *self.batches;
        let first = number * self.count;
        let vectors = vectors.start..vectors.end.min(shape.vectors_with(first));
        let total = vectors.len() * self.count;
        (total > 0).then(|| Batch {
            vectors,
            indices: first..first + self.count,
            seeds: &mut self.seeds[..total * shape.seed_len()],
            commitments: &mut self.commitments[..total * commitment_len],
            scratch: &mut self.scratch,
        })
    }
}
