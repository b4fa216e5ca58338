//! The choice of instruction set, and the vector types that kernels are written over.
//!
//! A *token* is a zero-sized value that exists only where the CPU has its instructions. Vectors
//! can be made only from a token, so every operation on them is safe. A kernel is generic over
//! [`Isa`], is `#[inline(always)]` throughout, and is entered by [`dispatch!`](crate::dispatch):
//! a function that fails to inline leaves the target features behind and turns every instruction
//! into a call.
//!
//! A target without vector registers, such as a kernel's or a boot loader's, gets only the portable
//! back end: the compiler cannot build the others for it. `sse2` and `neon` say that a target has
//! such registers. Which instructions its CPU has is still found at run time.

#[cfg(any(
    all(target_arch = "x86_64", target_feature = "sse2"),
    all(target_arch = "aarch64", target_feature = "neon")
))]
#[macro_use]
mod macros;

mod byte_array;
mod bytes;
mod dispatch;
mod lanes;
mod memory;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod neon;
mod portable;
pub(crate) mod taint;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod x86;

use core::{fmt, str::FromStr};

pub(crate) use byte_array::byte_array;
pub use bytes::{ByteIsa, ByteMap, Bytes};
pub use dispatch::one_turn_at_a_time;
pub use lanes::{AesBlocks, Blocks, Isa, MAX_BLOCK_LANES, MAX_WORD_LANES, Words};
pub use memory::{keep_freed_memory, prefetch_after};
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
pub use neon::Neon;
pub use portable::Portable;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
pub use x86::{Avx2, Avx2Vaes, Avx512};

use crate::budget::TIGHT;

/// The token inside a [`Backend`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Token {
    Portable(Portable),
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    Avx2(Avx2),
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    Avx2Vaes(Avx2Vaes),
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    Avx512(Avx512),
    #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
    Neon(Neon<false>),
    #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
    NeonSha3(Neon<true>),
}

/// An instruction set that this CPU can run. Every back end computes the same bytes.
///
/// | name | needs |
/// |---|---|
/// | `portable` | nothing |
/// | `avx2` | AVX2, BMI, AES-NI and PCLMULQDQ; uses their 256-bit forms where the CPU has them |
/// | `avx512` | AVX-512 (F, VL, BW, DQ, VBMI), VAES, VPCLMULQDQ and GFNI |
/// | `neon` | 64-bit Arm with AES and PMULL; uses the SHA-3 instructions where the CPU has them |
///
/// ```
/// use mpcith_field::Backend;
///
/// assert_eq!("auto".parse(), Ok(Backend::detect()));
/// assert_eq!("portable".parse(), Ok(Backend::portable()));
/// assert!("mmx".parse::<Backend>().is_err());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Backend(Token);

impl Backend {
    const NAMES: [&str; 4] = ["portable", "avx2", "avx512", "neon"];

    /// The fastest back end of this CPU.
    pub fn detect() -> Self {
        Self::code_paths().last().unwrap_or(Self::portable())
    }

    /// The back end that runs everywhere.
    pub const fn portable() -> Self {
        Self(Token::Portable(Portable))
    }

    /// Every back end that this CPU can run, the slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        Self::NAMES.into_iter().filter_map(|name| name.parse().ok())
    }

    /// [`Self::available`], and also the variants that a name picks only on older CPUs.
    #[doc(hidden)]
    pub fn code_paths() -> impl Iterator<Item = Self> {
        [
            Some(Token::Portable(Portable)),
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            Avx2::detect().map(Token::Avx2),
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            Avx2Vaes::detect().map(Token::Avx2Vaes),
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            Avx512::detect().map(Token::Avx512),
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            Neon::detect().map(Token::Neon),
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            Neon::detect().map(Token::NeonSha3),
        ]
        .into_iter()
        .flatten()
        // A tight budget does not pad rows to whole vectors.
        .filter(|token| !TIGHT || matches!(token, Token::Portable(_)))
        .map(Self)
    }

    /// The name that [`FromStr`] takes.
    pub const fn name(self) -> &'static str {
        match self.0 {
            Token::Portable(_) => "portable",
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            Token::Avx2(_) | Token::Avx2Vaes(_) => "avx2",
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            Token::Avx512(_) => "avx512",
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            Token::Neon(_) | Token::NeonSha3(_) => "neon",
        }
    }

    /// The lanes of its [`Blocks`].
    #[doc(hidden)]
    pub fn block_lanes(self) -> usize {
        fn lanes<I: Isa>(_: I) -> usize {
            I::Blocks::LANES
        }
        crate::dispatch!(self, isa => lanes(isa))
    }

    /// The same CPU's back end for single blocks, which a wide vector would only slow down.
    #[doc(hidden)]
    pub fn for_single_blocks(self) -> Self {
        let narrow = Self::code_paths().filter(|backend| backend.block_lanes() == 1);
        if self.block_lanes() == 1 { self } else { narrow.last().unwrap_or(self) }
    }

    #[doc(hidden)]
    #[inline]
    pub const fn token(self) -> Token {
        self.0
    }
}

impl Default for Backend {
    fn default() -> Self {
        Self::detect()
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Backend {
    type Err = BackendError;

    /// Takes `auto` or a back end's name, in any letter case.
    fn from_str(name: &str) -> Result<Self, BackendError> {
        if name.eq_ignore_ascii_case("auto") {
            return Ok(Self::detect());
        }
        let known = Self::NAMES.into_iter().find(|known| known.eq_ignore_ascii_case(name));
        let name = known.ok_or(BackendError::Unknown)?;
        let fastest = Self::code_paths().filter(|backend| backend.name() == name).last();
        fastest.ok_or(BackendError::Unsupported)
    }
}

/// Why a name gives no [`Backend`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BackendError {
    /// No back end has that name.
    Unknown,
    /// This CPU lacks the instructions.
    Unsupported,
}

impl fmt::Display for BackendError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Unknown => "unknown back end; the names are auto, portable, avx2, avx512, neon",
            Self::Unsupported => "this CPU lacks the instructions of that back end; try auto",
        })
    }
}

impl core::error::Error for BackendError {}
