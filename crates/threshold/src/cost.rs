//! What a plan will cost its members.

use crate::check;
use crate::plan::{Plan, sboxes};

/// Layers of S-boxes in a chain step, and so its rounds on shares.
const DEPTH: u64 = 28;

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
    /// For generating the epochs from `first` on.
    pub fn cost_of_generation(&self, first: u64) -> Cost {
        let (n, layout) = (self.quorum.n as u64, self.layout(0, self.window().start));
        let (epochs, sboxes) = (self.window().end - first, sboxes(self.scheme()) as u64);
        let in_batch = sboxes * epochs.min(self.batch as u64);
        let (tuple_rounds, tuple_bytes, bytes_held) = match self.quorum.is_mode_a() {
            true => (1, epochs * sboxes * 4 * (n - 1), 12 + 4 * n + 4),
            false => {
                let rounds = 4 + check::rounds(in_batch as usize) as u64;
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
