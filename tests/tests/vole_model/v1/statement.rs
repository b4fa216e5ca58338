//! The witness and the constraints on committed bits: FAEST v1.1, sections 6 and 7, and the proof
//! of degree 7 that `docs/reference/faest-variants.md` describes.

use std::array::from_fn;

use super::Set;
use crate::field::{Gf, Poly, xor};
use crate::rijndael::{Rijndael, inverse_shift_rows, mix_columns, round_constant, shift_rows};

/// The rounds from one committed state to the next.
fn stride(set: &Set) -> usize {
    if set.degree == 7 { 2 } else { 1 }
}

/// The function's output and the extended witness (Figs. 6.1 and 7.1).
pub fn extend_witness(set: &Set, input: &[u8], key: &[u8]) -> (Vec<u8>, Vec<u8>) {
    let (mut output, mut witness, nk) = (Vec::new(), key.to_vec(), key.len() / 4);
    let (cipher, blocks) = match set.even_mansour {
        true => (Rijndael::new(input, key.len()), key.chunks(key.len())),
        false => (Rijndael::new(key, 16), input.chunks(16)),
    };
    if !set.even_mansour {
        let words = cipher.expanded_key.chunks(4).enumerate().skip(nk);
        witness.extend(words.filter(|(i, _)| round_constant(*i, nk).is_some()).flat_map(|w| w.1));
    }
    for block in blocks {
        let (shifted, ciphertext) = cipher.encrypt(block);
        for round in (stride(set)..cipher.rounds).step_by(stride(set)) {
            witness.extend(&shifted[round - 1]);
        }
        output.extend(if set.even_mansour { xor(&ciphertext, key) } else { ciphertext });
    }
    (output, witness)
}

/// Eight committed bits, the lowest first.
type Byte = [Poly; 8];

fn add(a: &Byte, b: &Byte) -> Byte {
    from_fn(|i| a[i].clone() + b[i].clone())
}

fn add_all(a: &[Byte], b: &[Byte]) -> Vec<Byte> {
    a.iter().zip(b).map(|(a, b)| add(a, b)).collect()
}

/// The product with `x`, modulo `x^8 + x^4 + x^3 + x + 1`.
fn double(a: &Byte) -> Byte {
    from_fn(|i| match i {
        0 => a[7].clone(),
        1 | 3 | 4 => a[i - 1].clone() + a[7].clone(),
        _ => a[i - 1].clone(),
    })
}

fn product(factors: impl Iterator<Item = Poly>) -> Poly {
    factors.reduce(|a, b| a * b).unwrap()
}

struct Constraints<'a> {
    set: &'a Set,
    /// Entry `[j][i]` is `α^(i·2^j)`.
    bases: [[Gf; 8]; 8],
    list: Vec<Poly>,
}

impl Constraints<'_> {
    fn public(&self, byte: u8) -> Byte {
        from_fn(|i| Poly(vec![Gf::new(self.set.lambda, &[byte >> i & 1])]))
    }

    fn all_public(&self, bytes: &[u8]) -> Vec<Byte> {
        bytes.iter().map(|&byte| self.public(byte)).collect()
    }

    /// ByteCombine, to the power `2^j`.
    fn conjugate(&self, byte: &Byte, j: usize) -> Poly {
        let term = |i: usize| Poly(vec![self.bases[j][i]]) * byte[i].clone();
        (0..8).map(term).reduce(|a, b| a + b).unwrap()
    }

    fn constant(&self, byte: u8) -> Poly {
        self.conjugate(&self.public(byte), 0)
    }

    /// From the output of an S-box to that of its inversion.
    fn undo_affine(&self, x: &Byte) -> Byte {
        let at = |i: usize| x[i % 8].clone();
        add(&from_fn(|i| at(i + 7) + at(i + 5) + at(i + 2)), &self.public(0b101))
    }

    fn require_inverses(&mut self, a: &Byte, b: &Byte) {
        let ([a, a2], [b, b2]) =
            ([0, 1].map(|j| self.conjugate(a, j)), [0, 1].map(|j| self.conjugate(b, j)));
        match self.set.degree {
            2 => self.list.push(a * b + self.constant(1)),
            _ => self.list.extend([a2 * b.clone() + a.clone(), a * b2 + b]),
        }
    }

    /// Gives the expanded key (Figs. 6.2 to 6.4).
    fn key_schedule(
        &mut self,
        key: Vec<Byte>,
        witness: &mut impl Iterator<Item = Byte>,
    ) -> Vec<Byte> {
        let (nk, mut expanded) = (key.len() / 4, key);
        for i in nk..4 * (nk + 7) {
            let previous = expanded[4 * (i - 1)..].to_vec();
            let earlier = expanded[4 * (i - nk)..][..4].to_vec();
            let Some(constant) = round_constant(i, nk) else {
                expanded.extend(add_all(&previous, &earlier));
                continue;
            };
            let word: Vec<_> = witness.take(4).collect();
            let boxed = add_all(&add_all(&word, &earlier), &self.all_public(&[constant, 0, 0, 0]));
            for (r, output) in boxed.iter().enumerate() {
                let input = &previous[(r + usize::from(constant != 0)) % 4];
                self.require_inverses(input, &self.undo_affine(output));
            }
            expanded.extend(word);
        }
        expanded
    }

    /// The S-box on a byte as a polynomial of degree 7.
    fn s_box(&self, byte: &Byte) -> Poly {
        let conjugates: [Poly; 8] = from_fn(|j| self.conjugate(byte, j));
        let weights = [0x05, 0x09, 0xf9, 0x25, 0xf4, 0x01, 0xb5, 0x8f].into_iter().enumerate();
        weights.fold(self.constant(0x63), |sum, (j, weight)| {
            let others = (0..8).filter(|&i| i != j).map(|i| conjugates[i].clone());
            sum + self.constant(weight) * product(others)
        })
    }

    /// Figs. 6.6 to 6.8, or at degree 7 two rounds at a time, meeting before the second's S-boxes.
    fn encryption(
        &mut self,
        [plaintext, ciphertext]: [&[Byte]; 2],
        expanded_key: &[Byte],
        witness: &mut impl Iterator<Item = Byte>,
    ) {
        let (len, stride) = (plaintext.len(), stride(self.set));
        let round_keys: Vec<_> = expanded_key.chunks(len).collect();
        let (rounds, mut state) = (round_keys.len() - 1, add_all(plaintext, round_keys[0]));
        for round in (stride..=rounds).step_by(stride) {
            let shifted = match round < rounds {
                true => witness.take(len).collect(),
                false => add_all(ciphertext, round_keys[rounds]),
            };
            let inverses: Vec<_> =
                inverse_shift_rows(&shifted).iter().map(|byte| self.undo_affine(byte)).collect();

            if stride == 1 {
                state.iter().zip(&inverses).for_each(|(a, b)| self.require_inverses(a, b));
            } else {
                let boxed: Vec<_> = state.iter().map(|byte| self.s_box(byte)).collect();
                let twice = |a: &Poly| self.constant(2) * a.clone();
                let mixed = mix_columns(&shift_rows(&boxed), |a, b| a.clone() + b.clone(), twice);
                for (i, mixed) in mixed.into_iter().enumerate() {
                    let forwards = mixed + self.conjugate(&round_keys[round - 1][i], 0);
                    let backwards = product((1..8).map(|j| self.conjugate(&inverses[i], j)));
                    self.list.push(forwards + backwards);
                }
            }
            state = add_all(&mix_columns(&shifted, add, double), round_keys[round]);
        }
    }
}

/// Every constraint, in the order in which they are hashed.
pub fn constraints(set: &Set, input: &[u8], output: &[u8], bits: &[Poly]) -> Vec<Poly> {
    let (one, alpha) = (Gf::new(set.lambda, &[1]), Gf::alpha(set.lambda));
    let power = |exponent: usize| (0..exponent).fold(one, |power, _| power * alpha);
    let bases = from_fn(|j| from_fn(|i| power((i << j) % 255)));
    let mut cs = Constraints { set, bases, list: Vec::new() };
    if set.degree == 7 {
        cs.list.extend(bits.iter().map(|bit| bit.clone() * (bit.clone() + Poly(vec![one]))));
    }

    let mut witness = bits.chunks(8).map(|bits| from_fn(|i| bits[i].clone()));
    let key: Vec<Byte> = witness.by_ref().take(set.lambda / 8).collect();
    if set.even_mansour {
        let expanded_key = cs.all_public(&Rijndael::new(input, key.len()).expanded_key);
        cs.encryption([&key, &add_all(&cs.all_public(output), &key)], &expanded_key, &mut witness);
    } else {
        let expanded_key = cs.key_schedule(key, &mut witness);
        for (input, output) in input.chunks(16).zip(output.chunks(16)) {
            let (input, output) = (cs.all_public(input), cs.all_public(output));
            cs.encryption([&input, &output], &expanded_key, &mut witness);
        }
    }
    assert!(witness.next().is_none());
    cs.list
}
