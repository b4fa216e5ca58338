//! Other programs' identifiers and shapes of keys, and the traits that give ours.

use mpcith::faest_v2::Faest128f;
use mpcith::pkcs8::der::Encode;
use mpcith::pkcs8::der::asn1::{BitStringRef, OctetStringRef};
use mpcith::pkcs8::spki::{AssociatedAlgorithmIdentifier, DynAssociatedAlgorithmIdentifier};
use mpcith::pkcs8::{AlgorithmIdentifierRef, PrivateKeyInfoRef, SubjectPublicKeyInfoRef};
use mpcith::signature::Keypair;
use mpcith::{AnySigningKey, AnyVerifyingKey, Error, Scheme, Signature, SigningKey, VerifyingKey};

use crate::key;

fn algorithm(oid: &str) -> AlgorithmIdentifierRef<'static> {
    AlgorithmIdentifierRef { oid: oid.parse().unwrap(), parameters: None }
}

fn wrap(bytes: &[u8]) -> Vec<u8> {
    OctetStringRef::new(bytes).unwrap().to_der().unwrap()
}

fn secret(oid: &str, field: &[u8]) -> Result<AnySigningKey, Error> {
    PrivateKeyInfoRef::new(algorithm(oid), OctetStringRef::new(field).unwrap()).try_into()
}

fn public(oid: &str, field: &[u8]) -> Result<AnyVerifyingKey, Error> {
    let subject_public_key = BitStringRef::from_bytes(field).unwrap();
    SubjectPublicKeyInfoRef { algorithm: algorithm(oid), subject_public_key }.try_into()
}

/// A key of that scheme, if this build has it.
fn key_of(name: &str, seed: u8) -> Option<AnySigningKey> {
    Some(name.parse::<Scheme>().ok()?.signing_key_from_seed(&[seed; 32]))
}

#[test]
fn faest_is_read_under_its_versioned_identifiers() {
    let (v2, key) = ("1.3.6.1.4.1.22554.2.12.2.2", AnySigningKey::from(key()));
    assert_eq!(secret(v2, &wrap(&key.to_bytes())).as_ref(), Ok(&key));
    assert_eq!(public(v2, &wrap(key.verifying_key().as_bytes())), Ok(key.verifying_key()));
    let later = secret("1.3.6.1.4.1.22554.2.12.2.4", &wrap(&key.to_bytes()));
    assert!(matches!(later, Err(Error::UnknownScheme(_))));

    let Some(key) = key_of("faest-v3-em-192s", 1) else { return };
    let v3 = "1.3.6.1.4.1.22554.2.12.9.3";
    for shape in [wrap, <[u8]>::to_vec] {
        assert_eq!(secret(v3, &shape(&key.to_bytes())).as_ref(), Ok(&key));
        assert_eq!(public(v3, &shape(key.verifying_key().as_bytes())), Ok(key.verifying_key()));
    }
}

#[test]
fn a_bare_key_that_looks_wrapped_is_still_bare() {
    let Some(key) = key_of("faest-v3-128f", 1) else { return };
    let bytes = wrap(&[0; 30]);
    let read = public(&key.scheme().oid().to_string(), &bytes);
    assert_eq!(read.unwrap().as_bytes(), bytes);
}

#[test]
fn mqoms_secret_key_may_be_followed_by_its_own_public_key() {
    let keys = [1, 2].map(|seed| key_of("mqom-v3-l1-gf16-fast-ct", seed));
    let [Some(key), Some(other)] = keys else { return };
    let followed_by =
        |public: &[u8]| secret("1.3.9999.11.1.9", &wrap(&[&key.to_bytes()[..], public].concat()));
    assert_eq!(followed_by(key.as_ref().as_bytes()).as_ref(), Ok(&key));
    assert_eq!(followed_by(other.as_ref().as_bytes()), Err(Error::InvalidKey));
    assert!(matches!(followed_by(&[0]), Err(Error::Unsupported(_))));
}

#[test]
fn types_and_values_give_their_identifier() {
    let expected = algorithm("1.3.6.1.4.1.22554.2.12.2");
    assert_eq!(SigningKey::<Faest128f>::ALGORITHM_IDENTIFIER, expected);
    assert_eq!(VerifyingKey::<Faest128f>::ALGORITHM_IDENTIFIER, expected);
    assert_eq!(Signature::<Faest128f>::ALGORITHM_IDENTIFIER, expected);
    assert_eq!(AnySigningKey::from(key()).algorithm_identifier(), key().algorithm_identifier());
}
