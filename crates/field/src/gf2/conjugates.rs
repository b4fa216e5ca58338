//! All eight conjugates of a byte from commitments to its bits, in 12 products where the matrix has 64.
//!
//! The AES field is a tower of three quadratic extensions. Step `l` has a generator `g_l` with
//! `g_l^(2^2^l) = g_l + 1`, and the products of some of the three are a basis. In that basis a byte
//! is a polynomial of degree 1 in each generator. Conjugate `j` replaces `g_l` by `g_l^(2^j)`, which
//! is one more at `j + 2^l` than at `j`. So each product serves two conjugates, as in an FFT.

use core::array::from_fn;

use super::Field;
use super::product::Lanes;
use crate::backend::{Blocks, Isa};
use crate::gf8;

/// `g_l^(2^j)` is at `2^l + j`, for each `j` below `2^l`.
const TWIDDLES: [u8; 8] = {
    let (mut twiddles, mut n) = ([0; 8], 1_usize);
    while n < 8 {
        if n.is_power_of_two() {
            while gf8::frobenius(twiddles[n], n) != twiddles[n] ^ 1 {
                twiddles[n] += 1;
            }
        } else {
            twiddles[n] = gf8::frobenius(twiddles[n - 1], 1);
        }
        n += 1;
    }
    twiddles
};

/// Each byte in the tower's basis, whose element `k` has `g_l` as a factor if bit `l` of `k` is set.
static COORDINATES: [u8; 256] = {
    let (mut coordinates, mut combination) = ([0; 256], 0);
    while combination < 256 {
        let (mut byte, mut k) = (0, 0);
        while k < 8 {
            let (mut term, mut half) = ((combination >> k & 1) as u8, 1);
            while half < 8 {
                if k & half != 0 {
                    term = gf8::mul(term, TWIDDLES[half]);
                }
                half *= 2;
            }
            (byte, k) = (byte ^ term, k + 1);
        }
        coordinates[byte as usize] = combination as u8;
        combination += 1;
    }
    coordinates
};

impl Field {
    /// `out[8n + j] = Σ_i weights[i]^(2^j) · input[8n + i]`, for public weights in the AES field.
    #[doc(hidden)]
    pub fn conjugates(self, out: &mut [u8], weights: &[u8; 8], input: &[u8]) {
        // Bit `i` of `changes[k]` says whether input `i` goes into coordinate `k`.
        let column = |k: usize, i: usize| (COORDINATES[usize::from(weights[i])] >> k & 1) << i;
        let changes: [u8; 8] = from_fn(|k| (0..8).map(|i| column(k, i)).sum());
        let twiddles = self.encode_all(TWIDDLES.map(|byte| self.embed_vartime(byte)));
        by_size!(self, conjugates(out, &changes, &twiddles, input));
    }
}

/// A byte to a lane.
#[inline(always)]
fn conjugates<I: Isa, const N: usize>(
    isa: I,
    out: &mut [u8],
    changes: &[u8; 8],
    twiddles: &[u8],
    input: &[u8],
) {
    let (group, twiddles) = (8 * 8 * N, &twiddles[..8 * 8 * N]);
    // Every sum of the first four inputs, and of the last four.
    let mut sums = [[Lanes::<_, N>::splat(isa, &[0; 32]); 16]; 2];
    let mut x = [sums[0][0]; 8];
    let step = I::Blocks::LANES * group;
    for (groups, out) in input.chunks(step).zip(out.chunks_mut(step)) {
        let count = groups.len() / group;
        for (half, sums) in sums.iter_mut().enumerate() {
            for i in 0..4 {
                let term = Lanes::gather_some(isa, &groups[(4 * half + i) * 8 * N..], group, count);
                for low in 0..1 << i {
                    sums[1 << i | low] = term.add(sums[low]);
                }
            }
        }
        for (x, change) in x.iter_mut().zip(changes) {
            *x = sums[0][usize::from(change & 15)].add(sums[1][usize::from(change >> 4)]);
        }
        for half in [1, 2, 4] {
            for pair in 0..4 {
                let (j, n) = (pair & (half - 1), pair + (pair & !(half - 1)));
                let twiddle = Lanes::<_, N>::splat(isa, &twiddles[(half + j) * 8 * N..]);
                x[n] = x[n].add(twiddle.times(isa, &x[n + half]));
                x[n + half] = x[n + half].add(x[n]);
            }
        }
        for (j, conjugate) in x.iter().enumerate() {
            conjugate.scatter_some(&mut out[j * 8 * N..], group, count);
        }
    }
}
