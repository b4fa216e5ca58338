//! The signer's values under the names that the traces give them. This is no part of the scheme.

use mpcith_tests::trace::Steps;

use super::bavc::{nodes_to_open, pos_in_tree, uhash};
use super::params::Params;
use super::scheme::{self, Signing, ends_in_zeros, third_challenge};
use super::vole::{VoleCommitment, decode_all_chall3};
use crate::field::Gf;
use crate::run::{Run, in_hex, note_constraints};

/// Signs, and notes each step.
pub fn sign(p: &Params, sk: &[u8], msg: &[u8], rho: &[u8]) -> Run {
    let public_key = scheme::public_key(p, sk);
    let Signing { sigma, mu, r, iv, vole, chall1, v_tilde, w, chall2, proof } =
        scheme::sign(p, msg, sk, &public_key, rho);

    let mut steps = Steps::default();
    steps.bytes(&[("mu", &mu), ("root_seed", &r), ("iv_pre", &sigma.iv_pre), ("iv", &iv)]);
    note_tree(&mut steps, p, &iv, &vole);
    steps.bytes(&[("u", &vole.u), ("v_column_0", &vole.v[0]), ("v_column_1", &vole.v[1])]);
    steps.bytes(&[("c_1", &vole.c[0]), ("chall1", &chall1), ("u_tilde", &sigma.u_tilde)]);
    steps.bytes(&[("v_tilde_column_0", &v_tilde[0]), ("witness", &w), ("d", &sigma.d)]);
    steps.bytes(&[("chall2", &chall2), ("v_row_0", &Gf::row(&vole.v, 0).to_bytes())]);
    steps.value("u_star", in_hex(&proof.u_star)).value("v_star", in_hex(&proof.v_star));
    note_constraints(&mut steps, &proof.z, 3);
    for (j, a) in proof.a_tilde.iter().enumerate() {
        steps.bytes(&[(&format!("a{j}_tilde"), &a.to_bytes())]);
    }
    note_grinding(&mut steps, p, &chall2, &proof.a_tilde, sigma.ctr);
    Run { public_key, fields: sigma.fields(), steps }
}

pub fn note_tree(steps: &mut Steps, p: &Params, iv: &[u8], vole: &VoleCommitment) {
    let (k, com) = (&vole.decom.k, &vole.decom.com);
    steps.bytes(&[("tree_node1", &k[1]), ("tree_node2", &k[2])]);
    for (i, uhash) in uhash(p, iv).iter().enumerate() {
        steps.bytes(&[
            (&format!("leaf_key_{i}_0"), &k[pos_in_tree(p, i, 0)]),
            (&if p.one_uhash { "uhash".into() } else { format!("uhash_{i}") }, uhash),
            (&format!("leaf_sd_{i}_0"), &vole.sd[i][0]),
            (&format!("leaf_com_{i}_0"), &com[i][0]),
        ]);
    }
    steps.bytes(&[("h_0", &p.h1(&com[0])), ("h_com", &vole.com)]);
}

pub fn note_grinding(steps: &mut Steps, p: &Params, chall2: &[u8], a_tilde: &[Gf], ctr: u32) {
    let chall3 = |ctr| third_challenge(p, chall2, a_tilde, ctr);
    let rejected = (0..ctr).filter(|&ctr| ends_in_zeros(p, &chall3(ctr))).count();
    let deltas = decode_all_chall3(p, &chall3(ctr));
    steps.bytes(&[("chall3_at_counter_0", &chall3(0))]).value("counter", ctr);
    steps.value("openings_rejected", rejected).bytes(&[("chall3", &chall3(ctr))]);
    steps.value("deltas", &deltas[..]).value("opened_nodes", nodes_to_open(p, &deltas));
}
