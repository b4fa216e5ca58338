//! The parts of SDitH and MiRitH that the table of sets does not show, and the cost of the public
//! API. With the argument `figures` it prints the tables of `docs/reference/hypercube.md` instead.

mod figures;
mod paths;

use std::hint::black_box;

use criterion::{Criterion, Throughput};
use getrandom::SysRng;
use mpcith::identification::{Prover, Verifier};
use mpcith::signature::Keypair;
use mpcith::{AnySigningKey, Backend, Error, Scheme};
use mpcith_field::small::gf16::{Multiplier, Shape};
use mpcith_field::small::{Gf251, Gf256, Gf2048, Grid, SmallField};

/// The rows and columns of a matrix, and the lanes that it multiplies.
const SIDE: usize = 128;
const PRODUCTS: usize = SIDE * SIDE * SIDE;

type Kernel = Box<dyn FnMut()>;

/// For each field, a run of [`PRODUCTS`] products by public constants.
fn kernels(backend: Backend) -> [(&'static str, Kernel); 4] {
    fn scaled<F: SmallField>(grid: Grid) -> Kernel {
        let matrix: Vec<_> = (0..(SIDE * SIDE) as u32).map(|n| F::element(n % F::ORDER)).collect();
        let (input, mut out) = (grid.zeroed(SIDE), grid.zeroed(SIDE));
        Box::new(move || F::add_scaled(grid, black_box(&mut out), &matrix, SIDE, &input))
    }
    let (grid, shape) = (Grid::new(backend, SIDE), Shape::new(SIDE, SIDE));
    let matrix = Multiplier::new(shape, &Vec::from_iter((0..shape.bytes()).map(|n| n as u8)));
    let (input, mut out) = (grid.zeroed(SIDE), grid.zeroed(SIDE));
    let gf16 =
        move || matrix.add_times(grid, 0..SIDE, black_box(&mut out), &input[..SIDE * SIDE / 2]);
    [
        ("gf16", Box::new(gf16)),
        ("gf256", scaled::<Gf256>(grid)),
        ("gf251", scaled::<Gf251>(grid)),
        ("gf2048", scaled::<Gf2048>(grid)),
    ]
}

fn key(name: &str, backend: Backend) -> AnySigningKey {
    let scheme = name.parse::<Scheme>().expect("it is registered").with_backend(backend);
    scheme.generate_key(&mut SysRng).expect("the system has randomness")
}

fn identify(key: &AnySigningKey) -> Result<(), Error> {
    let (prover, message) = Prover::commit(key, b"", &mut SysRng)?;
    let (verifier, message) =
        Verifier::challenge(&key.verifying_key(), b"", &message, &mut SysRng)?;
    let (opener, message) = prover.compute(&message)?;
    let (checker, message) = verifier.choose(&message, &mut SysRng)?;
    checker.check(&opener.open(&message)?)
}

fn run(c: &mut Criterion, backend: Backend) {
    let mut group = c.benchmark_group(format!("small-field/{backend}"));
    group.throughput(Throughput::Elements(PRODUCTS as u64));
    for (field, mut kernel) in kernels(backend) {
        group.bench_function(field, |b| b.iter(&mut kernel));
    }
    group.finish();

    for name in ["sdith-m242-shorter", "mirith-hypercube-ia-shorter"] {
        let (mut group, key) = (c.benchmark_group(format!("{name}/{backend}")), key(name, backend));
        let precompute = || key.try_precompute(&mut SysRng).expect("the scheme precomputes");
        group.bench_function("offline", |b| b.iter(precompute));
        group.bench_function("identify", |b| b.iter(|| identify(&key).expect("it has the key")));
    }
}

fn main() {
    if std::env::args().any(|argument| argument == "figures") {
        return figures::print();
    }
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    Backend::available().for_each(|backend| run(&mut criterion, backend));
    paths::run(&mut criterion);
    criterion.final_summary();
}
