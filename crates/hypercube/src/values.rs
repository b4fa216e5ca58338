//! The byte strings of a proof. Each has a type of its own, so that none can stand for another.
//! The salt, the roots and the hidden leaves are those of `mpcith_commit`.

use alloc::vec::Vec;
use core::ops::Deref;

use mpcith_field::{Secret, ct};
use mpcith_symmetric::keccak::SingleHash;

macro_rules! byte_strings {
    ($($(#[$attribute:meta])* $name:ident($bytes:ty);)*) => {$(
        $(#[$attribute])*
        pub struct $name($bytes);

        impl $name {
            pub fn new(bytes: impl Into<$bytes>) -> Self {
                Self(bytes.into())
            }
        }

        impl Deref for $name {
            type Target = [u8];

            fn deref(&self) -> &[u8] {
                &self.0
            }
        }
    )*};
}

byte_strings! {
    /// What the prover knows, as its protocol encodes it. It is wiped on drop.
    Witness(Secret);
    /// Round 1, h1: the hash that binds the prover to the leaves.
    #[derive(Clone, Debug, PartialEq, Eq)]
    FirstDigest(Vec<u8>);
    /// Round 2: what the [`Challenges`] grow from. A live verifier draws it.
    #[derive(Clone, Debug, PartialEq, Eq)]
    ChallengeSeed(Vec<u8>);
    /// The protocol's challenge for each repetition in turn.
    #[derive(Clone, Debug, PartialEq, Eq)]
    Challenges(Vec<u8>);
    /// Round 3, h2: the hash that binds the prover to the broadcasts.
    #[derive(Clone, Debug, PartialEq, Eq)]
    SecondDigest(Vec<u8>);
}

impl FirstDigest {
    /// The first `len` bytes of `hash`, which are public from here on.
    pub fn squeeze(hash: &SingleHash, len: usize) -> Self {
        Self(publish(hash, len))
    }
}

impl SecondDigest {
    /// The first `len` bytes of `hash`, which are public from here on.
    pub fn squeeze(hash: &SingleHash, len: usize) -> Self {
        Self(publish(hash, len))
    }
}

fn publish(hash: &SingleHash, len: usize) -> Vec<u8> {
    let mut digest = hash.to_vec(len);
    ct::declassify_slice(&mut digest, "the verifier is sent the digest, or recomputes it");
    digest
}

/// The Fiat-Shamir transform: in a signature, the first digest takes the verifier's place.
impl From<&FirstDigest> for ChallengeSeed {
    fn from(digest: &FirstDigest) -> Self {
        Self(digest.0.clone())
    }
}

/// What the first digest must bind: for each repetition in turn its own hash, if the format gives
/// it one, and else the commitments of all its leaves.
pub struct Commitments(pub(crate) Vec<Vec<u8>>);

/// What the second digest must bind: the format's record of each repetition's broadcasts in turn.
pub struct Records(pub(crate) Vec<Vec<u8>>);

impl Commitments {
    /// Only the concatenation has a meaning: where it is cut depends on the number of threads.
    pub fn parts(&self) -> Vec<&[u8]> {
        self.0.iter().map(Vec::as_slice).collect()
    }
}

impl Records {
    /// Only the concatenation has a meaning: where it is cut depends on the number of threads.
    pub fn parts(&self) -> Vec<&[u8]> {
        self.0.iter().map(Vec::as_slice).collect()
    }
}
