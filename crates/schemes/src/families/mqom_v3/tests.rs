//! Each check of the verifier and of key loading, against an input that passes all the others.
//!
//! No hash names the set, so a signer with a laxer row makes signatures that only one check refuses.

use alloc::vec::Vec;

use mpcith_commit::Salt;
use mpcith_field::Backend;

use super::equations::Equations;
use super::grinding::Grinding;
use super::hashes::Hashes;
use super::parameters::Set;
use super::sign::Mqom;
use super::signature::{Head, Response};
use super::{L1Gf2ShorterCt, L1Gf16FastCt, L1Gf16FastOt, L1Gf16ShortOt, ROWS};
use crate::algorithm::{Algorithm, Invalid};

const MESSAGE: &[&[u8]] = &[b"message"];
const SEED_EQ: [u8; 32] = [5; 32];
const FAST: [Set; 2] = [*L1Gf16FastCt::ROW, *L1Gf16FastOt::ROW];

/// The level-1 key that every test signs with.
fn x(set: Set) -> Vec<u8> {
    (0..set.problem.x_len() as u8).map(|i| i.wrapping_mul(73) ^ 0x5c).collect()
}

fn pk(set: Set) -> Vec<u8> {
    let (y, _) = Equations::new(set.problem, Backend::detect(), &SEED_EQ).at_solution(&x(set));
    [&SEED_EQ[..], &y].concat()
}

/// Signs whether or not the key solves `pk`.
fn sign(set: Set, pk: &[u8], coin: u8) -> Vec<u8> {
    let mqom = Mqom { set, backend: Backend::detect(), pk };
    let (_, gradients) = Equations::new(set.problem, mqom.backend, &SEED_EQ).at_solution(&x(set));
    mqom.finish(mqom.presign(&x(set), &gradients, &[coin; 16], Salt::new(&[9; 16])), MESSAGE)
}

fn verify(set: Set, pk: &[u8], signature: &[u8]) -> Result<(), Invalid> {
    Mqom { set, backend: Backend::detect(), pk }.verify(MESSAGE, signature)
}

fn grinding(set: Set, sig_id: &[u8]) -> Grinding<'_> {
    Grinding::new(set, Hashes { backend: Backend::detect(), seed_len: 16 }, sig_id)
}

#[test]
fn every_row_reaches_its_level_with_distinct_points() {
    for (scheme, set) in ROWS {
        assert_eq!(set.tau * (set.depth - 1) + set.w, set.problem.lambda, "{scheme}");
        assert!(set.depth <= 8 * set.problem.k.size(), "{scheme}");
    }
}

#[test]
fn a_signature_of_another_length_is_refused() {
    for set in FAST {
        let (pk, signature) = (pk(set), sign(set, &pk(set), 0));
        assert_eq!(verify(set, &pk, &signature), Ok(()));
        assert_eq!(verify(set, &pk, &[&signature[..], &[0]].concat()), Err(Invalid));
        for len in [0, 31, 47, 51, 52, signature.len() - 1] {
            assert_eq!(verify(set, &pk, &signature[..len]), Err(Invalid));
        }
    }
}

#[test]
fn a_nonce_that_lacks_only_its_last_bit_of_work_is_refused() {
    for set in FAST {
        let (pk, lax) = (pk(set), Set { w: set.w - 1, ..set });
        let verdicts = (0..8).map(|coin| {
            let signature = sign(lax, &pk, coin);
            assert_eq!(verify(lax, &pk, &signature), Ok(()));
            // The signer finds the least nonce, so it did all the work just if the honest one agrees.
            let is_honest = signature == sign(set, &pk, coin);
            assert_eq!(verify(set, &pk, &signature).is_ok(), is_honest);
            is_honest
        });
        assert!(verdicts.collect::<Vec<_>>().contains(&false));
    }
}

#[test]
fn a_nonce_need_not_be_the_first_that_passes() {
    for set in FAST {
        let (pk, strict) = (pk(set), Set { w: set.w + 6, ..set });
        let signature = sign(strict, &pk, 0);
        assert_ne!(signature, sign(set, &pk, 0));
        assert_eq!(verify(set, &pk, &signature), Ok(()));
    }
}

#[test]
fn the_last_nonces_overflow_nothing() {
    let lax = Set { w: 1, ..FAST[0] };
    assert_ne!(grinding(lax, &[1; 32]).check(u32::MAX), grinding(lax, &[1; 32]).check(0));
}

#[test]
fn leaves_that_need_one_more_node_are_refused() {
    let (set, pk) = (FAST[1], pk(FAST[1]));
    let roomy = Set { t_open: set.t_open.map(|t_open| t_open + 1), ..set };
    let decoded = |set: Set, coin| {
        let signature = sign(set, &pk, coin);
        let bytes = &mut &signature[..];
        (Head::decode(set, bytes).unwrap(), Response::decode(set, set.tau, bytes).unwrap())
    };
    let coin = (0..64).find(|&coin| decoded(roomy, coin).0.nonce != decoded(set, coin).0.nonce);
    let (head, response) = decoded(roomy, coin.unwrap());
    // The narrower set's encoding leaves out the last node.
    let encoded = |set| {
        let mut signature = head.encode(set);
        response.encode(set, &mut signature);
        signature
    };
    assert_eq!(verify(roomy, &pk, &encoded(roomy)), Ok(()));
    assert!(grinding(set, &head.sig_id).check(head.nonce).is_some());
    assert_eq!(verify(set, &pk, &encoded(set)), Err(Invalid));
}

#[test]
fn a_key_that_fails_one_equation_proves_nothing() {
    for set in [FAST[0], FAST[1], *L1Gf16ShortOt::ROW, Set { w: 8, ..*L1Gf2ShorterCt::ROW }] {
        let pk = pk(set);
        assert_eq!(verify(set, &pk, &sign(set, &pk, 0)), Ok(()));
        for byte_of_y in [SEED_EQ.len(), pk.len() - 1] {
            let mut unsolved = pk.clone();
            unsolved[byte_of_y] ^= 1;
            assert_eq!(verify(set, &unsolved, &sign(set, &unsolved, 0)), Err(Invalid));
        }
    }
}

#[test]
fn the_bytes_of_the_salt_that_no_key_has_are_bound() {
    for set in FAST {
        let mut signature = sign(set, &pk(set), 0);
        signature[32 + 15] ^= 1;
        assert_eq!(verify(set, &pk(set), &signature), Err(Invalid));
    }
}

#[test]
fn a_secret_key_must_solve_its_equations() {
    for set in [L1Gf16FastCt::ROW, L1Gf2ShorterCt::ROW] {
        let key = [pk(*set), x(*set)].concat();
        let loads = |key: &[u8]| set.load_secret("", Backend::detect(), key).is_ok();
        assert!(loads(&key));
        let y_end = set.problem.public_key_len();
        for byte in [0, SEED_EQ.len(), y_end - 1, y_end, key.len() - 1] {
            let mut changed = key.clone();
            changed[byte] ^= 0x80;
            assert!(!loads(&changed), "byte {byte}");
        }
    }
}
