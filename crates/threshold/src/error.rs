//! Why a ceremony aborts or a member refuses.

use crate::kind::Kind;

pub(crate) type Result<T, E = Error> = core::result::Result<T, E>;

/// An error of this crate. Members are numbered from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The numbers of members, signers or epochs are unsafe or out of range.
    #[error("{0}")]
    Parameters(String),
    /// An error of the single-signer scheme, such as an epoch outside the window.
    #[error(transparent)]
    Scheme(#[from] mpcith_xmss::Error),
    /// The epoch is locked to another message.
    #[error("epoch {0} is locked to another message")]
    Conflict(u32),
    /// The epoch was given up when the shares were refreshed.
    #[error("epoch {0} was given up at a refresh")]
    BelowFloor(u32),
    /// Signing's second step came without its first.
    #[error("epoch {0} has not been locked")]
    NotLocked(u32),
    /// The coin of signing's second step is not the epoch's.
    #[error("that is not the coin of epoch {0}")]
    WrongCoin(u32),
    /// The epoch belongs to a quorum that this party is not in.
    #[error("epoch {0} belongs to another quorum")]
    OtherQuorum(u32),
    /// The shares are not those of a valid signature.
    #[error("the shares do not combine into a valid signature")]
    BadShares,
    /// Stored bytes are not what was written.
    #[error("{0} is damaged")]
    Damaged(&'static str),
    /// The bytes are in another release's format.
    #[error("{0} has format version {1}, which this release cannot read")]
    UnknownVersion(&'static str, u8),

    #[doc(hidden)]
    #[error("epoch {0} was handed over to other members")]
    HandedOver(u32),
    #[doc(hidden)]
    #[error("epoch {0} stays with the members before these")]
    NotInherited(u32),
    #[doc(hidden)]
    #[error("epoch {0} must wait until enough of the members before these have fenced")]
    Unfenced(u32),
    #[doc(hidden)]
    #[error("epoch {0} lies too far ahead of the clock")]
    Ahead(u32),
    #[doc(hidden)]
    #[error("it sits out epoch {0}, which it may have locked before it last started")]
    Resting(u32),
    #[doc(hidden)]
    #[error("member {0} sent a malformed message ({1})")]
    Malformed(usize, Kind),
    #[doc(hidden)]
    #[error("the shares do not lie on one polynomial ({0}): a member is faulty or cheating")]
    Inconsistent(Kind),
    #[doc(hidden)]
    #[error("member {0} disagrees with this one ({1}): some member is faulty or cheating")]
    Disagreement(usize, Kind),
    #[doc(hidden)]
    #[error("the cube tuples failed their check: a member is faulty or cheating")]
    BadTuples,
    /// The members are not in a state from which the ceremony can run.
    #[doc(hidden)]
    #[error("{0}")]
    State(String),
    /// The other side of a link has refused or aborted, for this reason.
    #[doc(hidden)]
    #[error("it says: {0}")]
    Refusal(String),
    /// Storage or a link failed.
    #[error("{0}")]
    Io(String),
}
