//! Products over strings of encoded elements. Each result is reduced once.

use super::product::{Lanes, Sum};
use super::{Element, Field};
use crate::backend::{Blocks, Isa, MAX_BLOCK_LANES};
use crate::bits::{SELECT_SLACK, select_rows};
use crate::{Secret, dispatch};

/// Enters `kernel::<_, N>(isa, ..)` for the field's back end and number of limbs.
macro_rules! by_size {
    ($field:expr, $kernel:ident($($argument:expr),*)) => {
        match $field.size {
            16 => dispatch!($field.backend, isa => $kernel::<_, 2>(isa, $($argument),*)),
            24 => dispatch!($field.backend, isa => $kernel::<_, 3>(isa, $($argument),*)),
            _ => dispatch!($field.backend, isa => $kernel::<_, 4>(isa, $($argument),*)),
        }
    };
}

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

    /// `out[i] = Σ_t a[t · n + i] · b[(T - 1 - t) · n + i]`, for `T` planes of as many elements as
    /// `out` has: one coefficient of `n` products of polynomials. With one plane it is the
    /// element-wise product.
    #[doc(hidden)]
    pub fn convolve(self, out: &mut [u8], a: &[u8], b: &[u8]) {
        assert_eq!(a.len(), b.len());
        by_size!(self, convolve(out, a, b));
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

/// The polynomial hash at one point, with the first element highest.
pub struct Horner {
    field: Field,
    /// The powers from `PIECE` down to 0, and room for [`select_rows`] to read on.
    powers: Secret,
}

impl Horner {
    const PIECE: usize = 128;

    pub fn new(field: Field, point: Element) -> Self {
        let powers = field.falling_powers(point, Self::PIECE + 1);
        Self { field, powers: Secret::concat(&[&powers, &[0; SELECT_SLACK]]) }
    }

    /// The weights of a piece of `count` elements.
    fn weights(&self, count: usize) -> &[u8] {
        &self.powers[(Self::PIECE + 1 - count) * self.field.size..]
    }

    /// The hash of a string that hashes to `hash`, followed by `count` zeros.
    pub fn skip(&self, mut hash: Element, mut count: usize) -> Element {
        let size = self.field.size;
        while count > 0 {
            let step = count.min(Self::PIECE);
            let power = self.field.decode(&self.weights(step + 1)[..size]);
            (hash, count) = (self.field.mul(hash, power), count - step);
        }
        hash
    }

    /// The hash of a string that hashes to `hash`, followed by `elements`.
    pub fn extend(&self, hash: Element, elements: &[u8]) -> Element {
        let size = self.field.size;
        elements.chunks(Self::PIECE * size).fold(hash, |hash, piece| {
            let count = piece.len() / size;
            self.skip(hash, count) + self.field.dot(piece, self.weights(count), size)
        })
    }

    /// The hash of bits, each given as a byte of all zeros or all ones.
    pub fn of_spread_bits(&self, bits: &[u8]) -> Element {
        let Field { backend, size } = self.field;
        bits.chunks(Self::PIECE).fold(Element::ZERO, |hash, piece| {
            let mut sum = Element::ZERO;
            let out = &mut sum.0.as_flattened_mut()[..size];
            select_rows(backend, out, piece, self.weights(piece.len()), size);
            self.skip(hash, piece.len()) + sum
        })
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
fn convolve<I: Isa, const N: usize>(isa: I, out: &mut [u8], a: &[u8], b: &[u8]) {
    let (plane, width) = (out.len(), I::Blocks::LANES * 8 * N);
    let planes = a.len().checked_div(plane).unwrap_or(0);
    for (step, out) in out.chunks_mut(width).enumerate() {
        let (mut sum, count) = (Sum::<_, N>::zero(isa), out.len() / (8 * N));
        for t in 0..planes {
            let (x, y) =
                (&a[t * plane + step * width..], &b[(planes - 1 - t) * plane + step * width..]);
            let x = Lanes::<_, N>::gather_some(isa, x, 8 * N, count);
            sum.add_product(&x, &Lanes::gather_some(isa, y, 8 * N, count));
        }
        sum.reduce::<N>(isa).store_some(out);
    }
}

#[inline(always)]
fn dot<I: Isa, const N: usize>(isa: I, a: &[u8], b: &[u8], stride: usize) -> Element {
    let (mut sum, lanes) = (Sum::<_, N>::zero(isa), I::Blocks::LANES);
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
    let mut product = Sum::zero(isa);
    product.add_product(&Lanes::<_, N>::splat(isa, a), &Lanes::<_, N>::splat(isa, b));
    product.reduce::<N>(isa).scatter(out, 0);
}

#[inline(always)]
fn frobenius<I: Isa, const N: usize>(isa: I, a: &mut [u8], times: usize) {
    let mut power = Lanes::<_, N>::splat(isa, a);
    for _ in 0..times {
        let mut square = Sum::zero(isa);
        square.add_product(&power, &power);
        power = square.reduce::<N>(isa);
    }
    power.scatter(a, 0);
}
