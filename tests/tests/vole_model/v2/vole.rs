//! From the vector commitment to a VOLE correlation (§5.5). A matrix is a list of its columns.

use super::bavc::{self, Decom, Entries};
use super::params::{Params, prg};
use crate::convert::convert_to_vole;
use crate::field::{bit, xor};

/// What the tweak of a vector's streams has above the vector's number.
const STREAMS: usize = 1 << 31;

/// DecodeAllChall3 (Fig. 5.7): the hidden entry Δ_i of each vector.
pub fn decode_all_chall3(p: &Params, chall: &[u8]) -> Vec<usize> {
    let decode_chall3 = |i: usize| {
        let (k, tau_1) = (p.k(), p.tau_1());
        let lo = if i < tau_1 { i * k } else { tau_1 * k + (i - tau_1) * (k - 1) };
        (0..p.k_i(i)).map(|j| usize::from(bit(chall, lo + j)) << j).sum()
    };
    (0..p.tau).map(decode_chall3).collect()
}

/// What FAEST.VOLECommit returns, and what the traces show of its inside.
pub struct VoleCommitment {
    pub com: Vec<u8>,
    pub decom: Decom,
    /// `c_1` to `c_{τ-1}`.
    pub c: Vec<Vec<u8>>,
    pub u: Vec<u8>,
    pub v: Vec<Vec<u8>>,
    pub sd: Entries<Vec<u8>>,
}

/// FAEST.VOLECommit (Fig. 5.8). Its line 2 is left over from v1.
pub fn vole_commit(p: &Params, r: &[u8], iv: &[u8], l_hat: usize) -> VoleCommitment {
    // 1
    let (com, decom, sd) = bavc::commit(p, r, iv);
    // 3-5
    let streams = |i: usize| sd[i].iter().map(|sd| prg(sd, iv, i + STREAMS, l_hat)).collect();
    let (u_i, v_i): (Vec<_>, Vec<_>) = (0..p.tau).map(streams).map(convert_to_vole).unzip();
    // 6
    let v = [v_i.concat(), vec![vec![0; l_hat]; p.w_grind]].concat();
    // 7-9
    let u = u_i[0].clone();
    let c = u_i[1..].iter().map(|u_i| xor(&u, u_i)).collect();
    VoleCommitment { com, decom, c, u, v, sd }
}

/// FAEST.VOLEReconstruct (Fig. 5.9): `com` and `Q`.
pub fn vole_reconstruct(
    p: &Params,
    chall3: &[u8],
    decom_i: &[u8],
    c: &[Vec<u8>],
    iv: &[u8],
    l_hat: usize,
) -> Option<(Vec<u8>, Vec<Vec<u8>>)> {
    // 1-5
    let deltas = decode_all_chall3(p, chall3);
    let (com, sd) = bavc::reconstruct(p, decom_i, &deltas, iv)?;
    let mut q = Vec::new();
    for (i, delta) in deltas.into_iter().enumerate() {
        // 8-10. The hidden seed comes first, and line 2 of Fig. 5.6 gives it a stream of zeros.
        let stream = |j: usize| match &sd[i][j ^ delta] {
            None => vec![0; l_hat],
            Some(sd) => prg(sd, iv, i + STREAMS, l_hat),
        };
        let (_, q_i) = convert_to_vole((0..p.n_i(i)).map(stream).collect());
        // 11-15
        for (j, q_ij) in q_i.into_iter().enumerate() {
            q.push(if i > 0 && delta >> j & 1 == 1 { xor(&q_ij, &c[i - 1]) } else { q_ij });
        }
    }
    // 16
    q.resize(p.lambda, vec![0; l_hat]);
    Some((com, q))
}
