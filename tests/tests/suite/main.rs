//! One suite over the registry: a new scheme gets every test here without a line of its own.

mod encodings;
mod generators;
mod hybrids;
mod pinned;
mod refusals;
mod signing;
mod stack;

use mpcith::signature::{Keypair, RandomizedSigner, Verifier};
use mpcith::{AnySignature, AnySigningKey, AnyVerifyingKey, Scheme};
use mpcith_tests::rng;

const MESSAGE: &[u8] = b"a message of no special length";

/// A key pair that depends on the scheme alone.
fn keys(scheme: Scheme) -> (AnySigningKey, AnyVerifyingKey) {
    let key = scheme.generate_key(&mut rng::seeded(scheme)).unwrap();
    (key.clone(), key.verifying_key())
}

/// The public key of [`keys`], and its signature of [`MESSAGE`].
fn signed(scheme: Scheme) -> (AnyVerifyingKey, AnySignature) {
    let (key, public) = keys(scheme);
    let signature = key.sign_with_rng(&mut rng::seeded(scheme), MESSAGE);
    public.verify(MESSAGE, &signature).unwrap();
    (public, signature)
}

/// Whether `bytes` load as a signature and verify.
fn accepts(key: &AnyVerifyingKey, message: &[u8], bytes: &[u8]) -> bool {
    let signature = key.scheme().signature_from_bytes(bytes);
    signature.is_ok_and(|signature| key.verify(message, &signature).is_ok())
}
