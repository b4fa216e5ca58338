//! What the cross-crate tests share. `docs/testing.md` has the commands.

pub mod model;
pub mod pinned;
pub mod rng;
pub mod sets;
pub mod trace;
pub mod vectors;

/// The README's library example.
#[cfg(all(doctest, feature = "faest-v2"))]
#[doc = include_str!("../../README.md")]
struct Readme;

/// The programs of the library's guide.
#[cfg(all(doctest, feature = "faest-v2"))]
#[doc = include_str!("../../docs/library.md")]
struct Guide;
