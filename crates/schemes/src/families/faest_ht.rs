//! FAEST v1 over the half-tree commitment (ePrint 2024/097), with a cipher key for each level of
//! each tree.
//!
//! The format is this library's own: the paper's prototype has another σ, which leaks the key.
//! Signatures are as long as FAEST v1's.

use super::faest::aes::{self, Aes};
use super::faest::{ManyTrees, Row, Set, Trees, Version};
use super::faest::{consistency::ByColumns, hashes::Transcript, trees::shape};
use crate::algorithm::parameter_sets;

const CAVEAT: Option<&str> =
    Some("models Rijndael as an ideal cipher; this keying of the tree has no published proof");

const fn version(ManyTrees { lambda, tau }: ManyTrees) -> Version<'static> {
    let trees = Trees::half(shape(lambda, tau, 0));
    Version { transcript: Transcript::HalfTree, trees, consistency: &ByColumns }
}

const fn aes(row: ManyTrees) -> Set<Aes> {
    Set { version: version(row), function: Aes::plain(aes::Version::V1, row.lambda) }
}

const fn em(row: ManyTrees) -> Set<Aes> {
    Set { version: version(row), function: Aes::even_mansour(aes::Version::V1, row.lambda) }
}

parameter_sets! {
    rows: dyn Row,
    {
        family: "faest-ht",
        assumption: "AES is a one-way function, and Rijndael an ideal cipher",
        oid: Provisional(5),
        precomputes: true,
        signed_message: MessageFirst,
        Faest128s {
            name: "faest-ht-128s", number: 1, level: 1, status: Research, caveat: CAVEAT,
            parameters: aes(ManyTrees { lambda: 128, tau: 11 }),
        },
        Faest128f {
            name: "faest-ht-128f", number: 2, level: 1, status: Research, caveat: CAVEAT,
            parameters: aes(ManyTrees { lambda: 128, tau: 16 }),
        },
        Faest192s {
            name: "faest-ht-192s", number: 3, level: 3, status: Research, caveat: CAVEAT,
            parameters: aes(ManyTrees { lambda: 192, tau: 16 }),
        },
        Faest192f {
            name: "faest-ht-192f", number: 4, level: 3, status: Research, caveat: CAVEAT,
            parameters: aes(ManyTrees { lambda: 192, tau: 24 }),
        },
        Faest256s {
            name: "faest-ht-256s", number: 5, level: 5, status: Research, caveat: CAVEAT,
            parameters: aes(ManyTrees { lambda: 256, tau: 22 }),
        },
        Faest256f {
            name: "faest-ht-256f", number: 6, level: 5, status: Research, caveat: CAVEAT,
            parameters: aes(ManyTrees { lambda: 256, tau: 32 }),
        },
        FaestEm128s {
            name: "faest-ht-em-128s", number: 7, level: 1, status: Research, caveat: CAVEAT,
            parameters: em(ManyTrees { lambda: 128, tau: 11 }),
        },
        FaestEm128f {
            name: "faest-ht-em-128f", number: 8, level: 1, status: Research, caveat: CAVEAT,
            parameters: em(ManyTrees { lambda: 128, tau: 16 }),
        },
        FaestEm192s {
            name: "faest-ht-em-192s", number: 9, level: 3, status: Research, caveat: CAVEAT,
            parameters: em(ManyTrees { lambda: 192, tau: 16 }),
        },
        FaestEm192f {
            name: "faest-ht-em-192f", number: 10, level: 3, status: Research, caveat: CAVEAT,
            parameters: em(ManyTrees { lambda: 192, tau: 24 }),
        },
        FaestEm256s {
            name: "faest-ht-em-256s", number: 11, level: 5, status: Research, caveat: CAVEAT,
            parameters: em(ManyTrees { lambda: 256, tau: 22 }),
        },
        FaestEm256f {
            name: "faest-ht-em-256f", number: 12, level: 5, status: Research, caveat: CAVEAT,
            parameters: em(ManyTrees { lambda: 256, tau: 32 }),
        },
    }
}
