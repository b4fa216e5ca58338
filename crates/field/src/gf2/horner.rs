//! Polynomial hashes, a piece at a time.

use super::{Element, Field};
use crate::bits::{SELECT_SLACK, select_rows};
use crate::{Secret, budget};

/// The polynomial hash at one point, with the first element highest.
pub struct Horner {
    field: Field,
    /// The powers from `PIECE` down to 0, and room for [`select_rows`] to read on.
    powers: Secret,
}

impl Horner {
    const PIECE: usize = budget::choose(128, 16);

    pub fn new(field: Field, point: Element) -> Self {
        let powers = field.falling_powers(point, Self::PIECE + 1);
        Self { field, powers: Secret::concat(&[&powers, &[0; SELECT_SLACK]]) }
    }

    /// The weights of a piece of `count` elements.
    fn weights(&self, count: usize) -> &[u8] {
        &self.powers[(Self::PIECE + 1 - count) * self.field.size..]
    }

    /// The hash of a string that hashes to `hash`, followed by `count` zeros.
    pub fn skip(&self, mut hash: Element, mut count: usize) -> Element {
        let size = self.field.size;
        while count > 0 {
            let step = count.min(Self::PIECE);
            let power = self.field.decode(&self.weights(step + 1)[..size]);
            (hash, count) = (self.field.mul(hash, power), count - step);
        }
        hash
    }

    /// The hash of a string that hashes to `hash`, followed by `elements`.
    pub fn extend(&self, hash: Element, elements: &[u8]) -> Element {
        let size = self.field.size;
        elements.chunks(Self::PIECE * size).fold(hash, |hash, piece| {
            let count = piece.len() / size;
            self.skip(hash, count) + self.field.dot(piece, self.weights(count), size)
        })
    }

    /// The hash of bits, each given as a byte of all zeros or all ones.
    pub fn of_spread_bits(&self, bits: &[u8]) -> Element {
        let Field { backend, size } = self.field;
        bits.chunks(Self::PIECE).fold(Element::ZERO, |hash, piece| {
            let mut sum = Element::ZERO;
            let out = &mut sum.0.as_flattened_mut()[..size];
            select_rows(backend, out, piece, self.weights(piece.len()), size);
            self.skip(hash, piece.len()) + sum
        })
    }
}
