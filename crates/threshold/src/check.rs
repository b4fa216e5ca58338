//! Mode B's check of cube tuples: a sum-check on shares, after Boneh, Boyle, Corrigan-Gibbs,
//! Gilboa and Ishai (Crypto 2019) and Goyal and Song (ePrint 2020/134).
//!
//! A random combination in a 31-bit field would miss one cheat in 2^31, so the challenges lie in
//! K = F_p\[X\] / (X^4 - 3). Wrong tuples among L pass with probability about (2 log L + 3) / 2^124
//! for each transcript that a cheater tries. Every challenge is a hash of all values opened so far.

use core::array::from_fn;

use mpcith_field::{Backend, Secret};
use mpcith_xmss::field::Fp;
use mpcith_xmss::prf::{digest, expand};
use mpcith_xmss::vector::{add_combination, add_product, dot, sub};

use crate::attempt::Attempt;
use crate::error::{Error, Result};
use crate::session::Kind;
use crate::stream::{Streams, TILE};

/// An element of K, or a share of one: the coefficients of 1, X, X^2 and X^3.
type K = [Fp; 4];
/// A vector over K, coefficient by coefficient.
type Vector = [Secret<Fp>; 4];

/// X^(i + j) is this times X^((i + j) mod 4).
fn wrap(i: usize, j: usize) -> Fp {
    if i + j < 4 { Fp::ONE } else { Fp::new(3) }
}

/// The product in K, given the products of coefficients.
fn product_of(coefficients: impl Fn(usize, usize) -> Fp) -> K {
    from_fn(|k| {
        (0..4).map(|i| (i, (4 + k - i) % 4)).map(|(i, j)| wrap(i, j) * coefficients(i, j)).sum()
    })
}

fn mul(x: K, y: K) -> K {
    product_of(|i, j| x[i] * y[j])
}

fn add(x: K, y: K) -> K {
    from_fn(|k| x[k] + y[k])
}

/// Returns only if b = a^2 and c = a b throughout, and all honest members saw the same openings.
pub fn tuples(attempt: &mut Attempt, a: &[Fp], b: &[Fp], c: &[Fp]) -> Result<()> {
    let (mut u, mut w, mut z) = one_claim(attempt, a, b, c);
    let backend = attempt.session.backend;

    // Halve the claim <u, w> = z. With u(X) = u_low + X du, and w(X) likewise, H = <u(X), w(X)>
    // has degree 2. Its constant and leading coefficients and H(0) + H(1) = z determine it.
    let mut len = a.len();
    while len > 1 {
        let half = len.div_ceil(2);
        for x in u.iter_mut().chain(&mut w) {
            x[len] = Fp::ZERO;
            let (low, high) = x.split_at_mut(half);
            sub(&mut high[..half], low);
        }
        let mut h = [0, half].map(|start| inner_product(backend, &u, &w, start, half));
        let e = reduce_and_draw(attempt, &mut h)?;
        let [constant, leading] = h;
        let linear = from_fn(|k| z[k] - constant[k] - constant[k] - leading[k]);
        z = add(constant, mul(e, add(linear, mul(e, leading))));
        fold(backend, &mut u, half, e);
        fold(backend, &mut w, half, e);
        len = half;
    }

    // Once more with random du and dw, so that what is opened says nothing of the tuples.
    let blinds = attempt.random(8);
    let [u, w] = [&u, &w].map(|x| from_fn(|k| x[k][0]));
    let [du, dw] = [0, 4].map(|at| from_fn(|k| blinds[at + k]));
    let mut h = [add(mul(u, dw), mul(du, w)), mul(du, dw)];
    let e = reduce_and_draw(attempt, &mut h)?;
    let z = add(z, mul(e, add(h[0], mul(e, h[1]))));
    let mut claim = [add(u, mul(e, du)), add(w, mul(e, dw)), z];

    attempt.session.agree(Kind::AgreeTranscript, &attempt.transcript)?;
    attempt.open(Kind::Verdict, attempt.session.quorum.f, claim.as_flattened_mut())?;
    let [u, w, z] = claim;
    if mul(u, w) == z { Ok(()) } else { Err(Error::BadTuples) }
}

/// u = a, w = r a + s b and z = <r, b> + <s, c>, for challenges r and s. Each vector has one
/// spare place, for the zero that pads an odd length.
fn one_claim(attempt: &Attempt, a: &[Fp], b: &[Fp], c: &[Fp]) -> (Vector, Vector, K) {
    let backend = attempt.session.backend;
    let [mut u, mut w]: [Vector; 2] = from_fn(|_| from_fn(|_| Secret::zeroed(a.len() + 1)));
    u[0][..a.len()].copy_from_slice(a);
    let streams = Streams::new(backend, &digest("weights of tuples", &[&attempt.transcript]));
    let mut streams: [_; 8] = from_fn(|number| streams.get(number));
    let (mut z, mut bytes, mut weights) = ([Fp::ZERO; 4], [0; 4 * TILE], [Fp::ZERO; TILE]);
    for start in (0..a.len()).step_by(TILE) {
        let tile = start..a.len().min(start + TILE);
        let weights = &mut weights[..tile.len()];
        for (number, stream) in streams.iter_mut().enumerate() {
            let (k, (factor, product)) = (number / 2, [(a, b), (b, c)][number % 2]);
            stream.read(&mut bytes, weights);
            add_product(backend, &mut w[k][tile.clone()], weights, &factor[tile.clone()]);
            z[k] += dot(backend, weights, &product[tile.clone()]);
        }
    }
    (u, w, z)
}

/// A share of degree 2f.
fn inner_product(backend: Backend, u: &Vector, w: &Vector, start: usize, len: usize) -> K {
    (start..start + len).step_by(TILE).fold([Fp::ZERO; 4], |sum, at| {
        let tile = at..(start + len).min(at + TILE);
        add(sum, product_of(|i, j| dot(backend, &u[i][tile.clone()], &w[j][tile.clone()])))
    })
}

/// Adds e times the second half to the first.
fn fold(backend: Backend, x: &mut Vector, half: usize, e: K) {
    let mut halves = x.each_mut().map(|x| x.split_at_mut(half));
    let highs = halves.each_mut().map(|(_, high)| &*core::mem::take(high));
    for at in (0..half).step_by(TILE) {
        let tile = at..half.min(at + TILE);
        for (k, (low, _)) in halves.iter_mut().enumerate() {
            let term = |i: usize, j: usize| (wrap(i, j) * e[j], &highs[i][tile.clone()]);
            let terms: [_; 4] = from_fn(|i| term(i, (4 + k - i) % 4));
            add_combination(backend, &mut low[tile.clone()], &terms);
        }
    }
}

/// Fixes two coefficients of H, and only then draws the point at which it is tested.
fn reduce_and_draw(attempt: &mut Attempt, coefficients: &mut [K; 2]) -> Result<K> {
    attempt.reduce(Kind::Fold, coefficients.as_flattened_mut())?;
    let mut e = [Fp::ZERO; 4];
    expand("point of the check", &[&attempt.transcript], &mut e);
    Ok(e)
}

#[cfg(test)]
mod tests {
    use mpcith_xmss::field::P;

    use super::*;
    use crate::tests::{cluster, rng};

    /// As 4 divides p - 1, X^4 - 3 is irreducible exactly when 3 is not a square.
    #[test]
    fn k_is_a_field() {
        assert_eq!(Fp::new(3).pow((P - 1) / 2), -Fp::ONE);
    }

    /// The members are honest here but their tuples are wrong, so only the verdict can object.
    #[test]
    fn any_wrong_tuple_is_found_at_any_length() {
        let errors = |j: usize| [vec![(1, j, 1)], vec![(2, j, 1)], vec![(1, j, 1), (2, j, P - 1)]];
        for len in [1, 2, 3, 5, TILE + 1, 2 * TILE + 3] {
            let cancelling = vec![(2, 0, 1), (2, len - 1, P - 1)];
            let cases = [0, len / 2, len - 1].into_iter().flat_map(errors);
            for errors in cases.chain([vec![]]).chain((len > 1).then_some(cancelling)) {
                let verdicts = cluster::with_dealt_keys(3, 1, |session, keys| {
                    let mut attempt = Attempt::begin(session, keys, &[], &mut rng())?;
                    let mut all = vec![attempt.random(len)];
                    for power in 1..3 {
                        let mut next = Secret::zeroed(len);
                        add_product(keys.backend, &mut next, &all[0], &all[power - 1]);
                        attempt.reduce(Kind::Fold, &mut next)?;
                        for &(_, j, error) in errors.iter().filter(|error| error.0 == power) {
                            next[j] += Fp::new(error);
                        }
                        all.push(next);
                    }
                    tuples(&mut attempt, &all[0], &all[1], &all[2])
                });
                let expected = if errors.is_empty() { Ok(()) } else { Err(Error::BadTuples) };
                assert_eq!(verdicts, vec![expected; 3], "{len}: {errors:?}");
            }
        }
    }
}
