//! The proof that the constraints hold (Fig. 6.23).

use super::committed::Committed;
use super::constraints::owf_constraints;
use super::params::Params;
use crate::field::{Gf, Poly, bit};
use crate::universal::zk_hash;

/// What ZK.OWFProve returns, and what the traces show of its inside.
pub struct OwfProof {
    pub a_tilde: [Gf; 3],
    pub u_star: [Gf; 2],
    pub v_star: [Gf; 2],
    pub z: Vec<Poly>,
}

/// Lines 5, 6 and 9 of both algorithms: each λ of the 2λ rows after the witness, as one element.
fn embed_masks(p: &Params, matrix: &[Vec<u8>]) -> [Gf; 2] {
    let rows: Vec<_> = (0..2 * p.lambda).map(|i| Gf::row(matrix, 8 * p.l() + i)).collect();
    [0, 1].map(|j| Gf::combine(&rows[j * p.lambda..][..p.lambda]))
}

/// ZK.OWFProve.
pub fn owf_prove(
    p: &Params,
    w: &[u8],
    u: &[u8],
    v: &[Vec<u8>],
    pk: &[u8],
    chall2: &[u8],
) -> OwfProof {
    // 1-2. Erratum: the tag comes first and the value last, as in Fig. 6.1.
    let committed = |i| Poly(vec![Gf::row(v, i), Gf::new(p.lambda, &[bit(w, i).into()])]);
    let w: Vec<_> = (0..8 * p.l()).map(committed).map(Committed::Signer).collect();
    // 4-9
    let u_star = [0, 1].map(|j| Gf::new(p.lambda, &u[j * p.size()..][..p.size()]));
    let v_star = embed_masks(p, v);
    // 12-13
    let z: Vec<_> = owf_constraints(p, &w, pk).iter().map(|z| z.rho().clone()).collect();
    let a = |j: usize| z.iter().map(move |z| z.0[j]);
    // 14-16. Erratum: the figure has u* and v* the other way round.
    let a_tilde = [
        zk_hash(p.lambda, chall2, a(0), v_star[0]),
        zk_hash(p.lambda, chall2, a(1), u_star[0] + v_star[1]),
        zk_hash(p.lambda, chall2, a(2), u_star[1]),
    ];
    OwfProof { a_tilde, u_star, v_star, z }
}

/// ZK.OWFVerify: the `ã_0` that the signer must have had.
pub fn owf_verify(
    p: &Params,
    d: &[u8],
    q: &[Vec<u8>],
    pk: &[u8],
    chall2: &[u8],
    chall3: &[u8],
    [a1_tilde, a2_tilde]: [Gf; 2],
) -> Gf {
    // 1-3
    let delta = Gf::new(p.lambda, chall3);
    let committed = |i| {
        let gamma = Gf::row(q, i) + Gf::new(p.lambda, &[bit(d, i).into()]) * delta;
        Committed::Verifier { gamma, d: 1, delta }
    };
    let w: Vec<_> = (0..8 * p.l()).map(committed).collect();
    // 5-10
    let [q0_star, q1_star] = embed_masks(p, q);
    let q_star = q0_star + delta * q1_star;
    // 12-14
    let z = owf_constraints(p, &w, pk);
    let q_tilde = zk_hash(p.lambda, chall2, z.iter().map(Committed::gamma), q_star);
    // 16
    q_tilde + a1_tilde * delta + a2_tilde * delta * delta
}
