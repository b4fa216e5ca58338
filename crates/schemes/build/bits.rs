//! Linear algebra over GF(2). Cargo does not optimise a build script, so the inner loops are bare.

use std::ops::{BitAnd, BitXorAssign};

const WORDS: usize = 8;

/// A vector of up to 1,024 bits, or the polynomial that has them as coefficients.
#[derive(Clone, Copy, Default)]
pub struct Bits([u128; WORDS]);

impl Bits {
    /// `X^i`.
    pub fn unit(i: usize) -> Self {
        let mut unit = Self::default();
        unit.0[i / 128] = 1 << (i % 128);
        unit
    }

    /// `len` bits from the top of a linear congruential generator.
    pub fn arbitrary(len: usize, state: &mut u64) -> Self {
        let mut bits = Self::default();
        for i in (0..len).step_by(32) {
            *state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            bits.0[i / 128] |= u128::from(*state >> (64 - (len - i).min(32))) << (i % 128);
        }
        bits
    }

    pub fn get(&self, i: usize) -> bool {
        self.0[i / 128] >> (i % 128) & 1 == 1
    }

    /// The place of the lowest bit that is set.
    fn lowest(&self) -> Option<usize> {
        let mut i = 0;
        while i < WORDS {
            if self.0[i] != 0 {
                return Some(128 * i + self.0[i].trailing_zeros() as usize);
            }
            i += 1;
        }
        None
    }

    /// Calls `visit` with the place of each bit that is set.
    fn for_each_one(&self, mut visit: impl FnMut(usize)) {
        for (i, mut word) in self.0.into_iter().enumerate() {
            while word != 0 {
                visit(128 * i + word.trailing_zeros() as usize);
                word &= word - 1;
            }
        }
    }

    /// `self · X^i` for `i` below `len`: the matrix that multiplies by this polynomial.
    pub fn multiples(mut self, len: usize) -> Vec<Self> {
        let mut multiples = vec![self];
        while multiples.len() < len {
            self.times_x();
            multiples.push(self);
        }
        multiples
    }

    pub fn times_x(&mut self) {
        let mut i = WORDS - 1;
        while i > 0 {
            self.0[i] = self.0[i] << 1 | self.0[i - 1] >> 127;
            i -= 1;
        }
        self.0[0] <<= 1;
    }

    /// The first `len` bits, padded to whole 64-bit words.
    pub fn bytes(&self, len: usize) -> Vec<u8> {
        self.0.map(u128::to_le_bytes).as_flattened()[..len.div_ceil(64) * 8].to_vec()
    }
}

impl From<u32> for Bits {
    fn from(low: u32) -> Self {
        let mut bits = Self::default();
        bits.0[0] = low.into();
        bits
    }
}

impl FromIterator<bool> for Bits {
    fn from_iter<I: IntoIterator<Item = bool>>(bits: I) -> Self {
        let mut words = [0; WORDS];
        for (i, bit) in bits.into_iter().enumerate() {
            words[i / 128] |= (bit as u128) << (i % 128);
        }
        Self(words)
    }
}

impl BitXorAssign<&Self> for Bits {
    fn bitxor_assign(&mut self, other: &Self) {
        let (a, b) = (&mut self.0, &other.0);
        (a[0], a[1], a[2], a[3]) = (a[0] ^ b[0], a[1] ^ b[1], a[2] ^ b[2], a[3] ^ b[3]);
        (a[4], a[5], a[6], a[7]) = (a[4] ^ b[4], a[5] ^ b[5], a[6] ^ b[6], a[7] ^ b[7]);
    }
}

impl BitAnd for Bits {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|i| self.0[i] & other.0[i]))
    }
}

/// The product of a matrix, given by its columns, and a vector.
pub fn apply(columns: &[Bits], vector: &Bits) -> Bits {
    let mut sum = Bits::default();
    vector.for_each_one(|i| sum ^= &columns[i]);
    sum
}

/// The `height` rows of a matrix that is given by its columns.
pub fn transpose(columns: &[Bits], height: usize) -> Vec<Bits> {
    let mut rows = vec![Bits::default(); height];
    for (j, column) in columns.iter().enumerate() {
        column.for_each_one(|i| rows[i].0[j / 128] |= 1 << (j % 128));
    }
    rows
}

/// The `len` columns of the matrix that takes each input of `examples` to its output, by Gaussian
/// elimination. It panics unless the inputs span the space, so the matrix is the only one.
pub fn solve(len: usize, examples: impl Iterator<Item = (Bits, Bits)>) -> Vec<Bits> {
    // Entry `i` is an example whose input starts at bit `i`. A new entry cancels its own example.
    let mut triangle: Vec<Option<(Bits, Bits)>> = vec![None; len];
    for (mut input, mut output) in examples {
        while let Some(i) = input.lowest() {
            let (known_input, known_output) = triangle[i].get_or_insert((input, output));
            input ^= known_input;
            output ^= known_output;
        }
    }
    let mut columns = vec![Bits::default(); len];
    for (i, entry) in triangle.iter().enumerate().rev() {
        let (input, output) = entry.expect("the examples fix every column");
        columns[i] = apply(&columns, &input);
        columns[i] ^= &output;
    }
    columns
}
