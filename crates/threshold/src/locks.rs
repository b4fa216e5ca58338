//! The state that keeps an epoch to one message.

use crate::error::{Error, Result};

/// The message of each epoch that has been asked for. **Nothing may ever be unlocked**: not on a
/// timeout, not on an abort. Report a failure of storage as [`Error::Io`].
///
/// The example in [`boolean`](crate::boolean) shows its use.
pub trait Locks {
    /// Atomically records the message unless the epoch has one, and returns the one that it then
    /// has. That must be durable by the time this returns.
    fn lock(&self, epoch: u32, message: &[u8; 32]) -> Result<[u8; 32], Error>;
    /// The epoch's message, if it has a durable one.
    fn locked(&self, epoch: u32) -> Result<Option<[u8; 32]>, Error>;
}

/// Locks the epoch, or fails if it has another message.
pub(crate) fn claim(locks: &dyn Locks, epoch: u32, message: &[u8; 32]) -> Result<()> {
    if locks.lock(epoch, message)? == *message { Ok(()) } else { Err(Error::Conflict(epoch)) }
}

/// Fails unless the epoch is locked to this message.
pub(crate) fn require(locks: &dyn Locks, epoch: u32, message: &[u8; 32]) -> Result<()> {
    let locked = locks.locked(epoch)?.ok_or(Error::NotLocked(epoch))?;
    if locked == *message { Ok(()) } else { Err(Error::Conflict(epoch)) }
}
