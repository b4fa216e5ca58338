//! Byte strings as bit strings. Bit `i` is bit `i % 8` of byte `i / 8`.

mod matrix;

pub use matrix::{Matrix, SELECT_SLACK, select_rows};

use crate::backend::{Isa, MAX_WORD_LANES, Words};
use crate::{Backend, Secret, dispatch, wipe};

/// Evaluates `body` with `name` bound to a length, which is a constant where it is that of a few
/// bits, elements or seeds. Copies and sums of a constant length need no call and no loop.
#[doc(hidden)]
#[macro_export]
macro_rules! with_known_len {
    ($len:expr, $name:ident => $body:expr) => {
        $crate::with_known_len!(@each $len, $name, $body, 1 8 16 24 32 48 64 128)
    };
    (@each $len:expr, $name:ident, $body:expr, $($known:literal)*) => {
        match $len {
            $($known => {
                let $name: usize = $known;
                $body
            })*
            $name => $body,
        }
    };
}

/// The `L` bytes at `offset`.
#[inline(always)]
pub fn array<const L: usize>(bytes: &[u8], offset: usize) -> &[u8; L] {
    bytes[offset..offset.wrapping_add(L)].try_into().expect("the range has that length")
}

/// The `L` bytes at `offset`.
#[inline(always)]
pub fn array_mut<const L: usize>(bytes: &mut [u8], offset: usize) -> &mut [u8; L] {
    (&mut bytes[offset..offset.wrapping_add(L)]).try_into().expect("the range has that length")
}

/// The little-endian word at `offset`.
#[inline(always)]
pub fn word_at(bytes: &[u8], offset: usize) -> u64 {
    u64::from_le_bytes(*array(bytes, offset))
}

/// Bit `index`, as 0 or 1.
#[inline]
pub fn bit(bytes: &[u8], index: usize) -> u8 {
    bytes[index / 8] >> (index % 8) & 1
}

/// The number in `count` bits (at most 32) from bit `start` on, lowest bit first.
#[inline]
pub fn field(bytes: &[u8], start: usize, count: usize) -> u32 {
    let covering = &bytes[start / 8..(start + count).div_ceil(8)];
    let window = covering.iter().rev().fold(0, |sum, &byte| sum << 8 | u64::from(byte));
    (window >> (start % 8) & ((1 << count) - 1)) as u32
}

/// XORs the start of `other` into all of `target`.
#[inline]
pub fn xor_into(target: &mut [u8], other: &[u8]) {
    let other = &other[..target.len()];
    target.iter_mut().zip(other).for_each(|(a, b)| *a ^= b);
}

/// Copies `len` bytes at `offset` of each row into consecutive places of `out`.
pub fn take_column(rows: &[u8], stride: usize, offset: usize, len: usize, out: &mut [u8]) {
    with_known_len!(len, len => for (i, out) in out.chunks_exact_mut(len).enumerate() {
        out.copy_from_slice(&rows[i * stride + offset..][..len]);
    });
}

/// Transposes a bit matrix that is stored column after column, `stride` bytes apart, into rows of
/// `row_bytes` bytes, as many as `rows` holds.
///
/// There are `8 * row_bytes` columns. `row_bytes` is a multiple of 8, and `stride` of the bytes of a
/// vector.
pub fn transpose(
    backend: Backend,
    columns: &[u8],
    stride: usize,
    rows: &mut [u8],
    row_bytes: usize,
) {
    dispatch!(backend, isa => transpose_with(isa, columns, stride, rows, row_bytes));
}

/// [`transpose`] of all rows, with room for only 64 of them besides.
///
/// First the 64-bit words change places, along the cycles of their own transposition. That brings
/// together what each 64 rows need of the columns.
pub fn transpose_in_place(matrix: &mut [u8], row_bytes: usize) {
    let words = matrix.as_chunks_mut::<8>().0;
    let (columns, per_column) = (8 * row_bytes, words.len() / (8 * row_bytes));
    let mut placed = alloc::vec![0; words.len() / 8];
    for start in 0..words.len() {
        let mut at = start;
        while bit(&placed, at) == 0 {
            placed[at / 8] |= 1 << (at % 8);
            at = at % per_column * columns + at / per_column;
            words.swap(start, at);
        }
    }
    for band in matrix.chunks_exact_mut(64 * row_bytes) {
        transpose(Backend::portable(), &Secret::from(&*band), 8, band, row_bytes);
    }
}

/// Each lane transposes its own 64 × 64 block: the same 64 columns, and the next 64 rows.
#[inline(always)]
fn transpose_with<I: Isa>(
    isa: I,
    columns: &[u8],
    stride: usize,
    rows: &mut [u8],
    row_bytes: usize,
) {
    let lanes = I::Words::LANES;
    let mut block = [isa.splat_word(0); 64];
    let mut staged = [0; 8 * 64 * MAX_WORD_LANES];
    for (step, rows) in rows.chunks_mut(64 * lanes * row_bytes).enumerate() {
        let window = &columns[8 * lanes * step..];
        let sources = core::array::from_fn(|l| &window[8 * (l % lanes)..]);
        for word in 0..row_bytes / 8 {
            for (c, column) in block.iter_mut().enumerate() {
                *column = isa.gather_word(&sources, (64 * word + c) * stride);
            }
            transpose_block(isa, &mut block);
            for (k, four) in block.as_chunks().0.iter().enumerate() {
                Words::scatter(*four, &mut staged[32 * k..], 8 * 64);
            }
            for (row, bits) in rows.chunks_exact_mut(row_bytes).zip(staged.chunks_exact(8)) {
                row[8 * word..8 * word + 8].copy_from_slice(bits);
            }
        }
    }
    wipe(&mut staged);
}

/// Transposes a 64 × 64 bit matrix in each lane, by swapping ever smaller off-diagonal squares.
#[inline(always)]
pub fn transpose_block<I: Isa>(isa: I, block: &mut [I::Words; 64]) {
    swap_squares::<I, 32>(isa, block);
    swap_squares::<I, 16>(isa, block);
    swap_squares::<I, 8>(isa, block);
    swap_squares::<I, 4>(isa, block);
    swap_squares::<I, 2>(isa, block);
    swap_squares::<I, 1>(isa, block);
}

#[inline(always)]
fn swap_squares<I: Isa, const SIDE: usize>(isa: I, block: &mut [I::Words]) {
    let low_squares = isa.splat_word(u64::MAX / ((1 << SIDE) + 1));
    for pair in block.chunks_exact_mut(2 * SIDE) {
        for i in 0..SIDE {
            let difference = (pair[i].shift_right(SIDE as u32) ^ pair[i + SIDE]) & low_squares;
            pair[i] = pair[i] ^ difference.shift_left(SIDE as u32);
            pair[i + SIDE] = pair[i + SIDE] ^ difference;
        }
    }
}
