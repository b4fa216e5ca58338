//! The matrix of a VOLE, stored by columns.

use mpcith_commit::Shape;
use mpcith_field::Secret;
use mpcith_field::bits::{transpose, xor_into};
use mpcith_field::fold::{Fold, ROW_ALIGN, Xor};
use mpcith_field::gf2::Field;

/// The prover's `V` or the verifier's `Q`, which have λ columns as long as a stream, and after them
/// the sum `u_i` of each vector's streams.
///
/// Vector `i` has a column for each bit of its leaves' indices. The columns that are left over when
/// a proof grinds are zero.
pub struct Columns {
    /// Column after column.
    pub bytes: Secret,
    /// The distance between two columns: a stream's length, rounded up to whole cache lines.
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

    /// VOLECommit (FAEST v2.0, Fig. 5.8), lines 5 and 6.
    pub(crate) fn new(shape: Shape, folds: &[Fold<Xor>]) -> Self {
        let mut columns = Self::zeroed(shape, folds[0].total().len());
        for (i, fold) in folds.iter().enumerate() {
            for b in 0..shape.depth(i) {
                columns.column_mut(shape.bits_before(i) + b).copy_from_slice(fold.side(b));
            }
            columns.column_mut(columns.lambda + i).copy_from_slice(fold.total());
        }
        columns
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
