//! Every kernel on every back end, against a definition computed bit by bit.

use mpcith_field::fold::{Fold, ROW_ALIGN, Xor};
use mpcith_field::gf2::{self, Element, Field, Horner, Strided};
use mpcith_field::{Backend, BackendError, bits, gf8};
use rand_chacha::ChaCha8Rng;
use rand_core::{Rng, SeedableRng};

fn bytes(seed: usize, len: usize) -> Vec<u8> {
    let mut out = vec![0; len];
    ChaCha8Rng::seed_from_u64(seed as u64).fill_bytes(&mut out);
    out
}

/// Random elements, the first of them all ones: the worst case for carries.
fn elements(seed: usize, size: usize, count: usize) -> Vec<u8> {
    let mut encodings = bytes(seed, size * count);
    encodings[..size].fill(0xff);
    encodings
}

/// `Σ a · b` in the field as large as each `a`, with the moduli of FAEST v2, §3.2.
fn products<'a>(pairs: impl IntoIterator<Item = (&'a [u8], &'a [u8])>) -> Vec<u8> {
    let mut sum = Vec::new();
    for (a, b) in pairs {
        let n = 8 * a.len();
        let taps = match n {
            64 => [4, 3, 1, 0],
            128 | 192 => [7, 2, 1, 0],
            256 => [10, 5, 2, 0],
            384 => [12, 3, 2, 0],
            576 => [13, 4, 3, 0],
            _ => [19, 17, 4, 0],
        };
        let mut product = vec![0; 2 * n];
        for i in (0..8 * b.len()).filter(|&i| bits::bit(b, i) == 1) {
            (0..n).for_each(|j| product[i + j] ^= bits::bit(a, j));
        }
        for i in (0..n).rev() {
            taps.iter().for_each(|tap| product[i + tap] ^= product[i + n]);
        }
        sum.resize(a.len(), 0);
        (0..n).for_each(|i| sum[i / 8] ^= product[i] << (i % 8));
    }
    sum
}

fn fields() -> impl Iterator<Item = Field> {
    Backend::code_paths().flat_map(|backend| [16, 24, 32].map(|size| Field::new(backend, size)))
}

fn check_products(field: Field, n: usize) {
    let size = field.size();
    let (a, b) = (elements(n, size, 3 * n), elements(n + 100, size, 3 * n));
    let (a_at, b_at) = (|i: usize| &a[i * size..][..size], |i: usize| &b[i * size..][..size]);
    let each =
        |count: usize, f: &dyn Fn(usize) -> Vec<u8>| (0..count).flat_map(f).collect::<Vec<_>>();
    let mut out = vec![0; n * size];

    field.multiply(&mut out, &a[..n * size], &b[..n * size]);
    assert_eq!(out, each(n, &|i| products([(a_at(i), b_at(i))])));
    for (term, item) in [(1, 3), (n, 1)] {
        field.combine(
            &mut out,
            &a[..3 * size],
            Strided { bytes: &b, term: term * size, item: item * size },
        );
        assert_eq!(
            out,
            each(n, &|i| products((0..3).map(|t| (a_at(t), b_at(t * term + i * item)))))
        );
    }
    for width in [3, n] {
        let count = 3 * n / width;
        let mut out = vec![0; count * count * size];
        field.transform(&mut out, &a, width, &b);
        let term = |i: usize, t: usize| (a_at(i % count * width + t), b_at(i / count * width + t));
        assert_eq!(out, each(count * count, &|i| products((0..width).map(|t| term(i, t)))));
    }
    for stride in [1, 3] {
        let dot = field.dot(&a[..n * size], &b, stride * size);
        assert_eq!(field.encode(&dot), products((0..n).map(|i| (a_at(i), b_at(stride * i)))));
        let dot = field.dot_short(&a[..n * size], &b, stride * size, 3);
        assert_eq!(field.encode(&dot), products((0..n).map(|i| (a_at(i), &b_at(stride * i)[..3]))));
    }
    let [x, y] = [a_at(1), b_at(1)].map(|bytes| field.decode(bytes));
    assert_eq!(field.encode(&field.mul(x, y)), products([(a_at(1), b_at(1))]));
    assert_eq!(field.mul(field.invert(x), x), Element::ONE);

    let (long, horner) = (elements(n, size, 43 * n), Horner::new(field, x));
    let step = |hash, next: &[u8]| field.mul(hash, x) + field.decode(next);
    assert_eq!(horner.extend(y, &long), long.chunks(size).fold(y, step));
    let spread: Vec<_> = bytes(n, 43 * n).iter().map(|byte| (byte & 1).wrapping_neg()).collect();
    let of_bits = spread.iter().fold(Element::ZERO, |hash, bit| step(hash, &[bit & 1]));
    assert_eq!(horner.of_spread_bits(&spread), of_bits);
    assert_eq!(horner.skip(y, 43 * n), horner.extend(y, &vec![0; long.len()]));
}

#[test]
fn products_match_the_definition() {
    for backend in Backend::code_paths() {
        println!("testing {backend:?}");
        for field in [16, 24, 32].map(|size| Field::new(backend, size)) {
            [1, 2, 3, 4, 5, 7, 8, 9].into_iter().for_each(|n| check_products(field, n));
            assert_eq!(field.invert(Element::ZERO), Element::ZERO);
            for (a, b) in (0..=255).zip(bytes(0, 256)) {
                let product = field.mul(field.embed_vartime(a), field.embed_vartime(b));
                assert_eq!(product, field.embed_vartime(gf8::mul(a, b)));
            }
        }
    }
}

#[test]
fn polynomials_multiply_coefficient_by_coefficient() {
    for (field, count) in fields().flat_map(|field| [1, 3, 4, 5, 9].map(|count| (field, count))) {
        let (size, plane) = (field.size(), count * field.size());
        for (m, n) in [(1, 1), (2, 2), (1, 3), (5, 4), (8, 9), (17, 2)] {
            let (a, b) = (elements(m, size, m * count), elements(50 + n, size, n * count));
            let mut out = bytes(0, (m + n - 1) * plane);
            let (mut expected, mut product) = (out.clone(), vec![0; plane]);
            for (i, j) in (0..m).flat_map(|i| (0..n).map(move |j| (i, j))) {
                field.multiply(&mut product, &a[i * plane..][..plane], &b[j * plane..][..plane]);
                bits::xor_into(&mut expected[(i + j) * plane..][..plane], &product);
            }
            field.add_polynomial_products(&mut out, &a, &b, count);
            assert_eq!(out, expected);
        }
    }
}

#[test]
fn conjugates_are_a_product_with_their_matrix() {
    for (field, count) in fields().flat_map(|field| [1, 3, 4, 5, 9].map(|count| (field, count))) {
        let weights: [u8; 8] = bytes(count, 8).try_into().unwrap();
        let matrix = (0..64).map(|n| field.embed_vartime(gf8::frobenius(weights[n % 8], n / 8)));
        let input = elements(count, field.size(), 8 * count);
        let [mut out, mut expected] = [0; 2].map(|_| vec![0; input.len()]);
        field.conjugates(&mut out, &weights, &input);
        field.transform(&mut expected, &field.encode_all(matrix), 8, &input);
        assert_eq!(out, expected);
    }
}

#[test]
fn hashes_match_the_definition() {
    for backend in Backend::code_paths() {
        for (size, count) in [16, 24, 32].into_iter().flat_map(|s| (1..=5).map(move |n| (s, n))) {
            let (key, inputs, mut out) =
                (bytes(1, 3 * size), bytes(2, 4 * count * size), vec![0; 3 * count * size]);
            let mut seeds = vec![0; out.len() / 3];
            gf2::leaf_hash(backend, &mut out, &mut seeds, &key, &inputs);
            assert!(seeds.chunks(size).eq(inputs.chunks(4 * size).map(|input| &input[..size])));
            for (input, out) in inputs.chunks(4 * size).zip(out.chunks(3 * size)) {
                assert_eq!(out, products([(&key[..], &input[..size]), (&input[size..], &[1])]));
            }
        }
        let (rows, key, mut out) = (bytes(3, 8 * 64), 0xfedc_ba98_7654_3211_u64, [0; 8]);
        for words in 1..=8 {
            gf2::hash64(backend, &mut out, key, &rows, 64, words);
            for (row, hash) in rows.chunks(64).zip(out) {
                let horner = row.chunks(8).take(words).fold(vec![0; 8], |sum, word| {
                    products([(&sum[..], &key.to_le_bytes()[..]), (word, &[1])])
                });
                assert_eq!(horner, hash.to_le_bytes());
            }
        }
    }
}

#[test]
fn bytes_have_inverses() {
    assert_eq!(gf8::mul(0x57, 0x83), 0xc1, "FIPS 197, section 4.2");
    assert!((1..=255).all(|a| gf8::mul(a, gf8::invert(a)) == 1));
    assert_eq!(gf8::invert(0), 0);
}

#[test]
fn transposition_moves_every_bit() {
    for backend in Backend::code_paths() {
        for (row_bytes, count) in
            [(16, 1), (16, 127), (16, 129), (16, 255), (16, 257), (16, 511), (24, 513), (32, 1024)]
        {
            let (columns, mut rows) =
                (bytes(count, 8 * row_bytes * 128), vec![0; count * row_bytes]);
            bits::transpose(backend, &columns, 128, &mut rows, row_bytes);
            for (r, row) in rows.chunks(row_bytes).enumerate() {
                assert!(
                    (0..8 * row_bytes)
                        .all(|c| bits::bit(row, c) == bits::bit(&columns, 1024 * c + r))
                );
            }
        }
    }
}

#[test]
fn transposition_in_place_is_the_same() {
    for (row_bytes, stride) in [(16, 8), (16, 128), (16, 224), (24, 48), (32, 496)] {
        let mut matrix = bytes(stride, 8 * row_bytes * stride);
        let mut rows = vec![0; matrix.len()];
        bits::transpose(Backend::portable(), &matrix, stride, &mut rows, row_bytes);
        bits::transpose_in_place(&mut matrix, row_bytes);
        assert_eq!(matrix, rows);
    }
}

#[test]
fn fold_sums_each_side_in_any_batches() {
    let (depth, width) = (6, 128);
    let rows = bytes(4, width << depth);
    let sum_where = |mask: usize| {
        let mut sum = vec![0; width];
        let chosen = rows.chunks(width).enumerate().filter(|(i, _)| i & mask == mask);
        chosen.for_each(|(_, row)| bits::xor_into(&mut sum, row));
        sum
    };
    for backend in Backend::code_paths() {
        for count in [1, 2, 4, 8, 32, 64] {
            let mut folds = [Fold::<Xor>::new(depth, width), Fold::new(depth, width)];
            for (i, batch) in rows.clone().chunks_mut(count * width).enumerate().rev() {
                folds[i % 2].push(backend, i * count, batch);
            }
            let [mut fold, other] = folds;
            fold.merge(&other);
            assert_eq!(fold.total(), sum_where(0));
            (0..depth).for_each(|bit| assert_eq!(fold.side(bit), sum_where(1 << bit)));
        }
    }
}

#[test]
fn names_give_a_back_end_or_the_reason() {
    for backend in Backend::available() {
        assert_eq!(backend.name().to_uppercase().parse(), Ok(backend));
    }
    let foreign = if cfg!(target_arch = "aarch64") { "avx2" } else { "neon" };
    assert_eq!(foreign.parse::<Backend>(), Err(BackendError::Unsupported));
    assert_eq!("sse2".parse::<Backend>(), Err(BackendError::Unknown));
}

/// The shapes of FAEST v3's matrices, and the smallest and the widest.
#[test]
fn a_bit_matrix_adds_the_inputs_that_its_rows_choose() {
    const STRIDE: usize = 3 * ROW_ALIGN;
    for (rows, columns) in [(8, 64), (312, 128), (192, 192), (256, 256), (128, 312), (16, 1024)] {
        let row_len = usize::div_ceil(columns, 64) * 8;
        let mut stored = bytes(columns, rows * row_len + 5);
        stored.chunks_exact_mut(row_len).for_each(|row| row[columns / 8..].fill(0));
        let (matrix, rest) = bits::Matrix::split_off(&stored, rows, columns);
        assert_eq!((matrix.rows(), rest.len()), (rows, 5));
        let stored = &stored;
        let chosen =
            |r: usize| (0..columns).filter(move |&c| bits::bit(&stored[r * row_len..], c) == 1);

        let lines = bytes(2, 8 * row_len * STRIDE);
        for backend in Backend::code_paths() {
            for (count, len) in [(1, columns / 8), (11, columns / 8), (7, 3), (8, 3), (9, 3)] {
                let inputs = bytes(1, count * len);
                let images = matrix.apply(backend, &inputs, len);
                assert_eq!(images.len(), count * rows / 8);
                for (input, image) in inputs.chunks(len).zip(images.chunks(rows / 8)) {
                    for r in 0..rows {
                        let terms = chosen(r).filter(|c| c / 8 < len).map(|c| bits::bit(input, c));
                        assert_eq!(bits::bit(image, r), terms.fold(0, |sum, bit| sum ^ bit));
                    }
                }
            }
            for width in [16, 24, 32, ROW_ALIGN, 3 * ROW_ALIGN] {
                let (mut out, mut expected) = (bytes(3, rows * width), bytes(3, rows * width));
                matrix.apply_to_rows(backend, &lines[..columns * STRIDE], STRIDE, &mut out);
                for (r, sum) in expected.chunks_exact_mut(width).enumerate() {
                    chosen(r).for_each(|c| bits::xor_into(sum, &lines[c * STRIDE..]));
                }
                assert_eq!(out, expected);
            }
        }
    }
}
