//! Vectors over K with the repetitions side by side. Any value may be secret.
//!
//! A *line* has one element of K for each repetition, and then bytes of no meaning. A vector of each
//! repetition is a list of lines, one for each coordinate.

use core::ops::Range;

use mpcith_field::bits::xor_into;
use mpcith_field::small::{Gf256, Grid, SmallField};
use mpcith_field::{Backend, Secret, budget};

use super::fields::Extension;

/// The bytes of the longest line.
pub(crate) const LONGEST_LINE: usize = 64;

#[derive(Clone, Copy)]
pub(crate) struct Lanes {
    pub grid: Grid,
    pub k: Extension,
}

impl Lanes {
    pub fn new(backend: Backend, k: Extension, tau: usize) -> Self {
        assert!(tau * k.size() <= LONGEST_LINE);
        Self { grid: Grid::new(backend, tau * k.size()), k }
    }

    /// The bytes of a line. Kernels gain by its being a constant where memory is plentiful.
    #[inline(always)]
    pub fn line(self) -> usize {
        budget::choose(LONGEST_LINE, self.grid.stride)
    }

    fn tau(self) -> usize {
        self.grid.lanes / self.k.size()
    }

    /// The lines of τ vectors that lie one after another.
    pub fn spread(self, vectors: &[u8]) -> Secret {
        let len = vectors.len() / self.grid.lanes;
        let mut lines = self.grid.zeroed(len);
        self.transpose(
            (vectors, len * self.k.size()),
            (&mut lines, self.line()),
            [self.tau(), len],
        );
        lines
    }

    /// The inverse of [`Self::spread`].
    pub fn gather(self, lines: &[u8]) -> Secret {
        let (len, kappa) = (lines.len() / self.line(), self.k.size());
        let mut vectors = Secret::zeroed(len * self.grid.lanes);
        self.transpose((lines, self.line()), (&mut vectors, len * kappa), [len, self.tau()]);
        vectors
    }

    /// Transposes a matrix of `[rows, columns]` elements. Each side has the bytes from one of its rows
    /// to the next.
    fn transpose(self, from: (&[u8], usize), to: (&mut [u8], usize), size: [usize; 2]) {
        fn sized<const KAPPA: usize>(
            (from, from_stride): (&[u8], usize),
            (to, to_stride): (&mut [u8], usize),
            [rows, columns]: [usize; 2],
        ) {
            let (from, step) = (from.as_chunks::<KAPPA>().0, from_stride / KAPPA);
            for (column, to) in to.chunks_mut(to_stride).take(columns).enumerate() {
                let elements = to.as_chunks_mut().0[..rows].iter_mut();
                elements.zip(from[column..].chunks(step)).for_each(|(to, row)| *to = row[0]);
            }
        }
        match self.k {
            Extension::Gf256 => sized::<1>(from, to, size),
            Extension::Gf65536 => sized::<2>(from, to, size),
        }
    }
}

/// A vector of each repetition, ready to be multiplied by matrices.
pub(crate) struct Factor<'a> {
    lanes: Lanes,
    vector: &'a [u8],
    /// In GF(2^16), its [`Extension::multipliers`] for each byte of a product.
    multipliers: Option<[Secret; 2]>,
}

impl<'a> Factor<'a> {
    pub fn new(lanes: Lanes, vector: &'a [u8]) -> Self {
        let for_byte = |c| {
            let mut lines = Secret::zeroed(vector.len());
            lanes.k.multipliers(c, vector, &mut lines);
            lines
        };
        let multipliers = (lanes.k == Extension::Gf65536).then(|| [0, 1].map(for_byte));
        Self { lanes, vector, multipliers }
    }

    /// Adds to `out` the product of each repetition's matrix and these coordinates of its vector.
    /// The matrix has a line for each entry, column after column.
    pub fn add_product(&self, out: &mut [u8], matrix: &[u8], coordinates: Range<usize>) {
        let (grid, columns) = (self.lanes.grid, coordinates.len());
        let lines = grid.rows(coordinates);
        let Some(multipliers) = &self.multipliers else {
            return Gf256::add_products(grid, out, matrix, columns, &self.vector[lines]);
        };
        let [low, high] = multipliers.each_ref().map(|multipliers| {
            let mut pairs = Secret::zeroed(out.len());
            Gf256::add_products(grid, &mut pairs, matrix, columns, &multipliers[lines.clone()]);
            pairs
        });
        let pairs = low.as_chunks::<2>().0.iter().zip(high.as_chunks::<2>().0);
        for (out, (low, high)) in out.as_chunks_mut::<2>().0.iter_mut().zip(pairs) {
            xor_into(out, &[low[0] ^ low[1], high[0] ^ high[1]]);
        }
    }
}
