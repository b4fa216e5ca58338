//! VOLE commitments (FAEST v2.0, Definition 6.1), in lists.
//!
//! A commitment `⟨x⟩^d` of degree `d` is a polynomial `ρ(X) = ρ_0 + ρ_1·X + ... + x·X^d`, whose top
//! coefficient is the value. The prover has the coefficients, and the verifier has `ρ(Δ)`. The text
//! works on one commitment at a time. A [`Values`] is a list of them, all of one degree, so that each
//! operation is one pass of a vector kernel.
//!
//! | File | What it has |
//! |---|---|
//! | `planes` | how a list is stored |
//! | `arithmetic` | Add and Multiply (Fig. 6.1) |
//! | `linear` | sums with public weights, such as ByteCombine (Fig. 6.3) |
//! | `rearrange` | picking values and joining lists |
//! | `expression` | the digest of how a list came about, which signatures do without |

mod arithmetic;
mod expression;
mod linear;
mod planes;
mod rearrange;

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;

pub(crate) use arithmetic::power;
pub(crate) use expression::{DIGEST_LEN, Expression, Run};
pub use linear::RowSums;
use mpcith_field::Secret;
use mpcith_field::gf2::{Element, Field};

/// Who runs a statement, which decides what a list holds of each commitment `ρ`.
#[derive(Clone, Copy)]
pub(crate) enum Role {
    /// Has every coefficient.
    Prover,
    /// Has `ρ(Δ)`.
    Verifier { delta: Element },
    /// Has the bare value, as a verifier would if Δ were one and every lower coefficient zero.
    Plain,
    /// Has nothing, and runs the statement for its [`Expression`]s alone.
    Hasher,
}

impl Role {
    /// [`Field::encode_all`], which cuts short an element of a larger field. A hasher, which is the
    /// first to run a user's statement, refuses one.
    #[inline]
    pub(crate) fn encode_all(
        self,
        field: Field,
        elements: impl IntoIterator<Item = Element>,
    ) -> Vec<u8> {
        if !matches!(self, Self::Hasher) {
            return field.encode_all(elements);
        }
        field.encode_all(elements.into_iter().inspect(|element| {
            assert!(
                field.decode(field.encode(element)) == *element,
                "an element is from a larger field"
            );
        }))
    }
}

/// A list of committed elements of GF(2^λ), on which a [`Statement`](crate::Statement) computes
/// without seeing them.
///
/// `+` and `*` work item by item on lists of equal length, by value or by reference, and panic on
/// unequal ones. Sums and rearrangements keep the highest degree of their inputs; a product has the
/// sum of the degrees. Each operation has a fixed cost, so work on long lists, not item by item.
///
/// A list belongs to the call of [`constrain`](crate::Statement::constrain) that made it, constants
/// too. To use it with the lists or the constraints of another call is a mistake, and panics.
#[derive(Clone)]
pub struct Values {
    pub(crate) field: Field,
    pub(crate) role: Role,
    degree: usize,
    len: usize,
    /// The planes, one after another, each with the encodings of `len` elements.
    planes: Secret,
    /// The top plane in short, while the values are known to be bits. It is then not in `planes`.
    spread_bits: Option<Secret>,
    /// How the list came about, in a run that is traced.
    expression: Option<Box<Expression>>,
}

impl Values {
    /// The number of values.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The degree of each, as a polynomial in the witness bits.
    pub fn degree(&self) -> usize {
        self.degree
    }

    /// The verifier's Δ.
    pub(crate) fn delta(&self) -> Element {
        let Role::Verifier { delta } = self.role else { unreachable!("only a verifier has Δ") };
        delta
    }

    /// Whether there is nothing to compute but the expression.
    pub(crate) fn is_hashed_only(&self) -> bool {
        matches!(self.role, Role::Hasher)
    }
}

impl fmt::Debug for Values {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Values");
        fields.field("len", &self.len).field("degree", &self.degree).finish_non_exhaustive()
    }
}
