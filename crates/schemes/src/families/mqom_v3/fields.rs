//! The fields F and K, and vectors over K with the repetitions side by side. Any value may be secret.

use mpcith_field::bits::xor_into;
use mpcith_field::small::{Gf256, Grid, SmallField};
use mpcith_field::{Backend, Secret, gf8};

/// F. Its elements are packed into bytes, the lowest bits first.
#[derive(Clone, Copy)]
pub(crate) enum Base {
    Gf2,
    /// GF(2)\[z\] modulo z^4 + z + 1.
    Gf16,
}

impl Base {
    pub const fn bits(self) -> usize {
        match self {
            Self::Gf2 => 1,
            Self::Gf16 => 4,
        }
    }

    /// Maps each packed element into GF(256), which lies in K.
    pub fn embed(self, packed: &[u8], out: &mut [u8]) {
        let times = |bit: u8, image: u8| (bit & 1).wrapping_neg() & image;
        let nibble =
            |v: u8| (v & 1) ^ times(v >> 1, 0xe0) ^ times(v >> 2, 0x5d) ^ times(v >> 3, 0xb0);
        match self {
            Self::Gf2 => (out.as_chunks_mut::<8>().0.iter_mut().zip(packed))
                .for_each(|(out, byte)| *out = core::array::from_fn(|i| byte >> i & 1)),
            Self::Gf16 => (out.as_chunks_mut().0.iter_mut().zip(packed))
                .for_each(|(out, &byte)| *out = [nibble(byte), nibble(byte >> 4)]),
        }
    }
}

/// K. Every string of κ bytes is an element.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extension {
    /// The AES field.
    Gf256,
    /// GF(256)\[Y\] with Y^2 = Y + 0x20. The bytes `[a, b]` mean a + bY.
    Gf65536,
}

impl Extension {
    /// κ.
    pub const fn size(self) -> usize {
        match self {
            Self::Gf256 => 1,
            Self::Gf65536 => 2,
        }
    }

    /// Transposes a matrix of `[rows, columns]` elements. Each side has the bytes from one of its rows
    /// to the next.
    pub fn transpose(self, from: (&[u8], usize), to: (&mut [u8], usize), size: [usize; 2]) {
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
        match self {
            Self::Gf256 => sized::<1>(from, to, size),
            Self::Gf65536 => sized::<2>(from, to, size),
        }
    }
}

#[inline]
fn times_y([a, b]: [u8; 2]) -> [u8; 2] {
    [(0..5).fold(b, |product, _| gf8::double(product)), a ^ b]
}

/// Adds Y times each element of `other` to that of `target`, in GF(2^16).
pub(crate) fn add_times_y(target: &mut [u8], other: &[u8]) {
    for (target, &other) in target.as_chunks_mut::<2>().0.iter_mut().zip(other.as_chunks().0) {
        xor_into(target, &times_y(other));
    }
}

/// The bytes of a *line*: one element of K for each repetition, and then bytes of no meaning.
pub(crate) const LINE: usize = 64;

/// The repetitions side by side. A vector of each is a list of lines, one for each coordinate.
#[derive(Clone, Copy)]
pub(crate) struct Lanes {
    pub grid: Grid,
    pub k: Extension,
}

impl Lanes {
    pub fn new(backend: Backend, k: Extension, tau: usize) -> Self {
        assert!(tau * k.size() <= LINE);
        Self { grid: Grid::new(backend, tau * k.size()), k }
    }

    fn tau(self) -> usize {
        self.grid.lanes / self.k.size()
    }

    /// The lines of τ vectors that lie one after another.
    pub fn spread(self, vectors: &[u8]) -> Secret {
        self.spread_matrices(vectors, 1)
    }

    /// The inverse of [`Self::spread`].
    pub fn gather(self, lines: &[u8]) -> Secret {
        let (len, kappa) = (lines.len() / LINE, self.k.size());
        let mut vectors = Secret::zeroed(len * self.grid.lanes);
        self.k.transpose((lines, LINE), (&mut vectors, len * kappa), [len, self.tau()]);
        vectors
    }

    /// The lines of τ matrices of so many rows, which lie one after another and each row by row. The
    /// lines go column after column.
    pub fn spread_matrices(self, matrices: &[u8], rows: usize) -> Secret {
        let (len, stride) = (matrices.len() / self.grid.lanes, matrices.len() / self.tau());
        let mut lines = self.grid.zeroed(len);
        for row in 0..rows {
            let (from, to) = (&matrices[row * stride / rows..], &mut lines[row * LINE..]);
            self.k.transpose((from, stride), (to, rows * LINE), [self.tau(), len / rows]);
        }
        lines
    }

    /// Gives each line its element of `elements`, the same in every repetition.
    pub fn repeat(self, elements: &[u8], lines: &mut [u8]) {
        let lines = lines.as_chunks_mut::<LINE>().0.iter_mut();
        match self.k {
            Extension::Gf256 => lines.zip(elements).for_each(|(line, &byte)| line.fill(byte)),
            Extension::Gf65536 => (lines.zip(elements.as_chunks::<2>().0))
                .for_each(|(line, &element)| line.as_chunks_mut().0.fill(element)),
        }
    }
}

/// A vector of each repetition, ready to be multiplied by matrices.
///
/// In GF(2^16), byte `c` of a product `(a + bY) v` is `a v[c] + b (Yv)[c]`. So each `c` has lines of
/// the pairs `v[c], (Yv)[c]`. They are multiplied byte by byte, and each pair is added up at the end.
pub(crate) struct Factor {
    lanes: Lanes,
    /// The lines for each byte of a product.
    lines: Secret,
}

impl Factor {
    pub fn new(lanes: Lanes, vector: &[u8]) -> Self {
        if lanes.k == Extension::Gf256 {
            return Self { lanes, lines: vector.into() };
        }
        let mut lines = Secret::zeroed(2 * vector.len());
        let (low, high) = lines.as_chunks_mut().0.split_at_mut(vector.len() / 2);
        for ((low, high), &v) in low.iter_mut().zip(high).zip(vector.as_chunks().0) {
            let y_v = times_y(v);
            (*low, *high) = ([v[0], y_v[0]], [v[1], y_v[1]]);
        }
        Self { lanes, lines }
    }

    /// Adds to `out` the product of each repetition's matrix and vector. The matrix has a line for
    /// each entry, column after column.
    pub fn add_product(&self, out: &mut [u8], matrix: &[u8]) {
        let (Lanes { grid, k }, columns) = (self.lanes, matrix.len() / out.len());
        if k == Extension::Gf256 {
            return Gf256::add_products(grid, out, matrix, columns, &self.lines);
        }
        let mut pairs = Secret::zeroed(2 * out.len());
        Gf256::add_products(grid, &mut pairs, matrix, columns, &self.lines);
        let (low, high) = pairs.as_chunks::<2>().0.split_at(out.len() / 2);
        for ((out, low), high) in out.as_chunks_mut::<2>().0.iter_mut().zip(low).zip(high) {
            xor_into(out, &[low[0] ^ low[1], high[0] ^ high[1]]);
        }
    }
}
