//! FAEST v1.1, Fig. 8.2, and the two papers that start from it.

use alloc::vec::Vec;

use mpcith_field::Secret;
use mpcith_symmetric::keccak::Sponge;

use super::{Commitments, IV_LEN, Transcript};
use crate::consistency::{ColumnHash, Consistency};
use crate::engine::Engine;
use crate::zk_hash;

/// The transcript of FAEST v1, in three forms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaestV1 {
    /// As specified.
    Specified,
    /// "One Tree to Rule Them All": a counter in the last challenge, and in `H_3` the number of
    /// the attempt, which is always zero.
    OneTree,
    /// For the half-tree: the scheme's name in μ and in `H_3`, and the IV in the commitment.
    HalfTree,
}

impl FaestV1 {
    /// The name after its length, or nothing.
    fn label(self, engine: &Engine) -> Vec<u8> {
        let name = engine.label.as_bytes();
        if self == Self::HalfTree { [&[name.len() as u8], name].concat() } else { Vec::new() }
    }
}

impl Transcript for FaestV1 {
    fn consistency(&self) -> &dyn Consistency {
        &ColumnHash
    }

    fn counter_len(&self) -> usize {
        if *self == Self::OneTree { 4 } else { 0 }
    }

    fn mu(&self, engine: &Engine, public_key: &[u8], message: &[&[u8]]) -> Vec<u8> {
        let label = self.label(engine);
        engine.hash(&[&[&label, public_key], message].concat(), 1, 2 * engine.field().size())
    }

    fn seeds(&self, engine: &Engine, key: &[u8], mu: &[u8], rho: &[u8]) -> Secret {
        let attempt: &[u8] = if *self == Self::OneTree { &[0; 8] } else { &[] };
        engine.hash_seeds(&[&self.label(engine), key, mu, rho, attempt])
    }

    fn iv(&self, _: &Engine, sent_iv: &[u8; IV_LEN], _: &[u8]) -> [u8; IV_LEN] {
        *sent_iv
    }

    fn commitment_hash(&self, engine: &Engine, iv: &[u8]) -> Sponge {
        engine.sponge(&[if *self == Self::HalfTree { iv } else { &[] }])
    }

    fn chall1(&self, engine: &Engine, mu: &[u8], commitments: &Commitments) -> Vec<u8> {
        let Commitments { digest, corrections, iv, .. } = commitments;
        engine.hash(&[mu, digest, corrections, iv], 2, engine.lengths().challenge)
    }

    fn chall2(&self, engine: &Engine, chall1: &[u8], u: &[u8], v: &[u8], d: &[u8]) -> Vec<u8> {
        let h_v = engine.hash(&[v], 1, 2 * engine.field().size());
        engine.hash(&[chall1, u, &h_v, d], 2, zk_hash::challenge_len(engine.field()))
    }

    fn chall3_prefix(&self, engine: &Engine, chall2: &[u8], a0: &[u8], sent: &[u8]) -> Sponge {
        engine.sponge(&[chall2, sent, a0])
    }

    fn chall3_domain(&self) -> u8 {
        2
    }
}
