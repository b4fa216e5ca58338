//! The limits of a statement, and why parameters, a statement, a witness or a proof was refused.

use core::fmt;

/// The highest degree of a constraint. A forger gains a factor of the degree, so at most 4 bits.
pub const MAX_DEGREE: usize = 16;

/// The longest witness in bytes.
pub const MAX_WITNESS_LEN: usize = 1 << 16;

/// The most constraints, counting each value that must be zero. Up to here, the chance that their
/// hash hides one that fails stays at 2^-λ.
pub const MAX_CONSTRAINTS: usize = 1 << 24;

/// Why parameters, a statement, a witness or a proof was refused.
///
/// ```
/// use mpcith_commit::{Ggm, Shape};
/// use mpcith_voleith::{Error, ProofSystem};
///
/// let error = ProofSystem::new(Ggm::new(Shape::new(32, 11, 121)?)).unwrap_err();
/// assert!(matches!(error, Error::UnderLevel { reached: 145, asked: 256, .. }));
/// # Ok::<(), mpcith_commit::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The vectors and the grinding bits do not reach the security level.
    #[non_exhaustive]
    UnderLevel {
        /// The most bits that these vectors and grinding bits give.
        reached: usize,
        /// The bits of the level.
        asked: usize,
    },
    /// There are over λ/2 vectors.
    TooManyVectors,
    /// The opening has room for over 2λ nodes, far more than any needs.
    OpeningTooLong,
    /// The prover would expect over 2^24 tries, or under one opening in 1,024 would fit.
    TooMuchGrinding,
    /// The statement's witness is empty, or longer than [`MAX_WITNESS_LEN`].
    #[non_exhaustive]
    WitnessLimit {
        /// Its length in bytes.
        len: usize,
    },
    /// A constraint's degree is over [`MAX_DEGREE`].
    #[non_exhaustive]
    DegreeLimit {
        /// The highest degree in the statement.
        degree: usize,
    },
    /// There are over [`MAX_CONSTRAINTS`] constraints.
    #[non_exhaustive]
    ConstraintLimit {
        /// How many there are.
        count: usize,
    },
    /// No constraint involves the witness.
    NothingToProve,
    /// The witness is not as long as the statement says.
    #[non_exhaustive]
    WitnessLength {
        /// The statement's length.
        expected: usize,
        /// The length that was given.
        found: usize,
    },
    /// The witness fails a constraint. Which one fails first says something about the witness, so
    /// keep this error from whoever must not learn that.
    #[non_exhaustive]
    Unsatisfied {
        /// The name that was given to [`Constraints::require_zero`](crate::Constraints::require_zero).
        name: &'static str,
        /// The place of the first non-zero value in that list.
        index: usize,
    },
    /// The random number generator failed.
    Rng,
    /// The proof does not start with a format version that this release knows.
    UnknownVersion,
    /// The proof was made with other parameters.
    OtherParameters,
    /// The proof is not as long as those of this statement are.
    #[non_exhaustive]
    ProofLength {
        /// The right length.
        expected: usize,
        /// The length that was given.
        found: usize,
    },
    /// The proof does not verify for this statement and context.
    InvalidProof,
    /// The statement did not do the same each time it was called: its witness length, or an
    /// operation or a constant behind one of its constraints, was another.
    StatementChanged,
    /// The depths of the vectors add up to more than λ, the bits of a seed.
    OverLevel,
    /// The vector commitment does not keep its laws: its leaf commitments are too short, it refused
    /// an honest prover, or it gave an opening of another length than it declares.
    BrokenCommitment,
}

impl Error {
    #[doc(hidden)]
    pub fn check_level(reached: usize, asked: usize) -> Result<(), Self> {
        if reached < asked { Err(Self::UnderLevel { reached, asked }) } else { Ok(()) }
    }

    #[doc(hidden)]
    pub fn check_proof_len(expected: usize, proof: &[u8]) -> Result<(), Self> {
        let found = proof.len();
        if found == expected { Ok(()) } else { Err(Self::ProofLength { expected, found }) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::UnderLevel { reached, asked } => {
                write!(f, "the parameters reach only {reached} of {asked} bits; take more vectors")
            }
            Self::TooManyVectors => {
                f.write_str("there are more vectors than half the level's bits")
            }
            Self::OpeningTooLong => {
                f.write_str("the opening has room for more nodes than twice the level's bits")
            }
            Self::TooMuchGrinding => f.write_str(
                "proving would take too many tries; take fewer grinding bits or a longer opening",
            ),
            Self::WitnessLimit { len } => {
                write!(f, "the witness has {len} bytes, but must have 1 to {MAX_WITNESS_LEN}")
            }
            Self::DegreeLimit { degree } => write!(
                f,
                "a constraint has degree {degree}, over {MAX_DEGREE}; put a middle value in the witness"
            ),
            Self::ConstraintLimit { count } => {
                write!(f, "the statement has {count} constraints, over {MAX_CONSTRAINTS}")
            }
            Self::NothingToProve => f.write_str("no constraint involves the witness"),
            Self::WitnessLength { expected, found } => {
                write!(f, "the witness has {found} bytes, but the statement's has {expected}")
            }
            Self::Unsatisfied { name, index } => {
                write!(f, "the witness fails the constraint {name:?} at index {index}")
            }
            Self::Rng => f.write_str("the random number generator failed"),
            Self::UnknownVersion => {
                f.write_str("this is not a proof, or it was made by a newer version of mpcith")
            }
            Self::OtherParameters => f.write_str("the proof was made with other parameters"),
            Self::ProofLength { expected, found } => {
                write!(f, "the proof has {found} bytes, but this statement's have {expected}")
            }
            Self::InvalidProof => {
                f.write_str("the proof is not valid for this statement and context")
            }
            Self::StatementChanged => f.write_str(
                "the statement changed between two of its runs; it must do the same each time",
            ),
            Self::OverLevel => {
                f.write_str("the vectors' depths add up to more bits than a seed has")
            }
            Self::BrokenCommitment => f.write_str("the vector commitment does not keep its laws"),
        }
    }
}

impl core::error::Error for Error {}
