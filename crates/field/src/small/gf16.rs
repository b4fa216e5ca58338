//! Matrices over GF(16) = GF(2)\[x\] modulo x^4 + x + 1.
//!
//! A matrix is stored column after column, two entries to a byte with the even row in the low
//! nibble. With an odd number of rows, each column ends in a nibble of padding.

use alloc::{vec, vec::Vec};
use core::ops::Range;
use core::slice::ChunksExactMut;

use super::Grid;
use super::narrow::{Coefficient, Maps, add_mapped, lanes_from};
use crate::backend::{ByteMap, Portable};
use crate::bits::{array_mut, word_at};
use crate::{Backend, ct, wipe};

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
        let mut multiplier = Self::with_room(shape);
        for pair in matrix[..shape.bytes()].chunks(2 * shape.column_bytes()) {
            multiplier.push(pair.split_at(shape.column_bytes()));
        }
        multiplier
    }

    /// [`Self::new`] for a matrix that is never in memory. `read` gives its next bytes.
    pub fn streamed(shape: Shape, mut read: impl FnMut(&mut [u8])) -> Self {
        let (mut multiplier, height) = (Self::with_room(shape), shape.column_bytes());
        let mut pair = vec![0; 2 * height];
        for first in (0..shape.columns).step_by(2) {
            let pair = &mut pair[..height * (shape.columns - first).min(2)];
            read(pair);
            multiplier.push(pair.split_at(height));
        }
        multiplier
    }

    fn with_room(shape: Shape) -> Self {
        let inputs = shape.columns.div_ceil(2);
        Self { squares: Vec::with_capacity(shape.column_bytes() * inputs), inputs }
    }

    /// Appends two columns, of which the second may be missing.
    fn push(&mut self, columns: (&[u8], &[u8])) {
        match columns {
            (left, []) => self.squares.extend(left.iter().map(|&left| [left, 0])),
            (left, right) => self.squares.extend(left.iter().zip(right).map(|(&l, &r)| [l, r])),
        }
    }

    /// In each of `lanes`, adds this matrix times that of `input` to that of `out`. It ignores the
    /// padding of `input`.
    pub fn add_times(&self, grid: Grid, lanes: Range<usize>, out: &mut [u8], input: &[u8]) {
        if grid.backend == Backend::portable() {
            self.add_looked_up(grid.stride, lanes, out, input);
        } else {
            add_mapped(grid, lanes, out, &self.squares, self.inputs, input);
        }
    }

    /// Without shuffles the roles change: a table has the multiples of a word of secret lanes, and
    /// the public entries choose among them.
    fn add_looked_up(&self, stride: usize, lanes: Range<usize>, out: &mut [u8], input: &[u8]) {
        let (outputs, mut table) = (self.squares.len() / self.inputs, [[0; 2]; 16]);
        let vectors = input.chunks_exact(self.inputs * stride);
        for (input, out) in vectors.zip(out.chunks_exact_mut(outputs * stride)) {
            for lane in (lanes.start / 8 * 8..lanes.end).step_by(8) {
                let keep = lanes_from(Portable, lanes.start.saturating_sub(lane))
                    ^ lanes_from(Portable, (lanes.end - lane).min(8));
                for (row, column) in self.squares.chunks_exact(outputs).enumerate() {
                    list_multiples(word_at(input, row * stride + lane) & keep, &mut table);
                    add_chosen(&table, column, out.chunks_exact_mut(stride), lane);
                }
            }
        }
        wipe(table.as_flattened_mut());
    }
}

/// For each element, its products with the low nibbles of eight lanes, and with their high ones.
type Multiples = [[u32; 2]; 16];

/// From eight bytes in two words to their low nibbles and their high ones, and back.
#[inline(always)]
fn swap_nibbles([a, b]: [u32; 2]) -> [u32; 2] {
    let difference = (a >> 4 ^ b) & 0x0f0f_0f0f;
    [a ^ difference << 4, b ^ difference]
}

#[inline(always)]
fn list_multiples(lanes: u64, table: &mut Multiples) {
    for (side, mut nibbles) in
        swap_nibbles([lanes as u32, (lanes >> 32) as u32]).into_iter().enumerate()
    {
        for bit in 0..4 {
            for i in 0..1 << bit {
                table[(1 << bit) + i][side] = table[i][side] ^ nibbles;
            }
            nibbles = double(nibbles.into()) as u32;
        }
    }
}

/// Adds to the eight lanes from `lane` on of each row what its square of `column` chooses.
#[inline(never)]
fn add_chosen(table: &Multiples, column: &[[u8; 2]], rows: ChunksExactMut<u8>, lane: usize) {
    let sum = |l: u8, r: u8| table[usize::from(l & 0xf)][0] ^ table[usize::from(r & 0xf)][1];
    for (row, &[left, right]) in rows.zip(column) {
        let products = swap_nibbles([sum(left, right), sum(left >> 4, right >> 4)]);
        for (target, product) in
            array_mut::<8>(row, lane).as_chunks_mut().0.iter_mut().zip(products)
        {
            *target = (u32::from_le_bytes(*target) ^ product).to_le_bytes();
        }
    }
}
