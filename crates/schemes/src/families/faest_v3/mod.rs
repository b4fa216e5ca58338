//! FAEST v3, as submitted to NIST's third round: a proof of degree 7, and shorter signatures.
//!
//! It follows a description of the differences from v2, not the specification's text. In each
//! set it agrees with the reference code's test values and with the first known answer of
//! `faest-rs`; NIST's own round-3 files have not been compared. Its IV depends on the message, so
//! it cannot precompute.

mod crt;
mod residues;
mod tables;
#[cfg(test)]
mod tests;

use tables::CrtTables;

use super::faest::aes::{self, Aes};
use super::faest::hashes::Transcript;
use super::faest::trees::shape;
use super::faest::{OneTree, Row, Set, Trees, Version};
use crate::algorithm::parameter_sets;

const CAVEAT: Option<&str> =
    Some("written without the specification's text; checked against other implementations only");

/// The tables that the build script computes for these parameters from `build/gates.txt`. That
/// file states their origin.
macro_rules! tables {
    (lambda: $lambda:literal, tau: $tau:literal, w_grind: $w:literal, gates: $gates:literal) => {
        CrtTables::new(
            shape($lambda, $tau, $w),
            $gates,
            include_bytes!(concat!(env!("OUT_DIR"), "/faest-v3-", $lambda, "-", $tau, "-", $w)),
        )
    };
}

static CRT_128S: CrtTables = tables!(lambda: 128, tau: 11, w_grind: 7, gates: 312);
static CRT_128F: CrtTables = tables!(lambda: 128, tau: 17, w_grind: 8, gates: 312);
static CRT_192S: CrtTables = tables!(lambda: 192, tau: 16, w_grind: 12, gates: 504);
static CRT_192F: CrtTables = tables!(lambda: 192, tau: 24, w_grind: 8, gates: 504);
static CRT_256S: CrtTables = tables!(lambda: 256, tau: 22, w_grind: 6, gates: 696);
static CRT_256F: CrtTables = tables!(lambda: 256, tau: 33, w_grind: 8, gates: 704);
static CRT_EM_192S: CrtTables = tables!(lambda: 192, tau: 16, w_grind: 8, gates: 504);
static CRT_EM_192F: CrtTables = tables!(lambda: 192, tau: 25, w_grind: 8, gates: 504);

/// Stops the compiler if a row's vectors are not those of its tables.
const fn version(trees: Trees, tables: &'static CrtTables) -> Version<'static> {
    let (ours, theirs) = (trees.shape, tables.shape());
    assert!(ours.vectors() == theirs.vectors() && ours.bits() == theirs.bits());
    Version { transcript: Transcript::V3, trees, consistency: tables }
}

const fn aes(row: OneTree, tables: &'static CrtTables) -> Set<Aes> {
    let function = Aes::plain(aes::Version::V3, row.lambda);
    Set { version: version(Trees::v3(row), tables), function }
}

const fn em(row: OneTree, tables: &'static CrtTables) -> Set<Aes> {
    let function = Aes::even_mansour(aes::Version::V3, row.lambda);
    Set { version: version(Trees::em(row), tables), function }
}

parameter_sets! {
    rows: dyn Row,
    {
        family: "faest-v3",
        assumption: "AES is a one-way function",
        oid: Provisional(3),
        precomputes: false,
        signed_message: MessageFirst,
        Faest128s {
            name: "faest-v3-128s", number: 1, level: 1, status: Candidate, caveat: CAVEAT,
            parameters: aes(OneTree { lambda: 128, tau: 11, w_grind: 7, t_open: 102 }, &CRT_128S),
        },
        Faest128f {
            name: "faest-v3-128f", number: 2, level: 1, status: Candidate, caveat: CAVEAT,
            parameters: aes(OneTree { lambda: 128, tau: 17, w_grind: 8, t_open: 108 }, &CRT_128F),
        },
        Faest192s {
            name: "faest-v3-192s", number: 3, level: 3, status: Candidate, caveat: CAVEAT,
            parameters: aes(OneTree { lambda: 192, tau: 16, w_grind: 12, t_open: 162 }, &CRT_192S),
        },
        Faest192f {
            name: "faest-v3-192f", number: 4, level: 3, status: Candidate, caveat: CAVEAT,
            parameters: aes(OneTree { lambda: 192, tau: 24, w_grind: 8, t_open: 163 }, &CRT_192F),
        },
        Faest256s {
            name: "faest-v3-256s", number: 5, level: 5, status: Candidate, caveat: CAVEAT,
            parameters: aes(OneTree { lambda: 256, tau: 22, w_grind: 6, t_open: 225 }, &CRT_256S),
        },
        Faest256f {
            name: "faest-v3-256f", number: 6, level: 5, status: Candidate, caveat: CAVEAT,
            parameters: aes(OneTree { lambda: 256, tau: 33, w_grind: 8, t_open: 229 }, &CRT_256F),
        },
        FaestEm128s {
            name: "faest-v3-em-128s", number: 7, level: 1, status: Candidate, caveat: CAVEAT,
            parameters: em(OneTree { lambda: 128, tau: 11, w_grind: 7, t_open: 103 }, &CRT_128S),
        },
        FaestEm128f {
            name: "faest-v3-em-128f", number: 8, level: 1, status: Candidate, caveat: CAVEAT,
            parameters: em(OneTree { lambda: 128, tau: 17, w_grind: 8, t_open: 105 }, &CRT_128F),
        },
        FaestEm192s {
            name: "faest-v3-em-192s", number: 9, level: 3, status: Candidate, caveat: CAVEAT,
            parameters: em(OneTree { lambda: 192, tau: 16, w_grind: 8, t_open: 162 }, &CRT_EM_192S),
        },
        FaestEm192f {
            name: "faest-v3-em-192f", number: 10, level: 3, status: Candidate, caveat: CAVEAT,
            parameters: em(OneTree { lambda: 192, tau: 25, w_grind: 8, t_open: 171 }, &CRT_EM_192F),
        },
        FaestEm256s {
            name: "faest-v3-em-256s", number: 11, level: 5, status: Candidate, caveat: CAVEAT,
            parameters: em(OneTree { lambda: 256, tau: 22, w_grind: 6, t_open: 218 }, &CRT_256S),
        },
        FaestEm256f {
            name: "faest-v3-em-256f", number: 12, level: 5, status: Candidate, caveat: CAVEAT,
            parameters: em(OneTree { lambda: 256, tau: 33, w_grind: 8, t_open: 229 }, &CRT_256F),
        },
    }
}
