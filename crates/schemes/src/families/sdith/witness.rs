//! A word of low weight, its polynomials and its syndrome: SampleWitness (SDitH v1.1, Algorithm 8)
//! and the steps of Key Generation (Algorithm 9) that follow it.
//!
//! Positions and values are secret, and never index or branch. All that timing shows is which draws
//! were dropped, which is independent of the draws that were kept.

use alloc::{sync::Arc, vec, vec::Vec};

use mpcith_field::small::{Grid, SmallField};
use mpcith_field::{Backend, Secret, ct};
use mpcith_hypercube::{LaneProtocol, Parties, Shares, Witness};
use subtle::{ConstantTimeEq, ConstantTimeLess};

use super::basis::from_roots;
use super::code::{Base, Code, with_field};
use super::packing::pack;
use super::parity::Instance;
use super::statement::Statement;

/// What a draw is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Draw {
    Position,
    Value,
}

/// `pos` and `val`: the non-zero entries of a word x, chunk after chunk. A position counts from its
/// chunk's start.
pub(super) struct Support {
    pub positions: Secret<u16>,
    pub values: Secret<u16>,
}

impl Support {
    /// Steps 4 and 5 of SampleWitness: for each chunk, distinct positions within it, and then
    /// values that are not zero.
    pub fn draw(code: &Code, mut next: impl FnMut(Draw) -> u16) -> Self {
        const REASON: &str = "by symmetry, a dropped draw says nothing of those that are kept";
        let (mut positions, mut values) = (Secret::zeroed(code.w), Secret::zeroed(code.w));
        let (len, weight) = ((code.m / code.d) as u16, code.w / code.d);
        for (positions, values) in positions.chunks_mut(weight).zip(values.chunks_mut(weight)) {
            let mut count = 0;
            while count < weight {
                let position = next(Draw::Position);
                // One vector pass compares it with all earlier ones, wherever a repeat is.
                let earlier = positions[..count].iter();
                let repeats = earlier.fold(0, |sum, &other| sum | u16::from(other == position));
                let is_kept = position.ct_lt(&len) & repeats.ct_eq(&0);
                positions[count] = position;
                count += usize::from(ct::declassify(is_kept, REASON).unwrap_u8());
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
    pub statement: Arc<dyn LaneProtocol>,
    pub syndrome: Vec<u8>,
    pub witness: Witness,
}

/// The statement that the word with this support satisfies under `matrix`.
pub(super) fn solve(code: Code, backend: Backend, matrix: &[u8], support: &Support) -> Solved {
    let instance = Instance { matrix, syndrome: &vec![0; code.syndrome_len()] };
    with_field!(code, F, extension => {
        solve_in(Statement::<F>::new(code, backend, extension, instance), backend, support)
    })
}

/// Steps 3 to 9 of Key Generation, for a statement whose syndrome is still zero.
fn solve_in<F: SmallField>(
    mut statement: Statement<F>,
    backend: Backend,
    support: &Support,
) -> Solved {
    // Steps 3, 4 and 8.
    let code = statement.code;
    let (mut s, q_and_p) = polynomials(&statement, backend, support);

    // Steps 5 and 9.
    let entry_bits = if code.binary { 1 } else { 8 };
    let mut witness = Secret::zeroed(code.witness_len());
    pack::<F>(&s[..code.k], 1, entry_bits, &mut witness[code.s_a()]);
    pack::<F>(&q_and_p, 1, F::BITS, &mut witness[code.q_and_p()]);

    // Step 7, as `y = s_B - H' s_A`. The text has a plus, which modulo 251 its Algorithm 3 and the
    // known answers contradict. A party without the offset computes `(s_A | H' s_A)`.
    let (grid, checks) = (Grid::new(backend, 1), &mut statement.checks);
    let s_a = grid.spread(&witness, code.s_a().len(), 1);
    let image = checks.complete_word(grid, &s_a, &grid.zeroed(1));
    for (entry, &image) in s.iter_mut().zip(image.iter().step_by(grid.stride)) {
        *entry = F::add(*entry, F::neg(image));
    }
    pack::<F>(&s[code.k..], 1, entry_bits, &mut checks.syndrome);
    ct::declassify_slice(&mut checks.syndrome, "the syndrome is the public key");
    let syndrome = checks.syndrome.clone();
    Solved { syndrome, statement: Arc::new(statement), witness: Witness::new(witness) }
}

/// Steps 6 to 11 of SampleWitness. It gives the word s, and then every Q without its leading 1,
/// followed by every P.
///
/// ComputeS is Lagrange's `S = Σ g_i x_i F / (X - f_i)`, and ComputeP is `S Q / F`. So both are
/// products with the one sum `Σ g_i x_i / (X - f_i)`, which has a term only where x is not zero.
fn polynomials<F: SmallField>(
    statement: &Statement<F>,
    backend: Backend,
    support: &Support,
) -> (Secret<F::Element>, Secret<F::Element>) {
    let code = statement.code;
    let (len, weight) = (code.m / code.d, code.w / code.d);
    let (mut s, mut q_and_p) = (Secret::zeroed(code.m), Secret::zeroed(2 * code.w));
    let (truncated_q, p) = q_and_p.split_at_mut(code.w);
    for nu in 0..code.d {
        let (part, s) = (nu * weight..(nu + 1) * weight, &mut s[nu * len..][..len]);
        let (positions, values) = (&support.positions[part.clone()], &support.values[part.clone()]);
        let fractions = Fractions::<F>::new(backend, len, positions, values);
        // ComputeQ and TruncateQ.
        let q = from_roots::<F>(backend, &fractions.roots[..weight]);
        truncated_q[part.clone()].copy_from_slice(&q[..weight]);
        // ComputeP.
        fractions.times(&q, &mut p[part]);
        if code.binary {
            // Step 7, in one vector pass over the positions for each entry: the word is x itself.
            for (i, x) in (0..).zip(s) {
                let is_set = positions.iter().fold(0, |sum, &at| sum | u16::from(at == i));
                *x = F::element(is_set.into());
            }
        } else {
            // ComputeS.
            fractions.times(&statement.basis.vanishing, s);
        }
    }
    (s, q_and_p)
}

/// `S / F`, which is also `P / Q`, as `Σ numerator / (X - root)` with a term in each lane.
struct Fractions<F: SmallField> {
    grid: Grid,
    roots: Secret<F::Element>,
    numerators: Secret<F::Element>,
}

impl<F: SmallField> Fractions<F> {
    /// A numerator is `g_i x_i`: the value, over the product of the distances to all other points.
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
    statement: &dyn LaneProtocol,
    backend: Backend,
    witness: &Witness,
    challenge: &[u8],
) -> bool {
    let (sharing, grid) = (statement.sharing(), Grid::new(backend, 1));
    let mut share = Secret::zeroed(sharing.share_len.next_multiple_of(64));
    share[..witness.len()].copy_from_slice(witness);
    let records = [&share[..]];
    let (shares, one) = (Shares::new(grid, &records, sharing.share_len), grid.spread(&[1], 1, 1));
    let (mut opened, mut check) =
        (grid.zeroed(sharing.opened_len()), grid.zeroed(sharing.check_len));
    let parties = Parties { grid, per_repetition: 1, challenges: challenge, shares, one };
    let second_phase = statement.run(parties, &mut opened);
    second_phase(&grid.gather(&opened, sharing.opened_len(), 1), &mut check);
    let is_zero =
        ct::equal(&grid.gather(&check, sharing.check_len, 1), &vec![0; sharing.check_len]);
    ct::declassify(is_zero, "whether a key is valid")
}
