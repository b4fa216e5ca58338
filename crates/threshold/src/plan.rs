//! What all members agree on before they begin.

use core::ops::Range;

use mpcith_xmss::chain::sboxes_per_step;
use mpcith_xmss::prf::digest;
use mpcith_xmss::tree::Tree;
use mpcith_xmss::{Params, Scheme};

use crate::error::{Error, Result};
use crate::quorum::Quorum;

/// S-boxes in a batch, by default and at most. Memory is proportional to them.
const SBOXES: usize = 6_000_000;
const MAX_SBOXES: usize = 16 * SBOXES;
/// The most epochs in a window. The table of that many takes terabytes.
const MAX_EPOCHS: u64 = 1 << 28;

/// The parameters of one cluster's key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Plan {
    /// A hash of the fields below and of who the members are.
    pub id: [u8; 32],
    /// The sizes of the cluster.
    pub quorum: Quorum,
    /// The scheme and the window.
    pub tree: Tree,
    /// The table holds the chain positions that this divides, and the ends unless it is B.
    pub(crate) stride: usize,
    /// Epochs generated together.
    pub(crate) batch: usize,
}

impl Plan {
    /// `members` are their public identities, in order.
    pub fn new(
        members: &[&[u8]],
        quorum: Quorum,
        tree: Tree,
        stride: usize,
        batch: Option<usize>,
    ) -> Result<Self> {
        let (scheme, base) = (tree.scheme(), tree.scheme().params().base);
        let refuse = |reason| Err(Error::Parameters(reason));
        if tree.epoch_count() > MAX_EPOCHS {
            return refuse(format!("a shared key covers at most {MAX_EPOCHS} epochs"));
        }
        if !(1..=base).contains(&stride) {
            return refuse(format!("the stride of {scheme} is from 1 to {base}, not {stride}"));
        }
        let (default, most) = (SBOXES / sboxes(scheme), MAX_SBOXES / sboxes(scheme));
        let batch = batch.unwrap_or(default);
        if !(1..=most).contains(&batch) {
            return refuse(format!("a batch of {scheme} has 1 to {most} epochs, not {batch}"));
        }
        let window = [tree.epochs().start(), tree.epochs().end()].map(|epoch| *epoch as usize);
        let sizes = [quorum.n, quorum.f, quorum.q, window[0], window[1], stride, batch];
        let sizes = sizes.map(|size| (size as u32).to_le_bytes());
        let parts = [scheme.name().as_bytes(), sizes.as_flattened(), &digest("members", members)];
        Ok(Self { id: digest("plan", &parts), quorum, tree, stride, batch })
    }

    /// The parameter set.
    pub fn scheme(&self) -> Scheme {
        self.tree.scheme()
    }

    pub(crate) fn params(&self) -> &'static Params {
        self.scheme().params()
    }

    /// The window. Its end may be 2^32.
    pub fn window(&self) -> Range<u64> {
        (*self.tree.epochs().start()).into()..u64::from(*self.tree.epochs().end()) + 1
    }

    /// Whether the two have the same scheme, window and stride, so that a key can pass between them.
    pub fn has_rows_like(&self, other: &Self) -> bool {
        (self.tree, self.stride) == (other.tree, other.stride)
    }

    /// Whether signing computes on shares, and so needs every member.
    pub fn walks(&self) -> bool {
        self.stride > 1
    }

    /// Epochs refreshed together. That hashes nothing, so more of them fit.
    pub(crate) fn refresh_batch(&self) -> usize {
        4 * self.batch
    }
}

/// The S-boxes of one epoch: every step of every chain, and one for the coin.
pub(crate) fn sboxes(scheme: Scheme) -> usize {
    (scheme.params().chains * (scheme.params().base - 1) + 1) * sboxes_per_step(scheme)
}
