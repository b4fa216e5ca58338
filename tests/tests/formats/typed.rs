//! A type takes only its own scheme and its own kind, and a secret is never printed.

use std::panic::{RefUnwindSafe, UnwindSafe};

use mpcith::faest_v2::{Faest128f, Faest128s};
use mpcith::file::{FileDigest, SignatureFile, Signatures};
use mpcith::signature::{Keypair, SignatureEncoding, Signer};
use mpcith::{
    AnyScheme, AnySigningKey, Error, Fingerprint, Precompute, Precomputed, Signature, SigningKey,
    VerifyingKey,
};
use mpcith_tests::{model, rng};
use serde::{Serialize, de::DeserializeOwned};

use crate::key;

/// What comes of storing `value` and loading it as a `T`, in JSON and in CBOR.
fn reload<T: DeserializeOwned>(value: &impl Serialize) -> [Result<T, String>; 2] {
    let mut cbor = Vec::new();
    ciborium::into_writer(value, &mut cbor).unwrap();
    [
        serde_json::from_str(&serde_json::to_string(value).unwrap()).map_err(|e| e.to_string()),
        ciborium::from_reader(&cbor[..]).map_err(|e| e.to_string()),
    ]
}

fn assert_refused<T: DeserializeOwned + std::fmt::Debug>(value: &impl Serialize, why: &str) {
    for result in reload::<T>(value) {
        assert!(result.as_ref().is_err_and(|error| error.contains(why)), "{result:?}");
    }
}

#[test]
fn serde_refuses_a_mismatch() {
    let (key, public, signature) = (key(), key().verifying_key(), key().sign(b""));
    assert_eq!(reload(&key), [Ok(key.clone()), Ok(key.clone())]);
    assert_eq!(serde_json::json!(public), public.to_string());

    let other_scheme = "belongs to faest-v2-128f, not to faest-v2-128s";
    assert_refused::<SigningKey<Faest128s>>(&key, other_scheme);
    assert_refused::<VerifyingKey<Faest128s>>(&public, other_scheme);
    assert_refused::<Signature<Faest128s>>(&signature, other_scheme);
    assert_refused::<VerifyingKey<Faest128f>>(&key, "a secret key, not a public key");
    assert_refused::<SigningKey<Faest128f>>(&public, "a public key, not a secret key");
    let number = serde_json::from_str::<VerifyingKey<Faest128f>>("1").unwrap_err();
    assert!(number.to_string().contains("expected an mpcith public key"), "{number}");
}

#[test]
fn fingerprints_and_signature_files_are_stored_as_their_text() {
    let fingerprint = key().verifying_key().fingerprint();
    assert_eq!(serde_json::json!(fingerprint), fingerprint.to_string());
    assert_eq!(reload(&fingerprint), [Ok(fingerprint), Ok(fingerprint)]);
    assert_refused::<Fingerprint>(&"abc", "64 hexadecimal digits");

    let digest = FileDigest::of(b"");
    let file = SignatureFile::sign(&key(), &mut rng::zeros(), &digest, "a", "\"b\"").unwrap();
    assert_eq!(serde_json::json!(file), file.to_string());
    assert_eq!(reload(&file), [Ok(file.clone()), Ok(file.clone())]);
    assert_eq!(reload(&Signatures::from(file.clone())), [Ok(file.clone()), Ok(file)]);
    assert_refused::<SignatureFile>(&fingerprint, "no signature file");
}

#[test]
fn fingerprints_sort_as_their_text() {
    let texts = ["00ff", "0100", "ff00"].map(|start| format!("{start:0<64}"));
    assert!(texts.map(|text| text.parse::<Fingerprint>().unwrap()).is_sorted_by(|a, b| a < b));
}

#[test]
fn a_seed_gives_the_key_that_the_manual_derives() {
    let coins = model::derive(&[b"mpcith v1 keygen", b"faest-v2-128f", &[7; 32]]);
    let expected = mpcith::hazmat::generate_key(key().scheme(), coins);
    assert_eq!(key().scheme().signing_key_from_seed(&[7; 32]), expected);
    assert_eq!(AnySigningKey::from(SigningKey::<Faest128f>::from_seed(&[7; 32])), expected);
}

#[test]
fn key_files_and_conversions_refuse_another_scheme() {
    let results = [
        SigningKey::<Faest128s>::from_pem(&key().to_pem()).map(drop),
        VerifyingKey::<Faest128s>::from_pem(&key().verifying_key().to_pem()).map(drop),
        SigningKey::<Faest128s>::try_from(AnySigningKey::from(key())).map(drop),
    ];
    assert!(results.iter().all(|result| matches!(result, Err(Error::WrongScheme { .. }))));
    assert_eq!(SigningKey::try_from(AnySigningKey::from(key())), Ok(key()));

    let signature = key().sign(b"");
    assert_eq!(Signature::try_from(&signature.to_bytes()[..]), Ok(signature));
}

#[test]
fn debug_shows_only_what_is_public() {
    let (key, public) = (key(), key().verifying_key());
    assert_eq!(format!("{key:?}"), format!("SigningKey {{ public: VerifyingKey({public}), .. }}"));
    let ready = key.precompute(&mut rng::zeros());
    assert_eq!(format!("{ready:?}"), "Precomputed { scheme: faest-v2-128f, .. }");
}

const _: () = {
    const fn crosses_threads<T: Send + Sync + 'static>() {}
    crosses_threads::<(SigningKey<Faest128f>, VerifyingKey<AnyScheme>, Signature<Faest128f>)>();
    crosses_threads::<(Precomputed<Faest128f>, mpcith::Scheme, Error)>();

    const fn survives_panics<T: UnwindSafe + RefUnwindSafe>() {}
    survives_panics::<(SigningKey<Faest128f>, VerifyingKey<AnyScheme>, Signature<Faest128f>)>();
    survives_panics::<(SignatureFile, mpcith::Scheme, Error)>();
};
