//! Results as C sees them.

use std::panic::{UnwindSafe, catch_unwind};

use libc::{c_char, c_int};
use mpcith::Error;

/// `MPCITH_OK`, or a negative code. A later release may add codes.
pub type mpcith_status = c_int;

/// Success. From a verifier, only this means that the signature is valid.
pub const MPCITH_OK: mpcith_status = 0;
/// The signature does not verify, or has a length that its scheme does not allow.
pub const MPCITH_BAD_SIGNATURE: mpcith_status = -1;
/// A pointer is null, a length is impossible, a context is over 255 bytes, or a seed is not 32.
pub const MPCITH_BAD_ARGUMENT: mpcith_status = -2;
/// A key has the wrong length, or is no key of this scheme.
pub const MPCITH_BAD_KEY: mpcith_status = -3;
/// An output's capacity is less than the scheme's length.
pub const MPCITH_SHORT_BUFFER: mpcith_status = -4;
/// The operating system gave no random bytes.
pub const MPCITH_NO_RANDOMNESS: mpcith_status = -5;
/// The library has a bug.
pub const MPCITH_INTERNAL_ERROR: mpcith_status = -6;

pub(crate) type Result<T = ()> = std::result::Result<T, mpcith_status>;

/// A description of any status, in English. It is never null, and is not to be freed.
#[unsafe(no_mangle)]
pub extern "C" fn mpcith_status_message(status: mpcith_status) -> *const c_char {
    let message = match status {
        MPCITH_OK => c"success",
        MPCITH_BAD_SIGNATURE => c"the signature is not valid",
        MPCITH_BAD_ARGUMENT => c"a pointer is null or a length is not allowed",
        MPCITH_BAD_KEY => c"the bytes are not a key of this scheme",
        MPCITH_SHORT_BUFFER => c"an output buffer is too short",
        MPCITH_NO_RANDOMNESS => c"the operating system gave no random bytes",
        MPCITH_INTERNAL_ERROR => c"mpcith has a bug",
        _ => c"unknown status",
    };
    message.as_ptr()
}

/// Runs the body of an exported function, and stops any panic.
pub(crate) fn guard(body: impl FnOnce() -> Result + UnwindSafe) -> mpcith_status {
    catch_unwind(body).map_or(MPCITH_INTERNAL_ERROR, |result| result.err().unwrap_or(MPCITH_OK))
}

/// The status for an error from making a key, signing or verifying.
pub(crate) fn status_of(error: Error) -> mpcith_status {
    match error {
        Error::InvalidSignature => MPCITH_BAD_SIGNATURE,
        Error::ContextTooLong => MPCITH_BAD_ARGUMENT,
        Error::Rng => MPCITH_NO_RANDOMNESS,
        _ => MPCITH_INTERNAL_ERROR,
    }
}

#[test]
fn a_panic_becomes_a_status() {
    assert_eq!(guard(|| panic!("planted")), MPCITH_INTERNAL_ERROR);
}
