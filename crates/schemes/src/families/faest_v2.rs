//! FAEST v2.0, as submitted to the second round of NIST's process for additional signatures.
//!
//! An `s` set has the shorter signatures and an `f` set the faster ones. The `Em` sets are shorter
//! and faster again, and take Rijndael in Even-Mansour mode as their one-way function.

use mpcith_commit::Bavc;
use mpcith_voleith::FaestV2;

use super::vole::aes::{Aes, Version};
use super::vole::{Set, shape};
use crate::algorithm::parameter_sets;

/// From λ, τ, the grinding bits and the most nodes of an opening.
const fn aes(lambda: usize, tau: usize, w: usize, t_open: usize) -> Set<Bavc, FaestV2, Aes> {
    Set(Bavc::faest_v2(shape(lambda, tau, w), t_open), FaestV2, Aes::plain(Version::V2, lambda))
}

/// [`aes`] for Even-Mansour.
const fn em(lambda: usize, tau: usize, w: usize, t_open: usize) -> Set<Bavc, FaestV2, Aes> {
    Set(
        Bavc::faest_em(shape(lambda, tau, w), t_open),
        FaestV2,
        Aes::even_mansour(Version::V2, lambda),
    )
}

parameter_sets! {
    rows: dyn super::vole::Row,
    {
        family: "faest-v2",
        assumption: "AES is a one-way function",
        oid: BouncyCastleFaest,
        precomputes: true,
        signed_message: MessageFirst,
        Faest128s("faest-v2-128s", 1, level 1, Candidate, None, aes(128, 11, 7, 102)),
        Faest128f("faest-v2-128f", 2, level 1, Candidate, None, aes(128, 16, 8, 110)),
        Faest192s("faest-v2-192s", 3, level 3, Candidate, None, aes(192, 16, 12, 162)),
        Faest192f("faest-v2-192f", 4, level 3, Candidate, None, aes(192, 24, 8, 163)),
        Faest256s("faest-v2-256s", 5, level 5, Candidate, None, aes(256, 22, 6, 245)),
        Faest256f("faest-v2-256f", 6, level 5, Candidate, None, aes(256, 32, 8, 246)),
        FaestEm128s("faest-v2-em-128s", 7, level 1, Candidate, None, em(128, 11, 7, 103)),
        FaestEm128f("faest-v2-em-128f", 8, level 1, Candidate, None, em(128, 16, 8, 112)),
        FaestEm192s("faest-v2-em-192s", 9, level 3, Candidate, None, em(192, 16, 8, 162)),
        FaestEm192f("faest-v2-em-192f", 10, level 3, Candidate, None, em(192, 24, 8, 176)),
        FaestEm256s("faest-v2-em-256s", 11, level 5, Candidate, None, em(256, 22, 6, 218)),
        FaestEm256f("faest-v2-em-256f", 12, level 5, Candidate, None, em(256, 32, 8, 234)),
    }
}
