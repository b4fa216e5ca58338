//! A vector commitment of its own, written for clarity rather than speed.

use mpcith_commit::{
    Batch, Decommitment, Error, Hidden, HiddenSeeds, Leaves, Opening, Roots, Salt, Shape,
    VectorCommitment,
};
use sha2::{Digest, Sha256};
use zeroize::Zeroizing;

const SEED_LEN: usize = 16;
const COMMITMENT_LEN: usize = 32;

/// A GGM tree of SHA-256 for each vector, with seeds of 16 bytes.
///
/// The root is node 1, and the children of node `n` are `2n` and `2n + 1`: the halves of its hash.
/// A leaf is its own seed, and its hash is its commitment.
#[derive(Clone, Copy, Debug)]
pub struct ShaTrees(Shape);

impl ShaTrees {
    /// `vectors` trees whose depths add up to `bits`.
    pub fn new(vectors: usize, bits: usize) -> Result<Self, Error> {
        Shape::new(SEED_LEN, vectors, bits).map(Self)
    }
}

impl VectorCommitment for ShaTrees {
    fn shape(&self) -> Shape {
        self.0
    }

    fn roots_len(&self) -> usize {
        self.0.vectors() * SEED_LEN
    }

    fn commitment_len(&self) -> usize {
        COMMITMENT_LEN
    }

    fn nodes_len(&self) -> usize {
        self.0.bits() * SEED_LEN
    }

    fn commit(&self, roots: Roots, salt: &Salt) -> Result<Box<dyn Decommitment>, Error> {
        if roots.as_bytes().len() != self.roots_len() {
            return Err(Error::RootsLength);
        }
        let mut trees = Trees::blank(self.0, salt);
        for (tree, root) in trees.0.iter_mut().zip(roots.as_bytes().as_chunks().0) {
            tree.set(1, root);
        }
        Ok(Box::new(trees))
    }

    fn reconstruct(
        &self,
        salt: &Salt,
        hidden: &Hidden,
        opening: &Opening,
    ) -> Result<Box<dyn Leaves>, Error> {
        if !self.fits(hidden) {
            return Err(Error::Hidden);
        }
        if opening.nodes.len() != self.nodes_len()
            || opening.commitments.len() != hidden.len() * COMMITMENT_LEN
        {
            return Err(Error::Opening);
        }
        let mut trees = Trees::blank(self.0, salt);
        let mut nodes = opening.nodes.as_chunks().0.iter();
        for (vector, tree) in trees.0.iter_mut().enumerate() {
            let index = hidden[vector] as usize;
            for (sibling, node) in tree.siblings(index).zip(&mut nodes) {
                tree.set(sibling, node);
            }
            tree.commitments[index] = opening.commitments.as_chunks().0[vector];
        }
        Ok(Box::new(trees))
    }
}

/// All that the prover or the verifier knows.
struct Trees(Vec<Tree>);

impl Trees {
    fn blank(shape: Shape, salt: &Salt) -> Self {
        let salted = Sha256::new_with_prefix(Sha256::digest(salt.as_bytes()));
        let tree = |vector: usize| Tree {
            hash: salted.clone().chain_update((vector as u32).to_le_bytes()),
            nodes: Zeroizing::new(vec![[0; SEED_LEN]; 2 << shape.depth(vector)]),
            commitments: vec![[0; COMMITMENT_LEN]; 1 << shape.depth(vector)],
        };
        Self((0..shape.vectors()).map(tree).collect())
    }
}

impl Leaves for Trees {
    fn grow(&self, batch: Batch<'_>) {
        for leaf in batch.leaves() {
            let tree = &self.0[leaf.vector];
            leaf.seed.copy_from_slice(tree.seed(leaf.index));
            leaf.commitment.copy_from_slice(&tree.commitments[leaf.index]);
        }
    }
}

impl Decommitment for Trees {
    fn open(self: Box<Self>, hidden: &Hidden) -> Result<(Opening, HiddenSeeds), Error> {
        if hidden.len() != self.0.len() {
            return Err(Error::Hidden);
        }
        let (mut opening, mut seeds) = (Opening { commitments: vec![], nodes: vec![] }, vec![]);
        for (tree, &index) in self.0.iter().zip(hidden.iter()) {
            let index = index as usize;
            opening.commitments.extend(tree.commitments.get(index).ok_or(Error::Hidden)?);
            opening.nodes.extend(tree.siblings(index).flat_map(|sibling| tree.nodes[sibling]));
            seeds.push(tree.seed(index));
        }
        Ok((opening, HiddenSeeds::new(&seeds)))
    }
}

struct Tree {
    /// It has absorbed the salt and the tree's number.
    hash: Sha256,
    /// By number, and zeros where they are not known.
    nodes: Zeroizing<Vec<[u8; SEED_LEN]>>,
    /// One for each leaf.
    commitments: Vec<[u8; COMMITMENT_LEN]>,
}

impl Tree {
    /// Sets a node, and all that lies under it.
    fn set(&mut self, number: usize, node: &[u8; SEED_LEN]) {
        self.nodes[number] = *node;
        let hash = self.hash.clone().chain_update((number as u32).to_le_bytes()).chain_update(node);
        let digest = Zeroizing::new(<[u8; 32]>::from(hash.finalize()));
        match number.checked_sub(self.commitments.len()) {
            Some(index) => self.commitments[index] = *digest,
            None => {
                for (side, child) in digest.as_chunks().0.iter().enumerate() {
                    self.set(2 * number + side, child);
                }
            }
        }
    }

    fn seed(&self, index: usize) -> &[u8] {
        &self.nodes[self.commitments.len() + index]
    }

    /// The numbers of the siblings of a leaf and of its ancestors.
    fn siblings(&self, index: usize) -> impl Iterator<Item = usize> + use<> {
        let leaf = self.commitments.len() + index;
        (0..leaf.ilog2()).map(move |steps| leaf >> steps ^ 1)
    }
}
