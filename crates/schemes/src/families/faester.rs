//! FAESTER, from "One Tree to Rule Them All" (ASIACRYPT 2024): FAEST v1 with all vectors in one
//! tree, and grinding. FAEST v2 has the same ideas and shorter signatures.

use super::vole::aes::{Aes, Version};
use super::vole::{ONE_IV, OneTree, one_tree};
use crate::algorithm::parameter_sets;

/// From λ, τ, the grinding bits and the most nodes of an opening.
const fn aes(lambda: usize, tau: usize, w: usize, t_open: usize) -> OneTree<Aes> {
    one_tree(lambda, tau, w, t_open, Aes::plain(Version::V1, lambda))
}

/// [`aes`] for Even-Mansour.
const fn em(lambda: usize, tau: usize, w: usize, t_open: usize) -> OneTree<Aes> {
    one_tree(lambda, tau, w, t_open, Aes::even_mansour(Version::V1, lambda))
}

parameter_sets! {
    rows: dyn super::vole::Row,
    {
        family: "faester",
        assumption: "AES is a one-way function",
        oid: Provisional(4),
        precomputes: true,
        signed_message: MessageFirst,
        Faester128s("faester-128s", 1, level 1, Research, ONE_IV, aes(128, 11, 7, 102)),
        Faester128f("faester-128f", 2, level 1, Research, ONE_IV, aes(128, 16, 8, 110)),
        Faester192s("faester-192s", 3, level 3, Research, ONE_IV, aes(192, 16, 12, 162)),
        Faester192f("faester-192f", 4, level 3, Research, ONE_IV, aes(192, 24, 8, 163)),
        Faester256s("faester-256s", 5, level 5, Research, ONE_IV, aes(256, 22, 6, 245)),
        Faester256f("faester-256f", 6, level 5, Research, ONE_IV, aes(256, 32, 8, 246)),
        FaesterEm128s("faester-em-128s", 7, level 1, Research, ONE_IV, em(128, 11, 7, 103)),
        FaesterEm128f("faester-em-128f", 8, level 1, Research, ONE_IV, em(128, 16, 8, 112)),
        FaesterEm192s("faester-em-192s", 9, level 3, Research, ONE_IV, em(192, 16, 8, 162)),
        FaesterEm192f("faester-em-192f", 10, level 3, Research, ONE_IV, em(192, 24, 8, 176)),
        FaesterEm256s("faester-em-256s", 11, level 5, Research, ONE_IV, em(256, 22, 6, 218)),
        FaesterEm256f("faester-em-256f", 12, level 5, Research, ONE_IV, em(256, 32, 8, 234)),
    }
}
