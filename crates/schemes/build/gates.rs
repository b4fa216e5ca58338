//! Reads `gates.txt`, whose heading gives its format.

use std::collections::HashMap;

use crate::moduli::powers_of_x;

/// Where a group of gates looks at a polynomial.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Place {
    /// At its top coefficients, the highest first.
    Infinity,
    /// At its residue.
    Modulus(u32),
}

impl Place {
    /// What this place sees of each term of a polynomial that has `len` coefficients.
    pub fn terms(self, len: usize) -> Vec<u32> {
        match self {
            Self::Infinity => (0..len as u32).rev().map(|i| 1_u32.unbounded_shl(i)).collect(),
            Self::Modulus(modulus) => powers_of_x(modulus).take(len).collect(),
        }
    }
}

/// One product of two bits: `f` chooses the bits to add up of a mask, and `g` those of Δ.
#[derive(Clone, Copy)]
pub struct Gate {
    pub f: u32,
    pub g: u32,
}

/// The parameters that one file of tables serves.
pub struct Set {
    pub lambda: usize,
    pub tau: usize,
    pub w_grind: usize,
    pub places: Vec<(Place, Vec<Gate>)>,
}

fn hex(word: &str) -> u32 {
    u32::from_str_radix(word, 16).expect("a number in hex")
}

fn place(word: &str) -> Place {
    if word == "inf" { Place::Infinity } else { Place::Modulus(hex(word)) }
}

fn gate(word: &str) -> Gate {
    let (f, g) = word.split_once('*').unwrap_or((word, word));
    Gate { f: hex(f), g: hex(g) }
}

pub fn parse(text: &str) -> Vec<Set> {
    let (mut gates_at, mut sets) = (HashMap::<Place, Vec<Gate>>::new(), Vec::new());
    for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["place", name, "=", ref gates @ ..] => {
                gates_at.insert(place(name), gates.iter().copied().map(gate).collect());
            }
            ["set", lambda, tau, w_grind, "=", ref names @ ..] => {
                let [lambda, tau, w_grind] =
                    [lambda, tau, w_grind].map(|word| word.parse().expect("a decimal number"));
                let places = names.iter().map(|name| (place(name), gates_at[&place(name)].clone()));
                sets.push(Set { lambda, tau, w_grind, places: places.collect() });
            }
            _ => panic!("neither a place nor a set: {line}"),
        }
    }
    sets
}
