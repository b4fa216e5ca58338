//! The S-box on shares.
//!
//! A cube tuple is a sharing each of a random a, of b = a^2 and of c = a^3. To cube x, open
//! y = x - a: then x^3 = y^3 + 3y^2 a + 3y b + c, which is linear in the tuple.

use mpcith_field::Secret;
use mpcith_xmss::field::Fp;
use mpcith_xmss::poseidon::Sboxes;
use mpcith_xmss::vector::{add_combination, add_product, sub};

use crate::attempt::Attempt;
use crate::check;
use crate::error::{Error, Result};
use crate::session::Kind;
use crate::stream::TILE;

/// An attempt, and the tuples that it has yet to spend.
pub(crate) struct Tuples<'s, 'n> {
    pub attempt: Attempt<'s, 'n>,
    a: Secret<Fp>,
    b: Secret<Fp>,
    c: Secret<Fp>,
    spent: usize,
}

impl<'s, 'n> Tuples<'s, 'n> {
    /// Makes `count` correct tuples, or aborts before anything that depends on the key is sent.
    pub(crate) fn generate(mut attempt: Attempt<'s, 'n>, count: usize) -> Result<Self> {
        let (quorum, backend) = (attempt.session.quorum, attempt.session.backend);
        let a = attempt.random(count);
        let (mut b, mut c) = (Secret::zeroed(count), Secret::zeroed(count));
        add_product(backend, &mut b, &a, &a);
        attempt.reduce(if quorum.is_mode_a() { Kind::Square } else { Kind::ToRelay }, &mut b)?;
        add_product(backend, &mut c, &a, &b);
        if !quorum.is_mode_a() {
            attempt.reduce(Kind::ToRelay, &mut c)?;
            check::tuples(&mut attempt, &a, &b, &c)?;
        }
        Ok(Self { attempt, a, b, c, spent: 0 })
    }

    /// Opens what has come out of S-boxes. It has the degree of c: 2f in mode A, f in mode B.
    /// Either way the honest shares alone fix it.
    pub(crate) fn open(&mut self, kind: Kind, shares: &mut [Fp]) -> Result<()> {
        let quorum = self.attempt.session.quorum;
        self.attempt.open(kind, if quorum.is_mode_a() { 2 * quorum.f } else { quorum.f }, shares)
    }
}

impl Sboxes for Tuples<'_, '_> {
    type Error = Error;

    fn cube(&mut self, shares: &mut [Fp]) -> Result<()> {
        let (first, backend) = (self.spent, self.attempt.session.backend);
        self.spent += shares.len();
        sub(shares, &self.a[first..self.spent]);
        self.open(Kind::Sbox, shares)?;

        let mut scratch = Secret::zeroed(3 * TILE);
        for (y, at) in shares.chunks_mut(TILE).zip((first..).step_by(TILE)) {
            let [a, b, c] = [&self.a, &self.b, &self.c].map(|all| &all[at..at + y.len()]);
            let (inner, rest) = scratch.split_at_mut(y.len());
            let (middle, rest) = rest.split_at_mut(y.len());
            let outer = &mut rest[..y.len()];
            // Horner's rule: c + y (3b + y (3a + y)).
            inner.copy_from_slice(y);
            add_combination(backend, inner, &[(Fp::new(3), a)]);
            middle.fill(Fp::ZERO);
            add_combination(backend, middle, &[(Fp::new(3), b)]);
            add_product(backend, middle, y, inner);
            outer.copy_from_slice(c);
            add_product(backend, outer, y, middle);
            y.copy_from_slice(outer);
        }
        Ok(())
    }
}
