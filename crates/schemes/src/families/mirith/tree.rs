//! The seed trees of MiRitH v1.1.

use mpcith_commit::parts::{Recipe, Rules};
use mpcith_commit::{Ggm, Salt, Shape};
use mpcith_field::Backend;
use mpcith_symmetric::keccak::{Mode, Sponge};

use crate::families::hypercube::node_hash::NodeHash;

/// A node's children are SHAKE256 of the salt and the node. Only a leaf's commitment, by SHA-3, takes
/// its place. The scheme commits to the last leaf again once it knows that leaf's `aux`.
pub(crate) fn trees(backend: Backend, shape: Shape) -> Ggm {
    let rules = |backend, shape: Shape, salt: &Salt| {
        let (sha3, salt) =
            (Sponge::new(backend, Mode::sha3(2 * shape.seed_len())), salt.as_bytes());
        Rules {
            expansion: NodeHash::boxed(Sponge::new(backend, Mode::SHAKE256), &[salt], 0),
            leaf: NodeHash::boxed(sha3, &[salt], 4),
        }
    };
    Ggm::from_recipe(backend, shape, Recipe { commitment_seeds: 2, rules })
}
