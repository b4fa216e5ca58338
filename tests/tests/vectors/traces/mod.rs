//! Where a signature goes wrong, for the families whose signer has no plain model.
//!
//! A signature shows or opens many of its signer's values. Each family here reads those out of the
//! library's signature and compares them with the trace in the signer's order, so the first
//! failure names the earliest step. `vole_model` has the traces of FAEST.

mod mirith;
#[cfg(feature = "all-families")]
mod mqom;
mod one_tree;
mod sdith;

use mpcith::{Scheme, hazmat};
use mpcith_tests::sets::{self, Cost};
use mpcith_tests::trace::{Steps, Trace};
use mpcith_tests::vectors::Vector;
use sha3::{Digest, Sha3_256, Sha3_384, Sha3_512};
use shake::{ExtendableOutput, Shake128, Shake256};

use crate::VECTORS;

/// The library's signature with the key, the message and the coins of a vector.
struct Signed<'a> {
    scheme: Scheme,
    /// The bytes of a seed.
    size: usize,
    vector: &'a Vector,
    signature: &'a [u8],
}

fn shake(bits: usize, parts: &[&[u8]], len: usize) -> Vec<u8> {
    let mut out = vec![0; len];
    match bits {
        128 => Shake128::digest_xof(parts.concat(), &mut out),
        _ => Shake256::digest_xof(parts.concat(), &mut out),
    }
    out
}

fn sha3(len: usize, parts: &[&[u8]]) -> Vec<u8> {
    match len {
        32 => Sha3_256::digest(parts.concat()).to_vec(),
        48 => Sha3_384::digest(parts.concat()).to_vec(),
        _ => Sha3_512::digest(parts.concat()).to_vec(),
    }
}

/// The seed of a leaf, unless it is the hidden one. `path` has the hidden path's siblings from the
/// top down. The root is node 1, and `children` takes a node's number and its seed.
fn opened_leaf(
    path: &[&[u8]],
    hidden: usize,
    leaf: usize,
    children: impl Fn(usize, &[u8]) -> Vec<u8>,
) -> Option<Vec<u8>> {
    let (height, node) = ((hidden ^ leaf).checked_ilog2()? as usize, (1 << path.len()) + leaf);
    let step = |seed: Vec<u8>, up: usize| {
        children(node >> (up + 1), &seed)[(node >> up & 1) * seed.len()..][..seed.len()].to_vec()
    };
    Some((0..height).rev().fold(path[path.len() - 1 - height].to_vec(), step))
}

type Reader = fn(&Signed, &Trace) -> Steps;

/// Each file of traces, the families in it, and what reads their signatures.
const FILES: [(&str, &[&str], Reader); 3] = [
    ("one-tree-trace.jsonl", &["faester", "mandarain", "kumquat"], one_tree::steps),
    ("sdith-trace.jsonl", &["sdith-v1"], sdith::steps),
    ("mirith-trace.jsonl", &["mirith", "mirith-hypercube"], mirith::steps),
];

#[test]
fn signatures_show_the_traced_values() {
    for (file, families, read) in FILES {
        let traces = Trace::all(file);
        if traces.is_empty() {
            continue;
        }
        // Only the `shortest` sets have no trace.
        sets::for_each(sets::of_families(families, ..Cost::Highest), |scheme| {
            let own: Vec<_> = traces.iter().filter(|t| t.scheme == scheme.name()).collect();
            assert!(!own.is_empty(), "{file} has no trace of this set");
            own.into_iter().for_each(|trace| compare(scheme, trace, read));
        });
    }
}

/// Five of its sets have a trace, which between them have each field, level and kind of tree.
#[test]
#[cfg(feature = "all-families")]
fn mqom_signatures_show_the_traced_values() {
    let traces = Trace::all("mqom-trace.jsonl");
    assert!(traces.is_empty() || traces.iter().any(|trace| trace.scheme.starts_with("mqom-v3")));
    sets::for_each(sets::of_families(&["mqom-v3"], ..), |scheme| {
        let own = traces.iter().filter(|trace| trace.scheme == scheme.name());
        own.for_each(|trace| compare(scheme, trace, mqom::steps));
    });
}

fn compare(scheme: Scheme, trace: &Trace, read: Reader) {
    let vector = VECTORS.iter().find(|v| v.scheme == trace.scheme && v.count == trace.count);
    let vector = vector.expect("each trace has its vector");
    let key = scheme.signing_key_from_bytes(&vector.sk.0).unwrap();
    let mut coins = &vector.sign_random.0[..];
    let draw = |out: &mut [u8]| out.copy_from_slice(coins.split_off(..out.len()).unwrap());
    let signature = hazmat::sign(&key, &vector.msg.0, draw);
    let size = 12 + 4 * usize::from(scheme.level());
    let signed = Signed { scheme, size, vector, signature: signature.as_bytes() };
    trace.assert_same(&read(&signed, trace));
}
