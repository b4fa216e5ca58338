//! Where FAEST v3 departs from v2: its VOLE over GF(2^λ), its masks and its consistency check.
//!
//! **The witness bits.** Vector `t` has an irreducible modulus `M_t` whose degree is its depth. Its
//! part of a row, and its part of the last challenge, are residues modulo `M_t`. The matrix `W_crt`
//! lifts them by the Chinese remainder theorem, which gives the row's tag and Δ.
//!
//! **The masks.** v2 spends λ rows, each with τ - 1 corrections, on one mask. Here a mask `ū` is a
//! whole field element, and needs only as many rows as the deepest vector's depth, uncorrected. In
//! vector `t` those rows of `u_t` are the residue of `ū`, and the columns share the residue of `ū·Δ`
//! between signer and verifier. A product has twice as many bits as those residues fix. The rest
//! come from *gates*, each of which shares the product of one bit of `F·ū` with one of `G·chall3`.
//! `W_tree` and `W_gate` take the shares of residues and gates to shares of `ū·Δ`: the signer's
//! tag `v̄` and the verifier's key.
//!
//! **The check** hashes field elements instead of columns.
//!
//! The specification's text was not at hand, so no figure is cited.

use alloc::{vec, vec::Vec};

use mpcith_commit::Threads;
use mpcith_field::bits::{self, Matrix, word_at, xor_into};
use mpcith_field::fold::ROW_ALIGN;
use mpcith_field::gf2::Horner;
use mpcith_field::{Secret, ct};
use mpcith_symmetric::keccak::{Mode, Output, Part, Sponge};
use mpcith_symmetric::prg::{Counter, Prg};
use mpcith_voleith::messages::{CheckChallenge, TagsHash, ValuesHash};
use mpcith_voleith::{Coefficient, Columns, Correlation, Party, Values};

use super::residues::{MASKS, MaskRows};
use super::tables::CrtTables;
use crate::families::faest::consistency::{Consistency, Lengths, Setting};
use crate::families::faest::hashes::Domain;
use crate::families::faest::signature::Signature;
use crate::families::faest::strings::{Iv, MaskCorrections, RootSeed};

/// The field elements of the check's hash. Each is hidden by one of the last masks.
const OUTPUTS: usize = 4;

/// The PRG's tweak for the bits of the masks that no residue fixes.
const HIGH_BITS_TWEAK: u32 = (1 << 31) - 1;

/// For each mask, a string with one bit for each gate.
struct GateBits(Secret);

impl Consistency for CrtTables {
    fn lengths(&self, setting: Setting) -> Lengths {
        let size = setting.field.size();
        Lengths {
            stream: setting.witness_len + MaskRows::new(setting).len(),
            corrected: setting.witness_len,
            c_mult: MASKS * self.gates() / 8,
            chall1: 2 * OUTPUTS * size + 8,
            u_tilde: OUTPUTS * size,
        }
    }

    /// A gate is a correlated oblivious transfer. The verifier's label is the signer's `L` if its
    /// bit of the challenge is clear, and `L + u[0..λ)` if it is set. The signer takes the hash `g`
    /// of the first as its share, and sends `c_mult = F·ū + g + g'`, where `g'` hashes the second.
    fn correlate(
        &self,
        setting: Setting,
        columns: &Columns,
        r: &RootSeed,
        iv: &Iv,
    ) -> (Correlation, MaskCorrections) {
        let (field, threads) = (setting.field, Threads::for_shape(setting.shape));
        let (bits, labels) = threads.join(
            || self.witness_bits(setting, Party::Prover { values: columns.u() }, columns),
            || self.labels(setting, columns),
        );
        let ((g, v_bar), (g_prime, u_bar)) = threads.join(
            || {
                let g = self.hash_labels(setting, iv, &labels);
                let v_bar = self.mask_tags(setting, columns, &g);
                (g, v_bar)
            },
            || {
                let mut others = labels.clone();
                others
                    .chunks_exact_mut(field.size())
                    .for_each(|label| xor_into(label, columns.u()));
                (self.hash_labels(setting, iv, &others), self.mask_values(setting, columns, r, iv))
            },
        );
        let mut c_mult = self.f.apply(field.backend(), &u_bar, field.size());
        xor_into(&mut c_mult, &g.0);
        xor_into(&mut c_mult, &g_prime.0);
        ct::declassify_slice(&mut c_mult, "the corrections are in the signature");
        let masks = Party::Prover { values: &u_bar }.elements(field, &v_bar);
        (Correlation { bits, masks }, MaskCorrections(c_mult.to_vec()))
    }

    fn respond(
        &self,
        setting: Setting,
        _: Columns,
        correlation: &Correlation,
        chall1: &CheckChallenge,
    ) -> (ValuesHash, TagsHash) {
        let hash = ElementHash::new(setting, chall1);
        let [u_tilde, v_tilde] = [Coefficient::Values, Coefficient::Tags].map(|coefficient| {
            let mut outputs = hash.of(correlation, coefficient);
            ct::declassify_slice(&mut outputs, "masked; in the signature, or recomputed from it");
            outputs
        });
        (ValuesHash(u_tilde), TagsHash(v_tilde))
    }

    fn recompute(
        &self,
        setting: Setting,
        columns: Columns,
        iv: &Iv,
        chall1: &CheckChallenge,
        Signature { c_mult, u_tilde, chall3, .. }: &Signature,
    ) -> (Correlation, TagsHash) {
        let field = setting.field;
        let times_chall3 = |matrix: Matrix| matrix.apply(field.backend(), &chall3.0, field.size());
        let delta = field.decode(&times_chall3(self.w_crt));

        // Where its bit is set the verifier has `g'`, and the correction makes that `g + F·ū`.
        let choices = times_chall3(self.g);
        let mut shares = self.hash_labels(setting, iv, &self.labels(setting, &columns));
        let chosen = c_mult.0.iter().zip(choices.iter().cycle()).map(|(c, choice)| c & choice);
        shares.0.iter_mut().zip(chosen).for_each(|(share, correction)| *share ^= correction);

        let verifier = Party::Verifier { delta };
        let masks = verifier.elements(field, &self.mask_tags(setting, &columns, &shares));
        let correlation =
            Correlation { bits: self.witness_bits(setting, verifier, &columns), masks };

        // The hash is linear, so that of the keys is `ṽ + Δ·ũ`.
        let mut v_tilde = vec![0; u_tilde.0.len()];
        field.scale(&mut v_tilde, delta, &u_tilde.0);
        xor_into(
            &mut v_tilde,
            &ElementHash::new(setting, chall1).of(&correlation, Coefficient::Tags),
        );
        (correlation, TagsHash(v_tilde))
    }
}

impl CrtTables {
    /// The commitments to the first ℓ bits. The tag of a bit is `W_crt` times its row; the product
    /// is taken on whole columns, before they are turned into rows.
    fn witness_bits(&self, setting: Setting, party: Party, columns: &Columns) -> Values {
        let Setting { field, witness_len, .. } = setting;
        let stride = witness_len.next_multiple_of(ROW_ALIGN);
        let mut lifted = Secret::zeroed(8 * field.size() * stride);
        self.w_crt.apply_to_rows(field.backend(), &columns.bytes, columns.stride, &mut lifted);
        party.bits(field, &lifted, stride, witness_len)
    }

    /// The label of each gate: the first λ bits of the sum of the columns that its row of `G` picks.
    fn labels(&self, Setting { field, .. }: Setting, columns: &Columns) -> Secret {
        let mut labels = Secret::zeroed(self.gates() * field.size());
        self.g.apply_to_rows(field.backend(), &columns.bytes, columns.stride, &mut labels);
        labels
    }

    /// `H_5(iv ‖ e ‖ L_e)` for each gate `e`. Mask `m` takes bit `m` of each.
    fn hash_labels(&self, Setting { field, .. }: Setting, iv: &Iv, labels: &[u8]) -> GateBits {
        let numbers: Vec<_> = (0..self.gates() as u32).flat_map(u32::to_le_bytes).collect();
        let parts = [
            Part::pieces(&numbers, 4),
            Part::pieces(labels, field.size()),
            Part::Same(&[Domain::Gates as u8]),
        ];
        let mut hashes = Secret::zeroed(2 * self.gates());
        Sponge::new(field.backend(), Mode::shake(field.size()))
            .absorb(&iv.0)
            .finish_many(&parts, Output::pieces(&mut hashes, 2));

        let mut strings = Secret::zeroed(MASKS * self.gates() / 8);
        for (m, string) in strings.chunks_exact_mut(self.gates() / 8).enumerate() {
            for (byte, eight_hashes) in string.iter_mut().zip(hashes.as_chunks::<16>().0) {
                *byte = bit_of_each(eight_hashes, m);
            }
        }
        GateBits(strings)
    }

    /// A party's share of `ū·Δ` for each mask: `W_tree·res + W_gate·(its shares of the gates)`.
    ///
    /// In vector `t`, `res` is `Σ_b X^b·(the mask's rows of column b) mod M_t`, by Horner's rule.
    fn mask_tags(&self, setting: Setting, columns: &Columns, gates: &GateBits) -> Secret {
        let (Setting { field, shape, .. }, rows) = (setting, MaskRows::new(setting));
        let res = rows.residues(shape, |t| {
            let (depth, modulus) = (shape.depth(t), self.modulus(t));
            (shape.bits_before(t)..shape.bits_before(t + 1)).rev().fold(0, |sum, column| {
                rows.times_x(sum, depth, modulus) ^ rows.read(columns.column(column), depth)
            })
        });
        let mut tags = self.w_tree.apply(field.backend(), &res, field.size());
        xor_into(&mut tags, &self.w_gate.apply(field.backend(), &gates.0, self.gates() / 8));
        tags
    }

    /// The signer's `ū` for each mask: `W_crt·(its rows of each u_t) + M_tree·hi`.
    ///
    /// The residues fix it modulo `M_tree`, the product of all moduli. The `w_grind` bits `hi` that
    /// make it uniform come from the root seed.
    fn mask_values(&self, setting: Setting, columns: &Columns, r: &RootSeed, iv: &Iv) -> Secret {
        let (Setting { field, shape, .. }, rows) = (setting, MaskRows::new(setting));
        let residues = rows.residues(shape, |t| rows.read(columns.total(t), shape.depth(t)));
        let mut u_bar = self.w_crt.apply(field.backend(), &residues, field.size());

        let (mut high_bits, w_grind) = (Secret::zeroed(16), 8 * field.size() - shape.bits());
        Prg::new(field.backend(), field.size(), Counter::Tweaked, &iv.0, 16)
            .with_tweak(HIGH_BITS_TWEAK)
            .expand(&r.0, &mut high_bits, 16);
        for (m, u_bar) in u_bar.chunks_exact_mut(field.size()).enumerate() {
            let hi = field.decode(&bits::field(&high_bits, m * w_grind, w_grind).to_le_bytes());
            xor_into(u_bar, field.encode(&field.mul(field.decode(self.m_tree), hi)));
        }
        u_bar
    }
}

/// The check's hash of the ℓ bits followed by QuickSilver's masks, as field elements.
///
/// With `y_0` to `y_4` their values as a polynomial at the five points, output `i` is
/// `r_i·y_0 + y_(i+1)` plus a mask of its own.
struct ElementHash<'a> {
    setting: Setting,
    r: &'a [u8],
    /// `s_0` to `s_3`, and the 64 bits `t`.
    points: Vec<Horner>,
}

impl<'a> ElementHash<'a> {
    fn new(setting: Setting, chall1: &'a CheckChallenge) -> Self {
        let field = setting.field;
        let (r, points) = chall1.0.split_at(OUTPUTS * field.size());
        let point = |bytes| Horner::new(field, field.decode(bytes));
        Self { setting, r, points: points.chunks(field.size()).map(point).collect() }
    }

    fn of(&self, correlation: &Correlation, coefficient: Coefficient) -> Vec<u8> {
        let (field, size) = (self.setting.field, self.setting.field.size());
        let (hashed, hiding) = correlation.of_masks(coefficient).split_at((MASKS - OUTPUTS) * size);
        let y = |i: usize| {
            let point = &self.points[i];
            point.extend(correlation.hash_of_bits(coefficient, point), hashed)
        };
        let y0 = y(0);
        let element = |list: &[u8], i: usize| field.decode(&list[i * size..][..size]);
        let output = |i| field.mul(element(self.r, i), y0) + y(i + 1) + element(hiding, i);
        field.encode_all((0..OUTPUTS).map(output))
    }
}

/// Bit `m` of each of eight 16-bit words.
fn bit_of_each(words: &[u8; 16], m: usize) -> u8 {
    // The product moves bit `16·i` to bit `48 + i`, and its other terms cannot carry into those.
    let nibble = |at: usize| {
        (word_at(words, at) >> m & 0x0001_0001_0001_0001).wrapping_mul(0x0001_0002_0004_0008) >> 48
    };
    (nibble(0) | nibble(8) << 4) as u8
}
