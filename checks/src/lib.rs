//! What the programs here share.
#![no_std]

extern crate alloc;

#[cfg(feature = "trace")]
#[allow(unsafe_code)]
#[path = "backend/replay.rs"]
pub mod replay;

use mpcith::Scheme;

/// The sets of `samples.txt`: cheap ones, which between them use every family, field and block
/// size. The quick forms of the scripts in `.ci` run these.
pub fn samples() -> impl Iterator<Item = Scheme> {
    let samples =
        include_str!("../samples.txt").lines().map(|name| name.parse::<Scheme>().unwrap());
    for family in Scheme::all().map(Scheme::family) {
        assert!(samples.clone().any(|set| set.family() == family), "{family} has no sample");
    }
    samples
}
