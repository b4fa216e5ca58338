//! Fields and polynomials, by long multiplication.

/// GF(2^bits), and the extension of it in which the points lie.
#[derive(Clone, Copy)]
pub struct Fields {
    pub bits: usize,
    pub degree: usize,
}

/// An element of the extension: its coordinates, then zeros. The base field is the first.
pub type Point = [u16; 4];

pub fn add(a: Point, b: Point) -> Point {
    [a[0] ^ b[0], a[1] ^ b[1], a[2] ^ b[2], a[3] ^ b[3]]
}

pub fn embed(a: u16) -> Point {
    [a, 0, 0, 0]
}

impl Fields {
    pub fn mul(self, mut a: u16, mut b: u16) -> u16 {
        let (modulus, mut product) = (if self.bits == 8 { 0x11b } else { 0x805 }, 0);
        while b != 0 {
            product ^= a * (b & 1);
            a = a << 1 ^ (modulus * (a >> (self.bits - 1)));
            b >>= 1;
        }
        product
    }

    pub fn inverse(self, a: u16) -> u16 {
        (1..1 << self.bits).find(|&b| self.mul(a, b) == 1).unwrap()
    }

    pub fn times(self, a: Point, b: Point) -> Point {
        let mul = |i: usize, j: usize| self.mul(a[i], b[j]);
        match self.degree {
            // Z^2 = Z + 1.
            2 => [mul(0, 0) ^ mul(1, 1), mul(0, 1) ^ mul(1, 0) ^ mul(1, 1), 0, 0],
            // Y^3 = 2.
            3 => [
                mul(0, 0) ^ self.mul(2, mul(1, 2) ^ mul(2, 1)),
                mul(0, 1) ^ mul(1, 0) ^ self.mul(2, mul(2, 2)),
                mul(0, 2) ^ mul(1, 1) ^ mul(2, 0),
                0,
            ],
            // Y^2 = Y + 0x20, and Z^2 = Z + 0x20 Y.
            _ => {
                let lower = |a: &[u16], b: &[u16]| {
                    let top = self.mul(a[1], b[1]);
                    let cross = self.mul(a[0], b[1]) ^ self.mul(a[1], b[0]);
                    [self.mul(a[0], b[0]) ^ self.mul(0x20, top), cross ^ top]
                };
                let (low, top) = (lower(&a, &b), lower(&a[2..], &b[2..]));
                let (left, right, wrapped) =
                    (lower(&a, &b[2..]), lower(&a[2..], &b), lower(&top, &[0, 0x20]));
                let upper = |i: usize| left[i] ^ right[i] ^ top[i];
                [low[0] ^ wrapped[0], low[1] ^ wrapped[1], upper(0), upper(1)]
            }
        }
    }

    /// `Σ scalars[i] points[i]`.
    pub fn combine(self, scalars: &[u16], points: &[Point]) -> Point {
        let terms = scalars.iter().zip(points).map(|(&s, point)| point.map(|c| self.mul(c, s)));
        terms.fold([0; 4], add)
    }

    /// Polynomials have their constant term first.
    pub fn product(self, a: &[u16], b: &[u16]) -> Vec<u16> {
        let mut product = vec![0; a.len() + b.len() - 1];
        for (i, &a) in a.iter().enumerate() {
            for (j, &b) in b.iter().enumerate() {
                product[i + j] ^= self.mul(a, b);
            }
        }
        product
    }

    pub fn with_roots(self, roots: impl Iterator<Item = u16>) -> Vec<u16> {
        roots.fold(vec![1], |product, root| self.product(&product, &[root, 1]))
    }

    /// The quotient by a monic polynomial that divides exactly.
    pub fn quotient(self, dividend: &[u16], divisor: &[u16]) -> Vec<u16> {
        let (mut rest, mut quotient) =
            (dividend.to_vec(), vec![0; dividend.len() + 1 - divisor.len()]);
        for i in (0..quotient.len()).rev() {
            quotient[i] = rest[i + divisor.len() - 1];
            for (j, &coefficient) in divisor.iter().enumerate() {
                rest[i + j] ^= self.mul(coefficient, quotient[i]);
            }
        }
        assert!(rest.iter().all(|&coefficient| coefficient == 0));
        quotient
    }

    /// For each of the points `0..count`, the inverse of the product of its distances to the others.
    pub fn lagrange_weights(self, count: u16) -> Vec<u16> {
        let distances = |j| (0..count).filter(|&i| i != j).fold(1, |p, i| self.mul(p, i ^ j));
        (0..count).map(|j| self.inverse(distances(j))).collect()
    }

    /// The products of the first 0, 1, 2, ... of `factors`.
    pub fn partial_products(self, factors: impl Iterator<Item = Point>) -> Vec<Point> {
        let mut products = vec![embed(1)];
        factors.for_each(|factor| products.push(self.times(products[products.len() - 1], factor)));
        products
    }
}

/// Numbers of `bits` bits as one string of bits, lowest first, with zeros up to a whole byte.
pub fn pack(numbers: &[u16], bits: usize) -> Vec<u8> {
    let mut bytes = vec![0; (numbers.len() * bits).div_ceil(8)];
    for at in 0..numbers.len() * bits {
        bytes[at / 8] |= ((numbers[at / bits] >> (at % bits) & 1) as u8) << (at % 8);
    }
    bytes
}

/// Takes what [`pack`] makes of `count` numbers from the front of `bytes`.
pub fn unpack(bytes: &mut &[u8], count: usize, bits: usize) -> Vec<u16> {
    let taken = bytes.split_off(..(count * bits).div_ceil(8)).unwrap();
    let bit = |at: usize| u16::from(taken[at / 8] >> (at % 8) & 1);
    (0..count).map(|n| (0..bits).map(|i| bit(n * bits + i) << i).sum()).collect()
}
