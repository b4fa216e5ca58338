//! Constant-time helpers, and the one way to say that a secret-derived value is public.

/// Marks a value that depends on secrets as public from here on, for the stated reason.
#[inline]
pub fn declassify<T: Copy>(value: T, reason: &'static str) -> T {
    let value = [value];
    declassify_slice(&value, reason);
    value[0]
}

/// [`declassify`] for values that stay where they are.
#[inline]
pub fn declassify_slice<T: Copy>(_values: &[T], _reason: &'static str) {}

/// All ones if the lowest bit of `bit` is set, else zero. The optimiser cannot see that only two
/// results exist, so it cannot turn their use into a branch.
#[inline]
pub fn mask(bit: u8) -> u64 {
    core::hint::black_box(u64::from(bit & 1).wrapping_neg())
}

/// Whether two strings are equal, in time that depends on their lengths alone.
pub fn equal(a: &[u8], b: &[u8]) -> bool {
    let difference = a.iter().zip(b).fold(0, |sum, (a, b)| sum | (a ^ b));
    a.len() == b.len() && core::hint::black_box(difference) == 0
}
