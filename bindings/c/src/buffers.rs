//! The caller's buffers.

use std::{ffi::c_void, mem::MaybeUninit, slice};

use zeroize::Zeroize;

use crate::status::{MPCITH_BAD_ARGUMENT, MPCITH_SHORT_BUFFER, Result, guard, mpcith_status};

/// Refuses what can be no buffer, such as one whose length was a negative number.
fn check(start: *const u8, len: usize) -> Result {
    let possible = (!start.is_null() || len == 0) && isize::try_from(len).is_ok();
    possible.then_some(()).ok_or(MPCITH_BAD_ARGUMENT)
}

/// # Safety
/// Unless it is null, `start` points to `len` bytes that do not change while the slice is in use.
pub(crate) unsafe fn input<'a>(start: *const u8, len: usize) -> Result<&'a [u8]> {
    check(start, len)?;
    // SAFETY: the pointer is not null, the length is one that an object can have, and the caller
    // vouches for the bytes.
    Ok(if len == 0 { &[] } else { unsafe { slice::from_raw_parts(start, len) } })
}

/// Room for a result. It stays a raw pointer, since it may be uninitialised or overlap an input.
pub(crate) struct Output {
    start: *mut u8,
    room: usize,
}

impl Output {
    /// # Safety
    /// Unless it is null, `start` points to `capacity` bytes that may be written.
    pub unsafe fn new(start: *mut u8, capacity: usize, needed: usize) -> Result<Self> {
        check(start, capacity)?;
        (capacity >= needed).then_some(Self { start, room: needed }).ok_or(MPCITH_SHORT_BUFFER)
    }

    pub fn write(self, bytes: &[u8]) {
        assert!(bytes.len() <= self.room);
        // SAFETY: `new` was promised at least this much room.
        unsafe { self.start.copy_from(bytes.as_ptr(), bytes.len()) }
    }
}

/// Overwrites memory with zeros, in a way that no compiler removes. Use it on a secret key or a seed
/// that you are done with.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mpcith_cleanse(memory: *mut c_void, len: usize) -> mpcith_status {
    guard(|| {
        check(memory.cast(), len)?;
        if len > 0 {
            // SAFETY: the pointer is not null, and the header's rules give it `len` writable bytes.
            unsafe { slice::from_raw_parts_mut(memory.cast::<MaybeUninit<u8>>(), len) }.zeroize();
        }
        Ok(())
    })
}
