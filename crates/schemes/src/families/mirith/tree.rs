//! The seed trees of MiRitH v1.1.

use alloc::boxed::Box;

use mpcith_commit::parts::{Forest, Rules, TreePerVector};
use mpcith_commit::{
    Decommitment, Error, Hidden, Leaves, Opening, Roots, Salt, Shape, VectorCommitment,
};
use mpcith_field::Backend;
use mpcith_symmetric::keccak::{Mode, Sponge};

use crate::families::hypercube::node_hash::NodeHash;

/// The GGM trees of the repetitions from `first` on.
///
/// A node's children are SHAKE256 of the salt and the node. Only a leaf's commitment, by SHA-3, takes
/// its place. The scheme commits to the last leaf again once it knows that leaf's `aux`.
pub(crate) struct Trees {
    pub backend: Backend,
    pub shape: Shape,
    pub first: usize,
}

impl Trees {
    fn forest(&self, salt: &Salt) -> Forest {
        let (commitment_len, salt) = (self.commitment_len(), salt.as_bytes());
        let hash = |mode, number_len| {
            NodeHash::boxed(Sponge::new(self.backend, mode), &[salt], number_len)
        };
        let rules = Rules {
            expansion: hash(Mode::SHAKE256, 0),
            leaf: hash(Mode::sha3(commitment_len), 4).starting_at(self.first),
        };
        Forest { layout: Box::new(TreePerVector(self.shape)), rules, commitment_len }
    }
}

impl VectorCommitment for Trees {
    fn shape(&self) -> Shape {
        self.shape
    }

    fn roots_len(&self) -> usize {
        self.shape.vectors() * self.shape.seed_len()
    }

    fn commitment_len(&self) -> usize {
        2 * self.shape.seed_len()
    }

    fn nodes_len(&self) -> usize {
        self.shape.bits() * self.shape.seed_len()
    }

    fn commit(&self, roots: Roots, salt: &Salt) -> Result<Box<dyn Decommitment>, Error> {
        self.forest(salt).commit(roots)
    }

    fn reconstruct(
        &self,
        salt: &Salt,
        hidden: &Hidden,
        opening: &Opening,
    ) -> Result<Box<dyn Leaves>, Error> {
        self.forest(salt).reconstruct(hidden, opening)
    }
}
