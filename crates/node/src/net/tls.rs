//! Mutual TLS 1.3 in which each certificate is trusted for its pinned key alone.
//!
//! The links carry the keys of the secret sharing, so recorded traffic must stay secret against a
//! later quantum computer: the only key exchange is X25519MLKEM768. Authentication is Ed25519.

use std::io;
use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{CryptoProvider, aws_lc_rs, verify_tls13_signature};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::server::danger::{ClientCertVerified, ClientCertVerifier};
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::{
    AlertDescription, CertificateError, ClientConfig, DigitallySignedStruct, DistinguishedName,
    ServerConfig, SignatureScheme,
};
use tokio_rustls::{TlsAcceptor, TlsConnector};

use crate::{Error, Identity, PublicKey};

/// What precedes an Ed25519 key in its SubjectPublicKeyInfo (RFC 8410).
const SPKI_PREFIX: &[u8] = b"\x30\x2a\x30\x05\x06\x03\x2b\x65\x70\x03\x21\x00";

fn provider() -> CryptoProvider {
    CryptoProvider {
        kx_groups: vec![aws_lc_rs::kx_group::X25519MLKEM768],
        ..aws_lc_rs::default_provider()
    }
}

/// A connector for each member, and an acceptor for all callers.
pub(super) fn configure(
    identity: &Identity,
    members: impl Iterator<Item = PublicKey>,
    callers: impl Iterator<Item = PublicKey>,
) -> (Vec<TlsConnector>, TlsAcceptor) {
    configure_with(provider(), identity, members, callers)
}

fn configure_with(
    provider: CryptoProvider,
    identity: &Identity,
    members: impl Iterator<Item = PublicKey>,
    callers: impl Iterator<Item = PublicKey>,
) -> (Vec<TlsConnector>, TlsAcceptor) {
    const VALID: &str = "the provider has TLS 1.3 and Ed25519";
    let (provider, (chain, key)) = (Arc::new(provider), identity.certificate());
    let ours = Arc::new(SingleCertAndKey::from(
        CertifiedKey::from_der(chain, key, &provider).expect(VALID),
    ));
    let versions = [&rustls::version::TLS13];
    // A resumed session would skip both the pin and the key exchange's forward secrecy.
    let connector = |member| {
        let builder =
            ClientConfig::builder_with_provider(provider.clone()).with_protocol_versions(&versions);
        let builder = builder
            .expect(VALID)
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(Pins(vec![member])));
        let mut config = builder.with_client_cert_resolver(ours.clone());
        config.resumption = rustls::client::Resumption::disabled();
        TlsConnector::from(Arc::new(config))
    };
    let connectors = members.map(connector).collect();
    let builder = ServerConfig::builder_with_provider(provider).with_protocol_versions(&versions);
    let builder =
        builder.expect(VALID).with_client_cert_verifier(Arc::new(Pins(callers.collect())));
    let mut config = builder.with_cert_resolver(ours);
    config.send_tls13_tickets = 0;
    (connectors, TlsAcceptor::from(Arc::new(config)))
}

/// rustls wants a name for the server. With an address it sends none, and [`Pins`] ignores it.
pub(super) fn any_name() -> ServerName<'static> {
    std::net::Ipv4Addr::UNSPECIFIED.into()
}

pub(super) fn key_of(certificate: &CertificateDer) -> Option<PublicKey> {
    let info = ParsedCertificate::try_from(certificate).ok()?.subject_public_key_info();
    info.strip_prefix(SPKI_PREFIX)?.try_into().ok().map(PublicKey)
}

/// The error of a caller whose key the other side has not pinned.
pub(crate) fn we_are_unknown() -> Error {
    let remedy = "its operator must name our key as a client or a member";
    Error::Io(format!("it does not know our certificate; {remedy}"))
}

/// Says in an operator's words why a link failed.
pub(super) fn explain(error: io::Error) -> Error {
    use io::ErrorKind::{BrokenPipe, ConnectionReset, UnexpectedEof};
    Error::Io(match error.get_ref().and_then(|cause| cause.downcast_ref()) {
        Some(rustls::Error::InvalidCertificate(_)) => {
            "it presented an unknown certificate, whose key is not the one in the configuration"
                .into()
        }
        Some(rustls::Error::AlertReceived(AlertDescription::AccessDenied)) => {
            return we_are_unknown();
        }
        _ if matches!(error.kind(), BrokenPipe | ConnectionReset | UnexpectedEof) => {
            "it closed the connection".into()
        }
        _ => error.to_string(),
    })
}

#[derive(Debug)]
struct Pins(Vec<PublicKey>);

impl Pins {
    fn check(&self, certificate: &CertificateDer) -> Result<(), rustls::Error> {
        let is_pinned = key_of(certificate).is_some_and(|key| self.0.contains(&key));
        if is_pinned {
            Ok(())
        } else {
            Err(CertificateError::ApplicationVerificationFailure.into())
        }
    }
}

/// The methods that the verifiers of both sides have.
macro_rules! verify_signatures {
    () => {
        fn verify_tls12_signature(
            &self,
            _: &[u8],
            _: &CertificateDer,
            _: &DigitallySignedStruct,
        ) -> Result<HandshakeSignatureValid, rustls::Error> {
            Err(rustls::PeerIncompatible::Tls12NotOffered.into())
        }

        fn verify_tls13_signature(
            &self,
            message: &[u8],
            certificate: &CertificateDer,
            signature: &DigitallySignedStruct,
        ) -> Result<HandshakeSignatureValid, rustls::Error> {
            let algorithms = provider().signature_verification_algorithms;
            verify_tls13_signature(message, certificate, signature, &algorithms)
        }

        fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
            vec![SignatureScheme::ED25519]
        }
    };
}

impl ServerCertVerifier for Pins {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        _: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        self.check(certificate).map(|()| ServerCertVerified::assertion())
    }

    verify_signatures!();
}

impl ClientCertVerifier for Pins {
    fn root_hint_subjects(&self) -> &[DistinguishedName] {
        &[]
    }

    fn verify_client_cert(
        &self,
        certificate: &CertificateDer,
        _: &[CertificateDer],
        _: UnixTime,
    ) -> Result<ClientCertVerified, rustls::Error> {
        self.check(certificate).map(|()| ClientCertVerified::assertion())
    }

    verify_signatures!();
}

#[cfg(test)]
mod tests {
    use super::*;

    fn identity() -> Identity {
        Identity::from_bytes(&Identity::generate()).unwrap()
    }

    /// The server's and the client's verdicts on a handshake in memory.
    async fn handshake(connector: &TlsConnector, acceptor: &TlsAcceptor) -> [bool; 2] {
        let (near, far) = tokio::io::duplex(1 << 16);
        let (server, client) =
            tokio::join!(acceptor.accept(far), connector.connect(any_name(), near));
        if let Ok(client) = &client {
            let group = client.get_ref().1.negotiated_key_exchange_group().unwrap();
            assert_eq!(group.name(), rustls::NamedGroup::X25519MLKEM768);
        }
        [server.is_ok(), client.is_ok()]
    }

    #[tokio::test]
    async fn only_pinned_keys_and_the_post_quantum_exchange_connect() {
        let (member, client, stranger) = (identity(), identity(), identity());
        let pins = || ([member.public_key()].into_iter(), [client.public_key()].into_iter());
        let [ours, theirs, unknown] =
            [&member, &client, &stranger].map(|who| configure(who, pins().0, pins().1));
        assert_eq!(handshake(&theirs.0[0], &ours.1).await, [true, true]);
        assert!(!handshake(&unknown.0[0], &ours.1).await[0]);
        assert_eq!(handshake(&theirs.0[0], &unknown.1).await, [false, false]);

        let classical = |who| {
            let provider =
                CryptoProvider { kx_groups: vec![aws_lc_rs::kx_group::X25519], ..provider() };
            configure_with(provider, who, pins().0, pins().1)
        };
        assert_eq!(handshake(&classical(&client).0[0], &ours.1).await, [false, false]);
        assert_eq!(handshake(&theirs.0[0], &classical(&member).1).await, [false, false]);
    }

    #[tokio::test]
    async fn a_pinned_certificate_is_useless_without_its_secret_key() {
        let (member, stranger) = (identity(), identity());
        let pins = || [member.public_key()].into_iter();
        let key = provider().key_provider.load_private_key(stranger.certificate().1).unwrap();
        let copied =
            Arc::new(SingleCertAndKey::from(CertifiedKey::new(member.certificate().0, key)));
        let (connectors, acceptor) = configure(&member, pins(), pins());
        let (mut client, mut server) =
            ((**connectors[0].config()).clone(), (**acceptor.config()).clone());
        (client.client_auth_cert_resolver, server.cert_resolver) = (copied.clone(), copied);
        assert!(!handshake(&Arc::new(client).into(), &acceptor).await[0]);
        assert!(!handshake(&connectors[0], &Arc::new(server).into()).await[1]);
    }
}
