//! Long streams under one key.

use core::ops::Range;

use mpcith_field::bits::word_at;
use mpcith_field::{Backend, Secret, dispatch};

use super::{add_little_endian, padded};
use crate::rijndael::{BlockCipher, Cipher, PORTABLE_BLOCKS, Schedules, hardware};

/// The stream of [`Counter::BigEndian`](super::Counter::BigEndian) from a zero IV, a piece at a
/// time, for a public key.
///
/// On the `aes` crate, signing with `kumquat-2-256f` takes 4.2% more CPU time (`avx2`, Skylake).
pub struct BigEndianStream {
    schedule: Schedules,
    /// The blocks made so far.
    blocks: u64,
    buffer: Secret,
    unread: Range<usize>,
}

impl BigEndianStream {
    /// Blocks are made in multiples of this many bytes, which every back end takes whole.
    const STEP: usize = 1024;

    /// For pieces of up to `longest` bytes.
    pub fn new(backend: Backend, key: &[u8], longest: usize) -> Self {
        let buffer = Secret::zeroed(longest.next_multiple_of(Self::STEP) + 2 * Self::STEP + 128);
        Self {
            schedule: Schedules::new(backend, key, key.len(), 16),
            blocks: 0,
            buffer,
            unread: 0..0,
        }
    }

    /// The next `len` bytes, followed by at least 128 that mean nothing.
    pub fn next(&mut self, len: usize) -> &[u8] {
        if self.unread.len() < len {
            // What is left moves to just before an aligned place, where the new blocks go.
            let (kept, at) = (self.unread.len(), self.unread.len().next_multiple_of(64));
            self.buffer.copy_within(self.unread.clone(), at - kept);
            let fresh = &mut self.buffer[at..][..(len - kept).next_multiple_of(Self::STEP)];
            let cipher = self.schedule.cipher(0);
            dispatch!(cipher.backend,
                portable => {
                    for (block, n) in fresh.as_chunks_mut().0.iter_mut().zip(self.blocks..) {
                        *block = u128::from(n).to_be_bytes();
                    }
                    cipher.encrypt(fresh);
                },
                isa => hardware::encrypt_counters(isa, cipher.round_keys().as_chunks().0, self.blocks, fresh));
            self.blocks += fresh.len() as u64 / 16;
            self.unread = at - kept..at + fresh.len();
        }
        self.unread.start += len;
        &self.buffer[self.unread.start - len..]
    }
}

/// The stream of [`Prg::little_endian`](super::Prg::little_endian) under one key, from any place.
pub struct LittleEndianStream {
    block_cipher: BlockCipher,
    schedules: Schedules,
}

impl LittleEndianStream {
    /// For a key of 16, 24 or 32 bytes, which may be secret.
    pub fn new(backend: Backend, block_cipher: BlockCipher, key: &[u8]) -> Self {
        Self::of_each(backend, block_cipher, key, key.len())
    }

    /// A stream for each key of `key_len` bytes. Their schedules are made together.
    pub fn of_each(
        backend: Backend,
        block_cipher: BlockCipher,
        keys: &[u8],
        key_len: usize,
    ) -> Self {
        Self { block_cipher, schedules: block_cipher.schedules(backend, keys, key_len) }
    }

    /// Fills `out` with the encryptions of `start`, `start + 1` and so on. `start` is a public
    /// little-endian integer no longer than a block. `out` may end within a block.
    pub fn fill(&self, start: &[u8], out: &mut [u8]) {
        self.fill_under(0, start, out);
    }

    /// [`Self::fill`] under the key of this number.
    pub fn fill_under(&self, key: usize, start: &[u8], mut out: &mut [u8]) {
        let len = self.block_cipher.block_len();
        let mut counter = padded(self.block_cipher, start);
        while !out.is_empty() {
            // The kernel counts in the lowest word alone, so a run ends where that carries.
            let blocks_to_carry = (!word_at(&counter, 0)).saturating_add(1);
            let blocks = blocks_to_carry.min(out.len().div_ceil(len) as u64);
            let (run, rest) = out.split_at_mut(out.len().min(blocks as usize * len));
            self.fill_counting_at(key, &counter, 0, run);
            add_little_endian(&mut counter[..len], blocks);
            out = rest;
        }
    }

    /// [`Self::fill_under`] for a counter that starts at byte `at` of the block. It must not carry
    /// out of its 64-bit word.
    pub fn fill_counting_at(&self, key: usize, start: &[u8; 32], at: usize, out: &mut [u8]) {
        let cipher = self.schedules.cipher(key);
        match self.block_cipher {
            BlockCipher::Aes => Self::fill_run::<16, 16>(cipher, start, at, out),
            BlockCipher::Rijndael256 => Self::fill_run::<32, 32>(cipher, start, at, out),
            BlockCipher::Rijndael256Cut => Self::fill_run::<32, 24>(cipher, start, at, out),
        }
    }

    /// For a state of `L` bytes, of which `OUT` are output.
    fn fill_run<const L: usize, const OUT: usize>(
        cipher: Cipher,
        start: &[u8; 32],
        at: usize,
        out: &mut [u8],
    ) {
        let round_keys = cipher.round_keys().as_chunks::<L>().0;
        dispatch!(cipher.backend,
            portable => {
                let mut scratch = Secret::zeroed(out.len().div_ceil(OUT).min(PORTABLE_BLOCKS) * L);
                for (piece, out) in out.chunks_mut(PORTABLE_BLOCKS * OUT).enumerate() {
                    let blocks = &mut scratch[..out.len().div_ceil(OUT) * L];
                    for (block, n) in blocks.chunks_exact_mut(L).zip(piece * PORTABLE_BLOCKS..) {
                        block.copy_from_slice(&start[..L]);
                        add_little_endian(&mut block[at / 8 * 8..][..8], (n as u64) << (at % 8 * 8));
                    }
                    cipher.encrypt(blocks);
                    for (out, block) in out.chunks_mut(OUT).zip(blocks.chunks_exact(L)) {
                        out.copy_from_slice(&block[..out.len()]);
                    }
                }
            },
            isa => hardware::encrypt_rising::<_, L, OUT>(isa, round_keys, (start, at), out));
    }
}
