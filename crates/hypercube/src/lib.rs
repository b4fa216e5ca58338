#![doc = include_str!("../README.md")]
#![no_std]

extern crate alloc;

// The public layer: a protocol for one party, and its proofs.
mod adapter;
mod error;
mod packing;
mod proof_system;
mod protocol;
mod security;

pub use error::Error;
pub use proof_system::ProofSystem;
pub use protocol::{Protocol, Share, Sizes};
pub use security::shape_for;

// The engine, which knows no scheme. A `LaneProtocol` is what the parties compute, a `Format` is how
// leaves are expanded and hashed, and a `Session` offers the prover's and the verifier's steps over
// the two. The digests and challenges between those steps are the caller's, so that a scheme's sign
// and verify follow its own text.
//
// The paper's Algorithm 1, the five rounds, is `rounds`; steps 6 to 9 of its round 1 are
// `aggregate`; and Algorithms 2 and 3, on the main parties, are `execute`.
mod aggregate;
#[doc(hidden)]
mod cube;
mod execute;
#[doc(hidden)]
mod format;
#[doc(hidden)]
mod group;
#[doc(hidden)]
mod labelled;
#[doc(hidden)]
mod lanes;
#[doc(hidden)]
mod response;
#[doc(hidden)]
mod rounds;
#[doc(hidden)]
mod session;
#[doc(hidden)]
mod values;

#[doc(hidden)]
pub use {
    cube::Cube,
    format::{Announced, Aux, Broadcasts, Conventions, Format, LastLeaves, LeafAddress},
    group::Group,
    labelled::{Label, Labelled},
    lanes::{LaneProtocol, Parties, SecondPhase, Shares, Sharing},
    response::{Refused, Response, ResponseLens},
    rounds::{AfterRound1, AfterRound3, Replay},
    session::Session,
    values::{ChallengeSeed, Challenges, Commitments, FirstDigest, Records, SecondDigest, Witness},
};
