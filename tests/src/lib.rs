//! What the cross-crate tests share. `docs/testing.md` has the commands.

pub mod model;
pub mod pinned;
pub mod rng;
pub mod sets;
