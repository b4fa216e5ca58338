//! The points of a VOLE-in-the-Head proof: τ, the grinding bits and the opening's threshold.

use mpcith::Scheme;
use mpcith::proof::Parameters;
use mpcith::proof::study::{self, Row, Workload};

use super::catalogue::Trees;
use super::clock::{self, Model, Times};
use super::point::Point;
use super::{Series, distinct, soundness};

const GRINDING_BITS: [usize; 8] = [0, 2, 4, 6, 8, 10, 12, 14];
/// Thresholds are considered from the first that this share of openings fits, up to the first that
/// nearly all fit.
const SHARES: [f64; 2] = [1.0 / 256.0, 0.99];
/// For each τ, the shortest point is listed among those that sign within this factor of its fastest.
const PATIENCE: f64 = 1.15;

/// The library's check of a point. `t_open` is for the interleaved tree; none means any opening.
fn parameters(series: &Series, tau: usize, w: usize, t_open: Option<usize>) -> Option<Parameters> {
    let level = series.args.security();
    let parameters = match series.trees {
        Trees::Ggm => Parameters::ggm(level, tau, w),
        Trees::HalfTree => Parameters::half_tree(level, tau, w),
        Trees::Bavc => Parameters::bavc(level, tau, w, t_open.unwrap_or(2 * level.bits())),
    };
    Some(parameters.ok()?.with_backend(series.backend))
}

/// The tries of a signature, from its counter.
fn tries(signature: &[u8]) -> f64 {
    f64::from(u32::from_le_bytes(*signature.last_chunk().expect("it has a counter"))) + 1.0
}

/// Times the message whose tries are nearest to `wanted` among a few, and gives its tries too. The
/// same work is repeated, so that other processes do not count.
fn measure(workload: &Workload, parameters: &Parameters, wanted: f64) -> (Times, f64) {
    let candidates = (0..).zip(clock::runs(|message| workload.sign(parameters, message)));
    let (message, (_, signature)) = candidates
        .min_by_key(|(_, (_, signature))| (tries(signature) - wanted).abs() as u64)
        .expect("there are three runs");
    let sign = clock::least(&clock::runs(|_| workload.sign(parameters, message)));
    let verified = clock::runs(|_| assert!(workload.verify(parameters, message, &signature)));
    (Times { sign, verify: clock::least(&verified) }, tries(&signature))
}

/// What a series' times are estimated from.
struct Costs {
    /// Of a signature that takes one try.
    model: Model,
    /// Of each further hash of a counter.
    per_try: f64,
    /// Of counting the nodes of an opening, for each vector.
    per_count: f64,
}

impl Costs {
    fn work(parameters: &Parameters) -> [f64; 2] {
        [1.0, study::leaves(parameters) as f64]
    }

    /// The time of so many more tries. Those with their zero bits have their nodes counted.
    fn grinding(&self, tau: usize, w: usize, tries: f64) -> Times {
        let each = self.per_try + self.per_count * tau as f64 / f64::from(1 << w);
        Times { sign: tries * each, verify: 0.0 }
    }

    fn measure(series: &Series, workload: &Workload) -> Self {
        let tau = |depth| series.args.security().bits() / depth;
        let at =
            |depth, w| parameters(series, tau(depth), w, None).expect("it is within the limits");
        let [small, large] =
            [at(6, 0), at(9, 0)].map(|p| (Self::work(&p), measure(workload, &p, 1.0).0));

        // With a tiny statement and small trees, nearly all of the time is grinding.
        let (tiny, grinding) =
            (Workload::stand_in(1, 2).expect("it is within the caps"), at(4, 16));
        let signed = clock::runs(|message| tiny.sign(&grinding, message));
        let per_try = signed.iter().map(|(time, signature)| time / tries(signature));

        let mut per_count = 0.0;
        if series.trees == Trees::Bavc {
            let counted = clock::runs(|_| study::fitting_shares(&at(8, 0)));
            per_count = clock::least(&counted) / (study::SAMPLES * tau(8)) as f64;
        }
        Self {
            model: Model::fit(small, large),
            per_try: per_try.fold(f64::INFINITY, f64::min),
            per_count,
        }
    }
}

/// Makes the points of one series.
struct Explorer<'a> {
    series: &'a Series<'a>,
    workload: &'a Workload,
    costs: Costs,
    registered: Vec<(Scheme, Row)>,
}

impl Explorer<'_> {
    /// `share` of the openings fit `t_open`.
    fn point(&self, tau: usize, w: usize, t_open: Option<usize>, share: f64) -> Option<Point> {
        let Self { series, workload, costs, .. } = self;
        let parameters = parameters(series, tau, w, t_open)?;
        let (bytes, tries) = (workload.signature_len(&parameters), f64::from(1 << w) / share);
        let times = costs.model.at(Costs::work(&parameters)) + costs.grinding(tau, w, tries - 1.0);
        // FAEST v2 has longer leaf commitments and v3 other masks, so their sets are not such points.
        let same = |(set, row): &&(Scheme, Row)| {
            (row.tau, row.w, row.t_open, set.signature_len()) == (tau, w, t_open, bytes)
        };
        let set = self.registered.iter().find(same).map(|(set, _)| *set);
        let bits = soundness::vole(series.args.security().bits(), workload.degree());
        Some(Point {
            w: Some(w),
            t_open,
            proof_bytes: Some(workload.proof_len(&parameters)),
            expected_tries: tries,
            ..Point::new(series, tau, bytes, bits, times, set)
        })
    }

    /// A point for each threshold.
    fn thresholds(&self, tau: usize, w: usize) -> Vec<Point> {
        let Some(roomy) = parameters(self.series, tau, w, None) else { return Vec::new() };
        if self.series.trees != Trees::Bavc {
            return self.point(tau, w, None, 1.0).into_iter().collect();
        }
        let shares = study::fitting_shares(&roomy);
        let [first, last] = SHARES.map(|least| shares.partition_point(|&share| share < least));
        let registered = self.registered.iter().filter(|(_, row)| (row.tau, row.w) == (tau, w));
        let thresholds: Vec<_> =
            (first..=last).chain(registered.filter_map(|set| set.1.t_open)).collect();
        let point =
            |t_open| self.point(tau, w, Some(t_open), shares.get(t_open).map_or(1.0, |s| *s));
        distinct(&thresholds, &[]).into_iter().filter_map(point).collect()
    }

    fn grinding_bits(&self, tau: usize) -> Vec<usize> {
        let args = self.series.args;
        if args.as_published && self.series.trees != Trees::Bavc {
            return vec![0];
        }
        let registered = self.registered.iter().filter(|(_, row)| row.tau == tau);
        distinct(
            &args.w,
            &registered.map(|(_, row)| row.w).chain(GRINDING_BITS).collect::<Vec<_>>(),
        )
    }
}

/// Keeps the registered points and the best one.
fn select(points: &mut Vec<Point>) {
    let fastest = points.iter().map(|point| point.sign_us).fold(f64::INFINITY, f64::min);
    points.sort_by(|a, b| {
        a.signature_bytes.cmp(&b.signature_bytes).then(a.sign_us.total_cmp(&b.sign_us))
    });
    let mut found = false;
    points.retain(|point| {
        let best = point.sign_us <= PATIENCE * fastest && !std::mem::replace(&mut found, true);
        best || point.scheme.is_some()
    });
}

/// `sets` are the registered ones of the series.
pub fn points(series: &Series, workload: &Workload, sets: &[Scheme]) -> Vec<Point> {
    let (args, lambda) = (series.args, series.args.security().bits());
    let registered = sets.iter().filter_map(|&set| Some((set, Row::of(set)?))).collect();
    let explorer =
        Explorer { series, workload, costs: Costs::measure(series, workload), registered };

    let mut points = Vec::new();
    // Trees of depth 16 down to about 6, below which proofs grow and get no faster.
    for tau in distinct(&args.tau, &Vec::from_iter(lambda / 16..=lambda / 6)) {
        let each =
            explorer.grinding_bits(tau).into_iter().flat_map(|w| explorer.thresholds(tau, w));
        let mut considered = each.collect();
        if !args.all {
            select(&mut considered);
        }
        points.extend(considered);
    }
    for point in points.iter_mut().filter(|_| args.measure) {
        let (tau, w) = (point.tau, point.w.expect("it is one of these"));
        let parameters = parameters(series, tau, w, point.t_open).expect("it was checked");
        let (times, tries) = measure(workload, &parameters, point.expected_tries);
        // On a busy machine a try may have been priced too high to be taken off in full.
        let missing = explorer.costs.grinding(tau, w, point.expected_tries - tries).sign;
        point.set_measured(Times { sign: times.sign + missing.max(-times.sign / 2.0), ..times });
    }
    points
}
