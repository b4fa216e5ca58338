//! SDitH v1. `aux_e0` stands for the leaves' shares, and `h2` for the first challenge and the
//! parties' broadcasts.

use mpcith_tests::trace::{Steps, Trace};

use super::{Signed, opened_leaf, sha3, shake};

const DEPTH: usize = 8;
const LAST: usize = (1 << DEPTH) - 1;

pub fn steps(&Signed { size, vector, mut signature, .. }: &Signed, trace: &Trace) -> Steps {
    let (tau, aux_len) =
        (trace.value("hidden").as_array().unwrap().len(), trace.bytes("aux_e0").len());
    let [salt, h2, paths, hidden_coms, aux] =
        [2 * size, 2 * size, tau * DEPTH * size, tau * 2 * size, tau * aux_len]
            .map(|len| signature.split_off(..len).unwrap());
    let hidden: Vec<usize> =
        shake(8 * size, &[h2], 8 * tau).chunks(8).map(|w| w[0].into()).collect();

    let hash = |domain: u8, e: usize, index: usize, input: &[&[u8]]| {
        let [e, index] = [e, index].map(|number| (number as u16).to_le_bytes());
        sha3(2 * size, &[&[domain], salt, &e, &index, &input.concat()])
    };
    let seed = |e: usize, i| {
        let path: Vec<_> = paths.chunks(size).skip(e * DEPTH).take(DEPTH).collect();
        opened_leaf(&path, hidden[e], i, |node, seed| hash(3, e, node, &[seed]))
    };
    let com = |e: usize, i| match seed(e, i) {
        None => hidden_coms[e * 2 * size..][..2 * size].to_vec(),
        Some(seed) if i == LAST => hash(0, e, i, &[&seed, &aux[e * aux_len..][..aux_len]]),
        Some(seed) => hash(0, e, i, &[&seed]),
    };
    let coms: Vec<_> = (0..tau).flat_map(|e| (0..=LAST).flat_map(move |i| com(e, i))).collect();
    let h1 = sha3(2 * size, &[&[1], &vector.pk.0[..size], salt, &coms]);

    let mut steps = Steps::default();
    if let Some(seed) = seed(0, 0) {
        steps.bytes(&[("leaf_seed_e0_i0", &seed)]);
    }
    if hidden[0] != LAST {
        steps.bytes(&[("aux_e0", &aux[..aux_len])]);
    }
    steps.bytes(&[("com_e0_i0", &com(0, 0)), ("h1", &h1), ("h2", h2)]).value("hidden", &hidden[..]);
    steps
}
