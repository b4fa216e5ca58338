//! Products over GF(2) of a public matrix and secret bits.

use super::{swap_squares, take_column, word_at};
use crate::backend::{Isa, MAX_WORD_LANES, Words, one_turn_at_a_time};
use crate::fold::ROW_ALIGN;
use crate::{Backend, Secret, dispatch};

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
    /// `stride` apart, and those that it lacks are zero. `out` has rows of a field element or
    /// of a multiple of [`ROW_ALIGN`] bytes, and takes that much of each row of `input`.
    pub fn apply_to_rows(&self, backend: Backend, input: &[u8], stride: usize, out: &mut [u8]) {
        dispatch!(backend, _ => match out.len() / self.rows() {
            16 => apply_to_rows::<2>(self, input, stride, out),
            24 => apply_to_rows::<3>(self, input, stride, out),
            32 => apply_to_rows::<4>(self, input, stride, out),
            _ => apply_to_rows::<{ ROW_ALIGN / 8 }>(self, input, stride, out),
        });
    }
}

/// The bytes that [`select_rows`] may read past its last row.
pub const SELECT_SLACK: usize = 64;

/// Sums of public rows of `len` bytes, chosen by secret bits that are each spread over a byte. `out`
/// has room for some sums, and each takes as many of `bits`, for the rows from the first on.
pub fn select_rows(backend: Backend, out: &mut [u8], bits: &[u8], rows: &[u8], len: usize) {
    dispatch!(backend, _ => match len {
        0..=16 => select_in_steps::<2>(out, bits, rows, len),
        17..=32 => select_in_steps::<4>(out, bits, rows, len),
        _ => select_in_steps::<{ SELECT_SLACK / 8 }>(out, bits, rows, len),
    });
}

/// Adds up `WORDS` words of each row at a time.
#[inline(always)]
fn select_in_steps<const WORDS: usize>(out: &mut [u8], bits: &[u8], rows: &[u8], len: usize) {
    let sums = out.len() / len;
    let each = bits.len().checked_div(sums).unwrap_or(0);
    for n in 0..sums {
        for at in (0..len).step_by(8 * WORDS) {
            let mut sum = [0; WORDS];
            for (t, &bit) in bits[n * each..][..each].iter().enumerate() {
                let start = t * len + at;
                let (row, mask) = (&rows[start..start + 8 * WORDS], bit as i8 as u64);
                for (i, word) in sum.iter_mut().enumerate() {
                    *word ^= word_at(row, 8 * i) & mask;
                }
            }
            // What runs over into the next sum is overwritten by it.
            let (out, sum) = (&mut out[n * len + at..], sum.map(u64::to_le_bytes));
            match out.as_chunks_mut().0.first_chunk_mut() {
                Some(whole) => *whole = sum,
                None => out.copy_from_slice(&sum.as_flattened()[..out.len()]),
            }
        }
    }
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

/// The method of the Four Russians: each four rows of `input` get a table of their 16 sums, which
/// the public matrix indexes. It takes `WORDS` words of each row at a time.
#[inline(always)]
fn apply_to_rows<const WORDS: usize>(matrix: &Matrix, input: &[u8], stride: usize, out: &mut [u8]) {
    let (width, mut tables) = (out.len() / matrix.rows(), Secret::zeroed(16 * 16 * WORDS));
    let tables = &mut tables.as_chunks_mut::<WORDS>().0.as_chunks_mut::<16>().0[..16];
    for at in (0..width).step_by(8 * WORDS) {
        for word in 0..matrix.row_len / 8 {
            for (k, table) in tables.iter_mut().enumerate() {
                one_turn_at_a_time();
                for b in 0..4 {
                    let start = (64 * word + 4 * k + b) * stride + at;
                    let row = input.get(start..start + 8 * WORDS).map_or([0; WORDS], words);
                    for low in 0..1 << b {
                        table[1 << b | low] = xor(row, &table[low]);
                    }
                }
            }
            for (row, out) in
                matrix.bytes.chunks_exact(matrix.row_len).zip(out.chunks_exact_mut(width))
            {
                let (choices, out) = (word_at(row, 8 * word), &mut out[at..at + 8 * WORDS]);
                let mut sum = words(out);
                for (k, table) in tables.iter().enumerate() {
                    one_turn_at_a_time();
                    sum = xor(sum, &table[(choices >> (4 * k) & 15) as usize]);
                }
                out.copy_from_slice(sum.map(u64::to_le_bytes).as_flattened());
            }
        }
    }
}

#[inline(always)]
fn words<const WORDS: usize>(bytes: &[u8]) -> [u64; WORDS] {
    let mut words = [0; WORDS];
    for (i, word) in words.iter_mut().enumerate() {
        *word = word_at(bytes, 8 * i);
    }
    words
}

#[inline(always)]
fn xor<const WORDS: usize>(mut a: [u64; WORDS], b: &[u64; WORDS]) -> [u64; WORDS] {
    for i in 0..WORDS {
        a[i] ^= b[i];
    }
    a
}
