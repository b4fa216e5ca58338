//! AES, Rijndael and Keccak over many lanes at once, for `mpcith`.
//!
//! This crate serves its siblings and has no stable interface.
#![no_std]

extern crate alloc;

#[doc(hidden)]
pub mod ccr;
#[doc(hidden)]
pub mod keccak;
#[doc(hidden)]
pub mod prg;
#[doc(hidden)]
pub mod rijndael;
