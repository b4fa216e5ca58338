//! The matrix of a VOLE, stored by columns.

use mpcith_commit::Shape;
use mpcith_field::Secret;
use mpcith_field::fold::{Fold, Xor};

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
    /// VOLECommit (FAEST v2.0, Fig. 5.8), lines 5 and 6.
    pub(crate) fn new(shape: Shape, folds: &[Fold<Xor>]) -> Self {
        let (lambda, stride) = (8 * shape.seed_len(), folds[0].total().len());
        let bytes = Secret::zeroed((lambda + shape.vectors()) * stride);
        let mut columns = Self { bytes, stride, lambda };
        for (i, fold) in folds.iter().enumerate() {
            for b in 0..shape.depth(i) {
                columns.column_mut(shape.bits_before(i) + b).copy_from_slice(fold.side(b));
            }
            columns.column_mut(lambda + i).copy_from_slice(fold.total());
        }
        columns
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
