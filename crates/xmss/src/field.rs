//! The KoalaBear field, of order p = 2^31 - 2^24 + 1.

use core::iter::Sum;
use core::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};

/// The order of the field.
pub const P: u32 = 0x7f00_0001;
/// The inverse of p modulo 2^32.
pub(crate) const P_INVERSE: u32 = 0x8100_0001;

/// An element x, held as x R mod p with R = 2^32 (Montgomery form). Arithmetic is constant time;
/// comparison is not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct Fp(pub(crate) u32);

/// Adds p to a value in `-p..p` if it is negative.
#[inline(always)]
pub(crate) const fn lift(x: u32) -> u32 {
    x.wrapping_add(P & ((x as i32) >> 31) as u32)
}

/// `x / R` modulo p, for `x < p R`.
#[inline(always)]
const fn reduce(x: u64) -> u32 {
    let q = (x as u32).wrapping_mul(P_INVERSE);
    lift((x.wrapping_sub(q as u64 * P as u64) >> 32) as u32)
}

const fn power_of_r(exponent: u32) -> u64 {
    if exponent == 0 { 1 } else { (power_of_r(exponent - 1) << 32) % P as u64 }
}

impl Fp {
    /// 0.
    pub const ZERO: Self = Self(0);
    /// 1.
    pub const ONE: Self = Self::new(1);

    /// `x` modulo p.
    #[inline]
    pub const fn new(x: u32) -> Self {
        Self(reduce(x as u64 * const { power_of_r(2) }))
    }

    /// `x` modulo p.
    #[inline]
    pub(crate) const fn from_u128(x: u128) -> Self {
        const fn half(x: u64) -> u64 {
            reduce((x >> 32) * const { power_of_r(1) } + (x & 0xffff_ffff)) as u64
        }
        let (high, low) = (half((x >> 64) as u64), half(x as u64));
        Self(reduce(high * const { power_of_r(5) } + low * const { power_of_r(3) }))
    }

    /// The representative in `0..p`.
    #[inline]
    pub const fn value(self) -> u32 {
        reduce(self.0 as u64)
    }

    /// The element whose Montgomery form is `word`. It is meaningless unless `word < p`.
    #[inline]
    pub const fn from_montgomery(word: u32) -> Self {
        Self(word)
    }

    /// The Montgomery form.
    #[inline]
    pub const fn montgomery(self) -> u32 {
        self.0
    }

    /// The Montgomery form, moved into `-p/2..=p/2`. For public values.
    pub(crate) const fn centred_vartime(self) -> i32 {
        if self.0 > P / 2 { self.0 as i32 - P as i32 } else { self.0 as i32 }
    }

    /// The inner product of at most 32 pairs, reduced once.
    #[inline(always)]
    pub(crate) fn dot(x: &[Self], y: &[Self]) -> Self {
        let products = x.iter().zip(y).map(|(x, y)| u64::from(x.0) * u64::from(y.0));
        let sum: u128 = products.map(u128::from).sum();
        Self(reduce((sum >> 32) as u64 * const { power_of_r(1) } + u64::from(sum as u32)))
    }

    /// `self` to a public power.
    pub fn pow(self, exponent: u32) -> Self {
        (0..u32::BITS - exponent.leading_zeros())
            .rev()
            .fold(Self::ONE, |x, bit| if exponent >> bit & 1 == 1 { x * x * self } else { x * x })
    }

    /// The inverse, or zero for zero.
    pub fn inverse(self) -> Self {
        self.pow(P - 2)
    }
}

impl Add for Fp {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self(lift(self.0.wrapping_add(other.0).wrapping_sub(P)))
    }
}

impl Sub for Fp {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(lift(self.0.wrapping_sub(other.0)))
    }
}

impl Mul for Fp {
    type Output = Self;
    #[inline]
    fn mul(self, other: Self) -> Self {
        Self(reduce(u64::from(self.0).wrapping_mul(other.0.into())))
    }
}

impl Neg for Fp {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        Self::ZERO - self
    }
}

impl AddAssign for Fp {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Fp {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl Sum for Fp {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::ZERO, Add::add)
    }
}

/// Appends each element's value as four little-endian bytes, as SSZ does.
pub fn encode(elements: &[Fp], out: &mut Vec<u8>) {
    out.extend(elements.iter().flat_map(|x| x.value().to_le_bytes()));
}

/// Undoes [`encode`] on public bytes. A value of p or more is refused, never reduced.
pub fn decode(bytes: &[u8]) -> Option<Vec<Fp>> {
    let (words, []) = bytes.as_chunks() else { return None };
    let words = words.iter().map(|word| u32::from_le_bytes(*word));
    words.map(|word| (word < P).then(|| Fp::new(word))).collect()
}

/// The lowest `K` base-p digits of a public little-endian integer, least significant first.
pub(crate) fn limbs<const K: usize>(number: &[u8]) -> [Fp; K] {
    let mut words = [0; 8];
    for (word, bytes) in words.iter_mut().zip(number.as_chunks().0) {
        *word = u32::from_le_bytes(*bytes);
    }
    let words = &mut words[..number.len() / 4];
    core::array::from_fn(|_| {
        let mut remainder = 0;
        for word in words.iter_mut().rev() {
            let both = remainder << 32 | u64::from(*word);
            (*word, remainder) = ((both / u64::from(P)) as u32, both % u64::from(P));
        }
        Fp::new(remainder as u32)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arithmetic_matches_integers_on_awkward_values() {
        let p = u64::from(P);
        let values = [0, 1, 2, P / 2, P / 2 + 1, 1 << 24, 1 << 30, P - 2, P - 1];
        for (a, b) in values.into_iter().flat_map(|a| values.map(|b| (a, b))) {
            let (x, y, a, b) = (Fp::new(a), Fp::new(b), u64::from(a), u64::from(b));
            assert_eq!(u64::from((x + y).value()), (a + b) % p);
            assert_eq!(u64::from((x - y).value()), (a + p - b) % p);
            assert_eq!(u64::from((x * y).value()), a * b % p);
            assert_eq!((x * x.inverse()).value(), u32::from(a != 0));
        }
        for x in [0, u128::from(P), u128::MAX, u128::MAX << 64, u128::MAX / 7] {
            assert_eq!(u128::from(Fp::from_u128(x).value()), x % u128::from(P));
        }
    }

    #[test]
    fn decoding_refuses_p_and_ragged_input() {
        assert_eq!(decode(&(P - 1).to_le_bytes()), Some(vec![-Fp::ONE]));
        assert_eq!(decode(&P.to_le_bytes()), None);
        assert_eq!(decode(&[0; 5]), None);
    }
}
