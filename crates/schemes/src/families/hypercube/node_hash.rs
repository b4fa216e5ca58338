//! A tree of Keccak throughout, as SDitH v1.1 and MiRitH v1.1 both have.

use alloc::{boxed::Box, vec::Vec};

use mpcith_commit::parts::{Expansion, LeafRule, Place};
use mpcith_symmetric::keccak::{Output, Part, Sponge};

/// `hash(prefix ‖ tree ‖ index ‖ node)`, with 2λ bits of output: a node's two children, or a leaf's
/// commitment. A leaf is its own seed.
pub(crate) struct NodeHash {
    prefix: Sponge,
    /// The bytes of each of the two little-endian numbers: 0, 2 or 4.
    number_len: usize,
    /// The number that tree 0 is hashed under.
    first_tree: usize,
}

impl NodeHash {
    pub fn boxed(mut hash: Sponge, prefix: &[&[u8]], number_len: usize) -> Box<Self> {
        hash.absorb_all(prefix);
        Box::new(Self { prefix: hash, number_len, first_tree: 0 })
    }

    /// The same hash for some consecutive trees of a larger forest.
    #[cfg(feature = "mirith")]
    pub fn starting_at(mut self: Box<Self>, first_tree: usize) -> Box<Self> {
        self.first_tree = first_tree;
        self
    }
}

impl Expansion for NodeHash {
    fn expand(&self, places: &[Place], parents: &[u8], children: &mut [u8]) {
        let pack = |place: &Place| {
            let tree = self.first_tree + place.tree();
            (tree as u64 | (place.index() as u64) << (8 * self.number_len)).to_le_bytes()
        };
        let numbers: Vec<_> = places.iter().map(pack).collect();
        let seed_len = parents.len() / places.len();
        let parts = [
            Part::Each { bytes: numbers.as_flattened(), stride: 8, len: 2 * self.number_len },
            Part::pieces(parents, seed_len),
        ];
        self.prefix.finish_many(&parts, Output::pieces(children, 2 * seed_len));
    }
}

impl LeafRule for NodeHash {
    fn commit(&self, leaves: &[Place], nodes: &[u8], seeds: &mut [u8], commitments: &mut [u8]) {
        seeds.copy_from_slice(nodes);
        self.expand(leaves, nodes, commitments);
    }
}
