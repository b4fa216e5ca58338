//! The parameters of a syndrome decoding statement, and the lengths that follow from them.
//! The letters are those of SDitH v1.1, section 3.1.

use alloc::{vec, vec::Vec};
use core::ops::Range;

use mpcith_hypercube::{Cube, Group, ResponseLens, Sharing};

/// The field of the polynomials.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Base {
    Gf256,
    Gf251,
    Gf2048,
}

/// A word `x` of length `m` has a given syndrome under a code of dimension `k`, and each of its `d`
/// chunks has weight at most `w / d`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Code {
    pub base: Base,
    /// Whether the code is over GF(2), and the parties share `x`. If not it is over the base field,
    /// and they share the coefficients of the polynomials that interpolate `x`.
    pub binary: bool,
    pub m: usize,
    pub k: usize,
    pub w: usize,
    pub d: usize,
    /// The points at which each chunk is checked.
    pub t: usize,
    /// η, the degree of the points' field over the base.
    pub eta: usize,
    /// Bytes of a share that are drawn after the witness and never used.
    pub gap: usize,
}

/// Evaluates `$body` with `$field` standing for the code's base field, and `$extension` for the
/// field of its points.
macro_rules! with_field {
    ($code:expr, $field:ident, $extension:ident => $body:expr) => {{
        use mpcith_field::small::{Extension, Gf251, Gf256, Gf2048};
        match $code.base {
            Base::Gf256 => {
                type $field = Gf256;
                let $extension = match $code.eta {
                    1 => Extension::trivial(),
                    3 => Extension::cubic(),
                    _ => Extension::<Gf256>::quartic(),
                };
                $body
            }
            Base::Gf251 => {
                type $field = Gf251;
                let $extension = Extension::<Gf251>::quartic();
                $body
            }
            Base::Gf2048 => {
                type $field = Gf2048;
                let $extension = Extension::quadratic();
                $body
            }
        }
    }};
}
pub(super) use with_field;

impl Code {
    pub const fn group(&self) -> Group {
        if matches!(self.base, Base::Gf251) { Group::Mod251 } else { Group::Xor }
    }

    const fn order(&self) -> u64 {
        match self.base {
            Base::Gf256 => 256,
            Base::Gf251 => 251,
            Base::Gf2048 => 2048,
        }
    }

    /// The bits of so many elements of the base field.
    const fn bits(&self, elements: usize) -> usize {
        elements * self.order().next_power_of_two().ilog2() as usize
    }

    /// The bytes of so many entries of a word.
    pub const fn word_len(&self, entries: usize) -> usize {
        if self.binary { entries / 8 } else { entries }
    }

    pub const fn syndrome_len(&self) -> usize {
        self.word_len(self.m - self.k)
    }

    /// H', column after column.
    pub const fn matrix_len(&self) -> usize {
        self.k * self.syndrome_len()
    }

    /// The coordinates of an element for each point of each chunk, as in `r`, `a` or `α`.
    pub const fn coordinates(&self) -> usize {
        self.d * self.t * self.eta
    }

    /// The bytes of `r ‖ ε`, `a ‖ b` or `α ‖ β`.
    pub const fn pair_len(&self) -> usize {
        self.bits(2 * self.coordinates()).div_ceil(8)
    }

    /// Where a share has `s_A`, the first `k` entries of the word.
    pub const fn s_a(&self) -> Range<usize> {
        0..self.word_len(self.k)
    }

    /// Where it has Q of each chunk without its leading 1, and then P of each chunk.
    pub const fn q_and_p(&self) -> Range<usize> {
        self.s_a().end..self.s_a().end + self.bits(2 * self.w).div_ceil(8)
    }

    /// Those two are the witness.
    pub const fn witness_len(&self) -> usize {
        self.q_and_p().end
    }

    /// Where it has `a ‖ b` of the Beaver triples.
    pub const fn beaver_ab(&self) -> Range<usize> {
        let start = self.witness_len() + self.gap;
        start..start + self.pair_len()
    }

    /// Where it has their `c`.
    pub const fn beaver_c(&self) -> Range<usize> {
        self.beaver_ab().end..self.beaver_ab().end + self.bits(self.t * self.eta).div_ceil(8)
    }

    pub const fn aux_len(&self) -> usize {
        self.witness_len() + self.beaver_c().end - self.beaver_c().start
    }

    pub const fn response_lens(&self, cube: Cube, seed_len: usize) -> ResponseLens {
        ResponseLens::with_trees(cube, seed_len, self.aux_len(), self.pair_len())
    }

    pub fn sharing(&self) -> Sharing {
        let used =
            |bits: usize| (0..bits).step_by(8).map(move |at| 0xff >> (at + 8).saturating_sub(bits));
        let aux = [8 * self.s_a().end, self.bits(2 * self.w), self.bits(self.t * self.eta)];
        Sharing {
            group: self.group(),
            share_len: self.beaver_c().end,
            corrected: vec![0..self.witness_len(), self.beaver_c()],
            aux_bits: aux.into_iter().flat_map(used).collect(),
            challenge_len: self.pair_len(),
            opened_bits: Vec::from_iter(used(self.bits(2 * self.coordinates()))),
            check_len: self.beaver_c().len(),
        }
    }

    /// At each point, `r` must hit one of fewer than `(m + w) / d` roots, or `ε` one value.
    pub fn false_positive(&self) -> f64 {
        let points = self.order().pow(self.eta as u32) as f64;
        core::iter::repeat_n(((self.m + self.w) / self.d) as f64 / points, self.t).product()
    }
}
