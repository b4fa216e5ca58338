//! A GGM tree for each vector.

use alloc::boxed::Box;

use mpcith_field::Backend;

use crate::commitment::{Decommitment, VectorCommitment};
use crate::error::Error;
use crate::leaves::Leaves;
use crate::parts::{Forest, Place, Recipe, Rules, TreePerVector, salted_iv};
use crate::shape::{Hidden, Shape};
use crate::strings::{Opening, Roots, Salt};

/// A tree of Goldreich, Goldwasser and Micali for each vector: a node's children are the halves of
/// its PRG output. Any leaves can be hidden, with one node for each level of each tree.
///
/// The PRG is AES in counter mode, under an IV that is hashed from the salt and with a different
/// tweak at every node. A leaf is its own seed, and its commitment is 2λ bits of its PRG output.
/// Binding treats AES as an ideal cipher.
#[derive(Clone, Copy, Debug)]
pub struct Ggm {
    shape: Shape,
    recipe: Recipe,
    backend: Backend,
}

impl Ggm {
    /// The trees of these vectors.
    pub fn new(shape: Shape) -> Self {
        let rules = |backend, shape: Shape, salt: &Salt| {
            // Inner nodes have numbers below 2^MAX_DEPTH, so the leaves' tweaks start there.
            let tweak = |leaf: Place| leaf.serial() + (1 << Shape::MAX_DEPTH);
            Rules::of_prg(backend, shape.seed_len(), &Self::iv(shape, salt), tweak)
        };
        Self::from_recipe(Backend::detect(), shape, Recipe { commitment_seeds: 2, rules })
    }

    /// The same commitment, held to one back end. Its bytes do not depend on that.
    #[must_use]
    pub fn with_backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// The trees of a specification that has its own expansion or leaves.
    #[doc(hidden)]
    pub fn from_recipe(backend: Backend, shape: Shape, recipe: Recipe) -> Self {
        Self { shape, recipe, backend }
    }

    /// The IV of [`Self::new`]'s PRG, whose tweaks from 2^31 on it leaves unused.
    #[doc(hidden)]
    pub fn iv(shape: Shape, salt: &Salt) -> [u8; 16] {
        salted_iv(shape.seed_len(), salt, b"mpcith ggm 1")
    }

    fn forest(&self, salt: &Salt) -> Forest {
        Forest {
            layout: Box::new(TreePerVector(self.shape)),
            rules: (self.recipe.rules)(self.backend, self.shape, salt),
            commitment_len: self.commitment_len(),
        }
    }
}

impl VectorCommitment for Ggm {
    fn shape(&self) -> Shape {
        self.shape
    }

    fn roots_len(&self) -> usize {
        self.shape.vectors() * self.shape.seed_len()
    }

    fn commitment_len(&self) -> usize {
        self.recipe.commitment_seeds * self.shape.seed_len()
    }

    /// Tree by tree, the siblings of the hidden leaf's path from the top down.
    fn nodes_len(&self) -> usize {
        self.shape.bits() * self.shape.seed_len()
    }

    /// VC.Commit (FAEST v1.1, Fig. 5.1) for each vector.
    fn commit(&self, roots: Roots, salt: &Salt) -> Result<Box<dyn Decommitment>, Error> {
        self.forest(salt).commit(roots)
    }

    /// VC.Reconstruct (FAEST v1.1, Fig. 5.1) for each vector.
    fn reconstruct(
        &self,
        salt: &Salt,
        hidden: &Hidden,
        opening: &Opening,
    ) -> Result<Box<dyn Leaves>, Error> {
        self.forest(salt).reconstruct(hidden, opening)
    }
}
