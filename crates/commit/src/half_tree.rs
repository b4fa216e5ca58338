//! A half-tree for each vector.

use alloc::{boxed::Box, sync::Arc, vec, vec::Vec};

use mpcith_field::Backend;
use mpcith_field::bits::array;
use mpcith_symmetric::ccr;
use mpcith_symmetric::keccak::{Mode, Output, Part, Sponge};
use mpcith_symmetric::prg::{Counter, Prg};
use mpcith_symmetric::rijndael::{Cipher, Schedules};

use crate::commitment::{Decommitment, VectorCommitment};
use crate::error::Error;
use crate::leaves::Leaves;
use crate::parts::{Expansion, Forest, LeafRule, Place, Rules, TreePerVector, runs};
use crate::shape::{Hidden, Shape};
use crate::strings::{Opening, Roots, Salt};

/// The commitment of "Faster VOLEitH Signatures from All-but-One Vector Commitment and Half-Tree"
/// (ePrint 2024/097, Figs. 3 and 5). A node `X` has the children `H(X)` and `H(X) ⊕ X`, which costs
/// one call of a cipher and no key schedule. Openings are as long as those of [`Ggm`](crate::Ggm).
///
/// `H` is the keyed hash of the paper's section 6, with a key for each level of each tree. A level
/// has one hidden node, so no key has two targets; that is why it has no interleaved form. It
/// treats Rijndael as an ideal cipher, and this keying has no published proof.
#[derive(Clone, Copy, Debug)]
pub struct HalfTree {
    shape: Shape,
    backend: Backend,
}

impl HalfTree {
    /// The paper's multi-tree commitment, or with one vector its single tree.
    pub fn new(shape: Shape) -> Self {
        Self { shape, backend: Backend::detect() }
    }

    /// The same commitment, held to one back end. Its bytes do not depend on that.
    #[must_use]
    pub fn with_backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// For each vector, an IV that the trees leave unused, for stretching its seeds.
    #[doc(hidden)]
    pub fn spare_ivs(&self, salt: &Salt) -> Vec<[u8; 16]> {
        self.derive(salt, IVS_LEN).chunks_exact(IVS_LEN).map(|ivs| *array(ivs, 16)).collect()
    }

    /// The first `len` bytes of `SHAKE(salt ‖ tree as 2 bytes ‖ DOMAIN)` for each tree. For a tree
    /// of depth `d` they are an IV for its root, a spare IV, the keys of levels `1..d`, and three
    /// keys for its leaves.
    fn derive(&self, salt: &Salt, len: usize) -> Vec<u8> {
        /// A domain byte that no version of FAEST uses.
        const DOMAIN: u8 = 0x48;
        let mut derived = vec![0; self.shape.vectors() * len];
        let trees: Vec<_> = (0..self.shape.vectors() as u16).flat_map(u16::to_le_bytes).collect();
        Sponge::new(self.backend, Mode::shake(self.shape.seed_len()))
            .absorb(salt.as_bytes())
            .finish_many(
                &[Part::pieces(&trees, 2), Part::Same(&[DOMAIN])],
                Output::pieces(&mut derived, len),
            );
        derived
    }

    fn forest(&self, salt: &Salt) -> Forest {
        let (Self { shape, backend }, len) = (*self, self.shape.seed_len());
        let keys_len = |tree| (shape.depth(tree) + 2) * len;
        let stride = IVS_LEN + keys_len(0);
        let (mut root_ivs, mut keys) = (Vec::new(), Vec::new());
        for (tree, derived) in self.derive(salt, stride).chunks_exact(stride).enumerate() {
            root_ivs.push(*array(derived, 0));
            keys.extend_from_slice(&derived[IVS_LEN..][..keys_len(tree)]);
        }
        let schedules = Schedules::new(backend, &keys, len, len);
        let keys = Arc::new(Keys { backend, shape, root_ivs, schedules });
        Forest {
            layout: Box::new(TreePerVector(shape)),
            rules: Rules { expansion: Box::new(keys.clone()), leaf: Box::new(keys) },
            commitment_len: self.commitment_len(),
        }
    }
}

impl VectorCommitment for HalfTree {
    fn shape(&self) -> Shape {
        self.shape
    }

    fn roots_len(&self) -> usize {
        self.shape.vectors() * self.shape.seed_len()
    }

    fn commitment_len(&self) -> usize {
        2 * self.shape.seed_len()
    }

    /// Tree by tree, the siblings of the hidden leaf's path from the top down.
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

/// The bytes of a tree's two IVs.
const IVS_LEN: usize = 32;

/// The ciphers of all trees under one salt.
struct Keys {
    backend: Backend,
    shape: Shape,
    root_ivs: Vec<[u8; 16]>,
    schedules: Schedules,
}

impl Keys {
    /// The key of a level from 1 on; the three after the last level are the leaves'.
    fn cipher(&self, tree: usize, level: usize) -> Cipher<'_> {
        self.schedules.cipher(self.shape.bits_before(tree) + 2 * tree + level - 1)
    }
}

impl Expansion for Arc<Keys> {
    /// A root's children come from the PRG. Below, `X` has the children `H(X)` and `H(X) ⊕ X`.
    fn expand(&self, places: &[Place], parents: &[u8], children: &mut [u8]) {
        let len = self.shape.seed_len();
        for (at, run) in runs(places, Place::tree) {
            let (tree, level, size) = (run[0].tree(), run[0].level(), run.len() * len);
            let parents = &parents[at * len..][..size];
            let children = &mut children[2 * at * len..][..2 * size];
            if level == 0 {
                Prg::new(self.backend, len, Counter::BigEndian, &self.root_ivs[tree], 2 * len)
                    .expand(parents, children, 2 * len);
            } else {
                ccr::children(self.cipher(tree, level), parents, children);
            }
        }
    }
}

impl LeafRule for Arc<Keys> {
    /// The seed is `H_s(X)` and the commitment `H_a(X) ‖ H_b(X)`.
    fn commit(&self, leaves: &[Place], nodes: &[u8], seeds: &mut [u8], commitments: &mut [u8]) {
        let len = self.shape.seed_len();
        for (at, run) in runs(leaves, Place::tree) {
            let (tree, nodes) = (run[0].tree(), &nodes[at * len..][..run.len() * len]);
            let [h_s, h_a, h_b] = [0, 1, 2].map(|n| self.cipher(tree, self.shape.depth(tree) + n));
            ccr::hash(h_s, nodes, &mut seeds[at * len..], len);
            ccr::hash(h_a, nodes, &mut commitments[2 * at * len..], 2 * len);
            ccr::hash(h_b, nodes, &mut commitments[(2 * at + 1) * len..], 2 * len);
        }
    }
}
