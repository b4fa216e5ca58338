//! Each layer by itself, on each back end of this CPU.

use std::hint::black_box;

use criterion::{BatchSize, Criterion, Throughput};
use getrandom::SysRng;
use mpcith::{Backend, Scheme};
use mpcith_benches::{commitments, grow};
use mpcith_field::rand_core::UnwrapErr;
use mpcith_field::{FiniteField, Gf2p128, Gf2p192, Gf2p256, Gf16, Gf251, Gf256, bulk};
use mpcith_symmetric::keccak::{Mode, Output, Part, hash_many};
use mpcith_symmetric::prg::{Counter, Prg};
use mpcith_voleith::Streams;

/// The bytes of a seed at each level.
const SIZES: [usize; 3] = [16, 24, 32];
/// The elements or seeds of one run.
const COUNT: usize = 1024;

fn field(c: &mut Criterion, backend: Backend) {
    one_field::<Gf16>(c, backend, "gf16");
    one_field::<Gf256>(c, backend, "gf256");
    one_field::<Gf251>(c, backend, "gf251");
    one_field::<Gf2p128>(c, backend, "gf2p128");
    one_field::<Gf2p192>(c, backend, "gf2p192");
    one_field::<Gf2p256>(c, backend, "gf2p256");
}

fn one_field<F: FiniteField>(c: &mut Criterion, backend: Backend, name: &str) {
    const COLUMNS: usize = 128;
    let mut group = c.benchmark_group(format!("field/{backend}/{name}"));
    group.throughput(Throughput::Elements(COUNT as u64));
    let [a, b, mut out] =
        [0; 3].map(|_| Vec::from_iter((0..COUNT).map(|_| F::random(&mut UnwrapErr(SysRng)))));
    group.bench_function("products", |bench| {
        bench.iter(|| bulk::products(backend, black_box(&mut out), &a, &b));
    });
    group.bench_function("dot", |bench| bench.iter(|| bulk::dot(backend, black_box(&a), &b)));
    group.bench_function("matrix", |bench| {
        let image = &mut out[..COUNT / COLUMNS];
        bench
            .iter(|| bulk::matrix_times_vector(backend, black_box(&mut *image), &a, &b[..COLUMNS]));
    });
    // The operators choose their own back end.
    if backend == Backend::detect() {
        group.bench_function("operators", |bench| {
            bench.iter(|| black_box(&a).iter().zip(&b).map(|(&a, &b)| a * b).sum::<F>());
        });
    }
}

fn prg(c: &mut Criterion, backend: Backend) {
    let mut group = c.benchmark_group(format!("prg/{backend}"));
    group.throughput(Throughput::Elements(COUNT as u64));
    for size in SIZES {
        let (seeds, mut out) = (vec![0xa5; COUNT * size], vec![0; 2 * COUNT * size]);
        let prg = Prg::new(backend, size, Counter::Tweaked, &[0; 16], 2 * size);
        group.bench_function(format!("aes-{}", 8 * size), |b| {
            b.iter(|| prg.expand(black_box(&seeds), &mut out, 2 * size));
        });
        group.bench_function(format!("shake-{}", 8 * size), |b| {
            let parts = [Part::pieces(&seeds, size)];
            b.iter(|| {
                hash_many(backend, Mode::shake(size), &parts, Output::pieces(&mut out, 2 * size))
            });
        });
    }
}

/// The commitments side by side: the same vectors, from roots to seeds and leaf commitments.
fn tree(c: &mut Criterion, backend: Backend) {
    let mut group = c.benchmark_group(format!("tree/{backend}"));
    for size in SIZES {
        for (name, commitment) in commitments(backend, size) {
            group.throughput(Throughput::Elements(commitment.shape().leaves() as u64));
            group.bench_function(format!("{}/{name}", 8 * size), |b| b.iter(|| grow(&*commitment)));
        }
    }
}

/// Seeds to VOLE columns, with streams as long as FAEST v2's.
fn vole(c: &mut Criterion, backend: Backend) {
    let mut group = c.benchmark_group(format!("vole/{backend}"));
    group.throughput(Throughput::Elements(COUNT as u64));
    for (size, len) in SIZES.into_iter().zip([210_usize, 386, 486]) {
        let prg = Prg::new(backend, size, Counter::Tweaked, &[0; 16], len);
        let (seeds, mut streams) = (vec![0xa5; COUNT * size], Streams::new(len));
        let mut fold = streams.fold(COUNT.ilog2() as usize);
        group.bench_function((8 * size).to_string(), |b| {
            b.iter(|| streams.push(&prg, black_box(&seeds), 0, &mut fold));
        });
    }
}

/// All that follows the VOLE: its check, QuickSilver and the opening, at degrees 2 and 7 without
/// grinding, and at degree 3 with a little.
fn proof(c: &mut Criterion, backend: Backend) {
    let mut group = c.benchmark_group(format!("proof/{backend}"));
    for name in ["faest-v1-128f", "faest-d7-128f", "faest-v2-128f", "faest-v2-256f"] {
        let scheme = name.parse::<Scheme>().expect("it is registered").with_backend(backend);
        let key = scheme.generate_key(&mut SysRng).expect("the system has randomness");
        let precompute = || key.try_precompute(&mut SysRng).expect("the scheme precomputes");
        group.bench_function(name, |b| {
            b.iter_batched(precompute, |ready| ready.sign(b"message"), BatchSize::PerIteration);
        });
    }
}

fn main() {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    for layer in [field, prg, tree, vole, proof] {
        Backend::available().for_each(|backend| layer(&mut criterion, backend));
    }
    criterion.final_summary();
}
