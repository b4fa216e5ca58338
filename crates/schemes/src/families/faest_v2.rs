//! FAEST v2.0, as submitted to the second round of NIST's process for additional signatures.
//!
//! An `s` set has the shorter signatures and an `f` set the faster ones. The `Em` sets are shorter
//! and faster again, and take Rijndael in Even-Mansour mode as their one-way function.

use super::faest::aes::{self, Aes};
use super::faest::{OneTree, Row, Set, Trees, Version};
use crate::algorithm::parameter_sets;

const fn aes(row: OneTree) -> Set<Aes> {
    Set { version: Version::v2(Trees::v2(row)), function: Aes::plain(aes::Version::V2, row.lambda) }
}

const fn em(row: OneTree) -> Set<Aes> {
    Set {
        version: Version::v2(Trees::em(row)),
        function: Aes::even_mansour(aes::Version::V2, row.lambda),
    }
}

parameter_sets! {
    rows: dyn Row,
    {
        family: "faest-v2",
        assumption: "AES is a one-way function",
        oid: BouncyCastleFaest,
        precomputes: true,
        signed_message: MessageFirst,
        Faest128s {
            name: "faest-v2-128s", number: 1, level: 1, status: Candidate, caveat: None,
            parameters: aes(OneTree { lambda: 128, tau: 11, w_grind: 7, t_open: 102 }),
        },
        Faest128f {
            name: "faest-v2-128f", number: 2, level: 1, status: Candidate, caveat: None,
            parameters: aes(OneTree { lambda: 128, tau: 16, w_grind: 8, t_open: 110 }),
        },
        Faest192s {
            name: "faest-v2-192s", number: 3, level: 3, status: Candidate, caveat: None,
            parameters: aes(OneTree { lambda: 192, tau: 16, w_grind: 12, t_open: 162 }),
        },
        Faest192f {
            name: "faest-v2-192f", number: 4, level: 3, status: Candidate, caveat: None,
            parameters: aes(OneTree { lambda: 192, tau: 24, w_grind: 8, t_open: 163 }),
        },
        Faest256s {
            name: "faest-v2-256s", number: 5, level: 5, status: Candidate, caveat: None,
            parameters: aes(OneTree { lambda: 256, tau: 22, w_grind: 6, t_open: 245 }),
        },
        Faest256f {
            name: "faest-v2-256f", number: 6, level: 5, status: Candidate, caveat: None,
            parameters: aes(OneTree { lambda: 256, tau: 32, w_grind: 8, t_open: 246 }),
        },
        FaestEm128s {
            name: "faest-v2-em-128s", number: 7, level: 1, status: Candidate, caveat: None,
            parameters: em(OneTree { lambda: 128, tau: 11, w_grind: 7, t_open: 103 }),
        },
        FaestEm128f {
            name: "faest-v2-em-128f", number: 8, level: 1, status: Candidate, caveat: None,
            parameters: em(OneTree { lambda: 128, tau: 16, w_grind: 8, t_open: 112 }),
        },
        FaestEm192s {
            name: "faest-v2-em-192s", number: 9, level: 3, status: Candidate, caveat: None,
            parameters: em(OneTree { lambda: 192, tau: 16, w_grind: 8, t_open: 162 }),
        },
        FaestEm192f {
            name: "faest-v2-em-192f", number: 10, level: 3, status: Candidate, caveat: None,
            parameters: em(OneTree { lambda: 192, tau: 24, w_grind: 8, t_open: 176 }),
        },
        FaestEm256s {
            name: "faest-v2-em-256s", number: 11, level: 5, status: Candidate, caveat: None,
            parameters: em(OneTree { lambda: 256, tau: 22, w_grind: 6, t_open: 218 }),
        },
        FaestEm256f {
            name: "faest-v2-em-256f", number: 12, level: 5, status: Candidate, caveat: None,
            parameters: em(OneTree { lambda: 256, tau: 32, w_grind: 8, t_open: 234 }),
        },
    }
}
