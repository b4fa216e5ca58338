//! What can go wrong, other than a signature that does not verify.

/// An error of this crate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No parameter set has that name.
    #[error(
        "unknown scheme; the names are lean-prod, lean-test, p1-wW-h18 and p2-wW-h18 with W = 1, \
         2, 4 or 8"
    )]
    UnknownScheme,
    /// A key, a signature or a message has the wrong length.
    #[error("expected {expected} bytes, found {found}")]
    Length {
        /// The right length.
        expected: usize,
        /// The length given.
        found: usize,
    },
    /// An element or an offset is not in its one encoding.
    #[error("an element is not below the field's order, or an offset is wrong")]
    NotCanonical,
    /// The window is empty or reaches past the scheme's lifetime.
    #[error("the window must hold at least one epoch, and only epochs below {lifetime}")]
    BadWindow {
        /// The scheme's number of epochs.
        lifetime: u64,
    },
    /// The window is too long for a tree in memory.
    #[error("a single signer's window holds at most {} epochs", crate::signing::MAX_EPOCHS)]
    WindowTooLong,
    /// The key was not made for this epoch.
    #[error("epoch {0} is outside the key's window")]
    OutsideWindow(u32),
    /// The key has moved past this epoch.
    #[error("epoch {0} has been used or skipped")]
    EpochUsed(u32),
    /// The key has moved past its last epoch.
    #[error("the key has no epochs left")]
    UsedUp,
    /// No randomness encoded the message; the chance is under 2^-150.
    #[error("the message could not be encoded")]
    NoEncoding,
    /// The bytes are not a whole secret key.
    #[error("this is not an XMSS secret key, or it is damaged")]
    DamagedKey,
    /// The secret key is in a later release's format.
    #[error("the secret key has format version {0}, which this release cannot read")]
    UnknownVersion(u8),
}

impl From<Error> for signature::Error {
    fn from(error: Error) -> Self {
        Self::from_source(error)
    }
}
