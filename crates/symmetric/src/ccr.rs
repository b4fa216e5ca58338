//! The circular correlation robust hash of Guo, Katz, Wang and Yu, in its keyed form:
//! `H_K(x) = E_K(σ(x)) ⊕ σ(x)`, where `E` is Rijndael with a block as long as `x`.

use mpcith_field::bits::{array, array_mut};
use mpcith_field::{Backend, Secret, dispatch};

use crate::rijndael::{BlockCipher, Cipher, PORTABLE_BLOCKS, encrypt_each, hardware};

/// `σ(x) = (x_L ⊕ x_R) ‖ x_L`, on each `len` bytes.
///
/// Both `σ(x)` and `σ(x) ⊕ x` must be bijections. If the second is not, `H(x) ⊕ x` gives `x`
/// away in `2^(λ/2)` steps.
pub fn sigma(len: usize, inputs: &[u8], out: &mut [u8]) {
    fn sized<const L: usize>(inputs: &[u8], out: &mut [u8]) {
        for (x, out) in inputs.as_chunks::<L>().0.iter().zip(out.as_chunks_mut().0) {
            *out = Halves::of(x).sigma().bytes();
        }
    }
    match len {
        16 => sized::<16>(inputs, out),
        24 => sized::<24>(inputs, out),
        _ => sized::<32>(inputs, out),
    }
}

/// A string of `L` bytes, each half of which is one integer.
#[derive(Clone, Copy)]
struct Halves<const L: usize>([u128; 2]);

impl<const L: usize> Halves<L> {
    #[inline(always)]
    fn of(bytes: &[u8; L]) -> Self {
        let (mut left, mut right) = ([0; 16], [0; 16]);
        left[..L / 2].copy_from_slice(&bytes[..L / 2]);
        right[..L / 2].copy_from_slice(&bytes[L / 2..]);
        Self([u128::from_le_bytes(left), u128::from_le_bytes(right)])
    }

    #[inline(always)]
    fn bytes(self) -> [u8; L] {
        let mut bytes = [0; L];
        bytes[..L / 2].copy_from_slice(&self.0[0].to_le_bytes()[..L / 2]);
        bytes[L / 2..].copy_from_slice(&self.0[1].to_le_bytes()[..L / 2]);
        bytes
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self([self.0[0] ^ other.0[0], self.0[1] ^ other.0[1]])
    }

    #[inline(always)]
    fn sigma(self) -> Self {
        let [left, right] = self.0;
        Self([left ^ right, left])
    }

    /// Writes the hash of this string, which is `encrypted ⊕ σ(x)`, and perhaps its sibling.
    #[inline(always)]
    fn write_hash(self, encrypted: Self, out: &mut [u8], and_sibling: bool) {
        let hash = encrypted.plus(self.sigma());
        *array_mut(out, 0) = hash.bytes();
        if and_sibling {
            *array_mut(out, L) = hash.plus(self).bytes();
        }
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
    /// From `E_K(x)` in the place of each left child.
    fn finish<const L: usize>(inputs: &[u8], out: &mut [u8]) {
        for (x, children) in inputs.as_chunks::<L>().0.iter().zip(out.chunks_exact_mut(2 * L)) {
            Halves::of(x).write_hash(Halves::of(array(children, 0)), children, true);
        }
    }
    let len = block_cipher.block_len();
    encrypt_each(backend, block_cipher, keys, inputs, out, 2 * len);
    match len {
        16 => finish::<16>(inputs, out),
        24 => finish::<24>(inputs, out),
        _ => finish::<32>(inputs, out),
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
    let inputs = inputs.as_chunks::<L>().0;
    let mut scratch = Secret::zeroed(inputs.len().min(PORTABLE_BLOCKS) * S);
    for (piece, inputs) in inputs.chunks(PORTABLE_BLOCKS).enumerate() {
        let blocks = &mut scratch.as_chunks_mut::<S>().0[..inputs.len()];
        for (block, x) in blocks.iter_mut().zip(inputs) {
            *block = [0; S];
            *array_mut(block, 0) = if OF_SIGMA { Halves::of(x).sigma().bytes() } else { *x };
        }
        cipher.encrypt(blocks.as_flattened_mut());
        for (i, (block, x)) in (piece * PORTABLE_BLOCKS..).zip(blocks.iter().zip(inputs)) {
            let encrypted = Halves::of(array(block, 0));
            Halves::of(x).write_hash(encrypted, &mut out[i * stride..], and_sibling);
        }
    }
}
