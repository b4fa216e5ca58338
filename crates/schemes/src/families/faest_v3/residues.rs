//! The residues of all of FAEST v3's masks at once.

use mpcith_commit::Shape;
use mpcith_field::Secret;
use mpcith_field::bits::array_mut;

use crate::families::faest::consistency::Setting;

/// Six masks for QuickSilver of degree 7, then one for each output of the consistency check.
pub(super) const MASKS: usize = 10;

/// The masks' rows, which follow the witness's in every stream.
///
/// Each mask has as many as the deepest vector's depth, and a shallower vector leaves the last one
/// unused. A stream's rows for all masks fit one `u128`, with a *slot* for each mask that holds a
/// polynomial over GF(2). The slots are worked on side by side.
#[derive(Clone, Copy)]
pub(super) struct MaskRows {
    /// The bytes of a stream before them.
    start: usize,
    slot_bits: usize,
    /// The lowest bit of each slot.
    ones: u128,
}

impl MaskRows {
    pub fn new(setting: Setting) -> Self {
        let slot_bits = setting.shape.depth(0);
        assert!(MASKS * slot_bits < 128);
        let ones = (0..MASKS).map(|m| 1 << (m * slot_bits)).sum();
        Self { start: setting.witness_len, slot_bits, ones }
    }

    /// Their bytes.
    pub fn len(self) -> usize {
        (MASKS * self.slot_bits).div_ceil(8)
    }

    /// The low `depth` bits of each slot of a column.
    pub fn read(self, column: &[u8], depth: usize) -> u128 {
        let mut bytes = [0; 16];
        bytes[..self.len()].copy_from_slice(&column[self.start..][..self.len()]);
        u128::from_le_bytes(bytes) & ((self.ones << depth) - self.ones)
    }

    /// Each slot times `X`, modulo a polynomial of degree `depth`.
    pub fn times_x(self, slots: u128, depth: usize, modulus: u32) -> u128 {
        let overflow = slots >> (depth - 1) & self.ones;
        let reduction = overflow.wrapping_mul(u128::from(modulus ^ 1 << depth));
        (slots ^ overflow << (depth - 1)) << 1 ^ reduction
    }

    /// For each mask, a string of λ bits with its slot of each vector, one after another.
    pub fn residues(self, shape: Shape, of_vector: impl Fn(usize) -> u128) -> Secret {
        // Three spare bytes let the last residue be written as a whole word.
        let mut strings = Secret::zeroed(MASKS * shape.seed_len() + 3);
        for t in 0..shape.vectors() {
            let (slots, at) = (of_vector(t), shape.bits_before(t));
            for m in 0..MASKS {
                let residue = (slots >> (m * self.slot_bits)) as u32 & ((1 << self.slot_bits) - 1);
                let word = array_mut(&mut strings, m * shape.seed_len() + at / 8);
                *word = (u32::from_le_bytes(*word) | residue << (at % 8)).to_le_bytes();
            }
        }
        strings.truncate(MASKS * shape.seed_len());
        strings
    }
}
