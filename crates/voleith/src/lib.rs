//! The steps of a VOLE-in-the-Head proof.
//!
//! | Step | Prover | Verifier |
//! |---|---|---|
//! | commit to a VOLE | `Vole::commit` | `Vole::reconstruct` |
//! | show that it is consistent | `VoleHash::respond` | `VoleHash::recompute` |
//! | commit to a witness with it | `MaskedWitness::new` | `Correlation::commit_to` |
//! | batch the constraints of a [`Statement`] | `zk_hash::batch` | the same |
//! | prove them by QuickSilver | `quicksilver::prove` | `quicksilver::value_at_delta` |
//! | find the last challenge | `grinding::grind` | |
//!
//! The steps know no scheme. A specification's sign and verify call them in its order, and have its
//! hashes and its layout.
//!
//! Use it through `mpcith::proof`. What is hidden here serves that crate and may change.
#![no_std]

extern crate alloc;

mod check;
#[doc(hidden)]
mod columns;
#[doc(hidden)]
mod correlation;
mod describe;
#[doc(hidden)]
pub mod grinding;
#[doc(hidden)]
pub mod messages;
#[doc(hidden)]
pub mod quicksilver;
mod statement;
mod streams;
mod values;
#[doc(hidden)]
mod vole;
#[doc(hidden)]
mod vole_hash;
#[doc(hidden)]
pub mod zk_hash;

#[doc(hidden)]
pub use check::{Unsatisfied, check};
#[doc(hidden)]
pub use describe::{Changed, Described, Description};
pub use statement::{Constraints, Statement};
#[doc(hidden)]
pub use streams::Streams;
#[doc(hidden)]
pub use values::RowSums;
pub use values::Values;
#[doc(hidden)]
pub use {
    columns::Columns,
    correlation::{Coefficient, Correlation, Party},
    vole::{CommittedVole, Vole},
    vole_hash::VoleHash,
};
