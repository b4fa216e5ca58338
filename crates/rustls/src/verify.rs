//! Verifying certificates and handshakes.

use std::sync::LazyLock;
use std::{fmt, slice};

use mpcith::AnyVerifyingKey;
use mpcith::pkcs8::der::asn1::BitStringRef;
use mpcith::pkcs8::{AlgorithmIdentifierRef, SubjectPublicKeyInfoRef};
use mpcith::signature::Verifier;
use rustls::SignatureScheme;
use rustls::pki_types::{AlgorithmIdentifier, InvalidSignature, SignatureVerificationAlgorithm};

use crate::code_points::{LABELS, Label};

type Listed = &'static dyn SignatureVerificationAlgorithm;

/// An issuer's key may be under one of its scheme's identifiers and its signature under the other.
pub(crate) static FOR_CHAINS: LazyLock<Vec<Listed>> = LazyLock::new(|| {
    let pairs = LABELS.iter().flat_map(|key| LABELS.iter().map(move |signature| (key, signature)));
    let alike = pairs.filter(|(key, signature)| key.scheme == signature.scheme);
    alike.map(|(key, signature)| *Algorithm::listed(key, signature)).collect()
});

pub(crate) static FOR_HANDSHAKES: LazyLock<Vec<(SignatureScheme, &[Listed])>> =
    LazyLock::new(|| {
        let entry = |key: &'static Label| slice::from_ref(Algorithm::listed(key, key));
        LABELS.iter().map(|key| (key.code_point, entry(key))).collect()
    });

struct Algorithm {
    key: &'static Label,
    signature: &'static Label,
}

impl Algorithm {
    fn listed(key: &'static Label, signature: &'static Label) -> &'static Listed {
        let algorithm: Listed = Box::leak(Box::new(Self { key, signature }));
        Box::leak(Box::new(algorithm))
    }
}

impl SignatureVerificationAlgorithm for Algorithm {
    fn verify_signature(
        &self,
        key_field: &[u8],
        message: &[u8],
        signature: &[u8],
    ) -> Result<(), InvalidSignature> {
        let Label { scheme, oid, .. } = *self.key;
        let signature = scheme.signature_from_bytes(signature).or(Err(InvalidSignature))?;
        // The library knows which schemes wrap the key in this field.
        let key = AnyVerifyingKey::try_from(SubjectPublicKeyInfoRef {
            algorithm: AlgorithmIdentifierRef { oid, parameters: None },
            subject_public_key: BitStringRef::from_bytes(key_field).or(Err(InvalidSignature))?,
        });
        key.or(Err(InvalidSignature))?.verify(message, &signature).or(Err(InvalidSignature))
    }

    fn public_key_alg_id(&self) -> AlgorithmIdentifier {
        AlgorithmIdentifier::from_slice(&self.key.identifier)
    }

    fn signature_alg_id(&self) -> AlgorithmIdentifier {
        AlgorithmIdentifier::from_slice(&self.signature.identifier)
    }
}

impl fmt::Debug for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.key.scheme.fmt(f)
    }
}
