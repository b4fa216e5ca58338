//! A heap buffer for secrets.

use alloc::vec::Vec;
use core::ops::{Deref, DerefMut};

use rand_core::TryCryptoRng;

/// Overwrites `values` at the speed of `memset`, in a way that the optimiser must keep.
#[inline]
pub fn wipe<T: Copy + Default>(values: &mut [T]) {
    values.fill(T::default());
    zeroize::optimization_barrier(values);
}

/// A slice of fixed length that is wiped on drop, never reallocates and never prints.
///
/// It starts on a cache line where the budget and the size of `T` allow, so vector loads do not straddle two.
pub struct Secret<T: Copy + Default = u8> {
    buffer: Vec<T>,
    start: usize,
}

impl<T: Copy + Default> Secret<T> {
    /// Nothing yet, with room for `len` values.
    fn with_capacity(len: usize) -> Self {
        const LINE: usize = crate::budget::choose(64, 1);
        let slack = (LINE - 1) / size_of::<T>();
        let mut buffer = Vec::<T>::with_capacity(len + slack);
        let start = Some(buffer.as_ptr().align_offset(LINE)).filter(|&n| n <= slack).unwrap_or(0);
        buffer.resize(start, T::default());
        Self { buffer, start }
    }

    /// `len` default values.
    pub fn zeroed(len: usize) -> Self {
        let mut zeros = Self::with_capacity(len);
        zeros.buffer.resize(zeros.start + len, T::default());
        zeros
    }

    /// The parts, one after another.
    pub fn concat(parts: &[&[T]]) -> Self {
        let mut joined = Self::with_capacity(parts.iter().map(|part| part.len()).sum());
        parts.iter().for_each(|part| joined.buffer.extend_from_slice(part));
        joined
    }

    /// Wipes and drops the values from `len` on.
    pub fn truncate(&mut self, len: usize) {
        wipe(&mut self[len..]);
        self.buffer.truncate(self.start + len);
    }
}

impl Secret {
    /// The one draw from a caller's generator that an operation makes. It has twice the highest
    /// security level, so that the coins derived from it do not collide among many users.
    #[doc(hidden)]
    pub fn entropy<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<Self, R::Error> {
        let mut entropy = Self::zeroed(64);
        rng.try_fill_bytes(&mut entropy).map(|()| entropy)
    }
}

impl<T: Copy + Default> From<&[T]> for Secret<T> {
    fn from(values: &[T]) -> Self {
        Self::concat(&[values])
    }
}

impl<T: Copy + Default> Clone for Secret<T> {
    fn clone(&self) -> Self {
        Self::from(&self[..])
    }
}

impl<T: Copy + Default> Deref for Secret<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.buffer[self.start..]
    }
}

impl<T: Copy + Default> DerefMut for Secret<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.buffer[self.start..]
    }
}

impl<T: Copy + Default> Drop for Secret<T> {
    fn drop(&mut self) {
        wipe(self);
    }
}

impl<T: Copy + Default> core::fmt::Debug for Secret<T> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.write_str("Secret(..)")
    }
}
