//! A signature scheme from a new one-way function, measured beside FAEST.
//!
//! The function is `y = k + Σ L_i(1 / (k + a_i))` over GF(2^128), with three public constants `a_i`
//! and public GF(2)-linear maps `L_i`. It was made up for this example and nobody has analysed it.
//!
//! Run it with `cargo run --release --example new_signature`.

use std::error::Error;
use std::time::{Duration, Instant};

use mpcith::proof::{Commitment, Constraints, Element, Field, Level, Parameters};
use mpcith::proof::{Statement, Values};
use mpcith::rand_core::{Rng, UnwrapErr};
use mpcith::signature::{Keypair, Signer, Verifier};

const BRANCHES: usize = 3;

struct PublicKey {
    offsets: Vec<Element>,
    /// The image of each bit of each inverse.
    maps: Vec<Element>,
    output: Element,
}

impl Statement for PublicKey {
    /// The key, and then the inverses.
    fn witness_len(&self) -> usize {
        16 * (1 + BRANCHES)
    }

    fn constrain(&self, bits: &Values, cs: &mut Constraints) {
        let (key, inverses) = (bits.slice(0..128).pack(), bits.slice(128..bits.len()));
        let inputs = key.select([0; BRANCHES]) + cs.constants(self.offsets.clone());
        let ones = cs.constants([Element::ONE; BRANCHES]);
        cs.require_zero("inverse", &(inputs * inverses.pack() + ones));
        let output = key + inverses.combine(&self.maps);
        cs.require_zero("output", &(output + cs.constants([self.output])));
    }
}

/// The public key and its witness.
fn generate(field: Field, rng: &mut impl Rng) -> (PublicKey, Vec<u8>) {
    let mut random =
        || field.decode(&[rng.next_u64(), rng.next_u64()].map(u64::to_le_bytes).concat());
    let key = random();
    let offsets: Vec<_> = (0..BRANCHES).map(|_| random()).collect();
    let maps: Vec<_> = (0..128 * BRANCHES).map(|_| random()).collect();

    let mut witness = field.encode(&key).to_vec();
    for &offset in &offsets {
        witness.extend(field.encode(&field.invert(key + offset)));
    }
    let bit = |i: usize| field.decode(&[witness[16 + i / 8] >> (i % 8) & 1]);
    let output = maps.iter().enumerate().fold(key, |sum, (i, &map)| sum + field.mul(map, bit(i)));
    (PublicKey { offsets, maps, output }, witness)
}

/// The last result and the median time of 21 runs.
fn timed<T>(mut work: impl FnMut(u8) -> T) -> (T, Duration) {
    let mut runs: Vec<_> = (0..21).map(|n| (Instant::now(), work(n), Instant::now())).collect();
    let mut times: Vec<_> = runs.iter().map(|(start, _, end)| *end - *start).collect();
    times.sort();
    (runs.remove(20).1, times[10])
}

fn report(name: &str, bytes: usize, sign: Duration, verify: Duration) {
    println!("{name:<14} {bytes:>5} bytes   sign {sign:>9.2?}   verify {verify:>9.2?}");
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut rng = UnwrapErr(getrandom::SysRng);
    for (size, parameters) in [
        ("s", Parameters::short(Level::One, Commitment::Bavc)),
        ("f", Parameters::fast(Level::One, Commitment::Bavc)),
    ] {
        // The message is the proof's context.
        let (public, secret) = generate(parameters.field(), &mut rng);
        let (signature, sign) = timed(|n| parameters.prove(&public, &secret, &[n], &mut rng));
        let signature = signature?;
        let (verdict, verify) = timed(|_| parameters.verify(&public, &[20], &signature));
        verdict?;
        report(&format!("new-128{size}"), signature.len(), sign, verify);

        let faest: mpcith::Scheme = format!("faest-v2-128{size}").parse()?;
        let key = faest.generate_key(&mut rng)?;
        let (signature, sign) = timed(|n| key.sign(&[n]));
        let (verdict, verify) = timed(|_| key.verifying_key().verify(&[20], &signature));
        verdict?;
        report(faest.name(), signature.as_bytes().len(), sign, verify);
    }
    Ok(())
}
