//! A prover that departs from the protocol at one step, and hashes what it really sent.

extern crate std;

use alloc::vec::Vec;
use std::sync::OnceLock;

use mpcith_field::Secret;
use mpcith_symmetric::keccak::Sponge;

use crate::consistency::{Consistency, Correlation, Lengths};
use crate::engine::{Engine, Proof};
use crate::transcript::{Commitments, IV_LEN, Transcript};
use crate::vole::Sums;

/// What the prover changes, as soon as it has computed it.
#[derive(Clone, Copy)]
pub enum Cheat<'a> {
    None,
    Sums(&'a (dyn Fn(&mut Sums) + Sync)),
    Corrections(&'a (dyn Fn(&mut [u8]) + Sync)),
    Correlation(&'a (dyn Fn(&mut Correlation) + Sync)),
    /// `ũ`.
    Response(&'a (dyn Fn(&mut [u8]) + Sync)),
}

/// Stands between the honest prover and its transcript.
pub struct Cheater<'a> {
    pub honest: &'a dyn Transcript,
    pub cheat: Cheat<'a>,
    /// What the last challenge hashes before its counter, once the prover has come that far.
    pub prefix: OnceLock<Sponge>,
}

impl Consistency for Cheater<'_> {
    fn lengths(&self, engine: &Engine) -> Lengths {
        self.honest.consistency().lengths(engine)
    }

    fn commit(
        &self,
        engine: &Engine,
        mut sums: Sums,
        root: &[u8],
        iv: &[u8; 16],
        corrections: &mut Vec<u8>,
    ) -> Correlation {
        if let Cheat::Sums(change) = self.cheat {
            change(&mut sums);
        }
        let mut correlation = self.honest.consistency().commit(engine, sums, root, iv, corrections);
        match self.cheat {
            Cheat::Corrections(change) => change(corrections),
            Cheat::Correlation(change) => change(&mut correlation),
            _ => {}
        }
        correlation
    }

    fn respond(&self, engine: &Engine, own: &Correlation, chall1: &[u8]) -> (Vec<u8>, Vec<u8>) {
        let (mut u_tilde, v_tilde) = self.honest.consistency().respond(engine, own, chall1);
        if let Cheat::Response(change) = self.cheat {
            change(&mut u_tilde);
        }
        (u_tilde, v_tilde)
    }

    fn reconstruct(&self, _: &Engine, _: Sums, _: &[u8; 16], _: &Proof) -> Correlation {
        unreachable!("the verifier is honest")
    }

    fn recompute(&self, _: &Engine, _: &Correlation, _: &[u8], _: &Proof) -> Vec<u8> {
        unreachable!("the verifier is honest")
    }
}

impl Transcript for Cheater<'_> {
    fn consistency(&self) -> &dyn Consistency {
        self
    }

    fn chall3_prefix(&self, engine: &Engine, chall2: &[u8], a0: &[u8], sent: &[u8]) -> Sponge {
        self.prefix.get_or_init(|| self.honest.chall3_prefix(engine, chall2, a0, sent)).clone()
    }

    fn counter_len(&self) -> usize {
        self.honest.counter_len()
    }

    fn mu(&self, engine: &Engine, public_key: &[u8], message: &[&[u8]]) -> Vec<u8> {
        self.honest.mu(engine, public_key, message)
    }

    fn seeds(&self, engine: &Engine, key: &[u8], mu: &[u8], rho: &[u8]) -> Secret {
        self.honest.seeds(engine, key, mu, rho)
    }

    fn iv(&self, engine: &Engine, sent_iv: &[u8; IV_LEN], mu: &[u8]) -> [u8; IV_LEN] {
        self.honest.iv(engine, sent_iv, mu)
    }

    fn commitment_hash(&self, engine: &Engine, iv: &[u8]) -> Sponge {
        self.honest.commitment_hash(engine, iv)
    }

    fn chall1(&self, engine: &Engine, mu: &[u8], commitments: &Commitments) -> Vec<u8> {
        self.honest.chall1(engine, mu, commitments)
    }

    fn chall2(&self, engine: &Engine, chall1: &[u8], u: &[u8], v: &[u8], d: &[u8]) -> Vec<u8> {
        self.honest.chall2(engine, chall1, u, v, d)
    }

    fn chall3_domain(&self) -> u8 {
        self.honest.chall3_domain()
    }
}
