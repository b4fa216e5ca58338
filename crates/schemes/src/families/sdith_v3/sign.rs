//! Signing and verifying (Algorithms 3 and 4), top to bottom.
//!
//! The message comes last, so all but the grinding and the opening can be done without it. Each part
//! of the signer consumes the state before it: two answers from one commitment would give the
//! witness away.

use alloc::{boxed::Box, vec::Vec};

use mpcith_commit::{Bavc, Decommitment, Roots, Salt, Threads};
use mpcith_field::gf2::Field;
use mpcith_field::{Backend, Secret, ct};
use mpcith_voleith::grinding::{BATCH, Candidate, grind};
use mpcith_voleith::messages::{
    BatchChallenge, CheckChallenge, Corrections, MaskedWitness, ValuesHash, Witness,
};
use mpcith_voleith::{CommittedVole, Correlation, Party, Values, Vole, quicksilver};

use super::challenge::Puzzle;
use super::consistency::ConsistencyCheck;
use super::hashes::{Hashes, ProofDigest};
use super::parameters::{DEGREE, Set};
use super::signature::{Alphas, Signature, SortedOpening};
use super::statement::Statement;
use super::tree::{stream_prgs, tree, tree_salt};
use crate::algorithm::{Coins, Invalid, Message};

/// One set on one back end.
pub(super) struct Sdith<'a> {
    pub set: &'a Set,
    pub field: Field,
    pub hashes: Hashes,
    pub tree: Bavc,
}

/// The signer after phase 2 of BLC.Commit.
pub(super) struct Committed {
    pub salt: Salt,
    /// The text's `key`.
    pub decom: Box<dyn Decommitment>,
    pub aux: Corrections<'static>,
    pub h_aux: CheckChallenge,
    pub u: Secret,
    /// The rows of `V`: a tag for each bit of `u`.
    pub v: Secret,
}

/// The signer after line 6.
pub(super) struct Proved {
    pub salt: Salt,
    pub decom: Box<dyn Decommitment>,
    pub aux: Corrections<'static>,
    pub alpha_plain: ValuesHash,
    pub delta_wit: MaskedWitness,
    pub h_lines: BatchChallenge,
    pub alphas: Alphas,
}

impl Sdith<'_> {
    /// Algorithm 3, lines 2 to 6. The witness is checked with the key, and not here.
    pub fn prepare(&self, public_key: &[u8], witness: &Witness, coins: Coins<'_>) -> Proved {
        // Lines 3 and 4.
        let mut drawn = Secret::zeroed(2 * self.field.size());
        coins(&mut drawn);
        let (salt, rseed) = drawn.split_at(self.field.size());
        let salt = &ct::declassify_copy(salt, "the salt is in the signature");
        let (salt, rseed) = (Salt::new(salt), Roots::new(rseed));

        self.threads().enter(|| {
            let committed = self.commit(salt, rseed);
            let delta_wit = self.mask(witness, &committed);
            self.prove(committed, public_key, witness, delta_wit)
        })
    }

    /// BLC.Commit (Algorithm 10), phases 1 and 2.
    pub fn commit(&self, salt: Salt, rseed: Roots) -> Committed {
        let (h_com, vole) = self.hashes.h_com(&salt, |h| self.vole(&salt).commit(rseed, h));
        let CommittedVole { decom, corrections: aux, columns } = vole.expect("a root is one seed");
        let h_aux = self.hashes.h_aux(&h_com, &aux);

        let len = self.set.problem.stream_len();
        let u = Secret::from(&columns.u()[..len]);
        let v = columns.in_gray_code(self.hashes.shape).into_rows(self.field, len);
        Committed { salt, decom, aux, h_aux, u, v }
    }

    /// `Δwit`, of phase 4.
    pub fn mask(&self, witness: &Witness, committed: &Committed) -> MaskedWitness {
        let problem = self.set.problem;
        let mut delta_wit = MaskedWitness::new(witness, &committed.u[problem.check_len()..]);
        delta_wit.0[problem.witness_len() - 1] &= !problem.spare_bits();
        delta_wit
    }

    /// The rest of BLC.Commit, and line 6.
    pub fn prove(
        &self,
        Committed { salt, decom, aux, h_aux, u, v }: Committed,
        public_key: &[u8],
        witness: &Witness,
        delta_wit: MaskedWitness,
    ) -> Proved {
        // Phases 3 and 4: the consistency check, and the commitment to the witness.
        let (alpha_plain, alpha_base) = self.consistency(&h_aux).respond(&u, &v);
        let h_lines = self.hashes.h_lines(&h_aux, &alpha_plain, &alpha_base, &delta_wit);
        let values = &u[self.set.problem.check_len()..];
        let (p_wit, p_rnd) = self.lines(Party::Prover { values }, v, &delta_wit);

        // PIOP.Prover.Run (Algorithm 19).
        let prover = Party::Prover { values: &witness.0 };
        let p_alpha = self.statement(public_key, &h_lines).batch(prover, &p_wit, self.threads());
        let alphas = Alphas::new(self.field, &quicksilver::prove(p_alpha, &p_rnd));
        Proved { salt, decom, aux, alpha_plain, delta_wit, h_lines, alphas }
    }

    /// Lines 7 to 10.
    pub fn finish(&self, proved: Proved, public_key: &[u8], message: Message) -> Vec<u8> {
        let h_piop = self.hashes.h_piop(public_key, &proved.h_lines, &proved.alphas, message);

        // BLC.OpenRandomEvaluation (Algorithm 11).
        let puzzle = Puzzle::new(self.set, self.hashes, &h_piop);
        let solution = grind(&self.tree, |first| puzzle.candidates(first, BATCH));
        self.open(proved, h_piop, solution).encode()
    }

    /// BAVC.Open (Algorithm 8), and line 9.
    pub fn open(&self, proved: Proved, h_piop: ProofDigest, solution: Candidate) -> Signature {
        let Proved { salt, decom, aux, alpha_plain, delta_wit, alphas, .. } = proved;
        let (ctr, hidden) = (solution.0, solution.1.hidden(self.hashes.shape));
        let (mut opening, _) =
            decom.open(&hidden).expect("grinding has found that these leaves fit");
        ct::declassify_slice(&mut opening.commitments, "the opening is in the signature");
        ct::declassify_slice(&mut opening.nodes, "the opening is in the signature");
        let (opening, alphas) =
            (SortedOpening::new(opening, &hidden), alphas.without_first(self.field));
        Signature { salt, opening, aux, alpha_plain, delta_wit, alphas, h_piop, ctr }
    }

    /// Algorithm 4. `signature` may have any length.
    pub fn verify(
        &self,
        public_key: &[u8],
        message: Message,
        signature: &[u8],
    ) -> Result<(), Invalid> {
        let (field, shape) = (self.field, self.hashes.shape);
        let Signature { salt, opening, aux, alpha_plain, delta_wit, alphas, h_piop, ctr } =
            Signature::decode(self.set, signature).ok_or(Invalid)?;

        // BLC.RecomputeEvaluation (Algorithm 12), phase 1. Any counter that passes will do. The
        // point is made of the Gray codes of the hidden leaves, where the text has their indices.
        let puzzle = Puzzle::new(self.set, self.hashes, &h_piop);
        let (_, challenge) = puzzle.candidates(ctr, 1).pop().ok_or(Invalid)?;
        let delta = field.decode(&challenge.in_gray_code(shape));

        // Phases 2 and 3.
        let opening = opening.by_vector(&challenge.hidden(shape));
        let (h_com, q) = self
            .hashes
            .h_com(&salt, |h| self.vole(&salt).reconstruct(&challenge, &opening, &aux, h));
        let q =
            q.or(Err(Invalid))?.in_gray_code(shape).into_rows(field, self.set.problem.stream_len());
        let h_aux = self.hashes.h_aux(&h_com, &aux);

        // Phases 4 and 5.
        let alpha_base = self.consistency(&h_aux).recompute(&q, &alpha_plain, delta);
        let h_lines = self.hashes.h_lines(&h_aux, &alpha_plain, &alpha_base, &delta_wit);
        let verifier = Party::Verifier { delta };
        let (p_wit, p_rnd) = self.lines(verifier, q, &delta_wit);

        // Lines 8 and 9: PIOP.Verifier.Run (Algorithm 20), and the `α_1` that makes it come out.
        let p_alpha = self.statement(public_key, &h_lines).batch(verifier, &p_wit, self.threads());
        let all = quicksilver::with_leading_term(p_alpha, &p_rnd, &alphas.to_coefficients(field));

        // Lines 10 to 13.
        let recomputed =
            self.hashes.h_piop(public_key, &h_lines, &Alphas::new(field, &all), message);
        if recomputed == h_piop { Ok(()) } else { Err(Invalid) }
    }
}

impl<'a> Sdith<'a> {
    pub fn new(set: &'a Set, backend: Backend) -> Self {
        let shape = set.shape();
        Self {
            set,
            field: Field::new(backend, shape.seed_len()),
            hashes: Hashes { backend, shape },
            tree: tree(backend, shape, set.t_open),
        }
    }

    pub fn vole(&self, salt: &Salt) -> Vole<'_> {
        let len = self.set.problem.stream_len();
        Vole {
            commitment: &self.tree,
            salt: tree_salt(self.set, salt),
            prgs: stream_prgs(self.set, self.field.backend(), salt),
            stream_len: len,
            corrected_len: len,
        }
    }

    pub fn consistency(&self, h_aux: &CheckChallenge) -> ConsistencyCheck {
        ConsistencyCheck::new(&self.set.problem, self.field, self.hashes.xof(&h_aux.0))
    }

    /// `P_wit` and the masks of `P_rnd`, from the rows after those of the consistency check.
    pub fn lines(
        &self,
        party: Party,
        mut rows: Secret,
        delta_wit: &MaskedWitness,
    ) -> (Values, Values) {
        let problem = self.set.problem;
        let checked = 8 * problem.check_len() * self.field.size();
        rows.copy_within(checked.., 0);
        rows.truncate(rows.len() - checked);
        Correlation::from_rows(self.field, party, rows, problem.witness_len())
            .commit_to(delta_wit, DEGREE)
    }

    pub fn statement(&self, public_key: &'a [u8], h_lines: &BatchChallenge) -> Statement<'a> {
        Statement::expand(&self.set.problem, self.field, public_key, self.hashes.xof(&h_lines.0))
    }

    fn threads(&self) -> Threads {
        Threads::for_shape(self.hashes.shape)
    }
}
