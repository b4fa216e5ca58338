//! The limits of a circuit, and why a circuit, its values or a proof was refused.

use core::fmt;

use crate::MAX_DEGREE;

/// The longest witness in bytes: the secret inputs, and the bits that the builder commits to.
pub const MAX_WITNESS_LEN: usize = 1 << 24;

/// The most constraints, counting those that the builder adds. Up to here, the chance that their
/// hash hides one that fails stays under 1.07 · 2^-λ.
pub const MAX_CONSTRAINTS: usize = 1 << 30;

/// Why a circuit, its values or a proof was refused. None holds a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The witness would be longer than [`MAX_WITNESS_LEN`].
    WitnessLimit,
    /// There would be over [`MAX_CONSTRAINTS`] constraints.
    ConstraintLimit,
    /// There would be 2^32 wires or more, or as many bits of public inputs and outputs.
    WireLimit,
    /// A degree over [`MAX_DEGREE`] was asked for.
    DegreeLimit,
    /// A wire was used with a builder, or with the wires of a builder, that did not make it.
    ForeignWire,
    /// A constant or a proof system has another field than the circuit.
    OtherField,
    /// The number of values of one kind is not the circuit's.
    #[non_exhaustive]
    ValueCount {
        /// Which list is at fault.
        kind: ValueKind,
        /// The circuit's number.
        expected: usize,
        /// The number that was given.
        found: usize,
    },
    /// A value has other than `⌈bits/8⌉` bytes, or a bit set past its width.
    #[non_exhaustive]
    ValueWidth {
        /// Which list is at fault.
        kind: ValueKind,
        /// The value's place in that list.
        index: usize,
        /// The width that the circuit gives it.
        bits: usize,
    },
    /// The inputs fail a requirement. Which one fails first says something about the secrets, so keep
    /// this error from whoever must not learn that.
    #[non_exhaustive]
    Unsatisfied {
        /// The name that the requirement was given.
        name: &'static str,
    },
    /// The proof is not valid, or the generator or the commitment failed.
    Proof(crate::Error),
}

/// The three lists of values that a circuit has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind {
    /// Inputs that the verifier knows.
    Public,
    /// Inputs that only the prover knows.
    Secret,
    /// Results, which the verifier knows.
    Output,
}

impl fmt::Display for ValueKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Public => "public input",
            Self::Secret => "secret input",
            Self::Output => "output",
        })
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::WitnessLimit => f.write_str("the circuit needs over 16 MiB of witness"),
            Self::ConstraintLimit => f.write_str("the circuit has over 2^30 constraints"),
            Self::WireLimit => f.write_str("the circuit has 2^32 wires or more"),
            Self::DegreeLimit => write!(f, "a circuit's degree is at most {MAX_DEGREE}"),
            Self::ForeignWire => f.write_str("a wire of another builder was used"),
            Self::OtherField => f.write_str("the circuit was built for another security level"),
            Self::ValueCount { kind, expected, found } => {
                write!(f, "the number of {kind}s is {found}, but the circuit has {expected}")
            }
            Self::ValueWidth { kind, index, bits } => write!(
                f,
                "{kind} {index} must be {bits} bits in {} bytes, with any bits left over zero",
                bits.div_ceil(8)
            ),
            Self::Unsatisfied { name } => write!(f, "the inputs fail the requirement {name:?}"),
            Self::Proof(error) => error.fmt(f),
        }
    }
}

impl From<crate::Error> for Error {
    fn from(error: crate::Error) -> Self {
        Self::Proof(error)
    }
}

impl core::error::Error for Error {}
