//! Random quadratic systems of `n` equations in `n` unknowns over GF(2) or GF(2^8).
//!
//! The equations are sampled already packed into a few over GF(2^λ):
//! `y_c = Σ_j x_j·(b[j][c] + Σ_k A[j][k][c]·x_k)`, with `k > j` over GF(2) and `k ≥ j` otherwise.
//! The coefficients are the AES-CTR stream of the public seed: for each `j`, `b[j]` and then each
//! `A[j][k]`, each with one element per packed equation. They would take megabytes at the higher
//! levels, so they are made again for each use and never stored.

use alloc::vec;

use mpcith_field::Secret;
use mpcith_field::gf2::{Element, Field};
use mpcith_symmetric::prg::BigEndianStream;
use mpcith_voleith::{Constraints, Values};

use crate::families::vole::{Dimensions, OneWayFunction};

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

    /// The packed left-hand sides.
    fn left_sides(&self, seed: &[u8], bits: &Values, cs: &Constraints) -> Values {
        let (field, size, n) = (cs.field(), cs.field().size(), self.unknowns);
        let x = if self.binary { bits.clone() } else { bits.bytes() };
        let equations = self.len().div_ceil(size);
        let stride = equations * size;

        let mut stream = BigEndianStream::new(field.backend(), seed, (n + 1) * stride);
        let (mut sums, mut linear) = (x.row_sums(n, equations), vec![0; n * stride]);
        // The last packed equation has only as many bits as are left.
        let used = self.len();
        for (j, linear) in linear.chunks_exact_mut(stride).enumerate() {
            let terms = j + usize::from(self.binary)..n;
            let row = stream.next((1 + terms.len()) * stride);
            linear[..used].copy_from_slice(&row[..used]);
            sums.set(j, terms, &row[stride..], used);
        }
        let by_equation = (0..equations).flat_map(|c| (c..n * equations).step_by(equations));
        let brackets = (sums.finish() + cs.encoded_constants(&linear)).select(by_equation);
        (brackets * x.pieces(n, vec![0; equations])).combine(&vec![Element::ONE; n])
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
