//! One lane of ordinary integers. It assumes that integer multiplication takes constant time.

use super::{Blocks, Isa, MAX_WORD_LANES, Words};
use crate::bits::{array, word_at};

/// The token of the back end that runs everywhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Portable;

impl Isa for Portable {
    type Words = u64;
    type Word = u64;
    type Blocks = u128;

    #[inline(always)]
    fn word(self, word: u64) -> u64 {
        word
    }

    #[inline(always)]
    fn splat_word(self, word: u64) -> u64 {
        word
    }

    #[inline(always)]
    fn gather_word(self, rows: &[&[u8]; MAX_WORD_LANES], offset: usize) -> u64 {
        word_at(rows[0], offset)
    }

    #[inline(always)]
    fn gather_words(self, rows: &[&[u8]; MAX_WORD_LANES], offset: usize) -> [u64; 4] {
        let row: &[u8; 32] = array(rows[0], offset);
        [word_at(row, 0), word_at(row, 8), word_at(row, 16), word_at(row, 24)]
    }

    #[inline(always)]
    fn splat_block(self, block: &[u8; 16]) -> u128 {
        u128::from_le_bytes(*block)
    }

    #[inline(always)]
    fn gather_blocks(self, bytes: &[u8], _stride: usize) -> u128 {
        self.load_blocks(bytes)
    }

    #[inline(always)]
    fn load_blocks(self, bytes: &[u8]) -> u128 {
        self.splat_block(array(bytes, 0))
    }
}

impl Words for u64 {
    const LANES: usize = 1;

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        !self & other
    }

    #[inline(always)]
    fn rotate_left(self, bits: u32) -> Self {
        self.rotate_left(bits)
    }

    #[inline(always)]
    fn shift_left(self, bits: u32) -> Self {
        self << bits
    }

    #[inline(always)]
    fn shift_right(self, bits: u32) -> Self {
        self >> bits
    }

    #[inline(always)]
    fn scatter(words: [Self; 4], bytes: &mut [u8], _stride: usize) {
        for (word, out) in words.iter().zip(bytes[..32].chunks_exact_mut(8)) {
            out.copy_from_slice(&word.to_le_bytes());
        }
    }
}

impl Blocks for u128 {
    const LANES: usize = 1;

    #[inline(always)]
    fn clmul(self, high: bool, other: Self, other_high: bool) -> Self {
        let half = |block: u128, high: bool| (block >> (64 * u32::from(high))) as u64;
        let (a, b) = (half(self, high), half(other, other_high));
        if usize::BITS < 64 { clmul64_by_halves(a, b) } else { clmul64(a, b) }
    }

    #[inline(always)]
    fn low_to_high(self) -> Self {
        self << 64
    }

    #[inline(always)]
    fn high_to_low(self) -> Self {
        self >> 64
    }

    #[inline(always)]
    fn scatter(self, bytes: &mut [u8], _stride: usize) {
        self.store(bytes);
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        bytes[..16].copy_from_slice(&self.to_le_bytes());
    }
}

/// A carry-less product from integer products.
///
/// Each operand is split into four combs that keep every fourth bit. In the product of two combs
/// a tooth counts its pairs of bits, and its lowest bit is their parity. A count of 16 would
/// spill into the next tooth, so the top four bits of `a` are taken apart: they are neighbours,
/// so their product with a comb has no carries at all.
#[inline(never)]
fn clmul64(a: u64, b: u64) -> u128 {
    const COMB: u128 = u128::MAX / 15;
    let comb = |x: u64, i: usize| u128::from(x & (COMB << i) as u64);
    let (top, rest) = (a & 0xf << 60, a & !(0xf << 60));
    let mut product = 0;
    for k in 0..4 {
        let mut teeth = 0;
        for i in 0..4 {
            teeth ^= comb(rest, i).wrapping_mul(comb(b, (k + 4 - i) % 4));
        }
        product ^= (teeth & COMB << k) ^ u128::from(top).wrapping_mul(comb(b, k));
    }
    product
}

/// [`clmul64`] for a processor whose products have 32-bit factors, by Karatsuba's method.
#[inline(never)]
fn clmul64_by_halves(a: u64, b: u64) -> u128 {
    let [[a0, a1], [b0, b1]] = [a, b].map(|x| [x as u32, (x >> 32) as u32]);
    let (low, high) = (clmul32(a0, b0), clmul32(a1, b1));
    let middle = clmul32(a0 ^ a1, b0 ^ b1) ^ low ^ high;
    u128::from(low) ^ u128::from(middle) << 32 ^ u128::from(high) << 64
}

/// With combs of eight teeth, no count can spill.
#[inline(never)]
fn clmul32(a: u32, b: u32) -> u64 {
    const COMB: u64 = u64::MAX / 15;
    let comb = |x: u32, i: usize| u64::from(x & (COMB << i) as u32);
    let mut product = 0;
    for k in 0..4 {
        let mut teeth = 0;
        for i in 0..4 {
            teeth ^= comb(a, i).wrapping_mul(comb(b, (k + 4 - i) % 4));
        }
        product ^= teeth & COMB << k;
    }
    product
}

#[test]
fn both_products_agree() {
    let words = || (0..64).flat_map(|n| [1 << n, u64::MAX >> n, 0x9e37_79b9_7f4a_7c15_u64 << n]);
    for (a, b) in words().flat_map(|a| words().map(move |b| (a, b))) {
        assert_eq!(clmul64_by_halves(a, b), clmul64(a, b));
    }
}
