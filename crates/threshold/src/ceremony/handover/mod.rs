//! Moving a key to other members, who may be more or fewer. It binds nobody: the old members sign
//! all the while, and the new ones sign nothing until the old have [fenced](crate::term).
//!
//! The table holds each secret less a mask R, of which the members have shares. Both sides get
//! shares of one more mask M, from the keys of `bridge`. The old open R − M to the new, the new open
//! M − R' among themselves, and both values are added to the offsets. Each opening has degree f and
//! at least 2f + 1 shares, so it is right or aborts.
//!
//! The network has a slot for each new member, and then one for each old member. The old members
//! speak only with the new.

mod bridge;
mod give;
mod take;

use std::sync::Arc;

use mpcith_field::Secret;
use mpcith_xmss::prf::digest;

pub use self::give::give;
pub use self::take::take;
use crate::error::{Error, Result};
use crate::quorum::Quorum;

/// Where a definition's key comes from.
#[derive(Clone, Debug)]
pub struct Handover {
    /// The sizes of the old term.
    pub old: Quorum,
    /// The SSZ bytes.
    pub public_key: Vec<u8>,
    /// The first epoch that is to pass to the new members.
    pub from: u64,
    /// The old members who take part, in increasing order.
    pub givers: Vec<usize>,
    /// For when those are only 2f.
    pub stand_in: Option<StandIn>,
}

/// A new member that gets the keys of an absent old one, and gives in its place. If it is corrupt,
/// it counts among the f of both terms.
#[derive(Clone, Copy, Debug)]
pub struct StandIn {
    /// The old member's number.
    pub seat: usize,
    /// The new member's.
    pub member: usize,
}

impl Handover {
    /// Fails unless the honest among those who give are enough to expose any lie.
    pub fn check(&self) -> Result<()> {
        let (count, needed) = (self.givers.len(), 2 * self.old.f + 1);
        let fences = self.fences_needed();
        let reason = match (self.stand_in, needed.saturating_sub(count)) {
            (None, 0) => return Ok(()),
            (Some(_), 0) => "enough old members take part, so none needs a stand-in".into(),
            (Some(_), 1) if fences < self.old.n => return Ok(()),
            (None, 1) if fences < self.old.n => format!(
                "a handover needs {needed} old members, and only {count} take part; give one that \
                 is absent a stand_in"
            ),
            _ => format!("a handover needs {needed} old members, and only {count} take part"),
        };
        Err(Error::Parameters(reason))
    }

    /// The t of the old term.
    pub fn fences_needed(&self) -> usize {
        (self.old.n + self.old.f) / 2 + 1
    }

    /// A hash of who takes part and from which epoch, which may change from one try to the next.
    pub fn roles(&self) -> [u8; 32] {
        let stand_in = self.stand_in.map_or([0; 2], |x| [x.seat, x.member].map(|x| x as u8));
        let givers: Vec<_> = self.givers.iter().map(|&giver| giver as u8).collect();
        digest("roles", &[&givers, &stand_in, &self.from.to_le_bytes()])
    }
}

/// The first message of a new member: its roles, and whether it still lacks the key.
const INVITATION_LEN: usize = 33;

fn nothing() -> Arc<Secret> {
    Arc::new(Secret::zeroed(0))
}
