//! What is measured in this process: memory, threads, and the commitments by themselves.

use std::hint::black_box;
use std::time::{Duration, Instant};

use getrandom::SysRng;
use mpcith::signature::{Keypair, RandomizedSigner, Signer};
use mpcith::{AnySignature, Backend, Scheme, on_one_thread, verify_batch};
use mpcith_benches::grow;
use mpcith_commit::VectorCommitment;
use peak_alloc::PeakAlloc;

use crate::Result;

#[global_allocator]
static ALLOCATOR: PeakAlloc = PeakAlloc;

/// The median time of `work` in microseconds, over three runs or more.
pub fn median_us<T>(millis: u64, mut work: impl FnMut() -> T) -> f64 {
    let (start, mut times) = (Instant::now(), Vec::new());
    while times.len() < 3 || start.elapsed() < Duration::from_millis(millis) {
        let before = Instant::now();
        black_box(work());
        times.push(before.elapsed());
    }
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1e6
}

/// The lowest of three medians.
pub fn steady_us<T>(millis: u64, mut work: impl FnMut() -> T) -> f64 {
    (0..3).map(|_| median_us(millis, &mut work)).fold(f64::INFINITY, f64::min)
}

/// The most bytes that `work` has on the heap at once.
fn peak_heap<T>(work: impl FnOnce() -> T) -> usize {
    ALLOCATOR.reset_peak_usage();
    let before = ALLOCATOR.current_usage();
    black_box(work());
    ALLOCATOR.peak_usage() - before
}

/// For parsing a key and signing with it, on one thread.
pub fn signing_heap(scheme: Scheme) -> Result<usize> {
    let secret = scheme.generate_key(&mut SysRng)?.to_bytes();
    let sign = || {
        scheme.signing_key_from_bytes(&secret).map(|key| -> AnySignature { key.sign(b"message") })
    };
    Ok(on_one_thread(|| peak_heap(sign)))
}

/// The same for the `faest` crate and `faest-v2-128s`.
pub fn yardstick_heap() -> Result<usize> {
    let key = faest::FAEST128sSigningKey::try_from(&[4; 32][..])?;
    Ok(peak_heap(|| -> Box<faest::FAEST128sSignature> { key.sign(b"message") }))
}

/// How many times as fast every core is as one: in signing, and in verifying a batch of 16.
pub fn parallel_gains(scheme: Scheme) -> Result<[f64; 2]> {
    let key = scheme.generate_key(&mut SysRng)?;
    let sign = || -> Result<AnySignature> { Ok(key.try_sign_with_rng(&mut SysRng, b"message")?) };
    let (public, signature) = (key.verifying_key(), sign()?);
    let batch = vec![(&public, &b"message"[..], &signature); 16];
    let gain =
        |work: &(dyn Fn() + Sync)| on_one_thread(|| steady_us(300, work)) / steady_us(300, work);
    Ok([gain(&|| drop(black_box(sign()))), gain(&|| drop(black_box(verify_batch(&batch))))])
}

/// Nanoseconds per leaf, from the roots to the seeds and leaf commitments.
pub fn tree_ns(commitment: &dyn VectorCommitment) -> f64 {
    steady_us(50, || grow(Backend::detect(), commitment)) * 1e3 / commitment.shape().leaves() as f64
}
