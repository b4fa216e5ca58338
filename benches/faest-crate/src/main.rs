//! `mpcith-faest-crate MILLISECONDS SCHEME` prints the median microseconds of the `faest` crate to sign
//! and to verify, or nothing for a set that it does not time. `report beside` runs it.
//!
//! Each call has a new 32-byte message, and parses its key from bytes.

use std::hint::black_box;
use std::time::{Duration, Instant};

use faest::{ByteEncoding, Keypair, SignatureRef, Signer, Verifier};

/// The median time of `operation`, which gets a different number each time.
fn median_us(budget: Duration, mut operation: impl FnMut(usize)) -> f64 {
    let (start, mut times) = (Instant::now(), Vec::new());
    while times.len() < 5 || start.elapsed() < budget {
        let before = Instant::now();
        operation(times.len());
        times.push(before.elapsed());
    }
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1e6
}

fn message(number: usize) -> [u8; 32] {
    let mut message = [0; 32];
    message[..8].copy_from_slice(&(number as u64).to_le_bytes());
    message
}

macro_rules! time {
    ($budget:expr, $signing:ident, $verifying:ident, $signature:ident) => {{
        let secret = vec![4; size_of::<<faest::$signing as ByteEncoding>::Repr>()];
        let key = || faest::$signing::try_from(black_box(&secret[..])).expect("the key is valid");
        let mut signatures: Vec<Box<faest::$signature>> = Vec::new();
        let sign = median_us($budget, |n| signatures.push(key().sign(&message(n))));
        let public = key().verifying_key().to_vec();
        let verify = median_us($budget, |n| {
            let key = faest::$verifying::try_from(black_box(&public[..])).expect("it is a key");
            let n = n % signatures.len();
            let signature = SignatureRef::from((*signatures[n]).as_ref());
            key.verify(&message(n), &signature).expect("the signature is valid");
        });
        (sign, verify)
    }};
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, millis, scheme] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: mpcith-faest-crate MILLISECONDS SCHEME".into());
    };
    let budget = Duration::from_millis(millis.parse()?);
    let (sign, verify) = match scheme.as_str() {
        "faest-v2-128s" => time!(budget, FAEST128sSigningKey, FAEST128sVerificationKey, FAEST128sSignature),
        "faest-v2-128f" => time!(budget, FAEST128fSigningKey, FAEST128fVerificationKey, FAEST128fSignature),
        _ => return Ok(()),
    };
    println!("{sign:.1} {verify:.1}");
    Ok(())
}
