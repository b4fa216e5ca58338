//! Statements, and what they write their constraints to.

use alloc::{boxed::Box, vec};
use core::any::Any;
use core::panic::{RefUnwindSafe, UnwindSafe};
use core::{fmt, mem};

use mpcith_field::bits::bit;
use mpcith_field::gf2::{Element, Field};

use crate::values::{Role, Run, Values};

/// A claim about a secret string of bits, the witness, as polynomials that must vanish on it.
///
/// The same code serves the prover and the verifier, so it never sees the witness itself. It must
/// do the same whenever it is called, and may depend on public data only. Proving and verifying
/// call it more than once, and fail if two calls differ.
pub trait Statement {
    /// The length of the witness in bytes.
    fn witness_len(&self) -> usize;

    /// Writes the constraints. Value `i` of `witness` is bit `i % 8` of byte `i / 8`; the proof
    /// system itself ensures that each is 0 or 1.
    fn constrain(&self, witness: &Values, constraints: &mut Constraints);
}

/// What becomes of constraints. The marker traits are there for [`Constraints`] to have them.
pub(crate) trait Sink: Any + Send + Sync + UnwindSafe + RefUnwindSafe {
    /// Takes the next list that must be zero.
    fn absorb(&mut self, name: &'static str, constraints: &Values);
}

/// Drops them.
impl Sink for () {
    fn absorb(&mut self, _: &'static str, _: &Values) {}
}

/// Where a [`Statement`] gets its constants and puts its constraints.
pub struct Constraints {
    field: Field,
    role: Role,
    /// The run that lists must be from, if it is traced.
    run: Option<Run>,
    sink: Box<dyn Sink>,
}

impl Constraints {
    fn new(witness: &Values, sink: impl Sink) -> Self {
        let run = witness.run().cloned();
        Self { field: witness.field, role: witness.role, run, sink: Box::new(sink) }
    }

    /// Runs `statement` on `witness`, and gives `sink` back with the constraints in it.
    pub(crate) fn collect<S: Sink>(statement: &dyn Statement, witness: &Values, sink: S) -> S {
        let mut constraints = Self::new(witness, sink);
        statement.constrain(witness, &mut constraints);
        // The statement could have swapped its `Constraints` for those of another run.
        witness.assert_from(constraints.run.as_ref());
        let sink: Box<dyn Any> = constraints.sink;
        *sink.downcast().expect("the sink is the one that was given")
    }

    /// Sends further constraints to `sink`, and gives the sink that had them so far.
    pub(crate) fn replace_sink(&mut self, sink: Box<dyn Sink>) -> Box<dyn Sink> {
        mem::replace(&mut self.sink, sink)
    }

    /// For evaluating a function with the code that proves it: the bits of `witness` as bare
    /// values, and constants to go with them.
    #[doc(hidden)]
    pub fn plain(field: Field, witness: &[u8]) -> (Values, Self) {
        let bits = Values::zeroed_bits(field, Role::Plain, 8 * witness.len()).plus_bits(witness);
        let constraints = Self::new(&bits, ());
        (bits, constraints)
    }

    /// The field of the proof, which the security level decides.
    pub fn field(&self) -> Field {
        self.field
    }

    /// Public elements, as values of degree 0.
    ///
    /// # Panics
    /// If one is too large for this field.
    pub fn constants(&self, elements: impl IntoIterator<Item = Element>) -> Values {
        self.encoded_constants(&self.role.encode_all(self.field, elements))
    }

    /// The bits of a public string, in the order of a witness's.
    ///
    /// Each bit is a whole element, to store and to hash. Where the bits would only be packed again,
    /// [`Self::constants`] of the decoded bytes gives the same values from a λth of the data.
    pub fn constant_bits(&self, bytes: &[u8]) -> Values {
        let mut encodings = vec![0; 8 * bytes.len() * self.field.size()];
        for (i, encoding) in encodings.chunks_exact_mut(self.field.size()).enumerate() {
            encoding[0] = bit(bytes, i);
        }
        self.encoded_constants(&encodings)
    }

    /// ConstantToVOLE (FAEST v2.0, Fig. 6.21): [`Self::constant_bits`] at degree 1, where their sums
    /// with witness bits are cheaper.
    #[doc(hidden)]
    pub fn public_bits(&self, bytes: &[u8]) -> Values {
        Values::zeroed_bits(self.field, self.role, 8 * bytes.len()).plus_bits(bytes)
    }

    /// [`Self::constants`] from their encodings.
    #[doc(hidden)]
    pub fn encoded_constants(&self, encodings: &[u8]) -> Values {
        Values::constants(self.field, self.role, self.run.as_ref(), encodings)
    }

    /// Claims that each of `values` is zero. `name` appears in the error for a witness that fails.
    /// An empty list claims nothing.
    ///
    /// # Panics
    /// If the list is from another call of [`Statement::constrain`].
    pub fn require_zero(&mut self, name: &'static str, values: &Values) {
        values.assert_from(self.run.as_ref());
        self.sink.absorb(name, values);
    }

    /// Runs a gadget, which writes `count` constraints on `inputs`. Their degree must be at most
    /// `degree` times the highest of the inputs.
    ///
    /// The statement's digest has only the gadget's name and its inputs, so `constrain` is not
    /// traced, and can be rewritten without changing any digest. It must use no other data.
    #[doc(hidden)]
    pub fn gadget<const N: usize>(
        &mut self,
        name: &'static str,
        inputs: [&Values; N],
        degree: usize,
        count: usize,
        constrain: fn([Values; N], &mut Self),
    ) {
        let all = Values::concat(&inputs);
        all.assert_from(self.run.as_ref());
        let run = self.run.take();
        if !all.is_hashed_only() {
            constrain(inputs.map(Values::untraced), self);
        }
        self.run = run;
        if self.run.is_some() {
            self.sink.absorb(name, &all.stand_in(name, all.degree().saturating_mul(degree), count));
        }
    }
}

impl fmt::Debug for Constraints {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Constraints").field("field", &self.field).finish_non_exhaustive()
    }
}
