//! Which node of which tree each entry of a vector is. Everything here is public data.

use alloc::vec::Vec;
use core::ops::Range;

/// The sizes of the committed vectors. The first `deeper` have twice the entries of the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The bytes of a seed, and of a node: λ/8.
    pub seed_len: usize,
    /// τ.
    pub vectors: usize,
    shallow_depth: usize,
    deeper: usize,
}

impl Shape {
    /// The deepest vector that node numbers have room for.
    pub const MAX_DEPTH: usize = 16;
    /// The most vectors that they have room for.
    pub const MAX_VECTORS: usize = 256;

    /// Vectors whose depths add up to `bits` and differ by one at most.
    pub const fn split(seed_len: usize, vectors: usize, bits: usize) -> Self {
        assert!(vectors <= Self::MAX_VECTORS);
        assert!(vectors <= bits && bits <= vectors * Self::MAX_DEPTH);
        Self { seed_len, vectors, shallow_depth: bits / vectors, deeper: bits % vectors }
    }

    /// Vectors of `2^depth` entries each.
    pub const fn uniform(seed_len: usize, vectors: usize, depth: usize) -> Self {
        Self::split(seed_len, vectors, vectors * depth)
    }

    /// Vector `vector` has `2^depth` entries.
    pub const fn depth(&self, vector: usize) -> usize {
        self.shallow_depth + (vector < self.deeper) as usize
    }

    /// The sum of the depths of the vectors before this one.
    pub const fn bits_before(&self, vector: usize) -> usize {
        vector * self.shallow_depth + if vector < self.deeper { vector } else { self.deeper }
    }

    /// The sum of all depths.
    pub const fn bits(&self) -> usize {
        self.bits_before(self.vectors)
    }

    /// L, the number of entries in all.
    pub const fn leaves(&self) -> usize {
        (self.vectors + self.deeper) << self.shallow_depth
    }

    /// The vectors of `range` that are deeper, and the others.
    pub(crate) fn by_depth(&self, range: Range<usize>) -> [Range<usize>; 2] {
        let border = self.deeper.clamp(range.start, range.end);
        [range.start..border, border..range.end]
    }

    /// The entries that every vector has.
    pub(crate) fn common_entries(&self) -> usize {
        1 << self.shallow_depth
    }
}

/// A node as (tree, number), or an entry as (vector, index).
///
/// A root is number 1, and the children of `n` are `2n` and `2n + 1`. FAEST counts from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place(u32);

impl Place {
    const INDEX_BITS: u32 = 23;

    pub(crate) fn new(tree: usize, index: usize) -> Self {
        Self((tree << Self::INDEX_BITS | index) as u32)
    }

    pub(crate) fn tree(self) -> usize {
        (self.0 >> Self::INDEX_BITS) as usize
    }

    pub(crate) fn index(self) -> usize {
        (self.0 % (1 << Self::INDEX_BITS)) as usize
    }

    /// A number below 2^31 that no other place has.
    pub(crate) fn serial(self) -> u32 {
        self.0
    }

    /// The number of steps from the root.
    pub(crate) fn level(self) -> usize {
        self.index().ilog2() as usize
    }

    pub(crate) fn ancestor(self, steps: usize) -> Self {
        Self::new(self.tree(), self.index() >> steps)
    }

    pub(crate) fn sibling(self) -> Self {
        Self(self.0 ^ 1)
    }

    /// Appends the places `indices` of each of `trees`.
    pub(crate) fn list(places: &mut Vec<Self>, trees: Range<usize>, indices: Range<usize>) {
        for tree in trees {
            let first = Self::new(tree, indices.start).0;
            places.extend((first..first + indices.len() as u32).map(Self));
        }
    }
}

/// How vectors lie in trees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub(crate) shape: Shape,
    /// T_open, if all vectors are interleaved in one tree.
    pub(crate) threshold: Option<usize>,
}

impl Layout {
    pub(crate) const fn tree_per_vector(shape: Shape) -> Self {
        Self { shape, threshold: None }
    }

    pub(crate) const fn interleaved(shape: Shape, threshold: usize) -> Self {
        assert!(2 * shape.leaves() <= 1 << Place::INDEX_BITS);
        Self { shape, threshold: Some(threshold) }
    }

    pub(crate) fn trees(&self) -> usize {
        if self.threshold.is_some() { 1 } else { self.shape.vectors }
    }

    /// The nodes that an opening has room for.
    pub(crate) fn opened_nodes(&self) -> usize {
        self.threshold.unwrap_or(self.shape.bits())
    }

    /// The node of an entry (FAEST v2, Fig. 5.2).
    pub(crate) fn leaf(&self, vector: usize, entry: usize) -> Place {
        let Shape { vectors, deeper, .. } = self.shape;
        if self.threshold.is_none() {
            return Place::new(vector, (1 << self.shape.depth(vector)) + entry);
        }
        let common = entry.min(self.shape.common_entries());
        Place::new(0, self.shape.leaves() + vectors * common + deeper * (entry - common) + vector)
    }

    pub(crate) fn hidden_leaves(&self, hidden: &[u32]) -> impl Iterator<Item = Place> {
        hidden.iter().enumerate().map(|(vector, &entry)| self.leaf(vector, entry as usize))
    }

    pub(crate) fn fits(&self, hidden: &[u32]) -> bool {
        let exists = |(vector, &entry): (usize, &u32)| entry >> self.shape.depth(vector) == 0;
        hidden.len() == self.shape.vectors
            && hidden.iter().enumerate().all(exists)
            && self.threshold.is_none_or(|threshold| self.count_revealed(hidden) <= threshold)
    }

    /// `revealed(hidden).len()` for an interleaved tree, without listing nodes.
    ///
    /// From left to right, each hidden leaf adds the part of its path below the fork from the one
    /// before. With `h` hidden nodes in all, an opening has `h - 2τ + 1`.
    pub(crate) fn count_revealed(&self, hidden: &[u32]) -> usize {
        let bottom = (2 * self.shape.leaves() - 1).ilog2() as usize;
        let mut leaves: Vec<_> = self
            .hidden_leaves(hidden)
            .map(|leaf| (leaf.index() << (bottom - leaf.level()), bottom - leaf.level()))
            .collect();
        leaves.sort_unstable();
        let (mut nodes, mut previous) = (0, 0);
        for (path, short_by) in leaves {
            nodes += (path ^ previous).ilog2() as usize + 1 - short_by;
            previous = path;
        }
        nodes + 1 - 2 * hidden.len()
    }

    /// The nodes of an opening, in its order.
    pub(crate) fn revealed(&self, hidden: &[u32]) -> Vec<Place> {
        let path = |leaf: Place| (0..leaf.level()).rev().map(move |steps| leaf.ancestor(steps));
        let mut paths: Vec<_> = self.hidden_leaves(hidden).flat_map(path).collect();
        if self.threshold.is_none() {
            return paths.into_iter().map(Place::sibling).collect();
        }
        paths.sort_unstable();
        paths.dedup();
        let families = paths.chunk_by(|a, b| a.sibling() == *b).rev();
        families.filter(|hidden| hidden.len() == 1).map(|hidden| hidden[0].sibling()).collect()
    }
}
