//! Sums of values with public weights. Each is a chain of Add and of Multiply by a constant (FAEST
//! v2.0, Fig. 6.1) at one degree, and so the same sum in every plane.

use alloc::vec;
use core::ops::Range;
use core::slice::ChunksExact;

use mpcith_field::bits::{SELECT_SLACK, select_rows, take_column, xor_into};
use mpcith_field::gf2::Element;
use mpcith_field::{Backend, dispatch};

use super::Values;
use super::expression::Operation;

impl Values {
    /// Cuts the list into groups as long as `weights`, and gives `Σ weights[i] · group[i]` for
    /// each. The weights are public.
    ///
    /// # Panics
    /// If the groups do not come out even, or a weight is too large for the field.
    pub fn combine(&self, weights: &[Element]) -> Self {
        self.transform(&self.role.encode_all(self.field, weights.iter().copied()), weights.len())
    }

    /// Each λ bits as one element, whose encoding they are.
    ///
    /// # Panics
    /// If the length is no multiple of λ.
    pub fn pack(&self) -> Self {
        let size = self.field.size();
        let mut powers = vec![0; 8 * size * size];
        for (i, power) in powers.chunks_exact_mut(size).enumerate() {
            power[i / 8] = 1 << (i % 8);
        }
        self.transform(&powers, 8 * size)
    }

    /// Each 8 bits as an element of the AES field, GF(2^8), within the large field. This is
    /// ByteCombine of FAEST v2.0, Fig. 6.3.
    ///
    /// # Panics
    /// If the length is no multiple of 8.
    pub fn bytes(&self) -> Self {
        self.combine(&core::array::from_fn::<_, 8, _>(|i| self.field.embed_vartime(1 << i)))
    }

    /// Multiplies each group of `width` values by a public matrix, given row by row.
    #[doc(hidden)]
    pub fn transform(&self, matrix: &[u8], width: usize) -> Self {
        self.transform_by(matrix, width, |to, from| self.field.transform(to, matrix, width, from))
    }

    /// [`Self::transform`] by a matrix over the AES field, each of whose rows has the squares of the
    /// row before.
    #[doc(hidden)]
    pub fn conjugates(&self, rows: &[[u8; 8]; 8]) -> Self {
        let field = self.field;
        let matrix = field.encode_all(rows.as_flattened().iter().map(|&x| field.embed_vartime(x)));
        self.transform_by(&matrix, 8, |to, from| field.conjugates(to, &rows[0], from))
    }

    /// [`Self::transform`], where `kernel(to, from)` multiplies full planes by the matrix.
    fn transform_by(&self, matrix: &[u8], width: usize, kernel: impl Fn(&mut [u8], &[u8])) -> Self {
        assert!(width > 0 && self.len.is_multiple_of(width), "the groups do not come out even");
        let (field, size) = (self.field, self.field.size());
        let column_len = matrix.len() / width;
        let len = self.len / width * (column_len / size);
        let expression = Operation::Transform { matrix, width }.on(&[self], len);
        let mut out = self.like(self.degree, len).with_expression(expression);
        if out.is_hashed_only() {
            return out;
        }
        // No group straddles two planes, so all full planes go in one call.
        let (planes, top) = out.planes.split_at_mut(self.planes.len() / size / width * column_len);
        kernel(planes, &self.planes);
        // A matrix times bits is the sum of the columns whose bits are set.
        if let Some(bits) = &self.spread_bits {
            let mut columns = vec![0; matrix.len() + SELECT_SLACK];
            for (t, column) in columns.chunks_exact_mut(column_len).take(width).enumerate() {
                take_column(matrix, width * size, t * size, size, column);
            }
            select_rows(field.backend(), top, bits, &columns, column_len);
        }
        out
    }

    /// Cuts the list into pieces of `width`, and multiplies each `rows.len()` pieces by a square
    /// matrix over GF(2): bit `c` of `rows[r]` says whether piece `c` goes into piece `r`.
    #[doc(hidden)]
    pub fn sums(&self, width: usize, rows: &[u32]) -> Self {
        assert!(self.len.is_multiple_of(width * rows.len()), "the groups do not come out even");
        self.sums_in_groups(width, width * rows.len(), rows)
    }

    /// [`Self::sums`] of the first pieces alone, by a matrix with any number of rows.
    #[doc(hidden)]
    pub fn sums_of_first(&self, width: usize, rows: &[u32]) -> Self {
        self.sums_in_groups(width, self.len, rows)
    }

    /// Makes a piece for each row, from each `group` values.
    fn sums_in_groups(&self, width: usize, group: usize, rows: &[u32]) -> Self {
        self.assert_untraced();
        let mut out = self.zeros(self.len / group * width * rows.len());
        self.map_planes(&mut out, |to, from, size| {
            sums(self.field.backend(), to, from.chunks_exact(group * size), width * size, rows);
        });
        out
    }

    /// Starts `count` groups of `width` weighted sums of these values.
    #[doc(hidden)]
    pub fn row_sums(&self, count: usize, width: usize) -> RowSums<'_> {
        self.assert_untraced();
        RowSums { input: self, width, sums: self.like(self.degree, count * width) }
    }
}

/// [`Values::sums`] of pieces of `len` bytes.
fn sums(backend: Backend, to: &mut [u8], groups: ChunksExact<u8>, len: usize, rows: &[u32]) {
    /// Adds up `L` bytes at a time, in registers.
    #[inline(always)]
    fn in_steps<const L: usize>(to: &mut [u8], groups: ChunksExact<u8>, len: usize, rows: &[u32]) {
        let (to, steps) = (to.as_chunks_mut().0, len / L);
        // A row at a time, so that the innermost loop keeps its length and is predicted.
        for (r, &row) in rows.iter().enumerate() {
            for (to, group) in to.chunks_exact_mut(rows.len() * steps).zip(groups.clone()) {
                let group = group.as_chunks::<L>().0;
                for step in 0..steps {
                    let (mut sum, mut terms) = ([0; L], row);
                    while terms != 0 {
                        xor_into(&mut sum, &group[terms.trailing_zeros() as usize * steps + step]);
                        terms &= terms - 1;
                    }
                    to[r * steps + step] = sum;
                }
            }
        }
    }
    dispatch!(backend, _ => match len {
        8 => in_steps::<8>(to, groups, 8, rows),
        16 => in_steps::<16>(to, groups, 16, rows),
        24 => in_steps::<24>(to, groups, 24, rows),
        32 => in_steps::<32>(to, groups, 32, rows),
        _ if len.is_multiple_of(128) => in_steps::<128>(to, groups, len, rows),
        _ if len.is_multiple_of(32) => in_steps::<32>(to, groups, len, rows),
        _ => in_steps::<1>(to, groups, len, rows),
    });
}

/// Weighted sums over ranges of a list, whose public weights come a group at a time.
pub struct RowSums<'a> {
    input: &'a Values,
    width: usize,
    sums: Values,
}

impl RowSums<'_> {
    /// Makes group `index` the sums of the values in `range`. Each value has one weight for each
    /// sum, of which only the first `used` bytes in all count; that leaves the last weight whole or
    /// at most 8 bytes. `weights` goes on for [`SELECT_SLACK`] bytes more.
    pub fn set(&mut self, index: usize, range: Range<usize>, weights: &[u8], used: usize) {
        let Self { input, width, ref mut sums } = *self;
        let (field, size) = (input.field, input.field.size());
        for p in 0..input.plane_count() {
            let values = &input.plane(p)[range.start * size..range.end * size];
            for c in 0..width {
                let sum = match used - c * size {
                    short @ ..=8 => {
                        field.dot_short(values, &weights[c * size..], width * size, short)
                    }
                    _ => field.dot(values, &weights[c * size..], width * size),
                };
                sums.set(p, index * width + c, sum);
            }
        }
        if let Some(bits) = &input.spread_bits {
            let out =
                &mut sums.plane_mut(input.plane_count())[index * width * size..][..width * size];
            select_rows(field.backend(), out, &bits[range], weights, width * size);
            out[used..].fill(0);
        }
    }

    /// The sums; those never set are zero.
    pub fn finish(self) -> Values {
        self.sums
    }
}
