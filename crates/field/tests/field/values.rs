//! What the laws leave open: which field each value type is, its sampling, and its errors.

use mpcith_field::{
    Backend, Element, Field, FiniteField, Gf2p128, Gf2p192, Gf2p256, Gf16, Gf251, Gf256, bulk,
};
use rand_chacha::ChaCha8Rng;
use rand_core::{Rng, SeedableRng};

use crate::small::long_product;

fn check_one_byte<F>(
    new: fn(u8) -> F,
    order: u32,
    add: fn(u32, u32) -> u32,
    mul: fn(u32, u32) -> u32,
) where
    F: FiniteField<Bytes = [u8; 1]>,
{
    let value = |element: F| u32::from(element.to_bytes()[0]);
    for byte in 0..=255 {
        let (a, x) = (u32::from(byte), new(byte));
        assert_eq!(value(x), a % order);
        assert_eq!(F::from_bytes(&[byte]).into_option(), (a < order).then_some(x));
        for (b, y) in (0..order).map(|b| (b, new(b as u8))) {
            assert_eq!([value(x + y), value(x * y)], [add(a % order, b), mul(a % order, b)]);
        }
    }

    let [mut rng, mut same] = [0; 2].map(ChaCha8Rng::seed_from_u64);
    let bytes = std::iter::repeat_with(|| {
        let mut byte = [0];
        same.fill_bytes(&mut byte);
        u32::from(byte[0])
    });
    for expected in bytes.filter(|&byte| byte < 256 / order * order).take(1000) {
        assert_eq!(value(F::random(&mut rng)), expected % order);
    }
}

#[test]
fn the_fields_of_one_byte_are_as_documented() {
    check_one_byte(Gf16::new, 16, |a, b| a ^ b, |a, b| long_product(a, b, 0x13));
    check_one_byte(Gf256::new, 256, |a, b| a ^ b, |a, b| long_product(a, b, 0x11b));
    check_one_byte(Gf251::new, 251, |a, b| (a + b) % 251, |a, b| a * b % 251);
}

fn check_large<F>(modulus_less_its_top: u16)
where
    F: FiniteField + Into<Element> + TryFrom<Element>,
{
    let from = |low: u16| {
        F::from_bytes(&[&low.to_le_bytes(), &vec![0; F::BYTES - 2][..]].concat()).unwrap()
    };
    assert_eq!(from(2).pow_vartime(F::DEGREE.into()), from(modulus_less_its_top));

    let [mut rng, mut same] = [0; 2].map(ChaCha8Rng::seed_from_u64);
    let (a, b, mut bytes) = (F::random(&mut rng), F::random(&mut rng), F::Bytes::default());
    same.fill_bytes(bytes.as_mut());
    assert_eq!(a.to_bytes(), bytes);

    let field = Field::new(Backend::detect(), F::BYTES);
    assert_eq!(field.encode(&a.into()), bytes.as_ref());
    assert_eq!(F::try_from(field.mul(a.into(), b.into())).ok(), Some(a * b));
}

#[test]
fn the_large_fields_are_as_documented() {
    check_large::<Gf2p128>(0x87);
    check_large::<Gf2p192>(0x87);
    check_large::<Gf2p256>(0x425);
}

#[test]
fn an_element_with_too_many_bits_does_not_convert() {
    let x = Gf2p256::new(std::array::from_fn(|i| if i == 0 { 2 } else { 0 }));
    for power in 0..256 {
        let element = Element::from(x.pow_vartime(power));
        assert_eq!(Gf2p128::try_from(element).is_ok(), power < 128);
        assert_eq!(Gf2p192::try_from(element).is_ok(), power < 192);
    }
}

#[test]
fn a_wrong_length_is_an_error_and_writes_nothing() {
    let (backend, zeros, mut out) = (Backend::detect(), [Gf251::ZERO; 7], [Gf251::ONE; 2]);
    let results = [
        (bulk::products(backend, &mut out, &zeros[..2], &zeros[..3]), (2, 3)),
        (bulk::products(backend, &mut out, &zeros[..3], &zeros[..3]), (3, 2)),
        (bulk::dot(backend, &zeros[..1], &[]).map(drop), (1, 0)),
        (bulk::matrix_times_vector(backend, &mut out, &zeros, &zeros[..3]), (6, 7)),
        (bulk::matrix_times_vector(backend, &mut out, &zeros[..2], &[]), (0, 2)),
    ];
    for (result, lengths) in results {
        assert_eq!(result.map_err(|error| (error.expected, error.found)), Err(lengths));
    }
    assert_eq!(out, [Gf251::ONE; 2]);
}
