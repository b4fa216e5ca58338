//! How a node makes its children, and how a leaf gives a seed and a commitment.

use alloc::boxed::Box;

use mpcith_field::Backend;
use mpcith_symmetric::keccak::{Mode, SingleHash};
use mpcith_symmetric::prg::{Counter, Prg};

use super::place::Place;
use crate::shape::Shape;
use crate::strings::Salt;

/// How nodes make their children.
pub trait Expansion: Send + Sync {
    /// Writes the left and then the right child of each parent. `places` are the parents' nodes,
    /// which are sorted and on one level.
    fn expand(&self, places: &[Place], parents: &[u8], children: &mut [u8]);
}

/// How leaves give seeds and commitments.
pub trait LeafRule: Send + Sync {
    /// `leaves`, which are sorted, say which leaf of which vector each of `nodes` is.
    fn commit(&self, leaves: &[Place], nodes: &[u8], seeds: &mut [u8], commitments: &mut [u8]);
}

/// An expansion and a leaf rule, under one salt.
pub struct Rules {
    pub expansion: Box<dyn Expansion>,
    pub leaf: Box<dyn LeafRule>,
}

/// A mixture of expansion and leaf rule, for any salt.
#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    /// The length of a leaf commitment, in seeds.
    pub commitment_seeds: usize,
    pub rules: fn(Backend, Shape, &Salt) -> Rules,
}

/// The children are the halves of 2λ bits of PRG output, with the parent's number, counted from
/// zero, as the tweak (FAEST v2.0, Fig. 5.4, line 7).
pub struct PrgExpansion(Prg);

impl PrgExpansion {
    pub fn new(backend: Backend, seed_len: usize, iv: &[u8; 16]) -> Self {
        Self(Prg::new(backend, seed_len, Counter::Tweaked, iv, 2 * seed_len))
    }
}

impl Expansion for PrgExpansion {
    fn expand(&self, places: &[Place], parents: &[u8], children: &mut [u8]) {
        let stride = children.len() / places.len();
        self.0.expand_tweaked(parents, |i| places[i].serial() - 1, children, stride);
    }
}

/// The seed is the node, and the commitment is 2λ bits of its PRG output (FAEST-EM.LeafCommit,
/// FAEST v2.0, Fig. 5.3).
struct PrgLeaf<T> {
    prg: Prg,
    tweak: T,
}

impl<T: Fn(Place) -> u32 + Send + Sync> LeafRule for PrgLeaf<T> {
    fn commit(&self, leaves: &[Place], nodes: &[u8], seeds: &mut [u8], commitments: &mut [u8]) {
        seeds.copy_from_slice(nodes);
        let stride = commitments.len() / leaves.len();
        self.prg.expand_tweaked(nodes, |i| (self.tweak)(leaves[i]), commitments, stride);
    }
}

impl Rules {
    /// AES throughout, under one IV. No leaf's tweak may be that of an inner node.
    pub(crate) fn of_prg(
        backend: Backend,
        seed_len: usize,
        iv: &[u8; 16],
        leaf_tweak: impl Fn(Place) -> u32 + Send + Sync + 'static,
    ) -> Self {
        let expansion = PrgExpansion::new(backend, seed_len, iv);
        let leaf = PrgLeaf { prg: expansion.0.clone(), tweak: leaf_tweak };
        Self { expansion: Box::new(expansion), leaf: Box::new(leaf) }
    }
}

/// The IV of a commitment of our own: 16 bytes of SHAKE of the salt and then a label.
pub(crate) fn salted_iv(seed_len: usize, salt: &Salt, label: &[u8]) -> [u8; 16] {
    let mut iv = [0; 16];
    SingleHash::new(Mode::shake(seed_len)).absorb(salt.as_bytes()).absorb(label).finish(&mut iv);
    iv
}
