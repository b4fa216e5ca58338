//! Every registered scheme, on the fastest back end, with keys that are already parsed.

use std::cell::LazyCell;

use criterion::{BatchSize, Criterion};
use getrandom::SysRng;
use mpcith::signature::{Keypair, RandomizedSigner, Verifier};
use mpcith::{AnySignature, Scheme};

const MESSAGE: &[u8] = &[0x5a; 32];

fn scheme(c: &mut Criterion, scheme: Scheme) {
    let mut group = c.benchmark_group(scheme.name());
    let generate = || scheme.generate_key(&mut SysRng).expect("the system has randomness");
    // Lazy, so that a scheme that the filter leaves out costs nothing.
    let key = LazyCell::new(generate);
    let sign = || -> AnySignature {
        key.try_sign_with_rng(&mut SysRng, MESSAGE).expect("the system has randomness")
    };
    group.bench_function("keygen", |b| b.iter(generate));
    group.bench_function("sign", |b| b.iter(sign));
    group.bench_function("verify", |b| {
        let (public, signature) = (key.verifying_key(), sign());
        b.iter(|| public.verify(MESSAGE, &signature).expect("the signature is valid"));
    });
    if scheme.can_precompute() {
        let precompute = || key.try_precompute(&mut SysRng).expect("the system has randomness");
        group.bench_function("sign-online", |b| {
            b.iter_batched(precompute, |ready| ready.sign(MESSAGE), BatchSize::PerIteration);
        });
    }
}

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    Scheme::all().for_each(|entry| scheme(&mut criterion, entry));
    criterion.final_summary();
}
