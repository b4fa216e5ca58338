//! One row of the result.

use mpcith::Scheme;
use serde::Serialize;

use super::Series;
use super::catalogue::{self, Trees};
use super::clock::Times;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Timing {
    Estimated,
    Measured,
}

/// `docs/reference/params.md` describes the fields. Those of the other engine are `None`.
#[derive(Clone, Debug, Serialize)]
pub struct Point {
    pub statement: String,
    pub commitment: Trees,
    pub level: u8,
    pub tau: usize,
    pub dimensions: Option<usize>,
    pub w: Option<usize>,
    pub t_open: Option<usize>,
    pub signature_bytes: usize,
    pub proof_bytes: Option<usize>,
    pub forgery_bits: f64,
    pub expected_tries: f64,
    pub sign_us: f64,
    pub verify_us: f64,
    pub timing: Timing,
    pub pareto: bool,
    pub scheme: Option<&'static str>,
}

pub const HEADING: [&str; 14] = [
    "statement",
    "commitment",
    "tau",
    "D",
    "w",
    "T_open",
    "bytes",
    "forgery",
    "tries",
    "sign ms",
    "verify ms",
    "timing",
    "front",
    "scheme",
];

impl Point {
    /// A point with estimated times, no grinding, and nothing particular to an engine.
    pub(super) fn new(
        series: &Series,
        tau: usize,
        signature_bytes: usize,
        forgery_bits: f64,
        times: Times,
        scheme: Option<Scheme>,
    ) -> Self {
        Self {
            statement: series.statement.clone(),
            commitment: series.trees,
            level: series.args.level,
            tau,
            dimensions: None,
            w: None,
            t_open: None,
            signature_bytes,
            proof_bytes: None,
            forgery_bits,
            expected_tries: 1.0,
            sign_us: times.sign,
            verify_us: times.verify,
            timing: Timing::Estimated,
            pareto: false,
            scheme: scheme.map(Scheme::name),
        }
    }

    pub fn set_measured(&mut self, times: Times) {
        (self.sign_us, self.verify_us, self.timing) = (times.sign, times.verify, Timing::Measured);
    }

    pub fn row(&self) -> [String; HEADING.len()] {
        let number = |value: Option<usize>| value.map_or("-".into(), |value| value.to_string());
        [
            self.statement.clone(),
            catalogue::name(self.commitment),
            self.tau.to_string(),
            number(self.dimensions),
            number(self.w),
            number(self.t_open),
            self.signature_bytes.to_string(),
            format!("{:.1}", self.forgery_bits),
            format!("{:.0}", self.expected_tries),
            format!("{:.3}", self.sign_us / 1e3),
            format!("{:.3}", self.verify_us / 1e3),
            if self.timing == Timing::Measured { "measured" } else { "estimated" }.into(),
            if self.pareto { "*" } else { "" }.into(),
            self.scheme.unwrap_or_default().into(),
        ]
    }
}

/// Marks each point unless another is as short and signs as fast, and is better in one of the two.
pub fn mark_pareto_front(points: &mut [Point]) {
    let mut order: Vec<_> = points.iter_mut().collect();
    order.sort_by(|a, b| {
        a.signature_bytes.cmp(&b.signature_bytes).then(a.sign_us.total_cmp(&b.sign_us))
    });
    let mut best = (0, f64::INFINITY);
    for point in order {
        let own = (point.signature_bytes, point.sign_us);
        point.pareto = own.1 < best.1 || own == best;
        if point.pareto {
            best = own;
        }
    }
}
