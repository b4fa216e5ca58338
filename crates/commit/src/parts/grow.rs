//! Computing some nodes of the trees, level by level from the roots, without storing the rest.

use alloc::vec::Vec;
use core::ops::Range;

use mpcith_field::Secret;
use mpcith_field::bits::take_column;

use super::layout::Layout;
use super::place::Place;
use super::rules::Rules;
use crate::leaves::Batch;

/// The nodes of an opening.
pub struct KnownNodes {
    /// Sorted, each with its position in `bytes`.
    places: Vec<(Place, usize)>,
    bytes: Vec<u8>,
}

impl KnownNodes {
    /// What the prover is told.
    pub const NONE: Self = Self { places: Vec::new(), bytes: Vec::new() };

    pub fn new(places: Vec<Place>, bytes: &[u8]) -> Self {
        let mut places: Vec<_> = places.into_iter().zip(0..).collect();
        places.sort_unstable();
        Self { places, bytes: bytes.into() }
    }

    /// Replaces those that it has among `nodes`, which are the nodes `numbers` of `tree`.
    fn insert(&self, tree: usize, numbers: Range<usize>, nodes: &mut [u8], len: usize) {
        let [first, last] = [numbers.start, numbers.end - 1].map(|n| Place::new(tree, n));
        let from_first = &self.places[self.places.partition_point(|&(place, _)| place < first)..];
        for &(place, position) in from_first.iter().take_while(|&&(place, _)| place <= last) {
            let node = &self.bytes[position * len..][..len];
            nodes[(place.index() - numbers.start) * len..][..len].copy_from_slice(node);
        }
    }
}

/// Trees with what is known of them.
pub struct Trees<'a> {
    pub layout: &'a dyn Layout,
    pub rules: &'a Rules,
    pub roots: &'a [u8],
    pub known: &'a KnownNodes,
}

/// Space for one level of a batch and the next.
struct Levels<'a> {
    places: Vec<Place>,
    nodes: &'a mut [u8],
    next: &'a mut [u8],
}

impl Trees<'_> {
    /// BAVC.Commit (FAEST v2.0, Fig. 5.4), lines 6 to 11, for the leaves of one batch.
    pub fn grow(&self, batch: &mut Batch) {
        let Batch { vectors, indices, seeds, commitments, scratch } = batch;
        let (shape, one_tree) = (self.layout.shape(), self.layout.trees() == 1);
        // One tree yields the leaves of all vectors, wanted or not. A level may have one node too
        // many at each end.
        let grown = if one_tree { shape.vectors() } else { vectors.len() };
        let most_nodes = grown * (indices.len() + 2);
        let room = (most_nodes * shape.seed_len()).next_multiple_of(64);
        if scratch.len() < 2 * room {
            **scratch = Secret::zeroed(2 * room);
        }
        let (nodes, next) = scratch.split_at_mut(room);
        let mut levels = Levels { places: Vec::with_capacity(most_nodes), nodes, next };

        // Trees of different depths grow apart.
        let groups =
            if one_tree { [vectors.clone(), 0..0] } else { shape.by_depth(vectors.clone()) };
        let commitment_len = commitments.len() / (vectors.len() * indices.len());
        for group in groups.into_iter().filter(|group| !group.is_empty()) {
            if one_tree {
                self.interleaved_leaves(&mut levels, group.clone(), indices.clone());
            } else {
                let first = self.layout.leaf(group.start, indices.start).index();
                self.level(&mut levels, group.clone(), first..first + indices.len());
            }
            Place::list(&mut levels.places, group.clone(), indices.clone());
            let (start, count) =
                ((group.start - vectors.start) * indices.len(), levels.places.len());
            self.rules.leaf.commit(
                &levels.places,
                &levels.nodes[..count * shape.seed_len()],
                &mut seeds[start * shape.seed_len()..][..count * shape.seed_len()],
                &mut commitments[start * commitment_len..][..count * commitment_len],
            );
        }
    }

    /// Leaves in `levels.nodes` the nodes of the leaves `indices` of each of `vectors`, which one
    /// tree has index by index.
    fn interleaved_leaves(
        &self,
        levels: &mut Levels,
        vectors: Range<usize>,
        indices: Range<usize>,
    ) {
        let (shape, len) = (self.layout.shape(), self.layout.shape().seed_len());
        let per_index = shape.vectors_with(indices.start);
        let (first, count) =
            (self.layout.leaf(0, indices.start).index(), per_index * indices.len());

        // Unless their number is a power of two, the leaves lie on two levels. Where one level's
        // leaves end, those of the other begin.
        let end_of_level = (2 << first.ilog2()).min(2 * shape.leaves());
        let on_first_level = count.min(end_of_level - first);
        self.level(levels, 0..1, first..first + on_first_level);
        if on_first_level < count {
            let before = Secret::from(&levels.nodes[..on_first_level * len]);
            let second = shape.leaves() + end_of_level % shape.leaves();
            self.level(levels, 0..1, second..second + count - on_first_level);
            levels.nodes.copy_within(..count * len - before.len(), before.len());
            levels.nodes[..before.len()].copy_from_slice(&before);
        }

        for (vector, out) in vectors.zip(levels.next.chunks_exact_mut(indices.len() * len)) {
            take_column(levels.nodes, per_index * len, vector * len, len, out);
        }
        core::mem::swap(&mut levels.nodes, &mut levels.next);
    }

    /// Leaves in `levels.nodes` the nodes `wanted`, all on one level, of each of `trees`. Each
    /// level above keeps only their ancestors.
    fn level(&self, levels: &mut Levels, trees: Range<usize>, wanted: Range<usize>) {
        let len = self.layout.shape().seed_len();
        let Levels { places, nodes, next } = levels;
        nodes[..trees.len() * len].copy_from_slice(&self.roots[trees.start * len..trees.end * len]);
        let mut parents = 1..2;
        for steps in (0..wanted.start.ilog2()).rev() {
            Place::list(places, trees.clone(), parents.clone());
            let size = places.len() * len;
            self.rules.expansion.expand(places, &nodes[..size], &mut next[..2 * size]);
            core::mem::swap(nodes, next);

            let children = 2 * parents.start..2 * parents.end;
            let ancestors = wanted.start >> steps..((wanted.end - 1) >> steps) + 1;
            for (n, tree) in trees.clone().enumerate() {
                let from = (n * children.len() + ancestors.start - children.start) * len;
                let to = n * ancestors.len() * len;
                if from != to {
                    nodes.copy_within(from..from + ancestors.len() * len, to);
                }
                self.known.insert(tree, ancestors.clone(), &mut nodes[to..], len);
            }
            parents = ancestors;
        }
    }

    /// The nodes at `cut`, in its order. Every path from a root to a leaf must cross it once, as it
    /// crosses the hidden leaves and the nodes of an opening. So a child that is not in the cut is
    /// above it, and must be expanded in its turn.
    pub fn nodes_of_cut(&self, cut: &[Place]) -> Secret {
        let len = self.layout.shape().seed_len();
        // Sorted as the walk comes to them: by level, and then by place.
        let key = |place: Place| (place.level() as u64) << 32 | u64::from(place.serial());
        let mut ahead: Vec<_> = cut.iter().map(|&place| key(place)).zip(0..).collect();
        ahead.sort_unstable_by_key(|&(key, _)| key);
        let mut ahead = ahead.into_iter().peekable();

        // No level has more nodes above the cut than half of those in it.
        let mut space = Secret::zeroed(3 * cut.len() * len);
        let (found, rest) = space.split_at_mut(cut.len() * len);
        let (nodes, children) = rest.split_at_mut(cut.len() * len);
        nodes[..self.roots.len()].copy_from_slice(self.roots);
        let mut parents: Vec<_> =
            (0..self.layout.trees()).map(|tree| Place::new(tree, 1)).collect();
        let mut above = Vec::with_capacity(cut.len());
        while !parents.is_empty() {
            let size = parents.len() * len;
            self.rules.expansion.expand(&parents, &nodes[..size], &mut children[..2 * size]);
            let places = parents.drain(..).flat_map(Place::children);
            for (place, child) in places.zip(children.chunks_exact(len)) {
                let target = match ahead.next_if(|&(next, _)| next == key(place)) {
                    Some((_, position)) => &mut found[position * len..],
                    None => {
                        above.push(place);
                        &mut nodes[(above.len() - 1) * len..]
                    }
                };
                target[..len].copy_from_slice(child);
            }
            core::mem::swap(&mut parents, &mut above);
        }
        space.truncate(cut.len() * len);
        space
    }
}
