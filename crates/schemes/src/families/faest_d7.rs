//! The degree-7 proof of AES that "One Tree to Rule Them All" sketches, over the transcripts of
//! FAEST v1 and FAESTER.
//!
//! The statement is FAEST v3's without its constraint on two key bits, so every AES key is valid.
//! The shorter witness pays exactly for the five more masks: signatures are as long as at degree 2.

use super::faest::aes::{self, Aes};
use super::faest::{ManyTrees, ONE_IV, OneTree, Row, Set, Version};
use crate::algorithm::parameter_sets;

const fn faest(row: ManyTrees) -> Set<Aes> {
    Set { version: Version::v1(row), function: Aes::plain(aes::Version::D7, row.lambda) }
}

const fn faester(row: OneTree) -> Set<Aes> {
    Set { version: Version::one_tree(row), function: Aes::plain(aes::Version::D7, row.lambda) }
}

parameter_sets! {
    rows: dyn Row,
    {
        family: "faest-d7",
        assumption: "AES is a one-way function",
        oid: Provisional(6),
        precomputes: true,
        signed_message: MessageFirst,
        Faest128s {
            name: "faest-d7-128s", number: 1, level: 1, status: Research, caveat: ONE_IV,
            parameters: faest(ManyTrees { lambda: 128, tau: 11 }),
        },
        Faest128f {
            name: "faest-d7-128f", number: 2, level: 1, status: Research, caveat: ONE_IV,
            parameters: faest(ManyTrees { lambda: 128, tau: 16 }),
        },
        Faester128s {
            name: "faester-d7-128s", number: 3, level: 1, status: Research, caveat: ONE_IV,
            parameters: faester(OneTree { lambda: 128, tau: 11, w_grind: 7, t_open: 102 }),
        },
        Faester128f {
            name: "faester-d7-128f", number: 4, level: 1, status: Research, caveat: ONE_IV,
            parameters: faester(OneTree { lambda: 128, tau: 16, w_grind: 8, t_open: 110 }),
        },
    }
}
