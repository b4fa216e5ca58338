//! What the engine must ask a scheme while it works on the leaves and the parties.

use alloc::vec::Vec;
use core::ops::Range;

use mpcith_commit::{Batch, Salt, VectorCommitment};
use mpcith_symmetric::keccak::{Output, Sponge};

/// Which leaf is meant, as it is hashed: its index and then its repetition, in two little-endian
/// bytes each.
pub type LeafAddress = [u8; 4];

pub(crate) fn address(repetition: usize, index: usize) -> LeafAddress {
    ((repetition << 16 | index) as u32).to_le_bytes()
}

/// What `aux` is. Either way it makes the shares add up, and counts as part of the last leaf.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aux {
    /// That leaf's own share of the corrected parts, as in the paper. It is bound by
    /// [`Format::commit_last`], and is zero in a response that hides the leaf.
    Share,
    /// An offset to a full share. It is always sent, and is hashed after its repetition's leaves.
    Offset,
}

/// What a response says about the first broadcast.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Announced {
    /// The sum over all leaves.
    Sum,
    /// The hidden leaf's part, as in the paper.
    HiddenLeaf {
        /// Whether that includes the public constants, when the hidden leaf is the one to add them.
        with_constants: bool,
    },
}

/// The choices that the papers leave open.
#[derive(Clone, Copy, Debug)]
pub struct Conventions {
    pub aux: Aux,
    pub announced: Announced,
    /// The leaf whose parties add the public constants.
    pub constant_leaf: u32,
}

/// What every main party of some repetitions broadcast.
pub struct Broadcasts<'a> {
    pub repetitions: Range<usize>,
    /// For each repetition, the sum of the first broadcasts.
    pub sums: &'a [u8],
    /// For each repetition, each axis and each of its N parties: the first broadcast and the
    /// second.
    pub parties: Vec<u8>,
}

/// The last leaves of some repetitions, with an equal piece of each string for each.
pub struct LastLeaves<'a> {
    pub repetitions: Range<usize>,
    pub seeds: &'a [u8],
    pub aux: &'a [u8],
}

/// How one proof's leaves are expanded and hashed, under its salt. Digests are twice as long as
/// seeds.
pub trait Format: Send + Sync {
    fn conventions(&self) -> Conventions;

    /// The commitment to the leaves, and its salt. It has the cube's shape: a vector for each
    /// repetition.
    fn commitment(&self) -> (&dyn VectorCommitment, &Salt);

    /// Stretches the seed of each of `leaves` to a share.
    fn expand(&self, leaves: &[LeafAddress], seeds: &[u8], shares: Output);

    /// For [`Aux::Share`]: leaves zeros in the corrected parts of the last leaf's share.
    fn trim_last(&self, _share: &mut [u8]) {}

    /// For [`Aux::Share`]: writes the commitments to these leaves, each as long as any other leaf's.
    fn commit_last(&self, _last: LastLeaves, _out: &mut [u8]) {}

    /// What stands for a batch of leaf commitments in the hashes, if not they themselves.
    fn condense(&self, _leaves: &Batch) -> Option<Vec<u8>> {
        None
    }

    /// The start of the hash of a repetition's commitments, if each has a hash of its own.
    fn repetition_hash(&self, _repetition: usize) -> Option<Sponge> {
        None
    }

    /// What the second digest takes of these broadcasts.
    fn record(&self, broadcasts: Broadcasts) -> Vec<u8>;
}
