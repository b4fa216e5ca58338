//! The degree-7 proof of AES that "One Tree to Rule Them All" sketches, over the transcripts of
//! FAEST v1 and FAESTER.
//!
//! The statement is FAEST v3's without its constraint on two key bits, so every AES key is valid.
//! The shorter witness pays exactly for the five more masks: signatures are as long as at degree 2.

use mpcith_commit::Ggm;
use mpcith_voleith::FaestV1;

use super::vole::aes::{Aes, Version};
use super::vole::{ONE_IV, OneTree, Set, one_tree, shape};
use crate::algorithm::parameter_sets;

const AES: Aes = Aes::plain(Version::D7, 128);

/// From τ.
const fn faest(tau: usize) -> Set<Ggm, FaestV1, Aes> {
    Set(Ggm::faest_v1(shape(128, tau, 0)), FaestV1::Specified, AES)
}

/// From τ, the grinding bits and the most nodes of an opening.
const fn faester(tau: usize, w: usize, t_open: usize) -> OneTree<Aes> {
    one_tree(128, tau, w, t_open, AES)
}

parameter_sets! {
    rows: dyn super::vole::Row,
    {
        family: "faest-d7",
        assumption: "AES is a one-way function",
        oid: Provisional(6),
        precomputes: true,
        signed_message: MessageFirst,
        Faest128s("faest-d7-128s", 1, level 1, Research, ONE_IV, faest(11)),
        Faest128f("faest-d7-128f", 2, level 1, Research, ONE_IV, faest(16)),
        Faester128s("faester-d7-128s", 3, level 1, Research, ONE_IV, faester(11, 7, 102)),
        Faester128f("faester-d7-128f", 4, level 1, Research, ONE_IV, faester(16, 8, 110)),
    }
}
