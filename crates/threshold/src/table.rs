//! The public table of a key: its tree, then one row per epoch.
//!
//! Members store no shares of chain values. They derive shares of a random vector, the epoch's
//! *masks*, and the table holds each value's offset from its mask. With digests for units:
//!
//! ```text
//! row:    chain ends | commitment | offsets at s, 2s, .. | offset of coin | offsets at 0
//! masks:                          | masks at s, 2s, ..   | mask of coin   | masks at 0
//! ```
//!
//! The stride B stores no ends. In generation 0 the coin and the starts are their own masks, and
//! the row stops before their offsets.

use core::ops::Range;

use mpcith_field::{Backend, Secret};
use mpcith_xmss::chain::{Chains, starts};
use mpcith_xmss::field::Fp;
use mpcith_xmss::hash::{Hasher, Tweak};
use mpcith_xmss::poseidon::Sboxes;
use mpcith_xmss::prf::digest;
use mpcith_xmss::tree::Storage;
use mpcith_xmss::vector;

use crate::error::{Error, Result};
use crate::plan::Plan;
use crate::prss::{Keys, Label};
use crate::record::Record;
use crate::stream::absorb;

/// Where a table lies.
pub type Table = dyn Storage<Error = Error> + Send + Sync;

/// Elements read at once when a whole table is hashed or copied.
pub(crate) const PIECE: u64 = 1 << 16;

/// The places in one generation's table, in elements.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    plan: Plan,
    refreshed: bool,
    floor: u64,
    /// Elements in a digest, and in one digest of every chain.
    n: usize,
    across: usize,
}

impl Plan {
    /// Where the tree's lowest level lies.
    pub(crate) fn leaves(&self) -> Range<u64> {
        0..self.tree.position(1, self.window().start / 2)
    }

    pub(crate) fn layout(&self, generation: u32, floor: u64) -> Layout {
        let (n, across) = (self.params().digest, self.params().digest * self.params().chains);
        Layout { plan: *self, refreshed: generation > 0, floor, n, across }
    }
}

impl Layout {
    pub(crate) fn of(plan: &Plan, record: &Record) -> Self {
        plan.layout(record.generation, record.floor)
    }

    fn has_ends(&self) -> bool {
        self.plan.stride < self.plan.params().base
    }

    /// In a row. It is empty if they are not stored.
    pub(crate) fn ends(&self) -> Range<usize> {
        0..if self.has_ends() { self.across } else { 0 }
    }

    /// In a row; the offsets follow it.
    pub(crate) fn commitment(&self) -> Range<usize> {
        self.ends().end..self.ends().end + self.n
    }

    /// Among the masks.
    pub(crate) fn coin(&self) -> Range<usize> {
        let start = (self.plan.params().base - 2) / self.plan.stride * self.across;
        start..start + self.n
    }

    /// Among the masks: all chains at a position that the stride divides, before the end.
    pub(crate) fn position(&self, position: usize) -> Range<usize> {
        let start = match position / self.plan.stride {
            0 => self.coin().end,
            stored => (stored - 1) * self.across,
        };
        start..start + self.across
    }

    /// The position nearest below `digit` that needs no hashing.
    pub(crate) fn stored_below(&self, digit: usize) -> usize {
        let is_end = self.has_ends() && digit == self.plan.params().base - 1;
        if is_end { digit } else { digit - digit % self.plan.stride }
    }

    pub(crate) fn masks_len(&self) -> usize {
        self.position(0).end
    }

    /// What key generation opens for an epoch: its row, and the ends even if they are not stored.
    pub(crate) fn opened_len(&self) -> usize {
        self.across + self.n + self.coin().start
    }

    pub(crate) fn row_len(&self) -> usize {
        self.commitment().end + if self.refreshed { self.masks_len() } else { self.coin().start }
    }

    pub(crate) fn row_at(&self, epoch: u64) -> u64 {
        self.plan.tree.storage_len() + (epoch - self.floor) * self.row_len() as u64
    }

    pub(crate) fn len(&self) -> u64 {
        self.row_at(self.plan.window().end)
    }

    /// Shares of an epoch's masks. They are the same in every attempt, and so are the offsets.
    pub(crate) fn masks(&self, keys: &Keys, record: &Record, epoch: u64) -> Secret<Fp> {
        keys.random(&label_of_masks(record, epoch), self.masks_len())
    }

    /// [`Self::masks`] of one epoch after another.
    pub(crate) fn masks_of_all(
        &self,
        keys: &Keys,
        record: &Record,
        epochs: Range<u64>,
    ) -> Secret<Fp> {
        let mut all = Secret::zeroed((epochs.end - epochs.start) as usize * self.masks_len());
        for (masks, epoch) in all.chunks_mut(self.masks_len()).zip(epochs) {
            masks.copy_from_slice(&self.masks(keys, record, epoch));
        }
        all
    }
}

pub(crate) fn label_of_masks(record: &Record, epoch: u64) -> Label {
    digest("masks", &[&record.id, &epoch.to_le_bytes()])
}

/// Consecutive ranges of at most `size`.
pub(crate) fn batches(all: Range<u64>, size: u64) -> impl Iterator<Item = Range<u64>> {
    all.clone().step_by(size as usize).map(move |first| first..all.end.min(first + size))
}

/// Advances all chains of all these epochs together, and returns shares of what each epoch opens.
pub(crate) fn compute<S: Sboxes>(
    plan: &Plan,
    keys: &Keys,
    record: &Record,
    epochs: Range<u64>,
    sboxes: &mut S,
) -> Result<Secret<Fp>, S::Error> {
    let (layout, params) = (Layout::of(plan, record), plan.params());
    let (count, Layout { n, across, .. }) = ((epochs.end - epochs.start) as usize, layout);
    let mut rows = Secret::<Fp>::zeroed(count * layout.opened_len());
    let (mut values, mut coins) = (Secret::zeroed(count * across), Secret::zeroed(count * n));
    for (i, row) in rows.chunks_mut(layout.opened_len()).enumerate() {
        let masks = layout.masks(keys, record, epochs.start + i as u64);
        vector::sub(&mut row[across + n..], &masks[..layout.coin().start]);
        coins[i * n..][..n].copy_from_slice(&masks[layout.coin()]);
        values[i * across..][..across].copy_from_slice(&masks[layout.position(0)]);
    }

    // The coins take one step beside the chains, which commits to them.
    let (hasher, first) = (record.hasher(plan, keys.backend), epochs.start as u32);
    let coins = coins.chunks(n).zip((first..=u32::MAX).map(Tweak::coin));
    let mut chains = Chains::new(&hasher, starts(plan.scheme(), first, &values).chain(coins));
    for position in 1..params.base {
        chains.step(count * (params.chains + usize::from(position == 1)), sboxes)?;
        for (i, row) in rows.chunks_mut(layout.opened_len()).enumerate() {
            if position == 1 {
                chains.read(count * params.chains + i, &mut row[across..][..n]);
            }
            if position == params.base - 1 {
                chains.read(i * params.chains, &mut row[..across]);
            } else if position % plan.stride == 0 {
                chains.read(i * params.chains, &mut values[..across]);
                vector::add(&mut row[across + n..][layout.position(position)], &values[..across]);
            }
        }
    }
    Ok(rows)
}

/// The hash that [`compute`] takes of an epoch's coin.
pub(crate) fn commit(hasher: &Hasher, epoch: u32, coin: &[Fp]) -> Vec<Fp> {
    let mut chains = Chains::new(hasher, [(coin, Tweak::coin(epoch))].into_iter());
    let Ok(()) = chains.step(1, &mut mpcith_xmss::poseidon::Clear);
    let mut commitment = vec![Fp::ZERO; hasher.scheme.params().digest];
    chains.read(0, &mut commitment);
    commitment
}

/// Writes the rows and the leaves of the epochs from `record.next` on, and moves that on.
pub(crate) fn append(
    plan: &Plan,
    backend: Backend,
    record: &mut Record,
    opened: &[Fp],
    table: &mut Table,
) -> Result<()> {
    let layout = Layout::of(plan, record);
    let (mut ends, mut rows) = (vec![], vec![]);
    for opened in opened.chunks(layout.opened_len()) {
        ends.extend(&opened[..layout.across]);
        rows.extend(&opened[opened.len() - layout.row_len()..]);
    }
    let leaves = record.hasher(plan, backend).leaves(record.next as u32, &ends);
    table.write(plan.tree.position(0, record.next), &leaves)?;
    table.write(layout.row_at(record.next), &rows)?;
    record.next += (opened.len() / layout.opened_len()) as u64;
    Ok(())
}

/// Builds the tree above the leaves, and fills in the record's root and hash.
pub(crate) fn finish(
    plan: &Plan,
    backend: Backend,
    record: &mut Record,
    table: &mut Table,
) -> Result<()> {
    record.root = plan.tree.build(&record.hasher(plan, backend), &record.padding_seed, table)?;
    record.table = hash(plan, backend, record, table, None)?;
    Ok(())
}

/// Visits the elements of a range piece by piece, with each piece's place.
pub(crate) fn scan(
    table: &Table,
    range: Range<u64>,
    mut visit: impl FnMut(u64, &[Fp]) -> Result<()>,
) -> Result<()> {
    batches(range, PIECE).try_for_each(|piece| {
        let mut elements = vec![Fp::ZERO; (piece.end - piece.start) as usize];
        table.read(piece.start, &mut elements)?;
        visit(piece.start, &elements)
    })
}

fn hash(
    plan: &Plan,
    backend: Backend,
    record: &Record,
    table: &Table,
    mut copy: Option<&mut Table>,
) -> Result<[u8; 32]> {
    let mut state = record.id;
    scan(table, 0..Layout::of(plan, record).len(), |at, elements| {
        absorb(backend, &mut state, elements);
        copy.as_mut().map_or(Ok(()), |copy| copy.write(at, elements))
    })?;
    Ok(state)
}

/// Reads a whole table, perhaps into a copy, and fails unless it is the record's.
pub fn verify(
    plan: &Plan,
    backend: Backend,
    record: &Record,
    table: &Table,
    copy: Option<&mut Table>,
) -> Result<()> {
    let fits = record.plan == plan.id && plan.window().contains(&record.floor);
    if fits && hash(plan, backend, record, table, copy)? == record.table {
        Ok(())
    } else {
        Err(Error::Damaged("the table"))
    }
}
