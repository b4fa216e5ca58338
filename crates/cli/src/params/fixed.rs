//! The points of the families that run only as they were submitted. Each is a registered set.

use mpcith::{Scheme, mqom_v3, sdith_v3};

use super::clock;
use super::point::Point;
use super::{Series, soundness};

/// What a point says of such a set.
pub struct Fixed {
    tau: usize,
    depth: usize,
    w: usize,
    pub t_open: Option<usize>,
    pub forgery_bits: f64,
    /// Its expected tries, which take a while to sample.
    tries: Box<dyn Fn() -> f64>,
}

impl Fixed {
    pub fn of(set: Scheme) -> Option<Self> {
        if let Some(figures) = sdith_v3::Figures::of(set) {
            let sdith_v3::Figures { tau, depth, w, t_open, .. } = figures;
            let (forgery_bits, tries) = (figures.forgery_bits(), Box::new(move || figures.tries()));
            return Some(Self { tau, depth, w, t_open: Some(t_open), forgery_bits, tries });
        }
        let figures @ mqom_v3::Figures { tau, depth, w, t_open, .. } = mqom_v3::Figures::of(set)?;
        let forgery_bits = soundness::mqom(tau, depth, w);
        Some(Self { tau, depth, w, t_open, forgery_bits, tries: Box::new(move || figures.tries()) })
    }
}

/// `sets` are the registered ones of the series. Their times are always measured.
pub fn points(series: &Series, sets: &[Scheme]) -> Vec<Point> {
    let point = |&set: &Scheme| {
        let fixed = Fixed::of(set).filter(|fixed| series.args.allows_tau(fixed.tau))?;
        // Grinding differs from one message to the next.
        let (bytes, times) = (set.signature_len(), clock::measure(set, clock::median));
        let mut point = Point {
            dimensions: Some(fixed.depth),
            w: Some(fixed.w),
            t_open: fixed.t_open,
            expected_tries: (fixed.tries)(),
            ..Point::new(series, fixed.tau, bytes, fixed.forgery_bits, times, Some(set))
        };
        point.set_measured(times);
        Some(point)
    };
    sets.iter().filter_map(point).collect()
}
