//! Folding N leaves into log N sums: hypercube aggregation, and conversion to VOLE.

use core::marker::PhantomData;

use crate::bits::{array, array_mut};
use crate::{Backend, Secret, budget, dispatch};

/// Rows are a multiple of this many bytes long: the widest vector, or else a block of AES.
pub const ROW_ALIGN: usize = budget::choose(64, 16);

type Chunk = [u8; ROW_ALIGN];

/// An addition of bytes, without branches, that the compiler can vectorise.
pub trait Addition {
    /// Whether no bit affects another, so that whole words can be added.
    const IS_XOR: bool = false;

    fn add(a: u8, b: u8) -> u8;
}

/// The addition of every binary field.
pub struct Xor;

impl Addition for Xor {
    const IS_XOR: bool = true;

    #[inline(always)]
    fn add(a: u8, b: u8) -> u8 {
        a ^ b
    }
}

/// For each bit of the leaf index, the sum of the rows whose index has that bit set; and the sum
/// of all rows. Rows may come in any order, and cost about two additions each.
///
/// A verifier may push any row at all for the hidden leaf: the side of each bit that does not
/// hold that leaf, `side` or `total - side`, does not depend on it.
pub struct Fold<A> {
    width: usize,
    /// The total, then one sum per bit.
    sums: Secret,
    addition: PhantomData<fn() -> A>,
}

impl<A: Addition> Fold<A> {
    /// A fold of `2^depth` rows of `width` bytes, a multiple of [`ROW_ALIGN`].
    pub fn new(depth: usize, width: usize) -> Self {
        Self { width, sums: Secret::zeroed((depth + 1) * width), addition: PhantomData }
    }

    /// [`Sums::push`].
    pub fn push(&mut self, backend: Backend, first: usize, rows: &mut [u8]) {
        let (total, sides) = self.sums.split_at_mut(self.width);
        Sums::<A>::new(total, sides).push(backend, first, rows);
    }

    /// Adds everything that `other` has been given.
    pub fn merge(&mut self, other: &Self) {
        add_into::<A>(&mut self.sums, &other.sums);
    }

    pub fn total(&self) -> &[u8] {
        &self.sums[..self.width]
    }

    /// The sum of the rows whose index has `bit` set.
    pub fn side(&self, bit: usize) -> &[u8] {
        &self.sums[(bit + 1) * self.width..][..self.width]
    }
}

/// The sums of a [`Fold`], wherever the caller wants them to end up.
pub struct Sums<'a, A> {
    total: &'a mut [u8],
    sides: &'a mut [u8],
    addition: PhantomData<fn() -> A>,
}

impl<'a, A: Addition> Sums<'a, A> {
    /// `total` is one row, of a multiple of [`ROW_ALIGN`] bytes, and `sides` has a row for each bit.
    pub fn new(total: &'a mut [u8], sides: &'a mut [u8]) -> Self {
        assert!(total.len().is_multiple_of(ROW_ALIGN));
        Self { total, sides, addition: PhantomData }
    }

    /// Adds the rows of leaves `first..`, and uses `rows` as scratch space. Their number is a
    /// power of two that divides `first`.
    pub fn push(&mut self, backend: Backend, first: usize, rows: &mut [u8]) {
        self.push_above(backend, 0, first, rows);
    }

    /// [`Self::push`] of rows that are each the sum of four leaves. What those give to bits 0 and
    /// 1 goes to [`Self::add_to_sides`].
    pub fn push_sums_of_four(&mut self, backend: Backend, first: usize, rows: &mut [u8]) {
        self.push_above(backend, 2, first / 4, rows);
    }

    /// Adds a row to each of the lowest bits' sums.
    #[inline(always)]
    pub fn add_to_sides(&mut self, rows: &[u8]) {
        add_into::<A>(self.sides, rows);
    }

    fn push_above(&mut self, backend: Backend, bits: usize, first: usize, rows: &mut [u8]) {
        let count = rows.len() / self.total.len();
        assert!(count.is_power_of_two() && first.is_multiple_of(count));
        let sides = &mut self.sides[bits * self.total.len()..];
        dispatch!(backend, _ => push::<A>(self.total, sides, first, rows));
    }
}

#[inline(always)]
fn add_into<A: Addition>(target: &mut [u8], other: &[u8]) {
    for (a, b) in target.as_chunks_mut().0.iter_mut().zip(other.as_chunks().0) {
        *a = add::<A>(a, b);
    }
}

#[inline(always)]
fn add<A: Addition>(a: &Chunk, b: &Chunk) -> Chunk {
    if budget::TIGHT && A::IS_XOR {
        // Without vectors, the compiler would go byte by byte.
        let block = u128::from_ne_bytes(*array(a, 0)) ^ u128::from_ne_bytes(*array(b, 0));
        return *array(&block.to_ne_bytes(), 0);
    }
    let mut sum = *a;
    for i in 0..ROW_ALIGN {
        sum[i] = A::add(a[i], b[i]);
    }
    sum
}

/// Each pass settles two bits and leaves a quarter of the rows, in place.
#[inline(always)]
fn push<A: Addition>(total: &mut [u8], mut sides: &mut [u8], first: usize, rows: &mut [u8]) {
    let width = total.len();
    let (mut count, mut index) = (rows.len() / width, first);
    while count >= 4 {
        for column in (0..width).step_by(ROW_ALIGN) {
            let (mut low, mut high) = (*array(sides, column), *array(sides, width + column));
            for group in 0..count / 4 {
                let at = 4 * group * width + column;
                let (r0, r1) = (array(rows, at), array(rows, at + width));
                let (r2, r3) = (array(rows, at + 2 * width), array(rows, at + 3 * width));
                let upper = add::<A>(r2, r3);
                low = add::<A>(&low, &add::<A>(r1, r3));
                high = add::<A>(&high, &upper);
                *array_mut(rows, group * width + column) = add::<A>(&add::<A>(r0, r1), &upper);
            }
            *array_mut(sides, column) = low;
            *array_mut(sides, width + column) = high;
        }
        (count, index, sides) = (count / 4, index / 4, &mut sides[2 * width..]);
    }
    let (sum, rest) = rows.split_at_mut(width);
    if count == 2 {
        add_into::<A>(&mut sides[..width], rest);
        add_into::<A>(sum, rest);
        (index, sides) = (index / 2, &mut sides[width..]);
    }
    add_into::<A>(total, sum);
    for (bit, side) in sides.chunks_exact_mut(width).enumerate() {
        if index >> bit & 1 == 1 {
            add_into::<A>(side, sum);
        }
    }
}
