//! Statements, and the two runs of one that need no proof: describing it and checking a witness.

use core::fmt;

use mpcith_field::bits::bit;
use mpcith_field::ct;
use mpcith_field::gf2::{Element, Field};
use mpcith_symmetric::keccak::{Mode, Sponge};

use crate::values::{DIGEST_LEN, Role, Values};
use crate::zk_hash::ZkHash;

/// A claim about a secret string of bits, the witness, as polynomials that must vanish on it.
///
/// The same code serves the prover and the verifier, so it never sees the witness itself. It must
/// do the same whenever it is called, and may depend on public data only.
pub trait Statement {
    /// The length of the witness in bytes.
    fn witness_len(&self) -> usize;

    /// Writes the constraints. Value `i` of `witness` is bit `i % 8` of byte `i / 8`; the proof
    /// system itself ensures that each is 0 or 1.
    fn constrain(&self, witness: &Values, constraints: &mut Constraints);
}

/// Where a [`Statement`] gets its constants and puts its constraints.
pub struct Constraints {
    field: Field,
    role: Role,
    pub(crate) sink: Sink,
}

/// What becomes of constraints.
pub(crate) enum Sink {
    Prove(ZkHash),
    Describe { sponge: Sponge, degree: usize, count: usize },
    Check(Option<Unsatisfied>),
}

impl Constraints {
    /// Runs `statement`, and gives what has become of its constraints.
    pub(crate) fn collect(statement: &dyn Statement, witness: &Values, sink: Sink) -> Sink {
        let mut constraints = Self { field: witness.field, role: witness.role, sink };
        statement.constrain(witness, &mut constraints);
        constraints.sink
    }

    /// For evaluating a function with the code that proves it: the bits of `witness` as bare
    /// values, and constants to go with them.
    #[doc(hidden)]
    pub fn plain(field: Field, witness: &[u8]) -> (Values, Self) {
        let mut bits = Values::zeroed_bits(field, Role::Plain, 8 * witness.len());
        bits.add_bits(witness);
        (bits, Self { field, role: Role::Plain, sink: Sink::Check(None) })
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
    pub fn constant_bits(&self, bytes: &[u8]) -> Values {
        self.constants((0..8 * bytes.len()).map(|i| Element::ONE.times_bit(bit(bytes, i))))
    }

    /// [`Self::constant_bits`] at degree 1, where their sums with witness bits are cheaper.
    #[doc(hidden)]
    pub fn public_bits(&self, bytes: &[u8]) -> Values {
        Values::zeroed_bits(self.field, self.role, 8 * bytes.len()).plus_bits(bytes)
    }

    /// [`Self::constants`] from their encodings.
    #[doc(hidden)]
    pub fn encoded_constants(&self, encodings: &[u8]) -> Values {
        Values::constants(self.field, self.role, encodings)
    }

    /// Claims that each of `values` is zero. `name` appears in the error for a witness that fails.
    pub fn require_zero(&mut self, name: &'static str, values: &Values) {
        let values = &values.in_full();
        match &mut self.sink {
            Sink::Prove(hash) => hash.absorb(values),
            Sink::Describe { sponge, degree, count } => {
                *count = count.saturating_add(values.len());
                sponge.absorb(values.digest());
                *degree = values.degree().max(*degree);
            }
            Sink::Check(failure) => {
                let nonzero = |value: &[u8]| {
                    let sum = value.iter().fold(0, |sum, byte| sum | byte);
                    ct::declassify(sum != 0, "a witness that fails is refused, with the place")
                };
                let index = values.plane(0).chunks_exact(self.field.size()).position(nonzero);
                *failure = failure.or(index.map(|index| Unsatisfied { name, index }));
            }
        }
    }
}

impl fmt::Debug for Constraints {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Constraints").field("field", &self.field).finish_non_exhaustive()
    }
}

/// What can be known of a statement without a witness.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Description {
    /// A hash of the witness length and of every constraint's expression, constants included.
    pub digest: [u8; DIGEST_LEN],
    /// The highest degree of a constraint.
    pub degree: usize,
    /// The number of values that must be zero.
    pub constraints: usize,
}

/// Runs a statement on a hasher.
pub fn describe(field: Field, statement: &dyn Statement) -> Description {
    let witness_len = statement.witness_len();
    let mut sponge = Sponge::new(field.backend(), Mode::SHAKE256);
    sponge.absorb(b"mpcith statement 1").absorb(&[field.size() as u8]);
    sponge.absorb(&(witness_len as u64).to_le_bytes());
    // The witness's own digest is zeros, which no hashed expression has.
    let witness = Values::zeroed_bits(field, Role::Hasher, 8 * witness_len);
    let sink =
        Constraints::collect(statement, &witness, Sink::Describe { sponge, degree: 0, count: 0 });
    let Sink::Describe { sponge, degree, count } = sink else {
        unreachable!("a sink keeps its kind")
    };
    let mut digest = [0; DIGEST_LEN];
    sponge.finish(&mut digest);
    Description { digest, degree, constraints: count }
}

/// The first constraint that a witness fails.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unsatisfied {
    pub name: &'static str,
    /// Its place in the list that has that name.
    pub index: usize,
}

/// Runs a statement on a bare witness of the right length.
pub fn check(field: Field, statement: &dyn Statement, witness: &[u8]) -> Result<(), Unsatisfied> {
    let (bits, mut constraints) = Constraints::plain(field, witness);
    statement.constrain(&bits, &mut constraints);
    match constraints.sink {
        Sink::Check(Some(failure)) => Err(failure),
        _ => Ok(()),
    }
}
