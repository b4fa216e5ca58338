//! The long-lived Ed25519 key by which members and clients know each other.

use std::fmt;

use aws_lc_rs::signature::{ED25519, Ed25519KeyPair, KeyPair, UnparsedPublicKey};
use mpcith_threshold::record::{Endorsement, seal, unseal};
use rand_core::Rng;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, PrivatePkcs8KeyDer};
use zeroize::Zeroizing;

use crate::{Error, Result};

const WHAT: &str = "the identity";

/// An identity's public half, written as 64 hexadecimal digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Deserialize)]
#[serde(try_from = "String")]
pub struct PublicKey(pub(crate) [u8; 32]);

impl TryFrom<String> for PublicKey {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, &'static str> {
        let bytes = hex::FromHex::from_hex(text.trim());
        bytes.map(Self).map_err(|_| "a key is 64 hexadecimal digits, as `threshold init` prints it")
    }
}

impl fmt::Display for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&hex::encode(self.0))
    }
}

impl PublicKey {
    pub(crate) fn has_endorsed(&self, statement: &[u8; 32], by: &Endorsement) -> bool {
        UnparsedPublicKey::new(&ED25519, self.0).verify(statement, by).is_ok()
    }
}

/// An identity's secret half.
pub struct Identity(Ed25519KeyPair);

impl Identity {
    /// The file of a new identity.
    pub(crate) fn generate() -> Zeroizing<Vec<u8>> {
        let mut seed = Zeroizing::new([0; 32]);
        crate::rng().fill_bytes(&mut *seed);
        seal(WHAT, &[&*seed])
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let pair = Ed25519KeyPair::from_seed_unchecked(unseal(WHAT, bytes)?);
        pair.map(Self).map_err(|_| Error::Damaged(WHAT))
    }

    /// What others pin.
    pub fn public_key(&self) -> PublicKey {
        PublicKey(self.0.public_key().as_ref().try_into().expect("Ed25519 keys have 32 bytes"))
    }

    /// TLS signs nothing as short as a statement, so the two uses cannot be confused.
    pub(crate) fn endorse(&self, statement: &[u8; 32]) -> Endorsement {
        self.0.sign(statement).as_ref().try_into().expect("Ed25519 signatures have 64 bytes")
    }

    /// A self-signed certificate. Nothing in it counts but the key.
    pub(crate) fn certificate(&self) -> (Vec<CertificateDer<'static>>, PrivateKeyDer<'static>) {
        let document = self.0.to_pkcs8v1().expect("a key pair has an encoding");
        let key = PrivatePkcs8KeyDer::from(document.as_ref().to_vec());
        let signer = Zeroizing::new(rcgen::KeyPair::try_from(&key).expect("rcgen takes Ed25519"));
        let certificate = rcgen::CertificateParams::default().self_signed(&*signer);
        (vec![certificate.expect("the default parameters are valid").into()], key.into())
    }
}
