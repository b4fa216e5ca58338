//! Hypercube MPC-in-the-Head ("The Return of the SDitH", ePrint 2022/1645), for `mpcith`.
//!
//! A witness is shared among N^D leaves. Along each of the D axes they add up to N *main parties*,
//! and only those run the MPC protocol. With D = 1 that is the flat N-party proof.
//!
//! The engine knows no scheme. A `Protocol` is what a party computes, a `Format` is how everything
//! is hashed, and a `Session` takes the two through the five rounds. A signature is those rounds
//! with the challenges drawn from the digests.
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
mod rounds;
#[doc(hidden)]
mod signature;

#[doc(hidden)]
pub use {
    cube::Cube,
    format::{Announced, Aux, Broadcasts, Conventions, Format, Leaf, Message},
    group::Group,
    labelled::{Label, Labelled, Tree},
    protocol::{Layout, Parties, Protocol, SecondPhase},
    rounds::{AfterRound1, AfterRound3, Refused, Replay, Response, Session},
    signature::{Pending, Proof},
};
