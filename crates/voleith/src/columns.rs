//! The matrix of a VOLE, stored by columns.

use mpcith_commit::Shape;
use mpcith_field::Secret;
use mpcith_field::bits::{transpose, transpose_in_place, xor_into};
use mpcith_field::budget::TIGHT;
use mpcith_field::fold::{ROW_ALIGN, Sums, Xor};
use mpcith_field::gf2::Field;

/// The prover's `V` or the verifier's `Q`, which have λ columns as long as a stream, and after them
/// the sum `u_i` of each vector's streams.
///
/// Vector `i` has a column for each bit of its leaves' indices. The columns that are left over when
/// a proof grinds are zero.
pub struct Columns {
    /// Column after column.
    pub bytes: Secret,
    /// The distance between two columns: a stream's length, rounded up to [`ROW_ALIGN`].
    pub stride: usize,
    lambda: usize,
}

impl Columns {
    /// For streams of `len` bytes.
    pub(crate) fn zeroed(shape: Shape, len: usize) -> Self {
        let (lambda, stride) = (8 * shape.seed_len(), len.next_multiple_of(ROW_ALIGN));
        Self {
            bytes: Secret::zeroed((lambda + shape.vectors()).saturating_mul(stride)),
            stride,
            lambda,
        }
    }

    /// Where a vector's streams are summed: VOLECommit (FAEST v2.0, Fig. 5.8), lines 5 and 6.
    pub(crate) fn fold(&mut self, shape: Shape, vector: usize) -> Sums<'_, Xor> {
        let (stride, first) = (self.stride, shape.bits_before(vector));
        let (sides, totals) = self.bytes.split_at_mut(self.lambda * stride);
        Sums::new(
            &mut totals[vector * stride..][..stride],
            &mut sides[first * stride..][..shape.depth(vector) * stride],
        )
    }

    /// Adds a vector's total to one of its columns.
    pub(crate) fn add_total(&mut self, vector: usize, column: usize) {
        let (sides, totals) = self.bytes.split_at_mut(self.lambda * self.stride);
        xor_into(
            &mut sides[column * self.stride..][..self.stride],
            &totals[vector * self.stride..],
        );
    }

    /// The same VOLE, for a specification that weights leaf `i` by its Gray code `i ⊕ (i >> 1)`.
    /// That is linear in the bits of `i`, so it serves `V` and `Q` alike. Δ is then
    /// [`LastChallenge::in_gray_code`](crate::messages::LastChallenge::in_gray_code).
    pub fn in_gray_code(mut self, shape: Shape) -> Self {
        for vector in 0..shape.vectors() {
            for next in shape.bits_before(vector) + 1..shape.bits_before(vector + 1) {
                let (before, from_next) = self.bytes.split_at_mut(next * self.stride);
                xor_into(&mut before[(next - 1) * self.stride..], from_next);
            }
        }
        self
    }

    /// The encodings of the tags or keys of the first `8·len` rows.
    pub fn rows(&self, field: Field, len: usize) -> Secret {
        let mut rows = Secret::zeroed(8 * len * field.size());
        transpose(field.backend(), &self.bytes, self.stride, &mut rows, field.size());
        rows
    }

    /// [`Self::rows`], which where memory is scarce take the place of the columns.
    pub fn into_rows(mut self, field: Field, len: usize) -> Secret {
        if !TIGHT {
            return self.rows(field, len);
        }
        transpose_in_place(&mut self.bytes[..self.lambda * self.stride], field.size());
        self.bytes.truncate(8 * len * field.size());
        self.bytes
    }

    pub fn column(&self, index: usize) -> &[u8] {
        &self.bytes[index * self.stride..][..self.stride]
    }

    pub fn column_mut(&mut self, index: usize) -> &mut [u8] {
        &mut self.bytes[index * self.stride..][..self.stride]
    }

    /// The prover's `u_i`. It means nothing to a verifier.
    pub fn total(&self, vector: usize) -> &[u8] {
        self.column(self.lambda + vector)
    }

    /// The prover's `u`, the bits that it is committed to (Fig. 5.8, line 7).
    pub fn u(&self) -> &[u8] {
        self.total(0)
    }
}
