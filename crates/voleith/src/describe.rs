//! Hashing a statement, and holding its later runs to that hash.
//!
//! A statement is code, and may do something else each time it runs. The first run is on a hasher,
//! and its digest goes into μ. Each later run hashes the very lists that it proves or verifies in
//! the same way, and its result counts only if the digests agree.

use alloc::boxed::Box;
use core::cell::Cell;

use mpcith_field::gf2::Field;
use mpcith_symmetric::keccak::{Mode, SingleHash};

use crate::statement::{Constraints, Sink, Statement};
use crate::values::{DIGEST_LEN, Expression, Role, Values};

/// What can be known of a statement without a witness.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Description {
    /// In bytes.
    pub witness_len: usize,
    /// A hash of the witness length and of every constraint's expression, constants included.
    pub digest: [u8; DIGEST_LEN],
    /// The highest degree of a list of constraints, even an empty one.
    pub degree: usize,
    /// The number of values that must be zero.
    pub constraints: usize,
    /// Whether some list of constraints is computed from a bit of the witness.
    pub involves_witness: bool,
}

/// Describes the constraints of one traced run, and passes them on.
struct Describer {
    hash: SingleHash,
    /// All but the digest is up to date.
    description: Description,
    next: Box<dyn Sink>,
    /// The highest degree that `next` can take.
    next_degree: usize,
}

impl Describer {
    /// Runs `statement` on `witness`, and gives `next` back with the constraints in it.
    fn run(
        statement: &dyn Statement,
        witness: Values,
        next: Box<dyn Sink>,
        next_degree: usize,
    ) -> (Description, Box<dyn Sink>) {
        let (field, witness_len) = (witness.field, witness.len() / 8);
        let mut hash = SingleHash::new(Mode::SHAKE256);
        hash.absorb(b"mpcith statement 1").absorb(&[field.size() as u8]);
        hash.absorb(&(witness_len as u64).to_le_bytes());
        let description = Description {
            witness_len,
            digest: [0; DIGEST_LEN],
            degree: 0,
            constraints: 0,
            involves_witness: false,
        };
        let start = Self { hash, description, next, next_degree };
        let Self { hash, mut description, next, .. } =
            Constraints::collect(statement, &witness.traced_as_witness(), start);
        hash.finish(&mut description.digest);
        (description, next)
    }
}

impl Sink for Describer {
    /// A gadget comes in two parts: its constraints have no expression, and its stand-in has
    /// nothing else.
    fn absorb(&mut self, name: &'static str, constraints: &Values) {
        // A list of too high a degree was not in the first run, so the descriptions will differ.
        if !constraints.is_hashed_only() && constraints.degree() <= self.next_degree {
            self.next.absorb(name, constraints);
        }
        let so_far = &mut self.description;
        so_far.degree = so_far.degree.max(constraints.degree());
        if let Some(Expression { digest, involves_witness, .. }) = constraints.expression() {
            self.hash.absorb(digest);
            so_far.constraints = so_far.constraints.saturating_add(constraints.len());
            so_far.involves_witness |= involves_witness;
        }
    }
}

/// A statement with the description of its first run.
pub struct Described<'a> {
    statement: &'a dyn Statement,
    description: Description,
}

/// A run of a statement was not the one that was described.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Changed;

impl<'a> Described<'a> {
    /// Runs `statement` on a hasher, which costs the same at any degree. The caller has asked it
    /// for `witness_len`, and found that within its limits.
    pub fn new(field: Field, statement: &'a dyn Statement, witness_len: usize) -> Self {
        let witness = Values::zeroed_bits(field, Role::Hasher, 8 * witness_len);
        let (description, _) = Describer::run(statement, witness, Box::new(()), 0);
        Self { statement, description }
    }

    /// What the first run did.
    pub fn description(&self) -> &Description {
        &self.description
    }

    /// Lends the statement to `work`, whose result is dropped unless every run in it is as
    /// described.
    pub fn checked<T>(&self, work: impl FnOnce(&dyn Statement) -> T) -> Result<T, Changed> {
        let checked = Checked { described: self, changed: Cell::new(false) };
        let result = work(&checked);
        if checked.changed.get() { Err(Changed) } else { Ok(result) }
    }
}

/// A statement that compares each of its runs with the first.
struct Checked<'a> {
    described: &'a Described<'a>,
    changed: Cell<bool>,
}

impl Statement for Checked<'_> {
    fn witness_len(&self) -> usize {
        self.described.description.witness_len
    }

    fn constrain(&self, witness: &Values, constraints: &mut Constraints) {
        let Described { statement, description: first } = self.described;
        if statement.witness_len() != first.witness_len {
            return self.changed.set(true);
        }
        let sink = constraints.replace_sink(Box::new(()));
        let (this, sink) = Describer::run(*statement, witness.clone(), sink, first.degree);
        constraints.replace_sink(sink);
        if this != *first {
            self.changed.set(true);
        }
    }
}
