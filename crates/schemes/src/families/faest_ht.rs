//! FAEST v1 over the half-tree commitment (ePrint 2024/097), with a cipher key for each level of
//! each tree.
//!
//! The format is this library's own: the paper's prototype has another σ, which leaks the key.
//! Signatures are as long as FAEST v1's.

use mpcith_commit::HalfTree;
use mpcith_voleith::FaestV1;

use super::vole::aes::{Aes, Version};
use super::vole::{Set, shape};
use crate::algorithm::parameter_sets;

const CAVEAT: Option<&str> =
    Some("models Rijndael as an ideal cipher; this keying of the tree has no published proof");

/// From λ and τ.
const fn aes(lambda: usize, tau: usize) -> Set<HalfTree, FaestV1, Aes> {
    Set(HalfTree::new(shape(lambda, tau, 0)), FaestV1::HalfTree, Aes::plain(Version::V1, lambda))
}

/// [`aes`] for Even-Mansour.
const fn em(lambda: usize, tau: usize) -> Set<HalfTree, FaestV1, Aes> {
    Set(aes(lambda, tau).0, FaestV1::HalfTree, Aes::even_mansour(Version::V1, lambda))
}

parameter_sets! {
    rows: dyn super::vole::Row,
    {
        family: "faest-ht",
        assumption: "AES is a one-way function, and Rijndael an ideal cipher",
        oid: Provisional(5),
        precomputes: true,
        signed_message: MessageFirst,
        Faest128s("faest-ht-128s", 1, level 1, Research, CAVEAT, aes(128, 11)),
        Faest128f("faest-ht-128f", 2, level 1, Research, CAVEAT, aes(128, 16)),
        Faest192s("faest-ht-192s", 3, level 3, Research, CAVEAT, aes(192, 16)),
        Faest192f("faest-ht-192f", 4, level 3, Research, CAVEAT, aes(192, 24)),
        Faest256s("faest-ht-256s", 5, level 5, Research, CAVEAT, aes(256, 22)),
        Faest256f("faest-ht-256f", 6, level 5, Research, CAVEAT, aes(256, 32)),
        FaestEm128s("faest-ht-em-128s", 7, level 1, Research, CAVEAT, em(128, 11)),
        FaestEm128f("faest-ht-em-128f", 8, level 1, Research, CAVEAT, em(128, 16)),
        FaestEm192s("faest-ht-em-192s", 9, level 3, Research, CAVEAT, em(192, 16)),
        FaestEm192f("faest-ht-em-192f", 10, level 3, Research, CAVEAT, em(192, 24)),
        FaestEm256s("faest-ht-em-256s", 11, level 5, Research, CAVEAT, em(256, 22)),
        FaestEm256f("faest-ht-em-256f", 12, level 5, Research, CAVEAT, em(256, 32)),
    }
}
