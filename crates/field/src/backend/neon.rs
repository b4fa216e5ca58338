//! The 64-bit Arm back end.
//!
//! `simd!` in `backend/macros.rs` states what makes each intrinsic here sound.

use core::arch::aarch64::*;
use core::arch::asm;

use super::{AesBlocks, Blocks, Isa, MAX_WORD_LANES, Words};
use crate::bits::{array, array_mut, word_at};

crate::with_features!(neon, [cpufeatures::new] has_aes,);
crate::with_features!(neon_sha3, [cpufeatures::new] has_sha3,);

/// NEON with AES and PMULL, and with the SHA-3 instructions if `SHA3` is set.
///
/// Both tokens have the same vectors. Where it may, the compiler fuses their plain XORs and rotations
/// into RAX1 and XAR.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Neon<const SHA3: bool>(());

impl<const SHA3: bool> Neon<SHA3> {
    pub(super) fn detect() -> Option<Self> {
        let present = if SHA3 { has_sha3::get() } else { has_aes::get() };
        (present && cfg!(target_endian = "little")).then_some(Self(()))
    }
}

impl<const SHA3: bool> Isa for Neon<SHA3> {
    type Words = NeonWords;
    type Word = u64;
    type Blocks = NeonBytes;

    #[inline(always)]
    fn word(self, word: u64) -> u64 {
        word
    }

    #[inline(always)]
    fn splat_word(self, word: u64) -> NeonWords {
        NeonWords(simd!(vdupq_n_u64(word)))
    }

    #[inline(always)]
    fn gather_word(self, rows: &[&[u8]; MAX_WORD_LANES], offset: usize) -> NeonWords {
        let (low, high) = (word_at(rows[0], offset), word_at(rows[1], offset));
        NeonWords(simd!(vcombine_u64(vcreate_u64(low), vcreate_u64(high))))
    }

    #[inline(always)]
    fn gather_words(self, rows: &[&[u8]; MAX_WORD_LANES], offset: usize) -> [NeonWords; 4] {
        let (first, second) = (array::<32>(rows[0], offset), array::<32>(rows[1], offset));
        let [a, b] = self.load_blocks(first).words().zip(self.load_blocks(second).words());
        let [c, d] =
            self.load_blocks(&first[16..]).words().zip(self.load_blocks(&second[16..]).words());
        [a, b, c, d]
    }

    #[inline(always)]
    fn splat_block(self, block: &[u8; 16]) -> NeonBytes {
        NeonBytes(simd!(vld1q_u8(block.as_ptr())))
    }

    #[inline(always)]
    fn gather_blocks(self, bytes: &[u8], _stride: usize) -> NeonBytes {
        self.load_blocks(bytes)
    }

    #[inline(always)]
    fn load_blocks(self, bytes: &[u8]) -> NeonBytes {
        self.splat_block(array(bytes, 0))
    }
}

register!(NeonWords(uint64x2_t), veorq_u64, vandq_u64);
register!(NeonBytes(uint8x16_t), veorq_u8, vandq_u8);

impl NeonWords {
    #[inline(always)]
    fn bytes(self) -> NeonBytes {
        NeonBytes(simd!(vreinterpretq_u8_u64(self.0)))
    }

    /// The same value, which the compiler cannot fuse with its next use.
    ///
    /// Neoverse cores run the SHA-3 instructions on one of their pipes only. That is best spent on
    /// RAX1 and XAR, which replace three plain instructions where EOR3 and BCAX replace two.
    #[inline(always)]
    fn unfused(mut self) -> Self {
        // SAFETY: there is no instruction.
        unsafe {
            asm!("/* {:v} */", inout(vreg) self.0, options(pure, nomem, nostack, preserves_flags))
        };
        self
    }

    /// A 2 × 2 transposition.
    #[inline(always)]
    fn zip(self, other: Self) -> [Self; 2] {
        simd!([Self(vzip1q_u64(self.0, other.0)), Self(vzip2q_u64(self.0, other.0))])
    }

    #[inline(always)]
    fn half(self, high: bool) -> u64 {
        simd!(if high { vgetq_lane_u64::<1>(self.0) } else { vgetq_lane_u64::<0>(self.0) })
    }
}

impl Words for NeonWords {
    const LANES: usize = 2;

    #[inline(always)]
    fn xor3(self, a: Self, b: Self) -> Self {
        self.unfused() ^ (a ^ b).unfused()
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        Self(simd!(vbicq_u64(other.0, self.0))).unfused()
    }

    #[inline(always)]
    fn rotate_left(self, bits: u32) -> Self {
        // With the shifts the other way round, the compiler does not find XAR.
        Self(simd!(vorrq_u64(self.shift_right(64 - bits).0, self.shift_left(bits).0)))
    }

    #[inline(always)]
    fn shift_left(self, bits: u32) -> Self {
        Self(simd!(vshlq_u64(self.0, vdupq_n_s64(bits.into()))))
    }

    #[inline(always)]
    fn shift_right(self, bits: u32) -> Self {
        Self(simd!(vshlq_u64(self.0, vdupq_n_s64(-i64::from(bits)))))
    }

    #[inline(always)]
    fn scatter([a, b, c, d]: [Self; 4], bytes: &mut [u8], stride: usize) {
        let (front, back) = (a.zip(b), c.zip(d));
        for l in 0..2 {
            let row = array_mut::<32>(bytes, l * stride);
            front[l].bytes().store(row);
            back[l].bytes().store(&mut row[16..]);
        }
    }
}

impl NeonBytes {
    #[inline(always)]
    fn words(self) -> NeonWords {
        NeonWords(simd!(vreinterpretq_u64_u8(self.0)))
    }

    /// Interleaves the 32-bit words of two vectors.
    #[inline(always)]
    fn zip32(self, other: Self) -> [NeonWords; 2] {
        simd! {
            let pair = vzipq_u32(vreinterpretq_u32_u8(self.0), vreinterpretq_u32_u8(other.0));
            [NeonWords(vreinterpretq_u64_u32(pair.0)), NeonWords(vreinterpretq_u64_u32(pair.1))]
        }
    }
}

impl Blocks for NeonBytes {
    const LANES: usize = 1;

    #[inline(always)]
    fn clmul(self, high: bool, other: Self, other_high: bool) -> Self {
        let (a, b) = (self.words().half(high), other.words().half(other_high));
        Self(simd!(vreinterpretq_u8_p128(vmull_p64(a, b))))
    }

    #[inline(always)]
    fn low_to_high(self) -> Self {
        Self(simd!(vextq_u8::<8>(vdupq_n_u8(0), self.0)))
    }

    #[inline(always)]
    fn high_to_low(self) -> Self {
        Self(simd!(vextq_u8::<8>(self.0, vdupq_n_u8(0))))
    }

    #[inline(always)]
    fn scatter(self, bytes: &mut [u8], _stride: usize) {
        self.store(bytes);
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        simd!(vst1q_u8(array_mut::<16>(bytes, 0).as_mut_ptr(), self.0))
    }
}

// AESE adds its key first, not last, so it gets zero here and the key is added afterwards.
impl AesBlocks for NeonBytes {
    #[inline(always)]
    fn round(self, key: Self) -> Self {
        Self(simd!(vaesmcq_u8(vaeseq_u8(self.0, vdupq_n_u8(0))))) ^ key
    }

    #[inline(always)]
    fn last_round(self, key: Self) -> Self {
        Self(simd!(vaeseq_u8(self.0, vdupq_n_u8(0)))) ^ key
    }

    #[inline(always)]
    fn shuffle(self, indices: Self) -> Self {
        Self(simd!(vqtbl1q_u8(self.0, indices.0)))
    }

    #[inline(always)]
    fn add64(self, other: Self) -> Self {
        NeonWords(simd!(vaddq_u64(self.words().0, other.words().0))).bytes()
    }

    #[inline(always)]
    fn transpose32([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        let (ab, cd) = (a.zip32(b), c.zip32(d));
        let ([a, b], [c, d]) = (ab[0].zip(cd[0]), ab[1].zip(cd[1]));
        [a.bytes(), b.bytes(), c.bytes(), d.bytes()]
    }
}
