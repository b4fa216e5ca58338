//! Mode B's check of cube tuples: a sum-check on shares, after Boneh, Boyle, Corrigan-Gibbs,
//! Gilboa and Ishai (Crypto 2019) and Goyal and Song (ePrint 2020/134).
//!
//! A random combination in a 31-bit field would miss one cheat in 2^31, so the challenges lie in
//! K = F_p\[X\] / (X^4 - 3). A step of k pieces lets wrong tuples through with probability
//! (2k - 2) / |K|, which adds up to under 2^-117 for each transcript that a cheater tries.
//! Every challenge is a hash of all values opened so far.

use core::array::from_fn;
use core::iter::successors;

use mpcith_field::{Backend, Secret};
use mpcith_xmss::field::Fp;
use mpcith_xmss::prf::{digest, expand};
use mpcith_xmss::vector::{add_combination, add_product, dot};

use crate::attempt::Attempt;
use crate::error::{Error, Result};
use crate::session::Kind;
use crate::stream::{Streams, TILE};

/// An element of K, or a share of one: the coefficients of 1, X, X^2 and X^3.
type K = [Fp; 4];
/// A vector over K, coefficient by coefficient.
type Vector = [Secret<Fp>; 4];

const MAX_PIECES: usize = 8;

/// The number and the length of a vector's pieces. More pieces save rounds and cost products.
fn cut(len: usize) -> (usize, usize) {
    let k = if len > 1 << 15 { 2 } else { MAX_PIECES.min(len) };
    (k, len.div_ceil(k))
}

/// The rounds of checking that many tuples.
pub(crate) fn rounds(count: usize) -> usize {
    2 + successors(Some(count), |&len| (len > 1).then(|| cut(len).1)).count()
}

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
pub(crate) fn tuples(attempt: &mut Attempt, a: &[Fp], b: &[Fp], c: &[Fp]) -> Result<()> {
    let (mut u, mut w, mut z) = one_claim(attempt, a, b, c);
    let backend = attempt.session.backend;

    // Shorten the claim <u, w> = z. Cut both into k pieces, and let u(X) be the sum of u_i X^i and
    // w(X) that of w_j X^(k - 1 - j). The middle coefficient of H = <u(X), w(X)> is then z. Fix
    // the others, and go on with <u(e), w(e)> = H(e) for a challenge e.
    let mut len = a.len();
    while len > 1 {
        let (k, piece) = cut(len);
        u.iter_mut().chain(&mut w).for_each(|x| x[len..k * piece].fill(Fp::ZERO));
        let mut h = Secret::<K>::zeroed(2 * k - 2);
        for (i, j) in (0..k).flat_map(|i| (0..k).map(move |j| (i, j))).filter(|(i, j)| i != j) {
            let at = i + k - 1 - j - usize::from(i > j);
            h[at] = add(h[at], inner_product(backend, (&u, i * piece), (&w, j * piece), piece));
        }
        let e = reduce_and_draw(attempt, &mut h)?;
        let (low, high) = h.split_at(k - 1);
        z = low.iter().chain([&z]).chain(high).rfold([Fp::ZERO; 4], |sum, &x| add(x, mul(e, sum)));
        let one = from_fn(|i| Fp::new((i == 0).into()));
        let mut powers: Vec<_> = successors(Some(one), |&x| Some(mul(x, e))).take(k).collect();
        fold(backend, &mut u, piece, &powers);
        powers.reverse();
        fold(backend, &mut w, piece, &powers);
        len = piece;
    }

    // Once more, with u + X du and w + X dw for random du and dw, so that what is opened says
    // nothing of the tuples.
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

/// u = a, w = r a + s b and z = <r, b> + <s, c>, for challenges r and s. Each vector has
/// spare places, for the zeros that pad its last piece.
fn one_claim(attempt: &Attempt, a: &[Fp], b: &[Fp], c: &[Fp]) -> (Vector, Vector, K) {
    let backend = attempt.session.backend;
    let [mut u, mut w]: [Vector; 2] =
        from_fn(|_| from_fn(|_| Secret::zeroed(a.len() + MAX_PIECES)));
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

/// A share, of degree 2f, of the product of the pieces that start at those places.
fn inner_product(backend: Backend, u: (&Vector, usize), w: (&Vector, usize), len: usize) -> K {
    (0..len).step_by(TILE).fold([Fp::ZERO; 4], |sum, at| {
        let [u, w] =
            [u, w].map(|(x, start)| x.each_ref().map(|x| &x[start..][at..len.min(at + TILE)]));
        add(sum, product_of(|i, j| dot(backend, u[i], w[j])))
    })
}

/// Replaces the first piece by the sum of all, each times its weight.
fn fold(backend: Backend, x: &mut Vector, piece: usize, weights: &[K]) {
    let mut sums = Secret::zeroed(4 * TILE);
    for at in (0..piece).step_by(TILE) {
        let len = TILE.min(piece - at);
        for (k, sum) in sums.chunks_mut(len).take(4).enumerate() {
            let mut terms = Vec::with_capacity(4 * weights.len());
            for (weight, start) in weights.iter().zip((at..).step_by(piece)) {
                let pairs =
                    (0..4).map(|i| (i, (4 + k - i) % 4)).filter(|&(_, j)| weight[j] != Fp::ZERO);
                terms.extend(pairs.map(|(i, j)| (wrap(i, j) * weight[j], &x[i][start..][..len])));
            }
            sum.fill(Fp::ZERO);
            add_combination(backend, sum, &terms);
        }
        x.iter_mut().zip(sums.chunks(len)).for_each(|(x, sum)| x[at..][..len].copy_from_slice(sum));
    }
}

/// Fixes coefficients of H, and only then draws the point at which it is tested.
fn reduce_and_draw(attempt: &mut Attempt, coefficients: &mut [K]) -> Result<K> {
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
        for len in [1, 2, 9, TILE + 1, 32 * TILE + 3] {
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
