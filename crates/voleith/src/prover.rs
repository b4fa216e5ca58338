//! The prover (FAEST v1.1, Fig. 8.2; v2.0, Fig. 7.2), cut where it first needs the message.

use alloc::vec::Vec;

use mpcith_commit::Committed;
use mpcith_field::bits::{array, xor_into};
use mpcith_field::{Secret, ct, expect_heap};
use mpcith_symmetric::prg::Counter;

use crate::consistency::Correlation;
use crate::engine::{Engine, Proof};
use crate::statement::Statement;
use crate::transcript::{Commitments, IV_LEN};
use crate::{grinding, quicksilver, vole};

/// The trees and the VOLE of one proof. Finishing it twice would give the witness away.
pub struct Precomputed {
    trees: Committed,
    correlation: Correlation,
    /// The first ℓ bits of `u`, which hide the witness.
    pad: Secret,
    commitments: Commitments,
}

impl Engine<'_> {
    /// The digest μ of the public key and the message.
    pub fn mu(&self, public_key: &[u8], message: &[&[u8]]) -> Vec<u8> {
        self.transcript.mu(self, public_key, message)
    }

    /// Proves `statement`, with coins from `key`, μ and ρ. The witness is not checked.
    pub fn prove(
        &self,
        statement: &dyn Statement,
        witness: &[u8],
        mu: &[u8],
        key: &[u8],
        rho: &[u8],
    ) -> Vec<u8> {
        self.finish(self.commit(key, mu, rho), statement, witness, mu)
    }

    /// The first part of [`Self::prove`] without μ. `coins` must never repeat under one `key`.
    pub fn precompute(&self, key: &[u8], coins: &[u8]) -> Option<Precomputed> {
        (!self.transcript.iv_depends_on_mu()).then(|| self.commit(key, &[], coins))
    }

    fn commit(&self, key: &[u8], mu: &[u8], rho: &[u8]) -> Precomputed {
        expect_heap(self.working_set());
        let seeds = self.transcript.seeds(self, key, mu, rho);
        let (root, sent_iv) = seeds.split_at(seeds.len() - IV_LEN);
        ct::declassify_slice(sent_iv, "the IV is in the proof");
        let sent_iv = *array(sent_iv, 0);
        let iv = self.transcript.iv(self, &sent_iv, mu);

        let mut roots = Secret::zeroed(self.commitment.trees() * root.len());
        if roots.len() == root.len() {
            roots.copy_from_slice(root);
        } else {
            Counter::BigEndian.stream(self.backend, root, &iv, &mut roots);
        }
        let trees = self.commitment.commit(self.backend, &roots, &iv);
        let (digest, sums, mut corrections) = vole::commit(self, &trees, &iv);
        let pad = Secret::from(&sums.total(0)[..self.witness_len]);
        let correlation =
            self.transcript.consistency().commit(self, sums, root, &iv, &mut corrections);
        ct::declassify_slice(&digest, "the verifier recomputes the commitment");
        ct::declassify_slice(&corrections, "the corrections are in the proof");
        let commitments = Commitments { digest, corrections, sent_iv, iv };
        Precomputed { trees, correlation, pad, commitments }
    }

    /// The rest of [`Self::prove`].
    pub fn finish(
        &self,
        precomputed: Precomputed,
        statement: &dyn Statement,
        witness: &[u8],
        mu: &[u8],
    ) -> Vec<u8> {
        let Precomputed { trees, correlation, pad: mut d, commitments } = precomputed;
        let chall1 = self.transcript.chall1(self, mu, &commitments);

        let (u_tilde, v_tilde) = self.transcript.consistency().respond(self, &correlation, &chall1);
        xor_into(&mut d, witness);
        for public in [&u_tilde[..], &v_tilde, &d] {
            ct::declassify_slice(public, "masked; in the proof, or recomputed by the verifier");
        }
        let chall2 = self.transcript.chall2(self, &chall1, &u_tilde, &v_tilde, &d);

        let (witness, masks) = correlation.commit_to(&d, self.degree);
        let coefficients = quicksilver::prove(statement, &witness, &masks, &chall2);
        let (constant, coefficients) = coefficients.split_at(self.field().size());

        let prefix = self.transcript.chall3_prefix(self, &chall2, constant, coefficients);
        let (counter, chall3, hidden) = grinding::search(self, &prefix);
        let opening = self.encode_opening(&trees.open(&hidden));
        ct::declassify_slice(&opening, "the opening is in the proof");
        Proof {
            corrections: &commitments.corrections,
            u_tilde: &u_tilde,
            d: &d,
            coefficients,
            opening: &opening,
            chall3: &chall3,
            iv: &commitments.sent_iv,
            counter: &counter,
        }
        .to_bytes()
    }
}
