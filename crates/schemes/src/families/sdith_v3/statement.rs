//! What a signature proves, as one constraint of degree 4: PIOP.Prover.Run and PIOP.Verifier.Run
//! (Algorithms 19 and 20), without their masks.
//!
//! The text keeps a committed value in the constant term of a polynomial in `X`. The engine keeps it
//! in the top coefficient. So its variable `Y` is `1/X`, its Δ is the text's `Δ_inv`, and `α_t` is
//! the coefficient of `Y^(4 - t)`.

use alloc::{vec, vec::Vec};

use mpcith_commit::Threads;
use mpcith_field::Secret;
use mpcith_field::gf2::{Element, Field};
use mpcith_symmetric::keccak::SingleReader;
use mpcith_voleith::quicksilver::Batched;
use mpcith_voleith::{Party, Values};

use super::matrix::{Matrix, stride};
use super::multiplexer::{Inputs, Multiplexer};
use super::parameters::{DEGREE, Problem};

/// An instance `(H, y)`, with the challenge that batches its constraints.
pub(super) struct Statement<'a> {
    problem: &'a Problem,
    field: Field,
    h: Matrix,
    y: &'a [u8],
    /// The weights of the elements of a column.
    gamma: Vec<u8>,
    /// The weights of the chunks' unitary checks.
    gamma_prime: Vec<Element>,
}

impl<'a> Statement<'a> {
    /// ExpandH and ExpandBatchingChallenge (section 3.2.2).
    pub fn expand(
        problem: &'a Problem,
        field: Field,
        public_key: &'a [u8],
        mut xof: SingleReader,
    ) -> Self {
        let (seed_pk, y) = public_key.split_at(problem.seed_len());
        let mut gamma = vec![0; stride(problem) + problem.w * field.size()];
        xof.read(&mut gamma);
        let rest = gamma.split_off(stride(problem));
        let gamma_prime =
            rest.chunks_exact(field.size()).map(|bytes| field.decode(bytes)).collect();
        let h = Matrix::new(problem, field.backend(), seed_pk);
        Self { problem, field, h, y, gamma, gamma_prime }
    }

    /// `y^[γ] + Σ_i (MuxTree_i + γ'_i·UnitaryCheck_i)`, which is zero if each chunk of the witness
    /// names one column, and those columns add up to `y`. The prover's values are that witness.
    pub fn batch(&self, party: Party, witness: &Values, threads: Threads) -> Batched {
        let mut y = self.y.to_vec();
        y.resize(self.gamma.len(), 0);
        let y_gamma = self.field.dot(&self.gamma, &y, self.field.size());
        let checks = self.unitary_checks(witness).combine(&self.gamma_prime);
        let Batched(mut sum) = Batched::of_sum(&checks, y_gamma, DEGREE);

        let shares = threads.map(threads.count(), |thread| {
            let (mut multiplexer, mut share) =
                (self.multiplexer(party, witness), Secret::zeroed(sum.len()));
            for chunk in (thread..self.problem.w).step_by(threads.count()) {
                multiplexer.add_chunk(chunk, &mut share);
            }
            share
        });
        for share in shares {
            sum.iter_mut().zip(share.iter()).for_each(|(sum, &term)| *sum += term);
        }
        Batched(sum)
    }

    pub fn multiplexer<'b>(&'b self, party: Party<'b>, witness: &'b Values) -> Multiplexer<'b> {
        let Self { problem, field, ref h, ref gamma, .. } = *self;
        Multiplexer::new(Inputs { problem, field, h, gamma, party, tags: witness.tags() })
    }

    /// UnitaryCheck (Algorithms 15 and 16) of each digit `j` times `ξ^(32·j)`, summed for each chunk.
    ///
    /// In `sum_1·sum_2`, the product of any two bits of a digit has a power of `ξ` to itself.
    /// `sum_3` takes away the squares. What is left is zero exactly if at most one bit is set.
    pub fn unitary_checks(&self, witness: &Values) -> Values {
        let xi = |power: usize| self.field.decode(&(1_u128 << power).to_le_bytes());
        let of_digit = |(j, arity): (usize, usize)| {
            let starts = (0..self.problem.w).map(|chunk| self.problem.first_bit(chunk, j));
            let bits = witness.pieces(arity - 1, starts);
            let sum = |terms: usize, first: usize, step: usize| {
                let mut weights = vec![Element::ZERO; arity - 1];
                (0..terms).for_each(|k| weights[k] = xi(first + step * k));
                bits.combine(&weights)
            };
            sum(arity - 1, 32 * j, 1) * sum(arity - 2, 0, arity - 1) + sum(arity - 2, 32 * j, arity)
        };
        let checks = self.problem.arities.into_iter().enumerate().map(of_digit);
        checks.reduce(|sum, check| sum + check).expect("a position has digits")
    }
}
