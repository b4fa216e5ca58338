//! What is measured in this process: memory, threads, and the commitments by themselves.

use std::hint::black_box;
use std::time::{Duration, Instant};

use getrandom::SysRng;
use mpcith::signature::{Keypair, RandomizedSigner, Signer, Verifier};
use mpcith::{AnySignature, Scheme, on_one_thread, verify_batch};
use mpcith_benches::grow;
use mpcith_commit::VectorCommitment;
use peak_alloc::PeakAlloc;

use crate::Result;

#[global_allocator]
static ALLOCATOR: PeakAlloc = PeakAlloc;

/// How often one thread and all threads each get their turn.
const TURNS: usize = 5;

/// What `work` gives, and its microseconds.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    let result = black_box(work());
    (result, start.elapsed().as_secs_f64() * 1e6)
}

pub fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// The median time of `work` in microseconds, over three runs or more.
pub fn median_us<T>(millis: u64, mut work: impl FnMut() -> T) -> f64 {
    let (start, mut times) = (Instant::now(), Vec::new());
    while times.len() < 3 || start.elapsed() < Duration::from_millis(millis) {
        times.push(timed(&mut work).1);
    }
    median(times)
}

/// The lowest of nine medians.
pub fn steady_us<T>(millis: u64, mut work: impl FnMut() -> T) -> f64 {
    (0..9).map(|_| median_us(millis, &mut work)).fold(f64::INFINITY, f64::min)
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

/// Lowers `lowest` to the median microseconds to sign and to verify, timed as a peer times itself.
pub fn lowest_medians_us(scheme: Scheme, millis: u64, lowest: &mut [f64; 2]) -> Result<()> {
    let key = scheme.generate_key(&mut SysRng)?;
    let (secret, public) = (key.to_bytes(), key.verifying_key());
    let signature: AnySignature = key.sign(b"message");
    let sign = || -> Result<AnySignature> {
        Ok(scheme.signing_key_from_bytes(&secret)?.try_sign_with_rng(&mut SysRng, b"message")?)
    };
    let verify = || -> Result<()> {
        Ok(scheme.verifying_key_from_bytes(public.as_bytes())?.verify(b"message", &signature)?)
    };
    sign().and(verify())?;
    let times = on_one_thread(|| [median_us(millis, sign), median_us(millis, verify)]);
    *lowest = [0, 1].map(|i| lowest[i].min(times[i]));
    Ok(())
}

/// [`signing_heap`] for the `faest` crate and `faest-v2-128s`.
pub fn faest_crate_heap() -> Result<usize> {
    let key = faest::FAEST128sSigningKey::try_from(&[4; 32][..])?;
    Ok(peak_heap(|| -> Box<faest::FAEST128sSignature> { key.sign(b"message") }))
}

/// How many times as fast `work` is on every core as on one, where it gets a run's number.
///
/// The two take turns at the same runs, since the machine's speed drifts and grinding depends on
/// the message. Each run counts with its lowest time.
fn gain(runs: usize, work: impl Fn(usize) + Sync) -> f64 {
    let time_each = || -> Vec<f64> { (0..runs).map(|run| timed(|| work(run)).1).collect() };
    let mut lowest = [(); 2].map(|()| vec![f64::INFINITY; runs]);
    for _ in 0..TURNS {
        for (lowest, times) in lowest.iter_mut().zip([on_one_thread(time_each), time_each()]) {
            lowest.iter_mut().zip(times).for_each(|(lowest, time)| *lowest = lowest.min(time));
        }
    }
    let [one, all] = lowest.map(|times| times.iter().sum::<f64>());
    one / all
}

/// [`gain`] in signing, and in verifying a batch of 16.
pub fn parallel_gains(scheme: Scheme) -> Result<[f64; 2]> {
    let key = scheme.generate_key(&mut SysRng)?;
    let sign = |run: usize| -> AnySignature { key.sign(&[run as u8]) };
    let (public, signature) = (key.verifying_key(), sign(0));
    let batch = vec![(&public, &[0][..], &signature); 16];
    Ok([gain(8, |run| _ = black_box(sign(run))), gain(1, |_| _ = black_box(verify_batch(&batch)))])
}

/// Nanoseconds per leaf, from the roots to the seeds and leaf commitments.
pub fn tree_ns(commitment: &dyn VectorCommitment) -> f64 {
    steady_us(20, || grow(commitment)) * 1e3 / commitment.shape().leaves() as f64
}
