//! Committing to a VOLE: from the leaves of a vector commitment to the columns of `V`, and from an
//! opening to those of `Q = V + u·Δ`.

use alloc::{boxed::Box, vec};

use mpcith_commit::{
    Batch, Batches, Decommitment, Error, Leaves, Opening, Roots, Salt, VectorCommitment,
    hash_and_fold,
};
use mpcith_field::bits::xor_into;
use mpcith_field::{budget, ct};
use mpcith_symmetric::keccak::Sponge;
use mpcith_symmetric::prg::Prg;

use crate::columns::Columns;
use crate::messages::{Corrections, LastChallenge};
use crate::streams::Streams;

/// log2 of the most leaves of each vector in a batch. Where memory is scarce the columns leave little
/// room, and less to a verifier, which holds the proof too.
const PROVER_BATCH: usize = budget::choose(16, 3);
const VERIFIER_BATCH: usize = budget::choose(16, 1);

/// From a vector's number to the PRG that stretches its seeds to streams.
pub type StreamPrgs = Box<dyn Fn(usize) -> Prg + Sync>;

/// What prover and verifier agree on before the VOLE.
pub struct Vole<'a> {
    pub commitment: &'a dyn VectorCommitment,
    pub salt: Salt,
    pub prgs: StreamPrgs,
    /// The bytes of a stream: ℓ̂/8.
    pub stream_len: usize,
    /// How many of those the corrections cover. Past them, each vector keeps its own `u_i`.
    pub corrected_len: usize,
}

/// What the prover has after [`Vole::commit`].
pub struct CommittedVole {
    pub decom: Box<dyn Decommitment>,
    pub corrections: Corrections<'static>,
    /// `u` and `V`.
    pub columns: Columns,
}

impl Vole<'_> {
    /// VOLECommit (FAEST v2.0, Fig. 5.8; v1.1, Fig. 5.4).
    ///
    /// Each of `hashes` absorbs the leaf commitments of its vector; the caller makes `com` of them.
    pub fn commit(&self, roots: Roots, hashes: &mut [Sponge]) -> Result<CommittedVole, Error> {
        // Lines 1 to 7.
        let decom = self.commitment.commit(roots, &self.salt)?;
        let columns = self.convert_to_vole(&*decom, PROVER_BATCH, hashes);

        // Lines 8 and 9.
        let mut corrections = vec![0; (hashes.len() - 1) * self.corrected_len];
        for (c, i) in corrections.chunks_exact_mut(self.corrected_len).zip(1..) {
            xor_into(c, columns.u());
            xor_into(c, columns.total(i));
        }
        ct::declassify_slice(&mut corrections, "the corrections are in the proof");
        Ok(CommittedVole { decom, corrections: Corrections(corrections.into()), columns })
    }

    /// VOLEReconstruct (FAEST v2.0, Fig. 5.9; v1.1, Fig. 5.5), with `hashes` as in [`Self::commit`].
    ///
    /// Lines 8 to 10 renumber the seeds by `j ⊕ Δ_i`, so that column `b` sums the streams whose
    /// index differs from the hidden one in bit `b`. Here the seeds keep their numbers, and the
    /// hidden one is a dummy. Where bit `b` of `Δ_i` is clear, the column is already that sum. Where
    /// it is set, adding the sum of all streams gives the other side, and cancels the dummy.
    pub fn reconstruct(
        &self,
        challenge: &LastChallenge,
        opening: &Opening,
        corrections: &Corrections,
        hashes: &mut [Sponge],
    ) -> Result<Columns, Error> {
        // Lines 1 to 5.
        let shape = self.commitment.shape();
        let leaves = self.commitment.reconstruct(&self.salt, &challenge.hidden(shape), opening)?;

        // Lines 7 to 16.
        let mut columns = self.convert_to_vole(&*leaves, VERIFIER_BATCH, hashes);
        for i in 0..shape.vectors() {
            let of_vector = shape.bits_before(i)..shape.bits_before(i + 1);
            for column in of_vector.filter(|&column| challenge.is_set(column)) {
                columns.add_total(i, column);
                if i > 0 {
                    let c = &corrections.0[(i - 1) * self.corrected_len..];
                    xor_into(&mut columns.column_mut(column)[..self.corrected_len], c);
                }
            }
        }
        Ok(columns)
    }

    /// ConvertToVOLE (FAEST v2.0, Fig. 5.6; v1.1, Fig. 5.2) of every vector, in the one pass over
    /// the leaves that also hashes their commitments.
    ///
    /// The figure's `v_j` is the sum of the streams whose index has bit `j` set, and its `u` the sum
    /// of all. Those sums are taken batch by batch, so no stream is stored.
    fn convert_to_vole(&self, leaves: &dyn Leaves, depth: usize, hashes: &mut [Sponge]) -> Columns {
        let shape = self.commitment.shape();
        let start = || (Columns::zeroed(shape, self.stream_len), Streams::new(self.stream_len));
        let add = |(columns, streams): &mut (Columns, Streams), batch: &Batch| {
            for (i, seeds) in batch.seeds_by_vector() {
                streams.push(&(self.prgs)(i), seeds, batch.indices.start, columns.fold(shape, i));
            }
        };
        let batches = Batches::new(leaves, shape, self.commitment.commitment_len()).at_most(depth);
        let by_thread = hash_and_fold(&batches, hashes, start, add).into_iter().map(|sums| sums.0);
        let merged = by_thread.reduce(|mut columns, others| {
            xor_into(&mut columns.bytes, &others.bytes);
            columns
        });
        merged.expect("there is a thread")
    }
}
