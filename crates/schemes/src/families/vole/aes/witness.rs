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
        let (block_len, rounds, step) = (self.block_len(), self.rounds(), self.rounds_per_stage());
        let (cipher_key, mut state) = match self.even_mansour {
            true => (input, Secret::from(key)),
            false => (key, Secret::from(&self.plaintext(input)[..])),
        };
        let schedule = Schedules::new(backend, cipher_key, self.key_len, block_len);
        let cipher = schedule.cipher(0);
        let word = |i: usize| &cipher.round_keys()[4 * i..][..4];

        let mut witness = Secret::zeroed(self.stage_start(self.blocks(), 0));
        witness[..key.len()].copy_from_slice(key);
        for ((i, _), place) in self.boxed_words().zip(witness[key.len()..].chunks_exact_mut(4)) {
            place.copy_from_slice(word(i));
        }

        // The inputs to each stage's first S-boxes.
        let mut inputs = Secret::zeroed(self.blocks() * self.stages() * block_len);
        let mut places = inputs.chunks_exact_mut(block_len);
        for (block, state) in state.chunks_exact_mut(block_len).enumerate() {
            cipher.encrypt_traced(state, |round, boxed, shifted| {
                if round % step == 0 {
                    places.next().expect("each stage has one").copy_from_slice(boxed);
                }
                if round % step == step - 1 && round + 1 < rounds {
                    let at = self.stage_start(block, round / step) + self.norms_len();
                    witness[at..][..block_len].copy_from_slice(shifted);
                }
            });
        }
        match self.version {
            Version::V1 => {
                let of_keys = self.boxed_words().flat_map(|(i, _)| word(i - 1));
                let reason = "such a key is dropped, and every valid key gives one answer";
                if ct::declassify(has_zero(inputs.iter().chain(of_keys)), reason) {
                    return None;
                }
            }
            Version::V2 => self.write_norms(backend, &mut inputs, &mut witness),
            Version::V3 | Version::D7 => {}
        }

        if self.even_mansour {
            xor_into(&mut state, key);
        }
        output.copy_from_slice(&state);
        Some(witness)
    }

    /// Replaces `inputs` by their inverse norms, and packs those into the witness.
    fn write_norms(&self, backend: Backend, inputs: &mut [u8], witness: &mut [u8]) {
        dispatch!(backend, _ => for byte in inputs.iter_mut() {
            *byte = inverse_norm(*byte);
        });
        for ((block, stage), norms) in self.each_stage().zip(inputs.chunks_exact(self.block_len()))
        {
            let packed = &mut witness[self.stage_start(block, stage)..];
            for (byte, [low, high]) in packed.iter_mut().zip(norms.as_chunks().0) {
                *byte = low | high << 4;
            }
        }
    }
}

/// In constant time.
fn has_zero<'a>(bytes: impl Iterator<Item = &'a u8>) -> bool {
    bytes.fold(0, |seen, &byte| seen | u16::from(byte).wrapping_sub(1) >> 8) != 0
}

/// InvNorm (Fig. 6.5): `x^-17`, which lies in GF(16), in the basis of [`super::views::BETA`].
#[inline(always)]
fn inverse_norm(x: u8) -> u8 {
    let norm = gf8::mul(gf8::frobenius(x, 4), x);
    let (square, fourth) = (gf8::frobenius(norm, 1), gf8::frobenius(norm, 2));
    let inverse = gf8::mul(gf8::mul(square, fourth), gf8::frobenius(fourth, 1));
    inverse & 1 | inverse >> 5 & 6 | inverse << 1 & 8
}
