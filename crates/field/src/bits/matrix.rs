//! Products over GF(2) of a public matrix and secret bits.

use super::{array, array_mut};
use crate::backend::{Blocks, Isa, MAX_BLOCK_LANES};
use crate::fold::ROW_ALIGN;
use crate::{Backend, Secret, dispatch, wipe};

/// A public matrix, row by row, each row padded with zeros to whole 64-bit words.
#[derive(Clone, Copy)]
pub struct Matrix<'a> {
    bytes: &'a [u8],
    row_len: usize,
}

impl<'a> Matrix<'a> {
    /// The matrix at the start of `bytes`, and the rest. `rows` is a multiple of 8.
    pub const fn split_off(bytes: &'a [u8], rows: usize, columns: usize) -> (Self, &'a [u8]) {
        let row_len = columns.div_ceil(64) * 8;
        let (bytes, rest) = bytes.split_at(rows * row_len);
        (Self { bytes, row_len }, rest)
    }

    pub const fn rows(&self) -> usize {
        self.bytes.len() / self.row_len
    }

    /// `out = self · input`, where missing input bits are zero. There are at most 1024 columns.
    pub fn apply(&self, backend: Backend, input: &[u8], out: &mut [u8]) {
        let mut padded = [[0; 8]; 16];
        padded.as_flattened_mut()[..input.len()].copy_from_slice(input);
        dispatch!(backend, _ => match self.row_len / 8 {
            2 => apply(self.bytes, &padded[..2], out),
            3 => apply(self.bytes, &padded[..3], out),
            4 => apply(self.bytes, &padded[..4], out),
            words => apply(self.bytes, &padded[..words], out),
        });
        wipe(&mut padded);
    }

    /// Adds `self · input` to `out`, for matrices stored row by row. `input` has rows that start
    /// `stride` apart; `out` has rows of a multiple of [`ROW_ALIGN`] bytes, and takes that much of
    /// each row of `input`.
    pub fn apply_to_rows(&self, backend: Backend, input: &[u8], stride: usize, out: &mut [u8]) {
        let mut tables = Secret::zeroed(16 * 16 * ROW_ALIGN);
        dispatch!(backend, _ => apply_to_rows(self, input, stride, out, array_mut(&mut tables, 0)));
    }
}

/// The bytes that [`select_rows`] may read past its last row.
pub const SELECT_SLACK: usize = 16 * MAX_BLOCK_LANES;

/// Sums of public rows of `len` bytes, chosen by secret masks of all zeros or all ones. `out` has
/// room for some sums, and each takes as many of `masks`, for the rows from the first on.
pub fn select_rows(backend: Backend, out: &mut [u8], masks: &[u8], rows: &[u8], len: usize) {
    dispatch!(backend, isa => select_rows_with(isa, out, masks, rows, len));
}

#[inline(always)]
fn select_rows_with<I: Isa>(isa: I, out: &mut [u8], masks: &[u8], rows: &[u8], len: usize) {
    let (vector, sums) = (16 * I::Blocks::LANES, out.len() / len);
    let each = masks.len().checked_div(sums).unwrap_or(0);
    let mut staged = [0; SELECT_SLACK];
    for n in 0..sums {
        for at in (0..len).step_by(vector) {
            let mut sum = isa.splat_block(&[0; 16]);
            for (t, &mask) in masks[n * each..][..each].iter().enumerate() {
                sum = sum ^ (isa.load_blocks(&rows[t * len + at..]) & isa.splat_block(&[mask; 16]));
            }
            // What runs over into the next sum is overwritten by it.
            let out = &mut out[n * len + at..];
            if out.len() >= vector {
                sum.store(out);
            } else {
                sum.store(&mut staged);
                out.copy_from_slice(&staged[..out.len()]);
            }
        }
    }
    wipe(&mut staged);
}

#[inline(always)]
fn apply(matrix: &[u8], input: &[[u8; 8]], out: &mut [u8]) {
    for (byte, rows) in out.iter_mut().zip(matrix.as_chunks::<8>().0.chunks_exact(8 * input.len()))
    {
        *byte = 0;
        for (i, row) in rows.chunks_exact(input.len()).enumerate() {
            let products = row.iter().zip(input);
            let sum = products
                .fold(0, |sum, (&a, &b)| sum ^ u64::from_ne_bytes(a) & u64::from_ne_bytes(b));
            *byte |= (sum.count_ones() as u8 & 1) << i;
        }
    }
}

#[inline(always)]
fn xor(mut a: [u8; ROW_ALIGN], b: &[u8; ROW_ALIGN]) -> [u8; ROW_ALIGN] {
    for i in 0..ROW_ALIGN {
        a[i] ^= b[i];
    }
    a
}

/// The method of the Four Russians: each four rows of `input` get a table of their 16 sums, which
/// the public matrix indexes.
#[inline(always)]
fn apply_to_rows(
    matrix: &Matrix,
    input: &[u8],
    stride: usize,
    out: &mut [u8],
    tables: &mut [u8; 16 * 16 * ROW_ALIGN],
) {
    let width = out.len() / matrix.rows();
    let tables = tables.as_chunks_mut::<ROW_ALIGN>().0.as_chunks_mut::<16>().0;
    for at in (0..width).step_by(ROW_ALIGN) {
        for word in 0..matrix.row_len / 8 {
            for (k, table) in tables.iter_mut().enumerate() {
                for b in 0..4 {
                    let row = *array(input, (64 * word + 4 * k + b) * stride + at);
                    for low in 0..1 << b {
                        table[1 << b | low] = xor(row, &table[low]);
                    }
                }
            }
            for (row, out) in
                matrix.bytes.chunks_exact(matrix.row_len).zip(out.chunks_exact_mut(width))
            {
                let (choices, out) = (super::word_at(row, 8 * word), array_mut(out, at));
                let mut sum = *out;
                for (k, table) in tables.iter().enumerate() {
                    sum = xor(sum, &table[(choices >> (4 * k) & 15) as usize]);
                }
                *out = sum;
            }
        }
    }
}
