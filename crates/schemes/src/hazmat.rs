//! The specifications' algorithms with explicit coins, for known-answer tests.
//!
//! **Coins that repeat can give the secret key away.** Everything outside this module derives them
//! safely.
//!
//! `coins` stands for the specification's `randombytes`: it is called wherever that is, and must
//! fill the buffer. Key generation may call it until the coins make a valid key, so coins that
//! never change may keep it from ending.
//!
//! ```
//! use mpcith::signature::{Keypair, Verifier};
//! use mpcith::{Scheme, hazmat};
//!
//! let scheme: Scheme = "faest-v2-128f".parse()?;
//! let key = hazmat::generate_key(scheme, |out| out.fill(4));
//! assert_eq!(*key.to_bytes(), [4; 32]);
//!
//! let signature = hazmat::sign(&key, b"message", |out| out.fill(0));
//! key.verifying_key().verify(b"message", &signature)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use crate::{AnySigningKey, Scheme, SchemeChoice, Signature, SigningKey};

/// The specification's key generation.
pub fn generate_key(scheme: Scheme, mut coins: impl FnMut(&mut [u8])) -> AnySigningKey {
    AnySigningKey::from_coins(scheme, &mut coins)
}

/// The specification's signer.
pub fn sign<P: SchemeChoice>(
    key: &SigningKey<P>,
    message: &[u8],
    mut coins: impl FnMut(&mut [u8]),
) -> Signature<P> {
    crate::coins::as_signed(key.scheme(), &[message], |m| key.sign_with_coins(m, &mut coins))
}
