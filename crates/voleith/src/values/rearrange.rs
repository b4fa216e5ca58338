//! Picking values out of lists, and joining lists.

use alloc::vec::Vec;
use core::borrow::Borrow;
use core::ops::Range;

use mpcith_field::bits::xor_into;
use mpcith_field::dispatch;

use super::{Role, Values};

impl Values {
    /// The values in `range`.
    ///
    /// # Panics
    /// If it reaches past the end.
    pub fn slice(&self, range: Range<usize>) -> Self {
        self.gather(range.len(), &[range.start])
    }

    /// The values at `indices`, which may repeat.
    ///
    /// # Panics
    /// If one is past the end.
    pub fn select(&self, indices: impl IntoIterator<Item = usize>) -> Self {
        self.pieces(1, indices)
    }

    /// The `width` values from each of `starts` on.
    #[doc(hidden)]
    pub fn pieces(&self, width: usize, starts: impl IntoIterator<Item = usize>) -> Self {
        let starts = starts.into_iter();
        let mut list = Vec::with_capacity(starts.size_hint().0.max(256));
        // Nested iterators are much faster this way than through `collect`.
        starts.for_each(|start| list.push(start));
        self.gather(width, &list)
    }

    /// The places `wanted` of each group of `width` values.
    #[doc(hidden)]
    pub fn columns(&self, width: usize, wanted: Range<usize>) -> Self {
        self.pieces(wanted.len(), (wanted.start..self.len).step_by(width))
    }

    fn gather(&self, width: usize, starts: &[usize]) -> Self {
        let last = starts.iter().max().map_or(0, |start| start.saturating_add(width));
        assert!(last <= self.len, "no value has that index");
        let len = width * starts.len();
        let mut out =
            Self::with_masks(self.field, self.role, self.degree, len, self.masks.is_some());
        if out.hashes("pieces", &[self], starts, &[]) || out.is_empty() {
            return out;
        }
        for p in 0..self.plane_count() {
            gather(out.plane_mut(p), self.plane(p), starts, self.field.size(), width);
        }
        if let (Some(to), Some(from)) = (&mut out.masks, &self.masks) {
            gather(to, from, starts, 1, width);
        }
        out
    }

    /// Takes away the values from `at` on.
    #[doc(hidden)]
    pub fn split_off(&mut self, at: usize) -> Self {
        let rest = self.slice(at..self.len);
        if matches!(self.role, Role::Hasher) || self.plane_count() != 1 {
            *self = self.slice(0..at);
            return rest;
        }
        self.len = at;
        self.planes.truncate(at * self.field.size());
        self.masks.iter_mut().for_each(|masks| masks.truncate(at));
        rest
    }

    /// Cuts the list into pieces of `width`, and for each step `[to, from]` in turn adds piece
    /// `from` to the later piece `to`.
    #[doc(hidden)]
    pub fn accumulate(&self, width: usize, steps: &[[usize; 2]]) -> Self {
        let mut out = self.in_full().into_owned();
        if !out.hashes("accumulate", &[self], steps.as_flattened(), &(width as u64).to_le_bytes()) {
            let bytes = width * self.field.size();
            for p in 0..out.plane_count() {
                let plane = out.plane_mut(p);
                dispatch!(self.field.backend(), _ => for [to, from] in steps {
                    let (earlier, later) = plane.split_at_mut(to * bytes);
                    xor_into(&mut later[..bytes], &earlier[from * bytes..]);
                });
            }
        }
        out
    }

    /// The values of `parts`, one list after another.
    ///
    /// # Panics
    /// If there are no parts.
    pub fn concat(parts: &[impl Borrow<Self>]) -> Self {
        Self::join(&parts.iter().map(Borrow::borrow).collect::<Vec<_>>())
    }

    fn join(parts: &[&Self]) -> Self {
        let degree = parts.iter().map(|part| part.degree).max().expect("there is a part");
        let mut out = parts[0].like(degree, parts.iter().map(|part| part.len).sum());
        if !out.hashes("concat", parts, &[], &[]) {
            parts.iter().fold(0, |at, part| {
                out.add_at(at, part);
                at + part.len
            });
        }
        out
    }
}

/// Copies `width` items of `size` bytes from each start.
fn gather(to: &mut [u8], from: &[u8], starts: &[usize], size: usize, width: usize) {
    #[inline(always)]
    fn copy(to: &mut [u8], from: &[u8], starts: &[usize], size: usize, len: usize) {
        for (piece, start) in to.chunks_exact_mut(len).zip(starts) {
            piece.copy_from_slice(&from[start * size..][..len]);
        }
    }
    // Copies of a known length need no call.
    match width * size {
        16 => copy(to, from, starts, size, 16),
        24 => copy(to, from, starts, size, 24),
        32 => copy(to, from, starts, size, 32),
        48 => copy(to, from, starts, size, 48),
        64 => copy(to, from, starts, size, 64),
        128 => copy(to, from, starts, size, 128),
        len => copy(to, from, starts, size, len),
    }
}
