//! The rows of a VOLE as commitments, and committing to a witness with them.
//!
//! Row `i` of `V`, read as a field element, is the *tag* `v` of bit `u[i]`. The same row of `Q` is
//! the verifier's *key* `q = v + u[i]·Δ`. So the prover has a polynomial of degree 1 whose top
//! coefficient is the bit, and the verifier has its value at Δ.

use mpcith_field::bits::{transpose, xor_into};
use mpcith_field::gf2::{Element, Field, Horner};
use mpcith_field::{Secret, ct};

use crate::messages::{MaskedWitness, Witness};
use crate::values::{Role, Values};

/// Who holds some commitments, and what it knows besides their tags or keys.
#[derive(Clone, Copy)]
pub enum Party<'a> {
    Prover { values: &'a [u8] },
    Verifier { delta: Element },
}

impl Party<'_> {
    fn role(self) -> Role {
        match self {
            Self::Prover { .. } => Role::Prover,
            Self::Verifier { delta } => Role::Verifier { delta },
        }
    }

    /// Commitments to `8·len` bits. Their tags or keys are the first rows of λ columns that lie
    /// `stride` apart.
    pub fn bits(self, field: Field, columns: &[u8], stride: usize, len: usize) -> Values {
        let mut tags = Secret::zeroed(8 * len * field.size());
        transpose(field.backend(), columns, stride, &mut tags, field.size());
        self.bits_with(field, tags)
    }

    /// Commitments to bits, with these tags or keys.
    fn bits_with(self, field: Field, tags: Secret) -> Values {
        let mut bits = Values::zero_bits_with(field, self.role(), tags);
        if let Self::Prover { values } = self {
            bits.add_bits(values);
        }
        bits
    }

    /// Commitments to field elements, with these tags or keys.
    pub fn elements(self, field: Field, tags: &[u8]) -> Values {
        let mut elements = Values::zeroed(field, self.role(), 1, tags.len() / field.size());
        elements.plane_mut(0).copy_from_slice(tags);
        if let Self::Prover { values } = self {
            elements.plane_mut(1).copy_from_slice(values);
        }
        elements
    }
}

/// One of the two coefficients of a commitment. A verifier has only its keys, as `Tags`.
#[derive(Clone, Copy)]
pub enum Coefficient {
    Tags = 0,
    Values = 1,
}

/// Commitments to random values: bits that will hide the witness, and masks.
pub struct Correlation {
    /// The first ℓ bits of `u`.
    pub bits: Values,
    /// Field elements, QuickSilver's first.
    pub masks: Values,
}

impl Correlation {
    /// OWFProve (FAEST v2.0, Fig. 6.23), lines 1 to 9, and OWFVerify, lines 2 to 9: the first
    /// `8·witness_len` rows are bits, and each λ rows after them make a mask.
    pub fn from_rows(field: Field, party: Party, rows: Secret, witness_len: usize) -> Self {
        let mut bits = party.bits_with(field, rows);
        let masks = bits.split_off(8 * witness_len).pack();
        Self { bits, masks }
    }

    /// One coefficient of each bit, as the coefficients of a polynomial at `point`.
    pub fn hash_of_bits(&self, coefficient: Coefficient, point: &Horner) -> Element {
        self.bits.hash_plane(coefficient as usize, point)
    }

    /// The encodings of the bits' tags or keys.
    pub fn tags_of_bits(&self) -> &[u8] {
        self.bits.plane(0)
    }

    /// The encodings of one coefficient of each mask.
    pub fn of_masks(&self, coefficient: Coefficient) -> &[u8] {
        self.masks.plane(coefficient as usize)
    }

    /// The commitments to the witness `u + d`, and the masks for QuickSilver of this degree.
    pub fn commit_to(mut self, d: &MaskedWitness, degree: usize) -> (Values, Values) {
        self.bits.add_bits(&d.0);
        (self.bits, self.masks.slice(0..degree - 1))
    }
}

impl Values {
    /// The encodings of the tags or keys, for a specification that has a kernel of its own.
    #[doc(hidden)]
    pub fn tags(&self) -> &[u8] {
        self.plane(0)
    }
}

impl MaskedWitness {
    /// `d = w + u[0..ℓ)`.
    pub fn new(witness: &Witness, u: &[u8]) -> Self {
        let mut d = witness.0.to_vec();
        xor_into(&mut d, u);
        ct::declassify_slice(&mut d, "masked by bits that hide nothing else");
        Self(d)
    }
}
