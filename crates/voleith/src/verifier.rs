//! The verifier (FAEST v1.1, Fig. 8.3; v2.0, Fig. 7.3).

use mpcith_field::bits::array;
use mpcith_field::expect_heap;

use crate::engine::{Engine, InvalidProof};
use crate::statement::Statement;
use crate::transcript::Commitments;
use crate::{grinding, quicksilver, vole};

impl Engine<'_> {
    /// Checks a proof of `statement` for the digest μ. `proof` may have any length.
    pub fn verify(
        &self,
        statement: &dyn Statement,
        mu: &[u8],
        proof: &[u8],
    ) -> Result<(), InvalidProof> {
        let proof = self.parse(proof)?;
        let hidden = grinding::hidden_leaves(self, proof.chall3).ok_or(InvalidProof)?;
        let sent_iv = *array(proof.iv, 0);
        let iv = self.transcript.iv(self, &sent_iv, mu);

        expect_heap(self.working_set());
        let opening = self.decode_opening(proof.opening);
        let trees = self.commitment.reconstruct(self.backend, &iv, &hidden, &opening);
        let (digest, sums) = vole::reconstruct(self, &trees.or(Err(InvalidProof))?, &iv, &proof);
        let consistency = self.transcript.consistency();
        let correlation = consistency.reconstruct(self, sums, &iv, &proof);
        let commitments =
            Commitments { digest, corrections: proof.corrections.into(), sent_iv, iv };
        let chall1 = self.transcript.chall1(self, mu, &commitments);

        let v_tilde = consistency.recompute(self, &correlation, &chall1, &proof);
        let chall2 = self.transcript.chall2(self, &chall1, proof.u_tilde, &v_tilde, proof.d);

        let (witness, masks) = correlation.commit_to(proof.d, self.degree);
        let constant =
            quicksilver::constant_term(statement, &witness, &masks, &chall2, proof.coefficients);
        let constant = self.field().encode(&constant);

        let prefix = self.transcript.chall3_prefix(self, &chall2, constant, proof.coefficients);
        let matches = grinding::challenge(self, &prefix, proof.counter) == proof.chall3;
        matches.then_some(()).ok_or(InvalidProof)
    }
}
