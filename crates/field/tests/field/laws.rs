//! One suite of laws, over every field.

use std::fmt::Debug;

use mpcith_field::small::{Extension, Gf2048, Grid, SmallField};
use mpcith_field::{Backend, FiniteField, Gf2p128, Gf2p192, Gf2p256, Gf16, Gf251, Gf256, bulk};
use proptest::prelude::{Just, ProptestConfig, Strategy, any, prop_oneof, proptest};
use proptest::test_runner::RngSeed;
use rand_chacha::ChaCha8Rng;
use rand_core::{Rng, SeedableRng};
use subtle::Choice;

fn config() -> ProptestConfig {
    let (rng_seed, failure_persistence) = (RngSeed::Fixed(1), None);
    ProptestConfig { cases: 128, rng_seed, failure_persistence, ..ProptestConfig::default() }
}

/// An element of any field. It prints where an element would not.
#[derive(Clone, Copy, Debug)]
enum Pick {
    Zero,
    One,
    /// The one with the highest encoding, which strains carries and reductions most.
    Highest,
    Random(u64),
}

impl Pick {
    fn of<F: FiniteField>(self) -> F {
        let filled = |byte| F::from_bytes(&vec![byte; F::BYTES]).into_option();
        match self {
            Self::Zero => F::ZERO,
            Self::One => F::ONE,
            Self::Highest => (0..=255).rev().find_map(filled).unwrap(),
            Self::Random(seed) => F::random(&mut ChaCha8Rng::seed_from_u64(seed)),
        }
    }
}

fn pick() -> impl Strategy<Value = Pick> {
    let random = any::<u64>().prop_map(Pick::Random);
    prop_oneof![1 => Just(Pick::Zero), 1 => Just(Pick::One), 1 => Just(Pick::Highest), 6 => random]
}

/// The axioms of a commutative ring, whatever the form of its elements.
fn ring_axioms<T: PartialEq + Debug>(
    [a, b, c, zero, one, minus_a]: [&T; 6],
    add: impl Fn(&T, &T) -> T,
    mul: impl Fn(&T, &T) -> T,
) {
    assert_eq!(add(a, b), add(b, a));
    assert_eq!(mul(a, b), mul(b, a));
    assert_eq!(add(&add(a, b), c), add(a, &add(b, c)));
    assert_eq!(mul(&mul(a, b), c), mul(a, &mul(b, c)));
    assert_eq!(mul(a, &add(b, c)), add(&mul(a, b), &mul(a, c)));
    assert_eq!(&add(a, zero), a);
    assert_eq!(&mul(a, one), a);
    assert_eq!(&add(a, minus_a), zero);
    assert_ne!(zero, one);
}

fn arithmetic<F: FiniteField>([a, b, c]: [F; 3]) {
    ring_axioms([&a, &b, &c, &F::ZERO, &F::ONE, &-a], |&x, &y| x + y, |&x, &y| x * y);
    assert_eq!(a - b + b, a);
    assert_eq!(a.invert().into_option().map(|x| x * a), (a != F::ZERO).then_some(F::ONE));

    let mut assigned = a;
    assigned *= b;
    assigned -= c;
    assigned += a;
    assert_eq!(assigned, a * b - c + a);
    assert_eq!([a, b, c].into_iter().sum::<F>(), a + b + c);
    assert_eq!([a, b, c].into_iter().product::<F>(), a * b * c);
    assert_eq!([0, 1, 6].map(|n| a.pow_vartime(n)), [F::ONE, a, a * a * a * a * a * a]);
}

/// `p` times any element is zero, and its power `p^d` is itself.
fn order<F: FiniteField>(a: F) {
    assert_eq!((0..F::CHARACTERISTIC).map(|_| a).sum::<F>(), F::ZERO);
    assert_eq!((0..F::DEGREE).fold(a, |power, _| power.pow_vartime(F::CHARACTERISTIC.into())), a);
}

fn encodings<F: FiniteField>(a: F) {
    let bytes = a.to_bytes().as_ref().to_vec();
    assert_eq!(bytes.len(), F::BYTES);
    assert_eq!(F::from_bytes(&bytes).into_option(), Some(a));
    assert_eq!(F::from_bytes(&bytes[1..]).into_option(), None);
    assert_eq!(F::from_bytes(&[&bytes[..], &[0]].concat()).into_option(), None);
}

fn handling_of_secrets<F: FiniteField>([mut a, b]: [F; 2]) {
    assert_eq!(bool::from(a.ct_eq(&b)), a.to_bytes() == b.to_bytes());
    assert_eq!(a == b, a.to_bytes() == b.to_bytes());
    assert_eq!(bool::from(a.is_zero()), a.to_bytes() == F::Bytes::default());
    assert_eq!([0, 1].map(|bit| F::conditional_select(&a, &b, Choice::from(bit))), [a, b]);
    assert_eq!(format!("{a:?}"), format!("{b:?}"));
    a.zeroize();
    assert_eq!([a, F::default()], [F::ZERO; 2]);
}

fn bulk_operations<F: FiniteField>(fill: Pick, rows: usize, columns: usize) {
    let vector = |salt: u64, len: usize| -> Vec<F> {
        let Pick::Random(seed) = fill else { return vec![fill.of(); len] };
        let mut rng = ChaCha8Rng::seed_from_u64(seed ^ salt);
        (0..len).map(|_| F::random(&mut rng)).collect()
    };
    let (a, b, matrix) = (vector(1, columns), vector(2, columns), vector(3, rows * columns));
    let times_b = |x: &[F]| Vec::from_iter(x.iter().zip(&b).map(|(&x, &b)| x * b));
    let row = |r: usize| times_b(&matrix[r * columns..]).into_iter().sum::<F>();
    for backend in Backend::code_paths() {
        let (mut products, mut image) = (vector(4, columns), vector(5, rows));
        bulk::products(backend, &mut products, &a, &b).unwrap();
        assert_eq!(products, times_b(&a), "{backend:?}");
        assert_eq!(bulk::dot(backend, &a, &b), Ok(products.into_iter().sum()), "{backend:?}");
        bulk::matrix_times_vector(backend, &mut image, &matrix, &b).unwrap();
        assert_eq!(image, Vec::from_iter((0..rows).map(row)), "{backend:?}");
    }
}

macro_rules! laws {
    ($($module:ident: $field:ty),*) => {$(
        mod $module {
            use super::*;

            proptest! {
                #![proptest_config(config())]

                #[test]
                fn elements_keep_the_laws(a in pick(), b in pick(), c in pick()) {
                    let [a, b, c] = [a, b, c].map(Pick::of::<$field>);
                    arithmetic([a, b, c]);
                    order(a);
                    encodings(a);
                    handling_of_secrets([a, b]);
                }

                #[test]
                fn bulk_operations_are_the_operators(
                    fill in pick(),
                    rows in 0..4_usize,
                    columns in prop_oneof![0..6_usize, 62..67_usize, 0..300_usize],
                ) {
                    bulk_operations::<$field>(fill, rows, columns);
                }
            }
        }
    )*};
}

laws!(gf16: Gf16, gf256: Gf256, gf251: Gf251, gf2p128: Gf2p128, gf2p192: Gf2p192, gf2p256: Gf2p256);

/// For a field that exists only in the lanes of a grid, with another element in each lane.
fn laws_in_lanes<F: SmallField>(extension: &Extension<F>, seed: u64) {
    let (grid, mut rng) = (Grid::new(Backend::detect(), 64), ChaCha8Rng::seed_from_u64(seed));
    let len = extension.degree() * grid.stride;
    let [a, b, c] =
        [0; 3].map(|_| Vec::from_iter((0..len).map(|_| F::element(rng.next_u32() % F::ORDER))));
    let zero = vec![F::element(0); len];
    let one = Vec::from_iter((0..len).map(|i| F::element((i < grid.stride).into())));
    let minus_a = a.iter().map(|&x| F::neg(x)).collect();
    ring_axioms(
        [&a, &b, &c, &zero, &one, &minus_a],
        |x, y| x.iter().zip(y).map(|(&x, &y)| F::add(x, y)).collect(),
        |x, y| {
            let mut product = zero.clone();
            extension.add_products(grid, &mut product, x, y);
            product
        },
    );
}

proptest! {
    #![proptest_config(config())]

    /// `small::extensions_are_fields` shows that they also have inverses.
    #[test]
    fn the_fields_without_a_value_type_keep_the_laws(seed: u64) {
        laws_in_lanes(&Extension::<Gf2048>::trivial(), seed);
        laws_in_lanes(&Extension::<Gf2048>::quadratic(), seed);
        laws_in_lanes(&Extension::<Gf256>::cubic(), seed);
        laws_in_lanes(&Extension::<Gf256>::quartic(), seed);
        laws_in_lanes(&Extension::<Gf251>::quartic(), seed);
    }
}
