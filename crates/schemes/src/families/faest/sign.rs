//! FAEST.Sign and FAEST.Verify, top to bottom. Line numbers are those of v2.0's Figs. 7.2 and 7.3;
//! v1.1's Figs. 8.2 and 8.3, and v3, take the same steps.
//!
//! The signer is cut where it first needs the message, and where it starts to grind. Each part
//! consumes the state before it: two answers from one commitment would give the witness away.

use alloc::{boxed::Box, vec::Vec};

use mpcith_commit::{Decommitment, VectorCommitment};
use mpcith_field::gf2::Field;
use mpcith_field::{Backend, ct};
use mpcith_voleith::grinding::{ZeroBits, grind};
use mpcith_voleith::messages::{
    Coefficients, Counter, LastChallenge, MaskedWitness, ValuesHash, Witness,
};
use mpcith_voleith::{Columns, CommittedVole, Correlation, Statement, Vole, quicksilver, zk_hash};

use super::consistency::{ByColumns, Consistency, Lengths, Setting};
use super::hashes::{FirstMessage, Hashes, Transcript};
use super::signature::{Signature, SignatureLayout};
use super::strings::{Iv, Mu, SignerCoins};
use super::trees::{ManyTrees, OneTree, Trees};
use crate::algorithm::Invalid;

/// All that a version of FAEST fixes but the statement.
#[derive(Clone, Copy)]
pub(crate) struct Version<'a> {
    pub transcript: Transcript,
    pub trees: Trees,
    pub consistency: &'a dyn Consistency,
}

impl Version<'static> {
    /// FAEST v1.1.
    pub const fn v1(row: ManyTrees) -> Self {
        Self { transcript: Transcript::V1, trees: Trees::v1(row), consistency: &ByColumns }
    }

    /// FAESTER, of "One Tree to Rule Them All".
    pub const fn one_tree(row: OneTree) -> Self {
        Self {
            transcript: Transcript::OneTree,
            trees: Trees::one_tree(row),
            consistency: &ByColumns,
        }
    }

    /// FAEST v2.0, over any trees.
    pub const fn v2(trees: Trees) -> Self {
        Self { transcript: Transcript::V2, trees, consistency: &ByColumns }
    }
}

/// A version of FAEST on one back end, for statements of one size.
pub(crate) struct Faest<'a> {
    pub hashes: Hashes<'a>,
    pub setting: Setting,
    pub trees: Trees,
    pub commitment: Box<dyn VectorCommitment>,
    pub consistency: &'a dyn Consistency,
    pub lengths: Lengths,
}

/// The signer after line 7.
pub(crate) struct Committed {
    pub first: FirstMessage<'static>,
    pub decom: Box<dyn Decommitment>,
    pub columns: Columns,
    pub correlation: Correlation,
}

/// The signer after line 18.
pub(crate) struct Proved {
    pub first: FirstMessage<'static>,
    pub decom: Box<dyn Decommitment>,
    pub u_tilde: ValuesHash,
    pub d: MaskedWitness,
    pub a_tilde: Coefficients,
    pub chall3: ZeroBits,
}

impl Faest<'_> {
    /// FAEST.Sign from line 4 on. The witness of line 12 is computed with the key, and not checked.
    pub fn sign(
        &self,
        statement: &dyn Statement,
        witness: &Witness,
        mu: &Mu,
        coins: SignerCoins,
    ) -> Vec<u8> {
        self.finish(self.commit(coins, Some(mu)), statement, witness, mu)
    }

    /// Lines 4 to 7. Unless the IV takes μ, they can do without it.
    pub fn commit(&self, coins: SignerCoins, mu: Option<&Mu>) -> Committed {
        let (r, iv_pre) = self.hashes.coins(coins, mu);
        let iv = self.hashes.iv(&iv_pre, mu);

        let roots = self.trees.roots(self.backend(), &r, &iv);
        let (com, vole) = self.hashes.com(&iv, |h| self.vole(&iv).commit(roots, h));
        let CommittedVole { decom, corrections: c, columns } = vole.expect("each tree has a root");
        let (correlation, c_mult) = self.consistency.correlate(self.setting, &columns, &r, &iv);
        Committed {
            first: FirstMessage { com, c, c_mult, iv_pre, iv },
            decom,
            columns,
            correlation,
        }
    }

    /// Lines 8 to 28.
    pub fn finish(
        &self,
        committed: Committed,
        statement: &dyn Statement,
        witness: &Witness,
        mu: &Mu,
    ) -> Vec<u8> {
        let proved = self.prove(committed, statement, witness, mu);
        // Lines 19 to 23.
        let (ctr, chall3) = if self.hashes.transcript.grinds() {
            let (ctr, chall3) = grind(&*self.commitment, |first| proved.chall3.candidates(first));
            (Some(ctr), chall3)
        } else {
            (None, proved.chall3.challenge(None))
        };
        self.layout().encode(&self.open(proved, ctr, chall3))
    }

    /// Lines 8 to 18.
    pub fn prove(
        &self,
        Committed { first, decom, columns, correlation }: Committed,
        statement: &dyn Statement,
        witness: &Witness,
        mu: &Mu,
    ) -> Proved {
        let Setting { field, degree, .. } = self.setting;
        let chall1 = self.hashes.chall1(mu, &first, self.lengths.chall1);

        // Lines 10 to 14: the consistency check, and the commitment to the witness.
        let d = MaskedWitness::new(witness, columns.u());
        let (u_tilde, v_tilde) =
            self.consistency.respond(self.setting, columns, &correlation, &chall1);
        let chall2 =
            self.hashes.chall2(&chall1, &u_tilde, &v_tilde, &d, zk_hash::challenge_len(field));

        // Lines 16 to 18: ZK.OWFProve (Fig. 6.23).
        let (w, masks) = correlation.commit_to(&d, degree);
        let a_tilde = quicksilver::prove(zk_hash::batch(statement, &w, degree, &chall2), &masks);
        let chall3 = self.hashes.chall3(&chall2, &a_tilde);
        Proved { first, decom, u_tilde, d, a_tilde, chall3 }
    }

    /// Lines 24 to 28.
    pub fn open(
        &self,
        proved: Proved,
        ctr: Option<Counter>,
        chall3: LastChallenge,
    ) -> Signature<'static> {
        let Proved { first: FirstMessage { c, c_mult, iv_pre, .. }, decom, u_tilde, d, .. } =
            proved;
        let hidden = chall3.hidden(self.setting.shape);
        let (mut opening, _) =
            decom.open(&hidden).expect("grinding has found that these leaves fit");
        ct::declassify_slice(&mut opening.commitments, "the opening is in the signature");
        ct::declassify_slice(&mut opening.nodes, "the opening is in the signature");
        let a_tilde = proved.a_tilde.without_constant_term(self.setting.field);
        Signature { c, c_mult, u_tilde, d, a_tilde, opening, chall3, iv_pre, ctr }
    }

    /// FAEST.Verify, given the μ of line 2. `signature` may have any length.
    pub fn verify(
        &self,
        statement: &dyn Statement,
        mu: &Mu,
        signature: &[u8],
    ) -> Result<(), Invalid> {
        let Setting { field, shape, degree, .. } = self.setting;
        // Lines 1 to 5.
        let signature = self.layout().decode(signature).ok_or(Invalid)?;
        let Signature { c, c_mult, u_tilde, d, a_tilde, opening, chall3, iv_pre, ctr } = &signature;
        let iv = self.hashes.iv(iv_pre, Some(mu));
        if !ZeroBits::are_zero(shape, &chall3.0) {
            return Err(Invalid);
        }

        // Lines 7 to 10: FAEST.VOLEReconstruct.
        let (com, q) = self.hashes.com(&iv, |h| self.vole(&iv).reconstruct(chall3, opening, c, h));
        let q = q.or(Err(Invalid))?;
        let first = FirstMessage { com, c: c.clone(), c_mult: c_mult.clone(), iv_pre: *iv_pre, iv };
        let chall1 = self.hashes.chall1(mu, &first, self.lengths.chall1);

        // Lines 12 to 15: the consistency check.
        let (correlation, v_tilde) =
            self.consistency.recompute(self.setting, q, &iv, &chall1, &signature);
        let chall2 =
            self.hashes.chall2(&chall1, u_tilde, &v_tilde, d, zk_hash::challenge_len(field));

        // Line 17: ZK.OWFVerify (Fig. 6.23).
        let (w, masks) = correlation.commit_to(d, degree);
        let b = zk_hash::batch(statement, &w, degree, &chall2);
        let a_tilde = quicksilver::with_constant_term(b, &masks, a_tilde);

        // Lines 18 and 19.
        let recomputed = self.hashes.chall3(&chall2, &a_tilde).challenge(*ctr);
        if recomputed == *chall3 { Ok(()) } else { Err(Invalid) }
    }
}

impl<'a> Faest<'a> {
    /// For a witness of `witness_len` bytes, and QuickSilver of this degree.
    pub fn new(
        Version { transcript, trees, consistency }: Version<'a>,
        name: &'a str,
        backend: Backend,
        witness_len: usize,
        degree: usize,
    ) -> Self {
        let (shape, field) = (trees.shape, Field::new(backend, trees.shape.seed_len()));
        let setting = Setting { field, shape, witness_len, degree };
        Self {
            hashes: Hashes { transcript, backend, shape, name },
            setting,
            trees,
            commitment: trees.commitment(backend),
            consistency,
            lengths: consistency.lengths(setting),
        }
    }

    pub fn layout(&self) -> SignatureLayout {
        let Setting { field, shape, witness_len, degree } = self.setting;
        SignatureLayout {
            c: (shape.vectors() - 1) * self.lengths.corrected,
            c_mult: self.lengths.c_mult,
            u_tilde: self.lengths.u_tilde,
            d: witness_len,
            a_tilde: (degree - 1) * field.size(),
            shape,
            commitment: self.commitment.commitment_len(),
            t_open: self.trees.t_open,
            has_ctr: self.hashes.transcript.grinds(),
        }
    }

    fn vole(&self, iv: &Iv) -> Vole<'_> {
        Vole {
            commitment: &*self.commitment,
            salt: iv.salt(),
            prgs: self.trees.stream_prgs(self.backend(), iv, self.lengths.stream),
            stream_len: self.lengths.stream,
            corrected_len: self.lengths.corrected,
        }
    }

    fn backend(&self) -> Backend {
        self.hashes.backend
    }
}
