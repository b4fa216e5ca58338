//! AES (FIPS 197), with the constraints of FAEST: those of its v2 at degree 3, and of its v3 at 7.
//!
//! The cipher is written on bits, with each inversion a hint. The witness keeps those of the key
//! schedule and of every second round. The constraints take rounds in pairs, on bytes as elements of
//! the large field, where `a_j` is the conjugate `a^(2^j)` and is linear in the bits of `a`.

use alloc::vec::Vec;
use core::array::from_fn;
use core::ops::Add;

use mpcith_field::gf8;

use super::committed;
use crate::circuit::graph::{ByteFunction, Gate};
use crate::circuit::{Bit, Builder, Byte, Scalar, Word};

type Block<'b> = Vec<Byte<'b>>;

/// The S-box's affine map is `a ↦ Σ ZETA[j]·a_j + CONSTANT`.
const ZETA: [u8; 8] = [0x05, 0x09, 0xf9, 0x25, 0xf4, 0x01, 0xb5, 0x8f];
const CONSTANT: u8 = 0x63;
/// The first row of MixColumns.
const MIX: [u8; 4] = [2, 3, 1, 1];
/// A basis of GF(16) in the AES field, each element with the bit that it alone has.
const NORM_BASIS: [(u8, u8); 4] = [(0x01, 0), (0x0c, 2), (0x50, 6), (0xb0, 7)];

/// An expanded key of AES-128 or AES-256, which serves any number of blocks.
///
/// Besides the key and the ciphertext, the key schedule takes 320 or 416 witness bits. A block takes
/// 832 or 1,216 at degree 3, which gives the shortest proof of one block. Where the circuit already
/// [allows](Builder::allow_degree) degree 7 it takes 512 or 768, which is shorter from two blocks on.
///
/// ```
/// use mpcith_voleith::circuit::{Builder, gadgets::Aes};
/// # use mpcith_commit::{Bavc, Shape};
/// # let system = mpcith_voleith::ProofSystem::new(Bavc::new(Shape::new(16, 16, 120)?, 112)?)?;
///
/// let builder = Builder::new(system.field());
/// let aes = Aes::new(&builder, &builder.secret_bytes(16)?);
/// builder.output(&aes.encrypt(&builder.public_bytes(16)?));
/// let circuit = builder.finish()?;
/// assert_eq!((circuit.witness_bits(), circuit.degree()), (1280, 3));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Aes<'b> {
    builder: &'b Builder,
    /// One after another.
    round_keys: Vec<Byte<'b>>,
}

impl<'b> Aes<'b> {
    /// KeyExpansion (Algorithm 2).
    ///
    /// # Panics
    /// Unless the key has 16 or 32 bytes.
    pub fn new(builder: &'b Builder, key: &[Byte<'b>]) -> Self {
        assert!(matches!(key.len(), 16 | 32), "an AES key has 16 or 32 bytes");
        builder.allow_degree(3);
        let (mut aes, nk) = (Self { builder, round_keys: committed(key) }, key.len() / 4);
        let mut rcon = 1;
        for i in nk..4 * (nk + 7) {
            let mut temp = aes.round_keys[4 * (i - 1)..].to_vec();
            if i % 4 == 0 {
                temp = temp.into_iter().map(|byte| aes.key_s_box(byte)).collect();
            }
            if i % nk == 0 {
                temp.rotate_left(1);
                temp[0] = temp[0] ^ builder.word(rcon.into());
                rcon = gf8::double(rcon);
            }
            let word = xor(&temp, &aes.round_keys[4 * (i - nk)..]);
            aes.round_keys.extend(word);
        }
        aes
    }

    /// The encryption of a block. It takes 128 witness bits, unless it is output.
    ///
    /// # Panics
    /// Unless the block has 16 bytes.
    pub fn encrypt(&self, block: &[Byte<'b>]) -> [Byte<'b>; 16] {
        let state = self.all_but_two_rounds(block);
        let last = self.rounds();
        let inverses = self.second_inverses(&state, last - 1);
        let ciphertext = xor(&shift_rows(&self.affine(&inverses)), self.round_key(last));
        let ciphertext: Block = ciphertext.into_iter().map(Byte::hint).collect();
        self.builder.constrain(&self.last_two_rounds(&state, &ciphertext));
        from_fn(|i| ciphertext[i])
    }

    /// Requires that `block` encrypts to `ciphertext`, which saves the witness bits of
    /// [`Self::encrypt`]'s result. `name` is as for [`Builder::require_zero`].
    ///
    /// # Panics
    /// Unless both have 16 bytes.
    pub fn require_encrypts(
        &self,
        name: &'static str,
        block: &[Byte<'b>],
        ciphertext: &[Byte<'b>],
    ) {
        assert_eq!(ciphertext.len(), 16, "an AES block has 16 bytes");
        let state = self.all_but_two_rounds(block);
        self.builder.require_zero(name, &self.last_two_rounds(&state, &committed(ciphertext)));
    }

    fn rounds(&self) -> usize {
        self.round_keys.len() / 16 - 1
    }

    fn round_key(&self, round: usize) -> &[Byte<'b>] {
        &self.round_keys[16 * round..][..16]
    }

    /// Cipher (Algorithm 1), up to the last pair of rounds.
    fn all_but_two_rounds(&self, block: &[Byte<'b>]) -> Block<'b> {
        assert_eq!(block.len(), 16, "an AES block has 16 bytes");
        let mut state = xor(&committed(block), self.round_key(0));
        for round in (1..self.rounds() - 1).step_by(2) {
            let inverses = self.second_inverses(&state, round);
            self.builder.constrain(&self.two_rounds(&state, round, &inverses));
            state = self.after_inversion(&inverses, round + 1);
        }
        state
    }

    /// [`Self::two_rounds`], where the ciphertext implies the inverses.
    fn last_two_rounds(&self, state: &[Byte<'b>], ciphertext: &[Byte<'b>]) -> Vec<Scalar<'b>> {
        let shifted = xor(ciphertext, self.round_key(self.rounds()));
        let undo_affine = |b: Byte<'b>| {
            b.rotate_left(1) ^ b.rotate_left(3) ^ b.rotate_left(6) ^ self.builder.word(0x05)
        };
        let inverses: Block = (0..16).map(|i| undo_affine(shifted[i * 13 % 16])).collect();
        self.two_rounds(state, self.rounds() - 1, &inverses)
    }
}

/// The cipher on bits.
impl<'b> Aes<'b> {
    /// The inverses in the round after `round`, as hints.
    fn second_inverses(&self, state: &[Byte<'b>], round: usize) -> Block<'b> {
        let invert = |state: &[Byte<'b>]| state.iter().map(|&a| self.inverse(a)).collect::<Block>();
        invert(&self.after_inversion(&invert(state), round))
    }

    /// The rest of a round that is not the last.
    fn after_inversion(&self, inverses: &[Byte<'b>], round: usize) -> Block<'b> {
        let s = shift_rows(&self.affine(inverses));
        let double = |a: Byte<'b>| (a << 1) ^ (Word([a.0[7]; 8]) & self.builder.word(0x1b));
        let mixed = (0..16).map(|i| {
            let [a, b, c, d] = column_from(&s, i);
            double(a ^ b) ^ b ^ c ^ d
        });
        xor(&mixed.collect::<Block>(), self.round_key(round))
    }

    fn affine(&self, inverses: &[Byte<'b>]) -> Block<'b> {
        let constant = self.builder.word(CONSTANT.into());
        inverses.iter().map(|&b| (0..5).fold(constant, |sum, i| sum ^ b.rotate_left(i))).collect()
    }

    fn inverse(&self, a: Byte<'b>) -> Byte<'b> {
        let inverse = self.apply(a, ByteFunction::Inverse);
        Word(from_fn(|i| inverse.hint(i as u8)))
    }

    fn apply(&self, a: Byte<'b>, function: ByteFunction) -> Scalar<'b> {
        let byte = self.builder.own(Scalar::from_bits(&a).0);
        Scalar(self.builder.record(Gate::Apply(byte, function)))
    }
}

/// The constraints.
impl<'b> Aes<'b> {
    fn key_s_box(&self, a: Byte<'b>) -> Byte<'b> {
        let b = self.inverse(a);
        self.builder.constrain(&self.are_inverses([0, 1].map(|j| self.conjugate(a, j)), b));
        self.affine(&[b])[0]
    }

    /// `a²b = a` and `ab² = b`, which hold for inverses and for two zeros.
    fn are_inverses(&self, [a, a_squared]: [Scalar<'b>; 2], b: Byte<'b>) -> [Scalar<'b>; 2] {
        let [b, b_squared] = [0, 1].map(|j| self.conjugate(b, j));
        [a_squared * b + a, a * b_squared + b]
    }

    /// What is zero if `inverses` are those in the round after `round`, which starts from `state`.
    fn two_rounds(
        &self,
        state: &[Byte<'b>],
        round: usize,
        inverses: &[Byte<'b>],
    ) -> Vec<Scalar<'b>> {
        if self.builder.degree_limit() >= 7 {
            // An inverse is the product of the conjugates 1 to 7, and that holds for zero too.
            let boxed: Vec<_> = state.iter().map(|&a| self.s_box_of_degree_7(a)).collect();
            let meet = |(forwards, &b): (Scalar<'b>, &Byte<'b>)| {
                forwards
                    + (2..8).fold(self.conjugate(b, 1), |product, j| product * self.conjugate(b, j))
            };
            return self
                .after_s_boxes(&boxed, round, 0)
                .into_iter()
                .zip(inverses)
                .map(meet)
                .collect();
        }
        let (boxed, squares): (Vec<_>, Vec<_>) =
            state.iter().map(|&a| self.s_box_by_norm(a)).unzip();
        let (a, squares) =
            (self.after_s_boxes(&boxed, round, 0), self.after_s_boxes(&squares, round, 1));
        (0..16).flat_map(|i| self.are_inverses([a[i], squares[i]], inverses[i])).collect()
    }

    /// ShiftRows, MixColumns and AddRoundKey, on conjugate `j` of each byte.
    fn after_s_boxes(&self, boxed: &[Scalar<'b>], round: usize, j: usize) -> Vec<Scalar<'b>> {
        let shifted = shift_rows(boxed);
        let byte =
            |(i, &key)| self.combine(column_from(&shifted, i), MIX, j) + self.conjugate(key, j);
        self.round_key(round).iter().enumerate().map(byte).collect()
    }

    /// The S-box and its square, at degree 2. The witness has `n = a^-17`, so `a^-1 = n·a_4`.
    fn s_box_by_norm(&self, byte: Byte<'b>) -> (Scalar<'b>, Scalar<'b>) {
        let norm = self.apply(byte, ByteFunction::InverseNorm);
        let bits: [Bit; 4] = NORM_BASIS.map(|(_, bit)| norm.hint(bit));
        let n: [_; 4] = from_fn(|j| self.combine(bits, NORM_BASIS.map(|(element, _)| element), j));
        let a: [_; 8] = from_fn(|j| self.conjugate(byte, j));
        let inverse: [_; 8] = from_fn(|j| n[j % 4] * a[(j + 4) % 8]);
        // The second makes `n` zero where `a` is, so that the witness has no free bit.
        self.builder.constrain(&[inverse[0] * a[1] + a[0], n[1] * a[0] * a[4] + n[0]]);

        let s_box = |j| {
            self.combine(from_fn(|i| inverse[(i + j) % 8]), ZETA, j) + self.constant(CONSTANT, j)
        };
        (s_box(0), s_box(1))
    }

    /// Conjugate `j` of the inverse is the product of all `a_i` but `a_j`. Halving the eight shares
    /// the products among the terms of `Σ_j ZETA[j]·Π_(i≠j) a_i`.
    fn s_box_of_degree_7(&self, byte: Byte<'b>) -> Scalar<'b> {
        // For each span of conjugates, their product and that sum.
        let mut spans: Vec<_> =
            (0..8).map(|j| (self.conjugate(byte, j), self.constant(ZETA[j], 0))).collect();
        while spans.len() > 1 {
            let join = |&[(p, s), (q, t)]: &[(Scalar<'b>, Scalar<'b>); 2]| (p * q, s * q + t * p);
            spans = spans.as_chunks().0.iter().map(join).collect();
        }
        spans[0].1 + self.constant(CONSTANT, 0)
    }

    fn conjugate(&self, byte: Byte<'b>, j: usize) -> Scalar<'b> {
        self.combine(byte.0, from_fn(|i| 1 << i), j)
    }

    /// The sum of the terms, each times conjugate `j` of its weight.
    fn combine<const N: usize>(
        &self,
        terms: [impl Into<Scalar<'b>>; N],
        weights: [u8; N],
        j: usize,
    ) -> Scalar<'b> {
        let products = terms
            .into_iter()
            .zip(weights)
            .map(|(term, weight)| term.into() * self.constant(weight, j));
        products.reduce(Scalar::add).expect("there are terms")
    }

    fn constant(&self, byte: u8, j: usize) -> Scalar<'b> {
        self.builder.scalar(self.builder.field().embed_vartime(gf8::frobenius(byte, j)))
    }
}

/// As long as the shorter one.
fn xor<'b>(a: &[Byte<'b>], b: &[Byte<'b>]) -> Block<'b> {
    a.iter().zip(b).map(|(&a, &b)| a ^ b).collect()
}

fn shift_rows<T: Copy>(state: &[T]) -> Vec<T> {
    (0..16).map(|i| state[i * 5 % 16]).collect()
}

/// The column of byte `i`, starting at that byte.
fn column_from<T: Copy>(state: &[T], i: usize) -> [T; 4] {
    from_fn(|k| state[i / 4 * 4 + (i + k) % 4])
}
