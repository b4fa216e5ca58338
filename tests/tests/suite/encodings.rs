//! Every scheme survives every encoding, and its entry in the registry is sound.

use std::collections::HashSet;

use mpcith::file::{FileDigest, SignatureFile};
use mpcith::pkcs8::{DecodePrivateKey, DecodePublicKey, EncodePrivateKey, EncodePublicKey};
use mpcith::{AnySigningKey, AnyVerifyingKey, Scheme, Status};
use mpcith_tests::pinned::Stored;
use mpcith_tests::rng;
use mpcith_tests::sets::{self, Cost};

use crate::{MESSAGE, keys};

#[test]
fn names_and_identifiers_are_unique_and_parse() {
    let (mut names, mut oids) = (HashSet::new(), HashSet::new());
    for scheme in Scheme::all() {
        let name = scheme.name();
        assert!(
            names.insert(name) && scheme.oids().all(|oid| oids.insert(oid)),
            "{name} repeats another"
        );
        assert!(name.bytes().all(|c| matches!(c, b'a'..=b'z' | b'0'..=b'9' | b'-')), "{name}");
        assert_eq!(name.to_uppercase().parse(), Ok(scheme));
        assert!(matches!(scheme.level(), 1 | 3 | 5), "{name}");
        assert!(!scheme.assumption().is_empty(), "{name}");
        assert!(scheme.status() != Status::Weak || scheme.caveat().is_some(), "{name}");
    }
}

#[test]
fn key_files_name_their_scheme() {
    sets::for_each(sets::all(), |scheme| {
        let (key, public) = keys(scheme);
        assert_eq!(AnySigningKey::from_pem(&key.to_pem()).unwrap(), key);
        assert_eq!(AnyVerifyingKey::from_pem(&public.to_pem()).unwrap(), public);
        assert_eq!(public.to_string().parse::<AnyVerifyingKey>().unwrap(), public);

        let (secret_der, public_der) = (key.to_pkcs8_der(), public.to_public_key_der());
        assert_eq!(AnySigningKey::from_pkcs8_der(secret_der.unwrap().as_bytes()), Ok(key));
        assert_eq!(
            AnyVerifyingKey::from_public_key_der(public_der.unwrap().as_bytes()),
            Ok(public)
        );
    });
}

#[test]
fn signatures_survive_text_and_serde() {
    sets::for_each(sets::up_to(Cost::Lowest), |scheme| {
        let (secret_key, _) = keys(scheme);
        let digest = FileDigest::of(MESSAGE);
        let file = SignatureFile::sign(&secret_key, &mut rng::seeded(scheme), &digest, "a", "b");
        let file: SignatureFile = file.unwrap().to_string().parse().unwrap();
        let (public_key, signature) = crate::signed(scheme);
        assert_eq!(file.verify(std::slice::from_ref(&public_key), &digest).unwrap().name, "a");

        let stored = Stored { scheme, secret_key, public_key, signature };
        let json = serde_json::to_string(&stored).unwrap();
        let mut cbor = Vec::new();
        ciborium::into_writer(&stored, &mut cbor).unwrap();
        let raw =
            scheme.secret_key_len() + scheme.public_key_len() + stored.signature.as_bytes().len();
        assert!(cbor.len() < raw + 250, "a binary format holds bare bytes");

        let copies: [Stored; 2] =
            [serde_json::from_str(&json).unwrap(), ciborium::from_reader(&cbor[..]).unwrap()];
        for copy in copies {
            assert_eq!((copy.scheme, &copy.secret_key), (scheme, &stored.secret_key));
            assert_eq!(
                (&copy.public_key, &copy.signature),
                (&stored.public_key, &stored.signature)
            );
        }
    });
}
