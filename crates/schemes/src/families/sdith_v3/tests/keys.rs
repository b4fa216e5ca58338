//! Making and loading keys.

use alloc::vec;

use mpcith_field::bits::xor_into;

use super::super::matrix::{Matrix, stride};
use super::super::parameters::Set;
use super::super::{L1Fast, L3Fast, L5Fast};
use super::*;
use crate::algorithm::Algorithm;

const SETS: [&Set; 3] = [L1Fast::ROW, L3Fast::ROW, L5Fast::ROW];

fn loads(set: &'static Set, public_key: &[u8], witness: &Witness) -> bool {
    set.load_secret("", Backend::detect(), &[public_key, &witness.0].concat()).is_ok()
}

#[test]
fn positions_are_the_remainders_of_the_fair_words() {
    for Set { problem, .. } in SETS {
        let (m, mut rng) = (problem.m() as u32, rng());
        let limit = u32::MAX / m * m;
        let mut words = vec![0, m - 1, m, limit, limit - 1, u32::MAX, limit - m, 1 << 31];
        words.extend((0..problem.w).map(|_| rng.next_u32()));
        let fair = words.iter().filter(|&&word| word < limit);
        let expected: Vec<_> = fair.map(|word| word % m).take(problem.w).collect();
        assert_eq!(*Positions::sample(problem, words.into_iter()).0, expected);
    }
}

/// Among these positions are the last column of the identity and the first after it.
#[test]
fn the_syndrome_is_the_sum_of_the_columns() {
    for set @ &Set { problem, .. } in SETS {
        let (m, mut key) = (problem.m(), Key::random(problem));
        let h = Matrix::new(&problem, Backend::detect(), &key.seed_pk);
        for position in [0, problem.r % m - 1, problem.r % m, m - 1] {
            key.x.0.fill(position as u32);
            let (mut y, mut column) = (vec![0; problem.column_len()], vec![0; stride(&problem)]);
            for chunk in 0..problem.w {
                h.columns(chunk * m + position, &mut column);
                xor_into(&mut y, &column);
            }
            assert_eq!(key.public()[problem.seed_len()..], y);
            assert!(loads(set, &key.public(), &key.witness()));
        }
    }
}

#[test]
fn a_key_whose_columns_do_not_add_up_to_y_is_refused() {
    for set in SETS {
        let key = Key::random(set.problem);
        assert!(loads(set, &key.public(), &key.witness()));
        let (seed_bits, bits) = (set.problem.lambda, 8 * set.problem.public_key_len());
        for index in [0, seed_bits, bits - 1] {
            let mut public_key = key.public();
            flip(&mut public_key, index);
            assert!(!loads(set, &public_key, &key.witness()));
        }
    }
}

#[test]
fn a_position_past_its_chunk_is_refused_though_y_matches() {
    for set in SETS {
        for chunk in [0, set.problem.w - 1] {
            let mut key = Key::random(set.problem);
            key.x.0[chunk] = set.problem.m() as u32;
            assert!(!loads(set, &key.public(), &key.witness()));
        }
    }
}

/// The digit still reads as 3, so `y` matches.
#[test]
fn a_digit_with_two_bits_is_refused() {
    for set in SETS {
        let mut key = Key::random(set.problem);
        key.x.0[7] = 3;
        let mut witness = key.witness();
        flip(&mut witness.0, set.problem.first_bit(7, 0));
        assert!(!loads(set, &key.public(), &witness));
    }
}

#[test]
fn a_key_with_a_spare_bit_is_refused() {
    let (set, problem) = (L3Fast::ROW, L3Fast::ROW.problem);
    let key = Key::random(problem);
    assert_eq!(problem.spare_bits(), 0xf0);
    for index in problem.witness_bits()..8 * problem.witness_len() {
        let mut witness = key.witness();
        flip(&mut witness.0, index);
        assert!(!loads(set, &key.public(), &witness));
    }
}

#[test]
#[cfg(feature = "pkcs8")]
fn key_files_are_written_bare_and_read_bare_or_wrapped() {
    use pkcs8::der::asn1::{BitStringRef, OctetStringRef};
    use pkcs8::der::{Decode, Encode};
    use pkcs8::{EncodePrivateKey, EncodePublicKey, PrivateKeyInfoRef, SubjectPublicKeyInfoRef};

    use crate::{SigningKey, VerifyingKey};

    let key = SigningKey::<L1Fast>::generate(&mut rng());
    let wrap = |bytes: &[u8]| OctetStringRef::new(bytes).unwrap().to_der().unwrap();

    let der = key.to_pkcs8_der().unwrap();
    let mut info = PrivateKeyInfoRef::from_der(der.as_bytes()).unwrap();
    assert_eq!(info.algorithm.oid, "1.3.6.1.4.1.22554.2.16.14.3".parse().unwrap());
    assert_eq!(info.private_key.as_bytes(), &key.to_bytes()[..]);
    let wrapped = wrap(&key.to_bytes());
    info.private_key = OctetStringRef::new(&wrapped).unwrap();
    assert_eq!(SigningKey::try_from(info).as_ref(), Ok(&key));

    let public: &VerifyingKey<L1Fast> = key.as_ref();
    let der = public.to_public_key_der().unwrap();
    let mut info = SubjectPublicKeyInfoRef::from_der(der.as_bytes()).unwrap();
    assert_eq!(info.subject_public_key.raw_bytes(), public.as_bytes());
    let wrapped = wrap(public.as_bytes());
    info.subject_public_key = BitStringRef::from_bytes(&wrapped).unwrap();
    assert_eq!(VerifyingKey::try_from(info).as_ref(), Ok(public));
}
