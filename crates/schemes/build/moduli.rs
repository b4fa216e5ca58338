//! Small binary polynomials. Bit `i` of a number is the coefficient of `X^i`.

use std::iter::successors;

/// The remainder of `a`.
pub fn reduce(mut a: u32, modulus: u32) -> u32 {
    while a != 0 && a.ilog2() >= modulus.ilog2() {
        a ^= modulus << (a.ilog2() - modulus.ilog2());
    }
    a
}

/// The irreducible polynomials of one degree, from the smallest number up.
pub fn irreducibles(degree: usize) -> impl Iterator<Item = u32> {
    let divisors = 2..2 << (degree / 2);
    (1 << degree..2 << degree).filter(move |&a| divisors.clone().all(|d| reduce(a, d) != 0))
}

/// The residues of `1, X, X^2` and so on.
pub fn powers_of_x(modulus: u32) -> impl Iterator<Item = u32> {
    successors(Some(1), move |power| Some(reduce(power << 1, modulus)))
}

/// The sum of the bits of `residue` that `form` chooses.
pub fn evaluate(form: u32, residue: u32) -> bool {
    (form & residue).count_ones() % 2 == 1
}
