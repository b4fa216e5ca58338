use alloc::{format, sync::Arc, vec::Vec};

use ml_dsa::{ExpandedSigningKey, MlDsa44};
use serde_json::Value;

use super::*;
use crate::Backend;
use crate::algorithm::{Algorithm, Coins, Invalid, Message, PublicKey, SecretKey, Sizes};
use crate::families::faest::tests::{shared_file, unhex};
use crate::scheme::Entry;

/// ML-DSA-44 behind the seam, whose framing of a context is that of FIPS 204.
struct MlDsa;
struct MlDsaPublic(Vec<u8>);
struct MlDsaSecret([u8; 32]);

impl Algorithm for MlDsa {
    fn sizes(&self) -> Sizes {
        Sizes { public_key: 1312, secret_key: 32, signature: 2420, signature_varies: false }
    }

    fn generate(&self, _: &str, _: Backend, coins: Coins<'_>) -> Arc<dyn SecretKey> {
        let mut seed = [0; 32];
        coins(&mut seed);
        Arc::new(MlDsaSecret(seed))
    }

    fn load_secret(&self, _: &str, _: Backend, seed: &[u8]) -> Result<Arc<dyn SecretKey>, Invalid> {
        Ok(Arc::new(MlDsaSecret(seed.try_into().unwrap())))
    }

    fn load_public(&self, _: &str, _: Backend, key: &[u8]) -> Result<Arc<dyn PublicKey>, Invalid> {
        Ok(Arc::new(MlDsaPublic(key.into())))
    }
}

impl PublicKey for MlDsaPublic {
    fn bytes(&self) -> &[u8] {
        &self.0
    }

    fn verify(&self, _: Backend, message: Message<'_>, signature: &[u8]) -> Result<(), Invalid> {
        let key = ml_dsa::VerifyingKey::<MlDsa44>::decode(self.0[..].try_into().unwrap());
        let signature = signature.try_into().map_err(|_| Invalid)?;
        key.verify_internal(&message.concat(), &signature).then_some(()).ok_or(Invalid)
    }
}

impl MlDsaSecret {
    fn expanded(&self) -> ExpandedSigningKey<MlDsa44> {
        ExpandedSigningKey::from_seed(&self.0.into())
    }
}

impl SecretKey for MlDsaSecret {
    fn bytes(&self) -> &[u8] {
        &self.0
    }

    fn public(&self) -> Arc<dyn PublicKey> {
        Arc::new(MlDsaPublic(self.expanded().verifying_key().encode().to_vec()))
    }

    fn sign(&self, _: Backend, message: Message<'_>, _: Coins<'_>) -> Vec<u8> {
        self.expanded().sign_internal(message, &[0; 32].into()).encode().to_vec()
    }
}

/// A scheme outside the registry.
macro_rules! unregistered {
    ($algorithm:expr) => {
        Scheme {
            entry: &Entry { algorithm: &$algorithm, ..*FaestV2_128sEd25519::SCHEME.entry },
            backend: None,
        }
    };
}

const DRAFT: Scheme = unregistered!(Composite {
    label: "COMPSIG-MLDSA44-Ed25519-SHA512",
    half: unregistered!(MlDsa)
});

#[test]
fn the_combiner_agrees_with_the_vector_of_the_draft() {
    let Some(file) = shared_file("x509/composite-mldsa44-ed25519.json") else { return };
    let vector: Value = serde_json::from_str(&file).unwrap();
    let key = DRAFT.signing_key_from_bytes(&unhex(&vector["sk"])).unwrap();
    let public = DRAFT.verifying_key_from_bytes(&unhex(&vector["pk"])).unwrap();
    assert_eq!(key.as_ref().as_bytes(), public.as_bytes());

    let cases = vector["cases"].as_array().unwrap();
    assert_eq!(cases.len(), 2);
    for case in cases {
        let [message, context, representative, theirs] =
            ["message", "context", "representative", "signature"].map(|name| unhex(&case[name]));
        let verify = |bytes: &[u8]| {
            public.verify_with_context(&message, &context, &DRAFT.signature_from_bytes(bytes)?)
        };
        assert_eq!(
            DRAFT.entry.algorithm.representative(&context, &[&message]),
            Some(representative)
        );
        assert_eq!(verify(&theirs), Ok(()));

        // Their ML-DSA half is hedged, so only the Ed25519 half can be the same.
        let ours = key.sign_with_context(&message, &context).unwrap();
        assert_eq!(verify(ours.as_bytes()), Ok(()));
        assert_eq!(ours.as_bytes()[2420..], theirs[2420..]);
    }
}

#[test]
fn each_row_is_named_after_its_half_and_stands_as_that_does() {
    for (scheme, Composite { label, half }) in ROWS {
        assert_eq!(scheme.name(), format!("{half}-ed25519"));
        assert_eq!(*label, format!("COMPSIG-{scheme}-SHA512"));
        let standing = |set: &Scheme| (set.status(), set.level(), set.caveat());
        assert_eq!(standing(scheme), standing(half));
        assert_eq!(ROWS.iter().filter(|(_, other)| other.label.starts_with(label)).count(), 1);
    }
}
