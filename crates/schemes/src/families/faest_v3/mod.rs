//! FAEST v3, as submitted to NIST's third round: a proof of degree 7, and shorter signatures.
//!
//! It follows a description of the differences from v2, not the specification's text. In each
//! set it agrees with the reference code's test values and with the first known answer of
//! `faest-rs`; NIST's own round-3 files have not been compared. Its IV depends on the message, so
//! it cannot precompute.

#[cfg(test)]
mod tests;

use mpcith_commit::Bavc;
use mpcith_voleith::{CrtTables, FaestV3};

use super::vole::aes::{Aes, Version};
use super::vole::{Set, shape};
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

/// From the matrices and the most nodes of an opening.
const fn aes(tables: &'static CrtTables, t_open: usize) -> Set<Bavc, FaestV3, Aes> {
    let function = Aes::plain(Version::V3, 8 * tables.shape().seed_len);
    Set(Bavc::faest_v3(tables.shape(), t_open), FaestV3(tables), function)
}

/// [`aes`] for Even-Mansour.
const fn em(tables: &'static CrtTables, t_open: usize) -> Set<Bavc, FaestV3, Aes> {
    let function = Aes::even_mansour(Version::V3, 8 * tables.shape().seed_len);
    Set(Bavc::faest_em(tables.shape(), t_open), FaestV3(tables), function)
}

parameter_sets! {
    rows: dyn super::vole::Row,
    {
        family: "faest-v3",
        assumption: "AES is a one-way function",
        oid: Provisional(3),
        precomputes: false,
        signed_message: MessageFirst,
        Faest128s("faest-v3-128s", 1, level 1, Candidate, CAVEAT, aes(&CRT_128S, 102)),
        Faest128f("faest-v3-128f", 2, level 1, Candidate, CAVEAT, aes(&CRT_128F, 108)),
        Faest192s("faest-v3-192s", 3, level 3, Candidate, CAVEAT, aes(&CRT_192S, 162)),
        Faest192f("faest-v3-192f", 4, level 3, Candidate, CAVEAT, aes(&CRT_192F, 163)),
        Faest256s("faest-v3-256s", 5, level 5, Candidate, CAVEAT, aes(&CRT_256S, 225)),
        Faest256f("faest-v3-256f", 6, level 5, Candidate, CAVEAT, aes(&CRT_256F, 229)),
        FaestEm128s("faest-v3-em-128s", 7, level 1, Candidate, CAVEAT, em(&CRT_128S, 103)),
        FaestEm128f("faest-v3-em-128f", 8, level 1, Candidate, CAVEAT, em(&CRT_128F, 105)),
        FaestEm192s("faest-v3-em-192s", 9, level 3, Candidate, CAVEAT, em(&CRT_EM_192S, 162)),
        FaestEm192f("faest-v3-em-192f", 10, level 3, Candidate, CAVEAT, em(&CRT_EM_192F, 171)),
        FaestEm256s("faest-v3-em-256s", 11, level 5, Candidate, CAVEAT, em(&CRT_256S, 218)),
        FaestEm256f("faest-v3-em-256f", 12, level 5, Candidate, CAVEAT, em(&CRT_256F, 229)),
    }
}
