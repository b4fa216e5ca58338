//! The batch all-but-one vector commitment (§5).

use super::params::{Params, prg};
use crate::field::WideGf;

/// Something for each entry `j` of each vector `i`.
pub type Entries<T> = Vec<Vec<T>>;

/// `decom`: every node of the tree, and every leaf's commitment.
pub struct Decom {
    pub k: Vec<Vec<u8>>,
    pub com: Entries<Vec<u8>>,
}

/// BAVC.PosInTree (Fig. 5.2).
pub fn pos_in_tree(p: &Params, i: usize, j: usize) -> usize {
    let half = 1 << (p.k() - 1);
    if j < half {
        p.leaves() - 1 + p.tau * j + i
    } else {
        p.leaves() - 1 + p.tau * half + p.tau_1() * (j % half) + i
    }
}

/// FAEST.LeafHash (Fig. 5.3).
fn leaf_hash(p: &Params, uhash: &[u8], x0: &[u8], x1: &[u8]) -> Vec<u8> {
    let [u, x0, x1] = [uhash, x0, x1].map(|bytes| WideGf::new(3 * p.lambda, bytes));
    (x0 * u + x1).to_bytes()
}

/// FAEST.LeafCommit and FAEST-EM.LeafCommit (Fig. 5.3): `sd` and `com`.
fn leaf_commit(p: &Params, r: &[u8], iv: &[u8], twk: usize, uhash: &[u8]) -> (Vec<u8>, Vec<u8>) {
    if p.em {
        return (r.to_vec(), prg(r, iv, twk, 2 * p.size()));
    }
    let stream = prg(r, iv, twk, 4 * p.size());
    let (sd, x1) = stream.split_at(p.size());
    (sd.to_vec(), leaf_hash(p, uhash, sd, x1))
}

/// Each vector's key of LeafHash. Erratum: Figs. 5.4 and 5.5 have two lines for this; the first,
/// with a key for each vector, is v2.
pub fn uhash(p: &Params, iv: &[u8]) -> Vec<Vec<u8>> {
    let keys = p.h0(iv, 3 * p.size() * p.tau);
    let key = |i| keys.chunks(3 * p.size()).nth(if p.one_uhash { 0 } else { i }).unwrap().to_vec();
    (0..p.tau).map(key).collect()
}

/// `(k_{2α+1}, k_{2α+2}) ← PRG(k_α, iv, α; 2λ)`.
fn expand(p: &Params, k: &mut [Vec<u8>], iv: &[u8], alpha: usize) {
    let children = prg(&k[alpha], iv, alpha, 2 * p.size());
    k[2 * alpha + 1] = children[..p.size()].to_vec();
    k[2 * alpha + 2] = children[p.size()..].to_vec();
}

/// `com ← H_1(h_0 ‖ … ‖ h_{τ-1})`, where `h_i ← H_1(com_{i,0} ‖ … ‖ com_{i,N_i-1})`.
fn hash_commitments(p: &Params, com: &Entries<Vec<u8>>) -> Vec<u8> {
    p.h1(&com.iter().map(|com_i| p.h1(com_i)).collect::<Vec<_>>())
}

/// BAVC.Commit (Fig. 5.4): `com`, `decom` and the seeds.
pub fn commit(p: &Params, r: &[u8], iv: &[u8]) -> (Vec<u8>, Decom, Entries<Vec<u8>>) {
    let l = p.leaves();
    // 1-4
    let uhash = uhash(p, iv);
    // 5-7
    let mut k = vec![Vec::new(); 2 * l - 1];
    k[0] = r.to_vec();
    for alpha in 0..l - 1 {
        expand(p, &mut k, iv, alpha);
    }
    // 8-11
    let leaf = |i, j| leaf_commit(p, &k[pos_in_tree(p, i, j)], iv, i + l - 1, &uhash[i]);
    let (sd, com) = (0..p.tau).map(|i| (0..p.n_i(i)).map(|j| leaf(i, j)).unzip()).unzip();
    // 12-15
    (hash_commitments(p, &com), Decom { k, com }, sd)
}

/// Lines 4 to 22 of BAVC.Open (Fig. 5.4): the nodes that open all but the entries `deltas`.
pub fn nodes_to_open(p: &Params, deltas: &[usize]) -> Option<Vec<usize>> {
    // 4-15
    let (mut s, mut n_h) = (vec![false; 2 * p.leaves() - 1], 0);
    for (i, &delta) in deltas.iter().enumerate() {
        let mut alpha = pos_in_tree(p, i, delta);
        s[alpha] = true;
        n_h += 1;
        while alpha > 0 && !s[(alpha - 1) / 2] {
            alpha = (alpha - 1) / 2;
            s[alpha] = true;
            n_h += 1;
        }
    }
    // 16-17
    if n_h + 1 - 2 * p.tau > p.t_open {
        return None;
    }
    // 18-22
    let parents = (0..p.leaves() - 1).rev().filter(|i| s[2 * i + 1] != s[2 * i + 2]);
    Some(parents.map(|i| 2 * i + 1 + usize::from(s[2 * i + 1])).collect())
}

/// BAVC.Open (Fig. 5.4): `decom_I`.
pub fn open(p: &Params, decom: &Decom, deltas: &[usize]) -> Option<Vec<u8>> {
    // 3
    let mut decom_i: Vec<u8> = (0..p.tau).flat_map(|i| decom.com[i][deltas[i]].clone()).collect();
    // 4-23
    for alpha in nodes_to_open(p, deltas)? {
        decom_i.extend(&decom.k[alpha]);
    }
    // 24
    decom_i.resize((p.n_leafcom() * p.tau + p.t_open) * p.size(), 0);
    Some(decom_i)
}

/// A verifier's seed, which is ⊥ if it is hidden.
pub type Opened = Option<Vec<u8>>;

/// BAVC.Reconstruct (Fig. 5.5): `com` and the seeds.
pub fn reconstruct(
    p: &Params,
    decom_i: &[u8],
    deltas: &[usize],
    iv: &[u8],
) -> Option<(Vec<u8>, Entries<Opened>)> {
    let (l, com_len) = (p.leaves(), p.n_leafcom() * p.size());
    // 1-5
    let (hidden_com, nodes) = decom_i.split_at(p.tau * com_len);
    let mut nodes = nodes.chunks(p.size());
    let uhash = uhash(p, iv);
    // 6-11
    let (mut s, mut k) = (vec![false; 2 * l - 1], vec![Vec::new(); 2 * l - 1]);
    for (i, &delta) in deltas.iter().enumerate() {
        s[pos_in_tree(p, i, delta)] = true;
    }
    // 12-21
    for i in (0..l - 1).rev() {
        s[i] = s[2 * i + 1] || s[2 * i + 2];
        if s[2 * i + 1] != s[2 * i + 2] {
            k[2 * i + 1 + usize::from(s[2 * i + 1])] = nodes.next()?.to_vec();
        }
    }
    // 22-23. Erratum: as written, line 22 refuses all padding, even zeros.
    if nodes.flatten().any(|&byte| byte != 0) {
        return None;
    }
    // 24-27
    for i in (0..l - 1).filter(|&i| !s[i]) {
        expand(p, &mut k, iv, i);
    }
    // 28-34
    let leaf = |i: usize, j| {
        let alpha = pos_in_tree(p, i, j);
        if s[alpha] {
            return (None, hidden_com[i * com_len..][..com_len].to_vec());
        }
        let (sd, com) = leaf_commit(p, &k[alpha], iv, i + l - 1, &uhash[i]);
        (Some(sd), com)
    };
    let (sd, com) = (0..p.tau).map(|i| (0..p.n_i(i)).map(|j| leaf(i, j)).unzip()).unzip();
    // 36-38
    Some((hash_commitments(p, &com), sd))
}
