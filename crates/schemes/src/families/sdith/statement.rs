//! The MPC protocol: that `S Q = P F` at random points, checked by sacrificing a Beaver triple at
//! each (Algorithm 2 of the paper; Algorithms 2 and 3 of the specification, v1.1).

use alloc::{boxed::Box, sync::Arc, vec::Vec};
use core::ops::Range;

use mpcith_field::bits::word_at;
use mpcith_field::small::{Extension, Grid, SmallField};
use mpcith_field::{Backend, Secret, ct, dispatch};
use mpcith_hypercube::{Layout, Parties, Protocol, SecondPhase};

use super::basis::{Basis, Evaluator};
use super::code::{Base, Code, with_field};
use super::packing::{pack, unpack};

/// The 64-bit words that hold the syndrome of any binary code.
const SYNDROME_WORDS: usize = 12;

/// H', column after column.
enum Matrix<F: SmallField> {
    Elements(Secret<F::Element>),
    Bits(Vec<[u64; SYNDROME_WORDS]>),
}

/// A word `s` of low weight has `s_B = H' s_A + y`, where `s_A` is its first `k` entries.
pub(super) struct Statement<F: SmallField> {
    pub code: Code,
    layout: Layout,
    extension: Extension<F>,
    pub basis: Basis<F>,
    matrix: Matrix<F>,
    /// y, as it is encoded.
    pub syndrome: Vec<u8>,
}

/// The statement for H' and y as they are encoded.
pub(super) fn expand(
    code: Code,
    backend: Backend,
    matrix: &[u8],
    syndrome: &[u8],
) -> Arc<dyn Protocol> {
    with_field!(code, F, extension => {
        Arc::new(Statement::<F>::new(code, backend, extension, matrix, syndrome))
    })
}

impl<F: SmallField> Statement<F> {
    pub fn new(
        code: Code,
        backend: Backend,
        extension: Extension<F>,
        matrix: &[u8],
        syndrome: &[u8],
    ) -> Self {
        let (basis, matrix) = if code.binary {
            let columns = matrix.chunks_exact(code.syndrome_len()).map(words).collect();
            (Basis::subspaces(backend, code.m / code.d), Matrix::Bits(columns))
        } else {
            let elements = unpack::<F>(matrix, 1, F::BITS, matrix.len());
            (Basis::monomials(backend, code.m / code.d), Matrix::Elements(elements))
        };
        Self { code, layout: code.layout(), extension, basis, matrix, syndrome: syndrome.into() }
    }

    /// The rows of the whole word `s`, from the encoded rows of `s_A` and of `one`.
    pub fn word(&self, grid: Grid, first: &[u8], one: &[u8]) -> Secret<F::Element> {
        let Code { m, k, .. } = self.code;
        match &self.matrix {
            Matrix::Elements(matrix) => {
                let mut word = unpack::<F>(first, grid.stride, F::BITS, m);
                let (first, rest) = word.split_at_mut(k * grid.stride);
                F::add_scaled(grid, rest, matrix, k, first);
                let syndrome = unpack::<F>(&self.syndrome, 1, F::BITS, m - k);
                F::add_scaled(grid, rest, &syndrome, 1, &unpack::<F>(one, grid.stride, 8, 1));
                word
            }
            Matrix::Bits(columns) => {
                let stride = (k / 8 + 8 * SYNDROME_WORDS).next_multiple_of(64);
                let (mut records, syndrome) =
                    (grid.to_records(first, stride), words(&self.syndrome));
                for (record, &one) in records.chunks_exact_mut(stride).zip(&one[..grid.lanes]) {
                    complete_bits(
                        grid.backend,
                        columns,
                        syndrome.map(|y| y & ct::mask(one)),
                        record,
                    );
                }
                let records: Vec<_> = records.chunks_exact(stride).take(grid.lanes).collect();
                unpack::<F>(&grid.to_rows(&records, m / 8), grid.stride, 1, m)
            }
        }
    }

    /// The coefficients of each chunk's S in the basis, and the monomial ones of every Q and P.
    fn polynomials(&self, parties: &Parties) -> [Secret<F::Element>; 2] {
        let (code, grid) = (&self.code, parties.grid);
        let mut s = self.word(grid, &parties.shares[grid.rows(code.word())], &parties.one);
        if code.binary {
            let chunks = s.chunks_exact_mut(code.m / code.d * grid.stride);
            chunks.for_each(|chunk| self.basis.interpolate(grid, chunk));
        }
        [s, elements::<F>(grid, &parties.shares, code.polynomials(), 2 * code.w)]
    }

    /// Splits strings of two elements for each point into the first halves and the second.
    fn halves(&self, pairs: &[u8]) -> [Secret<F::Element>; 2] {
        let (len, count) = (self.code.pair_len(), self.code.coordinates());
        let pairs: Vec<_> =
            pairs.chunks(len).map(|p| unpack::<F>(p, 1, F::BITS, 2 * count)).collect();
        [0, count]
            .map(|at| Secret::concat(&Vec::from_iter(pairs.iter().map(|p| &p[at..at + count]))))
    }

    /// `ε F(r)`. It is the same for all parties of a repetition, so here a lane is a point.
    fn weights(
        &self,
        backend: Backend,
        r: &[F::Element],
        epsilon: &[F::Element],
    ) -> Secret<F::Element> {
        let (degree, vanishing) = (self.code.degree, &self.basis.vanishing);
        let grid = Grid::new(backend, r.len() / degree);
        let (mut value, mut weights) = (grid.zeroed(degree), grid.zeroed(degree));
        let at_r = self.basis.at(grid, &self.extension, &grid.spread(r, degree, 1));
        at_r.evaluate(&grid.spread(vanishing, vanishing.len(), grid.lanes), &mut value);
        self.extension.add_products(grid, &mut weights, &grid.spread(epsilon, degree, 1), &value);
        grid.gather(&weights, degree, 1)
    }

    /// Adds `Σ left · right` over the chunks to the element of each point in `out`.
    fn add_inner_products(
        &self,
        grid: Grid,
        out: &mut [F::Element],
        left: &[F::Element],
        right: &[F::Element],
    ) {
        for (left, right) in left.chunks_exact(out.len()).zip(right.chunks_exact(out.len())) {
            self.extension.add_products(grid, out, left, right);
        }
    }
}

fn words(bits: &[u8]) -> [u64; SYNDROME_WORDS] {
    let mut padded = [0; 8 * SYNDROME_WORDS];
    padded[..bits.len()].copy_from_slice(bits);
    core::array::from_fn(|n| word_at(&padded, 8 * n))
}

/// Writes `sum + H' x_A` after the bits `x_A` that `word` starts with.
fn complete_bits(
    backend: Backend,
    columns: &[[u64; SYNDROME_WORDS]],
    start: [u64; SYNDROME_WORDS],
    word: &mut [u8],
) {
    let sum = dispatch!(backend, _ => {
        let mut sum = start;
        for (columns, &byte) in columns.as_chunks::<8>().0.iter().zip(&*word) {
            let mut masks = [0; 8];
            for (bit, mask) in masks.iter_mut().enumerate() {
                *mask = u64::from(byte >> bit & 1).wrapping_neg();
            }
            // As in `ct::mask`, but for eight at once.
            for (column, mask) in columns.iter().zip(core::hint::black_box(&masks)) {
                for i in 0..SYNDROME_WORDS {
                    sum[i] ^= column[i] & mask;
                }
            }
        }
        sum
    });
    for (out, sum) in word[columns.len() / 8..].chunks_exact_mut(8).zip(sum) {
        out.copy_from_slice(&sum.to_le_bytes());
    }
}

/// The `count` elements in a part of each lane's share.
fn elements<F: SmallField>(
    grid: Grid,
    shares: &[u8],
    part: Range<usize>,
    count: usize,
) -> Secret<F::Element> {
    unpack::<F>(&shares[grid.rows(part)], grid.stride, F::BITS, count)
}

impl<F: SmallField> Protocol for Statement<F> {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The witness, and `c = Σ a b` over the chunks.
    fn complete(&self, backend: Backend, witness: &[u8], sums: &mut [u8], stride: usize) {
        let (code, grid) = (&self.code, Grid::new(backend, sums.len() / stride));
        let rows = grid.to_rows(&Vec::from_iter(sums.chunks(stride)), self.layout.share);
        let masks = elements::<F>(grid, &rows, code.masks(), 2 * code.coordinates());
        let ((a, b), mut c) = (masks.split_at(masks.len() / 2), grid.zeroed(code.t * code.degree));
        self.add_inner_products(grid, &mut c, a, b);
        let mut packed = grid.zeroed(self.layout.check);
        pack::<F>(&c, grid.stride, F::BITS, &mut packed);
        let c = grid.gather(&packed, self.layout.check, 1);
        for (sum, c) in sums.chunks_exact_mut(stride).zip(c.chunks_exact(self.layout.check)) {
            sum[..witness.len()].copy_from_slice(witness);
            sum[code.products()].copy_from_slice(c);
        }
    }

    fn run<'a>(&'a self, parties: Parties<'a>, opened: &mut [u8]) -> SecondPhase<'a> {
        let (code, grid, count) = (&self.code, parties.grid, self.code.coordinates());
        let per_repetition = parties.per_repetition;
        let spread = move |values: &[F::Element]| grid.spread(values, count, per_repetition);
        let [r, epsilon] = self.halves(parties.challenges);
        let (weights, r) = (self.weights(grid.backend, &r, &epsilon), spread(&r));
        let one = unpack::<F>(&parties.one, grid.stride, 8, 1);

        let [s, q_and_p] = self.polynomials(&parties);
        let (q, p) = q_and_p.split_at(code.w * grid.stride);
        let [mut s_at_r, mut q_at_r, mut p_at_r] = [count; 3].map(|rows| grid.zeroed(rows));
        for chunk in 0..code.d {
            let part = |len: usize| grid.rows(chunk * len / code.d..(chunk + 1) * len / code.d);
            let q = Secret::concat(&[&q[part(code.w)], &one]);
            for point in chunk * code.t..(chunk + 1) * code.t {
                let place = || grid.rows(point * code.degree..(point + 1) * code.degree);
                let mut at_r = self.basis.at(grid, &self.extension, &r[place()]);
                at_r.evaluate(&s[part(code.m)], &mut s_at_r[place()]);
                if code.binary {
                    at_r = Evaluator::new(grid, &self.extension, &r[place()], &[], code.w / code.d);
                }
                at_r.evaluate(&q, &mut q_at_r[place()]);
                at_r.evaluate(&p[part(code.w)], &mut p_at_r[place()]);
            }
        }

        // α = ε Q(r) + a and β = S(r) + b.
        let mut masks = elements::<F>(grid, &parties.shares, code.masks(), 2 * count);
        let mut masked = masks.clone();
        let (alpha, beta) = masked.split_at_mut(count * grid.stride);
        self.extension.add_products(grid, alpha, &spread(&epsilon), &q_at_r);
        F::add_scaled(grid, beta, &[F::element(1)], 1, &s_at_r);
        pack::<F>(&masked, grid.stride, F::BITS, opened);

        // v = -c + Σ ε F(r) P(r) + α (b - β) + β a, with the sums α and β, and -β a constant.
        Box::new(move |sums, check| {
            let [alpha, beta] = self.halves(sums).map(|sums| spread(&sums));
            let minus_one = [F::neg(F::element(1))];
            let c = elements::<F>(grid, &parties.shares, code.products(), code.t * code.degree);
            let (mut v, mut negated) = (Secret::zeroed(c.len()), grid.zeroed(1));
            let (a, b) = masks.split_at_mut(count * grid.stride);
            F::add_scaled(grid, &mut v, &minus_one, 1, &c);
            F::add_scaled(grid, &mut negated, &minus_one, 1, &one);
            F::add_products(grid, b, &negated, 1, &beta);
            self.add_inner_products(grid, &mut v, &spread(&weights), &p_at_r);
            self.add_inner_products(grid, &mut v, &alpha, b);
            self.add_inner_products(grid, &mut v, &beta, a);
            pack::<F>(&v, grid.stride, F::BITS, check);
        })
    }
}
