//! Post-quantum signatures from multi-party computation.
#![no_std]
#![allow(dead_code, unused_macros, unused_imports)]

extern crate alloc;

mod algorithm;
mod families;
mod scheme;

pub use families::*;
pub use mpcith_field::{Backend, BackendError};
pub use scheme::{ParameterSet, Scheme, Status};
