use alloc::{boxed::Box, sync::Arc, vec, vec::Vec};

use mpcith_field::Secret;
use mpcith_hypercube::Witness;

use super::parity::Instance;
use super::statement::statement;
use super::v1::hashes::Hashes;
use super::witness::{Draw, Solved, Support, solve};
use super::*;
use crate::hypercube::tests::{
    Parsed, Specimen, accepts, check_cheating_rate, key_of, sign, stream, verify,
};
use crate::hypercube::{Private, Public};
use crate::{Backend, Error, Scheme};

const SETS: [(&str, Code); 8] = [
    ("sdith-v1-gf256-l1", L1),
    ("sdith-v1-p251-l1", p251(L1)),
    ("sdith-v1-gf256-l3", L3),
    ("sdith-m242-fast", L1),
    ("sdith-ht-m242-fast", L1),
    ("sdith-m256-fast", M256),
    ("sdith-m1280-fast", M1280),
    ("sdith-m1536-fast", M1536),
];

/// A signature of one of [`SETS`].
fn specimen(name: &str) -> Specimen {
    let (backend, code) = (Backend::detect(), SETS.iter().find(|set| set.0 == name).unwrap().1);
    Specimen::of(name, |public, bytes| {
        let cube = public.set.cube();
        if name.contains("v1") {
            let set = V1 { code, lambda: 8 * public.set.seed_len(), tau: cube.repetitions };
            let v1::signature::Signature { salt, h2, response } = set.parse(bytes).unwrap();
            let (hashes, session) = Hashes::start(set, backend, public, &salt);
            let hidden = hashes.expand_view_challenge(&h2);
            let encode = Box::new(move |response| {
                let (salt, h2) = (salt.clone(), h2.clone());
                set.serialize(&v1::signature::Signature { salt, h2, response })
            });
            return Parsed { session, hidden, response, encode };
        }
        let tree = if name.contains("-ht-") { TreeKind::Half } else { TreeKind::Ggm };
        let set = Paper { code, cube, tree };
        let paper::Signature { salt, h2, response } = set.parse(bytes).unwrap();
        let (hashes, session) = set.start(backend, public, &salt);
        let hidden = hashes.hidden(&h2);
        let encode = Box::new(move |response| {
            paper::Signature { salt: salt.clone(), h2: h2.clone(), response }.serialize()
        });
        Parsed { session, hidden, response, encode }
    })
}

/// A word that is too heavy by one in each chunk, and the same word without those entries.
struct Heavy {
    matrix: Vec<u8>,
    light: Solved,
    syndrome: Vec<u8>,
    /// The heavy word itself, with the light one's Q and P.
    witness: Witness,
}

impl Heavy {
    fn new(code: Code) -> Self {
        let (backend, mut coins) = (Backend::detect(), stream(1));
        let mut matrix = vec![0; code.matrix_len()];
        code.group().sample(backend, &mut coins, &mut matrix);
        let heavier = Code { w: code.w + code.d, ..code };
        let support = Support::draw(&heavier, |draw| {
            let mut word = [0; 2];
            coins.read(&mut word);
            u16::from_le_bytes(word) % if draw == Draw::Position { 2048 } else { 251 }
        });
        let lighten = |all: &[u16]| {
            Secret::concat(&Vec::from_iter(all.chunks(heavier.w / code.d).map(|chunk| &chunk[1..])))
        };
        let light =
            Support { positions: lighten(&support.positions), values: lighten(&support.values) };
        let (heavy, light) =
            (solve(heavier, backend, &matrix, &support), solve(code, backend, &matrix, &light));
        let witness = Secret::concat(&[&heavy.witness[code.s_a()], &light.witness[code.q_and_p()]]);
        Self { matrix, light, syndrome: heavy.syndrome, witness: Witness::new(witness) }
    }
}

#[test]
fn a_wrong_witness_is_refused() {
    for (name, code) in SETS {
        let (key, heavy) = (key_of(name), Heavy::new(code));
        let real = &Private::of(&key).unwrap().public;
        let public = |syndrome: &[u8]| -> Arc<Public> {
            let statement =
                statement(code, Backend::detect(), Instance { matrix: &heavy.matrix, syndrome });
            Public::new(real.name, real.set, &real.bytes, statement)
        };
        let Solved { syndrome, witness, .. } = &heavy.light;
        assert!(accepts(&public(syndrome), witness), "{name}");
        assert!(!accepts(&public(&heavy.syndrome), &heavy.witness), "{name}: weight too high");
        for at in [0, syndrome.len() - 1] {
            let mut other = syndrome.clone();
            code.group().add(&mut other[at..], &[1]);
            assert!(!accepts(&public(&other), witness), "{name}: wrong syndrome");
        }
    }
}

/// Where the last leaf is hidden, `aux` enters no party that the verifier runs. Our format refuses
/// a change there because it hashes `aux`, and v1.1 because it must be zero.
#[test]
fn a_changed_aux_is_refused() {
    for (name, code) in SETS {
        let (specimen, len) = (specimen(name), code.aux_len());
        let unused = specimen.last_hidden;
        assert_eq!(specimen.after(|_| {}), (true, true), "{name}");
        for e in [unused, specimen.last_open] {
            for at in [0, code.s_a().end, len - 2] {
                let outcome =
                    specimen.after(|r| code.group().add(&mut r.aux[e * len + at..], &[1]));
                assert_eq!(outcome, (e != unused || !name.contains("v1"), false), "{name}");
            }
        }
    }
}

#[test]
fn padding_and_elements_out_of_range_are_malformed() {
    let specimen = self::specimen("sdith-m1280-fast");
    assert_eq!(specimen.after(|r| *r.aux.last_mut().unwrap() |= 0x10), (false, false));
    assert_eq!(specimen.after(|r| r.aux[M1280.aux_len() - 1] ^= 0x08), (true, false));

    let specimen = self::specimen("sdith-v1-p251-l1");
    let used = specimen.last_open * L1.aux_len();
    assert_eq!(specimen.after(|r| r.aux[used] = 251), (false, false));
    assert_eq!(specimen.after(|r| r.announced[5] = 255), (false, false));
}

#[test]
fn a_response_has_one_length_and_its_aux_is_bound() {
    for specimen in ["sdith-m242-fast", "sdith-v1-gf256-l1"].map(specimen) {
        specimen.check_each_part_has_one_length();
        specimen.check_the_first_digest_binds_aux();
    }
}

#[test]
fn another_version_is_refused() {
    let key = key_of("sdith-m242-fast");
    let key = Private::of(&key).unwrap();
    let mut signature = sign(key, 1);
    signature[0] = 2;
    assert!(verify(&key.public, &signature).is_err());
}

/// Adding 251 to a small element leaves a key that works, in code with no range check.
#[test]
fn keys_with_elements_out_of_range_are_refused() {
    let scheme: Scheme = "sdith-v1-p251-l3".parse().unwrap();
    let (secret, public_len) = (key_of(scheme.name()).to_bytes(), scheme.public_key_len());
    let small: Vec<_> = (24..secret.len()).filter(|&at| secret[at] < 5).collect();
    assert!(small[0] < public_len && small[small.len() - 1] >= public_len);
    for at in small {
        let mut other = secret.to_vec();
        other[at] += 251;
        assert_eq!(scheme.signing_key_from_bytes(&other).err(), Some(Error::InvalidKey));
        assert_eq!(scheme.verifying_key_from_bytes(&other[..public_len]).is_ok(), at >= public_len);
    }
}

#[test]
fn a_secret_key_must_solve_its_public_key() {
    for name in ["sdith-v1-gf256-l1", "sdith-v1-p251-l1", "sdith-v1-gf256-l5"] {
        let (scheme, secret) = (name.parse::<Scheme>().unwrap(), key_of(name).to_bytes());
        for at in (0..secret.len()).step_by(13).chain([secret.len() - 1]) {
            let mut other = secret.to_vec();
            other[at] = u8::from(other[at] == 0);
            assert_eq!(scheme.signing_key_from_bytes(&other).err(), Some(Error::InvalidKey));
        }
    }
}

/// `S Q - P F` of the heavy word vanishes at all points but the one that Q misses.
#[test]
fn a_cheat_wins_as_often_as_the_formula_says() {
    let code = Code { m: 24, k: 12, w: 4, t: 1, eta: 1, ..L1 };
    let (heavy, at_root) = (Heavy::new(code), (code.m - 1) as f64 / 256.0);
    let false_positive = at_root + (1.0 - at_root) / 256.0;
    assert!(false_positive <= code.false_positive());
    let instance = Instance { matrix: &heavy.matrix, syndrome: &heavy.syndrome };
    let statement = statement(code, Backend::detect(), instance);
    check_cheating_rate(statement, &heavy.witness, false_positive);
}

#[test]
fn no_signature_is_larger_than_in_the_paper() {
    let table_5 = [
        ("m1280", 96, [16422, 11193, 8698, 7125]),
        ("m1536", 97, [17866, 12102, 9340, 7606]),
        ("m256", 144, [12115, 8481, 6784, 5689]),
    ];
    for (code, public_key, sizes) in table_5 {
        for (aim, size) in ["fast", "short", "shorter", "shortest"].into_iter().zip(sizes) {
            let scheme: Scheme = alloc::format!("sdith-{code}-{aim}").parse().unwrap();
            assert!(scheme.signature_len() <= size, "{scheme}");
            assert_eq!(scheme.public_key_len(), public_key);
        }
    }
}
