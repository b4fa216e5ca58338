//! Generates keys and signs with every secret tainted. `.ci/constant-time` builds this and runs it
//! under a checker, which reports each branch and address that depends on a secret.
//!
//! ```text
//! taint BACKEND PREFIX...     the sets whose names start so; also `fields`, `proof` and `threshold`
//! taint BACKEND leak-branch
//! taint BACKEND leak-index
//! ```

mod circuits;
mod fields;
mod layers;
mod members;
mod threshold;

use std::convert::Infallible;
use std::hint::black_box;

use mpcith::identification::{self, Prover, Verifier};
use mpcith::proof::{Commitment, Constraints, Level, Parameters, Statement, Values};
use mpcith::rand_core::{Rng, SeedableRng, TryCryptoRng, TryRng, utils};
use mpcith::signature::{RandomizedSigner, Signer};
use mpcith::{AnySigningKey, Backend, Scheme};
// A build that `trace` shares needs the function that the library defines.
use mpcith_checks as _;
use mpcith_field::ct;
use mpcith_xmss::field::Fp;
use mpcith_xmss::hash::Hasher;
use rand_chacha::ChaCha8Rng;

const MESSAGE: &[u8; 32] = b"a message is public; a key isn't";

/// A generator whose output is secret.
struct Tainted(ChaCha8Rng);

impl Tainted {
    fn new() -> Self {
        Self::seeded(0)
    }

    fn seeded(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }
}

impl TryRng for Tainted {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, out: &mut [u8]) -> Result<(), Infallible> {
        self.0.fill_bytes(out);
        ct::classify_slice(out);
        Ok(())
    }
}

impl TryCryptoRng for Tainted {}

/// Whatever is published has gone through `declassify`, and so has its reason in the source.
#[track_caller]
fn assert_public(bytes: &[u8]) {
    assert_eq!(ct::count_secret(bytes), 0, "published bytes were never declassified");
}

/// A `declassify` of too much would silence the checker, as would running without one.
#[track_caller]
fn assert_secret(key: &[u8]) {
    assert!(ct::count_secret(key) >= 16, "the key is not tainted; is a checker running?");
}

/// Everything that touches a secret key of the registry.
fn exercise(scheme: Scheme, backend: Backend) {
    let mut rng = Tainted::new();
    let key = scheme.with_backend(backend).generate_key(&mut rng).unwrap();
    assert_eq!(key.scheme().backend(), backend);
    assert_public(key.as_ref().as_bytes());
    assert_public(key.sign_with_rng(&mut rng, MESSAGE).as_bytes());

    let bytes = key.to_bytes();
    // MemorySanitizer follows no carry, so it loses this family's witness as the key is made.
    if !(cfg!(mpcith_taint = "msan") && scheme.name().starts_with("sdith-v3")) {
        assert_secret(&bytes);
    }
    ct::classify_slice(&bytes);
    let key = key.scheme().signing_key_from_bytes(&bytes).unwrap();
    assert_public(key.as_ref().as_bytes());
    if scheme.can_precompute() {
        assert_public(key.try_precompute(&mut rng).unwrap().sign(MESSAGE).as_bytes());
    }
    assert_public(key.sign(MESSAGE).as_bytes());
    if identification::message_lens(key.as_ref()).is_ok() {
        identify(&key, &mut rng).unwrap();
    }
    assert_secret(&key.to_bytes());
}

fn identify(key: &AnySigningKey, rng: &mut Tainted) -> Result<(), mpcith::Error> {
    let challenges = &mut ChaCha8Rng::seed_from_u64(1);
    let (prover, first) = Prover::commit(key, MESSAGE, rng)?;
    let (verifier, second) = Verifier::challenge(key.as_ref(), MESSAGE, &first, challenges)?;
    let (opener, third) = prover.compute(&second)?;
    let fifth = opener.open(&verifier.choose(&third, challenges)?.1)?;
    assert_public(&[first, third, fifth].concat());
    Ok(())
}

/// "I know a cube root of 1."
struct CubeRoot;

impl Statement for CubeRoot {
    fn witness_len(&self) -> usize {
        16
    }

    fn constrain(&self, witness: &Values, cs: &mut Constraints) {
        let (root, one) = (witness.pack(), cs.constant_bits(&1_u128.to_le_bytes()).pack());
        cs.require_zero("cube", &(&root * &root * &root + one));
    }
}

fn exercise_proof(backend: Backend) {
    let parameters = Parameters::fast(Level::One, Commitment::Bavc).with_backend(backend);
    let witness = black_box(1_u128.to_le_bytes());
    ct::classify_slice(&witness);
    assert_public(&parameters.prove(&CubeRoot, &witness, MESSAGE, &mut Tainted::new()).unwrap());
    assert_secret(&witness);
}

fn exercise_xmss(scheme: mpcith_xmss::Scheme, backend: Backend) {
    use mpcith_xmss::SigningKey;

    // `generate` always takes the best back end; `from_seed` is the rest of it.
    let mut rng = Tainted::new();
    assert_secret(&SigningKey::generate(scheme, 0..=0, &mut rng).unwrap().to_bytes());
    let mut seed = [0; 32];
    rng.fill_bytes(&mut seed);
    let hasher = Hasher { scheme, parameter: [Fp::ONE; 5], backend };
    let key = SigningKey::from_seed(hasher, 0..=1, &seed).unwrap();

    let mut key = SigningKey::from_bytes(&key.to_bytes()).unwrap().with_backend(backend);
    assert_public(&key.as_ref().to_bytes());
    assert_public(&key.sign_at(1, MESSAGE).unwrap().to_bytes());
    assert_secret(&key.to_bytes());
}

/// Leaks on purpose, from a real key, to show that the checker reports it.
#[inline(never)]
fn planted_leak(backend: Backend, by_branch: bool) {
    let scheme = Scheme::all().next().unwrap().with_backend(backend);
    let key = scheme.generate_key(&mut Tainted::new()).unwrap().to_bytes();
    let byte = key[key.len() - 1];
    if !by_branch {
        black_box(black_box(&[0_u8; 256])[usize::from(byte)]);
    } else if byte & 1 == 1 {
        println!("the last byte is odd");
    }
}

fn run(backend: Backend, prefix: &str) {
    let wanted = |name: &str| name.starts_with(prefix);
    let announce = |name: &str| println!("{name} on {:?}", backend.token());
    let mut count = 0;
    for scheme in Scheme::all().filter(|scheme| wanted(scheme.name())) {
        announce(scheme.name());
        exercise(scheme, backend);
        count += 1;
    }
    for scheme in mpcith_xmss::Scheme::all().filter(|scheme| wanted(scheme.name())) {
        announce(scheme.name());
        exercise_xmss(scheme, backend);
        count += 1;
    }
    if wanted("fields") {
        announce("fields");
        fields::exercise(backend);
        count += 1;
    }
    if wanted("proof") {
        announce("proof");
        exercise_proof(backend);
        circuits::exercise(backend).unwrap();
        layers::exercise(backend);
        count += 1;
    }
    if wanted("threshold") {
        announce("threshold");
        threshold::exercise(backend).unwrap();
        count += 1;
    }
    assert!(count > 0, "no set's name starts with {prefix}");
}

fn main() {
    let [_, name, first, rest @ ..] = &std::env::args().collect::<Vec<_>>()[..] else {
        panic!("usage: taint BACKEND PREFIX...");
    };
    // A checker may hide instructions from the program, which must then fail, not fall back.
    let paths: Vec<_> = Backend::code_paths().filter(|path| path.name() == name).collect();
    assert!(!paths.is_empty(), "the back end {name} cannot run here");
    for backend in paths {
        match first.as_str() {
            "leak-branch" => planted_leak(backend, true),
            "leak-index" => planted_leak(backend, false),
            _ => [first].into_iter().chain(rest).for_each(|prefix| run(backend, prefix)),
        }
    }
}
