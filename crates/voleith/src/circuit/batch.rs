//! Running a circuit's constraints on commitments, and hashing them into one.
//!
//! Tags are fetched and constraints hashed a slice at a time, so that neither is ever held whole.
//! [`machine`](super::machine) says how a commitment is stored.

use mpcith_field::Secret;
use mpcith_field::bits::{array, array_mut, bit};
use mpcith_field::gf2::Element;

use super::Circuit;
use super::machine::{Machine, Party, Slot, from_byte, sum};
use super::tape::{Op, Step};
use crate::messages::{BatchChallenge, Witness};
use crate::protocol::CommittedWitness;
use crate::quicksilver::Batched;
use crate::values::power;
use crate::zk_hash::PolynomialHashes;

/// The witness bits whose tags are held at a time.
const TAGS: usize = 1024;
/// The constraints that are hashed at a time.
const ROWS: usize = 128;

/// What prover and verifier both have when they batch the constraints.
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    pub circuit: &'a Circuit,
    /// The public inputs and the outputs, joined.
    pub public: &'a [u8],
    pub committed: &'a CommittedWitness<'a>,
    pub challenge: &'a BatchChallenge,
}

impl Batch<'_> {
    /// The prover's low coefficients. That of `Y^k` is QuickSilver's of `X^(d-k)`.
    pub fn polynomial(self, witness: &Witness) -> Batched {
        self.run::<true>(&witness.0, Element::ONE)
    }

    /// The verifier's value at Δ, which must not be zero.
    pub fn value_at(self, delta: Element) -> Batched {
        let field = self.circuit.field;
        let Batched(mut value) = self.run::<false>(&[], field.invert(delta));
        value[0] = field.mul(value[0], power(field, delta, self.circuit.degree));
        Batched(value)
    }

    fn run<const PROVER: bool>(self, witness: &[u8], y: Element) -> Batched {
        let &Circuit { field, degree, constraints: ref tape, ref constants, .. } = self.circuit;
        let planes = if PROVER { degree } else { 1 };
        let mut party = Committed::<PROVER> {
            batch: self,
            witness,
            y,
            tags: Secret::zeroed(TAGS * field.size()),
            taken: 0,
            planes: Secret::zeroed(planes * ROWS * field.size()),
            rows: 0,
            hashes: PolynomialHashes::new(field, degree, planes, self.challenge),
        };
        Machine { field, tape, constants, public: self.public }.run(&mut party);
        party.hash_rows();
        party.hashes.finish()
    }
}

/// A prover or a verifier, on its way through the tape.
struct Committed<'a, const PROVER: bool> {
    batch: Batch<'a>,
    /// The prover's.
    witness: &'a [u8],
    /// The verifier's `1/Δ`.
    y: Element,
    /// A slice of the prover's tags, or of the verifier's keys times `y`.
    tags: Secret,
    /// The witness bits that have been read.
    taken: usize,
    /// The constraints that wait to be hashed: [`ROWS`] elements for each power of `X`.
    planes: Secret,
    rows: usize,
    hashes: PolynomialHashes,
}

impl<const PROVER: bool> Party for Committed<'_, PROVER> {
    const HAS_POLYNOMIALS: bool = PROVER;

    #[inline(always)]
    fn step<const L: usize>(&mut self, step: &Step, slots: &[Slot<L>]) {
        let wire = |at: u32, degree: u8| {
            &slots[at as usize..][..if PROVER { usize::from(degree) + 1 } else { 1 }]
        };
        match step.op {
            Op::Witness => self.take_bit(wire(step.to, 1)),
            Op::Commit => {
                self.take_bit(wire(step.to, 1));
                self.add_to_row(wire(step.to, 1));
                self.add_to_row(wire(step.a, step.degrees[0]));
                self.end_row();
            }
            Op::Zero => {
                self.add_to_row(wire(step.a, step.degrees[0]));
                self.end_row();
            }
            _ => unreachable!("the step serves to make the witness"),
        }
    }
}

impl<const PROVER: bool> Committed<'_, PROVER> {
    /// Writes the next witness bit's `w + v·Y`.
    #[inline(always)]
    fn take_bit<const L: usize>(&mut self, to: &[Slot<L>]) {
        if self.taken.is_multiple_of(TAGS) {
            self.fetch_tags();
        }
        to[usize::from(PROVER)].set(*array(&self.tags, self.taken % TAGS * L));
        if PROVER {
            to[0].set(from_byte(bit(self.witness, self.taken)));
        }
        self.taken += 1;
    }

    #[inline(never)]
    fn fetch_tags(&mut self) {
        let Batch { circuit, committed, .. } = self.batch;
        let bits =
            committed.bits(self.taken / 8..circuit.witness_len().min((self.taken + TAGS) / 8));
        let tags = &mut self.tags[..bits.plane(0).len()];
        if PROVER {
            tags.copy_from_slice(bits.plane(0));
        } else {
            circuit.field.scale(tags, self.y, bits.plane(0));
        }
    }

    /// Adds a term to the current constraint. A prover leaves out the value, which should sum to zero.
    #[inline(always)]
    fn add_to_row<const L: usize>(&mut self, wire: &[Slot<L>]) {
        let top = if PROVER { self.batch.circuit.degree } else { 0 };
        for (k, coefficient) in wire.iter().enumerate().skip(usize::from(PROVER)) {
            let entry = array_mut(&mut self.planes, ((top - k) * ROWS + self.rows) * L);
            *entry = sum(*entry, coefficient.get());
        }
    }

    #[inline(always)]
    fn end_row(&mut self) {
        self.rows += 1;
        if self.rows == ROWS {
            self.hash_rows();
        }
    }

    #[inline(never)]
    fn hash_rows(&mut self) {
        let size = self.batch.circuit.field.size();
        for (power, plane) in self.planes.chunks_exact(ROWS * size).enumerate() {
            self.hashes.extend(power, &plane[..self.rows * size]);
        }
        self.planes.fill(0);
        self.rows = 0;
    }
}
