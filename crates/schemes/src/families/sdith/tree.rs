//! The seed trees of SDitH v1.1.

use mpcith_commit::parts::{Recipe, Rules};
use mpcith_commit::{Ggm, Salt, Shape};
use mpcith_field::Backend;
use mpcith_symmetric::keccak::{Mode, Sponge};

use crate::families::hypercube::node_hash::NodeHash;

/// The bytes that start the hash of a leaf's commitment, and of a node's children.
const COMMITMENT: u8 = 0;
const CHILDREN: u8 = 3;

/// SHA-3 of a domain byte, the salt, the node's place and the node. The scheme commits to the last
/// leaf again once it knows that leaf's `aux`.
pub(crate) fn trees(backend: Backend, shape: Shape) -> Ggm {
    let rules = |backend, shape: Shape, salt: &Salt| {
        let (sha3, salt) =
            (Sponge::new(backend, Mode::sha3(2 * shape.seed_len())), salt.as_bytes());
        let hash = |domain| NodeHash::boxed(sha3.clone(), &[&[domain], salt], 2);
        Rules { expansion: hash(CHILDREN), leaf: hash(COMMITMENT) }
    };
    Ggm::from_recipe(backend, shape, Recipe { commitment_seeds: 2, rules })
}
