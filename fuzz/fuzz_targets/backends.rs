//! Every code path of this CPU against the portable one. The first byte picks a kernel, the next
//! four its sizes, and the rest is its data.
#![cfg_attr(fuzzing, no_main)]

use std::collections::HashSet;
use std::sync::LazyLock;

use mpcith::signature::{Signer, Verifier};
use mpcith::{AnySigningKey, Backend};
use mpcith_field::gf2::Field;
use mpcith_fuzz::{key, pick, quick_sets};
use mpcith_symmetric::keccak::{Mode, Output, Part, Sponge};
use mpcith_symmetric::prg::{Counter, Prg};
use mpcith_symmetric::rijndael::Schedules;

struct Input<'a> {
    sizes: [usize; 4],
    data: &'a [u8],
}

impl Input<'_> {
    /// `len` bytes of the data from `start` on, which repeats as needed.
    fn bytes(&self, start: usize, len: usize) -> Vec<u8> {
        self.data.iter().chain(&[0xff]).copied().cycle().skip(start).take(len).collect()
    }

    /// λ/8.
    fn width(&self) -> usize {
        [16, 24, 32][self.sizes[0] % 3]
    }
}

fn keccak(backend: Backend, input: &Input) -> Vec<u8> {
    let [mode, prefix, own, out] = input.sizes;
    let (count, len) = (1 + mode / 8, 1 + 2 * out);
    let mut sponge = Sponge::new(backend, [Mode::SHAKE128, Mode::SHAKE256][mode % 2]);
    sponge.absorb(&input.bytes(0, prefix));
    let (each, mut out) = (input.bytes(1, count * (own + 1)), vec![0; count * len]);
    let parts = [Part::pieces(&each, own + 1), Part::Same(input.data)];
    sponge.finish_many(&parts, Output::pieces(&mut out, len));
    out
}

fn prg(backend: Backend, input: &Input) -> Vec<u8> {
    let ([_, count, len, tweak], width) = (input.sizes, input.width());
    let (count, len, iv) = (1 + count, 1 + len, input.bytes(0, 16).try_into().unwrap());
    let (keys, stride) = (input.bytes(16, count * width), len.next_multiple_of(16));
    let mut out = vec![0; count * stride];
    let prg = |counter| Prg::new(backend, width, counter, &iv, len);
    match tweak {
        0..128 => prg(Counter::BigEndian).expand(&keys, &mut out, stride),
        _ => prg(Counter::Tweaked).expand_tweaked(&keys, |i| (i * tweak) as u32, &mut out, stride),
    }
    out.chunks(stride).flat_map(|row| &row[..len]).copied().collect()
}

fn rijndael(backend: Backend, input: &Input) -> Vec<u8> {
    let ([_, keys, blocks, wide], width) = (input.sizes, input.width());
    let (last, block_len) = (keys % 20, if wide % 2 == 0 { 16 } else { width });
    let (keys, mut blocks) =
        (input.bytes(0, (last + 1) * width), input.bytes(1, blocks * block_len));
    Schedules::new(backend, &keys, width, block_len).cipher(last).encrypt(&mut blocks);
    blocks
}

fn products(backend: Backend, input: &Input) -> Vec<u8> {
    let (field, len) = (Field::new(backend, input.width()), (1 + input.sizes[1]) * input.width());
    let (a, b, mut out) = (input.bytes(0, len), input.bytes(input.sizes[2], len), vec![0; len]);
    field.scale(&mut out, field.invert(field.dot(&a, &b, input.width())), &b);
    out
}

static KEYS: LazyLock<Vec<AnySigningKey>> = LazyLock::new(|| {
    let mut families = HashSet::new();
    quick_sets().filter(|set| set.level() == 1 && families.insert(set.family())).map(key).collect()
});

/// Signs the data, flips a bit, and gives the signature and the verdict on it.
fn signature(backend: Backend, input: &Input) -> Vec<u8> {
    let [set, low, high, bit] = input.sizes;
    let key = KEYS[set % KEYS.len()].clone().with_backend(backend);
    let mut bytes = Vec::from(key.sign(input.data));
    let at = (256 * high + low) % bytes.len();
    bytes[at] ^= bit as u8;
    let signature = key.scheme().signature_from_bytes(&bytes);
    let valid = signature.is_ok_and(|s| key.as_ref().verify(input.data, &s).is_ok());
    assert_eq!(valid, bit == 0, "{} on {backend}", key.scheme());
    bytes
}

type Kernel = fn(Backend, &Input) -> Vec<u8>;
const KERNELS: [Kernel; 5] = [keccak, prg, rijndael, products, signature];

fn seeds() -> Vec<Vec<u8>> {
    let kernels = (0..4).flat_map(|kernel| (0..6).map(move |size| [kernel, size, 9, 40, 77]));
    let signatures = (0..KEYS.len() as u8).map(|set| [4, set, 0, 0, 0]);
    kernels.chain(signatures).map(|head| head.into_iter().chain(0..99).collect()).collect()
}

fn check(mut data: &[u8]) -> bool {
    let Some(kernel) = pick(&KERNELS, &mut data) else { return false };
    let Some((sizes, data)) = data.split_first_chunk() else { return false };
    let input = Input { sizes: sizes.map(usize::from), data };
    let expected = kernel(Backend::portable(), &input);
    for backend in Backend::code_paths().skip(1) {
        assert!(kernel(backend, &input) == expected, "{:?} differs", backend.token());
    }
    true
}

mpcith_fuzz::target!(seeds, check);
