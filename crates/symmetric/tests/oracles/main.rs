//! Every back end against the `aes`, `sha3` and `shake` crates, and a plain Rijndael.

mod rijndael;

use aes::cipher::{BlockCipherEncrypt, KeyInit};
use mpcith_field::Backend;
use mpcith_symmetric::keccak::{Mode, Output, Part, SingleHash, Sponge, absorb_each, hash_seeds};
use mpcith_symmetric::prg::{BigEndianStream, Counter, Prg};
use mpcith_symmetric::{ccr, rijndael::Schedules};
use rand_chacha::ChaCha8Rng;
use rand_core::{Rng, SeedableRng};
use sha3::Digest;
use shake::ExtendableOutput;

fn bytes(seed: usize, len: usize) -> Vec<u8> {
    let mut out = vec![0; len];
    ChaCha8Rng::seed_from_u64(seed as u64).fill_bytes(&mut out);
    out
}

/// Counts of items below, at and above those that fill a vector, or a kernel's group of vectors.
const AROUND_LANES: [usize; 14] = [1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33];

/// Each mode, with an output length.
const MODES: [(Mode, usize); 7] = [
    (Mode::SHAKE128, 16),
    (Mode::SHAKE128, 337),
    (Mode::SHAKE256, 136),
    (Mode::SHAKE256, 137),
    (Mode::SHA3_256, 32),
    (Mode::sha3(48), 48),
    (Mode::sha3(64), 64),
];

fn keccak_oracle(mode: Mode, message: &[u8], len: usize) -> Vec<u8> {
    let mut out = vec![0; len];
    match mode {
        Mode::SHAKE128 => shake::Shake128::digest_xof(message, &mut out),
        Mode::SHAKE256 => shake::Shake256::digest_xof(message, &mut out),
        Mode::SHA3_256 => out.copy_from_slice(&sha3::Sha3_256::digest(message)),
        _ if mode == Mode::sha3(48) => out.copy_from_slice(&sha3::Sha3_384::digest(message)),
        _ => out.copy_from_slice(&sha3::Sha3_512::digest(message)),
    }
    out
}

#[test]
fn a_single_hash_is_a_sponge() {
    for (mode, len) in MODES {
        let (mut single, mut sponge) =
            (SingleHash::new(mode), Sponge::new(Backend::detect(), mode));
        for part in [0, 1, mode.rate(), 300].map(|len| bytes(len, len)) {
            single.absorb(&part).absorb_framed(&[b"a", &part]);
            sponge.absorb(&part).absorb_framed(&[b"a", &part]);
            assert_eq!(single.to_vec(len), sponge.to_vec(len));
        }
        if [Mode::SHAKE128, Mode::SHAKE256].contains(&mode) {
            let (mut reader, mut out) = (single.reader(), vec![0; len]);
            out.chunks_mut(15).for_each(|part| reader.read(part));
            assert_eq!(out, sponge.to_vec(len));
        }
    }
}

#[test]
fn hashes_of_seeds_are_shake() {
    let tail = bytes(0, 17).try_into().unwrap();
    for (backend, len) in Backend::code_paths().flat_map(|b| [16, 24, 32].map(|len| (b, len))) {
        for count in [0].into_iter().chain(AROUND_LANES) {
            let seeds = bytes(count, count * len);
            let (mut first, mut rest) = (vec![0; seeds.len()], vec![0; 2 * seeds.len()]);
            hash_seeds(backend, len, &seeds, &tail, &mut first, &mut rest);
            for (i, seed) in seeds.chunks(len).enumerate() {
                let expected = keccak_oracle(Mode::shake(len), &[seed, &tail].concat(), 3 * len);
                let got = [&first[i * len..][..len], &rest[2 * i * len..][..2 * len]].concat();
                assert_eq!(got, expected, "{backend:?}, seed {i} of {count}");
            }
        }
    }
}

#[test]
fn counters_match_at_every_place_in_a_block() {
    let modes = [Mode::SHAKE128, Mode::SHAKE256];
    for (backend, mode) in Backend::code_paths().flat_map(|b| modes.map(|m| (b, m))) {
        for len in (0..=mode.rate() + 8).step_by(8) {
            let (prefix, first) = (bytes(len, len), [0, 248, u32::MAX - 15][len % 3]);
            let mut outputs = [[0; 32]; 16];
            Sponge::new(backend, mode).absorb(&prefix).finish_counters(first, 11, &mut outputs);
            for (counter, output) in (first..=u32::MAX).zip(outputs) {
                let message = [&prefix[..], &counter.to_le_bytes(), &[11]].concat();
                assert_eq!(output[..], keccak_oracle(mode, &message, 32), "{backend:?}, {len}");
            }
        }
    }
}

#[test]
fn streams_side_by_side_match() {
    for (backend, (mode, len)) in Backend::code_paths().flat_map(|b| MODES.map(|m| (b, m))) {
        let rate = mode.rate();
        for (count, piece) in
            [(1, 0), (1, rate), (3, rate - 1), (4, rate + 1), (11, 7 * rate), (17, 999)]
                .into_iter()
                .chain([2, 5, 7, 8, 9].map(|count| (count, rate + count)))
        {
            let mut sponges = vec![Sponge::new(backend, mode); count];
            let prefix = |i: usize| bytes(i, 37 * i % 200);
            sponges.iter_mut().enumerate().for_each(|(i, sponge)| _ = sponge.absorb(&prefix(i)));
            let data = bytes(count, count * piece);
            absorb_each(&mut sponges, &data);
            for (i, sponge) in sponges.iter().enumerate() {
                let (mut reader, mut out) = (sponge.reader(), vec![0; len]);
                out.chunks_mut(15).for_each(|part| reader.read(part));
                let message = [&prefix(i), &data[i * piece..][..piece]].concat();
                assert_eq!(out, keccak_oracle(mode, &message, len));
            }
        }
    }
}

#[test]
fn many_messages_match() {
    for (backend, (mode, len)) in Backend::code_paths().flat_map(|b| MODES.map(|m| (b, m))) {
        let rate = mode.rate();
        for (count, prefix, own) in
            [(1, 0, 2), (7, 0, rate - 6), (8, 3, 16), (9, rate + 9, 48), (17, 0, rate - 5)]
                .into_iter()
                .chain([2, 3, 4, 5].map(|count| (count, 0, 29 + count)))
        {
            let (prefix, own_bytes) = (bytes(1, prefix), bytes(2, count * (own + 1)));
            let parts = [
                Part::Same(b"ab"),
                Part::Each { bytes: &own_bytes, stride: own + 1, len: own },
                Part::Same(b"cde"),
            ];
            let mut out = vec![0; count * (len + 3)];
            let output = Output { bytes: &mut out, stride: len + 3, len };
            Sponge::new(backend, mode).absorb(&prefix).finish_many(&parts, output);
            for (own_bytes, out) in own_bytes.chunks(own + 1).zip(out.chunks(len + 3)) {
                let message = [&prefix, &b"ab"[..], &own_bytes[..own], b"cde"].concat();
                assert_eq!(out, [keccak_oracle(mode, &message, len), vec![0; 3]].concat());
            }
        }
    }
}

fn aes_oracle(key: &[u8], block: [u8; 16]) -> [u8; 16] {
    let mut block = block.into();
    match key.len() {
        16 => aes::Aes128::new_from_slice(key).unwrap().encrypt_block(&mut block),
        24 => aes::Aes192::new_from_slice(key).unwrap().encrypt_block(&mut block),
        _ => aes::Aes256::new_from_slice(key).unwrap().encrypt_block(&mut block),
    }
    block.into()
}

/// Counters and tweaks start just below a carry.
const IV: [u8; 16] =
    [0xfe, 0xff, 0xff, 0xff, 1, 2, 3, 4, 0xff, 0xff, 0xff, 0xff, 0xfa, 0xff, 0xff, 0xff];

fn prg_oracle(key: &[u8], counter: Counter, tweak: u32, len: usize) -> Vec<u8> {
    let input = |n: u32| match counter {
        Counter::BigEndian => (u128::from_be_bytes(IV) + u128::from(n)).to_be_bytes(),
        Counter::Tweaked => {
            let (low, high) =
                (0xffff_fffe_u32.wrapping_add(n), 0xffff_fffa_u32.wrapping_add(tweak));
            [&low.to_le_bytes(), &IV[4..12], &high.to_le_bytes()].concat().try_into().unwrap()
        }
    };
    (0..).flat_map(|n| aes_oracle(key, input(n))).take(len).collect()
}

#[test]
fn prgs_match() {
    for (backend, key_len) in Backend::code_paths().flat_map(|b| [16, 24, 32].map(|len| (b, len))) {
        for (count, len, stride) in
            [(1, 16, 16), (31, 48, 48), (32, 32, 64), (65, 72, 72), (300, 70, 80)]
                .into_iter()
                .chain(AROUND_LANES.map(|count| (count, 32, 32)))
        {
            let (keys, mut out) = (bytes(count, count * key_len), vec![0; count * stride]);
            Prg::new(backend, key_len, Counter::BigEndian, &IV, len)
                .expand(&keys, &mut out, stride);
            for (key, out) in keys.chunks(key_len).zip(out.chunks(stride)) {
                assert_eq!(out[..len], prg_oracle(key, Counter::BigEndian, 0, len));
            }
            let prg = Prg::new(backend, key_len, Counter::Tweaked, &IV, len).with_tweak(2);
            prg.expand_tweaked(&keys, |i| 3 * i as u32, &mut out, stride);
            for (i, (key, out)) in keys.chunks(key_len).zip(out.chunks(stride)).enumerate() {
                assert_eq!(out[..len], prg_oracle(key, Counter::Tweaked, 2 + 3 * i as u32, len));
            }
        }
        let (key, mut out) = (bytes(0, key_len), vec![0; 17_001]);
        Counter::BigEndian.stream(backend, &key, &IV, &mut out);
        assert_eq!(out, prg_oracle(&key, Counter::BigEndian, 0, out.len()));
    }
}

#[test]
fn batches_and_the_traced_cipher_are_rijndael() {
    for (backend, len) in Backend::code_paths().flat_map(|b| [16, 24, 32].map(|len| (b, len))) {
        let keys = bytes(len, 19 * len);
        let (all, one) = (Schedules::new(backend, &keys, len, len), &keys[18 * len..]);
        let alone = Schedules::new(Backend::portable(), one, len, len);
        for count in AROUND_LANES.into_iter().chain([65]) {
            let mut blocks = bytes(count, count * len);
            let mut expected = blocks.clone();
            expected
                .chunks_mut(len)
                .for_each(|block| alone.cipher(0).encrypt_traced(block, |_, _, _| ()));
            assert_eq!(expected[..len], rijndael::plain(one, &blocks[..len]));
            all.cipher(18).encrypt(&mut blocks);
            assert_eq!(blocks, expected);
        }
    }
}

fn rank(mut rows: Vec<Vec<u8>>) -> usize {
    let mut rank = 0;
    while let Some(row) = rows.pop() {
        if let Some(pivot) = (0..8 * row.len()).find(|&i| mpcith_field::bits::bit(&row, i) == 1) {
            rank += 1;
            let sharing =
                rows.iter_mut().filter(|other| mpcith_field::bits::bit(other, pivot) == 1);
            sharing.for_each(|other| mpcith_field::bits::xor_into(other, &row));
        }
    }
    rank
}

#[test]
fn sigma_is_an_orthomorphism() {
    for len in [16, 24, 32] {
        let image = |i: usize, plus_x: u8| {
            let (mut x, mut y) = (vec![0; len], vec![0; len]);
            x[i / 8] = 1 << (i % 8);
            ccr::sigma(len, &x, &mut y);
            y[i / 8] ^= plus_x << (i % 8);
            y
        };
        for plus_x in [0, 1] {
            assert_eq!(rank((0..8 * len).map(|i| image(i, plus_x)).collect()), 8 * len);
        }
    }
}

/// Pieces end below, at and above the borders of blocks and of the buffer's steps.
#[test]
fn a_stream_in_pieces_is_counter_mode_from_zero() {
    const PIECES: [usize; 14] = [0, 1, 15, 1008, 1024, 1025, 0, 3000, 3000, 63, 2047, 24, 2999, 17];
    for backend in Backend::code_paths() {
        for key in [16, 24, 32].map(|len| bytes(len, len)) {
            let mut expected = (0_u128..).flat_map(|n| aes_oracle(&key, n.to_be_bytes()));
            let mut stream = BigEndianStream::new(backend, &key, 3000);
            for len in PIECES.repeat(3) {
                assert_eq!(&stream.next(len)[..len], Vec::from_iter(expected.by_ref().take(len)));
            }
        }
    }
}

#[test]
fn the_ccr_hash_is_its_definition() {
    for (backend, len) in Backend::code_paths().flat_map(|b| [16, 24, 32].map(|len| (b, len))) {
        let schedule = Schedules::new(backend, &bytes(len, len), len, len);
        for count in AROUND_LANES.into_iter().chain([43]) {
            let inputs = bytes(count, count * len);
            let mut sigmas = inputs.clone();
            ccr::sigma(len, &inputs, &mut sigmas);
            let mut blocks = sigmas.clone();
            schedule.cipher(0).encrypt(&mut blocks);
            let hashes: Vec<_> = blocks.iter().zip(&sigmas).map(|(a, b)| a ^ b).collect();
            let mut out = vec![0; 2 * inputs.len()];
            ccr::hash(schedule.cipher(0), &inputs, &mut out, len);
            assert_eq!(out, [hashes.clone(), vec![0; inputs.len()]].concat());
            ccr::children(schedule.cipher(0), &inputs, &mut out);
            for ((pair, hash), x) in
                out.chunks(2 * len).zip(hashes.chunks(len)).zip(inputs.chunks(len))
            {
                let sibling = hash.iter().zip(x).map(|(a, b)| a ^ b);
                assert_eq!(pair, Vec::from_iter(hash.iter().copied().chain(sibling)));
            }
        }
    }
}
