//! FAEST v1.1, as submitted to NIST's first round. FAEST v2 replaces it; it is here as the baseline
//! of the one-tree and half-tree papers.

use mpcith_commit::Ggm;
use mpcith_voleith::FaestV1;

use super::vole::aes::{Aes, Version};
use super::vole::{ONE_IV, Set, shape};
use crate::algorithm::parameter_sets;

/// From λ and τ.
const fn aes(lambda: usize, tau: usize) -> Set<Ggm, FaestV1, Aes> {
    Set(Ggm::faest_v1(shape(lambda, tau, 0)), FaestV1::Specified, Aes::plain(Version::V1, lambda))
}

/// [`aes`] for Even-Mansour.
const fn em(lambda: usize, tau: usize) -> Set<Ggm, FaestV1, Aes> {
    Set(aes(lambda, tau).0, FaestV1::Specified, Aes::even_mansour(Version::V1, lambda))
}

parameter_sets! {
    rows: dyn super::vole::Row,
    {
        family: "faest-v1",
        assumption: "AES is a one-way function",
        oid: Provisional(1),
        precomputes: true,
        signed_message: MessageFirst,
        Faest128s("faest-v1-128s", 1, level 1, Superseded, ONE_IV, aes(128, 11)),
        Faest128f("faest-v1-128f", 2, level 1, Superseded, ONE_IV, aes(128, 16)),
        Faest192s("faest-v1-192s", 3, level 3, Superseded, ONE_IV, aes(192, 16)),
        Faest192f("faest-v1-192f", 4, level 3, Superseded, ONE_IV, aes(192, 24)),
        Faest256s("faest-v1-256s", 5, level 5, Superseded, ONE_IV, aes(256, 22)),
        Faest256f("faest-v1-256f", 6, level 5, Superseded, ONE_IV, aes(256, 32)),
        FaestEm128s("faest-v1-em-128s", 7, level 1, Superseded, ONE_IV, em(128, 11)),
        FaestEm128f("faest-v1-em-128f", 8, level 1, Superseded, ONE_IV, em(128, 16)),
        FaestEm192s("faest-v1-em-192s", 9, level 3, Superseded, ONE_IV, em(192, 16)),
        FaestEm192f("faest-v1-em-192f", 10, level 3, Superseded, ONE_IV, em(192, 24)),
        FaestEm256s("faest-v1-em-256s", 11, level 5, Superseded, ONE_IV, em(256, 22)),
        FaestEm256f("faest-v1-em-256f", 12, level 5, Superseded, ONE_IV, em(256, 32)),
    }
}
