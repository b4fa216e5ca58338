//! How many repetitions a protocol needs.

use mpcith_commit::Shape;
use mpcith_field::FiniteField;

use crate::cube::{Cube, power};
use crate::error::Error;

/// The shape with the fewest vectors of `2^depth` leaves at which a forgery costs `2^level` hash
/// calls, for a protocol with this [false-positive rate](crate::Protocol::false_positive).
///
/// Each vector is one repetition. The cost is that of the best known forgery, by Kales and
/// Zaverucha: grind the first challenge until some repetitions are false positives, and then the
/// second to hide the right leaves in the rest. So `level / depth` repetitions are too few.
///
/// ```
/// use mpcith_hypercube::shape_for;
///
/// assert_eq!(shape_for(128, 8, 2_f64.powi(-78))?.vectors(), 17);
/// assert_eq!(shape_for(128, 8, 2_f64.powi(-16))?.vectors(), 25);
/// # Ok::<(), mpcith_hypercube::Error>(())
/// ```
///
/// # Errors
/// Unless `level` is 128, 192 or 256, `depth` is 1 to 16, the rate is from 0 to 1, and 256 vectors
/// are enough.
pub fn shape_for(level: usize, depth: usize, false_positive: f64) -> Result<Shape, Error> {
    if !level.is_multiple_of(8) || Shape::new(level / 8, 1, depth).is_err() {
        return Err(Error::Shape);
    }
    check_rate(0.0, false_positive)?;
    let mut cubes = (1..=Shape::MAX_VECTORS).map(|repetitions| Cube::binary(depth, repetitions));
    let cube = cubes.find(|&cube| reaches(cube, level, false_positive));
    Ok(cube.ok_or(Error::LevelOutOfReach)?.shape(level / 8))
}

/// Checks that `cube` reaches `level` for a protocol whose challenge has `challenge_len` elements.
pub(crate) fn check_level<F: FiniteField>(
    cube: Cube,
    level: usize,
    challenge_len: usize,
    false_positive: f64,
) -> Result<(), Error> {
    // A cheat can choose hints that suit one challenge. The margin allows for the caller's rounding.
    let one_challenge =
        power(1.0 / f64::from(F::CHARACTERISTIC), F::DEGREE as usize * challenge_len);
    check_rate(0.99 * one_challenge, false_positive)?;
    if reaches(cube, level, false_positive) {
        return Ok(());
    }
    let needed = shape_for(level, cube.depth(), false_positive)?.vectors();
    Err(Error::TooFewRepetitions { needed, found: cube.repetitions })
}

fn check_rate(least: f64, false_positive: f64) -> Result<(), Error> {
    if (least..=1.0).contains(&false_positive) { Ok(()) } else { Err(Error::FalsePositive) }
}

fn reaches(cube: Cube, level: usize, false_positive: f64) -> bool {
    cube.forgery_cost(false_positive) >= power(2.0, level)
}
