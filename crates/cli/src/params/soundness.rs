//! The cost of the best known forgery, as log2 of its hash calls. Key recovery is another matter.

use mpcith::hypercube::{Cube, Figures};

/// A false claim leaves a polynomial of this degree in Δ, and each hash call hits one of its roots
/// with a chance of `degree / 2^λ`. Grinding changes nothing: a refused challenge is a wasted call.
pub fn vole(lambda: usize, degree: usize) -> f64 {
    lambda as f64 - (degree as f64).log2()
}

/// The attack of Kales and Zaverucha on five rounds.
pub fn hypercube(figures: Figures, cube: Cube) -> f64 {
    cube.forgery_cost(figures.false_positive()).log2()
}

/// MQOM v3, in calls of its cipher. A false claim holds at up to 2 of a repetition's 2^depth points,
/// and each choice of points costs 2^w calls.
pub fn mqom(tau: usize, depth: usize, w: usize) -> f64 {
    (tau * (depth - 1) + w) as f64
}

#[cfg(test)]
mod tests {
    use mpcith::Scheme;
    use mpcith::proof::study::Row;

    use super::*;
    use crate::params::fixed::Fixed;

    #[test]
    fn every_registered_set_costs_a_forger_its_level() {
        for scheme in Scheme::all().filter(|scheme| scheme.family() != "hybrid") {
            let level = 96.0 + 32.0 * f64::from(scheme.level());
            let (bits, degree) = match (Row::of(scheme), Figures::of(scheme)) {
                (Some(row), _) => {
                    let published = match scheme.family() {
                        "faest-v2" => 3.0,
                        "faest-v3" | "faest-d7" => 7.0,
                        _ => 2.0,
                    };
                    // The VOLE check misses a pair of vectors with a chance of 2^-(λ + 16).
                    assert!(row.tau * row.tau <= 1 << 16, "{scheme}");
                    (vole(row.lambda, row.degree), published)
                }
                (_, Some(figures)) => (hypercube(figures, figures.cube()), 1.0),
                _ => (Fixed::of(scheme).expect("every set has a formula").forgery_bits, 1.0),
            };
            assert!(bits >= level - f64::log2(degree), "{scheme}: {bits}");
        }
    }

    /// The formula has teeth: no five-round set could do with a repetition less.
    #[test]
    fn no_five_round_set_has_a_repetition_to_spare() {
        for (scheme, figures) in Scheme::all().filter_map(|s| Some((s, Figures::of(s)?))) {
            let cube = Cube { repetitions: figures.cube().repetitions - 1, ..figures.cube() };
            assert!(hypercube(figures, cube) < figures.security_bits() as f64, "{scheme}");
        }
    }
}
