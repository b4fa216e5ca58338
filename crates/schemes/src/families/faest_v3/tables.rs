//! The constant matrices of FAEST v3.

use mpcith_commit::Shape;
use mpcith_field::bits::Matrix;

/// What joins the vectors of one parameter set of FAEST v3.
///
/// Vector `t` has an irreducible modulus of its depth. Residues, one after another, are `n = λ - w`
/// bits. A *gate* multiplies one bit that depends on a mask by one that depends on Δ.
pub(crate) struct CrtTables {
    shape: Shape,
    /// Each as 4 little-endian bytes.
    moduli: &'static [u8],
    /// Their product, as a field element.
    pub m_tree: &'static [u8],
    /// From a mask to its bit of each gate.
    pub f: Matrix<'static>,
    /// From the residues of Δ to its bit of each gate.
    pub g: Matrix<'static>,
    /// From residues to the field element of lowest degree that has them.
    pub w_crt: Matrix<'static>,
    /// These two take the residues of a product, and its gates, to that product.
    pub w_tree: Matrix<'static>,
    /// See `w_tree`.
    pub w_gate: Matrix<'static>,
}

impl CrtTables {
    /// Reads the moduli, their product and the matrices, in the order of the fields. A matrix goes
    /// row by row, each row padded with zeros to a multiple of 64 bits.
    pub const fn new(shape: Shape, gates: usize, bytes: &'static [u8]) -> Self {
        let (size, bits) = (shape.seed_len(), 8 * shape.seed_len());
        let (moduli, bytes) = bytes.split_at(4 * shape.vectors());
        let (m_tree, bytes) = bytes.split_at(size);
        let (f, bytes) = Matrix::split_off(bytes, gates, bits);
        let (g, bytes) = Matrix::split_off(bytes, gates, bits);
        let (w_crt, bytes) = Matrix::split_off(bytes, bits, bits);
        let (w_tree, bytes) = Matrix::split_off(bytes, bits, bits);
        let (w_gate, bytes) = Matrix::split_off(bytes, bits, gates);
        assert!(bytes.is_empty() && gates.is_multiple_of(8));
        Self { shape, moduli, m_tree, f, g, w_crt, w_tree, w_gate }
    }

    /// The vectors that these tables are for.
    pub const fn shape(&self) -> Shape {
        self.shape
    }

    /// The number of gates.
    pub fn gates(&self) -> usize {
        self.f.rows()
    }

    /// The modulus of a vector, with bit `i` for `X^i`.
    pub fn modulus(&self, vector: usize) -> u32 {
        u32::from_le_bytes(self.moduli.as_chunks().0[vector])
    }
}
