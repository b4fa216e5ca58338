//! Rows with a lane for each party, and the way to and from a record for each party.

use alloc::vec::Vec;
use core::ops::Range;

use crate::bits::{array_mut, word_at};
use crate::{Backend, Secret};

/// The shape of rows that have `lanes` elements in use. A kernel may also compute on the rest of a
/// row, which holds valid elements of no meaning.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    pub backend: Backend,
    pub lanes: usize,
    /// The elements from one row to the next: a multiple of 64.
    pub stride: usize,
}

impl Grid {
    pub fn new(backend: Backend, lanes: usize) -> Self {
        Self { backend, lanes, stride: lanes.next_multiple_of(64) }
    }

    /// The grid in which `rows` consecutive rows of this one count as one.
    pub fn joined(self, rows: usize) -> Self {
        Self::new(self.backend, (rows - 1) * self.stride + self.lanes)
    }

    pub fn zeroed<E: Copy + Default>(self, rows: usize) -> Secret<E> {
        Secret::zeroed(rows * self.stride)
    }

    /// Where these rows are.
    #[inline]
    pub fn rows(self, rows: Range<usize>) -> Range<usize> {
        rows.start * self.stride..rows.end * self.stride
    }

    /// Gives the `i`-th record of `len` elements to the `i`-th run of `copies` lanes.
    pub fn spread<E: Copy + Default>(self, records: &[E], len: usize, copies: usize) -> Secret<E> {
        let mut rows = self.zeroed(len);
        for (i, row) in rows.chunks_exact_mut(self.stride).enumerate() {
            for (run, record) in row.chunks_mut(copies).zip(records.chunks_exact(len)) {
                run.fill(record[i]);
            }
        }
        rows
    }

    /// The first `len` elements of every `step`-th lane, as records one after another.
    pub fn gather<E: Copy + Default>(self, rows: &[E], len: usize, step: usize) -> Secret<E> {
        let mut records = Secret::zeroed(self.lanes.div_ceil(step) * len);
        for (n, record) in records.chunks_exact_mut(len).enumerate() {
            for (i, element) in record.iter_mut().enumerate() {
                *element = rows[i * self.stride + n * step];
            }
        }
        records
    }

    /// [`Self::spread`] for one record to a lane, of which the first `len` bytes count. Each
    /// record is longer than that up to a multiple of 8, and so is the number of rows.
    pub fn to_rows(self, records: &[&[u8]], len: usize) -> Secret {
        let mut rows = self.zeroed(len.next_multiple_of(8));
        transpose(records, len, &mut rows, self.stride);
        rows
    }

    /// [`Self::gather`] for every lane, into records of `record_len` bytes, a multiple of 8. The
    /// number of records is rounded up to one too.
    pub fn to_records(self, rows: &[u8], record_len: usize) -> Secret {
        let mut records = Secret::zeroed(self.lanes.next_multiple_of(8) * record_len);
        let rows: Vec<_> = rows.chunks_exact(self.stride).collect();
        transpose(&rows, self.lanes, &mut records, record_len);
        records
    }
}

/// Transposes lines of `len` bytes by squares of 8 × 8, with zeros for missing lines.
fn transpose(lines: &[&[u8]], len: usize, to: &mut [u8], to_stride: usize) {
    for (band, lines) in lines.chunks(8).enumerate() {
        for at in (0..len).step_by(8) {
            let mut square = [0; 8];
            for (word, line) in square.iter_mut().zip(lines) {
                *word = word_at(line, at);
            }
            for side in [4, 2, 1] {
                let low_squares = u64::MAX / ((1 << (8 * side)) + 1);
                for i in (0..8).filter(|i| i & side == 0) {
                    let difference = (square[i] >> (8 * side) ^ square[i + side]) & low_squares;
                    square[i] ^= difference << (8 * side);
                    square[i + side] ^= difference;
                }
            }
            for (i, word) in square.iter().enumerate() {
                *array_mut(to, (at + i) * to_stride + 8 * band) = word.to_le_bytes();
            }
        }
    }
}
