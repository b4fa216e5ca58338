//! FAEST v2, to be read beside its specification (version 2.0, February 2025).
//!
//! | File | Algorithms | Figures |
//! |---|---|---|
//! | `scheme.rs` | KeyGen, Sign, Verify | 7.1 to 7.3 |
//! | `quicksilver.rs` | OWFProve, OWFVerify | 6.23 |
//! | `constraints.rs` | KeyExpCstrnts, EncCstrnts, OWFConstraints | 6.16 to 6.20, 6.22 |
//! | `witness.rs` | InvNorm, ExtendWitness | 6.5, 6.15 |
//! | `blocks.rs` | The layers of AES on commitments | 6.3, 6.4, 6.6 to 6.14 |
//! | `committed.rs` | Sums and products of commitments | 6.1, 6.21 |
//! | `vole.rs` | DecodeAllChall3, VOLECommit, VOLEReconstruct | 5.7 to 5.9 |
//! | `../convert.rs` | ConvertToVOLE | 5.6 |
//! | `bavc.rs` | LeafCommit; BAVC.Commit, Open and Reconstruct | 5.2 to 5.5 |
//! | `../universal.rs`, `../rijndael.rs` | VOLEHash, ZKHash; Rijndael | 4.2 to 4.4 |
//! | `params.rs` | The parameters, the PRG and the hash functions | 3.6 |
//!
//! A number in a comment is a line of the function's figure. Where the text and the authors' known
//! answers disagree, this follows the answers, and a comment that starts with "Erratum" says so.
//! Strings of bits are bytes here, the lowest bit first, and their lengths are in bytes. `None` is
//! the specification's ⊥. Nothing here is fast or takes constant time.

pub mod bavc;
mod blocks;
mod committed;
mod constraints;
pub mod params;
mod quicksilver;
pub mod scheme;
pub mod steps;
pub mod vole;
pub mod witness;
