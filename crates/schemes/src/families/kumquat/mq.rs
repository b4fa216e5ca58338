//! Random quadratic systems of `n` equations in `n` unknowns over GF(2) or GF(2^8): the function of
//! "One Tree to Rule Them All", §2.1.2, with the proof of §4.2.
//!
//! §4.2.1 packs as many equations as fit into one over GF(2^λ). They are sampled already packed:
//! `y_c = Σ_j x_j·(b[j][c] + Σ_k A[j][k][c]·x_k)`, with `k > j` over GF(2) and `k ≥ j` otherwise.
//! The coefficients are the AES-CTR stream of the public seed: for each `j`, `b[j]` and then each
//! `A[j][k]`, each with one element per packed equation. They would take megabytes at the higher
//! levels, so they are made again for each use and never stored.

use alloc::vec;

use mpcith_field::Secret;
use mpcith_field::gf2::{Element, Field};
use mpcith_symmetric::prg::BigEndianStream;
use mpcith_voleith::{Constraints, Values};

use crate::families::faest::{Dimensions, OneWayFunction};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Mq {
    lambda: usize,
    unknowns: usize,
    binary: bool,
}

impl Mq {
    pub const fn gf2(lambda: usize, unknowns: usize) -> Self {
        Self { lambda, unknowns, binary: true }
    }

    pub const fn gf256(lambda: usize, unknowns: usize) -> Self {
        Self { lambda, unknowns, binary: false }
    }

    /// The bytes of the unknowns, and of the right-hand sides.
    fn len(&self) -> usize {
        if self.binary { self.unknowns / 8 } else { self.unknowns }
    }

    /// `Σ_j x_j·bracket[j][c]` for each packed equation `c`. Only these `n` products for each are of
    /// two commitments.
    fn left_sides(&self, seed: &[u8], bits: &Values, cs: &Constraints) -> Values {
        let (n, equations) = (self.unknowns, self.packed_equations(cs.field()));
        let x = if self.binary { bits.clone() } else { bits.bytes() };

        let by_equation = (0..equations).flat_map(|c| (c..n * equations).step_by(equations));
        let brackets = self.brackets(seed, &x, cs).select(by_equation);
        let x_for_each_equation = x.pieces(n, vec![0; equations]);
        (brackets * x_for_each_equation).combine(&vec![Element::ONE; n])
    }

    /// `b[j][c] + Σ_k A[j][k][c]·x_k`, for each `j` and within that each `c`, as the stream has them.
    fn brackets(&self, seed: &[u8], x: &Values, cs: &Constraints) -> Values {
        let (field, n) = (cs.field(), self.unknowns);
        let equations = self.packed_equations(field);
        // The bytes of one coefficient of all equations, and those that count: the last packed
        // equation has only as many as are left.
        let (stride, used) = (equations * field.size(), self.len());

        let mut stream = BigEndianStream::new(field.backend(), seed, (n + 1) * stride);
        let (mut a_times_x, mut b) = (x.row_sums(n, equations), vec![0; n * stride]);
        for (j, b_j) in b.chunks_exact_mut(stride).enumerate() {
            // `A` is upper triangular. Over GF(2), `x_j² = x_j`, so `b` does for its diagonal.
            let columns = j + usize::from(self.binary)..n;
            let row = stream.next((1 + columns.len()) * stride);
            b_j[..used].copy_from_slice(&row[..used]);
            a_times_x.set(j, columns, &row[stride..], used);
        }
        a_times_x.finish() + cs.encoded_constants(&b)
    }

    fn packed_equations(&self, field: Field) -> usize {
        self.len().div_ceil(field.size())
    }
}

impl OneWayFunction for Mq {
    fn dimensions(&self) -> Dimensions {
        let len = self.len();
        Dimensions { input: self.lambda / 8, key: len, output: len, witness: len, degree: 2 }
    }

    fn evaluate(&self, field: Field, seed: &[u8], key: &[u8], output: &mut [u8]) -> Option<Secret> {
        let (bits, cs) = Constraints::plain(field, key);
        output.copy_from_slice(&self.left_sides(seed, &bits, &cs).plain_encodings()[..key.len()]);
        Some(key.into())
    }

    fn constrain(&self, seed: &[u8], output: &[u8], witness: &Values, cs: &mut Constraints) {
        let field = cs.field();
        let right_sides =
            cs.constants(output.chunks(field.size()).map(|bytes| field.decode(bytes)));
        cs.require_zero("equation", &(self.left_sides(seed, witness, cs) + right_sides));
    }
}
