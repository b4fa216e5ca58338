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
mod statement;
#[cfg(test)]
mod tests;
pub(crate) mod tree;
mod v1;
mod witness;

use code::{Base, Code};
use mpcith_hypercube::{Cube, Tree};
use paper::Paper;
use v1::V1;

use crate::algorithm::parameter_sets;

const M1280: Code = Code {
    base: Base::Gf2048,
    binary: true,
    m: 1280,
    k: 640,
    w: 132,
    d: 1,
    t: 6,
    degree: 2,
    gap: 0,
};
const M1536: Code = Code {
    base: Base::Gf256,
    binary: true,
    m: 1536,
    k: 888,
    w: 120,
    d: 6,
    t: 5,
    degree: 3,
    gap: 0,
};
const M256: Code = Code { m: 256, k: 128, w: 80, t: 5, degree: 3, ..L1 };
const L1: Code =
    Code { base: Base::Gf256, binary: false, m: 242, k: 126, w: 87, d: 1, t: 3, degree: 4, gap: 0 };
const L3: Code = Code { m: 376, k: 220, w: 114, d: 2, ..L1 };
const L5: Code = Code { m: 494, k: 282, w: 156, d: 2, t: 4, gap: 2, ..L1 };

const fn p251(code: Code) -> Code {
    Code { base: Base::Gf251, ..code }
}

const FAST: Cube = Cube::binary(5, 27);
const SHORT: Cube = Cube::binary(8, 17);
const SHORTER: Cube = Cube::binary(12, 12);
const SHORTEST: Cube = Cube::binary(16, 9);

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
        V1Gf256L1("sdith-v1-gf256-l1", 1, level 1, Superseded, UNSALTED, V1::new(L1, 16, 17)),
        V1Gf256L3("sdith-v1-gf256-l3", 2, level 3, Superseded, UNSALTED, V1::new(L3, 24, 26)),
        V1Gf256L5("sdith-v1-gf256-l5", 3, level 5, Superseded, UNSALTED, V1::new(L5, 32, 34)),
        V1P251L1("sdith-v1-p251-l1", 4, level 1, Superseded, UNSALTED, V1::new(p251(L1), 16, 17)),
        V1P251L3("sdith-v1-p251-l3", 5, level 3, Superseded, UNSALTED, V1::new(p251(L3), 24, 26)),
        V1P251L5("sdith-v1-p251-l5", 6, level 5, Superseded, UNSALTED, V1::new(p251(L5), 32, 34)),
    }
    {
        family: "sdith",
        assumption: ASSUMPTION,
        oid: Provisional(10),
        precomputes: true,
        signed_message: SignatureFirst,
        M242Fast("sdith-m242-fast", 1, level 1, Research, PROJECTIVE, Paper::new(L1, FAST, Tree::Ggm)),
        M242Short("sdith-m242-short", 2, level 1, Research, PROJECTIVE, Paper::new(L1, SHORT, Tree::Ggm)),
        M242Shorter("sdith-m242-shorter", 3, level 1, Research, PROJECTIVE, Paper::new(L1, SHORTER, Tree::Ggm)),
        M242Shortest("sdith-m242-shortest", 4, level 1, Research, PROJECTIVE, Paper::new(L1, SHORTEST, Tree::Ggm)),
        M256Fast("sdith-m256-fast", 5, level 1, Weak, DECODABLE, Paper::new(M256, FAST, Tree::Ggm)),
        M256Short("sdith-m256-short", 6, level 1, Weak, DECODABLE, Paper::new(M256, SHORT, Tree::Ggm)),
        M256Shorter("sdith-m256-shorter", 7, level 1, Weak, DECODABLE, Paper::new(M256, SHORTER, Tree::Ggm)),
        M256Shortest("sdith-m256-shortest", 8, level 1, Weak, DECODABLE, Paper::new(M256, SHORTEST, Tree::Ggm)),
        M1280Fast("sdith-m1280-fast", 9, level 1, Research, None, Paper::new(M1280, FAST, Tree::Ggm)),
        M1280Short("sdith-m1280-short", 10, level 1, Research, None, Paper::new(M1280, SHORT, Tree::Ggm)),
        M1280Shorter("sdith-m1280-shorter", 11, level 1, Research, None, Paper::new(M1280, SHORTER, Tree::Ggm)),
        M1280Shortest("sdith-m1280-shortest", 12, level 1, Research, None, Paper::new(M1280, SHORTEST, Tree::Ggm)),
        M1536Fast("sdith-m1536-fast", 13, level 1, Research, SPLIT, Paper::new(M1536, FAST, Tree::Ggm)),
        M1536Short("sdith-m1536-short", 14, level 1, Research, SPLIT, Paper::new(M1536, SHORT, Tree::Ggm)),
        M1536Shorter("sdith-m1536-shorter", 15, level 1, Research, SPLIT, Paper::new(M1536, SHORTER, Tree::Ggm)),
        M1536Shortest("sdith-m1536-shortest", 16, level 1, Research, SPLIT, Paper::new(M1536, SHORTEST, Tree::Ggm)),
    }
    {
        family: "sdith-ht",
        assumption: ASSUMPTION,
        oid: Provisional(11),
        precomputes: true,
        signed_message: SignatureFirst,
        HtM242Fast("sdith-ht-m242-fast", 1, level 1, Research, PROJECTIVE, Paper::new(L1, FAST, Tree::Half)),
        HtM242Short("sdith-ht-m242-short", 2, level 1, Research, PROJECTIVE, Paper::new(L1, SHORT, Tree::Half)),
        HtM242Shorter("sdith-ht-m242-shorter", 3, level 1, Research, PROJECTIVE, Paper::new(L1, SHORTER, Tree::Half)),
        HtM242Shortest("sdith-ht-m242-shortest", 4, level 1, Research, PROJECTIVE, Paper::new(L1, SHORTEST, Tree::Half)),
    }
}
