//! Post-quantum signatures from multi-party computation: FAEST, SDitH, MQOM and their relatives.
//!
//! **None of these schemes is a standard yet, and this code has not been audited.** Without a
//! reason to choose another, use `faest-v2-128s`, or `faest-v2-128f` for speed over size.
//!
//! ```
//! use mpcith::signature::{Keypair, RandomizedSigner, Verifier};
//! use mpcith::{SigningKey, faest_v2::Faest128s};
//!
//! let mut rng = mpcith::rand_core::UnwrapErr(getrandom::SysRng);
//! let key = SigningKey::<Faest128s>::generate(&mut rng);
//! let signature = key.sign_with_rng(&mut rng, b"message");
//! key.verifying_key().verify(b"message", &signature)?;
//! # Ok::<(), mpcith::signature::Error>(())
//! ```
//!
//! The generator here is the operating system's, from `getrandom` with its feature `sys_rng`.
//!
//! **Without optimisation, signing is hundreds of times slower.** These lines in your workspace's
//! `Cargo.toml` make debug builds and tests usable, and leave your own code unoptimised:
//!
//! ```toml
//! [profile.dev.package."*"]
//! opt-level = 3
//! debug-assertions = false
//! ```
//!
//! | To | See |
//! |---|---|
//! | sign and verify, with or without a context | [`SigningKey`], [`VerifyingKey`], [`Signature`] |
//! | choose the scheme at run time | [`Scheme`], [`AnySigningKey`], [`AnyVerifyingKey`] |
//! | do most of the work before the message comes | [`Precompute`] |
//! | prove live that one holds a key | the module `identification` |
//! | withhold a signature that a hardware fault has spoiled | [`SigningKey::with_self_check`] |
//! | check many signatures | [`verify_batch`] |
//! | check what `mpcith-sign` signed | the module `file` |
//! | prove a computation of your own | the module `circuit` |
//! | prove equations of your own | the module `proof` |
//! | sign with a one-way function of your own | the module `custom` |
//! | make certificates, or use them in TLS | the crates `x509-cert` and `mpcith-rustls` |
//! | issue tokens | the example `token` |
//! | reproduce known answers | [`hazmat`] |
//!
//! # Cargo features
//!
//! The crate is `no_std` and needs `alloc`. It picks the fastest [`Backend`] at run time.
//!
//! | Feature | Default | Gives |
//! |---|---|---|
//! | `all-families` | yes | `faest-v1`, `faest-v2`, `faest-v3`, `sdith-v3`, `mqom-v3`, `faester`, `faest-ht`, `faest-d7`, `mandarain`, `kumquat`, `sdith` and `mirith`, each a feature too |
//! | `hybrid` | yes | FAEST together with Ed25519, from `ed25519-dalek` |
//! | `std` | yes | reading from files and streams |
//! | `pkcs8` | yes | PKCS#8 and SPKI key files, in DER and PEM |
//! | `file` | yes | the signature files of `mpcith-sign`, and its listings of directories |
//! | `proof` | yes | zero-knowledge proofs of your own statements and circuits |
//! | `custom` | yes | signatures from your own one-way functions |
//! | `encryption` | no | secret keys under a passphrase |
//! | `serde` | no | keys, signatures, schemes, fingerprints and signature files as strings or bytes |
//! | `parallel` | no | rayon's threads for batches and for large signatures |
#![no_std]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

#[allow(dead_code, unused_macros, unused_imports, reason = "a family uses only part of the seam")]
mod algorithm;
#[cfg(feature = "proof")]
pub mod circuit;
mod coins;
mod convert;
#[cfg(feature = "custom")]
pub mod custom;
mod encoding;
mod error;
mod families;
#[cfg(feature = "file")]
pub mod file;
pub mod hazmat;
#[cfg(any(feature = "sdith", feature = "mirith"))]
pub mod identification;
#[cfg(feature = "kat")]
#[doc(hidden)]
pub mod kat;
mod precompute;
#[cfg(feature = "proof")]
pub mod proof;
mod scheme;
mod signed;
mod signing;
mod stack;
mod verifying;

#[cfg(feature = "ssh")]
#[doc(hidden)]
pub use encoding::ssh;
#[cfg(all(feature = "pkcs8", feature = "std"))]
#[doc(hidden)]
pub use encoding::stored;
pub use error::{Error, Kind};
#[allow(unused_imports, reason = "a build may hold no family")]
pub use families::*;
pub use mpcith_field::{Backend, BackendError};
#[cfg(feature = "pkcs8")]
pub use pkcs8;
pub use precompute::{Precompute, Precomputed};
pub use scheme::{AnyScheme, ParameterSet, Precomputable, Scheme, SchemeChoice, Status};
pub use signature::{self, rand_core};
pub use signed::{AnySignature, Signature};
pub use signing::{AnySigningKey, SigningKey};
pub use verifying::{AnyVerifyingKey, Fingerprint, VerifyingKey, verify_batch};

/// Runs `work` so that nothing in it uses a second thread, whatever features are on.
#[doc(hidden)]
pub fn on_one_thread<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    #[cfg(feature = "parallel")]
    let work = {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build();
        move || pool.expect("the system gives a thread").install(work)
    };
    work()
}
