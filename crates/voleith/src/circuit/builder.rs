//! Where a computation gets its wires, and where its results go.

use alloc::vec::Vec;
use core::cell::RefCell;
use core::{fmt, ptr};

use mpcith_field::gf2::{Element, Field};

use super::error::Error;
use super::graph::{Gate, Graph, Id, ONE, ZERO};
use super::wires::{Bit, Scalar, Wire, Wires};
use super::word::{Byte, Word};
use super::{Circuit, lower};
use crate::MAX_DEGREE;

/// Records a computation, from which both the witness and the constraints follow.
///
/// It hands out wires, which are `Copy` and have operators. Sums and XORs are free. Products and ANDs
/// of secrets raise the degree, and where that would pass the circuit's limit the builder *commits*:
/// it puts a value into the witness, with the constraint that makes it right. Whatever no output and
/// no requirement depends on is dropped.
///
/// An operator cannot fail, so a mistake such as a wire of another builder is kept for
/// [`Self::finish`] to return. The [module](super) has an example.
pub struct Builder {
    pub(super) graph: RefCell<Graph>,
}

/// An input that has been declared. Its wires are made as they are asked for.
#[derive(Clone, Copy)]
pub(super) struct Input {
    gate: fn(u32) -> Gate,
    start: u32,
}

impl Builder {
    /// An empty circuit of degree 2, for proof systems over `field`.
    pub fn new(field: Field) -> Self {
        Self { graph: RefCell::new(Graph::new(field)) }
    }

    /// GF(2^λ), in which a [`Scalar`] lies.
    pub fn field(&self) -> Field {
        self.graph.borrow().field
    }

    /// Lets all constraints of the circuit have this degree, if they may not already. Gadgets call
    /// this themselves.
    ///
    /// A higher degree lets more products go without a commitment, but each step up costs as many bytes
    /// of proof as λ witness bits do, and slows the prover. Long chains of ANDs can even get dearer, so
    /// compare [`Circuit::witness_bits`]. The most is [`MAX_DEGREE`].
    pub fn allow_degree(&self, degree: usize) {
        let mut graph = self.graph.borrow_mut();
        if degree > MAX_DEGREE {
            graph.fail(Error::DegreeLimit);
        } else {
            graph.degree_limit = graph.degree_limit.max(degree as u8);
        }
    }

    /// Declares the next secret input, and gives its bits, the lowest first.
    ///
    /// # Errors
    /// If the witness would be too long. Nothing is allocated then.
    pub fn secret(&self, bits: usize) -> Result<Vec<Bit<'_>>, Error> {
        let input = self.declare_secret(bits)?;
        Ok((0..bits).map(|index| self.read(input, index)).collect())
    }

    /// Declares the next public input, which each proof may give another value.
    ///
    /// # Errors
    /// If there would be 2^32 public bits. Nothing is allocated then.
    pub fn public(&self, bits: usize) -> Result<Vec<Bit<'_>>, Error> {
        let input = self.declare_public(bits)?;
        Ok((0..bits).map(|index| self.read(input, index)).collect())
    }

    /// [`Self::secret`] for a string of `len` bytes.
    ///
    /// # Errors
    /// As for [`Self::secret`].
    pub fn secret_bytes(&self, len: usize) -> Result<Vec<Byte<'_>>, Error> {
        Ok(Word::split(&self.secret(len.saturating_mul(8))?))
    }

    /// [`Self::public`] for a string of `len` bytes.
    ///
    /// # Errors
    /// As for [`Self::public`].
    pub fn public_bytes(&self, len: usize) -> Result<Vec<Byte<'_>>, Error> {
        Ok(Word::split(&self.public(len.saturating_mul(8))?))
    }

    /// A constant bit.
    pub fn bit(&self, value: bool) -> Bit<'_> {
        Bit(Wire { builder: self, id: if value { ONE } else { ZERO } })
    }

    /// A constant word: `value` modulo `2^N`.
    pub fn word<const N: usize>(&self, value: u64) -> Word<'_, N> {
        Word(core::array::from_fn(|i| self.bit(i < 64 && value >> i & 1 == 1)))
    }

    /// A constant string.
    pub fn bytes(&self, values: &[u8]) -> Vec<Byte<'_>> {
        values.iter().map(|&byte| self.word(byte.into())).collect()
    }

    /// A constant element of [`Self::field`].
    pub fn scalar(&self, value: Element) -> Scalar<'_> {
        Scalar(Wire { builder: self, id: self.graph.borrow_mut().constant(value) })
    }

    /// Makes `value` the next output: the prover learns it, and the verifier must be given it.
    pub fn output<'b>(&'b self, value: &(impl Wires<'b> + ?Sized)) {
        let bits = value.bits();
        let start = self.graph.borrow_mut().outputs.push(bits.len());
        let Ok(start) = start.map_err(|error| self.graph.borrow_mut().fail(error)) else { return };
        for (bit, place) in bits.into_iter().zip(start..) {
            self.record(Gate::Output(self.own(bit.0), place));
        }
    }

    /// Requires every wire of `value` to be zero; for `a = b`, pass `a ^ b`. `name` appears in the
    /// error for inputs that fail.
    pub fn require_zero<'b>(&'b self, name: &'static str, value: &(impl Wires<'b> + ?Sized)) {
        let index = {
            let names = &mut self.graph.borrow_mut().names;
            if names.last() != Some(&name) {
                names.push(name);
            }
            names.len() as u32 - 1
        };
        for scalar in value.scalars() {
            self.record(Gate::Require(self.own(scalar.0), index));
        }
    }

    /// Decides where to commit, and hashes the result. The circuit then serves any number of proofs.
    ///
    /// # Errors
    /// If the circuit is past a limit, or has a wire of another builder or a constant of a larger
    /// field.
    pub fn finish(self) -> Result<Circuit, Error> {
        lower::lower(self.graph.into_inner())
    }
}

/// What the wires, the gadgets and the Bristol reader use.
impl Builder {
    pub(super) fn record(&self, gate: Gate) -> Wire<'_> {
        Wire { builder: self, id: self.graph.borrow_mut().push(gate) }
    }

    /// The node of a wire that this builder made. Any other wire spoils both circuits.
    pub(super) fn own(&self, wire: Wire) -> Id {
        if ptr::eq(self, wire.builder) {
            return wire.id;
        }
        for builder in [self, wire.builder] {
            builder.graph.borrow_mut().fail(Error::ForeignWire);
        }
        ZERO
    }

    pub(super) fn degree_limit(&self) -> u8 {
        self.graph.borrow().degree_limit
    }

    /// See [`Graph::reserve`].
    pub(super) fn reserve(&self, bits: usize) -> Result<(), Error> {
        self.graph.borrow_mut().reserve(bits)
    }

    pub(super) fn declare_secret(&self, bits: usize) -> Result<Input, Error> {
        self.reserve(bits)?;
        let mut graph = self.graph.borrow_mut();
        let start = graph.secret.push(bits).map_err(|error| graph.fail(error))?;
        Ok(Input { gate: Gate::Secret, start })
    }

    pub(super) fn declare_public(&self, bits: usize) -> Result<Input, Error> {
        let mut graph = self.graph.borrow_mut();
        let start = graph.public.push(bits).map_err(|error| graph.fail(error))?;
        Ok(Input { gate: Gate::Public, start })
    }

    /// Bit `index` of an input. Read each only once: a second wire would be a second witness bit,
    /// which nothing holds equal to the first.
    pub(super) fn read(&self, input: Input, index: usize) -> Bit<'_> {
        Bit(self.record((input.gate)(input.start + index as u32)))
    }

    /// [`Self::require_zero`] for a gadget's constraints on its hints. They hold for all inputs, so
    /// the prover spends no time on checking them.
    pub(super) fn constrain<'b>(&'b self, value: &(impl Wires<'b> + ?Sized)) {
        for scalar in value.scalars() {
            self.record(Gate::Constrain(self.own(scalar.0)));
        }
    }
}

impl fmt::Debug for Builder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let wires = self.graph.borrow().nodes.len();
        f.debug_struct("Builder").field("wires", &wires).finish_non_exhaustive()
    }
}
