//! The commitments to a witness, which are made from the VOLE as the constraints ask for them.

use core::ops::Range;

use mpcith_field::gf2::{Element, Field};

use crate::columns::Columns;
use crate::correlation::Party;
use crate::messages::MaskedWitness;
use crate::values::Values;

/// What [`Correlation`](crate::Correlation) holds as rows, left in the columns. A long witness then
/// needs no second copy of its tags.
pub struct CommittedWitness<'a> {
    pub field: Field,
    pub columns: &'a Columns,
    pub d: &'a MaskedWitness,
    /// The verifier's.
    pub delta: Option<Element>,
}

impl CommittedWitness<'_> {
    /// The bits of these bytes of the witness.
    pub fn bits(&self, bytes: Range<usize>) -> Values {
        let mut bits = self.random_bits(bytes.clone());
        bits.add_bits(&self.d.0[bytes]);
        bits
    }

    pub fn all_bits(&self) -> Values {
        self.bits(0..self.d.0.len())
    }

    /// The masks for QuickSilver of this degree, from the rows after the witness.
    pub fn masks(&self, degree: usize) -> Values {
        let start = self.d.0.len();
        self.random_bits(start..start + (degree - 1) * self.field.size()).pack()
    }

    fn random_bits(&self, bytes: Range<usize>) -> Values {
        let party = match self.delta {
            Some(delta) => Party::Verifier { delta },
            None => Party::Prover { values: &self.columns.u()[bytes.clone()] },
        };
        party.bits(self.field, &self.columns.bytes[bytes.start..], self.columns.stride, bytes.len())
    }
}
