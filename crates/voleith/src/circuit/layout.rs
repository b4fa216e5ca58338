//! Lists of values, and where their bits lie when they are joined.

use alloc::vec::Vec;

use mpcith_field::{Secret, ct};

use super::error::{Error, ValueKind};

/// The widths of a circuit's values of one kind. Joined, each value starts on a byte.
#[derive(Clone)]
pub struct Layout {
    kind: ValueKind,
    pub widths: Vec<usize>,
    /// The bits of all, padding included.
    pub bits: u32,
}

impl Layout {
    pub fn new(kind: ValueKind) -> Self {
        Self { kind, widths: Vec::new(), bits: 0 }
    }

    /// Adds a value, and gives the place of its first bit.
    pub fn push(&mut self, width: usize) -> Result<u32, Error> {
        let start = self.bits;
        let padded = u32::try_from(width).ok().and_then(|width| width.checked_next_multiple_of(8));
        self.bits = padded.and_then(|padded| start.checked_add(padded)).ok_or(Error::WireLimit)?;
        self.widths.push(width);
        Ok(start)
    }

    /// The values one after another, if each has its width. So no two lists give the same string.
    pub fn join(&self, values: &[impl AsRef<[u8]>]) -> Result<Secret, Error> {
        let (kind, expected, found) = (self.kind, self.widths.len(), values.len());
        if found != expected {
            return Err(Error::ValueCount { kind, expected, found });
        }
        let values: Vec<&[u8]> = values.iter().map(AsRef::as_ref).collect();
        for (index, (value, &bits)) in values.iter().zip(&self.widths).enumerate() {
            let excess = value.get(bits / 8).map_or(0, |last| last >> (bits % 8));
            let is_padded = ct::declassify(ct::equal(&[excess], &[0]), "the call fails otherwise");
            if value.len() != bits.div_ceil(8) || !is_padded {
                return Err(Error::ValueWidth { kind, index, bits });
            }
        }
        Ok(Secret::concat(&values))
    }

    /// Undoes [`Self::join`].
    pub fn split(&self, mut joined: &[u8]) -> Vec<Vec<u8>> {
        let mut next =
            |bits: usize| joined.split_off(..bits.div_ceil(8)).expect("the widths add up");
        self.widths.iter().map(|&bits| next(bits).into()).collect()
    }
}
