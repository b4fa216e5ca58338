//! Polynomials in a product basis, and their values at a different point in each lane.
//!
//! Basis polynomial `i` is the product of the factors `z_l` over the set bits `l` of `i`, where
//! `z_l` has degree `2^l`. With `z_l = X^(2^l)` those are the monomials. A binary word is shared
//! by its values instead, which an additive FFT turns into the basis of Lin, Chung and Han: there
//! `z_l` vanishes on the first `2^l` points.

use alloc::{vec, vec::Vec};

use mpcith_field::small::{Extension, Grid, SmallField};
use mpcith_field::{Backend, Secret};

/// The factors whose products are tabulated. The higher ones join blocks of coefficients.
const LOW_LEVELS: usize = 4;
const BLOCK: usize = 1 << LOW_LEVELS;

/// The levels of the FFT. A binary chunk is a whole number of cosets of this many dimensions.
const FFT_LEVELS: usize = 8;
const COSET: usize = 1 << FFT_LEVELS;

/// The monic polynomial with these roots, which may be secret, from its constant term up.
pub(super) fn from_roots<F: SmallField>(
    backend: Backend,
    roots: &[F::Element],
) -> Secret<F::Element> {
    let grid = Grid::new(backend, roots.len() + 1);
    let [mut product, mut next, mut factor] = [1; 3].map(|rows| grid.zeroed(rows));
    product[0] = F::element(1);
    for &root in roots {
        next[0] = F::element(0);
        next[1..].copy_from_slice(&product[..grid.stride - 1]);
        factor.fill(F::neg(root));
        F::add_products(grid, &mut next, &factor, 1, &product);
        core::mem::swap(&mut product, &mut next);
    }
    product[..grid.lanes].into()
}

/// A basis for the polynomials of one chunk, whose points are the elements `0, 1, 2, ...`.
pub(super) struct Basis<F: SmallField> {
    /// `z_(l+1)` is `scales[l] z_l (z_l + 1)`, and beyond these it is `z_l²`.
    scales: Vec<F::Element>,
    /// F, which vanishes on all the points.
    pub vanishing: Vec<F::Element>,
}

impl<F: SmallField> Basis<F> {
    pub fn monomials(backend: Backend, points: usize) -> Self {
        let points: Vec<_> = (0..points as u32).map(F::element).collect();
        Self { scales: Vec::new(), vanishing: from_roots::<F>(backend, &points).to_vec() }
    }

    /// Each factor of the FFT is 1 at the first point where it is not 0. The next factor is
    /// constant on each coset, so F is a polynomial in it.
    pub fn subspaces(backend: Backend, points: usize) -> Self {
        let mut basis = Self { scales: Vec::new(), vanishing: vec![F::element(0); points + 1] };
        let mut leading = F::element(1);
        for level in 1..=FFT_LEVELS {
            basis.scales.push(F::element(1));
            if level < FFT_LEVELS {
                basis.scales[level - 1] = F::invert(basis.factor(level, 1 << level));
            }
            leading = F::mul(F::mul(leading, leading), basis.scales[level - 1]);
        }
        let cosets = basis.cosets();
        let monic = F::invert(cosets.iter().fold(F::element(1), |power, _| F::mul(power, leading)));
        for (n, &coefficient) in from_roots::<F>(backend, &cosets).iter().enumerate() {
            basis.vanishing[n * COSET] = F::mul(coefficient, monic);
        }
        basis
    }

    /// `z_level` at a point, for a level of the FFT or the next.
    fn factor(&self, level: usize, point: usize) -> F::Element {
        let next = |z, &scale| F::mul(scale, F::add(F::mul(z, z), z));
        self.scales[..level].iter().fold(F::element(point as u32), next)
    }

    /// The value of `z_FFT_LEVELS` on each coset.
    fn cosets(&self) -> Vec<F::Element> {
        (0..self.vanishing.len() / COSET).map(|n| self.factor(FFT_LEVELS, n * COSET)).collect()
    }

    /// Turns rows of values at the points into the coefficients that interpolate them.
    pub fn interpolate(&self, grid: Grid, rows: &mut [F::Element]) {
        for level in 0..FFT_LEVELS {
            let (half, mut twiddle) = (grid.joined(1 << level), F::element(0));
            // `z_level` is linear, and counting to the next pair flips a run of bits.
            let steps: Vec<_> = (level + 1..F::BITS)
                .map(|top| self.factor(level, (2 << top) - (2 << level)))
                .collect();
            for (n, pair) in rows.chunks_exact_mut(2 * half.stride).enumerate() {
                if n > 0 {
                    twiddle = F::add(twiddle, steps[n.trailing_zeros() as usize]);
                }
                let (low, high) = pair.split_at_mut(half.stride);
                F::add_scaled(half, high, &[F::element(1)], 1, low);
                F::add_scaled(half, low, &[twiddle], 1, high);
            }
        }
        let cosets = self.cosets();
        if cosets.len() > 1 {
            let mut lagrange = Vec::new();
            for &own in &cosets {
                let others: Vec<_> = cosets.iter().copied().filter(|&other| other != own).collect();
                let at_own = others.iter().fold(F::element(1), |p, &y| F::mul(p, F::add(own, y)));
                let (numerator, scale) =
                    (from_roots::<F>(grid.backend, &others), F::invert(at_own));
                lagrange.extend(numerator.iter().map(|&coefficient| F::mul(coefficient, scale)));
            }
            let values = Secret::from(&*rows);
            rows.fill(F::element(0));
            F::add_scaled(grid.joined(COSET), rows, &lagrange, cosets.len(), &values);
        }
    }

    /// The basis at the element of `extension` in the rows `point`.
    pub fn at(&self, grid: Grid, extension: &Extension<F>, point: &[F::Element]) -> Evaluator<F> {
        Evaluator::new(grid, extension, point, &self.scales, self.vanishing.len() - 1)
    }
}

/// The basis at a point.
pub(super) struct Evaluator<F: SmallField> {
    grid: Grid,
    degree: usize,
    /// The first [`BLOCK`] basis polynomials.
    low: Secret<F::Element>,
    /// The matrices that multiply by each higher factor.
    high: Vec<Secret<F::Element>>,
}

impl<F: SmallField> Evaluator<F> {
    /// For polynomials of degree at most `top`. With no `scales` the basis is the monomials.
    pub fn new(
        grid: Grid,
        extension: &Extension<F>,
        point: &[F::Element],
        scales: &[F::Element],
        top: usize,
    ) -> Self {
        let (degree, len) = (extension.degree(), point.len());
        let (mut low, mut high) = (grid.zeroed(BLOCK * degree), Vec::new());
        low[..grid.stride].fill(F::element(1));
        let (mut z, mut next) = (Secret::from(point), Secret::zeroed(len));
        for level in 0..=top.ilog2() as usize {
            let times_z = extension.multipliers(grid, &z);
            next.fill(F::element(0));
            F::add_products(grid, &mut next, &times_z, degree, &z);
            if let Some(&scale) = scales.get(level) {
                F::add_scaled(grid, &mut next, &[F::element(1)], 1, &z);
                z.fill(F::element(0));
                F::add_scaled(grid, &mut z, &[scale], 1, &next);
            } else {
                core::mem::swap(&mut z, &mut next);
            }
            if level < LOW_LEVELS {
                let (without, with) = low.split_at_mut(len << level);
                F::add_products(grid, with, &times_z, degree, without);
            } else {
                high.push(times_z);
            }
        }
        Self { grid, degree, low, high }
    }

    /// Writes the value of the polynomial whose coefficients are these rows.
    pub fn evaluate(&self, coefficients: &[F::Element], out: &mut [F::Element]) {
        let (grid, len) = (self.grid, self.degree * self.grid.stride);
        let count = coefficients.len() / grid.stride;
        let (whole, rest) = coefficients.split_at(count / BLOCK * BLOCK * grid.stride);
        let mut values = Secret::zeroed(count.div_ceil(BLOCK) * len);
        F::add_products(grid, &mut values, &self.low, BLOCK, whole);
        if !rest.is_empty() {
            let low = &self.low[..count % BLOCK * len];
            F::add_products(grid, &mut values[count / BLOCK * len..], low, count % BLOCK, rest);
        }
        let mut values = &mut values[..];
        for (level, times_z) in self.high.iter().enumerate().rev() {
            let (without, with) = values.split_at_mut(values.len().min(len << level));
            F::add_products(grid, without, times_z, self.degree, with);
            values = without;
        }
        out.copy_from_slice(values);
    }
}
