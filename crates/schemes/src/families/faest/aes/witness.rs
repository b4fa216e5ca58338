//! The extended witness (FAEST v2.0, Fig. 6.15, and its forms in the other versions).

use mpcith_field::bits::xor_into;
use mpcith_field::{Backend, Secret, dispatch, gf8};
use mpcith_symmetric::rijndael::Schedules;
use subtle::{Choice, ConstantTimeEq};

use super::{Aes, Version, is_refused};

impl Aes {
    /// FAEST.ExtendWitness (v2.0, Fig. 6.15; v1.1, Figs. 6.1 and 7.1). It runs the last round too,
    /// and so gives the function's `output`. FAEST v1 has no witness if an S-box input is zero.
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

        // Step 6.
        let schedule = Schedules::new(backend, cipher_key, self.key_len, block_len);
        let cipher = schedule.cipher(0);
        let word = |i: usize| &cipher.round_keys()[4 * i..][..4];

        // Steps 7 to 13. In Even-Mansour mode too, the witness starts with the secret.
        let mut witness = Secret::zeroed(self.witness_len());
        witness[..key.len()].copy_from_slice(key);
        for ((i, _), place) in self.boxed_words().zip(witness[key.len()..].chunks_exact_mut(4)) {
            place.copy_from_slice(word(i));
        }

        // Steps 14 to 28. The inputs to each stage's first S-boxes are kept, so that the norms of
        // step 22 can be taken in one pass.
        let mut inputs = Secret::zeroed(self.blocks() * self.stages() * block_len);
        let mut places = inputs.chunks_exact_mut(block_len);
        for (block, state) in state.chunks_exact_mut(block_len).enumerate() {
            cipher.encrypt_traced(state, |round, unboxed, shifted| {
                if round % step == 0 {
                    places.next().expect("each stage has one").copy_from_slice(unboxed);
                }
                // Steps 25 and 26.
                if round % step == step - 1 && round + 1 < rounds {
                    let at = self.state_start(block, round / step);
                    witness[at..][..block_len].copy_from_slice(shifted);
                }
            });
        }
        match self.version {
            Version::V1 => {
                let of_keys = self.boxed_words().flat_map(|(i, _)| word(i - 1));
                if is_refused(has_zero(inputs.iter().chain(of_keys))) {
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

    /// Steps 21 and 22: replaces `inputs` by their inverse norms, and packs those into the witness,
    /// the earlier of two in the low half of a byte.
    fn write_norms(&self, backend: Backend, inputs: &mut [u8], witness: &mut [u8]) {
        dispatch!(backend, _ => for byte in inputs.iter_mut() {
            *byte = inv_norm(*byte);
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

/// Taking one from a byte borrows only if it is zero.
fn has_zero<'a>(bytes: impl Iterator<Item = &'a u8>) -> Choice {
    bytes.fold(0, |borrows, &byte| borrows | u16::from(byte).wrapping_sub(1) >> 8).ct_ne(&0)
}

/// InvNorm (Fig. 6.5): `x^-17`, which lies in GF(16), in the basis of [`super::views::BETA`].
#[inline(always)]
fn inv_norm(x: u8) -> u8 {
    // Steps 2 to 4. In GF(16) the inverse is the 14th power, which also sends zero to zero.
    let norm = gf8::mul(gf8::frobenius(x, 4), x);
    let (square, fourth) = (gf8::frobenius(norm, 1), gf8::frobenius(norm, 2));
    let inverse = gf8::mul(gf8::mul(square, fourth), gf8::frobenius(fourth, 1));
    // Step 5.
    let bit = |i: u8| inverse >> i & 1;
    bit(0) | bit(6) << 1 | bit(7) << 2 | bit(2) << 3
}
