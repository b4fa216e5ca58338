//! Running the protocol on the main parties: the paper's Algorithm 2 for the prover, and its
//! Algorithm 3 for the verifier.
//!
//! The paper runs all N parties of each of the D axes. Broadcasts are linear in the shares, and the
//! parties of every axis add up to the same leaves. So we run the sum of all known leaves once, and
//! leave out one party of each axis, whose broadcast is what makes its axis add up. The verifier
//! leaves out the one that holds the hidden leaf, and otherwise runs the prover's code.

use alloc::{vec, vec::Vec};
use core::ops::Range;

use mpcith_commit::{Hidden, HiddenSeeds, Threads};
use mpcith_field::fold::ROW_ALIGN;
use mpcith_field::small::Grid;
use mpcith_field::{Secret, budget, ct, dispatch};
use mpcith_symmetric::keccak::Output;

use crate::aggregate::Aggregate;
use crate::format::{Announced, Broadcasts, address};
use crate::lanes::{Parties, SecondPhase, Shares};
use crate::session::Session;
use crate::values::{Challenges, Records};

/// The most parties that run at a time, unless one repetition has more.
const LANES: usize = budget::choose(256, 16);

/// The bytes of all parties' shares from which running them is spread over threads.
const THREADED_BYTES: usize = 64 << 10;

/// What the verifier has in place of the hidden leaves.
#[derive(Clone, Copy)]
pub(crate) struct Announcements<'a> {
    pub hidden: &'a Hidden,
    pub announced: &'a [u8],
}

/// The outcome of round 3.
pub(crate) struct Executed {
    pub records: Records,
    /// Each repetition's sum of the first broadcasts.
    pub sums: Vec<u8>,
}

impl Session<'_> {
    /// Runs the main parties of every repetition, in runs. The prover has no `announcements`.
    pub(crate) fn execute(
        &self,
        aggregates: &[Aggregate],
        challenges: &Challenges,
        announcements: Option<Announcements>,
    ) -> Executed {
        let (sharing, executions) = (self.protocol.sharing(), self.cube.executions());
        let shares: Vec<_> =
            aggregates.iter().flat_map(|run| run.shares.chunks_exact(sharing.stride())).collect();
        let is_long = shares.len() * sharing.share_len >= THREADED_BYTES;
        let (total, threads) =
            (self.cube.repetitions, if is_long { self.threads() } else { Threads::ONE });
        let together = (LANES / executions).clamp(1, total.div_ceil(threads.count()));
        let runs = threads.map(total.div_ceil(together), |n| {
            let repetitions = n * together..total.min((n + 1) * together);
            let shares = &shares[scaled(&repetitions, executions)];
            let challenges = &challenges[scaled(&repetitions, sharing.challenge_len)];
            self.execute_some(repetitions, shares, challenges, announcements)
        });
        let (records, sums): (_, Vec<_>) = runs.into_iter().unzip();
        Executed { records: Records(records), sums: sums.concat() }
    }

    /// Gives the format's record of these repetitions, and their sums of the first broadcasts.
    fn execute_some(
        &self,
        repetitions: Range<usize>,
        shares: &[&[u8]],
        challenges: &[u8],
        announcements: Option<Announcements>,
    ) -> (Vec<u8>, Vec<u8>) {
        let (cube, sharing) = (self.cube, self.protocol.sharing());
        let (grid, conventions) =
            (Grid::new(self.backend, shares.len()), self.format.conventions());
        let skipped = |e: usize| announcements.map_or(cube.last_leaf(), |all| all.hidden[e]);
        let skipped: Vec<_> = repetitions.clone().map(skipped).collect();

        // The constants go to the sum of the known leaves, unless an announcement brings them, and
        // on each axis to the party of the constant leaf.
        let mut one = grid.zeroed(1);
        for (one, &skipped) in one.chunks_mut(cube.executions()).zip(&skipped) {
            one[0] = u8::from(announcements.is_none() || !self.announces_constants(skipped));
            (0..cube.dimensions)
                .filter_map(|axis| cube.execution(conventions.constant_leaf, axis, skipped))
                .for_each(|execution| one[execution] = 1);
        }

        // The first broadcast. Opening it needs no sum over an axis: it is that of the first
        // execution, to which the verifier adds the hidden leaf's.
        let mut rows = grid.zeroed(sharing.broadcast_len());
        let (opened, check) = rows.split_at_mut(sharing.opened_len() * grid.stride);
        let second_phase = self.start(grid, cube.executions(), shares, one, challenges, opened);
        let mut sums = grid.gather(opened, sharing.opened_len(), cube.executions());
        if let Some(Announcements { announced, .. }) = announcements {
            if conventions.announced == Announced::Sum {
                sums.fill(0);
            }
            sharing.group.add(&mut sums, &announced[scaled(&repetitions, sharing.opened_len())]);
        }
        ct::declassify_slice(&mut sums, "the verifier learns the sums, which random shares mask");

        // The second broadcast.
        second_phase(&sums, check);

        let parties = self.broadcasts(grid, &rows, &sums, &skipped);
        let broadcasts = Broadcasts { repetitions, sums: &sums, parties };
        (self.format.record(broadcasts), sums.to_vec())
    }

    /// Whether the announcement of this hidden leaf includes the public constants.
    fn announces_constants(&self, hidden: u32) -> bool {
        let conventions = self.format.conventions();
        conventions.announced == Announced::HiddenLeaf { with_constants: true }
            && hidden == conventions.constant_leaf
    }

    fn start<'a>(
        &'a self,
        grid: Grid,
        per_repetition: usize,
        shares: &'a [&'a [u8]],
        one: Secret,
        challenges: &'a [u8],
        opened: &mut [u8],
    ) -> SecondPhase<'a> {
        let shares = Shares::new(grid, shares, self.protocol.sharing().share_len);
        self.protocol.run(Parties { grid, per_repetition, challenges, shares, one }, opened)
    }

    /// [`Broadcasts::parties`]. A party that was not run gets what makes its axis add up to the
    /// sum of the first broadcasts, and to zero for the second.
    fn broadcasts(&self, grid: Grid, rows: &[u8], sums: &[u8], skipped: &[u32]) -> Vec<u8> {
        let (cube, sharing) = (self.cube, self.protocol.sharing());
        let len = sharing.broadcast_len();
        let stride = len.next_multiple_of(ROW_ALIGN);
        let records = grid.to_records(rows, stride);
        let mut parties = vec![0; skipped.len() * cube.dimensions * cube.side() * len];
        let (mut axes, mut rest) = (parties.chunks_exact_mut(cube.side() * len), vec![0; stride]);
        let repetitions =
            records.chunks(cube.executions() * stride).zip(sums.chunks(sharing.opened_len()));
        for ((records, sum), &skipped) in repetitions.zip(skipped) {
            let by_axis = records[stride..].chunks_exact((cube.side() - 1) * stride);
            for ((axis, records), out) in by_axis.enumerate().zip(&mut axes) {
                let skipped = cube.party(skipped, axis);
                rest.fill(0);
                rest[..sum.len()].copy_from_slice(sum);
                dispatch!(self.backend, _ => {
                    for (n, record) in records.chunks_exact(stride).enumerate() {
                        sharing.group.subtract(&mut rest, record);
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
        hidden: &Hidden,
        seeds: &HiddenSeeds,
        aux: &[u8],
        challenges: &Challenges,
    ) -> Vec<u8> {
        let (sharing, grid) = (self.protocol.sharing(), Grid::new(self.backend, hidden.len()));
        let leaves: Vec<_> =
            hidden.iter().enumerate().map(|(e, &i)| address(e, i as usize)).collect();
        let (stride, mut one) = (sharing.stride(), grid.zeroed(1));
        let mut shares = Secret::zeroed(hidden.len() * stride);
        self.format.expand(
            &leaves,
            seeds.as_bytes(),
            Output { bytes: &mut shares, stride, len: sharing.share_len },
        );
        for (e, share) in shares.chunks_exact_mut(stride).enumerate() {
            if hidden[e] == self.cube.last_leaf() {
                self.format.trim_last(share);
                sharing.add_aux(share, &aux[e * sharing.aux_len()..]);
            }
            one[e] = self.announces_constants(hidden[e]).into();
        }
        let shares: Vec<_> = shares.chunks_exact(stride).collect();
        let mut opened = grid.zeroed(sharing.opened_len());
        drop(self.start(grid, 1, &shares, one, challenges, &mut opened));
        grid.gather(&opened, sharing.opened_len(), 1).to_vec()
    }
}

fn scaled(range: &Range<usize>, len: usize) -> Range<usize> {
    range.start * len..range.end * len
}
