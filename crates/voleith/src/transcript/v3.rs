//! FAEST v3: v2's transcript but for the IV, the first challenge and the consistency check.

use alloc::vec::Vec;

use mpcith_field::Secret;
use mpcith_field::bits::array;
use mpcith_symmetric::keccak::Sponge;

use super::{Commitments, FaestV2, IV_LEN, Transcript};
use crate::consistency::{Consistency, CrtTables};
use crate::engine::Engine;

/// The transcript of FAEST v3, with the matrices of one parameter set.
#[derive(Clone, Copy)]
pub struct FaestV3(pub &'static CrtTables);

impl Transcript for FaestV3 {
    fn consistency(&self) -> &dyn Consistency {
        self.0
    }

    fn counter_len(&self) -> usize {
        FaestV2.counter_len()
    }

    fn mu(&self, engine: &Engine, public_key: &[u8], message: &[&[u8]]) -> Vec<u8> {
        FaestV2.mu(engine, public_key, message)
    }

    fn seeds(&self, engine: &Engine, key: &[u8], mu: &[u8], rho: &[u8]) -> Secret {
        FaestV2.seeds(engine, key, mu, rho)
    }

    fn iv(&self, engine: &Engine, sent_iv: &[u8; IV_LEN], mu: &[u8]) -> [u8; IV_LEN] {
        *array(&engine.hash(&[sent_iv, mu], 4, IV_LEN), 0)
    }

    fn iv_depends_on_mu(&self) -> bool {
        true
    }

    fn chall1(&self, engine: &Engine, mu: &[u8], commitments: &Commitments) -> Vec<u8> {
        let Commitments { digest, corrections, sent_iv, .. } = commitments;
        engine.hash(&[mu, digest, corrections, sent_iv], 9, engine.lengths().challenge)
    }

    fn chall2(&self, engine: &Engine, chall1: &[u8], u: &[u8], v: &[u8], d: &[u8]) -> Vec<u8> {
        FaestV2.chall2(engine, chall1, u, v, d)
    }

    fn chall3_prefix(&self, engine: &Engine, chall2: &[u8], a0: &[u8], sent: &[u8]) -> Sponge {
        FaestV2.chall3_prefix(engine, chall2, a0, sent)
    }

    fn chall3_domain(&self) -> u8 {
        FaestV2.chall3_domain()
    }
}
