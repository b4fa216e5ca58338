//! FAEST v2.0, Fig. 7.2.

use alloc::vec::Vec;

use mpcith_field::Secret;
use mpcith_field::bits::array;
use mpcith_symmetric::keccak::Sponge;

use super::{Commitments, IV_LEN, Transcript};
use crate::consistency::{ColumnHash, Consistency};
use crate::engine::Engine;
use crate::zk_hash;

/// The transcript of FAEST v2.
#[derive(Clone, Copy, Debug)]
pub struct FaestV2;

impl Transcript for FaestV2 {
    fn consistency(&self) -> &dyn Consistency {
        &ColumnHash
    }

    fn counter_len(&self) -> usize {
        4
    }

    fn mu(&self, engine: &Engine, public_key: &[u8], message: &[&[u8]]) -> Vec<u8> {
        engine.hash(&[&[public_key], message].concat(), 8, 2 * engine.field().size())
    }

    fn seeds(&self, engine: &Engine, key: &[u8], mu: &[u8], rho: &[u8]) -> Secret {
        engine.hash_seeds(&[key, mu, rho])
    }

    fn iv(&self, engine: &Engine, sent_iv: &[u8; IV_LEN], _: &[u8]) -> [u8; IV_LEN] {
        *array(&engine.hash(&[sent_iv], 4, IV_LEN), 0)
    }

    /// The figure has the IV as it is sent; every implementation hashes it as it is used.
    fn chall1(&self, engine: &Engine, mu: &[u8], commitments: &Commitments) -> Vec<u8> {
        let Commitments { digest, corrections, iv, .. } = commitments;
        engine.hash(&[mu, digest, corrections, iv], 9, engine.lengths().challenge)
    }

    fn chall2(&self, engine: &Engine, chall1: &[u8], u: &[u8], v: &[u8], d: &[u8]) -> Vec<u8> {
        engine.hash(&[chall1, u, v, d], 10, zk_hash::challenge_len(engine.field()))
    }

    fn chall3_prefix(&self, engine: &Engine, chall2: &[u8], a0: &[u8], sent: &[u8]) -> Sponge {
        engine.sponge(&[chall2, a0, sent])
    }

    fn chall3_domain(&self) -> u8 {
        11
    }
}
