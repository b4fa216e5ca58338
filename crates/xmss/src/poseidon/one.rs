//! The rounds of Poseidon (Grassi, Khovratovich, Rechberger, Roy and Schofnegger, USENIX 2021).
//!
//! Multiplying by the matrix in every partial round would take most of the time. Instead, the
//! input of each partial S-box is written as an affine function of the earlier S-box outputs: the
//! `T` of the last full round, which stay in rows `0..T`, and those of earlier partial rounds,
//! which follow them. One dense layer then gives the whole state again.
//!
//! All of this is sums of products, reduced once per sum. Inputs and weights are *centred*, at
//! most p/2 in size, so that eight products and a folded sum fit in 63 bits.

use super::constants::{Grain, HALF_FULL_ROUNDS, circulant_row, partial_rounds};
use super::{CENTRE, Columns, Layer, Round};
use crate::backend::Lanes;
use crate::field::Fp;

/// An affine function of some rows.
#[derive(Clone)]
struct Affine {
    weights: Vec<Fp>,
    constant: Fp,
}

/// `K` affine functions of the same rows, ready for the kernel.
struct Functions<const K: usize> {
    weights: Vec<[i32; K]>,
    constants: [i32; K],
}

impl<const K: usize> Functions<K> {
    fn new(functions: &[Affine], inputs: usize) -> Self {
        let weight = |j: usize| core::array::from_fn(|k| functions[k].weights[j].centred_vartime());
        let constants = core::array::from_fn(|k| {
            let Affine { weights, constant } = &functions[k];
            let constant = *constant + weights.iter().copied().sum::<Fp>() * CENTRE;
            // It joins products of two Montgomery forms, so it needs a second factor R.
            Fp::new(constant.0).centred_vartime()
        });
        Self { weights: (0..inputs).map(weight).collect(), constants }
    }

    fn all(functions: &[Affine], inputs: usize) -> Vec<Self> {
        functions.chunks(K).map(|functions| Self::new(functions, inputs)).collect()
    }

    /// Folded values of the functions on `inputs` centred rows from `first` on.
    #[inline(always)]
    fn evaluate<L: Lanes>(&self, x: &Columns<L>, first: usize, inputs: usize) -> [L::Wide; K] {
        let l = x.l;
        let mut sums = [l.splat_wide(0); K];
        for (sum, constant) in sums.iter_mut().zip(self.constants) {
            *sum = l.splat_wide(constant);
        }
        let (groups, rest) = self.weights[..inputs].as_chunks::<8>();
        for (group, weights) in groups.iter().enumerate() {
            accumulate(x, first + 8 * group, weights, &mut sums);
        }
        if !rest.is_empty() {
            accumulate(x, first + 8 * groups.len(), rest, &mut sums);
        }
        sums
    }
}

/// Adds at most eight weighted rows to each sum, and folds it.
#[inline(always)]
fn accumulate<L: Lanes, const K: usize>(
    x: &Columns<L>,
    first: usize,
    weights: &[[i32; K]],
    sums: &mut [L::Wide; K],
) {
    let l = x.l;
    for (row, weights) in x.block.0[first..first + weights.len()].iter().zip(weights) {
        let input = l.factor(l.load(&row[x.first..]));
        for k in 0..K {
            sums[k] = l.add_wide(sums[k], l.product(input, l.splat_factor(weights[k])));
        }
    }
    for sum in sums {
        *sum = l.fold(*sum);
    }
}

#[inline(always)]
fn centre<L: Lanes>(l: L, x: L::V) -> L::V {
    l.wrapping_sub(x, l.splat(CENTRE.0))
}

/// The matrix of a full round. It has the shape [[A, B], [B, A]], so (A + B)/2 applied to the sum
/// of the state's halves and (A - B)/2 to their difference give it in half the products.
pub(super) struct Circulant {
    sum: Vec<Functions<2>>,
    difference: Vec<Functions<2>>,
}

impl Circulant {
    fn new(matrix: &[Vec<Fp>]) -> Self {
        let (half, scale) = (matrix.len() / 2, Fp::new(2).inverse());
        let part = |sign: Fp| {
            let function = |row: &Vec<Fp>| Affine {
                weights: (0..half).map(|j| (row[j] + sign * row[half + j]) * scale).collect(),
                constant: Fp::ZERO,
            };
            Functions::all(&matrix[..half].iter().map(function).collect::<Vec<_>>(), half)
        };
        Self { sum: part(Fp::ONE), difference: part(-Fp::ONE) }
    }

    #[inline(always)]
    pub(super) fn apply<L: Lanes, const T: usize>(&self, x: &mut Columns<L>) {
        let (l, half) = (x.l, T / 2);
        for i in 0..half {
            let (low, high) = (x.get(i), x.get(half + i));
            x.set(T + i, centre(l, l.add(low, high)));
            x.set(T + half + i, centre(l, l.sub(low, high)));
        }
        for pair in 0..half / 2 {
            let sum = self.sum[pair].evaluate(x, T, half);
            let difference = self.difference[pair].evaluate(x, T + half, half);
            for k in 0..2 {
                let row = 2 * pair + k;
                x.set(row, l.lift(l.reduce(l.add_wide(sum[k], difference[k]))));
                x.set(half + row, l.lift(l.reduce(l.sub_wide(sum[k], difference[k]))));
            }
        }
    }
}

/// Computes the input of a partial round's S-box, into the row after its own inputs.
pub(super) struct Partial(Functions<1>);

impl Partial {
    #[inline(always)]
    pub(super) fn apply<L: Lanes, const T: usize>(&self, x: &mut Columns<L>) {
        let (l, inputs) = (x.l, self.0.weights.len());
        for row in if inputs == T { 0 } else { inputs - 1 }..inputs {
            x.set(row, centre(l, x.get(row)));
        }
        let [sum] = self.0.evaluate(x, 0, inputs);
        x.set(inputs, l.lift(l.reduce(sum)));
    }
}

/// Computes the state that follows the partial rounds.
pub(super) struct Merge(Vec<Functions<4>>);

impl Merge {
    #[inline(always)]
    pub(super) fn apply<L: Lanes, const T: usize>(&self, x: &mut Columns<L>) {
        let (l, inputs) = (x.l, T + partial_rounds(T));
        x.set(inputs - 1, centre(l, x.get(inputs - 1)));
        let mut state = [l.splat(0); T];
        for (functions, state) in self.0.iter().zip(state.as_chunks_mut::<4>().0) {
            let sums = functions.evaluate(x, 0, inputs);
            for k in 0..4 {
                state[k] = l.lift(l.reduce(sums[k]));
            }
        }
        for (row, value) in state.into_iter().enumerate() {
            x.set(row, value);
        }
    }
}

/// A round here starts with the matrix that ends the previous round of the paper.
pub(super) fn rounds(width: usize) -> Vec<Round> {
    let row = circulant_row(width);
    let matrix: Vec<Vec<Fp>> =
        (0..width).map(|i| (0..width).map(|j| row[(width + j - i) % width]).collect()).collect();
    let circulant = || Layer::Circulant(Circulant::new(&matrix));
    let full = |layer, constants| Round { layer, rows: 0..width, constants };
    let mut grain = Grain::new(width);

    let mut rounds = vec![full(Layer::Identity, grain.take(width))];
    rounds.extend((1..HALF_FULL_ROUNDS).map(|_| full(circulant(), grain.take(width))));

    // Run the partial rounds on symbols: each lane is a function of the S-box outputs so far.
    let inputs = width + partial_rounds(width);
    let output_of_row = |row| Affine {
        weights: (0..inputs).map(|j| Fp::new((j == row).into())).collect(),
        constant: Fp::ZERO,
    };
    let mut state = multiply(&matrix, &(0..width).map(output_of_row).collect::<Vec<_>>());
    for row in width..inputs {
        let constants = grain.take(width);
        let layer = Layer::Partial(Partial(Functions::new(&state, row)));
        rounds.push(Round { layer, rows: row..row + 1, constants: vec![constants[0]] });
        state.iter_mut().zip(constants).for_each(|(lane, constant)| lane.constant += constant);
        state[0] = output_of_row(row);
        state = multiply(&matrix, &state);
    }

    rounds.push(full(Layer::Merge(Merge(Functions::all(&state, inputs))), grain.take(width)));
    rounds.extend((1..HALF_FULL_ROUNDS).map(|_| full(circulant(), grain.take(width))));
    rounds.push(Round { layer: circulant(), rows: 0..0, constants: vec![] });
    rounds
}

fn multiply(matrix: &[Vec<Fp>], state: &[Affine]) -> Vec<Affine> {
    let combine = |row: &Vec<Fp>| {
        let mut sum =
            Affine { weights: vec![Fp::ZERO; state[0].weights.len()], constant: Fp::ZERO };
        for (&entry, lane) in row.iter().zip(state) {
            sum.weights.iter_mut().zip(&lane.weights).for_each(|(sum, x)| *sum += entry * *x);
            sum.constant += entry * lane.constant;
        }
        sum
    };
    matrix.iter().map(combine).collect()
}
