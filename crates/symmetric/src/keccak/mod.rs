//! SHAKE and SHA-3 (FIPS 202): one stream, many streams side by side, or many short messages.

/// The methods that both kinds of hash build on their `absorb` and `finish`.
macro_rules! conveniences {
    () => {
        /// Appends each part to the message.
        pub fn absorb_all(&mut self, parts: &[&[u8]]) -> &mut Self {
            parts.iter().fold(self, |hash, part| hash.absorb(part))
        }

        /// Appends the concatenation of `parts`, after its length as 8 little-endian bytes.
        pub fn absorb_framed(&mut self, parts: &[&[u8]]) -> &mut Self {
            let len: u64 = parts.iter().map(|part| part.len() as u64).sum();
            self.absorb(&len.to_le_bytes()).absorb_all(parts)
        }

        /// The first `len` bytes of the output for the message so far.
        pub fn to_vec(&self, len: usize) -> alloc::vec::Vec<u8> {
            let mut out = alloc::vec![0; len];
            self.finish(&mut out);
            out
        }
    };
}

mod counters;
mod many;
mod permutation;
mod seeds;
mod single;
mod streams;

pub use many::{Output, Part, hash_many};
use mpcith_field::bits::xor_into;
use mpcith_field::{Backend, dispatch, wipe};
pub use seeds::{Tail, hash_seeds};
pub use single::{SingleHash, SingleReader};
pub use streams::{absorb_each, finish_each};

const STATE_BYTES: usize = 200;

/// One function of the family.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mode {
    rate: usize,
    /// The domain bits, and the first bit of the padding.
    suffix: u8,
}

impl Mode {
    pub const SHAKE128: Self = Self { rate: 168, suffix: 0x1f };
    pub const SHAKE256: Self = Self { rate: 136, suffix: 0x1f };
    pub const SHA3_256: Self = Self { rate: 136, suffix: 0x06 };
    const SHA3_384: Self = Self::sha3(48);
    const SHA3_512: Self = Self::sha3(64);

    /// The SHAKE that goes with seeds of this many bytes.
    pub const fn shake(seed_len: usize) -> Self {
        if seed_len <= 16 { Self::SHAKE128 } else { Self::SHAKE256 }
    }

    /// The SHA-3 whose digest has this many bytes: 32, 48 or 64.
    pub const fn sha3(digest_len: usize) -> Self {
        Self { rate: STATE_BYTES - 2 * digest_len, suffix: Self::SHA3_256.suffix }
    }

    /// The bytes that one permutation absorbs or gives.
    pub const fn rate(self) -> usize {
        self.rate
    }
}

/// A hash whose state can enter the lanes: one of many streams, or the start of many messages. It
/// is wiped on drop. Any other hash is a [`SingleHash`].
#[derive(Clone)]
pub struct Sponge {
    backend: Backend,
    mode: Mode,
    state: [u8; STATE_BYTES],
    /// Below the rate while absorbing, and at most the rate while squeezing.
    position: usize,
}

impl Sponge {
    pub fn new(backend: Backend, mode: Mode) -> Self {
        Self { backend, mode, state: [0; STATE_BYTES], position: 0 }
    }

    /// Appends to the message.
    pub fn absorb(&mut self, mut bytes: &[u8]) -> &mut Self {
        while !bytes.is_empty() {
            bytes = self.fill(bytes);
            if self.position == self.mode.rate {
                self.permute();
            }
        }
        self
    }

    /// The output for the message so far.
    pub fn reader(&self) -> Reader {
        let mut sponge = self.clone();
        sponge.state[self.position] ^= self.mode.suffix;
        sponge.state[self.mode.rate - 1] ^= 0x80;
        sponge.position = self.mode.rate;
        Reader(sponge)
    }

    /// Fills `out` with the start of the output for the message so far.
    pub fn finish(&self, out: &mut [u8]) {
        self.reader().read(out);
    }

    conveniences!();

    /// XORs in as much as the current block takes, and returns the rest.
    fn fill<'a>(&mut self, bytes: &'a [u8]) -> &'a [u8] {
        let (now, later) = bytes.split_at(bytes.len().min(self.mode.rate - self.position));
        xor_into(&mut self.state[self.position..][..now.len()], now);
        self.position += now.len();
        later
    }

    fn permute(&mut self) {
        let bytes = &mut self.state;
        dispatch!(self.backend, isa => permutation::permute_one(isa, bytes));
        self.position = 0;
    }
}

impl Drop for Sponge {
    fn drop(&mut self) {
        wipe(&mut self.state);
    }
}

/// The output stream of a [`Sponge`].
pub struct Reader(Sponge);

impl Reader {
    /// Fills `out` with the next bytes.
    pub fn read(&mut self, mut out: &mut [u8]) {
        let sponge = &mut self.0;
        while !out.is_empty() {
            if sponge.position == sponge.mode.rate {
                sponge.permute();
            }
            let (now, later) = out.split_at_mut(out.len().min(sponge.mode.rate - sponge.position));
            now.copy_from_slice(&sponge.state[sponge.position..][..now.len()]);
            sponge.position += now.len();
            out = later;
        }
    }
}
