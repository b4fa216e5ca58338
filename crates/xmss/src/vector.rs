//! Arithmetic on long vectors of elements, for computing on shares. All lengths must match.

use mpcith_field::{Backend, dispatch};

use crate::backend::Lanes;
use crate::field::{Fp, P};

/// `x += y`.
pub fn add(x: &mut [Fp], y: &[Fp]) {
    assert_eq!(x.len(), y.len());
    x.iter_mut().zip(y).for_each(|(x, y)| *x += *y);
}

/// `x -= y`.
pub fn sub(x: &mut [Fp], y: &[Fp]) {
    assert_eq!(x.len(), y.len());
    x.iter_mut().zip(y).for_each(|(x, y)| *x -= *y);
}

/// `sum += x * y`, element by element.
pub fn add_product(backend: Backend, sum: &mut [Fp], x: &[Fp], y: &[Fp]) {
    #[inline(always)]
    fn kernel<L: Lanes>(l: L, sum: &mut [Fp], x: &[Fp], y: &[Fp]) -> usize {
        let factors = x.chunks_exact(L::WIDTH).zip(y.chunks_exact(L::WIDTH));
        for (sum, (x, y)) in sum.chunks_exact_mut(L::WIDTH).zip(factors) {
            l.store(l.add(l.load(sum), l.mul(l.load(x), l.load(y))), sum);
        }
        x.len() - x.len() % L::WIDTH
    }
    assert!(sum.len() == x.len() && x.len() == y.len());
    let done = dispatch!(backend, l => kernel(l, sum, x, y));
    (done..x.len()).for_each(|i| sum[i] += x[i] * y[i]);
}

/// Adds to `sum` a linear combination of vectors, with public weights.
pub fn add_combination(backend: Backend, sum: &mut [Fp], terms: &[(Fp, &[Fp])]) {
    /// Four products of a canonical value and a centred one stay under 2^63.
    #[inline(always)]
    fn kernel<L: Lanes, const K: usize>(l: L, sum: &mut [Fp], terms: &[(Fp, &[Fp])]) -> usize {
        let mut weights = [l.splat_factor(0); K];
        for k in 0..K {
            weights[k] = l.splat_factor(terms[k].0.centred_vartime());
        }
        for (i, sum) in sum.chunks_exact_mut(L::WIDTH).enumerate() {
            let mut wide = l.splat_wide(0);
            for k in 0..K {
                let x = l.factor(l.load(&terms[k].1[i * L::WIDTH..]));
                wide = l.add_wide(wide, l.product(x, weights[k]));
            }
            // Two such products can be reduced as they are.
            let wide = if K > 2 { l.fold(wide) } else { wide };
            l.store(l.add(l.load(sum), l.lift(l.reduce(wide))), sum);
        }
        sum.len() - sum.len() % L::WIDTH
    }
    assert!(terms.iter().all(|(_, x)| x.len() == sum.len()));
    for terms in terms.chunks(4) {
        let done = dispatch!(backend, l => match terms.len() {
            1 => kernel::<_, 1>(l, sum, terms),
            2 => kernel::<_, 2>(l, sum, terms),
            3 => kernel::<_, 3>(l, sum, terms),
            _ => kernel::<_, 4>(l, sum, terms),
        });
        for (sum, i) in sum[done..].iter_mut().zip(done..) {
            *sum += terms.iter().map(|(weight, x)| *weight * x[i]).sum();
        }
    }
}

/// Each 16 bytes, read as a big-endian integer, modulo p.
pub(crate) fn from_wide_bytes(backend: Backend, bytes: &[u8], out: &mut [Fp]) {
    dispatch!(backend, _ => {
        for (x, bytes) in out.iter_mut().zip(bytes.as_chunks().0) {
            *x = Fp::from_u128(u128::from_be_bytes(*bytes));
        }
    });
}

/// Takes the low 31 bits of each little-endian word for a Montgomery form, and marks in a list of
/// bits those that are p or more, which the caller must replace.
pub fn from_31_bits(backend: Backend, bytes: &[u8], out: &mut [Fp], too_large: &mut [u64]) {
    #[inline(always)]
    fn kernel<L: Lanes>(l: L, bytes: &[u8], out: &mut [Fp], too_large: &mut [u64]) {
        for (x, word) in out.iter_mut().zip(bytes.as_chunks().0) {
            *x = Fp(u32::from_le_bytes(*word) & (u32::MAX >> 1));
        }
        let (whole, rest) = out.as_chunks::<64>();
        for (words, marks) in whole.iter().zip(&mut *too_large) {
            let mut bits = 0;
            for at in 0..64 / L::WIDTH {
                let room = l.wrapping_sub(l.splat(P - 1), l.load(&words[at * L::WIDTH..]));
                bits |= u64::from(l.signs(room)) << (at * L::WIDTH);
            }
            *marks = bits;
        }
        if !rest.is_empty() {
            too_large[whole.len()] =
                rest.iter().rfold(0, |bits, x| bits << 1 | u64::from(x.0 >= P));
        }
    }
    dispatch!(backend, l => kernel(l, bytes, out, too_large));
}

/// The inner product.
pub fn dot(backend: Backend, x: &[Fp], y: &[Fp]) -> Fp {
    /// Two products of canonical values, plus a folded sum, stay under 2^63.
    #[inline(always)]
    fn kernel<L: Lanes>(l: L, x: &[Fp], y: &[Fp]) -> (Fp, usize) {
        let mut wide = l.splat_wide(0);
        for (x, y) in x.chunks_exact(2 * L::WIDTH).zip(y.chunks_exact(2 * L::WIDTH)) {
            let first = l.product(l.factor(l.load(x)), l.factor(l.load(y)));
            let (x, y) = (&x[L::WIDTH..], &y[L::WIDTH..]);
            let second = l.product(l.factor(l.load(x)), l.factor(l.load(y)));
            wide = l.fold(l.add_wide(wide, l.add_wide(first, second)));
        }
        let mut lanes = [Fp::ZERO; 16];
        l.store(l.lift(l.reduce(wide)), &mut lanes);
        (lanes.into_iter().sum(), x.len() - x.len() % (2 * L::WIDTH))
    }
    assert_eq!(x.len(), y.len());
    let (sum, done) = dispatch!(backend, l => kernel(l, x, y));
    sum + (done..x.len()).map(|i| x[i] * y[i]).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_back_end_matches_scalar_arithmetic_at_the_bounds() {
        let spread = |i: usize| Fp::new(i as u32 + 2).pow(77);
        let fills: [&dyn Fn(usize) -> Fp; 2] = [&spread, &|_| Fp(P - 1)];
        for (backend, fill) in Backend::code_paths().flat_map(|b| fills.map(|fill| (b, fill))) {
            for len in [0, 1, 7, 8, 9, 15, 16, 17, 31, 32, 33, 100] {
                let x: Vec<_> = (0..len).map(fill).collect();
                let y: Vec<_> = (len..2 * len).map(fill).collect();
                assert_eq!(dot(backend, &x, &y), (0..len).map(|i| x[i] * y[i]).sum());
                let mut sum = y.clone();
                add_product(backend, &mut sum, &x, &y);
                assert!((0..len).all(|i| sum[i] == y[i] + x[i] * y[i]));
                for (count, weight) in (0..7).flat_map(|n| [(n, Fp(P / 2)), (n, Fp(P / 2 + 1))]) {
                    let mut sum = y.clone();
                    add_combination(backend, &mut sum, &vec![(weight, &x[..]); count]);
                    let weight = weight * Fp::new(count as u32);
                    assert!((0..len).all(|i| sum[i] == y[i] + weight * x[i]), "{backend}");
                }
            }
        }
    }
}
