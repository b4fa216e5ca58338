//! The check that all vectors commit to the same `u`: the product of `[I | M]` with the VOLE's rows.
//! It is phase 3 of BLC.Commit (Algorithm 10), and phase 4 of BLC.RecomputeEvaluation (Algorithm 12).

use alloc::{vec, vec::Vec};

use mpcith_field::bits::{Matrix, bit, xor_into};
use mpcith_field::gf2::{Element, Field};
use mpcith_field::{Secret, budget, ct};
use mpcith_symmetric::keccak::SingleReader;
use mpcith_voleith::messages::{TagsHash, ValuesHash};

use super::parameters::Problem;

/// The bytes of the widest row that a [`Matrix`] can have.
const BAND: usize = 128;

/// The most rows of `M` that are held at a time: all, where memory allows.
const ROWS: usize = budget::choose(8 * (32 + 2), 24);

/// The matrix `M`, which is expanded as it is used.
pub(super) struct ConsistencyCheck {
    field: Field,
    /// The bytes of `u` that `I` takes. `M` has a row for each of their bits.
    check_len: usize,
    /// The bytes of a row of `M`.
    row_len: usize,
    xof: SingleReader,
}

impl ConsistencyCheck {
    pub fn new(problem: &Problem, field: Field, xof: SingleReader) -> Self {
        let check_len = problem.check_len();
        Self { field, check_len, row_len: problem.stream_len() - check_len, xof }
    }

    /// The prover's `α'_plain` and `α'_base`, from the bits `u` and their tags.
    pub fn respond(self, u: &[u8], tags: &[u8]) -> (ValuesHash, TagsHash) {
        let (backend, (mask, rest)) = (self.field.backend(), u.split_at(self.check_len));
        let mut plain = Secret::from(mask);
        let mut base = self.times(tags, |tile, row, column| {
            let bits = &rest[column / 8..rest.len().min(column / 8 + BAND)];
            let image = tile.apply(backend, bits, bits.len());
            xor_into(&mut plain[row / 8..][..image.len()], &image);
        });
        ct::declassify_slice(&mut plain, "masked, and in the signature");
        ct::declassify_slice(&mut base, "the verifier recomputes it");
        (ValuesHash(plain.to_vec()), TagsHash(base.to_vec()))
    }

    /// The `α'_base` that goes with `α'_plain`, from the verifier's keys.
    pub fn recompute(self, keys: &[u8], plain: &ValuesHash, delta: Element) -> TagsHash {
        let field = self.field;
        let mut base = self.times(keys, |_, _, _| ()).to_vec();
        for (i, element) in base.chunks_exact_mut(field.size()).enumerate() {
            if bit(&plain.0, i) == 1 {
                xor_into(element, field.encode(&delta));
            }
        }
        TagsHash(base)
    }

    /// `[I | M]` times a column of field elements. ExpandConsistencyChallenge (section 3.2.2) gives
    /// `M` in tiles, which `also` gets too, each with its first row and column.
    fn times(mut self, elements: &[u8], mut also: impl FnMut(Matrix, usize, usize)) -> Secret {
        let size = self.field.size();
        let (masks, rest) = elements.split_at(8 * self.check_len * size);
        let mut sums = Secret::from(masks);
        for (group, sums) in sums.chunks_mut(ROWS * size).enumerate() {
            // A tile's rows are padded to whole words.
            let (rows, bands) = (sums.len() / size, (0..self.row_len).step_by(BAND));
            let widths: Vec<_> = bands.map(|start| BAND.min(self.row_len - start)).collect();
            let empty = |width: &usize| vec![0; rows * width.next_multiple_of(8)];
            let mut tiles: Vec<_> = widths.iter().map(empty).collect();
            for i in 0..rows {
                for (tile, &width) in tiles.iter_mut().zip(&widths) {
                    self.xof.read(&mut tile[i * width.next_multiple_of(8)..][..width]);
                }
            }
            for (band, (tile, width)) in tiles.iter().zip(widths).enumerate() {
                let (tile, column) = (Matrix::split_off(tile, rows, 8 * width).0, 8 * BAND * band);
                tile.apply_to_rows(self.field.backend(), &rest[column * size..], size, sums);
                also(tile, ROWS * group, column);
            }
        }
        sums
    }
}
