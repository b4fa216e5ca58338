//! Committed bytes, seen through several maps at once.
//!
//! The specifications work on committed bits, and combine them into bytes at each S-box. Every map
//! between two S-boxes is linear over GF(2), so we may combine first and get the same tags from an
//! eighth of the data. A byte `x` has *forward* views, its conjugates `x^(2^j)`, and *backward*
//! views, the conjugates of its image under the inverse of the S-box's linear layer. A list of
//! bytes holds all views of one byte, then all of the next.

use alloc::vec::Vec;

use mpcith_field::gf8;
use mpcith_symmetric::rijndael::shift_rows_source;
use mpcith_voleith::{Constraints, Values};

/// The constant of the S-box's affine map.
pub(super) const AFFINE_CONSTANT: u8 = 0x63;
/// Its powers 0 to 3 are FAEST v2's basis of GF(16).
pub(super) const BETA: u8 = 0x50;

/// The conjugates of every byte. Index it with public bytes only.
pub(super) static CONJUGATES: [[u8; 8]; 256] = {
    let (mut table, mut n) = ([[0; 8]; 256], 0);
    while n < 8 * 256 {
        table[n / 8][n % 8] = gf8::frobenius((n / 8) as u8, n % 8);
        n += 1;
    }
    table
};

/// The first so many views of each kind.
#[derive(Clone, Copy)]
pub(super) struct Views {
    pub forward: usize,
    pub backward: usize,
}

impl Views {
    pub fn width(self) -> usize {
        self.forward + self.backward
    }

    fn of_byte(self, byte: u8) -> impl Iterator<Item = u8> {
        let unmixed = byte.rotate_left(1) ^ byte.rotate_left(3) ^ byte.rotate_left(6);
        let forward = &CONJUGATES[usize::from(byte)][..self.forward];
        forward.iter().chain(&CONJUGATES[usize::from(unmixed)][..self.backward]).copied()
    }

    /// The views of each eight committed bits.
    pub fn of_bits(self, cs: &Constraints, bits: &Values) -> Values {
        let mut matrix = [[0; 8]; 16];
        for i in 0..8 {
            matrix.iter_mut().zip(self.of_byte(1 << i)).for_each(|(row, view)| row[i] = view);
        }
        transform(cs, bits, &matrix[..self.width()])
    }

    /// The views of public bytes.
    pub fn of_constants(self, cs: &Constraints, bytes: &[u8]) -> Values {
        let mut views = Vec::with_capacity(bytes.len() * self.width());
        bytes.iter().for_each(|&byte| views.extend(self.of_byte(byte)));
        embed(cs, &views)
    }
}

/// Public elements of GF(2^8).
pub(super) fn embed(cs: &Constraints, bytes: &[u8]) -> Values {
    cs.constants(bytes.iter().map(|&byte| cs.field().embed_vartime(byte)))
}

/// Multiplies each `W` values by a matrix over GF(2^8).
pub(super) fn transform<const W: usize>(
    cs: &Constraints,
    values: &Values,
    rows: &[[u8; W]],
) -> Values {
    let field = cs.field();
    values.transform(
        &field.encode_all(rows.as_flattened().iter().map(|&byte| field.embed_vartime(byte))),
        W,
    )
}

/// ShiftRows on states of `block_len` bytes with `width` views each.
pub(super) fn shift_rows(states: &Values, block_len: usize, width: usize) -> Values {
    let state =
        |start: usize| (0..block_len).map(move |i| start + shift_rows_source(block_len, i) * width);
    states.pieces(width, (0..states.len()).step_by(block_len * width).flat_map(state))
}

/// MixColumns on bytes with their first `width` forward views: byte `r` of a column becomes
/// `2·(a_r + a_(r+1)) + a_(r+1) + (a_(r+2) + a_(r+3))`, with the 2 conjugated like its view.
pub(super) fn mix_columns(cs: &Constraints, states: &Values, width: usize) -> Values {
    let bytes = states.len() / width;
    let rotate = |values: &Values, by: usize| {
        values.pieces(width, (0..bytes).map(|i| (i / 4 * 4 + (i + by) % 4) * width))
    };
    let next = rotate(states, 1);
    let pairs = states + &next;
    &pairs * embed(cs, &CONJUGATES[2][..width].repeat(bytes)) + next + rotate(&pairs, 2)
}
