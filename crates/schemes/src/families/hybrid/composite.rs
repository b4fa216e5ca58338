//! The combiner of draft-ietf-lamps-pq-composite-sigs-19, over any scheme and Ed25519.
//!
//! Keys and signatures are the post-quantum half's bytes and then Ed25519's.

use alloc::{sync::Arc, vec::Vec};

use ed25519_dalek::{PUBLIC_KEY_LENGTH, SECRET_KEY_LENGTH, SIGNATURE_LENGTH};
use mpcith_field::{Backend, Secret, ct};
use sha2::{Digest, Sha512};
use signature::Signer as _;

use crate::algorithm::{Algorithm, Coins, Invalid, Message, PublicKey, SecretKey, Sizes};
use crate::{Scheme, coins};

const PREFIX: &[u8] = b"CompositeAlgorithmSignatures2025";

/// One row of parameters.
pub(crate) struct Composite {
    /// It is hashed with no length, so no label may start with another.
    pub label: &'static str,
    /// The post-quantum half.
    pub half: Scheme,
}

impl Composite {
    /// Gives `then` what the post-quantum half signs: M′ with the label as its context.
    fn under_label<T>(
        &self,
        representative: Message<'_>,
        then: impl FnOnce(Message<'_>) -> T,
    ) -> T {
        coins::with_context(self.label.as_bytes(), &representative.concat(), then)
            .expect("a label is short")
    }

    fn signer(&'static self, half: Arc<dyn SecretKey>, seed: &[u8; 32]) -> Arc<dyn SecretKey> {
        let ed25519 = ed25519_dalek::SigningKey::from_bytes(seed);
        let point = ct::declassify(ed25519.verifying_key().to_bytes(), "it is the public key");
        let public =
            self.verifier(half.public(), &point).expect("a seed gives a point of full order");
        Arc::new(Signer { bytes: Secret::concat(&[half.bytes(), seed]), public, half, ed25519 })
    }

    fn verifier(
        &'static self,
        half: Arc<dyn PublicKey>,
        point: &[u8; PUBLIC_KEY_LENGTH],
    ) -> Result<Arc<Verifier>, Invalid> {
        let ed25519 = ed25519_dalek::VerifyingKey::from_bytes(point).map_err(|_| Invalid)?;
        if ed25519.is_weak() {
            return Err(Invalid);
        }
        Ok(Arc::new(Verifier { row: self, bytes: [half.bytes(), point].concat(), half, ed25519 }))
    }
}

impl Algorithm for Composite {
    fn sizes(&self) -> Sizes {
        let half = self.half.entry.algorithm.sizes();
        Sizes {
            public_key: half.public_key + PUBLIC_KEY_LENGTH,
            secret_key: half.secret_key + SECRET_KEY_LENGTH,
            signature: half.signature + SIGNATURE_LENGTH,
            ..half
        }
    }

    /// M′ = Prefix ‖ Label ‖ len(ctx) ‖ ctx ‖ SHA-512(M).
    fn representative(&self, context: &[u8], message: Message<'_>) -> Option<Vec<u8>> {
        let hash = message.iter().fold(Sha512::new(), Digest::chain_update).finalize();
        Some([PREFIX, self.label.as_bytes(), &[context.len() as u8], context, &hash].concat())
    }

    fn generate(&'static self, _: &str, backend: Backend, coins: Coins<'_>) -> Arc<dyn SecretKey> {
        let half = self.half.entry.algorithm.generate(self.half.name(), backend, coins);
        let mut seed = zeroize::Zeroizing::new([0; SECRET_KEY_LENGTH]);
        coins(&mut *seed);
        self.signer(half, &seed)
    }

    fn load_secret(
        &'static self,
        _: &str,
        backend: Backend,
        bytes: &[u8],
    ) -> Result<Arc<dyn SecretKey>, Invalid> {
        let (half, seed) = bytes.split_last_chunk().ok_or(Invalid)?;
        Ok(self
            .signer(self.half.entry.algorithm.load_secret(self.half.name(), backend, half)?, seed))
    }

    fn load_public(
        &'static self,
        _: &str,
        backend: Backend,
        bytes: &[u8],
    ) -> Result<Arc<dyn PublicKey>, Invalid> {
        let (half, point) = bytes.split_last_chunk().ok_or(Invalid)?;
        let half = self.half.entry.algorithm.load_public(self.half.name(), backend, half)?;
        Ok(self.verifier(half, point)?)
    }
}

struct Verifier {
    row: &'static Composite,
    bytes: Vec<u8>,
    half: Arc<dyn PublicKey>,
    ed25519: ed25519_dalek::VerifyingKey,
}

impl PublicKey for Verifier {
    fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Both halves must verify. The post-quantum one refuses any length but its own.
    fn verify(
        &self,
        backend: Backend,
        representative: Message<'_>,
        signature: &[u8],
    ) -> Result<(), Invalid> {
        let (half, ed25519) = signature.split_last_chunk::<SIGNATURE_LENGTH>().ok_or(Invalid)?;
        self.ed25519
            .verify_strict(&representative.concat(), &ed25519.into())
            .map_err(|_| Invalid)?;
        self.row.under_label(representative, |framed| self.half.verify(backend, framed, half))
    }
}

struct Signer {
    public: Arc<Verifier>,
    bytes: Secret,
    half: Arc<dyn SecretKey>,
    /// It wipes itself on drop.
    ed25519: ed25519_dalek::SigningKey,
}

impl SecretKey for Signer {
    fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    fn public(&self) -> Arc<dyn PublicKey> {
        self.public.clone()
    }

    fn sign(&self, backend: Backend, representative: Message<'_>, coins: Coins<'_>) -> Vec<u8> {
        let row = self.public.row;
        let half = row.under_label(representative, |framed| self.half.sign(backend, framed, coins));
        let ed25519 = self.ed25519.sign(&representative.concat()).to_bytes();
        [&half[..], &ct::declassify(ed25519, "it is half of the signature")].concat()
    }
}
