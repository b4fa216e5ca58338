//! The registry of parameter sets.

use crate::algorithm::{Algorithm, OidArc, SignedMessage};

pub(crate) struct Entry {
    pub name: &'static str,
    pub family: &'static str,
    pub level: u8,
    pub status: Status,
    pub assumption: &'static str,
    pub caveat: Option<&'static str>,
    pub oid: (OidArc, u8),
    pub precomputes: bool,
    pub signed_message: SignedMessage,
    pub algorithm: &'static dyn Algorithm,
}

/// A parameter set chosen at run time.
#[derive(Clone, Copy)]
pub struct Scheme {
    pub(crate) entry: &'static Entry,
    pub(crate) backend: Option<crate::Backend>,
}

impl Scheme {
    /// Every scheme that this build holds.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        crate::families::REGISTRY.iter().copied().flatten().copied()
    }
}

/// How far a scheme has come, and so how far to trust it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// In NIST's standardisation process.
    Candidate,
    /// An earlier or dropped submission to NIST.
    Superseded,
    /// From a paper, with no standard in view.
    Research,
    /// Attacked, or estimated at over 5 bits under its level.
    Weak,
}

pub trait Sealed: 'static + Send + Sync {}

/// A parameter set chosen at compile time.
pub trait ParameterSet: Sealed {
    /// The same set as a value.
    const SCHEME: Scheme;
}

/// Sets that can do most of the work of signing before the message is known.
pub trait Precomputable: Sealed {}
