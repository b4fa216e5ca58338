//! Certificates and handshakes, built as the example builds them.

#[path = "../../examples/handshake/certificates.rs"]
mod certificates;
#[path = "../../examples/handshake/configs.rs"]
mod configs;

mod bouncy_castle;
mod chains;
mod handshakes;

use std::time::Duration;

use mpcith::{AnySigningKey, Scheme};
use rustls::pki_types::{CertificateDer, UnixTime};
use x509_cert::{Certificate, SubjectPublicKeyInfo, der::Encode};

use self::certificates::Authority;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

const CHEAP: &str = "faest-v2-128f";
const ONE_OF_EACH_FAMILY: [&str; 4] =
    [CHEAP, "faest-v3-128f", "sdith-v3-l1-fast", "mqom-v3-l1-gf16-fast-ct"];

fn key(scheme: &str, seed: u8) -> AnySigningKey {
    scheme.parse::<Scheme>().unwrap().signing_key_from_seed(&[seed; 32])
}

fn authority(scheme: &str, seed: u8) -> Authority {
    Authority::new(key(scheme, seed)).unwrap()
}

fn public(key: &AnySigningKey) -> SubjectPublicKeyInfo {
    SubjectPublicKeyInfo::from_key(key.as_ref()).unwrap()
}

fn der(certificate: &Certificate) -> CertificateDer<'static> {
    certificate.to_der().unwrap().into()
}

/// Validates a server's certificate at a time that is `later` than now.
fn validate(
    root: &CertificateDer,
    leaf: &CertificateDer,
    later: Duration,
) -> std::result::Result<(), webpki::Error> {
    let time = UnixTime::since_unix_epoch(Duration::from_secs(UnixTime::now().as_secs()) + later);
    let (roots, usage) =
        ([webpki::anchor_from_trusted_cert(root)?], webpki::KeyUsage::server_auth());
    let leaf = webpki::EndEntityCert::try_from(leaf)?;
    leaf.verify_for_usage(mpcith_rustls::chain_algorithms(), &roots, &[], time, usage, None, None)?;
    Ok(())
}

/// The certificate with another host's name in it.
fn renamed(leaf: &CertificateDer) -> CertificateDer<'static> {
    let mut bytes = leaf.to_vec();
    let place = bytes.windows(9).rposition(|word| word == b"localhost").unwrap();
    bytes[place] = b'v';
    bytes.into()
}

/// The certificate validates, but not once it is changed or has expired.
fn assert_only_it_validates(root: &CertificateDer, leaf: &CertificateDer, lifetime: Duration) {
    const BAD: webpki::Error = webpki::Error::InvalidSignatureForPublicKey;
    assert_eq!(validate(root, leaf, Duration::ZERO), Ok(()));
    assert_eq!(validate(root, &renamed(leaf), Duration::ZERO), Err(BAD));

    let mut damaged = leaf.to_vec();
    damaged[leaf.len() - 1000] ^= 1;
    assert_eq!(validate(root, &damaged.into(), Duration::ZERO), Err(BAD));

    let expired = validate(root, leaf, lifetime + Duration::from_secs(1));
    assert!(matches!(expired, Err(webpki::Error::CertExpired { .. })), "{expired:?}");
}
