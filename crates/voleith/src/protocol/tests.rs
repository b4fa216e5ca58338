//! For each check of the verifier, a proof that only that check refuses.

use alloc::{boxed::Box, vec::Vec};

use mpcith_commit::{Bavc, Ggm, HalfTree, Roots, Shape};
use mpcith_field::Backend;
use mpcith_field::gf2::Element;

use super::*;
use crate::statement::{Constraints, Statement};
use crate::values::Values;

const CLAIM: Claim = Claim { digest: b"digest", context: b"context", witness_len: 4, degree: 2 };

/// `w_0 · w_1 = 0`. Its other bits are free.
struct Product;

impl Statement for Product {
    fn witness_len(&self) -> usize {
        CLAIM.witness_len
    }

    fn constrain(&self, bits: &Values, cs: &mut Constraints) {
        cs.require_zero("product", &(bits.slice(0..1) * bits.slice(1..2)));
    }
}

fn batch(witness: &CommittedWitness, challenge: &BatchChallenge) -> Batched {
    zk_hash::batch(&Product, &witness.all_bits(), CLAIM.degree, challenge)
}

/// Vectors of four leaves, with four bits of grinding.
fn shape() -> Shape {
    Shape::new(16, 62, 124).unwrap()
}

fn commitments() -> [Box<dyn VectorCommitment>; 3] {
    let bavc = Bavc::new(shape(), 124).unwrap();
    [Box::new(Ggm::new(shape())), Box::new(bavc), Box::new(HalfTree::new(shape()))]
}

fn protocol<'a>(commitment: &'a dyn VectorCommitment, claim: Claim) -> Protocol<'a> {
    Protocol::new(commitment, Field::new(Backend::detect(), 16), claim)
}

fn prove(protocol: &Protocol, first_byte: u8) -> Vec<u8> {
    protocol.prove(&Witness([first_byte, 2, 3, 4][..].into()), b"", batch).unwrap()
}

#[test]
fn only_a_true_claim_is_accepted_and_only_as_it_was_made() {
    for commitment in commitments() {
        let ours = protocol(&*commitment, CLAIM);
        assert_eq!(ours.verify(&prove(&ours, 0b11), batch), Err(Error::InvalidProof));
        let proof = prove(&ours, 0b01);
        assert_eq!(ours.verify(&proof, batch), Ok(()));
        for other in [Claim { digest: b"other", ..CLAIM }, Claim { context: b"", ..CLAIM }] {
            let verdict = protocol(&*commitment, other).verify(&proof, batch);
            assert_eq!(verdict, Err(Error::InvalidProof));
        }
    }
}

/// The first and the last byte of each field. For one tree, the last byte of the nodes is padding.
#[test]
fn every_field_is_bound() {
    for commitment in commitments() {
        let protocol = protocol(&*commitment, CLAIM);
        let (proof, mut start) = (prove(&protocol, 0), 0);
        for len in protocol.lengths() {
            for at in [start, start + len - 1] {
                let mut changed = proof.clone();
                changed[at] ^= 1;
                let expected = if at == 0 { Error::UnknownVersion } else { Error::InvalidProof };
                assert_eq!(protocol.verify(&changed, batch), Err(expected), "byte {at}");
            }
            start += len;
        }
        for found in [0, 1, proof.len() - 1, proof.len() + 1] {
            let resized = &[&proof[..], &[0]].concat()[..found];
            let expected = Error::ProofLength { expected: proof.len(), found };
            assert_eq!(protocol.verify(resized, batch), Err(expected));
        }
    }
}

/// A prover that knows one grinding bit of Δ beforehand can put `u` in that bit's column, and then
/// answer a challenge that has it set. `guess` is that bit, or none for an honest prover.
fn prove_with_guess(protocol: &Protocol, guess: Option<usize>) -> Vec<u8> {
    let (field, nonce, witness) = (protocol.field, [0; NONCE_LEN], Witness([0; 4][..].into()));
    let (com, CommittedVole { decom, corrections, mut columns }) =
        protocol.commit(&nonce, &[1; 62 * 16]).unwrap();
    let u = columns.u().to_vec();
    guess.into_iter().for_each(|column| columns.column_mut(column).copy_from_slice(&u));

    let chall1 = protocol.check_challenge(&com, &corrections);
    let d = MaskedWitness::new(&witness, &u);
    let (u_tilde, v_tilde) = protocol.vole_hash().respond(&mut columns, &chall1);
    let chall2 = protocol.batch_challenge(&chall1, &u_tilde, &v_tilde, &d);
    let w = CommittedWitness { field, columns: &columns, d: &d, delta: None };
    let a_tilde = quicksilver::prove(batch(&w, &chall2), &w.masks(2));
    let work = protocol.last_challenge(&chall2, &a_tilde);
    let mut tries = (0_u32..).map(|n| (n.to_le_bytes(), work.challenge(Some(Counter(n)))));
    let as_guessed =
        |chall3: &LastChallenge| (124..128).all(|bit| chall3.is_set(bit) == (guess == Some(bit)));
    let (counter, chall3) = tries.find(|(_, chall3)| as_guessed(chall3)).unwrap();
    let (Opening { commitments, nodes }, _) = decom.open(&chall3.hidden(shape())).unwrap();
    [
        &[VERSION][..],
        &nonce,
        &corrections.0,
        &u_tilde.0,
        &d.0,
        &a_tilde.0[16..],
        &commitments,
        &nodes,
        &chall3.0,
        &counter,
    ]
    .concat()
}

#[test]
fn each_grinding_bit_must_be_zero() {
    let trees = Ggm::new(shape());
    let protocol = protocol(&trees, CLAIM);
    assert_eq!(protocol.verify(&prove_with_guess(&protocol, None), batch), Ok(()));
    for bit in 124..128 {
        let proof = prove_with_guess(&protocol, Some(bit));
        assert_eq!(protocol.verify(&proof, batch), Err(Error::InvalidProof), "bit {bit}");
    }
}

/// Each coefficient that the prover sends enters the verifier's equation.
#[test]
fn a_wrong_polynomial_is_refused() {
    let trees = Ggm::new(shape());
    let protocol = protocol(&trees, CLAIM);
    for power in 0..2 {
        let wrong = |witness: &CommittedWitness, challenge: &BatchChallenge| {
            let mut polynomial = batch(witness, challenge);
            polynomial.0[power] += Element::ONE;
            polynomial
        };
        let proof = protocol.prove(&Witness([0; 4][..].into()), b"", wrong).unwrap();
        assert_eq!(protocol.verify(&proof, batch), Err(Error::InvalidProof));
    }
}

/// Slices that each started the streams again would verify, but would mask the witness twice with the
/// same bits.
#[test]
fn slices_make_the_vole_of_whole_streams() {
    let (trees, nonce, roots) = (Ggm::new(shape()), [0; NONCE_LEN], [1; 62 * 16]);
    let protocol = protocol(&trees, Claim { witness_len: (16 << 10) - 33, ..CLAIM });
    let len = protocol.vole_hash().stream_len();
    let (com, sliced) = protocol.commit(&nonce, &roots).unwrap();
    let vole = protocol.vole(&nonce, 0..len);
    let (expected, whole) = Digest::compute(Backend::detect(), shape(), &vole.salt, |h| {
        vole.commit(Roots::new(&roots), h).unwrap()
    });
    assert!(com.as_bytes() == expected.as_bytes() && sliced.corrections.0 == whole.corrections.0);
    assert!((0..=128).all(|i| sliced.columns.column(i)[..len] == whole.columns.column(i)[..len]));
}

/// Version 1 of the format, on each back end.
#[test]
fn proofs_keep_their_bytes() {
    for backend in Backend::code_paths() {
        let mut hash = Sponge::new(backend, Mode::SHAKE128);
        for commitment in commitments() {
            hash.absorb(&prove(&Protocol::new(&*commitment, Field::new(backend, 16), CLAIM), 0));
        }
        assert_eq!(
            u128::from_be_bytes(*array(&hash.to_vec(16), 0)),
            0x3e1e8f63bcd0c88df0521eb22bf04ac1
        );
    }
}
