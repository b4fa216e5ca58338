//! Certificates and requests that are made here, outside TLS.

use std::time::Duration;

use mpcith::faest_v2::Faest128f;
use mpcith::pkcs8::spki::{self, AlgorithmIdentifierOwned, DynSignatureAlgorithmIdentifier};
use mpcith::signature::{self, KeypairRef, Signer};
use mpcith::{AnySignature, AnySigningKey, AnyVerifyingKey, SigningKey, rand_core::UnwrapErr};
use x509_cert::builder::{Builder, CertificateBuilder, profile::cabf};
use x509_cert::der::asn1::{Any, BitString};
use x509_cert::{SubjectPublicKeyInfo, request::RequestBuilder, time::Validity};

use crate::certificates::{LIFETIME, request, requested_key};
use crate::{
    CHEAP, ONE_OF_EACH_FAMILY, assert_only_it_validates, authority, der, key, public, validate,
};

#[test]
fn a_chain_validates_unless_it_is_changed_or_expired_or_under_another_root() {
    for scheme in ONE_OF_EACH_FAMILY {
        let root = authority(scheme, 1);
        let leaf = der(&root.issue(public(&key(CHEAP, 2)), "localhost").unwrap());
        assert_only_it_validates(&der(&root.certificate), &leaf, LIFETIME);

        let namesake = der(&authority(scheme, 3).certificate);
        let refusal = validate(&namesake, &leaf, Duration::ZERO);
        assert_eq!(refusal, Err(webpki::Error::InvalidSignatureForPublicKey));
    }
}

#[test]
fn a_request_must_be_signed_by_its_key_and_name_its_algorithm() {
    for scheme in ONE_OF_EACH_FAMILY {
        let good = request(&key(scheme, 1), "localhost").unwrap();
        assert_eq!(requested_key(&good).unwrap(), public(&key(scheme, 1)));

        let mut bad = [good.clone(), good.clone(), good.clone(), good];
        bad[0].info.subject = "CN=other".parse().unwrap();
        bad[1].algorithm.oid = "1.3.101.112".parse().unwrap();
        bad[2].algorithm.parameters = Some(Any::null());
        bad[3].signature = BitString::new(1, bad[3].signature.raw_bytes()).unwrap();
        assert!(bad.iter().all(|request| requested_key(request).is_err()));
    }
}

#[test]
fn the_builders_take_a_typed_key_and_a_generator() {
    let (key, rng) =
        (SigningKey::<Faest128f>::from_seed(&[1; 32]), &mut UnwrapErr(getrandom::SysRng));
    let builder = || RequestBuilder::new("CN=localhost".parse().unwrap()).unwrap();
    let (plain, hedged) =
        (builder().build(&key).unwrap(), builder().build_with_rng(&key, rng).unwrap());
    assert_ne!(plain.signature, hedged.signature);
    assert_eq!(requested_key(&plain).unwrap(), requested_key(&hedged).unwrap());
}

/// A key that names its signatures as it is told to.
struct Relabelled(AnySigningKey, spki::ObjectIdentifier);

impl Signer<AnySignature> for Relabelled {
    fn try_sign(&self, message: &[u8]) -> signature::Result<AnySignature> {
        self.0.try_sign(message)
    }
}

impl AsRef<AnyVerifyingKey> for Relabelled {
    fn as_ref(&self) -> &AnyVerifyingKey {
        self.0.as_ref()
    }
}

impl KeypairRef for Relabelled {
    type VerifyingKey = AnyVerifyingKey;
}

impl DynSignatureAlgorithmIdentifier for Relabelled {
    fn signature_algorithm_identifier(&self) -> spki::Result<AlgorithmIdentifierOwned> {
        Ok(AlgorithmIdentifierOwned { oid: self.1, parameters: None })
    }
}

/// Validates a certificate whose issuer's key and signature are under these identifiers.
fn validate_under(
    key: &AnySigningKey,
    key_oid: spki::ObjectIdentifier,
    signature_oid: spki::ObjectIdentifier,
) -> Result<(), webpki::Error> {
    let (signer, validity) = (Relabelled(key.clone(), signature_oid), Validity::from_now(LIFETIME));
    let (validity, issuer) = (validity.unwrap(), || "CN=Root,O=Example,C=US".parse().unwrap());
    let algorithm = AlgorithmIdentifierOwned { oid: key_oid, parameters: None };
    let relabelled = SubjectPublicKeyInfo { algorithm, ..public(key) };

    let root = cabf::Root::new(false, issuer()).unwrap();
    let root = CertificateBuilder::new(root, 1_u8.into(), validity, relabelled).unwrap();
    let subject = "CN=localhost".parse().unwrap();
    let certificate_type = cabf::tls::CertificateType::domain_validated(subject, vec![]).unwrap();
    let leaf = cabf::tls::Subscriber { certificate_type, issuer: issuer(), client_auth: false };
    let leaf = CertificateBuilder::new(leaf, 2_u8.into(), validity, public(key)).unwrap();
    let (root, leaf) = (root.build(&signer).unwrap(), leaf.build(&signer).unwrap());
    validate(&der(&root), &der(&leaf), Duration::ZERO)
}

#[test]
fn faest_validates_under_any_pair_of_its_own_identifiers() {
    let foreign = key("faest-v2-em-128f", 1).scheme().oid();
    for key in [key(CHEAP, 1), key("faest-v3-128f", 1)] {
        let [ours, newer] = key.scheme().oids().collect::<Vec<_>>().try_into().unwrap();
        for (key_oid, signature_oid) in [(ours, newer), (newer, ours), (newer, newer)] {
            assert_eq!(validate_under(&key, key_oid, signature_oid), Ok(()));
        }
        assert!(validate_under(&key, ours, foreign).is_err());
        assert!(validate_under(&key, foreign, ours).is_err());
    }
}
