//! FAEST v1.1, as submitted to NIST's first round. FAEST v2 replaces it; it is here as the baseline
//! of the one-tree and half-tree papers.

use super::faest::aes::{self, Aes};
use super::faest::{ManyTrees, ONE_IV, Row, Set, Version};
use crate::algorithm::parameter_sets;

const fn aes(row: ManyTrees) -> Set<Aes> {
    Set { version: Version::v1(row), function: Aes::plain(aes::Version::V1, row.lambda) }
}

const fn em(row: ManyTrees) -> Set<Aes> {
    Set { version: Version::v1(row), function: Aes::even_mansour(aes::Version::V1, row.lambda) }
}

parameter_sets! {
    rows: dyn Row,
    {
        family: "faest-v1",
        assumption: "AES is a one-way function",
        oid: Provisional(1),
        precomputes: true,
        signed_message: MessageFirst,
        Faest128s {
            name: "faest-v1-128s", number: 1, level: 1, status: Superseded, caveat: ONE_IV,
            parameters: aes(ManyTrees { lambda: 128, tau: 11 }),
        },
        Faest128f {
            name: "faest-v1-128f", number: 2, level: 1, status: Superseded, caveat: ONE_IV,
            parameters: aes(ManyTrees { lambda: 128, tau: 16 }),
        },
        Faest192s {
            name: "faest-v1-192s", number: 3, level: 3, status: Superseded, caveat: ONE_IV,
            parameters: aes(ManyTrees { lambda: 192, tau: 16 }),
        },
        Faest192f {
            name: "faest-v1-192f", number: 4, level: 3, status: Superseded, caveat: ONE_IV,
            parameters: aes(ManyTrees { lambda: 192, tau: 24 }),
        },
        Faest256s {
            name: "faest-v1-256s", number: 5, level: 5, status: Superseded, caveat: ONE_IV,
            parameters: aes(ManyTrees { lambda: 256, tau: 22 }),
        },
        Faest256f {
            name: "faest-v1-256f", number: 6, level: 5, status: Superseded, caveat: ONE_IV,
            parameters: aes(ManyTrees { lambda: 256, tau: 32 }),
        },
        FaestEm128s {
            name: "faest-v1-em-128s", number: 7, level: 1, status: Superseded, caveat: ONE_IV,
            parameters: em(ManyTrees { lambda: 128, tau: 11 }),
        },
        FaestEm128f {
            name: "faest-v1-em-128f", number: 8, level: 1, status: Superseded, caveat: ONE_IV,
            parameters: em(ManyTrees { lambda: 128, tau: 16 }),
        },
        FaestEm192s {
            name: "faest-v1-em-192s", number: 9, level: 3, status: Superseded, caveat: ONE_IV,
            parameters: em(ManyTrees { lambda: 192, tau: 16 }),
        },
        FaestEm192f {
            name: "faest-v1-em-192f", number: 10, level: 3, status: Superseded, caveat: ONE_IV,
            parameters: em(ManyTrees { lambda: 192, tau: 24 }),
        },
        FaestEm256s {
            name: "faest-v1-em-256s", number: 11, level: 5, status: Superseded, caveat: ONE_IV,
            parameters: em(ManyTrees { lambda: 256, tau: 22 }),
        },
        FaestEm256f {
            name: "faest-v1-em-256f", number: 12, level: 5, status: Superseded, caveat: ONE_IV,
            parameters: em(ManyTrees { lambda: 256, tau: 32 }),
        },
    }
}
