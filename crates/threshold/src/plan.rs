//! What all members agree on before they begin, and what it will cost them.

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
/// Layers of S-boxes in a chain step, and so its rounds on shares.
const DEPTH: u64 = 28;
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

/// What a ceremony takes, per member.
#[derive(Clone, Copy, Debug)]
pub struct Cost {
    /// Rounds of messages.
    pub rounds: u64,
    /// Bytes sent, without framing.
    pub traffic: u64,
    /// Bytes of table.
    pub disk: u64,
    /// Bytes of working memory, roughly.
    pub memory: u64,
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

    /// Whether signing computes on shares, and so needs every member.
    pub fn walks(&self) -> bool {
        self.stride > 1
    }

    /// Epochs refreshed together. That hashes nothing, so more of them fit.
    pub(crate) fn refresh_batch(&self) -> usize {
        4 * self.batch
    }

    /// For generating the epochs from `first` on.
    pub fn cost_of_generation(&self, first: u64) -> Cost {
        let (n, layout) = (self.quorum.n as u64, self.layout(0, self.window().start));
        let (epochs, sboxes) = (self.window().end - first, sboxes(self.scheme()) as u64);
        let in_batch = sboxes * epochs.min(self.batch as u64);
        let (tuple_rounds, tuple_bytes, bytes_held) = match self.quorum.is_mode_a() {
            true => (1, epochs * sboxes * 4 * (n - 1), 12 + 4 * n + 4),
            false => {
                let rounds = 4 + crate::check::rounds(in_batch as usize) as u64;
                (rounds, epochs * sboxes * 16 * (n - 1) / n, 48)
            }
        };
        let rounds = 4 + tuple_rounds + DEPTH * (self.params().base as u64 - 1);
        Cost {
            rounds: 9 + rounds * epochs.div_ceil(self.batch as u64),
            traffic: tuple_bytes + epochs * (sboxes + layout.opened_len() as u64) * 4 * (n - 1),
            disk: 4 * layout.len(),
            memory: in_batch * bytes_held,
        }
    }

    /// For refreshing the epochs from `first` on.
    pub fn cost_of_refresh(&self, first: u64) -> Cost {
        let (n, layout) = (self.quorum.n as u64, self.layout(1, first));
        let (epochs, batch) = (self.window().end - first, self.refresh_batch() as u64);
        Cost {
            rounds: 8 + 2 * epochs.div_ceil(batch),
            traffic: epochs * layout.masks_len() as u64 * 4 * (n - 1),
            disk: 4 * layout.len(),
            memory: epochs.min(batch) * layout.masks_len() as u64 * 4 * (n + 3),
        }
    }
}

/// The S-boxes of one epoch: every step of every chain, and one for the coin.
pub(crate) fn sboxes(scheme: Scheme) -> usize {
    (scheme.params().chains * (scheme.params().base - 1) + 1) * sboxes_per_step(scheme)
}
