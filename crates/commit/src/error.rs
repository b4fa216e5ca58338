//! Why a commitment refuses.

use core::fmt;

/// Why a commitment cannot be built, opened or verified.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The sizes are outside the limits of [`Shape::new`](crate::Shape::new), or of the commitment.
    Shape,
    /// No opening is as short as the threshold, or none is as long.
    Threshold,
    /// The roots have another length than the commitment takes.
    RootsLength,
    /// The hidden leaves are not one of each vector, or they do not fit an opening.
    Hidden,
    /// The opening is malformed, or does not belong to the digest.
    Opening,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Shape => {
                "the seeds' length or the vectors' number or depth is outside the limits"
            }
            Self::Threshold => "no opening has as many nodes as the threshold",
            Self::RootsLength => "the roots have another length than the commitment takes",
            Self::Hidden => "these leaves cannot be hidden",
            Self::Opening => "the opening is not valid",
        })
    }
}

impl core::error::Error for Error {}
