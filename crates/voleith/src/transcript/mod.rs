//! What each version of FAEST hashes, and in which order.

mod v1;
mod v2;
mod v3;

use alloc::vec::Vec;

use mpcith_field::Secret;
use mpcith_symmetric::keccak::{Mode, Sponge};
pub use v1::FaestV1;
pub use v2::FaestV2;
pub use v3::FaestV3;

use crate::consistency::Consistency;
use crate::engine::Engine;

pub(crate) const IV_LEN: usize = 16;

/// The prover's first message.
pub struct Commitments {
    /// The hash of all leaf commitments.
    pub(crate) digest: Vec<u8>,
    pub(crate) corrections: Vec<u8>,
    /// The IV as the proof has it, and as the PRGs use it.
    pub(crate) sent_iv: [u8; IV_LEN],
    pub(crate) iv: [u8; IV_LEN],
}

/// The Fiat-Shamir hashes of a proof, in the order in which they are computed.
#[doc(hidden)]
pub trait Transcript: Send + Sync {
    fn consistency(&self) -> &dyn Consistency;

    /// 4 if the last challenge is ground, else 0.
    fn counter_len(&self) -> usize;

    fn mu(&self, engine: &Engine, public_key: &[u8], message: &[&[u8]]) -> Vec<u8>;

    /// The root seed, then the IV to send.
    fn seeds(&self, engine: &Engine, key: &[u8], mu: &[u8], rho: &[u8]) -> Secret;

    fn iv(&self, engine: &Engine, sent_iv: &[u8; IV_LEN], mu: &[u8]) -> [u8; IV_LEN];

    fn iv_depends_on_mu(&self) -> bool {
        false
    }

    /// How the hash of each vector's commitments starts, and the hash of those hashes.
    fn commitment_hash(&self, engine: &Engine, _iv: &[u8]) -> Sponge {
        engine.sponge(&[])
    }

    fn chall1(&self, engine: &Engine, mu: &[u8], commitments: &Commitments) -> Vec<u8>;

    fn chall2(&self, engine: &Engine, chall1: &[u8], u: &[u8], v: &[u8], d: &[u8]) -> Vec<u8>;

    /// What `chall3` hashes before its counter, given `ã_0` and the coefficients that are sent.
    fn chall3_prefix(&self, engine: &Engine, chall2: &[u8], a0: &[u8], sent: &[u8]) -> Sponge;

    /// And what it hashes after it.
    fn chall3_domain(&self) -> u8;
}

impl Engine<'_> {
    /// SHAKE128 or SHAKE256, by λ, after `parts`.
    pub(crate) fn sponge(&self, parts: &[&[u8]]) -> Sponge {
        let mut sponge = Sponge::new(self.backend, Mode::shake(self.shape().seed_len));
        sponge.absorb_all(parts);
        sponge
    }

    /// `len` bytes of the hash of `parts` and then `domain`.
    fn hash(&self, parts: &[&[u8]], domain: u8, len: usize) -> Vec<u8> {
        self.sponge(parts).absorb(&[domain]).to_vec(len)
    }

    /// `H_3`, whose output is secret.
    fn hash_seeds(&self, parts: &[&[u8]]) -> Secret {
        let mut seeds = Secret::zeroed(self.shape().seed_len + IV_LEN);
        self.sponge(parts).absorb(&[3]).finish(&mut seeds);
        seeds
    }
}
