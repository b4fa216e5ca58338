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
mod nibbles;
mod set;
mod statement;
#[cfg(test)]
mod tests;
pub(crate) mod tree;

use set::Mirith;
use statement::Problem;

use crate::algorithm::parameter_sets;

const IA: Problem = Problem { n: 15, k: 78, r: 6, seed_len: 16 };
const IB: Problem = Problem { n: 16, k: 142, r: 4, seed_len: 16 };
const IIIA: Problem = Problem { n: 19, k: 109, r: 8, seed_len: 24 };
const IIIB: Problem = Problem { n: 19, k: 167, r: 6, seed_len: 24 };
const VA: Problem = Problem { n: 21, k: 189, r: 7, seed_len: 32 };
const VB: Problem = Problem { n: 22, k: 254, r: 6, seed_len: 32 };

const ASSUMPTION: &str = "MinRank is hard for random matrices over GF(16)";
const TREE: Option<&str> =
    Some("its seed trees hash no index, which takes 7 to 8 bits off the search for a seed");
const TREE_AND_RANK: Option<&str> = Some(
    "kernel search puts Va 3 bits under level 5, and its seed trees hash no index, which takes about 8 bits off the search for a seed",
);

// A row ends with the problem, s, log2 of the number of leaves, and τ.
parameter_sets! {
    rows: dyn super::hypercube::Set,
    {
        family: "mirith",
        assumption: ASSUMPTION,
        oid: Provisional(12),
        precomputes: true,
        signed_message: SignatureFirst,
        IaFast("mirith-ia-fast", 1, level 1, Superseded, TREE, Mirith::flat(IA, 5, 4, 39)),
        IaShort("mirith-ia-short", 2, level 1, Superseded, TREE, Mirith::flat(IA, 9, 8, 19)),
        IbFast("mirith-ib-fast", 3, level 1, Superseded, TREE, Mirith::flat(IB, 5, 4, 39)),
        IbShort("mirith-ib-short", 4, level 1, Superseded, TREE, Mirith::flat(IB, 9, 8, 19)),
        IIIaFast("mirith-iiia-fast", 5, level 3, Superseded, TREE, Mirith::flat(IIIA, 7, 4, 55)),
        IIIaShort("mirith-iiia-short", 6, level 3, Superseded, TREE, Mirith::flat(IIIA, 9, 8, 29)),
        IIIbFast("mirith-iiib-fast", 7, level 3, Superseded, TREE, Mirith::flat(IIIB, 7, 4, 55)),
        IIIbShort("mirith-iiib-short", 8, level 3, Superseded, TREE, Mirith::flat(IIIB, 9, 8, 29)),
        VaFast("mirith-va-fast", 9, level 5, Superseded, TREE_AND_RANK, Mirith::flat(VA, 7, 4, 74)),
        VaShort("mirith-va-short", 10, level 5, Superseded, TREE_AND_RANK, Mirith::flat(VA, 10, 8, 38)),
        VbFast("mirith-vb-fast", 11, level 5, Superseded, TREE, Mirith::flat(VB, 7, 4, 74)),
        VbShort("mirith-vb-short", 12, level 5, Superseded, TREE, Mirith::flat(VB, 10, 8, 38)),
    }
    {
        family: "mirith-hypercube",
        assumption: ASSUMPTION,
        oid: Provisional(13),
        precomputes: true,
        signed_message: SignatureFirst,
        HypercubeIaFast("mirith-hypercube-ia-fast", 1, level 1, Superseded, TREE, Mirith::hypercube(IA, 5, 4, 39)),
        HypercubeIaShort("mirith-hypercube-ia-short", 2, level 1, Superseded, TREE, Mirith::hypercube(IA, 9, 8, 19)),
        HypercubeIaShorter("mirith-hypercube-ia-shorter", 3, level 1, Superseded, TREE, Mirith::hypercube(IA, 12, 12, 13)),
        HypercubeIaShortest("mirith-hypercube-ia-shortest", 4, level 1, Superseded, TREE, Mirith::hypercube(IA, 12, 16, 10)),
        HypercubeIbFast("mirith-hypercube-ib-fast", 5, level 1, Superseded, TREE, Mirith::hypercube(IB, 5, 4, 39)),
        HypercubeIbShort("mirith-hypercube-ib-short", 6, level 1, Superseded, TREE, Mirith::hypercube(IB, 9, 8, 19)),
        HypercubeIbShorter("mirith-hypercube-ib-shorter", 7, level 1, Superseded, TREE, Mirith::hypercube(IB, 12, 12, 13)),
        HypercubeIbShortest("mirith-hypercube-ib-shortest", 8, level 1, Superseded, TREE, Mirith::hypercube(IB, 12, 16, 10)),
        HypercubeIIIaFast("mirith-hypercube-iiia-fast", 9, level 3, Superseded, TREE, Mirith::hypercube(IIIA, 7, 4, 55)),
        HypercubeIIIaShort("mirith-hypercube-iiia-short", 10, level 3, Superseded, TREE, Mirith::hypercube(IIIA, 9, 8, 29)),
        HypercubeIIIaShorter("mirith-hypercube-iiia-shorter", 11, level 3, Superseded, TREE, Mirith::hypercube(IIIA, 13, 12, 19)),
        HypercubeIIIaShortest("mirith-hypercube-iiia-shortest", 12, level 3, Superseded, TREE, Mirith::hypercube(IIIA, 13, 16, 15)),
        HypercubeIIIbFast("mirith-hypercube-iiib-fast", 13, level 3, Superseded, TREE, Mirith::hypercube(IIIB, 7, 4, 55)),
        HypercubeIIIbShort("mirith-hypercube-iiib-short", 14, level 3, Superseded, TREE, Mirith::hypercube(IIIB, 9, 8, 29)),
        HypercubeIIIbShorter("mirith-hypercube-iiib-shorter", 15, level 3, Superseded, TREE, Mirith::hypercube(IIIB, 13, 12, 19)),
        HypercubeIIIbShortest("mirith-hypercube-iiib-shortest", 16, level 3, Superseded, TREE, Mirith::hypercube(IIIB, 13, 16, 15)),
        HypercubeVaFast("mirith-hypercube-va-fast", 17, level 5, Superseded, TREE_AND_RANK, Mirith::hypercube(VA, 10, 4, 71)),
        HypercubeVaShort("mirith-hypercube-va-short", 18, level 5, Superseded, TREE_AND_RANK, Mirith::hypercube(VA, 10, 8, 38)),
        HypercubeVaShorter("mirith-hypercube-va-shorter", 19, level 5, Superseded, TREE_AND_RANK, Mirith::hypercube(VA, 14, 12, 26)),
        HypercubeVaShortest("mirith-hypercube-va-shortest", 20, level 5, Superseded, TREE_AND_RANK, Mirith::hypercube(VA, 14, 16, 20)),
        HypercubeVbFast("mirith-hypercube-vb-fast", 21, level 5, Superseded, TREE, Mirith::hypercube(VB, 10, 4, 71)),
        HypercubeVbShort("mirith-hypercube-vb-short", 22, level 5, Superseded, TREE, Mirith::hypercube(VB, 10, 8, 38)),
        HypercubeVbShorter("mirith-hypercube-vb-shorter", 23, level 5, Superseded, TREE, Mirith::hypercube(VB, 14, 12, 26)),
        HypercubeVbShortest("mirith-hypercube-vb-shortest", 24, level 5, Superseded, TREE, Mirith::hypercube(VB, 14, 16, 20)),
    }
}
