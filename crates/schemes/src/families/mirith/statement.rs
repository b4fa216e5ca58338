//! The MPC protocol: that `E = M_0 + Σ α_j M_j` has `E_L = E_R K`, and so rank at most r, checked
//! from the left by a random s × n matrix R (MiRitH v1.1, Fig. 2). The text calls E `M_α`. Its
//! minus signs are plus signs in GF(16).

use alloc::boxed::Box;

use mpcith_field::bits::xor_into;
use mpcith_field::small::Grid;
use mpcith_field::small::gf16::{Multiplier, Shape, add_product};
use mpcith_field::{Backend, Secret};
use mpcith_hypercube::{LaneProtocol, Parties, SecondPhase, Sharing, Witness};

use super::parameters::{Shapes, ShareParts};

/// What PRG_matricesSK gives, with no padding set.
#[derive(Clone, Copy)]
pub(super) struct Solution<'a> {
    pub alpha: &'a [u8],
    pub k: &'a [u8],
    pub e_right: &'a [u8],
}

impl Solution<'_> {
    /// `α ‖ K`.
    pub fn witness(self) -> Witness {
        Witness::new(Secret::concat(&[self.alpha, self.k]))
    }
}

/// `M_1, ..., M_k`, each a column of one matrix.
pub(super) struct Span {
    shapes: Shapes,
    columns: Multiplier,
}

impl Span {
    /// `read` gives the next bytes of the matrices.
    pub fn new(shapes: Shapes, read: impl FnMut(&mut [u8])) -> Self {
        let shape = Shape::new(2 * shapes.m.bytes(), shapes.alpha.rows);
        Self { shapes, columns: Multiplier::streamed(shape, read) }
    }

    /// `M_0 = [E_R K | E_R] + Σ α_j M_j`: steps 4 and 5 of KeyGen (v1.1, Fig. 4).
    pub fn m_0(&self, backend: Backend, Solution { alpha, k, e_right }: Solution) -> Secret {
        let (Self { shapes, columns }, grid) = (self, Grid::new(backend, 1));
        let mut rows = grid.zeroed(shapes.m.bytes());
        columns.add_times(grid, 0..1, &mut rows, &grid.spread(alpha, alpha.len(), 1));
        let mut m_0 = grid.gather(&rows, shapes.m.bytes(), 1);
        let (left, right) = m_0.split_at_mut(shapes.m.bytes() - e_right.len());
        add_product(left, shapes.e_right, e_right, k);
        xor_into(right, e_right);
        shapes.m.clear_padding(&mut m_0, 1);
        m_0
    }
}

/// That the MinRank instance `M_0, ..., M_k` has a solution.
pub(super) struct Statement {
    sharing: Sharing,
    span: Span,
    m_0: Multiplier,
}

impl Statement {
    pub fn new(span: Span, m_0: &[u8]) -> Self {
        let m_0 = Multiplier::new(Shape::new(2 * m_0.len(), 1), m_0);
        Self { sharing: span.shapes.sharing(), span, m_0 }
    }
}

/// In the lanes of each repetition, adds its own matrix of `shape` times `input` to `out`.
fn add_each_times(parties: &Parties, shape: Shape, matrices: &[u8], out: &mut [u8], input: &[u8]) {
    for (n, matrix) in matrices.chunks_exact(shape.bytes()).enumerate() {
        let lanes = n * parties.per_repetition..(n + 1) * parties.per_repetition;
        Multiplier::new(shape, matrix).add_times(parties.grid, lanes, out, input);
    }
}

impl LaneProtocol for Statement {
    fn sharing(&self) -> &Sharing {
        &self.sharing
    }

    /// α, K and `C = A K`, which the last leaf makes the shares add up to (Fig. 5, steps 5 and 6).
    fn complete(&self, _: Backend, witness: &Witness, sums: &mut [u8], stride: usize) {
        let shapes = &self.span.shapes;
        let ShareParts { alpha, c, k, .. } = shapes.share();
        let (secret_alpha, secret_k) = witness.split_at(alpha.len());
        for sum in sums.chunks_exact_mut(stride) {
            sum[alpha.clone()].copy_from_slice(secret_alpha);
            sum[k.clone()].copy_from_slice(secret_k);
            let (a, product) = sum[..c.end].split_at_mut(c.start);
            product.fill(0);
            add_product(product, shapes.a, &a[..shapes.a.bytes()], secret_k);
        }
    }

    /// The protocol Π_s (v1.1, Fig. 2). The engine takes the steps that draw R and open S and V.
    ///
    /// Steps 3 and 5 multiply R by the right and the left of E. Matrices go by columns, so we get
    /// both from one product: `R E + [C | A] = [R E_L + C | S]`.
    fn run<'a>(&'a self, parties: Parties<'a>, opened: &mut [u8]) -> SecondPhase<'a> {
        let (Span { shapes, columns }, grid) = (&self.span, parties.grid);
        let ShareParts { a, alpha, c, k } = shapes.share();
        let [a, alpha, c, k] = [a, alpha, c, k].map(|part| grid.rows(part));

        // Step 1. M_0 is a constant, which only some parties add.
        let mut e = grid.zeroed(shapes.m.bytes());
        columns.add_times(grid, 0..grid.lanes, &mut e, &parties.shares.rows()[alpha]);
        self.m_0.add_times(grid, 0..grid.lanes, &mut e, &parties.one);

        // Step 3: `S = R E_R + A`.
        let left_len = c.len();
        let mut product = Secret::concat(&[&parties.shares.rows()[c], &parties.shares.rows()[a]]);
        add_each_times(&parties, shapes.r, parties.challenges, &mut product, &e);
        shapes.r.clear_padding(&mut product, grid.stride);
        opened.copy_from_slice(&product[left_len..]);

        // Step 5: `V = S K + R E_L + C`, with the S that was opened.
        Box::new(move |opened_s, v| {
            v.copy_from_slice(&product[..left_len]);
            add_each_times(&parties, shapes.a, opened_s, v, &parties.shares.rows()[k]);
        })
    }
}
