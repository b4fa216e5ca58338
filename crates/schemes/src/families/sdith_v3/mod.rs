//! SDitH v3.0, as submitted to the third round of NIST's process for additional signatures.
//!
//! A signature is a VOLE-in-the-Head proof that the signer knows a solution of a regular syndrome
//! decoding problem over GF(2). A `Short` set has the shorter signatures and a `Fast` set the faster
//! ones. A `Cipherpow` set grinds with a block cipher where the others use a hash.

// Start with `sign.rs`. Algorithms have their numbers in v3.0. Line numbers that are marked "v2.0"
// are those of the same algorithm in that version, where its number is two less. Where the text and
// the official known answers differ, the code follows the answers, and says so.

mod challenge;
mod consistency;
mod figures;
mod hashes;
mod keys;
mod matrix;
mod multiplexer;
mod parameters;
mod sign;
mod signature;
mod statement;
#[cfg(all(test, feature = "all-families"))]
mod tests;
pub(crate) mod tree;
mod witness;

#[doc(hidden)]
pub use figures::Figures;
use parameters::Grinding::{Cipher, Hash};
use parameters::{Problem, Set};

use crate::algorithm::parameter_sets;

// Table 3.
const L1: Problem = Problem { lambda: 128, n: 10360, r: 432, w: 56, arities: [4, 4, 4, 3] };
const L3: Problem = Problem { lambda: 192, n: 18396, r: 592, w: 73, arities: [4, 4, 4, 4] };
const L5: Problem = Problem { lambda: 256, n: 19864, r: 800, w: 104, arities: [4, 4, 4, 3] };

// Tables 4 and 5.
parameter_sets! {
    rows: Set,
    {
        family: "sdith-v3",
        assumption: "regular syndrome decoding over GF(2) is hard",
        oid: BouncyCastleSdithV3,
        precomputes: true,
        signed_message: MessageFirst,
        L1Short {
            name: "sdith-v3-l1-short", number: 13, level: 1, status: Candidate, caveat: None,
            parameters: Set { problem: L1, kappa: 11, tau: 11, w_pow: 9, t_open: 109, grinding: Hash },
        },
        L1Fast {
            name: "sdith-v3-l1-fast", number: 14, level: 1, status: Candidate, caveat: None,
            parameters: Set { problem: L1, kappa: 7, tau: 18, w_pow: 4, t_open: 107, grinding: Hash },
        },
        L3Short {
            name: "sdith-v3-l3-short", number: 15, level: 3, status: Candidate, caveat: None,
            parameters: Set { problem: L3, kappa: 11, tau: 17, w_pow: 7, t_open: 169, grinding: Hash },
        },
        L3Fast {
            name: "sdith-v3-l3-fast", number: 16, level: 3, status: Candidate, caveat: None,
            parameters: Set { problem: L3, kappa: 7, tau: 27, w_pow: 5, t_open: 161, grinding: Hash },
        },
        L5Short {
            name: "sdith-v3-l5-short", number: 17, level: 5, status: Candidate, caveat: None,
            parameters: Set { problem: L5, kappa: 11, tau: 23, w_pow: 5, t_open: 228, grinding: Hash },
        },
        L5Fast {
            name: "sdith-v3-l5-fast", number: 18, level: 5, status: Candidate, caveat: None,
            parameters: Set { problem: L5, kappa: 7, tau: 36, w_pow: 6, t_open: 216, grinding: Hash },
        },
        L1ShortCipherpow {
            name: "sdith-v3-l1-short-cipherpow", number: 19, level: 1, status: Candidate, caveat: None,
            parameters: Set { problem: L1, kappa: 11, tau: 11, w_pow: 9, t_open: 109, grinding: Cipher },
        },
        L1FastCipherpow {
            name: "sdith-v3-l1-fast-cipherpow", number: 20, level: 1, status: Candidate, caveat: None,
            parameters: Set { problem: L1, kappa: 7, tau: 17, w_pow: 11, t_open: 101, grinding: Cipher },
        },
        L3ShortCipherpow {
            name: "sdith-v3-l3-short-cipherpow", number: 21, level: 3, status: Candidate, caveat: None,
            parameters: Set { problem: L3, kappa: 11, tau: 17, w_pow: 7, t_open: 169, grinding: Cipher },
        },
        L3FastCipherpow {
            name: "sdith-v3-l3-fast-cipherpow", number: 22, level: 3, status: Candidate, caveat: None,
            parameters: Set { problem: L3, kappa: 7, tau: 26, w_pow: 12, t_open: 155, grinding: Cipher },
        },
        L5ShortCipherpow {
            name: "sdith-v3-l5-short-cipherpow", number: 23, level: 5, status: Candidate, caveat: None,
            parameters: Set { problem: L5, kappa: 11, tau: 23, w_pow: 5, t_open: 228, grinding: Cipher },
        },
        L5FastCipherpow {
            name: "sdith-v3-l5-fast-cipherpow", number: 24, level: 5, status: Candidate, caveat: None,
            parameters: Set { problem: L5, kappa: 7, tau: 36, w_pow: 6, t_open: 216, grinding: Cipher },
        },
    }
}
