//! The points of a five-round scheme: for each D, the fewest repetitions that reach the level.

use mpcith::Scheme;
use mpcith::hypercube::{Cube, Figures};

use super::clock::{self, Model};
use super::point::Point;
use super::{Series, soundness};

const DIMENSIONS: std::ops::RangeInclusive<usize> = 2..=16;

/// The executions of the protocol, and the leaves.
fn work(cube: Cube) -> [f64; 2] {
    [cube.dimensions + 1, cube.leaves()].map(|each| (cube.repetitions * each) as f64)
}

/// `sets` are the registered ones of the series. MiRitH's differ in the rows of their challenge,
/// so each is tried at each D.
pub fn points(series: &Series, sets: &[Scheme]) -> Vec<Point> {
    let mut sets: Vec<_> = sets.iter().filter_map(|&set| Some((set, Figures::of(set)?))).collect();
    sets.sort_by_key(|(_, figures)| figures.cube().dimensions);
    let sample = |&(set, figures): &(Scheme, Figures)| {
        (work(figures.cube()), clock::measure(set, clock::least))
    };
    let samples: Vec<_> = sets.iter().take(2).map(sample).collect();
    let Some((&first, &last)) = samples.first().zip(samples.last()) else { return Vec::new() };
    let model = Model::fit(first, last);

    let mut points = Vec::new();
    for dimensions in DIMENSIONS.rev() {
        let candidates = sets.iter().filter_map(|&(set, figures)| {
            let secure = |&cube: &Cube| {
                soundness::hypercube(figures, cube) >= figures.security_bits() as f64
            };
            let cube = (1..=256).map(|tau| Cube::binary(dimensions, tau)).find(secure)?;
            Some((figures, cube, (cube == figures.cube()).then_some(set)))
        });
        let mut candidates: Vec<_> = candidates.collect();
        candidates
            .sort_by_key(|(figures, cube, set)| (figures.signature_len(*cube), set.is_none()));
        for (rank, (figures, cube, set)) in candidates.into_iter().enumerate() {
            if (rank > 0 && set.is_none()) || !series.args.allows_tau(cube.repetitions) {
                continue;
            }
            let (bytes, bits) = (figures.signature_len(cube), soundness::hypercube(figures, cube));
            let mut point =
                Point::new(series, cube.repetitions, bytes, bits, model.at(work(cube)), set);
            point.dimensions = Some(dimensions);
            if let Some(set) = set.filter(|_| series.args.measure) {
                point.set_measured(clock::measure(set, clock::least));
            }
            points.push(point);
        }
    }
    points
}
