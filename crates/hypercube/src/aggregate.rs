//! From the leaves to the shares of the main parties: steps 6 to 9 of round 1 in the paper's
//! Algorithm 1, and the same for the verifier. Leaves stream through, and none is kept.
//!
//! The paper adds each leaf to one party of each of the D axes. For N = 2 we add leaves up in pairs
//! instead, level by level, which gives the same sums in about two additions a leaf. `aux` is known
//! only at the end, and is then added wherever the last leaf went.

use alloc::{vec, vec::Vec};
use core::ops::Range;

use mpcith_commit::{Batch, Batches, Hidden, Leaves};
use mpcith_field::{Secret, budget, ct, dispatch};
use mpcith_symmetric::keccak::{Output, Sponge, absorb_each, finish_each};

use crate::format::{Aux, LastLeaves, address};
use crate::session::Session;
use crate::values::{Commitments, Witness};

/// The most repetitions whose trees grow together: enough to fill lanes near the roots.
pub(crate) const TOGETHER: usize = budget::choose(16, 1);

/// The most shares that exist at a time. They should stay in the first level cache.
const PIECE: usize = budget::choose(64, 8);

/// What is known besides the leaves.
#[derive(Clone, Copy)]
pub(crate) enum Knowledge<'a> {
    Prover { witness: &'a Witness },
    Verifier { hidden: &'a Hidden, aux: &'a [u8] },
}

/// What the leaves of some repetitions amount to.
pub(crate) struct Aggregate {
    pub repetitions: Range<usize>,
    /// The shares of each repetition's executions. The prover skips the parties of the last leaf,
    /// and the verifier those of the hidden one.
    pub shares: Secret,
    pub aux: Secret,
    /// The commitments to the last leaves, where those bind `aux`.
    pub last_commitments: Vec<u8>,
}

/// Aggregates all repetitions, in runs.
pub(crate) fn aggregate(
    session: &Session,
    leaves: &dyn Leaves,
    knowledge: Knowledge,
) -> (Vec<Aggregate>, Commitments) {
    let (total, threads) = (session.cube.repetitions, session.threads());
    let commitment = session.commitment();
    assert_eq!(commitment.shape(), session.cube.shape(session.seed_len()), "the cube's leaves");
    let batches = Batches::new(leaves, commitment.shape(), commitment.commitment_len());
    let runs = total.div_ceil(TOGETHER).next_multiple_of(threads.count()).min(total);
    let runs = threads.map(runs, |n| {
        Aggregator::new(session, knowledge, n * total / runs..(n + 1) * total / runs).run(&batches)
    });
    let (aggregates, commitments) = runs.into_iter().unzip();
    (aggregates, Commitments(commitments))
}

/// Where the commitments of each repetition go.
enum Collector {
    Hashed(Vec<Sponge>),
    Kept(Vec<Vec<u8>>),
}

impl Collector {
    /// Gives each repetition an equal piece of `bytes`.
    fn absorb(&mut self, bytes: &[u8]) {
        match self {
            Self::Hashed(sponges) => absorb_each(sponges, bytes),
            Self::Kept(lists) => {
                let pieces = bytes.chunks_exact(bytes.len() / lists.len());
                lists
                    .iter_mut()
                    .zip(pieces)
                    .for_each(|(list, piece)| list.extend_from_slice(piece));
            }
        }
    }

    fn finish(self, digest_len: usize) -> Vec<u8> {
        match self {
            Self::Hashed(sponges) => {
                let mut digests = vec![0; sponges.len() * digest_len];
                finish_each(&sponges, &mut digests);
                digests
            }
            Self::Kept(lists) => lists.concat(),
        }
    }
}

struct Aggregator<'a> {
    session: &'a Session<'a>,
    knowledge: Knowledge<'a>,
    stride: usize,
    out: Aggregate,
}

impl<'a> Aggregator<'a> {
    fn new(session: &'a Session<'a>, knowledge: Knowledge<'a>, repetitions: Range<usize>) -> Self {
        let (cube, sharing, count) = (session.cube, session.protocol.sharing(), repetitions.len());
        let stride = sharing.stride();
        let out = Aggregate {
            repetitions,
            shares: Secret::zeroed(count * cube.executions() * stride),
            aux: Secret::zeroed(count * sharing.aux_len()),
            last_commitments: Vec::new(),
        };
        Self { session, knowledge, stride, out }
    }

    /// Also gives this part of the [`Commitments`].
    fn run(mut self, batches: &Batches) -> (Aggregate, Vec<u8>) {
        let (session, repetitions) = (self.session, self.out.repetitions.clone());
        let format = &session.format;
        let sponges: Option<_> = repetitions.clone().map(|e| format.repetition_hash(e)).collect();
        let mut collector = sponges.map_or_else(
            || Collector::Kept(vec![Vec::new(); repetitions.len()]),
            Collector::Hashed,
        );
        let mut shares = Secret::zeroed(PIECE * self.stride);
        batches.of_vectors(repetitions).for_each(|mut batch| {
            self.add_batch(&batch, &mut shares);
            if batch.indices.end == session.cube.leaves() {
                self.choose_sides();
                self.correct();
                self.commit_last(&mut batch);
            }
            collector.absorb(format.condense(&batch).as_deref().unwrap_or(batch.commitments));
        });
        if format.conventions().aux == Aux::Offset {
            collector.absorb(&self.out.aux);
        }
        (self.out, collector.finish(2 * session.seed_len()))
    }

    /// The leaf that the verifier lacks in a repetition.
    fn hidden(&self, repetition: usize) -> Option<u32> {
        match self.knowledge {
            Knowledge::Prover { .. } => None,
            Knowledge::Verifier { hidden, .. } => Some(hidden[repetition]),
        }
    }

    /// The leaf whose parties are not run.
    fn skipped(&self, repetition: usize) -> u32 {
        self.hidden(repetition).unwrap_or(self.session.cube.last_leaf())
    }

    /// Where the shares of a repetition's executions are.
    fn executions(&self, repetition: usize) -> Range<usize> {
        let len = self.session.cube.executions() * self.stride;
        let start = (repetition - self.out.repetitions.start) * len;
        start..start + len
    }

    fn add_batch(&mut self, batch: &Batch, shares: &mut [u8]) {
        let (Session { format, protocol, .. }, stride) = (self.session, self.stride);
        let (seed_len, width) = (self.session.seed_len(), batch.indices.len());
        let (run, shift) = (width.min(PIECE), width.ilog2());
        let place = |n: usize| {
            (batch.vectors.start + (n >> shift), batch.indices.start + (n & (width - 1)))
        };
        for (piece, seeds) in batch.seeds.chunks(PIECE * seed_len).enumerate() {
            let count = seeds.len() / seed_len;
            let leaves: [_; PIECE] = core::array::from_fn(|n| {
                let (repetition, index) = place(piece * PIECE + n);
                address(repetition, index)
            });
            let (bytes, len) = (&mut shares[..count * stride], protocol.sharing().share_len);
            format.expand(&leaves[..count], seeds, Output { bytes, stride, len });
            for (n, shares) in shares[..count * stride].chunks_exact_mut(run * stride).enumerate() {
                let (repetition, first) = place(piece * PIECE + n * run);
                self.add_shares(repetition, first, shares);
            }
        }
    }

    /// Adds the shares of leaves `first..`, and uses them as scratch space.
    fn add_shares(&mut self, repetition: usize, first: usize, shares: &mut [u8]) {
        let (&Session { backend, cube, .. }, stride) = (self.session, self.stride);
        let leaves = first as u32..(first + shares.len() / stride) as u32;
        if leaves.contains(&cube.last_leaf()) {
            self.session.format.trim_last(&mut shares[(leaves.len() - 1) * stride..]);
        }
        if let Some(hidden) = self.hidden(repetition).filter(|hidden| leaves.contains(hidden)) {
            shares[(hidden as usize - first) * stride..][..stride].fill(0);
        }
        let (group, skipped) = (self.session.protocol.sharing().group, self.skipped(repetition));
        let executions = self.executions(repetition);
        let sums = &mut self.out.shares[executions];
        if cube.side() == 2 {
            let (total, upper_sides) = sums.split_at_mut(stride);
            return group.fold(backend, total, upper_sides, first, shares);
        }
        dispatch!(backend, _ => {
            for (leaf, share) in leaves.zip(shares.chunks_exact(stride)) {
                group.add(sums, share);
                for axis in 0..cube.dimensions {
                    if let Some(execution) = cube.execution(leaf, axis, skipped) {
                        group.add(&mut sums[execution * stride..], share);
                    }
                }
            }
        });
    }

    /// For N = 2 each axis has the sum of its upper side so far. Where that side is skipped, it
    /// gives way to the lower.
    fn choose_sides(&mut self) {
        let (&Session { backend, cube, .. }, stride) = (self.session, self.stride);
        let group = self.session.protocol.sharing().group;
        for repetition in self.out.repetitions.clone().filter(|_| cube.side() == 2) {
            let (skipped, executions) = (self.skipped(repetition), self.executions(repetition));
            let (total, sides) = self.out.shares[executions].split_at_mut(stride);
            dispatch!(backend, _ => for (axis, side) in sides.chunks_exact_mut(stride).enumerate() {
                if cube.party(skipped, axis) == 1 {
                    group.subtract_from(side, total);
                }
            });
        }
    }

    /// Finds `aux`, and adds it wherever the last leaf has been added.
    fn correct(&mut self) {
        let (cube, sharing) = (self.session.cube, self.session.protocol.sharing());
        let (repetitions, last) = (self.out.repetitions.clone(), cube.last_leaf());
        match self.knowledge {
            Knowledge::Prover { witness } => self.find_aux(witness),
            Knowledge::Verifier { aux, .. } => {
                let range =
                    repetitions.start * sharing.aux_len()..repetitions.end * sharing.aux_len();
                self.out.aux.copy_from_slice(&aux[range]);
            }
        }
        for (repetition, aux) in repetitions.zip(self.out.aux.chunks_exact(sharing.aux_len())) {
            if self.hidden(repetition) == Some(last) {
                continue;
            }
            let (skipped, start) = (self.skipped(repetition), self.executions(repetition).start);
            let parties =
                (0..cube.dimensions).filter_map(|axis| cube.execution(last, axis, skipped));
            for execution in parties.chain([0]) {
                sharing.add_aux(&mut self.out.shares[start + execution * self.stride..], aux);
            }
        }
    }

    fn find_aux(&mut self, witness: &Witness) {
        let (Session { backend, protocol, .. }, stride) = (self.session, self.stride);
        let sharing = protocol.sharing();
        let totals = self.out.shares.chunks_exact(self.session.cube.executions() * stride);
        let totals: Vec<_> = totals.map(|shares| &shares[..stride]).collect();
        let mut wanted = Secret::concat(&totals);
        protocol.complete(*backend, witness, &mut wanted, stride);
        let pairs = wanted.chunks_exact(stride).zip(totals);
        for (aux, (wanted, total)) in self.out.aux.chunks_exact_mut(sharing.aux_len()).zip(pairs) {
            for (part, place) in sharing.corrections() {
                aux[place.clone()].copy_from_slice(&wanted[part.clone()]);
                sharing.group.subtract(&mut aux[place], &total[part]);
            }
            aux.iter_mut().zip(&sharing.aux_bits).for_each(|(byte, mask)| *byte &= mask);
        }
    }

    /// Commits to each last leaf again, now with its `aux`, where that is the convention.
    fn commit_last(&mut self, batch: &mut Batch) {
        let (session, seed_len) = (self.session, self.session.seed_len());
        if session.format.conventions().aux != Aux::Share {
            return;
        }
        let vectors = batch.seeds.chunks_exact(batch.indices.len() * seed_len);
        let seeds: Vec<_> = vectors.map(|seeds| &seeds[seeds.len() - seed_len..]).collect();
        let (repetitions, len) = (batch.vectors.clone(), session.commitment().commitment_len());
        let mut last = vec![0; seeds.len() * len];
        let seeds = &Secret::concat(&seeds);
        let leaves = LastLeaves { repetitions: repetitions.clone(), seeds, aux: &self.out.aux };
        session.format.commit_last(leaves, &mut last);
        ct::declassify_slice(&mut last, "a commitment hides what it binds");
        let vectors = batch.commitments.chunks_exact_mut(batch.indices.len() * len);
        for ((repetition, commitments), last) in repetitions.zip(vectors).zip(last.chunks(len)) {
            if self.hidden(repetition) != Some(session.cube.last_leaf()) {
                commitments[(batch.indices.len() - 1) * len..].copy_from_slice(last);
            }
        }
        self.out.last_commitments = last;
    }
}
