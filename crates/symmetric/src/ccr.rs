//! The circular correlation robust hash of Guo, Katz, Wang and Yu, in its keyed form:
//! `H_K(x) = E_K(σ(x)) ⊕ σ(x)`, where `E` is Rijndael with a block as long as `x`.

use mpcith_field::bits::{array, xor_into};
use mpcith_field::{Backend, Secret, dispatch};

use crate::rijndael::{BlockCipher, Cipher, encrypt_each, hardware};

/// `σ(x) = (x_L ⊕ x_R) ‖ x_L`, on each `len` bytes.
///
/// Both `σ(x)` and `σ(x) ⊕ x` must be bijections. If the second is not, `H(x) ⊕ x` gives `x`
/// away in `2^(λ/2)` steps.
pub fn sigma(len: usize, inputs: &[u8], out: &mut [u8]) {
    fn sized<const HALF: usize>(inputs: &[u8], out: &mut [u8]) {
        let inputs = inputs.as_chunks::<HALF>().0.as_chunks::<2>().0;
        let out = out.as_chunks_mut::<HALF>().0.as_chunks_mut::<2>().0;
        for ([left, right], out) in inputs.iter().zip(out) {
            *out = [core::array::from_fn(|i| left[i] ^ right[i]), *left];
        }
    }
    match len {
        16 => sized::<8>(inputs, out),
        24 => sized::<12>(inputs, out),
        _ => sized::<16>(inputs, out),
    }
}

/// Writes the hash of input `i` at `i * stride`.
pub fn hash(cipher: Cipher, inputs: &[u8], out: &mut [u8], stride: usize) {
    hash_with(cipher, inputs, out, stride, false);
}

/// Writes `H(x) ‖ H(x) ⊕ x` for each input `x`: two strings whose sum is `x`.
pub fn children(cipher: Cipher, inputs: &[u8], out: &mut [u8]) {
    hash_with(cipher, inputs, out, 2 * cipher.block_len, true);
}

fn hash_with(cipher: Cipher, inputs: &[u8], out: &mut [u8], stride: usize, and_sibling: bool) {
    match cipher.block_len {
        16 => sized::<16, 16, true>(cipher, inputs, out, stride, and_sibling),
        24 => sized::<24, 24, true>(cipher, inputs, out, stride, and_sibling),
        _ => sized::<32, 32, true>(cipher, inputs, out, stride, and_sibling),
    }
}

/// The form `E_K(x) ⊕ σ(x)`, in which the cipher gets `x` itself.
#[derive(Clone, Copy)]
pub struct FeedForward<'a> {
    pub block_cipher: BlockCipher,
    /// One of its [`BlockCipher::schedules`].
    pub cipher: Cipher<'a>,
}

impl FeedForward<'_> {
    /// As [`hash`].
    pub fn hash(self, inputs: &[u8], out: &mut [u8], stride: usize) {
        self.hash_with(inputs, out, stride, false);
    }

    /// As [`children`].
    pub fn children(self, inputs: &[u8], out: &mut [u8]) {
        self.hash_with(inputs, out, 2 * self.block_cipher.block_len(), true);
    }

    fn hash_with(self, inputs: &[u8], out: &mut [u8], stride: usize, and_sibling: bool) {
        let hash = match self.block_cipher {
            BlockCipher::Aes => sized::<16, 16, false>,
            BlockCipher::Rijndael256Cut => sized::<24, 32, false>,
            BlockCipher::Rijndael256 => sized::<32, 32, false>,
        };
        hash(self.cipher, inputs, out, stride, and_sibling);
    }
}

/// [`FeedForward::children`] with a key of its own for each input.
pub fn children_under_each(
    backend: Backend,
    block_cipher: BlockCipher,
    keys: &[u8],
    inputs: &[u8],
    out: &mut [u8],
) {
    /// From `E_K(x)` in the place of each left child. A half of a string is one integer.
    fn finish<const HALF: usize>(inputs: &[u8], out: &mut [u8]) {
        let integer = |half: &[u8; HALF]| {
            let mut bytes = [0; 16];
            bytes[..HALF].copy_from_slice(half);
            u128::from_le_bytes(bytes)
        };
        let inputs = inputs.as_chunks::<HALF>().0.as_chunks::<2>().0;
        let children = out.as_chunks_mut::<HALF>().0.as_chunks_mut::<4>().0;
        for ([x_l, x_r], children) in inputs.iter().zip(children) {
            let (x_l, x_r) = (integer(x_l), integer(x_r));
            let (h_l, h_r) = (integer(&children[0]) ^ x_l ^ x_r, integer(&children[1]) ^ x_l);
            *children = [h_l, h_r, h_l ^ x_l, h_r ^ x_r].map(|half| *array(&half.to_le_bytes(), 0));
        }
    }
    let len = block_cipher.block_len();
    encrypt_each(backend, block_cipher, keys, inputs, out, 2 * len);
    match len {
        16 => finish::<8>(inputs, out),
        24 => finish::<12>(inputs, out),
        _ => finish::<16>(inputs, out),
    }
}

/// For inputs of `L` bytes in blocks of `S`. The cipher gets `σ(x)` if `OF_SIGMA`, and else `x`.
fn sized<const L: usize, const S: usize, const OF_SIGMA: bool>(
    cipher: Cipher,
    inputs: &[u8],
    out: &mut [u8],
    stride: usize,
    and_sibling: bool,
) {
    let round_keys = cipher.round_keys().as_chunks::<S>().0;
    dispatch!(cipher.backend,
        portable => in_steps::<L, S, OF_SIGMA>(cipher, inputs, out, stride, and_sibling),
        isa => hardware::ccr_hash::<_, L, S, OF_SIGMA>(isa, round_keys, inputs, out, stride, and_sibling));
}

/// The definition, for the portable back end.
fn in_steps<const L: usize, const S: usize, const OF_SIGMA: bool>(
    cipher: Cipher,
    inputs: &[u8],
    out: &mut [u8],
    stride: usize,
    and_sibling: bool,
) {
    let mut sigmas = Secret::zeroed(inputs.len());
    sigma(L, inputs, &mut sigmas);
    let mut blocks = Secret::zeroed(inputs.len() / L * S);
    let encrypted = if OF_SIGMA { &sigmas[..] } else { inputs };
    for (block, input) in blocks.chunks_exact_mut(S).zip(encrypted.chunks_exact(L)) {
        block[..L].copy_from_slice(input);
    }
    cipher.encrypt(&mut blocks);
    for (i, block) in blocks.chunks_exact_mut(S).enumerate() {
        let hash = &mut block[..L];
        xor_into(hash, &sigmas[i * L..]);
        out[i * stride..][..L].copy_from_slice(hash);
        if and_sibling {
            xor_into(hash, &inputs[i * L..]);
            out[i * stride + L..][..L].copy_from_slice(hash);
        }
    }
}
