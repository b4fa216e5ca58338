//! The byte strings that go into a commitment and come out of it.

use alloc::vec::Vec;

use mpcith_field::Secret;

/// The secret from which all seeds grow. It is wiped on drop.
///
/// It must be uniformly random, and serve one commitment only: two openings of the same roots under
/// the same salt reveal every seed. So it cannot be cloned.
#[derive(Debug)]
pub struct Roots(Secret);

impl Roots {
    /// Roots that the caller has derived, such as from a key and a message.
    pub fn new(bytes: &[u8]) -> Self {
        Self(bytes.into())
    }

    /// `len` bytes that `fill` writes in place.
    #[doc(hidden)]
    pub fn filled(len: usize, fill: impl FnOnce(&mut [u8])) -> Self {
        let mut bytes = Secret::zeroed(len);
        fill(&mut bytes);
        Self(bytes)
    }

    /// The secret itself, for an implementation of a commitment.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}

/// A public string that is different for each commitment, so that no guess of a seed can be tested
/// against many commitments at once. 16 random bytes are enough, and any length is allowed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Salt(Vec<u8>);

impl Salt {
    /// A salt of these bytes.
    pub fn new(bytes: &[u8]) -> Self {
        Self(bytes.into())
    }

    /// Its bytes.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}

/// What a verifier needs to recompute every seed but the hidden ones. It is public.
///
/// Both parts have lengths that the commitment fixes. Their order in a proof is the caller's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Opening {
    /// The commitment of each vector's hidden leaf, vector after vector.
    pub commitments: Vec<u8>,
    /// Whatever gives the other leaves. In a tree, these are the children of the hidden leaves'
    /// ancestors that are not hidden themselves.
    pub nodes: Vec<u8>,
}

/// The seeds that an opening keeps hidden, vector after vector. They stay with the prover, some of
/// whose protocols answer for the hidden parties. They are wiped on drop.
#[derive(Debug)]
pub struct HiddenSeeds(Secret);

impl HiddenSeeds {
    /// Joins the seed of each vector's hidden leaf.
    pub fn new(seeds: &[&[u8]]) -> Self {
        Self(Secret::concat(seeds))
    }

    /// The secret itself.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}
