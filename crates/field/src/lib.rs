#![doc = include_str!("../README.md")]
#![no_std]

extern crate alloc;

#[doc(hidden)]
#[allow(unsafe_code)]
pub mod backend;
#[doc(hidden)]
pub mod bits;
#[doc(hidden)]
pub mod budget;
pub mod bulk;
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
mod value;

pub use backend::{Backend, BackendError};
pub use gf2::{Element, Field};
#[doc(hidden)]
pub use secret::{Secret, wipe};
pub use value::{FiniteField, Gf2p128, Gf2p192, Gf2p256, Gf16, Gf251, Gf256, OutOfField};
pub use {rand_core, subtle, zeroize};
