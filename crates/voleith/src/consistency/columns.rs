//! FAEST v1 and v2: a row of the columns is a tag, and each column is hashed by itself.
//!
//! A stream has ℓ bits for the witness, λ for each of QuickSilver's masks, and λ + 16 that mask
//! the hash.

use alloc::{vec, vec::Vec};

use mpcith_field::Secret;
use mpcith_field::bits::{bit, transpose, word_at, xor_into};
use mpcith_field::gf2::{Strided, hash64};

use super::{Consistency, Correlation, Lengths};
use crate::engine::{Engine, Proof};
use crate::values::{Role, Values};
use crate::vole::Sums;

/// The bytes by which VOLEHash is longer than a field element: B/8.
const SLACK: usize = 2;

pub(crate) struct ColumnHash;

/// The λ columns and `u`, cut into the two inputs of VOLEHash.
pub(super) struct Columns {
    /// Each with zeros after `x0`.
    sums: Sums,
    /// The `x1` of each.
    tails: Secret,
}

/// The bytes of `x0`.
fn hashed_len(engine: &Engine) -> usize {
    engine.witness_len + (engine.degree - 1) * engine.field().size()
}

/// Turns the columns into rows.
fn correlate(engine: &Engine, role: Role, mut sums: Sums) -> Correlation {
    let (field, size, hashed) = (engine.field(), engine.field().size(), hashed_len(engine));
    let mut rows = Values::zeroed_bits(field, role, 8 * hashed);
    transpose(engine.backend, &sums.bytes, sums.stride, rows.plane_mut(0), size);
    if matches!(role, Role::Prover) {
        rows.add_bits(sums.total(0));
    }
    let mut tails = Secret::zeroed((8 * size + 1) * (size + SLACK));
    let columns = sums.bytes.chunks_exact_mut(sums.stride);
    for (tail, column) in tails.chunks_exact_mut(size + SLACK).zip(columns) {
        tail.copy_from_slice(&column[hashed..][..size + SLACK]);
        column[hashed..].fill(0);
    }
    let masks = rows.split_off(8 * engine.witness_len).pack();
    Correlation { bits: rows, masks, columns: Some(Columns { sums, tails }) }
}

/// VOLEHash (v2.0, Fig. 4.4) of the λ columns, and then of `u`.
fn hash(engine: &Engine, own: &Correlation, chall1: &[u8]) -> Vec<u8> {
    let Columns { sums, tails } = own.columns.as_ref().expect("`correlate` kept them");
    let (field, size) = (engine.field(), engine.field().size());
    let (r, rest) = chall1.split_at(4 * size);
    let (s, t) = (field.decode(&rest[..size]), word_at(rest, size));
    // A whole number of vectors, where `u` has other totals beside it.
    let (count, terms) = (8 * size + 4, hashed_len(engine).div_ceil(size));

    let mut halves = Secret::zeroed(2 * count * size);
    let (h0, h1) = halves.split_at_mut(count * size);
    let strided = Strided { bytes: &sums.bytes, term: size, item: sums.stride };
    field.combine(h0, &field.falling_powers(s, terms), strided);
    let mut words = Secret::zeroed(count);
    hash64(engine.backend, &mut words, t, &sums.bytes, sums.stride, terms * size / 8);
    for (element, word) in h1.chunks_exact_mut(size).zip(words.iter()) {
        element[..8].copy_from_slice(&word.to_le_bytes());
    }

    let mut mixed = Secret::zeroed(2 * count * size);
    for (out, r) in mixed.chunks_exact_mut(count * size).zip(r.chunks_exact(2 * size)) {
        field.combine(out, r, Strided { bytes: &halves, term: count * size, item: size });
    }
    let (h2, h3) = mixed.split_at(count * size);
    let mut hashes = vec![0; tails.len()];
    for (c, hash) in hashes.chunks_exact_mut(size + SLACK).enumerate() {
        hash[..size].copy_from_slice(&h2[c * size..][..size]);
        hash[size..].copy_from_slice(&h3[c * size..][..SLACK]);
    }
    xor_into(&mut hashes, tails);
    hashes
}

impl Consistency for ColumnHash {
    fn lengths(&self, engine: &Engine) -> Lengths {
        let size = engine.field().size();
        let stream = hashed_len(engine) + size + SLACK;
        let (challenge, response) = (5 * size + 8, size + SLACK);
        Lengths { stream, corrected: stream, mask_corrections: 0, challenge, response }
    }

    fn commit(
        &self,
        engine: &Engine,
        sums: Sums,
        _root: &[u8],
        _iv: &[u8; 16],
        _corrections: &mut Vec<u8>,
    ) -> Correlation {
        correlate(engine, Role::Prover, sums)
    }

    fn respond(&self, engine: &Engine, own: &Correlation, chall1: &[u8]) -> (Vec<u8>, Vec<u8>) {
        let mut v_tilde = hash(engine, own, chall1);
        (v_tilde.split_off(v_tilde.len() - engine.lengths().response), v_tilde)
    }

    fn reconstruct(&self, engine: &Engine, sums: Sums, _: &[u8; 16], proof: &Proof) -> Correlation {
        correlate(engine, Role::Verifier { delta: engine.field().decode(proof.chall3) }, sums)
    }

    fn recompute(
        &self,
        engine: &Engine,
        own: &Correlation,
        chall1: &[u8],
        proof: &Proof,
    ) -> Vec<u8> {
        let (_, mut v_tilde) = self.respond(engine, own, chall1);
        for (c, hash) in v_tilde.chunks_exact_mut(proof.u_tilde.len()).enumerate() {
            if bit(proof.chall3, c) == 1 {
                xor_into(hash, proof.u_tilde);
            }
        }
        v_tilde
    }
}
