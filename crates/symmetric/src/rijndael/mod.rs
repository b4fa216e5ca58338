//! Rijndael with keys and blocks of 16, 24 or 32 bytes. AES is its 16-byte block.
//!
//! A state is stored as in FIPS 197: byte `4c + r` is row `r` of column `c`.

pub(crate) mod bitsliced;
pub(crate) mod hardware;
mod many_keys;
pub(crate) mod narrow;
mod s_box;

pub(crate) use many_keys::{Batch, TweakedWord};
pub use many_keys::{BlockCipher, encrypt_each};
use mpcith_field::bits::{array, xor_into};
use mpcith_field::budget::{self, TIGHT};
use mpcith_field::{Backend, Secret, dispatch, gf8, wipe};

/// The most blocks that the portable back end copies aside to encrypt them.
pub(crate) const PORTABLE_BLOCKS: usize = budget::choose(4096, 32);

/// The number of rounds.
pub const fn rounds(key_len: usize, block_len: usize) -> usize {
    (if key_len > block_len { key_len } else { block_len }) / 4 + 6
}

/// The byte that ShiftRows moves to place `index`.
pub const fn shift_rows_source(block_len: usize, index: usize) -> usize {
    let row = index % 4;
    let shift = if block_len == 32 && row >= 2 { row + 1 } else { row };
    (index + 4 * shift) % block_len
}

/// What the key schedule does to word `i - 1` before it adds word `i - Nk` to get word `i`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyStep {
    Copy,
    Substitute,
    /// RotWord, SubWord, and this round constant.
    Rotate(u8),
}

impl KeyStep {
    const ROUND_CONSTANTS: [u8; 16] = {
        let (mut constants, mut i) = ([1; 16], 1);
        while i < 16 {
            constants[i] = gf8::double(constants[i - 1]);
            i += 1;
        }
        constants
    };

    /// The step to word `i`, which is at least `key_words`.
    #[inline(always)]
    pub const fn at(i: usize, key_words: usize) -> Self {
        match i % key_words {
            0 => Self::Rotate(Self::ROUND_CONSTANTS[i / key_words - 1]),
            4 if key_words == 8 => Self::Substitute,
            _ => Self::Copy,
        }
    }
}

/// Applies the S-box to every byte.
pub fn sub_bytes(backend: Backend, bytes: &mut [u8]) {
    dispatch!(backend,
        portable => if TIGHT { s_box::sub_bytes::<u32, 32>(bytes) } else { s_box::sub_bytes::<u64, 64>(bytes) },
        isa => hardware::sub_bytes(isa, bytes));
}

/// The round keys of any number of keys, whose blocks are no longer than they are.
pub struct Schedules {
    backend: Backend,
    block_len: usize,
    /// The bytes of one key's round keys.
    len: usize,
    round_keys: Secret,
}

impl Schedules {
    /// Expands all of `keys`.
    pub fn new(backend: Backend, keys: &[u8], key_len: usize, block_len: usize) -> Self {
        let (count, len) = (keys.len() / key_len, (rounds(key_len, block_len) + 1) * block_len);
        let mut round_keys = Secret::zeroed(count * len);
        let has_kernel = backend != Backend::portable() && key_len != 24 && block_len != 24;
        let in_sets = if has_kernel { count - count % hardware::keys_in_a_set(backend) } else { 0 };
        let (sets, others) = keys.split_at(in_sets * key_len);
        let (bytes, of_others) = round_keys.split_at_mut(in_sets * len);
        if !sets.is_empty() {
            let rows = &mut hardware::Rows { bytes, stride: len };
            dispatch!(backend, portable => unreachable!("it has no sets"), isa => match key_len {
                16 => hardware::expand_keys::<_, 4>(isa, sets, rows),
                _ => hardware::expand_keys::<_, 8>(isa, sets, rows),
            });
        }
        if !others.is_empty() {
            expand_in_step(backend, others, key_len, of_others, len);
        }
        Self { backend, block_len, len, round_keys }
    }

    /// The cipher under key `index`.
    pub fn cipher(&self, index: usize) -> Cipher<'_> {
        let round_keys = &self.round_keys[index * self.len..][..self.len];
        Cipher { backend: self.backend, block_len: self.block_len, round_keys }
    }
}

/// KeyExpansion (FIPS 197, Algorithm 2), to `len` bytes for each key. All keys advance together, so
/// that their S-boxes share vectors.
fn expand_in_step(
    backend: Backend,
    keys: &[u8],
    key_len: usize,
    round_keys: &mut [u8],
    len: usize,
) {
    let mut latest = Secret::zeroed(4 * (keys.len() / key_len));
    for (n, key) in keys.chunks_exact(key_len).enumerate() {
        round_keys[n * len..][..key_len].copy_from_slice(key);
        latest[4 * n..][..4].copy_from_slice(&key[key_len - 4..]);
    }
    for i in key_len / 4..len / 4 {
        let step = KeyStep::at(i, key_len / 4);
        if step != KeyStep::Copy {
            sub_bytes(backend, &mut latest);
        }
        for (schedule, word) in round_keys.chunks_exact_mut(len).zip(latest.as_chunks_mut().0) {
            let mut value = u32::from_le_bytes(*word);
            if let KeyStep::Rotate(constant) = step {
                value = value.rotate_right(8) ^ u32::from(constant);
            }
            *word = (value ^ u32::from_le_bytes(*array(schedule, 4 * i - key_len))).to_le_bytes();
            schedule[4 * i..][..4].copy_from_slice(word);
        }
    }
}

/// Rijndael under one key.
#[derive(Clone, Copy)]
pub struct Cipher<'a> {
    pub(crate) backend: Backend,
    pub(crate) block_len: usize,
    round_keys: &'a [u8],
}

impl<'a> Cipher<'a> {
    /// All round keys, one after another.
    pub fn round_keys(&self) -> &'a [u8] {
        self.round_keys
    }

    /// Encrypts each block of `blocks` in place.
    pub fn encrypt(&self, blocks: &mut [u8]) {
        match self.block_len {
            16 => self.encrypt_sized::<16>(blocks),
            24 => self.encrypt_sized::<24>(blocks),
            _ => self.encrypt_sized::<32>(blocks),
        }
    }

    fn encrypt_sized<const L: usize>(&self, blocks: &mut [u8]) {
        let keys = self.round_keys.as_chunks::<L>().0;
        dispatch!(self.backend,
            portable => if TIGHT { narrow::encrypt_blocks(keys, blocks) } else { bitsliced::encrypt_blocks(keys, blocks) },
            isa => hardware::encrypt_blocks(isa, keys, blocks));
    }

    /// Encrypts one block, and shows each round's state before SubBytes and after ShiftRows.
    pub fn encrypt_traced(&self, state: &mut [u8], mut watch: impl FnMut(usize, &[u8], &[u8])) {
        let (len, rounds) = (self.block_len, self.round_keys.len() / self.block_len - 1);
        let mut scratch = [0; 64];
        let (boxed, shifted) = scratch[..2 * len].split_at_mut(len);
        xor_into(state, self.round_keys);
        for (round, key) in self.round_keys.chunks_exact(len).skip(1).enumerate() {
            boxed.copy_from_slice(state);
            sub_bytes(self.backend, boxed);
            for (i, byte) in shifted.iter_mut().enumerate() {
                *byte = boxed[shift_rows_source(len, i)];
            }
            watch(round, state, shifted);
            state.copy_from_slice(shifted);
            if round + 1 < rounds {
                state.as_chunks_mut().0.iter_mut().for_each(mix_column);
            }
            xor_into(state, key);
        }
        wipe(&mut scratch);
    }
}

fn mix_column(column: &mut [u8; 4]) {
    let a = *column;
    let sum = a[0] ^ a[1] ^ a[2] ^ a[3];
    *column = core::array::from_fn(|r| a[r] ^ sum ^ gf8::double(a[r] ^ a[(r + 1) % 4]));
}
