//! The one-way function, and the witness that it is proved with (§6.5).

use super::params::Params;
use crate::field::{bit, from_bits, xor};
use crate::rijndael::{Rijndael, S_BOX, double, mix_columns, shift_rows};

/// The β blocks of public input: `x`, and then `x` with its first bit flipped.
pub fn input_blocks(p: &Params, x: &[u8]) -> Vec<Vec<u8>> {
    (0..p.beta()).map(|b| [&[x[0] ^ b as u8], &x[1..]].concat()).collect()
}

/// The cipher and what it encrypts. With Even-Mansour, `x` is the key and `k` the block.
fn cipher_and_blocks(p: &Params, k: &[u8], x: &[u8]) -> (Rijndael, Vec<Vec<u8>>) {
    let (key, blocks) = if p.em { (x, vec![k.to_vec()]) } else { (k, input_blocks(p, x)) };
    (Rijndael::new(key, p.n_st_bytes()), blocks)
}

/// `F_k(x)`.
pub fn owf(p: &Params, k: &[u8], x: &[u8]) -> Vec<u8> {
    let (cipher, blocks) = cipher_and_blocks(p, k, x);
    let y: Vec<_> = blocks.iter().flat_map(|block| cipher.encrypt(block).1).collect();
    if p.em { xor(&y, k) } else { y }
}

/// InvNorm (Fig. 6.5).
fn inv_norm(x: u8) -> [bool; 4] {
    let times_x = |a: u8| (0..8).rev().fold(0, |sum, i| double(sum) ^ ((x >> i & 1) * a));
    // 2-4. As `x^255 = 1`, the power 255 - 17 is `1/x^17`, and it is zero where `x` is.
    let y = (0..255 - 17).fold(1, |power, _| times_x(power));
    // 5
    [0, 6, 7, 2].map(|i| bit(&[y], i))
}

/// FAEST.ExtendWitness (Fig. 6.15). Erratum: for Even-Mansour, line 6 expands `x` and line 16 starts
/// from `k`, but line 7 still saves `k`.
pub fn extend_witness(p: &Params, k: &[u8], x: &[u8]) -> Vec<u8> {
    // 6-7
    let (cipher, blocks) = cipher_and_blocks(p, k, x);
    let k_bar = &cipher.expanded_key;
    let mut w = k.to_vec();
    // 8-13
    let mut i_k = p.n_k();
    for _ in 0..p.s_ke() / 4 {
        w.extend(&k_bar[4 * i_k..][..4]);
        i_k += if p.lambda == 192 { 6 } else { 4 };
    }
    // 14-17
    let round_keys: Vec<_> = k_bar.chunks(p.n_st_bytes()).collect();
    for block in blocks {
        let mut state = xor(&block, round_keys[0]);
        for j in 0..p.rounds() - 1 {
            // 19-22
            if j % 2 == 0 {
                w.extend(from_bits(state.iter().flat_map(|&byte| inv_norm(byte))));
            }
            // 23-24
            state = state.iter().map(|&byte| S_BOX[usize::from(byte)]).collect();
            state = shift_rows(&state);
            // 25-26
            if j % 2 == 1 {
                w.extend(&state);
            }
            // 27-28
            state = mix_columns(&state, |a, b| a ^ b, |&a| double(a));
            state = xor(&state, round_keys[j + 1]);
        }
    }
    assert_eq!(w.len(), p.l());
    w
}
