//! Rows with a lane for each party, and the way to and from a record for each party.

use alloc::vec::Vec;
use core::ops::Range;

use crate::bits::{array, word_at};
use crate::{Backend, Secret, budget, dispatch, wipe};

/// The most lanes that a kernel takes at a time: the widest vector, or else a word.
const STEP: usize = budget::choose(64, 8);

/// The squares of 8 × 8 bytes that are transposed side by side.
const SQUARES: usize = STEP / 8;

/// The shape of rows that have `lanes` elements in use. A kernel may also compute on the rest of a
/// row, which holds valid elements of no meaning.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    pub backend: Backend,
    pub lanes: usize,
    /// The elements from one row to the next: a multiple of 64, or of 8 where memory is scarce.
    pub stride: usize,
}

impl Grid {
    pub fn new(backend: Backend, lanes: usize) -> Self {
        Self { backend, lanes, stride: lanes.next_multiple_of(STEP) }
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
    /// record must reach the next multiple of [`ROW_ALIGN`](crate::fold::ROW_ALIGN) bytes.
    pub fn to_rows(self, records: &[&[u8]], len: usize) -> Secret {
        let mut rows = self.zeroed(len);
        dispatch!(self.backend, _ => transpose(records, &mut rows, self.stride));
        rows
    }

    /// [`Self::gather`] for every lane, into records of `record_len` bytes, a multiple of 8.
    pub fn to_records(self, rows: &[u8], record_len: usize) -> Secret {
        let mut records = Secret::zeroed(self.lanes * record_len);
        let rows: Vec<_> = rows.chunks_exact(self.stride).collect();
        dispatch!(self.backend, _ => transpose(&rows, &mut records, record_len));
        records
    }
}

/// Transposes [`SQUARES`] squares at a time, with zeros for missing lines.
#[inline(always)]
fn transpose(lines: &[&[u8]], to: &mut [u8], to_stride: usize) {
    let mut squares = [[0; SQUARES]; 8];
    for (n, to) in to.chunks_mut(STEP * to_stride).enumerate() {
        for (band, lines) in lines.chunks(8).enumerate() {
            for (i, words) in squares.iter_mut().enumerate() {
                let line = lines.get(i).map_or(&[0; STEP], |line| array(line, STEP * n));
                for (l, word) in words.iter_mut().enumerate() {
                    *word = word_at(line, 8 * l);
                }
            }
            swap_squares::<4>(&mut squares);
            swap_squares::<2>(&mut squares);
            swap_squares::<1>(&mut squares);
            let mut at = 8 * band;
            for n in 0..STEP {
                let Some(out) = to.get_mut(at..at + 8) else { break };
                out.copy_from_slice(&squares[n % 8][n / 8].to_le_bytes());
                at += to_stride;
            }
        }
    }
    wipe(&mut squares);
}

#[inline(always)]
fn swap_squares<const SIDE: usize>(squares: &mut [[u64; SQUARES]; 8]) {
    let low_squares = u64::MAX / ((1 << (8 * SIDE)) + 1);
    for pair in squares.chunks_exact_mut(2 * SIDE) {
        let (upper, lower) = pair.split_at_mut(SIDE);
        for (a, b) in upper.as_flattened_mut().iter_mut().zip(lower.as_flattened_mut()) {
            let difference = (*a >> (8 * SIDE) ^ *b) & low_squares;
            *a ^= difference << (8 * SIDE);
            *b ^= difference;
        }
    }
}
