//! The strings that only FAEST has, under the specification's names.

use alloc::vec::Vec;

use mpcith_commit::Salt;
use mpcith_field::Secret;

/// The bytes of an IV.
pub(crate) const IV_LEN: usize = 16;

/// μ, the digest of the public key and the message.
pub(crate) struct Mu(pub Vec<u8>);

/// The secrets from which, with μ, a signature's coins are hashed.
#[derive(Clone, Copy)]
pub(crate) struct SignerCoins<'a> {
    pub key: &'a [u8],
    /// ρ, which is fresh for each signature.
    pub rho: &'a [u8],
}

/// `r`, the seed of all trees.
pub(crate) struct RootSeed(pub Secret);

/// `iv^pre`, which the signature holds.
#[derive(Clone, Copy)]
pub(crate) struct IvPre(pub [u8; IV_LEN]);

/// `iv`, the IV of every PRG. In FAEST v1 it is `iv^pre` itself.
#[derive(Clone, Copy)]
pub(crate) struct Iv(pub [u8; IV_LEN]);

impl Iv {
    /// FAEST's IV is the salt of its trees.
    pub fn salt(&self) -> Salt {
        Salt::new(&self.0)
    }

    /// The IV whose [`Self::salt`] that is.
    pub fn of(salt: &Salt) -> Self {
        Self(salt.as_bytes().try_into().expect("FAEST's trees are salted with its IV"))
    }
}

/// `com`, the hash of all leaf commitments.
pub(crate) struct Com(pub Vec<u8>);

/// `c_mult`, which corrects the masks of FAEST v3. It is empty in the other versions.
#[derive(Clone, Default)]
pub(crate) struct MaskCorrections(pub Vec<u8>);
