//! AES, SHA-256 and SHA-3, with far fewer witness bits than their gates would take.
//!
//! A gadget puts values that are cheap to check into the witness, and raises the circuit's degree to
//! the one that gives it the shortest proof. Its inputs may be any wires: secret, public, constant or
//! computed. A message may have any length, which is part of the circuit.
//!
//! ```
//! use mpcith_voleith::circuit::{Builder, gadgets};
//! # use mpcith_commit::{Bavc, Shape};
//! # let system = mpcith_voleith::ProofSystem::new(Bavc::new(Shape::new(16, 16, 120)?, 112)?)?;
//!
//! // "I know three bytes with this SHA-256 hash."
//! let builder = Builder::new(system.field());
//! builder.output(&gadgets::sha256(&builder, &builder.secret_bytes(3)?)?);
//! let circuit = builder.finish()?;
//!
//! let proved = circuit.prove(&system, &[], &[b"abc"], b"", &mut getrandom::SysRng)?;
//! assert_eq!(proved.outputs[0][..4], [0xba, 0x78, 0x16, 0xbf]);
//! circuit.verify(&system, &[], &[&proved.outputs[0]], b"", &proved.proof)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod aes;
mod keccak;
mod sha256;

use alloc::vec::Vec;

pub use aes::Aes;
pub use keccak::{sha3_224, sha3_256, sha3_384, sha3_512, shake128, shake256};
pub use sha256::sha256;

use super::{Builder, Byte, Error};

/// Refuses a hash that is too long for a witness, before it has any wires. Of its `blocks`, those
/// before the first secret byte are free, and the others take about `bits` each.
fn reserve(
    builder: &Builder,
    message: &[Byte],
    block_len: usize,
    blocks: usize,
    bits: usize,
) -> Result<(), Error> {
    let first_secret = message.iter().position(|byte| !byte.is_public());
    let costly = first_secret.map_or(0, |index| blocks - index / block_len);
    builder.reserve(costly.saturating_mul(bits))
}

/// A gadget plans its degrees for inputs of degree 1 at most.
fn committed<'b>(bytes: &[Byte<'b>]) -> Vec<Byte<'b>> {
    bytes.iter().map(|byte| byte.commit()).collect()
}
