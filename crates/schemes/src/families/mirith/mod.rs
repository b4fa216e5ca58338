//! MiRitH v1.1: signatures from the MinRank problem, byte for byte as submitted to NIST.
//!
//! The `a` sets have no margin over their level, and the `b` sets have 16 to 29 bits. A
//! `Hypercube…` set has the keys and sizes of the plain one (but for `Fast` at level V) and is
//! faster; neither verifies the other's signatures. Signatures vary a little in length.
//!
//! ```
//! use mpcith::signature::{Keypair, Signer, Verifier};
//! use mpcith::{SigningKey, mirith::HypercubeIbShort};
//!
//! let key = SigningKey::<HypercubeIbShort>::try_generate(&mut getrandom::SysRng)?;
//! key.verifying_key().verify(b"message", &key.sign(b"message"))?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod hashes;
mod keys;
mod nibbles;
mod packing;
mod parameters;
mod signature;
mod statement;
#[cfg(test)]
mod tests;
pub(crate) mod tree;

use parameters::Variant::{Hypercube, Plain};
use parameters::{Mirith, Problem};

use crate::algorithm::parameter_sets;

const IA: Problem = Problem { n: 15, k: 78, r: 6, lambda: 128 };
const IB: Problem = Problem { n: 16, k: 142, r: 4, lambda: 128 };
const IIIA: Problem = Problem { n: 19, k: 109, r: 8, lambda: 192 };
const IIIB: Problem = Problem { n: 19, k: 167, r: 6, lambda: 192 };
const VA: Problem = Problem { n: 21, k: 189, r: 7, lambda: 256 };
const VB: Problem = Problem { n: 22, k: 254, r: 6, lambda: 256 };

const ASSUMPTION: &str = "MinRank is hard for random matrices over GF(16)";
const TREE: Option<&str> =
    Some("its seed trees hash no index, which takes 7 to 8 bits off the search for a seed");
const TREE_AND_RANK: Option<&str> = Some(
    "kernel search puts Va 3 bits under level 5, and its seed trees hash no index, which takes about 8 bits off the search for a seed",
);

parameter_sets! {
    rows: dyn super::hypercube::Set,
    {
        family: "mirith",
        assumption: ASSUMPTION,
        oid: Provisional(12),
        precomputes: true,
        signed_message: SignatureFirst,
        IaFast {
            name: "mirith-ia-fast", number: 1,
            level: 1, status: Superseded, caveat: TREE,
            parameters: Mirith { variant: Plain, problem: IA, s: 5, depth: 4, tau: 39 },
        },
        IaShort {
            name: "mirith-ia-short", number: 2,
            level: 1, status: Superseded, caveat: TREE,
            parameters: Mirith { variant: Plain, problem: IA, s: 9, depth: 8, tau: 19 },
        },
        IbFast {
            name: "mirith-ib-fast", number: 3,
            level: 1, status: Superseded, caveat: TREE,
            parameters: Mirith { variant: Plain, problem: IB, s: 5, depth: 4, tau: 39 },
        },
        IbShort {
            name: "mirith-ib-short", number: 4,
            level: 1, status: Superseded, caveat: TREE,
            parameters: Mirith { variant: Plain, problem: IB, s: 9, depth: 8, tau: 19 },
        },
        IIIaFast {
            name: "mirith-iiia-fast", number: 5,
            level: 3, status: Superseded, caveat: TREE,
            parameters: Mirith { variant: Plain, problem: IIIA, s: 7, depth: 4, tau: 55 },
        },
        IIIaShort {
            name: "mirith-iiia-short", number: 6,
            level: 3, status: Superseded, caveat: TREE,
            parameters: Mirith { variant: Plain, problem: IIIA, s: 9, depth: 8, tau: 29 },
        },
        IIIbFast {
            name: "mirith-iiib-fast", number: 7,
            level: 3, status: Superseded, caveat: TREE,
            parameters: Mirith { variant: Plain, problem: IIIB, s: 7, depth: 4, tau: 55 },
        },
        IIIbShort {
            name: "mirith-iiib-short", number: 8,
            level: 3, status: Superseded, caveat: TREE,
            parameters: Mirith { variant: Plain, problem: IIIB, s: 9, depth: 8, tau: 29 },
        },
        VaFast {
            name: "mirith-va-fast", number: 9,
            level: 5, status: Superseded, caveat: TREE_AND_RANK,
            parameters: Mirith { variant: Plain, problem: VA, s: 7, depth: 4, tau: 74 },
        },
        VaShort {
            name: "mirith-va-short", number: 10,
            level: 5, status: Superseded, caveat: TREE_AND_RANK,
            parameters: Mirith { variant: Plain, problem: VA, s: 10, depth: 8, tau: 38 },
        },
        VbFast {
            name: "mirith-vb-fast", number: 11,
            level: 5, status: Superseded, caveat: TREE,
            parameters: Mirith { variant: Plain, problem: VB, s: 7, depth: 4, tau: 74 },
        },
        VbShort {
            name: "mirith-vb-short", number: 12,
            level: 5, status: Superseded, caveat: TREE,
            parameters: Mirith { variant: Plain, problem: VB, s: 10, depth: 8, tau: 38 },
        },
    }
    {
        family: "mirith-hypercube",
        assumption: ASSUMPTION,
        oid: Provisional(13),
        precomputes: true,
        signed_message: SignatureFirst,
        HypercubeIaFast {
            name: "mirith-hypercube-ia-fast", number: 1,
            level: 1, status: Superseded, caveat: TREE,
            parameters: Mirith { variant: Hypercube, problem: IA, s: 5, depth: 4, tau: 39 },
        },
        HypercubeIaShort {
            name: "mirith-hypercube-ia-short", number: 2,
            level: 1, status: Superseded, caveat: TREE,
            parameters: Mirith { variant: Hypercube, problem: IA, s: 9, depth: 8, tau: 19 },
        },
        HypercubeIaShorter {
            name: "mirith-hypercube-ia-shorter", number: 3,
            level: 1, status: Superseded, caveat: TREE,
            parameters: Mirith { variant: Hypercube, problem: IA, s: 12, depth: 12, tau: 13 },
        },
        HypercubeIaShortest {
            name: "mirith-hypercube-ia-shortest", number: 4,
            level: 1, status: Superseded, caveat: TREE,
            parameters: Mirith { variant: Hypercube, problem: IA, s: 12, depth: 16, tau: 10 },
        },
        HypercubeIbFast {
            name: "mirith-hypercube-ib-fast", number: 5,
            level: 1, status: Superseded, caveat: TREE,
            parameters: Mirith { variant: Hypercube, problem: IB, s: 5, depth: 4, tau: 39 },
        },
        HypercubeIbShort {
            name: "mirith-hypercube-ib-short", number: 6,
            level: 1, status: Superseded, caveat: TREE,
            parameters: Mirith { variant: Hypercube, problem: IB, s: 9, depth: 8, tau: 19 },
        },
        HypercubeIbShorter {
            name: "mirith-hypercube-ib-shorter", number: 7,
            level: 1, status: Superseded, caveat: TREE,
            parameters: Mirith { variant: Hypercube, problem: IB, s: 12, depth: 12, tau: 13 },
        },
        HypercubeIbShortest {
            name: "mirith-hypercube-ib-shortest", number: 8,
            level: 1, status: Superseded, caveat: TREE,
            parameters: Mirith { variant: Hypercube, problem: IB, s: 12, depth: 16, tau: 10 },
        },
        HypercubeIIIaFast {
            name: "mirith-hypercube-iiia-fast", number: 9,
            level: 3, status: Superseded, caveat: TREE,
            parameters: Mirith { variant: Hypercube, problem: IIIA, s: 7, depth: 4, tau: 55 },
        },
        HypercubeIIIaShort {
            name: "mirith-hypercube-iiia-short", number: 10,
            level: 3, status: Superseded, caveat: TREE,
            parameters: Mirith { variant: Hypercube, problem: IIIA, s: 9, depth: 8, tau: 29 },
        },
        HypercubeIIIaShorter {
            name: "mirith-hypercube-iiia-shorter", number: 11,
            level: 3, status: Superseded, caveat: TREE,
            parameters: Mirith { variant: Hypercube, problem: IIIA, s: 13, depth: 12, tau: 19 },
        },
        HypercubeIIIaShortest {
            name: "mirith-hypercube-iiia-shortest", number: 12,
            level: 3, status: Superseded, caveat: TREE,
            parameters: Mirith { variant: Hypercube, problem: IIIA, s: 13, depth: 16, tau: 15 },
        },
        HypercubeIIIbFast {
            name: "mirith-hypercube-iiib-fast", number: 13,
            level: 3, status: Superseded, caveat: TREE,
            parameters: Mirith { variant: Hypercube, problem: IIIB, s: 7, depth: 4, tau: 55 },
        },
        HypercubeIIIbShort {
            name: "mirith-hypercube-iiib-short", number: 14,
            level: 3, status: Superseded, caveat: TREE,
            parameters: Mirith { variant: Hypercube, problem: IIIB, s: 9, depth: 8, tau: 29 },
        },
        HypercubeIIIbShorter {
            name: "mirith-hypercube-iiib-shorter", number: 15,
            level: 3, status: Superseded, caveat: TREE,
            parameters: Mirith { variant: Hypercube, problem: IIIB, s: 13, depth: 12, tau: 19 },
        },
        HypercubeIIIbShortest {
            name: "mirith-hypercube-iiib-shortest", number: 16,
            level: 3, status: Superseded, caveat: TREE,
            parameters: Mirith { variant: Hypercube, problem: IIIB, s: 13, depth: 16, tau: 15 },
        },
        HypercubeVaFast {
            name: "mirith-hypercube-va-fast", number: 17,
            level: 5, status: Superseded, caveat: TREE_AND_RANK,
            parameters: Mirith { variant: Hypercube, problem: VA, s: 10, depth: 4, tau: 71 },
        },
        HypercubeVaShort {
            name: "mirith-hypercube-va-short", number: 18,
            level: 5, status: Superseded, caveat: TREE_AND_RANK,
            parameters: Mirith { variant: Hypercube, problem: VA, s: 10, depth: 8, tau: 38 },
        },
        HypercubeVaShorter {
            name: "mirith-hypercube-va-shorter", number: 19,
            level: 5, status: Superseded, caveat: TREE_AND_RANK,
            parameters: Mirith { variant: Hypercube, problem: VA, s: 14, depth: 12, tau: 26 },
        },
        HypercubeVaShortest {
            name: "mirith-hypercube-va-shortest", number: 20,
            level: 5, status: Superseded, caveat: TREE_AND_RANK,
            parameters: Mirith { variant: Hypercube, problem: VA, s: 14, depth: 16, tau: 20 },
        },
        HypercubeVbFast {
            name: "mirith-hypercube-vb-fast", number: 21,
            level: 5, status: Superseded, caveat: TREE,
            parameters: Mirith { variant: Hypercube, problem: VB, s: 10, depth: 4, tau: 71 },
        },
        HypercubeVbShort {
            name: "mirith-hypercube-vb-short", number: 22,
            level: 5, status: Superseded, caveat: TREE,
            parameters: Mirith { variant: Hypercube, problem: VB, s: 10, depth: 8, tau: 38 },
        },
        HypercubeVbShorter {
            name: "mirith-hypercube-vb-shorter", number: 23,
            level: 5, status: Superseded, caveat: TREE,
            parameters: Mirith { variant: Hypercube, problem: VB, s: 14, depth: 12, tau: 26 },
        },
        HypercubeVbShortest {
            name: "mirith-hypercube-vb-shortest", number: 24,
            level: 5, status: Superseded, caveat: TREE,
            parameters: Mirith { variant: Hypercube, problem: VB, s: 14, depth: 16, tau: 20 },
        },
    }
}
