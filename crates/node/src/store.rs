//! The epoch locks and the key's records, in redb.
//!
//! Losing a lock is as bad as a corrupt member, so a store is never made or mended on the way to
//! signing. A second small file counts the commits. It shows up a database that is sound but not
//! the latest: one that was restored alone, or that redb has rolled back.

use std::fs::File;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use mpcith_threshold::Locks;
use mpcith_threshold::record::{Record, seal, unseal};
use redb::{
    Database, DatabaseError, ReadableDatabase, ReadableTable, TableDefinition, WriteTransaction,
};

use crate::files::{self, failure};
use crate::{Error, Result};

const VERSION: u64 = 1;
const NUMBERS: TableDefinition<&str, u64> = TableDefinition::new("numbers");
const RECORDS: TableDefinition<&str, &[u8]> = TableDefinition::new("records");
const LOCKS: TableDefinition<u32, [u8; 32]> = TableDefinition::new("locks");
const COUNT: &str = "the count of commits";

/// Which of a member's two records.
#[derive(Clone, Copy)]
pub(crate) enum Slot {
    Current,
    Pending,
}

impl Slot {
    fn key(self) -> &'static str {
        match self {
            Self::Current => "current",
            Self::Pending => "pending",
        }
    }
}

pub(crate) struct Store {
    path: PathBuf,
    database: Database,
    /// The file of the count. `None` once a write has failed: what is durable is then unknown.
    count: Mutex<Option<File>>,
}

fn builder() -> redb::Builder {
    let mut builder = Database::builder();
    builder.set_cache_size(4 << 20).set_check_integrity_on_open(true);
    builder
}

impl Store {
    /// An empty store in place of whatever is there.
    pub(crate) fn create(path: &Path) -> Result<Self> {
        files::write(path, &[])?;
        Self::initialise(path, builder().create(path).map_err(failure("create", path))?)
    }

    fn initialise(path: &Path, database: Database) -> Result<Self> {
        files::write(&path.with_extension("count"), &seal(COUNT, &[&0_u64.to_le_bytes()]))?;
        let store = Self::assemble(path, database)?;
        store.change(|transaction| {
            transaction.open_table(NUMBERS)?.insert("version", VERSION)?;
            transaction.open_table(RECORDS)?;
            transaction.open_table(LOCKS)?;
            Ok(())
        })?;
        Ok(store)
    }

    fn assemble(path: &Path, database: Database) -> Result<Self> {
        let count = path.with_extension("count");
        let file = File::options().write(true).open(&count).map_err(failure("open", &count))?;
        Ok(Self { path: path.into(), database, count: Mutex::new(Some(file)) })
    }

    /// Takes an exclusive lock on the file, and checks all of it.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let refuse = |cause: &dyn std::fmt::Display| {
            Error::Io(format!(
                "the store {} is missing or damaged ({cause}); without it this node could sign \
                 twice in one epoch, so it will not run",
                path.display()
            ))
        };
        let database = builder().open(path).map_err(|error| match error {
            DatabaseError::DatabaseAlreadyOpen => {
                failure("open", path)("another process is using this node; stop that one first")
            }
            error => refuse(&error),
        })?;
        let parse =
            |bytes: &[u8]| unseal(COUNT, bytes)?.try_into().map_err(|_| Error::Damaged(COUNT));
        let counted = files::load(&path.with_extension("count"), parse).map_err(|e| refuse(&e))?;
        let store = Self::assemble(path, database)?;
        let number = |name| {
            store.read(|view| Ok(view.open_table(NUMBERS)?.get(name)?.map_or(0, |x| x.value())))
        };
        match number("version").map_err(|error| refuse(&error))? {
            VERSION => {}
            version => return Err(Error::UnknownVersion("the store", version as u8)),
        }
        if number("commits")? < u64::from_le_bytes(counted) {
            return Err(refuse(&"it has lost its latest changes"));
        }
        // A process that was killed may have left a commit that is visible but not yet durable.
        files::sync(path)?;
        Ok(store)
    }

    fn read<T>(
        &self,
        read: impl FnOnce(&redb::ReadTransaction) -> Result<T, redb::Error>,
    ) -> Result<T> {
        let view = self.database.begin_read().map_err(redb::Error::from);
        view.and_then(|view| read(&view)).map_err(failure("read", &self.path))
    }

    /// One transaction, which is durable when this returns.
    fn change<T>(
        &self,
        change: impl FnOnce(&WriteTransaction) -> Result<T, redb::Error>,
    ) -> Result<T> {
        let mut guard = self.count.lock().expect("no holder panics");
        let mut file =
            guard.take().ok_or("an earlier write failed").map_err(failure("write", &self.path))?;
        let attempt = || {
            let mut transaction = self.database.begin_write()?;
            transaction.set_two_phase_commit(true);
            let output = change(&transaction)?;
            let mut numbers = transaction.open_table(NUMBERS)?;
            let commits = 1 + numbers.get("commits")?.map_or(0, |x| x.value());
            numbers.insert("commits", commits)?;
            drop(numbers);
            transaction.commit()?;
            // The count is a lower bound, so it needs no sync of its own.
            file.rewind()?;
            file.write_all(&seal(COUNT, &[&commits.to_le_bytes()]))?;
            Ok::<_, redb::Error>(output)
        };
        let output = attempt().map_err(failure("write", &self.path))?;
        *guard = Some(file);
        Ok(output)
    }

    pub(crate) fn record(&self, slot: Slot) -> Result<Option<Record>> {
        let bytes = self.read(|view| {
            Ok(view.open_table(RECORDS)?.get(slot.key())?.map(|x| x.value().to_vec()))
        })?;
        bytes.map(|bytes| Record::from_bytes(&bytes)).transpose()
    }

    pub(crate) fn set_pending(&self, record: Option<&Record>) -> Result<()> {
        self.change(|transaction| {
            let mut records = transaction.open_table(RECORDS)?;
            match record {
                Some(record) => records.insert(Slot::Pending.key(), &record.to_bytes()[..])?,
                None => records.remove(Slot::Pending.key())?,
            };
            Ok(())
        })
    }

    /// Makes a record current, and drops the locks that its floor makes needless.
    pub(crate) fn commit(&self, record: &Record) -> Result<()> {
        self.change(|transaction| {
            let mut records = transaction.open_table(RECORDS)?;
            records.insert(Slot::Current.key(), &record.to_bytes()[..])?;
            records.remove(Slot::Pending.key())?;
            Ok(transaction
                .open_table(LOCKS)?
                .retain(|epoch, _| u64::from(epoch) >= record.floor)?)
        })
    }

    /// The first epoch that lies above every lock, and not below the floor.
    pub(crate) fn next_epoch(&self, floor: u64) -> Result<u64> {
        let last = self.read(|view| Ok(view.open_table(LOCKS)?.last()?.map(|x| x.0.value())))?;
        Ok(last.map_or(0, |epoch| u64::from(epoch) + 1).max(floor))
    }
}

impl Locks for Store {
    fn lock(&self, epoch: u32, message: &[u8; 32]) -> Result<[u8; 32]> {
        if let Some(locked) = self.locked(epoch)? {
            return Ok(locked);
        }
        self.change(|transaction| {
            let mut locks = transaction.open_table(LOCKS)?;
            // Another request may have come first after all.
            let locked = locks.get(epoch)?.map_or(*message, |x| x.value());
            locks.insert(epoch, locked)?;
            Ok(locked)
        })
    }

    fn locked(&self, epoch: u32) -> Result<Option<[u8; 32]>> {
        // Holding this, no commit is under way, and every finished one is durable.
        let guard = self.count.lock().expect("no holder panics");
        guard.as_ref().ok_or("an earlier write failed").map_err(failure("write", &self.path))?;
        self.read(|view| Ok(view.open_table(LOCKS)?.get(epoch)?.map(|x| x.value())))
    }
}

#[cfg(test)]
mod tests;
