//! The shape of a proof, and the security that follows from it.

use mpcith_commit::{Hidden, Shape};
use mpcith_symmetric::keccak::SingleReader;

/// τ repetitions of a hypercube with N^D leaves. Digit `k` of a leaf's index in base N, counted
/// from the lowest, is its main party along axis `k`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cube {
    /// log2 of N.
    pub side_bits: usize,
    /// D.
    pub dimensions: usize,
    /// τ.
    pub repetitions: usize,
}

impl Cube {
    /// N = 2, which needs the fewest executions for its leaves.
    pub const fn binary(dimensions: usize, repetitions: usize) -> Self {
        Self { side_bits: 1, dimensions, repetitions }
    }

    /// D = 1: each of `2^depth` leaves is a party.
    pub const fn flat(depth: usize, repetitions: usize) -> Self {
        Self { side_bits: depth, dimensions: 1, repetitions }
    }

    /// N.
    pub const fn side(self) -> usize {
        1 << self.side_bits
    }

    /// log2 of the number of leaves.
    pub const fn depth(self) -> usize {
        self.side_bits * self.dimensions
    }

    pub const fn leaves(self) -> usize {
        1 << self.depth()
    }

    pub const fn last_leaf(self) -> u32 {
        self.leaves() as u32 - 1
    }

    pub const fn shape(self, seed_len: usize) -> Shape {
        Shape::of_row(seed_len, self.repetitions, self.repetitions * self.depth())
    }

    /// The shares that the protocol runs on in a repetition: the sum of all known leaves, then all
    /// but one main party of each axis. The broadcast of that one follows from the rest.
    pub(crate) const fn executions(self) -> usize {
        1 + self.dimensions * (self.side() - 1)
    }

    /// The main party of `leaf` along `axis`.
    pub(crate) fn party(self, leaf: u32, axis: usize) -> usize {
        (leaf as usize >> (axis * self.side_bits)) % self.side()
    }

    /// Which execution along `axis` holds `leaf`, when the parties of `skipped` are left out.
    pub(crate) fn execution(self, leaf: u32, axis: usize, skipped: u32) -> Option<usize> {
        let (party, skipped) = (self.party(leaf, axis), self.party(skipped, axis));
        (party != skipped).then(|| axis * (self.side() - 1) + party + usize::from(party < skipped))
    }

    /// A leaf for each repetition, from little-endian words of `word_len` bytes, from 4 to 8.
    pub fn draw_leaves(self, mut stream: SingleReader, word_len: usize) -> Hidden {
        let draw = |_| {
            let mut word = [0; 8];
            stream.read(&mut word[..word_len]);
            u64::from_le_bytes(word) as u32 & self.last_leaf()
        };
        (0..self.repetitions).map(draw).collect()
    }

    /// The chance that a prover with no witness passes one repetition (the paper's Lemma 4).
    pub fn soundness_error(self, false_positive: f64) -> f64 {
        false_positive + (1.0 - false_positive) / power(2.0, self.depth())
    }

    /// This cube with the fewest repetitions that hold an interactive prover to `2^-bits`, as the
    /// paper's section 5.1 counts them: to within a hundredth of a bit.
    pub fn interactive(self, false_positive: f64, bits: usize) -> Self {
        let (error, mut odds) = (self.soundness_error(false_positive), power(2.0, bits));
        let mut repetitions = 0;
        while odds > 1.007 {
            (odds, repetitions) = (odds * error, repetitions + 1);
        }
        Self { repetitions, ..self }
    }

    /// The hash calls of the best known forgery, that of Kales and Zaverucha (the paper's equation
    /// 17): grind the first challenge until some repetitions are false positives, then the second.
    /// Costs beyond 2^1023 come out infinite.
    pub fn forgery_cost(self, false_positive: f64) -> f64 {
        let tau = self.repetitions;
        let (mut cheapest, mut at_least, mut ways) = (f64::INFINITY, 0.0, 1.0);
        for lucky in (0..=tau).rev() {
            let rest = tau - lucky;
            at_least += ways * power(false_positive, lucky) * power(1.0 - false_positive, rest);
            cheapest = cheapest.min(1.0 / at_least + power(2.0, self.depth() * rest));
            ways *= lucky as f64 / (rest + 1) as f64;
        }
        cheapest
    }
}

/// `core` has no `powi`.
pub(crate) fn power(base: f64, exponent: usize) -> f64 {
    (0..usize::BITS - exponent.leading_zeros())
        .rev()
        .fold(1.0, |power, bit| power * power * if exponent >> bit & 1 == 1 { base } else { 1.0 })
}
