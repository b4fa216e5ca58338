//! AES in counter mode, under many keys at once.

use alloc::vec::Vec;
use core::ops::Range;

use mpcith_field::bits::array;
use mpcith_field::fold::{Fold, Xor};
use mpcith_field::{Backend, Secret, dispatch};

use crate::rijndael::hardware::{self, Rows, SumsOfFour};
use crate::rijndael::{Schedules, bitsliced};

/// Evaluates `body` with the key's length as constants, in bytes and in words.
macro_rules! by_key_len {
    ($len:expr, $bytes:ident, $words:ident => $body:expr) => {
        by_key_len!(@each $len, $bytes, $words, $body, 16 24 32)
    };
    (@each $len:expr, $bytes:ident, $words:ident, $body:expr, $($size:literal)*) => {
        match $len {
            $($size => {
                const $bytes: usize = $size;
                const $words: usize = $size / 4;
                $body
            })*
            _ => unreachable!("AES has no key of that size"),
        }
    };
}

/// How the input block of AES follows from the IV.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counter {
    /// FAEST v1: the whole IV counts up, big-endian. There is no tweak.
    BigEndian,
    /// FAEST v2 (Fig. 3.6): the first little-endian word counts up, and the last gets the tweak.
    /// Each wraps by itself.
    Tweaked,
}

impl Counter {
    fn block(self, iv: &[u8; 16], n: usize) -> [u8; 16] {
        match self {
            Self::BigEndian => u128::from_be_bytes(*iv).wrapping_add(n as u128).to_be_bytes(),
            Self::Tweaked => {
                let mut block = *iv;
                let counter = u32::from_le_bytes(*array(iv, 0)).wrapping_add(n as u32);
                block[..4].copy_from_slice(&counter.to_le_bytes());
                block
            }
        }
    }

    /// Fills `out` from a single key, for long outputs. The tweak is zero.
    pub fn stream(self, backend: Backend, key: &[u8], iv: &[u8; 16], out: &mut [u8]) {
        let schedule = Schedules::new(backend, key, key.len(), 16);
        let (blocks, tail) = out.as_chunks_mut::<16>();
        // Pieces that stay in the cache between the two passes.
        for (piece, blocks) in blocks.chunks_mut(1024).enumerate() {
            for (n, block) in blocks.iter_mut().enumerate() {
                *block = self.block(iv, 1024 * piece + n);
            }
            schedule.cipher(0).encrypt(blocks.as_flattened_mut());
        }
        if !tail.is_empty() {
            let mut block = Secret::from(&self.block(iv, blocks.len())[..]);
            schedule.cipher(0).encrypt(&mut block);
            tail.copy_from_slice(&block[..tail.len()]);
        }
    }
}

/// The stream of [`Counter::BigEndian`] from a zero IV, a piece at a time, for a public key.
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

/// A PRG with its IV and output length fixed, to be run on many seeds.
#[derive(Clone)]
pub struct Prg {
    backend: Backend,
    seed_len: usize,
    len: usize,
    inputs: Vec<[u8; 16]>,
    /// The IV's last word, and the tweak that every seed gets on top of its own.
    word: u32,
    tweak: u32,
}

impl Prg {
    /// The rows of scratch space that [`Self::fold`] needs.
    pub const FOLD_ROWS: usize = 64;

    /// Stretches seeds of 16, 24 or 32 bytes to `len` bytes.
    pub fn new(
        backend: Backend,
        seed_len: usize,
        counter: Counter,
        iv: &[u8; 16],
        len: usize,
    ) -> Self {
        let inputs = (0..len.div_ceil(16).max(2)).map(|n| counter.block(iv, n)).collect();
        Self { backend, seed_len, len, inputs, word: u32::from_le_bytes(*array(iv, 12)), tweak: 0 }
    }

    /// Adds to the tweak of every seed. For [`Counter::Tweaked`] only.
    pub fn with_tweak(mut self, tweak: u32) -> Self {
        self.tweak = self.tweak.wrapping_add(tweak);
        self
    }

    /// Writes the output of seed `i` at `i * stride`. The bytes from there up to the next multiple
    /// of 16 may be overwritten, as far as they lie within the stride.
    pub fn expand(&self, seeds: &[u8], out: &mut [u8], stride: usize) {
        self.expand_tweaked(seeds, |_| 0, out, stride);
    }

    /// [`Self::expand`], with `tweak(i)` added to the tweak of seed `i`.
    pub fn expand_tweaked(
        &self,
        seeds: &[u8],
        tweak: impl Fn(usize) -> u32,
        out: &mut [u8],
        stride: usize,
    ) {
        const PIECE: usize = 256;
        let (mut differences, start) = ([[0; 4]; PIECE], self.word.wrapping_add(self.tweak));
        let pieces = seeds.chunks(PIECE * self.seed_len).zip(out.chunks_mut(PIECE * stride));
        for (piece, (seeds, out)) in pieces.enumerate() {
            for (i, difference) in differences[..seeds.len() / self.seed_len].iter_mut().enumerate()
            {
                *difference =
                    (start.wrapping_add(tweak(PIECE * piece + i)) ^ self.word).to_le_bytes();
            }
            self.expand_piece(seeds, differences.as_flattened(), out, stride);
        }
    }

    /// Runs whole groups in place, and the rest, or outputs that end within a block, on copies.
    fn expand_piece(&self, seeds: &[u8], tweaks: &[u8], out: &mut [u8], stride: usize) {
        let group = self.keys_at_once();
        let (count, whole_blocks) = (seeds.len() / self.seed_len, 16 * self.inputs.len());
        let direct = if stride >= whole_blocks { count / group * group } else { 0 };
        let (seeds, rest) = seeds.split_at(direct * self.seed_len);
        if direct > 0 {
            self.encrypt(seeds, tweaks, &mut out[..direct * stride], stride);
        }
        if direct < count {
            let padded = (count - direct).next_multiple_of(group);
            let mut scratch = Secret::zeroed(padded * (whole_blocks + self.seed_len));
            let (outputs, seeds) = scratch.split_at_mut(padded * whole_blocks);
            seeds[..rest.len()].copy_from_slice(rest);
            self.encrypt(seeds, &tweaks[4 * direct..], outputs, whole_blocks);
            for i in direct..count {
                let output = &outputs[(i - direct) * whole_blocks..][..self.len];
                out[i * stride..][..self.len].copy_from_slice(output);
            }
        }
    }

    fn encrypt(&self, keys: &[u8], tweaks: &[u8], bytes: &mut [u8], stride: usize) {
        macro_rules! sized {
            ($len:expr, $words:expr, $kept:expr) => {
                dispatch!(self.backend,
                    portable => bitsliced::encrypt_many::<$len>(keys, tweaks, &self.inputs, bytes, stride),
                    isa => hardware::encrypt_many::<_, $words, $kept>(isa, keys, tweaks, &self.inputs, &mut Rows { bytes, stride }))
            };
        }
        // The nodes of a level-1 tree.
        if self.seed_len == 16 && self.inputs.len() == 2 {
            return sized!(16, 4, 0);
        }
        by_key_len!(self.seed_len, LEN, WORDS => sized!(LEN, WORDS, { WORDS + 7 }));
    }

    /// Gives `fold` the outputs of `seeds` as its rows `first..`. Their number is a power of two
    /// that divides `first`. `scratch` has room for [`Self::FOLD_ROWS`] rows.
    pub fn fold(&self, seeds: &[u8], first: usize, fold: &mut Fold<Xor>, scratch: &mut [u8]) {
        let (count, width) = (seeds.len() / self.seed_len, fold.total().len());
        let set = self.keys_at_once();
        if set == 1 || count < set {
            for (n, seeds) in seeds.chunks(Self::FOLD_ROWS * self.seed_len).enumerate() {
                let rows = &mut scratch[..seeds.len() / self.seed_len * width];
                self.expand(seeds, rows, width);
                fold.push(self.backend, first + n * Self::FOLD_ROWS, rows);
            }
            return;
        }

        const PIECE: usize = 2 * Prg::FOLD_ROWS;
        let tweaks = [(self.word.wrapping_add(self.tweak) ^ self.word).to_le_bytes(); PIECE];
        let (totals, rest) = scratch.split_at_mut(PIECE / 4 * width);
        let (sides, rest) = rest.split_at_mut(2 * 4 * set * self.inputs.len());
        sides.fill(0);
        for (n, keys) in seeds.chunks(PIECE * self.seed_len).enumerate() {
            let bytes = &mut totals[..keys.len() / self.seed_len / 4 * width];
            let sink = &mut SumsOfFour { totals: Rows { bytes, stride: width }, sides };
            by_key_len!(self.seed_len, _LEN, WORDS => dispatch!(self.backend,
                portable => unreachable!("its sets are single keys"),
                isa => hardware::encrypt_many::<_, WORDS, { WORDS + 7 }>(isa, keys, tweaks.as_flattened(), &self.inputs, sink)));
            fold.push_sums_of_four(self.backend, first + n * PIECE, sink.totals.bytes);
        }
        dispatch!(self.backend, portable => unreachable!("its sets are single keys"), isa => {
            hardware::add_up_lanes(isa, sides, &mut rest[..2 * width]);
            fold.add_to_sides(&rest[..2 * width]);
        });
    }

    fn keys_at_once(&self) -> usize {
        dispatch!(self.backend, portable => 1, isa => hardware::keys_at_once(isa))
    }
}
