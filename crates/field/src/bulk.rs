//! Operations on many elements at once, on the vector back ends.
//!
//! Each gives what the operators would, on every [`Backend`]. Every element may be secret; lengths
//! are public. None allocates, and the time is linear in the number of products. In the large
//! fields a dot product is reduced only once, so it is cheaper than as many single products.
//!
//! ```
//! use mpcith_field::{Backend, FiniteField, Gf251, bulk};
//!
//! let matrix = [1, 2, 3, 4, 5, 6].map(Gf251::new);
//! let vector = [1, 10, 100].map(Gf251::new);
//! let mut image = [Gf251::ZERO; 2];
//! bulk::matrix_times_vector(Backend::detect(), &mut image, &matrix, &vector)?;
//! assert_eq!(image, [70, 152].map(Gf251::new));
//! # Ok::<(), bulk::LengthError>(())
//! ```

use core::fmt;

use crate::{Backend, FiniteField};

/// Sets `out[i]` to `a[i] * b[i]`.
///
/// # Errors
/// Unless all three have one length. Then `out` is unchanged.
pub fn products<F: FiniteField>(
    backend: Backend,
    out: &mut [F],
    a: &[F],
    b: &[F],
) -> Result<(), LengthError> {
    LengthError::check(a.len(), b.len())?;
    LengthError::check(a.len(), out.len())?;
    F::products_kernel(backend, out, a, b);
    Ok(())
}

/// The sum of all `a[i] * b[i]`, which is zero if there are none.
///
/// # Errors
/// Unless both have one length.
pub fn dot<F: FiniteField>(backend: Backend, a: &[F], b: &[F]) -> Result<F, LengthError> {
    LengthError::check(a.len(), b.len())?;
    Ok(F::dot_kernel(backend, a, b))
}

/// Sets `out[i]` to the dot product of `vector` and row `i` of `matrix`, which is stored row after
/// row.
///
/// # Errors
/// Unless `matrix` has `out.len() * vector.len()` elements. Then `out` is unchanged.
pub fn matrix_times_vector<F: FiniteField>(
    backend: Backend,
    out: &mut [F],
    matrix: &[F],
    vector: &[F],
) -> Result<(), LengthError> {
    let columns = vector.len();
    LengthError::check(out.len().saturating_mul(columns), matrix.len())?;
    for (row, out) in out.iter_mut().enumerate() {
        *out = F::dot_kernel(backend, &matrix[row * columns..][..columns], vector);
    }
    Ok(())
}

/// An operand's length does not fit the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LengthError {
    /// The number of elements that the other operands call for.
    pub expected: usize,
    /// The number that it has.
    pub found: usize,
}

impl LengthError {
    fn check(expected: usize, found: usize) -> Result<(), Self> {
        if expected == found { Ok(()) } else { Err(Self { expected, found }) }
    }
}

impl fmt::Display for LengthError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "an operand has {} field elements where {} are needed", self.found, self.expected)
    }
}

impl core::error::Error for LengthError {}
