//! What a back end provides. All byte orders are little-endian, and lane 0 comes first in memory.

use core::ops::{BitAnd, BitXor};

/// The most 64-bit lanes that a back end of this architecture has.
pub const MAX_WORD_LANES: usize =
    match (cfg!(target_arch = "x86_64"), cfg!(target_arch = "aarch64")) {
        (true, _) => 8,
        (_, true) => 2,
        _ => 1,
    };
/// The same for 128-bit lanes.
pub const MAX_BLOCK_LANES: usize = MAX_WORD_LANES.div_ceil(2);

/// An instruction set: the token through which its vectors are made.
pub trait Isa: Copy {
    type Words: Words;
    /// One lane, in the kind of register that suits a single Keccak state.
    type Word: Words;
    type Blocks: Blocks;

    fn word(self, word: u64) -> Self::Word;
    fn splat_word(self, word: u64) -> Self::Words;
    /// Lane `l` is the word at `offset` of `rows[l]`.
    fn gather_word(self, rows: &[&[u8]; MAX_WORD_LANES], offset: usize) -> Self::Words;
    /// [`Self::gather_word`] for four consecutive words.
    fn gather_words(self, rows: &[&[u8]; MAX_WORD_LANES], offset: usize) -> [Self::Words; 4];

    fn splat_block(self, block: &[u8; 16]) -> Self::Blocks;
    /// Lane `l` is the block at `l * stride`.
    fn gather_blocks(self, bytes: &[u8], stride: usize) -> Self::Blocks;
    /// [`Self::gather_blocks`] with a stride of 16.
    fn load_blocks(self, bytes: &[u8]) -> Self::Blocks;
}

/// A vector of 64-bit lanes.
pub trait Words: Copy + BitXor<Output = Self> + BitAnd<Output = Self> {
    const LANES: usize;
    /// Whether a Keccak state of these, and a few more, fit the registers.
    const HOLDS_STATE: bool = false;

    /// `self ^ (a ^ b)`, in one instruction where there is one. Where there is none, calls with
    /// the same `a` and `b` share their sum.
    #[inline(always)]
    fn xor3(self, a: Self, b: Self) -> Self {
        self ^ (a ^ b)
    }

    /// `!self & other`.
    fn and_not(self, other: Self) -> Self;
    /// `bits` is in `1..64`, and should be a constant once inlined; so too for the shifts.
    fn rotate_left(self, bits: u32) -> Self;
    fn shift_left(self, bits: u32) -> Self;
    fn shift_right(self, bits: u32) -> Self;
    /// Writes lane `l` of the four vectors as 32 bytes at `l * stride`.
    fn scatter(words: [Self; 4], bytes: &mut [u8], stride: usize);
}

/// A vector of 128-bit lanes, each a low and a high 64-bit half.
pub trait Blocks: Copy + BitXor<Output = Self> + BitAnd<Output = Self> {
    const LANES: usize;

    /// The carry-less product of one half of each operand: the high one where the flag is set.
    fn clmul(self, high: bool, other: Self, other_high: bool) -> Self;
    /// The low half moved up, above zeros.
    fn low_to_high(self) -> Self;
    /// The high half moved down, below zeros.
    fn high_to_low(self) -> Self;
    /// Writes lane `l` at `l * stride`.
    fn scatter(self, bytes: &mut [u8], stride: usize);
    /// [`Self::scatter`] with a stride of 16.
    fn store(self, bytes: &mut [u8]);
}

/// Blocks on a CPU with AES instructions. Its rounds and shuffles work within each lane.
pub trait AesBlocks: Blocks {
    /// ShiftRows, SubBytes, MixColumns, then AddRoundKey.
    fn round(self, key: Self) -> Self;
    /// ShiftRows, SubBytes, then AddRoundKey.
    fn last_round(self, key: Self) -> Self;
    /// Byte `i` becomes byte `indices[i]`, or zero where that index is `0x80`.
    fn shuffle(self, indices: Self) -> Self;
    /// The sums of the 64-bit halves, each of which wraps by itself.
    fn add64(self, other: Self) -> Self;
    /// Word `j` of vector `i` changes places with word `i` of vector `j`.
    fn transpose32(rows: [Self; 4]) -> [Self; 4];

    /// Where [`Self::shuffle_pairs`] exists, each lane of the first vector and the same lane of the
    /// second become a *pair* of neighbours in one vector. Doing it again undoes it.
    #[inline(always)]
    fn pair_lanes(vectors: [Self; 2]) -> [Self; 2] {
        vectors
    }

    /// Byte `i` of each pair of lanes becomes its byte `indices[i]`, if one instruction does that.
    #[inline(always)]
    fn shuffle_pairs(_vectors: [Self; 2], _indices: &[u8; 32]) -> Option<[Self; 2]> {
        None
    }
}
