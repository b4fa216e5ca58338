//! The epoch locks and the key's records, in redb.
//!
//! Losing a lock is as bad as a corrupt member, so a store is never made or mended on the way to
//! signing. A second small file counts the commits. It shows up a database that is sound but not
//! the latest: one that was restored alone, or that redb has rolled back.

use std::fs::File;
use std::io::{ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use mpcith_threshold::Locks;
use mpcith_threshold::record::{Record, seal, unseal};
use redb::backends::InMemoryBackend;
use redb::{
    Database, DatabaseError, ReadableDatabase, ReadableTable, StorageBackend, StorageError,
    TableDefinition, WriteTransaction,
};

use crate::files::{self, failure};
use crate::{Error, Result};

const VERSION: u64 = 1;
/// The version of a store that has set a record aside. A reader of version 1 would overlook that
/// record, and the number `floor`.
const VERSION_WITH_RECORDS_ASIDE: u64 = 2;
const NUMBERS: TableDefinition<&str, u64> = TableDefinition::new("numbers");
const RECORDS: TableDefinition<&str, &[u8]> = TableDefinition::new("records");
const LOCKS: TableDefinition<u32, [u8; 32]> = TableDefinition::new("locks");
const WRITE_FAILED: &str = "an earlier write failed; free some space, and restart the node";
const COUNT: &str = "the count of commits";

/// Which of a member's records. Sealed ones that were set aside have names of their own.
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

/// Whether an error says nothing against the file's contents.
fn is_the_disks(kind: ErrorKind) -> bool {
    use ErrorKind::{
        FileTooLarge, PermissionDenied, QuotaExceeded, ReadOnlyFilesystem, StorageFull,
    };
    matches!(
        kind,
        FileTooLarge | PermissionDenied | QuotaExceeded | ReadOnlyFilesystem | StorageFull
    )
}

impl Store {
    /// An empty store in place of whatever is there.
    pub(crate) fn create(path: &Path) -> Result<Self> {
        files::write(path, &[])?;
        Self::initialise(path, builder().create(path).map_err(failure("create", path))?)
    }

    /// Replaces what an interrupted [`Self::create`] has left. Only for a member with no key.
    pub(crate) fn create_unless_sound(path: &Path) -> Result<()> {
        let is_in_use = || matches!(builder().open(path), Err(DatabaseError::DatabaseAlreadyOpen));
        if is_in_use() || Self::open(path).is_ok() { Ok(()) } else { Self::create(path).map(drop) }
    }

    /// A copy in memory, for reading. It takes no lock, and so is in no node's way.
    pub(crate) fn snapshot(path: &Path) -> Result<Self> {
        let (bytes, copy) =
            (std::fs::read(path).map_err(failure("read", path))?, InMemoryBackend::new());
        let filled = copy.set_len(bytes.len() as u64).and_then(|()| copy.write(0, &bytes));
        filled.map_err(failure("read", path))?;
        let database = builder().create_with_backend(copy).map_err(failure("read", path))?;
        Ok(Self { path: path.into(), database, count: Mutex::new(None) })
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
            DatabaseError::Storage(StorageError::Io(cause)) if is_the_disks(cause.kind()) => {
                failure("open", path)(format!("{cause}; mend that, and run this again"))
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
            VERSION | VERSION_WITH_RECORDS_ASIDE => {}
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
        let mut file = guard.take().ok_or(WRITE_FAILED).map_err(failure("write", &self.path))?;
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

    pub(crate) fn can_write(&self) -> bool {
        self.count.lock().expect("no holder panics").is_some()
    }

    /// Every record, with its name.
    fn records(&self) -> Result<Vec<(String, Record)>> {
        let all = self.read(|view| {
            let mut all = vec![];
            for entry in view.open_table(RECORDS)?.iter()? {
                let (name, bytes) = entry?;
                all.push((name.value().to_owned(), bytes.value().to_vec()));
            }
            Ok(all)
        })?;
        all.into_iter().map(|(name, bytes)| Ok((name, Record::from_bytes(&bytes)?))).collect()
    }

    /// The records that this member may have signed, and has not seen all others sign.
    pub(crate) fn sealed(&self) -> Result<Vec<Record>> {
        let others = self.records()?.into_iter().filter(|(name, _)| name != Slot::Current.key());
        Ok(others.map(|(_, record)| record).filter(Record::is_sealed).collect())
    }

    /// Makes room for another pending record. A sealed one is set aside, and any other dropped.
    pub(crate) fn clear_pending(&self) -> Result<()> {
        let sealed = self.record(Slot::Pending)?.filter(Record::is_sealed);
        self.change(|transaction| {
            let mut records = transaction.open_table(RECORDS)?;
            if let Some(sealed) = sealed {
                records
                    .insert(&*format!("sealed-{}", sealed.generation), &sealed.to_bytes()[..])?;
                transaction.open_table(NUMBERS)?.insert("version", VERSION_WITH_RECORDS_ASIDE)?;
            }
            records.remove(Slot::Pending.key())?;
            Ok(())
        })
    }

    pub(crate) fn set_pending(&self, record: &Record) -> Result<()> {
        self.change(|transaction| {
            transaction.open_table(RECORDS)?.insert(Slot::Pending.key(), &record.to_bytes()[..])?;
            Ok(())
        })
    }

    /// Makes a record current, and drops those before it and the locks below its floor. The
    /// store's own floor never falls, whatever a later record says, since those locks are gone.
    pub(crate) fn commit(&self, record: &Record) -> Result<()> {
        let all = self.records()?;
        let before = self.record(Slot::Current)?.map_or(0, |current| current.floor);
        let floor = self.floor()?.max(before).max(record.floor);
        self.change(|transaction| {
            let mut records = transaction.open_table(RECORDS)?;
            for (name, _) in all.iter().filter(|(_, old)| old.generation <= record.generation) {
                records.remove(&**name)?;
            }
            records.insert(Slot::Current.key(), &record.to_bytes()[..])?;
            transaction.open_table(NUMBERS)?.insert("floor", floor)?;
            Ok(transaction.open_table(LOCKS)?.retain(|epoch, _| u64::from(epoch) >= floor)?)
        })
    }

    fn floor(&self) -> Result<u64> {
        self.read(|view| Ok(view.open_table(NUMBERS)?.get("floor")?.map_or(0, |x| x.value())))
    }

    /// The first epoch that lies above every lock, and not below the floor.
    pub(crate) fn next_epoch(&self, floor: u64) -> Result<u64> {
        let last = self.read(|view| Ok(view.open_table(LOCKS)?.last()?.map(|x| x.0.value())))?;
        Ok(last.map_or(0, |epoch| u64::from(epoch) + 1).max(floor).max(self.floor()?))
    }

    /// The highest epoch from the floor to `last` that has no lock.
    pub(crate) fn highest_free(&self, floor: u64, last: u32) -> Result<Option<u32>> {
        let floor = floor.max(self.floor()?);
        let free = self.read(|view| {
            let mut free = Some(last);
            for lock in view.open_table(LOCKS)?.range(..=last)?.rev() {
                match lock?.0.value() {
                    epoch if Some(epoch) == free => free = epoch.checked_sub(1),
                    _ => break,
                }
            }
            Ok(free)
        })?;
        Ok(free.filter(|&epoch| u64::from(epoch) >= floor))
    }
}

impl Locks for Store {
    fn lock(&self, epoch: u32, message: &[u8; 32]) -> Result<[u8; 32]> {
        if let Some(locked) = self.locked(epoch)? {
            return Ok(locked);
        }
        self.change(|transaction| {
            // A serving node can move to another generation while this request is under way.
            let floor = transaction.open_table(NUMBERS)?.get("floor")?.map_or(0, |x| x.value());
            if u64::from(epoch) < floor {
                return Ok(Err(Error::BelowFloor(epoch)));
            }
            let mut locks = transaction.open_table(LOCKS)?;
            // Another request may have come first after all.
            let locked = locks.get(epoch)?.map_or(*message, |x| x.value());
            locks.insert(epoch, locked)?;
            Ok(Ok(locked))
        })?
    }

    fn locked(&self, epoch: u32) -> Result<Option<[u8; 32]>> {
        // Holding this, no commit is under way, and every finished one is durable.
        let guard = self.count.lock().expect("no holder panics");
        guard.as_ref().ok_or(WRITE_FAILED).map_err(failure("write", &self.path))?;
        self.read(|view| Ok(view.open_table(LOCKS)?.get(epoch)?.map(|x| x.value())))
    }
}

#[cfg(test)]
mod tests;
