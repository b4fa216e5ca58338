//! Binary fields, bit by bit (FAEST v2, §3.2 and A.1).

use std::ops::{Add, Mul};

pub fn bit(bytes: &[u8], i: usize) -> bool {
    bytes[i / 8] >> (i % 8) & 1 == 1
}

pub fn xor(a: &[u8], b: &[u8]) -> Vec<u8> {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| a ^ b).collect()
}

pub fn from_bits(bits: impl IntoIterator<Item = bool>) -> Vec<u8> {
    let byte = |bits: &[bool]| bits.iter().rev().fold(0, |byte, &bit| byte << 1 | u8::from(bit));
    bits.into_iter().collect::<Vec<_>>().chunks(8).map(byte).collect()
}

/// An element of GF(2^64) or GF(2^λ).
pub type Gf = Element<4>;

/// An element of GF(2^3λ).
pub type WideGf = Element<12>;

/// An element of GF(2^bits).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Element<const WORDS: usize> {
    bits: usize,
    words: [u64; WORDS],
}

impl<const WORDS: usize> Element<WORDS> {
    /// ToField, with zeros after `bytes`.
    pub fn new(bits: usize, bytes: &[u8]) -> Self {
        Self::from_bits(bits, |i| i < 8 * bytes.len() && bit(bytes, i))
    }

    pub fn from_bits(bits: usize, bit: impl Fn(usize) -> bool) -> Self {
        let mut words = [0; WORDS];
        (0..bits).for_each(|i| words[i / 64] |= u64::from(bit(i)) << (i % 64));
        Self { bits, words }
    }

    pub fn to_bytes(self) -> Vec<u8> {
        self.words.map(u64::to_le_bytes).concat()[..self.bits / 8].to_vec()
    }

    /// ToField of row `i` of a matrix that is given by its columns.
    pub fn row(columns: &[Vec<u8>], i: usize) -> Self {
        Self::from_bits(columns.len(), |j| bit(&columns[j], i))
    }

    /// `Σ α^i · elements[i]`, where `α` is the field's own `x`.
    pub fn combine(elements: &[Self]) -> Self {
        Self::horner(Self::new(elements[0].bits, &[2]), elements.iter().rev().copied())
    }

    /// α_8, the image of the AES field's `x`.
    pub fn alpha(bits: usize) -> Self {
        let generator = match bits {
            128 => "0dce6055ace83fa11c9a97a955853d05",
            192 => "6397386fd5a3c8cceabd6e966cd765e662366b0e14c80b31",
            _ => "e7fede0b42889796674e47a0388dd6be6ae1f1f8459822df3358c920cfa8c904",
        };
        Self::new(bits, &hex::decode(generator).unwrap())
    }

    /// `Σ point^(n-1-i) · coefficients[i]`.
    pub fn horner(point: Self, coefficients: impl Iterator<Item = Self>) -> Self {
        coefficients.fold(Self::new(point.bits, &[]), |sum, next| sum * point + next)
    }

    fn times_x(mut self) -> Self {
        let mut carry = 0;
        for word in &mut self.words[..self.bits / 64] {
            (*word, carry) = (*word << 1 | carry, *word >> 63);
        }
        let low_terms = match self.bits {
            64 => 0b1_1011,
            128 | 192 => 0b1000_0111,
            256 => 0b100_0010_0101,
            384 => 1 << 12 | 0b1101,
            576 => 1 << 13 | 0b1_1001,
            768 => 1 << 19 | 1 << 17 | 0b1_0001,
            bits => panic!("FAEST has no field of {bits} bits"),
        };
        self.words[0] ^= carry * low_terms;
        self
    }
}

impl<const WORDS: usize> Add for Element<WORDS> {
    type Output = Self;

    #[allow(clippy::suspicious_arithmetic_impl)]
    fn add(mut self, other: Self) -> Self {
        (0..WORDS).for_each(|i| self.words[i] ^= other.words[i]);
        self
    }
}

impl<const WORDS: usize> Mul for Element<WORDS> {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        (0..self.bits).rev().fold(Self { words: [0; WORDS], ..self }, |sum, i| {
            let set = other.words[i / 64] >> (i % 64) & 1 == 1;
            if set { sum.times_x() + self } else { sum.times_x() }
        })
    }
}

/// A prover's commitment: a polynomial, lowest coefficient first, whose last is the value.
#[derive(Clone)]
pub struct Poly(pub Vec<Gf>);

impl Poly {
    fn degree(&self) -> usize {
        self.0.len() - 1
    }

    /// The same value at a higher degree.
    pub fn lift(&self, degree: usize) -> Self {
        let zero = Gf::new(self.0[0].bits, &[]);
        Self([vec![zero; degree - self.degree()], self.0.clone()].concat())
    }
}

impl Add for Poly {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let degree = self.degree().max(other.degree());
        Self(
            self.lift(degree).0.into_iter().zip(other.lift(degree).0).map(|(a, b)| a + b).collect(),
        )
    }
}

impl Mul for Poly {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let mut product = vec![Gf::new(self.0[0].bits, &[]); self.0.len() + other.0.len() - 1];
        for (i, &a) in self.0.iter().enumerate() {
            for (j, &b) in other.0.iter().enumerate() {
                product[i + j] = product[i + j] + a * b;
            }
        }
        Self(product)
    }
}
