#![doc = include_str!("../README.md")]
#![no_std]

extern crate alloc;

// What is hidden serves the schemes of `mpcith`, and may change. Most of it is the steps of a proof,
// which know no scheme: `vole`, `vole_hash`, `correlation`, `zk_hash`, `quicksilver` and `grinding`.
// `protocol` calls them in order, as each specification's sign and verify do.
#[doc(hidden)]
mod admitted;
mod check;
pub mod circuit;
#[doc(hidden)]
mod columns;
#[doc(hidden)]
mod correlation;
mod describe;
mod error;
#[doc(hidden)]
pub mod grinding;
#[doc(hidden)]
pub mod messages;
mod proof_system;
mod protocol;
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
pub use error::{Error, MAX_CONSTRAINTS, MAX_DEGREE, MAX_WITNESS_LEN};
pub use mpcith_field::{Element, Field};
pub use proof_system::ProofSystem;
pub use statement::{Constraints, Statement};
#[doc(hidden)]
pub use streams::Streams;
#[doc(hidden)]
pub use values::RowSums;
pub use values::Values;
#[doc(hidden)]
pub use {
    admitted::Admitted,
    columns::Columns,
    correlation::{Coefficient, Correlation, Party},
    vole::{CommittedVole, StreamPrgs, Vole},
    vole_hash::VoleHash,
};
