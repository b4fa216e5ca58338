//! Rain against its designers' constants, and which witnesses the verifier accepts for it.

use alloc::{vec, vec::Vec};

use mpcith_field::bits::bit;
use mpcith_field::gf2::{Element, Field};
use serde_json::Value;

use super::Rain;
use super::constants::Constants;
use crate::families::faest::tests::{Claim, LEVELS, field, shared_file, step, unhex};

fn functions() -> impl Iterator<Item = Rain> {
    LEVELS.into_iter().flat_map(|lambda| [3, 4].map(|rounds| Rain { lambda, rounds }))
}

#[test]
fn the_generated_constants_are_the_designers() {
    let Some(file) = shared_file("rain-constants.jsonl") else { return };
    let instances: Vec<Value> = file.lines().map(|l| serde_json::from_str(l).unwrap()).collect();
    for rain @ Rain { lambda, rounds } in functions() {
        let instance = instances.iter().find(|i| i["bits"] == lambda && i["rounds"] == rounds);
        let list = |name: &str| instance.unwrap()[name].as_array().unwrap().iter();
        let (field, ours) = (field(lambda), Constants::get(field(lambda), rounds));
        let round_constants: Vec<_> =
            list("round_constants").map(|c| field.decode(&unhex(c))).collect();
        assert_eq!(ours.round_constants, round_constants);

        assert_eq!(ours.matrices.len(), list("matrices").len());
        for (columns, rows) in ours.matrices.iter().zip(list("matrices").map(unhex)) {
            let same = |n: usize| bit(columns, n) == bit(&rows, n % lambda * lambda + n / lambda);
            assert!((0..lambda * lambda).all(same), "{rain:?}");
        }

        assert_eq!(list("tests").len(), 5);
        for test in list("tests") {
            let claim = Claim::of(&rain, lambda, &unhex(&test["input"]), &unhex(&test["key"]));
            assert_eq!(claim.unwrap().output, unhex(&test["output"]));
        }
    }
}

fn no_bit_is_free(exhaustive: bool) {
    for rain in functions() {
        let claim = Claim::random(&rain, rain.lambda);
        assert_eq!(claim.free_bits(step(rain.lambda, exhaustive)), [0; 0], "{rain:?}");
        claim.assert_output_is_bound(if exhaustive { 1 } else { 37 });
    }
}

#[test]
fn each_wrong_bit_is_refused() {
    no_bit_is_free(false);
}

#[test]
#[ignore = "long"]
fn every_level_refuses_each_wrong_bit() {
    no_bit_is_free(true);
}

fn apply(field: Field, columns: &[u8], t: Element) -> Element {
    let terms = columns.chunks(field.size()).enumerate();
    let chosen = terms.filter(|&(j, _)| bit(field.encode(&t), j) == 1);
    chosen.fold(Element::ZERO, |sum, (_, column)| sum + field.decode(column))
}

/// The `t` that [`apply`] takes to `image`, by elimination on pairs of an image and its preimage.
fn preimage(field: Field, columns: &[u8], image: Element) -> Element {
    let mut basis: Vec<(usize, Element, Element)> = Vec::new();
    let reduce = |basis: &[(usize, Element, Element)], start: (Element, Element)| {
        basis.iter().fold(start, |(image, t), &(pivot, other_image, other_t)| {
            let is_set = bit(field.encode(&image), pivot) == 1;
            if is_set { (image + other_image, t + other_t) } else { (image, t) }
        })
    };
    for (j, column) in columns.chunks(field.size()).enumerate() {
        let mut unit = vec![0; field.size()];
        unit[j / 8] = 1 << (j % 8);
        let (image, t) = reduce(&basis, (field.decode(column), field.decode(&unit)));
        basis.push(((0..).find(|&i| bit(field.encode(&image), i) == 1).unwrap(), image, t));
    }
    reduce(&basis, (image, Element::ZERO)).1
}

/// For each round, the input is solved backwards from that round's inverter getting `s`. The
/// witness follows the function, with zero as the inverse of zero.
#[test]
fn a_zero_input_to_any_inverter_is_refused_in_the_key_and_in_the_proof() {
    for rain @ Rain { lambda, rounds } in functions() {
        let (field, Constants { round_constants, matrices }) =
            (field(lambda), Constants::get(field(lambda), rounds));
        let key = field.decode(b"any key");
        for (round, s) in (0..rounds).flat_map(|round| [(round, Element::ZERO), (round, key)]) {
            let back = |state, i: usize| {
                field.invert(preimage(field, &matrices[i], state)) + key + round_constants[i]
            };
            let input = (0..round).rev().fold(s + key + round_constants[round], back);

            let (mut words, mut state) = (vec![key], input);
            for (i, &constant) in round_constants.iter().enumerate() {
                words.push(field.invert(state + key + constant));
                state =
                    matrices.get(i).map_or(state, |columns| apply(field, columns, words[i + 1]));
            }
            assert_eq!(words[round + 1], field.invert(s));
            let output = field.encode_all([words.pop().unwrap() + key]);
            let (input, witness) = (field.encode_all([input]), field.encode_all(words));

            let valid = s != Element::ZERO;
            assert_eq!(Claim::of(&rain, lambda, &input, field.encode(&key)).is_some(), valid);
            let claim = Claim { function: &rain, lambda, input, output, witness };
            assert_eq!(claim.is_accepted(), valid, "{rain:?}, round {round}");
        }
    }
}
