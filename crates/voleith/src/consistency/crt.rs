//! FAEST v3: the vectors are joined by the Chinese remainder theorem, the masks are whole field
//! elements, and the check works on field elements too.
//!
//! A stream has ℓ bits for the witness and then, for each mask, as many as the deepest vector's
//! depth. Those give the mask's product with Δ modulo each vector's modulus. The gates supply the
//! rest of that product, each by a correlated oblivious transfer whose labels are sums of columns.

use alloc::{vec, vec::Vec};

use mpcith_field::Secret;
use mpcith_field::bits::{self, Matrix, take_column, transpose, word_at, xor_into};
use mpcith_field::fold::ROW_ALIGN;
use mpcith_field::gf2::Horner;
use mpcith_symmetric::keccak::{Output, Part};
use mpcith_symmetric::prg::{Counter, Prg};

use super::residues::Fields;
use super::{Consistency, Correlation, CrtTables, Lengths};
use crate::engine::{Engine, Proof};
use crate::threads::join;
use crate::values::{Role, Values};
use crate::vole::Sums;

/// Six masks for QuickSilver, then one for each output of the check.
pub(super) const MASKS: usize = 10;
const OUTPUTS: usize = 4;

/// Bit `m` of each of eight 16-bit words.
fn bit_of_each(words: &[u8; 16], m: usize) -> u8 {
    // The product moves bit `16·i` to bit `48 + i`, and its other terms cannot carry into those.
    let nibble = |at: usize| {
        (word_at(words, at) >> m & 0x0001_0001_0001_0001).wrapping_mul(0x0001_0002_0004_0008) >> 48
    };
    (nibble(0) | nibble(8) << 4) as u8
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

    /// The label of each gate: a sum of the first λ bits of columns.
    fn labels(&self, engine: &Engine, sums: &Sums) -> Secret {
        let (size, mut rows) = (engine.field().size(), Secret::zeroed(self.gates() * ROW_ALIGN));
        self.g.apply_to_rows(engine.backend, &sums.bytes, sums.stride, &mut rows);
        let mut labels = Secret::zeroed(self.gates() * size);
        take_column(&rows, ROW_ALIGN, 0, size, &mut labels);
        labels
    }

    /// Bit `m` of `H_5` of each label: a string of one bit per gate for each mask `m`.
    fn gate_bits(&self, engine: &Engine, iv: &[u8], labels: &[u8]) -> Secret {
        let numbers: Vec<_> = (0..self.gates() as u32).flat_map(u32::to_le_bytes).collect();
        let labels = Part::pieces(labels, engine.field().size());
        let mut hashes = Secret::zeroed(2 * self.gates());
        let parts = [Part::pieces(&numbers, 4), labels, Part::Same(&[5])];
        engine.sponge(&[iv]).finish_many(&parts, Output::pieces(&mut hashes, 2));

        let mut strings = Secret::zeroed(MASKS * self.gates() / 8);
        for (m, string) in strings.chunks_exact_mut(self.gates() / 8).enumerate() {
            for (byte, hashes) in string.iter_mut().zip(hashes.as_chunks::<16>().0) {
                *byte = bit_of_each(hashes, m);
            }
        }
        strings
    }

    /// The masks, with their tags or keys and so far no values.
    fn masks(&self, engine: &Engine, role: Role, sums: &Sums, gate_bits: &[u8]) -> Values {
        let (shape, fields) = (engine.shape(), Fields::new(engine));
        let products = fields.residues(shape, |t| {
            let (depth, modulus) = (shape.depth(t), self.modulus(t));
            (shape.bits_before(t)..shape.bits_before(t + 1)).rev().fold(0, |sum, column| {
                fields.times_x(sum, depth, modulus) ^ fields.read(sums.column(column), depth)
            })
        });
        let mut masks = Values::zeroed(engine.field(), role, 1, MASKS);
        let tags = masks.plane_mut(0);
        xor_into(tags, &self.w_tree.apply(engine.backend, &products, shape.seed_len));
        xor_into(tags, &self.w_gate.apply(engine.backend, gate_bits, self.gates() / 8));
        masks
    }

    /// The prover's value of each mask. The residues fix `n` bits' worth of it, and the root seed
    /// the other `w`.
    fn mask_values(&self, engine: &Engine, sums: &Sums, root: &[u8], iv: &[u8; 16]) -> Secret {
        let (field, shape, fields) = (engine.field(), engine.shape(), Fields::new(engine));
        let (size, w) = (field.size(), 8 * field.size() - shape.bits());
        let residues = fields.residues(shape, |t| fields.read(sums.total(t), shape.depth(t)));
        let mut values = self.w_crt.apply(engine.backend, &residues, size);

        let mut high_bits = Secret::zeroed(16);
        let prg = Prg::new(engine.backend, size, Counter::Tweaked, iv, 16);
        prg.with_tweak((1 << 31) - 1).expand(root, &mut high_bits, 16);
        for (m, value) in values.chunks_exact_mut(size).enumerate() {
            let high = field.decode(&bits::field(&high_bits, m * w, w).to_le_bytes());
            xor_into(value, field.encode(&field.mul(field.decode(self.m_tree), high)));
        }
        values
    }
}

/// The hash of each plane of the ℓ bits and the masks.
fn hash(engine: &Engine, own: &Correlation, chall1: &[u8]) -> Vec<Vec<u8>> {
    let (field, size) = (engine.field(), engine.field().size());
    let (r, points) = chall1.split_at(OUTPUTS * size);
    let points: Vec<_> = points.chunks(size).map(|s| Horner::new(field, field.decode(s))).collect();
    let plane = |p: usize| {
        let (hashed, hiding) = own.masks.plane(p).split_at((MASKS - OUTPUTS) * size);
        let y = |i: usize| points[i].extend(own.bits.hash_plane(p, &points[i]), hashed);
        let y0 = y(0);
        let output =
            |(i, (r, mask))| field.mul(field.decode(r), y0) + y(i + 1) + field.decode(mask);
        field
            .encode_all(r.chunks_exact(size).zip(hiding.chunks_exact(size)).enumerate().map(output))
    };
    (0..own.masks.plane_count()).map(plane).collect()
}

impl Consistency for CrtTables {
    fn lengths(&self, engine: &Engine) -> Lengths {
        let size = engine.field().size();
        Lengths {
            stream: engine.witness_len + Fields::new(engine).len(),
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
        let size = engine.field().size();
        let rows = || self.witness_rows(engine, Role::Prover, &sums);
        let (mut bits, labels) = join(rows, || self.labels(engine, &sums));
        bits.add_bits(sums.total(0));

        // The label of a gate is one of these two, by its bit of Δ.
        let zero_side = || {
            let gate_bits = self.gate_bits(engine, iv, &labels);
            (self.masks(engine, Role::Prover, &sums, &gate_bits), gate_bits)
        };
        let one_side = || {
            let mut labels = labels.clone();
            for label in labels.chunks_exact_mut(size) {
                xor_into(label, sums.total(0));
            }
            let values = self.mask_values(engine, &sums, root, iv);
            let mut gate_bits = self.gate_bits(engine, iv, &labels);
            xor_into(&mut gate_bits, &self.f.apply(engine.backend, &values, size));
            (values, gate_bits)
        };
        let ((mut masks, zero_bits), (values, mut both_sides)) = join(zero_side, one_side);
        masks.plane_mut(1).copy_from_slice(&values);
        xor_into(&mut both_sides, &zero_bits);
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
        let of_challenge =
            |matrix: Matrix| matrix.apply(engine.backend, proof.chall3, proof.chall3.len());
        let role = Role::Verifier { delta: engine.field().decode(&of_challenge(self.w_crt)) };
        let choices = of_challenge(self.g);
        let mut gate_bits = self.gate_bits(engine, iv, &self.labels(engine, &sums));
        let corrections = &proof.corrections[proof.corrections.len() - gate_bits.len()..];
        let chosen = corrections.iter().zip(choices.iter().cycle());
        gate_bits.iter_mut().zip(chosen).for_each(|(bits, (fix, choice))| *bits ^= fix & choice);
        let masks = self.masks(engine, role, &sums, &gate_bits);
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
