//! Which witnesses the verifier accepts for AES, in each version.

use alloc::{vec, vec::Vec};

use mpcith_field::Backend;
use mpcith_field::gf2::Element;
use mpcith_symmetric::rijndael::Schedules;
use mpcith_voleith::{Statement, Unsatisfied, check};

use super::*;
use crate::families::faest::tests::{Claim, LEVELS, field, step};

/// Both modes at each level.
fn functions(version: Version) -> impl Iterator<Item = Aes> {
    LEVELS.into_iter().flat_map(move |l| [Aes::plain(version, l), Aes::even_mansour(version, l)])
}

/// An encryption, with the inputs of its S-boxes in the key schedule and in each round.
struct Trace {
    schedule_inputs: Vec<u8>,
    round_inputs: Vec<Vec<u8>>,
    /// What FAEST v1's witness would be if it allowed every key.
    v1_witness: Vec<u8>,
    output: Vec<u8>,
}

impl Trace {
    /// The key schedule is read by FIPS 197's rule, not by [`Aes::boxed_words`].
    fn new(aes: &Aes, input: &[u8], key: &[u8]) -> Self {
        let (cipher_key, mut output) =
            if aes.even_mansour { (input, key.to_vec()) } else { (key, aes.plaintext(input)) };
        let schedule = Schedules::new(Backend::detect(), cipher_key, key.len(), aes.block_len());
        let (cipher, nk) = (schedule.cipher(0), key.len() / 4);
        let (mut schedule_inputs, mut round_inputs, mut v1_witness) =
            (vec![], vec![], key.to_vec());
        let words: Vec<_> = cipher.round_keys().chunks(4).take(4 * (nk + 7)).collect();
        for i in (nk..words.len()).filter(|i| i % nk == 0 || nk > 6 && i % nk == 4) {
            if !aes.even_mansour {
                schedule_inputs.extend(words[i - 1]);
                v1_witness.extend(words[i]);
            }
        }
        for block in output.chunks_mut(aes.block_len()) {
            cipher.encrypt_traced(block, |round, boxed, shifted| {
                round_inputs.push(boxed.to_vec());
                if round + 1 < aes.rounds() {
                    v1_witness.extend(shifted);
                }
            });
        }
        if aes.even_mansour {
            mpcith_field::bits::xor_into(&mut output, key);
        }
        Self { schedule_inputs, round_inputs, v1_witness, output }
    }

    /// The zero inputs in the key schedule, in the even rounds and in the odd ones, counted from 0.
    fn zeros(&self) -> [usize; 3] {
        let zeros = |bytes: &[u8]| bytes.iter().filter(|&&byte| byte == 0).count();
        let rounds =
            |first| self.round_inputs.iter().skip(first).step_by(2).map(|r| zeros(r)).sum();
        [zeros(&self.schedule_inputs), rounds(0), rounds(1)]
    }
}

/// For each kind of S-box that `aes` has, a key whose only zero input is of that kind.
fn keys_with_one_zero(aes: &Aes) -> impl Iterator<Item = (Vec<u8>, Vec<u8>, Trace)> {
    let kinds = [[1, 0, 0], [0, 1, 0], [0, 0, 1]].into_iter().skip(usize::from(aes.even_mansour));
    kinds.map(|zeros| with_zeros(aes, zeros))
}

fn with_zeros(aes: &Aes, zeros: [usize; 3]) -> (Vec<u8>, Vec<u8>, Trace) {
    let traced = |(input, key): (Vec<_>, Vec<_>)| (Trace::new(aes, &input, &key), input, key);
    let (trace, input, key) =
        Claim::candidates(aes).map(traced).find(|(trace, ..)| trace.zeros() == zeros).unwrap();
    (input, key, trace)
}

fn no_bit_is_free(version: Version, exhaustive: bool) {
    // Degree 7 with every key is used for AES-128 alone.
    for aes in functions(version).take(if version == Version::D7 { 1 } else { 6 }) {
        let ((input, key, _), lambda) = (with_zeros(&aes, [0; 3]), 8 * aes.key_len);
        let claim = Claim::of(&aes, lambda, &input, &key).unwrap();
        assert_eq!(claim.free_bits(step(lambda, exhaustive)), [0; 0], "{aes:?}");
        claim.assert_output_is_bound(if exhaustive { 1 } else { 37 });
    }
}

#[test]
fn v1_refuses_each_wrong_bit() {
    no_bit_is_free(Version::V1, false);
}

#[test]
fn v2_refuses_each_wrong_bit() {
    no_bit_is_free(Version::V2, false);
}

#[test]
fn v3_refuses_each_wrong_bit() {
    no_bit_is_free(Version::V3, false);
}

#[test]
fn d7_refuses_each_wrong_bit() {
    no_bit_is_free(Version::D7, false);
}

#[test]
#[ignore = "long"]
fn every_level_refuses_each_wrong_bit() {
    for version in [Version::V1, Version::V2, Version::V3, Version::D7] {
        no_bit_is_free(version, true);
    }
}

/// FAEST v2 multiplies the norm by the input, so the norm of zero may be anything.
#[test]
fn a_zero_input_frees_its_norm_in_v2_and_nothing_else() {
    let aes = Aes::even_mansour(Version::V2, 128);
    let (input, key, trace) = with_zeros(&aes, [0, 1, 0]);
    let place =
        |(round, bytes): (usize, &Vec<u8>)| Some((round, bytes.iter().position(|&b| b == 0)?));
    let (round, byte) = trace.round_inputs.iter().enumerate().find_map(place).unwrap();
    let norm = 8 * aes.stage_start(0, round / 2) + 4 * byte;
    let claim = Claim::of(&aes, 128, &input, &key).unwrap();
    assert_eq!(claim.free_bits(1), Vec::from_iter(norm..norm + 4));
}

#[test]
fn v1_refuses_a_zero_input_in_the_key_and_in_the_proof() {
    for aes in functions(Version::V1) {
        let lambda = 8 * aes.key_len;
        let claim = |input, Trace { output, v1_witness: witness, .. }| Claim {
            function: &aes,
            lambda,
            input,
            output,
            witness,
        };
        let (input, _, trace) = with_zeros(&aes, [0; 3]);
        assert!(claim(input, trace).is_accepted());
        for (input, key, trace) in keys_with_one_zero(&aes) {
            assert!(Claim::of(&aes, lambda, &input, &key).is_none(), "{aes:?}");
            assert!(!claim(input, trace).is_accepted(), "{aes:?}");
        }
    }
}

/// AES-256 has S-boxes in the middle of each eight words too, which are easy to misplace.
#[test]
fn v1_takes_exactly_the_keys_without_a_zero_input() {
    for aes in functions(Version::V1) {
        let (lambda, mut valid, mut only_in_the_schedule) = (8 * aes.key_len, 0, 0);
        for (input, key) in Claim::candidates(&aes).take(3000) {
            let (zeros, claim) =
                (Trace::new(&aes, &input, &key).zeros(), Claim::of(&aes, lambda, &input, &key));
            assert_eq!(claim.is_some(), zeros == [0; 3], "{aes:?}");
            if let Some(claim) = claim {
                assert_eq!(check(field(lambda), &claim, &claim.witness), Ok(()));
                valid += 1;
            }
            only_in_the_schedule += usize::from(matches!(zeros, [n, 0, 0] if n > 0));
        }
        assert!(valid > 300 && (aes.even_mansour || only_in_the_schedule > 50), "{aes:?}");
    }
}

#[test]
fn later_versions_prove_keys_with_zero_inputs() {
    for aes in [Version::V2, Version::V3, Version::D7].into_iter().flat_map(functions) {
        // The zero key has many at once.
        let zero = (vec![0; aes.dimensions().input], vec![0; aes.key_len]);
        for (input, key) in keys_with_one_zero(&aes).map(|(i, k, _)| (i, k)).chain([zero]) {
            let claim = Claim::of(&aes, 8 * aes.key_len, &input, &key).unwrap();
            assert_eq!(claim.output, Trace::new(&aes, &input, &key).output);
            assert!(claim.is_accepted(), "{aes:?}");
        }
    }
}

/// The same through the keys of the registered sets, with their own transcripts.
#[test]
fn the_zero_key_signs_in_the_later_versions_and_does_not_load_in_the_first() {
    use signature::{Keypair, Signer, Verifier};
    for scheme in crate::Scheme::all().filter(|scheme| scheme.name().ends_with('f')) {
        let key = scheme.signing_key_from_bytes(&vec![0; scheme.secret_key_len()]);
        match scheme.family() {
            "faest-v1" | "faester" | "faest-ht" => assert!(key.is_err(), "{scheme}"),
            "faest-v2" | "faest-v3" | "faest-d7" => {
                let key = key.unwrap();
                assert!(key.verifying_key().verify(b"", &key.sign(b"")).is_ok(), "{scheme}");
            }
            _ => {}
        }
    }
}

#[test]
fn only_v2_and_v3_refuse_a_key_with_both_low_bits_set() {
    for aes in [Version::V2, Version::V3, Version::D7].into_iter().flat_map(functions) {
        let (input, mut key) = Claim::candidates(&aes).next().unwrap();
        key[0] |= 3;
        let (lambda, mut output) = (8 * aes.key_len, vec![0; aes.dimensions().output]);
        let allowed = aes.version == Version::D7;
        assert_eq!(Claim::of(&aes, lambda, &input, &key).is_some(), allowed);
        let witness =
            aes.extend_witness(Backend::detect(), &input, &key, &mut output).unwrap().to_vec();
        let claim = Claim { function: &aes, lambda, input, output, witness };
        assert_eq!(claim.is_accepted(), allowed, "{aes:?}");
    }
}

/// FAEST v3's VOLE check does not show that the witness is made of bits, so its statement does.
/// Adding a constant to one commitment stands for a prover that got any element past that check.
#[test]
fn v3_refuses_a_value_that_is_no_bit() {
    struct Shifted<'a>(&'a Claim<'a>, usize);
    impl Statement for Shifted<'_> {
        fn witness_len(&self) -> usize {
            self.0.witness_len()
        }

        fn constrain(&self, witness: &Values, cs: &mut Constraints) {
            let mut offsets = vec![Element::ZERO; witness.len()];
            offsets[self.1] = cs.field().decode(&[2]);
            self.0.constrain(&(witness + cs.constants(offsets)), cs);
        }
    }
    for aes in functions(Version::V3) {
        let claim = Claim::random(&aes, 8 * aes.key_len);
        for index in [0, 77, 8 * claim.witness.len() - 1] {
            let failure = check(field(claim.lambda), &Shifted(&claim, index), &claim.witness);
            assert_eq!(failure, Err(Unsatisfied { name: "witness bit", index }));
            assert!(!claim.accepts_proof(&Shifted(&claim, index), &claim.witness));
        }
    }
}
