//! AES, Rijndael and Keccak over many lanes at once, for `mpcith`.
//!
//! This crate serves its siblings and has no stable interface.
#![no_std]
// With `portable` as the only back end, `dispatch!` drops its arms for hardware.
#![cfg_attr(
    not(any(
        all(target_arch = "x86_64", target_feature = "sse2"),
        all(target_arch = "aarch64", target_feature = "neon")
    )),
    allow(unused)
)]

extern crate alloc;

#[doc(hidden)]
pub mod ccr;
#[doc(hidden)]
pub mod keccak;
#[doc(hidden)]
pub mod prg;
#[doc(hidden)]
pub mod rijndael;
