//! Committed values, and arithmetic on many of them at once.
//!
//! A commitment of degree `d` is a polynomial whose coefficient `d` is the value. The prover has
//! its `d + 1` coefficients, each in a *plane* of its own; the verifier has one plane, its value at
//! Δ. Before two degrees are added, the lower is lifted by a power of the variable.

mod arithmetic;
mod linear;
mod rearrange;

use alloc::borrow::Cow;
use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

pub(crate) use arithmetic::power;
pub use linear::RowSums;
use mpcith_field::gf2::{Element, Field, Horner};
use mpcith_field::{Secret, with_known_len};
use mpcith_symmetric::keccak::{Mode, Sponge};

/// The bytes of a hasher's digests.
pub(crate) const DIGEST_LEN: usize = 64;

/// Who runs a statement.
#[derive(Clone, Copy)]
pub(crate) enum Role {
    Prover,
    Verifier {
        delta: Element,
    },
    /// Has the bare values, as a verifier would if Δ were one and every tag zero.
    Plain,
    /// Has, in place of planes, a digest of the expression that gave them.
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
#[derive(Clone)]
pub struct Values {
    pub(crate) field: Field,
    pub(crate) role: Role,
    degree: usize,
    len: usize,
    planes: Secret,
    /// While the values are sums of witness bits, they are not a plane but a byte each here, all
    /// zeros or all ones. That halves the prover's largest lists, and its products with them.
    masks: Option<Secret>,
}

impl Values {
    pub(crate) fn zeroed(field: Field, role: Role, degree: usize, len: usize) -> Self {
        Self::with_masks(field, role, degree, len, false)
    }

    /// Commitments to `len` bits, all zero so far.
    pub(crate) fn zeroed_bits(field: Field, role: Role, len: usize) -> Self {
        Self::with_masks(field, role, 1, len, matches!(role, Role::Prover | Role::Plain))
    }

    fn with_masks(field: Field, role: Role, degree: usize, len: usize, masked: bool) -> Self {
        let bytes = match role {
            Role::Prover => (degree + 1 - usize::from(masked)) * len * field.size(),
            Role::Verifier { .. } | Role::Plain => usize::from(!masked) * len * field.size(),
            Role::Hasher => DIGEST_LEN,
        };
        let masks = masked.then(|| Secret::zeroed(len));
        Self { field, role, degree, len, planes: Secret::zeroed(bytes), masks }
    }

    /// Public constants, from their encodings.
    pub(crate) fn constants(field: Field, role: Role, encodings: &[u8]) -> Self {
        let (len, planes) = (encodings.len() / field.size(), encodings.into());
        let mut constants = Self { field, role, degree: 0, len, planes, masks: None };
        if matches!(role, Role::Hasher) {
            constants.planes = Secret::zeroed(DIGEST_LEN);
            constants.hashes("constants", &[], &[], encodings);
        }
        constants
    }

    /// Adds a bit to each value. The bits may be secret only if the values are masks.
    pub(crate) fn add_bits(&mut self, bits: &[u8]) {
        if let Some(masks) = &mut self.masks {
            for (masks, &byte) in masks.as_chunks_mut().0.iter_mut().zip(bits) {
                *masks = (u64::from_le_bytes(*masks) ^ spread(byte)).to_le_bytes();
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
            for (keys, &byte) in plane.chunks_exact_mut(8 * size).zip(bits) {
                for (i, key) in keys.chunks_exact_mut(size).enumerate() {
                    let sum = field.decode(key) + multiples[usize::from(byte >> i & 1)];
                    key.copy_from_slice(&field.encode(&sum)[..size]);
                }
            }
        });
    }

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

    /// The encodings of the bare values, which only [`Constraints::plain`](crate::Constraints)
    /// has, once something has been computed from its bits.
    #[doc(hidden)]
    pub fn plain_encodings(&self) -> &[u8] {
        assert!(matches!(self.role, Role::Plain));
        self.plane(0)
    }

    /// For a hasher only: `len` values that stand for the function `name` of these. A gadget that
    /// is hashed this way can be rewritten without changing the digest of a statement.
    #[doc(hidden)]
    pub fn opaque(&self, name: &str, degree: usize, len: usize) -> Option<Self> {
        let mut out = matches!(self.role, Role::Hasher).then(|| self.like(degree, len))?;
        out.hashes(name, &[self], &[], &[]);
        Some(out)
    }

    /// The verifier's Δ.
    pub(crate) fn delta(&self) -> Element {
        let Role::Verifier { delta } = self.role else { unreachable!("only a verifier has Δ") };
        delta
    }

    /// A hasher's digest.
    pub(crate) fn digest(&self) -> &[u8] {
        &self.planes
    }

    /// The same values with every plane in full.
    pub(crate) fn in_full(&self) -> Cow<'_, Self> {
        let Some(masks) = &self.masks else { return Cow::Borrowed(self) };
        let mut full = self.like(self.degree, self.len);
        let (tags, values) = full.planes.split_at_mut(self.planes.len());
        tags.copy_from_slice(&self.planes);
        for (value, mask) in values.chunks_exact_mut(self.field.size()).zip(masks.iter()) {
            value[0] = mask & 1;
        }
        Cow::Owned(full)
    }

    /// The planes that are stored as such.
    pub(crate) fn plane_count(&self) -> usize {
        let planes = if matches!(self.role, Role::Prover) { self.degree + 1 } else { 1 };
        planes - usize::from(self.masks.is_some())
    }

    pub(crate) fn plane(&self, index: usize) -> &[u8] {
        self.plane_range(index..index + 1)
    }

    fn plane_range(&self, range: Range<usize>) -> &[u8] {
        let bytes = self.len * self.field.size();
        &self.planes[range.start * bytes..range.end * bytes]
    }

    pub(crate) fn plane_mut(&mut self, index: usize) -> &mut [u8] {
        let bytes = self.len * self.field.size();
        &mut self.planes[index * bytes..][..bytes]
    }

    /// The polynomial hash of one plane, which may be the masks.
    pub(crate) fn hash_plane(&self, index: usize, point: &Horner) -> Element {
        match &self.masks {
            Some(masks) if index == self.plane_count() => point.of_masks(masks),
            _ => point.extend(Element::ZERO, self.plane(index)),
        }
    }

    /// Sets one element of one plane.
    fn set(&mut self, plane: usize, index: usize, element: Element) {
        let encoding = self.field.encode(&element);
        self.plane_mut(plane)[index * encoding.len()..][..encoding.len()].copy_from_slice(encoding);
    }

    fn like(&self, degree: usize, len: usize) -> Self {
        Self::zeroed(self.field, self.role, degree, len)
    }

    /// Zeros of this degree, which are masks if these values are.
    fn resized(&self, len: usize) -> Self {
        Self::with_masks(self.field, self.role, self.degree, len, self.masks.is_some())
    }

    /// Fills each plane of `out` from that of these values, and then the masks, by
    /// `fill(to, from, bytes of one value)`.
    fn map_planes(&self, out: &mut Self, fill: impl Fn(&mut [u8], &[u8], usize)) {
        for p in 0..self.plane_count() {
            fill(out.plane_mut(p), self.plane(p), self.field.size());
        }
        if let (Some(to), Some(from)) = (&mut out.masks, &self.masks) {
            fill(to, from, 1);
        }
    }

    /// For the operations that only the signature schemes use, which have no digest.
    fn assert_not_hashed(&self) {
        assert!(
            !matches!(self.role, Role::Hasher),
            "this operation is not in the public interface"
        );
    }

    /// If this is a hasher's result, makes it the digest of how it came about, and says so.
    fn hashes(
        &mut self,
        operation: &str,
        inputs: &[&Self],
        numbers: &[usize],
        data: &[u8],
    ) -> bool {
        if !matches!(self.role, Role::Hasher) {
            return false;
        }
        let mut sponge = Sponge::new(self.field.backend(), Mode::SHAKE256);
        let lengths = [operation.len(), inputs.len(), numbers.len(), data.len(), self.len];
        for &number in lengths.iter().chain(numbers) {
            sponge.absorb(&(number as u64).to_le_bytes());
        }
        for input in inputs {
            sponge.absorb(input.digest());
        }
        sponge.absorb(operation.as_bytes()).absorb(data).finish(&mut self.planes);
        true
    }
}

/// Byte `i` is all ones if bit `i` is set, else zero.
#[inline]
fn spread(byte: u8) -> u64 {
    let mut bits = u64::from(byte);
    bits = (bits | bits << 28) & 0x0000_000f_0000_000f;
    bits = (bits | bits << 14) & 0x0003_0003_0003_0003;
    bits = (bits | bits << 7) & 0x0101_0101_0101_0101;
    (bits << 8).wrapping_sub(bits)
}

impl fmt::Debug for Values {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Values");
        fields.field("len", &self.len).field("degree", &self.degree).finish_non_exhaustive()
    }
}
