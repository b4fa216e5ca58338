//! Growing trees from what is known of them: the roots, or the nodes of an opening.

use alloc::{vec, vec::Vec};
use core::ops::{Deref, Range};

use mpcith_field::Secret;
use mpcith_field::bits::take_column;
use mpcith_symmetric::prg::Prg;

use crate::layout::{Layout, Place};
use crate::parts::Rules;
use crate::{InvalidOpening, Opening};

/// The bytes of nodes in a batch, which with its seeds and commitments should stay in the second
/// level cache. Small machines get small batches.
const BATCH_BYTES: usize = if usize::BITS < 64 { 4 << 10 } else { 48 << 10 };

/// A batch of leaves: entries `first..first + count` of each of `vectors`, vector after vector.
/// `count` is a power of two that divides `first`.
#[doc(hidden)]
pub struct Leaves<'a> {
    pub vectors: Range<usize>,
    pub first: usize,
    pub count: usize,
    pub seeds: &'a [u8],
    /// The receiver may change them, to commit to a leaf in a way of its own.
    pub commitments: &'a mut [u8],
}

impl Leaves<'_> {
    /// The `count` of a batch in which so many long vectors grow together.
    pub const fn most_entries(seed_len: usize, vectors: usize) -> usize {
        1 << ((BATCH_BYTES / seed_len / vectors) | 1).ilog2()
    }
}

/// The trees of a commitment, as the prover or the verifier knows them.
///
/// The verifier grows the same trees from zeros, and overwrites each node of the opening as it is
/// reached. What lies on the hidden paths is then meaningless, and everything else is right.
pub struct Forest {
    layout: Layout,
    commitment_len: usize,
    rules: Rules,
    roots: Secret,
    /// The nodes of the opening, sorted, each with its position in it.
    known: Vec<(Place, usize)>,
    hidden: Vec<u32>,
    opening: Opening,
}

/// Space for one level of a batch and the next.
struct Levels {
    places: Vec<Place>,
    nodes: Secret,
    next: Secret,
}

/// Space for one batch of a forest's leaves.
#[doc(hidden)]
pub struct Batches<'a> {
    forest: &'a Forest,
    vectors: Range<usize>,
    /// The entries of each vector in a batch.
    count: usize,
    levels: Levels,
    leaves: Secret,
    commitments: Vec<u8>,
}

impl Batches<'_> {
    /// Batch number `index`, if there are that many.
    pub fn grow(&mut self, index: usize) -> Option<Leaves<'_>> {
        let Self { forest, count, ref mut levels, ref mut leaves, .. } = *self;
        let (shape, first) = (forest.layout.shape, index * count);
        let vectors = match first / shape.common_entries() {
            0 => self.vectors.clone(),
            1 => shape.by_depth(self.vectors.clone())[0].clone(),
            _ => return None,
        };
        if vectors.is_empty() {
            return None;
        }
        let entries = first..first + count;
        if forest.layout.threshold.is_some() {
            forest.grow_interleaved(levels, vectors.clone(), entries.clone(), leaves);
        } else {
            forest.grow_separate(levels, vectors.clone(), entries.clone(), leaves);
        }
        levels.places.clear();
        Place::list(&mut levels.places, vectors.clone(), entries.clone());
        let total = levels.places.len();
        let seeds = &mut levels.next[..total * shape.seed_len];
        let commitments = &mut self.commitments[..total * forest.commitment_len];
        forest.rules.leaf.commit(&levels.places, &leaves[..seeds.len()], seeds, commitments);
        forest.insert_hidden(vectors.clone(), entries, commitments);
        Some(Leaves { vectors, first, count, seeds, commitments })
    }
}

impl Forest {
    fn new(layout: Layout, commitment_len: usize, rules: Rules, roots: Secret) -> Self {
        let opening = Opening { commitments: Vec::new(), nodes: Vec::new() };
        Self {
            layout,
            commitment_len,
            rules,
            roots,
            known: Vec::new(),
            hidden: Vec::new(),
            opening,
        }
    }

    pub(crate) fn from_opening(
        layout: Layout,
        commitment_len: usize,
        rules: Rules,
        hidden: &[u32],
        opening: &Opening,
    ) -> Result<Self, InvalidOpening> {
        let len = layout.shape.seed_len;
        if opening.commitments.len() != layout.shape.vectors * commitment_len
            || opening.nodes.len() != layout.opened_nodes() * len
            || !layout.fits(hidden)
        {
            return Err(InvalidOpening);
        }
        let mut known: Vec<_> = layout.revealed(hidden).into_iter().zip(0..).collect();
        if opening.nodes[known.len() * len..].iter().any(|&padding| padding != 0) {
            return Err(InvalidOpening);
        }
        known.sort_unstable();
        let blank = Self::new(layout, commitment_len, rules, Secret::zeroed(layout.trees() * len));
        Ok(Self { known, hidden: hidden.to_vec(), opening: opening.clone(), ..blank })
    }

    /// The PRG that stretches the seeds of `vector` to `len` bytes, apart from every use of a PRG
    /// within the trees.
    ///
    /// # Panics
    /// For the trees of SDitH v1 and MiRitH, whose schemes stretch seeds themselves.
    pub fn seed_prg(&self, vector: usize, len: usize) -> Prg {
        self.rules.seed_prg.as_ref().expect("this commitment leaves seeds to its scheme")(
            vector, len,
        )
    }

    /// Gives every leaf of `vectors` to `sink`, each vector's in rising order. All of `vectors`
    /// advance together, which keeps lanes full.
    pub fn leaves(&self, vectors: Range<usize>, sink: &mut dyn FnMut(Leaves)) {
        let (mut batches, mut index) = (self.batches(vectors), 0);
        while let Some(leaves) = batches.grow(index) {
            sink(leaves);
            index += 1;
        }
    }

    /// The batches that [`Self::leaves`] gives, for growing in any order.
    pub fn batches(&self, vectors: Range<usize>) -> Batches<'_> {
        let shape = self.layout.shape;
        let len = shape.seed_len;
        // An interleaved tree yields the entries of all vectors, wanted or not.
        let grown =
            if self.layout.threshold.is_some() { shape.vectors } else { vectors.len().max(1) };
        let count = shape.common_entries().min(Leaves::most_entries(len, grown));
        // A level may have one node too many at each end.
        let room = grown * (count + 2) * len;
        let [nodes, next, leaves] = [room; 3].map(Secret::zeroed);
        let levels = Levels { places: Vec::with_capacity(grown * (count + 2)), nodes, next };
        let commitments = vec![0; vectors.len() * count * self.commitment_len];
        Batches { forest: self, vectors, count, levels, leaves, commitments }
    }

    fn grow_separate(
        &self,
        levels: &mut Levels,
        vectors: Range<usize>,
        entries: Range<usize>,
        out: &mut [u8],
    ) {
        let per_tree = entries.len() * self.layout.shape.seed_len;
        for trees in self
            .layout
            .shape
            .by_depth(vectors.clone())
            .into_iter()
            .filter(|trees| !trees.is_empty())
        {
            let first = self.layout.leaf(trees.start, entries.start).index();
            let out =
                &mut out[(trees.start - vectors.start) * per_tree..][..trees.len() * per_tree];
            out.copy_from_slice(self.grow(levels, trees, first..first + entries.len()));
        }
    }

    fn grow_interleaved(
        &self,
        levels: &mut Levels,
        vectors: Range<usize>,
        entries: Range<usize>,
        out: &mut [u8],
    ) {
        let len = self.layout.shape.seed_len;
        let [start, end] =
            [entries.start, entries.end].map(|entry| self.layout.leaf(0, entry).index());
        // The leaves lie on two levels unless their number is a power of two.
        let border = (1 << (end - 1).ilog2()).max(start);
        let upper = (border - start) * len;
        if start < border {
            out[..upper].copy_from_slice(self.grow(levels, 0..1, start..border));
        }
        let lower = self.grow(levels, 0..1, border..end).len();
        if start < border {
            levels.nodes.copy_within(..lower, upper);
            levels.nodes[..upper].copy_from_slice(&out[..upper]);
        }
        let stride = (end - start) / entries.len() * len;
        for (vector, out) in vectors.zip(out.chunks_exact_mut(entries.len() * len)) {
            take_column(&levels.nodes, stride, vector * len, len, out);
        }
    }

    /// The nodes `wanted`, all on one level, of each of `trees`: the start of `levels.nodes`.
    fn grow<'a>(
        &self,
        levels: &'a mut Levels,
        trees: Range<usize>,
        wanted: Range<usize>,
    ) -> &'a [u8] {
        let len = self.layout.shape.seed_len;
        let Levels { places, nodes, next } = levels;
        nodes[..trees.len() * len].copy_from_slice(&self.roots[trees.start * len..trees.end * len]);
        let mut have = 1..2;
        for steps in (0..wanted.start.ilog2()).rev() {
            places.clear();
            Place::list(places, trees.clone(), have.clone());
            let size = places.len() * len;
            self.rules.expansion.expand(places, &nodes[..size], &mut next[..2 * size]);
            core::mem::swap(nodes, next);

            let keep = wanted.start >> steps..((wanted.end - 1) >> steps) + 1;
            for (n, tree) in trees.clone().enumerate() {
                let (from, to) = (
                    (2 * n * have.len() + keep.start - 2 * have.start) * len,
                    n * keep.len() * len,
                );
                if from != to {
                    nodes.copy_within(from..from + keep.len() * len, to);
                }
                self.insert_known(tree, keep.clone(), &mut nodes[to..]);
            }
            have = keep;
        }
        &nodes[..trees.len() * have.len() * len]
    }

    fn insert_known(&self, tree: usize, numbers: Range<usize>, nodes: &mut [u8]) {
        let (len, last) = (self.layout.shape.seed_len, Place::new(tree, numbers.end - 1));
        let start =
            self.known.partition_point(|&(place, _)| place < Place::new(tree, numbers.start));
        for &(place, position) in self.known[start..].iter().take_while(|(place, _)| *place <= last)
        {
            let node = &self.opening.nodes[position * len..][..len];
            nodes[(place.index() - numbers.start) * len..][..len].copy_from_slice(node);
        }
    }

    fn insert_hidden(&self, vectors: Range<usize>, entries: Range<usize>, commitments: &mut [u8]) {
        let len = self.commitment_len;
        for (vector, commitments) in vectors.zip(commitments.chunks_exact_mut(entries.len() * len))
        {
            let hidden = self.hidden.get(vector).map(|&entry| entry as usize);
            if let Some(entry) = hidden.filter(|entry| entries.contains(entry)) {
                let commitment = &self.opening.commitments[vector * len..][..len];
                commitments[(entry - entries.start) * len..][..len].copy_from_slice(commitment);
            }
        }
    }
}

/// The prover's trees.
pub struct Committed(Forest);

impl Deref for Committed {
    type Target = Forest;

    fn deref(&self) -> &Forest {
        &self.0
    }
}

impl Committed {
    pub(crate) fn new(layout: Layout, commitment_len: usize, rules: Rules, roots: &[u8]) -> Self {
        assert_eq!(roots.len(), layout.trees() * layout.shape.seed_len);
        Self(Forest::new(layout, commitment_len, rules, roots.into()))
    }

    /// Opens all but the `hidden` leaves, which must fit. A second opening would reveal every
    /// leaf, so this one consumes the trees.
    pub fn open(self, hidden: &[u32]) -> Opening {
        self.open_with_seeds(hidden).0
    }

    /// [`Self::open`], and the seeds of the hidden leaves.
    pub fn open_with_seeds(self, hidden: &[u32]) -> (Opening, Secret) {
        let Forest { layout, commitment_len, rules, roots, .. } = &self.0;
        assert!(layout.fits(hidden), "these leaves cannot be hidden");
        let len = layout.shape.seed_len;
        let leaves: Vec<_> = layout.hidden_leaves(hidden).collect();
        let mut revealed: Vec<_> = layout.revealed(hidden).into_iter().zip(0..).collect();
        revealed.sort_unstable();
        let mut nodes = vec![0; layout.opened_nodes() * len];

        // All paths are walked down together; one that has ended repeats its last step for nothing.
        let (mut paths, mut children) =
            (Secret::zeroed(leaves.len() * len), Secret::zeroed(2 * leaves.len() * len));
        for (leaf, node) in leaves.iter().zip(paths.chunks_exact_mut(len)) {
            node.copy_from_slice(&roots[leaf.tree() * len..][..len]);
        }
        for level in 1..=leaves.iter().map(|leaf| leaf.level()).max().unwrap_or(0) {
            let parent = |leaf: &Place| leaf.ancestor(leaf.level().saturating_sub(level) + 1);
            rules.expansion.expand(
                &leaves.iter().map(parent).collect::<Vec<_>>(),
                &paths,
                &mut children,
            );
            for (n, leaf) in leaves.iter().enumerate().filter(|(_, leaf)| level <= leaf.level()) {
                let step = leaf.ancestor(leaf.level() - level);
                let child = |place: Place| &children[(2 * n + place.index() % 2) * len..][..len];
                paths[n * len..][..len].copy_from_slice(child(step));
                if let Ok(at) = revealed.binary_search_by_key(&step.sibling(), |&(place, _)| place)
                {
                    nodes[revealed[at].1 * len..][..len].copy_from_slice(child(step.sibling()));
                }
            }
        }

        let entries: Vec<_> =
            hidden.iter().enumerate().map(|(i, &j)| Place::new(i, j as usize)).collect();
        let mut commitments = vec![0; leaves.len() * commitment_len];
        rules.leaf.commit(&entries, &paths, &mut children[..paths.len()], &mut commitments);
        (Opening { commitments, nodes }, children[..paths.len()].into())
    }
}
