//! The prover's last message, and its plain encoding.

use alloc::vec::Vec;

use mpcith_commit::{Opening, VectorCommitment};

use crate::cube::Cube;
use crate::lanes::Sharing;

/// The verifier does not accept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Refused;

/// Round 5. Each part lists the repetitions in order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Response {
    pub opening: Opening,
    pub aux: Vec<u8>,
    /// See [`Announced`](crate::Announced).
    pub announced: Vec<u8>,
}

/// The bytes of each part of a response, over all repetitions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ResponseLens {
    pub nodes: usize,
    pub commitments: usize,
    pub aux: usize,
    pub announced: usize,
}

impl ResponseLens {
    /// For a binary tree in each repetition, given the bytes of one `aux` and one first broadcast.
    pub const fn with_trees(
        cube: Cube,
        seed_len: usize,
        aux_len: usize,
        opened_len: usize,
    ) -> Self {
        Self {
            nodes: cube.repetitions * cube.depth() * seed_len,
            commitments: cube.repetitions * 2 * seed_len,
            aux: cube.repetitions * aux_len,
            announced: cube.repetitions * opened_len,
        }
    }

    /// For any commitment, with a vector for each repetition.
    pub(crate) fn of(commitment: &dyn VectorCommitment, sharing: &Sharing) -> Self {
        let repetitions = commitment.shape().vectors();
        Self {
            nodes: commitment.nodes_len(),
            commitments: repetitions * commitment.commitment_len(),
            aux: repetitions * sharing.aux_len(),
            announced: repetitions * sharing.opened_len(),
        }
    }

    pub(crate) fn parts(self) -> [usize; 4] {
        [self.nodes, self.commitments, self.aux, self.announced]
    }

    /// The length of all [`Response::parts`].
    pub fn total(self) -> usize {
        self.parts().iter().sum()
    }
}

impl Response {
    /// The opened nodes, the hidden leaves' commitments, `aux` and the announcements.
    pub fn parts(&self) -> [&[u8]; 4] {
        [&self.opening.nodes, &self.opening.commitments, &self.aux, &self.announced]
    }

    /// Reads [`Self::parts`], which must be all of `bytes`.
    pub fn decode(lens: ResponseLens, mut bytes: &[u8]) -> Result<Self, Refused> {
        if bytes.len() != lens.total() {
            return Err(Refused);
        }
        let [nodes, commitments, aux, announced] =
            lens.parts().map(|len| bytes.split_off(..len).expect("the total is right").to_vec());
        Ok(Self { opening: Opening { commitments, nodes }, aux, announced })
    }
}
