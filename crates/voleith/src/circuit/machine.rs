//! The loop that runs a tape: on values, on a prover's polynomials or on a verifier's keys.
//!
//! FAEST's commitment of degree `d` has its value as the coefficient of `X^d`, so a sum must first
//! lift the lower term. Here each is divided by `X^d`, which gives a polynomial in `Y = 1/X` with the
//! value as its constant term. Sums and products are then the ordinary ones, and a verifier, who has
//! each polynomial at `Y = 1/Δ`, runs the very steps that compute plain values.

use core::cell::Cell;
use core::ops::Range;

use mpcith_field::backend::{Blocks, Isa, prefetch_after};
use mpcith_field::bits::{array, bit};
use mpcith_field::gf2::{Element, Field};
use mpcith_field::{Secret, dispatch};

use super::tape::{Op, Step, Tape};

/// The encoding of one element, of `L` bytes.
pub type Slot<const L: usize> = Cell<[u8; L]>;

/// Who runs a tape.
pub trait Party {
    /// Whether a wire has all its coefficients, the lowest first, or only its first slot.
    const HAS_POLYNOMIALS: bool;

    /// Runs a step that is no sum, product, constant or public bit.
    fn step<const L: usize>(&mut self, step: &Step, slots: &[Slot<L>]);
}

/// A tape, with the strings that its steps read.
#[derive(Clone, Copy)]
pub struct Machine<'a> {
    pub field: Field,
    pub tape: &'a Tape,
    pub constants: &'a [u8],
    pub public: &'a [u8],
}

impl Machine<'_> {
    pub fn run(self, party: &mut impl Party) {
        let mut memory = Secret::zeroed(self.tape.slots.saturating_mul(self.field.size()));
        let (field, memory) = (self.field, &mut memory[..]);
        match field.size() {
            16 => dispatch!(field.backend().for_single_blocks(), isa => {
                self.run_with::<16, _>(Inline(isa), party, memory);
            }),
            24 => self.run_with::<24, _>(field, party, memory),
            _ => self.run_with::<32, _>(field, party, memory),
        }
    }

    #[inline(always)]
    fn run_with<const L: usize, P: Party>(
        self,
        field: impl Multiply<L>,
        party: &mut P,
        memory: &mut [u8],
    ) {
        let slots = Cell::from_mut(memory.as_chunks_mut::<L>().0).as_slice_of_cells();
        for step in &self.tape.steps {
            prefetch_after(step);
            let [to, a, b] = [step.to as usize, step.a as usize, step.b as usize];
            let degrees = if P::HAS_POLYNOMIALS { step.degrees.map(usize::from) } else { [0; 2] };
            let wires = |degree: usize, m: usize, n: usize| {
                [&slots[to..to + degree + 1], &slots[a..a + m + 1], &slots[b..b + n + 1]]
            };
            // The commonest degrees have arms of their own, in which the loops are unrolled.
            match (step.op, degrees) {
                (Op::Add, [1, 1]) => add(wires(1, 1, 1)),
                (Op::Add, [0, 1]) => add(wires(1, 0, 1)),
                (Op::Add, [2, 2]) => add(wires(2, 2, 2)),
                (Op::Add, [4, 4]) => add(wires(4, 4, 4)),
                (Op::Add, [8, 8]) => add(wires(8, 8, 8)),
                (Op::Add, [m, n]) => add(wires(n, m, n)),
                (Op::Mul, [1, 1]) => multiply(field, wires(2, 1, 1)),
                (Op::Mul, [2, 2]) => multiply(field, wires(4, 2, 2)),
                (Op::Mul, [4, 4]) => multiply(field, wires(8, 4, 4)),
                (Op::Mul, [m, n]) => multiply(field, wires(m + n, m, n)),
                (Op::Constant, _) => slots[to].set(*array(self.constants, L * b)),
                (Op::Public, _) => slots[to].set(from_byte(bit(self.public, b))),
                _ => party.step(step, slots),
            }
        }
    }
}

/// The element with this lowest byte.
#[inline(always)]
pub fn from_byte<const L: usize>(byte: u8) -> [u8; L] {
    let mut element = [0; L];
    element[..16].copy_from_slice(&u128::from(byte).to_le_bytes());
    element
}

#[inline(always)]
pub fn sum<const L: usize>(mut a: [u8; L], b: [u8; L]) -> [u8; L] {
    for i in 0..L {
        a[i] ^= b[i];
    }
    a
}

/// The sum of polynomials, of which `high` is at least as long as `low`.
#[inline(always)]
fn add<const L: usize>([to, low, high]: [&[Slot<L>]; 3]) {
    for k in 0..low.len() {
        to[k].set(sum(low[k].get(), high[k].get()));
    }
    for k in low.len()..high.len() {
        to[k].set(high[k].get());
    }
}

/// The product of polynomials. Each coefficient is reduced once.
#[inline(always)]
fn multiply<const L: usize>(field: impl Multiply<L>, [to, a, b]: [&[Slot<L>]; 3]) {
    for (k, to) in to.iter().enumerate() {
        to.set(
            field.dot((k + 1).saturating_sub(b.len())..a.len().min(k + 1), |i| (&a[i], &b[k - i])),
        );
    }
}

/// Products in the field whose elements have `L` bytes.
trait Multiply<const L: usize>: Copy {
    /// The sum of the products of each term's pair.
    fn dot<'a>(
        self,
        terms: Range<usize>,
        pair: impl Fn(usize) -> (&'a Slot<L>, &'a Slot<L>),
    ) -> [u8; L];
}

/// Any field, with a call for each product.
impl<const L: usize> Multiply<L> for Field {
    fn dot<'a>(
        self,
        terms: Range<usize>,
        pair: impl Fn(usize) -> (&'a Slot<L>, &'a Slot<L>),
    ) -> [u8; L] {
        let products =
            terms.map(pair).map(|(a, b)| self.mul(self.decode(&a.get()), self.decode(&b.get())));
        *array(self.encode(&products.fold(Element::ZERO, |sum, product| sum + product)), 0)
    }
}

/// GF(2^128) inside the loop, where a call would cost more than the product. All lanes do the same.
#[derive(Clone, Copy)]
struct Inline<I>(I);

impl<I: Isa> Multiply<16> for Inline<I> {
    #[inline(always)]
    fn dot<'a>(
        self,
        terms: Range<usize>,
        pair: impl Fn(usize) -> (&'a Slot<16>, &'a Slot<16>),
    ) -> [u8; 16] {
        let Self(isa) = self;
        let [mut low, mut middle, mut high] = [isa.splat_block(&[0; 16]); 3];
        for term in terms {
            let (a, b) = pair(term);
            let (a, b) = (isa.splat_block(&a.get()), isa.splat_block(&b.get()));
            low = low ^ a.clmul(false, b, false);
            middle = middle ^ a.clmul(false, b, true) ^ a.clmul(true, b, false);
            high = high ^ a.clmul(true, b, true);
        }
        // The terms have the weights 1, x^64 and x^128, and x^128 = x^7 + x^2 + x + 1.
        let modulus = isa.splat_block(&from_byte(0x87));
        middle = middle ^ high.clmul(true, modulus, false) ^ high.low_to_high();
        low = low ^ middle.clmul(true, modulus, false) ^ middle.low_to_high();
        let mut product = [0; 16];
        low.scatter(&mut product, 0);
        product
    }
}
