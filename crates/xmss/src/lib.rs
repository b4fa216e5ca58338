//! Generalized XMSS (Drake, Khovratovich, Kudinov and Wagner, ePrint 2025/055): target-sum
//! Winternitz chains under a Merkle tree, hashed with Poseidon or Poseidon2 over KoalaBear.
//!
//! The scheme is **stateful**: a key signs one 32-byte message per epoch, and a second one lets
//! anyone forge. It is research, not a standard, and this code has not been audited.
//!
//! The `lean-*` and `p1-*` sets match leanSig at commit `c08a3ba`, the `lean-*` sets also leanSpec
//! at `43246bd`, and the `p2-*` sets leanSig at `f477348`.
//!
//! ```
//! use mpcith_xmss::signature::{Keypair, Verifier};
//! use mpcith_xmss::{Scheme, Signature, SigningKey};
//! # use rand_core::SeedableRng;
//! # let mut rng = rand_chacha::ChaCha20Rng::seed_from_u64(0);
//!
//! let scheme: Scheme = "lean-prod".parse()?;
//! let mut key = SigningKey::generate(scheme, 1000..=1015, &mut rng)?;
//! let bytes = key.sign_at(1003, &[7; 32])?.to_bytes();
//! // Store `key.to_bytes()` durably here, before the signature leaves the process.
//!
//! let signature = Signature::from_bytes(scheme, 1003, &bytes)?;
//! key.verifying_key().verify(&[7; 32], &signature)?;
//! assert!(key.sign_at(1003, &[8; 32]).is_err());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[allow(unsafe_code)]
mod backend;
#[doc(hidden)]
pub mod chain;
#[doc(hidden)]
pub mod encode;
mod error;
#[doc(hidden)]
pub mod field;
#[doc(hidden)]
pub mod hash;
#[doc(hidden)]
pub mod poseidon;
#[doc(hidden)]
pub mod prf;
mod scheme;
mod signing;
mod ssz;
#[doc(hidden)]
pub mod tree;
#[doc(hidden)]
pub mod vector;
mod verifying;

pub use error::Error;
pub use mpcith_field::Backend;
pub use scheme::Scheme;
#[doc(hidden)]
pub use scheme::{PARAMETER_LEN, Params};
pub use signature;
pub use signing::SigningKey;
pub use ssz::Signature;
pub use verifying::VerifyingKey;

/// Feeds any bytes to the decoders and the verifier, and panics if two encodings give one value.
///
/// The input is a scheme's index (1 byte), an epoch (4), a message (32), a key and a signature.
/// Returns whether the signature is valid.
#[doc(hidden)]
pub fn fuzz(data: &[u8]) -> bool {
    use signature::Verifier;

    fn verify(mut data: &[u8]) -> Option<()> {
        let index = usize::from(*data.split_off_first()?);
        let scheme = Scheme::all().nth(index % Scheme::all().count())?;
        let epoch = u32::from_le_bytes(data.split_off(..4)?.try_into().ok()?);
        let message = data.split_off(..32)?;
        let key_bytes = data.split_off(..scheme.public_key_len())?;
        let key = VerifyingKey::from_bytes(scheme, key_bytes).ok()?;
        assert_eq!(key.to_bytes(), key_bytes);
        let signature = Signature::from_bytes(scheme, epoch, data).ok()?;
        assert_eq!(signature.to_bytes(), data);
        key.verify(message, &signature).ok()
    }
    let _ = SigningKey::from_bytes(data);
    verify(data).is_some()
}
