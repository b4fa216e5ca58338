//! What the steps take and give: a type for each role, in the order in which a proof has them.
//! The names in brackets are FAEST's. All but the witness are public.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use mpcith_commit::{Hidden, Shape};
use mpcith_field::Secret;
use mpcith_field::bits::{bit, field};

/// The secret bits that a statement is about (`w`).
#[derive(Debug)]
pub struct Witness(pub Secret);

/// For each vector but the first, the sum of its streams plus that of the first (`c_1` on).
#[derive(Clone)]
pub struct Corrections<'a>(pub Cow<'a, [u8]>);

/// The key of the consistency check's hash (`chall1`).
pub struct CheckChallenge(pub Vec<u8>);

/// The consistency check's hash of the committed values (`ũ`).
#[derive(Clone)]
pub struct ValuesHash(pub Vec<u8>);

/// Its hash of their tags (`Ṽ`), which the verifier recomputes.
pub struct TagsHash(pub Vec<u8>);

/// The witness plus the first bits of `u` (`d`).
#[derive(Clone)]
pub struct MaskedWitness(pub Vec<u8>);

/// The key with which the constraints are batched into one (`chall2`).
pub struct BatchChallenge(pub Vec<u8>);

/// Coefficients of QuickSilver's masked polynomial, the lowest first (`ã`).
#[derive(Clone)]
pub struct Coefficients(pub Vec<u8>);

/// The number of a try at the last challenge (`ctr`).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Counter(pub u32);

/// The string of λ bits that says which leaves stay hidden (`chall3`).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LastChallenge(pub Vec<u8>);

impl LastChallenge {
    /// DecodeAllChall3 (FAEST v2.0, Fig. 5.7): each vector takes as many bits as its depth.
    pub fn hidden(&self, shape: Shape) -> Hidden {
        let index = |vector| field(&self.0, shape.bits_before(vector), shape.depth(vector));
        (0..shape.vectors()).map(index).collect()
    }

    /// The same string with the Gray code of each hidden leaf's index in place of that index.
    pub fn in_gray_code(&self, shape: Shape) -> Vec<u8> {
        let mut codes = self.0.clone();
        for vector in 0..shape.vectors() {
            for next in shape.bits_before(vector) + 1..shape.bits_before(vector + 1) {
                codes[(next - 1) / 8] ^= bit(&self.0, next) << ((next - 1) % 8);
            }
        }
        codes
    }

    /// Whether bit `column` is set (`δ`).
    pub fn is_set(&self, column: usize) -> bool {
        bit(&self.0, column) == 1
    }
}
