//! Rijndael with any block and key size (FAEST v2, §4.1), and the two symmetric primitives.

use std::sync::LazyLock;

use aes::cipher::{BlockCipherEncrypt, KeyInit};
use shake::{ExtendableOutput, Shake128, Shake256};

use crate::field::xor;

/// `len` bytes of SHAKE on the parts and then the domain byte.
pub fn hash(lambda: usize, parts: &[&[u8]], domain: u8, len: usize) -> Vec<u8> {
    let (input, mut out) = ([&parts.concat()[..], &[domain]].concat(), vec![0; len]);
    match lambda {
        128 => Shake128::digest_xof(input, &mut out),
        _ => Shake256::digest_xof(input, &mut out),
    }
    out
}

/// The PRG of FAEST v1: AES in counter mode, with the IV as a big-endian counter.
pub fn prg(key: &[u8], iv: &[u8], len: usize) -> Vec<u8> {
    let start = u128::from_be_bytes(iv.try_into().unwrap());
    aes_stream(key, len, |n| start.wrapping_add(n.into()).to_be_bytes())
}

/// `len` bytes of the encryptions of `block(0)`, `block(1)` and so on.
pub fn aes_stream(key: &[u8], len: usize, block: impl Fn(u32) -> [u8; 16]) -> Vec<u8> {
    let mut blocks: Vec<_> =
        (0..).map(block).map(aes::Block::from).take(len.div_ceil(16)).collect();
    match key.len() {
        16 => aes::Aes128::new_from_slice(key).unwrap().encrypt_blocks(&mut blocks),
        24 => aes::Aes192::new_from_slice(key).unwrap().encrypt_blocks(&mut blocks),
        _ => aes::Aes256::new_from_slice(key).unwrap().encrypt_blocks(&mut blocks),
    }
    blocks.into_iter().flatten().take(len).collect()
}

pub fn double(a: u8) -> u8 {
    a << 1 ^ if a >= 0x80 { 0x1b } else { 0 }
}

pub static S_BOX: LazyLock<[u8; 256]> = LazyLock::new(|| {
    let powers_of_3: Vec<_> =
        std::iter::successors(Some(1), |&a| Some(a ^ double(a))).take(256).collect();
    let mut table = [0x63; 256];
    for (&power, inverse) in powers_of_3.iter().zip(powers_of_3.iter().rev()) {
        table[usize::from(power)] = (0..5).fold(0x63, |sum, i| sum ^ inverse.rotate_left(i));
    }
    table
});

/// The round constant of key word `i`, or `None` if no S-box makes that word. A constant of zero
/// stands for AES-256's words that have S-boxes but no rotation.
pub fn round_constant(i: usize, nk: usize) -> Option<u8> {
    match i % nk {
        0 => Some((1..i / nk).fold(1, |power, _| double(power))),
        4 if nk > 6 => Some(0),
        _ => None,
    }
}

/// The place from which ShiftRows takes byte `i` of a state of `len` bytes.
fn shift_source(len: usize, i: usize) -> usize {
    let offsets = if len == 32 { [0, 1, 3, 4] } else { [0, 1, 2, 3] };
    (i + 4 * offsets[i % 4]) % len
}

pub fn shift_rows<T: Clone>(state: &[T]) -> Vec<T> {
    (0..state.len()).map(|i| state[shift_source(state.len(), i)].clone()).collect()
}

pub fn inverse_shift_rows<T: Clone>(state: &[T]) -> Vec<T> {
    let mut before = state.to_vec();
    (0..state.len()).for_each(|i| before[shift_source(state.len(), i)] = state[i].clone());
    before
}

/// Each byte becomes `2a + 3b + c + d`, where those run down its column from the byte itself.
pub fn mix_columns<T>(state: &[T], add: impl Fn(&T, &T) -> T, double: impl Fn(&T) -> T) -> Vec<T> {
    let mixed = |i: usize| {
        let [a, b, c, d] = [0, 1, 2, 3].map(|down| &state[i / 4 * 4 + (i + down) % 4]);
        add(&add(&double(a), &add(&double(b), b)), &add(c, d))
    };
    (0..state.len()).map(mixed).collect()
}

pub struct Rijndael {
    pub rounds: usize,
    pub expanded_key: Vec<u8>,
}

impl Rijndael {
    pub fn new(key: &[u8], block_len: usize) -> Self {
        let (nk, rounds) = (key.len() / 4, key.len().max(block_len) / 4 + 6);
        let mut expanded_key = key.to_vec();
        for i in nk..(rounds + 1) * block_len / 4 {
            let mut word = expanded_key[4 * (i - 1)..].to_vec();
            if let Some(constant) = round_constant(i, nk) {
                word.rotate_left(usize::from(constant != 0));
                word.iter_mut().for_each(|byte| *byte = S_BOX[usize::from(*byte)]);
                word[0] ^= constant;
            }
            expanded_key.extend(xor(&word, &expanded_key[4 * (i - nk)..][..4]));
        }
        Self { rounds, expanded_key }
    }

    /// The state after each ShiftRows, and the ciphertext.
    pub fn encrypt(&self, block: &[u8]) -> (Vec<Vec<u8>>, Vec<u8>) {
        let mut round_keys = self.expanded_key.chunks(block.len());
        let (mut shifted, mut state) = (Vec::new(), xor(block, round_keys.next().unwrap()));
        for round_key in round_keys {
            state.iter_mut().for_each(|byte| *byte = S_BOX[usize::from(*byte)]);
            state = shift_rows(&state);
            shifted.push(state.clone());
            if shifted.len() < self.rounds {
                state = mix_columns(&state, |a, b| a ^ b, |&a| double(a));
            }
            state = xor(&state, round_key);
        }
        (shifted, state)
    }
}
