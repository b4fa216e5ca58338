//! AES and Rijndael-256 in counter mode, under many keys at once or under one.

mod streams;

use alloc::vec::Vec;
use core::ops::Range;

use mpcith_field::backend::Portable;
use mpcith_field::bits::array;
use mpcith_field::budget::{self, TIGHT};
use mpcith_field::{Backend, Secret, dispatch, wipe, with_known_len};
pub use streams::{BigEndianStream, LittleEndianStream};

pub use crate::rijndael::hardware::Sink;
use crate::rijndael::hardware::{self, Rows, WideRows};
use crate::rijndael::{Batch, BlockCipher, Schedules, TweakedWord, bitsliced};

/// Evaluates `body` with the words of an AES key as a constant.
macro_rules! by_key_len {
    ($len:expr, $words:ident => $body:expr) => {
        by_key_len!(@each $len, $words, $body, 16 24 32)
    };
    (@each $len:expr, $words:ident, $body:expr, $($size:literal)*) => {
        match $len {
            $($size => {
                const $words: usize = $size / 4;
                $body
            })*
            _ => unreachable!("AES has no key of that size"),
        }
    };
}

/// Runs the portable kernel for a PRG's cipher, and gives its results to a [`bitsliced::Emit`].
macro_rules! with_bitsliced {
    ($prg:expr, $batch:expr, $emit:expr) => {
        match ($prg.block_cipher, $prg.seed_len) {
            (BlockCipher::Aes, 16) => bitsliced::encrypt_many::<16, 16>($batch, &mut $emit),
            (BlockCipher::Aes, 24) => bitsliced::encrypt_many::<24, 16>($batch, &mut $emit),
            (BlockCipher::Aes, _) => bitsliced::encrypt_many::<32, 16>($batch, &mut $emit),
            _ => bitsliced::encrypt_many::<32, 32>($batch, &mut $emit),
        }
    };
}

/// How the input block of AES follows from the IV.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counter {
    /// The whole IV counts up, big-endian. There is no tweak.
    BigEndian,
    /// The first little-endian word counts up, and the tweak is added to the last. Each wraps by
    /// itself.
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
    ///
    /// The `aes` crate would be as fast, but it crashes the compiler in a debug build for x86-64
    /// without vector registers, unless the final program sets a flag.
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

/// A little-endian integer no longer than a block, with zeros after it.
fn padded(block_cipher: BlockCipher, integer: &[u8]) -> [u8; 32] {
    let mut block = [0; 32];
    block[..block_cipher.block_len()][..integer.len()].copy_from_slice(integer);
    block
}

/// Adds to a little-endian integer of whole 64-bit words, which wraps.
fn add_little_endian(integer: &mut [u8], mut addend: u64) {
    for word in integer.as_chunks_mut().0 {
        let (sum, carry) = u64::from_le_bytes(*word).overflowing_add(addend);
        (*word, addend) = (sum.to_le_bytes(), carry.into());
    }
}

/// A PRG with its IV and output length fixed, to be run on many seeds. Each seed is a key.
#[derive(Clone)]
pub struct Prg {
    backend: Backend,
    block_cipher: BlockCipher,
    seed_len: usize,
    len: usize,
    /// The inputs before any tweak, in pieces of 16 bytes: two or more.
    inputs: Vec<[u8; 16]>,
    tweaked_word: TweakedWord,
    /// The tweak that every seed gets on top of its own.
    tweak: u32,
}

impl Prg {
    /// Stretches seeds of 16, 24 or 32 bytes to `len` bytes, with AES.
    pub fn new(
        backend: Backend,
        seed_len: usize,
        counter: Counter,
        iv: &[u8; 16],
        len: usize,
    ) -> Self {
        let inputs = (0..len.div_ceil(16).max(2)).map(|n| counter.block(iv, n)).collect();
        let (block_cipher, tweaked_word) = (BlockCipher::Aes, TweakedWord::Last);
        Self { backend, block_cipher, seed_len, len, inputs, tweaked_word, tweak: 0 }
    }

    /// Stretches seeds of 16, 24 or 32 bytes to `len` bytes: block `n` is the encryption of
    /// `(iv + n) ⊕ tweak`. These are little-endian integers, and the sum wraps at the size of a
    /// block. `iv` may be shorter than that.
    pub fn little_endian(
        backend: Backend,
        block_cipher: BlockCipher,
        seed_len: usize,
        iv: &[u8],
        len: usize,
    ) -> Self {
        let (block_len, state_len) = (block_cipher.block_len(), block_cipher.state_len());
        let pieces = (len.div_ceil(block_len) * state_len / 16).max(2);
        let (mut inputs, mut counter) = (Vec::with_capacity(pieces), padded(block_cipher, iv));
        while inputs.len() < pieces {
            inputs.extend_from_slice(counter[..state_len].as_chunks().0);
            add_little_endian(&mut counter[..block_len], 1);
        }
        let tweaked_word = TweakedWord::First;
        Self { backend, block_cipher, seed_len, len, inputs, tweaked_word, tweak: 0 }
    }

    /// Joins `tweak` to that of every seed: by addition for [`Counter::Tweaked`], and by XOR for
    /// [`Self::little_endian`]. It is not for [`Counter::BigEndian`].
    pub fn with_tweak(mut self, tweak: u32) -> Self {
        self.tweak = match self.tweaked_word {
            TweakedWord::First => self.tweak ^ tweak,
            TweakedWord::Last => self.tweak.wrapping_add(tweak),
        };
        self
    }

    pub fn backend(&self) -> Backend {
        self.backend
    }

    pub fn seed_len(&self) -> usize {
        self.seed_len
    }

    /// The seeds that a [`Sink`] gets at a time: four for each lane.
    pub fn seeds_in_a_set(&self) -> usize {
        hardware::keys_in_a_set(self.backend)
    }

    /// Writes the output of seed `i` at `i * stride`. The rest of its last block may be written
    /// too, as far as it lies within the stride.
    pub fn expand(&self, seeds: &[u8], out: &mut [u8], stride: usize) {
        self.expand_tweaked(seeds, |_| 0, out, stride);
    }

    /// [`Self::expand`], with `tweak(i)` joined to the tweak of seed `i`.
    pub fn expand_tweaked(
        &self,
        seeds: &[u8],
        tweak: impl Fn(usize) -> u32,
        out: &mut [u8],
        stride: usize,
    ) {
        const PIECE: usize = budget::choose(256, 64);
        let (mut differences, difference_for) = ([[0; 4]; PIECE], self.difference_for());
        let pieces = seeds.chunks(PIECE * self.seed_len).zip(out.chunks_mut(PIECE * stride));
        for (piece, (seeds, out)) in pieces.enumerate() {
            for (i, difference) in differences[..seeds.len() / self.seed_len].iter_mut().enumerate()
            {
                *difference = difference_for(tweak(PIECE * piece + i));
            }
            self.expand_piece(seeds, differences.as_flattened(), out, stride);
        }
    }

    /// Hands the outputs of `seeds` to `sink` as they leave the cipher. It may get more than the
    /// output, up to the next multiple of [`ROW_ALIGN`](mpcith_field::fold::ROW_ALIGN) bytes.
    ///
    /// # Panics
    /// Unless the seeds are whole sets, and the cipher's blocks are not cut.
    pub fn expand_into(&self, seeds: &[u8], sink: &mut impl Sink) {
        assert!(seeds.len().is_multiple_of(self.seeds_in_a_set() * self.seed_len));
        assert_ne!(self.block_cipher, BlockCipher::Rijndael256Cut);
        let differences = [self.difference_for()(0); bitsliced::LANES];
        let batch = self.batch(seeds, differences.as_flattened());
        macro_rules! with {
            ($($kernel:tt)*) => {
                dispatch!(self.backend,
                    portable => if TIGHT { self.feed_key_by_key(batch, sink) } else { self.feed_bitsliced(batch, sink) },
                    isa => hardware::$($kernel)*(isa, batch, sink))
            };
        }
        match self.block_cipher {
            BlockCipher::Aes => {
                by_key_len!(self.seed_len, WORDS => with!(encrypt_many::<_, WORDS, { WORDS + 7 }>))
            }
            _ => with!(encrypt_many_wide),
        }
    }

    /// From a seed's own tweak to what is XORed into the tweaked word of its inputs.
    fn difference_for(&self) -> impl Fn(u32) -> [u8; 4] {
        let (shared, word) = (self.tweak, self.tweaked_word);
        let last = u32::from_le_bytes(*array(&self.inputs[0], 12));
        move |own| match word {
            TweakedWord::First => (shared ^ own).to_le_bytes(),
            TweakedWord::Last => (last.wrapping_add(shared).wrapping_add(own) ^ last).to_le_bytes(),
        }
    }

    fn batch<'a>(&'a self, keys: &'a [u8], differences: &'a [u8]) -> Batch<'a> {
        let (key_len, word) = (self.seed_len, self.tweaked_word);
        Batch { keys, key_len, inputs: &self.inputs, differences, word }
    }

    /// Runs whole groups in place, and the rest, or outputs that end within a block, on copies.
    fn expand_piece(&self, seeds: &[u8], differences: &[u8], out: &mut [u8], stride: usize) {
        let group = if self.backend == Backend::portable() { 1 } else { self.seeds_in_a_set() };
        let blocks = 16 * self.inputs.len() / self.block_cipher.state_len();
        let (count, whole_blocks) =
            (seeds.len() / self.seed_len, blocks * self.block_cipher.block_len());
        let direct = if stride >= whole_blocks { count / group * group } else { 0 };
        let (seeds, rest) = seeds.split_at(direct * self.seed_len);
        if direct > 0 {
            self.write_rows(self.batch(seeds, differences), &mut out[..direct * stride], stride);
        }
        if direct < count {
            let padded = (count - direct).next_multiple_of(group);
            let mut scratch = Secret::zeroed(padded * (whole_blocks + self.seed_len));
            let (outputs, seeds) = scratch.split_at_mut(padded * whole_blocks);
            seeds[..rest.len()].copy_from_slice(rest);
            self.write_rows(self.batch(seeds, &differences[4 * direct..]), outputs, whole_blocks);
            for i in direct..count {
                let output = &outputs[(i - direct) * whole_blocks..][..self.len];
                out[i * stride..][..self.len].copy_from_slice(output);
            }
        }
    }

    fn write_rows(&self, batch: Batch, bytes: &mut [u8], stride: usize) {
        macro_rules! with {
            ($sink:expr, $($kernel:tt)*) => {
                dispatch!(self.backend,
                    portable => if TIGHT {
                        self.write_rows_key_by_key(batch, bytes, stride)
                    } else {
                        self.write_rows_bitsliced(batch, bytes, stride)
                    },
                    isa => hardware::$($kernel)*(isa, batch, &mut $sink))
            };
        }
        match (self.block_cipher, self.seed_len, self.inputs.len()) {
            // The commonest short output needs no stored round keys.
            (BlockCipher::Aes, 16, 2) => with!(Rows { bytes, stride }, encrypt_many::<_, 4, 0>),
            (BlockCipher::Aes, seed_len, _) => by_key_len!(seed_len, WORDS => {
                with!(Rows { bytes, stride }, encrypt_many::<_, WORDS, { WORDS + 7 }>)
            }),
            (wide, ..) => {
                with!(WideRows { bytes, stride, block_len: wide.block_len() }, encrypt_many_wide)
            }
        }
    }

    fn write_rows_bitsliced(&self, batch: Batch, rows: &mut [u8], stride: usize) {
        let len = self.block_cipher.block_len();
        with_bitsliced!(self, batch, |keys, n, blocks| {
            let rows = &mut rows[keys.start * stride..keys.end * stride];
            blocks.store(len, &mut rows[n * len..], stride);
        });
    }

    fn feed_bitsliced(&self, batch: Batch, sink: &mut impl Sink) {
        let mut staged = [0; 32 * bitsliced::LANES];
        with_bitsliced!(self, batch, |keys, n, blocks| feed(sink, keys, n, blocks, &mut staged));
        wipe(&mut staged);
    }

    fn write_rows_key_by_key(&self, batch: Batch, rows: &mut [u8], stride: usize) {
        let (len, state_len) = (self.block_cipher.block_len(), self.block_cipher.state_len());
        let mut blocks = Secret::zeroed(16 * batch.inputs.len());
        self.block_cipher.for_each_key(batch.keys, batch.key_len, |key, cipher| {
            batch.inputs_of(key, state_len, &mut blocks);
            cipher.encrypt(&mut blocks);
            for (n, block) in blocks.chunks_exact(state_len).enumerate() {
                with_known_len!(len, len => {
                    rows[key * stride + n * len..][..len].copy_from_slice(&block[..len]);
                });
            }
        });
    }

    fn feed_key_by_key(&self, batch: Batch, sink: &mut impl Sink) {
        let len = 16 * batch.inputs.len();
        let mut four = Secret::zeroed(4 * len);
        self.block_cipher.for_each_key(batch.keys, batch.key_len, |key, cipher| {
            let blocks = &mut four[key % 4 * len..][..len];
            batch.inputs_of(key, self.block_cipher.state_len(), blocks);
            cipher.encrypt(blocks);
            if key % 4 == 3 {
                feed_set(sink, key / 4, 0..self.len.div_ceil(16), &four);
            }
        });
    }
}

/// Gives a sink block `n` of the outputs of `keys`, in sets of four.
fn feed<const L: usize>(
    sink: &mut impl Sink,
    keys: Range<usize>,
    n: usize,
    blocks: &bitsliced::Planes<L>,
    staged: &mut [u8],
) {
    let staged = &mut staged[..keys.len() * L];
    blocks.store(L, staged, L);
    for (set, four) in (keys.start / 4..).zip(staged.chunks_exact(4 * L)) {
        feed_set(sink, set, n * L / 16..(n + 1) * L / 16, four);
    }
}

/// Gives a sink these pieces of a set. Each key has them at the start of its quarter of `four`.
#[inline(always)]
fn feed_set(sink: &mut impl Sink, set: usize, pieces: Range<usize>, four: &[u8]) {
    for (p, number) in pieces.enumerate() {
        let piece = |k| u128::from_le_bytes(*array(four, k * (four.len() / 4) + 16 * p));
        sink.take(Portable, set, number, &[[piece(0), piece(1), piece(2), piece(3)]]);
    }
}
