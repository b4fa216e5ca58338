//! The points of the families that run only as they were submitted. Each is a registered set.

use mpcith::signature::{Keypair, Signer, Verifier};
use mpcith::{Scheme, hazmat, mqom_v3, sdith_v3};

use super::clock::{self, Times};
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

/// Grinding differs from one message to the next, so signing has its median.
fn measure(set: Scheme) -> Times {
    let key = hazmat::generate_key(set, |coins| coins.fill(1));
    let (signed, public) = (clock::runs(|n| key.sign(&n.to_le_bytes())), key.verifying_key());
    let verified = clock::runs(|_| public.verify(&[0; 4], &signed[0].1).expect("it is valid"));
    let mut times: Vec<_> = signed.iter().map(|run| run.0).collect();
    times.sort_by(f64::total_cmp);
    Times { sign: times[times.len() / 2], verify: clock::least(&verified) }
}

/// `sets` are the registered ones of the series. Their times are always measured.
pub fn points(series: &Series, sets: &[Scheme]) -> Vec<Point> {
    let point = |&set: &Scheme| {
        let fixed = Fixed::of(set).filter(|fixed| series.args.allows_tau(fixed.tau))?;
        let (bytes, times) = (set.signature_len(), measure(set));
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
