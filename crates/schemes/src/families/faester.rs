//! FAESTER, from "One Tree to Rule Them All" (ASIACRYPT 2024): FAEST v1 with all vectors in one
//! tree, and grinding. FAEST v2 has the same ideas and shorter signatures.

use super::faest::aes::{self, Aes};
use super::faest::{ONE_IV, OneTree, Row, Set, Version};
use crate::algorithm::parameter_sets;

const fn aes(row: OneTree) -> Set<Aes> {
    Set { version: Version::one_tree(row), function: Aes::plain(aes::Version::V1, row.lambda) }
}

const fn em(row: OneTree) -> Set<Aes> {
    Set {
        version: Version::one_tree(row),
        function: Aes::even_mansour(aes::Version::V1, row.lambda),
    }
}

parameter_sets! {
    rows: dyn Row,
    {
        family: "faester",
        assumption: "AES is a one-way function",
        oid: Provisional(4),
        precomputes: true,
        signed_message: MessageFirst,
        Faester128s {
            name: "faester-128s", number: 1, level: 1, status: Research, caveat: ONE_IV,
            parameters: aes(OneTree { lambda: 128, tau: 11, w_grind: 7, t_open: 102 }),
        },
        Faester128f {
            name: "faester-128f", number: 2, level: 1, status: Research, caveat: ONE_IV,
            parameters: aes(OneTree { lambda: 128, tau: 16, w_grind: 8, t_open: 110 }),
        },
        Faester192s {
            name: "faester-192s", number: 3, level: 3, status: Research, caveat: ONE_IV,
            parameters: aes(OneTree { lambda: 192, tau: 16, w_grind: 12, t_open: 162 }),
        },
        Faester192f {
            name: "faester-192f", number: 4, level: 3, status: Research, caveat: ONE_IV,
            parameters: aes(OneTree { lambda: 192, tau: 24, w_grind: 8, t_open: 163 }),
        },
        Faester256s {
            name: "faester-256s", number: 5, level: 5, status: Research, caveat: ONE_IV,
            parameters: aes(OneTree { lambda: 256, tau: 22, w_grind: 6, t_open: 245 }),
        },
        Faester256f {
            name: "faester-256f", number: 6, level: 5, status: Research, caveat: ONE_IV,
            parameters: aes(OneTree { lambda: 256, tau: 32, w_grind: 8, t_open: 246 }),
        },
        FaesterEm128s {
            name: "faester-em-128s", number: 7, level: 1, status: Research, caveat: ONE_IV,
            parameters: em(OneTree { lambda: 128, tau: 11, w_grind: 7, t_open: 103 }),
        },
        FaesterEm128f {
            name: "faester-em-128f", number: 8, level: 1, status: Research, caveat: ONE_IV,
            parameters: em(OneTree { lambda: 128, tau: 16, w_grind: 8, t_open: 112 }),
        },
        FaesterEm192s {
            name: "faester-em-192s", number: 9, level: 3, status: Research, caveat: ONE_IV,
            parameters: em(OneTree { lambda: 192, tau: 16, w_grind: 8, t_open: 162 }),
        },
        FaesterEm192f {
            name: "faester-em-192f", number: 10, level: 3, status: Research, caveat: ONE_IV,
            parameters: em(OneTree { lambda: 192, tau: 24, w_grind: 8, t_open: 176 }),
        },
        FaesterEm256s {
            name: "faester-em-256s", number: 11, level: 5, status: Research, caveat: ONE_IV,
            parameters: em(OneTree { lambda: 256, tau: 22, w_grind: 6, t_open: 218 }),
        },
        FaesterEm256f {
            name: "faester-em-256f", number: 12, level: 5, status: Research, caveat: ONE_IV,
            parameters: em(OneTree { lambda: 256, tau: 32, w_grind: 8, t_open: 234 }),
        },
    }
}
