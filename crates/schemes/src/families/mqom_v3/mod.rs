//! MQOM v3.0, as submitted to the third round of NIST's process for additional signatures.
//!
//! The secret key solves a random system of quadratic equations. A `Fast` set has the fastest
//! signatures, and a `Shorter` one the shortest; but those are over GF(2), where the problem has no
//! margin, so prefer `Gf16`. A `Ct` set has a *correlated tree* for each repetition, and rests on
//! one more assumption than an `Ot` set, which has *one tree* for all.
//!
//! ```
//! use mpcith::signature::{Keypair, Signer, Verifier};
//! use mpcith::{SigningKey, mqom_v3::L1Gf16FastOt};
//!
//! let key = SigningKey::<L1Gf16FastOt>::try_generate(&mut getrandom::SysRng)?;
//! let signature = key.sign(b"message");
//! assert_eq!(signature.as_bytes().len(), 3316);
//! key.verifying_key().verify(b"message", &signature)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cipher;
mod equations;
mod fields;
mod grinding;
mod hashes;
mod keys;
mod lanes;
mod parameters;
mod rows;
mod sign;
mod signature;
#[cfg(test)]
mod tests;
mod trees;

#[cfg(all(test, feature = "all-families"))]
pub(super) use self::trees::{Correlated, OneTree};

use self::fields::{Base, Extension};
#[doc(hidden)]
pub use self::parameters::Figures;
use self::parameters::{Problem, Set};
use crate::algorithm::parameter_sets;

const NO_MARGIN: Option<&str> =
    Some("no margin over GF(2): ePrint 2026/1704 gains 1 to 4 bits; prefer a gf16 set");
const UNDER_LEVEL: Option<&str> = Some(
    "3 to 4 bits under its level by ePrint 2026/1704, with enormous memory; prefer a gf16 set",
);

const L1_FAST: Problem = Problem { lambda: 128, n: 64, f: Base::Gf16, k: Extension::Gf256 };
const L1_SHORT: Problem = Problem { lambda: 128, n: 64, f: Base::Gf16, k: Extension::Gf65536 };
const L1_SHORTER: Problem = Problem { lambda: 128, n: 160, f: Base::Gf2, k: Extension::Gf65536 };
const L3_FAST: Problem = Problem { lambda: 192, n: 96, f: Base::Gf16, k: Extension::Gf256 };
const L3_SHORT: Problem = Problem { lambda: 192, n: 96, f: Base::Gf16, k: Extension::Gf65536 };
const L3_SHORTER: Problem = Problem { lambda: 192, n: 240, f: Base::Gf2, k: Extension::Gf65536 };
const L5_FAST: Problem = Problem { lambda: 256, n: 128, f: Base::Gf16, k: Extension::Gf256 };
const L5_SHORT: Problem = Problem { lambda: 256, n: 128, f: Base::Gf16, k: Extension::Gf65536 };
const L5_SHORTER: Problem = Problem { lambda: 256, n: 320, f: Base::Gf2, k: Extension::Gf65536 };

parameter_sets! {
    rows: Set,
    {
        family: "mqom-v3",
        assumption: "random quadratic systems are hard; for ct, also to guess a part of a solution",
        oid: HackathonMqom,
        precomputes: true,
        signed_message: MessageFirst,
        L1Gf16FastCt {
            name: "mqom-v3-l1-gf16-fast-ct", number: 9, level: 1, status: Candidate,
            caveat: None,
            parameters: Set { problem: L1_FAST, tau: 17, depth: 8, w: 9, t_open: None },
        },
        L1Gf16FastOt {
            name: "mqom-v3-l1-gf16-fast-ot", number: 11, level: 1, status: Candidate,
            caveat: None,
            parameters: Set { problem: L1_FAST, tau: 17, depth: 8, w: 9, t_open: Some(119) },
        },
        L1Gf16ShortCt {
            name: "mqom-v3-l1-gf16-short-ct", number: 13, level: 1, status: Candidate,
            caveat: None,
            parameters: Set { problem: L1_SHORT, tau: 12, depth: 11, w: 8, t_open: None },
        },
        L1Gf16ShortOt {
            name: "mqom-v3-l1-gf16-short-ot", number: 15, level: 1, status: Candidate,
            caveat: None,
            parameters: Set { problem: L1_SHORT, tau: 12, depth: 11, w: 8, t_open: Some(120) },
        },
        L1Gf2ShorterCt {
            name: "mqom-v3-l1-gf2-shorter-ct", number: 17, level: 1, status: Candidate,
            caveat: UNDER_LEVEL,
            parameters: Set { problem: L1_SHORTER, tau: 10, depth: 12, w: 18, t_open: None },
        },
        L1Gf2ShorterOt {
            name: "mqom-v3-l1-gf2-shorter-ot", number: 19, level: 1, status: Candidate,
            caveat: NO_MARGIN,
            parameters: Set { problem: L1_SHORTER, tau: 10, depth: 13, w: 8, t_open: Some(110) },
        },
        L3Gf16FastCt {
            name: "mqom-v3-l3-gf16-fast-ct", number: 9, level: 3, status: Candidate,
            caveat: None,
            parameters: Set { problem: L3_FAST, tau: 26, depth: 8, w: 10, t_open: None },
        },
        L3Gf16FastOt {
            name: "mqom-v3-l3-gf16-fast-ot", number: 11, level: 3, status: Candidate,
            caveat: None,
            parameters: Set { problem: L3_FAST, tau: 26, depth: 8, w: 10, t_open: Some(186) },
        },
        L3Gf16ShortCt {
            name: "mqom-v3-l3-gf16-short-ct", number: 13, level: 3, status: Candidate,
            caveat: None,
            parameters: Set { problem: L3_SHORT, tau: 18, depth: 11, w: 12, t_open: None },
        },
        L3Gf16ShortOt {
            name: "mqom-v3-l3-gf16-short-ot", number: 15, level: 3, status: Candidate,
            caveat: None,
            parameters: Set { problem: L3_SHORT, tau: 19, depth: 11, w: 2, t_open: Some(175) },
        },
        L3Gf2ShorterCt {
            name: "mqom-v3-l3-gf2-shorter-ct", number: 17, level: 3, status: Candidate,
            caveat: UNDER_LEVEL,
            parameters: Set { problem: L3_SHORTER, tau: 16, depth: 12, w: 16, t_open: None },
        },
        L3Gf2ShorterOt {
            name: "mqom-v3-l3-gf2-shorter-ot", number: 19, level: 3, status: Candidate,
            caveat: NO_MARGIN,
            parameters: Set { problem: L3_SHORTER, tau: 17, depth: 12, w: 5, t_open: Some(170) },
        },
        L5Gf16FastCt {
            name: "mqom-v3-l5-gf16-fast-ct", number: 9, level: 5, status: Candidate,
            caveat: None,
            parameters: Set { problem: L5_FAST, tau: 35, depth: 8, w: 11, t_open: None },
        },
        L5Gf16FastOt {
            name: "mqom-v3-l5-gf16-fast-ot", number: 11, level: 5, status: Candidate,
            caveat: None,
            parameters: Set { problem: L5_FAST, tau: 36, depth: 8, w: 4, t_open: Some(235) },
        },
        L5Gf16ShortCt {
            name: "mqom-v3-l5-gf16-short-ct", number: 13, level: 5, status: Candidate,
            caveat: None,
            parameters: Set { problem: L5_SHORT, tau: 25, depth: 11, w: 6, t_open: None },
        },
        L5Gf16ShortOt {
            name: "mqom-v3-l5-gf16-short-ot", number: 15, level: 5, status: Candidate,
            caveat: None,
            parameters: Set { problem: L5_SHORT, tau: 25, depth: 11, w: 6, t_open: Some(238) },
        },
        L5Gf2ShorterCt {
            name: "mqom-v3-l5-gf2-shorter-ct", number: 17, level: 5, status: Candidate,
            caveat: UNDER_LEVEL,
            parameters: Set { problem: L5_SHORTER, tau: 22, depth: 12, w: 14, t_open: None },
        },
        L5Gf2ShorterOt {
            name: "mqom-v3-l5-gf2-shorter-ot", number: 19, level: 5, status: Candidate,
            caveat: NO_MARGIN,
            parameters: Set { problem: L5_SHORTER, tau: 22, depth: 12, w: 14, t_open: Some(241) },
        },
    }
}
