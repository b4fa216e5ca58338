//! The extended witness (FAEST v2.0, Fig. 6.15, and its forms in the other versions).

use mpcith_field::bits::xor_into;
use mpcith_field::{Backend, Secret, ct, dispatch, gf8};
use mpcith_symmetric::rijndael::Schedules;

use super::{Aes, Version};

impl Aes {
    /// Computes the function. There is no witness for FAEST v1 if an S-box input is zero.
    pub(crate) fn extend_witness(
        &self,
        backend: Backend,
        input: &[u8],
        key: &[u8],
        output: &mut [u8],
    ) -> Option<Secret> {
        let (block_len, stages, step) = (self.block_len(), self.stages(), self.rounds_per_stage());
        let (cipher_key, mut state) = match self.even_mansour {
            true => (input, Secret::from(key)),
            false => (key, Secret::from(&self.plaintext(input)[..])),
        };
        let schedule = Schedules::new(backend, cipher_key, self.key_len, block_len);
        let cipher = schedule.cipher(0);
        let mut witness = Secret::zeroed(self.stage_start(self.blocks(), 0));
        let mut zero_seen = 0;
        let mut note_zeros = |bytes: &[u8]| {
            zero_seen |=
                bytes.iter().fold(0, |seen, &byte| seen | u16::from(byte).wrapping_sub(1) >> 8);
        };

        witness[..key.len()].copy_from_slice(key);
        for ((i, _), word) in self.boxed_words().zip(witness[key.len()..].chunks_exact_mut(4)) {
            let (boxed, result) = cipher.round_keys()[4 * (i - 1)..][..8].split_at(4);
            note_zeros(boxed);
            word.copy_from_slice(result);
        }

        let mut stage_inputs = Secret::zeroed(self.blocks() * stages * block_len);
        for (block, state) in state.chunks_exact_mut(block_len).enumerate() {
            cipher.encrypt_traced(state, |round, boxed, shifted| {
                let stage = round / step;
                note_zeros(boxed);
                if round % step == 0 {
                    stage_inputs[(block * stages + stage) * block_len..][..block_len]
                        .copy_from_slice(boxed);
                }
                if round % step == step - 1 && stage + 1 < stages {
                    let at = self.stage_start(block, stage) + self.norms_len();
                    witness[at..][..block_len].copy_from_slice(shifted);
                }
            });
        }
        if self.version == Version::V2 {
            let norms = &mut stage_inputs[..];
            dispatch!(backend, _ => norms.iter_mut().for_each(#[inline(always)] |byte| *byte = inverse_norm(*byte)));
            for (n, norms) in norms.chunks_exact(block_len).enumerate() {
                let packed = &mut witness[self.stage_start(n / stages, n % stages)..];
                for (byte, [low, high]) in packed.iter_mut().zip(norms.as_chunks().0) {
                    *byte = low | high << 4;
                }
            }
        }

        if self.even_mansour {
            xor_into(&mut state, key);
        }
        let reason = "such a key is dropped, and every valid key gives one answer";
        if self.version == Version::V1 && ct::declassify(zero_seen != 0, reason) {
            return None;
        }
        output.copy_from_slice(&state);
        Some(witness)
    }
}

/// InvNorm (Fig. 6.5): `x^-17`, which lies in GF(16), in the basis of [`super::views::BETA`].
#[inline(always)]
fn inverse_norm(x: u8) -> u8 {
    let norm = gf8::mul(gf8::frobenius(x, 4), x);
    let (square, fourth) = (gf8::frobenius(norm, 1), gf8::frobenius(norm, 2));
    let inverse = gf8::mul(gf8::mul(square, fourth), gf8::frobenius(fourth, 1));
    inverse & 1 | inverse >> 5 & 6 | inverse << 1 & 8
}
