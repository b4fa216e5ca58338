//! Constant-time helpers, and the one way to say that a secret-derived value is public.
//!
//! The marks do nothing in an ordinary build. `.ci/constant-time` makes one in which valgrind or
//! MemorySanitizer follows them, and `.ci/traces` one that records and replays what is declassified.

use alloc::vec::Vec;

use subtle::{Choice, ConditionallySelectable, ConstantTimeEq};

use crate::backend::taint;

/// Marks values as secret: from here on, no branch or address may depend on them.
#[inline(always)]
pub fn classify_slice<T: Copy>(values: &[T]) {
    taint::classify(values);
}

/// Marks a value that depends on secrets as public from here on, for the stated reason.
#[inline(always)]
pub fn declassify<T: Copy>(mut value: T, reason: &'static str) -> T {
    declassify_slice(core::slice::from_mut(&mut value), reason);
    value
}

/// [`declassify`] for values that stay where they are.
#[inline(always)]
pub fn declassify_slice<T: Copy>(values: &mut [T], reason: &'static str) {
    taint::declassify(values, reason);
}

/// [`declassify`] for a copy of the public part of a secret string, such as a key.
#[inline]
pub fn declassify_copy(bytes: &[u8], reason: &'static str) -> Vec<u8> {
    let mut copy = bytes.to_vec();
    declassify_slice(&mut copy, reason);
    copy
}

/// How many of the bytes the checker holds to be secret. Without a checker, none.
pub fn count_secret(bytes: &[u8]) -> usize {
    bytes.iter().filter(|byte| taint::is_secret(byte)).count()
}

/// All ones if the lowest bit of `bit` is set, else zero. The optimiser cannot see that only two
/// results exist, so it cannot turn their use into a branch.
#[inline]
pub fn mask(bit: u8) -> u64 {
    u64::conditional_select(&0, &u64::MAX, Choice::from(bit & 1))
}

/// Whether two strings are equal, in time that depends on their lengths alone.
pub fn equal(a: &[u8], b: &[u8]) -> bool {
    a.ct_eq(b).into()
}
