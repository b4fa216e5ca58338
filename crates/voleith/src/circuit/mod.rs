//! Proofs of any computation, written once.
//!
//! A [`Builder`] hands out wires with operators, and records what is done with them. The finished
//! [`Circuit`] computes the witness and holds the constraints, so none can be forgotten. The
//! [`gadgets`] are AES, SHA-256 and SHA-3, and [`Bristol`] reads circuits from files.
//! **This is a research format, and it has not been audited.**
//!
//! ```
//! use mpcith_commit::{Bavc, Shape};
//! use mpcith_voleith::ProofSystem;
//! use mpcith_voleith::circuit::{Builder, Word};
//!
//! let system = ProofSystem::new(Bavc::new(Shape::new(16, 16, 120)?, 112)?)?;
//!
//! // "I know an even x for which (x + y) ^ (x <<< 7) is this output."
//! let builder = Builder::new(system.field());
//! let x = Word::<32>::from_bits(&builder.secret(32)?);
//! let y = Word::<32>::from_bits(&builder.public(32)?);
//! builder.require_zero("x is even", &x.0[0]);
//! builder.output(&((x + y) ^ x.rotate_left(7)));
//! let circuit = builder.finish()?;
//!
//! let (x, y) = (1000_u32.to_le_bytes(), 24_u32.to_le_bytes());
//! let proved = circuit.prove(&system, &[&y], &[&x], b"session 1", &mut getrandom::SysRng)?;
//! let output = (1024_u32 ^ 1000 << 7).to_le_bytes();
//! assert_eq!(proved.outputs, [output]);
//! circuit.verify(&system, &[&y], &[&output], b"session 1", &proved.proof)?;
//! assert!(circuit.verify(&system, &[&x], &[&output], b"session 1", &proved.proof).is_err());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// The wires record a `graph`, which `lower` turns into two of `tape`. The `machine` runs one to
// `evaluate` the witness, and the other to `batch` the constraints.
mod batch;
mod bristol;
mod builder;
mod error;
mod evaluate;
pub mod gadgets;
mod graph;
mod layout;
mod lower;
mod machine;
mod proofs;
mod tape;
#[cfg(test)]
mod tests;
mod wires;
mod word;

pub use bristol::{Bristol, BristolError};
pub use builder::Builder;
pub use error::{Error, MAX_CONSTRAINTS, MAX_WITNESS_LEN, ValueKind};
pub use proofs::{Circuit, Proved};
pub use wires::{Bit, Scalar, Wires};
pub use word::{Byte, Word};
