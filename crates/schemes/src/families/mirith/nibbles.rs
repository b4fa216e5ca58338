//! The form that matrices have in keys and signatures (MiRitH v1.1, section 6.2.1): a stream of
//! nibbles with no padding between.
//!
//! A matrix lists its entries column by column, except that an odd last row comes after the rest.
//! If the stream so far ends within a byte, the last entry of that list goes first. So all bytes
//! that hold two entries in memory are copied whole.

use alloc::vec::Vec;

use mpcith_field::small::gf16::Shape;

use crate::algorithm::Invalid;

pub(super) struct Writer {
    pub bytes: Vec<u8>,
    /// Whether the last high nibble is free.
    odd: bool,
}

impl Writer {
    pub fn new(bytes: Vec<u8>) -> Self {
        Self { bytes, odd: false }
    }

    fn nibble(&mut self, nibble: u8) {
        match self.bytes.last_mut() {
            Some(last) if self.odd => *last |= nibble << 4,
            _ => self.bytes.push(nibble & 0xf),
        }
        self.odd = !self.odd;
    }

    pub fn append(&mut self, shape: Shape, matrix: &[u8]) {
        let (columns, last) = (matrix.chunks_exact(shape.column_bytes()), matrix[matrix.len() - 1]);
        let (moved, odd_row) = (self.odd, shape.rows % 2 == 1);
        if moved {
            self.nibble(if odd_row { last } else { last >> 4 });
        }
        columns.clone().for_each(|column| self.bytes.extend_from_slice(&column[..shape.rows / 2]));
        if odd_row {
            let columns = columns.take(shape.columns - usize::from(moved));
            columns.for_each(|column| self.nibble(column[shape.rows / 2]));
        } else if moved {
            self.bytes.pop();
            self.nibble(last);
        }
    }
}

pub(super) struct Reader<'a> {
    bytes: &'a [u8],
    /// The high nibble of the last byte taken, until it is used.
    spare: Option<u8>,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, spare: None }
    }

    pub fn bytes(&mut self, len: usize) -> Result<&'a [u8], Invalid> {
        self.bytes.split_off(..len).ok_or(Invalid)
    }

    fn nibble(&mut self) -> Result<u8, Invalid> {
        if let Some(spare) = self.spare.take() {
            return Ok(spare);
        }
        let byte = self.bytes(1)?[0];
        self.spare = Some(byte >> 4);
        Ok(byte & 0xf)
    }

    pub fn read(&mut self, shape: Shape, matrix: &mut [u8]) -> Result<(), Invalid> {
        let (moved, last) = (self.spare.take(), matrix.len() - 1);
        for column in matrix.chunks_exact_mut(shape.column_bytes()) {
            column[..shape.rows / 2].copy_from_slice(self.bytes(shape.rows / 2)?);
        }
        if shape.rows % 2 == 1 {
            let columns = matrix.chunks_exact_mut(shape.column_bytes());
            for column in columns.take(shape.columns - usize::from(moved.is_some())) {
                column[shape.rows / 2] = self.nibble()?;
            }
            matrix[last] = moved.unwrap_or(matrix[last]);
        } else if let Some(moved) = moved {
            self.spare = Some(matrix[last] >> 4);
            matrix[last] = matrix[last] & 0xf | moved << 4;
        }
        Ok(())
    }

    /// Refuses anything further but one nibble of zeros.
    pub fn finish(&self) -> Result<(), Invalid> {
        if self.bytes.is_empty() && self.spare.unwrap_or(0) == 0 { Ok(()) } else { Err(Invalid) }
    }
}
