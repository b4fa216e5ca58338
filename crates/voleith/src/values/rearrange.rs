//! Picking values out of lists, and joining lists.

use alloc::vec::Vec;
use core::borrow::Borrow;
use core::ops::Range;

use mpcith_field::bits::take_column;
use mpcith_field::with_known_len;

use super::Values;
use super::expression::Operation;

impl Values {
    /// The values in `range`.
    ///
    /// # Panics
    /// If it ends before it starts, or reaches past the end.
    #[track_caller]
    pub fn slice(&self, range: Range<usize>) -> Self {
        assert!(range.start <= range.end, "the range {range:?} ends before it starts");
        self.gather(range.len(), &[range.start])
    }

    /// The values at `indices`, which may repeat.
    ///
    /// # Panics
    /// If one is past the end.
    #[track_caller]
    pub fn select(&self, indices: impl IntoIterator<Item = usize>) -> Self {
        self.pieces(1, indices)
    }

    /// The `width` values from each of `starts` on.
    #[doc(hidden)]
    #[track_caller]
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
        self.assert_untraced();
        let mut out = self.zeros(self.len / width);
        self.map_planes(&mut out, |to, from, size| {
            take_column(from, width * size, index * size, size, to);
        });
        out
    }

    #[track_caller]
    fn gather(&self, width: usize, starts: &[usize]) -> Self {
        let last = starts.iter().max().map_or(0, |start| start.saturating_add(width));
        assert!(last <= self.len, "no value has that index");
        let len = width * starts.len();
        let mut out =
            self.zeros(len).with_expression(Operation::Pieces { starts }.on(&[self], len));
        if out.is_empty() {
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
        self.spread_bits.iter_mut().for_each(|bits| bits.truncate(at));
        rest
    }

    /// The values of `parts`, one list after another.
    ///
    /// # Panics
    /// If there are no parts.
    pub fn concat(parts: &[impl Borrow<Self>]) -> Self {
        Self::concat_borrowed(&parts.iter().map(Borrow::borrow).collect::<Vec<_>>())
    }

    /// Cuts each of `parts` into `groups` pieces, and takes a piece of each part in turn.
    #[doc(hidden)]
    pub fn interleave(parts: &[Self], groups: usize) -> Self {
        let Self { field, degree, .. } = parts[0];
        let mut out = parts[0].like(degree, parts.iter().map(Self::len).sum());
        parts.iter().for_each(Self::assert_untraced);
        let (stride, mut at) = (out.len / groups * field.size(), 0);
        for part in parts.iter().map(Self::in_full) {
            assert_eq!(part.degree, degree, "the parts have different degrees");
            let piece_len = part.len / groups * field.size();
            // The planes follow one another, so they are just more groups.
            let places = out.planes[at..].chunks_mut(stride);
            with_known_len!(piece_len, len => for (to, piece) in places.zip(part.planes.chunks_exact(len)) {
                to[..len].copy_from_slice(piece);
            });
            at += piece_len;
        }
        out
    }

    fn concat_borrowed(parts: &[&Self]) -> Self {
        let degree = parts.iter().map(|part| part.degree).max().expect("there is a part");
        let len = parts.iter().try_fold(0_usize, |len, part| len.checked_add(part.len));
        let len = len.expect("the length fits a `usize`");
        let expression = Operation::Concat.on(parts, len);

        let Self { field, role, .. } = *parts[0];
        let spread = parts.iter().all(|part| part.spread_bits.is_some());
        let (mut out, mut at) = (Self::allocate(field, role, degree, len, spread), 0);
        for part in parts {
            out.add_at(at, part);
            at += part.len;
        }
        out.with_expression(expression)
    }
}
