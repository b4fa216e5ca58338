//! The tree of seeds, and the PRGs that stretch its leaves.

use alloc::{boxed::Box, vec::Vec};

use mpcith_commit::parts::{Expansion, LeafRule, Place, Recipe, Rules};
use mpcith_commit::{Bavc, Salt, Shape};
use mpcith_field::Backend;
use mpcith_symmetric::prg::Prg;
use mpcith_symmetric::rijndael::BlockCipher;
use mpcith_voleith::StreamPrgs;

use super::parameters::{Grinding, Set};

/// BAVC.Commit, BAVC.Open and BAVC.Reconstruct (Algorithms 7 to 9), without their hashes. Its salt
/// is the [`tree_salt`].
pub(crate) fn tree(backend: Backend, shape: Shape, t_open: usize) -> Bavc {
    let rules = |backend, shape: Shape, salt: &Salt| {
        let (len, salt) = (shape.seed_len(), salt.as_bytes());
        let prg = Prg::little_endian(backend, BlockCipher::with_block_len(len), len, salt, 2 * len);
        let pairs = Pairs { prg, shape };
        Rules { expansion: Box::new(pairs.clone()), leaf: Box::new(pairs) }
    };
    Bavc::from_recipe(backend, shape, t_open, Recipe { commitment_seeds: 2, rules })
}

/// Node `a` is the key under which Enc* encrypts the salt with the tweaks `2a` and `2a + 1`.
#[derive(Clone)]
struct Pairs {
    prg: Prg,
    shape: Shape,
}

impl Expansion for Pairs {
    /// ExpandSeed (section 3.2.2).
    fn expand(&self, places: &[Place], parents: &[u8], children: &mut [u8]) {
        let tweak = |n: usize| 2 * places[n].serial();
        self.prg.expand_tweaked(parents, tweak, children, 2 * self.shape.seed_len());
    }
}

impl LeafRule for Pairs {
    /// CommitSeed (section 3.2.3). Leaf `i` of vector `e` is node `τ·N + i·τ + e`, and is its own
    /// seed.
    fn commit(&self, leaves: &[Place], nodes: &[u8], seeds: &mut [u8], commitments: &mut [u8]) {
        seeds.copy_from_slice(nodes);
        let (first, tau) = (self.shape.leaves(), self.shape.vectors());
        let tweak = |n: usize| 2 * (first + leaves[n].index() * tau + leaves[n].tree()) as u32;
        self.prg.expand_tweaked(nodes, tweak, commitments, 2 * self.shape.seed_len());
    }
}

/// What the tree encrypts, before its tweaks.
pub(super) fn tree_salt(set: &Set, salt: &Salt) -> Salt {
    Salt::new(&tweak_salt(set, salt, 1))
}

/// PRG (Algorithm 6) for the leaves of each vector.
pub(super) fn stream_prgs(set: &Set, backend: Backend, salt: &Salt) -> StreamPrgs {
    let (problem, iv) = (set.problem, tweak_salt(set, salt, 0));
    let prg = Prg::little_endian(
        backend,
        problem.cipher(),
        problem.seed_len(),
        &iv,
        problem.stream_len(),
    );
    Box::new(move |e| prg.clone().with_tweak((e as u32) << 16))
}

/// TweakSalt (Algorithm 5), with a tweak of zero. The top bit of a block is set only in the tree of
/// a set that grinds by hash, and in the proof of work of one that grinds by cipher.
fn tweak_salt(set: &Set, salt: &Salt, b: u8) -> Vec<u8> {
    let mut tweaked = salt.as_bytes().to_vec();
    tweaked[..3].fill(0);
    let top = &mut tweaked[set.problem.seed_len() - 1];
    *top = match set.grinding {
        Grinding::Hash => *top & 0x7f | b << 7,
        Grinding::Cipher => *top & 0x3f | b << 6,
    };
    tweaked
}
