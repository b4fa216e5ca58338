//! SDitH: signatures from syndrome decoding, proved on a hypercube.
//!
//! | Types | What they are |
//! |---|---|
//! | `V1…` | version 1.1 of the submission to NIST, hypercube variant, byte for byte |
//! | `M1280…`, `M1536…`, `M256…` | the three codes of "The Return of the SDitH", in our format |
//! | `M242…` | the submission's level-1 code with the paper's trade-offs, in our format |
//! | `HtM242…` | the same over the half-tree commitment |
//!
//! Each step from `Fast` through `Short` and `Shorter` to `Shortest` takes 5 to 12 times as many
//! leaves for a smaller signature. Nearly all of that work can be [precomputed](crate::Precompute).
//!
//! ```
//! use mpcith::signature::{Keypair, Verifier};
//! use mpcith::{Precompute, SigningKey, sdith::M242Short};
//!
//! let key = SigningKey::<M242Short>::try_generate(&mut getrandom::SysRng)?;
//! let signature = key.try_precompute(&mut getrandom::SysRng)?.sign(b"message");
//! key.verifying_key().verify(b"message", &signature)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod basis;
mod code;
mod packing;
mod paper;
mod parity;
mod statement;
#[cfg(test)]
mod tests;
pub(crate) mod tree;
mod v1;
mod witness;

use code::{Base, Code};
use mpcith_hypercube::Cube;
use paper::{Paper, TreeKind};
use v1::V1;

use crate::algorithm::parameter_sets;

const M1280: Code =
    Code { base: Base::Gf2048, binary: true, m: 1280, k: 640, w: 132, d: 1, t: 6, eta: 2, gap: 0 };
const M1536: Code =
    Code { base: Base::Gf256, binary: true, m: 1536, k: 888, w: 120, d: 6, t: 5, eta: 3, gap: 0 };
const M256: Code = Code { m: 256, k: 128, w: 80, t: 5, eta: 3, ..L1 };
const L1: Code =
    Code { base: Base::Gf256, binary: false, m: 242, k: 126, w: 87, d: 1, t: 3, eta: 4, gap: 0 };
const L3: Code = Code { m: 376, k: 220, w: 114, d: 2, ..L1 };
const L5: Code = Code { m: 494, k: 282, w: 156, d: 2, t: 4, gap: 2, ..L1 };

const fn p251(code: Code) -> Code {
    Code { base: Base::Gf251, ..code }
}

const FAST: Cube = Cube { side_bits: 1, dimensions: 5, repetitions: 27 };
const SHORT: Cube = Cube { side_bits: 1, dimensions: 8, repetitions: 17 };
const SHORTER: Cube = Cube { side_bits: 1, dimensions: 12, repetitions: 12 };
const SHORTEST: Cube = Cube { side_bits: 1, dimensions: 16, repetitions: 9 };

const ASSUMPTION: &str = "syndrome decoding of a random linear code is hard";
const UNSALTED: Option<&str> = Some(
    "projective decoding puts it a little under its level, and unsalted leaves lose a bit more each time the number of signatures doubles",
);
const PROJECTIVE: Option<&str> = Some("projective decoding puts this code a little under level 1");
const SPLIT: Option<&str> =
    Some("the split into six chunks may put this code 3 bits under level 1");
const DECODABLE: Option<&str> =
    Some("decoding this code takes only about 2^120 bit operations; use sdith-m242");

parameter_sets! {
    rows: dyn super::hypercube::Set,
    {
        family: "sdith-v1",
        assumption: ASSUMPTION,
        oid: Provisional(9),
        precomputes: true,
        signed_message: SignatureFirst,
        V1Gf256L1 {
            name: "sdith-v1-gf256-l1", number: 1,
            level: 1, status: Superseded, caveat: UNSALTED,
            parameters: V1 { code: L1, lambda: 128, tau: 17 },
        },
        V1Gf256L3 {
            name: "sdith-v1-gf256-l3", number: 2,
            level: 3, status: Superseded, caveat: UNSALTED,
            parameters: V1 { code: L3, lambda: 192, tau: 26 },
        },
        V1Gf256L5 {
            name: "sdith-v1-gf256-l5", number: 3,
            level: 5, status: Superseded, caveat: UNSALTED,
            parameters: V1 { code: L5, lambda: 256, tau: 34 },
        },
        V1P251L1 {
            name: "sdith-v1-p251-l1", number: 4,
            level: 1, status: Superseded, caveat: UNSALTED,
            parameters: V1 { code: p251(L1), lambda: 128, tau: 17 },
        },
        V1P251L3 {
            name: "sdith-v1-p251-l3", number: 5,
            level: 3, status: Superseded, caveat: UNSALTED,
            parameters: V1 { code: p251(L3), lambda: 192, tau: 26 },
        },
        V1P251L5 {
            name: "sdith-v1-p251-l5", number: 6,
            level: 5, status: Superseded, caveat: UNSALTED,
            parameters: V1 { code: p251(L5), lambda: 256, tau: 34 },
        },
    }
    {
        family: "sdith",
        assumption: ASSUMPTION,
        oid: Provisional(10),
        precomputes: true,
        signed_message: SignatureFirst,
        M242Fast {
            name: "sdith-m242-fast", number: 1,
            level: 1, status: Research, caveat: PROJECTIVE,
            parameters: Paper { code: L1, cube: FAST, tree: TreeKind::Ggm },
        },
        M242Short {
            name: "sdith-m242-short", number: 2,
            level: 1, status: Research, caveat: PROJECTIVE,
            parameters: Paper { code: L1, cube: SHORT, tree: TreeKind::Ggm },
        },
        M242Shorter {
            name: "sdith-m242-shorter", number: 3,
            level: 1, status: Research, caveat: PROJECTIVE,
            parameters: Paper { code: L1, cube: SHORTER, tree: TreeKind::Ggm },
        },
        M242Shortest {
            name: "sdith-m242-shortest", number: 4,
            level: 1, status: Research, caveat: PROJECTIVE,
            parameters: Paper { code: L1, cube: SHORTEST, tree: TreeKind::Ggm },
        },
        M256Fast {
            name: "sdith-m256-fast", number: 5,
            level: 1, status: Weak, caveat: DECODABLE,
            parameters: Paper { code: M256, cube: FAST, tree: TreeKind::Ggm },
        },
        M256Short {
            name: "sdith-m256-short", number: 6,
            level: 1, status: Weak, caveat: DECODABLE,
            parameters: Paper { code: M256, cube: SHORT, tree: TreeKind::Ggm },
        },
        M256Shorter {
            name: "sdith-m256-shorter", number: 7,
            level: 1, status: Weak, caveat: DECODABLE,
            parameters: Paper { code: M256, cube: SHORTER, tree: TreeKind::Ggm },
        },
        M256Shortest {
            name: "sdith-m256-shortest", number: 8,
            level: 1, status: Weak, caveat: DECODABLE,
            parameters: Paper { code: M256, cube: SHORTEST, tree: TreeKind::Ggm },
        },
        M1280Fast {
            name: "sdith-m1280-fast", number: 9,
            level: 1, status: Research, caveat: None,
            parameters: Paper { code: M1280, cube: FAST, tree: TreeKind::Ggm },
        },
        M1280Short {
            name: "sdith-m1280-short", number: 10,
            level: 1, status: Research, caveat: None,
            parameters: Paper { code: M1280, cube: SHORT, tree: TreeKind::Ggm },
        },
        M1280Shorter {
            name: "sdith-m1280-shorter", number: 11,
            level: 1, status: Research, caveat: None,
            parameters: Paper { code: M1280, cube: SHORTER, tree: TreeKind::Ggm },
        },
        M1280Shortest {
            name: "sdith-m1280-shortest", number: 12,
            level: 1, status: Research, caveat: None,
            parameters: Paper { code: M1280, cube: SHORTEST, tree: TreeKind::Ggm },
        },
        M1536Fast {
            name: "sdith-m1536-fast", number: 13,
            level: 1, status: Research, caveat: SPLIT,
            parameters: Paper { code: M1536, cube: FAST, tree: TreeKind::Ggm },
        },
        M1536Short {
            name: "sdith-m1536-short", number: 14,
            level: 1, status: Research, caveat: SPLIT,
            parameters: Paper { code: M1536, cube: SHORT, tree: TreeKind::Ggm },
        },
        M1536Shorter {
            name: "sdith-m1536-shorter", number: 15,
            level: 1, status: Research, caveat: SPLIT,
            parameters: Paper { code: M1536, cube: SHORTER, tree: TreeKind::Ggm },
        },
        M1536Shortest {
            name: "sdith-m1536-shortest", number: 16,
            level: 1, status: Research, caveat: SPLIT,
            parameters: Paper { code: M1536, cube: SHORTEST, tree: TreeKind::Ggm },
        },
    }
    {
        family: "sdith-ht",
        assumption: ASSUMPTION,
        oid: Provisional(11),
        precomputes: true,
        signed_message: SignatureFirst,
        HtM242Fast {
            name: "sdith-ht-m242-fast", number: 1,
            level: 1, status: Research, caveat: PROJECTIVE,
            parameters: Paper { code: L1, cube: FAST, tree: TreeKind::Half },
        },
        HtM242Short {
            name: "sdith-ht-m242-short", number: 2,
            level: 1, status: Research, caveat: PROJECTIVE,
            parameters: Paper { code: L1, cube: SHORT, tree: TreeKind::Half },
        },
        HtM242Shorter {
            name: "sdith-ht-m242-shorter", number: 3,
            level: 1, status: Research, caveat: PROJECTIVE,
            parameters: Paper { code: L1, cube: SHORTER, tree: TreeKind::Half },
        },
        HtM242Shortest {
            name: "sdith-ht-m242-shortest", number: 4,
            level: 1, status: Research, caveat: PROJECTIVE,
            parameters: Paper { code: L1, cube: SHORTEST, tree: TreeKind::Half },
        },
    }
}
