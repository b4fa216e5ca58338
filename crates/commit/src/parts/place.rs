//! The numbers of nodes and leaves. They are public data.

use alloc::vec::Vec;
use core::ops::Range;

use mpcith_field::budget;

/// A node as (tree, number), or a leaf as (vector, index).
///
/// A root is number 1, and the children of `n` are `2n` and `2n + 1`. FAEST's `α` is one less.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place(u32);

impl Place {
    /// Node numbers have this many bits.
    pub(crate) const INDEX_BITS: u32 = 23;

    #[inline]
    pub fn new(tree: usize, index: usize) -> Self {
        Self((tree << Self::INDEX_BITS | index) as u32)
    }

    /// The tree of a node, or the vector of a leaf.
    #[inline]
    pub fn tree(self) -> usize {
        (self.0 >> Self::INDEX_BITS) as usize
    }

    /// The number of a node, or the index of a leaf.
    #[inline]
    pub fn index(self) -> usize {
        (self.0 % (1 << Self::INDEX_BITS)) as usize
    }

    /// A number below 2^31 that no other place has. In tree 0 it is the node's number.
    #[inline]
    pub fn serial(self) -> u32 {
        self.0
    }

    /// The number of steps from the root.
    #[inline]
    pub fn level(self) -> usize {
        self.index().ilog2() as usize
    }

    #[inline]
    pub fn ancestor(self, steps: usize) -> Self {
        Self::new(self.tree(), self.index() >> steps)
    }

    #[inline]
    pub fn sibling(self) -> Self {
        Self(self.0 ^ 1)
    }

    /// The left child and the right.
    #[inline]
    pub fn children(self) -> [Self; 2] {
        [0, 1].map(|side| Self::new(self.tree(), 2 * self.index() + side))
    }

    /// Replaces `places` by the places `indices` of each of `trees`.
    pub(crate) fn list(places: &mut Vec<Self>, trees: Range<usize>, indices: Range<usize>) {
        places.clear();
        for tree in trees {
            let first = Self::new(tree, indices.start).0;
            places.extend((first..first + indices.len() as u32).map(Self));
        }
    }
}

/// The most places in one of [`runs`]: few enough for a rule's scratch space to stay in the cache.
pub const RUN: usize = budget::choose(256, 8);

/// Splits sorted `places` into runs of at most [`RUN`] with the same `key`, each with its start.
pub fn runs<K: PartialEq>(
    places: &[Place],
    key: impl Fn(Place) -> K,
) -> impl Iterator<Item = (usize, &[Place])> {
    let mut next = 0;
    core::iter::from_fn(move || {
        let (start, first) = (next, key(*places.get(next)?));
        let piece = &places[start..places.len().min(start + RUN)];
        next += piece.partition_point(|&place| key(place) == first);
        Some((start, &places[start..next]))
    })
}
