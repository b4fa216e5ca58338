//! The three commitments, with every node stored in heap order.

use std::collections::BTreeSet;

use super::{Set, Trees};
use crate::field::xor;
use crate::rijndael::{Rijndael, hash, prg};

/// One committed vector.
pub struct Vector {
    pub seeds: Vec<Vec<u8>>,
    pub commitments: Vec<Vec<u8>>,
    /// The IV under which its seeds are stretched.
    pub iv: Vec<u8>,
    /// Its tree, and the node of each entry there.
    tree: usize,
    pub nodes: Vec<usize>,
}

pub struct Commitment {
    pub trees: Vec<Vec<Vec<u8>>>,
    pub vectors: Vec<Vector>,
}

/// `children` takes the level of a node, and the node.
fn grow(root: &[u8], leaves: usize, children: impl Fn(usize, &[u8]) -> Vec<u8>) -> Vec<Vec<u8>> {
    let mut nodes = vec![root.to_vec()];
    for parent in 0..leaves - 1 {
        let both = children((parent + 1).ilog2() as usize, &nodes[parent]);
        nodes.extend(both.chunks(root.len()).map(<[u8]>::to_vec));
    }
    nodes
}

/// `E_K(σ(x)) ⊕ σ(x)`, with `σ(x) = (x_L ⊕ x_R) ‖ x_L`.
fn ccr(cipher: &Rijndael, x: &[u8]) -> Vec<u8> {
    let (left, right) = x.split_at(x.len() / 2);
    let sigma = [&xor(left, right)[..], left].concat();
    xor(&cipher.encrypt(&sigma).1, &sigma)
}

impl Commitment {
    pub fn new(set: &Set, root: &[u8], iv: &[u8]) -> Self {
        let (size, depths) = (set.lambda / 8, set.depths());
        let mut commitment = Self { trees: Vec::new(), vectors: Vec::new() };
        let by_prg = |_, node: &[u8]| prg(node, iv, 2 * size);
        let by_hash = |node: &[u8]| hash(set.lambda, &[node, iv], 0, 3 * size);

        if let Trees::Interleaved { .. } = set.trees {
            let leaves: usize = depths.iter().map(|depth| 1 << depth).sum();
            commitment.trees.push(grow(root, leaves, by_prg));
            // Entry 0 of each vector, then entry 1 of each that has one, and so on.
            let (mut nodes, mut next) = (vec![Vec::new(); set.tau], leaves - 1..);
            for entry in 0..1 << depths[0] {
                for i in (0..set.tau).filter(|&i| entry < 1 << depths[i]) {
                    nodes[i].extend(next.next());
                }
            }
            nodes.into_iter().for_each(|nodes| commitment.add_vector(nodes, iv, by_hash));
            return commitment;
        }

        for (i, root) in prg(root, iv, set.tau * size).chunks(size).enumerate() {
            let (depth, leaves) = (depths[i], 1 << depths[i]);
            let nodes = (leaves - 1..2 * leaves - 1).collect();
            if set.trees == Trees::Ggm {
                commitment.trees.push(grow(root, leaves, by_prg));
                commitment.add_vector(nodes, iv, by_hash);
                continue;
            }
            let number = (i as u16).to_le_bytes();
            let squeezed = hash(set.lambda, &[iv, &number], 0x48, 32 + (depth + 2) * size);
            let keys: Vec<_> =
                squeezed[32..].chunks(size).map(|k| Rijndael::new(k, size)).collect();
            let (level_keys, leaf_keys) = keys.split_at(depth - 1);
            commitment.trees.push(grow(root, leaves, |level, node| {
                if level == 0 {
                    return prg(node, &squeezed[..16], 2 * size);
                }
                let left = ccr(&level_keys[level - 1], node);
                [left.clone(), xor(&left, node)].concat()
            }));
            let leaf = |node: &[u8]| leaf_keys.iter().flat_map(|key| ccr(key, node)).collect();
            commitment.add_vector(nodes, &squeezed[16..32], leaf);
        }
        commitment
    }

    /// A vector in the newest tree. `leaf` gives a node's seed, and after it its commitment.
    fn add_vector(&mut self, nodes: Vec<usize>, iv: &[u8], leaf: impl Fn(&[u8]) -> Vec<u8>) {
        let tree = self.trees.len() - 1;
        let split = |&node: &usize| {
            let mut seed = leaf(&self.trees[tree][node]);
            (seed.split_off(seed.len() / 3), seed)
        };
        let (commitments, seeds) = nodes.iter().map(split).unzip();
        self.vectors.push(Vector { seeds, commitments, iv: iv.to_vec(), tree, nodes });
    }

    /// The opening as a signature has it, unless it is too long, and the nodes in it.
    pub fn open(&self, set: &Set, hidden: &[usize]) -> Option<(Vec<u8>, Vec<usize>)> {
        let sibling = |node: usize| ((node + 1) ^ 1) - 1;
        let path = |vector: &Vector, entry: usize| {
            let upwards = std::iter::successors(Some(vector.nodes[entry]), |n| {
                n.checked_sub(1).map(|n| n / 2)
            });
            upwards.filter(|&node| node > 0).collect::<BTreeSet<_>>()
        };
        let (mut opening, mut opened, mut paths) = (Vec::new(), Vec::new(), BTreeSet::new());
        for (vector, &entry) in self.vectors.iter().zip(hidden) {
            paths.extend(path(vector, entry));
            if self.trees.len() > 1 {
                for node in path(vector, entry) {
                    opening.extend(&self.trees[vector.tree][sibling(node)]);
                    opened.push(sibling(node));
                }
            }
            opening.extend(&vector.commitments[entry]);
        }
        if let Trees::Interleaved { t_open, .. } = set.trees {
            let len = opening.len() + t_open * set.lambda / 8;
            for node in paths.iter().rev().map(|&node| sibling(node)).filter(|n| !paths.contains(n))
            {
                opening.extend(&self.trees[0][node]);
                opened.push(node);
            }
            opening.extend(vec![0; len.checked_sub(opening.len())?]);
        }
        Some((opening, opened))
    }
}
