//! Kernels on 16-bit lanes, for GF(251) and GF(2^11). They are plain loops over arrays, which the
//! compiler vectorises for each back end.

use super::{Field, Gf251, Gf2048, Grid};
use crate::dispatch;

const LANES: usize = 32;

type Lanes = [u16; LANES];

/// A field whose sums of products can wait to be reduced.
pub(super) trait Lazy: Field {
    type Sum: Copy;
    const ZERO: Self::Sum;
    /// The most products in a sum.
    const TERMS: usize;

    fn add_product(sum: &mut Self::Sum, a: &Lanes, b: &Lanes);
    fn add_to(out: &mut [Self::Element; LANES], sum: &Self::Sum);

    #[inline(always)]
    fn add_scaled_vartime(sum: &mut Self::Sum, a: &Lanes, public: u16) {
        Self::add_product(sum, a, &[public; LANES]);
    }
}

impl Lazy for Gf251 {
    /// The products modulo 2^16, and their high bytes. A high byte is at most 244.
    type Sum = [Lanes; 2];
    const ZERO: Self::Sum = [[0; LANES]; 2];
    const TERMS: usize = 256;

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
    type Sum = Lanes;
    const ZERO: Lanes = [0; LANES];
    const TERMS: usize = usize::MAX;

    #[inline(always)]
    fn add_product(sum: &mut Lanes, a: &Lanes, b: &Lanes) {
        let mut multiple = *a;
        for bit in 0..11 {
            for l in 0..LANES {
                sum[l] ^= multiple[l] & Self::bit_mask(b[l], bit);
                multiple[l] = Self::double(multiple[l]);
            }
        }
    }

    #[inline(always)]
    fn add_to(out: &mut Lanes, sum: &Lanes) {
        for l in 0..LANES {
            out[l] ^= sum[l];
        }
    }

    #[inline(always)]
    fn add_scaled_vartime(sum: &mut Lanes, a: &Lanes, public: u16) {
        match public {
            0 => {}
            1 => Self::add_to(sum, a),
            _ => Self::add_product(sum, a, &[public; LANES]),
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
    fn add_term(self, sum: &mut F::Sum, entry: usize, lane: usize, value: &Lanes);
}

#[derive(Clone, Copy)]
struct Shared<'a, E>(&'a [E]);

#[derive(Clone, Copy)]
struct PerLane<'a, E>(&'a [E], usize);

impl<F: Lazy> Matrix<F> for Shared<'_, F::Element> {
    #[inline(always)]
    fn add_term(self, sum: &mut F::Sum, entry: usize, _: usize, value: &Lanes) {
        F::add_scaled_vartime(sum, value, self.0[entry].into() as u16);
    }
}

impl<F: Lazy> Matrix<F> for PerLane<'_, F::Element> {
    #[inline(always)]
    fn add_term(self, sum: &mut F::Sum, entry: usize, lane: usize, value: &Lanes) {
        F::add_product(sum, value, &load::<F>(self.0, entry * self.1 + lane));
    }
}

pub(super) fn add_scaled<F: Lazy>(
    grid: Grid,
    out: &mut [F::Element],
    matrix: &[F::Element],
    inputs: usize,
    input: &[F::Element],
) {
    let sizes = (inputs, matrix.len() / inputs);
    dispatch!(grid.backend, _ => multiply::<F>(grid, out, Shared(matrix), sizes, input));
}

pub(super) fn add_products<F: Lazy>(
    grid: Grid,
    out: &mut [F::Element],
    matrix: &[F::Element],
    inputs: usize,
    input: &[F::Element],
) {
    let (sizes, matrix) =
        ((inputs, matrix.len() / (inputs * grid.stride)), PerLane(matrix, grid.stride));
    dispatch!(grid.backend, _ => multiply::<F>(grid, out, matrix, sizes, input));
}

/// Outputs go in pairs, which share the work on an input. An odd one out is computed twice.
#[inline(always)]
fn multiply<F: Lazy>(
    grid: Grid,
    out: &mut [F::Element],
    matrix: impl Matrix<F>,
    (inputs, outputs): (usize, usize),
    input: &[F::Element],
) {
    let Grid { lanes, stride, .. } = grid;
    let vectors = input.chunks_exact(inputs * stride);
    for (input, out) in vectors.zip(out.chunks_exact_mut(outputs * stride)) {
        for lane in (0..lanes).step_by(LANES) {
            for first in (0..outputs).step_by(2) {
                let (second, mut start) = ((first + 1).min(outputs - 1), 0);
                while start < inputs {
                    let (mut a, mut b) = (F::ZERO, F::ZERO);
                    let end = start + (inputs - start).min(F::TERMS);
                    for i in start..end {
                        let value = load::<F>(input, i * stride + lane);
                        matrix.add_term(&mut a, i * outputs + first, lane, &value);
                        matrix.add_term(&mut b, i * outputs + second, lane, &value);
                    }
                    F::add_to(lanes_at(out, first * stride + lane), &a);
                    if second != first {
                        F::add_to(lanes_at(out, second * stride + lane), &b);
                    }
                    start = end;
                }
            }
        }
    }
}

#[inline(always)]
fn lanes_at<E>(elements: &mut [E], at: usize) -> &mut [E; LANES] {
    elements[at..].first_chunk_mut().expect("rows are a multiple of the lanes long")
}
