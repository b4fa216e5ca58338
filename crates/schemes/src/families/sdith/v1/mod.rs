//! SDitH v1.1, hypercube variant, as its reference code and known answers have it.
//!
//! Names and numbers are the specification's. The known answers depart from its text in most
//! orders and in what is hashed, and each function says where.

pub(super) mod hashes;
mod keys;
mod sampling;
pub(super) mod signature;

use mpcith_hypercube::Cube;

use super::code::Code;

/// D, which is the same in every set.
const DIMENSIONS: usize = 8;

/// A row of parameters.
#[derive(Clone, Copy)]
pub(super) struct V1 {
    pub code: Code,
    /// The bits of a seed.
    pub lambda: usize,
    /// The repetitions.
    pub tau: usize,
}

impl V1 {
    const fn seed_len(&self) -> usize {
        self.lambda / 8
    }

    /// The bytes of a salt, a digest or a commitment.
    const fn digest_len(&self) -> usize {
        2 * self.seed_len()
    }

    const fn cube(&self) -> Cube {
        Cube::binary(DIMENSIONS, self.tau)
    }
}
