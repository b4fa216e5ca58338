//! Signing and verifying in MiRitH v1.1 (sections 3.3 and 3.4).
//!
//! The plain scheme is the cube with one axis, so both variants take the same steps here. Steps are
//! numbered as in the plain scheme's figures, with the hypercube's numbers in brackets.

use alloc::boxed::Box;

use mpcith_field::{Backend, budget};
use mpcith_hypercube::Cube;

use super::hashes::Hashes;
use super::packing::{Head, Unpacker};
use super::parameters::{Mirith, Shapes};
use crate::algorithm::{Coins, Invalid, Message};
use crate::hypercube::{Online, Private, Public, Set, draw};

/// The repetitions that a verifier unpacks and replays at a time.
const VERIFIED_TOGETHER: usize = budget::choose(usize::MAX, 1);

impl Set for Mirith {
    /// Sign (v1.1, Fig. 5) and SignHypercube (Fig. 7).
    fn sign(&'static self, backend: Backend, key: &Private, coins: Coins<'_>) -> Online {
        // Phase 1, steps 1 to 8 [1 to 14]: the trees, the shares, aux and the commitments.
        let (salt, seeds) = draw(self.cube(), self.seed_len(), coins);
        let (hashes, session) = Hashes::start(*self, backend, &key.public, &salt, 0..self.tau);
        let prover = session.commit(hashes.roots(&seeds), &key.witness);

        Box::new(move |message| {
            // Phase 2, steps 9 and 10 [15 and 16].
            let mut hash = self.message_hash(&salt, message);
            let h1 = hash.clone().absorb_commitments(prover.commitments()).hash_1();
            let r = self.prg_first_challenge(&h1).take(self.tau);
            // Phase 3, steps 11 to 14 [17 to 21]: every party's S and V.
            let prover = prover.execute(r);
            // Phase 4, steps 15 and 16 [22 and 23].
            let h2 = hash.absorb_records(prover.records()).hash_2(&h1);
            let hidden = self.prg_second_challenge(&h2);
            // Phase 5, step 17 [24].
            let response = prover.open(&hidden).expect("the challenge names leaves that exist");
            self.pack(&Head { salt, h1, h2 }, &hidden, &response)
        })
    }

    /// Verif (v1.1, Fig. 6) and VerifHypercube (Fig. 8).
    ///
    /// Both digests must match, so it is the same whether h2 takes h1 or h1'.
    fn verify(
        &self,
        backend: Backend,
        key: &Public,
        message: Message<'_>,
        signature: &[u8],
    ) -> Result<(), Invalid> {
        // Steps 1 and 2 [1].
        let (Head { salt, h1, h2 }, mut responses) = Unpacker::new(*self, signature)?;
        let mut r = self.prg_first_challenge(&h1);
        let mut first = self.message_hash(&salt, message);
        let mut second = first.clone();
        // Steps 3 to 7 [2 to 9].
        for repetitions in budget::parts(self.tau, VERIFIED_TOGETHER) {
            let (hidden, response) = responses.take(repetitions.len())?;
            let (_, session) = Hashes::start(*self, backend, key, &salt, repetitions);
            let replay = session.replay(&hidden, &response)?;
            first.absorb_commitments(replay.commitments());
            second.absorb_records(&replay.execute(&r.take(hidden.len())));
        }
        // Steps 8 to 10 [10 to 12].
        if first.hash_1() == h1 && second.hash_2(&h1) == h2 { Ok(()) } else { Err(Invalid) }
    }

    fn cube(&self) -> Cube {
        self.cube()
    }

    fn seed_len(&self) -> usize {
        self.seed_len()
    }

    /// Every row of R must be orthogonal to a column that is not zero: `16^-s`.
    fn false_positive(&self) -> f64 {
        1.0 / (1_u64 << (4 * self.s)) as f64
    }

    fn signature_len(&self, cube: Cube) -> usize {
        let Shapes { alpha, k, c, a, .. } = self.shapes();
        let nibbles = alpha.entries() + k.entries() + c.entries() + a.entries();
        let opening = self.digest_len() + cube.depth() * self.seed_len();
        3 * self.digest_len()
            + cube.repetitions * opening
            + (cube.repetitions * nibbles).div_ceil(2)
    }
}
