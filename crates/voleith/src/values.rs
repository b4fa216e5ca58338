//! Committed values, and arithmetic on many of them at once.
//!
//! A commitment of degree `d` is a polynomial whose coefficient `d` is the value. The prover has
//! its `d + 1` coefficients, each in a *plane* of its own; the verifier has one plane, its value at
//! Δ. Before two degrees are added, the lower is lifted by a power of the variable.

use alloc::vec::Vec;
use core::borrow::Borrow;
use core::fmt;
use core::ops::{Add, Mul, Range};

use mpcith_field::bits::{bit, xor_into};
use mpcith_field::gf2::{Element, Field};
use mpcith_field::{Secret, dispatch};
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
    pub(crate) planes: Secret,
}

impl Values {
    pub(crate) fn zeroed(field: Field, role: Role, degree: usize, len: usize) -> Self {
        let bytes = match role {
            Role::Prover => (degree + 1) * len * field.size(),
            Role::Verifier { .. } | Role::Plain => len * field.size(),
            Role::Hasher => DIGEST_LEN,
        };
        Self { field, role, degree, len, planes: Secret::zeroed(bytes) }
    }

    /// Public constants, from their encodings.
    pub(crate) fn constants(field: Field, role: Role, encodings: &[u8]) -> Self {
        let mut constants = Self::zeroed(field, role, 0, encodings.len() / field.size());
        if !constants.hashes("constants", &[], &[], encodings) {
            constants.planes.copy_from_slice(encodings);
        }
        constants
    }

    /// Adds a bit to each value of degree 1.
    pub(crate) fn add_bits(&mut self, bits: &[u8]) {
        let (field, role) = (self.field, self.role);
        let top = self.plane_count() - 1;
        let values = self.plane_mut(top).chunks_exact_mut(field.size()).enumerate();
        match role {
            Role::Prover | Role::Plain => values.for_each(|(i, value)| value[0] ^= bit(bits, i)),
            Role::Verifier { delta } => {
                let multiples = [Element::ZERO, delta];
                for (i, key) in values {
                    xor_short(key, field.encode(&multiples[usize::from(bit(bits, i))]));
                }
            }
            Role::Hasher => unreachable!("a hasher has no witness"),
        }
    }

    /// Sets one element of one plane.
    pub(crate) fn set(&mut self, plane: usize, index: usize, element: Element) {
        let encoding = self.field.encode(&element);
        self.plane_mut(plane)[index * encoding.len()..][..encoding.len()].copy_from_slice(encoding);
    }

    /// Takes away the values from `at` on.
    #[doc(hidden)]
    pub fn split_off(&mut self, at: usize) -> Self {
        let (rest, size) = (self.slice(at..self.len), self.field.size());
        if matches!(self.role, Role::Hasher) {
            *self = self.slice(0..at);
            return rest;
        }
        for p in 1..self.plane_count() {
            self.planes.copy_within(p * self.len * size..(p * self.len + at) * size, p * at * size);
        }
        self.len = at;
        let len = self.plane_count() * at * size;
        self.planes.truncate(len);
        rest
    }

    /// The verifier's Δ.
    pub(crate) fn delta(&self) -> Element {
        let Role::Verifier { delta } = self.role else { unreachable!("only a verifier has Δ") };
        delta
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

    /// The values in `range`.
    ///
    /// # Panics
    /// If it reaches past the end.
    pub fn slice(&self, range: Range<usize>) -> Self {
        self.pieces(range.len(), [range.start])
    }

    /// The values at `indices`, which may repeat.
    ///
    /// # Panics
    /// If one is past the end.
    pub fn select(&self, indices: impl IntoIterator<Item = usize>) -> Self {
        self.pieces(1, indices)
    }

    /// The `width` values from each of `starts` on.
    #[doc(hidden)]
    pub fn pieces(&self, width: usize, starts: impl IntoIterator<Item = usize>) -> Self {
        self.gather(width, &starts.into_iter().collect::<Vec<_>>())
    }

    /// The places `wanted` of each group of `width` values.
    #[doc(hidden)]
    pub fn columns(&self, width: usize, wanted: Range<usize>) -> Self {
        self.pieces(wanted.len(), (wanted.start..self.len).step_by(width))
    }

    fn gather(&self, width: usize, starts: &[usize]) -> Self {
        assert!(starts.iter().all(|start| start + width <= self.len), "no value has that index");
        let mut out = self.like(self.degree, width * starts.len());
        if out.hashes("pieces", &[self], starts, &[]) || out.is_empty() {
            return out;
        }
        let size = self.field.size();
        for p in 0..self.plane_count() {
            let (from, to) = (self.plane(p), out.plane_mut(p));
            match width * size {
                16 => gather::<16>(to, from, starts, size, 16),
                24 => gather::<24>(to, from, starts, size, 24),
                32 => gather::<32>(to, from, starts, size, 32),
                len => gather::<0>(to, from, starts, size, len),
            }
        }
        out
    }

    /// The values of `parts`, one list after another.
    ///
    /// # Panics
    /// If there are no parts.
    pub fn concat(parts: &[impl Borrow<Self>]) -> Self {
        Self::join(&parts.iter().map(Borrow::borrow).collect::<Vec<_>>())
    }

    fn join(parts: &[&Self]) -> Self {
        let degree = parts.iter().map(|part| part.degree).max().expect("there is a part");
        let mut out = parts[0].like(degree, parts.iter().map(|part| part.len).sum());
        if !out.hashes("concat", parts, &[], &[]) {
            parts.iter().fold(0, |at, part| {
                out.add_at(at, part);
                at + part.len
            });
        }
        out
    }

    /// Cuts the list into groups as long as `weights`, and gives `Σ weights[i] · group[i]` for
    /// each. The weights are public.
    ///
    /// # Panics
    /// If the groups do not come out even.
    pub fn combine(&self, weights: &[Element]) -> Self {
        self.transform(&self.field.encode_all(weights.iter().copied()), weights.len())
    }

    /// Each λ bits as one element, whose encoding they are.
    ///
    /// # Panics
    /// If the length is no multiple of λ.
    pub fn pack(&self) -> Self {
        let size = self.field.size();
        let mut powers = alloc::vec![0; 8 * size * size];
        for (i, power) in powers.chunks_exact_mut(size).enumerate() {
            power[i / 8] = 1 << (i % 8);
        }
        self.transform(&powers, 8 * size)
    }

    /// Each 8 bits as an element of the AES field, GF(2^8), within the large field.
    ///
    /// # Panics
    /// If the length is no multiple of 8.
    pub fn bytes(&self) -> Self {
        self.combine(&core::array::from_fn::<_, 8, _>(|i| self.field.embed_vartime(1 << i)))
    }

    /// Multiplies each group of `width` values by a public matrix, given row by row.
    #[doc(hidden)]
    pub fn transform(&self, matrix: &[u8], width: usize) -> Self {
        assert!(width > 0 && self.len.is_multiple_of(width), "the groups do not come out even");
        let rows = matrix.len() / (width * self.field.size());
        let mut out = self.like(self.degree, self.len / width * rows);
        if !out.hashes("transform", &[self], &[width], matrix) {
            // The planes are groups too, so all go in one call.
            self.field.transform(&mut out.planes, matrix, width, &self.planes);
        }
        out
    }

    /// Starts `count` weighted sums of these values.
    #[doc(hidden)]
    pub fn row_sums(&self, count: usize) -> RowSums<'_> {
        assert!(!matches!(self.role, Role::Hasher), "row sums are not in the public interface");
        RowSums { input: self, sums: self.like(self.degree, count) }
    }

    /// The encodings of the bare values, which only [`Constraints::plain`](crate::Constraints)
    /// has.
    #[doc(hidden)]
    pub fn plain_encodings(&self) -> &[u8] {
        assert!(matches!(self.role, Role::Plain));
        &self.planes
    }

    /// For a hasher only: `len` values that stand for the function `name` of these. A gadget that
    /// is hashed this way can be rewritten without changing the digest of a statement.
    #[doc(hidden)]
    pub fn opaque(&self, name: &str, degree: usize, len: usize) -> Option<Self> {
        let mut out = matches!(self.role, Role::Hasher).then(|| self.like(degree, len))?;
        out.hashes(name, &[self], &[], &[]);
        Some(out)
    }

    fn like(&self, degree: usize, len: usize) -> Self {
        Self::zeroed(self.field, self.role, degree, len)
    }

    pub(crate) fn plane_count(&self) -> usize {
        if matches!(self.role, Role::Prover) { self.degree + 1 } else { 1 }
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
            sponge.absorb(&input.planes);
        }
        sponge.absorb(operation.as_bytes()).absorb(data).finish(&mut self.planes);
        true
    }

    /// Adds `other`, lifted to this degree, to the values from `at` on.
    fn add_at(&mut self, at: usize, other: &Self) {
        let (field, lift) = (self.field, self.degree - other.degree);
        let bytes = at * field.size()..(at + other.len) * field.size();
        let xor = |to: &mut [u8], from: &[u8]| dispatch!(field.backend(), _ => xor_into(to, from));
        match self.role {
            Role::Verifier { delta } if lift > 0 => {
                let mut lifted = Secret::zeroed(bytes.len());
                field.scale(&mut lifted, power(field, delta, lift), &other.planes);
                xor(&mut self.planes[bytes], &lifted);
            }
            Role::Prover => (0..=other.degree)
                .for_each(|p| xor(&mut self.plane_mut(lift + p)[bytes.clone()], other.plane(p))),
            _ => xor(&mut self.planes[bytes], &other.planes),
        }
    }

    fn plus(mut self, other: &Self) -> Self {
        assert_eq!(self.len, other.len, "the lists have different lengths");
        if matches!(self.role, Role::Hasher) {
            let mut sum = self.like(self.degree.max(other.degree), self.len);
            sum.hashes("add", &[&self, other], &[], &[]);
            return sum;
        }
        if self.degree < other.degree {
            return other.clone().plus(&self);
        }
        self.add_at(0, other);
        self
    }

    fn times(&self, other: &Self) -> Self {
        assert_eq!(self.len, other.len, "the lists have different lengths");
        let mut out = self.like(self.degree.saturating_add(other.degree), self.len);
        if out.hashes("multiply", &[self, other], &[], &[]) {
            return out;
        }
        let (ours, theirs) = (self.plane_count(), other.plane_count());
        for k in 0..out.plane_count() {
            let terms = (k + 1).saturating_sub(theirs)..ours.min(k + 1);
            let partners = other.plane_range(k + 1 - terms.end..k + 1 - terms.start);
            self.field.convolve(out.plane_mut(k), self.plane_range(terms), partners);
        }
        out
    }
}

/// Weighted sums over ranges of a list, whose public weights come a row at a time.
pub struct RowSums<'a> {
    input: &'a Values,
    sums: Values,
}

impl RowSums<'_> {
    /// Makes sum `index` that of the values in `range`. The weights lie `stride` bytes apart, and
    /// only the first `used` bytes of each count: all, or at most 8.
    pub fn set(
        &mut self,
        index: usize,
        range: Range<usize>,
        weights: &[u8],
        stride: usize,
        used: usize,
    ) {
        let (field, size) = (self.input.field, self.input.field.size());
        for p in 0..self.input.plane_count() {
            let values = &self.input.plane(p)[range.start * size..range.end * size];
            let sum = match used == size {
                true => field.dot(values, weights, stride),
                false => field.dot_short(values, weights, stride, used),
            };
            self.sums.set(p, index, sum);
        }
    }

    /// The sums; those never set are zero.
    pub fn finish(self) -> Values {
        self.sums
    }
}

/// Copies `len` bytes from each start. `LEN` is `len` where that is worth knowing, else zero.
fn gather<const LEN: usize>(to: &mut [u8], from: &[u8], starts: &[usize], size: usize, len: usize) {
    let len = if LEN > 0 { LEN } else { len };
    for (piece, start) in to.chunks_exact_mut(len).zip(starts) {
        piece.copy_from_slice(&from[start * size..][..len]);
    }
}

/// [`xor_into`] for one element.
#[inline]
fn xor_short(to: &mut [u8], from: &[u8]) {
    for (to, from) in to.as_chunks_mut().0.iter_mut().zip(from.as_chunks().0) {
        *to = (u64::from_ne_bytes(*to) ^ u64::from_ne_bytes(*from)).to_ne_bytes();
    }
}

pub(crate) fn power(field: Field, base: Element, exponent: usize) -> Element {
    (0..exponent).map(|_| base).reduce(|a, b| field.mul(a, b)).unwrap_or(Element::ONE)
}

impl<T: Borrow<Values>> Add<T> for Values {
    type Output = Values;

    fn add(self, other: T) -> Values {
        self.plus(other.borrow())
    }
}

impl<T: Borrow<Values>> Add<T> for &Values {
    type Output = Values;

    fn add(self, other: T) -> Values {
        self.clone().plus(other.borrow())
    }
}

impl<T: Borrow<Values>> Mul<T> for Values {
    type Output = Values;

    fn mul(self, other: T) -> Values {
        self.times(other.borrow())
    }
}

impl<T: Borrow<Values>> Mul<T> for &Values {
    type Output = Values;

    fn mul(self, other: T) -> Values {
        self.times(other.borrow())
    }
}

impl fmt::Debug for Values {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Values");
        fields.field("len", &self.len).field("degree", &self.degree).finish_non_exhaustive()
    }
}
