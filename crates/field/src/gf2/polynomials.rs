//! Products of many polynomials, whose coefficients lie in planes.

use super::Field;
use super::product::{Lanes, Sum};
use crate::backend::{Blocks, Isa};

/// The most coefficients of a factor that the kernel holds at a time.
const HELD: usize = 8;

impl Field {
    /// Adds `count` products of polynomials to `out`. Each string has a plane of `count` elements for
    /// each coefficient, the lowest first.
    #[doc(hidden)]
    pub fn add_polynomial_products(self, out: &mut [u8], a: &[u8], b: &[u8], count: usize) {
        let plane = count * self.size;
        assert_eq!(out.len() + plane, a.len() + b.len());
        if plane == 0 {
            return;
        }
        for (i, a) in a.chunks(HELD * plane).enumerate() {
            for (j, b) in b.chunks(HELD * plane).enumerate() {
                let out = &mut out[HELD * (i + j) * plane..];
                by_size!(self, add_products(out, [a, b], plane));
            }
        }
    }
}

#[inline(always)]
fn add_products<I: Isa, const N: usize>(isa: I, out: &mut [u8], [a, b]: [&[u8]; 2], plane: usize) {
    // Two lines are the commonest factors, and with constant bounds they stay in registers.
    match [a.len() / plane, b.len() / plane] {
        [2, 2] => with_lengths::<I, N>(isa, out, [a, b], plane, [2, 2]),
        lengths => with_lengths::<I, N>(isa, out, [a, b], plane, lengths),
    }
}

/// A product to a lane, of factors with `m` and `n` coefficients.
#[inline(always)]
fn with_lengths<I: Isa, const N: usize>(
    isa: I,
    out: &mut [u8],
    [a, b]: [&[u8]; 2],
    plane: usize,
    [m, n]: [usize; 2],
) {
    let width = I::Blocks::LANES * 8 * N;
    let [mut x, mut y] = [[Lanes::<_, N>::splat(isa, a); HELD]; 2];
    for at in (0..plane).step_by(width) {
        let len = if I::Blocks::LANES == 1 { width } else { width.min(plane - at) };
        let count = len / (8 * N);
        for (i, x) in x[..m].iter_mut().enumerate() {
            *x = Lanes::gather_some(isa, &a[i * plane + at..], 8 * N, count);
        }
        for (j, y) in y[..n].iter_mut().enumerate() {
            *y = Lanes::gather_some(isa, &b[j * plane + at..], 8 * N, count);
        }
        for k in 0..m + n - 1 {
            let mut sum = Sum::<_, N>::zero(isa);
            for i in (k + 1).saturating_sub(n)..m.min(k + 1) {
                sum.add_product(&x[i % HELD], &y[(k - i) % HELD]);
            }
            let out = &mut out[k * plane + at..][..len];
            sum.reduce::<N>(isa).add(Lanes::gather_some(isa, out, 8 * N, count)).store_some(out);
        }
    }
}
