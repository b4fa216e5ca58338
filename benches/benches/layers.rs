//! Each layer by itself, through its public API, on each back end of this CPU.

use std::hint::black_box;

use criterion::{BatchSize, Criterion, Throughput};
use getrandom::SysRng;
use mpcith::proof::{Aes128, Level, Parameters};
use mpcith::{Backend, Scheme};
use mpcith_benches::commitments;
use mpcith_commit::{Bavc, Hidden, Roots, Salt, Shape};
use mpcith_field::rand_core::UnwrapErr;
use mpcith_field::{FiniteField, Gf2p128, Gf2p192, Gf2p256, Gf16, Gf251, Gf256, bulk};
use mpcith_voleith::{Constraints, ProofSystem, Statement, Values};

/// The bytes of a seed at each level.
const SIZES: [usize; 3] = [16, 24, 32];
/// The elements of one run.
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

/// The commitments side by side on the same vectors: to a digest and all seeds, and verifying.
fn tree(c: &mut Criterion, backend: Backend) {
    let mut group = c.benchmark_group(format!("tree/{backend}"));
    for size in SIZES {
        for (name, commitment) in commitments(backend, size) {
            let salt = Salt::new(&[0; 16]);
            let commit = || {
                let roots = Roots::random(&*commitment, &mut SysRng).expect("there is randomness");
                commitment.commit_to_digest(roots, &salt).expect("the roots have their length")
            };
            // Neighbouring leaves fit every opening.
            let hidden = Hidden::from(vec![0; commitment.shape().vectors()]);
            let (digest, _, decommitment) = commit();
            let (opening, _) = decommitment.open(&hidden).expect("they fit");

            group.throughput(Throughput::Elements(commitment.shape().leaves() as u64));
            group.bench_function(format!("{}/{name}/commit", 8 * size), |b| b.iter(commit));
            group.bench_function(format!("{}/{name}/verify", 8 * size), |b| {
                b.iter(|| {
                    commitment.verify(&digest, &salt, &hidden, &opening).expect("it is honest")
                });
            });
        }
    }
}

/// "I know a key that encrypts the zero block to this."
struct AesKey([u8; 16]);

impl Statement for AesKey {
    fn witness_len(&self) -> usize {
        Aes128::WITNESS_LEN
    }

    fn constrain(&self, witness: &Values, cs: &mut Constraints) {
        Aes128::constrain(witness, &cs.constant_bits(&[0; 16]), &cs.constant_bits(&self.0), cs);
    }
}

/// One statement over the same tree, by the engine's own proofs and by the code that signs FAEST v2.
fn vole(c: &mut Criterion, backend: Backend) {
    let mut group = c.benchmark_group(format!("vole/{backend}"));
    let mut witness = [0; Aes128::WITNESS_LEN];
    let statement = AesKey(Aes128::encrypt(&[7; 16], &[0; 16], &mut witness));
    // The two have the same methods, but no trait in common.
    macro_rules! time {
        ($name:expr, $system:expr) => {
            let prove = || $system.prove(&statement, &witness, b"", &mut SysRng).expect("it holds");
            let proof = prove();
            group.bench_function(format!("{}/prove", $name), |b| b.iter(prove));
            group.bench_function(format!("{}/verify", $name), |b| {
                b.iter(|| $system.verify(&statement, b"", &proof).expect("it is honest"));
            });
        };
    }
    for (size, tau, w_grind, t_open) in [("short", 11, 7, 103), ("fast", 16, 8, 112)] {
        let tree = Shape::new(16, tau, 128 - w_grind).and_then(|shape| Bavc::new(shape, t_open));
        let engine = ProofSystem::new(tree.expect("it is FAEST's").with_backend(backend));
        let engine = engine.expect("it reaches the level").with_backend(backend);
        let faest = Parameters::bavc(Level::One, tau, w_grind, t_open).expect("so does this");
        time!(format!("{size}/engine"), engine);
        time!(format!("{size}/faest"), faest.with_backend(backend));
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
    for layer in [field, tree, vole, proof] {
        Backend::available().for_each(|backend| layer(&mut criterion, backend));
    }
    criterion.final_summary();
}
