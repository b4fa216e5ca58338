//! Signers who break one rule and keep all others, so that only one check can refuse them.

use alloc::vec;

use mpcith_commit::{Bavc, Roots, Salt, VectorCommitment};
use mpcith_field::bits::xor_into;
use mpcith_voleith::grinding::{BATCH, Candidate};
use mpcith_voleith::messages::{Counter, LastChallenge};

use super::super::challenge::Puzzle;
use super::super::hashes::ProofDigest;
use super::super::parameters::{DEGREE, Set};
use super::super::sign::{Committed, Proved, Sdith};
use super::super::signature::Signature;
use super::super::{Figures, L1Fast, L1FastCipherpow, L3Fast, L3FastCipherpow, L5Fast, ROWS};
use super::*;

const MESSAGE: &[&[u8]] = &[b"message"];

/// The steps of signing, any of which a test may replace.
struct Cheat<'a> {
    sdith: Sdith<'a>,
    public_key: Vec<u8>,
    witness: Witness,
}

impl<'a> Cheat<'a> {
    fn new(set: &'a Set) -> Self {
        Self::with_key(set, &Key::random(set.problem))
    }

    fn with_key(set: &'a Set, key: &Key) -> Self {
        let sdith = Sdith::new(set, Backend::detect());
        Self { sdith, public_key: key.public(), witness: key.witness() }
    }

    fn commit(&self) -> Committed {
        let len = self.sdith.field.size();
        self.sdith.commit(Salt::new(&vec![0xd5; len]), Roots::new(&vec![2; len]))
    }

    fn prove(&self, committed: Committed) -> Proved {
        let delta_wit = self.sdith.mask(&self.witness, &committed);
        self.sdith.prove(committed, &self.public_key, &self.witness, delta_wit)
    }

    fn h_piop(&self, proved: &Proved) -> ProofDigest {
        self.sdith.hashes.h_piop(&self.public_key, &proved.h_lines, &proved.alphas, MESSAGE)
    }

    /// Opens at the first solution of the proof of work of `set` that `wanted` takes.
    fn open(
        &self,
        proved: Proved,
        set: &Set,
        mut wanted: impl FnMut(&Puzzle, &Candidate) -> bool,
    ) -> Signature {
        let (h_piop, hashes) = (self.h_piop(&proved), self.sdith.hashes);
        let [own, real] = [set, self.sdith.set].map(|set| Puzzle::new(set, hashes, &h_piop));
        let batches = (0..).step_by(BATCH).map(|first| own.solutions(Counter(first), BATCH));
        let fits =
            |(_, challenge): &Candidate| self.sdith.tree.fits(&challenge.hidden(hashes.shape));
        let solution = batches.flatten().filter(fits).find(|found| wanted(&real, found)).unwrap();
        self.sdith.open(proved, h_piop, solution)
    }

    fn finish(&self, proved: Proved) -> Vec<u8> {
        self.sdith.finish(proved, &self.public_key, MESSAGE)
    }

    fn sign(&self) -> Vec<u8> {
        self.finish(self.prove(self.commit()))
    }

    fn passes(&self, signature: &[u8]) -> bool {
        self.sdith.verify(&self.public_key, MESSAGE, signature).is_ok()
    }
}

#[test]
fn another_length_message_or_key_is_refused() {
    let cheat = Cheat::new(L1Fast::ROW);
    let signature = cheat.sign();
    assert!(cheat.passes(&signature));
    for other in [&[][..], &signature[..signature.len() - 1], &[&signature[..], &[0]].concat()] {
        assert!(!cheat.passes(other));
    }
    assert!(cheat.sdith.verify(&cheat.public_key, &[b"massage"], &signature).is_err());
    for index in [0, 8 * cheat.public_key.len() - 1] {
        let mut other = cheat.public_key.clone();
        flip(&mut other, index);
        assert!(cheat.sdith.verify(&other, MESSAGE, &signature).is_err());
    }
}

/// The ciphers ignore these bits, so only `h_com` binds them.
#[test]
fn the_bits_of_the_salt_that_tweaks_replace_are_bound() {
    let cheat = Cheat::new(L1FastCipherpow::ROW);
    let signature = cheat.sign();
    for index in [0, 23, 126, 127] {
        let mut changed = signature.clone();
        flip(&mut changed, index);
        assert!(!cheat.passes(&changed));
    }
}

#[test]
fn each_set_costs_a_forger_its_level() {
    for &(scheme, set) in ROWS {
        let figures = Figures::of(scheme).unwrap();
        assert_eq!(figures.forgery_bits(), set.problem.lambda as f64, "{scheme}");
    }
}

#[test]
fn a_later_counter_that_passes_is_accepted() {
    let (cheat, mut seen) = (Cheat::new(L1Fast::ROW), 0);
    let second = cheat.open(cheat.prove(cheat.commit()), L1Fast::ROW, |_, _| {
        seen += 1;
        seen == 2
    });
    assert_ne!(second.encode(), cheat.sign());
    assert!(cheat.passes(&second.encode()));
}

/// At λ = 256 the last bit of the work is in the 33rd byte of its hash.
#[test]
fn one_bit_less_of_work_is_refused() {
    for set in [L1Fast::ROW, L5Fast::ROW, L1FastCipherpow::ROW, L3FastCipherpow::ROW] {
        let (cheat, easier) = (Cheat::new(set), Set { w_pow: set.w_pow - 1, ..*set });
        let fails = |real: &Puzzle, found: &Candidate| real.solutions(found.0, 1).is_empty();
        let signature = cheat.open(cheat.prove(cheat.commit()), &easier, fails).encode();
        assert!(Cheat::new(&easier).passes(&signature));
        assert!(!cheat.passes(&signature));
    }
}

/// At zero, every proof would give `α_1 = 0`. Only a toy set has a chance of that challenge.
#[test]
fn a_challenge_of_zero_is_refused() {
    for set in [L1Fast::ROW, L1FastCipherpow::ROW] {
        let toy = Set { kappa: 2, tau: 2, w_pow: 2, t_open: 4, ..*set };
        let mut cheat = Cheat::new(&toy);
        assert!(cheat.passes(&cheat.sign()));

        flip(&mut cheat.public_key, toy.problem.lambda);
        let mut proved = cheat.prove(cheat.commit());
        proved.alphas.0[..toy.problem.seed_len()].fill(0);
        let zero = LastChallenge(vec![0; toy.problem.seed_len()]);
        let forgery = cheat.open(proved, &toy, |_, (_, challenge)| *challenge == zero);
        assert!(!cheat.passes(&forgery.encode()));
    }
}

#[test]
fn an_opening_of_one_node_too_many_is_refused() {
    let set = L1Fast::ROW;
    let roomier = Set { t_open: set.t_open + 1, ..*set };
    let cheat = Cheat::new(&roomier);
    let mut signature = cheat.open(cheat.prove(cheat.commit()), &roomier, |_, (_, challenge)| {
        Bavc::nodes_needed(set.shape(), &challenge.hidden(set.shape())) == roomier.t_open
    });
    assert!(cheat.passes(&signature.encode()));
    signature.opening.0.nodes.truncate(set.t_open * set.problem.seed_len());
    assert!(!Cheat::new(set).passes(&signature.encode()));
}

#[test]
fn every_byte_of_the_padding_must_be_zero() {
    let (set, cheat) = (L1Fast::ROW, Cheat::new(L1Fast::ROW));
    let signature = cheat.open(cheat.prove(cheat.commit()), set, |_, (_, challenge)| {
        Bavc::nodes_needed(set.shape(), &challenge.hidden(set.shape())) == set.t_open - 2
    });
    assert!(cheat.passes(&signature.encode()));
    for from_end in 1..=2 * set.problem.seed_len() {
        let mut changed = signature.clone();
        *changed.opening.0.nodes.iter_mut().nth_back(from_end - 1).unwrap() = 1;
        assert!(!cheat.passes(&changed.encode()));
    }
}

#[test]
fn a_spare_bit_of_the_masked_witness_is_refused_though_it_was_hashed() {
    let (problem, cheat) = (L3Fast::ROW.problem, Cheat::new(L3Fast::ROW));
    for index in problem.witness_bits()..8 * problem.witness_len() {
        let committed = cheat.commit();
        let mut delta_wit = cheat.sdith.mask(&cheat.witness, &committed);
        flip(&mut delta_wit.0, index);
        let proved = cheat.sdith.prove(committed, &cheat.public_key, &cheat.witness, delta_wit);
        assert!(!cheat.passes(&cheat.finish(proved)));
    }
}

/// The proof never reads the rows that mask the check, nor the spare ones, so an error in them is
/// left to the consistency check alone.
#[test]
fn vectors_that_commit_to_different_bits_are_refused() {
    let (problem, cheat) = (L3Fast::ROW.problem, Cheat::new(L3Fast::ROW));
    for row in [0, 8 * problem.check_len() + problem.witness_bits()] {
        let mut committed = cheat.commit();
        for correction in committed.aux.0.to_mut().chunks_exact_mut(problem.stream_len()) {
            flip(correction, row);
        }
        let (sdith, roots) = (&cheat.sdith, Roots::new(&vec![2; problem.seed_len()]));
        let (h_com, _) =
            sdith.hashes.h_com(&committed.salt, |h| sdith.vole(&committed.salt).commit(roots, h));
        committed.h_aux = sdith.hashes.h_aux(&h_com, &committed.aux);
        assert!(!cheat.passes(&cheat.finish(cheat.prove(committed))));
    }
}

#[test]
fn a_witness_with_another_syndrome_is_refused() {
    for set in [L1Fast::ROW, L3Fast::ROW, L5Fast::ROW] {
        for index in [set.problem.lambda, 8 * set.problem.public_key_len() - 1] {
            let mut cheat = Cheat::new(set);
            flip(&mut cheat.public_key, index);
            assert!(!cheat.passes(&cheat.sign()));
        }
    }
}

/// With two bits set, a multiplexer gives the sum of three columns. This signer has a key for that
/// sum, so only the unitary check is left to refuse it.
#[test]
fn a_digit_with_two_bits_is_refused_though_the_syndrome_matches() {
    let (set, chunk) = (L1Fast::ROW, 9);
    for digit in 0..DEGREE {
        let values = 1..set.problem.arities[digit] as u32;
        for pair in values.clone().flat_map(|s| (s + 1..values.end).map(move |t| [s, t])) {
            let mut key = Key::random(set.problem);
            key.x.0[chunk] = 0;
            let mut cheat = Cheat::with_key(set, &key);
            for t in pair {
                key.x.0[chunk] = t << (2 * digit);
                xor_into(&mut cheat.public_key, &key.public());
                flip(&mut cheat.witness.0, set.problem.first_bit(chunk, digit) + t as usize - 1);
            }
            assert!(!cheat.passes(&cheat.sign()));
        }
    }
}

/// The last column of a chunk lies in the short runs of the multiplexer.
#[test]
fn the_first_and_the_last_position_can_be_proved() {
    for set in [L1Fast::ROW, L3Fast::ROW, L5Fast::ROW] {
        let mut key = Key::random(set.problem);
        for (chunk, position) in key.x.0.iter_mut().enumerate() {
            *position = if chunk % 2 == 0 { 0 } else { set.problem.m() as u32 - 1 };
        }
        let cheat = Cheat::with_key(set, &key);
        assert!(cheat.passes(&cheat.sign()));
    }
}
