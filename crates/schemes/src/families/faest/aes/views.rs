//! The building blocks of FAEST v2.0, §6.3 and §6.4: from committed bits to bytes in the large field,
//! and the linear layers on either.
//!
//! The text applies SquareBits (Fig. 6.7) and InverseAffine (Fig. 6.9) to a byte's bits, and then
//! ByteCombine (Fig. 6.3). Each is linear over GF(2), so any chain of them is one weighted sum of the
//! eight bits, with the same coefficients as the chain gives. We call that sum a *view* of the byte,
//! and compute it directly:
//!
//! | View | Of the byte `x` | In the text |
//! |---|---|---|
//! | `FORWARD[j]` | `x^(2^j)` | SquareBits `j` times, ByteCombine |
//! | `BACKWARD[j]` | `(L^-1(x))^(2^j)` | InverseAffine, SquareBits `j` times, ByteCombine |
//!
//! So view 1 is SquareAndCombine. The S-box is `x ↦ L(1/x) + ζ_8` with a linear `L`, and `ζ_8` must
//! be taken off a byte before a backward view; that is InverseAffine's constant.

use alloc::borrow::Cow;
use core::array::from_fn;

use mpcith_field::gf8;
use mpcith_symmetric::rijndael::shift_rows_source;
use mpcith_voleith::{Constraints, Values};

/// `L(x)` is `Σ ZETA[j]·x^(2^j)` (Fig. 6.8).
pub(super) const ZETA: [u8; 8] = [0x05, 0x09, 0xf9, 0x25, 0xf4, 0x01, 0xb5, 0x8f];
/// `ζ_8`, the constant of the S-box's affine map.
pub(super) const AFFINE_CONSTANT: u8 = 0x63;
/// `β = α^6 + α^4`, whose powers 0 to 3 are the basis of GF(16) for the norms (Fig. 6.6).
pub(super) const BETA: u8 = 0x50;

/// Row `j` has the weights of the eight bits in forward view `j`.
pub(super) static FORWARD: [[u8; 8]; 8] = conjugates_of_bits(0x01);
/// The same backwards. InverseAffine sends bit `i` to bits `i + 1`, `i + 3` and `i + 6`.
pub(super) static BACKWARD: [[u8; 8]; 8] = conjugates_of_bits(1 << 1 | 1 << 3 | 1 << 6);

/// Row `j` has conjugate `j` of the image of each bit, under the map that rotates `image_of_bit_0`.
const fn conjugates_of_bits(image_of_bit_0: u8) -> [[u8; 8]; 8] {
    let (mut rows, mut n) = ([[0; 8]; 8], 0);
    while n < 64 {
        let (j, bit) = (n / 8, n % 8);
        rows[j][bit] = gf8::frobenius(image_of_bit_0.rotate_left(bit as u32), j);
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

/// The first `N` views of each byte, as a list for each: [`transform`] by each of that many `rows`.
pub(super) fn take<const N: usize>(
    cs: &Constraints,
    values: &Values,
    rows: &[[u8; 8]],
) -> [Values; N] {
    from_fn(|j| transform(cs, values, &rows[j..=j]))
}

/// [`take`] of all eight views.
pub(super) fn all(bits: &Values, rows: &[[u8; 8]; 8]) -> [Values; 8] {
    let together = bits.conjugates(rows);
    from_fn(|j| together.column(8, j))
}

/// StateToBytes (Fig. 6.4).
pub(super) fn state_to_bytes(cs: &Constraints, bits: &Values) -> Values {
    transform(cs, bits, &FORWARD[..1])
}

/// The product of each value with an element of GF(2^8).
pub(super) fn scale(cs: &Constraints, values: &Values, factor: u8) -> Values {
    transform(cs, values, &[[factor]])
}

/// How a list holds bytes.
#[derive(Clone, Copy)]
pub(super) enum Form {
    /// As eight bits each.
    Bits,
    /// As one view, which is an eighth of the data where no other is needed.
    View(&'static [u8; 8]),
}

impl Form {
    /// The values of one byte.
    pub fn width(self) -> usize {
        if matches!(self, Self::Bits) { 8 } else { 1 }
    }

    /// Committed bytes, from their bits.
    pub fn of_bits<'a>(self, cs: &Constraints, bits: &'a Values) -> Cow<'a, Values> {
        match self {
            Self::Bits => Cow::Borrowed(bits),
            Self::View(&row) => Cow::Owned(transform(cs, bits, &[row])),
        }
    }

    /// Public bytes. As bits, this is ConstantToVOLE (Fig. 6.21).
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

    /// MixColumns, which on bits is ZK.BitwiseMixColumns (Fig. 6.11). A view must be `FORWARD[0]`.
    pub fn mix_columns(self, cs: &Constraints, states: &Values) -> Values {
        let [pairs, rest] = mixing_terms(states, self.width(), 4, |byte| byte);
        // Step 5: which bits of a byte go into bit `r` of its double.
        let doubling =
            |r: usize| (0..8).map(|c| u32::from(gf8::double(1 << c) >> r & 1) << c).sum();
        match self {
            Self::Bits => pairs.sums(1, &from_fn::<_, 8, _>(doubling)) + rest,
            Self::View(_) => scale(cs, &pairs, 2) + rest,
        }
    }
}

/// ZK.ShiftRows and then ZK.MixColumns (Figs. 6.12 and 6.10), in one pass. With `sq`, the values are
/// the squares of the bytes, and so the matrix is squared.
pub(super) fn shift_rows_and_mix_columns(
    cs: &Constraints,
    bytes: &Values,
    block_len: usize,
    sq: bool,
) -> Values {
    let [pairs, rest] = mixing_terms(bytes, 1, block_len, |i| shift_rows_source(block_len, i));
    scale(cs, &pairs, gf8::frobenius(2, usize::from(sq))) + rest
}

/// A row `(2, 3, 1, 1)` of MixColumns is `2·(a_r + a_(r+1)) + (a_(r+1) + a_(r+2) + a_(r+3))`, which
/// has one product. These are the two brackets, for states of `len` bytes of `width` values, whose
/// byte `i` is read from `source(i)`.
fn mixing_terms(
    states: &Values,
    width: usize,
    len: usize,
    source: impl Fn(usize) -> usize,
) -> [Values; 2] {
    [0..2, 1..4].map(|terms| {
        // Bit `c` of row `i` says whether byte `c` of a state is a term of its byte `i`.
        let mut rows = [0; 32];
        for (i, row) in rows[..len].iter_mut().enumerate() {
            *row = terms.clone().map(|k| 1 << source(i / 4 * 4 + (i + k) % 4)).sum();
        }
        states.sums(width, &rows[..len])
    })
}
