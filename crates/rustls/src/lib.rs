#![doc = include_str!("../README.md")]

mod code_points;
mod sign;
mod verify;

use mpcith::pkcs8::EncodePrivateKey;
use mpcith::{SchemeChoice, SigningKey};
use rustls::crypto::{CryptoProvider, WebPkiSupportedAlgorithms};
use rustls::pki_types::{PrivateKeyDer, SignatureVerificationAlgorithm};

/// `base`, which now also loads this crate's keys and verifies its chains and handshakes.
///
/// rustls wants tables that live for ever, so each call leaks a few kilobytes. Call it once and share
/// the provider.
pub fn extend(base: CryptoProvider) -> CryptoProvider {
    let WebPkiSupportedAlgorithms { all, mapping } = base.signature_verification_algorithms;
    CryptoProvider {
        signature_verification_algorithms: WebPkiSupportedAlgorithms {
            all: [all, &verify::FOR_CHAINS].concat().leak(),
            mapping: [mapping, &verify::FOR_HANDSHAKES].concat().leak(),
        },
        key_provider: Box::leak(Box::new(sign::Loader { base: base.key_provider })),
        ..base
    }
}

/// This crate's algorithms alone, with which `rustls-webpki` validates a chain outside TLS.
pub fn chain_algorithms() -> &'static [&'static dyn SignatureVerificationAlgorithm] {
    &verify::FOR_CHAINS
}

/// A secret key as rustls's builders take it. They wipe it, but it is not wiped on drop.
pub fn private_key<P: SchemeChoice>(key: &SigningKey<P>) -> PrivateKeyDer<'static> {
    let der = key.to_pkcs8_der().expect("a key is far below the limits of DER");
    PrivateKeyDer::Pkcs8(der.as_bytes().to_vec().into())
}
