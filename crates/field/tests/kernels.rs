//! Every kernel on every back end, against a definition computed bit by bit.

use mpcith_field::fold::{Fold, Xor};
use mpcith_field::gf2::{Gf, batch, batch::Grid};
use mpcith_field::{Backend, BackendError, bits, gf8};
use rand_chacha::ChaCha8Rng;
use rand_core::{Rng, SeedableRng};

fn bytes(seed: usize, len: usize) -> Vec<u8> {
    let mut out = vec![0; len];
    ChaCha8Rng::seed_from_u64(seed as u64).fill_bytes(&mut out);
    out
}

/// Random elements, the first of them all ones: the worst case for carries.
fn elements<const N: usize>(seed: usize, count: usize) -> Vec<Gf<N>> {
    let mut encodings = bytes(seed, 8 * N * count);
    encodings[..8 * N].fill(0xff);
    encodings.chunks(8 * N).map(Gf::from_bytes).collect()
}

fn sum<const N: usize>(terms: impl Iterator<Item = Gf<N>>) -> Gf<N> {
    terms.fold(Gf::ZERO, |a, b| a + b)
}

fn check_products<const N: usize>(backend: Backend) {
    for n in 1..=9 {
        let (a, b) = (elements::<N>(n, 3 * n), elements::<N>(n + 100, 3 * n));
        let mut out = vec![Gf::ZERO; n];
        batch::convolve(backend, &mut out, &a, &b);
        for i in 0..n {
            assert_eq!(out[i], sum((0..3).map(|t| a[t * n + i].mul_vartime(b[(2 - t) * n + i]))));
        }
        for (term, item) in [(1, 3), (n, 1)] {
            batch::combine(backend, &mut out, &a[..3], Grid::new(&b, term, item));
            for i in 0..n {
                assert_eq!(out[i], sum((0..3).map(|t| a[t].mul_vartime(b[t * term + i * item]))));
            }
        }
        assert_eq!(
            batch::dot(backend, &a, &b),
            sum(a.iter().zip(&b).map(|(a, &b)| a.mul_vartime(b)))
        );
        let powers = batch::falling_powers(backend, a[1], b[1], n);
        assert_eq!(powers[n - 1], a[1]);
        assert!(powers.windows(2).all(|pair| pair[0] == pair[1].mul_vartime(b[1])));
        assert_eq!(a[1].invert(backend).mul_vartime(a[1]), Gf::ONE);
    }
    assert_eq!(Gf::<N>::ZERO.invert(backend), Gf::ZERO);
    let images = Gf::<N>::BYTE_IMAGES;
    for (a, b) in (0..=255).zip(bytes(0, 256)) {
        let product = images[usize::from(a)].mul(backend, images[usize::from(b)]);
        assert_eq!(product, images[usize::from(gf8::mul(a, b))]);
    }
}

#[test]
fn products_match_the_definition() {
    for backend in Backend::code_paths() {
        println!("testing {backend:?}");
        check_products::<2>(backend);
        check_products::<3>(backend);
        check_products::<4>(backend);
    }
}

fn check_leaf_hash<const WIDE: usize>(backend: Backend) {
    let (short, key) = (8 * WIDE / 3, elements::<WIDE>(1, 2)[1]);
    let (inputs, mut out) = (bytes(2, 7 * 4 * short), vec![0; 7 * 3 * short]);
    batch::leaf_hash(backend, &mut out, key.as_bytes(), &inputs);
    for (input, out) in inputs.chunks(4 * short).zip(out.chunks(3 * short)) {
        let (x0, x1) = input.split_at(short);
        assert_eq!(out, (key.mul_vartime(Gf::from_bytes(x0)) + Gf::from_bytes(x1)).as_bytes());
    }
}

#[test]
fn hashes_match_the_definition() {
    for backend in Backend::code_paths() {
        check_leaf_hash::<6>(backend);
        check_leaf_hash::<9>(backend);
        check_leaf_hash::<12>(backend);
        let (rows, key, mut out) = (bytes(3, 8 * 64), 0xfedc_ba98_7654_3211, [0; 8]);
        for words in [1, 6, 7] {
            batch::hash64(backend, &mut out, key, &rows, 64, words);
            for (row, hash) in rows.chunks(64).zip(out) {
                let horner = row.chunks(8).take(words).fold(Gf::<1>::ZERO, |sum, word| {
                    sum.mul_vartime(Gf::from_word(key)) + Gf::from_bytes(word)
                });
                assert_eq!(Gf::from_word(hash), horner);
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
        for (row_bytes, count) in [(16, 1), (24, 513), (32, 1024)] {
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
