//! The trees of SDitH v1.1 and MiRitH v1.1, which are Keccak throughout. In both a leaf is its own
//! seed, and the scheme commits to the last leaf again once it knows that leaf's `aux`.

use alloc::{boxed::Box, vec::Vec};

use mpcith_field::Backend;
use mpcith_symmetric::keccak::{Mode, Output, Part, Sponge};

use crate::layout::Place;
use crate::parts::{Expansion, LeafRule, Rules};

/// `hash(prefix ‖ tree ‖ index ‖ node)`, with 2λ bits of output.
struct NodeHash {
    prefix: Sponge,
    seed_len: usize,
    /// The bytes of each of the two little-endian numbers: 0, 2 or 4.
    number_len: usize,
}

impl NodeHash {
    fn boxed(
        backend: Backend,
        mode: Mode,
        prefix: &[&[u8]],
        seed_len: usize,
        number_len: usize,
    ) -> Box<Self> {
        let mut sponge = Sponge::new(backend, mode);
        sponge.absorb_all(prefix);
        Box::new(Self { prefix: sponge, seed_len, number_len })
    }
}

impl Expansion for NodeHash {
    fn expand(&self, places: &[Place], parents: &[u8], children: &mut [u8]) {
        let pack = |place: &Place| {
            (place.tree() as u64 | (place.index() as u64) << (8 * self.number_len)).to_le_bytes()
        };
        let numbers: Vec<_> = places.iter().map(pack).collect();
        let parts = [
            Part::Each { bytes: numbers.as_flattened(), stride: 8, len: 2 * self.number_len },
            Part::pieces(parents, self.seed_len),
        ];
        self.prefix.finish_many(&parts, Output::pieces(children, 2 * self.seed_len));
    }
}

impl LeafRule for NodeHash {
    fn commit(&self, entries: &[Place], nodes: &[u8], seeds: &mut [u8], commitments: &mut [u8]) {
        seeds.copy_from_slice(nodes);
        self.expand(entries, nodes, commitments);
    }
}

impl Rules {
    pub(crate) fn sdith_v1(backend: Backend, seed_len: usize, salt: &[u8]) -> Self {
        let hash = |domain| {
            NodeHash::boxed(backend, Mode::sha3(2 * seed_len), &[&[domain], salt], seed_len, 2)
        };
        Self { expansion: hash(3), leaf: hash(0), seed_prg: None }
    }

    pub(crate) fn mirith(backend: Backend, seed_len: usize, salt: &[u8]) -> Self {
        Self {
            expansion: NodeHash::boxed(backend, Mode::SHAKE256, &[salt], seed_len, 0),
            leaf: NodeHash::boxed(backend, Mode::sha3(2 * seed_len), &[salt], seed_len, 4),
            seed_prg: None,
        }
    }
}
