//! Why parameters, a protocol, a witness or a proof was refused.

use core::fmt;

use crate::protocol::Sizes;

/// Why parameters, a protocol, a witness or a proof was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The level is not 128, 192 or 256 bits, or the depth is not 1 to 16.
    Shape,
    /// The commitment's vectors have different depths.
    UnequalDepths,
    /// Under one choice of hidden leaves in 1,024 fits an opening.
    TooMuchGrinding,
    /// A part of the protocol is outside the limits of [`Sizes`].
    Sizes,
    /// The false-positive rate is not a probability, or is below the chance of a single challenge.
    FalsePositive,
    /// With this protocol's false positives, a forgery would cost less than the level.
    #[non_exhaustive]
    TooFewRepetitions {
        /// The fewest vectors of this depth that reach the level.
        needed: usize,
        /// The commitment's vectors.
        found: usize,
    },
    /// Not even 256 vectors of this depth reach the level with this false-positive rate.
    LevelOutOfReach,
    /// The witness is not as long as the protocol says.
    #[non_exhaustive]
    WitnessLength {
        /// The protocol's number of elements.
        expected: usize,
        /// The number that was given.
        found: usize,
    },
    /// The witness and its hints fail the protocol's check.
    Unsatisfied,
    /// The random number generator failed.
    Rng,
    /// The vector commitment does not keep its laws: its leaf commitments are too short, it refused
    /// an honest prover, or it gave an opening of another length than it declares.
    BrokenCommitment,
    /// The proof does not start with a format version that this release knows.
    UnknownVersion,
    /// The proof is not as long as those of this protocol are.
    #[non_exhaustive]
    ProofLength {
        /// The right length.
        expected: usize,
        /// The length that was given.
        found: usize,
    },
    /// The proof does not verify for this statement and context.
    InvalidProof,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Shape => f.write_str("the level must be 128, 192 or 256, and the depth 1 to 16"),
            Self::UnequalDepths => f.write_str("the commitment's vectors must have one depth"),
            Self::TooMuchGrinding => {
                f.write_str("proving would take too many tries; take a longer opening")
            }
            Self::Sizes => write!(
                f,
                "a part of the protocol is over {} bytes, or is empty and not the hints",
                Sizes::MAX_BYTES
            ),
            Self::FalsePositive => f.write_str(
                "the false-positive rate must lie between the chance of one challenge and 1",
            ),
            Self::TooFewRepetitions { needed, found } => {
                write!(f, "the commitment has {found} vectors, but this protocol needs {needed}")
            }
            Self::LevelOutOfReach => f.write_str(
                "no number of vectors reaches the level; lower the false-positive rate or deepen them",
            ),
            Self::WitnessLength { expected, found } => {
                write!(f, "the witness has {found} elements, but the protocol's has {expected}")
            }
            Self::Unsatisfied => f.write_str("the witness fails the protocol's check"),
            Self::Rng => f.write_str("the random number generator failed"),
            Self::BrokenCommitment => f.write_str("the vector commitment does not keep its laws"),
            Self::UnknownVersion => {
                f.write_str("this is not a proof, or it was made by a newer version of mpcith")
            }
            Self::ProofLength { expected, found } => {
                write!(f, "the proof has {found} bytes, but this protocol's have {expected}")
            }
            Self::InvalidProof => {
                f.write_str("the proof is not valid for this statement and context")
            }
        }
    }
}

impl core::error::Error for Error {}
