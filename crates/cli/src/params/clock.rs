//! Timing, in microseconds.

use std::hint::black_box;
use std::ops::{Add, Mul};
use std::time::{Duration, Instant};

use mpcith::signature::{Keypair, Signer, Verifier};
use mpcith::{AnySignature, Scheme, hazmat};

/// The times of one point.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Times {
    pub sign: f64,
    pub verify: f64,
}

impl Add for Times {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { sign: self.sign + other.sign, verify: self.verify + other.verify }
    }
}

impl Mul<f64> for Times {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self { sign: self.sign * factor, verify: self.verify * factor }
    }
}

/// Runs `work` with the numbers from 0 on, three times and then for up to 30 ms in all, and gives
/// each time with its result.
pub fn runs<T>(mut work: impl FnMut(u32) -> T) -> Vec<(f64, T)> {
    let (start, mut runs) = (Instant::now(), Vec::new());
    while runs.len() < 3 || start.elapsed() < Duration::from_millis(30) {
        let before = Instant::now();
        let result = black_box(work(runs.len() as u32));
        runs.push((before.elapsed().as_secs_f64() * 1e6, result));
    }
    runs
}

/// The time of the least disturbed run.
pub fn least<T>(runs: &[(f64, T)]) -> f64 {
    runs.iter().map(|run| run.0).fold(f64::INFINITY, f64::min)
}

pub fn median<T>(runs: &[(f64, T)]) -> f64 {
    let mut times: Vec<_> = runs.iter().map(|run| run.0).collect();
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// The times of a registered set. `pick` takes that of signing from runs on different messages.
pub fn measure(set: Scheme, pick: fn(&[(f64, AnySignature)]) -> f64) -> Times {
    let key = hazmat::generate_key(set, |coins| coins.fill(1));
    let (signed, public) = (runs(|n| key.sign(&n.to_le_bytes())), key.verifying_key());
    let verified = runs(|_| public.verify(&[0; 4], &signed[0].1).expect("it is valid"));
    Times { sign: pick(&signed), verify: least(&verified) }
}

/// Time as `fixed · x + leaf · y`, where `y` counts leaves and `x` whatever else costs time.
#[derive(Debug, PartialEq)]
pub struct Model {
    fixed: Times,
    leaf: Times,
}

impl Model {
    /// Goes through two measurements at `[x, y]`, the one with the larger trees last. Where they do
    /// not give two positive costs, all of the second is put down to its leaves.
    pub fn fit(([x0, y0], t0): ([f64; 2], Times), ([x1, y1], t1): ([f64; 2], Times)) -> Self {
        let solve = |t0: f64, t1: f64| {
            let costs = [t0 * y1 - t1 * y0, t1 * x0 - t0 * x1].map(|n| n / (x0 * y1 - x1 * y0));
            if costs.iter().all(|cost| cost.is_finite() && *cost > 0.0) {
                costs
            } else {
                [0.0, t1 / y1]
            }
        };
        let (sign, verify) = (solve(t0.sign, t1.sign), solve(t0.verify, t1.verify));
        let [fixed, leaf] = [0, 1].map(|i| Times { sign: sign[i], verify: verify[i] });
        Self { fixed, leaf }
    }

    pub fn at(&self, [x, y]: [f64; 2]) -> Times {
        self.fixed * x + self.leaf * y
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_model_goes_through_its_measurements_and_has_no_negative_cost() {
        let large = ([2.0, 100.0], Times { sign: 220.0, verify: 100.0 });
        let model = Model::fit(([1.0, 10.0], Times { sign: 30.0, verify: 5.0 }), large);
        assert_eq!(model.at([3.0, 50.0]), Times { sign: 130.0, verify: 50.0 });
        assert_eq!(Model::fit(large, large).at([9.0, 50.0]).verify, 50.0);
    }
}
