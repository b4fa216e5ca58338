//! Field elements seen as their encodings, without a copy.

use crate::gf2::Gf;

#[inline(always)]
pub(crate) fn as_bytes<const N: usize>(elements: &[Gf<N>]) -> &[u8] {
    // SAFETY: `Gf` is a transparent array of `u64`, so all of its bytes are initialised.
    unsafe { core::slice::from_raw_parts(elements.as_ptr().cast(), size_of_val(elements)) }
}

#[inline(always)]
pub(crate) fn as_bytes_mut<const N: usize>(elements: &mut [Gf<N>]) -> &mut [u8] {
    // SAFETY: as above; every bit pattern is an element, and the borrow stays exclusive.
    unsafe { core::slice::from_raw_parts_mut(elements.as_mut_ptr().cast(), size_of_val(elements)) }
}
