//! Bristol files, and proofs of a fixed circuit. The first byte says which, and which inputs are secret.
#![cfg_attr(fuzzing, no_main)]

use std::sync::LazyLock;

use mpcith::circuit::{Bristol, Circuit, ProofSystem, Proved};
use mpcith::proof::{Level, Parameters};
use mpcith_fuzz::{MESSAGE, rng};

const FASHION: &str = "6 11\n2 2 2\n2 1 2\n\n4 2 0 1 2 3 4 5 MAND\n1 1 1 6 EQ\n2 1 4 6 7 XOR
2 1 7 5 8 AND\n1 1 8 9 INV\n1 1 0 10 EQW\n";
const OLD: &str = "2 5\n2 1 1\n\n2 1 0 1 3 AND\n2 1 3 2 4 AND\n";
/// The first byte of an input that is a proof.
const PROOF: u8 = 0;

/// Small trees, for many runs a second.
static SYSTEM: LazyLock<ProofSystem> =
    LazyLock::new(|| Parameters::ggm(Level::One, 32, 0).unwrap().system().unwrap());

static FIXED: LazyLock<(Circuit, Proved)> = LazyLock::new(|| {
    let circuit =
        Bristol::parse(FASHION).unwrap().circuit(SYSTEM.field(), |input| input == 0).unwrap();
    let proved = circuit.prove(&SYSTEM, &[&[3]], &[&[2]], MESSAGE, &mut rng()).unwrap();
    (circuit, proved)
});

fn seeds() -> Vec<Vec<u8>> {
    let files = [(1, FASHION), (3, FASHION), (2, OLD)];
    let files = files.map(|(secrets, text)| [&[secrets], text.as_bytes()].concat());
    files.into_iter().chain([[&[PROOF], &FIXED.1.proof[..]].concat()]).collect()
}

fn slices(values: &[Vec<u8>]) -> Vec<&[u8]> {
    values.iter().map(Vec::as_slice).collect()
}

/// Only the proof that was made verifies.
fn verifies(proof: &[u8]) -> bool {
    let (circuit, proved) = &*FIXED;
    let is_valid =
        circuit.verify(&SYSTEM, &[&[3]], &slices(&proved.outputs), MESSAGE, proof).is_ok();
    assert_eq!(is_valid, proof == proved.proof);
    is_valid
}

/// Whatever is read can be proved, with the outputs that it has when nothing is secret and with no others.
fn proves(secrets: u8, text: &[u8]) -> bool {
    let Ok(file) = Bristol::parse(&String::from_utf8_lossy(text)) else { return false };
    let is_secret = |input: usize| secrets >> (input % 8) & 1 == 1;
    let Ok(circuit) = file.circuit(SYSTEM.field(), is_secret) else { return false };
    if file.inputs().iter().sum::<usize>() > 1 << 16 {
        return false;
    }

    let value = |&bits: &usize| {
        let mut value: Vec<u8> = text.iter().cycle().take(bits.div_ceil(8)).copied().collect();
        value.iter_mut().skip(bits / 8).for_each(|last| *last &= (1 << (bits % 8)) - 1);
        value
    };
    let all: Vec<_> = file.inputs().iter().map(value).collect();
    let [public, secret] = [false, true].map(|kind| {
        (0..all.len()).filter(|&i| is_secret(i) == kind).map(|i| &all[i][..]).collect::<Vec<_>>()
    });
    let Proved { mut outputs, proof, .. } =
        circuit.prove(&SYSTEM, &public, &secret, MESSAGE, &mut rng()).unwrap();
    let open = file.circuit(SYSTEM.field(), |_| false).unwrap();
    assert_eq!(outputs, open.evaluate(&slices(&all), &[]).unwrap());
    circuit.verify(&SYSTEM, &public, &slices(&outputs), MESSAGE, &proof).unwrap();
    if let Some(byte) = outputs.iter_mut().flatten().next() {
        *byte ^= 1;
        circuit.verify(&SYSTEM, &public, &slices(&outputs), MESSAGE, &proof).unwrap_err();
    }
    true
}

mpcith_fuzz::target!(seeds, |data: &[u8]| match data {
    [] => false,
    [PROOF, proof @ ..] => verifies(proof),
    [secrets, text @ ..] => proves(*secrets, text),
});
