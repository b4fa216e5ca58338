//! FAEST v3: the vectors are joined by the Chinese remainder theorem, the masks are whole field
//! elements, and the check works on field elements too.
//!
//! A stream has ℓ bits for the witness and then, for each mask, as many as the deepest vector's
//! depth. Those give the mask's product with Δ modulo each vector's modulus. The gates supply the
//! rest of that product, each by a correlated oblivious transfer whose labels are sums of columns.

use alloc::{vec, vec::Vec};

use mpcith_field::Secret;
use mpcith_field::bits::{self, Matrix, bit, transpose, xor_into};
use mpcith_field::fold::ROW_ALIGN;
use mpcith_field::gf2::{Element, Horner};
use mpcith_symmetric::keccak::{Output, Part};
use mpcith_symmetric::prg::{Counter, Prg};

use super::{Consistency, Correlation, CrtTables, Lengths};
use crate::engine::{Engine, Proof};
use crate::values::{Role, Values};
use crate::vole::Sums;

/// Six masks for QuickSilver, then one for each output of the check.
const MASKS: usize = 10;
const OUTPUTS: usize = 4;

/// Where mask `m` starts in a stream, in bits.
fn mask_start(engine: &Engine, m: usize) -> usize {
    8 * engine.witness_len + m * engine.shape().depth(0)
}

/// One number of its depth for each vector, side by side.
fn residues(engine: &Engine, residue: impl Fn(usize) -> u32) -> Secret {
    let shape = engine.shape();
    let mut joined = Secret::zeroed(shape.seed_len);
    for t in 0..shape.vectors {
        let at = shape.bits_before(t);
        let shifted = (residue(t) << (at % 8)).to_le_bytes();
        joined[at / 8..].iter_mut().zip(shifted).for_each(|(byte, bits)| *byte |= bits);
    }
    joined
}

/// The product of a matrix with λ rows and a string of bits.
fn lift(engine: &Engine, matrix: Matrix, input: &[u8]) -> Element {
    let mut image = Secret::zeroed(engine.field().size());
    matrix.apply(engine.backend, input, &mut image);
    engine.field().decode(&image)
}

impl CrtTables {
    /// The tags, or the keys, of the first ℓ bits.
    fn witness_rows(&self, engine: &Engine, role: Role, sums: &Sums) -> Values {
        let (size, stride) =
            (engine.field().size(), engine.witness_len.next_multiple_of(ROW_ALIGN));
        let mut columns = Secret::zeroed(8 * size * stride);
        self.w_crt.apply_to_rows(engine.backend, &sums.bytes, sums.stride, &mut columns);
        let mut rows = Values::zeroed_bits(engine.field(), role, 8 * engine.witness_len);
        transpose(engine.backend, &columns, stride, rows.plane_mut(0), size);
        rows
    }

    /// The label of each gate, at the start of [`ROW_ALIGN`] bytes.
    fn labels(&self, engine: &Engine, sums: &Sums) -> Secret {
        let mut labels = Secret::zeroed(self.gates() * ROW_ALIGN);
        self.g.apply_to_rows(engine.backend, &sums.bytes, sums.stride, &mut labels);
        labels
    }

    /// Bit `m` of `H_5` of each label: a string of one bit per gate for each mask `m`.
    fn gate_bits(&self, engine: &Engine, iv: &[u8], labels: &[u8]) -> Secret {
        let numbers: Vec<_> = (0..self.gates() as u32).flat_map(u32::to_le_bytes).collect();
        let labels = Part::Each { bytes: labels, stride: ROW_ALIGN, len: engine.field().size() };
        let mut hashes = Secret::zeroed(2 * self.gates());
        let parts = [Part::pieces(&numbers, 4), labels, Part::Same(&[5])];
        engine.sponge(&[iv]).finish_many(&parts, Output::pieces(&mut hashes, 2));

        let mut strings = Secret::zeroed(MASKS * self.gates() / 8);
        for (m, string) in strings.chunks_exact_mut(self.gates() / 8).enumerate() {
            for (byte, hashes) in string.iter_mut().zip(hashes.as_chunks::<16>().0) {
                *byte = (0..8).fold(0, |byte, e| byte | bit(hashes, 16 * e + m) << e);
            }
        }
        strings
    }

    /// The tag, or the key, of mask `m`.
    fn mask_tag(&self, engine: &Engine, sums: &Sums, m: usize, gate_bits: &[u8]) -> Element {
        let (shape, start) = (engine.shape(), mask_start(engine, m));
        let products = residues(engine, |t| {
            let (depth, modulus) = (shape.depth(t), self.modulus(t));
            (shape.bits_before(t)..shape.bits_before(t + 1)).rev().fold(0, |sum: u32, column| {
                let overflow = (sum >> (depth - 1)).wrapping_neg() & modulus;
                sum << 1 ^ overflow ^ bits::field(sums.column(column), start, depth)
            })
        });
        lift(engine, self.w_tree, &products) + lift(engine, self.w_gate, gate_bits)
    }
}

/// The hash of each plane of the ℓ bits and the masks.
fn hash(engine: &Engine, own: &Correlation, chall1: &[u8]) -> Vec<Vec<u8>> {
    let (field, size) = (engine.field(), engine.field().size());
    let (r, points) = chall1.split_at(OUTPUTS * size);
    let points: Vec<_> = points.chunks(size).map(|s| Horner::new(field, field.decode(s))).collect();
    let bits = own.bits.in_full();
    let plane = |p: usize| {
        let (hashed, hiding) = own.masks.plane(p).split_at((MASKS - OUTPUTS) * size);
        let y = |i: usize| points[i].extend(points[i].extend(Element::ZERO, bits.plane(p)), hashed);
        let y0 = y(0);
        let output =
            |(i, (r, mask))| field.mul(field.decode(r), y0) + y(i + 1) + field.decode(mask);
        field
            .encode_all(r.chunks_exact(size).zip(hiding.chunks_exact(size)).enumerate().map(output))
    };
    (0..bits.plane_count()).map(plane).collect()
}

impl Consistency for CrtTables {
    fn lengths(&self, engine: &Engine) -> Lengths {
        let size = engine.field().size();
        Lengths {
            stream: mask_start(engine, MASKS).div_ceil(8),
            corrected: engine.witness_len,
            mask_corrections: MASKS * self.gates() / 8,
            challenge: 2 * OUTPUTS * size + 8,
            response: OUTPUTS * size,
        }
    }

    fn commit(
        &self,
        engine: &Engine,
        sums: Sums,
        root: &[u8],
        iv: &[u8; 16],
        corrections: &mut Vec<u8>,
    ) -> Correlation {
        let (field, size, shape) = (engine.field(), engine.field().size(), engine.shape());
        let mut bits = self.witness_rows(engine, Role::Prover, &sums);
        bits.add_bits(sums.total(0));

        let mut labels = self.labels(engine, &sums);
        let zero_side = self.gate_bits(engine, iv, &labels);
        labels
            .chunks_exact_mut(ROW_ALIGN)
            .for_each(|label| xor_into(&mut label[..size], sums.total(0)));
        let mut both_sides = self.gate_bits(engine, iv, &labels);
        xor_into(&mut both_sides, &zero_side);

        // The residues fix only the low `n` bits' worth of a mask; the other `w` come from here.
        let (mut high_bits, w) = (Secret::zeroed(16), 8 * size - shape.bits());
        let prg =
            Prg::new(engine.backend, size, Counter::Tweaked, iv, 16).with_tweak((1 << 31) - 1);
        prg.expand(root, &mut high_bits, 16);

        let mut masks = Values::zeroed(field, Role::Prover, 1, MASKS);
        let (mut gate_inputs, len) = (Secret::zeroed(self.gates() / 8), self.gates() / 8);
        for (m, correction) in both_sides.chunks_exact_mut(len).enumerate() {
            let start = mask_start(engine, m);
            let low = residues(engine, |t| bits::field(sums.total(t), start, shape.depth(t)));
            let high = field.decode(&bits::field(&high_bits, m * w, w).to_le_bytes());
            let value = lift(engine, self.w_crt, &low) + field.mul(field.decode(self.m_tree), high);
            self.f.apply(engine.backend, field.encode(&value), &mut gate_inputs);
            xor_into(correction, &gate_inputs);
            let tag = self.mask_tag(engine, &sums, m, &zero_side[m * len..][..len]);
            masks.set(0, m, tag);
            masks.set(1, m, value);
        }
        corrections.extend_from_slice(&both_sides);
        Correlation { bits, masks, columns: None }
    }

    fn respond(&self, engine: &Engine, own: &Correlation, chall1: &[u8]) -> (Vec<u8>, Vec<u8>) {
        let [v_tilde, u_tilde] =
            hash(engine, own, chall1).try_into().expect("there are two planes");
        (u_tilde, v_tilde)
    }

    fn reconstruct(
        &self,
        engine: &Engine,
        sums: Sums,
        iv: &[u8; 16],
        proof: &Proof,
    ) -> Correlation {
        let role = Role::Verifier { delta: lift(engine, self.w_crt, proof.chall3) };
        let len = self.gates() / 8;
        let mut choices = vec![0; len];
        self.g.apply(engine.backend, proof.chall3, &mut choices);
        let mut gate_bits = self.gate_bits(engine, iv, &self.labels(engine, &sums));
        let corrections = &proof.corrections[proof.corrections.len() - MASKS * len..];

        let mut masks = Values::zeroed(engine.field(), role, 1, MASKS);
        for (m, gate_bits) in gate_bits.chunks_exact_mut(len).enumerate() {
            for (e, byte) in gate_bits.iter_mut().enumerate() {
                *byte ^= choices[e] & corrections[m * len + e];
            }
            masks.set(0, m, self.mask_tag(engine, &sums, m, gate_bits));
        }
        Correlation { bits: self.witness_rows(engine, role, &sums), masks, columns: None }
    }

    fn recompute(
        &self,
        engine: &Engine,
        own: &Correlation,
        chall1: &[u8],
        proof: &Proof,
    ) -> Vec<u8> {
        let mut v_tilde = vec![0; proof.u_tilde.len()];
        engine.field().scale(&mut v_tilde, own.bits.delta(), proof.u_tilde);
        xor_into(&mut v_tilde, &hash(engine, own, chall1)[0]);
        v_tilde
    }
}
