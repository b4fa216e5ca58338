//! MandaRain, from "One Tree to Rule Them All" (ASIACRYPT 2024): FAESTER's proof of the one-way
//! function Rain, with 3 or 4 rounds.

mod constants;
mod rain;
#[cfg(test)]
mod tests;

use rain::Rain;

use super::faest::{OneTree, Row, Set, Version};
use crate::algorithm::parameter_sets;

const ATTACKED: Option<&str> =
    Some("3-round Rain is under algebraic attack; no security level is claimed");
const YOUNG: Option<&str> =
    Some("Rain is a young design, and its 3-round form is under algebraic attack");

const fn rain<const ROUNDS: usize>(row: OneTree) -> Set<Rain> {
    Set { version: Version::one_tree(row), function: Rain { lambda: row.lambda, rounds: ROUNDS } }
}

parameter_sets! {
    rows: dyn Row,
    {
        family: "mandarain",
        assumption: "Rain is a one-way function",
        oid: Provisional(7),
        precomputes: true,
        signed_message: MessageFirst,
        MandaRain3_128s {
            name: "mandarain-3-128s", number: 1, level: 1, status: Weak, caveat: ATTACKED,
            parameters: rain::<3>(OneTree { lambda: 128, tau: 11, w_grind: 7, t_open: 100 }),
        },
        MandaRain3_128f {
            name: "mandarain-3-128f", number: 2, level: 1, status: Weak, caveat: ATTACKED,
            parameters: rain::<3>(OneTree { lambda: 128, tau: 16, w_grind: 8, t_open: 108 }),
        },
        MandaRain3_192s {
            name: "mandarain-3-192s", number: 3, level: 3, status: Weak, caveat: ATTACKED,
            parameters: rain::<3>(OneTree { lambda: 192, tau: 16, w_grind: 8, t_open: 182 }),
        },
        MandaRain3_192f {
            name: "mandarain-3-192f", number: 4, level: 3, status: Weak, caveat: ATTACKED,
            parameters: rain::<3>(OneTree { lambda: 192, tau: 24, w_grind: 8, t_open: 184 }),
        },
        MandaRain3_256s {
            name: "mandarain-3-256s", number: 5, level: 5, status: Weak, caveat: ATTACKED,
            parameters: rain::<3>(OneTree { lambda: 256, tau: 22, w_grind: 6, t_open: 246 }),
        },
        MandaRain3_256f {
            name: "mandarain-3-256f", number: 6, level: 5, status: Weak, caveat: ATTACKED,
            parameters: rain::<3>(OneTree { lambda: 256, tau: 32, w_grind: 7, t_open: 248 }),
        },
        MandaRain4_128s {
            name: "mandarain-4-128s", number: 7, level: 1, status: Research, caveat: YOUNG,
            parameters: rain::<4>(OneTree { lambda: 128, tau: 11, w_grind: 7, t_open: 101 }),
        },
        MandaRain4_128f {
            name: "mandarain-4-128f", number: 8, level: 1, status: Research, caveat: YOUNG,
            parameters: rain::<4>(OneTree { lambda: 128, tau: 16, w_grind: 8, t_open: 110 }),
        },
        MandaRain4_192s {
            name: "mandarain-4-192s", number: 9, level: 3, status: Research, caveat: YOUNG,
            parameters: rain::<4>(OneTree { lambda: 192, tau: 16, w_grind: 8, t_open: 181 }),
        },
        MandaRain4_192f {
            name: "mandarain-4-192f", number: 10, level: 3, status: Research, caveat: YOUNG,
            parameters: rain::<4>(OneTree { lambda: 192, tau: 24, w_grind: 7, t_open: 184 }),
        },
        MandaRain4_256s {
            name: "mandarain-4-256s", number: 11, level: 5, status: Research, caveat: YOUNG,
            parameters: rain::<4>(OneTree { lambda: 256, tau: 22, w_grind: 6, t_open: 240 }),
        },
        MandaRain4_256f {
            name: "mandarain-4-256f", number: 12, level: 5, status: Research, caveat: YOUNG,
            parameters: rain::<4>(OneTree { lambda: 256, tau: 32, w_grind: 7, t_open: 248 }),
        },
    }
}
