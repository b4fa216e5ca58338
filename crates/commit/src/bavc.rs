//! All vectors interleaved in one tree.

use alloc::boxed::Box;

use mpcith_field::Backend;

use crate::commitment::{Decommitment, VectorCommitment};
use crate::error::Error;
use crate::leaves::Leaves;
use crate::parts::{Forest, Interleaved, Place, Recipe, Rules, nodes_needed, salted_iv};
use crate::shape::{Hidden, Shape};
use crate::strings::{Opening, Roots, Salt};

/// The batch all-but-one vector commitment of "One Tree to Rule Them All" (ASIACRYPT 2024): all
/// vectors are interleaved in one GGM tree, so that the paths of the hidden leaves often merge.
///
/// An opening has room for `t_open` nodes. Leaves whose paths need more do not
/// [fit](VectorCommitment::fits), and a prover then tries another challenge.
///
/// Nodes and leaves are those of FAEST-EM v2, under an IV that is hashed from the salt. Binding
/// treats AES as an ideal cipher.
#[derive(Clone, Copy, Debug)]
pub struct Bavc {
    layout: Interleaved,
    recipe: Recipe,
    backend: Backend,
}

impl Bavc {
    /// The most leaves in all.
    pub const MAX_LEAVES: usize = 1 << (Place::INDEX_BITS - 1);

    /// One tree for these vectors, with openings of `t_open` nodes.
    ///
    /// FAEST v2 takes 102 nodes for 11 vectors of 121 bits, and 110 for 16 vectors of 120 bits.
    ///
    /// # Errors
    /// If there are more than [`Self::MAX_LEAVES`] leaves, or if `t_open` is under the depth of the
    /// shallowest vector or over twice [`Shape::bits`].
    pub fn new(shape: Shape, t_open: usize) -> Result<Self, Error> {
        if shape.leaves() > Self::MAX_LEAVES {
            return Err(Error::Shape);
        }
        if !(shape.depth(shape.vectors() - 1)..=2 * shape.bits()).contains(&t_open) {
            return Err(Error::Threshold);
        }
        let rules = |backend, shape: Shape, salt: &Salt| {
            let iv = salted_iv(shape.seed_len(), salt, b"mpcith bavc 1");
            Self::rules_under(backend, shape, &iv)
        };
        Ok(Self::from_recipe(
            Backend::detect(),
            shape,
            t_open,
            Recipe { commitment_seeds: 2, rules },
        ))
    }

    /// The same commitment, held to one back end. Its bytes do not depend on that.
    #[must_use]
    pub fn with_backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// The tree of a specification that has its own expansion or leaves.
    #[doc(hidden)]
    pub fn from_recipe(backend: Backend, shape: Shape, t_open: usize, recipe: Recipe) -> Self {
        assert!(shape.leaves() <= Self::MAX_LEAVES);
        Self { layout: Interleaved { shape, t_open }, recipe, backend }
    }

    /// The parts of [`Self::new`], under an IV. Every leaf of vector `i` has the tweak `i + L - 1`
    /// (FAEST v2.0, Fig. 5.4, line 11).
    #[doc(hidden)]
    pub fn rules_under(backend: Backend, shape: Shape, iv: &[u8; 16]) -> Rules {
        let inner_nodes = shape.leaves() as u32 - 1;
        Rules::of_prg(backend, shape.seed_len(), iv, move |leaf| leaf.tree() as u32 + inner_nodes)
    }

    /// The least `t_open` at which these leaves fit. They must be one of each vector.
    #[doc(hidden)]
    pub fn nodes_needed(shape: Shape, hidden: &Hidden) -> usize {
        nodes_needed(&Interleaved { shape, t_open: 0 }, hidden)
    }

    fn forest(&self, salt: &Salt) -> Forest {
        Forest {
            layout: Box::new(self.layout),
            rules: (self.recipe.rules)(self.backend, self.shape(), salt),
            commitment_len: self.commitment_len(),
        }
    }
}

impl VectorCommitment for Bavc {
    fn shape(&self) -> Shape {
        self.layout.shape
    }

    fn roots_len(&self) -> usize {
        self.shape().seed_len()
    }

    fn commitment_len(&self) -> usize {
        self.recipe.commitment_seeds * self.shape().seed_len()
    }

    /// The nodes by falling number, and then zeros up to `t_open` nodes.
    fn nodes_len(&self) -> usize {
        self.layout.t_open * self.shape().seed_len()
    }

    /// BAVC.Commit (FAEST v2.0, Fig. 5.4).
    fn commit(&self, roots: Roots, salt: &Salt) -> Result<Box<dyn Decommitment>, Error> {
        self.forest(salt).commit(roots)
    }

    /// Whether BAVC.Open would pass line 16 (FAEST v2.0, Fig. 5.4).
    fn fits(&self, hidden: &Hidden) -> bool {
        self.shape().contains(hidden) && nodes_needed(&self.layout, hidden) <= self.layout.t_open
    }

    /// BAVC.Reconstruct (FAEST v2.0, Fig. 5.5).
    fn reconstruct(
        &self,
        salt: &Salt,
        hidden: &Hidden,
        opening: &Opening,
    ) -> Result<Box<dyn Leaves>, Error> {
        self.forest(salt).reconstruct(hidden, opening)
    }
}
