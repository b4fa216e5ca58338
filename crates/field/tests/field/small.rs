//! The small fields against long multiplication, on every back end.

use mpcith_field::Backend;
use mpcith_field::small::gf16::{self, Multiplier, Shape};
use mpcith_field::small::{
    Extension, Gf251, Gf256, Gf2048, Grid, SIFT_SLACK, SmallField, keep_below_251,
};
use rand_chacha::ChaCha8Rng;
use rand_core::{Rng, SeedableRng};

pub fn long_product(a: u32, b: u32, modulus: u32) -> u32 {
    let product = (0..16).filter(|i| b >> i & 1 == 1).fold(0, |sum, i| sum ^ a << i);
    (0..16).rev().fold(product, |rest, i| rest.min(rest ^ modulus << i))
}

fn random<F: SmallField>(rng: &mut ChaCha8Rng, len: usize) -> Vec<F::Element> {
    (0..len).map(|_| F::element(rng.next_u32() % F::ORDER)).collect()
}

fn check_scalars<F: SmallField>(add: fn(u32, u32) -> u32, mul: fn(u32, u32) -> u32) {
    for (a, x) in (0..F::ORDER).map(|a| (a, F::element(a))) {
        for b in (a % 3..F::ORDER).step_by(if F::ORDER > 256 { 7 } else { 1 }) {
            assert_eq!(F::add(x, F::element(b)).into(), add(a, b));
            assert_eq!(F::mul(x, F::element(b)).into(), mul(a, b));
        }
        assert_eq!(add(a, F::neg(x).into()), 0);
        assert_eq!(mul(a, F::invert(x).into()), u32::from(a != 0));
        assert_eq!(F::sum(&[x; 301]).into(), (0..301).fold(0, |sum, _| add(sum, a)));
    }
}

#[test]
fn scalars() {
    check_scalars::<Gf256>(|a, b| a ^ b, |a, b| long_product(a, b, 0x11b));
    check_scalars::<Gf2048>(|a, b| a ^ b, |a, b| long_product(a, b, 0x805));
    check_scalars::<Gf251>(|a, b| (a + b) % 251, |a, b| a * b % 251);
}

fn check_kernels<F: SmallField>() {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    let cases = [(1, 1, 1, 1), (33, 4, 4, 3), (64, 3, 7, 2), (65, 5, 6, 1), (9, 600, 3, 1)];
    let cases = cases.into_iter().chain([15, 16, 17, 31, 32, 63].map(|lanes| (lanes, 2, 2, 1)));
    for ((lanes, inputs, outputs, vectors), is_random) in
        cases.flat_map(|c| [(c, true), (c, false)])
    {
        let stride = Grid::new(Backend::portable(), lanes).stride;
        // The second time round, with the values that strain lazy reduction most.
        let mut draw = |len| match is_random {
            true => random::<F>(rng, len),
            false => vec![F::element(F::ORDER - 1); len],
        };
        let (input, start) = (draw(vectors * inputs * stride), draw(vectors * outputs * stride));
        let (shared, own) = (draw(inputs * outputs), draw(inputs * outputs * stride));
        for grid in Backend::code_paths().map(|backend| Grid::new(backend, lanes)) {
            let (mut scaled, mut products) = (start.clone(), start.clone());
            F::add_scaled(grid, &mut scaled, &shared, inputs, &input);
            F::add_products(grid, &mut products, &own, inputs, &input);
            for at in (0..start.len()).filter(|at| at % stride < lanes) {
                let (vector, o, lane) = (at / stride / outputs, at / stride % outputs, at % stride);
                let expected = |entry: &dyn Fn(usize) -> F::Element| {
                    (0..inputs).fold(start[at], |sum, i| {
                        let value = input[(vector * inputs + i) * stride + lane];
                        F::add(sum, F::mul(entry(i * outputs + o), value))
                    })
                };
                assert_eq!(scaled[at], expected(&|n| shared[n]), "{grid:?}");
                assert_eq!(products[at], expected(&|n| own[n * stride + lane]), "{grid:?}");
            }
        }
    }
}

#[test]
fn kernels() {
    check_kernels::<Gf256>();
    check_kernels::<Gf251>();
    check_kernels::<Gf2048>();
}

/// In a field of that size, and in no other ring of it, every element but zero has an order that
/// divides `size - 1`, and some lie in no smaller field.
fn check_is_field<F: SmallField>(extension: Extension<F>) {
    let (grid, degree) = (Grid::new(Backend::detect(), 64), extension.degree());
    let elements = random::<F>(&mut ChaCha8Rng::seed_from_u64(2), degree * 64);
    let times = |a: &[F::Element], b: &[F::Element]| {
        let mut product = vec![F::element(0); a.len()];
        extension.add_products(grid, &mut product, a, b);
        product
    };
    let mut conjugate = elements.clone();
    for step in 1..=degree {
        conjugate = (0..F::ORDER.ilog2()).rev().fold(conjugate.clone(), |power, bit| {
            let square = times(&power, &power);
            if F::ORDER >> bit & 1 == 1 { times(&square, &conjugate) } else { square }
        });
        assert_eq!(conjugate == elements, step == degree);
    }
}

#[test]
fn extensions_are_fields() {
    check_is_field(Extension::<Gf256>::cubic());
    check_is_field(Extension::<Gf256>::quartic());
    check_is_field(Extension::<Gf251>::quartic());
    check_is_field(Extension::<Gf2048>::quadratic());
}

#[test]
fn gf16_products() {
    let rng = &mut ChaCha8Rng::seed_from_u64(3);
    for (rows, inner, columns) in [(1, 1, 1), (5, 6, 9), (22, 7, 3), (14, 8, 2)] {
        let [a, b, c] =
            [(rows, inner), (inner, columns), (rows, columns)].map(|(r, c)| Shape::new(r, c));
        let entry = |shape: Shape, matrix: &[u8], i: usize, j: usize| {
            u32::from(matrix[j * shape.column_bytes() + i / 2] >> (i % 2 * 4) & 0xf)
        };
        let mut left = random::<Gf256>(rng, a.bytes());
        a.clear_padding(&mut left, 1);
        let rights = random::<Gf256>(rng, 100 * b.bytes());
        let mut expected = vec![0; 100 * c.bytes()];
        for (out, right) in expected.chunks_mut(c.bytes()).zip(rights.chunks(b.bytes())) {
            gf16::add_product(out, a, &left, right);
            for (i, j) in (0..2 * c.column_bytes()).flat_map(|i| (0..columns).map(move |j| (i, j)))
            {
                let term = |k| long_product(entry(a, &left, i, k), entry(b, right, k, j), 0x13);
                assert_eq!(entry(c, out, i, j), (0..inner).fold(0, |sum, k| sum ^ term(k)));
            }
        }
        for grid in Backend::code_paths().map(|backend| Grid::new(backend, 100)) {
            let (input, mut out) = (grid.spread(&rights, b.bytes(), 1), grid.zeroed(c.bytes()));
            for lanes in [0..5, 5..70, 70..100] {
                Multiplier::new(a, &left).add_times(grid, lanes, &mut out, &input);
            }
            assert_eq!(grid.gather(&out, c.bytes(), 1)[..], expected);

            // The same product, from the matrix in a stream, takes it away again.
            let mut unread = &left[..];
            let read = |out: &mut [u8]| out.copy_from_slice(unread.split_off(..out.len()).unwrap());
            Multiplier::streamed(a, read).add_times(grid, 0..100, &mut out, &input);
            assert!(unread.is_empty() && out.iter().all(|&byte| byte == 0));
        }
    }
}

#[test]
fn transposition() {
    let rng = &mut ChaCha8Rng::seed_from_u64(4);
    let around_lanes = [15, 16, 17, 31, 32, 33, 63, 65].map(|n| (n, n));
    for (lanes, len) in
        [(1, 1), (8, 64), (17, 65), (153, 37), (64, 130)].into_iter().chain(around_lanes)
    {
        let record_len = usize::next_multiple_of(len, 64);
        let records = random::<Gf256>(rng, lanes * record_len);
        for grid in Backend::code_paths().map(|backend| Grid::new(backend, lanes)) {
            let rows =
                &grid.to_rows(&Vec::from_iter(records.chunks(record_len)), len)[grid.rows(0..len)];
            assert_eq!(rows, &grid.spread(&records, record_len, 1)[grid.rows(0..len)]);
            let back = grid.to_records(rows, record_len);
            for (record, back) in records.chunks(record_len).zip(back.chunks(record_len)) {
                assert_eq!(record[..len], back[..len]);
            }
        }
    }
}

#[test]
fn rejection_sampling() {
    let rng = &mut ChaCha8Rng::seed_from_u64(5);
    // From uniform bytes to ones that are nearly all dropped.
    for (len, floor) in (0..200).flat_map(|len| [0, 240, 250].map(|floor| (len, floor))) {
        let byte = |_| (floor + rng.next_u32() % (256 - floor)) as u8;
        let rows: Vec<_> = (0..2 * (len + SIFT_SLACK)).map(byte).collect();
        let kept = |row: &[u8]| Vec::from_iter(row[..len].iter().copied().filter(|&b| b < 251));
        let expected: Vec<_> = rows.chunks(len + SIFT_SLACK).map(kept).collect();
        for backend in Backend::code_paths() {
            let mut rows = rows.clone();
            let fewest = keep_below_251(backend, &mut rows, len);
            assert_eq!(fewest, expected[0].len().min(expected[1].len()));
            for (row, expected) in rows.chunks(len + SIFT_SLACK).zip(&expected) {
                assert!(row.starts_with(expected), "{backend} {len}");
            }
        }
    }
}
