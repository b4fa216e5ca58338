//! Holding a statement from outside to the limits, and to its own first run.

use mpcith_field::gf2::Field;

use crate::check::{Unsatisfied, check};
use crate::describe::{Changed, Described, Description};
use crate::error::{Error, MAX_CONSTRAINTS, MAX_DEGREE, MAX_WITNESS_LEN};
use crate::statement::Statement;

/// A statement that has been hashed, and is within the limits.
pub struct Admitted<'a> {
    field: Field,
    described: Described<'a>,
    /// In bytes.
    pub witness_len: usize,
    /// The degree of QuickSilver.
    pub degree: usize,
}

impl<'a> Admitted<'a> {
    pub fn new(field: Field, statement: &'a dyn Statement) -> Result<Self, Error> {
        let witness_len = Self::check_witness_len(statement.witness_len())?;
        let described = Described::new(field, statement, witness_len);
        let &Description { degree, constraints, involves_witness, .. } = described.description();
        if constraints > MAX_CONSTRAINTS {
            return Err(Error::ConstraintLimit { count: constraints });
        }
        if !involves_witness {
            return Err(Error::NothingToProve);
        }
        Ok(Self { field, described, witness_len, degree: Self::proof_degree(degree)? })
    }

    /// `len`, if a witness may be that long.
    pub fn check_witness_len(len: usize) -> Result<usize, Error> {
        (1..=MAX_WITNESS_LEN).contains(&len).then_some(len).ok_or(Error::WitnessLimit { len })
    }

    /// QuickSilver's degree for constraints of at most `degree`.
    pub fn proof_degree(degree: usize) -> Result<usize, Error> {
        match degree {
            0 => Err(Error::NothingToProve),
            1..=MAX_DEGREE => Ok(degree.max(2)),
            _ => Err(Error::DegreeLimit { degree }),
        }
    }

    /// The hash of the witness length and of every constraint.
    pub fn digest(&self) -> &[u8] {
        &self.described.description().digest
    }

    /// The only way to run the statement again: `work` has a result if its run is the hashed one.
    pub fn run<T>(&self, work: impl FnOnce(&dyn Statement) -> T) -> Result<T, Error> {
        self.described.checked(work).map_err(|Changed| Error::StatementChanged)
    }

    pub fn check_length(&self, witness: &[u8]) -> Result<(), Error> {
        let (expected, found) = (self.witness_len, witness.len());
        if found == expected { Ok(()) } else { Err(Error::WitnessLength { expected, found }) }
    }

    /// Whether `witness` has the right length and meets every constraint.
    pub fn check(&self, witness: &[u8]) -> Result<(), Error> {
        self.check_length(witness)?;
        self.run(|statement| check(self.field, statement, witness))?
            .map_err(|Unsatisfied { name, index }| Error::Unsatisfied { name, index })
    }
}
