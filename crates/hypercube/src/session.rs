//! What the prover and the verifier of one proof both know.

use alloc::sync::Arc;

use mpcith_commit::{Threads, VectorCommitment};
use mpcith_field::Backend;

use crate::cube::Cube;
use crate::format::{Aux, Format};
use crate::protocol::Protocol;
use crate::response::ResponseLens;

/// One proof's statement, shape and hashes. Its rounds start at [`Self::commit`] for the prover,
/// and at [`Self::replay`] for the verifier.
pub struct Session {
    pub backend: Backend,
    pub cube: Cube,
    pub protocol: Arc<dyn Protocol>,
    pub format: Arc<dyn Format>,
}

impl Session {
    /// The length of each part of this proof's response.
    pub fn response_lens(&self) -> ResponseLens {
        let (commitment, sharing) = (self.commitment(), self.protocol.sharing());
        ResponseLens {
            nodes: commitment.nodes_len(),
            commitments: self.cube.repetitions * commitment.commitment_len(),
            aux: self.cube.repetitions * sharing.aux_len(),
            announced: self.cube.repetitions * sharing.opened_len(),
        }
    }

    pub(crate) fn commitment(&self) -> &dyn VectorCommitment {
        self.format.commitment().0
    }

    pub(crate) fn seed_len(&self) -> usize {
        self.commitment().shape().seed_len()
    }

    pub(crate) fn threads(&self) -> Threads {
        Threads::for_shape(self.commitment().shape())
    }

    /// Whether a response that hides this leaf goes without `aux`.
    pub(crate) fn withholds_aux(&self, hidden: u32) -> bool {
        self.format.conventions().aux == Aux::Share && hidden == self.cube.last_leaf()
    }
}
