//! From a set's gates to all of its tables. A matrix is a list of columns here.

use crate::bits::{Bits, apply, solve, transpose};
use crate::gates::{Gate, Set};
use crate::moduli::{evaluate, irreducibles, powers_of_x};

/// The tables, in the layout that `CrtTables::new` reads.
pub fn compute(set: &Set) -> Vec<u8> {
    let (lambda, n) = (set.lambda, set.lambda - set.w_grind);
    let gates: usize = set.places.iter().map(|(_, gates)| gates.len()).sum();

    // The deeper trees come first, and each takes the first modulus of its depth that is left.
    let (depth, deeper) = (n / set.tau, n % set.tau);
    let moduli: Vec<_> =
        irreducibles(depth + 1).take(deeper).chain(irreducibles(depth)).take(set.tau).collect();
    let times = |product: Bits, &modulus: &u32| apply(&product.multiples(32), &modulus.into());
    let m_tree = moduli.iter().fold(Bits::unit(0), times);

    // W_crt undoes the taking of residues, on polynomials of degree below n.
    let to_residues = residue_matrix(&moduli, lambda + n);
    let w_crt = solve(n, (0..n).map(|i| (to_residues[i], Bits::unit(i))));

    // G takes the residues of Δ, where the gates are stated on its coefficients.
    let f = gate_matrix(set, lambda, |gate| gate.f);
    let g_of_delta = gate_matrix(set, n, |gate| gate.g);
    let g: Vec<_> = w_crt.iter().map(|delta| apply(&g_of_delta, delta)).collect();

    // W_gate and W_tree side by side take the gates and the residues of a product to that product
    // in the field. Those bits are linearly independent, so any products will do, if there are
    // enough of them.
    let to_field = reduction_matrix(lambda, lambda + n);
    let after_gates = Bits::unit(gates).multiples(n);
    let to_residues: Vec<_> = to_residues.iter().map(|bits| apply(&after_gates, bits)).collect();
    let mut state = 0;
    let example = |_| {
        let [mask, delta] = [lambda, n].map(|len| Bits::arbitrary(len, &mut state));
        let product = apply(&mask.multiples(n), &delta);
        let mut known = apply(&f, &mask) & apply(&g_of_delta, &delta);
        known ^= &apply(&to_residues, &product);
        (known, apply(&to_field, &product))
    };
    let both = solve(gates + n, (0..gates + n + 64).map(example));
    let (w_gate, w_tree) = both.split_at(gates);

    [
        moduli.iter().flat_map(|modulus| modulus.to_le_bytes()).collect(),
        m_tree.bytes(lambda),
        by_rows(&f, gates, lambda),
        by_rows(&g, gates, lambda),
        by_rows(&w_crt, lambda, lambda),
        by_rows(w_tree, lambda, lambda),
        by_rows(w_gate, lambda, gates),
    ]
    .concat()
}

/// From a polynomial of `len` coefficients to its residues, one after another.
fn residue_matrix(moduli: &[u32], len: usize) -> Vec<Bits> {
    let powers: Vec<Vec<_>> = moduli.iter().map(|&m| powers_of_x(m).take(len).collect()).collect();
    let column = |i: usize| {
        let residues = moduli.iter().zip(&powers);
        residues.flat_map(|(m, of_x)| (0..m.ilog2()).map(move |b| of_x[i] >> b & 1 == 1)).collect()
    };
    (0..len).map(column).collect()
}

/// From a polynomial of `len` coefficients to its bit of each gate.
fn gate_matrix(set: &Set, len: usize, form: fn(&Gate) -> u32) -> Vec<Bits> {
    let places: Vec<_> =
        set.places.iter().map(|(place, gates)| (place.terms(len), gates)).collect();
    let column = |i: usize| {
        let places = places.iter().map(|(terms, gates)| (terms[i], gates.iter()));
        places.flat_map(|(term, gates)| gates.map(move |gate| evaluate(form(gate), term))).collect()
    };
    (0..len).map(column).collect()
}

/// From a polynomial of `len` coefficients to its element of GF(2^λ).
fn reduction_matrix(lambda: usize, len: usize) -> Vec<Bits> {
    // X^10 + X^5 + X^2 + 1, or X^7 + X^2 + X + 1.
    let mut modulus = Bits::from(if lambda == 256 { 0x425 } else { 0x87 });
    modulus ^= &Bits::unit(lambda);
    let next = |&(mut power): &Bits| {
        power.times_x();
        if power.get(lambda) {
            power ^= &modulus;
        }
        Some(power)
    };
    std::iter::successors(Some(Bits::unit(0)), next).take(len).collect()
}

/// A matrix row by row, with columns of zeros up to `width`.
fn by_rows(columns: &[Bits], height: usize, width: usize) -> Vec<u8> {
    transpose(columns, height).iter().flat_map(|row| row.bytes(width)).collect()
}
