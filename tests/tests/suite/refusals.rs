//! Whatever is changed is refused, with an error and no panic.

use mpcith::rand_core::Rng;
use mpcith::signature::{Keypair, Signer, Verifier};
use mpcith::{Backend, Error, Scheme};
use mpcith_tests::rng;
use mpcith_tests::sets::{self, Cost};

use crate::{MESSAGE, accepts, keys, signed};

mpcith_tests::over_sets! {
    changed_signature_bits: sets::up_to(Cost::Low), long: sets::all();
    changed_keys_and_messages: sets::up_to(Cost::Low), long: sets::all();
    wrong_lengths: sets::up_to(Cost::Low), long: sets::all();
    arbitrary_bytes: sets::up_to(Cost::Low), long: sets::all();
    backends_refuse_alike: sets::up_to(Cost::Lowest), long: sets::up_to(Cost::High);
}

fn flip(bytes: &[u8], bit: usize) -> Vec<u8> {
    let mut changed = bytes.to_vec();
    changed[bit / 8] ^= 1 << (bit % 8);
    changed
}

/// The first and last bits, and one in each of `count` equal stretches.
fn sample_bits(scheme: Scheme, bytes: &[u8], count: usize) -> Vec<usize> {
    let (mut rng, bits) = (rng::seeded(scheme), 8 * bytes.len());
    let spread = (0..count).map(|i| (i * bits + rng.next_u32() as usize % bits) / count);
    spread.chain([0, bits - 1]).collect()
}

fn refuses_changed_bits(scheme: Scheme, bits: impl FnOnce(&[u8]) -> Vec<usize>) {
    let (public, signature) = signed(scheme);
    for bit in bits(signature.as_bytes()) {
        assert!(!accepts(&public, MESSAGE, &flip(signature.as_bytes(), bit)), "bit {bit}");
    }
}

fn changed_signature_bits(scheme: Scheme) {
    let count = if Cost::of(scheme) == Cost::Lowest { 400 } else { 10 };
    refuses_changed_bits(scheme, |bytes| sample_bits(scheme, bytes, count));
}

#[test]
fn some_bits_of_each_smallest_set() {
    sets::for_each(sets::smallest(), |scheme| {
        let count = if Cost::of(scheme) == Cost::Highest { 1 } else { 30 };
        refuses_changed_bits(scheme, |bytes| sample_bits(scheme, bytes, count));
    });
}

/// "Smallest" is read both ways: the set that costs least, and that with the shortest signature.
mod every_bit {
    use super::*;

    fn check(scheme: Scheme) {
        refuses_changed_bits(scheme, |bytes| (0..8 * bytes.len()).collect());
    }

    #[test]
    #[ignore = "long"]
    fn of_each_cheapest_set() {
        sets::for_each(sets::up_to(Cost::Lowest), check);
    }

    #[test]
    #[ignore = "days"]
    fn of_each_shortest_signature() {
        sets::for_each(sets::smallest(), check);
    }
}

fn changed_keys_and_messages(scheme: Scheme) {
    let (public, signature) = signed(scheme);
    let count = if Cost::of(scheme) == Cost::Lowest { 64 } else { 1 };
    for bit in sample_bits(scheme, MESSAGE, count) {
        assert!(public.verify(&flip(MESSAGE, bit), &signature).is_err(), "message bit {bit}");
    }
    for bit in sample_bits(scheme, public.as_bytes(), count) {
        let key = scheme.verifying_key_from_bytes(&flip(public.as_bytes(), bit));
        assert!(!key.is_ok_and(|key| key.verify(MESSAGE, &signature).is_ok()), "public bit {bit}");
    }
    // A changed secret key is refused, or is the key of somebody else.
    let secret = keys(scheme).0.to_bytes();
    for bit in sample_bits(scheme, &secret, 64) {
        let key = scheme.signing_key_from_bytes(&flip(&secret, bit));
        assert!(!key.is_ok_and(|key| key.verifying_key() == public), "secret bit {bit}");
    }
}

fn wrong_lengths(scheme: Scheme) {
    let (public, signature) = signed(scheme);
    let resized = |bytes: &[u8]| {
        let len = bytes.len();
        [0, 1, len / 2, len - 16, len - 1, len + 1, len + 16, 2 * len].map(|len| {
            bytes.iter().copied().chain(std::iter::repeat(0)).take(len).collect::<Vec<_>>()
        })
    };
    for bytes in resized(signature.as_bytes()) {
        assert!(!accepts(&public, MESSAGE, &bytes), "{} bytes", bytes.len());
    }
    for bytes in resized(public.as_bytes()) {
        assert!(matches!(scheme.verifying_key_from_bytes(&bytes), Err(Error::Length { .. })));
    }
    for bytes in resized(&keys(scheme).0.to_bytes()) {
        assert!(matches!(scheme.signing_key_from_bytes(&bytes), Err(Error::Length { .. })));
    }
}

/// Random, all-zero and all-ones bytes go to every decoder, and whatever loads is used.
fn arbitrary_bytes(scheme: Scheme) {
    let (public, signature) = signed(scheme);
    let mut rng = rng::seeded(scheme);
    let mut fills = |len| [rng::bytes(&mut rng, len), vec![0; len], vec![0xff; len]];

    let mut lengths = vec![signature.as_bytes().len(), scheme.signature_len()];
    lengths.dedup();
    for bytes in lengths.into_iter().flat_map(&mut fills) {
        assert!(!accepts(&public, MESSAGE, &bytes));
    }
    for bytes in fills(scheme.public_key_len()) {
        if let Ok(key) = scheme.verifying_key_from_bytes(&bytes) {
            assert!(key.verify(MESSAGE, &signature).is_err());
        }
    }
    for bytes in fills(scheme.secret_key_len()) {
        if let Ok(key) = scheme.signing_key_from_bytes(&bytes) {
            let public = scheme.verifying_key_from_bytes(key.verifying_key().as_bytes()).unwrap();
            public.verify(MESSAGE, &key.sign(MESSAGE)).unwrap();
        }
    }
}

fn backends_refuse_alike(scheme: Scheme) {
    let (public, signature) = signed(scheme);
    for backend in Backend::code_paths() {
        let public = public.clone().with_backend(backend);
        assert_eq!(public.scheme().backend(), backend);
        assert!(accepts(&public, MESSAGE, signature.as_bytes()), "{backend:?}");
        for bit in sample_bits(scheme, signature.as_bytes(), 24) {
            let changed = flip(signature.as_bytes(), bit);
            assert!(!accepts(&public, MESSAGE, &changed), "bit {bit} on {backend:?}");
        }
    }
}

/// Even relabelled, a signature means nothing under a relative that takes the same key.
#[test]
fn signatures_of_other_schemes() {
    sets::for_each(sets::up_to(Cost::Lowest), |scheme| {
        let (public, signature) = signed(scheme);
        let others = sets::up_to(Cost::Low).into_iter().filter(|&other| other != scheme);
        for key in others.filter_map(|other| other.verifying_key_from_bytes(public.as_bytes()).ok())
        {
            let verdict = mpcith::verify_batch(&[(&key, MESSAGE, &signature)]);
            assert!(matches!(verdict[0], Err(Error::WrongScheme { .. })));
            assert!(!accepts(&key, MESSAGE, signature.as_bytes()), "{}", key.scheme());
        }
    });
}
