//! How a scheme hashes: all that differs between two proofs of the same statement.

use alloc::vec::Vec;
use core::ops::Range;

use mpcith_commit::{Batch, Salt, VectorCommitment};
use mpcith_symmetric::keccak::{Output, Sponge};

/// A message, which is the concatenation of these parts.
pub type Message<'a> = &'a [&'a [u8]];

/// A leaf as it is hashed: its index and then its repetition, in two little-endian bytes each.
pub type Leaf = [u8; 4];

pub(crate) fn leaf(repetition: usize, index: usize) -> Leaf {
    ((repetition << 16 | index) as u32).to_le_bytes()
}

/// What `aux` is. Either way it makes the shares add up, and counts as part of the last leaf.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aux {
    /// That leaf's own share of the corrected parts. It is bound by [`Format::commit_last`], and
    /// is zero in a response that hides the leaf.
    Share,
    /// An offset to a full share. It is always sent, and is hashed after its repetition's leaves.
    Offset,
}

/// What a response says about the first broadcast.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Announced {
    /// The sum over all leaves.
    Sum,
    /// The hidden leaf's part, with the constants if that leaf adds them.
    HiddenLeaf,
    /// The hidden leaf's part, never with the constants.
    HiddenShare,
}

/// The choices that the papers leave open.
#[derive(Clone, Copy, Debug)]
pub struct Conventions {
    pub aux: Aux,
    pub announced: Announced,
    /// The leaf whose parties add the public constants.
    pub constant_leaf: u32,
    /// Whether [`Format::first_digest`] reads the message, so that the protocol must wait for it.
    pub message_in_first_digest: bool,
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

/// The hashes of one proof, under its salt. Digests are twice as long as seeds.
pub trait Format: Send + Sync {
    fn conventions(&self) -> Conventions;

    /// The commitment to the leaves, and its salt.
    fn trees(&self) -> (&dyn VectorCommitment, &Salt);

    /// Stretches the seed of each of `leaves` to a share.
    fn expand(&self, leaves: &[Leaf], seeds: &[u8], shares: Output);

    /// For [`Aux::Share`]: leaves zeros in the corrected parts of the last leaf's share.
    fn trim_last(&self, _share: &mut [u8]) {}

    /// For [`Aux::Share`]: the commitments to the last leaves of `repetitions`.
    fn commit_last(&self, _repetitions: Range<usize>, _seeds: &[u8], _aux: &[u8], _out: &mut [u8]) {
    }

    /// What stands for a batch of leaf commitments in the hashes, if not they themselves.
    fn condense(&self, _leaves: &Batch) -> Option<Vec<u8>> {
        None
    }

    /// The start of the hash of a repetition's commitments, if each has a hash of its own.
    fn repetition_hash(&self, _repetition: usize) -> Option<Sponge> {
        None
    }

    /// Round 1. `commitments` are the repetitions' hashes, or else all leaf commitments.
    fn first_digest(&self, message: Message, commitments: &[&[u8]]) -> Vec<u8>;

    /// Round 2: each repetition's challenge.
    fn challenges(&self, seed: &[u8]) -> Vec<u8>;

    /// What the second digest takes of these broadcasts.
    fn record(&self, broadcasts: Broadcasts) -> Vec<u8>;

    /// Round 3. `records` are those of all repetitions, in order.
    fn second_digest(&self, message: Message, first_digest: &[u8], records: &[&[u8]]) -> Vec<u8>;

    /// Round 4: each repetition's hidden leaf.
    fn hidden(&self, second_digest: &[u8]) -> Vec<u32>;
}
