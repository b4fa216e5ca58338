//! The circular correlation robust hash of Guo, Katz, Wang and Yu, in its keyed form:
//! `H_K(x) = E_K(σ(x)) ⊕ σ(x)`, where `E` is Rijndael with a block as long as `x`.

use mpcith_field::bits::xor_into;
use mpcith_field::{Secret, dispatch};

use crate::rijndael::{Cipher, hardware};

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
    macro_rules! sized {
        ($len:literal) => {
            dispatch!(cipher.backend,
                portable => in_steps(cipher, inputs, out, stride, and_sibling),
                isa => hardware::ccr_hash::<_, $len>(isa, cipher.round_keys().as_chunks().0, inputs, out, stride, and_sibling))
        };
    }
    match cipher.block_len {
        16 => sized!(16),
        24 => sized!(24),
        _ => sized!(32),
    }
}

/// The definition, for the portable back end.
fn in_steps(cipher: Cipher, inputs: &[u8], out: &mut [u8], stride: usize, and_sibling: bool) {
    let len = cipher.block_len;
    let mut sigmas = Secret::zeroed(inputs.len());
    sigma(len, inputs, &mut sigmas);
    let mut hashes = sigmas.clone();
    cipher.encrypt(&mut hashes);
    xor_into(&mut hashes, &sigmas);
    for (i, (hash, input)) in hashes.chunks_exact(len).zip(inputs.chunks_exact(len)).enumerate() {
        out[i * stride..][..len].copy_from_slice(hash);
        if and_sibling {
            let sibling = &mut out[i * stride + len..][..len];
            sibling.copy_from_slice(hash);
            xor_into(sibling, input);
        }
    }
}
