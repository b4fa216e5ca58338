//! `G(k, s) = E(k, s) + ψ(s)`, and the keys that it takes from the salt.
//!
//! E has λ bits of key, input and output. It is AES-128 or Rijndael-256, which level 3 pads and cuts.

use alloc::{vec, vec::Vec};
use core::ops::Range;

use mpcith_commit::Salt;
use mpcith_field::bits::array;
use mpcith_field::{Backend, with_known_len};
use mpcith_symmetric::ccr::{self, FeedForward};
use mpcith_symmetric::rijndael::{BlockCipher, Schedules};

/// What a key is for.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    FirstCommitment = 0,
    SecondCommitment = 1,
    Split = 2,
    Row = 3,
}

/// Which of a purpose's keys serves step `j` of repetition `e`.
pub(crate) fn key_number(e: usize, j: usize) -> usize {
    e + 64 * j
}

/// The keys under one salt.
#[derive(Clone, Copy)]
pub(crate) struct Keys {
    pub backend: Backend,
    seed_len: usize,
    /// The salt, cut or padded to λ bits, and with zeros in place of the tweak.
    base: [u8; 32],
    tweak_len: usize,
}

impl Keys {
    /// Correlated trees have a tweak of two bytes, and the one tree of three.
    pub fn new(backend: Backend, seed_len: usize, salt: &Salt, correlated: bool) -> Self {
        let (mut base, tweak_len) = ([0; 32], if correlated { 2 } else { 3 });
        base[..seed_len - tweak_len].iter_mut().zip(salt.as_bytes()).for_each(|(a, b)| *a = *b);
        Self { backend, seed_len, base, tweak_len }
    }

    /// `Key(purpose, v)` for each `v`: the salt, with `purpose + 4v` in place of its last bytes.
    fn list(&self, purpose: Purpose, values: impl ExactSizeIterator<Item = usize>) -> Vec<u8> {
        let (mut keys, base) = (vec![0; values.len() * self.seed_len], self.base);
        let shift = 8 * (4 - self.tweak_len);
        let last_word = u32::from_le_bytes(*array(&base, self.seed_len - 4));
        with_known_len!(self.seed_len, len => for (key, v) in keys.chunks_exact_mut(len).zip(values) {
            let tweak = (purpose as u32 + 4 * v as u32) << shift;
            key.copy_from_slice(&base[..len]);
            *key.last_chunk_mut().expect("a key is longer") = (last_word | tweak).to_le_bytes();
        });
        keys
    }

    /// G under `Key(purpose, e + 64j)`, for each `e` of `part` and each `j < steps`.
    pub fn expand(&self, purpose: Purpose, part: &Range<usize>, steps: usize) -> FixedKeys {
        let numbers = part.start * steps..part.end * steps;
        let keys = self.list(purpose, numbers.map(|n| key_number(n / steps, n % steps)));
        let block_cipher = BlockCipher::with_block_len(self.seed_len);
        let schedules = block_cipher.schedules(self.backend, &keys, self.seed_len);
        FixedKeys { block_cipher, schedules, steps }
    }

    /// Splits each parent `s` into `G(k, s)` and `G(k, s) + s`, where `k = Key(Split, its number)`.
    pub fn split_each(
        &self,
        numbers: impl ExactSizeIterator<Item = usize>,
        parents: &[u8],
        children: &mut [u8],
    ) {
        let keys = self.list(Purpose::Split, numbers);
        let block_cipher = BlockCipher::with_block_len(self.seed_len);
        ccr::children_under_each(self.backend, block_cipher, &keys, parents, children);
    }
}

/// Keys that each serve many inputs.
pub(crate) struct FixedKeys {
    block_cipher: BlockCipher,
    schedules: Schedules,
    steps: usize,
}

impl FixedKeys {
    /// G under `Key(purpose, e + 64j)`, where `e` is repetition `vector` of the part.
    pub fn g(&self, vector: usize, j: usize) -> FeedForward<'_> {
        let cipher = self.schedules.cipher(vector * self.steps + j);
        FeedForward { block_cipher: self.block_cipher, cipher }
    }
}
