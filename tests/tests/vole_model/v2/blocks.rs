//! The building blocks of AES and Rijndael on commitments (§6.3 and §6.4).
//!
//! A state is a list of committed bits, or a list of committed bytes, each of which is an element
//! of GF(2^8) inside GF(2^λ).

use super::committed::{Committed, sum};
use crate::field::{Gf, bit};
use crate::rijndael;

/// GF(2^8) inside GF(2^λ).
pub struct Zk {
    lambda: usize,
    /// `α_8^i`.
    basis: [Gf; 8],
}

impl Zk {
    pub fn new(lambda: usize) -> Self {
        let (one, alpha_8) = (Gf::new(lambda, &[1]), Gf::alpha(lambda));
        Self { lambda, basis: std::array::from_fn(|i| (0..i).fold(one, |x, _| x * alpha_8)) }
    }

    /// ByteCombine of a public byte.
    pub fn constant(&self, byte: u8) -> Gf {
        let terms = (0..8).filter(|&i| bit(&[byte], i)).map(|i| self.basis[i]);
        terms.fold(Gf::new(self.lambda, &[]), |x, y| x + y)
    }

    /// ZK.ByteCombine (Fig. 6.3).
    pub fn byte_combine(&self, x: &[Committed]) -> Committed {
        sum((0..8).map(|i| &x[i] * self.basis[i]))
    }

    /// StateToBytes (Fig. 6.4). Erratum: its loop stops one byte early.
    pub fn state_to_bytes(&self, state: &[Committed]) -> Vec<Committed> {
        state.chunks(8).map(|bits| self.byte_combine(bits)).collect()
    }

    /// InvNormToConjugates (Fig. 6.6).
    pub fn inv_norm_to_conjugates(&self, x: &[Committed]) -> [Committed; 4] {
        // 2. This is β_4, and then each of its squares.
        let mut beta = self.basis[6] + self.basis[4];
        // 3-4
        std::array::from_fn(|_| {
            let basis = [self.basis[0], beta, beta * beta, beta * beta * beta];
            beta = beta * beta;
            sum((0..4).map(|i| &x[i] * basis[i]))
        })
    }

    /// SquareAndCombine (Fig. 6.7).
    pub fn square_and_combine(&self, x: &[Committed]) -> Committed {
        self.byte_combine(&square_bits(x))
    }

    /// F256/F2.Conjugates (Fig. 6.7).
    pub fn conjugates(&self, state: &[Committed]) -> Vec<[Committed; 8]> {
        let of_byte = |bits: &[Committed]| {
            let mut x = bits.to_vec();
            std::array::from_fn(|_| {
                let y = self.byte_combine(&x);
                x = square_bits(&x);
                y
            })
        };
        state.chunks(8).map(of_byte).collect()
    }

    /// A public byte, or with `sq` its square.
    fn maybe_squared(&self, byte: u8, sq: bool) -> Gf {
        if sq { self.constant(byte) * self.constant(byte) } else { self.constant(byte) }
    }

    /// ZK.SBoxAffine (Fig. 6.8). Erratum: every conjugate's index in line 9 is modulo 8.
    pub fn s_box_affine(&self, x: &[[Committed; 8]], sq: bool) -> Vec<Committed> {
        // 1-7
        let t = usize::from(sq);
        let chi = [0x05, 0x09, 0xf9, 0x25, 0xf4, 0x01, 0xb5, 0x8f, 0x63];
        let zeta = chi.map(|chi| self.maybe_squared(chi, sq));
        // 8-9
        x.iter().map(|x| &sum((0..8).map(|j| &x[(j + t) % 8] * zeta[j])) + zeta[8]).collect()
    }

    /// ZK.InverseAffine (Fig. 6.9).
    pub fn inverse_affine(&self, state: &[Committed]) -> Vec<Committed> {
        let y = |x: &[Committed], j: usize| {
            let c = self.constant([0, 2].contains(&j).into());
            &sum([1, 3, 6].map(|back| x[(j + 8 - back) % 8].clone())) + c
        };
        state.chunks(8).flat_map(|x| (0..8).map(move |j| y(x, j))).collect()
    }

    /// ZK.MixColumns (Fig. 6.10), where `ν_1 = 1` and `ν_3 = ν_2 + 1`, squared or not.
    pub fn mix_columns(&self, x: &[Committed], sq: bool) -> Vec<Committed> {
        let nu_2 = self.maybe_squared(2, sq);
        rijndael::mix_columns(x, |a, b| a + b, |a| a * nu_2)
    }
}

/// Eight bits, each the sum of some of the bits `x`.
fn sums_of_bits(x: &[Committed], rows: [&[usize]; 8]) -> Vec<Committed> {
    rows.map(|row| sum(row.iter().map(|&i| x[i].clone()))).to_vec()
}

/// SquareBits (Fig. 6.7).
fn square_bits(x: &[Committed]) -> Vec<Committed> {
    sums_of_bits(
        x,
        [&[0, 4, 6], &[4, 6, 7], &[1, 5], &[4, 5, 6, 7], &[2, 4, 7], &[5, 6], &[3, 5], &[6, 7]],
    )
}

/// ZK.BitwiseMixColumns (Fig. 6.11).
pub fn bitwise_mix_columns(state: &[Committed]) -> Vec<Committed> {
    // 4-5
    let a: Vec<_> = state.chunks(8).map(<[_]>::to_vec).collect();
    let b = |a: &Vec<_>| sums_of_bits(a, [&[7], &[0, 7], &[1], &[2, 7], &[3, 7], &[4], &[5], &[6]]);
    // 6-10
    rijndael::mix_columns(&a, |x, y| add_round_key(x, y), b).concat()
}

/// ZK.ShiftRows (Fig. 6.12), on bytes.
pub use rijndael::shift_rows;

/// ZK.InverseShiftRows (Fig. 6.13), on bits.
pub fn inverse_shift_rows(state: &[Committed]) -> Vec<Committed> {
    rijndael::inverse_shift_rows(&state.chunks(8).collect::<Vec<_>>()).concat()
}

/// ZK.AddRoundKey and ZK.AddRoundKeyBytes (Fig. 6.14).
pub fn add_round_key(s: &[Committed], k: &[Committed]) -> Vec<Committed> {
    assert_eq!(s.len(), k.len());
    s.iter().zip(k).map(|(s, k)| s + k).collect()
}
