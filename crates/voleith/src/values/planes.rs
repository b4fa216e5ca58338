//! How a list of commitments is stored.
//!
//! A *plane* has one field element for each value of a list. The prover's plane `p` has every
//! coefficient `ρ_p`, so its top plane has the values themselves. The verifier's only plane has
//! every `ρ(Δ)`. A linear map acts on each plane alike, whoever holds it.
//!
//! Witness bits and their sums are 0 or 1. While a list has only those, the plane of its values is
//! kept as *spread bits*: a byte for each, all zeros or all ones. That halves the prover's largest
//! lists, and makes a product with a public element an AND.

use alloc::borrow::Cow;

use mpcith_field::gf2::{Element, Field, Horner};
use mpcith_field::{Secret, with_known_len};

use super::{Role, Values, power};

/// The planes that `role` has of commitments of `degree`, counting one of spread bits.
fn planes_of(role: Role, degree: usize) -> usize {
    match role {
        Role::Prover => degree + 1,
        Role::Verifier { .. } | Role::Plain => 1,
        Role::Hasher => 0,
    }
}

/// New lists. None has an expression yet.
impl Values {
    /// `len` zero polynomials.
    pub(crate) fn zeroed(field: Field, role: Role, degree: usize, len: usize) -> Self {
        Self::allocate(field, role, degree, len, false)
    }

    /// Commitments to `len` bits, all zero so far.
    pub(crate) fn zeroed_bits(field: Field, role: Role, len: usize) -> Self {
        Self::allocate(field, role, 1, len, matches!(role, Role::Prover | Role::Plain))
    }

    /// A prover's or a verifier's commitments to bits, with these tags or keys. The prover's bits are
    /// all zero so far.
    pub(crate) fn zero_bits_with(field: Field, role: Role, tags: Secret) -> Self {
        let len = tags.len() / field.size();
        let spread_bits = matches!(role, Role::Prover).then(|| Secret::zeroed(len));
        Self { field, role, degree: 1, len, planes: tags, spread_bits, expression: None }
    }

    pub(super) fn allocate(
        field: Field,
        role: Role,
        degree: usize,
        len: usize,
        spread: bool,
    ) -> Self {
        let full_planes = planes_of(role, degree) - usize::from(spread);
        let planes = Secret::zeroed(full_planes * len * field.size());
        let spread_bits = spread.then(|| Secret::zeroed(len));
        Self { field, role, degree, len, planes, spread_bits, expression: None }
    }

    /// Public constants, from their encodings. A constant polynomial is the same for every role.
    pub(super) fn of_degree_0(field: Field, role: Role, encodings: &[u8]) -> Self {
        let len = encodings.len() / field.size();
        let planes = Secret::from(if matches!(role, Role::Hasher) { &[] } else { encodings });
        Self { field, role, degree: 0, len, planes, spread_bits: None, expression: None }
    }

    /// Zeros for the same party, with every plane in full.
    pub(super) fn like(&self, degree: usize, len: usize) -> Self {
        Self::zeroed(self.field, self.role, degree, len)
    }

    /// Zeros of this degree, which are spread bits if these values are.
    #[doc(hidden)]
    pub fn zeros(&self, len: usize) -> Self {
        Self::allocate(self.field, self.role, self.degree, len, self.spread_bits.is_some())
    }

    /// The same values with every plane in full.
    pub(crate) fn in_full(&self) -> Cow<'_, Self> {
        let Some(bits) = &self.spread_bits else { return Cow::Borrowed(self) };
        let mut full = self.like(self.degree, self.len);
        let (lower, top) = full.planes.split_at_mut(self.planes.len());
        lower.copy_from_slice(&self.planes);
        for (value, bit) in top.chunks_exact_mut(self.field.size()).zip(bits.iter()) {
            value[0] = bit & 1;
        }
        Cow::Owned(full)
    }
}

/// The planes themselves.
impl Values {
    /// The planes that are stored in full.
    pub(crate) fn plane_count(&self) -> usize {
        planes_of(self.role, self.degree) - usize::from(self.spread_bits.is_some())
    }

    pub(crate) fn plane(&self, index: usize) -> &[u8] {
        let bytes = self.len * self.field.size();
        &self.planes[index * bytes..][..bytes]
    }

    pub(crate) fn plane_mut(&mut self, index: usize) -> &mut [u8] {
        let bytes = self.len * self.field.size();
        &mut self.planes[index * bytes..][..bytes]
    }

    /// The encodings of the bare values, which only [`Constraints::plain`](crate::Constraints)
    /// has, once something has been computed from its bits.
    #[doc(hidden)]
    pub fn plain_encodings(&self) -> &[u8] {
        assert!(matches!(self.role, Role::Plain));
        self.plane(0)
    }

    /// Sets one element of one plane.
    pub(super) fn set(&mut self, plane: usize, index: usize, element: Element) {
        let encoding = self.field.encode(&element);
        self.plane_mut(plane)[index * encoding.len()..][..encoding.len()].copy_from_slice(encoding);
    }

    /// Fills each plane of `out` from that of these values, spread bits included, by
    /// `fill(to, from, bytes of one value)`.
    pub(super) fn map_planes(&self, out: &mut Self, fill: impl Fn(&mut [u8], &[u8], usize)) {
        for p in 0..self.plane_count() {
            fill(out.plane_mut(p), self.plane(p), self.field.size());
        }
        if let (Some(to), Some(from)) = (&mut out.spread_bits, &self.spread_bits) {
            fill(to, from, 1);
        }
    }

    /// The polynomial hash of one plane, which may be the spread bits.
    pub(crate) fn hash_plane(&self, index: usize, point: &Horner) -> Element {
        match &self.spread_bits {
            Some(bits) if index == self.plane_count() => point.of_spread_bits(bits),
            _ => point.extend(Element::ZERO, self.plane(index)),
        }
    }

    /// Add Constant (FAEST v2.0, Fig. 6.1), with bit `i` of a string as the constant `c` of value
    /// `i`: the prover adds `c·X^d`, and the verifier `c·Δ^d`. The string may be secret only if the
    /// values are spread bits.
    pub(crate) fn add_bits(&mut self, bits: &[u8]) {
        if let Some(values) = &mut self.spread_bits {
            for (eight, &byte) in values.as_chunks_mut().0.iter_mut().zip(bits) {
                *eight = (u64::from_le_bytes(*eight) ^ spread(byte)).to_le_bytes();
            }
            return;
        }
        let (field, top) = (self.field, self.plane_count() - 1);
        let one = match self.role {
            Role::Verifier { delta } => power(field, delta, self.degree),
            _ => Element::ONE,
        };
        let (multiples, plane) = ([Element::ZERO, one], self.plane_mut(top));
        with_known_len!(field.size(), size => {
            for (eight, &byte) in plane.chunks_exact_mut(8 * size).zip(bits) {
                for (i, element) in eight.chunks_exact_mut(size).enumerate() {
                    let sum = field.decode(element) + multiples[usize::from(byte >> i & 1)];
                    element.copy_from_slice(&field.encode(&sum)[..size]);
                }
            }
        });
    }
}

/// Byte `i` is all ones if bit `i` is set, else zero.
#[inline]
fn spread(byte: u8) -> u64 {
    // Move the nibbles apart, then the pairs, then the bits, and multiply each by 255.
    let mut bits = u64::from(byte);
    bits = (bits | bits << 28) & 0x0000_000f_0000_000f;
    bits = (bits | bits << 14) & 0x0003_0003_0003_0003;
    bits = (bits | bits << 7) & 0x0101_0101_0101_0101;
    (bits << 8).wrapping_sub(bits)
}
