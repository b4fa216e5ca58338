//! From committed bits to bytes in the large field, and the linear layer on either.
//!
//! A byte `x` has *forward* views, its conjugates `x^(2^j)`, and *backward* views, the conjugates
//! of its image under the inverse of the S-box's linear layer. Each is linear in the bits of `x`.

use alloc::borrow::Cow;
use core::array::from_fn;

use mpcith_field::gf8;
use mpcith_symmetric::rijndael::shift_rows_source;
use mpcith_voleith::{Constraints, Values};

/// The constant of the S-box's affine map.
pub(super) const AFFINE_CONSTANT: u8 = 0x63;
/// Its powers 0 to 3 are FAEST v2's basis of GF(16).
pub(super) const BETA: u8 = 0x50;

/// Row `j` has view `j` of each of the eight bits.
pub(super) static FORWARD: [[u8; 8]; 8] = conjugates_of_bits(0x01);
pub(super) static BACKWARD: [[u8; 8]; 8] = conjugates_of_bits(1 << 1 | 1 << 3 | 1 << 6);

/// The conjugates of each rotation of `lowest_bit`.
const fn conjugates_of_bits(lowest_bit: u8) -> [[u8; 8]; 8] {
    let (mut rows, mut n) = ([[0; 8]; 8], 0);
    while n < 64 {
        rows[n / 8][n % 8] = gf8::frobenius(lowest_bit.rotate_left(n as u32 % 8), n / 8);
        n += 1;
    }
    rows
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

/// [`transform`] by the first `N` of `rows`, with a list for each.
pub(super) fn views<const N: usize>(
    cs: &Constraints,
    values: &Values,
    rows: &[[u8; 8]],
) -> [Values; N] {
    let together = transform(cs, values, &rows[..N]);
    from_fn(|j| together.column(N, j))
}

/// The product of each value with an element of GF(2^8).
pub(super) fn scale(cs: &Constraints, values: &Values, factor: u8) -> Values {
    transform(cs, values, &[[factor]])
}

/// How a list holds bytes.
#[derive(Clone, Copy)]
pub(super) enum Form {
    Bits,
    /// As one view, which is an eighth of the data where no other is needed.
    View(&'static [u8; 8]),
}

impl Form {
    /// The values of one byte.
    pub fn width(self) -> usize {
        if matches!(self, Self::Bits) { 8 } else { 1 }
    }

    pub fn of_bits<'a>(self, cs: &Constraints, bits: &'a Values) -> Cow<'a, Values> {
        match self {
            Self::Bits => Cow::Borrowed(bits),
            Self::View(&row) => Cow::Owned(transform(cs, bits, &[row])),
        }
    }

    /// Public bytes.
    pub fn public(self, cs: &Constraints, bytes: &[u8]) -> Values {
        let Self::View(row) = self else { return cs.public_bits(bytes) };
        let view = |byte: u8| (0..8).fold(0, |sum, i| sum ^ (row[i] * (byte >> i & 1)));
        cs.constants(bytes.iter().map(|&byte| cs.field().embed_vartime(view(byte))))
    }

    /// The sum with public bytes.
    pub fn plus(self, cs: &Constraints, values: Values, bytes: &[u8]) -> Values {
        match self {
            Self::Bits => values.plus_bits(bytes),
            Self::View(_) => values + self.public(cs, bytes),
        }
    }

    /// MixColumns. A view must be the first forward one.
    pub fn mix_columns(self, cs: &Constraints, states: &Values) -> Values {
        let [pairs, rest] = mixing_terms(states, self.width(), 4, |byte| byte);
        let doubling =
            |r: usize| (0..8).map(|c| u32::from(gf8::double(1 << c) >> r & 1) << c).sum();
        match self {
            Self::Bits => pairs.sums(1, &from_fn::<_, 8, _>(doubling)) + rest,
            Self::View(_) => scale(cs, &pairs, 2) + rest,
        }
    }
}

/// ShiftRows and MixColumns on conjugate `j` of each byte.
pub(super) fn shift_and_mix(
    cs: &Constraints,
    bytes: &Values,
    block_len: usize,
    j: usize,
) -> Values {
    let [pairs, rest] = mixing_terms(bytes, 1, block_len, |i| shift_rows_source(block_len, i));
    scale(cs, &pairs, gf8::frobenius(2, j)) + rest
}

/// MixColumns makes `2·(a_r + a_(r+1)) + (a_(r+1) + a_(r+2) + a_(r+3))` of byte `r` of a column.
/// These are the two brackets, for states of `len` bytes of `width` values, read through `source`.
fn mixing_terms(
    states: &Values,
    width: usize,
    len: usize,
    source: impl Fn(usize) -> usize,
) -> [Values; 2] {
    [0..2, 1..4].map(|terms| {
        let mut rows = [0; 32];
        for (i, row) in rows[..len].iter_mut().enumerate() {
            *row = terms.clone().map(|k| 1 << source(i / 4 * 4 + (i + k) % 4)).sum();
        }
        states.sums(width, &rows[..len])
    })
}
