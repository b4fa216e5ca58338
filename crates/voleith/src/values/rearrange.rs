//! Picking values out of lists, and joining lists.

use alloc::vec::Vec;
use core::borrow::Borrow;
use core::ops::Range;

use mpcith_field::bits::take_column;
use mpcith_field::with_known_len;

use super::Values;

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

    /// Value `index` of each group of `width`.
    #[doc(hidden)]
    pub fn column(&self, width: usize, index: usize) -> Self {
        self.assert_not_hashed();
        let mut out = self.resized(self.len / width);
        self.map_planes(&mut out, |to, from, size| {
            take_column(from, width * size, index * size, size, to);
        });
        out
    }

    fn gather(&self, width: usize, starts: &[usize]) -> Self {
        let last = starts.iter().max().map_or(0, |start| start.saturating_add(width));
        assert!(last <= self.len, "no value has that index");
        let mut out = self.resized(width * starts.len());
        if out.hashes("pieces", &[self], starts, &[]) || out.is_empty() {
            return out;
        }
        self.map_planes(&mut out, |to, from, size| {
            with_known_len!(width * size, len => for (piece, start) in to.chunks_exact_mut(len).zip(starts) {
                piece.copy_from_slice(&from[start * size..][..len]);
            });
        });
        out
    }

    /// Takes away the bits from `at` on.
    pub(crate) fn split_off(&mut self, at: usize) -> Self {
        assert_eq!(self.plane_count(), 1);
        let rest = self.slice(at..self.len);
        self.len = at;
        self.planes.truncate(at * self.field.size());
        self.masks.iter_mut().for_each(|masks| masks.truncate(at));
        rest
    }

    /// The values of `parts`, one list after another.
    ///
    /// # Panics
    /// If there are no parts.
    pub fn concat(parts: &[impl Borrow<Self>]) -> Self {
        Self::join(&parts.iter().map(Borrow::borrow).collect::<Vec<_>>())
    }

    /// Cuts each of `parts` into `groups` pieces, and takes a piece of each part in turn.
    #[doc(hidden)]
    pub fn interleave(parts: &[Self], groups: usize) -> Self {
        let Self { field, degree, .. } = parts[0];
        let mut out = parts[0].like(degree, parts.iter().map(Self::len).sum());
        out.assert_not_hashed();
        let (stride, mut at) = (out.len / groups * field.size(), 0);
        for part in parts.iter().map(Self::in_full) {
            assert_eq!(part.degree, degree, "the parts have different degrees");
            let piece_len = part.len / groups * field.size();
            // The planes are groups too.
            let places = out.planes[at..].chunks_mut(stride);
            with_known_len!(piece_len, len => for (to, piece) in places.zip(part.planes.chunks_exact(len)) {
                to[..len].copy_from_slice(piece);
            });
            at += piece_len;
        }
        out
    }

    fn join(parts: &[&Self]) -> Self {
        let degree = parts.iter().map(|part| part.degree).max().expect("there is a part");
        let Self { field, role, .. } = *parts[0];
        let len = parts.iter().map(|part| part.len).sum();
        let masked = parts.iter().all(|part| part.masks.is_some());
        let mut out = Self::with_masks(field, role, degree, len, masked);
        if !out.hashes("concat", parts, &[], &[]) {
            parts.iter().fold(0, |at, part| {
                out.add_at(at, part);
                at + part.len
            });
        }
        out
    }
}
