#![doc = include_str!("../README.md")]
#![no_std]

extern crate alloc;
#[cfg(feature = "parallel")]
extern crate std;

mod bavc;
mod commitment;
mod error;
mod ggm;
mod half_tree;
pub mod laws;
mod leaves;
#[doc(hidden)]
pub mod parts;
mod plain;
mod shape;
mod strings;
mod threads;
mod walk;

pub use bavc::Bavc;
pub use commitment::{Decommitment, VectorCommitment};
pub use error::Error;
pub use ggm::Ggm;
pub use half_tree::HalfTree;
pub use leaves::{Batch, Leaf, Leaves};
pub use plain::{Digest, Seeds};
pub use shape::{Hidden, Shape};
pub use strings::{HiddenSeeds, Opening, Roots, Salt};
#[doc(hidden)]
pub use {
    commitment::{SAMPLES, fitting_samples, leaves_can_bind},
    leaves::Batches,
    threads::Threads,
    walk::hash_and_fold,
};
