//! The algebra that makes the tables work, checked with the library's own field and matrices. Each
//! law is linear in each of its inputs, so checking it on a basis proves it.

use alloc::{vec, vec::Vec};
use core::iter::successors;

use mpcith_field::Backend;
use mpcith_field::bits::{Matrix, xor_into};
use mpcith_field::gf2::Field;

use crate::families::faest_v3::*;

static ALL: [&CrtTables; 8] =
    [&CRT_128S, &CRT_128F, &CRT_192S, &CRT_192F, &CRT_256S, &CRT_256F, &CRT_EM_192S, &CRT_EM_192F];

/// `X^i`, in `len` bytes.
fn unit(len: usize, i: usize) -> Vec<u8> {
    let mut bytes = vec![0; len];
    bytes[i / 8] = 1 << (i % 8);
    bytes
}

/// The remainder of a binary polynomial.
fn remainder(polynomial: &[u8], modulus: u32) -> u32 {
    let bits = polynomial.iter().rev().flat_map(|byte| (0..8).rev().map(move |i| byte >> i & 1));
    bits.fold(0, |rest, bit| times_x(rest, modulus) ^ u32::from(bit))
}

fn times_x(residue: u32, modulus: u32) -> u32 {
    (residue << 1).min(residue << 1 ^ modulus)
}

fn apply(matrix: Matrix, inputs: &[u8], len: usize) -> Vec<u8> {
    matrix.apply(Backend::detect(), inputs, len).to_vec()
}

/// Each vector's first bit among the residues, and its modulus.
fn moduli(tables: &CrtTables) -> Vec<(usize, u32)> {
    let shape = tables.shape();
    let vectors = (0..).take_while(|&t| shape.bits_before(t) < shape.bits());
    vectors.map(|t| (shape.bits_before(t), tables.modulus(t))).collect()
}

/// `len` bytes that have `residue` from bit `start` on.
fn placed(len: usize, start: usize, residue: u32) -> Vec<u8> {
    let mut bytes = vec![0; len + 4];
    bytes[start / 8..][..4].copy_from_slice(&(residue << (start % 8)).to_le_bytes());
    bytes[..len].to_vec()
}

/// Whether a polynomial has no term from `X^degree` up.
fn is_below(polynomial: &[u8], degree: usize) -> bool {
    (degree..8 * polynomial.len()).all(|i| polynomial[i / 8] >> (i % 8) & 1 == 0)
}

#[test]
fn the_moduli_are_distinct_and_irreducible_and_m_tree_is_their_product() {
    for tables in ALL {
        let (moduli, n) = (moduli(tables), tables.shape().bits());
        for (t, &(_, modulus)) in moduli.iter().enumerate() {
            assert_eq!(modulus.ilog2() as usize, tables.shape().depth(t));
            assert!((2..modulus).all(|divisor| remainder(&modulus.to_le_bytes(), divisor) != 0));
            assert!(moduli[..t].iter().all(|&(_, earlier)| earlier != modulus));
            assert_eq!(remainder(tables.m_tree, modulus), 0);
        }
        assert!(is_below(tables.m_tree, n + 1) && !is_below(tables.m_tree, n));
    }
}

#[test]
fn w_crt_gives_the_lowest_polynomial_with_the_residues() {
    for tables in ALL {
        let (size, n) = (tables.m_tree.len(), tables.shape().bits());
        for j in 0..n {
            let (lifted, mut residues) = (apply(tables.w_crt, &unit(size, j), size), vec![0; size]);
            for (start, modulus) in moduli(tables) {
                xor_into(&mut residues, &placed(size, start, remainder(&lifted, modulus)));
            }
            assert!(residues == unit(size, j) && is_below(&lifted, n), "column {j}");
        }
    }
}

/// `W_tree · (residues of ū·Δ) + W_gate · (F·ū AND G·chall3) = ū·Δ`, where `Δ = W_crt · chall3`.
#[test]
fn the_residues_and_the_gates_give_every_product() {
    for tables in ALL {
        let size = tables.m_tree.len();
        let field = Field::new(Backend::detect(), size);
        let masks: Vec<_> = (0..8 * size).flat_map(|i| unit(size, i)).collect();
        let of_masks = apply(tables.f, &masks, size);
        for (start, modulus) in moduli(tables) {
            for b in 0..modulus.ilog2() as usize {
                // This Δ is `X^b` modulo one modulus and zero modulo the others.
                let chall3 = unit(size, start + b);
                let delta = field.decode(&apply(tables.w_crt, &chall3, size));
                let powers = successors(Some(1 << b), |&power| Some(times_x(power, modulus)));
                let residues: Vec<_> =
                    powers.take(8 * size).flat_map(|power| placed(size, start, power)).collect();
                let of_delta = apply(tables.g, &chall3, size);
                let gates: Vec<_> =
                    of_masks.iter().zip(of_delta.iter().cycle()).map(|(f, g)| f & g).collect();

                let mut products = apply(tables.w_tree, &residues, size);
                xor_into(&mut products, &apply(tables.w_gate, &gates, tables.gates() / 8));
                let expected = masks.chunks(size).map(|mask| field.mul(field.decode(mask), delta));
                assert!(products == field.encode_all(expected), "bit {} of chall3", start + b);
            }
        }
    }
}

/// The bits of `chall3` that grinding clears count for nothing.
#[test]
fn no_matrix_reads_past_the_residues() {
    for tables in ALL {
        let size = tables.m_tree.len();
        let beyond: Vec<_> =
            (tables.shape().bits()..8 * size).flat_map(|j| unit(size, j)).collect();
        for matrix in [tables.g, tables.w_crt, tables.w_tree] {
            assert!(apply(matrix, &beyond, size).iter().all(|&byte| byte == 0));
        }
    }
}
