//! The MPC protocol: that `E = M_0 + Σ α_j M_j` has `E_L = E_R K`, and so rank at most r, checked
//! from the left by a random s × n matrix R (Fig. 1 of the paper).

use alloc::{boxed::Box, vec};
use core::ops::Range;

use mpcith_field::bits::xor_into;
use mpcith_field::small::Grid;
use mpcith_field::small::gf16::{Multiplier, Shape, add_product};
use mpcith_field::{Backend, Secret};
use mpcith_hypercube::{Group, Layout, Parties, Protocol, SecondPhase};

/// A combination of `k` matrices of `n × n` entries, added to one more, has rank `r`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Problem {
    pub n: usize,
    pub k: usize,
    pub r: usize,
    pub seed_len: usize,
}

/// The sizes of all matrices, under the specification's names.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shapes {
    /// Each `M_j`, and E.
    pub m: Shape,
    pub e_right: Shape,
    pub alpha: Shape,
    pub k: Shape,
    pub r: Shape,
    /// A, and S.
    pub a: Shape,
    /// C, and V.
    pub c: Shape,
}

impl Shapes {
    pub const fn new(Problem { n, k, r, .. }: Problem, s: usize) -> Self {
        Self {
            m: Shape::new(n, n),
            e_right: Shape::new(n, r),
            alpha: Shape::new(k, 1),
            k: Shape::new(r, n - r),
            r: Shape::new(s, n),
            a: Shape::new(s, r),
            c: Shape::new(s, n - r),
        }
    }

    /// The matrices of `aux`, in its order.
    pub const fn aux(&self) -> [Shape; 3] {
        [self.alpha, self.k, self.c]
    }

    /// Where a share has A, α, C and K.
    pub fn share(&self) -> [Range<usize>; 4] {
        let mut end = 0;
        [self.a, self.alpha, self.c, self.k].map(|shape| {
            end += shape.bytes();
            end - shape.bytes()..end
        })
    }

    fn layout(&self) -> Layout {
        let [_, alpha, c, k] = self.share();
        let mask = |shape: Shape| {
            let mut mask = vec![0xff; shape.bytes()];
            shape.clear_padding(&mut mask, 1);
            mask
        };
        Layout {
            group: Group::Xor,
            share: k.end,
            corrected: vec![alpha, k, c],
            aux_mask: self.aux().map(mask).concat(),
            challenge: self.r.bytes(),
            opened_mask: mask(self.a),
            check: self.c.bytes(),
        }
    }
}

/// `M_1, ..., M_k`, each a column of one matrix.
pub(super) struct Span {
    shapes: Shapes,
    columns: Multiplier,
}

impl Span {
    pub fn new(shapes: Shapes, matrices: &[u8]) -> Self {
        let shape = Shape::new(2 * shapes.m.bytes(), shapes.alpha.rows);
        Self { shapes, columns: Multiplier::new(shape, matrices) }
    }

    /// `M_0 = [E_R K | E_R] + Σ α_j M_j`, for `α ‖ K ‖ E_R` with no padding set.
    pub fn offset(&self, backend: Backend, secret: &[u8]) -> Secret {
        let (Self { shapes, columns }, grid) = (self, Grid::new(backend, 1));
        let (alpha, rest) = secret.split_at(shapes.alpha.bytes());
        let (k, e_right) = rest.split_at(shapes.k.bytes());
        let mut rows = grid.zeroed(shapes.m.bytes());
        columns.add_times(grid, 0..1, &mut rows, &grid.spread(alpha, alpha.len(), 1));
        let mut offset = grid.gather(&rows, shapes.m.bytes(), 1);
        let (left, right) = offset.split_at_mut(shapes.m.bytes() - e_right.len());
        add_product(left, shapes.e_right, e_right, k);
        xor_into(right, e_right);
        shapes.m.clear_padding(&mut offset, 1);
        offset
    }
}

/// The witness is `α ‖ K`.
pub(super) struct Statement {
    layout: Layout,
    span: Span,
    offset: Multiplier,
}

impl Statement {
    pub fn new(span: Span, offset: &[u8]) -> Self {
        let offset = Multiplier::new(Shape::new(2 * offset.len(), 1), offset);
        Self { layout: span.shapes.layout(), span, offset }
    }
}

/// In the lanes of each repetition, adds its own matrix of `shape` times `input` to `out`.
fn add_each_times(parties: &Parties, shape: Shape, matrices: &[u8], out: &mut [u8], input: &[u8]) {
    for (n, matrix) in matrices.chunks_exact(shape.bytes()).enumerate() {
        let lanes = n * parties.per_repetition..(n + 1) * parties.per_repetition;
        Multiplier::new(shape, matrix).add_times(parties.grid, lanes, out, input);
    }
}

impl Protocol for Statement {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The witness, and `C = A K`.
    fn complete(&self, _: Backend, witness: &[u8], sums: &mut [u8], stride: usize) {
        let (shapes, [_, alpha, c, k]) = (&self.span.shapes, self.span.shapes.share());
        let (secret_alpha, secret_k) = witness.split_at(alpha.len());
        for sum in sums.chunks_exact_mut(stride) {
            sum[alpha.clone()].copy_from_slice(secret_alpha);
            sum[k.clone()].copy_from_slice(secret_k);
            let (a, product) = sum[..c.end].split_at_mut(c.start);
            product.fill(0);
            add_product(product, shapes.a, &a[..shapes.a.bytes()], secret_k);
        }
    }

    /// `S = R E_R + A`, and then `V = S K + R E_L + C` with the sum S.
    fn run<'a>(&'a self, parties: Parties<'a>, opened: &mut [u8]) -> SecondPhase<'a> {
        let (Span { shapes, columns }, grid) = (&self.span, parties.grid);
        let [a, alpha, c, k] = shapes.share().map(|part| grid.rows(part));
        let mut e = grid.zeroed(shapes.m.bytes());
        columns.add_times(grid, 0..grid.lanes, &mut e, &parties.shares[alpha]);
        self.offset.add_times(grid, 0..grid.lanes, &mut e, &parties.one);

        // R E + [C | A].
        let mut masked = Secret::concat(&[&parties.shares[c.clone()], &parties.shares[a]]);
        add_each_times(&parties, shapes.r, parties.challenges, &mut masked, &e);
        shapes.r.clear_padding(&mut masked, grid.stride);
        opened.copy_from_slice(&masked[c.len()..]);
        Box::new(move |sums, check| {
            check.copy_from_slice(&masked[..c.len()]);
            add_each_times(&parties, shapes.a, sums, check, &parties.shares[k]);
        })
    }
}
