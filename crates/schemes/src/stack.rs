//! Wiping the stack after work on a secret key.
//!
//! Buffers wipe themselves, but the compiler also keeps copies of keys, seeds and hash states in
//! stack frames, where no destructor reaches them.

use mpcith_field::budget;

/// How many bytes are wiped. Where memory is plentiful this is more than optimised code uses, which
/// the `wiping` test checks. Where it is scarce, it is less than signing needs anyway.
const DEPTH: usize = budget::choose(32 << 10, 4 << 10);

/// Runs `work`, and then overwrites the stack that it used on this thread.
#[inline(always)]
pub(crate) fn wiped_after<T>(work: impl FnOnce() -> T) -> T {
    let result = in_own_frame(work);
    wipe();
    result
}

/// Inlined, the work would leave its values in the caller's frame, above what is wiped.
#[inline(never)]
fn in_own_frame<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[inline(never)]
fn wipe() {
    // A variable, since a borrowed constant would be a static.
    let zeros = [0_u8; DEPTH];
    zeroize::optimization_barrier(&zeros);
}
