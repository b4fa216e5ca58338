//! KuMQuat, from "One Tree to Rule Them All" (ASIACRYPT 2024): FAESTER's proof of a solution to a
//! random quadratic system over GF(2) or GF(2^8).

mod mq;
#[cfg(test)]
mod tests;

use mq::Mq;

use super::vole::{ONE_IV, OneTree, one_tree};
use crate::algorithm::parameter_sets;

const SMALL: Option<&str> =
    Some("with free memory, solving its system takes 7 to 12 bits less than its NIST level");

/// From the unknowns, λ, τ, the grinding bits and the most nodes of an opening.
const fn gf2(n: usize, lambda: usize, tau: usize, w: usize, t_open: usize) -> OneTree<Mq> {
    one_tree(lambda, tau, w, t_open, Mq::gf2(lambda, n))
}

/// [`gf2`] over GF(2^8).
const fn gf256(n: usize, lambda: usize, tau: usize, w: usize, t_open: usize) -> OneTree<Mq> {
    one_tree(lambda, tau, w, t_open, Mq::gf256(lambda, n))
}

parameter_sets! {
    rows: dyn super::vole::Row,
    {
        family: "kumquat",
        assumption: "random multivariate quadratic systems are hard to solve",
        oid: Provisional(8),
        precomputes: true,
        signed_message: MessageFirst,
        KuMQuat2_128s("kumquat-2-128s", 1, level 1, Weak, SMALL, gf2(152, 128, 11, 7, 99)),
        KuMQuat2_128f("kumquat-2-128f", 2, level 1, Weak, SMALL, gf2(152, 128, 16, 4, 102)),
        KuMQuat2_192s("kumquat-2-192s", 3, level 3, Weak, SMALL, gf2(224, 192, 16, 8, 181)),
        KuMQuat2_192f("kumquat-2-192f", 4, level 3, Weak, SMALL, gf2(224, 192, 24, 8, 182)),
        KuMQuat2_256s("kumquat-2-256s", 5, level 5, Research, ONE_IV, gf2(320, 256, 22, 6, 248)),
        KuMQuat2_256f("kumquat-2-256f", 6, level 5, Research, ONE_IV, gf2(320, 256, 32, 8, 247)),
        KuMQuat256_128s("kumquat-256-128s", 7, level 1, Research, ONE_IV, gf256(48, 128, 11, 7, 100)),
        KuMQuat256_128f("kumquat-256-128f", 8, level 1, Research, ONE_IV, gf256(48, 128, 16, 4, 108)),
        KuMQuat256_192s("kumquat-256-192s", 9, level 3, Research, ONE_IV, gf256(72, 192, 16, 8, 184)),
        KuMQuat256_192f("kumquat-256-192f", 10, level 3, Research, ONE_IV, gf256(72, 192, 24, 8, 164)),
        KuMQuat256_256s("kumquat-256-256s", 11, level 5, Research, ONE_IV, gf256(96, 256, 22, 6, 244)),
        KuMQuat256_256f("kumquat-256-256f", 12, level 5, Research, ONE_IV, gf256(96, 256, 32, 8, 244)),
    }
}
