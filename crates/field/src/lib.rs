//! Constant-time fields, vector kernels and CPU back ends for `mpcith`.
//!
//! Only [`Backend`] and its error are a stable interface. The rest serves the sibling crates.
#![no_std]

extern crate alloc;

#[doc(hidden)]
#[allow(unsafe_code)]
pub mod backend;
#[doc(hidden)]
pub mod bits;
#[doc(hidden)]
pub mod ct;
#[doc(hidden)]
pub mod fold;
#[doc(hidden)]
pub mod gf2;
#[doc(hidden)]
pub mod gf8;
mod secret;
#[doc(hidden)]
pub mod small;

pub use backend::{Backend, BackendError};
#[doc(hidden)]
pub use secret::{Secret, expect_heap, wipe};
