//! Generates a key, loads it and signs, three times with different secrets, under a tracer. The
//! traces must be equal; `.ci/traces` builds this, runs it and compares them.
//!
//! ```text
//! trace PATH NAME...
//! ```
//!
//! `PATH` is a token's name, such as `Avx2Vaes` or `NeonSha3`. A `NAME` is a set or a planted leak.
//! With no `NAME` it only tells, by its status, whether this CPU has the path. Under valgrind it
//! runs each once, with its secrets tainted.
#![cfg_attr(target_os = "none", no_std, no_main)]

extern crate alloc;

#[allow(unsafe_code)]
mod backend;
#[cfg(target_arch = "x86_64")]
mod digest;
mod leaks;

use alloc::{format, vec::Vec};
use core::fmt::{self, Write};
use core::hint::black_box;

use mpcith::rand_core::{Rng, SeedableRng};
use mpcith::{Backend, Scheme, hazmat};
use mpcith_field::ct;
use rand_chacha::ChaCha8Rng;

const MESSAGE: &[u8; 32] = b"a message is public; a key isn't";

/// Secret bytes: random ones, with the bits outside `keep` taken from `rest`.
struct Secrets {
    rng: ChaCha8Rng,
    keep: u8,
    rest: u8,
}

impl Secrets {
    /// Random bytes, all zeros and all ones, each at the same cost.
    const KINDS: [(u8, u8); 3] = [(0xff, 0), (0, 0), (0, 0xff)];

    fn new((keep, rest): (u8, u8)) -> Self {
        Self { rng: ChaCha8Rng::seed_from_u64(0), keep, rest }
    }

    fn fill(&mut self, out: &mut [u8]) {
        self.rng.fill_bytes(out);
        out.iter_mut().for_each(|byte| *byte = *byte & self.keep | self.rest);
        ct::classify_slice(out);
    }

    fn array<const N: usize>(&mut self) -> [u8; N] {
        let mut bytes = [0; N];
        self.fill(&mut bytes);
        bytes
    }
}

/// Does the work that has this name, and gives its secret key.
fn work(name: &str, backend: Backend, secrets: &mut Secrets) -> Vec<u8> {
    if let Some(leak) = leaks::named(name) {
        let secret = secrets.array();
        leak(black_box(&secret));
        return secret.into();
    }
    #[cfg(feature = "xmss-alone")]
    if let Ok(scheme) = name.parse() {
        use mpcith_xmss::{SigningKey, field::Fp, hash::Hasher};
        let (hasher, seed) = (Hasher { scheme, parameter: [Fp::ONE; 5], backend }, secrets.array());
        let mut key = SigningKey::from_seed(hasher, 0..=0, &seed).unwrap();
        black_box(key.sign_at(0, MESSAGE).unwrap());
        return key.to_bytes().to_vec();
    }
    let scheme = name.parse::<Scheme>().unwrap().with_backend(backend);
    let bytes = hazmat::generate_key(scheme, |out| secrets.fill(out)).to_bytes();
    let key = scheme.signing_key_from_bytes(&bytes).unwrap();
    black_box(hazmat::sign(&key, MESSAGE, |out| secrets.fill(out)));
    bytes.to_vec()
}

/// Records one run and traces one for each kind of secret.
fn compare(name: &str, backend: Backend) {
    // Nothing that a run allocates outlives it, so that the next gets the same addresses.
    let [recorded, random, zeros, ones] = backend::record_and_trace(Secrets::KINDS, &|kind| {
        let key = work(name, backend, &mut Secrets::new(black_box(kind)));
        key.iter().fold(0_u32, |hash, &byte| hash.wrapping_mul(0x0100_0193) ^ u32::from(byte))
    });
    assert_eq!(recorded, random, "the replay has changed the key");
    assert!(random != zeros && zeros != ones && ones != random, "the whole key was declassified");
}

fn is_tainting() -> bool {
    ct::count_secret(&Secrets::new(Secrets::KINDS[0]).array::<1>()) != 0
}

/// Fails if this CPU lacks the path.
fn run(out: &mut impl Write) -> fmt::Result {
    let arguments = backend::arguments();
    let mut arguments = arguments.split_whitespace();
    let path = arguments.next().expect("usage: trace PATH NAME...");
    let is_named = |b: &Backend| format!("{:?}", b.token()).split('(').next() == Some(path);
    let backend = Backend::code_paths().find(is_named).ok_or(fmt::Error)?;
    for name in arguments {
        writeln!(out, "{name} on {path}")?;
        if is_tainting() {
            work(name, backend, &mut Secrets::new(Secrets::KINDS[0]));
        } else {
            compare(name, backend);
        }
    }
    Ok(())
}

#[cfg(not(target_os = "none"))]
fn main() -> fmt::Result {
    mpcith::on_one_thread(|| run(&mut backend::Console))
}
