//! Which node of which tree each leaf is, and which nodes an opening has. All of it is public data.

use alloc::vec::Vec;

use super::place::Place;
use crate::shape::{Hidden, Shape};

/// How vectors lie in trees: each in a tree of its own, or all in one.
///
/// In one tree the L leaves are the nodes L to 2L - 1. They are taken index by index, and for each
/// index vector by vector. They may start anywhere, and go on at L after 2L - 1.
pub trait Layout: Send + Sync {
    fn shape(&self) -> Shape;

    /// The number of trees: τ or 1.
    fn trees(&self) -> usize;

    /// The node of a leaf.
    fn leaf(&self, vector: usize, index: usize) -> Place;

    /// The nodes that an opening has room for.
    fn room(&self) -> usize;

    /// The nodes of an opening, in its order. Every leaf that is not hidden lies at or under
    /// exactly one of them. `hidden` names one leaf of each vector.
    fn revealed(&self, hidden: &Hidden) -> Vec<Place>;

    /// The nodes of the hidden leaves.
    fn hidden_nodes(&self, hidden: &Hidden) -> Vec<Place> {
        hidden
            .iter()
            .enumerate()
            .map(|(vector, &index)| self.leaf(vector, index as usize))
            .collect()
    }
}

/// The nodes from a child of the root down to `leaf`.
fn path(leaf: Place) -> impl Iterator<Item = Place> {
    (0..leaf.level()).rev().map(move |steps| leaf.ancestor(steps))
}

/// A complete tree for each vector.
#[derive(Clone, Copy, Debug)]
pub struct TreePerVector(pub Shape);

impl Layout for TreePerVector {
    fn shape(&self) -> Shape {
        self.0
    }

    fn trees(&self) -> usize {
        self.0.vectors()
    }

    fn leaf(&self, vector: usize, index: usize) -> Place {
        Place::new(vector, (1 << self.0.depth(vector)) + index)
    }

    fn room(&self) -> usize {
        self.0.bits()
    }

    /// VC.Open (FAEST v1.1, Fig. 5.1): the siblings of each path, from the top down.
    fn revealed(&self, hidden: &Hidden) -> Vec<Place> {
        let mut siblings = Vec::with_capacity(self.room());
        for leaf in self.hidden_nodes(hidden) {
            siblings.extend(path(leaf).map(Place::sibling));
        }
        siblings
    }
}

/// One tree for all vectors, as FAEST v2.0 has it in section 5.
#[derive(Clone, Copy, Debug)]
pub struct Interleaved {
    pub shape: Shape,
    /// The most nodes of an opening.
    pub t_open: usize,
}

impl Layout for Interleaved {
    fn shape(&self) -> Shape {
        self.shape
    }

    fn trees(&self) -> usize {
        1
    }

    /// BAVC.PosInTree (FAEST v2.0, Fig. 5.2).
    fn leaf(&self, vector: usize, index: usize) -> Place {
        let shape = self.shape;
        let common = index.min(shape.common_leaves());
        let before = shape.vectors() * common + shape.vectors_with(common) * (index - common);
        Place::new(0, shape.leaves() + before + vector)
    }

    fn room(&self) -> usize {
        self.t_open
    }

    /// BAVC.Open (FAEST v2.0, Fig. 5.4), lines 4 to 15 and 19 to 23: the sibling of each marked
    /// node that is not marked itself, by falling number. The marks `S` are a sorted list here.
    fn revealed(&self, hidden: &Hidden) -> Vec<Place> {
        let mut marked = Vec::new();
        for leaf in self.hidden_nodes(hidden) {
            marked.extend(path(leaf));
        }
        marked.sort_unstable();
        marked.dedup();
        let siblings = marked.chunk_by(|a, b| a.sibling() == *b).rev();
        siblings.filter(|marked| marked.len() == 1).map(|marked| marked[0].sibling()).collect()
    }
}

/// The fewest nodes that open all of one tree but the `hidden` leaves: `n_h - 2τ + 1`, where `n_h`
/// counts those leaves and their ancestors (FAEST v2.0, Fig. 5.4, line 16).
///
/// Grinding asks often, so nothing is marked. From left to right, each leaf adds the part of its
/// path that lies below the fork from the leaf before.
pub fn nodes_needed(layout: &dyn Layout, hidden: &Hidden) -> usize {
    let bottom = (2 * layout.shape().leaves() - 1).ilog2() as usize;
    // A leaf on the level above the bottom counts as its left child, less one node.
    let leaves = layout.hidden_nodes(hidden);
    let higher: usize = leaves.iter().map(|leaf| bottom - leaf.level()).sum();
    let to_bottom = |leaf: Place| (leaf.index() << (bottom - leaf.level())) as u32;
    let mut at_bottom: Vec<_> = leaves.into_iter().map(to_bottom).collect();
    at_bottom.sort_unstable();
    let (mut below_forks, mut previous) = (0, 0);
    for leaf in at_bottom {
        below_forks += (leaf ^ previous).ilog2() as usize + 1;
        previous = leaf;
    }
    below_forks - higher + 1 - 2 * hidden.len()
}
