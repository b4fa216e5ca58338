//! What the parties compute, as the engine sees it: on bytes, and a party to a lane.

use alloc::{boxed::Box, vec::Vec};
use core::cell::OnceCell;
use core::ops::Range;

use mpcith_field::small::Grid;
use mpcith_field::{Backend, Secret, fold};

use crate::group::Group;
use crate::values::Witness;

/// How a protocol's shares add up, and where things are in its shares and broadcasts.
#[derive(Clone, Debug)]
pub struct Sharing {
    pub group: Group,
    /// The length of a share.
    pub share_len: usize,
    /// The parts of a share whose sums are prescribed, in the order in which `aux` lists them. The
    /// sums of the other parts are whatever the leaves make them.
    pub corrected: Vec<Range<usize>>,
    /// The bits of `aux` that are not padding.
    pub aux_bits: Vec<u8>,
    /// The length of one repetition's challenge.
    pub challenge_len: usize,
    /// The bits of the first broadcast that are not padding.
    pub opened_bits: Vec<u8>,
    /// The length of the second broadcast.
    pub check_len: usize,
}

impl Sharing {
    pub fn aux_len(&self) -> usize {
        self.aux_bits.len()
    }

    /// The length of the first broadcast.
    pub fn opened_len(&self) -> usize {
        self.opened_bits.len()
    }

    /// The length of both broadcasts.
    pub(crate) fn broadcast_len(&self) -> usize {
        self.opened_len() + self.check_len
    }

    /// The distance between shares in memory.
    pub(crate) fn stride(&self) -> usize {
        self.share_len.next_multiple_of(fold::ROW_ALIGN)
    }

    /// Pairs each corrected part of a share with its place in `aux`.
    pub(crate) fn corrections(&self) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
        self.corrected.iter().scan(0, |end, part| {
            *end += part.len();
            Some((part.clone(), *end - part.len()..*end))
        })
    }

    pub(crate) fn add_aux(&self, share: &mut [u8], aux: &[u8]) {
        for (part, place) in self.corrections() {
            self.group.add(&mut share[part], &aux[place]);
        }
    }
}

/// Parties that run side by side, one to a lane.
pub struct Parties<'a> {
    pub grid: Grid,
    /// Each repetition has this many consecutive lanes.
    pub per_repetition: usize,
    /// The challenges, one for each repetition.
    pub challenges: &'a [u8],
    pub shares: Shares<'a>,
    /// One row, a share of the number 1: it is 1 for the parties that add the public constants, and
    /// 0 for the others.
    pub one: Secret,
}

/// The shares of some parties. Their padding bits are arbitrary.
pub struct Shares<'a> {
    grid: Grid,
    share_len: usize,
    /// Each lane's share.
    pub(crate) records: &'a [&'a [u8]],
    rows: OnceCell<Secret>,
}

impl<'a> Shares<'a> {
    /// Each record is a share, and must reach the next multiple of [`fold::ROW_ALIGN`] bytes.
    pub fn new(grid: Grid, records: &'a [&'a [u8]], share_len: usize) -> Self {
        Self { grid, share_len, records, rows: OnceCell::new() }
    }

    /// A row for each byte of a share. A protocol that runs lane by lane does not pay for them.
    pub fn rows(&self) -> &[u8] {
        self.rows.get_or_init(|| self.grid.to_rows(self.records, self.share_len))
    }
}

/// Takes each repetition's sum of the first broadcasts, and writes the rows of the second.
pub type SecondPhase<'a> = Box<dyn FnOnce(&[u8], &mut [u8]) + 'a>;

/// An MPC protocol with two broadcasts, both linear in a party's share and its `one`. The second
/// may depend on the sum of the first, and its own sum is zero if the witness is valid.
pub trait LaneProtocol: Send + Sync {
    fn sharing(&self) -> &Sharing;

    /// Overwrites the corrected parts of each of `sums`, which are `stride` apart, with what they
    /// should be. That may depend on the other parts.
    fn complete(&self, backend: Backend, witness: &Witness, sums: &mut [u8], stride: usize);

    /// Writes the first broadcast to the rows `opened`. Rows that a protocol is given to write
    /// start as zeros, and their padding bits must stay so.
    fn run<'a>(&'a self, parties: Parties<'a>, opened: &mut [u8]) -> SecondPhase<'a>;
}
