//! KuMQuat, from "One Tree to Rule Them All" (ASIACRYPT 2024): FAESTER's proof of a solution to a
//! random quadratic system over GF(2) or GF(2^8).

mod mq;
#[cfg(test)]
mod tests;

use mq::Mq;

use super::faest::{ONE_IV, OneTree, Row, Set, Version};
use crate::algorithm::parameter_sets;

const SMALL: Option<&str> =
    Some("with free memory, solving its system takes 7 to 12 bits less than its NIST level");

/// The size of a quadratic system.
struct System {
    unknowns: usize,
}

const fn gf2(System { unknowns }: System, row: OneTree) -> Set<Mq> {
    Set { version: Version::one_tree(row), function: Mq::gf2(row.lambda, unknowns) }
}

const fn gf256(System { unknowns }: System, row: OneTree) -> Set<Mq> {
    Set { version: Version::one_tree(row), function: Mq::gf256(row.lambda, unknowns) }
}

parameter_sets! {
    rows: dyn Row,
    {
        family: "kumquat",
        assumption: "random multivariate quadratic systems are hard to solve",
        oid: Provisional(8),
        precomputes: true,
        signed_message: MessageFirst,
        KuMQuat2_128s {
            name: "kumquat-2-128s", number: 1, level: 1, status: Weak, caveat: SMALL,
            parameters: gf2(
                System { unknowns: 152 },
                OneTree { lambda: 128, tau: 11, w_grind: 7, t_open: 99 },
            ),
        },
        KuMQuat2_128f {
            name: "kumquat-2-128f", number: 2, level: 1, status: Weak, caveat: SMALL,
            parameters: gf2(
                System { unknowns: 152 },
                OneTree { lambda: 128, tau: 16, w_grind: 4, t_open: 102 },
            ),
        },
        KuMQuat2_192s {
            name: "kumquat-2-192s", number: 3, level: 3, status: Weak, caveat: SMALL,
            parameters: gf2(
                System { unknowns: 224 },
                OneTree { lambda: 192, tau: 16, w_grind: 8, t_open: 181 },
            ),
        },
        KuMQuat2_192f {
            name: "kumquat-2-192f", number: 4, level: 3, status: Weak, caveat: SMALL,
            parameters: gf2(
                System { unknowns: 224 },
                OneTree { lambda: 192, tau: 24, w_grind: 8, t_open: 182 },
            ),
        },
        KuMQuat2_256s {
            name: "kumquat-2-256s", number: 5, level: 5, status: Research, caveat: ONE_IV,
            parameters: gf2(
                System { unknowns: 320 },
                OneTree { lambda: 256, tau: 22, w_grind: 6, t_open: 248 },
            ),
        },
        KuMQuat2_256f {
            name: "kumquat-2-256f", number: 6, level: 5, status: Research, caveat: ONE_IV,
            parameters: gf2(
                System { unknowns: 320 },
                OneTree { lambda: 256, tau: 32, w_grind: 8, t_open: 247 },
            ),
        },
        KuMQuat256_128s {
            name: "kumquat-256-128s", number: 7, level: 1, status: Research, caveat: ONE_IV,
            parameters: gf256(
                System { unknowns: 48 },
                OneTree { lambda: 128, tau: 11, w_grind: 7, t_open: 100 },
            ),
        },
        KuMQuat256_128f {
            name: "kumquat-256-128f", number: 8, level: 1, status: Research, caveat: ONE_IV,
            parameters: gf256(
                System { unknowns: 48 },
                OneTree { lambda: 128, tau: 16, w_grind: 4, t_open: 108 },
            ),
        },
        KuMQuat256_192s {
            name: "kumquat-256-192s", number: 9, level: 3, status: Research, caveat: ONE_IV,
            parameters: gf256(
                System { unknowns: 72 },
                OneTree { lambda: 192, tau: 16, w_grind: 8, t_open: 184 },
            ),
        },
        KuMQuat256_192f {
            name: "kumquat-256-192f", number: 10, level: 3, status: Research, caveat: ONE_IV,
            parameters: gf256(
                System { unknowns: 72 },
                OneTree { lambda: 192, tau: 24, w_grind: 8, t_open: 164 },
            ),
        },
        KuMQuat256_256s {
            name: "kumquat-256-256s", number: 11, level: 5, status: Research, caveat: ONE_IV,
            parameters: gf256(
                System { unknowns: 96 },
                OneTree { lambda: 256, tau: 22, w_grind: 6, t_open: 244 },
            ),
        },
        KuMQuat256_256f {
            name: "kumquat-256-256f", number: 12, level: 5, status: Research, caveat: ONE_IV,
            parameters: gf256(
                System { unknowns: 96 },
                OneTree { lambda: 256, tau: 32, w_grind: 8, t_open: 244 },
            ),
        },
    }
}
