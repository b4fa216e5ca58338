//! The row `x̄_i ‖ ū_i` of each leaf, and the sums of a repetition's rows.
//!
//! Leaf `i` has the point `ω_i = i xor (i >> 1)`. Nothing is multiplied at the leaves: with `S_j` the
//! sum of the rows whose point has bit `j`, `Σ ω_i row_i = Σ 2^j S_j`, where `2^j` is an element of K.
//! Every sum of the signer's rows is as secret as the key.

use alloc::vec::Vec;
use core::ops::Range;

use mpcith_commit::{Batch, Batches, Leaves, Salt, Shape, hash_and_fold};
use mpcith_field::bits::xor_into;
use mpcith_field::fold::{Fold, ROW_ALIGN, Xor};
use mpcith_field::{Backend, Secret, budget, gf8, wipe, with_known_len};
use mpcith_symmetric::keccak::Sponge;

use super::cipher::{FixedKeys, Keys, Purpose};
use super::fields::{Extension, add_times_y};
use super::parameters::Set;

/// The blocks of G that a row is made from.
const BLOCKS: usize = 3;

/// The depth of the largest subtree whose leaves grow together.
const BATCH_DEPTH: usize = budget::choose(Shape::MAX_DEPTH, 4);

/// ω of a leaf.
pub(crate) fn point(index: u32) -> u32 {
    index ^ (index >> 1)
}

/// The total of one repetition's rows, and each `S_j`.
pub(crate) struct Sums {
    set: Set,
    total: Secret,
    by_bit: Secret,
}

impl Sums {
    /// The sums of each repetition of `part`, in one pass over the leaves, in which its hash also absorbs its
    /// leaf commitments.
    pub fn of_leaves(
        set: Set,
        backend: Backend,
        part: &Range<usize>,
        salt: &Salt,
        leaves: &dyn Leaves,
        hashes: &mut [Sponge],
    ) -> Vec<Self> {
        let len = set.problem.seed_len();
        let keys = Keys::new(backend, len, salt, set.is_correlated());
        let keys = keys.expand(Purpose::Row, part, BLOCKS);
        let mut folders = hash_and_fold(
            &Batches::new(leaves, set.shape_of(part.len()), 2 * len).at_most(BATCH_DEPTH),
            hashes,
            || Folder::new(set, backend, part.len()),
            |folder, batch| folder.push(&keys, batch),
        );
        let (first, others) = folders.split_first_mut().expect("there is a thread");
        for other in others {
            first.folds.iter_mut().zip(&other.folds).for_each(|(fold, other)| fold.merge(other));
        }
        first.folds.iter().map(|fold| Self::of_fold(set, fold)).collect()
    }

    fn of_fold(set: Set, fold: &Fold<Xor>) -> Self {
        let len = set.problem.x_len() + set.problem.seed_len();
        let (mut total, mut by_bit) = (Secret::zeroed(len), Secret::zeroed(set.depth * len));
        write_row(set, &mut total, [fold.total()]);
        // Bit j of a point is the sum of bits j and j + 1 of its index.
        for (j, sum) in by_bit.chunks_exact_mut(len).enumerate() {
            write_row(set, sum, (j..set.depth).take(2).map(|bit| fold.side(bit)));
        }
        Self { set, total, by_bit }
    }

    /// `Σ x̄_i`, still packed, and `Σ ū_i`.
    pub fn totals(&self) -> (&[u8], &[u8]) {
        self.total.split_at(self.set.problem.x_len())
    }

    /// Adds `r` to every point, and brings in a row `Δ ‖ alpha1` at the point `r`. Then the leaf whose
    /// point was `r` has no weight, and so may have any row.
    pub fn shift(&mut self, r: u32, delta: &[u8], alpha1: &[u8]) {
        for (j, sum) in self.by_bit.chunks_exact_mut(self.total.len()).enumerate() {
            if r >> j & 1 == 1 {
                xor_into(sum, &self.total);
                xor_into(&mut sum[self.set.zeros_of_delta()..][..delta.len()], delta);
                xor_into(&mut sum[self.set.problem.x_len()..], alpha1);
            }
        }
    }

    /// Writes `Σ ω_i x̄_i` and `Σ ω_i ū_i`, as elements of K.
    pub fn weighted(&self, x: &mut [u8], u: &mut [u8]) {
        let (problem, n) = (self.set.problem, self.set.problem.n);
        let mut space = Secret::zeroed(3 * (n + u.len()));
        let (unpacked, halves) = space.split_at_mut(n + u.len());
        // Horner's rule, on each byte of ω by itself: 2^(8 + j) is 2^j Y.
        let (low, high) = halves.split_at_mut(unpacked.len());
        for (j, sum) in self.by_bit.chunks_exact(self.total.len()).enumerate().rev() {
            let (sum_x, sum_u) = sum.split_at(problem.x_len());
            problem.f.embed(sum_x, &mut unpacked[..n]);
            unpacked[n..].copy_from_slice(sum_u);
            let half = if j < 8 { &mut *low } else { &mut *high };
            half.iter_mut().zip(&*unpacked).for_each(|(a, b)| *a = gf8::double(*a) ^ b);
        }
        u.copy_from_slice(&low[n..]);
        match problem.k {
            Extension::Gf256 => x.copy_from_slice(&low[..n]),
            Extension::Gf65536 => {
                let pairs = x.as_chunks_mut().0.iter_mut().zip(low.iter().zip(&*high));
                pairs.for_each(|(x, (&low, &high))| *x = [low, high]);
                add_times_y(u, &high[n..]);
            }
        }
    }
}

/// Writes the row that a sum of `G_0 ‖ G_1 ‖ G_2 ‖ s` stands for, where `G_j = G(Key(Row, e + 64j), s)`.
///
/// In the one tree it is the start of `G_0 ‖ G_1 ‖ G_2`. In correlated trees it is the start of
/// `s ‖ G_1 + G_0 ‖ G_2 + G_0`, in which ψ cancels.
fn write_row<'a>(set: Set, row: &mut [u8], terms: impl IntoIterator<Item = &'a [u8]>) {
    let mut sum = [0; (BLOCKS + 1) * 32];
    with_known_len!(set.problem.seed_len(), len => {
        for term in terms {
            xor_into(&mut sum[..(BLOCKS + 1) * len], term);
        }
        if set.is_correlated() {
            let (g_0, rest) = sum.split_at_mut(len);
            let (others, s) = rest.split_at_mut((BLOCKS - 1) * len);
            others.chunks_exact_mut(len).for_each(|g_j| xor_into(g_j, g_0));
            g_0.copy_from_slice(&s[..len]);
        }
    });
    row.copy_from_slice(&sum[..row.len()]);
    wipe(&mut sum);
}

/// One thread's folds of what [`write_row`] takes.
struct Folder {
    set: Set,
    backend: Backend,
    width: usize,
    folds: Vec<Fold<Xor>>,
    blocks: Secret,
}

impl Folder {
    /// The leaves that are folded at a time, which then stay in the first level cache.
    const STEP: usize = budget::choose(128, 16);

    fn new(set: Set, backend: Backend, repetitions: usize) -> Self {
        let width = ((BLOCKS + 1) * set.problem.seed_len()).next_multiple_of(ROW_ALIGN);
        let folds = (0..repetitions).map(|_| Fold::new(set.depth, width)).collect();
        Self { set, backend, width, folds, blocks: Secret::zeroed(Self::STEP * width) }
    }

    fn push(&mut self, keys: &FixedKeys, batch: &Batch) {
        let (len, width) = (self.set.problem.seed_len(), self.width);
        for (e, seeds) in batch.seeds_by_vector() {
            let firsts = batch.indices.clone().step_by(Self::STEP);
            for (first, seeds) in firsts.zip(seeds.chunks(Self::STEP * len)) {
                let blocks = &mut self.blocks[..seeds.len() / len * width];
                for j in 0..BLOCKS {
                    keys.g(e, j).hash(seeds, &mut blocks[j * len..], width);
                }
                if self.set.is_correlated() {
                    with_known_len!(len, len => {
                        for (blocks, s) in blocks.chunks_exact_mut(width).zip(seeds.chunks_exact(len)) {
                            blocks[BLOCKS * len..][..len].copy_from_slice(s);
                        }
                    });
                }
                self.folds[e].push(self.backend, first, blocks);
            }
        }
    }
}
