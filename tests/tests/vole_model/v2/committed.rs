//! Values under VOLE commitments (Figs. 6.1 and 6.21), which let the signer and the verifier run
//! the same constraints.

use std::ops::{Add, Mul};

use crate::field::{Gf, Poly, bit};

/// `⟨x⟩^d`. In these fields a difference is a sum, so `+` also stands for the figures' `−`.
#[derive(Clone)]
pub enum Committed {
    /// `ρ_x(X)`, of degree `d`, whose top coefficient is `x`.
    Signer(Poly),
    /// `γ_x = ρ_x(Δ)`.
    Verifier { gamma: Gf, d: usize, delta: Gf },
}

use Committed::{Signer, Verifier};

impl Committed {
    /// The product with `X` or Δ until the degree is `d`. For `d` = 3 this is Deg2To3.
    pub fn lift(self, d: usize) -> Self {
        match self {
            Signer(rho) => Signer(rho.lift(d)),
            Verifier { gamma, d: own, delta } => {
                Verifier { gamma: (own..d).fold(gamma, |gamma, _| gamma * delta), d, delta }
            }
        }
    }

    /// A public value at degree 0, on the side that `self` is on.
    fn public(&self, c: Gf) -> Self {
        match *self {
            Signer(_) => Signer(Poly(vec![c])),
            Verifier { delta, .. } => Verifier { gamma: c, d: 0, delta },
        }
    }

    /// ConstantToVOLE of each bit of `x`, on the side that `self` is on.
    pub fn constant_to_vole(&self, lambda: usize, x: &[u8]) -> Vec<Self> {
        let constant = |i| self.public(Gf::new(lambda, &[bit(x, i).into()])).lift(1);
        (0..8 * x.len()).map(constant).collect()
    }

    pub fn rho(&self) -> &Poly {
        let Signer(rho) = self else { panic!("only the signer has the polynomial") };
        rho
    }

    pub fn gamma(&self) -> Gf {
        let Verifier { gamma, .. } = self else { panic!("only the verifier has the key") };
        *gamma
    }
}

/// Add.
impl Add for &Committed {
    type Output = Committed;

    fn add(self, y: Self) -> Committed {
        match (self, y) {
            (Signer(x), Signer(y)) => Signer(x.clone() + y.clone()),
            (&Verifier { d: d1, delta, .. }, &Verifier { d: d2, .. }) => {
                let d = d1.max(d2);
                let gamma = self.clone().lift(d).gamma() + y.clone().lift(d).gamma();
                Verifier { gamma, d, delta }
            }
            _ => panic!("one commitment is the signer's and one the verifier's"),
        }
    }
}

/// Multiply.
impl Mul for &Committed {
    type Output = Committed;

    fn mul(self, y: Self) -> Committed {
        match (self, y) {
            (Signer(x), Signer(y)) => Signer(x.clone() * y.clone()),
            (&Verifier { gamma: x, d: d1, delta }, &Verifier { gamma: y, d: d2, .. }) => {
                Verifier { gamma: x * y, d: d1 + d2, delta }
            }
            _ => panic!("one commitment is the signer's and one the verifier's"),
        }
    }
}

/// Add Constant.
impl Add<Gf> for &Committed {
    type Output = Committed;

    fn add(self, c: Gf) -> Committed {
        self + &self.public(c)
    }
}

/// The product with a constant, which keeps the degree.
impl Mul<Gf> for &Committed {
    type Output = Committed;

    fn mul(self, c: Gf) -> Committed {
        self * &self.public(c)
    }
}

pub fn sum(terms: impl IntoIterator<Item = Committed>) -> Committed {
    terms.into_iter().reduce(|x, y| &x + &y).unwrap()
}
