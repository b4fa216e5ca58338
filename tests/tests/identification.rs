//! The interactive protocol, through the public API.

use mpcith::hypercube::Figures;
use mpcith::identification::{Prover, Verifier, message_lens};
use mpcith::signature::{Keypair, Verifier as _};
use mpcith::{AnySigningKey, AnyVerifyingKey, Backend, Error, Scheme};
use mpcith_tests::{rng, sets};

fn key(name: &str) -> AnySigningKey {
    let scheme: Scheme = name.parse().unwrap();
    scheme.generate_key(&mut rng::seeded(scheme)).unwrap()
}

/// Runs the protocol, with `tamper(n, message)` on the wire. `n` counts from 0.
fn run(
    key: &AnySigningKey,
    public: &AnyVerifyingKey,
    context: &[u8],
    mut tamper: impl FnMut(usize, &mut Vec<u8>),
) -> Result<(), Error> {
    let rng = &mut rng::seeded(key.scheme());
    let mut send = |n, mut message| {
        tamper(n, &mut message);
        message
    };
    let (prover, message) = Prover::commit(key, b"context", rng)?;
    let (verifier, message) = Verifier::challenge(public, context, &send(0, message), rng)?;
    let (opener, message) = prover.compute(&send(1, message))?;
    let (checker, message) = verifier.choose(&send(2, message), rng)?;
    let message = opener.open(&send(3, message))?;
    checker.check(&send(4, message))
}

fn tampered(key: &AnySigningKey, at: usize, change: impl Fn(&mut Vec<u8>)) -> Result<(), Error> {
    run(key, &key.verifying_key(), b"context", |n, message| {
        if n == at {
            change(message);
        }
    })
}

fn identifies(scheme: Scheme) {
    let key = scheme.generate_key(&mut rng::seeded(scheme)).unwrap();

    let public = key.verifying_key().with_backend(Backend::detect());
    let lens = message_lens(&public).unwrap();
    run(&key, &public, b"context", |n, message| assert_eq!(message.len(), lens[n])).unwrap();
    assert!(lens.iter().sum::<usize>() < scheme.signature_len() || scheme.family() != "sdith");
}

fn with_depth(depths: std::ops::RangeInclusive<usize>) -> Vec<Scheme> {
    let fits = |&s: &Scheme| Figures::of(s).is_some_and(|f| depths.contains(&f.cube().depth()));
    sets::all().into_iter().filter(fits).collect()
}

mpcith_tests::over_sets! {
    identifies: [sets::on_every_backend(with_depth(0..=5)), with_depth(6..=8)].concat(),
        long: with_depth(9..=16);
}

#[test]
fn repetitions_are_those_of_the_paper() {
    for (aim, repetitions) in [("fast", 26), ("short", 16), ("shorter", 11), ("shortest", 8)] {
        for code in ["m256", "m1280"] {
            let public = key(&format!("sdith-{code}-{aim}")).verifying_key();
            assert_eq!(message_lens(&public).unwrap()[3], 4 * repetitions);
        }
    }
}

#[test]
fn another_key_or_context_is_refused() {
    let key = key("sdith-m242-fast");
    let other = key.scheme().generate_key(&mut rng::zeros()).unwrap().verifying_key();
    assert_eq!(run(&key, &other, b"context", |_, _| {}), Err(Error::NotIdentified));
    let public = key.verifying_key();
    assert_eq!(run(&key, &public, &[0; 255], |_, _| {}), Err(Error::NotIdentified));
    assert_eq!(run(&key, &public, &[0; 256], |_, _| {}), Err(Error::ContextTooLong));
    let refusal = Prover::commit(&key, &[0; 256], &mut rng::zeros()).err();
    assert_eq!(refusal, Some(Error::ContextTooLong));
    assert_eq!(Prover::commit(&key, b"", &mut rng::failing()).err(), Some(Error::Rng));
}

#[test]
fn every_message_matters() {
    for name in ["sdith-m1280-fast", "sdith-v1-p251-l1", "mirith-ia-fast"] {
        let key = key(name);
        for (n, len) in message_lens(&key.verifying_key()).unwrap().into_iter().enumerate() {
            for at in (0..len).step_by(len.div_ceil(9)).chain([len - 1]) {
                assert!(tampered(&key, n, |message| message[at] ^= 1).is_err(), "{name} {n} {at}");
            }
            assert!(tampered(&key, n, |message| message.push(0)).is_err());
            assert!(tampered(&key, n, |message| message.truncate(len - 1)).is_err());
            assert!(tampered(&key, n, Vec::clear).is_err());
        }
        assert_eq!(tampered(&key, 0, |message| message[0] = 2), Err(Error::NewerVersion));
    }
}

/// A later step would refuse these too, so only the error shows that the first one did.
#[test]
fn the_verifier_refuses_a_wrong_length_at_once() {
    let key = key("sdith-m242-fast");
    for (n, len) in [(0, 65), (2, 32)] {
        for other in [1, len - 1, len + 1] {
            let refusal = tampered(&key, n, |message| message.resize(other, 0));
            assert!(matches!(refusal, Err(Error::Length { expected, .. }) if expected == len));
        }
    }
}

/// A hidden leaf's commitment enters no party, so only the first digest can refuse it.
#[test]
fn the_opening_must_match_the_first_message() {
    let paths = 26 * 5 * 16;
    let refusal = tampered(&key("sdith-m242-fast"), 4, |message| message[paths] ^= 1);
    assert_eq!(refusal, Err(Error::NotIdentified));
}

#[test]
fn padding_in_the_last_message_must_be_zero() {
    let refusal =
        tampered(&key("mirith-ia-fast"), 4, |message| *message.last_mut().unwrap() |= 0x10);
    assert_eq!(refusal, Err(Error::NotIdentified));
}

#[test]
fn the_prover_refuses_challenges_out_of_range() {
    for (name, leaves) in [("sdith-m242-fast", 32), ("mirith-ia-short", 256)] {
        let key = key(name);
        for leaf in [leaves, leaves + 3, 1 << 16, 1 << 23, u32::MAX] {
            let refusal =
                tampered(&key, 3, |message| message[4..8].copy_from_slice(&leaf.to_le_bytes()));
            assert_eq!(refusal, Err(Error::InvalidChallenge));
        }
        assert_eq!(
            tampered(&key, 3, |message| message.extend([0; 4])),
            Err(Error::InvalidChallenge)
        );
        assert_eq!(tampered(&key, 3, |message| message.truncate(4)), Err(Error::InvalidChallenge));
        assert_eq!(tampered(&key, 1, |message| message.push(0)), Err(Error::InvalidChallenge));
    }
}

#[test]
fn a_stuck_generator_does_not_repeat_a_commitment() {
    let key = key("mirith-ia-fast");
    let commit = || Prover::commit(&key, b"", &mut rng::zeros()).unwrap().1;
    assert_ne!(commit(), commit());
}

/// The lengths differ too. The library's own test takes that obstacle away.
#[test]
fn a_transcript_is_no_signature() {
    let key = key("sdith-ht-m242-fast");
    let (scheme, mut messages) = (key.scheme(), Vec::new());
    run(&key, &key.verifying_key(), b"context", |_, message| messages.push(message.clone()))
        .unwrap();
    let mut signature = [&messages[0][..33], &messages[2], &messages[4]].concat();
    assert!(scheme.signature_from_bytes(&signature).is_err());
    signature.resize(scheme.signature_len(), 0);
    let signature = scheme.signature_from_bytes(&signature).unwrap();
    assert!(key.verifying_key().verify(b"", &signature).is_err());
}

#[test]
#[cfg(feature = "all-families")]
fn other_families_cannot_identify() {
    let key = key("faest-v2-128f");
    assert_eq!(message_lens(&key.verifying_key()), Err(Error::CannotIdentify));
    assert_eq!(Prover::commit(&key, b"", &mut rng::zeros()).err(), Some(Error::CannotIdentify));
}
