//! What FAEST's versions and relatives share: a signature is a VOLE-in-the-Head proof that the
//! signer knows the preimage of a [`OneWayFunction`]. Start with `sign.rs`.

// A build with one family leaves the others' ways of using these parts unused.
#![cfg_attr(
    not(all(feature = "all-families", feature = "proof")),
    allow(dead_code, unused_imports)
)]

pub(crate) mod aes;
pub(crate) mod consistency;
mod function;
pub(crate) mod hashes;
mod keys;
pub(crate) mod sign;
pub(crate) mod signature;
#[cfg(all(test, feature = "all-families"))]
mod soundness;
pub(crate) mod strings;
#[cfg(test)]
pub(crate) mod tests;
pub(crate) mod trees;

pub(crate) use function::{Dimensions, OneWayFunction};
pub(crate) use keys::{Parts, Row, Set};
pub(crate) use sign::Version;
pub(crate) use trees::{ManyTrees, OneTree, Trees};

/// The caveat of FAEST v1's trees.
pub(crate) const ONE_IV: Option<&str> = Some(
    "all tree nodes share one IV, which makes key recovery 7 to 8 bits cheaper than key search",
);

impl Parts<'static> {
    /// `None` for a scheme of another engine.
    pub fn of(scheme: crate::Scheme) -> Option<Self> {
        Some(crate::algorithm::find_row(super::FAEST_ROWS, scheme)?.parts(scheme.name()))
    }
}
