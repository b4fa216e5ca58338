//! Interpolation. A member's number is the point at which it holds a sharing's polynomial.

use mpcith_field::Backend;
use mpcith_xmss::field::Fp;
use mpcith_xmss::vector::add_combination;

/// A member's number as an element.
pub(crate) fn point(member: usize) -> Fp {
    Fp::new(member as u32)
}

/// The value at `x` of the polynomial of least degree that is 1 at `one` and 0 at each of `roots`.
pub(crate) fn basis(roots: impl Iterator<Item = usize>, one: usize, x: usize) -> Fp {
    let (above, below) = roots.map(point).fold((Fp::ONE, Fp::ONE), |(above, below), root| {
        (above * (point(x) - root), below * (point(one) - root))
    });
    above * below.inverse()
}

/// The weights that take the shares of `members` to their polynomial's value at `x`.
pub(crate) fn weights(members: &[usize], x: usize) -> Vec<Fp> {
    let others = |member| members.iter().copied().filter(move |&other| other != member);
    members.iter().map(|&member| basis(others(member), member, x)).collect()
}

/// Sets `out` to the weighted sum of the shares, as many of them as there are weights.
pub(crate) fn combine<'a>(
    backend: Backend,
    weights: &[Fp],
    shares: impl Iterator<Item = &'a [Fp]>,
    out: &mut [Fp],
) {
    let terms: Vec<_> = weights.iter().copied().zip(shares).collect();
    out.fill(Fp::ZERO);
    add_combination(backend, out, &terms);
}
