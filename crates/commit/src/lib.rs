//! All-but-one vector commitments: commit to many pseudorandom seeds, then open all but one of each
//! vector. They lie under every MPC-in-the-Head signature. **Nothing here has been audited.**
//!
//! ```
//! use mpcith_commit::{Ggm, Hidden, Roots, Salt, Shape, VectorCommitment};
//!
//! // Four vectors of 2^8 seeds, each of 16 bytes.
//! let ggm = Ggm::new(Shape::new(16, 4, 4 * 8)?);
//! let salt = Salt::new(b"different for each commitment");
//! let roots = Roots::random(&ggm, &mut getrandom::SysRng)?;
//! let (digest, seeds, decommitment) = ggm.commit_to_digest(roots, &salt)?;
//!
//! // The verifier has the digest, and now says which seeds it does not get.
//! let hidden = Hidden::from(vec![7, 0, 255, 42]);
//! let (opening, _) = decommitment.open(&hidden)?;
//!
//! let seen = ggm.verify(&digest, &salt, &hidden, &opening)?;
//! assert_eq!(seen.get(0, 8), seeds.get(0, 8));
//! assert_eq!(seen.get(0, 7), None);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | Commitment | Trees | A node costs | An opening has |
//! |---|---|---|---|
//! | [`Ggm`] | one for each vector | an AES key schedule and 2λ bits of output | a node for each level of each tree |
//! | [`Bavc`] | one for all vectors | the same | fewer nodes, but not every choice of leaves [fits](VectorCommitment::fits) |
//! | [`HalfTree`] | one for each vector | one Rijndael block under a fixed key | as for `Ggm` |
//!
//! None stores a tree: each batch of leaves, and each opening, is derived from the roots.
//!
//! To add a commitment, implement [`VectorCommitment`] and test it with [`laws::check`]. The engines
//! of `mpcith-voleith` and `mpcith-hypercube` then run on it.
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
pub use {leaves::Batches, threads::Threads, walk::hash_and_fold};
