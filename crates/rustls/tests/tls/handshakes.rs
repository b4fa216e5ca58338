//! Handshakes in memory, in which each end authenticates the other.

use std::sync::Arc;

use mpcith::pkcs8::der::{Decode, Encode};
use mpcith::pkcs8::{ObjectIdentifier, PrivateKeyInfoRef};
use mpcith::{AnySigningKey, Scheme};
use rustls::crypto::{CryptoProvider, aws_lc_rs};
use rustls::pki_types::PrivateKeyDer;
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::{
    CertificateError, ClientConfig, ClientConnection, Connection, Error, InconsistentKeys,
    ServerConfig, ServerConnection,
};
use x509_cert::SubjectPublicKeyInfo;
use x509_cert::builder::{Builder, CertificateBuilder, profile::cabf::tls::Subordinate};
use x509_cert::time::Validity;

use crate::certificates::{Authority, LIFETIME};
use crate::configs::Party;
use crate::{CHEAP, ONE_OF_EACH_FAMILY, authority, der, key, public};

const BAD_SIGNATURE: Error = Error::InvalidCertificate(CertificateError::BadSignature);

fn certified(root: &Authority, public: SubjectPublicKeyInfo, key: PrivateKeyDer<'static>) -> Party {
    let chain = vec![der(&root.issue(public, "localhost").unwrap())];
    Party { chain, key, root: der(&root.certificate) }
}

fn party(root: &Authority, key: &AnySigningKey) -> Party {
    certified(root, public(key), mpcith_rustls::private_key(key))
}

fn deliver(from: &mut Connection, to: &mut Connection) -> Result<(), Error> {
    let mut flight = Vec::new();
    while from.wants_write() {
        from.write_tls(&mut flight).unwrap();
    }
    let mut rest = &flight[..];
    while !rest.is_empty() {
        to.read_tls(&mut rest).map_err(|error| Error::General(error.to_string()))?;
        to.process_new_packets()?;
    }
    Ok(())
}

/// The first error of either end.
fn connect(client: Arc<ClientConfig>, server: Arc<ServerConfig>, host: &str) -> Result<(), Error> {
    let client = &mut ClientConnection::new(client, host.to_owned().try_into().unwrap())?.into();
    let server = &mut ServerConnection::new(server)?.into();
    deliver(client, server)?;
    deliver(server, client)?;
    deliver(client, server)?;
    for end in [client, server] {
        assert!(!end.is_handshaking() && end.peer_certificates().is_some());
    }
    Ok(())
}

pub fn handshake(client: Party, server: Party) -> Result<(), Error> {
    connect(client.client().unwrap(), server.server().unwrap(), "localhost")
}

fn provider() -> CryptoProvider {
    mpcith_rustls::extend(aws_lc_rs::default_provider())
}

fn relabelled(key: &AnySigningKey, oid: ObjectIdentifier) -> PrivateKeyDer<'static> {
    let written = mpcith_rustls::private_key(key);
    let mut info = PrivateKeyInfoRef::from_der(written.secret_der()).unwrap();
    info.algorithm.oid = oid;
    PrivateKeyDer::Pkcs8(info.to_der().unwrap().into())
}

#[test]
fn each_family_authenticates_both_ends_under_each_identifier() {
    for scheme in ONE_OF_EACH_FAMILY {
        let root = authority(scheme, 1);
        for oid in root.key.scheme().oids() {
            let [client, server] = [key(scheme, 2), key(scheme, 3)].map(|key| {
                let mut public = public(&key);
                public.algorithm.oid = oid;
                certified(&root, public, relabelled(&key, oid))
            });
            assert_eq!(handshake(client, server), Ok(()), "{scheme} under {oid}");
        }
    }
}

#[test]
fn code_points_never_change() {
    let pinned = include_str!("code-points.txt");
    let provider = provider();
    let offered = provider.signature_verification_algorithms.supported_schemes();
    let mut found = String::new();
    for scheme in Scheme::all() {
        let key = scheme.signing_key_from_seed(&[1; 32]);
        for oid in scheme.oids() {
            let Ok(key) = provider.key_provider.load_private_key(relabelled(&key, oid)) else {
                continue;
            };
            let code_point = key.choose_scheme(&offered).unwrap().scheme();
            found += &format!("{:04x} {scheme} {oid}\n", u16::from(code_point));
        }
    }
    assert!(found.lines().eq(pinned.lines()), "{found}");
}

#[test]
fn a_wrong_root_is_refused_by_either_end() {
    let (root, other) = (authority(CHEAP, 1), authority(CHEAP, 2));
    let honest = || party(&root, &key(CHEAP, 3));
    let stranger = || Party { root: honest().root, ..party(&other, &key(CHEAP, 4)) };
    assert_eq!(handshake(honest(), stranger()), Err(BAD_SIGNATURE));
    assert_eq!(handshake(stranger(), honest()), Err(BAD_SIGNATURE));
}

#[test]
fn a_wrong_name_is_refused() {
    let end = || party(&authority(CHEAP, 1), &key(CHEAP, 2));
    let refusal = connect(end().client().unwrap(), end().server().unwrap(), "other.example");
    let Err(Error::InvalidCertificate(why)) = refusal else { panic!("{refusal:?}") };
    assert!(matches!(why, CertificateError::NotValidForNameContext { .. }), "{why:?}");
}

#[test]
fn a_wrong_key_is_refused_when_it_is_loaded_and_by_the_peer() {
    let honest = || party(&authority(CHEAP, 1), &key(CHEAP, 2));
    let wrong = || mpcith_rustls::private_key(&key(CHEAP, 3));
    let refusal = Party { key: wrong(), ..honest() }.server().unwrap_err();
    assert_eq!(refusal.downcast_ref(), Some(&Error::from(InconsistentKeys::KeyMismatch)));

    // `CertifiedKey::new` does not compare the two.
    let wrong = provider().key_provider.load_private_key(wrong()).unwrap();
    let impostor = Arc::new(SingleCertAndKey::from(CertifiedKey::new(honest().chain, wrong)));
    let (client, server) = (honest().client().unwrap(), honest().server().unwrap());
    let (mut bad_client, mut bad_server) = ((*client).clone(), (*server).clone());
    bad_client.client_auth_cert_resolver = impostor.clone();
    bad_server.cert_resolver = impostor;
    assert_eq!(connect(client, bad_server.into(), "localhost"), Err(BAD_SIGNATURE));
    assert_eq!(connect(bad_client.into(), server, "localhost"), Err(BAD_SIGNATURE));
}

#[test]
fn a_key_signs_only_for_a_peer_that_offers_its_scheme() {
    let key = mpcith_rustls::private_key(&key(CHEAP, 1));
    let key = provider().key_provider.load_private_key(key).unwrap();
    let plain = aws_lc_rs::default_provider().signature_verification_algorithms;
    assert!(key.choose_scheme(&plain.supported_schemes()).is_none());
}

#[test]
fn a_key_that_cannot_serve_is_told_why() {
    let why = |der| provider().key_provider.load_private_key(der).unwrap_err().to_string();
    let old = mpcith_rustls::private_key(&key("faest-v1-128f", 1));
    assert!(why(old).contains("faest-v1-128f has no code point"));
    let short = relabelled(&key(CHEAP, 1), key("faest-v2-256f", 1).scheme().oid());
    assert!(why(short).contains("another length"));
}

#[test]
fn the_base_providers_keys_still_work() {
    let (root, classical) = (authority(CHEAP, 1), rcgen::KeyPair::generate().unwrap());
    let public = rcgen::PublicKeyData::subject_public_key_info(&classical);
    let secret = PrivateKeyDer::Pkcs8(classical.serialize_der().into());
    let server = certified(&root, SubjectPublicKeyInfo::from_der(&public).unwrap(), secret);
    assert_eq!(handshake(party(&root, &key(CHEAP, 2)), server), Ok(()));
}

fn intermediate(parent: &Authority, seed: u8) -> Authority {
    let key = parent.key.scheme().signing_key_from_seed(&[seed; 32]);
    let profile = Subordinate {
        issuer: parent.certificate.tbs_certificate().subject().clone(),
        subject: format!("CN=Intermediate {seed}").parse().unwrap(),
        path_len_constraint: None,
        emits_ocsp_response: false,
        client_auth: true,
    };
    let validity = Validity::from_now(LIFETIME).unwrap();
    let builder = CertificateBuilder::new(profile, seed.into(), validity, public(&key)).unwrap();
    Authority { certificate: builder.build(&parent.key).unwrap(), key }
}

#[test]
fn two_of_the_longest_certificates_fit_in_a_chain_and_three_do_not() {
    let root = authority("faest-v2-256f", 1);
    let first = intermediate(&root, 2);
    let second = intermediate(&first, 3);
    let under = |issuers: &[&Authority]| {
        let mut server =
            Party { root: der(&root.certificate), ..party(issuers[0], &key(CHEAP, 4)) };
        server.chain.extend(issuers.iter().map(|issuer| der(&issuer.certificate)));
        handshake(party(&root, &key(CHEAP, 5)), server)
    };
    assert_eq!(under(&[&first]), Ok(()));
    assert!(under(&[&second, &first]).is_err());
}
