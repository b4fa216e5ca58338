//! Kernels on 16-bit lanes, for GF(251) and GF(2^11). They are plain loops over arrays, which the
//! compiler vectorises for each back end.

use super::{Gf251, Gf2048, Grid, SmallField};
use crate::{budget, dispatch};

const LANES: usize = budget::choose(32, 8);

type Lanes = [u16; LANES];

/// A field whose sums of products can wait to be reduced.
pub(super) trait Lazy: SmallField {
    type Sum: Copy;
    const ZERO: Self::Sum;
    /// The most products in a sum.
    const TERMS: usize;
    /// The sums that fit in registers together.
    const SUMS: usize;

    /// The work on `a` alone is shared among calls that have the same one.
    fn add_product(sum: &mut Self::Sum, a: &Lanes, b: &Lanes);
    fn add_to(out: &mut [Self::Element; LANES], sum: &Self::Sum);
}

impl Lazy for Gf251 {
    /// The products modulo 2^16, and their high bytes. A high byte is at most 244.
    type Sum = [Lanes; 2];
    const ZERO: Self::Sum = [[0; LANES]; 2];
    const TERMS: usize = 256;
    const SUMS: usize = 4;

    #[inline(always)]
    fn add_product([whole, high]: &mut Self::Sum, a: &Lanes, b: &Lanes) {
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

impl Lazy for Gf2048 {
    /// For each bit, the sum of the `b` whose `a` has that bit. So all terms share the doublings.
    type Sum = [Lanes; 11];
    const ZERO: Self::Sum = [[0; LANES]; 11];
    const TERMS: usize = usize::MAX;
    const SUMS: usize = 2;

    #[inline(always)]
    fn add_product(sum: &mut Self::Sum, a: &Lanes, b: &Lanes) {
        macro_rules! unrolled {
            ($($bit:literal)*) => {$(
                for l in 0..LANES {
                    sum[$bit][l] ^= b[l] & Self::bit_mask(a[l], $bit);
                }
            )*};
        }
        unrolled!(0 1 2 3 4 5 6 7 8 9 10);
    }

    /// The sum has 21 bits, and `x^11 = x^2 + 1` brings the upper ten down in two steps.
    #[inline(always)]
    fn add_to(out: &mut Lanes, sum: &Self::Sum) {
        for l in 0..LANES {
            let (mut low, mut high) = (0, 0);
            for (bit, part) in sum.iter().enumerate() {
                (low, high) = (low ^ part[l] << bit, high ^ part[l] >> (11 - bit));
            }
            high ^= high >> 9;
            out[l] ^= (low ^ high ^ high << 2) & 0x7ff;
        }
    }
}

#[inline(always)]
fn load<F: SmallField>(elements: &[F::Element], at: usize) -> Lanes {
    let (elements, mut lanes) = (&elements[at..at + LANES], [0; LANES]);
    for l in 0..LANES {
        lanes[l] = elements[l].into() as u16;
    }
    lanes
}

/// A matrix, whose entry `n` is that of input `n / outputs` and output `n % outputs`.
trait Matrix<F: SmallField>: Copy {
    /// Entries `first..first + O`.
    fn entries<const O: usize>(self, first: usize, lane: usize) -> [Lanes; O];
}

#[derive(Clone, Copy)]
struct Shared<'a, E>(&'a [E]);

/// A row for each entry, and the stride of rows.
#[derive(Clone, Copy)]
struct PerLane<'a, E>(&'a [E], usize);

impl<F: SmallField> Matrix<F> for Shared<'_, F::Element> {
    #[inline(always)]
    fn entries<const O: usize>(self, first: usize, _: usize) -> [Lanes; O] {
        let (column, mut entries) = (&self.0[first..first + O], [[0; LANES]; O]);
        for o in 0..O {
            entries[o] = [column[o].into() as u16; LANES];
        }
        entries
    }
}

impl<F: SmallField> Matrix<F> for PerLane<'_, F::Element> {
    #[inline(always)]
    fn entries<const O: usize>(self, first: usize, lane: usize) -> [Lanes; O] {
        let mut entries = [[0; LANES]; O];
        for (o, entry) in entries.iter_mut().enumerate() {
            *entry = load::<F>(self.0, (first + o) * self.1 + lane);
        }
        entries
    }
}

pub(super) fn add_scaled<F: Lazy>(
    grid: Grid,
    out: &mut [F::Element],
    matrix: &[F::Element],
    inputs: usize,
    input: &[F::Element],
) {
    if matrix == [F::element(1)] {
        return dispatch!(grid.backend, _ => {
            for (out, &input) in out.iter_mut().zip(input) {
                *out = F::add(*out, input);
            }
        });
    }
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
        let Grid { lanes, stride, .. } = self.grid;
        let vectors = input.chunks_exact(self.inputs * stride);
        for (input, out) in vectors.zip(out.chunks_exact_mut(self.outputs * stride)) {
            for lane in (0..lanes).step_by(LANES) {
                let mut first = 0;
                while first < self.outputs {
                    first += match (self.outputs - first >= F::SUMS, F::SUMS) {
                        (true, 4) => self.block::<F, 4>(out, input, first, lane),
                        (true, _) => self.block::<F, 2>(out, input, first, lane),
                        (false, _) => self.block::<F, 1>(out, input, first, lane),
                    };
                }
            }
        }
    }

    /// Outputs `first..first + O`.
    #[inline(always)]
    fn block<F: Lazy, const O: usize>(
        &self,
        out: &mut [F::Element],
        input: &[F::Element],
        first: usize,
        lane: usize,
    ) -> usize
    where
        M: Matrix<F>,
    {
        let (stride, mut start) = (self.grid.stride, 0);
        while start < self.inputs {
            let (mut sums, end) = ([F::ZERO; O], start + (self.inputs - start).min(F::TERMS));
            for i in start..end {
                let value = load::<F>(input, i * stride + lane);
                let entries = self.matrix.entries::<O>(i * self.outputs + first, lane);
                for o in 0..O {
                    F::add_product(&mut sums[o], &value, &entries[o]);
                }
            }
            for (o, sum) in sums.iter().enumerate() {
                F::add_to(lanes_at(out, (first + o) * stride + lane), sum);
            }
            start = end;
        }
        O
    }
}

#[inline(always)]
fn lanes_at<E>(elements: &mut [E], at: usize) -> &mut [E; LANES] {
    elements[at..].first_chunk_mut().expect("rows are a multiple of the lanes long")
}
