//! What the prover and the verifier of one proof both know.

use alloc::sync::Arc;

use mpcith_commit::{Threads, VectorCommitment};
use mpcith_field::Backend;

use crate::cube::Cube;
use crate::format::{Aux, Format};
use crate::lanes::LaneProtocol;
use crate::response::ResponseLens;

/// One proof's statement, shape and hashes. Its rounds start at [`Self::commit`] for the prover,
/// and at [`Self::replay`] for the verifier.
pub struct Session<'a> {
    pub backend: Backend,
    pub cube: Cube,
    pub protocol: Arc<dyn LaneProtocol + 'a>,
    pub format: Arc<dyn Format>,
}

impl Session<'_> {
    /// The length of each part of this proof's response.
    pub fn response_lens(&self) -> ResponseLens {
        ResponseLens::of(self.commitment(), self.protocol.sharing())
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
