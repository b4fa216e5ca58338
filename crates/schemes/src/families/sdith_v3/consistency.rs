//! The check that all vectors commit to the same `u`: the product of `[I | M]` with the VOLE's rows.
//! It is phase 3 of BLC.Commit (Algorithm 10), and phase 4 of BLC.RecomputeEvaluation (Algorithm 12).

use alloc::{vec, vec::Vec};

use mpcith_field::bits::{Matrix, bit, xor_into};
use mpcith_field::fold::ROW_ALIGN;
use mpcith_field::gf2::{Element, Field};
use mpcith_field::{Secret, ct};
use mpcith_symmetric::keccak::SingleReader;
use mpcith_voleith::messages::{TagsHash, ValuesHash};

use super::parameters::Problem;

/// The bytes of the widest row that a [`Matrix`] can have.
const BAND: usize = 128;

/// The matrix `M`, cut into bands of columns.
pub(super) struct ConsistencyCheck {
    field: Field,
    /// The bytes of `u` that `I` takes. `M` has a row for each of their bits.
    check_len: usize,
    /// Each band's rows, padded to whole words.
    bands: Vec<Vec<u8>>,
}

impl ConsistencyCheck {
    /// ExpandConsistencyChallenge (section 3.2.2).
    pub fn expand(problem: &Problem, field: Field, mut xof: SingleReader) -> Self {
        let check_len = problem.check_len();
        let mut row = vec![0; problem.stream_len() - check_len];
        let band = |piece: &[u8]| vec![0; 8 * check_len * piece.len().next_multiple_of(8)];
        let mut bands: Vec<_> = row.chunks(BAND).map(band).collect();
        for i in 0..8 * check_len {
            xof.read(&mut row);
            for (band, piece) in bands.iter_mut().zip(row.chunks(BAND)) {
                band[i * piece.len().next_multiple_of(8)..][..piece.len()].copy_from_slice(piece);
            }
        }
        Self { field, check_len, bands }
    }

    /// The prover's `α'_plain` and `α'_base`, from the bits `u` and their tags.
    pub fn respond(&self, u: &[u8], tags: &[u8]) -> (ValuesHash, TagsHash) {
        let (mask, rest) = u.split_at(self.check_len);
        let mut plain = Secret::from(mask);
        for (band, bits) in self.bands().zip(rest.chunks(BAND)) {
            xor_into(&mut plain, &band.apply(self.field.backend(), bits, bits.len()));
        }
        let mut base = self.of_rows(tags);
        ct::declassify_slice(&mut plain, "masked, and in the signature");
        ct::declassify_slice(&mut base, "the verifier recomputes it");
        (ValuesHash(plain.to_vec()), TagsHash(base.to_vec()))
    }

    /// The `α'_base` that goes with `α'_plain`, from the verifier's keys.
    pub fn recompute(&self, keys: &[u8], plain: &ValuesHash, delta: Element) -> TagsHash {
        let mut base = self.of_rows(keys).to_vec();
        for (i, element) in base.chunks_exact_mut(self.field.size()).enumerate() {
            if bit(&plain.0, i) == 1 {
                xor_into(element, self.field.encode(&delta));
            }
        }
        TagsHash(base)
    }

    /// `[I | M]` times a column of field elements.
    fn of_rows(&self, rows: &[u8]) -> Secret {
        let (size, count) = (self.field.size(), 8 * self.check_len);
        let (masks, rest) = rows.split_at(count * size);
        // The kernel reads a row for each bit of padding too, and a whole cache line of each row.
        let rest = Secret::concat(&[rest, &[0; 64 * 32 + ROW_ALIGN]]);
        let mut lines = Secret::zeroed(count * ROW_ALIGN);
        for (n, band) in self.bands().enumerate() {
            band.apply_to_rows(
                self.field.backend(),
                &rest[8 * BAND * n * size..],
                size,
                &mut lines,
            );
        }
        let mut sums = Secret::from(masks);
        for (sum, line) in sums.chunks_exact_mut(size).zip(lines.chunks_exact(ROW_ALIGN)) {
            xor_into(sum, line);
        }
        sums
    }

    fn bands(&self) -> impl Iterator<Item = Matrix<'_>> {
        let rows = 8 * self.check_len;
        self.bands.iter().map(move |band| Matrix::split_off(band, rows, 8 * band.len() / rows).0)
    }
}
