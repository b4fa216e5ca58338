//! The parameters of a set, and the lengths that follow from them. Lengths are in bytes.

use mpcith_commit::Shape;
use mpcith_symmetric::rijndael::BlockCipher;

/// `d`: the digits of a position, and so the degree of the proof.
pub(super) const DEGREE: usize = 4;

/// The base in which a position is written. Only the last digit may have fewer values.
pub(super) const BASE: usize = 4;

/// `⌈(n - k) / λ⌉`: the field elements that hold a column of `H`.
pub(super) const COLUMN_ELEMENTS: usize = 4;

/// A regular syndrome decoding problem: to find `x` with `H·x = y`, where `x` has `w` chunks of
/// equal length, and one bit set in each.
#[derive(Clone, Copy)]
pub(crate) struct Problem {
    pub lambda: usize,
    /// The columns of `H`.
    pub n: usize,
    /// Its rows: `n - k`.
    pub r: usize,
    pub w: usize,
    /// `μ_j`: the values that each digit of a position can take, the lowest digit first.
    pub arities: [usize; DEGREE],
}

/// Which primitive the proof of work calls.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Grinding {
    Hash,
    Cipher,
}

/// One row of parameters.
#[derive(Clone, Copy)]
pub(crate) struct Set {
    pub problem: Problem,
    /// A vector has `2^κ` leaves.
    pub kappa: usize,
    /// The number of vectors.
    pub tau: usize,
    /// The bits of the proof of work.
    pub w_pow: usize,
    /// The most nodes of an opening.
    pub t_open: usize,
    pub grinding: Grinding,
}

impl Problem {
    /// The columns of a chunk.
    pub const fn m(&self) -> usize {
        self.n / self.w
    }

    /// A seed, a salt or a field element.
    pub const fn seed_len(&self) -> usize {
        self.lambda / 8
    }

    /// A column of `H`, or `y`.
    pub const fn column_len(&self) -> usize {
        self.r / 8
    }

    pub const fn public_key_len(&self) -> usize {
        self.seed_len() + self.column_len()
    }

    /// The first witness bit of a digit of a chunk's position. A digit has one bit fewer than values.
    pub const fn first_bit(&self, chunk: usize, digit: usize) -> usize {
        let bits_of_chunk = (DEGREE - 1) * (BASE - 1) + self.arities[DEGREE - 1] - 1;
        chunk * bits_of_chunk + digit * (BASE - 1)
    }

    /// `|wit|`.
    pub const fn witness_bits(&self) -> usize {
        self.first_bit(self.w, 0)
    }

    pub const fn witness_len(&self) -> usize {
        self.witness_bits().div_ceil(8)
    }

    /// The bits of a witness's last byte that are past its end.
    pub const fn spare_bits(&self) -> u8 {
        !(0xff >> (8 * self.witness_len() - self.witness_bits()))
    }

    /// The `λ + B` bits of the consistency check.
    pub const fn check_len(&self) -> usize {
        self.seed_len() + 2
    }

    /// A leaf's stream, which masks the check, the witness and then the proof's polynomial.
    pub const fn stream_len(&self) -> usize {
        self.check_len() + self.witness_len() + (DEGREE - 1) * self.seed_len()
    }

    /// Enc of Table 1, whose blocks are never cut.
    pub const fn cipher(&self) -> BlockCipher {
        if self.lambda == 128 { BlockCipher::Aes } else { BlockCipher::Rijndael256 }
    }
}

impl Set {
    pub const fn shape(&self) -> Shape {
        Shape::of_row(self.problem.seed_len(), self.tau, self.tau * self.kappa)
    }
}
