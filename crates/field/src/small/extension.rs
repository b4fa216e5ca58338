//! Extensions of a small field, as vectors of coordinates over it.

use alloc::{vec, vec::Vec};

use super::{Gf251, Gf256, Gf2048, Grid, SmallField};
use crate::Secret;

/// A tower over `F`. The first coordinate is that of 1, so an element of `F` lies there.
#[derive(Clone, Debug)]
pub struct Extension<F: SmallField> {
    degree: usize,
    /// The product of basis elements `i` and `j` starts at `(i * degree + j) * degree`.
    products: Vec<F::Element>,
}

impl<F: SmallField> Extension<F> {
    /// `F` itself.
    pub fn trivial() -> Self {
        Self { degree: 1, products: vec![F::element(1)] }
    }

    /// Adjoins a root `Z` with `Z^n = top[0] + top[1] Z + ...`, where `top` lists the coordinates
    /// of `n` elements of this field. The coordinates of `Z^0` come first, then those of `Z^1`.
    fn adjoin(&self, top: &[u32]) -> Self {
        let (lower, degree) = (self.degree, top.len());
        let top: Vec<_> = top.iter().map(|&coordinate| F::element(coordinate)).collect();
        let mut products = Vec::with_capacity(degree.pow(3));
        for (i, j) in (0..degree * degree).map(|n| (n / degree, n % degree)) {
            let mut product = vec![F::element(0); 2 * degree];
            let power = i / lower + j / lower;
            product[power * lower..][..lower].copy_from_slice(self.product(i % lower, j % lower));
            for at in (degree..=power * lower).rev().step_by(lower) {
                let (rest, excess) = product.split_at_mut(at);
                for (out, top) in rest[at - degree..].chunks_mut(lower).zip(top.chunks(lower)) {
                    self.add_product_vartime(out, &excess[..lower], top);
                }
            }
            products.extend_from_slice(&product[..degree]);
        }
        Self { degree, products }
    }

    fn product(&self, i: usize, j: usize) -> &[F::Element] {
        &self.products[(i * self.degree + j) * self.degree..][..self.degree]
    }

    fn add_product_vartime(&self, out: &mut [F::Element], a: &[F::Element], b: &[F::Element]) {
        let nonzero = |(_, x): &(usize, &F::Element)| **x != F::element(0);
        for (i, &a) in a.iter().enumerate().filter(nonzero) {
            for (j, &b) in b.iter().enumerate().filter(nonzero) {
                for (out, &unit) in out.iter_mut().zip(self.product(i, j)) {
                    *out = F::add(*out, F::mul(F::mul(a, b), unit));
                }
            }
        }
    }

    pub fn degree(&self) -> usize {
        self.degree
    }

    /// For each element in `elements`, lane by lane, the matrix that multiplies by it: `degree²`
    /// rows, for [`SmallField::add_products`].
    pub fn multipliers(&self, grid: Grid, elements: &[F::Element]) -> Secret<F::Element> {
        let mut matrices = Secret::zeroed(elements.len() * self.degree);
        F::add_scaled(grid, &mut matrices, &self.products, self.degree, elements);
        matrices
    }

    /// Adds `a[i] · b[i]` to `out[i]`, for each element `i` and lane by lane.
    pub fn add_products(
        &self,
        grid: Grid,
        out: &mut [F::Element],
        a: &[F::Element],
        b: &[F::Element],
    ) {
        let (matrices, len) = (self.multipliers(grid, a), self.degree * grid.stride);
        let factors = matrices.chunks_exact(self.degree * len).zip(b.chunks_exact(len));
        for (out, (matrix, b)) in out.chunks_exact_mut(len).zip(factors) {
            F::add_products(grid, out, matrix, self.degree, b);
        }
    }
}

impl Extension<Gf256> {
    /// GF(2^24), with Y^3 = 2.
    pub fn cubic() -> Self {
        Self::trivial().adjoin(&[2, 0, 0])
    }

    /// GF(2^32) as SDitH v1.1 has it, with Y^2 = Y + 0x20 and Z^2 = Z + 0x20 Y.
    pub fn quartic() -> Self {
        Self::trivial().adjoin(&[0x20, 1]).adjoin(&[0, 0x20, 1, 0])
    }
}

impl Extension<Gf251> {
    /// GF(251^4) as SDitH v1.1 has it, with Y^2 = 2 and Z^2 = 1 + Y.
    pub fn quartic() -> Self {
        Self::trivial().adjoin(&[2, 0]).adjoin(&[1, 1, 0, 0])
    }
}

impl Extension<Gf2048> {
    /// GF(2^22), with Z^2 = Z + 1.
    pub fn quadratic() -> Self {
        Self::trivial().adjoin(&[1, 1])
    }
}
