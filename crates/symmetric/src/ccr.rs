//! The circular correlation robust hash of Guo, Katz, Wang and Yu, in its keyed form:
//! `H_K(x) = E_K(σ(x)) ⊕ σ(x)`, where `E` is Rijndael with a block as long as `x`.

use mpcith_field::bits::xor_into;
use mpcith_field::dispatch;

use crate::rijndael::Cipher;

/// `σ(x) = (x_L ⊕ x_R) ‖ x_L`, on each `len` bytes.
///
/// Both `σ(x)` and `σ(x) ⊕ x` must be bijections. If the second is not, a right child in a
/// half-tree gives its parent away in `2^(λ/2)` steps.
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

/// The hash of each input, given their images under [`sigma`], which several keys can share.
pub fn hash(cipher: Cipher, sigmas: &[u8], out: &mut [u8]) {
    out.copy_from_slice(sigmas);
    cipher.encrypt(out);
    dispatch!(cipher.backend, _ => xor_into(out, sigmas));
}
