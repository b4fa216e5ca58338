//! The VOLE-in-the-Head engine of `mpcith`.
//!
//! The prover commits to seeds and folds them into a VOLE correlation (`vole`), shows that the
//! correlation is consistent (`consistency`), commits to a witness with it, and proves a
//! [`Statement`] by QuickSilver (`quicksilver`). A `transcript` says what is hashed into each
//! challenge. The last challenge (`grinding`) says which seeds stay hidden.
//!
//! Use it through `mpcith::proof`. What is hidden here serves that crate and may change.
#![no_std]

extern crate alloc;
#[cfg(feature = "parallel")]
extern crate std;

mod check;
mod consistency;
mod describe;
mod engine;
mod grinding;
#[cfg(feature = "parallel")]
mod parallel;
mod prover;
mod quicksilver;
#[cfg(test)]
mod soundness;
mod statement;
mod threads;
mod transcript;
mod values;
mod verifier;
mod vole;
mod zk_hash;

#[doc(hidden)]
pub use check::{Unsatisfied, check};
#[doc(hidden)]
pub use consistency::CrtTables;
#[doc(hidden)]
pub use describe::{Changed, Described, Description};
#[doc(hidden)]
pub use engine::{Engine, InvalidProof};
#[doc(hidden)]
pub use prover::Precomputed;
pub use statement::{Constraints, Statement};
#[doc(hidden)]
pub use threads::join;
#[doc(hidden)]
pub use transcript::{FaestV1, FaestV2, FaestV3, Transcript};
#[doc(hidden)]
pub use values::RowSums;
pub use values::Values;
