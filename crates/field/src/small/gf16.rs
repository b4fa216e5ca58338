//! Matrices over GF(16) = GF(2)\[x\] modulo x^4 + x + 1.
//!
//! A matrix is stored column after column, two entries to a byte with the even row in the low
//! nibble. With an odd number of rows, each column ends in a nibble of padding.

use alloc::vec::Vec;
use core::ops::Range;

use super::Grid;
use super::narrow::{Coefficient, Maps, add_mapped};
use crate::backend::ByteMap;
use crate::{ct, wipe};

/// The numbers of rows and columns of a matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub rows: usize,
    pub columns: usize,
}

impl Shape {
    pub const fn new(rows: usize, columns: usize) -> Self {
        Self { rows, columns }
    }

    /// The bytes of a column.
    pub const fn column_bytes(self) -> usize {
        self.rows.div_ceil(2)
    }

    pub const fn bytes(self) -> usize {
        self.column_bytes() * self.columns
    }

    pub const fn entries(self) -> usize {
        self.rows * self.columns
    }

    /// Zeroes the padding of matrices in which a byte takes up `stride`: 1, or the row of a grid.
    pub fn clear_padding(self, matrices: &mut [u8], stride: usize) {
        if self.rows % 2 == 1 {
            for column in matrices.chunks_exact_mut(self.column_bytes() * stride) {
                column[self.rows / 2 * stride..].iter_mut().for_each(|byte| *byte &= 0xf);
            }
        }
    }
}

/// The product of each nibble with x.
const fn double(entries: u128) -> u128 {
    let carries = entries >> 3 & (u128::MAX / 15);
    (entries ^ carries << 3) << 1 ^ carries << 1 ^ carries
}

/// The product of two entries, each in a low nibble.
#[inline(always)]
pub(crate) fn mul(mut a: u8, b: u8) -> u8 {
    let mut product = 0;
    for bit in 0..4 {
        product ^= a & (b >> bit & 1).wrapping_neg();
        a = a << 1 ^ ((a >> 3).wrapping_neg() & 0x13);
    }
    product
}

/// Adds `left · right` to `out`. Both may be secret. `shape` is that of `left`, which has at most
/// 32 rows and 8 columns; its padding goes into that of `out`.
pub fn add_product(out: &mut [u8], shape: Shape, left: &[u8], right: &[u8]) {
    let (height, inner) = (shape.column_bytes(), shape.columns.div_ceil(2));
    // The multiple of `left`'s columns that each bit of a column of `right` selects.
    let mut multiples = [0; 32];
    for (column, multiples) in left.chunks_exact(height).zip(multiples.chunks_exact_mut(4)) {
        multiples[0] = column.iter().rev().fold(0, |sum, &byte| sum << 8 | u128::from(byte));
        for bit in 1..4 {
            multiples[bit] = double(multiples[bit - 1]);
        }
    }
    for (out, column) in out.chunks_exact_mut(height).zip(right.chunks_exact(inner)) {
        let mut sum = 0;
        for (bit, multiple) in multiples[..4 * shape.columns].iter().enumerate() {
            sum ^= multiple & ct::mask(column[bit / 8] >> (bit % 8)) as i64 as u128;
        }
        out.iter_mut().zip(sum.to_le_bytes()).for_each(|(byte, sum)| *byte ^= sum);
    }
    wipe(&mut multiples);
}

/// For each byte of two entries, the map that multiplies both by a low nibble.
static GF16: Maps = {
    let (mut images, mut n) = ([[0; 8]; 256], 0);
    while n < 256 * 4 {
        images[n / 4][n % 4] =
            if n % 4 == 0 { (n / 4) as u8 } else { double(images[n / 4][n % 4 - 1] as u128) as u8 };
        n += 1;
    }
    Maps::new(&images)
};

/// A square of 2 × 2 entries, column after column.
impl Coefficient for [u8; 2] {
    #[inline(always)]
    fn map(self) -> ByteMap {
        let (left, right) = (usize::from(self[0]), usize::from(self[1]));
        ByteMap {
            matrix: GF16.matrices[left] | GF16.matrices[right] << 4,
            nibbles: [&GF16.nibbles[left][0], &GF16.nibbles[right][0]],
        }
    }
}

/// A **public** matrix, laid out to multiply the lanes of a grid from the left.
pub struct Multiplier {
    squares: Vec<[u8; 2]>,
    inputs: usize,
}

impl Multiplier {
    pub fn new(shape: Shape, matrix: &[u8]) -> Self {
        let (height, inputs) = (shape.column_bytes(), shape.columns.div_ceil(2));
        let mut squares = Vec::with_capacity(height * inputs);
        for pair in matrix[..shape.bytes()].chunks(2 * height) {
            match pair.split_at(height) {
                (left, []) => squares.extend(left.iter().map(|&left| [left, 0])),
                (left, right) => squares.extend(left.iter().zip(right).map(|(&l, &r)| [l, r])),
            }
        }
        Self { squares, inputs }
    }

    /// In each of `lanes`, adds this matrix times that of `input` to that of `out`. It ignores the
    /// padding of `input`.
    pub fn add_times(&self, grid: Grid, lanes: Range<usize>, out: &mut [u8], input: &[u8]) {
        add_mapped(grid, lanes, out, &self.squares, self.inputs, input);
    }
}
