//! Products over strings of encoded elements. Each result is reduced once.

use super::product::{Lanes, Sum};
use super::{Element, Field};
use crate::Secret;
use crate::backend::{Blocks, Isa, MAX_BLOCK_LANES};

/// The longest groups that [`Field::transform`] holds in registers.
const SHORT_GROUP: usize = 8;

/// Encoded elements at fixed distances: term `t` of item `i` starts at byte `t * term + i * item`.
#[derive(Clone, Copy)]
pub struct Strided<'a> {
    pub bytes: &'a [u8],
    pub term: usize,
    pub item: usize,
}

impl Field {
    /// `out[i] = Σ_t constants[t] · input[t, i]`.
    #[doc(hidden)]
    pub fn combine(self, out: &mut [u8], constants: &[u8], input: Strided) {
        by_size!(self, combine(out, constants, input));
    }

    /// `out[i] = constant · input[i]`.
    #[doc(hidden)]
    pub fn scale(self, out: &mut [u8], constant: Element, input: &[u8]) {
        self.combine(
            out,
            self.encode(&constant),
            Strided { bytes: input, term: 0, item: self.size },
        );
    }

    /// Multiplies each group of `width` inputs by a matrix whose rows have that width.
    #[doc(hidden)]
    pub fn transform(self, out: &mut [u8], matrix: &[u8], width: usize, input: &[u8]) {
        if width <= SHORT_GROUP && matrix.len() == width * self.size {
            let groups = Strided { bytes: input, term: self.size, item: matrix.len() };
            return self.combine(&mut out[..input.len() / width], matrix, groups);
        }
        if width <= SHORT_GROUP {
            return by_size!(self, transform(out, matrix, width, input));
        }
        let mut outputs = out.chunks_exact_mut(self.size);
        for group in input.chunks_exact(width * self.size) {
            for (row, out) in matrix.chunks_exact(width * self.size).zip(&mut outputs) {
                out.copy_from_slice(self.encode(&self.dot(group, row, self.size)));
            }
        }
    }

    /// `out[i] = a[i] · b[i]`.
    #[doc(hidden)]
    pub fn multiply(self, out: &mut [u8], a: &[u8], b: &[u8]) {
        assert!(a.len() == out.len() && b.len() == out.len());
        by_size!(self, multiply(out, a, b));
    }

    /// `Σ a[i] · b[i]`, where the elements of `b` start `stride` bytes apart.
    #[doc(hidden)]
    pub fn dot(self, a: &[u8], b: &[u8], stride: usize) -> Element {
        by_size!(self, dot(a, b, stride))
    }

    /// [`Self::dot`] with only the first `used` bytes, at most 8, of each element of `b`.
    #[doc(hidden)]
    pub fn dot_short(self, a: &[u8], b: &[u8], stride: usize, used: usize) -> Element {
        let mut mask = [0; 16];
        mask[..8][..used].fill(0xff);
        by_size!(self, dot_short(a, b, stride, &mask))
    }

    pub(crate) fn multiply_one(self, out: &mut [u8], a: &[u8], b: &[u8]) {
        by_size!(self, multiply_one(out, a, b));
    }

    /// Replaces one element `a` by `a^(2^times)`.
    pub(super) fn frobenius(self, a: &mut [u8], times: usize) {
        by_size!(self, frobenius(a, times));
    }

    /// `base^(count - 1), ..., base, 1`: the weights of a polynomial hash.
    #[doc(hidden)]
    pub fn falling_powers(self, mut base: Element, count: usize) -> Secret {
        let total = count * self.size;
        let mut powers = Secret::zeroed(total);
        powers[total - self.size] = 1;
        let mut known = self.size;
        while known < total {
            let (missing, present) = powers.split_at_mut(total - known);
            let new = known.min(missing.len());
            self.scale(&mut missing[total - known - new..], base, &present[known - new..]);
            (known, base) = (known + new, self.mul(base, base));
        }
        powers
    }
}

#[inline(always)]
fn combine<I: Isa, const N: usize>(isa: I, out: &mut [u8], constants: &[u8], input: Strided) {
    let lanes = I::Blocks::LANES;
    for (step, out) in out.chunks_mut(lanes * 8 * N).enumerate() {
        let (mut sum, count) = (Sum::<_, N>::zero(isa), out.len() / (8 * N));
        let mut at = step * lanes * input.item;
        for constant in constants.chunks_exact(8 * N) {
            let terms = Lanes::gather_some(isa, &input.bytes[at..], input.item, count);
            sum.add_product(&Lanes::<_, N>::splat(isa, constant), &terms);
            at += input.term;
        }
        sum.reduce::<N>(isa).store_some(out);
    }
}

/// A group to a lane.
#[inline(always)]
fn transform<I: Isa, const N: usize>(
    isa: I,
    out: &mut [u8],
    matrix: &[u8],
    width: usize,
    input: &[u8],
) {
    let (lanes, group) = (I::Blocks::LANES, width * 8 * N);
    let results = matrix.len() / width;
    let mut terms = [Lanes::<_, N>::splat(isa, matrix); SHORT_GROUP];
    for (groups, out) in input.chunks(lanes * group).zip(out.chunks_mut(lanes * results)) {
        let count = if groups.len() == lanes * group { lanes } else { groups.len() / group };
        for (t, term) in terms[..width].iter_mut().enumerate() {
            *term = Lanes::gather_some(isa, &groups[t * 8 * N..], group, count);
        }
        for (r, row) in matrix.chunks(group).enumerate() {
            let mut sum = Sum::<_, N>::zero(isa);
            for (constant, term) in row.chunks_exact(8 * N).zip(&terms) {
                sum.add_product(&Lanes::<_, N>::splat(isa, constant), term);
            }
            sum.reduce::<N>(isa).scatter_some(&mut out[r * 8 * N..], results, count);
        }
    }
}

#[inline(always)]
fn multiply<I: Isa, const N: usize>(isa: I, out: &mut [u8], a: &[u8], b: &[u8]) {
    let width = I::Blocks::LANES * 8 * N;
    for (out, (x, y)) in out.chunks_mut(width).zip(a.chunks(width).zip(b.chunks(width))) {
        let count = out.len() / (8 * N);
        let x = Lanes::<_, N>::gather_some(isa, x, 8 * N, count);
        x.times(isa, &Lanes::gather_some(isa, y, 8 * N, count)).store_some(out);
    }
}

#[inline(always)]
fn dot<I: Isa, const N: usize>(isa: I, mut a: &[u8], mut b: &[u8], stride: usize) -> Element {
    let (mut sum, lanes) = (Sum::<_, N>::zero(isa), I::Blocks::LANES);
    // Whole vectors of neighbouring elements, which are the common case, need no bounds checks.
    if stride == 8 * N {
        let whole = a.len() - a.len() % (lanes * 8 * N);
        for (x, y) in a.chunks_exact(lanes * 8 * N).zip(b[..whole].chunks_exact(lanes * 8 * N)) {
            let x = Lanes::<_, N>::gather_some(isa, x, 8 * N, lanes);
            sum.add_product(&x, &Lanes::gather_some(isa, y, 8 * N, lanes));
        }
        (a, b) = (&a[whole..], &b[whole..]);
    }
    for (step, x) in a.chunks(lanes * 8 * N).enumerate() {
        let count = x.len() / (8 * N);
        let x = Lanes::<_, N>::gather_some(isa, x, 8 * N, count);
        sum.add_product(&x, &Lanes::gather_some(isa, &b[step * lanes * stride..], stride, count));
    }
    add_lanes(isa, sum)
}

#[inline(always)]
fn dot_short<I: Isa, const N: usize>(
    isa: I,
    a: &[u8],
    b: &[u8],
    stride: usize,
    mask: &[u8; 16],
) -> Element {
    let (mut sum, lanes, mask) = (Sum::<_, N>::zero(isa), I::Blocks::LANES, isa.splat_block(mask));
    for (step, x) in a.chunks(lanes * 8 * N).enumerate() {
        let count = x.len() / (8 * N);
        let y = Lanes::<_, 2>::gather_some(isa, &b[step * lanes * stride..], stride, count);
        sum.add_product(&y.low_limb(mask), &Lanes::gather_some(isa, x, 8 * N, count));
    }
    add_lanes(isa, sum)
}

#[inline(always)]
fn add_lanes<I: Isa, const N: usize>(isa: I, sum: Sum<I::Blocks, N>) -> Element {
    let mut sums = [[[0; 8]; 4]; MAX_BLOCK_LANES];
    sum.reduce::<N>(isa).scatter(sums.as_flattened_mut().as_flattened_mut(), 32);
    sums[..I::Blocks::LANES].iter().fold(Element::ZERO, |total, &lane| total + Element(lane))
}

#[inline(always)]
fn multiply_one<I: Isa, const N: usize>(isa: I, out: &mut [u8], a: &[u8], b: &[u8]) {
    Lanes::<_, N>::splat(isa, a).times(isa, &Lanes::splat(isa, b)).scatter(out, 0);
}

#[inline(always)]
fn frobenius<I: Isa, const N: usize>(isa: I, a: &mut [u8], times: usize) {
    let mut power = Lanes::<_, N>::splat(isa, a);
    for _ in 0..times {
        power = power.times(isa, &power);
    }
    power.scatter(a, 0);
}
