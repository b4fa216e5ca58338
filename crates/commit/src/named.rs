//! The commitments whose nodes expand by a PRG or a hash.

use mpcith_field::Backend;

use crate::layout::{Layout, Shape};
use crate::parts::Rules;
use crate::sealed::Construction;

/// One of the mixtures of expansion and leaf rule that may be built.
#[derive(Clone, Copy, Debug)]
struct Recipe {
    /// The length of a leaf commitment, in seeds.
    commitment_seeds: usize,
    rules: fn(Backend, Shape, &[u8]) -> Rules,
}

const FAEST_V1: Recipe = Recipe {
    commitment_seeds: 2,
    rules: |backend, shape, salt| Rules::faest_v1(backend, shape.seed_len, iv(salt)),
};

/// FAEST's salt is its IV.
fn iv(salt: &[u8]) -> [u8; 16] {
    salt.try_into().expect("FAEST's IV has 16 bytes")
}

/// A GGM tree for each vector.
#[derive(Clone, Copy, Debug)]
pub struct Ggm(Layout, Recipe);

impl Ggm {
    const fn new(shape: Shape, recipe: Recipe) -> Self {
        Self(Layout::tree_per_vector(shape), recipe)
    }

    /// FAEST v1.1, §5.1. The salt is the 16-byte IV.
    pub const fn faest_v1(shape: Shape) -> Self {
        Self::new(shape, FAEST_V1)
    }

    /// SDitH v1.1: SHA-3 of the salt, the node's place and the node.
    pub const fn sdith_v1(shape: Shape) -> Self {
        let rules =
            |backend, shape: Shape, salt: &[u8]| Rules::sdith_v1(backend, shape.seed_len, salt);
        Self::new(shape, Recipe { commitment_seeds: 2, rules })
    }

    /// MiRitH v1.1: SHAKE256 of the salt and the node, with no place but in the leaf commitments.
    pub const fn mirith(shape: Shape) -> Self {
        let rules =
            |backend, shape: Shape, salt: &[u8]| Rules::mirith(backend, shape.seed_len, salt);
        Self::new(shape, Recipe { commitment_seeds: 2, rules })
    }

    /// For formats of our own: AES throughout, under an IV hashed from a salt of any length, with
    /// a different tweak at every node.
    pub const fn salted(shape: Shape) -> Self {
        let rules =
            |backend, shape: Shape, salt: &[u8]| Rules::salted(backend, shape.seed_len, salt);
        Self::new(shape, Recipe { commitment_seeds: 2, rules })
    }
}

/// The batch all-but-one vector commitment of "One Tree to Rule Them All": all vectors interleaved
/// in one tree, and openings of at most `threshold` nodes. The salt is the 16-byte IV.
#[derive(Clone, Copy, Debug)]
pub struct Bavc(Layout, Recipe);

impl Bavc {
    /// The least threshold at which these leaves can be hidden.
    pub fn nodes_needed(shape: Shape, hidden: &[u32]) -> usize {
        Layout::interleaved(shape, 0).count_revealed(hidden)
    }

    /// The paper's own, with FAEST v1's PRG and leaves.
    pub const fn one_tree(shape: Shape, threshold: usize) -> Self {
        Self(Layout::interleaved(shape, threshold), FAEST_V1)
    }

    /// FAEST v2.0, §5.2, with a leaf-hash key for each vector.
    pub const fn faest_v2(shape: Shape, threshold: usize) -> Self {
        let rules = |backend, shape: Shape, salt: &[u8]| {
            Rules::faest_v2(backend, shape, iv(salt), shape.vectors)
        };
        Self(Layout::interleaved(shape, threshold), Recipe { commitment_seeds: 3, rules })
    }

    /// FAEST v3, with one leaf-hash key for all vectors.
    pub const fn faest_v3(shape: Shape, threshold: usize) -> Self {
        let rules = |backend, shape, salt: &[u8]| Rules::faest_v2(backend, shape, iv(salt), 1);
        Self(Layout::interleaved(shape, threshold), Recipe { commitment_seeds: 3, rules })
    }

    /// FAEST-EM v2 and v3, with no leaf hash.
    pub const fn faest_em(shape: Shape, threshold: usize) -> Self {
        let rules = |backend, shape, salt: &[u8]| Rules::faest_v2(backend, shape, iv(salt), 0);
        Self(Layout::interleaved(shape, threshold), Recipe { commitment_seeds: 2, rules })
    }
}

macro_rules! by_recipe {
    ($($name:ident),*) => {$(
        impl Construction for $name {
            fn layout(&self) -> Layout {
                self.0
            }

            fn leaf_commitment_len(&self) -> usize {
                self.1.commitment_seeds * self.0.shape.seed_len
            }

            fn rules(&self, backend: Backend, salt: &[u8]) -> Rules {
                (self.1.rules)(backend, self.0.shape, salt)
            }
        }
    )*};
}

by_recipe!(Ggm, Bavc);
