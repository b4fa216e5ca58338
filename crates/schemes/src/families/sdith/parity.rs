//! The parity checks `(H', y)`, by which the first `k` entries of a word fix the rest.

use alloc::vec::Vec;

use mpcith_field::bits::word_at;
use mpcith_field::small::{Grid, SmallField};
use mpcith_field::{Backend, Secret, dispatch};
use subtle::{Choice, ConditionallySelectable};

use super::code::Code;
use super::packing::unpack;

/// A syndrome of any binary code, or a column of its H'.
type BitColumn = [u64; SYNDROME_WORDS];
const SYNDROME_WORDS: usize = 12;

/// A syndrome decoding instance, as it is encoded.
#[derive(Clone, Copy)]
pub(super) struct Instance<'a> {
    /// H', column after column.
    pub matrix: &'a [u8],
    /// y.
    pub syndrome: &'a [u8],
}

/// H', column after column.
enum Matrix<F: SmallField> {
    Elements(Secret<F::Element>),
    Bits(Vec<BitColumn>),
}

/// An [`Instance`] in the form that the kernels take.
pub(super) struct ParityChecks<F: SmallField> {
    code: Code,
    matrix: Matrix<F>,
    /// y, as it is encoded.
    pub syndrome: Vec<u8>,
}

impl<F: SmallField> ParityChecks<F> {
    pub fn new(code: Code, Instance { matrix, syndrome }: Instance) -> Self {
        let matrix = if code.binary {
            Matrix::Bits(matrix.chunks_exact(code.syndrome_len()).map(bit_column).collect())
        } else {
            Matrix::Elements(unpack::<F>(matrix, 1, F::BITS, matrix.len()))
        };
        Self { code, matrix, syndrome: syndrome.into() }
    }

    /// The rows of `s = (s_A | H' s_A + y)`, from the encoded rows of `s_A`. Only the lanes where
    /// `with_offset` is 1 add y. (SDitH v1.1, Algorithm 3, steps 7 and 10.)
    pub fn complete_word(&self, grid: Grid, s_a: &[u8], with_offset: &[u8]) -> Secret<F::Element> {
        let Code { m, k, .. } = self.code;
        match &self.matrix {
            Matrix::Elements(matrix) => {
                let mut s = unpack::<F>(s_a, grid.stride, F::BITS, m);
                let (s_a, s_b) = s.split_at_mut(k * grid.stride);
                let y = unpack::<F>(&self.syndrome, 1, F::BITS, m - k);
                F::add_scaled(grid, s_b, matrix, k, s_a);
                F::add_scaled(grid, s_b, &y, 1, &unpack::<F>(with_offset, grid.stride, 8, 1));
                s
            }
            // Bits fill a vector better within one party's word than across parties, so each word
            // leaves its lane for this step.
            Matrix::Bits(columns) => {
                let stride = (k / 8 + size_of::<BitColumn>()).next_multiple_of(64);
                let (mut words, y) = (grid.to_records(s_a, stride), bit_column(&self.syndrome));
                for (word, &flag) in words.chunks_exact_mut(stride).zip(&with_offset[..grid.lanes])
                {
                    let with_offset = Choice::from(flag);
                    let offset = y.map(|y| u64::conditional_select(&0, &y, with_offset));
                    complete_bits(grid.backend, columns, offset, word);
                }
                let words: Vec<_> = words.chunks_exact(stride).take(grid.lanes).collect();
                unpack::<F>(&grid.to_rows(&words, m / 8), grid.stride, 1, m)
            }
        }
    }
}

fn bit_column(bits: &[u8]) -> BitColumn {
    let mut padded = [0; size_of::<BitColumn>()];
    padded[..bits.len()].copy_from_slice(bits);
    core::array::from_fn(|n| word_at(&padded, 8 * n))
}

/// Writes `offset + H' x_A` after the bits `x_A` that `word` starts with. This is a vector kernel.
fn complete_bits(backend: Backend, columns: &[BitColumn], offset: BitColumn, word: &mut [u8]) {
    let sum = dispatch!(backend, _ => {
        let mut sum = offset;
        for (columns, &byte) in columns.as_chunks::<8>().0.iter().zip(&*word) {
            let mut selectors = [0; 8];
            for (bit, selector) in selectors.iter_mut().enumerate() {
                *selector = u64::from(byte >> bit & 1).wrapping_neg();
            }
            // The optimiser must not see that a selector has only two values, or it could branch.
            for (column, selector) in columns.iter().zip(core::hint::black_box(&selectors)) {
                for i in 0..SYNDROME_WORDS {
                    sum[i] ^= column[i] & selector;
                }
            }
        }
        sum
    });
    for (out, sum) in word[columns.len() / 8..].chunks_exact_mut(8).zip(sum) {
        out.copy_from_slice(&sum.to_le_bytes());
    }
}
