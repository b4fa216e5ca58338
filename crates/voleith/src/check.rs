//! Running a statement on a bare witness, to find the constraint that it fails.

use mpcith_field::ct;
use mpcith_field::gf2::Field;

use crate::statement::{Constraints, Sink, Statement};
use crate::values::Values;

/// The first constraint that a witness fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unsatisfied {
    /// The name of its list.
    pub name: &'static str,
    /// Its place in that list.
    pub index: usize,
}

struct FirstFailure(Option<Unsatisfied>);

impl Sink for FirstFailure {
    fn absorb(&mut self, name: &'static str, constraints: &Values) {
        let nonzero = |value: &[u8]| {
            let sum = value.iter().fold(0, |sum, byte| sum | byte);
            ct::declassify(sum != 0, "a witness that fails is refused, with the place")
        };
        let values = constraints.in_full();
        let index = values.plain_encodings().chunks_exact(values.field.size()).position(nonzero);
        self.0 = self.0.or(index.map(|index| Unsatisfied { name, index }));
    }
}

/// Runs a statement on a bare witness of the right length.
pub fn check(field: Field, statement: &dyn Statement, witness: &[u8]) -> Result<(), Unsatisfied> {
    let (bits, _) = Constraints::plain(field, witness);
    Constraints::collect(statement, &bits, FirstFailure(None)).0.map_or(Ok(()), Err)
}
