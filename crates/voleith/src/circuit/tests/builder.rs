use alloc::vec;

use mpcith_field::bits::array;
use mpcith_field::gf2::Element;

use super::*;
use crate::circuit::{Bit, MAX_WITNESS_LEN, Scalar, ValueKind, Word};

/// Every operator of words, on a secret `x`, a secret `y` and a public `z`.
macro_rules! mix {
    ($x:expr, $y:expr, $z:expr, $add:expr, $sub:expr) => {{
        let (x, y, z) = ($x, $y, $z);
        let sum = $add($add(x, y).rotate_left(5), z & !y);
        $sub(sum | (x >> 3), (y << 9) ^ (x & y & sum).rotate_right(2)).swap_bytes()
    }};
}

fn mixer(field: Field, degree: usize) -> Circuit {
    let builder = Builder::new(field);
    builder.allow_degree(degree);
    let [x, y] = [0; 2].map(|_| Word::<32>::from_bits(&builder.secret(32).unwrap()));
    let z = Word::from_bits(&builder.public_bytes(4).unwrap());
    builder.output(&mix!(x, y, z, core::ops::Add::add, core::ops::Sub::sub));
    builder.finish().unwrap()
}

#[test]
fn words_compute_as_integers_do_at_every_degree_and_level() {
    for (size, degree) in
        (2..=16).map(|degree| (16, degree)).chain([(24, 2), (24, 5), (32, 2), (32, 16)])
    {
        let circuit = mixer(Field::new(Backend::detect(), size), degree);
        assert!((2..=degree).contains(&circuit.degree()));
        let values = random(degree, 12);
        let [x, y, z] = [0, 4, 8].map(|at| u32::from_le_bytes(*array(&values, at)));
        let expected = mix!(x, y, z, u32::wrapping_add, u32::wrapping_sub).to_le_bytes();
        assert_eq!(proved(&circuit, &[&values[8..]], &[&values[..4], &values[4..8]]), [expected]);
    }
}

#[test]
fn the_builder_commits_only_where_the_degree_demands_it() {
    for (degree, commitments) in [(2, 14), (4, 4), (6, 2), (16, 0)] {
        let builder = builder();
        builder.allow_degree(degree);
        builder
            .output(&builder.secret(16).unwrap().into_iter().reduce(|all, bit| all & bit).unwrap());
        let circuit = builder.finish().unwrap();
        assert_eq!((circuit.witness_bits(), circuit.degree()), (16 + commitments, degree));
        assert_eq!(proved(&circuit, &[], &[&[0xff; 2]]), [[1]]);
        assert_flips_are_refused(&circuit, &[], &[&[0xff; 2]], 1000);
    }
}

#[test]
fn each_bit_that_the_builder_commits_to_is_constrained() {
    for degree in [2, 5] {
        let builder = builder();
        builder.allow_degree(degree);
        let [x, y] = [0; 2].map(|_| Word::<8>::from_bits(&builder.secret(8).unwrap()));
        // The first two outputs leave no other choice of secrets.
        builder.output(&[x ^ y, !x, (x + y) & (x - y) & (x | y).rotate_left(1)]);
        assert_flips_are_refused(&builder.finish().unwrap(), &[], &[&[0x9c], &[0x57]], 1000);
    }
}

#[test]
fn scalars_compute_as_elements_do() {
    for (size, degree) in [(16, 2), (16, 3), (16, 4), (24, 2), (32, 4)] {
        let field = Field::new(Backend::detect(), size);
        let (builder, values) = (Builder::new(field), [0, 1, 2].map(|seed| random(seed, size)));
        let [a, b, c] = values.each_ref().map(|value| field.decode(value));
        builder.allow_degree(degree);
        let x = Scalar::from_bits(&builder.secret_bytes(size).unwrap());
        let y = Scalar::from_bits(&builder.public_bytes(size).unwrap());
        builder.output(&((x * x + y) * x * (x + builder.scalar(c))));
        let circuit = builder.finish().unwrap();
        assert_eq!(circuit.witness_bits(), 8 * size * (5 - degree));

        let expected = field.mul(field.mul(field.mul(a, a) + b, a), a + c);
        assert_eq!(proved(&circuit, &[&values[1]], &[&values[0]]), [field.encode(&expected)]);
        if size == 16 {
            assert_flips_are_refused(&circuit, &[&values[1]], &[&values[0]], 20);
            let lie = |evaluation: &mut Evaluation| evaluation.outputs[15] ^= 0x80;
            assert_eq!(verdict(&system(), &circuit, &[&values[1]], &[&values[0]], lie), INVALID);
        }
    }
}

#[test]
fn a_false_output_is_refused_whatever_wire_it_is() {
    let builder = builder();
    let (secret, public) = (builder.secret(3).unwrap(), builder.public(1).unwrap()[0]);
    let product = secret[1] & secret[2];
    let wires =
        [secret[0], secret[0], public, builder.bit(true), !secret[1], product, product.commit()];
    builder.output(&wires);
    let circuit = builder.finish().unwrap();
    assert_eq!(proved(&circuit, &[&[1]], &[&[0b110]]), [[0b110_1100]]);
    for bit in 0..7 {
        let lie = |evaluation: &mut Evaluation| evaluation.outputs[0] ^= 1 << bit;
        assert_eq!(
            verdict(&system(), &circuit, &[&[1]], &[&[0b110]], lie),
            INVALID,
            "output {bit}"
        );
    }
}

#[test]
fn a_requirement_binds_the_prover_and_the_verifier() {
    let builder = builder();
    let (secret, public) = (builder.secret(2).unwrap(), builder.public(1).unwrap());
    builder.require_zero("not both", &(secret[0] & secret[1]));
    builder.require_zero("public", &public);
    let circuit = builder.finish().unwrap();
    assert_eq!(circuit.witness_bits(), 2);
    assert!(proved(&circuit, &[&[0]], &[&[1]]).is_empty());

    let (system, rng) = (system(), &mut getrandom::SysRng);
    for (public, secret, name) in [(0, 3, "not both"), (1, 3, "not both"), (1, 2, "public")] {
        let (public, secret): (&[&[u8]], &[&[u8]]) = (&[&[public]], &[&[secret]]);
        assert_eq!(
            circuit.prove(&system, public, secret, b"", rng),
            Err(Error::Unsatisfied { name })
        );
        let forged = circuit.prove_unchecked(&system, public, secret, b"", rng).unwrap();
        assert_eq!(circuit.verify(&system, public, &[], b"", &forged.proof), INVALID);
    }
}

#[test]
fn a_proof_is_bound_to_all_that_is_public() {
    // No constraint reads the public input, and the twins differ only in what no constraint sees.
    let circuit = |public_bits, constant| {
        let builder = builder();
        let (secret, _) = (builder.secret(1).unwrap(), builder.public(public_bits).unwrap());
        let zero = Scalar::from(builder.public(1).unwrap()[0]);
        builder.require_zero("zero", &(zero * builder.scalar(field().decode(&[constant]))));
        builder.output(&secret);
        builder.finish().unwrap()
    };
    let (ours, system) = (circuit(8, 5), system());
    assert_eq!(ours.witness_bits(), 0);
    let proof =
        ours.prove(&system, &[&[7], &[0]], &[&[1]], b"here", &mut getrandom::SysRng).unwrap().proof;
    let verify = |circuit: &Circuit, public, output, context: &[u8]| {
        circuit.verify(&system, &[&[public], &[0]], &[&[output]], context, &proof)
    };
    assert_eq!(verify(&ours, 7, 1, b"here"), Ok(()));
    assert_eq!(verify(&ours, 6, 1, b"here"), INVALID);
    assert_eq!(verify(&ours, 7, 0, b"here"), INVALID);
    assert_eq!(verify(&ours, 7, 1, b"there"), INVALID);
    assert_eq!(verify(&circuit(7, 5), 7, 1, b"here"), INVALID);
    assert_eq!(verify(&circuit(8, 6), 7, 1, b"here"), INVALID);
}

#[test]
fn a_value_has_one_encoding() {
    let builder = builder();
    let (secret, public) = (builder.secret(9).unwrap(), builder.public(3).unwrap());
    builder.output(&(secret[8] & public[2]));
    let (circuit, system) = (builder.finish().unwrap(), system());
    let width = |kind, bits| Error::ValueWidth { kind, index: 0, bits };
    for secret in [&[0][..], &[0, 2], &[0, 0, 0]] {
        assert_eq!(circuit.evaluate(&[&[0]], &[secret]), Err(width(ValueKind::Secret, 9)));
    }
    let verify =
        |public: &[&[u8]], outputs: &[&[u8]]| circuit.verify(&system, public, outputs, b"", &[]);
    assert_eq!(verify(&[&[8]], &[&[0]]), Err(width(ValueKind::Public, 3)));
    assert_eq!(verify(&[&[0]], &[&[2]]), Err(width(ValueKind::Output, 1)));
    let count = Error::ValueCount { kind: ValueKind::Output, expected: 1, found: 0 };
    assert_eq!(verify(&[&[0]], &[]), Err(count));
    assert_eq!(circuit.proof_len(&system_of(24)), Err(Error::OtherField));
}

#[test]
fn a_wire_of_another_builder_spoils_both() {
    let mistakes: [for<'b> fn(&'b Builder, Bit<'b>, Bit<'b>); 4] = [
        |_, own, other| _ = own ^ other,
        |_, own, other| _ = Scalar::from(other) * own.into(),
        |builder, _, other| builder.output(&other),
        |builder, _, other| builder.require_zero("other", &other),
    ];
    for mistake in mistakes {
        let (ours, theirs) = (builder(), builder());
        mistake(&ours, ours.secret(1).unwrap()[0], theirs.secret(99).unwrap()[98]);
        assert_eq!(
            [ours, theirs].map(|builder| builder.finish().err()),
            [Some(Error::ForeignWire); 2]
        );
    }
}

#[test]
fn limits_are_kept() {
    let spoilt = |mistake: fn(&Builder)| {
        let builder = builder();
        mistake(&builder);
        builder.finish().err()
    };
    assert_eq!(spoilt(|b| _ = b.secret_bytes(MAX_WITNESS_LEN + 1)), Some(Error::WitnessLimit));
    assert_eq!(spoilt(|b| _ = b.secret_bytes(usize::MAX)), Some(Error::WitnessLimit));
    assert_eq!(spoilt(|b| _ = b.public(usize::MAX)), Some(Error::WireLimit));
    assert_eq!(spoilt(|b| b.allow_degree(17)), Some(Error::DegreeLimit));
    assert_eq!(spoilt(|b| _ = b.scalar(Element::ONE)), None);
    let wide = |b: &Builder| _ = b.scalar(Field::new(Backend::detect(), 24).decode(&[1; 24]));
    assert_eq!(spoilt(wide), Some(Error::OtherField));
}

/// Its witness spans three slices of the VOLE, and its wires take no more slots for that.
#[test]
fn a_long_circuit_keeps_few_wires() {
    const LEN: usize = 2 * 8192 + 100;
    let builder = builder();
    let bits = builder.secret(8 * LEN).unwrap();
    builder.output(&bits.chunks(2).fold(builder.bit(false), |sum, pair| sum ^ (pair[0] & pair[1])));
    let (circuit, secret) = (builder.finish().unwrap(), random(0, LEN));
    assert!(circuit.witness.slots < 20 && circuit.constraints.slots < 20);
    let ones: u32 = secret.iter().map(|byte| (byte & byte >> 1 & 0x55).count_ones()).sum();
    assert_eq!(proved(&circuit, &[], &[&secret]), [vec![ones as u8 & 1]]);
}

/// Where the builder commits, and what it hashes, are part of the format.
#[test]
fn proofs_keep_their_bytes() {
    for backend in Backend::code_paths() {
        let mut hash = SingleHash::new(Mode::SHAKE128);
        for (size, degree) in [(16, 2), (16, 5), (24, 3)] {
            let (circuit, system) = (mixer(Field::new(backend, size), degree), system_of(size));
            let (public, evaluation) = circuit.run(&[b"zzzz"], &[b"xxxx", b"yyyy"]).unwrap();
            let system = system.with_backend(backend);
            hash.absorb(
                &circuit.prove_evaluation(&system, &public, &evaluation, b"", b"").unwrap().proof,
            );
        }
        assert_eq!(
            u128::from_be_bytes(*array(&hash.to_vec(16), 0)),
            0xf19ebcd1b7a80b59aab37ca4165d5346
        );
    }
}
