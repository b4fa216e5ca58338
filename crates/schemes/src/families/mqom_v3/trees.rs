//! MQOM's two commitments. **They are for MQOM alone.**
//!
//! Both do what [`mpcith_commit::HalfTree`] rules out. The correlated trees take their offset from
//! the secret key and give their leaves out as seeds, which rests on the designers' assumption that a
//! part of an MQ solution is hard to guess (ePrint 2026/615). The one tree has many hidden nodes on a
//! level, and so needs a key for each node.

use alloc::{boxed::Box, vec::Vec};
use core::ops::Range;

use mpcith_commit::parts::{
    Expansion, Forest, Interleaved, Layout, LeafRule, Place, Rules, TreePerVector, nodes_needed,
    runs,
};
use mpcith_commit::{
    Decommitment, Error, Hidden, Leaves, Opening, Roots, Salt, Shape, VectorCommitment,
};
use mpcith_field::bits::xor_into;
use mpcith_field::{Backend, Secret};

use super::cipher::{FixedKeys, Keys, Purpose, key_number};

/// A tree for each repetition from `first` on, whose leaves add up to δ. The roots are `mseed ‖ δ`.
#[derive(Clone, Copy)]
pub(crate) struct Correlated {
    pub backend: Backend,
    pub shape: Shape,
    pub first: usize,
}

impl Correlated {
    fn forest(&self, salt: &Salt, delta: Secret) -> Forest {
        let Self { backend, shape, first } = *self;
        let part = first..first + shape.vectors();
        let keys = Keys::new(backend, shape.seed_len(), salt, true);
        let levels = keys.expand(Purpose::Split, &part, shape.depth(0));
        let expansion = KeyPerLevel { keys, first, levels, delta };
        forest(BottomUp(TreePerVector(shape)), expansion, &keys, &part)
    }
}

impl VectorCommitment for Correlated {
    fn shape(&self) -> Shape {
        self.shape
    }

    fn roots_len(&self) -> usize {
        2 * self.shape.seed_len()
    }

    fn commitment_len(&self) -> usize {
        2 * self.shape.seed_len()
    }

    fn nodes_len(&self) -> usize {
        self.shape.bits() * self.shape.seed_len()
    }

    fn commit(&self, roots: Roots, salt: &Salt) -> Result<Box<dyn Decommitment>, Error> {
        if roots.as_bytes().len() != self.roots_len() {
            return Err(Error::RootsLength);
        }
        let (mseed, delta) = roots.as_bytes().split_at(self.shape.seed_len());
        let copies = |roots: &mut [u8]| {
            roots.chunks_exact_mut(mseed.len()).for_each(|root| root.copy_from_slice(mseed));
        };
        let roots = Roots::filled(self.shape.vectors() * mseed.len(), copies);
        self.forest(salt, delta.into()).commit(roots)
    }

    /// An opening has one child of each root, and the other is hidden. So any δ will do.
    fn reconstruct(
        &self,
        salt: &Salt,
        hidden: &Hidden,
        opening: &Opening,
    ) -> Result<Box<dyn Leaves>, Error> {
        self.forest(salt, Secret::zeroed(self.shape.seed_len())).reconstruct(hidden, opening)
    }
}

/// A tree for each vector, opened from the hidden leaf's sibling upwards.
struct BottomUp(TreePerVector);

impl Layout for BottomUp {
    fn shape(&self) -> Shape {
        self.0.shape()
    }

    fn trees(&self) -> usize {
        self.0.trees()
    }

    fn leaf(&self, vector: usize, index: usize) -> Place {
        self.0.leaf(vector, index)
    }

    fn room(&self) -> usize {
        self.0.room()
    }

    fn revealed(&self, hidden: &Hidden) -> Vec<Place> {
        let mut siblings = self.0.revealed(hidden);
        siblings.chunk_by_mut(|a, b| a.tree() == b.tree()).for_each(<[Place]>::reverse);
        siblings
    }
}

/// A node `s` has the children `G(k, s)` and `G(k, s) + s`, with a key for each level of each tree.
/// A root adds δ in place of `s`.
struct KeyPerLevel {
    keys: Keys,
    /// The repetition of the first tree.
    first: usize,
    levels: FixedKeys,
    delta: Secret,
}

impl Expansion for KeyPerLevel {
    fn expand(&self, places: &[Place], parents: &[u8], children: &mut [u8]) {
        let (len, level) = (self.delta.len(), places[0].level());
        let trees = places[places.len() - 1].tree() + 1 - places[0].tree();
        if trees > 1 && places.len() <= trees * self.keys.backend.block_lanes() {
            // So few nodes under one key would leave the lanes empty.
            let numbers = places.iter().map(|place| key_number(self.first + place.tree(), level));
            self.keys.split_each(numbers, parents, children);
        } else {
            for (at, run) in runs(places, Place::tree) {
                let (g, size) = (self.levels.g(run[0].tree(), level), run.len() * len);
                g.children(&parents[at * len..][..size], &mut children[2 * at * len..][..2 * size]);
            }
        }
        if level == 0 {
            for children in children.chunks_exact_mut(2 * len) {
                children.copy_within(..len, len);
                xor_into(&mut children[len..], &self.delta);
            }
        }
    }
}

/// One tree for all repetitions, whose root is `mseed`. An opening has exactly `t_open` nodes.
#[derive(Clone, Copy)]
pub(crate) struct OneTree {
    pub backend: Backend,
    pub shape: Shape,
    pub t_open: usize,
}

impl OneTree {
    fn layout(&self) -> LeftToRight {
        LeftToRight(Interleaved { shape: self.shape, t_open: self.t_open })
    }

    fn forest(&self, salt: &Salt) -> Forest {
        let keys = Keys::new(self.backend, self.shape.seed_len(), salt, false);
        forest(self.layout(), KeyPerNode(keys), &keys, &(0..self.shape.vectors()))
    }
}

impl VectorCommitment for OneTree {
    fn shape(&self) -> Shape {
        self.shape
    }

    fn roots_len(&self) -> usize {
        self.shape.seed_len()
    }

    fn commitment_len(&self) -> usize {
        2 * self.shape.seed_len()
    }

    fn nodes_len(&self) -> usize {
        self.t_open * self.shape.seed_len()
    }

    fn commit(&self, roots: Roots, salt: &Salt) -> Result<Box<dyn Decommitment>, Error> {
        self.forest(salt).commit(roots)
    }

    fn fits(&self, hidden: &Hidden) -> bool {
        self.shape.contains(hidden) && nodes_needed(&self.layout(), hidden) <= self.t_open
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

/// Interleaved vectors, whose leaves and openings are both counted from left to right.
struct LeftToRight(Interleaved);

impl Layout for LeftToRight {
    fn shape(&self) -> Shape {
        self.0.shape
    }

    fn trees(&self) -> usize {
        1
    }

    /// The leaves on the deepest level come first.
    fn leaf(&self, vector: usize, index: usize) -> Place {
        let leaves = self.shape().leaves();
        let node = leaves.next_power_of_two() + self.0.leaf(vector, index).index() - leaves;
        Place::new(0, if node < 2 * leaves { node } else { node - leaves })
    }

    fn room(&self) -> usize {
        self.0.t_open
    }

    /// Spare room is not padded but used up: while there is any, a node gives way to its children.
    fn revealed(&self, hidden: &Hidden) -> Vec<Place> {
        let leaves = self.shape().leaves();
        let mut spare = self.room().saturating_sub(nodes_needed(self, hidden));
        let mut hidden = self.hidden_nodes(hidden);
        // From right to left, so that the walk always comes to the last one next.
        hidden.sort_unstable_by_key(|leaf| {
            core::cmp::Reverse(leaf.index() << leaf.index().leading_zeros())
        });

        let (mut revealed, mut ahead) = (Vec::new(), Vec::from([Place::new(0, 1)]));
        while let Some(node) = ahead.pop() {
            let is_hidden = hidden.last().is_some_and(|leaf| {
                leaf.ancestor(leaf.level().saturating_sub(node.level())) == node
            });
            let [left, right] = node.children();
            match (is_hidden, node.index() >= leaves) {
                (true, true) => _ = hidden.pop(),
                (true, false) => ahead.extend([right, left]),
                (false, false) if spare > 0 => {
                    spare -= 1;
                    ahead.extend([right, left]);
                }
                (false, _) => revealed.push(node),
            }
        }
        revealed
    }
}

/// A node `s` has the children `G(k, s)` and `G(k, s) + s`, with a key of its own.
struct KeyPerNode(Keys);

impl Expansion for KeyPerNode {
    fn expand(&self, places: &[Place], parents: &[u8], children: &mut [u8]) {
        let len = parents.len() / places.len();
        for (at, run) in runs(places, Place::tree) {
            let (numbers, size) = (run.iter().map(|place| place.index()), run.len() * len);
            let children = &mut children[2 * at * len..][..2 * size];
            self.0.split_each(numbers, &parents[at * len..][..size], children);
        }
    }
}

/// A leaf is its own seed, and its commitment is G of it under each of two keys.
struct TwoKeys([FixedKeys; 2]);

impl LeafRule for TwoKeys {
    fn commit(&self, leaves: &[Place], nodes: &[u8], seeds: &mut [u8], commitments: &mut [u8]) {
        let len = nodes.len() / leaves.len();
        seeds.copy_from_slice(nodes);
        for (at, run) in runs(leaves, Place::tree) {
            let nodes = &nodes[at * len..][..run.len() * len];
            for (half, keys) in self.0.iter().enumerate() {
                let out = &mut commitments[(2 * at + half) * len..];
                keys.g(run[0].tree(), 0).hash(nodes, out, 2 * len);
            }
        }
    }
}

fn forest(
    layout: impl Layout + 'static,
    expansion: impl Expansion + 'static,
    keys: &Keys,
    part: &Range<usize>,
) -> Forest {
    let (shape, halves) = (layout.shape(), [Purpose::FirstCommitment, Purpose::SecondCommitment]);
    let leaf = TwoKeys(halves.map(|purpose| keys.expand(purpose, part, 1)));
    Forest {
        layout: Box::new(layout),
        rules: Rules { expansion: Box::new(expansion), leaf: Box::new(leaf) },
        commitment_len: 2 * shape.seed_len(),
    }
}
