//! The signer's steps against outside traces, and each check against someone who cheats at it.

mod keys;
mod soundness;
mod trace;

use alloc::vec::Vec;

use ::signature::rand_core::Rng;
use mpcith_field::Backend;
use mpcith_voleith::messages::Witness;

use super::matrix::syndrome;
use super::parameters::Problem;
use super::witness::Positions;
use crate::families::faest::tests::rng;

/// A public key with the positions and the witness of its secret key, which a test may change.
struct Key {
    problem: Problem,
    seed_pk: Vec<u8>,
    x: Positions,
}

impl Key {
    fn random(problem: Problem) -> Self {
        let mut seeds = alloc::vec![0; 2 * problem.seed_len()];
        rng().fill_bytes(&mut seeds);
        Self::from_seeds(problem, &seeds)
    }

    fn from_seeds(problem: Problem, seeds: &[u8]) -> Self {
        let (seed_pk, seed_sk) = seeds.split_at(problem.seed_len());
        let x = Positions::expand(&problem, Backend::detect(), seed_sk);
        Self { problem, seed_pk: seed_pk.into(), x }
    }

    fn public(&self) -> Vec<u8> {
        let y = syndrome(&self.problem, Backend::detect(), &self.seed_pk, &self.x);
        [&self.seed_pk[..], &y].concat()
    }

    fn witness(&self) -> Witness {
        self.x.to_witness(&self.problem)
    }
}

fn flip(bytes: &mut [u8], index: usize) {
    bytes[index / 8] ^= 1 << (index % 8);
}
