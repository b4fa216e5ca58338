//! Key generation and refresh. Both make a generation of shares: new keys, a table in batches, and
//! a record that every member signs. Both need all members. After an abort, key generation
//! resumes. A refresh begins again, since the keys of its last try may be as stolen as the old ones.

pub mod handover;
pub(crate) mod resume;

use core::ops::Range;

use mpcith_field::Backend;
use mpcith_xmss::field::Fp;
use mpcith_xmss::vector;
use rand_core::CryptoRng;

use self::resume::Start;
pub use self::resume::adopt;
use crate::attempt::Attempt;
use crate::error::{Error, Result};
use crate::plan::{Plan, sboxes};
use crate::prss::Keys;
use crate::record::{Endorsement, Record};
use crate::session::{Kind, Network, Session};
use crate::setup;
use crate::shelf::Shelf;
use crate::stream::absorb;
use crate::table::{self, Layout, Table, batches};
use crate::tuples::Tuples;

/// A member's durable storage and its identity. Each change is durable when it returns, and a
/// crash leaves it either done or undone.
pub trait Vault {
    /// Its generations. Each method below changes them as [`Shelf`] does.
    fn shelf(&self) -> Result<Shelf>;
    /// The keys of any of these.
    fn keys(&self, record: &Record) -> Result<Keys>;
    /// The table of any of these.
    fn table(&self, record: &Record) -> Result<Box<Table>>;
    /// Replaces the pending generation by one with an empty table. A sealed one is kept beside it.
    fn begin(&mut self, record: &Record, keys: &Keys) -> Result<()>;
    /// Stores what has been written to the pending table, then its record.
    fn save(&mut self, record: &Record) -> Result<()>;
    /// Makes a sealed generation current, and erases the keys of all before it. Epochs below the
    /// floor of any generation that was ever current must stay refused.
    fn commit(&mut self, record: &Record) -> Result<()>;
    /// Signs with this member's identity.
    fn endorse(&self, statement: &[u8; 32]) -> Endorsement;
    /// Whether that member has signed the statement.
    fn is_endorsed(&self, member: usize, statement: &[u8; 32], by: &Endorsement) -> bool;
}

/// What a ceremony is to leave behind. The default is a key; if there is one already, it stays.
#[derive(Clone, Copy, Debug, Default)]
pub struct Goal {
    /// Asks instead for new shares of the same key, for the epochs from this one on.
    pub refresh_from: Option<Floor>,
    /// Drops an unfinished key generation instead of resuming it.
    pub restart: bool,
}

/// The first epoch that a member wants a refresh to keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Floor {
    /// Its operator has named it, so no other will do.
    Given(u64),
    /// It is the first above this member's locks. A quorum may raise it.
    AboveLocks(u64),
}

impl Floor {
    /// The epoch.
    pub fn epoch(self) -> u64 {
        let (Self::Given(epoch) | Self::AboveLocks(epoch)) = self;
        epoch
    }
}

/// Runs a ceremony as member `me`, and returns the record that is then current. `progress` gets
/// the first epoch that is still to do, before each batch.
pub fn run(
    plan: &Plan,
    goal: Goal,
    (me, backend): (usize, Backend),
    network: &mut dyn Network,
    vault: &mut dyn Vault,
    rng: &mut dyn CryptoRng,
    progress: &mut dyn FnMut(u64),
) -> Result<Record> {
    let session = Session { quorum: plan.quorum, me, backend, network };
    let mut ceremony = Ceremony { plan, session, vault, rng, progress };
    let start = ceremony.find_start(goal)?;
    match (goal.refresh_from, ceremony.vault.shelf()?.current) {
        (None, Some(record)) => Ok(record),
        (_, old) => ceremony.make_generation(old, start),
    }
}

struct Ceremony<'a> {
    plan: &'a Plan,
    session: Session<'a>,
    vault: &'a mut dyn Vault,
    rng: &'a mut dyn CryptoRng,
    progress: &'a mut dyn FnMut(u64),
}

/// The generation that a refresh or a handover replaces.
#[allow(missing_docs)]
pub struct Old {
    pub record: Record,
    pub keys: Keys,
    pub table: Box<Table>,
}

impl Old {
    /// Its rows of these epochs, each padded to the new length with offsets of zero.
    fn rows(&self, before: Layout, after: Layout, epochs: Range<u64>) -> Result<Vec<Fp>> {
        let mut rows = vec![Fp::ZERO; (epochs.end - epochs.start) as usize * after.row_len()];
        for (row, epoch) in rows.chunks_mut(after.row_len()).zip(epochs) {
            self.table.read(before.row_at(epoch), &mut row[..before.row_len()])?;
        }
        Ok(rows)
    }
}

impl Ceremony<'_> {
    fn make_generation(&mut self, old: Option<Record>, start: Start) -> Result<Record> {
        let (plan, backend) = (self.plan, self.session.backend);
        let mut record = match start {
            Start::Resume(record) => *record,
            Start::Afresh { generation, floor } => self.begin(old.as_ref(), generation, floor)?,
        };
        let (keys, mut table) = (self.vault.keys(&record)?, self.vault.table(&record)?);
        let load = |record| {
            let (keys, table) = (self.vault.keys(&record)?, self.vault.table(&record)?);
            Ok::<_, Error>(Old { record, keys, table })
        };
        let old = old.map(load).transpose()?;

        let size = if old.is_some() { plan.refresh_batch() } else { plan.batch };
        for epochs in batches(record.next..plan.window().end, size as u64) {
            (self.progress)(epochs.start);
            match &old {
                None => self.generate(&keys, &mut record, epochs, &mut *table)?,
                Some(old) => self.refresh(old, &keys, &mut record, epochs, &mut *table)?,
            }
            // A sealed record stays as it was signed. Its table has only got the same rows again.
            if !record.is_sealed() {
                self.vault.save(&record)?;
            }
        }
        if let Some(old) = &old {
            table::scan(&*old.table, plan.leaves(), |at, leaves| table.write(at, leaves))?;
        }
        table::finish(plan, backend, &mut record, &mut *table)?;
        if old.is_some_and(|old| old.record.root != record.root) {
            return Err(Error::Damaged("the table"));
        }
        self.certify(record)
    }

    fn begin(&mut self, old: Option<&Record>, generation: u32, floor: u64) -> Result<Record> {
        let (keys, id) = setup::keys(self.plan, &mut self.session, self.rng)?;
        let open = |shares: &mut [Fp]| self.session.open(Kind::Parameter, keys.quorum.f, shares);
        let record = match old {
            None => setup::first_record(self.plan, &keys, id, open)?,
            Some(old) => Record {
                plan: self.plan.id,
                id,
                generation,
                floor,
                next: floor,
                root: vec![],
                endorsements: vec![],
                ..old.clone()
            },
        };
        self.vault.begin(&record, &keys)?;
        Ok(record)
    }

    fn generate(
        &mut self,
        keys: &Keys,
        record: &mut Record,
        epochs: Range<u64>,
        table: &mut Table,
    ) -> Result<()> {
        let purpose = [&record.id[..], &epochs.start.to_le_bytes()];
        let attempt = Attempt::begin(&mut self.session, keys, &purpose, self.rng)?;
        let count = (epochs.end - epochs.start) as usize * sboxes(self.plan.scheme());
        let mut tuples = Tuples::generate(attempt, count)?;
        let mut opened = table::compute(self.plan, keys, record, epochs, &mut tuples)?;
        tuples.open(Kind::Table, &mut opened)?;
        drop(tuples);
        self.agree_on(record, &opened)?;
        table::append(self.plan, keys.backend, record, &opened, table)
    }

    /// Opens the old masks minus the new ones, and adds that to the offsets.
    fn refresh(
        &mut self,
        old: &Old,
        keys: &Keys,
        record: &mut Record,
        epochs: Range<u64>,
        table: &mut Table,
    ) -> Result<()> {
        let (before, after) = (Layout::of(self.plan, &old.record), Layout::of(self.plan, record));
        let mut differences = before.masks_of_all(&old.keys, &old.record, epochs.clone());
        vector::sub(&mut differences, &after.masks_of_all(keys, record, epochs.clone()));
        self.session.open(Kind::Table, keys.quorum.f, &mut differences)?;
        self.remask(record, epochs.clone(), old.rows(before, after, epochs)?, &differences, table)
    }

    /// Adds the differences of the masks to the offsets of old rows, and writes them as new ones.
    fn remask(
        &mut self,
        record: &mut Record,
        epochs: Range<u64>,
        mut rows: Vec<Fp>,
        differences: &[Fp],
        table: &mut Table,
    ) -> Result<()> {
        let after = Layout::of(self.plan, record);
        let differences = differences.chunks(after.masks_len());
        for (row, difference) in rows.chunks_mut(after.row_len()).zip(differences) {
            vector::add(&mut row[after.commitment().end..], difference);
        }
        self.agree_on(record, &rows)?;
        record.next = epochs.end;
        table.write(after.row_at(epochs.start), &rows)
    }

    fn agree_on(&mut self, record: &Record, elements: &[Fp]) -> Result<()> {
        let mut hash = record.id;
        absorb(self.session.backend, &mut hash, elements);
        self.session.agree(Kind::AgreeTable, &hash)
    }

    /// Nobody signs before its table is durable, and nobody erases anything before all have signed.
    fn certify(&mut self, mut record: Record) -> Result<Record> {
        let statement = record.statement();
        self.session.agree(Kind::AgreeRecord, &statement)?;
        self.vault.save(&record)?;
        let all = self.session.announce(Kind::Signature, &self.vault.endorse(&statement)[..])?;
        record.endorsements = all.iter().map(|signature| signature.as_chunks().0[0]).collect();
        if let Some(member) = first_not_endorsing(self.vault, &record) {
            return Err(Error::Malformed(member, Kind::Signature));
        }
        self.vault.commit(&record)?;
        Ok(record)
    }
}

/// The first member whose signature in the record is wrong.
fn first_not_endorsing(vault: &dyn Vault, record: &Record) -> Option<usize> {
    let statement = record.statement();
    let mut signatures = (1..).zip(&record.endorsements);
    signatures.find(|(member, by)| !vault.is_endorsed(*member, &statement, by)).map(|x| x.0)
}
