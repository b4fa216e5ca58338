//! All-but-one vector commitments for `mpcith`: commit to many seeds, then open all but one of
//! each vector.
//!
//! A commitment has three parts: a *layout* (a tree per vector, or one interleaved tree), an
//! *expansion* (how a node makes its children) and a *leaf* rule (how a leaf gives a seed and a
//! commitment to it). Not every mixture is secure, so only the named ones can be built.
//!
//! No tree is stored: each batch of leaves, and each opening, is derived from the roots. Hashing
//! the leaf commitments, and the order of bytes in a signature, are the caller's.
//!
//! This crate serves its siblings and has no stable interface.
#![no_std]

extern crate alloc;

mod forest;
mod half_tree;
mod hashed;
mod layout;
mod named;
mod parts;

use alloc::vec::Vec;

#[doc(hidden)]
pub use forest::{Batches, Committed, Forest, Leaves};
#[doc(hidden)]
pub use half_tree::HalfTree;
use layout::Layout;
#[doc(hidden)]
pub use layout::Shape;
use mpcith_field::Backend;
#[doc(hidden)]
pub use named::{Bavc, Ggm};

/// What the verifier needs to recompute every leaf but the hidden ones.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Opening {
    /// The commitment of each vector's hidden leaf.
    pub commitments: Vec<u8>,
    /// The children of hidden nodes that are not hidden themselves. With a tree per vector they go
    /// tree by tree, from the top down. In an interleaved tree they go by falling node number, and
    /// zeros follow up to the threshold.
    pub nodes: Vec<u8>,
}

/// An opening, or a choice of hidden leaves, that the commitment does not allow.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InvalidOpening;

mod sealed {
    use super::{Backend, Layout, parts::Rules};

    pub trait Construction {
        fn layout(&self) -> Layout;
        fn leaf_commitment_len(&self) -> usize;
        fn rules(&self, backend: Backend, salt: &[u8]) -> Rules;
    }
}

/// A commitment to vectors of pseudorandom seeds. `hidden` always has one index per vector.
#[doc(hidden)]
pub trait VectorCommitment: sealed::Construction + Send + Sync {
    fn shape(&self) -> Shape {
        self.layout().shape
    }

    /// The number of root seeds: one for an interleaved tree, else one per vector.
    fn trees(&self) -> usize {
        self.layout().trees()
    }

    /// The bytes of one leaf's commitment.
    fn commitment_len(&self) -> usize {
        self.leaf_commitment_len()
    }

    /// The bytes of [`Opening::nodes`].
    fn nodes_len(&self) -> usize {
        self.layout().opened_nodes() * self.shape().seed_len
    }

    /// Commits to the vectors that grow from `roots`. The work is done in [`Forest::leaves`].
    fn commit(&self, backend: Backend, roots: &[u8], salt: &[u8]) -> Committed {
        Committed::new(self.layout(), self.commitment_len(), self.rules(backend, salt), roots)
    }

    /// Whether these leaves can be hidden. Cheap, since grinding asks often.
    fn fits(&self, hidden: &[u32]) -> bool {
        self.layout().fits(hidden)
    }

    /// The verifier's view, in which each hidden leaf has its true commitment and a dummy seed.
    fn reconstruct(
        &self,
        backend: Backend,
        salt: &[u8],
        hidden: &[u32],
        opening: &Opening,
    ) -> Result<Forest, InvalidOpening> {
        let rules = self.rules(backend, salt);
        Forest::from_opening(self.layout(), self.commitment_len(), rules, hidden, opening)
    }
}

impl<T: sealed::Construction + Send + Sync> VectorCommitment for T {}
