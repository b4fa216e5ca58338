//! MiRitH. `com_e0_last` stands for the leaves' shares, `R_e0` for the first hash, and `hidden` for
//! the parties' broadcasts and the second.

use mpcith_tests::trace::{Steps, Trace};

use super::{Signed, opened_leaf, sha3, shake};

/// `n`, `k` and `r` of the MinRank instance, then `s` and the depth of a tree.
fn parameters(name: &str) -> [usize; 5] {
    let words: Vec<_> = name.rsplit('-').collect();
    let (n, k, r, s) = match words[1] {
        "ia" => (15, 78, 6, [5, 9, 12]),
        "ib" => (16, 142, 4, [5, 9, 12]),
        "iiia" => (19, 109, 8, [7, 9, 13]),
        "iiib" => (19, 167, 6, [7, 9, 13]),
        "va" => (21, 189, 7, [10, 10, 14]),
        _ => (22, 254, 6, [10, 10, 14]),
    };
    let aim = ["fast", "short", "shorter"].iter().position(|&aim| aim == words[0]).unwrap();
    let is_plain_v_fast = words[2] == "mirith" && words[1].starts_with('v') && aim == 0;
    [n, k, r, if is_plain_v_fast { 7 } else { s[aim] }, 4 * (aim + 1)]
}

fn nibbles(bytes: &[u8]) -> Vec<u8> {
    bytes.iter().flat_map(|byte| [byte & 15, byte >> 4]).collect()
}

/// A matrix as it is hashed: by columns, each filled up to whole bytes.
fn in_memory([rows, columns]: [usize; 2], entry: impl Fn(usize, usize) -> u8) -> Vec<u8> {
    let entry = |i, j| if i < rows { entry(i, j) } else { 0 };
    let column = |j| (0..rows).step_by(2).map(move |i| entry(i, j) | entry(i + 1, j) << 4);
    (0..columns).flat_map(column).collect()
}

/// The first matrices of a signature's stream of nibbles.
fn from_wire(stream: &[u8], shapes: [[usize; 2]; 3]) -> Vec<u8> {
    let (stream, mut at, mut matrices) = (nibbles(stream), 0, Vec::new());
    for [rows, columns] in shapes {
        // After an odd number of nibbles, the last entry comes first.
        let mut list = stream[at..][..rows * columns].to_vec();
        list.rotate_left(at % 2);
        // An odd last row follows all the others.
        let even = rows / 2 * 2;
        let entry = |i, j| list[if i < even { j * even + i } else { columns * even + j }];
        matrices.extend(in_memory([rows, columns], entry));
        at += list.len();
    }
    matrices
}

pub fn steps(&Signed { scheme, size, mut signature, .. }: &Signed, trace: &Trace) -> Steps {
    let [n, k, r, s, depth] = parameters(scheme.name());
    let (tau, last) = (trace.value("hidden").as_array().unwrap().len(), (1 << depth) - 1);
    let [salt, h1, h2, hidden_com, path, _other_openings] =
        [2, 2, 2, 2, depth, (tau - 1) * (2 + depth)]
            .map(|n| signature.split_off(..n * size).unwrap());
    let challenge = |digest, len| shake(256, &[digest, &vec![0; size]], len);
    let index = |word: &[u8]| u32::from_le_bytes(word.try_into().unwrap()) as usize & last;
    let hidden: Vec<_> = challenge(h2, 4 * tau).chunks(4).map(index).collect();

    let path: Vec<_> = path.chunks(size).collect();
    let seed = |i| opened_leaf(&path, hidden[0], i, |_, seed| shake(256, &[salt, seed], 2 * size));
    let com = |i: usize| {
        let Some(seed) = seed(i) else { return hidden_com.to_vec() };
        let aux =
            if i == last { from_wire(signature, [[k, 1], [r, n - r], [s, n - r]]) } else { vec![] };
        sha3(2 * size, &[salt, &[0; 4], &(i as u32).to_le_bytes(), &seed, &aux])
    };
    let stream = nibbles(&challenge(h1, s.div_ceil(2) * n));
    let matrix_r = in_memory([s, n], |i, j| stream[j * s.next_multiple_of(2) + i]);

    let mut steps = Steps::default();
    if let Some(seed) = seed(0) {
        steps.bytes(&[("leaf_seed_e0_i0", &seed)]);
    }
    steps.bytes(&[("com_e0_i0", &com(0)), ("com_e0_last", &com(last)), ("R_e0", &matrix_r)]);
    steps.value("hidden", &hidden[..]);
    steps
}
