//! Key generation: a word of low weight, its polynomials and its syndrome.
//!
//! Positions and values are secret, and never index or branch. All that timing shows is which draws
//! were dropped, which is independent of the draws that were kept.

use alloc::{sync::Arc, vec, vec::Vec};

use mpcith_field::small::{Grid, SmallField};
use mpcith_field::{Backend, Secret, ct};
use mpcith_hypercube::{Parties, Protocol};

use super::basis::from_roots;
use super::code::{Base, Code, with_field};
use super::packing::pack;
use super::statement::Statement;

/// What a draw is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Draw {
    Position,
    Value,
}

/// The non-zero entries of a word, chunk after chunk. A position counts from its chunk's start.
pub(super) struct Support {
    pub positions: Secret<u16>,
    pub values: Secret<u16>,
}

impl Support {
    /// For each chunk, draws distinct positions within it, and then values that are not zero.
    pub fn draw(code: &Code, mut next: impl FnMut(Draw) -> u16) -> Self {
        const REASON: &str = "by symmetry, a dropped draw says nothing of those that are kept";
        let (mut positions, mut values) = (Secret::zeroed(code.w), Secret::zeroed(code.w));
        let (len, weight) = ((code.m / code.d) as u16, code.w / code.d);
        for (positions, values) in positions.chunks_mut(weight).zip(values.chunks_mut(weight)) {
            let mut count = 0;
            while count < weight {
                let position = next(Draw::Position);
                let earlier = positions[..count].iter();
                let dropped =
                    earlier.fold(position >= len, |any, &other| any | (other == position));
                positions[count] = position;
                count += usize::from(!ct::declassify(dropped, REASON));
            }
            for value in values {
                while ct::declassify(*value == 0, REASON) {
                    *value = if code.binary { 1 } else { next(Draw::Value) };
                }
            }
        }
        Self { positions, values }
    }
}

/// A statement with its witness.
pub(super) struct Solved {
    pub statement: Arc<dyn Protocol>,
    pub syndrome: Vec<u8>,
    pub witness: Secret,
}

/// The statement that the word with this support satisfies under `matrix`.
pub(super) fn solve(code: Code, backend: Backend, matrix: &[u8], support: &Support) -> Solved {
    let zeros = vec![0; code.syndrome_len()];
    with_field!(code, F, extension => {
        solve_in(Statement::<F>::new(code, backend, extension, matrix, &zeros), backend, support)
    })
}

fn solve_in<F: SmallField>(
    mut statement: Statement<F>,
    backend: Backend,
    support: &Support,
) -> Solved {
    let code = statement.code;
    let (len, weight) = (code.m / code.d, code.w / code.d);
    let (mut word, mut polynomials) = (Secret::zeroed(code.m), Secret::zeroed(2 * code.w));
    let (q, p) = polynomials.split_at_mut(code.w);
    for chunk in 0..code.d {
        let (part, word) = (chunk * weight..(chunk + 1) * weight, &mut word[chunk * len..][..len]);
        let (positions, values) = (&support.positions[part.clone()], &support.values[part.clone()]);
        let fractions = Fractions::<F>::new(backend, len, positions, values);
        let monic = from_roots::<F>(backend, &fractions.roots[..weight]);
        q[part.clone()].copy_from_slice(&monic[..weight]);
        fractions.times(&monic, &mut p[part]);
        if code.binary {
            for (at, entry) in (0..).zip(word) {
                *entry =
                    F::element(positions.iter().fold(0, |sum, &p| sum | u16::from(p == at)).into());
            }
        } else {
            fractions.times(&statement.basis.vanishing, word);
        }
    }

    let (bits, mut witness) = (if code.binary { 1 } else { 8 }, Secret::zeroed(code.witness_len()));
    pack::<F>(&word[..code.k], 1, bits, &mut witness[code.word()]);
    pack::<F>(&polynomials, 1, F::BITS, &mut witness[code.polynomials()]);

    // y = s_B - H' s_A.
    let grid = Grid::new(backend, 1);
    let image = statement.word(grid, &grid.spread(&witness, code.word().len(), 1), &grid.zeroed(1));
    for (entry, &image) in word.iter_mut().zip(image.iter().step_by(grid.stride)) {
        *entry = F::add(*entry, F::neg(image));
    }
    pack::<F>(&word[code.k..], 1, bits, &mut statement.syndrome);
    ct::declassify_slice(&statement.syndrome, "the syndrome is the public key");
    Solved { syndrome: statement.syndrome.clone(), statement: Arc::new(statement), witness }
}

/// `S / F`, which is also `P / Q`, as `Σ numerator / (X - root)` with a term in each lane.
struct Fractions<F: SmallField> {
    grid: Grid,
    roots: Secret<F::Element>,
    numerators: Secret<F::Element>,
}

impl<F: SmallField> Fractions<F> {
    /// A numerator is its value over the product of the distances to all other points.
    fn new(backend: Backend, points: usize, positions: &[u16], values: &[u16]) -> Self {
        let grid = Grid::new(backend, positions.len());
        let [roots, values] = [positions, values].map(|numbers| {
            let mut row = grid.zeroed(1);
            row.iter_mut().zip(numbers).for_each(|(out, &number)| *out = F::element(number.into()));
            row
        });
        let [mut product, mut factor, mut scratch] = [1; 3].map(|rows| grid.zeroed(rows));
        let mut multiply = |product: &mut Secret<F::Element>, factor: Option<&[F::Element]>| {
            scratch.fill(F::element(0));
            F::add_products(grid, &mut scratch, factor.unwrap_or(product), 1, product);
            core::mem::swap(product, &mut scratch);
        };
        // A root's distance to itself counts as 1.
        product.fill(F::element(1));
        for point in (0..points as u32).map(|point| F::neg(F::element(point))) {
            for (factor, &root) in factor.iter_mut().zip(&roots[..]) {
                let distance: u32 = F::add(root, point).into();
                *factor = F::element(distance | u32::from(distance == 0));
            }
            multiply(&mut product, Some(&factor));
        }
        // Division, as the power `ORDER - 2`. With no factor, `multiply` squares.
        let mut numerators = values;
        for bit in 0..F::BITS {
            if (F::ORDER - 2) >> bit & 1 == 1 {
                multiply(&mut numerators, Some(&product));
            }
            multiply(&mut product, None);
        }
        Self { grid, roots, numerators }
    }

    /// The product with a polynomial that vanishes at every root, by synthetic division.
    fn times(&self, polynomial: &[F::Element], out: &mut [F::Element]) {
        let (grid, stride) = (self.grid, self.grid.stride);
        // Two rows: the quotients' latest coefficients, and the polynomial's next one.
        let (mut state, mut next) = (grid.zeroed(2), grid.zeroed(2));
        let factors = Secret::concat(&[&self.roots, &self.numerators]);
        for (out, &coefficient) in out.iter_mut().zip(&polynomial[1..]).rev() {
            state[stride..].fill(coefficient);
            next[..stride].fill(F::element(0));
            F::add_products(grid, &mut next[..stride], &factors, 2, &state);
            *out = F::sum(&next[..grid.lanes]);
            core::mem::swap(&mut state, &mut next);
        }
    }
}

/// Runs the protocol as a single party with no masks. A wrong witness passes with the chance of a
/// false positive, if it was not made with knowledge of the challenge.
pub(super) fn passes(
    statement: &dyn Protocol,
    backend: Backend,
    witness: &[u8],
    challenge: &[u8],
) -> bool {
    let (layout, grid) = (statement.layout(), Grid::new(backend, 1));
    let share = Secret::concat(&[witness, &vec![0; layout.share - witness.len()]]);
    let (shares, one) = (grid.spread(&share, layout.share, 1), grid.spread(&[1], 1, 1));
    let (mut opened, mut check) = (grid.zeroed(layout.opened()), grid.zeroed(layout.check));
    let parties = Parties { grid, per_repetition: 1, challenges: challenge, shares, one };
    let second_phase = statement.run(parties, &mut opened);
    second_phase(&grid.gather(&opened, layout.opened(), 1), &mut check);
    let is_zero = ct::equal(&grid.gather(&check, layout.check, 1), &vec![0; layout.check]);
    ct::declassify(is_zero, "whether a key is valid")
}
