//! Kernels on 16-bit lanes, for GF(251) and GF(2^11). They are plain loops over arrays, which the
//! compiler vectorises for each back end.

use super::{Field, Gf251, Gf2048, Grid};
use crate::dispatch;

const LANES: usize = 32;

type Lanes = [u16; LANES];

/// A field whose sums of products can wait to be reduced.
///
/// A sum may take several passes over its terms, counted down, each for a part of every `b`.
pub(super) trait Lazy: Field {
    type Sum: Copy;
    const ZERO: Self::Sum;
    /// The most products in a sum.
    const TERMS: usize;

    /// The passes that are needed if no `b` has a bit that the result of `bits` lacks.
    fn passes(bits: impl FnOnce() -> u32) -> usize;
    fn next_pass(sum: &mut Self::Sum);
    fn add_product(sum: &mut Self::Sum, a: &Lanes, b: &Lanes, pass: usize);
    fn add_to(out: &mut [Self::Element; LANES], sum: &Self::Sum);
}

impl Lazy for Gf251 {
    /// The products modulo 2^16, and their high bytes. A high byte is at most 244.
    type Sum = [Lanes; 2];
    const ZERO: Self::Sum = [[0; LANES]; 2];
    const TERMS: usize = 256;

    #[inline(always)]
    fn passes(_: impl FnOnce() -> u32) -> usize {
        1
    }

    #[inline(always)]
    fn next_pass(_: &mut Self::Sum) {}

    #[inline(always)]
    fn add_product([whole, high]: &mut Self::Sum, a: &Lanes, b: &Lanes, _: usize) {
        for l in 0..LANES {
            let product = a[l].wrapping_mul(b[l]);
            whole[l] = whole[l].wrapping_add(product);
            high[l] = high[l].wrapping_add(product >> 8);
        }
    }

    /// The sum is `low + 2^8 high`, and `2^8 = 5`. Shrunk, each is at most 1530.
    #[inline(always)]
    fn add_to(out: &mut [u8; LANES], [whole, high]: &Self::Sum) {
        let shrink = |value: u16| (value >> 8) * 5 + (value & 0xff);
        for l in 0..LANES {
            let low = whole[l].wrapping_sub(high[l] << 8);
            out[l] = Self::reduce(u16::from(out[l]) + shrink(low) + 5 * shrink(high[l]));
        }
    }
}

/// Horner's rule over the bits of `b`, so that all terms share the doublings.
impl Lazy for Gf2048 {
    type Sum = Lanes;
    const ZERO: Lanes = [0; LANES];
    const TERMS: usize = usize::MAX;

    #[inline(always)]
    fn passes(bits: impl FnOnce() -> u32) -> usize {
        (bits() | 1).ilog2() as usize + 1
    }

    #[inline(always)]
    fn next_pass(sum: &mut Lanes) {
        sum.iter_mut().for_each(|lane| *lane = Self::double(*lane));
    }

    #[inline(always)]
    fn add_product(sum: &mut Lanes, a: &Lanes, b: &Lanes, pass: usize) {
        for l in 0..LANES {
            sum[l] ^= a[l] & Self::bit_mask(b[l], pass);
        }
    }

    #[inline(always)]
    fn add_to(out: &mut Lanes, sum: &Lanes) {
        for l in 0..LANES {
            out[l] ^= sum[l];
        }
    }
}

#[inline(always)]
fn load<F: Field>(elements: &[F::Element], at: usize) -> Lanes {
    let (elements, mut lanes) = (&elements[at..at + LANES], [0; LANES]);
    for l in 0..LANES {
        lanes[l] = elements[l].into() as u16;
    }
    lanes
}

/// A matrix, whose entry `n` is that of input `n / outputs` and output `n % outputs`.
trait Matrix<F: Lazy>: Copy {
    fn passes(self) -> usize;
    fn add_term(self, sum: &mut F::Sum, entry: usize, lane: usize, value: &Lanes, pass: usize);
}

/// Public entries.
#[derive(Clone, Copy)]
struct Shared<'a, E>(&'a [E]);

/// A row for each entry, and the stride of rows.
#[derive(Clone, Copy)]
struct PerLane<'a, E>(&'a [E], usize);

impl<F: Lazy> Matrix<F> for Shared<'_, F::Element> {
    #[inline(always)]
    fn passes(self) -> usize {
        F::passes(|| self.0.iter().fold(0, |bits, &entry| bits | entry.into()))
    }

    #[inline(always)]
    fn add_term(self, sum: &mut F::Sum, entry: usize, _: usize, value: &Lanes, pass: usize) {
        F::add_product(sum, value, &[self.0[entry].into() as u16; LANES], pass);
    }
}

impl<F: Lazy> Matrix<F> for PerLane<'_, F::Element> {
    #[inline(always)]
    fn passes(self) -> usize {
        F::passes(|| F::ORDER - 1)
    }

    #[inline(always)]
    fn add_term(self, sum: &mut F::Sum, entry: usize, lane: usize, value: &Lanes, pass: usize) {
        F::add_product(sum, &load::<F>(self.0, entry * self.1 + lane), value, pass);
    }
}

pub(super) fn add_scaled<F: Lazy>(
    grid: Grid,
    out: &mut [F::Element],
    matrix: &[F::Element],
    inputs: usize,
    input: &[F::Element],
) {
    let job = Product { grid, matrix: Shared(matrix), inputs, outputs: matrix.len() / inputs };
    dispatch!(grid.backend, _ => job.run::<F>(out, input));
}

pub(super) fn add_products<F: Lazy>(
    grid: Grid,
    out: &mut [F::Element],
    matrix: &[F::Element],
    inputs: usize,
    input: &[F::Element],
) {
    let outputs = matrix.len() / (inputs * grid.stride);
    let job = Product { grid, matrix: PerLane(matrix, grid.stride), inputs, outputs };
    dispatch!(grid.backend, _ => job.run::<F>(out, input));
}

struct Product<M> {
    grid: Grid,
    matrix: M,
    inputs: usize,
    outputs: usize,
}

impl<M> Product<M> {
    #[inline(always)]
    fn run<F: Lazy>(&self, out: &mut [F::Element], input: &[F::Element])
    where
        M: Matrix<F>,
    {
        let (Grid { lanes, stride, .. }, passes) = (self.grid, self.matrix.passes());
        let vectors = input.chunks_exact(self.inputs * stride);
        for (input, out) in vectors.zip(out.chunks_exact_mut(self.outputs * stride)) {
            for lane in (0..lanes).step_by(LANES) {
                for first in (0..self.outputs - 1).step_by(2) {
                    self.block::<F, 2>(out, input, first, lane, passes);
                }
                if self.outputs % 2 == 1 {
                    self.block::<F, 1>(out, input, self.outputs - 1, lane, passes);
                }
            }
        }
    }

    /// Outputs `first..first + O`, which share the work on an input.
    #[inline(always)]
    fn block<F: Lazy, const O: usize>(
        &self,
        out: &mut [F::Element],
        input: &[F::Element],
        first: usize,
        lane: usize,
        passes: usize,
    ) where
        M: Matrix<F>,
    {
        let (stride, mut start) = (self.grid.stride, 0);
        while start < self.inputs {
            let (mut sums, end) = ([F::ZERO; O], start + (self.inputs - start).min(F::TERMS));
            for pass in (0..passes).rev() {
                for sum in &mut sums {
                    F::next_pass(sum);
                }
                for i in start..end {
                    let value = load::<F>(input, i * stride + lane);
                    for (o, sum) in sums.iter_mut().enumerate() {
                        self.matrix.add_term(sum, i * self.outputs + first + o, lane, &value, pass);
                    }
                }
            }
            for (o, sum) in sums.iter().enumerate() {
                F::add_to(lanes_at(out, (first + o) * stride + lane), sum);
            }
            start = end;
        }
    }
}

#[inline(always)]
fn lanes_at<E>(elements: &mut [E], at: usize) -> &mut [E; LANES] {
    elements[at..].first_chunk_mut().expect("rows are a multiple of the lanes long")
}
