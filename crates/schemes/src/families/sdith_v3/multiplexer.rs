//! MuxTree (Algorithms 17 and 18), which picks the column of a chunk that the witness names, with
//! BatchLinearEquations (Algorithm 21), which makes that column one field element.
//!
//! The nodes of the tree are commitments: polynomials in `Y` for the prover, and their values at
//! `Y = Δ` for the verifier. Each digit, with the commitments `b_1` to `b_3` to its bits, replaces
//! each run of four nodes by
//!
//! ```text
//! Y·c_0 + b_1·(c_1 + c_0) + b_2·(c_2 + c_0) + b_3·(c_3 + c_0).
//! ```
//!
//! The last run may be short. The text does not say so; the known answers leave its missing terms
//! out.
//!
//! A prover's `b_t` is `v_t + w_t·Y` with a bit `w_t`. So the sum is `Σ v_t·(c_t + c_0)`, plus `Y`
//! times the node that the bits select, which takes masks and no products.

use mpcith_field::backend::{MAX_BLOCK_LANES, one_turn_at_a_time};
use mpcith_field::bits::{bit, take_column, word_at, xor_into};
use mpcith_field::gf2::{Element, Field, Strided};
use mpcith_field::{Secret, ct, dispatch};
use mpcith_voleith::Party;

use super::matrix::{Matrix, stride};
use super::parameters::{BASE, COLUMN_ELEMENTS, DEGREE, Problem};

/// What all chunks share.
#[derive(Clone, Copy)]
pub(super) struct Inputs<'a> {
    pub problem: &'a Problem,
    pub field: Field,
    pub h: &'a Matrix,
    pub gamma: &'a [u8],
    /// The prover's values are the witness.
    pub party: Party<'a>,
    /// The tags or the keys of the witness's bits.
    pub tags: &'a [u8],
}

/// The working space for one chunk after another.
pub(super) struct Multiplexer<'a> {
    inputs: Inputs<'a>,
    /// A chunk of `H`.
    columns: Secret,
    /// A plane for each coefficient of the nodes, the lowest first. The verifier uses one.
    planes: Secret,
    /// One more plane.
    products: Secret,
    /// The digit's `Y` and `b_t`, of which the prover has one and the tags.
    factors: Secret,
    /// The prover's `w_t`, each on a whole word. They are zero for the verifier.
    masks: Secret<u64>,
    /// Each factor of the first digit times each element of `γ`.
    weights: Secret,
}

impl<'a> Multiplexer<'a> {
    pub fn new(inputs: Inputs<'a>) -> Self {
        let (size, stride) = (inputs.field.size(), stride(inputs.problem));
        let runs = inputs.problem.m().div_ceil(BASE).next_multiple_of(BASE * MAX_BLOCK_LANES);
        Self {
            inputs,
            columns: Secret::zeroed(runs * BASE * stride),
            planes: Secret::zeroed((DEGREE + 1) * runs * size),
            products: Secret::zeroed(runs * size),
            factors: Secret::zeroed(BASE * size),
            masks: Secret::zeroed(BASE - 1),
            weights: Secret::zeroed(BASE * stride),
        }
    }

    /// Adds the root of a chunk's tree to `sum`: as many coefficients as that has, or the value.
    pub fn add_chunk(&mut self, chunk: usize, sum: &mut [Element]) {
        let Inputs { problem, field, h, .. } = self.inputs;
        let mut nodes = problem.m();
        h.columns(chunk * nodes, &mut self.columns[..nodes * stride(problem)]);
        for digit in 0..DEGREE {
            self.load_digit(chunk, digit);
            if digit == 0 {
                self.first_level()
            } else {
                self.upper_level(digit, nodes)
            }
            nodes = nodes.div_ceil(BASE);
        }
        for (sum, plane) in sum.iter_mut().zip(self.planes.chunks_exact(self.products.len())) {
            *sum += field.decode(&plane[..field.size()]);
        }
    }

    fn load_digit(&mut self, chunk: usize, digit: usize) {
        let Inputs { problem, field, party, tags, .. } = self.inputs;
        let (first, bits) = (problem.first_bit(chunk, digit), problem.arities[digit] - 1);
        let (y, b) = self.factors.split_at_mut(field.size());
        b[..bits * y.len()].copy_from_slice(&tags[first * y.len()..][..bits * y.len()]);
        match party {
            Party::Verifier { delta } => y.copy_from_slice(field.encode(&delta)),
            Party::Prover { values } => {
                y.copy_from_slice(field.encode(&Element::ONE));
                for (mask, index) in self.masks.iter_mut().zip(first..first + bits) {
                    *mask = ct::mask(bit(values, index));
                }
            }
        }
    }

    /// The text first makes each column an element, its product with `γ`. That is linear, so here
    /// `γ` goes into the digit's factors, and a run of raw columns takes one reduction in all.
    fn first_level(&mut self) {
        let Inputs { problem, field, gamma, party, .. } = self.inputs;
        let (size, stride) = (field.size(), stride(problem));
        for (weights, factor) in self.weights.chunks_mut(stride).zip(self.factors.chunks(size)) {
            field.scale(weights, field.decode(factor), gamma);
        }
        let level = Level { field, nodes: problem.m(), stride, used: problem.column_len() };
        level.prepare(&mut self.columns, &self.masks);

        let (low, high) = self.planes.split_at_mut(self.products.len());
        match party {
            Party::Verifier { .. } => level.sum(low, &self.weights, &self.columns),
            Party::Prover { .. } => {
                level.sum(low, &self.weights[stride..], &self.columns[stride..]);
                level.sum(high, gamma, &self.columns);
            }
        }
    }

    /// From `nodes` nodes of degree `digit` to a quarter as many of the next degree.
    fn upper_level(&mut self, digit: usize, nodes: usize) {
        let Inputs { field, party, .. } = self.inputs;
        let (size, room) = (field.size(), self.products.len());
        let level = Level { field, nodes, stride: size, used: size };
        let len = nodes.div_ceil(BASE) * size;
        if let Party::Verifier { .. } = party {
            level.prepare(&mut self.planes, &self.masks);
            level.sum(&mut self.products, &self.factors, &self.planes);
            return self.planes[..len].copy_from_slice(&self.products[..len]);
        }

        // From the top down, so that each plane is replaced before the one below adds to it.
        self.planes[(digit + 1) * room..][..len].fill(0);
        for power in (0..=digit).rev() {
            let (plane, above) = self.planes[power * room..].split_at_mut(room);
            level.prepare(plane, &self.masks);
            take_column(plane, BASE * size, 0, size, &mut self.products[..len]);
            xor_into(&mut above[..len], &self.products);
            level.sum(&mut self.products, &self.factors[size..], &plane[size..]);
            plane[..len].copy_from_slice(&self.products[..len]);
        }
    }
}

/// How one plane of one level of the tree lies in memory.
struct Level {
    field: Field,
    nodes: usize,
    /// The bytes of a node: one element, or those of a column.
    stride: usize,
    /// How many of those count.
    used: usize,
}

impl Level {
    /// Replaces each run by the node that `masks` select, and the three `c_t + c_0`. Those are zero
    /// for the nodes that a short run lacks.
    fn prepare(&self, plane: &mut [u8], masks: &[u64]) {
        let Self { field, nodes, stride, used } = *self;
        let plane = &mut plane[..nodes.next_multiple_of(BASE) * stride];
        let last_run = plane.len() - BASE * stride;
        for missing in nodes..nodes.next_multiple_of(BASE) {
            plane.copy_within(last_run..last_run + stride, missing * stride);
        }
        let mut keep = [0; 32 * COLUMN_ELEMENTS];
        keep[..used].fill(0xff);
        dispatch!(field.backend(), _ => match stride / 8 {
            2 => select_and_subtract::<2>(plane, masks, &keep),
            3 => select_and_subtract::<3>(plane, masks, &keep),
            4 => select_and_subtract::<4>(plane, masks, &keep),
            8 => select_and_subtract::<8>(plane, masks, &keep),
            12 => select_and_subtract::<12>(plane, masks, &keep),
            _ => select_and_subtract::<16>(plane, masks, &keep),
        });
    }

    /// Gives `out` an element for each run: the sum of its first elements, each times its weight.
    /// A few runs more are summed where that fills the lanes.
    fn sum(&self, out: &mut [u8], weights: &[u8], plane: &[u8]) {
        let Self { field, nodes, stride, .. } = *self;
        let runs = nodes.div_ceil(BASE).next_multiple_of(field.backend().block_lanes());
        let input = Strided { bytes: plane, term: field.size(), item: BASE * stride };
        field.combine(&mut out[..runs * field.size()], weights, input);
    }
}

/// [`Level::prepare`] for whole runs of nodes of `WORDS` words, which are cut to the bits of `keep`.
#[inline(always)]
fn select_and_subtract<const WORDS: usize>(plane: &mut [u8], masks: &[u64], keep: &[u8]) {
    let (w1, w2, w3) = (masks[0], masks[1], masks[2]);
    let keep: [u64; WORDS] = core::array::from_fn(|i| word_at(keep, 8 * i));
    let nodes = plane.as_chunks_mut::<8>().0.as_chunks_mut::<WORDS>().0;
    for [c0, c1, c2, c3] in nodes.as_chunks_mut::<BASE>().0 {
        one_turn_at_a_time();
        for i in 0..WORDS {
            let first = u64::from_le_bytes(c0[i]);
            let d1 = (u64::from_le_bytes(c1[i]) ^ first) & keep[i];
            let d2 = (u64::from_le_bytes(c2[i]) ^ first) & keep[i];
            let d3 = (u64::from_le_bytes(c3[i]) ^ first) & keep[i];
            c0[i] = (first & keep[i] ^ d1 & w1 ^ d2 & w2 ^ d3 & w3).to_le_bytes();
            (c1[i], c2[i], c3[i]) = (d1.to_le_bytes(), d2.to_le_bytes(), d3.to_le_bytes());
        }
    }
}
