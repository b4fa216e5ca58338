//! Uniform field elements from AES-256 in counter mode, and a fast hash of many elements.

use mpcith_field::ct::{declassify, declassify_slice};
use mpcith_field::{Backend, Secret, dispatch};
use mpcith_symmetric::keccak::{Mode, Output, Part, hash_many};
use mpcith_symmetric::rijndael::{Cipher, Schedules};
use mpcith_xmss::field::{Fp, P};
use mpcith_xmss::prf::digest;
use mpcith_xmss::vector;

/// Long vectors are worked on in pieces of this many elements, which stay in the cache.
pub(crate) const TILE: usize = 1024;
const SPARE_WORDS: usize = 64;

/// The streams of one key.
pub(crate) struct Streams(Schedules, Backend);

impl Streams {
    pub(crate) fn new(backend: Backend, key: &[u8; 32]) -> Self {
        Self(Schedules::new(backend, key, 32, 16), backend)
    }

    /// Streams of different numbers are independent.
    pub(crate) fn get(&self, number: usize) -> Stream<'_> {
        let counter = |spare| Counter(self.0.cipher(0), (2 * number as u64 + spare, 0));
        let spares = Secret::zeroed(4 * SPARE_WORDS);
        Stream { backend: self.1, main: counter(0), spare: counter(1), spares, used: SPARE_WORDS }
    }
}

/// A cipher, and the two halves of its next input.
struct Counter<'a>(Cipher<'a>, (u64, u64));

impl Counter<'_> {
    #[inline(always)]
    fn fill(&mut self, bytes: &mut [u8]) {
        let (domain, next) = self.1;
        for (i, block) in bytes.as_chunks_mut::<16>().0.iter_mut().enumerate() {
            block[..8].copy_from_slice(&next.wrapping_add(i as u64).to_le_bytes());
            block[8..].copy_from_slice(&domain.to_le_bytes());
        }
        self.1.1 += bytes.len() as u64 / 16;
        self.0.encrypt(bytes);
    }
}

/// Element i is the low 31 bits of word i. One in 128 of those is p or more, and is replaced from
/// a spare stream: that is as uniform as skipping it, and leaves the other words where they are.
pub(crate) struct Stream<'a> {
    backend: Backend,
    main: Counter<'a>,
    spare: Counter<'a>,
    spares: Secret,
    used: usize,
}

impl Stream<'_> {
    /// Fills at most a tile, using `4 * TILE` bytes of scratch. Only the last read of a stream may
    /// have a length that four does not divide.
    pub(crate) fn read(&mut self, scratch: &mut [u8], out: &mut [Fp]) {
        let bytes = &mut scratch[..(4 * out.len()).next_multiple_of(16)];
        let mut too_large = [0; TILE / 64];
        dispatch!(self.backend, _ => self.main.fill(bytes));
        vector::from_31_bits(self.backend, bytes, out, &mut too_large);
        declassify_slice(&mut too_large, "it tells only of discarded words");
        for (out, mut too_large) in out.chunks_mut(64).zip(too_large) {
            while too_large != 0 {
                out[too_large.trailing_zeros() as usize] = self.next_spare();
                too_large &= too_large - 1;
            }
        }
    }

    #[inline(always)]
    fn next_spare(&mut self) -> Fp {
        loop {
            if self.used == SPARE_WORDS {
                self.spare.fill(&mut self.spares);
                self.used = 0;
            }
            let word = u32::from_le_bytes(self.spares.as_chunks().0[self.used]) & (u32::MAX >> 1);
            self.used += 1;
            if declassify(word < P, "it tells only of discarded words") {
                return Fp::from_montgomery(word);
            }
        }
    }
}

/// The Montgomery forms, four little-endian bytes each: how rounds carry elements.
pub(crate) fn pack(elements: &[Fp]) -> Secret {
    let mut bytes = Secret::zeroed(4 * elements.len());
    for (word, x) in bytes.as_chunks_mut().0.iter_mut().zip(elements) {
        *word = x.montgomery().to_le_bytes();
    }
    bytes
}

/// Undoes [`pack`], and says whether every word was below p.
#[must_use]
pub(crate) fn unpack(backend: Backend, bytes: &[u8], out: &mut [Fp]) -> bool {
    // The top bit of a word, or of p - 1 less it. A maximum would compile to a branch.
    let too_large = dispatch!(backend, _ => {
        let mut too_large = 0;
        for (x, word) in out.iter_mut().zip(bytes.as_chunks().0) {
            let word = u32::from_le_bytes(*word);
            *x = Fp::from_montgomery(word);
            too_large |= word | (P - 1).wrapping_sub(word);
        }
        too_large
    });
    declassify(too_large >> 31, "only a faulty sender makes it one") == 0
}

/// Extends a running hash by public elements, whose pieces are hashed side by side.
pub(crate) fn absorb(backend: Backend, state: &mut [u8; 32], elements: &[Fp]) {
    const PIECE: usize = 4 * TILE;
    for elements in elements.chunks(64 * TILE) {
        let bytes = pack(elements);
        let (pieces, rest) = bytes.split_at(bytes.len() - bytes.len() % PIECE);
        let mut digests = vec![0; pieces.len() / PIECE * 32];
        let output = Output::pieces(&mut digests, 32);
        hash_many(backend, Mode::SHAKE128, &[Part::pieces(pieces, PIECE)], output);
        *state = digest("elements", &[state, &digests, rest]);
    }
}

#[cfg(test)]
mod tests {
    use aes::cipher::{BlockCipherEncrypt, KeyInit};

    use super::*;

    #[test]
    fn a_stream_is_aes_with_large_words_replaced_whatever_the_reads() {
        let aes = aes::Aes256::new(&[9; 32].into());
        let words = |domain: u128| {
            let aes = &aes;
            (0_u128..).flat_map(move |n| {
                let mut block = (domain << 64 | n).to_le_bytes().into();
                aes.encrypt_block(&mut block);
                let block = u128::from_le_bytes(block.into());
                (0..4).map(move |i| (block >> (32 * i)) as u32 & 0x7fff_ffff)
            })
        };
        let mut spares = words(7).filter(|&word| word < P);
        let replace = |word| if word < P { word } else { spares.next().unwrap() };
        let expected: Vec<_> = words(6).take(20_003).map(replace).collect();
        for (backend, size) in Backend::code_paths().flat_map(|b| [(b, 44), (b, TILE)]) {
            let (streams, mut out) = (Streams::new(backend, &[9; 32]), vec![Fp::ZERO; 20_003]);
            let mut stream = streams.get(3);
            out.chunks_mut(size).for_each(|out| stream.read(&mut [0xff; 4 * TILE], out));
            assert!(out.iter().map(|x| x.montgomery()).eq(expected.iter().copied()), "{backend}");
        }
    }

    #[test]
    fn only_words_below_p_unpack() {
        for backend in Backend::code_paths() {
            for word in [0, P - 1, P, (1 << 31) - 1, 1 << 31, (1 << 31) + P, u32::MAX] {
                let mut words = [1_u32; 37];
                words[35] = word;
                let bytes = words.map(u32::to_le_bytes);
                assert_eq!(unpack(backend, bytes.as_flattened(), &mut [Fp::ZERO; 37]), word < P);
            }
        }
    }

    #[test]
    fn every_element_counts_in_the_hash() {
        let hash = |changed: usize| {
            let (mut state, mut elements) = ([0; 32], vec![Fp::ZERO; 66 * TILE + 5]);
            elements[changed] = Fp::ONE;
            absorb(Backend::detect(), &mut state, &elements);
            state
        };
        let places = [0, 1, TILE, 64 * TILE - 1, 64 * TILE, 66 * TILE, 66 * TILE + 4];
        assert_eq!(std::collections::HashSet::from(places.map(hash)).len(), places.len());
    }
}
