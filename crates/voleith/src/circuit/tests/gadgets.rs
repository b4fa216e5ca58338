use ::aes::cipher::{BlockCipherEncrypt, KeyInit};
use alloc::{vec, vec::Vec};
use mpcith_field::bits::array;
use sha2::Digest;
use shake::{ExtendableOutput, Update, XofReader};

use super::*;
use crate::circuit::Byte;
use crate::circuit::gadgets::{self, Aes};
use crate::circuit::tape::{Op, Step};

type Gadget = for<'b> fn(&'b Builder, &[Byte<'b>]) -> Vec<Byte<'b>>;

const SHA256: Gadget = |builder, message| gadgets::sha256(builder, message).unwrap().into();
const SHA3_256: Gadget = |builder, message| gadgets::sha3_256(builder, message).unwrap().into();

/// The hash of a public prefix and a secret rest.
fn hash_circuit(gadget: Gadget, public: usize, secret: usize) -> Circuit {
    let builder = builder();
    let message = [builder.public_bytes(public).unwrap(), builder.secret_bytes(secret).unwrap()];
    builder.output(&gadget(&builder, &message.concat()));
    builder.finish().unwrap()
}

fn assert_hashes(gadget: Gadget, reference: impl Fn(&[u8]) -> Vec<u8>, lengths: &[(usize, usize)]) {
    for &(public, secret) in lengths {
        let (circuit, message) =
            (hash_circuit(gadget, public, secret), random(secret, public + secret));
        let outputs = proved(&circuit, &[&message[..public]], &[&message[public..]]);
        assert_eq!(outputs, [reference(&message)], "{public} + {secret} bytes");
        assert_eq!(circuit.witness_bits() == 0, secret == 0);
    }
}

fn aes_circuit(size: usize, key_len: usize, degree: usize) -> Circuit {
    let builder = Builder::new(Field::new(Backend::detect(), size));
    builder.allow_degree(degree);
    let aes = Aes::new(&builder, &builder.secret_bytes(key_len).unwrap());
    builder.output(&aes.encrypt(&builder.public_bytes(16).unwrap()));
    builder.finish().unwrap()
}

fn encrypt(key: &[u8], block: &[u8]) -> Vec<u8> {
    let mut block = (*array::<16>(block, 0)).into();
    match key.len() {
        16 => ::aes::Aes128::new_from_slice(key).unwrap().encrypt_block(&mut block),
        _ => ::aes::Aes256::new_from_slice(key).unwrap().encrypt_block(&mut block),
    }
    block.to_vec()
}

/// A prover that inverts one hint, and computes all else from it, outputs included. A flipped bit is
/// caught by whatever reads it, but this only by the hint's own constraint.
fn assert_lies_are_refused(
    mut circuit: Circuit,
    public: &[&[u8]],
    secret: &[&[u8]],
    sample: usize,
) {
    let (system, honest) = (system(), circuit.witness.steps.clone());
    let hints: Vec<_> = (0..honest.len()).filter(|&i| honest[i].op == Op::Extract).collect();
    let one = circuit.witness.slots as u32;
    circuit.witness.slots += 1;
    for hint in sampled(hints.len(), sample) {
        let (at, step) = (hints[hint] + 1, honest[hints[hint]]);
        let lie = [
            Step { op: Op::Constant, to: one, b: 1, ..step },
            Step { op: Op::Add, a: step.to, b: one, ..step },
        ];
        circuit.witness.steps = [&honest[..at], &lie, &honest[at..]].concat();
        assert_eq!(verdict(&system, &circuit, public, secret, |_| ()), INVALID, "hint {hint}");
    }
}

#[test]
fn sha256_is_that_of_rustcrypto() {
    let lengths = [(0, 0), (3, 0), (0, 1), (0, 55), (0, 56), (0, 64), (70, 9), (0, 120)];
    assert_hashes(SHA256, |message| sha2::Sha256::digest(message).to_vec(), &lengths);

    // The most carries, and the fewest.
    let circuit = hash_circuit(SHA256, 0, 55);
    for message in [[0xff; 55], [0; 55]] {
        assert_eq!(proved(&circuit, &[&[]], &[&message]), [sha2::Sha256::digest(message).to_vec()]);
    }
}

#[test]
fn sha3_is_that_of_rustcrypto() {
    let lengths = [(0, 0), (0, 1), (0, 135), (0, 136), (140, 5)];
    assert_hashes(SHA3_256, |m| sha3::Sha3_256::digest(m).to_vec(), &lengths);
    assert_hashes(
        |b, m| gadgets::sha3_224(b, m).unwrap().into(),
        |m| sha3::Sha3_224::digest(m).to_vec(),
        &[(0, 143)],
    );
    assert_hashes(
        |b, m| gadgets::sha3_384(b, m).unwrap().into(),
        |m| sha3::Sha3_384::digest(m).to_vec(),
        &[(0, 103)],
    );
    assert_hashes(
        |b, m| gadgets::sha3_512(b, m).unwrap().into(),
        |m| sha3::Sha3_512::digest(m).to_vec(),
        &[(0, 73)],
    );
}

#[test]
fn shake_is_that_of_rustcrypto() {
    fn squeeze<H: Default + Update + ExtendableOutput>(message: &[u8], len: usize) -> Vec<u8> {
        let mut output = vec![0; len];
        H::default().chain(message).finalize_xof().read(&mut output);
        output
    }
    assert_hashes(
        |b, m| gadgets::shake128(b, m, 168).unwrap(),
        |m| squeeze::<shake::Shake128>(m, 168),
        &[(0, 167)],
    );
    assert_hashes(
        |b, m| gadgets::shake256(b, m, 137).unwrap(),
        |m| squeeze::<shake::Shake256>(m, 137),
        &[(1, 7)],
    );
}

#[test]
fn aes_is_that_of_rustcrypto() {
    for (size, key_len, degree) in
        [(16, 16, 3), (16, 16, 7), (16, 32, 3), (16, 32, 7), (24, 16, 3), (32, 32, 7)]
    {
        let circuit = aes_circuit(size, key_len, degree);
        assert_eq!(circuit.degree(), degree);
        // With zeros, the first S-boxes all invert zero.
        for (key, block) in [(random(1, key_len), random(2, 16)), (vec![0; key_len], vec![0; 16])] {
            assert_eq!(proved(&circuit, &[&block], &[&key]), [encrypt(&key, &block)]);
        }
    }
}

#[test]
fn a_required_ciphertext_must_be_right() {
    for degree in [3, 7] {
        let builder = builder();
        builder.allow_degree(degree);
        let [key, block, ciphertext] = [0; 3].map(|_| builder.secret_bytes(16).unwrap());
        Aes::new(&builder, &key).require_encrypts("aes", &block, &ciphertext);
        let (circuit, key, block) = (builder.finish().unwrap(), random(1, 16), random(2, 16));
        assert!(proved(&circuit, &[], &[&key, &block, &encrypt(&key, &block)]).is_empty());
        for byte in 0..16 {
            let mut wrong = encrypt(&key, &block);
            wrong[byte] ^= 1;
            assert_eq!(
                circuit.evaluate(&[], &[&key, &block, &wrong]),
                Err(Error::Unsatisfied { name: "aes" })
            );
            assert_eq!(verdict(&system(), &circuit, &[], &[&key, &block, &wrong], |_| ()), INVALID);
        }
    }
}

#[test]
fn gadgets_take_computed_inputs_and_each_other() {
    let builder = builder();
    let [a, b] = [0; 2].map(|_| builder.secret_bytes(16).unwrap());
    let key: Vec<_> = a.iter().zip(&b).map(|(&a, &b)| a + b).collect();
    let hash = SHA256(&builder, &SHA3_256(&builder, &key));
    builder.output(&Aes::new(&builder, &hash).encrypt(&key));

    let (a, b) = (random(1, 16), random(2, 16));
    let key: Vec<_> = a.iter().zip(&b).map(|(a, b)| a.wrapping_add(*b)).collect();
    let expected = encrypt(&sha2::Sha256::digest(sha3::Sha3_256::digest(&key)), &key);
    assert_eq!(proved(&builder.finish().unwrap(), &[], &[&a, &b]), [expected]);
}

#[test]
fn every_bit_of_aes_is_constrained() {
    for (key_len, degree) in [(16, 3), (16, 7), (32, 3), (32, 7)] {
        for key in [random(1, key_len), vec![0; key_len]] {
            let circuit = aes_circuit(16, key_len, degree);
            assert_flips_are_refused(&circuit, &[&[0; 16]], &[&key], 20);
            assert_lies_are_refused(circuit, &[&[0; 16]], &[&key], 20);
        }
    }
}

#[test]
fn every_bit_of_sha256_is_constrained() {
    let (circuit, message) = (hash_circuit(SHA256, 0, 55), random(0, 55));
    assert_flips_are_refused(&circuit, &[&[]], &[&message], 30);
    assert_lies_are_refused(circuit, &[&[]], &[&message], 40);
}

#[test]
fn every_bit_of_sha3_is_constrained() {
    let (circuit, message) = (hash_circuit(SHA3_256, 0, 32), random(0, 32));
    assert_flips_are_refused(&circuit, &[&[]], &[&message], 20);
    assert_lies_are_refused(circuit, &[&[]], &[&message], 20);
}

#[test]
fn a_hash_past_the_limit_is_refused_before_its_wires_are_made() {
    let builder = builder();
    let message = vec![builder.secret_bytes(1).unwrap()[0]; 1 << 20];
    assert_eq!(gadgets::sha256(&builder, &message).err(), Some(Error::WitnessLimit));
    let builder = super::builder();
    let message = builder.secret_bytes(1).unwrap();
    assert_eq!(gadgets::shake128(&builder, &message, usize::MAX).err(), Some(Error::WitnessLimit));
    assert!(builder.graph.borrow().nodes.len() < 20);
}

/// The gadgets' constraints are part of the format.
#[test]
fn gadgets_keep_their_sizes_and_digests() {
    let circuits = [
        aes_circuit(16, 16, 3),
        aes_circuit(16, 16, 7),
        aes_circuit(16, 32, 3),
        hash_circuit(SHA256, 0, 55),
        hash_circuit(SHA3_256, 0, 32),
    ];
    let found = circuits.map(|c| {
        (c.witness_bits(), c.degree(), proof_lens(&c), u32::from_be_bytes(*array(c.digest(), 0)))
    });
    let expected = [
        (1280, 3, [4347, 5701], 2401075453),
        (960, 7, [4611, 6085], 3906573771),
        (1888, 3, [5183, 6917], 3037618284),
        (8975, 12, [16513, 23397], 2962944286),
        (6400, 16, [13675, 19269], 1893434897),
    ];
    assert_eq!(found, expected);
}
