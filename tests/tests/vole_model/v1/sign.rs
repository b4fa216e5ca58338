//! The signer of FAEST v1.1 (Fig. 8.2), with the changes of the one-tree and half-tree schemes.

use mpcith_tests::trace::Steps;

use super::trees::{Commitment, Vector};
use super::{Set, Trees, statement};
use crate::convert::convert_to_vole;
use crate::field::{Gf, Poly, bit, xor};
use crate::rijndael::{hash, prg};
use crate::run::{Run, in_hex, note_constraints};
use crate::universal::{vole_hash, zk_hash};

/// The ZKHash of each coefficient but the top one, from the constant term up. Coefficient `j` has
/// the mask `v[j] + u[j - 1]`.
pub fn quicksilver(lambda: usize, chall2: &[u8], z: &[Poly], u: &[Gf], v: &[Gf]) -> Vec<Gf> {
    let (degree, zero) = (u.len() + 1, Gf::new(lambda, &[]));
    let z: Vec<_> = z.iter().map(|constraint| constraint.lift(degree)).collect();
    assert!(z.iter().all(|z| z.0[degree] == zero), "the witness is wrong");
    let (u, v) = ([&[zero], u].concat(), [v, &[zero]].concat());
    (0..degree).map(|j| zk_hash(lambda, chall2, z.iter().map(|z| z.0[j]), u[j] + v[j])).collect()
}

/// The signature with the coins `rho`.
pub fn sign(set: &Set, secret_key: &[u8], message: &[u8], rho: &[u8]) -> Run {
    let (lambda, size) = (set.lambda, set.lambda / 8);
    let h = |parts: &[&[u8]], domain, len| hash(lambda, parts, domain, len);
    let (half_tree, grinds) = (set.trees == Trees::Half, set.w() > 0);
    let only_if = |condition: bool, bytes: &[u8]| if condition { bytes.to_vec() } else { vec![] };

    let (input, key) = secret_key.split_at(secret_key.len() - size);
    let (output, witness) = statement::extend_witness(set, input, key);
    let public_key = [input, &output].concat();
    let label = only_if(half_tree, &[&[set.name.len() as u8], set.name.as_bytes()].concat());
    let mu = h(&[&label, &public_key, message], 1, 2 * size);
    let root_and_iv = h(&[&label, key, &mu, rho, &only_if(grinds, &[0; 8])], 3, size + 16);
    let (root, iv) = root_and_iv.split_at(size);

    // VOLECommit (Fig. 5.4).
    let commitment = Commitment::new(set, root, iv);
    let digest = |parts: &[Vec<u8>]| h(&[&only_if(half_tree, iv), &parts.concat()], 1, 2 * size);
    let digests: Vec<_> = commitment.vectors.iter().map(|v| digest(&v.commitments)).collect();
    let len = witness.len() + set.degree * size + 2;
    let streams = |v: &Vector| v.seeds.iter().map(|seed| prg(seed, &v.iv, len)).collect();
    let (sums, columns): (Vec<_>, Vec<_>) =
        commitment.vectors.iter().map(streams).map(convert_to_vole).unzip();
    let (u, v) = (&sums[0], [columns.concat(), vec![vec![0; len]; set.w()]].concat());
    let corrections: Vec<_> = sums[1..].iter().flat_map(|sum| xor(u, sum)).collect();
    let h_com = digest(&digests);
    let chall1 = h(&[&mu, &h_com, &corrections, iv], 2, 5 * size + 8);

    let u_tilde = vole_hash(lambda, &chall1, u);
    let v_tilde: Vec<_> = v.iter().flat_map(|column| vole_hash(lambda, &chall1, column)).collect();
    let d = xor(&witness, &u[..witness.len()]);
    let h_v = h(&[&v_tilde], 1, 2 * size);
    let chall2 = h(&[&chall1, &u_tilde, &h_v, &d], 2, 3 * size + 8);

    let values = [&witness[..], &u[witness.len()..len - size - 2]].concat();
    let committed = |i| Poly(vec![Gf::row(&v, i), Gf::new(lambda, &[bit(&values, i).into()])]);
    let bits: Vec<_> = (0..8 * values.len()).map(committed).collect();
    let (bits, masks) = bits.split_at(8 * witness.len());
    let [v_star, u_star] = [0, 1].map(|j| {
        let coefficients: Vec<_> = masks.iter().map(|bit| bit.0[j]).collect();
        coefficients.chunks(lambda).map(Gf::combine).collect::<Vec<_>>()
    });
    let constraints = statement::constraints(set, input, &output, bits);
    let coefficients = quicksilver(lambda, &chall2, &constraints, &u_star, &v_star);
    let b_tilde = coefficients[0].to_bytes();
    let a_tilde: Vec<_> = coefficients[1..].iter().flat_map(|a| a.to_bytes()).collect();

    let encoded = |counter: u32| only_if(grinds, &counter.to_le_bytes());
    let answer = |counter: u32| {
        let chall3 = h(&[&chall2, &a_tilde, &b_tilde, &encoded(counter)], 2, size);
        if (lambda - set.w()..lambda).any(|i| bit(&chall3, i)) {
            return None;
        }
        let mut bits = (0..).map(|i| usize::from(bit(&chall3, i)));
        let number = |depth| (0..depth).map(|i| bits.next().unwrap() << i).sum();
        let deltas: Vec<usize> = set.depths().into_iter().map(number).collect();
        Some((commitment.open(set, &deltas)?, deltas, chall3, counter))
    };
    let ((opening, opened), deltas, chall3, counter) = (0..u32::MAX).find_map(answer).unwrap();

    let (mut steps, tree, vectors) = (Steps::default(), &commitment.trees[0], &commitment.vectors);
    steps.bytes(&[("witness", &witness), ("mu", &mu), ("root_seed", root), ("iv", iv)]);
    steps.bytes(&[("tree0_root", &tree[0]), ("tree0_node1", &tree[1]), ("tree0_node2", &tree[2])]);
    steps.bytes(&[("leaf_key_0_0", &tree[vectors[0].nodes[0]])]);
    for (i, vector) in vectors.iter().enumerate() {
        steps.bytes(&[(&format!("leaf_sd_{i}_0"), &vector.seeds[0])]);
        steps.bytes(&[(&format!("leaf_com_{i}_0"), &vector.commitments[0])]);
    }
    steps.bytes(&[("h_0", &digests[0]), ("h_com", &h_com), ("u", u)]);
    steps.bytes(&[("v_column_0", &v[0]), ("v_column_1", &v[1]), ("c_1", &corrections[..len])]);
    steps.bytes(&[("chall1", &chall1), ("u_tilde", &u_tilde)]);
    steps.bytes(&[("v_tilde_column_0", &v_tilde[..u_tilde.len()]), ("h_v", &h_v), ("d", &d)]);
    steps.bytes(&[("chall2", &chall2), ("v_row_0", &bits[0].0[0].to_bytes())]);
    steps.value("u_star", in_hex(&u_star)).value("v_star", in_hex(&v_star));
    note_constraints(&mut steps, &constraints, set.degree);
    steps.bytes(&[("a_tilde", &a_tilde), ("b_tilde", &b_tilde)]).value("counter", counter);
    steps.bytes(&[("chall3", &chall3)]).value("deltas", deltas).value("opened_nodes", opened);

    let fields = vec![
        ("c", corrections),
        ("ũ", u_tilde),
        ("d", d),
        ("ã", a_tilde),
        ("opening", opening),
        ("chall3", chall3),
        ("iv", iv.to_vec()),
        ("ctr", encoded(counter)),
    ];
    Run { public_key, fields, steps }
}
