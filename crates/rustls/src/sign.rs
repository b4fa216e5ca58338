//! Loading secret keys, and signing handshakes.

use std::sync::Arc;

use mpcith::AnySigningKey;
use mpcith::pkcs8::der::Decode;
use mpcith::pkcs8::{EncodePublicKey, PrivateKeyInfoRef, SubjectPublicKeyInfoRef};
use mpcith::signature::RandomizedSigner;
use rustls::crypto::KeyProvider;
use rustls::pki_types::{AlgorithmIdentifier, PrivateKeyDer, SubjectPublicKeyInfoDer};
use rustls::sign::{Signer, SigningKey, public_key_to_spki};
use rustls::{Error, SignatureAlgorithm, SignatureScheme};
use zeroize::Zeroize;

use crate::code_points::{LABELS, Label};

#[derive(Debug)]
pub(crate) struct Loader {
    pub base: &'static dyn KeyProvider,
}

impl KeyProvider for Loader {
    fn load_private_key(
        &self,
        mut der: PrivateKeyDer<'static>,
    ) -> Result<Arc<dyn SigningKey>, Error> {
        let Some(key) = Key::from_der(der.secret_der()) else {
            return self.base.load_private_key(der);
        };
        der.zeroize();
        Ok(Arc::new(key.map_err(Error::General)?))
    }
}

#[derive(Clone, Debug)]
struct Key {
    secret: AnySigningKey,
    /// With the identifier that the key's file has.
    label: &'static Label,
}

impl Key {
    /// Nothing if the key is of no scheme that `mpcith` knows.
    fn from_der(der: &[u8]) -> Option<Result<Self, String>> {
        let info = PrivateKeyInfoRef::from_der(der).ok()?;
        let label = LABELS.iter().find(|label| label.oid == info.algorithm.oid);
        Some(match (AnySigningKey::try_from(info), label) {
            (Err(mpcith::Error::UnknownScheme(_)), _) => return None,
            (Err(why), _) => Err(format!("the secret key does not load: {why}")),
            (Ok(secret), None) => Err(format!("{} has no code point in TLS", secret.scheme())),
            (Ok(secret), Some(label)) => Ok(Self { secret, label }),
        })
    }
}

impl SigningKey for Key {
    fn choose_scheme(&self, offered: &[SignatureScheme]) -> Option<Box<dyn Signer>> {
        offered.contains(&self.label.code_point).then(|| Box::new(self.clone()) as _)
    }

    /// rustls compares it with the certificate's.
    fn public_key(&self) -> Option<SubjectPublicKeyInfoDer<'_>> {
        let written = self.secret.as_ref().to_public_key_der().ok()?;
        let field = written.decode_msg::<SubjectPublicKeyInfoRef>().ok()?.subject_public_key;
        let identifier = AlgorithmIdentifier::from_slice(&self.label.identifier);
        Some(public_key_to_spki(&identifier, field.raw_bytes()))
    }

    /// No cipher suite of TLS 1.2 takes this value.
    fn algorithm(&self) -> SignatureAlgorithm {
        SignatureAlgorithm::Unknown(0xff)
    }
}

impl Signer for Key {
    fn sign(&self, message: &[u8]) -> Result<Vec<u8>, Error> {
        let signature = self.secret.try_sign_with_rng(&mut getrandom::SysRng, message);
        Ok(signature.or(Err(Error::FailedToGetRandomBytes))?.into())
    }

    fn scheme(&self) -> SignatureScheme {
        self.label.code_point
    }
}
