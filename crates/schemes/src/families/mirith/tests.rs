use alloc::{boxed::Box, sync::Arc, vec, vec::Vec};

use mpcith_commit::Hidden;
use mpcith_field::bits::xor_into;
use mpcith_hypercube::{FirstDigest, Response, Witness};

use super::hashes::Hashes;
use super::packing::{Head, Unpacker};
use super::parameters::Shapes;
use super::statement::{Solution, Span, Statement};
use super::*;
use crate::hypercube::tests::{
    MESSAGE, Parsed, Specimen, accepts, check_cheating_rate, key_of, sign, stream, verify,
};
use crate::hypercube::{Private, Public, draw};
use crate::{Backend, Error, Scheme};

const PLAIN: Mirith = Mirith { variant: Plain, problem: IA, s: 5, depth: 4, tau: 39 };
const HYPERCUBE: Mirith = Mirith { variant: Hypercube, ..PLAIN };
const SETS: [(&str, Mirith); 2] =
    [("mirith-ia-fast", PLAIN), ("mirith-hypercube-ia-fast", HYPERCUBE)];

fn unpack(set: Mirith, bytes: &[u8]) -> (Head, Hidden, Response) {
    let (head, mut responses) = Unpacker::new(set, bytes).unwrap();
    let (hidden, response) = responses.take(set.tau).unwrap();
    (head, hidden, response)
}

fn specimen((name, set): (&str, Mirith)) -> Specimen {
    Specimen::of(name, |public, bytes| {
        let (head, hidden, response) = unpack(set, bytes);
        let (_, session) = Hashes::start(set, Backend::detect(), public, &head.salt, 0..set.tau);
        let leaves = hidden.clone();
        let encode = Box::new(move |response| set.pack(&head, &leaves, &response));
        Parsed { session, hidden, response, encode }
    })
}

/// A statement whose E is the honest one plus `defect` in its first entry, and its witness. With a
/// defect E has rank r + 1, and `E_L - E_R K` has rank 1.
fn instance(shapes: Shapes, defect: u8) -> (Arc<Statement>, Witness) {
    let mut coins = stream(1);
    let span = Span::new(shapes, |matrices| coins.read(matrices));
    let [alpha, k, e_right] = &[shapes.alpha, shapes.k, shapes.e_right].map(|shape| {
        let mut matrix = vec![0; shape.bytes()];
        coins.read(&mut matrix);
        shape.clear_padding(&mut matrix, 1);
        matrix
    });
    let solution = Solution { alpha, k, e_right };
    let mut m_0 = span.m_0(Backend::detect(), solution);
    xor_into(&mut m_0[..1], &[defect]);
    (Arc::new(Statement::new(span, &m_0)), solution.witness())
}

#[test]
fn a_wrong_witness_is_refused() {
    for (name, problem, s) in [("mirith-ia-fast", IA, 5), ("mirith-hypercube-iiib-fast", IIIB, 7)] {
        let (key, shapes) = (key_of(name), Shapes::new(problem, s));
        let real = Private::of(&key).unwrap();
        for defect in [0, 1] {
            let (statement, witness) = instance(shapes, defect);
            let public =
                Public::new(real.public.name, real.public.set, &real.public.bytes, statement);
            assert_eq!(accepts(&public, &witness), defect == 0, "{name}: rank too high");
        }
        for at in [0, shapes.alpha.bytes()] {
            let mut witness = real.witness.to_vec();
            witness[at] ^= 1;
            assert!(!accepts(&real.public, &witness), "{name}: wrong α or K");
        }
    }
}

#[test]
fn a_changed_aux_is_refused() {
    for specimen in SETS.map(specimen) {
        let (e, len) = (specimen.last_open, specimen.aux_len());
        assert_eq!(specimen.after(|_| {}), (true, true));
        for at in [0, len / 2, len - 1] {
            assert_eq!(specimen.after(|r| r.aux[e * len + at] ^= 1), (true, false));
        }
        specimen.check_each_part_has_one_length();
        specimen.check_the_first_digest_binds_aux();
    }
}

/// A signer who could choose h1 would choose R. This one does, and is honest in all else.
#[test]
fn a_first_digest_that_is_not_the_hash_is_refused() {
    for (name, set) in SETS {
        let (backend, key) = (Backend::detect(), key_of(name));
        let key = Private::of(&key).unwrap();
        for change in [0, 1] {
            let mut coins = stream(1);
            let (salt, roots) = draw(set.cube(), set.seed_len(), &mut |out| coins.read(out));
            let (_, session) = Hashes::start(set, backend, &key.public, &salt, 0..set.tau);
            let prover = session.commit(roots, &key.witness);
            let mut hash = set.message_hash(&salt, MESSAGE);
            let mut h1 = hash.clone().absorb_commitments(prover.commitments()).hash_1().to_vec();
            h1[0] ^= change;
            let h1 = FirstDigest::new(h1);
            let prover = prover.execute(set.prg_first_challenge(&h1).take(set.tau));
            let h2 = hash.absorb_records(prover.records()).hash_2(&h1);
            let hidden = set.prg_second_challenge(&h2);
            let response = prover.open(&hidden).unwrap();
            let signature = set.pack(&Head { salt, h1, h2 }, &hidden, &response);
            assert_eq!(verify(&key.public, &signature).is_ok(), change == 0, "{name}");
        }
    }
}

/// Here `aux` has an odd number of nibbles, so some signatures end on padding and some do not.
#[test]
fn a_last_nibble_of_padding_must_be_zero() {
    let key = key_of("mirith-hypercube-ia-fast");
    let key = Private::of(&key).unwrap();
    let shapes = Shapes::new(IA, 5);
    let aux_nibbles: usize = shapes.aux().iter().map(|shape| shape.entries()).sum();
    let is_padded = |signature: &Vec<u8>| {
        let (_, hidden, _) = unpack(HYPERCUBE, signature);
        let sent = hidden.iter().filter(|&&leaf| leaf != 15).count();
        (sent * aux_nibbles + hidden.len() * shapes.a.entries()) % 2 == 1
    };
    let mut signature = (0..20).map(|seed| sign(key, seed)).find(is_padded).unwrap();
    assert!(verify(&key.public, &signature).is_ok());
    *signature.last_mut().unwrap() |= 0x10;
    assert!(verify(&key.public, &signature).is_err());
}

/// A reader that took missing bytes for zeros would accept this second encoding.
#[test]
fn a_last_byte_of_zero_may_not_be_left_out() {
    let key = key_of("mirith-hypercube-ia-fast");
    let key = Private::of(&key).unwrap();
    let signature = (0..500).map(|seed| sign(key, seed)).find(|s| s.ends_with(&[0])).unwrap();
    assert!(verify(&key.public, &signature).is_ok());
    assert!(verify(&key.public, &signature[..signature.len() - 1]).is_err());
}

/// Signatures have no room for this padding, but the last message of an identification does.
#[test]
fn padding_within_a_response_is_malformed() {
    let specimen = specimen(SETS[1]);
    let (e, len) = (specimen.last_open, specimen.aux_len());
    // C and S have five rows, so the last byte of each is an entry and then padding.
    for (bit, is_entry) in [(0x08, true), (0x10, false)] {
        let aux = specimen.replayed(|r| r.aux[(e + 1) * len - 1] ^= bit);
        let announced = specimen.replayed(|r| *r.announced.last_mut().unwrap() ^= bit);
        assert_eq!([aux.is_some(), announced.is_some()], [is_entry; 2]);
        // A column has three bytes, and the padding of two must not cancel.
        let twice = |r: &mut Response| {
            [1, 4].into_iter().for_each(|back| r.aux[(e + 1) * len - back] ^= bit)
        };
        assert_eq!(specimen.replayed(twice).is_some(), is_entry);
    }
}

#[test]
fn keys_have_one_encoding() {
    for name in ["mirith-ia-fast", "mirith-iiia-fast", "mirith-iiib-fast", "mirith-va-fast"] {
        let (scheme, secret) = (name.parse::<Scheme>().unwrap(), key_of(name).to_bytes());
        let seed_len = secret.len() - scheme.public_key_len();
        for (at, bit) in [(0, 1), (seed_len, 1), (2 * seed_len, 1), (secret.len() - 1, 0x10)] {
            let mut other = secret.to_vec();
            other[at] ^= bit;
            assert_eq!(scheme.signing_key_from_bytes(&other).err(), Some(Error::InvalidKey));
            assert_eq!(scheme.verifying_key_from_bytes(&other[seed_len..]).is_ok(), bit == 1);
        }
    }
}

/// With a single row in R, a defect of rank 1 escapes one challenge in 16.
#[test]
fn a_cheat_wins_as_often_as_the_formula_says() {
    let (statement, witness) =
        instance(Shapes::new(Problem { n: 5, k: 7, r: 2, lambda: 128 }, 1), 1);
    check_cheating_rate(statement, &witness, 1.0 / 16.0);
}

#[test]
fn signatures_have_the_sizes_of_the_paper() {
    let table_2 = [
        ("ia", [7877, 5673, 5036, 4536]),
        ("ib", [9105, 6309, 5491, 4886]),
        ("iiia", [17139, 12440, 10746, 9954]),
        ("iiib", [18459, 13136, 11202, 10314]),
        ("va", [31468, 21795, 19393, 17522]),
        ("vb", [34059, 23182, 20394, 18292]),
    ];
    for (problem, sizes) in table_2 {
        for (aim, size) in ["fast", "short", "shorter", "shortest"].into_iter().zip(sizes) {
            let scheme: Scheme =
                alloc::format!("mirith-hypercube-{problem}-{aim}").parse().unwrap();
            assert_eq!(scheme.signature_len(), size, "{scheme}");
        }
    }
}
