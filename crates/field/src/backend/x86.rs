//! The x86-64 back ends.
//!
//! `simd!` in `backend/macros.rs` states what makes each intrinsic here sound.

use core::arch::x86_64::*;

use super::{AesBlocks, Blocks, Isa, MAX_WORD_LANES, Words};
use crate::bits::{array, array_mut, word_at};

/// Declares a token. The features that `$features` names must be enough for every method of its
/// vector types: that is condition 2 of `simd!`.
macro_rules! token {
    (
        $(#[$doc:meta])* $name:ident, $features:ident, $words:ident, $blocks:ident,
        $word:ident = $make_word:path
    ) => {
        crate::with_features!($features, [cpufeatures::new] $features,);

        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $name(());

        impl $name {
            pub(super) fn detect() -> Option<Self> {
                $features::get().then_some(Self(()))
            }
        }

        impl Isa for $name {
            type Words = $words;
            type Word = $word;
            type Blocks = $blocks;

            #[inline(always)]
            fn word(self, word: u64) -> $word {
                $make_word(word)
            }

            #[inline(always)]
            fn splat_word(self, word: u64) -> $words {
                $words::splat_word(word)
            }

            #[inline(always)]
            fn gather_word(self, rows: &[&[u8]; MAX_WORD_LANES], offset: usize) -> $words {
                $words::gather_word(rows, offset)
            }

            #[inline(always)]
            fn gather_words(self, rows: &[&[u8]; MAX_WORD_LANES], offset: usize) -> [$words; 4] {
                $words::gather_words(rows, offset)
            }

            #[inline(always)]
            fn splat_block(self, block: &[u8; 16]) -> $blocks {
                $blocks::splat_block(block)
            }

            #[inline(always)]
            fn gather_blocks(self, bytes: &[u8], stride: usize) -> $blocks {
                $blocks::gather_blocks(bytes, stride)
            }

            #[inline(always)]
            fn load_blocks(self, bytes: &[u8]) -> $blocks {
                $blocks::load(bytes)
            }
        }
    };
}

token!(
    /// AVX2, with AES and carry-less products 128 bits wide.
    Avx2, avx2, YmmWords, XmmBlocks, u64 = u64::from
);
token!(
    /// AVX2, with AES and carry-less products 256 bits wide.
    Avx2Vaes, avx2_vaes, YmmWords, YmmBlocks, u64 = u64::from
);
token!(
    /// AVX-512 with VAES, VPCLMULQDQ and GFNI.
    Avx512, avx512, ZmmWords, ZmmBlocks, XmmWord = XmmWord::new
);

register!(XmmBlocks(__m128i), _mm_xor_si128, _mm_and_si128);
register!(YmmBlocks(__m256i), _mm256_xor_si256, _mm256_and_si256);
register!(ZmmBlocks(__m512i), _mm512_xor_si512, _mm512_and_si512);
// Types of their own: a 256-bit vector of words says nothing about VAES.
register!(XmmWord(__m128i), _mm_xor_si128, _mm_and_si128);
register!(YmmWords(__m256i), _mm256_xor_si256, _mm256_and_si256);
register!(ZmmWords(__m512i), _mm512_xor_si512, _mm512_and_si512);

/// The bytes from the first to the last of `lanes` blocks that start `stride` apart. If that
/// overflows, it is more than any slice has.
#[inline(always)]
fn span(lanes: usize, stride: usize) -> usize {
    stride.saturating_mul(lanes - 1).saturating_add(16)
}

/// Implements a vector of `$lanes` blocks, from intrinsics that meet the conditions of `simd!`.
/// `$raw` must have `16 * $lanes` bytes, or the `transmute`s do not compile.
macro_rules! blocks {
    (
        $name:ident($raw:ty), $lanes:literal, $load:ident, $store:ident, $clmul:ident, $up:ident,
        $down:ident, $round:ident, $last:ident, $shuffle:ident,
        $low32:ident, $high32:ident, $low64:ident, $high64:ident, $add64:ident
        $(, $across_lanes:item)*
    ) => {
        impl $name {
            #[inline(always)]
            fn load(bytes: &[u8]) -> Self {
                Self(simd!($load(array::<{ 16 * $lanes }>(bytes, 0).as_ptr().cast())))
            }

            #[inline(always)]
            fn splat_block(block: &[u8; 16]) -> Self {
                Self::gather_blocks(block, 0)
            }

            #[inline(always)]
            fn gather_blocks(bytes: &[u8], stride: usize) -> Self {
                let bytes = &bytes[..span($lanes, stride)];
                let mut lanes = [XmmBlocks::load(bytes).0; $lanes];
                for (l, lane) in lanes.iter_mut().enumerate().skip(1) {
                    // SAFETY: the block lies within the span, which was checked once for all lanes.
                    *lane = unsafe { _mm_loadu_si128(bytes.as_ptr().add(l * stride).cast()) };
                }
                // SAFETY: a register is its 128-bit lanes in order.
                Self(unsafe { core::mem::transmute::<[__m128i; $lanes], $raw>(lanes) })
            }
        }

        impl Blocks for $name {
            const LANES: usize = $lanes;

            #[inline(always)]
            fn clmul(self, high: bool, other: Self, other_high: bool) -> Self {
                Self(simd!(match (high, other_high) {
                    (false, false) => $clmul::<0x00>(self.0, other.0),
                    (true, false) => $clmul::<0x01>(self.0, other.0),
                    (false, true) => $clmul::<0x10>(self.0, other.0),
                    (true, true) => $clmul::<0x11>(self.0, other.0),
                }))
            }

            #[inline(always)]
            fn low_to_high(self) -> Self {
                Self(simd!($up::<8>(self.0)))
            }

            #[inline(always)]
            fn high_to_low(self) -> Self {
                Self(simd!($down::<8>(self.0)))
            }

            #[inline(always)]
            fn scatter(self, bytes: &mut [u8], stride: usize) {
                // SAFETY: a register is its 128-bit lanes in order.
                let lanes = unsafe { core::mem::transmute::<$raw, [__m128i; $lanes]>(self.0) };
                let bytes = &mut bytes[..span($lanes, stride)];
                for (l, &lane) in lanes.iter().enumerate() {
                    // SAFETY: the block lies within the span, which was checked once for all lanes.
                    unsafe { _mm_storeu_si128(bytes.as_mut_ptr().add(l * stride).cast(), lane) };
                }
            }

            #[inline(always)]
            fn store(self, bytes: &mut [u8]) {
                simd!($store(array_mut::<{ 16 * $lanes }>(bytes, 0).as_mut_ptr().cast(), self.0))
            }
        }

        impl AesBlocks for $name {
            #[inline(always)]
            fn round(self, key: Self) -> Self {
                Self(simd!($round(self.0, key.0)))
            }

            #[inline(always)]
            fn last_round(self, key: Self) -> Self {
                Self(simd!($last(self.0, key.0)))
            }

            #[inline(always)]
            fn shuffle(self, indices: Self) -> Self {
                Self(simd!($shuffle(self.0, indices.0)))
            }

            #[inline(always)]
            fn add64(self, other: Self) -> Self {
                Self(simd!($add64(self.0, other.0)))
            }

            #[inline(always)]
            fn transpose32([a, b, c, d]: [Self; 4]) -> [Self; 4] {
                simd! {
                    let (ab0, ab1) = ($low32(a.0, b.0), $high32(a.0, b.0));
                    let (cd0, cd1) = ($low32(c.0, d.0), $high32(c.0, d.0));
                    [
                        Self($low64(ab0, cd0)),
                        Self($high64(ab0, cd0)),
                        Self($low64(ab1, cd1)),
                        Self($high64(ab1, cd1)),
                    ]
                }
            }

            $($across_lanes)*
        }
    };
}

blocks! {
    XmmBlocks(__m128i), 1, _mm_loadu_si128, _mm_storeu_si128, _mm_clmulepi64_si128,
    _mm_bslli_si128, _mm_bsrli_si128, _mm_aesenc_si128, _mm_aesenclast_si128, _mm_shuffle_epi8,
    _mm_unpacklo_epi32, _mm_unpackhi_epi32, _mm_unpacklo_epi64, _mm_unpackhi_epi64,
    _mm_add_epi64
}
blocks! {
    YmmBlocks(__m256i), 2, _mm256_loadu_si256, _mm256_storeu_si256, _mm256_clmulepi64_epi128,
    _mm256_bslli_epi128, _mm256_bsrli_epi128, _mm256_aesenc_epi128, _mm256_aesenclast_epi128,
    _mm256_shuffle_epi8, _mm256_unpacklo_epi32, _mm256_unpackhi_epi32,
    _mm256_unpacklo_epi64, _mm256_unpackhi_epi64, _mm256_add_epi64
}
blocks! {
    ZmmBlocks(__m512i), 4, _mm512_loadu_si512, _mm512_storeu_si512, _mm512_clmulepi64_epi128,
    _mm512_bslli_epi128, _mm512_bsrli_epi128, _mm512_aesenc_epi128, _mm512_aesenclast_epi128,
    _mm512_shuffle_epi8, _mm512_unpacklo_epi32, _mm512_unpackhi_epi32,
    _mm512_unpacklo_epi64, _mm512_unpackhi_epi64, _mm512_add_epi64,

    #[inline(always)]
    fn pair_lanes([a, b]: [Self; 2]) -> [Self; 2] {
        simd! {
            let even = _mm512_setr_epi64(0, 1, 8, 9, 4, 5, 12, 13);
            let odd = _mm512_setr_epi64(2, 3, 10, 11, 6, 7, 14, 15);
            [
                Self(_mm512_permutex2var_epi64(a.0, even, b.0)),
                Self(_mm512_permutex2var_epi64(a.0, odd, b.0)),
            ]
        }
    },

    #[inline(always)]
    fn shuffle_pairs([a, b]: [Self; 2], indices: &[u8; 32]) -> Option<[Self; 2]> {
        simd! {
            let first = YmmWords::load(indices, 0);
            let second = YmmWords(_mm256_add_epi8(first.0, _mm256_set1_epi8(32)));
            let both = ZmmWords::join(first, second).0;
            Some([Self(_mm512_permutexvar_epi8(both, a.0)), Self(_mm512_permutexvar_epi8(both, b.0))])
        }
    }
}

impl XmmWord {
    #[inline(always)]
    fn new(word: u64) -> Self {
        Self(simd!(_mm_cvtsi64_si128(word as i64)))
    }
}

/// With AVX-512 there are 32 of these registers, and logic on three inputs: a whole Keccak state
/// stays in them, where it would not in the integer ones.
impl Words for XmmWord {
    const LANES: usize = 1;
    const HOLDS_STATE: bool = true;

    // MemorySanitizer would report any secret operand of this instruction.
    #[cfg(not(mpcith_taint = "msan"))]
    #[inline(always)]
    fn xor3(self, a: Self, b: Self) -> Self {
        Self(simd!(_mm_ternarylogic_epi64::<0x96>(self.0, a.0, b.0)))
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        Self(simd!(_mm_andnot_si128(self.0, other.0)))
    }

    #[inline(always)]
    fn rotate_left(self, bits: u32) -> Self {
        Self(simd!(_mm_rolv_epi64(self.0, _mm_set1_epi64x(bits.into()))))
    }

    #[inline(always)]
    fn shift_left(self, bits: u32) -> Self {
        Self(simd!(_mm_sll_epi64(self.0, _mm_cvtsi32_si128(bits as i32))))
    }

    #[inline(always)]
    fn shift_right(self, bits: u32) -> Self {
        Self(simd!(_mm_srl_epi64(self.0, _mm_cvtsi32_si128(bits as i32))))
    }

    #[inline(always)]
    fn scatter(words: [Self; 4], bytes: &mut [u8], _stride: usize) {
        for (i, word) in words.iter().enumerate() {
            *array_mut(bytes, 8 * i) = simd!(_mm_cvtsi128_si64(word.0)).to_le_bytes();
        }
    }
}

impl YmmWords {
    #[inline(always)]
    fn splat_word(word: u64) -> Self {
        Self(simd!(_mm256_set1_epi64x(word as i64)))
    }

    #[inline(always)]
    fn gather_word(rows: &[&[u8]], offset: usize) -> Self {
        let word = |l: usize| word_at(rows[l], offset) as i64;
        Self(simd!(_mm256_setr_epi64x(word(0), word(1), word(2), word(3))))
    }

    #[inline(always)]
    fn load(bytes: &[u8], offset: usize) -> Self {
        Self(simd!(_mm256_loadu_si256(array::<32>(bytes, offset).as_ptr().cast())))
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8], offset: usize) {
        simd!(_mm256_storeu_si256(array_mut::<32>(bytes, offset).as_mut_ptr().cast(), self.0))
    }

    #[inline(always)]
    fn gather_words(rows: &[&[u8]], offset: usize) -> [Self; 4] {
        Self::transpose([
            Self::load(rows[0], offset),
            Self::load(rows[1], offset),
            Self::load(rows[2], offset),
            Self::load(rows[3], offset),
        ])
    }

    #[inline(always)]
    fn transpose([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        simd! {
            let (ab0, ab1) = (_mm256_unpacklo_epi64(a.0, b.0), _mm256_unpackhi_epi64(a.0, b.0));
            let (cd0, cd1) = (_mm256_unpacklo_epi64(c.0, d.0), _mm256_unpackhi_epi64(c.0, d.0));
            [
                Self(_mm256_permute2x128_si256::<0x20>(ab0, cd0)),
                Self(_mm256_permute2x128_si256::<0x20>(ab1, cd1)),
                Self(_mm256_permute2x128_si256::<0x31>(ab0, cd0)),
                Self(_mm256_permute2x128_si256::<0x31>(ab1, cd1)),
            ]
        }
    }
}

impl Words for YmmWords {
    const LANES: usize = 4;

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        Self(simd!(_mm256_andnot_si256(self.0, other.0)))
    }

    #[inline(always)]
    fn rotate_left(self, bits: u32) -> Self {
        Self(simd!(_mm256_or_si256(self.shift_left(bits).0, self.shift_right(64 - bits).0)))
    }

    #[inline(always)]
    fn shift_left(self, bits: u32) -> Self {
        Self(simd!(_mm256_sll_epi64(self.0, _mm_cvtsi32_si128(bits as i32))))
    }

    #[inline(always)]
    fn shift_right(self, bits: u32) -> Self {
        Self(simd!(_mm256_srl_epi64(self.0, _mm_cvtsi32_si128(bits as i32))))
    }

    #[inline(always)]
    fn scatter(words: [Self; 4], bytes: &mut [u8], stride: usize) {
        for (l, row) in Self::transpose(words).iter().enumerate() {
            row.store(bytes, l * stride);
        }
    }
}

impl ZmmWords {
    #[inline(always)]
    fn splat_word(word: u64) -> Self {
        Self(simd!(_mm512_set1_epi64(word as i64)))
    }

    #[inline(always)]
    fn join(low: YmmWords, high: YmmWords) -> Self {
        Self(simd!(_mm512_inserti64x4::<1>(_mm512_castsi256_si512(low.0), high.0)))
    }

    #[inline(always)]
    fn gather_word(rows: &[&[u8]], offset: usize) -> Self {
        Self::join(YmmWords::gather_word(rows, offset), YmmWords::gather_word(&rows[4..], offset))
    }

    #[inline(always)]
    fn gather_words(rows: &[&[u8]], offset: usize) -> [Self; 4] {
        let mut pairs = [Self::splat_word(0); 4];
        for (l, pair) in pairs.iter_mut().enumerate() {
            *pair =
                Self::join(YmmWords::load(rows[l], offset), YmmWords::load(rows[l + 4], offset));
        }
        Self::transpose_halves(pairs)
    }

    /// A 4 × 4 transposition in each 256-bit half.
    #[inline(always)]
    fn transpose_halves([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        let [ab0, ab1, cd0, cd1] = simd!([
            ZmmBlocks(_mm512_unpacklo_epi64(a.0, b.0)),
            ZmmBlocks(_mm512_unpackhi_epi64(a.0, b.0)),
            ZmmBlocks(_mm512_unpacklo_epi64(c.0, d.0)),
            ZmmBlocks(_mm512_unpackhi_epi64(c.0, d.0)),
        ]);
        let [first, third] = ZmmBlocks::pair_lanes([ab0, cd0]);
        let [second, fourth] = ZmmBlocks::pair_lanes([ab1, cd1]);
        [Self(first.0), Self(second.0), Self(third.0), Self(fourth.0)]
    }
}

impl Words for ZmmWords {
    const LANES: usize = 8;
    const HOLDS_STATE: bool = true;

    // MemorySanitizer would report any secret operand of this instruction.
    #[cfg(not(mpcith_taint = "msan"))]
    #[inline(always)]
    fn xor3(self, a: Self, b: Self) -> Self {
        Self(simd!(_mm512_ternarylogic_epi64::<0x96>(self.0, a.0, b.0)))
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        Self(simd!(_mm512_andnot_si512(self.0, other.0)))
    }

    #[inline(always)]
    fn rotate_left(self, bits: u32) -> Self {
        Self(simd!(_mm512_rolv_epi64(self.0, _mm512_set1_epi64(bits.into()))))
    }

    #[inline(always)]
    fn shift_left(self, bits: u32) -> Self {
        Self(simd!(_mm512_sll_epi64(self.0, _mm_cvtsi32_si128(bits as i32))))
    }

    #[inline(always)]
    fn shift_right(self, bits: u32) -> Self {
        Self(simd!(_mm512_srl_epi64(self.0, _mm_cvtsi32_si128(bits as i32))))
    }

    #[inline(always)]
    fn scatter(words: [Self; 4], bytes: &mut [u8], stride: usize) {
        for (l, pair) in Self::transpose_halves(words).iter().enumerate() {
            YmmWords(simd!(_mm512_castsi512_si256(pair.0))).store(bytes, l * stride);
            YmmWords(simd!(_mm512_extracti64x4_epi64::<1>(pair.0))).store(bytes, (l + 4) * stride);
        }
    }
}
