//! From the leaves of a commitment to a VOLE correlation (FAEST v2.0, Figs. 5.6, 5.8 and 5.9).
//!
//! Each seed is stretched to a stream. A vector's total `u_i` is the sum of its streams, and its
//! column `b` the sum of those whose index has bit `b` set. The streams are never stored.

use alloc::{vec, vec::Vec};

use mpcith_commit::{Forest, Leaves, Shape};
use mpcith_field::Secret;
use mpcith_field::bits::{bit, xor_into};
use mpcith_field::fold::{Fold, ROW_ALIGN, Xor};
use mpcith_symmetric::keccak::{Sponge, absorb_each, finish_each};
use mpcith_symmetric::prg::Prg;

use crate::engine::{Engine, Proof};

/// λ columns, the last `w` of them zero, and then the τ totals.
pub struct Sums {
    pub bytes: Secret,
    /// The distance between two of them, a multiple of [`ROW_ALIGN`].
    pub stride: usize,
    columns: usize,
}

impl Sums {
    fn new(engine: &Engine, folds: &[Fold<Xor>]) -> Self {
        let (shape, stride) = (engine.shape(), folds[0].total().len());
        let columns = 8 * shape.seed_len;
        let mut bytes = Secret::zeroed((columns + shape.vectors) * stride);
        for (i, fold) in folds.iter().enumerate() {
            for b in 0..shape.depth(i) {
                bytes[(shape.bits_before(i) + b) * stride..][..stride]
                    .copy_from_slice(fold.side(b));
            }
            bytes[(columns + i) * stride..][..stride].copy_from_slice(fold.total());
        }
        Self { bytes, stride, columns }
    }

    pub fn column(&self, index: usize) -> &[u8] {
        &self.bytes[index * self.stride..][..self.stride]
    }

    /// The prover's `u_i`. It means nothing to a verifier.
    pub fn total(&self, vector: usize) -> &[u8] {
        self.column(self.columns + vector)
    }
}

/// The prover's commitment, its sums, and the corrections `c_i = u_0 + u_i`.
pub(crate) fn commit(engine: &Engine, trees: &Forest, iv: &[u8]) -> (Vec<u8>, Sums, Vec<u8>) {
    let (digest, folds) = fold_leaves(engine, trees, iv);
    let (lengths, mut corrections) = (engine.lengths(), Vec::new());
    // Room for all at once: a buffer that grew would leave `u_i` behind in freed memory.
    corrections.reserve((folds.len() - 1) * lengths.corrected + lengths.mask_corrections);
    for fold in &folds[1..] {
        let at = corrections.len();
        corrections.extend_from_slice(&fold.total()[..lengths.corrected]);
        xor_into(&mut corrections[at..], folds[0].total());
    }
    (digest, Sums::new(engine, &folds), corrections)
}

/// The commitment again, and the verifier's columns: the prover's, plus `u` in each whose bit of
/// `chall3` is set. Past the corrected part they have their own vector's `u_i` instead.
pub(crate) fn reconstruct(
    engine: &Engine,
    trees: &Forest,
    iv: &[u8],
    proof: &Proof,
) -> (Vec<u8>, Sums) {
    let (digest, folds) = fold_leaves(engine, trees, iv);
    let (shape, corrected) = (engine.shape(), engine.lengths().corrected);
    let mut sums = Sums::new(engine, &folds);
    for (i, fold) in folds.iter().enumerate() {
        // Where the hidden leaf is in a column, the other side of that bit is the one to trust.
        for c in
            (shape.bits_before(i)..shape.bits_before(i + 1)).filter(|&c| bit(proof.chall3, c) == 1)
        {
            let column = &mut sums.bytes[c * sums.stride..][..sums.stride];
            xor_into(column, fold.total());
            if let Some(previous) = i.checked_sub(1) {
                xor_into(&mut column[..corrected], &proof.corrections[previous * corrected..]);
            }
        }
    }
    (digest, sums)
}

/// One pass over the leaves: hashes their commitments and folds the streams of their seeds.
fn fold_leaves(engine: &Engine, trees: &Forest, iv: &[u8]) -> (Vec<u8>, Vec<Fold<Xor>>) {
    let shape = engine.shape();
    let mut outer = engine.transcript.commitment_hash(engine, iv);
    let mut sponges = vec![outer.clone(); shape.vectors];
    let folds = walk(engine, trees, &mut sponges);
    let (mut digests, domain) =
        (vec![0; 2 * shape.seed_len * shape.vectors], [1; Shape::MAX_VECTORS]);
    absorb_each(&mut sponges, &domain[..shape.vectors]);
    finish_each(&sponges, &mut digests);
    (outer.absorb(&digests).absorb(&[1]).to_vec(2 * shape.seed_len), folds)
}

fn walk(engine: &Engine, trees: &Forest, sponges: &mut [Sponge]) -> Vec<Fold<Xor>> {
    #[cfg(feature = "parallel")]
    if engine.threads() > 1 {
        return crate::parallel::walk(engine, trees, sponges);
    }
    let mut folder = Folder::new(engine, trees);
    trees.leaves(0..sponges.len(), &mut |leaves| {
        absorb_each(&mut sponges[leaves.vectors.clone()], leaves.commitments);
        folder.push(&leaves);
    });
    folder.folds
}

/// The running sums of every vector.
pub(crate) struct Folder {
    prgs: Vec<Prg>,
    pub folds: Vec<Fold<Xor>>,
    streams: Secret,
}

impl Folder {
    pub fn new(engine: &Engine, trees: &Forest) -> Self {
        let (shape, len) = (engine.shape(), engine.lengths().stream);
        let width = len.next_multiple_of(ROW_ALIGN);
        Self {
            prgs: (0..shape.vectors).map(|i| trees.seed_prg(i, len)).collect(),
            folds: (0..shape.vectors).map(|i| Fold::new(shape.depth(i), width)).collect(),
            streams: Secret::zeroed(Prg::FOLD_ROWS * width),
        }
    }

    pub fn push(&mut self, leaves: &Leaves) {
        let per_vector = leaves.seeds.len() / leaves.vectors.len();
        for (i, seeds) in leaves.vectors.clone().zip(leaves.seeds.chunks_exact(per_vector)) {
            self.prgs[i].fold(seeds, leaves.first, &mut self.folds[i], &mut self.streams);
        }
    }
}
