//! The secret positions, and the witness that spells them. No branch or address depends on either.

use mpcith_field::bits::{array, bit};
use mpcith_field::{Backend, Secret, ct};
use mpcith_symmetric::prg::LittleEndianStream;
use mpcith_voleith::messages::Witness;
use subtle::{Choice, ConstantTimeEq, ConstantTimeLess};

use super::parameters::{BASE, Problem};

/// For each chunk of `x`, the place of its one bit that is set.
pub(super) struct Positions(pub Secret<u32>);

impl Positions {
    /// ExpandWitness (Algorithm 1), lines 1 and 2.
    pub fn expand(problem: &Problem, backend: Backend, seed_sk: &[u8]) -> Self {
        let stream = LittleEndianStream::new(backend, problem.cipher(), seed_sk);
        let mut block = Secret::zeroed(problem.cipher().block_len());
        let per_block = block.len() / 4;
        let words = (0_usize..).map(|n| {
            if n.is_multiple_of(per_block) {
                stream.fill(&((n / per_block) as u64).to_le_bytes(), &mut block);
            }
            u32::from_le_bytes(*array(&block, 4 * (n % per_block)))
        });
        Self::sample(problem, words)
    }

    /// SampleIntegers: the remainders modulo `m` of the first `w` words that do not bias them.
    pub fn sample(problem: &Problem, words: impl Iterator<Item = u32>) -> Self {
        let m = problem.m() as u64;
        let (limit, reciprocal) = ((1 << 32) / m * m, u64::MAX / m + 1);
        let is_fair = |word: &u64| bool::from(word.ct_lt(&limit));
        let fair = words.map(u64::from).filter(|word| {
            ct::declassify(is_fair(word), "a word that is skipped says nothing of the others")
        });
        let mut positions = Secret::zeroed(problem.w);
        for (position, word) in positions.iter_mut().zip(fair) {
            // A division's time may depend on its operands, so this takes the fractional part of
            // `word / m` in fixed point, and multiplies it by `m`.
            let fraction = u128::from(word.wrapping_mul(reciprocal));
            *position = (fraction.wrapping_mul(m.into()) >> 64) as u32;
        }
        Self(positions)
    }

    /// ExpandWitness, lines 6 to 11: a digit `t` sets bit `t - 1` of its own, and zero sets none.
    /// The text drops the last coordinate of the unit vector, but its multiplexer needs this.
    pub fn to_witness(&self, problem: &Problem) -> Witness {
        let mut witness = Secret::<u8>::zeroed(problem.witness_len());
        for (chunk, position) in self.0.iter().enumerate() {
            for (shift, t, index) in bits_of_chunk(problem, chunk) {
                let digit = position >> shift & (BASE as u32 - 1);
                witness[index / 8] |= digit.ct_eq(&t).unwrap_u8() << (index % 8);
            }
        }
        Witness(witness)
    }

    /// The positions of a witness, and whether it is the one witness of positions that are all below
    /// `m`.
    pub fn from_witness(problem: &Problem, witness: &Witness) -> (Self, Choice) {
        let (mut positions, mut in_range) = (Secret::<u32>::zeroed(problem.w), Choice::from(1));
        for (chunk, position) in positions.iter_mut().enumerate() {
            for (shift, t, index) in bits_of_chunk(problem, chunk) {
                *position |= (t & ct::mask(bit(&witness.0, index)) as u32) << shift;
            }
            in_range &= position.ct_lt(&(problem.m() as u32));
        }
        let positions = Self(positions);
        let is_canonical = positions.to_witness(problem).0.ct_eq(&witness.0);
        (positions, in_range & is_canonical)
    }
}

/// For each witness bit of a chunk: where in a position its digit starts, the value of that digit
/// that sets it, and its index in the witness.
fn bits_of_chunk(problem: &Problem, chunk: usize) -> impl Iterator<Item = (u32, u32, usize)> {
    problem.arities.into_iter().enumerate().flat_map(move |(digit, arity)| {
        let (shift, first) = (digit as u32 * BASE.ilog2(), problem.first_bit(chunk, digit));
        (1..arity).map(move |t| (shift, t as u32, first + t - 1))
    })
}
