//! The kernels for many keys and for little-endian counters, against a plain Rijndael.

use std::sync::LazyLock;

use mpcith_field::Backend;
use mpcith_field::backend::{Blocks, Isa};
use mpcith_field::fold::ROW_ALIGN;
use mpcith_symmetric::ccr::{FeedForward, children_under_each};
use mpcith_symmetric::prg::{LittleEndianStream, Prg, Sink};
use mpcith_symmetric::rijndael::BlockCipher::{self, Aes, Rijndael256, Rijndael256Cut};
use mpcith_symmetric::rijndael::{Schedules, encrypt_each};

use crate::{aes_oracle, bytes};

const CIPHERS: [BlockCipher; 3] = [Aes, Rijndael256Cut, Rijndael256];

fn times(a: u8, b: u8) -> u8 {
    (0..8).rev().fold(0, |sum: u8, i| (sum << 1) ^ ((sum >> 7) * 0x1b) ^ (a * (b >> i & 1)))
}

static S_BOX: LazyLock<[u8; 256]> = LazyLock::new(|| {
    std::array::from_fn(|a| {
        let inverse = (0..=255).find(|&b| times(a as u8, b) == 1).unwrap_or(0);
        (0..5).fold(0x63, |sum, i| sum ^ inverse.rotate_left(i))
    })
});

fn xor(a: &[u8], b: &[u8]) -> Vec<u8> {
    a.iter().zip(b).map(|(a, b)| a ^ b).collect()
}

/// Rijndael as in Daemen and Rijmen's proposal, for any of its sizes.
pub fn plain(key: &[u8], block: &[u8]) -> Vec<u8> {
    let (nk, nb) = (key.len() / 4, block.len() / 4);
    let (rounds, mut expanded, mut constant) = (nk.max(nb) + 6, key.to_vec(), 1);
    for i in nk..nb * (rounds + 1) {
        let mut word: [u8; 4] = *expanded.last_chunk().unwrap();
        if i % nk == 0 || (nk > 6 && i % nk == 4) {
            word = word.map(|byte| S_BOX[usize::from(byte)]);
        }
        if i % nk == 0 {
            word.rotate_left(1);
            (word[0], constant) = (word[0] ^ constant, times(constant, 2));
        }
        expanded.extend(xor(&word, &expanded[4 * (i - nk)..]));
    }

    let shifts = if nb == 8 { [0, 1, 3, 4] } else { [0, 1, 2, 3] };
    let mut state = xor(block, &expanded);
    for round in 1..=rounds {
        let at = |row: usize, column: usize| {
            S_BOX[usize::from(state[4 * ((column + shifts[row % 4]) % nb) + row % 4])]
        };
        let mixed =
            |r, c| times(at(r, c), 2) ^ times(at(r + 1, c), 3) ^ at(r + 2, c) ^ at(r + 3, c);
        let byte = |i: usize| if round < rounds { mixed(i % 4, i / 4) } else { at(i % 4, i / 4) };
        state = xor(&Vec::from_iter((0..4 * nb).map(byte)), &expanded[4 * nb * round..]);
    }
    state
}

#[test]
fn the_plain_rijndael_is_rijndael() {
    for key in [16, 24, 32].map(|len| bytes(len, len)) {
        assert_eq!(plain(&key, &[7; 16]), aes_oracle(&key, [7; 16]));
    }
    // The Design of Rijndael, appendix D.3: zeros under a key of zeros.
    let start = 0xc622_7e77_40b7_e53b_5cb7_7865_278e_ab07_u128;
    assert_eq!(plain(&[0; 32], &[0; 32])[..16], start.to_be_bytes());
}

/// What [`BlockCipher`] documents.
fn encrypt(cipher: BlockCipher, key: &[u8], input: &[u8]) -> Vec<u8> {
    let padded = |bytes: &[u8]| [bytes, &[0; 32][bytes.len()..]].concat();
    match cipher {
        Aes => plain(key, input),
        Rijndael256 => plain(&padded(key), input),
        Rijndael256Cut => plain(&padded(key), &padded(input))[..24].to_vec(),
    }
}

/// `H(x) ‖ H(x) ⊕ x`, where `H(x) = E(key, x) ⊕ ((x_L ⊕ x_R) ‖ x_L)`.
fn children(block_cipher: BlockCipher, key: &[u8], x: &[u8]) -> Vec<u8> {
    let (left, right) = x.split_at(x.len() / 2);
    let hash = xor(&encrypt(block_cipher, key, x), &[&xor(left, right), left].concat());
    [hash.clone(), xor(&hash, x)].concat()
}

#[test]
fn each_input_has_children_under_its_own_key() {
    for (block_cipher, count) in CIPHERS.into_iter().flat_map(|c| [1, 3, 43].map(|n| (c, n))) {
        let len = block_cipher.block_len();
        let (keys, inputs) = (bytes(1, count * len), bytes(2, count * len));
        let pairs = keys.chunks(len).zip(inputs.chunks(len));
        let expected: Vec<_> = pairs.flat_map(|(key, x)| children(block_cipher, key, x)).collect();
        for backend in Backend::code_paths() {
            let mut out = vec![0; expected.len()];
            children_under_each(backend, block_cipher, &keys, &inputs, &mut out);
            assert_eq!(out, expected, "{backend:?}, {block_cipher:?}, {count} inputs");
        }
    }
}

#[test]
fn the_feed_forward_hash_is_its_definition() {
    for (block_cipher, count) in CIPHERS.into_iter().flat_map(|c| [1, 3, 43].map(|n| (c, n))) {
        let len = block_cipher.block_len();
        let (keys, inputs) = (bytes(len, 2 * len), bytes(count, count * len));
        let expected: Vec<_> =
            inputs.chunks(len).flat_map(|x| children(block_cipher, &keys[len..], x)).collect();
        for backend in Backend::code_paths() {
            let schedules = block_cipher.schedules(backend, &keys, len);
            let mut out = vec![0; expected.len()];
            FeedForward { block_cipher, cipher: schedules.cipher(1) }.children(&inputs, &mut out);
            assert_eq!(out, expected, "{backend:?}, {block_cipher:?}, {count} inputs");
        }
    }
}

#[test]
fn a_schedule_among_many_is_that_of_its_key_alone() {
    for (key_len, block_len) in [(16, 16), (24, 16), (32, 16), (24, 24), (32, 24), (32, 32)] {
        let keys = bytes(7, 37 * key_len);
        for backend in Backend::code_paths() {
            let many = Schedules::new(backend, &keys, key_len, block_len);
            for (n, key) in keys.chunks(key_len).enumerate() {
                let alone = Schedules::new(Backend::portable(), key, key_len, block_len);
                assert_eq!(many.cipher(n).round_keys(), alone.cipher(0).round_keys());
            }
        }
    }
}

fn stream(cipher: BlockCipher, key: &[u8], start: &[u8], tweak: u32, len: usize) -> Vec<u8> {
    let (mut counter, mut out) = (start.to_vec(), vec![]);
    counter.resize(cipher.block_len(), 0);
    while out.len() < len {
        let input = [&xor(&counter, &tweak.to_le_bytes()), &counter[4..]].concat();
        out.extend(encrypt(cipher, key, &input));
        for byte in &mut counter {
            *byte = byte.wrapping_add(1);
            if *byte != 0 {
                break;
            }
        }
    }
    out[..len].to_vec()
}

/// Zero, and starts whose third block carries out of 4 bytes, of 8, of 16 and of the whole block.
fn starts(cipher: BlockCipher) -> [Vec<u8>; 5] {
    let len = cipher.block_len();
    let below_carry =
        |ones: usize| [&[0xfe], &[0xff; 32][..ones - 1], &bytes(ones, len - ones)].concat();
    [vec![], below_carry(4), below_carry(8), below_carry(16), below_carry(len)]
}

fn ciphers_and_key_lens() -> impl Iterator<Item = (BlockCipher, usize)> {
    CIPHERS.into_iter().flat_map(|cipher| [16, 24, 32].map(|len| (cipher, len)))
}

#[test]
fn little_endian_prgs_match() {
    for (cipher, key_len) in ciphers_and_key_lens() {
        let block = cipher.block_len();
        let shapes = [
            (1, 5, 5),
            (31, 3 * block, 3 * block),
            (16, 143, 192),
            (65, 4 * block - 3, 4 * block - 3),
            (275, 2 * block, 2 * block),
        ];
        for ((count, len, stride), iv) in shapes.into_iter().zip(starts(cipher)) {
            let (keys, tweak) =
                (bytes(count, count * key_len), |i: usize| 0x0101_0102 * (i as u32 % 99));
            let streams = keys.chunks(key_len).enumerate();
            let expected: Vec<_> =
                streams.map(|(i, key)| stream(cipher, key, &iv, 6 ^ tweak(i), len)).collect();
            for backend in Backend::code_paths() {
                let mut out = vec![0; count * stride];
                let prg = Prg::little_endian(backend, cipher, key_len, &iv, len);
                prg.with_tweak(5).with_tweak(3).expand_tweaked(&keys, tweak, &mut out, stride);
                let outputs: Vec<_> = out.chunks(stride).map(|row| &row[..len]).collect();
                assert_eq!(outputs, expected, "{backend:?}, {cipher:?}, {count} keys of {key_len}");
            }
        }
    }
}

/// Adds each piece to its key's row, so that one which came twice would cancel.
struct Collector(Vec<Vec<u8>>);

impl Sink for Collector {
    #[inline(always)]
    fn take<V: Blocks>(
        &mut self,
        _: impl Isa<Blocks = V>,
        set: usize,
        first: usize,
        pieces: &[[V; 4]],
    ) {
        for (n, vector) in pieces.as_flattened().iter().enumerate() {
            let mut lanes = vec![0; 16 * V::LANES];
            vector.store(&mut lanes);
            for (l, lane) in lanes.chunks(16).enumerate() {
                let row = &mut self.0[4 * (set * V::LANES + l) + n % 4];
                mpcith_field::bits::xor_into(&mut row[16 * (first + n / 4)..][..16], lane);
            }
        }
    }
}

#[test]
fn a_sink_gets_each_piece_once() {
    for (cipher, key_len) in ciphers_and_key_lens().filter(|&(c, _)| c != Rijndael256Cut) {
        // The output ends within a wide block.
        let (keys, len) = (bytes(1, 80 * key_len), 80_usize);
        let expected: Vec<_> =
            keys.chunks(key_len).map(|k| stream(cipher, k, &[9], 3, len)).collect();
        for backend in Backend::code_paths() {
            let mut sink = Collector(vec![vec![0; len.next_multiple_of(ROW_ALIGN)]; 80]);
            let prg = Prg::little_endian(backend, cipher, key_len, &[9], len).with_tweak(3);
            prg.expand_into(&keys, &mut sink);
            sink.0.iter_mut().for_each(|row| row.truncate(len));
            assert_eq!(sink.0, expected, "{backend:?}, {cipher:?}, keys of {key_len}");
        }
    }
}

#[test]
fn each_input_meets_its_own_key() {
    for cipher in CIPHERS {
        let len = cipher.block_len();
        for (count, stride) in [(0, len), (1, len), (16, len), (35, 2 * len), (131, len + 1)]
            .into_iter()
            .chain(crate::AROUND_LANES.map(|count| (count, len)))
        {
            let (keys, inputs) = (bytes(1, count * len), bytes(2, count * len));
            let mut expected = bytes(3, (count * stride).saturating_sub(stride - len));
            let untouched = expected.clone();
            for (i, (key, input)) in keys.chunks(len).zip(inputs.chunks(len)).enumerate() {
                expected[i * stride..][..len].copy_from_slice(&encrypt(cipher, key, input));
            }
            for backend in Backend::code_paths() {
                let mut out = untouched.clone();
                encrypt_each(backend, cipher, &keys, &inputs, &mut out, stride);
                assert_eq!(out, expected, "{backend:?}, {cipher:?}, {count} keys");
            }
        }
    }
}

#[test]
fn little_endian_streams_match_from_any_start() {
    for (cipher, key_len) in ciphers_and_key_lens() {
        let key = bytes(key_len, key_len);
        for start in starts(cipher) {
            let expected = stream(cipher, &key, &start, 0, 2200);
            for backend in Backend::code_paths() {
                let fast = LittleEndianStream::new(backend, cipher, &key);
                for len in [0, 1, 48, 383, 512, 513, 1536, 2200] {
                    let mut out = vec![0xaa; len];
                    fast.fill(&start, &mut out);
                    assert_eq!(out, expected[..len], "{backend:?}, {cipher:?}, {start:?}");
                }
            }
        }
    }
}

#[test]
fn a_counter_may_end_the_block() {
    for (cipher, key_len) in ciphers_and_key_lens() {
        let (key, len) = (bytes(key_len, key_len), cipher.block_len());
        let input = |n: u32| [&bytes(1, len - 4)[..], &(0xffff_ffb0 + n).to_le_bytes()].concat();
        let expected: Vec<_> = (0..80).flat_map(|n| encrypt(cipher, &key, &input(n))).collect();
        let mut start = [0; 32];
        start[..len].copy_from_slice(&input(0));
        for backend in Backend::code_paths() {
            let (fast, mut out) =
                (LittleEndianStream::new(backend, cipher, &key), vec![0; 80 * len]);
            fast.fill_counting_at(0, &start, len - 4, &mut out);
            assert_eq!(out, expected, "{backend:?}, {cipher:?}");
        }
    }
}
