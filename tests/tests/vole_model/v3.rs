//! The signer of FAEST v3, as its differences from v2. We have no text of v3 to cite.
//!
//! It reads the tables from `../shared/vectors`, and does not compute them as the library does.

use mpcith_tests::trace::Steps;
use serde::Deserialize;

use crate::field::{Gf, Poly, bit, from_bits, xor};
use crate::rijndael::hash;
use crate::run::{Run, in_hex, note_constraints};
use crate::v1::{self, statement};
use crate::v2::params::{Params, prg};
use crate::v2::scheme::grind;
use crate::v2::steps::{note_grinding, note_tree};
use crate::v2::vole::vole_commit;

/// Six masks for QuickSilver, and four for the VOLE check.
const MASKS: usize = 10;

#[derive(Deserialize)]
struct Row(#[serde(with = "hex")] Vec<u8>);

#[derive(Deserialize)]
#[allow(non_snake_case)]
struct Tables {
    schemes: Vec<String>,
    lambda: usize,
    tau: usize,
    w_grind: usize,
    moduli: Vec<u32>,
    M_tree: Row,
    F: Vec<Row>,
    G: Vec<Row>,
    W_crt: Vec<Row>,
    W_tree: Vec<Row>,
    W_gate: Vec<Row>,
}

fn tables(name: &str) -> Tables {
    let json = mpcith_tests::vectors::file("faest-v3-tables.json").unwrap();
    let mut json: serde_json::Value = serde_json::from_str(&json).unwrap();
    let all: Vec<Tables> = serde_json::from_value(json["tables"].take()).unwrap();
    all.into_iter().find(|tables| tables.schemes.iter().any(|scheme| scheme == name)).unwrap()
}

fn t_open(name: &str) -> usize {
    match &name["faest-v3-".len()..] {
        "128s" => 102,
        "128f" => 108,
        "192s" | "em-192s" => 162,
        "192f" => 163,
        "256s" => 225,
        "256f" | "em-256f" => 229,
        "em-128s" => 103,
        "em-128f" => 105,
        "em-192f" => 171,
        "em-256s" => 218,
        _ => panic!("FAEST v3 has no set {name}"),
    }
}

/// A matrix times a string of bits.
fn apply(matrix: &[Row], x: &[u8]) -> Vec<u8> {
    let dot = |Row(row): &Row| row.iter().zip(x).map(|(a, b)| (a & b).count_ones()).sum::<u32>();
    from_bits(matrix.iter().map(|row| dot(row) % 2 == 1))
}

/// The bits of `Σ X^b · terms[b]` modulo `modulus`.
fn residue(terms: impl DoubleEndedIterator<Item = u32>, modulus: u32) -> Vec<bool> {
    let times_x = |a: u32| (a << 1).min(a << 1 ^ modulus);
    let sum = terms.rev().fold(0, |sum, term| times_x(sum) ^ term);
    (0..modulus.ilog2()).map(|i| sum >> i & 1 == 1).collect()
}

/// The ten masks `ū` and their tags `v̄`, and the corrections `c_mult` of the gates. `sums` has
/// each tree's own sum of streams, and the masks' bits start at bit `l` of a stream.
fn masks(
    (p, t): (&Params, &Tables),
    [r, iv]: [&[u8]; 2],
    sums: &[Vec<u8>],
    v: &[Vec<u8>],
    l: usize,
) -> (Vec<Gf>, Vec<Gf>, Vec<u8>) {
    let (size, element) = (p.size(), |bytes: &[u8]| Gf::new(p.lambda, bytes));
    // A gate's label is a sum of columns, with or without `u`. It hashes to a bit for each mask.
    let gate_hashes = |offset: &[u8]| -> Vec<_> {
        let label = |Row(row): &Row| {
            let chosen = (0..p.lambda - p.w_grind).filter(|&j| bit(row, j));
            chosen.fold(offset.to_vec(), |sum, j| xor(&sum, &v[j][..size]))
        };
        let h5 = |(e, row): (u32, _)| hash(p.lambda, &[iv, &e.to_le_bytes(), &label(row)], 5, 2);
        (0..).zip(&t.G).map(h5).collect()
    };
    let hashes = [gate_hashes(&vec![0; size]), gate_hashes(&sums[0][..size])];
    let high = prg(r, iv, (1 << 31) - 1, 16);

    let (mut u_bar, mut v_bar, mut c_mult) = (Vec::new(), Vec::new(), Vec::new());
    for m in 0..MASKS {
        let (mut of_u, mut of_v, mut columns) = (Vec::new(), Vec::new(), v);
        for (i, &modulus) in t.moduli.iter().enumerate() {
            let read = |stream: &Vec<u8>| {
                (0..p.k_i(i)).map(|b| u32::from(bit(stream, l + m * p.k_i(0) + b)) << b).sum()
            };
            of_u.extend(residue([read(&sums[i])].into_iter(), modulus));
            of_v.extend(residue(columns.split_off(..p.k_i(i)).unwrap().iter().map(read), modulus));
        }
        let high = Gf::from_bits(p.lambda, |b| b < p.w_grind && bit(&high, m * p.w_grind + b));
        let u = element(&apply(&t.W_crt, &from_bits(of_u))) + element(&t.M_tree.0) * high;
        let [g, g_prime] = hashes.each_ref().map(|all| from_bits(all.iter().map(|h| bit(h, m))));
        c_mult.extend(xor(&apply(&t.F, &u.to_bytes()), &xor(&g, &g_prime)));
        v_bar.push(element(&xor(&apply(&t.W_tree, &from_bits(of_v)), &apply(&t.W_gate, &g))));
        u_bar.push(u);
    }
    (u_bar, v_bar, c_mult)
}

/// The VOLE check's hash of ℓ elements and then the ten masks.
fn vole_hash(p: &Params, chall1: &[u8], x: &[Gf], masks: &[Gf]) -> Vec<u8> {
    let key: Vec<_> = chall1.chunks(p.size()).map(|bytes| Gf::new(p.lambda, bytes)).collect();
    let ((r, points), (hashed, hiding)) = (key.split_at(4), masks.split_at(6));
    let y: Vec<_> =
        points.iter().map(|&s| Gf::horner(s, x.iter().chain(hashed).copied())).collect();
    (0..4).flat_map(|i| (r[i] * y[0] + y[i + 1] + hiding[i]).to_bytes()).collect()
}

pub fn sign(name: &'static str, sk: &[u8], msg: &[u8], rho: &[u8]) -> Run {
    let t = &tables(name);
    let (&Tables { lambda, tau, w_grind, .. }, em) = (t, name.contains("-em-"));
    let p = &Params { lambda, tau, w_grind, t_open: t_open(name), em, one_uhash: true };

    // The function is v2's, and the witness that of our proof of degree 7.
    let (function, (x, k)) = (v1::Set::named(name).with_degree(7), sk.split_at(p.n_st_bytes()));
    let input = crate::v2::witness::input_blocks(p, x).concat();
    let (y, w) = statement::extend_witness(&function, &input, k);
    let (pk, l) = ([x, &y].concat(), w.len());
    let mu = p.h2(0, &[&pk, msg], 2 * p.size());
    let (r, iv_pre) = p.h3(&[k, &mu, rho]);
    let iv = p.h4(&[&iv_pre[..], &mu].concat());

    // Only the first ℓ bits of the streams are corrected.
    let vole = vole_commit(p, &r, &iv, l + (MASKS * p.k_i(0)).div_ceil(8));
    let others = vole.c.iter().map(|c_i| xor(&vole.u, c_i));
    let sums: Vec<_> = [vole.u.clone()].into_iter().chain(others).collect();
    let c: Vec<u8> = vole.c.iter().flat_map(|c_i| &c_i[..l]).copied().collect();
    let (u_bar, v_bar, c_mult) = masks((p, t), [&r, &iv], &sums, &vole.v, 8 * l);
    let chall1 = p.h2(1, &[&mu, &vole.com, &c, &c_mult, &iv_pre], 8 * p.size() + 8);

    let elements = |bits: &[u8]| -> Vec<_> {
        (0..8 * l).map(|i| Gf::new(lambda, &[bit(bits, i).into()])).collect()
    };
    let tag = |i| Gf::new(lambda, &apply(&t.W_crt, &Gf::row(&vole.v, i).to_bytes()));
    let tags: Vec<_> = (0..8 * l).map(tag).collect();
    let u_tilde = vole_hash(p, &chall1, &elements(&vole.u), &u_bar);
    let v_tilde = vole_hash(p, &chall1, &tags, &v_bar);
    let d = xor(&w, &vole.u[..l]);
    let chall2 = p.h2(2, &[&chall1, &u_tilde, &v_tilde, &d], 3 * p.size() + 8);

    // v2's constraint on the key's first two bits follows those that each bit is a bit.
    let bits: Vec<_> = tags.iter().zip(elements(&w)).map(|(&v, w)| Poly(vec![v, w])).collect();
    let mut z = statement::constraints(&function, &input, &y, &bits);
    z.insert(8 * l, bits[0].clone() * bits[1].clone());
    let a_tilde = v1::quicksilver(lambda, &chall2, &z, &u_bar[..6], &v_bar[..6]);
    let (ctr, chall3, opening) = grind(p, &chall2, &a_tilde, &vole.decom);

    let mut steps = Steps::default();
    steps.bytes(&[("mu", &mu), ("root_seed", &r), ("iv_pre", &iv_pre), ("iv", &iv)]);
    note_tree(&mut steps, p, &iv, &vole);
    steps.bytes(&[("u", &vole.u[..l]), ("v_column_0", &vole.v[0]), ("c_1", &c[..l])]);
    steps.value("u_bar", in_hex(&u_bar)).value("v_bar", in_hex(&v_bar));
    steps.bytes(&[("c_mult", &c_mult), ("chall1", &chall1), ("v_row_0", &tags[0].to_bytes())]);
    steps.bytes(&[("u_tilde", &u_tilde), ("v_tilde", &v_tilde), ("witness", &w), ("d", &d)]);
    steps.bytes(&[("chall2", &chall2)]);
    note_constraints(&mut steps, &z, 7);
    steps.value("a_tilde", in_hex(&a_tilde));
    note_grinding(&mut steps, p, &chall2, &a_tilde, ctr);

    let fields = vec![
        ("c", c),
        ("c_mult", c_mult),
        ("ũ", u_tilde),
        ("d", d),
        ("ã", a_tilde[1..].iter().flat_map(|a| a.to_bytes()).collect()),
        ("opening", opening),
        ("chall3", chall3),
        ("iv", iv_pre),
        ("ctr", ctr.to_le_bytes().to_vec()),
    ];
    Run { public_key: pk, fields, steps }
}
