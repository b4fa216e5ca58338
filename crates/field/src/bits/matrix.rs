//! Products over GF(2) of a public matrix and secret bits.

use super::{array, array_mut, swap_squares, take_column};
use crate::backend::{Blocks, Isa, MAX_BLOCK_LANES, MAX_WORD_LANES, Words};
use crate::fold::ROW_ALIGN;
use crate::{Backend, Secret, dispatch, wipe};

const MAX_COLUMNS: usize = 1024;

/// A public matrix, row by row, each row padded with zeros to whole 64-bit words.
#[derive(Clone, Copy)]
pub struct Matrix<'a> {
    bytes: &'a [u8],
    row_len: usize,
}

impl<'a> Matrix<'a> {
    /// The matrix at the start of `bytes`, and the rest. `rows` is a multiple of 8.
    pub const fn split_off(bytes: &'a [u8], rows: usize, columns: usize) -> (Self, &'a [u8]) {
        assert!(columns <= MAX_COLUMNS);
        let row_len = columns.div_ceil(64) * 8;
        let (bytes, rest) = bytes.split_at(rows * row_len);
        (Self { bytes, row_len }, rest)
    }

    pub const fn rows(&self) -> usize {
        self.bytes.len() / self.row_len
    }

    /// `self · input` for each `len` bytes of `inputs`, where missing bits are zero.
    pub fn apply(&self, backend: Backend, inputs: &[u8], len: usize) -> Secret {
        let (count, image_len) = (inputs.len() / len, self.rows() / 8);
        let lanes = count.next_multiple_of(MAX_WORD_LANES);
        let mut padded = Secret::zeroed(lanes * self.row_len);
        for (padded, input) in padded.chunks_exact_mut(self.row_len).zip(inputs.chunks_exact(len)) {
            padded[..len].copy_from_slice(input);
        }
        let stride = image_len.next_multiple_of(32);
        let mut staged = Secret::zeroed(lanes * stride);
        // Each length has a function of its own, which unoptimised has a quarter of the stack frame.
        macro_rules! with_words {
            ($words:expr) => {
                dispatch!(backend, isa => apply(isa, self.bytes, $words, &padded, count, &mut staged, stride))
            };
        }
        match self.row_len / 8 {
            2 => with_words!(2),
            3 => with_words!(3),
            4 => with_words!(4),
            words => with_words!(words),
        }
        let mut images = Secret::zeroed(count * image_len);
        take_column(&staged, stride, 0, image_len, &mut images);
        images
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

/// Sums of public rows of `len` bytes, chosen by secret bits that are each spread over a byte. `out`
/// has room for some sums, and each takes as many of `bits`, for the rows from the first on.
pub fn select_rows(backend: Backend, out: &mut [u8], bits: &[u8], rows: &[u8], len: usize) {
    dispatch!(backend, isa => select_rows_with(isa, out, bits, rows, len));
}

#[inline(always)]
fn select_rows_with<I: Isa>(isa: I, out: &mut [u8], bits: &[u8], rows: &[u8], len: usize) {
    let (vector, sums) = (16 * I::Blocks::LANES, out.len() / len);
    let each = bits.len().checked_div(sums).unwrap_or(0);
    let mut staged = [0; SELECT_SLACK];
    for n in 0..sums {
        for at in (0..len).step_by(vector) {
            let mut sum = isa.splat_block(&[0; 16]);
            for (t, &bit) in bits[n * each..][..each].iter().enumerate() {
                sum = sum ^ (isa.load_blocks(&rows[t * len + at..]) & isa.splat_block(&[bit; 16]));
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

/// An input to a lane. The images go `stride` apart, a multiple of 32.
#[inline(always)]
fn apply<I: Isa>(
    isa: I,
    matrix: &[u8],
    words: usize,
    inputs: &[u8],
    count: usize,
    images: &mut [u8],
    stride: usize,
) {
    let (lanes, zero) = (I::Words::LANES, isa.splat_word(0));
    for first in (0..count).step_by(lanes) {
        let sources = core::array::from_fn(|l| &inputs[8 * words * (first + l % lanes)..]);
        let mut input = [zero; MAX_COLUMNS / 64];
        for (w, word) in input[..words].iter_mut().enumerate() {
            *word = isa.gather_word(&sources, 8 * w);
        }
        for (n, rows) in matrix.as_chunks().0.chunks(256 * words).enumerate() {
            let mut image = [zero; 4];
            for (bits, rows) in image.iter_mut().zip(rows.chunks(64 * words)) {
                let mut products = [zero; 64];
                for (product, row) in products.iter_mut().zip(rows.chunks_exact(words)) {
                    for w in 0..words {
                        *product = *product ^ isa.splat_word(u64::from_le_bytes(row[w])) & input[w];
                    }
                }
                *bits = parities(isa, &mut products);
            }
            Words::scatter(image, &mut images[first * stride + 32 * n..], stride);
        }
    }
}

/// Bit `i` of each lane is the parity of word `i`. That is the sum of the transposed words, which
/// may be taken as the transposition goes.
#[inline(always)]
fn parities<I: Isa>(isa: I, words: &mut [I::Words; 64]) -> I::Words {
    #[inline(always)]
    fn halve<I: Isa, const SIDE: usize>(isa: I, words: &mut [I::Words; 64]) {
        swap_squares::<I, SIDE>(isa, &mut words[..2 * SIDE]);
        for i in 0..SIDE {
            words[i] = words[i] ^ words[i + SIDE];
        }
    }
    halve::<I, 32>(isa, words);
    halve::<I, 16>(isa, words);
    halve::<I, 8>(isa, words);
    halve::<I, 4>(isa, words);
    halve::<I, 2>(isa, words);
    halve::<I, 1>(isa, words);
    words[0]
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
