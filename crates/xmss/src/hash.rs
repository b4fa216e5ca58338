//! The tweakable hashes on public data: tree nodes and leaves.
//!
//! Digests lie one after another in flat slices, N elements each.

use mpcith_field::Backend;

use crate::Scheme;
use crate::field::{Fp, limbs};
use crate::poseidon::{Block, COLUMNS, Family, Permutation};
use crate::scheme::{PARAMETER_LEN, Params};

const RATE: usize = 15;
const CAPACITY: usize = 9;

/// What makes each call of a hash under one key differ from every other.
#[derive(Clone, Copy)]
pub struct Tweak(pub(crate) u64);

impl Tweak {
    /// For the step that produces `position`.
    pub(crate) fn chain(epoch: u32, chain: usize, position: usize) -> Self {
        Self(u64::from(epoch) << 24 | (chain as u64) << 16 | (position as u64) << 8)
    }

    /// For a node; leaves are level 0.
    pub(crate) fn tree(level: usize, index: u64) -> Self {
        Self((level as u64) << 40 | index << 8 | 1)
    }

    /// For a message.
    pub(crate) fn message(epoch: u32) -> Self {
        Self(u64::from(epoch) << 8 | 2)
    }

    /// For the commitment to a threshold key's coin. No verifier uses it.
    pub fn coin(epoch: u32) -> Self {
        Self(u64::from(epoch) << 8 | 3)
    }

    pub(crate) fn limbs(self) -> [Fp; 2] {
        limbs(&self.0.to_le_bytes())
    }
}

/// The hashes of one key.
#[derive(Clone, Copy, Debug)]
pub struct Hasher {
    /// The parameter set.
    pub scheme: Scheme,
    /// The key's public parameter.
    pub parameter: [Fp; PARAMETER_LEN],
    /// The instructions to use.
    pub backend: Backend,
}

/// The parts, padded with zeros to a wide state.
pub(crate) fn pad(parts: &[&[Fp]]) -> [Fp; 24] {
    let (mut state, mut at) = ([Fp::ZERO; 24], 0);
    for part in parts {
        state[at..at + part.len()].copy_from_slice(part);
        at += part.len();
    }
    state
}

impl Hasher {
    pub(crate) fn params(&self) -> &'static Params {
        self.scheme.params()
    }

    /// Adds to each of at most sixteen wide states its own permutation.
    pub(crate) fn compress(&self, block: &mut Block, states: &mut [[Fp; 24]]) {
        for (column, state) in states.iter().enumerate() {
            block.0.iter_mut().zip(state).for_each(|(row, x)| row[column] = *x);
        }
        self.permute(block, states.len());
        for (column, state) in states.iter_mut().enumerate() {
            block.0.iter().zip(state).for_each(|(row, x)| *x += row[column]);
        }
    }

    fn permute(&self, block: &mut Block, count: usize) {
        let permutation = Permutation::get(self.params().family, 24);
        permutation.permute(self.backend, core::slice::from_mut(block), count);
    }

    /// The nodes of `level` from index `first` on, given their children.
    pub(crate) fn parents(&self, level: usize, first: u64, children: &[Fp]) -> Vec<Fp> {
        let n = self.params().digest;
        let input = |(pair, index): (&[Fp], u64)| {
            pad(&[&self.parameter, &Tweak::tree(level, index).limbs(), pair])
        };
        let mut states: Vec<_> = children.chunks(2 * n).zip(first..).map(input).collect();
        let mut block = Block::default();
        states.chunks_mut(COLUMNS).for_each(|states| self.compress(&mut block, states));
        states.iter().flat_map(|state| &state[..n]).copied().collect()
    }

    /// The leaves of the epochs from `first` on, given the ends of each one's chains.
    pub fn leaves(&self, first: u32, ends: &[Fp]) -> Vec<Fp> {
        let &Params { family, chains, digest, .. } = self.params();
        let (rate_at, capacity_at) = if family == Family::One { (CAPACITY, 0) } else { (0, RATE) };
        let mut block = Block::default();
        let lengths = [digest, chains, 2, PARAMETER_LEN].map(|len| (len as u32).to_le_bytes());
        let mut capacity = [limbs(lengths.as_flattened())];
        self.compress(&mut block, &mut capacity);

        let (per_leaf, header) = (chains * digest, PARAMETER_LEN + 2);
        let mut input = vec![[Fp::ZERO; COLUMNS]; (header + per_leaf).next_multiple_of(RATE)];
        let mut leaves = Vec::with_capacity(ends.len() / chains);
        let mut epoch = u64::from(first);
        for ends in ends.chunks(COLUMNS * per_leaf) {
            let count = ends.len() / per_leaf;
            for (column, ends) in ends.chunks(per_leaf).enumerate() {
                let tweak = Tweak::tree(0, epoch).limbs();
                let prefix = self.parameter.iter().chain(&tweak);
                input.iter_mut().zip(prefix).for_each(|(row, x)| row[column] = *x);
                input[header..].iter_mut().zip(ends).for_each(|(row, x)| row[column] = *x);
                epoch += 1;
            }
            block.0[rate_at..][..RATE].fill([Fp::ZERO; COLUMNS]);
            (0..CAPACITY).for_each(|i| block.0[capacity_at + i].fill(capacity[0][i]));
            for input in input.chunks(RATE) {
                let rate = block.0[rate_at..][..RATE].as_flattened_mut();
                match family {
                    Family::One => rate.copy_from_slice(input.as_flattened()),
                    Family::Two => crate::vector::add(rate, input.as_flattened()),
                }
                self.permute(&mut block, count);
            }
            for column in 0..count {
                leaves.extend(block.0[rate_at..][..digest].iter().map(|row| row[column]));
            }
        }
        leaves
    }
}
