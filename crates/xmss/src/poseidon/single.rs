//! One wide state, with its lanes across the vector.
//!
//! A verifier's sponge and path are a chain of single permutations, which would leave all but one
//! column of the round loop idle. Here each layer is instead a dense matrix on the outputs of
//! earlier S-boxes. The matrices are read off the round loop, by running it on unit vectors.

use core::convert::Infallible;

use mpcith_field::Backend;

use super::constants::{HALF_FULL_ROUNDS, partial_rounds};
use super::{Block, CENTRE, COLUMNS, Permutation, Sboxes};
use crate::backend::Lanes;
use crate::field::Fp;

pub(super) const WIDTH: usize = 24;
const PARTIAL: usize = partial_rounds(WIDTH);
/// The width in whole vectors.
const PADDED: usize = 32;
/// The input, the output of each S-box, and the constant term.
const VARIABLES: usize = WIDTH + 2 * HALF_FULL_ROUNDS * WIDTH + PARTIAL + 1;

/// An affine function's value on each unit vector, the last being all zeros.
type Probed = Vec<Fp>;

/// Records what goes into each S-box, and makes what comes out a new variable.
struct Probe(Vec<Probed>);

fn unit(variable: usize, state: usize) -> Fp {
    Fp::new((variable == state).into())
}

impl Sboxes for Probe {
    type Error = Infallible;

    fn cube(&mut self, rows: &mut [Fp]) -> Result<(), Infallible> {
        for row in rows.chunks_mut(VARIABLES) {
            let variable = WIDTH + self.0.len();
            self.0.push(row.into());
            row.iter_mut().enumerate().for_each(|(state, x)| *x = unit(variable, state));
        }
        Ok(())
    }
}

fn weight(function: &Probed, variable: usize) -> Fp {
    function[variable] - function[VARIABLES - 1]
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Column([Fp; PADDED]);

/// Affine functions of consecutive variables.
struct Dense {
    /// One for each variable. The lanes are signed.
    columns: Vec<Column>,
    constants: Column,
}

impl Dense {
    fn new(functions: &[Probed], variables: core::ops::Range<usize>) -> Self {
        let column = |entry: &dyn Fn(&Probed) -> Fp| {
            Column(core::array::from_fn(|i| functions.get(i).map_or(Fp::ZERO, entry)))
        };
        let signed = |variable| column(&|f| Fp(weight(f, variable).centred_vartime() as u32));
        let total = |f: &Probed| variables.clone().map(|variable| weight(f, variable)).sum::<Fp>();
        let constants = column(&|f| f[VARIABLES - 1] + total(f) * CENTRE);
        Self { columns: variables.clone().map(signed).collect(), constants }
    }

    /// From centred inputs to canonical outputs, which go through `then`.
    #[inline(always)]
    fn apply<L: Lanes>(&self, l: L, inputs: &[Fp], then: impl Fn(L::V) -> L::V) -> Column {
        let mut out = Column([Fp::ZERO; PADDED]);
        for at in (0..WIDTH).step_by(L::WIDTH) {
            let mut sum = l.splat_wide(0);
            let groups = self.columns.as_chunks::<8>().0.iter().zip(inputs.as_chunks::<8>().0);
            for (columns, inputs) in groups {
                let mut part = l.splat_wide(0);
                for (column, input) in columns.iter().zip(inputs) {
                    let weights = l.factor(l.load(&column.0[at..]));
                    part = l.add_wide(part, l.product(weights, l.splat_factor(input.0 as i32)));
                }
                sum = l.add_wide(sum, l.fold(part));
            }
            let value = l.add(l.lift(l.reduce(sum)), l.load(&self.constants.0[at..]));
            l.store(then(value), &mut out.0[at..]);
        }
        out
    }
}

/// A permutation of width 24.
pub(super) struct Single {
    /// Into each full round, and then out of the last.
    full: Vec<Dense>,
    /// What the partial S-boxes get from the full round before them, and from one another.
    partial: Dense,
    triangle: [[Fp; PARTIAL]; PARTIAL],
}

impl Single {
    pub(super) fn new(permutation: &Permutation) -> Self {
        let mut blocks = vec![Block::default(); VARIABLES.div_ceil(COLUMNS)];
        (0..WIDTH).for_each(|lane| blocks[lane / COLUMNS].0[lane][lane % COLUMNS] = Fp::ONE);
        let mut probe = Probe(vec![]);
        let Ok(()) =
            permutation.permute_with(Backend::detect(), &mut blocks, VARIABLES, WIDTH, &mut probe);
        let output = |lane: usize| blocks.iter().flat_map(|block| block.0[lane]).collect();
        let functions: Vec<Probed> = probe.0.into_iter().chain((0..WIDTH).map(output)).collect();

        // Function i gives variable WIDTH + i, so a layer starts where its inputs do.
        let middle = HALF_FULL_ROUNDS * WIDTH;
        let full = |layer: usize| match layer.cmp(&HALF_FULL_ROUNDS) {
            core::cmp::Ordering::Less => (layer * WIDTH, layer * WIDTH..(layer + 1) * WIDTH),
            // One more variable, which has no weight, makes whole groups of eight.
            core::cmp::Ordering::Equal => (middle + PARTIAL, middle..middle + 2 * WIDTH),
            _ => (layer * WIDTH + PARTIAL, layer * WIDTH + PARTIAL..(layer + 1) * WIDTH + PARTIAL),
        };
        let dense = |(first, variables)| Dense::new(&functions[first..][..WIDTH], variables);
        let partial = &functions[middle..][..PARTIAL];
        Self {
            full: (0..=2 * HALF_FULL_ROUNDS).map(full).map(dense).collect(),
            partial: Dense::new(partial, middle..middle + WIDTH),
            triangle: core::array::from_fn(|i| {
                core::array::from_fn(|j| weight(&partial[i], middle + WIDTH + j))
            }),
        }
    }

    /// Permutes the block's first state.
    #[inline(always)]
    pub(super) fn permute<L: Lanes>(&self, l: L, block: &mut Block) {
        let centre = |x: Fp| Fp(x.0.wrapping_sub(CENTRE.0));
        let mut inputs = [Fp::ZERO; 2 * WIDTH];
        inputs.iter_mut().zip(&block.0[..WIDTH]).for_each(|(x, row)| *x = centre(row[0]));
        for (layer, dense) in self.full[..2 * HALF_FULL_ROUNDS].iter().enumerate() {
            if layer == HALF_FULL_ROUNDS {
                let Column(mut values) = self.partial.apply(
                    l,
                    &inputs,
                    #[inline(always)]
                    |x| x,
                );
                for (i, weights) in self.triangle.iter().enumerate() {
                    let x = values[i] + Fp::dot(&weights[..i], &values[..i]);
                    values[i] = x * x * x;
                    inputs[WIDTH + i] = centre(values[i]);
                }
            }
            let cubes = dense.apply(
                l,
                &inputs,
                #[inline(always)]
                |x| l.wrapping_sub(l.cube(x), l.splat(CENTRE.0)),
            );
            inputs[..PADDED].copy_from_slice(&cubes.0);
        }
        let Column(state) = self.full[2 * HALF_FULL_ROUNDS].apply(
            l,
            &inputs,
            #[inline(always)]
            |x| x,
        );
        block.0.iter_mut().zip(&state[..WIDTH]).for_each(|(row, x)| row[0] = *x);
    }
}
