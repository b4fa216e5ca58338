//! The constraints that a witness must meet (§6.6 to §6.8). Indices count bits, as in the figures.

use super::blocks::{Zk, add_round_key, bitwise_mix_columns, inverse_shift_rows, shift_rows};
use super::committed::Committed;
use super::params::Params;
use crate::rijndael::{Rijndael, double};

/// FAEST.KeyExpFwd (Fig. 6.16): the bits of all round keys.
fn key_exp_fwd(p: &Params, w: &[Committed]) -> Vec<Committed> {
    // 1-3
    let (mut y, mut i_wd, n_k) = (w[..p.lambda].to_vec(), p.lambda, p.n_k());
    for j in n_k..4 * (p.rounds() + 1) {
        if j % n_k == 0 || (n_k > 6 && j % n_k == 4) {
            // 6-7
            y.extend_from_slice(&w[i_wd..i_wd + 32]);
            i_wd += 32;
        } else {
            // 9-10
            for i in 0..32 {
                y.push(&y[32 * (j - n_k) + i] + &y[32 * (j - 1) + i]);
            }
        }
    }
    y
}

/// FAEST.KeyExpBkwd (Fig. 6.17): the bits that leave the inversion in each S-box.
fn key_exp_bkwd(p: &Params, zk: &Zk, x: &[Committed], x_key: &[Committed]) -> Vec<Committed> {
    let (mut y, mut i_wd) = (Vec::new(), 0);
    // 4. It rounds down: 4, 4 and 8.
    let rcon_evry = 4 * (p.lambda / 128);
    for j in 0..p.s_ke() {
        // 6-7
        let mut x_tilde = add_round_key(&x[8 * j..][..8], &x_key[i_wd + 8 * (j % 4)..][..8]);
        // 8-10
        if j % rcon_evry == 0 {
            let rcon = (0..j / rcon_evry).fold(1, |power, _| double(power));
            x_tilde = add_round_key(&x_tilde, &x[0].constant_to_vole(p.lambda, &[rcon]));
        }
        // 11
        y.extend(zk.inverse_affine(&x_tilde));
        // 12-14
        if j % 4 == 3 {
            i_wd += if p.lambda == 192 { 192 } else { 128 };
        }
    }
    y
}

/// FAEST.KeyExpCstrnts (Fig. 6.18): the constraints, and the bits of all round keys.
fn key_exp_cstrnts(p: &Params, zk: &Zk, w: &[Committed]) -> (Vec<Committed>, Vec<Committed>) {
    // 1-2
    let k = key_exp_fwd(p, w);
    let w_bar = key_exp_bkwd(p, zk, &w[p.lambda..], &k);
    // 5-6
    let (mut z, mut i_wd, mut do_rot_word) = (Vec::new(), 32 * (p.n_k() - 1), true);
    for j in 0..p.s_ke() / 4 {
        for r in 0..4 {
            // 10-11, seen from the other side: byte `r` of the rotated word is byte `r + 1`.
            let source = if do_rot_word { (r + 1) % 4 } else { r };
            // 12-15
            let (k_bits, w_bits) = (&k[i_wd + 8 * source..][..8], &w_bar[32 * j + 8 * r..][..8]);
            let (k_hat, k_hat_sq) = (zk.byte_combine(k_bits), zk.square_and_combine(k_bits));
            let (w_hat, w_hat_sq) = (zk.byte_combine(w_bits), zk.square_and_combine(w_bits));
            // 19-20
            z.push(&(&k_hat_sq * &w_hat) + &k_hat);
            z.push(&(&k_hat * &w_hat_sq) + &w_hat);
        }
        // 16
        if p.lambda == 256 {
            do_rot_word = !do_rot_word;
        }
        // 21
        i_wd += if p.lambda == 192 { 192 } else { 128 };
    }
    (z, k)
}

/// InvNormConstraints (Fig. 6.19): `y · a^2 · a^16 = a`.
fn inv_norm_constraints(a_conj: &[Committed; 8], y: &Committed) -> Committed {
    &(&(y * &a_conj[1]) * &a_conj[4]) + &a_conj[0]
}

/// ZK.EncCstrnts (Fig. 6.20). Each turn of the loop covers two rounds.
fn enc_cstrnts(
    p: &Params,
    zk: &Zk,
    input: &[Committed],
    output: &[Committed],
    w: &[Committed],
    k: &[&[Committed]],
) -> Vec<Committed> {
    let (n_st_bits, mut z) = (8 * p.n_st_bytes(), Vec::new());
    // 1
    let mut state_bits = add_round_key(input, k[0]);
    for r in 0..p.rounds() / 2 {
        let is_last = r == p.rounds() / 2 - 1;
        // 4-6
        let state_conj = zk.conjugates(&state_bits);
        let n = &w[3 * n_st_bits / 2 * r..][..n_st_bits / 2];
        // 7-14
        let mut st_prime = Vec::new();
        for (i, conj) in state_conj.iter().enumerate() {
            let y = zk.inv_norm_to_conjugates(&n[4 * i..][..4]);
            z.push(inv_norm_constraints(conj, &y[0]));
            st_prime.push(std::array::from_fn(|j| &conj[(j + 4) % 8] * &y[j % 4]));
        }
        // 16-17. Erratum: the prose of §6.7 names SquareAndCombine, which gives other tags.
        let k_0 = zk.state_to_bytes(k[2 * r + 1]);
        let k_1: Vec<_> = k_0.iter().map(|byte| byte * byte).collect();
        // 18-22
        let [st_0, st_1] = [(false, k_0), (true, k_1)].map(|(sq, k_b)| {
            let st = zk.s_box_affine(&st_prime, sq);
            let st = shift_rows(&st);
            let st = zk.mix_columns(&st, sq);
            add_round_key(&st, &k_b)
        });
        // 24-28
        let s_tilde = if is_last {
            add_round_key(output, k[p.rounds()])
        } else {
            w[n_st_bits / 2 + 3 * n_st_bits / 2 * r..][..n_st_bits].to_vec()
        };
        // 29-30
        let s_bits = zk.inverse_affine(&inverse_shift_rows(&s_tilde));
        // 31-37
        for (i, bits) in s_bits.chunks(8).enumerate() {
            let (s, s_sq) = (zk.byte_combine(bits), zk.square_and_combine(bits));
            z.push(&(&s_sq * &st_0[i]) + &s);
            z.push(&(&s * &st_1[i]) + &st_0[i]);
        }
        // 39-41
        if !is_last {
            state_bits = add_round_key(&bitwise_mix_columns(&s_tilde), k[2 * r + 2]);
        }
    }
    z
}

/// ZK.OWFConstraints (Fig. 6.22): commitments of degree 3, to zeros if `w` is a witness for `pk`.
pub fn owf_constraints(p: &Params, w: &[Committed], pk: &[u8]) -> Vec<Committed> {
    let (zk, n_st_bits) = (Zk::new(p.lambda), 8 * p.n_st_bytes());
    let (l_ke, l_enc) = (8 * p.l_ke(), 8 * p.l_enc());
    let constant_to_vole = |bytes: &[u8]| w[0].constant_to_vole(p.lambda, bytes);
    // 1-5
    let (x, y) = pk.split_at(p.n_st_bytes());
    let mut z = vec![(&w[0] * &w[1]).lift(3)];
    let (k, mut input, output);
    if p.em {
        // 8-11
        k = constant_to_vole(&Rijndael::new(x, p.n_st_bytes()).expanded_key);
        input = w[..p.lambda].to_vec();
        output = add_round_key(&input, &constant_to_vole(y));
    } else {
        // 13-17
        (input, output) = (constant_to_vole(x), constant_to_vole(y));
        let z_tilde;
        (z_tilde, k) = key_exp_cstrnts(p, &zk, &w[..l_ke]);
        z.extend(z_tilde.into_iter().map(|z| z.lift(3)));
    }
    // 18-22
    let k: Vec<_> = k.chunks(n_st_bits).collect();
    for (b, output) in output.chunks(n_st_bits).enumerate() {
        let w_tilde = &w[l_ke + b * l_enc..][..l_enc];
        if b == 1 {
            input[0] = &input[0] + zk.constant(1);
        }
        z.extend(enc_cstrnts(p, &zk, &input, output, w_tilde, &k));
    }
    z
}
