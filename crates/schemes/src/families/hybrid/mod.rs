//! FAEST together with Ed25519. A forger must break both.
//!
//! The construction is that of draft-ietf-lamps-pq-composite-sigs-19, with FAEST in the place of
//! ML-DSA. Unlike in the other families, signing with no context is signing with the empty one.
//!
//! ```
//! use mpcith::signature::{Keypair, Signer, Verifier};
//! use mpcith::{SigningKey, hybrid::FaestV2_128fEd25519};
//!
//! let key = SigningKey::<FaestV2_128fEd25519>::try_generate(&mut getrandom::SysRng)?;
//! key.verifying_key().verify(b"message", &key.sign(b"message"))?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod composite;
#[cfg(test)]
mod tests;

use self::composite::Composite;
use super::{faest_v2, faest_v3};
use crate::algorithm::{find_row, parameter_sets};
use crate::{ParameterSet, Scheme};

parameter_sets! {
    rows: Composite,
    {
        family: "hybrid",
        assumption: "either AES is a one-way function or Ed25519 is unforgeable",
        oid: Provisional(14),
        precomputes: false,
        signed_message: MessageFirst,
        FaestV2_128sEd25519 {
            name: "faest-v2-128s-ed25519", number: 1, level: 1, status: Candidate, caveat: None,
            parameters: Composite {
                label: "COMPSIG-faest-v2-128s-ed25519-SHA512", half: faest_v2::Faest128s::SCHEME,
            },
        },
        FaestV2_128fEd25519 {
            name: "faest-v2-128f-ed25519", number: 2, level: 1, status: Candidate, caveat: None,
            parameters: Composite {
                label: "COMPSIG-faest-v2-128f-ed25519-SHA512", half: faest_v2::Faest128f::SCHEME,
            },
        },
        FaestV3_128sEd25519 {
            name: "faest-v3-128s-ed25519", number: 3, level: 1, status: Candidate,
            caveat: faest_v3::Faest128s::SCHEME.caveat(),
            parameters: Composite {
                label: "COMPSIG-faest-v3-128s-ed25519-SHA512", half: faest_v3::Faest128s::SCHEME,
            },
        },
    }
}

/// The post-quantum half of a hybrid.
#[doc(hidden)]
pub fn half_of(scheme: Scheme) -> Option<Scheme> {
    find_row(&[ROWS], scheme).map(|row| row.half)
}
