//! Signing and verifying in SDitH v1.1, hypercube variant (section 3.4).

use alloc::{boxed::Box, vec, vec::Vec};

use mpcith_commit::Salt;
use mpcith_field::Backend;
use mpcith_hypercube::{Cube, Response, ResponseLens, SecondDigest};

use super::V1;
use super::hashes::{Hashes, interleave};
use crate::algorithm::{Coins, Invalid, Message};
use crate::hypercube::{Online, Private, Public, Set, draw};

/// σ.
pub(in crate::families::sdith) struct Signature {
    pub salt: Salt,
    pub h2: SecondDigest,
    /// Each repetition's `view`, `com[i*]` and `broad_plain`.
    pub response: Response,
}

impl Set for V1 {
    /// The Signature Algorithm (v1.1, Algorithm 10). Step 3, ExpandH, was done with the key.
    fn sign(&'static self, backend: Backend, key: &Private, coins: Coins<'_>) -> Online {
        // Steps 1, 2 and 4. The known answers draw each root, and have no master seed.
        let (salt, roots) = draw(self.cube(), self.seed_len(), coins);
        let (hashes, session) = Hashes::start(*self, backend, &key.public, &salt);
        // Steps 5 to 24: the trees, the main parties' shares, aux and the leaves' commitments.
        let prover = session.commit(roots, &key.witness);
        // Steps 25 and 26.
        let h1 = hashes.hash_1(prover.commitments());
        let chal = hashes.expand_mpc_challenge(&h1);
        // Steps 27 to 33: ComputePlainBroadcast, and PartyComputation for each dimension.
        let prover = prover.execute(chal);

        Box::new(move |message| {
            // Steps 34 and 35.
            let h2 = hashes.hash_2(message, &h1, prover.records());
            let hidden = hashes.expand_view_challenge(&h2);
            // Steps 36 to 41.
            let response = prover.open(&hidden).expect("the challenge names leaves that exist");
            // Step 42.
            self.serialize(&Signature { salt, h2, response })
        })
    }

    /// The Verification Algorithm (v1.1, Algorithm 11). Step 2, ExpandH, was done with the key.
    fn verify(
        &self,
        backend: Backend,
        key: &Public,
        message: Message<'_>,
        signature: &[u8],
    ) -> Result<(), Invalid> {
        // Step 1.
        let Signature { salt, h2, response } = self.parse(signature)?;
        let (hashes, session) = Hashes::start(*self, backend, key, &salt);
        // Step 3.
        let hidden = hashes.expand_view_challenge(&h2);
        // Steps 4 to 11. Steps 15 to 23 need no challenge, so they share this pass over the leaves.
        let replay = session.replay(&hidden, &response)?;
        // Steps 12 and 13.
        let h1 = hashes.hash_1(replay.commitments());
        let chal = hashes.expand_mpc_challenge(&h1);
        // Steps 24 to 32.
        let records = replay.execute(&chal);
        // Steps 33 and 34.
        if hashes.hash_2(message, &h1, &records) == h2 { Ok(()) } else { Err(Invalid) }
    }

    fn cube(&self) -> Cube {
        self.cube()
    }

    fn seed_len(&self) -> usize {
        self.seed_len()
    }

    fn false_positive(&self) -> f64 {
        self.code.false_positive()
    }

    fn signature_len(&self, cube: Cube) -> usize {
        2 * self.digest_len() + self.response_lens(cube).total()
    }
}

impl V1 {
    fn response_lens(&self, cube: Cube) -> ResponseLens {
        self.code.response_lens(cube, self.seed_len())
    }

    /// The text lists σ by repetition, and leaves out an unused aux. The known answers list it by
    /// part, with zeros for that aux, and with every α before every β.
    pub(in crate::families::sdith) fn serialize(&self, signature: &Signature) -> Vec<u8> {
        let [paths, commitments, aux, broad_plain] = signature.response.parts();
        let halves = broad_plain.chunks_exact(self.code.coordinates());
        let (alphas, betas) = (halves.clone().step_by(2), halves.skip(1).step_by(2));
        let mut parts = vec![signature.salt.as_bytes(), &signature.h2, paths, commitments, aux];
        parts.extend(alphas.chain(betas));
        parts.concat()
    }

    pub(in crate::families::sdith) fn parse(&self, mut bytes: &[u8]) -> Result<Signature, Invalid> {
        let salt = Salt::new(bytes.split_off(..self.digest_len()).ok_or(Invalid)?);
        let h2 = SecondDigest::new(bytes.split_off(..self.digest_len()).ok_or(Invalid)?);
        let mut response = Response::decode(self.response_lens(self.cube()), bytes)?;
        let (alphas, betas) = response.announced.split_at(response.announced.len() / 2);
        response.announced = interleave([alphas, betas], self.code.coordinates());
        Ok(Signature { salt, h2, response })
    }
}
