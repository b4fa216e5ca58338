//! Encryption under many keys that are each used briefly, so that no schedule is stored.

use mpcith_field::bits::{array, array_mut, xor_into};
use mpcith_field::budget::TIGHT;
use mpcith_field::{Backend, Secret, dispatch, wipe};

use super::hardware::{self, Rows, WideRows};
use super::{Cipher, Schedules, bitsliced, narrow};

/// The ciphers that run under many keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockCipher {
    /// AES with a key of 16, 24 or 32 bytes.
    Aes,
    /// Rijndael with a block and a key of 32 bytes. A shorter key has zeros put after it.
    Rijndael256,
    /// [`Self::Rijndael256`] on 24 bytes: an input has zeros put after it, and an output is cut.
    /// This is not Rijndael-192, and is no permutation.
    Rijndael256Cut,
}

impl BlockCipher {
    /// The one whose blocks have `len` bytes: 16, 24 or 32.
    pub const fn with_block_len(len: usize) -> Self {
        match len {
            16 => Self::Aes,
            24 => Self::Rijndael256Cut,
            32 => Self::Rijndael256,
            _ => panic!("no cipher has blocks of that size"),
        }
    }

    /// The bytes of an input and of an output.
    pub const fn block_len(self) -> usize {
        match self {
            Self::Aes => 16,
            Self::Rijndael256Cut => 24,
            Self::Rijndael256 => 32,
        }
    }

    /// Expands keys of `key_len` bytes, for blocks of [`Self::state_len`] bytes.
    pub fn schedules(self, backend: Backend, keys: &[u8], key_len: usize) -> Schedules {
        let padded_len = self.padded_key_len(key_len);
        if padded_len == key_len {
            return Schedules::new(backend, keys, key_len, self.state_len());
        }
        let mut padded = Secret::zeroed(keys.len() / key_len * padded_len);
        for (padded, key) in padded.chunks_exact_mut(padded_len).zip(keys.chunks_exact(key_len)) {
            padded[..key_len].copy_from_slice(key);
        }
        Schedules::new(backend, &padded, padded_len, self.state_len())
    }

    /// Gives `work` the number of each key and its cipher, with few schedules in memory. This is how
    /// the portable back end runs many keys where memory is scarce.
    pub(crate) fn for_each_key(
        self,
        keys: &[u8],
        key_len: usize,
        mut work: impl FnMut(usize, Cipher),
    ) {
        for (group, keys) in keys.chunks(narrow::KEYS * key_len).enumerate() {
            let schedules = self.schedules(Backend::portable(), keys, key_len);
            for i in 0..keys.len() / key_len {
                work(group * narrow::KEYS + i, schedules.cipher(i));
            }
        }
    }

    /// The bytes of a block inside the cipher.
    pub const fn state_len(self) -> usize {
        self.block_len().next_multiple_of(16)
    }

    pub(crate) const fn padded_key_len(self, key_len: usize) -> usize {
        if matches!(self, Self::Aes) { key_len } else { 32 }
    }
}

/// Which word of the first 16 bytes of an input differs from key to key.
#[derive(Clone, Copy)]
pub(crate) enum TweakedWord {
    First = 0,
    Last = 3,
}

/// The same inputs, but for one word, under many keys.
#[derive(Clone, Copy)]
pub(crate) struct Batch<'a> {
    pub keys: &'a [u8],
    pub key_len: usize,
    /// Two or more pieces of 16 bytes. Two make a wide block.
    pub inputs: &'a [[u8; 16]],
    /// Four bytes for each key, which are XORed into `word` of its inputs. They repeat if there are
    /// more keys, and then they are for a multiple of 64.
    pub differences: &'a [u8],
    pub word: TweakedWord,
}

impl Batch<'_> {
    /// Writes the inputs of one key, which are blocks of `state_len` bytes.
    pub fn inputs_of(&self, key: usize, state_len: usize, blocks: &mut [u8]) {
        let difference = array::<4>(self.differences, 4 * key % self.differences.len());
        blocks.copy_from_slice(self.inputs.as_flattened());
        for block in blocks.chunks_exact_mut(state_len) {
            xor_into(array_mut::<4>(block, 4 * self.word as usize), difference);
        }
    }
}

/// Writes the encryption of input `i` under key `i` at `i * stride`. Keys are as long as blocks.
pub fn encrypt_each(
    backend: Backend,
    cipher: BlockCipher,
    keys: &[u8],
    inputs: &[u8],
    out: &mut [u8],
    stride: usize,
) {
    let len = cipher.block_len();
    assert!(keys.len() == inputs.len() && stride >= len);
    if TIGHT {
        return cipher.for_each_key(keys, len, |i, under_key| {
            let mut block = [0; 32];
            block[..len].copy_from_slice(&inputs[i * len..][..len]);
            under_key.encrypt(&mut block[..cipher.state_len()]);
            out[i * stride..][..len].copy_from_slice(&block[..len]);
            wipe(&mut block);
        });
    }
    let group = if backend == Backend::portable() { 1 } else { hardware::keys_in_a_set(backend) };
    let direct = keys.len() / (group * len) * group;
    let (keys, other_keys) = keys.split_at(direct * len);
    let (inputs, other_inputs) = inputs.split_at(direct * len);
    encrypt_groups(backend, cipher, keys, inputs, out, stride);
    if !other_keys.is_empty() {
        let mut scratch = Secret::zeroed(3 * group * len);
        let (keys, rest) = scratch.split_at_mut(group * len);
        let (inputs, outputs) = rest.split_at_mut(group * len);
        keys[..other_keys.len()].copy_from_slice(other_keys);
        inputs[..other_inputs.len()].copy_from_slice(other_inputs);
        encrypt_groups(backend, cipher, keys, inputs, outputs, len);
        for (i, output) in (direct..).zip(outputs[..other_keys.len()].chunks_exact(len)) {
            out[i * stride..][..len].copy_from_slice(output);
        }
    }
}

fn encrypt_groups(
    backend: Backend,
    cipher: BlockCipher,
    keys: &[u8],
    inputs: &[u8],
    bytes: &mut [u8],
    stride: usize,
) {
    let block_len = cipher.block_len();
    match cipher {
        BlockCipher::Aes => dispatch!(backend,
            portable => bitsliced::encrypt_each::<16>(block_len, keys, inputs, bytes, stride),
            isa => hardware::encrypt_each(isa, keys, inputs, &mut Rows { bytes, stride })),
        _ => dispatch!(backend,
            portable => bitsliced::encrypt_each::<32>(block_len, keys, inputs, bytes, stride),
            isa => hardware::encrypt_each_wide(isa, keys, inputs, &mut WideRows { bytes, stride, block_len })),
    }
}
