//! The signer of FAEST v1.1 (Fig. 8.2), with the changes of the one-tree and half-tree schemes.

use crate::field::{Gf, Poly, bit, xor};
use crate::rijndael::{hash, prg};
use crate::trees::{Commitment, Vector};
use crate::{Set, Trees, statement};

/// ConvertToVOLE (Fig. 5.2): `u`, and a column for each bit of an entry's index.
fn convert_to_vole(vector: &Vector, len: usize) -> (Vec<u8>, Vec<Vec<u8>>) {
    let mut row: Vec<_> = vector.seeds.iter().map(|seed| prg(seed, &vector.iv, len)).collect();
    let mut columns = Vec::new();
    while row.len() > 1 {
        columns.push(row.chunks(2).fold(vec![0; len], |sum, pair| xor(&sum, &pair[1])));
        row = row.chunks(2).map(|pair| xor(&pair[0], &pair[1])).collect();
    }
    (row.remove(0), columns)
}

/// Fig. 4.4.
fn vole_hash(lambda: usize, challenge: &[u8], column: &[u8]) -> Vec<u8> {
    let size = lambda / 8;
    let key: Vec<_> = challenge.chunks(size).map(|bytes| Gf::new(lambda, bytes)).collect();
    let (x0, x1) = column.split_at(column.len() - size - 2);
    let mut x0 = x0.to_vec();
    x0.resize(x0.len().next_multiple_of(size), 0);
    let h0 = Gf::horner(key[4], x0.chunks(size).map(|bytes| Gf::new(lambda, bytes)));
    let h1 = Gf::horner(Gf::new(64, &challenge[5 * size..]), x0.chunks(8).map(|b| Gf::new(64, b)));
    let h1 = Gf::new(lambda, &h1.to_bytes());
    let [h2, h3] = [0, 2].map(|i| (key[i] * h0 + key[i + 1] * h1).to_bytes());
    xor(&[&h2[..], &h3[..2]].concat(), x1)
}

/// The masked ZKHash of each coefficient but the top one, from the constant term up. Each mask is
/// λ committed bits.
fn quicksilver(set: &Set, challenge: &[u8], constraints: &[Poly], masks: &[Poly]) -> Vec<Vec<u8>> {
    let key: Vec<_> = challenge.chunks(set.lambda / 8).map(|b| Gf::new(set.lambda, b)).collect();
    let lifted: Vec<_> = constraints.iter().map(|constraint| constraint.lift(set.degree)).collect();
    let zk_hash = |j: usize| {
        let [h0, h1] = [2, 3].map(|i| Gf::horner(key[i], lifted.iter().map(|c| c.0[j])));
        key[0] * h0 + key[1] * h1
    };
    let mut coefficients: Vec<_> = (0..=set.degree).map(zk_hash).collect();
    assert_eq!(coefficients.pop(), Some(Gf::new(set.lambda, &[])), "the witness is wrong");
    let x = Gf::new(set.lambda, &[2]);
    for (i, bits) in masks.chunks(set.lambda).enumerate() {
        for j in 0..2 {
            coefficients[i + j] =
                coefficients[i + j] + Gf::horner(x, bits.iter().rev().map(|b| b.0[j]));
        }
    }
    coefficients.into_iter().map(Gf::to_bytes).collect()
}

/// The public key of `secret_key`, and its signature with the coins `rho`.
pub fn sign(set: &Set, secret_key: &[u8], message: &[u8], rho: &[u8]) -> (Vec<u8>, Vec<u8>) {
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
    let (sums, columns): (Vec<_>, Vec<_>) =
        commitment.vectors.iter().map(|vector| convert_to_vole(vector, len)).unzip();
    let (u, v) = (&sums[0], [columns.concat(), vec![vec![0; len]; set.w()]].concat());
    let corrections: Vec<_> = sums[1..].iter().flat_map(|sum| xor(u, sum)).collect();
    let chall1 = h(&[&mu, &digest(&digests), &corrections, iv], 2, 5 * size + 8);

    let u_tilde = vole_hash(lambda, &chall1, u);
    let v_tilde: Vec<_> = v.iter().flat_map(|column| vole_hash(lambda, &chall1, column)).collect();
    let d = xor(&witness, &u[..witness.len()]);
    let chall2 = h(&[&chall1, &u_tilde, &h(&[&v_tilde], 1, 2 * size), &d], 2, 3 * size + 8);

    let values = [&witness[..], &u[witness.len()..len - size - 2]].concat();
    let committed = |i: usize| {
        let tag = Gf::from_bits(lambda, |column| bit(&v[column], i));
        Poly(vec![tag, Gf::new(lambda, &[bit(&values, i).into()])])
    };
    let bits: Vec<_> = (0..8 * values.len()).map(committed).collect();
    let (bits, masks) = bits.split_at(8 * witness.len());
    let constraints = statement::constraints(set, input, &output, bits);
    let coefficients = quicksilver(set, &chall2, &constraints, masks);
    let (b_tilde, a_tilde) = (&coefficients[0], coefficients[1..].concat());

    let answer = |counter: u32| {
        let counter = only_if(grinds, &counter.to_le_bytes());
        let chall3 = h(&[&chall2, &a_tilde, b_tilde, &counter], 2, size);
        if (lambda - set.w()..lambda).any(|i| bit(&chall3, i)) {
            return None;
        }
        let mut bits = (0..).map(|i| usize::from(bit(&chall3, i)));
        let number = |depth| (0..depth).map(|i| bits.next().unwrap() << i).sum();
        let opening =
            commitment.open(set, &set.depths().into_iter().map(number).collect::<Vec<_>>())?;
        Some([&corrections[..], &u_tilde, &d, &a_tilde, &opening, &chall3, iv, &counter].concat())
    };
    (public_key, (0..u32::MAX).find_map(answer).unwrap())
}
