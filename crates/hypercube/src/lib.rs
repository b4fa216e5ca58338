//! Hypercube MPC-in-the-Head ("The Return of the SDitH", ePrint 2022/1645), for `mpcith`.
//!
//! A witness is shared among N^D leaves. Along each of the D axes they add up to N *main parties*,
//! and only those run the MPC protocol. With D = 1 that is the flat N-party proof.
//!
//! The engine knows no scheme. A `Protocol` is what a party computes, a `Format` is how leaves are
//! expanded and hashed, and a `Session` offers the prover's and the verifier's steps over the two.
//! The digests and challenges between those steps are the caller's, so that a scheme's sign and
//! verify follow its own text. The leaves come from any `VectorCommitment`, through that trait alone.
//!
//! | The paper's | Here |
//! |---|---|
//! | Algorithm 1, the five rounds | `rounds` |
//! | its round 1, steps 6 to 9 | `aggregate` |
//! | Algorithms 2 and 3, on the main parties | `execute`, around a `Protocol` |
//!
//! This crate serves its siblings and has no stable interface.
#![no_std]

extern crate alloc;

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
mod protocol;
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
    protocol::{Parties, Protocol, SecondPhase, Sharing},
    response::{Refused, Response, ResponseLens},
    rounds::{AfterRound1, AfterRound3, Replay},
    session::Session,
    values::{ChallengeSeed, Challenges, Commitments, FirstDigest, Records, SecondDigest, Witness},
};
