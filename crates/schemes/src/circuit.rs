//! Zero-knowledge proofs of any computation, written once.
//!
//! A [`Builder`] hands out bits, words and field elements with operators, and records what is done
//! with them. The finished [`Circuit`] computes the witness and holds the constraints, so none can be
//! forgotten. The [`gadgets`] are AES, SHA-256 and SHA-3, and [`Bristol`] reads circuits from files.
//! **This is a research format, and it has not been audited.**
//!
//! ```
//! use mpcith::circuit::{Builder, Word, gadgets};
//! use mpcith::proof::{Commitment, Level, Parameters};
//!
//! let system = Parameters::fast(Level::One, Commitment::Bavc).system()?;
//!
//! // "I know an even x for which x + y has this SHA-256 hash."
//! let builder = Builder::new(system.field());
//! let x = Word::<64>::from_bits(&builder.secret(64)?);
//! let y = Word::<64>::from_bits(&builder.public(64)?);
//! builder.require_zero("x is even", &x.0[0]);
//! builder.output(&gadgets::sha256(&builder, &Word::split(&(x + y)))?);
//! let circuit = builder.finish()?;
//!
//! let (x, y) = (1000_u64.to_le_bytes(), 24_u64.to_le_bytes());
//! let proved = circuit.prove(&system, &[&y], &[&x], b"session 1", &mut getrandom::SysRng)?;
//! let hash = &proved.outputs[0];
//! circuit.verify(&system, &[&y], &[hash], b"session 1", &proved.proof)?;
//! assert!(circuit.verify(&system, &[&x], &[hash], b"session 1", &proved.proof).is_err());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[doc(inline)]
pub use mpcith_voleith::ProofSystem;
#[doc(inline)]
pub use mpcith_voleith::circuit::{
    Bit, Bristol, BristolError, Builder, Byte, Circuit, Error, MAX_CONSTRAINTS, MAX_WITNESS_LEN,
    Proved, Scalar, ValueKind, Wires, Word, gadgets,
};
