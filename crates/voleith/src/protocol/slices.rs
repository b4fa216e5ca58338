//! The VOLE of a proof, made a slice of the streams at a time.
//!
//! A fold's working space is larger than the columns that it gives. With slices it has a fixed size
//! and stays in the cache. The trees are grown again for each slice, which costs little beside it.

use alloc::{boxed::Box, vec, vec::Vec};
use core::ops::Range;

use mpcith_commit::{Digest, Opening, Roots, Salt};
use mpcith_field::bits::array;
use mpcith_symmetric::prg::{Counter, Prg};

use super::{Domain, Protocol};
use crate::columns::Columns;
use crate::error::Error;
use crate::messages::{Corrections, LastChallenge};
use crate::vole::{CommittedVole, Vole};

/// The bytes of each stream in a slice. The proof does not depend on this.
pub const SLICE_LEN: usize = 8 << 10;

impl<'a> Protocol<'a> {
    /// [`Vole::commit`], and the digest of the commitment.
    pub(super) fn commit(
        &self,
        nonce: &[u8],
        roots: &[u8],
    ) -> Result<(Digest, CommittedVole), Error> {
        let (backend, shape) = (self.field.backend(), self.commitment.shape());
        let commit = |slice| {
            let vole = self.vole(nonce, slice);
            let (com, committed) =
                Digest::compute(backend, shape, &vole.salt, |h| vole.commit(Roots::new(roots), h));
            committed.map(|committed| (com, committed)).or(Err(Error::BrokenCommitment))
        };
        let len = self.vole_hash().stream_len();
        if len <= SLICE_LEN {
            return commit(0..len);
        }

        let mut columns = Columns::zeroed(shape, len);
        let (mut corrections, mut last) = (vec![0; (shape.vectors() - 1) * len], None);
        for slice in slices(len) {
            let (com, part) = commit(slice.clone())?;
            copy_rows(
                &part.columns.bytes,
                part.columns.stride,
                &mut columns.bytes,
                columns.stride,
                &slice,
            );
            copy_rows(&part.corrections.0, slice.len(), &mut corrections, len, &slice);
            last = Some((com, part.decom));
        }
        let (com, decom) = last.expect("there is a slice");
        Ok((com, CommittedVole { decom, corrections: Corrections(corrections.into()), columns }))
    }

    /// [`Vole::reconstruct`], and the digest of the commitment.
    pub(super) fn reconstruct(
        &self,
        nonce: &[u8],
        chall3: &LastChallenge,
        opening: &Opening,
        corrections: &Corrections,
    ) -> Result<(Digest, Columns), Error> {
        let (backend, shape) = (self.field.backend(), self.commitment.shape());
        let len = self.vole_hash().stream_len();
        let reconstruct = |slice: Range<usize>| {
            let parts = corrections.0.chunks_exact(len).map(|c| &c[slice.clone()]);
            let corrections = Corrections(parts.collect::<Vec<_>>().concat().into());
            let vole = self.vole(nonce, slice);
            let (com, columns) = Digest::compute(backend, shape, &vole.salt, |h| {
                vole.reconstruct(chall3, opening, &corrections, h)
            });
            columns.map(|columns| (com, columns)).or(Err(Error::InvalidProof))
        };
        if len <= SLICE_LEN {
            return reconstruct(0..len);
        }

        let (mut columns, mut last) = (Columns::zeroed(shape, len), None);
        for slice in slices(len) {
            let (com, part) = reconstruct(slice.clone())?;
            copy_rows(&part.bytes, part.stride, &mut columns.bytes, columns.stride, &slice);
            last = Some(com);
        }
        Ok((last.expect("there is a slice"), columns))
    }

    /// The VOLE of these bytes of the streams, which start on a block.
    pub(super) fn vole(&self, nonce: &[u8], slice: Range<usize>) -> Vole<'a> {
        let size = self.field.size();
        let mut iv: [u8; 16] = *array(&self.hash(&[nonce], Domain::Streams).to_vec(16), 0);
        let counter = u32::from_le_bytes(*array(&iv, 0)).wrapping_add((slice.start / 16) as u32);
        iv[..4].copy_from_slice(&counter.to_le_bytes());
        let prg = Prg::new(self.field.backend(), size, Counter::Tweaked, &iv, slice.len());
        Vole {
            commitment: self.commitment,
            salt: Salt::new(&self.hash(&[nonce], Domain::Salt).to_vec(2 * size)),
            prgs: Box::new(move |vector| prg.clone().with_tweak(vector as u32)),
            stream_len: slice.len(),
            corrected_len: slice.len(),
        }
    }
}

fn slices(len: usize) -> impl Iterator<Item = Range<usize>> {
    (0..len).step_by(SLICE_LEN).map(move |start| start..len.min(start + SLICE_LEN))
}

/// Copies the start of each row of `from` into `slice` of the same row of `to`.
fn copy_rows(
    from: &[u8],
    from_stride: usize,
    to: &mut [u8],
    to_stride: usize,
    slice: &Range<usize>,
) {
    for (from, to) in from.chunks_exact(from_stride).zip(to.chunks_exact_mut(to_stride)) {
        to[slice.clone()].copy_from_slice(&from[..slice.len()]);
    }
}
