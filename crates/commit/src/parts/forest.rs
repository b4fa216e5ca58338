//! Committing, opening and reconstructing for any trees: BAVC.Commit and BAVC.Open (FAEST v2.0,
//! Fig. 5.4) and BAVC.Reconstruct (Fig. 5.5), and with a tree for each vector VC.Commit, VC.Open
//! and VC.Reconstruct (FAEST v1.1, Fig. 5.1).
//!
//! The figures store every node. Here a node is computed again whenever it is needed, which gives
//! the same value, since it depends on its parent and its place alone. The figures' last lines hash
//! the leaf commitments; that is left to the caller.

use alloc::{boxed::Box, vec, vec::Vec};

use mpcith_field::Secret;

use super::grow::{KnownNodes, Trees};
use super::layout::Layout;
use super::place::Place;
use super::rules::Rules;
use crate::commitment::Decommitment;
use crate::error::Error;
use crate::leaves::{Batch, Leaves};
use crate::shape::Hidden;
use crate::strings::{HiddenSeeds, Opening, Roots};

/// The trees of a commitment under one salt, before anything is known of their nodes.
pub struct Forest {
    pub layout: Box<dyn Layout>,
    pub rules: Rules,
    /// The bytes of one leaf's commitment.
    pub commitment_len: usize,
}

impl Forest {
    /// BAVC.Commit, line 5, with a root for each tree. Lines 6 to 11 run in [`Leaves::grow`].
    pub fn commit(self, roots: Roots) -> Result<Box<dyn Decommitment>, Error> {
        if roots.as_bytes().len() != self.layout.trees() * self.seed_len() {
            return Err(Error::RootsLength);
        }
        Ok(Box::new(Committed { forest: self, roots }))
    }

    /// BAVC.Reconstruct, lines 1 to 23. Lines 24 to 34 run in [`Leaves::grow`].
    pub fn reconstruct(self, hidden: &Hidden, opening: &Opening) -> Result<Box<dyn Leaves>, Error> {
        let (places, len) = (self.revealed(hidden)?, self.seed_len());
        if opening.commitments.len() != hidden.len() * self.commitment_len
            || opening.nodes.len() != self.layout.room() * len
        {
            return Err(Error::Opening);
        }
        // Line 22. As written it would refuse all padding; it means padding that is not zero.
        let (nodes, padding) = opening.nodes.split_at(places.len() * len);
        if padding.iter().any(|&byte| byte != 0) {
            return Err(Error::Opening);
        }
        Ok(Box::new(Reconstructed {
            blank_roots: vec![0; self.layout.trees() * len],
            known: KnownNodes::new(places, nodes),
            hidden: hidden.clone(),
            hidden_commitments: opening.commitments.clone(),
            forest: self,
        }))
    }

    /// The places of an opening's nodes, if it has room for them (Fig. 5.4, line 16; Fig. 5.5,
    /// line 17).
    fn revealed(&self, hidden: &Hidden) -> Result<Vec<Place>, Error> {
        let places = self.layout.shape().contains(hidden).then(|| self.layout.revealed(hidden));
        places.filter(|places| places.len() <= self.layout.room()).ok_or(Error::Hidden)
    }

    fn trees<'a>(&'a self, roots: &'a [u8], known: &'a KnownNodes) -> Trees<'a> {
        Trees { layout: &*self.layout, rules: &self.rules, roots, known }
    }

    fn seed_len(&self) -> usize {
        self.layout.shape().seed_len()
    }
}

/// The prover's trees: `decom`.
struct Committed {
    forest: Forest,
    roots: Roots,
}

impl Leaves for Committed {
    fn grow(&self, mut batch: Batch<'_>) {
        self.forest.trees(self.roots.as_bytes(), &KnownNodes::NONE).grow(&mut batch);
    }
}

impl Decommitment for Committed {
    /// BAVC.Open.
    fn open(self: Box<Self>, hidden: &Hidden) -> Result<(Opening, HiddenSeeds), Error> {
        let (forest, len) = (&self.forest, self.forest.seed_len());
        let revealed = forest.revealed(hidden)?;
        let wanted = [forest.layout.hidden_nodes(hidden), revealed].concat();
        let found = forest.trees(self.roots.as_bytes(), &KnownNodes::NONE).nodes_of_cut(&wanted);
        let (hidden_nodes, revealed) = found.split_at(hidden.len() * len);

        // Line 3.
        let leaf = |(vector, &index): (usize, &u32)| Place::new(vector, index as usize);
        let leaves: Vec<_> = hidden.iter().enumerate().map(leaf).collect();
        let mut seeds = Secret::zeroed(hidden_nodes.len());
        let mut commitments = vec![0; hidden.len() * forest.commitment_len];
        forest.rules.leaf.commit(&leaves, hidden_nodes, &mut seeds, &mut commitments);

        // Lines 23 and 24.
        let mut nodes = vec![0; forest.layout.room() * len];
        nodes[..revealed.len()].copy_from_slice(revealed);
        Ok((Opening { commitments, nodes }, HiddenSeeds::new(&[&seeds])))
    }
}

/// The verifier's trees.
///
/// The figure skips the nodes on hidden paths. Here the same trees are grown from roots of zeros,
/// and each node of the opening replaces the one that grew in its place. Every leaf that is not
/// hidden lies under such a node and so comes out right, and the lanes stay full.
struct Reconstructed {
    forest: Forest,
    blank_roots: Vec<u8>,
    known: KnownNodes,
    hidden: Hidden,
    hidden_commitments: Vec<u8>,
}

impl Leaves for Reconstructed {
    fn grow(&self, mut batch: Batch<'_>) {
        self.forest.trees(&self.blank_roots, &self.known).grow(&mut batch);
        // Line 32.
        let (len, indices) = (self.forest.commitment_len, batch.indices);
        let by_vector = batch.commitments.chunks_exact_mut(indices.len() * len);
        for (vector, commitments) in batch.vectors.zip(by_vector) {
            let index = self.hidden[vector] as usize;
            if indices.contains(&index) {
                let sent = &self.hidden_commitments[vector * len..][..len];
                commitments[(index - indices.start) * len..][..len].copy_from_slice(sent);
            }
        }
    }
}
