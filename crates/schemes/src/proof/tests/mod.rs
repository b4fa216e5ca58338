//! The proof interface, used well and badly.

use alloc::string::{String, ToString};
use alloc::{vec, vec::Vec};

use rand_chacha::ChaCha8Rng;
use signature::rand_core::{Rng, SeedableRng, TryCryptoRng, TryRng};

use super::*;
use crate::Backend;

mod mistakes;

const LEVELS: [Level; 3] = [Level::One, Level::Three, Level::Five];
const COMMITMENTS: [Commitment; 3] = [Commitment::Ggm, Commitment::Bavc, Commitment::HalfTree];
const FAST: Parameters = Parameters::fast(Level::One, Commitment::Bavc);

fn rng() -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(1)
}

/// A statement from its witness length and a closure.
struct Claim<F>(usize, F);

fn claim(len: usize, constrain: impl Fn(&Values, &mut Constraints)) -> impl Statement {
    Claim(len, constrain)
}

impl<F: Fn(&Values, &mut Constraints)> Statement for Claim<F> {
    fn witness_len(&self) -> usize {
        self.0
    }

    fn constrain(&self, witness: &Values, constraints: &mut Constraints) {
        self.1(witness, constraints);
    }
}

/// The witness is `public`, by constraints of the given degree.
fn equals(public: &[u8], degree: usize) -> impl Statement {
    claim(public.len(), move |bits, cs| {
        let power = (1..degree).fold(bits.clone(), |power, _| power * bits);
        cs.require_zero("equality", &(power + cs.constant_bits(public)));
    })
}

fn round_trip(parameters: Parameters, statement: &dyn Statement, witness: &[u8]) -> Vec<u8> {
    let proof = parameters.prove(statement, witness, b"context", &mut rng()).unwrap();
    assert_eq!(parameters.proof_len(statement), Ok(proof.len()));
    assert_eq!(parameters.verify(statement, b"context", &proof), Ok(()), "{parameters:?}");
    proof
}

fn presets(preset: fn(Level, Commitment) -> Parameters) -> impl Iterator<Item = Parameters> {
    LEVELS.into_iter().flat_map(move |level| COMMITMENTS.map(|kind| preset(level, kind)))
}

fn digest(proofs: Vec<Vec<u8>>) -> String {
    let mut digest = [0; 16];
    SingleHash::new(Mode::SHAKE128).absorb(&proofs.concat()).finish(&mut digest);
    hex::encode(digest)
}

/// Stored proofs must verify in later releases, so their bytes are pinned, on every back end. The
/// statement uses each operation, since the digest of each is a part of the format.
#[test]
fn the_format_is_fixed() {
    let statement = claim(32, |bits, cs| {
        let (bytes, size) = (bits.bytes(), cs.field().size());
        let sums = bytes.select([1, 0, 2, 2]).combine(&[Element::ONE; 2]);
        let word = bits.slice(0..8 * size).pack() + cs.constant_bits(&vec![3; size]).pack();
        let square = cs.constants([cs.field().embed_vartime(5)]);
        let squared = bytes.slice(0..1) * bytes.slice(1..2) + square;
        cs.require_zero("all", &Values::concat(&[sums, word, squared]));
    });
    let prove = |parameters| round_trip(parameters, &statement, &[3; 32]);
    for backend in Backend::code_paths() {
        let proofs = presets(Parameters::fast).map(|preset| prove(preset.with_backend(backend)));
        assert_eq!(digest(proofs.collect()), "e05401bfcf2f4963125dd8983c88a656");
    }
    assert_eq!(
        digest(presets(Parameters::short).map(prove).collect()),
        "1e3a64c8e06553e763f8010e86a0a361"
    );
}

#[test]
fn every_degree_and_the_extreme_lengths_work() {
    for degree in 1..=MAX_DEGREE {
        round_trip(FAST, &equals(&[0xa5], degree), &[0xa5]);
    }
    for (len, parameters) in [3, 17, 65, 127].into_iter().cycle().zip(presets(Parameters::fast)) {
        round_trip(parameters, &equals(&vec![9; len], 3), &vec![9; len]);
    }
    let longest = vec![0x3c; MAX_WITNESS_LEN];
    round_trip(Parameters::ggm(Level::One, 32, 0).unwrap(), &equals(&longest, 2), &longest);
}

#[test]
fn the_extreme_points_work() {
    let points = [
        Parameters::ggm(Level::One, 8, 0),
        Parameters::ggm(Level::Five, 128, 9),
        Parameters::half_tree(Level::One, 64, 16),
        Parameters::half_tree(Level::Three, 96, 0),
        Parameters::bavc(Level::One, 8, 1, 256),
        Parameters::bavc(Level::One, 11, 0, 104),
        Parameters::bavc(Level::Five, 128, 3, 512),
    ];
    for parameters in points {
        round_trip(parameters.unwrap(), &equals(b"ab", 2), b"ab");
    }
}

#[test]
fn bad_parameters_are_refused() {
    let bits_reached = |parameters| match parameters {
        Err(Error::UnderLevel { reached, asked: 128, .. }) => Some(reached),
        _ => None,
    };
    assert_eq!(bits_reached(Parameters::ggm(Level::One, 7, 15)), Some(127));
    assert_eq!(bits_reached(Parameters::half_tree(Level::One, 0, 0)), Some(0));
    assert_eq!(bits_reached(Parameters::bavc(Level::One, 7, 8, 120)), Some(120));
    assert!(Parameters::ggm(Level::One, 7, 16).is_ok());
    for tau in [65, 300, usize::MAX] {
        assert_eq!(Parameters::ggm(Level::One, tau, 0), Err(Error::TooManyVectors));
    }
    for t_open in [257, usize::MAX] {
        assert_eq!(Parameters::bavc(Level::One, 11, 7, t_open), Err(Error::OpeningTooLong));
    }
    for (w, t_open) in [(25, 128), (usize::MAX, 128), (7, 0), (7, 92), (22, 87)] {
        assert_eq!(Parameters::bavc(Level::One, 11, w, t_open), Err(Error::TooMuchGrinding));
    }
    assert!(Parameters::bavc(Level::One, 11, 7, 99).is_ok());
    assert!(Parameters::bavc(Level::One, 11, 24, 128).is_ok());
}

#[test]
fn bad_statements_are_refused_by_both_sides() {
    let refusal = |statement: &dyn Statement| {
        let error = FAST.proof_len(statement).unwrap_err();
        assert_eq!(FAST.prove(statement, &[0], b"", &mut rng()), Err(error));
        assert_eq!(FAST.verify(statement, b"", &[]), Err(error));
        error
    };
    for len in [0, MAX_WITNESS_LEN + 1, usize::MAX] {
        let error = refusal(&claim(len, |_, _| unreachable!()));
        assert!(matches!(error, Error::WitnessLimit { len: named, .. } if named == len));
    }
    assert_eq!(refusal(&claim(1, |_, _| ())), Error::NothingToProve);
    let constants = claim(1, |_, cs| cs.require_zero("", &cs.constant_bits(&[0])));
    assert_eq!(refusal(&constants), Error::NothingToProve);
    assert!(matches!(
        refusal(&equals(&[0], MAX_DEGREE + 1)),
        Error::DegreeLimit { degree: 17, .. }
    ));
    let squares = claim(1, |bits, cs| {
        cs.require_zero("", &(0..200).fold(bits.clone(), |power, _| &power * &power));
    });
    assert!(matches!(refusal(&squares), Error::DegreeLimit { degree: usize::MAX, .. }));
    let many = claim(MAX_WITNESS_LEN, |bits, cs| (0..33).for_each(|_| cs.require_zero("", bits)));
    assert!(matches!(refusal(&many), Error::ConstraintLimit { count, .. } if count == 33 << 19));
}

fn element_of_level_5() -> Element {
    Parameters::fast(Level::Five, Commitment::Bavc).field().decode(&[1; 17])
}

#[test]
#[should_panic = "from a larger field"]
fn a_constant_of_a_larger_field_is_not_cut_short() {
    let statement = claim(1, |_, cs| cs.require_zero("", &cs.constants([element_of_level_5()])));
    let _ = FAST.proof_len(&statement);
}

#[test]
#[should_panic = "from a larger field"]
fn a_weight_of_a_larger_field_is_not_cut_short() {
    let statement =
        claim(1, |bits, cs| cs.require_zero("", &bits.combine(&[element_of_level_5()])));
    let _ = FAST.proof_len(&statement);
}

#[test]
fn a_bad_witness_is_refused_with_its_constraint() {
    let statement = claim(2, |bits, cs| {
        cs.require_zero("low byte", &bits.slice(0..8));
        cs.require_zero("high byte", &bits.slice(8..16));
    });
    let prove = |witness: &[u8]| FAST.prove(&statement, witness, b"", &mut rng()).unwrap_err();
    assert!(matches!(prove(&[4, 1]), Error::Unsatisfied { name: "low byte", index: 2, .. }));
    let message = "the witness fails the constraint \"high byte\" at index 5";
    assert_eq!(prove(&[0, 0x60]).to_string(), message);
    assert!(matches!(prove(&[0; 3]), Error::WitnessLength { expected: 2, found: 3, .. }));
}

#[test]
fn the_verifier_refuses_a_wrong_witness_at_every_degree() {
    for (degree, parameters) in
        (1..=MAX_DEGREE).zip(presets(Parameters::fast).collect::<Vec<_>>().repeat(2))
    {
        let statement = equals(&[0, 0], degree);
        let (admitted, wrong) = (parameters.admit(&statement).unwrap(), 1_u16 << (degree - 1));
        let proof = parameters.prove_unchecked(&admitted, &wrong.to_le_bytes(), b"", b"").unwrap();
        assert_eq!(parameters.verify(&statement, b"", &proof), Err(Error::InvalidProof));
    }
}

/// Each of these holds for the zero witness with the very same tags as the first, or as its
/// neighbour, so that only the digest of the statement tells them apart.
#[test]
fn a_proof_holds_for_one_statement_only() {
    let unused = |constant: u8| {
        claim(1, move |bits, cs| {
            let zeros = cs.constant_bits(&[0]);
            cs.require_zero("", &(bits + cs.constant_bits(&[constant]) * zeros));
        })
    };
    let weighted = |weight: u8| {
        claim(1, move |bits, cs| {
            let nothing = cs.constant_bits(&[0]).combine(&[cs.field().decode(&[weight])]);
            cs.require_zero("", &(bits + nothing));
        })
    };
    let picked = |index: usize| {
        claim(1, move |bits, cs| {
            cs.require_zero("", &(bits + cs.constant_bits(&[0]).select([index; 8])));
        })
    };
    let in_halves = claim(1, |bits, cs| {
        cs.require_zero("", &bits.slice(0..4));
        cs.require_zero("", &bits.slice(4..8));
    });
    let whole = claim(1, |bits, cs| cs.require_zero("", bits));
    let statements: [&dyn Statement; 8] = [
        &whole,
        &in_halves,
        &unused(1),
        &unused(2),
        &weighted(1),
        &weighted(2),
        &picked(0),
        &picked(1),
    ];
    for (i, statement) in statements.iter().enumerate() {
        let proof = round_trip(FAST, *statement, &[0]);
        for (j, other) in statements.iter().enumerate() {
            assert_eq!(FAST.verify(*other, b"context", &proof).is_ok(), i == j, "{i} as {j}");
        }
    }
}

#[test]
fn a_proof_holds_for_one_context_and_one_encoding_only() {
    let statement = equals(b"w", 2);
    let proof = round_trip(FAST, &statement, b"w");
    for context in [&b""[..], b"contex", b"context\0", b"Context"] {
        assert_eq!(FAST.verify(&statement, context, &proof), Err(Error::InvalidProof));
    }
    let verify = |proof: &[u8]| FAST.verify(&statement, b"context", proof).unwrap_err();
    for at in (0..HEADER_LEN).chain((HEADER_LEN..proof.len()).rev().step_by(13)) {
        let mut changed = proof.clone();
        changed[at] ^= 1 << (at % 8);
        let expected = match at {
            0 => Error::UnknownVersion,
            1..HEADER_LEN => Error::OtherParameters,
            _ => Error::InvalidProof,
        };
        assert_eq!(verify(&changed), expected);
    }
    let longer = [&proof[..], &[0]].concat();
    for len in [0, 1, HEADER_LEN, proof.len() - 1, proof.len() + 1] {
        let Error::ProofLength { expected, found, .. } = verify(&longer[..len]) else { panic!() };
        assert_eq!((expected, found), (proof.len(), len));
    }
}

/// With one more node of padding and a new header, a proof is well formed for the next threshold.
#[test]
fn a_proof_holds_for_its_parameters_only() {
    let (statement, roomier) = (equals(b"w", 2), Parameters::bavc(Level::One, 16, 8, 113).unwrap());
    let proof = round_trip(FAST, &statement, b"w");
    assert_eq!(roomier.verify(&statement, b"context", &proof), Err(Error::OtherParameters));
    let (start, end) = proof[HEADER_LEN..].split_at(proof.len() - HEADER_LEN - 36);
    let moved = [&roomier.header()[..], start, &[0; 16], end].concat();
    assert_eq!(roomier.verify(&statement, b"context", &moved), Err(Error::InvalidProof));
}

/// The IV comes from the same hash as the trees' root, so it shows when trees repeat.
#[test]
fn coins_depend_on_every_input() {
    let iv = |parameters: Parameters, index: usize, witness: u8, context: &[u8], seed: u64| {
        let statement = claim(1, move |bits, cs| cs.require_zero("", &bits.select([index])));
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let proof = parameters.prove(&statement, &[witness], context, &mut rng).unwrap();
        proof[proof.len() - 20..][..16].to_vec()
    };
    let first = iv(FAST, 0, 0, b"", 0);
    assert_eq!(first, iv(FAST, 0, 0, b"", 0));
    assert_ne!(first, iv(Parameters::bavc(Level::One, 16, 8, 113).unwrap(), 0, 0, b"", 0));
    assert_ne!(first, iv(FAST, 1, 0, b"", 0));
    assert_ne!(first, iv(FAST, 0, 4, b"", 0));
    assert_ne!(first, iv(FAST, 0, 0, b"other", 0));
    assert_ne!(first, iv(FAST, 0, 0, b"", 1));
}

#[test]
fn a_failing_generator_gives_no_proof() {
    struct Broken;
    impl TryRng for Broken {
        type Error = core::fmt::Error;

        fn try_next_u32(&mut self) -> Result<u32, Self::Error> {
            Err(core::fmt::Error)
        }

        fn try_next_u64(&mut self) -> Result<u64, Self::Error> {
            Err(core::fmt::Error)
        }

        fn try_fill_bytes(&mut self, _: &mut [u8]) -> Result<(), Self::Error> {
            Err(core::fmt::Error)
        }
    }
    impl TryCryptoRng for Broken {}
    assert_eq!(FAST.prove(&equals(b"w", 2), b"w", b"", &mut Broken), Err(Error::Rng));
}

#[test]
fn the_aes_gadget_ties_key_and_blocks_together() {
    // FIPS 197, appendix C.1.
    let (key, plaintext) =
        (core::array::from_fn(|i| i as u8), core::array::from_fn(|i| 17 * i as u8));
    let mut encryption = [0; Aes128::WITNESS_LEN];
    let ciphertext = Aes128::encrypt(&key, &plaintext, &mut encryption);
    assert_eq!(hex::encode(ciphertext), "69c4e0d86a7b0430d8cdb78070b4c55a");

    let statement = claim(32 + Aes128::WITNESS_LEN, |bits, cs| {
        let (plaintext, ciphertext) = (bits.slice(0..128), bits.slice(128..256));
        Aes128::constrain(&bits.slice(256..bits.len()), &plaintext, &ciphertext, cs);
    });
    let witness = [&plaintext[..], &ciphertext, &encryption].concat();
    let prove =
        |level| round_trip(Parameters::fast(level, Commitment::HalfTree), &statement, &witness);
    assert_eq!(digest(LEVELS.map(prove).into()), "c0070bb5bf9a6117623ffb12298eaee2");
    let mut rng = rng();
    for at in 0..witness.len() {
        let mut wrong = witness.clone();
        wrong[at] ^= 1 << (rng.next_u32() % 8);
        assert!(mpcith_voleith::check(FAST.field(), &statement, &wrong).is_err(), "byte {at}");
    }
}
