//! Times one signer on one thread: `cargo bench -p mpcith-xmss [-- BACKEND] [SCHEME...]`.
//!
//! Prints the median and the minimum, in microseconds, as CSV.

use std::hint::black_box;
use std::time::Instant;

use mpcith_xmss::field::Fp;
use mpcith_xmss::hash::Hasher;
use mpcith_xmss::signature::{Keypair, Verifier};
use mpcith_xmss::{Backend, Scheme, Signature, SigningKey, VerifyingKey};

const LEAVES: u32 = 128;

fn timed<T>(times: &mut Vec<f64>, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let output = black_box(work());
    times.push(start.elapsed().as_secs_f64() * 1e6);
    output
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let backend = arguments.iter().find_map(|x| x.parse().ok()).unwrap_or_else(Backend::detect);
    let chosen: Vec<Scheme> = arguments.iter().filter_map(|x| x.parse().ok()).collect();
    println!("scheme,backend,op,median_us,min_us");
    for scheme in Scheme::all().filter(|scheme| chosen.is_empty() || chosen.contains(scheme)) {
        let [mut keygen, mut sign, mut verify] = [const { Vec::new() }; 3];
        let hasher = Hasher { scheme, parameter: [Fp::ONE; 5], backend };
        for seed in 0..7 {
            let mut key =
                timed(&mut keygen, || SigningKey::from_seed(hasher, 0..=LEAVES - 1, &[seed; 32]))?;
            let public = key.verifying_key().to_bytes();
            for epoch in 0..43 {
                let message = [epoch as u8; 32];
                let bytes =
                    timed(&mut sign, || key.sign_at(epoch, &message).map(|x| x.to_bytes()))?;
                timed(&mut verify, || {
                    let key = VerifyingKey::from_bytes(scheme, &public)?.with_backend(backend);
                    key.verify(&message, &Signature::from_bytes(scheme, epoch, &bytes)?)
                })?;
            }
        }
        keygen.iter_mut().for_each(|time| *time /= f64::from(LEAVES));
        for (op, mut times) in [("keygen_per_leaf", keygen), ("sign", sign), ("verify", verify)] {
            times.sort_by(f64::total_cmp);
            println!("{scheme},{backend},{op},{:.1},{:.1}", times[times.len() / 2], times[0]);
        }
    }
    Ok(())
}
