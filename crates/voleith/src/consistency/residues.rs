//! The residues of all of FAEST v3's masks at once.

use mpcith_commit::Shape;
use mpcith_field::Secret;
use mpcith_field::bits::array_mut;

use super::crt::MASKS;
use crate::engine::Engine;

/// The masks' part of a stream, as one number with a field of the deepest depth for each mask.
/// The fields are worked on side by side.
#[derive(Clone, Copy)]
pub(super) struct Fields {
    /// The bytes of the stream before them.
    start: usize,
    width: usize,
    /// The lowest bit of each.
    ones: u128,
}

impl Fields {
    pub fn new(engine: &Engine) -> Self {
        let width = engine.shape().depth(0);
        assert!(MASKS * width < 128);
        Self { start: engine.witness_len, width, ones: (0..MASKS).map(|m| 1 << (m * width)).sum() }
    }

    pub fn len(self) -> usize {
        (MASKS * self.width).div_ceil(8)
    }

    /// The low `depth` bits of each field of a stream.
    pub fn read(self, stream: &[u8], depth: usize) -> u128 {
        let mut bytes = [0; 16];
        bytes[..self.len()].copy_from_slice(&stream[self.start..][..self.len()]);
        u128::from_le_bytes(bytes) & ((self.ones << depth) - self.ones)
    }

    /// Each field times `x`, modulo a polynomial of degree `depth`.
    pub fn times_x(self, fields: u128, depth: usize, modulus: u32) -> u128 {
        let overflow = fields >> (depth - 1) & self.ones;
        let reduction = overflow.wrapping_mul(u128::from(modulus ^ 1 << depth));
        (fields ^ overflow << (depth - 1)) << 1 ^ reduction
    }

    /// For each mask, a string of λ bits with its field of each vector, one after another.
    pub fn residues(self, shape: Shape, of_vector: impl Fn(usize) -> u128) -> Secret {
        let mut strings = Secret::zeroed(MASKS * shape.seed_len + 3);
        for t in 0..shape.vectors {
            let (fields, at) = (of_vector(t), shape.bits_before(t));
            for m in 0..MASKS {
                let residue = (fields >> (m * self.width)) as u32 & ((1 << self.width) - 1);
                let word = array_mut(&mut strings, m * shape.seed_len + at / 8);
                *word = (u32::from_le_bytes(*word) | residue << (at % 8)).to_le_bytes();
            }
        }
        strings.truncate(MASKS * shape.seed_len);
        strings
    }
}
