//! The Rust half of `calls.py`. For each line of standard input, which names a scheme, it signs and
//! verifies once and prints both times in nanoseconds.

use std::collections::HashMap;
use std::time::Instant;

use mpcith::Scheme;
use mpcith::signature::{RandomizedSigner, Verifier};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut keys = HashMap::new();
    for name in std::io::stdin().lines() {
        let scheme: Scheme = name?.parse()?;
        let key = keys.entry(scheme).or_insert_with(|| scheme.signing_key_from_seed(&[0; 32]));

        let start = Instant::now();
        let signature = key.try_sign_with_rng(&mut getrandom::SysRng, &[0; 32])?;
        let signing = start.elapsed();
        key.as_ref().verify(&[0; 32], &signature)?;
        println!("{} {}", signing.as_nanos(), (start.elapsed() - signing).as_nanos());
    }
    Ok(())
}
