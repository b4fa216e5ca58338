//! Signatures from a one-way function of your own, on either engine.
//!
//! A signature is a proof that the signer knows a preimage, bound to the scheme's name, the public
//! key and the message. Such a scheme needs no place in the registry, so it has no key files, and
//! [`Scheme`](crate::Scheme) does not know it. **Its security is that of your function, and the
//! proofs are a research format.**
//!
//! ```
//! use mpcith::custom::{OneWayFunction, SigningKey};
//! use mpcith::signature::{Keypair, Signer, Verifier};
//! use mpcith_commit::{Ggm, Shape};
//! use mpcith_field::{FiniteField, Gf2p128};
//! use mpcith_voleith::{Constraints, ProofSystem, Statement, Values};
//!
//! /// A public key: the cube of the secret. Cubing is not one-way; it only keeps this short.
//! struct Cube(Gf2p128);
//!
//! impl Statement for Cube {
//!     fn witness_len(&self) -> usize {
//!         16
//!     }
//!
//!     fn constrain(&self, bits: &Values, cs: &mut Constraints) {
//!         let x = bits.pack();
//!         cs.require_zero("cube", &(&x * &x * &x + cs.constants([self.0.into()])));
//!     }
//! }
//!
//! impl OneWayFunction for Cube {
//!     const NAME: &str = "cube 1";
//!     const SECRET_KEY_LEN: usize = 16;
//!     type Engine = ProofSystem;
//!
//!     fn engine() -> ProofSystem {
//!         ProofSystem::new(Ggm::new(Shape::new(16, 16, 128).unwrap())).unwrap()
//!     }
//!
//!     fn evaluate(secret_key: &[u8]) -> Option<(Vec<u8>, Vec<u8>)> {
//!         let x = Gf2p128::from_bytes(secret_key).into_option()?;
//!         Some(((x * x * x).to_bytes().into(), secret_key.into()))
//!     }
//!
//!     fn from_public_key(bytes: &[u8]) -> Option<Self> {
//!         Gf2p128::from_bytes(bytes).into_option().map(Self)
//!     }
//! }
//!
//! let key = SigningKey::<Cube>::try_generate(&mut getrandom::SysRng)?;
//! let signature = key.try_sign(b"message")?;
//! key.verifying_key().verify(b"message", &signature)?;
//! assert!(key.verifying_key().verify(b"another", &signature).is_err());
//! # Ok::<(), mpcith::signature::Error>(())
//! ```

mod engine;
mod function;
mod keys;

pub use engine::Engine;
pub use function::{OneWayFunction, Witness};
pub use keys::{Signature, SigningKey, VerifyingKey};
