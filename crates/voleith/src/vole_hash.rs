//! The consistency check of FAEST v1 and v2, which shows that all vectors share one `u`.
//!
//! The prover reveals a linear hash `ũ` of `u`, and binds itself to the same hash `Ṽ` of each column
//! of `V`. If `Q = V + u·Δ`, the verifier gets `Ṽ` from its own hash of `Q` and from `ũ`.

use alloc::{vec, vec::Vec};
use core::borrow::BorrowMut;

use mpcith_field::bits::{word_at, xor_into};
use mpcith_field::gf2::{Field, Strided, hash64};
use mpcith_field::{Secret, budget, ct};

use crate::columns::Columns;
use crate::messages::{CheckChallenge, LastChallenge, TagsHash, ValuesHash};

/// The bytes by which the hash is longer than a field element: B/8.
const B_LEN: usize = 2;

/// The most columns that are hashed together: all, where memory allows.
const GROUP: usize = budget::choose(256 + 4, 16);

/// VOLEHash (FAEST v2.0, Fig. 4.4), for streams `x0 ‖ x1`. It hashes `x0`, and `x1` hides the hash.
#[derive(Clone, Copy)]
pub struct VoleHash {
    field: Field,
    hashed_len: usize,
}

impl VoleHash {
    /// For streams whose `x0` covers a witness of so many bytes, and the masks of QuickSilver of this
    /// degree.
    pub fn new(field: Field, witness_len: usize, degree: usize) -> Self {
        Self { field, hashed_len: witness_len + (degree - 1) * field.size() }
    }

    /// The bytes of `x0`.
    pub fn hashed_len(self) -> usize {
        self.hashed_len
    }

    /// The bytes of the key `r0 ‖ r1 ‖ r2 ‖ r3 ‖ s ‖ t`.
    pub fn challenge_len(self) -> usize {
        5 * self.field.size() + 8
    }

    /// The bytes of a hash, and of `x1`.
    pub fn hash_len(self) -> usize {
        self.field.size() + B_LEN
    }

    /// The bytes of a stream.
    pub fn stream_len(self) -> usize {
        self.hashed_len + self.hash_len()
    }

    /// FAEST.Sign (Fig. 7.2), lines 10 and 11. Here and in [`Self::recompute`], the columns lose
    /// their `x1`.
    pub fn respond(
        self,
        mut columns: impl BorrowMut<Columns>,
        challenge: &CheckChallenge,
    ) -> (ValuesHash, TagsHash) {
        let mut hashes = self.hash_columns(columns.borrow_mut(), challenge);
        ct::declassify_slice(&mut hashes, "masked; in the proof, or recomputed by the verifier");
        (ValuesHash(hashes.split_off(hashes.len() - self.hash_len())), TagsHash(hashes))
    }

    /// FAEST.Verify (Fig. 7.3), lines 12 to 14: the `Ṽ` that goes with `ũ`.
    pub fn recompute(
        self,
        mut columns: impl BorrowMut<Columns>,
        challenge: &CheckChallenge,
        u_tilde: &ValuesHash,
        delta: &LastChallenge,
    ) -> TagsHash {
        let mut hashes = self.hash_columns(columns.borrow_mut(), challenge);
        hashes.truncate(hashes.len() - self.hash_len());
        for (column, hash) in hashes.chunks_exact_mut(self.hash_len()).enumerate() {
            if delta.is_set(column) {
                xor_into(hash, &u_tilde.0);
            }
        }
        TagsHash(hashes)
    }

    /// The hash of each of the λ columns, and then that of `u`. Each line of the figure is done for
    /// a group of them at once.
    fn hash_columns(self, columns: &mut Columns, challenge: &CheckChallenge) -> Vec<u8> {
        let (field, size, stride) = (self.field, self.field.size(), columns.stride);
        // Lines 2 to 5.
        let (r, rest) = challenge.0.split_at(4 * size);
        let (s, t) = (field.decode(&rest[..size]), word_at(rest, size));

        // Lines 6 to 8: each hash starts as its `x1`. With that taken out, zeros follow `x0`.
        let mut hashes = vec![0; (8 * size + 1) * self.hash_len()];
        let each = columns.bytes.chunks_exact_mut(stride);
        for (hash, column) in hashes.chunks_exact_mut(self.hash_len()).zip(each) {
            hash.copy_from_slice(&column[self.hashed_len..self.stream_len()]);
            column[self.hashed_len..].fill(0);
        }
        let terms = self.hashed_len.div_ceil(size);
        let powers = field.falling_powers(s, terms);

        let groups = hashes.chunks_mut(GROUP * self.hash_len());
        for (hashes, x0) in groups.zip(columns.bytes.chunks(GROUP * stride)) {
            // The kernels take columns four at a time, so the three totals after `u` come along.
            let count = (hashes.len() / self.hash_len()).next_multiple_of(4);

            // Lines 9 to 13.
            let mut h0_h1 = Secret::zeroed(2 * count * size);
            let (h0, h1) = h0_h1.split_at_mut(count * size);
            field.combine(h0, &powers, Strided { bytes: x0, term: size, item: stride });
            let mut words = Secret::zeroed(count);
            hash64(field.backend(), &mut words, t, x0, stride, terms * size / 8);
            for (h1, word) in h1.chunks_exact_mut(size).zip(words.iter()) {
                h1[..8].copy_from_slice(&word.to_le_bytes());
            }

            // Lines 14 and 15: all of `h2`, and then the start of `h3`.
            let mut h = Secret::zeroed(count * size);
            for (r, part) in r.chunks_exact(2 * size).zip([0..size, size..size + B_LEN]) {
                field.combine(&mut h, r, Strided { bytes: &h0_h1, term: count * size, item: size });
                for (hash, h) in hashes.chunks_exact_mut(self.hash_len()).zip(h.chunks_exact(size))
                {
                    xor_into(&mut hash[part.clone()], h);
                }
            }
        }
        hashes
    }
}
