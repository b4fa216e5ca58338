//! The half-tree commitment of "Faster VOLEitH Signatures from All-but-One Vector Commitment and
//! Half-Tree" (ePrint 2024/097, Figs. 3 and 5).
//!
//! It uses the keyed hash of the paper's section 6, with a key for each level of each tree. A
//! level has one hidden node, so no key has two targets. That is also why it must not go under an
//! interleaved layout.

use alloc::{boxed::Box, sync::Arc, vec, vec::Vec};

use mpcith_field::Backend;
use mpcith_field::bits::array;
use mpcith_symmetric::ccr;
use mpcith_symmetric::keccak::{Mode, Output, Part, Sponge};
use mpcith_symmetric::prg::{Counter, Prg};
use mpcith_symmetric::rijndael::{Cipher, Schedules};

use crate::layout::{Layout, Place, Shape};
use crate::parts::{Expansion, LeafRule, Rules, runs};
use crate::sealed::Construction;

/// A half-tree for each vector. The salt may have any length.
#[derive(Clone, Copy, Debug)]
pub struct HalfTree(Layout);

impl HalfTree {
    /// The paper's multi-tree commitment, or with one vector its single tree.
    pub const fn new(shape: Shape) -> Self {
        Self(Layout::tree_per_vector(shape))
    }
}

impl Construction for HalfTree {
    fn layout(&self) -> Layout {
        self.0
    }

    fn leaf_commitment_len(&self) -> usize {
        2 * self.0.shape.seed_len
    }

    fn rules(&self, backend: Backend, salt: &[u8]) -> Rules {
        let keys = Arc::new(Keys::new(backend, self.0.shape, salt));
        Rules {
            expansion: Box::new(keys.clone()),
            leaf: Box::new(keys.clone()),
            seed_prg: Some(Box::new(move |tree, len| keys.prg(&keys.ivs[tree][1], len))),
        }
    }
}

/// What `SHAKE(salt ‖ tree as 2 bytes ‖ DOMAIN)` gives for each tree of depth `d`: an IV for its
/// root, an IV for its seeds, the keys of levels `1..d`, and three keys for its leaves.
struct Keys {
    backend: Backend,
    shape: Shape,
    ivs: Vec<[[u8; 16]; 2]>,
    schedules: Schedules,
}

impl Keys {
    /// A domain byte that no version of FAEST uses.
    const DOMAIN: u8 = 0x48;

    fn new(backend: Backend, shape: Shape, salt: &[u8]) -> Self {
        let len = shape.seed_len;
        let stride = 32 + (shape.depth(0) + 2) * len;
        let mut squeezed = vec![0; shape.vectors * stride];
        let numbers: Vec<_> = (0..shape.vectors as u16).flat_map(u16::to_le_bytes).collect();
        Sponge::new(backend, Mode::shake(len)).absorb(salt).finish_many(
            &[Part::pieces(&numbers, 2), Part::Same(&[Self::DOMAIN])],
            Output::pieces(&mut squeezed, stride),
        );
        let (mut ivs, mut keys) = (Vec::new(), Vec::new());
        for (tree, bytes) in squeezed.chunks_exact(stride).enumerate() {
            ivs.push([*array(bytes, 0), *array(bytes, 16)]);
            keys.extend_from_slice(&bytes[32..][..(shape.depth(tree) + 2) * len]);
        }
        Self { backend, shape, ivs, schedules: Schedules::new(backend, &keys, len, len) }
    }

    /// The key of a level from 1 on; the three after the last level are the leaves'.
    fn cipher(&self, tree: usize, level: usize) -> Cipher<'_> {
        self.schedules.cipher(self.shape.bits_before(tree) + 2 * tree + level - 1)
    }

    fn prg(&self, iv: &[u8; 16], len: usize) -> Prg {
        Prg::new(self.backend, self.shape.seed_len, Counter::BigEndian, iv, len)
    }
}

impl Expansion for Arc<Keys> {
    /// A root's children come from the PRG. Below, `X` has the children `H(X)` and `H(X) ⊕ X`.
    fn expand(&self, places: &[Place], parents: &[u8], children: &mut [u8]) {
        let len = self.shape.seed_len;
        for (at, run) in runs(places, |place| (place.tree(), place.level())) {
            let (tree, level, size) = (run[0].tree(), run[0].level(), run.len() * len);
            let (parents, children) =
                (&parents[at * len..][..size], &mut children[2 * at * len..][..2 * size]);
            if level == 0 {
                self.prg(&self.ivs[tree][0], 2 * len).expand(parents, children, 2 * len);
            } else {
                ccr::children(self.cipher(tree, level), parents, children);
            }
        }
    }
}

impl LeafRule for Arc<Keys> {
    /// The seed is `H_s(X)` and the commitment `H_a(X) ‖ H_b(X)`.
    fn commit(&self, entries: &[Place], nodes: &[u8], seeds: &mut [u8], commitments: &mut [u8]) {
        let len = self.shape.seed_len;
        for (at, run) in runs(entries, Place::tree) {
            let (tree, nodes) = (run[0].tree(), &nodes[at * len..][..run.len() * len]);
            let cipher = |n: usize| self.cipher(tree, self.shape.depth(tree) + n);
            ccr::hash(cipher(0), nodes, &mut seeds[at * len..], len);
            ccr::hash(cipher(1), nodes, &mut commitments[2 * at * len..], 2 * len);
            ccr::hash(cipher(2), nodes, &mut commitments[(2 * at + 1) * len..], 2 * len);
        }
    }
}
