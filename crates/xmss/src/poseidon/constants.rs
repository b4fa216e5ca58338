//! The constants of both permutations, as Plonky3 has them for KoalaBear.

use crate::field::{Fp, P};

/// Full rounds on each side of the partial ones.
pub(super) const HALF_FULL_ROUNDS: usize = 4;

pub(super) const fn partial_rounds(width: usize) -> usize {
    if width == 16 { 20 } else { 23 }
}

/// The first row of Poseidon's circulant matrix.
pub(super) fn circulant_row(width: usize) -> Vec<Fp> {
    let row: &[u32] = match width {
        16 => &[1, 1, 51, 1, 11, 17, 2, 1, 101, 63, 15, 2, 67, 22, 13, 3],
        _ => &[
            0x2d0aaaab, 0x64850517, 0x17f5551d, 0x04ecbeb5, 0x6d91a8d5, 0x60703026, 0x18d6f3ca,
            0x729601a7, 0x77cda9e2, 0x3c0f5038, 0x26d52a61, 0x0360405d, 0x68fc71c8, 0x2495a71d,
            0x5d57afc2, 0x1689dd98, 0x3c2c3dbe, 0x0c23dc41, 0x0524c7f2, 0x6be4df69, 0x0a6e572c,
            0x5c7790fa, 0x17e118f6, 0x0878a07f,
        ],
    };
    row.iter().map(|&x| Fp::new(x)).collect()
}

/// The Grain shift register that yields the round constants. Its oldest bit is bit 79.
pub(super) struct Grain(u128);

impl Grain {
    pub(super) fn new(width: usize) -> Self {
        // A prime field, a power S-box, the bits of p, then the shape of the permutation.
        let fields = [
            (1, 2),
            (0, 4),
            (31, 12),
            (width, 12),
            (2 * HALF_FULL_ROUNDS, 10),
            (partial_rounds(width), 10),
            ((1 << 30) - 1, 30),
        ];
        let mut grain = Self(fields.iter().fold(0, |all, &(x, bits)| all << bits | x as u128));
        for _ in 0..160 {
            grain.clock();
        }
        grain
    }

    fn clock(&mut self) -> u32 {
        let bit = [0, 13, 23, 38, 51, 62].iter().fold(0, |sum, tap| sum ^ self.0 >> (79 - tap)) & 1;
        self.0 = self.0 << 1 | bit;
        bit as u32
    }

    fn bit(&mut self) -> u32 {
        loop {
            if let (1, bit) = (self.clock(), self.clock()) {
                return bit;
            }
        }
    }

    /// The next `count` constants.
    pub(super) fn take(&mut self, count: usize) -> Vec<Fp> {
        let candidates = core::iter::repeat_with(|| (0..31).fold(0, |x, _| x << 1 | self.bit()));
        candidates.filter(|&x| x < P).take(count).map(Fp::new).collect()
    }
}
