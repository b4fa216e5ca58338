//! Rain's constants, generated on first use by the method of its designers' script.

use alloc::{boxed::Box, format, vec, vec::Vec};

use mpcith_field::bits::{bit, xor_into};
use mpcith_field::gf2::{Element, Field};
use mpcith_symmetric::keccak::{Mode, SingleHash};
use once_cell::race::OnceBox;

pub(super) struct Constants {
    pub round_constants: Vec<Element>,
    /// The encodings of each matrix's columns.
    pub matrices: Vec<Vec<u8>>,
}

impl Constants {
    /// For 3 or 4 rounds.
    pub fn get(field: Field, rounds: usize) -> &'static Self {
        static INSTANCES: [[OnceBox<Constants>; 2]; 3] =
            [const { [const { OnceBox::new() }; 2] }; 3];
        INSTANCES[field.size() / 8 - 2][rounds - 3]
            .get_or_init(|| Box::new(Self::generate(field, rounds)))
    }

    /// Reads big-endian elements from SHAKE256 of the instance's name: the round constants, and
    /// then for each matrix the `a_i` of a map `z ↦ Σ a_i·z^(2^i)`, again until that is invertible.
    fn generate(field: Field, rounds: usize) -> Self {
        let (size, lambda) = (field.size(), 8 * field.size());
        let name = format!("Rain-{lambda}-{rounds}");
        let mut stream = SingleHash::new(Mode::SHAKE256).absorb(name.as_bytes()).reader();
        let mut next = || {
            let bytes = &mut [0; 32][..size];
            stream.read(bytes);
            bytes.reverse();
            field.decode(bytes)
        };
        let round_constants = (0..rounds).map(|_| next()).collect();

        let draw = || {
            // Column `j` is the image of `x^j`.
            let (mut columns, mut conjugates) = (vec![0; lambda * size], vec![0; lambda * size]);
            (0..lambda).for_each(|j| conjugates[j * size + j / 8] = 1 << (j % 8));
            let mut scratch = columns.clone();
            for _ in 0..lambda {
                field.scale(&mut scratch, next(), &conjugates);
                xor_into(&mut columns, &scratch);
                field.multiply(&mut scratch, &conjugates, &conjugates);
                core::mem::swap(&mut scratch, &mut conjugates);
            }
            columns
        };
        let invertible =
            core::iter::repeat_with(draw).filter(|columns| has_full_rank(columns, size));
        Self { round_constants, matrices: invertible.take(rounds - 1).collect() }
    }
}

/// Gaussian elimination on vectors of `size` bytes.
fn has_full_rank(vectors: &[u8], size: usize) -> bool {
    let mut vectors = vectors.to_vec();
    (0..8 * size).all(|i| {
        let (pivot, rest) = vectors[i * size..].split_at_mut(size);
        (0..8 * size).find(|&b| bit(pivot, b) == 1).is_some_and(|b| {
            rest.chunks_exact_mut(size).filter(|v| bit(v, b) == 1).for_each(|v| xor_into(v, pivot));
            true
        })
    })
}
