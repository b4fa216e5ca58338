//! The public matrix `H = [I | H']`, which has up to 2 MB and is never stored.
//!
//! ExpandH takes `H'` from one stream. The known answers start each column on a new block.

use alloc::vec::Vec;

use mpcith_field::{Backend, Secret, ct};
use mpcith_symmetric::prg::LittleEndianStream;
use mpcith_symmetric::rijndael::Schedules;
use subtle::{ConstantTimeEq, ConstantTimeLess};

use super::parameters::{COLUMN_ELEMENTS, Problem};
use super::witness::Positions;

/// The distance between columns. It is whole blocks, and whole field elements too.
pub(super) const fn stride(problem: &Problem) -> usize {
    COLUMN_ELEMENTS * problem.seed_len()
}

/// The columns of `H`, for whoever needs them all.
pub(super) struct Matrix {
    problem: Problem,
    stream: LittleEndianStream,
}

impl Matrix {
    pub fn new(problem: &Problem, backend: Backend, seed_pk: &[u8]) -> Self {
        Self {
            problem: *problem,
            stream: LittleEndianStream::new(backend, problem.cipher(), seed_pk),
        }
    }

    /// Fills `out` with the columns from `first` on, a [`stride`] apart. What lies between two
    /// columns means nothing.
    pub fn columns(&self, first: usize, out: &mut [u8]) {
        let (r, stride) = (self.problem.r, stride(&self.problem));
        let (identity, random) = out.split_at_mut(out.len().min(r.saturating_sub(first) * stride));
        identity.fill(0);
        for (column, j) in identity.chunks_exact_mut(stride).zip(first..) {
            column[j / 8] = 1 << (j % 8);
        }
        let block = first.saturating_sub(r) * stride / self.problem.cipher().block_len();
        self.stream.fill(&(block as u64).to_le_bytes(), random);
    }
}

/// `y = H·x` (Algorithm 2, line 5).
///
/// The positions index nothing. Each one gives the counters of its column of `H'`, which are
/// encrypted as secrets. Masks then choose between that column and one of the identity.
pub(super) fn syndrome(
    problem: &Problem,
    backend: Backend,
    seed_pk: &[u8],
    Positions(positions): &Positions,
) -> Vec<u8> {
    let (m, r) = (problem.m() as u32, problem.r as u32);
    let (stride, block_len) = (stride(problem), problem.cipher().block_len());
    let numbers = || positions.iter().zip(0..).map(|(&position, i)| position.wrapping_add(i * m));

    let mut columns = Secret::zeroed(problem.w * stride);
    for (column, j) in columns.chunks_exact_mut(stride).zip(numbers()) {
        let first = j.wrapping_sub(r).wrapping_mul((stride / block_len) as u32);
        for (block, n) in column.chunks_exact_mut(block_len).zip(0..) {
            block[..4].copy_from_slice(&first.wrapping_add(n).to_le_bytes());
        }
    }
    let key = [seed_pk, &[0; 8][..block_len - seed_pk.len()]].concat();
    Schedules::new(backend, &key, block_len, block_len).cipher(0).encrypt(&mut columns);

    let mut y = Secret::<u8>::zeroed(problem.column_len());
    for (column, j) in columns.chunks_exact(stride).zip(numbers()) {
        let in_identity = ct::mask(j.ct_lt(&r).unwrap_u8()) as u8;
        y.iter_mut().zip(column).for_each(|(sum, byte)| *sum ^= byte & !in_identity);
    }
    for j in numbers().take(r.div_ceil(m) as usize) {
        for (sum, index) in y.iter_mut().zip(0..) {
            *sum ^= (j >> 3).ct_eq(&index).unwrap_u8().wrapping_shl(j & 7);
        }
    }
    y.to_vec()
}
