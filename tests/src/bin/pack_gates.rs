//! Prints `crates/schemes/build/gates.txt`, from the matrices `F` and `G` in
//! `../shared/vectors/faest-v3-tables.json`. The build computes all the tables from that text.

#[path = "../../../crates/schemes/build/moduli.rs"]
mod moduli;

use std::collections::BTreeMap;
use std::process::ExitCode;

use moduli::{evaluate, irreducibles, powers_of_x, reduce};
use serde::Deserialize;

const FILE: &str = "faest-v3-tables.json";

const HEADING: &str = "\
# The gates of FAEST v3. Written by `cargo run -p mpcith-tests --bin pack_gates`.
#
# Origin: FAEST's authors chose these by a search. They are not copied from the specification or
# the reference code. They were packed from the matrices of this project's own model of v3, which
# was worked out from a third-party implementation. docs/reference/schemes.md says what that agrees
# with.
#
# A product of two polynomials is known from its residues at enough places. The trees give some,
# and each other place has a formula that multiplies residues with a few products of bits.
#
# place P = GATES       P is a modulus, or `inf` for the top coefficients, the highest first. The
#                       gate `f*g` multiplies the sum of the bits `f` of a mask's residue by the sum
#                       of the bits `g` of Δ's. `f` alone means `f*f`. All are in hex, with bit i
#                       for X^i.
# set λ τ w = PLACES    The places of a parameter set, in the order of its gates.
";

#[derive(Deserialize)]
struct File {
    tables: Vec<Tables>,
}

#[derive(Deserialize)]
struct Tables {
    lambda: usize,
    tau: usize,
    w_grind: usize,
    moduli: Vec<u32>,
    #[serde(rename = "F")]
    f: Vec<String>,
    #[serde(rename = "G")]
    g: Vec<String>,
}

/// A gate's two linear forms, by their values on `1, X, X^2` and so on.
type Forms = [Vec<bool>; 2];

/// A modulus, or none for the place at infinity.
type Place = Option<u32>;

fn bits(row: &str) -> Vec<bool> {
    let bytes = hex::decode(row).unwrap();
    (0..8 * bytes.len()).map(|i| bytes[i / 8] >> (i % 8) & 1 == 1).collect()
}

fn number(bits: &[bool]) -> u32 {
    bits.iter().rev().fold(0, |number, &bit| number << 1 | u32::from(bit))
}

/// A row of `G` takes the trees' residues of Δ. This is the same form on Δ itself.
fn on_coefficients(mut row: &[bool], moduli: &[u32], n: usize) -> Vec<bool> {
    let mut values = vec![false; n];
    for &modulus in moduli {
        let form = number(row.split_off(..modulus.ilog2() as usize).unwrap());
        values.iter_mut().zip(powers_of_x(modulus)).for_each(|(v, x)| *v ^= evaluate(form, x));
    }
    values
}

/// The form on residues at `place` that has these values, if there is one.
fn at_place(place: Place, values: &[bool]) -> Option<u32> {
    let Some(modulus) = place else {
        let reversed: Vec<_> = values.iter().rev().copied().collect();
        return (!reversed[32..].contains(&true)).then(|| number(&reversed[..32]));
    };
    let form = number(&values[..modulus.ilog2() as usize]);
    values.iter().zip(powers_of_x(modulus)).all(|(&v, x)| v == evaluate(form, x)).then_some(form)
}

/// As many of the first gates as belong to `place`, in the file's notation.
fn run_at(place: Place, gates: &[Forms]) -> Vec<String> {
    let word = |[f, g]: &Forms| {
        let (f, g) = (at_place(place, f)?, at_place(place, g)?);
        Some(if f == g { format!("{f:x}") } else { format!("{f:x}*{g:x}") })
    };
    gates.iter().map_while(word).collect()
}

fn name(place: Place) -> String {
    place.map_or("inf".into(), |modulus| format!("{modulus:x}"))
}

fn pack(json: &str) -> String {
    let primes: Vec<_> = (1..10).flat_map(irreducibles).collect();
    let is_prime_power = |&m: &u32| primes.iter().filter(|&&p| reduce(m, p) == 0).count() == 1;
    let places: Vec<_> = (2..1 << 10).filter(is_prime_power).map(Some).chain([None]).collect();

    let (mut formulas, mut sets) = (BTreeMap::new(), String::new());
    for Tables { lambda, tau, w_grind, moduli, f, g } in
        serde_json::from_str::<File>(json).unwrap().tables
    {
        let forms = |(f, g): (&String, &String)| {
            [bits(f), on_coefficients(&bits(g), &moduli, lambda - w_grind)]
        };
        let gates: Vec<Forms> = f.iter().zip(&g).map(forms).collect();
        let (mut rest, mut names) = (&gates[..], Vec::new());
        while !rest.is_empty() {
            // The smallest of the places that explain the most gates.
            let runs = places.iter().rev().map(|&place| (place, run_at(place, rest)));
            let (place, run) = runs.max_by_key(|(_, run)| run.len()).unwrap();
            assert!(!run.is_empty(), "a gate belongs to no place");
            assert_eq!(*formulas.entry(place).or_insert(run.clone()), run, "two formulas");
            rest = &rest[run.len()..];
            names.push(name(place));
        }
        sets += &format!("set {lambda} {tau} {w_grind} = {}\n", names.join(" "));
    }
    let line = |(place, run): (_, Vec<_>)| format!("place {} = {}\n", name(place), run.join(" "));
    [HEADING, &formulas.into_iter().map(line).collect::<String>(), &sets].join("\n")
}

fn main() -> ExitCode {
    let Some(json) = mpcith_tests::vectors::file(FILE) else { return ExitCode::FAILURE };
    print!("{}", pack(&json));
    ExitCode::SUCCESS
}

#[test]
fn the_stored_gates_are_what_this_prints() {
    let Some(json) = mpcith_tests::vectors::file(FILE) else { return };
    let stored = include_str!("../../../crates/schemes/build/gates.txt");
    assert!(pack(&json).lines().eq(stored.lines()));
}
