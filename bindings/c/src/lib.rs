//! The C interface. cbindgen copies the comments of public items into `include/mpcith.h`, whose
//! opening comment, from `cbindgen.toml`, has the rules for every pointer.
#![allow(unsafe_code, reason = "C passes raw pointers")]
#![allow(clippy::missing_safety_doc, reason = "the header states the one contract")]
#![allow(non_camel_case_types, reason = "these are C's names")]

mod buffers;
mod operations;
mod schemes;
mod status;
