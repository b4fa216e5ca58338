//! What has a plain model, and the derivations of `docs/reference/formats.md` without the product's
//! code.

use mpcith::Scheme;
use sha2::{Digest, Sha512};
use shake::{ExtendableOutput, Shake256, Update, XofReader};

/// The families of which `tests/vole_model` compares every set with the library, in a fresh clone.
pub const VOLE: &[&str] = &["faest-v2", "faest-ht", "faest-d7"];

/// The same for `tests/sdith_model`.
pub const SDITH: &[&str] = &["sdith", "sdith-ht"];

/// The same for `tests/suite/hybrids.rs`.
pub const HYBRID: &[&str] = &["hybrid"];

/// The label of a hybrid.
pub fn label(scheme: Scheme) -> String {
    format!("COMPSIG-{scheme}-SHA512")
}

/// What both halves of a hybrid sign.
pub fn representative(scheme: Scheme, context: &[u8], message: &[u8]) -> Vec<u8> {
    let start = format!("CompositeAlgorithmSignatures2025{}", label(scheme));
    [start.as_bytes(), &[context.len() as u8], context, &Sha512::digest(message)].concat()
}

/// Each field after its length as 8 little-endian bytes.
pub fn frame(fields: &[&[u8]]) -> Vec<u8> {
    let mut framed = Vec::with_capacity(fields.iter().map(|field| 8 + field.len()).sum());
    for field in fields {
        framed.extend((field.len() as u64).to_le_bytes());
        framed.extend(*field);
    }
    framed
}

/// The output stream of SHAKE256 on the framed fields.
pub fn derive(fields: &[&[u8]]) -> impl FnMut(&mut [u8]) + use<> {
    let mut reader = Shake256::default().chain(frame(fields)).finalize_xof();
    move |out| reader.read(out)
}
