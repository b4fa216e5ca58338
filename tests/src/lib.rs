//! What the cross-crate tests share. `docs/testing.md` has the commands.

pub mod rng;
pub mod sets;
