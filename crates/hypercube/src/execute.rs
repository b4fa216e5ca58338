//! Running the protocol on the main parties, for the prover and the verifier alike.

use alloc::{vec, vec::Vec};
use core::ops::Range;

use mpcith_commit::Threads;
use mpcith_field::small::Grid;
use mpcith_field::{Secret, ct, dispatch};
use mpcith_symmetric::keccak::Output;

use crate::aggregate::Aggregate;
use crate::format::leaf;
use crate::{Announced, Broadcasts, Parties, SecondPhase, Session};

/// The most parties that run at a time, unless one repetition has more.
const LANES: usize = if usize::BITS < 64 { 64 } else { 256 };

/// The bytes of all parties' shares from which running them is spread over threads.
const THREADED_BYTES: usize = 64 << 10;

/// What the verifier has in place of the hidden leaves.
#[derive(Clone, Copy)]
pub(crate) struct Hidden<'a> {
    pub leaves: &'a [u32],
    pub announced: &'a [u8],
}

/// The outcome of round 3 in some repetitions.
pub(crate) struct Executed {
    /// This part of what [`crate::Format::second_digest`] takes.
    pub record: Vec<u8>,
    /// Each repetition's sum of the first broadcasts.
    pub sums: Vec<u8>,
}

impl Session {
    /// Runs the main parties of every repetition, in runs. The prover has nothing `hidden`.
    pub(crate) fn execute(
        &self,
        aggregates: &[Aggregate],
        challenges: &[u8],
        hidden: Option<Hidden>,
    ) -> Vec<Executed> {
        let (layout, executions) = (self.protocol.layout(), self.cube.executions());
        let shares: Vec<_> =
            aggregates.iter().flat_map(|run| run.shares.chunks_exact(layout.stride())).collect();
        let is_long = shares.len() * layout.share >= THREADED_BYTES;
        let (total, threads) =
            (self.cube.repetitions, if is_long { self.threads() } else { Threads::ONE });
        let together = (LANES / executions).clamp(1, total.div_ceil(threads.count()));
        threads.map(total.div_ceil(together), |n| {
            let repetitions = n * together..total.min((n + 1) * together);
            let shares = &shares[scaled(&repetitions, executions)];
            let challenges = &challenges[scaled(&repetitions, layout.challenge)];
            self.execute_some(repetitions, shares, challenges, hidden)
        })
    }

    fn execute_some(
        &self,
        repetitions: Range<usize>,
        shares: &[&[u8]],
        challenges: &[u8],
        hidden: Option<Hidden>,
    ) -> Executed {
        let (cube, layout) = (self.cube, self.protocol.layout());
        let (grid, conventions) =
            (Grid::new(self.backend, shares.len()), self.format.conventions());
        let skipped: Vec<_> =
            repetitions.clone().map(|e| hidden.map_or(cube.last_leaf(), |h| h.leaves[e])).collect();
        let mut one = grid.zeroed(1);
        for (one, &skipped) in one.chunks_mut(cube.executions()).zip(&skipped) {
            one[0] = u8::from(hidden.is_none() || !self.announces_constants(skipped));
            (0..cube.dimensions)
                .filter_map(|axis| cube.execution(conventions.constant_leaf, axis, skipped))
                .for_each(|execution| one[execution] = 1);
        }

        let mut rows = grid.zeroed(layout.broadcast());
        let (opened, check) = rows.split_at_mut(layout.opened() * grid.stride);
        let second_phase = self.start(grid, cube.executions(), shares, one, challenges, opened);
        let mut sums = grid.gather(opened, layout.opened(), cube.executions());
        if let Some(Hidden { announced, .. }) = hidden {
            if conventions.announced == Announced::Sum {
                sums.fill(0);
            }
            layout.group.add(&mut sums, &announced[scaled(&repetitions, layout.opened())]);
        }
        ct::declassify_slice(&sums, "the verifier learns the sums, which random shares mask");
        second_phase(&sums, check);

        let parties = self.broadcasts(grid, &rows, &sums, &skipped);
        let broadcasts = Broadcasts { repetitions, sums: &sums, parties };
        Executed { record: self.format.record(broadcasts), sums: sums.to_vec() }
    }

    /// Whether the announcement of this hidden leaf includes the public constants.
    fn announces_constants(&self, hidden: u32) -> bool {
        let conventions = self.format.conventions();
        conventions.announced == Announced::HiddenLeaf && hidden == conventions.constant_leaf
    }

    fn start<'a>(
        &'a self,
        grid: Grid,
        per_repetition: usize,
        shares: &[&[u8]],
        one: Secret,
        challenges: &'a [u8],
        opened: &mut [u8],
    ) -> SecondPhase<'a> {
        let shares = grid.to_rows(shares, self.protocol.layout().share);
        self.protocol.run(Parties { grid, per_repetition, challenges, shares, one }, opened)
    }

    /// [`Broadcasts::parties`]. A party that was not run gets what makes its axis add up to the
    /// sum of the first broadcasts, and to zero for the second.
    fn broadcasts(&self, grid: Grid, rows: &[u8], sums: &[u8], skipped: &[u32]) -> Vec<u8> {
        let (cube, layout) = (self.cube, self.protocol.layout());
        let (len, stride) = (layout.broadcast(), layout.broadcast().next_multiple_of(64));
        let records = grid.to_records(rows, stride);
        let mut parties = vec![0; skipped.len() * cube.dimensions * cube.side() * len];
        let (mut axes, mut rest) = (parties.chunks_exact_mut(cube.side() * len), vec![0; stride]);
        let repetitions =
            records.chunks(cube.executions() * stride).zip(sums.chunks(layout.opened()));
        for ((records, sum), &skipped) in repetitions.zip(skipped) {
            let by_axis = records[stride..].chunks_exact((cube.side() - 1) * stride);
            for ((axis, records), out) in by_axis.enumerate().zip(&mut axes) {
                let skipped = cube.party(skipped, axis);
                rest.fill(0);
                rest[..sum.len()].copy_from_slice(sum);
                dispatch!(self.backend, _ => {
                    for (n, record) in records.chunks_exact(stride).enumerate() {
                        layout.group.subtract(&mut rest, record);
                        let party = n + usize::from(n >= skipped);
                        out[party * len..][..len].copy_from_slice(&record[..len]);
                    }
                });
                out[skipped * len..][..len].copy_from_slice(&rest[..len]);
            }
        }
        parties
    }

    /// The first broadcast of each hidden leaf, from its seed.
    pub(crate) fn announce(
        &self,
        hidden: &[u32],
        seeds: &[u8],
        aux: &[u8],
        challenges: &[u8],
    ) -> Vec<u8> {
        let (layout, grid) = (self.protocol.layout(), Grid::new(self.backend, hidden.len()));
        let leaves: Vec<_> = hidden.iter().enumerate().map(|(e, &i)| leaf(e, i as usize)).collect();
        let (stride, mut one) = (layout.stride(), grid.zeroed(1));
        let mut shares = Secret::zeroed(hidden.len() * stride);
        self.format.expand(
            &leaves,
            seeds,
            Output { bytes: &mut shares, stride, len: layout.share },
        );
        for (e, share) in shares.chunks_exact_mut(stride).enumerate() {
            if hidden[e] == self.cube.last_leaf() {
                self.format.trim_last(share);
                layout.add_aux(share, &aux[e * layout.aux()..]);
            }
            one[e] = self.announces_constants(hidden[e]).into();
        }
        let shares: Vec<_> = shares.chunks_exact(stride).collect();
        let mut opened = grid.zeroed(layout.opened());
        drop(self.start(grid, 1, &shares, one, challenges, &mut opened));
        grid.gather(&opened, layout.opened(), 1).to_vec()
    }
}

fn scaled(range: &Range<usize>, len: usize) -> Range<usize> {
    range.start * len..range.end * len
}
