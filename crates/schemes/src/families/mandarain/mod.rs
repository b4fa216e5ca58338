//! MandaRain, from "One Tree to Rule Them All" (ASIACRYPT 2024): FAESTER's proof of the one-way
//! function Rain, with 3 or 4 rounds.

mod constants;
mod rain;
#[cfg(test)]
mod tests;

use rain::Rain;

use super::vole::{OneTree, one_tree};
use crate::algorithm::parameter_sets;

const ATTACKED: Option<&str> =
    Some("3-round Rain is under algebraic attack; no security level is claimed");
const YOUNG: Option<&str> =
    Some("Rain is a young design, and its 3-round form is under algebraic attack");

/// From Rain's rounds, λ, τ, the grinding bits and the most nodes of an opening.
const fn rain(rounds: usize, lambda: usize, tau: usize, w: usize, t_open: usize) -> OneTree<Rain> {
    one_tree(lambda, tau, w, t_open, Rain { lambda, rounds })
}

parameter_sets! {
    rows: dyn super::vole::Row,
    {
        family: "mandarain",
        assumption: "Rain is a one-way function",
        oid: Provisional(7),
        precomputes: true,
        signed_message: MessageFirst,
        MandaRain3_128s("mandarain-3-128s", 1, level 1, Weak, ATTACKED, rain(3, 128, 11, 7, 100)),
        MandaRain3_128f("mandarain-3-128f", 2, level 1, Weak, ATTACKED, rain(3, 128, 16, 8, 108)),
        MandaRain3_192s("mandarain-3-192s", 3, level 3, Weak, ATTACKED, rain(3, 192, 16, 8, 182)),
        MandaRain3_192f("mandarain-3-192f", 4, level 3, Weak, ATTACKED, rain(3, 192, 24, 8, 184)),
        MandaRain3_256s("mandarain-3-256s", 5, level 5, Weak, ATTACKED, rain(3, 256, 22, 6, 246)),
        MandaRain3_256f("mandarain-3-256f", 6, level 5, Weak, ATTACKED, rain(3, 256, 32, 7, 248)),
        MandaRain4_128s("mandarain-4-128s", 7, level 1, Research, YOUNG, rain(4, 128, 11, 7, 101)),
        MandaRain4_128f("mandarain-4-128f", 8, level 1, Research, YOUNG, rain(4, 128, 16, 8, 110)),
        MandaRain4_192s("mandarain-4-192s", 9, level 3, Research, YOUNG, rain(4, 192, 16, 8, 181)),
        MandaRain4_192f("mandarain-4-192f", 10, level 3, Research, YOUNG, rain(4, 192, 24, 7, 184)),
        MandaRain4_256s("mandarain-4-256s", 11, level 5, Research, YOUNG, rain(4, 256, 22, 6, 240)),
        MandaRain4_256f("mandarain-4-256f", 12, level 5, Research, YOUNG, rain(4, 256, 32, 7, 248)),
    }
}
