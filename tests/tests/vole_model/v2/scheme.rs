//! The signature scheme (§7).

use super::bavc;
use super::params::Params;
use super::quicksilver::{OwfProof, owf_prove, owf_verify};
use super::vole::{VoleCommitment, decode_all_chall3, vole_commit, vole_reconstruct};
use super::witness::{extend_witness, owf};
use crate::field::{Gf, bit, xor};
use crate::universal::{B, vole_hash};

/// FAEST.KeyGen (Fig. 7.1): the secret key and the public key, from `coins(len)`.
///
/// Erratum: the secret key is stored as `x ‖ k`, and line 3 is right where the prose of §7.1 says
/// the opposite.
pub fn key_gen(p: &Params, mut coins: impl FnMut(usize) -> Vec<u8>) -> (Vec<u8>, Vec<u8>) {
    // 1-3
    let mut k = coins(p.size());
    while bit(&k, 0) && bit(&k, 1) {
        k = coins(p.size());
    }
    // 4-7
    let x = coins(p.n_st_bytes());
    let sk = [x, k].concat();
    let pk = public_key(p, &sk);
    (sk, pk)
}

/// `pk = x ‖ F_k(x)`.
pub fn public_key(p: &Params, sk: &[u8]) -> Vec<u8> {
    let (x, k) = sk.split_at(p.n_st_bytes());
    [x, &owf(p, k, x)].concat()
}

/// σ.
pub struct Signature {
    pub c: Vec<Vec<u8>>,
    pub u_tilde: Vec<u8>,
    pub d: Vec<u8>,
    pub a1_tilde: Gf,
    pub a2_tilde: Gf,
    pub decom_i: Vec<u8>,
    pub chall3: Vec<u8>,
    pub iv_pre: Vec<u8>,
    pub ctr: u32,
}

impl Signature {
    /// The encoding, field by field.
    pub fn fields(self) -> Vec<(&'static str, Vec<u8>)> {
        vec![
            ("c", self.c.concat()),
            ("ũ", self.u_tilde),
            ("d", self.d),
            ("ã", [self.a1_tilde.to_bytes(), self.a2_tilde.to_bytes()].concat()),
            ("opening", self.decom_i),
            ("chall3", self.chall3),
            ("iv", self.iv_pre),
            ("ctr", self.ctr.to_le_bytes().to_vec()),
        ]
    }

    fn parse(p: &Params, mut bytes: &[u8]) -> Option<Self> {
        let mut take = |len: usize| bytes.split_off(..len).map(<[u8]>::to_vec);
        let sigma = Self {
            c: (1..p.tau).map(|_| take(p.l_hat())).collect::<Option<_>>()?,
            u_tilde: take(p.size() + B)?,
            d: take(p.l())?,
            a1_tilde: Gf::new(p.lambda, &take(p.size())?),
            a2_tilde: Gf::new(p.lambda, &take(p.size())?),
            decom_i: take((p.n_leafcom() * p.tau + p.t_open) * p.size())?,
            chall3: take(p.size())?,
            iv_pre: take(16)?,
            ctr: u32::from_le_bytes(take(4)?.try_into().unwrap()),
        };
        bytes.is_empty().then_some(sigma)
    }
}

/// What FAEST.Sign returns, and what the traces show of its inside.
pub struct Signing {
    pub sigma: Signature,
    pub mu: Vec<u8>,
    pub r: Vec<u8>,
    pub iv: Vec<u8>,
    pub vole: VoleCommitment,
    pub chall1: Vec<u8>,
    pub v_tilde: Vec<Vec<u8>>,
    pub w: Vec<u8>,
    pub chall2: Vec<u8>,
    pub proof: OwfProof,
}

/// `chall3 = H_2^3(chall2 ‖ ã_0 ‖ ã_1 ‖ … ‖ ctr; λ)`.
pub fn third_challenge(p: &Params, chall2: &[u8], a_tilde: &[Gf], ctr: u32) -> Vec<u8> {
    let a_tilde: Vec<_> = a_tilde.iter().flat_map(|a| a.to_bytes()).collect();
    p.h2(3, &[chall2, &a_tilde, &ctr.to_le_bytes()], p.size())
}

/// Whether the top `w_grind` bits of `chall3` are zero.
pub fn ends_in_zeros(p: &Params, chall3: &[u8]) -> bool {
    (p.lambda - p.w_grind..p.lambda).all(|i| !bit(chall3, i))
}

/// Lines 19 to 26 of FAEST.Sign: `ctr`, `chall3` and `decom_I`. Erratum: the figure's loop has its
/// condition inverted, and does not advance `ctr` when the opening fails.
pub fn grind(
    p: &Params,
    chall2: &[u8],
    a_tilde: &[Gf],
    decom: &bavc::Decom,
) -> (u32, Vec<u8>, Vec<u8>) {
    for ctr in 0..=u32::MAX {
        // 20-23
        let chall3 = third_challenge(p, chall2, a_tilde, ctr);
        if !ends_in_zeros(p, &chall3) {
            continue;
        }
        // 24-26
        if let Some(decom_i) = bavc::open(p, decom, &decode_all_chall3(p, &chall3)) {
            return (ctr, chall3, decom_i);
        }
    }
    panic!("no counter gives an opening");
}

/// FAEST.Sign (Fig. 7.2), with the randomness `rho` of line 2.
pub fn sign(p: &Params, msg: &[u8], sk: &[u8], pk: &[u8], rho: &[u8]) -> Signing {
    let (x, k) = sk.split_at(p.n_st_bytes());
    // 3-5
    let mu = p.h2(0, &[pk, msg], 2 * p.size());
    let (r, iv_pre) = p.h3(&[k, &mu, rho]);
    let iv = p.h4(&iv_pre);

    // 7
    let vole = vole_commit(p, &r, &iv, p.l_hat());
    let VoleCommitment { com, decom, c, u, v, .. } = &vole;
    // 8. Erratum: this absorbs `iv`, where the figure has `iv_pre`.
    let chall1 = p.h2(1, &[&mu, com, &c.concat(), &iv], 5 * p.size() + 8);

    // 10-11
    let u_tilde = vole_hash(p.lambda, &chall1, u);
    let v_tilde: Vec<_> = v.iter().map(|column| vole_hash(p.lambda, &chall1, column)).collect();
    // 12-14
    let w = extend_witness(p, k, x);
    let d = xor(&w, &u[..p.l()]);
    let chall2 = p.h2(2, &[&chall1, &u_tilde, &v_tilde.concat(), &d], 3 * p.size() + 8);

    // 16-18
    let proof = owf_prove(p, &w, &u[p.l()..][..2 * p.size()], v, pk, &chall2);
    // 19-26
    let (ctr, chall3, decom_i) = grind(p, &chall2, &proof.a_tilde, decom);

    // 28
    let ([_, a1_tilde, a2_tilde], c) = (proof.a_tilde, c.clone());
    let sigma = Signature { c, u_tilde, d, a1_tilde, a2_tilde, decom_i, chall3, iv_pre, ctr };
    Signing { sigma, mu, r, iv, vole, chall1, v_tilde, w, chall2, proof }
}

/// FAEST.Verify (Fig. 7.3).
pub fn verify(p: &Params, msg: &[u8], pk: &[u8], sigma: &[u8]) -> bool {
    // 1-3
    let Some(Signature { c, u_tilde, d, a1_tilde, a2_tilde, decom_i, chall3, iv_pre, ctr }) =
        Signature::parse(p, sigma)
    else {
        return false;
    };
    let mu = p.h2(0, &[pk, msg], 2 * p.size());
    let iv = p.h4(&iv_pre);
    // 4-5
    if !ends_in_zeros(p, &chall3) {
        return false;
    }

    // 7-9
    let Some((com, q)) = vole_reconstruct(p, &chall3, &decom_i, &c, &iv, p.l_hat()) else {
        return false;
    };
    // 10, with the erratum of the signer's line 8.
    let chall1 = p.h2(1, &[&mu, &com, &c.concat(), &iv], 5 * p.size() + 8);

    // 12-14
    let column_of_d = |j: usize| {
        let q_tilde = vole_hash(p.lambda, &chall1, &q[j]);
        if bit(&chall3, j) { xor(&q_tilde, &u_tilde) } else { q_tilde }
    };
    let matrix_d: Vec<_> = (0..p.lambda).flat_map(column_of_d).collect();
    // 15
    let chall2 = p.h2(2, &[&chall1, &u_tilde, &matrix_d, &d], 3 * p.size() + 8);

    // 17-19
    let a0_tilde = owf_verify(p, &d, &q, pk, &chall2, &chall3, [a1_tilde, a2_tilde]);
    chall3 == third_challenge(p, &chall2, &[a0_tilde, a1_tilde, a2_tilde], ctr)
}
