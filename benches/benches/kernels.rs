//! The hidden kernels under the layers, on each back end of this CPU.

use std::hint::black_box;

use criterion::{Criterion, Throughput};
use mpcith::Backend;
use mpcith_field::fold::{ROW_ALIGN, Sums};
use mpcith_symmetric::keccak::{Mode, Output, Part, hash_many};
use mpcith_symmetric::prg::{Counter, Prg};
use mpcith_voleith::Streams;

/// The bytes of a seed at each level.
const SIZES: [usize; 3] = [16, 24, 32];
/// The seeds of one run.
const COUNT: usize = 1024;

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

/// Seeds to VOLE columns, with streams as long as FAEST v2's.
fn fold(c: &mut Criterion, backend: Backend) {
    let mut group = c.benchmark_group(format!("fold/{backend}"));
    group.throughput(Throughput::Elements(COUNT as u64));
    for (size, len) in SIZES.into_iter().zip([210_usize, 386, 486]) {
        let prg = Prg::new(backend, size, Counter::Tweaked, &[0; 16], len);
        let (seeds, mut streams) = (vec![0xa5; COUNT * size], Streams::new(len));
        let mut total = vec![0; len.next_multiple_of(ROW_ALIGN)];
        let mut sides = total.repeat(COUNT.ilog2() as usize);
        group.bench_function((8 * size).to_string(), |b| {
            b.iter(|| streams.push(&prg, black_box(&seeds), 0, Sums::new(&mut total, &mut sides)));
        });
    }
}

fn main() {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    for kernel in [prg, fold] {
        Backend::available().for_each(|backend| kernel(&mut criterion, backend));
    }
    criterion.final_summary();
}
