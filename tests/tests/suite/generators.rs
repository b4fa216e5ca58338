//! Bad generators, and keys that are used where they should not be, give nothing away.

use std::collections::HashSet;

use mpcith::file::{FileDigest, SignatureFile};
use mpcith::signature::{Keypair, RandomizedSigner, Signer, Verifier};
use mpcith::{AnySignature, Error, Scheme};
use mpcith_tests::rng;
use mpcith_tests::sets::{self, Cost};

use crate::{MESSAGE, keys};

mpcith_tests::over_sets! {
    zeros_never_repeat_a_tree: sets::up_to(Cost::Low), long: sets::all();
    one_key_under_two_sets_gives_unrelated_trees: sets::up_to(Cost::Lowest), long: sets::all();
}

/// Two signatures from one tree share its salt or IV and most of its opened nodes. So signatures
/// are unrelated if they share no 12 bytes, padding apart.
fn related(a: &AnySignature, b: &AnySignature) -> bool {
    let windows = a.as_bytes().windows(12).filter(|w| w.iter().filter(|&&x| x == 0).count() < 4);
    let windows: HashSet<_> = windows.collect();
    b.as_bytes().windows(12).any(|window| windows.contains(window))
}

fn zeros_never_repeat_a_tree(scheme: Scheme) {
    let key = scheme.generate_key(&mut rng::zeros()).unwrap();
    let messages = [b"one", b"two"];
    let mut signatures = messages.map(|m| key.sign_with_rng(&mut rng::zeros(), m)).to_vec();
    if scheme.can_precompute() {
        signatures.extend(messages.map(|m| key.try_precompute(&mut rng::zeros()).unwrap().sign(m)));
    }
    key.verifying_key().verify(messages[0], &signatures[0]).unwrap();
    for (i, a) in signatures.iter().enumerate() {
        for (j, b) in signatures.iter().enumerate() {
            assert_eq!(related(a, b), i == j, "signatures {i} and {j}");
        }
    }
}

fn one_key_under_two_sets_gives_unrelated_trees(scheme: Scheme) {
    let (key, _) = keys(scheme);
    let both_traits = |key: &mpcith::AnySigningKey| {
        [key.sign(MESSAGE), key.sign_with_rng(&mut rng::zeros(), MESSAGE)]
    };
    let ours = both_traits(&key);
    let relatives = Scheme::all().filter(|&other| {
        other != scheme && other.family() == scheme.family() && Cost::of(other) < Cost::Highest
    });
    for other in relatives.filter_map(|other| other.signing_key_from_bytes(&key.to_bytes()).ok()) {
        for (a, b) in ours.iter().zip(&both_traits(&other)) {
            assert!(!related(a, b), "{}", other.scheme());
        }
    }
}

#[test]
fn key_generation_ends_on_zeros_and_failure_is_an_error() {
    sets::for_each(sets::all(), |scheme| {
        let key = scheme.generate_key(&mut rng::zeros()).unwrap();
        let rng = &mut rng::failing();
        assert_eq!(scheme.generate_key(rng), Err(Error::Rng));
        assert!(key.try_sign_with_rng(rng, MESSAGE).is_err());
        assert_eq!(key.sign_with_rng_and_context(rng, MESSAGE, b""), Err(Error::Rng));
        assert_eq!(key.try_precompute(rng).unwrap_err(), Error::Rng);
        assert_eq!(key.to_encrypted_pem(rng, "passphrase"), Err(Error::Rng));
        assert_eq!(SignatureFile::sign(&key, rng, &FileDigest::of(b""), "", ""), Err(Error::Rng));
    });
}

/// Finds the rare branches of key generation, grinding and encoding.
#[test]
#[ignore = "long"]
fn ten_thousand_signatures_of_each_fast_set() {
    let mut fast = sets::up_to(Cost::Low);
    fast.retain(|scheme| scheme.level() == 1);
    sets::for_each(fast, |scheme| {
        let mut rng = rng::seeded(scheme);
        for round in 0..1000 {
            let key = scheme.generate_key(&mut rng).unwrap();
            for len in 0..10 {
                let message = rng::bytes(&mut rng, 20 * len);
                let signature = key.sign_with_rng(&mut rng, &message);
                let accepted = crate::accepts(key.as_ref(), &message, signature.as_bytes());
                assert!(accepted, "round {round}, message {len}");
            }
        }
    });
}
