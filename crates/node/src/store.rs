//! The epoch locks and the key's records, in redb.
//!
//! Losing a lock is as bad as a corrupt member, so a store is never made or mended on the way to
//! signing. A second small file counts the commits. It shows up a database that is sound but not
//! the latest: one that was restored alone, or that redb has rolled back.

mod locks;

use std::fs::File;
use std::io::{ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use mpcith_threshold::record::{Record, seal, unseal};
use mpcith_threshold::shelf::Shelf;
use redb::backends::InMemoryBackend;
use redb::{
    Database, DatabaseError, ReadableDatabase, ReadableTable, StorageBackend, StorageError,
    TableDefinition, WriteTransaction,
};

pub(crate) use self::locks::{ReadOnly, now};
use crate::files::{self, failure};
use crate::{Error, Result};

const VERSION: u64 = 1;
/// The version of a store that has a fence, or a record set aside. A reader of version 1 would
/// overlook those, and the number `floor`.
const LATER_VERSION: u64 = 2;
const NUMBERS: TableDefinition<&str, u64> = TableDefinition::new("numbers");
const RECORDS: TableDefinition<&str, &[u8]> = TableDefinition::new("records");
const LOCKS: TableDefinition<u32, [u8; 32]> = TableDefinition::new("locks");
const WRITE_FAILED: &str = "an earlier write failed; free some space, and restart the node";
const COUNT: &str = "the count of commits";

pub(crate) struct Store {
    path: PathBuf,
    database: Database,
    /// The file of the count. `None` once a write has failed: what is durable is then unknown.
    count: Mutex<Option<File>>,
    /// Whoever changes the locks or the floor holds this, and takes it before `count`.
    rules: Mutex<locks::Rules>,
}

/// The number of this name is 1 if the store has ever held a sealed record with that statement.
fn name_of_sealed(statement: &[u8; 32]) -> String {
    format!("sealed-{}", hex::encode(statement))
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
        // The file was locked as it was written, and a child process may not have let go of that yet.
        let waited = File::open(path).and_then(|file| file.lock().and_then(|()| file.unlock()));
        waited.map_err(failure("create", path))?;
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
        Ok(Self { path: path.into(), database, count: Mutex::new(None), rules: Mutex::default() })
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
        Ok(Self {
            path: path.into(),
            database,
            count: Mutex::new(Some(file)),
            rules: Mutex::default(),
        })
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
        match store.number("version").map_err(|error| refuse(&error))? {
            VERSION | LATER_VERSION => {}
            version => return Err(Error::UnknownVersion("the store", version as u8)),
        }
        if store.number("commits")? < u64::from_le_bytes(counted) {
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

    /// One that was never set is 0.
    fn number(&self, name: &str) -> Result<u64> {
        self.read(|view| Ok(view.open_table(NUMBERS)?.get(name)?.map_or(0, |x| x.value())))
    }

    pub(crate) fn can_write(&self) -> bool {
        self.count.lock().expect("no holder panics").is_some()
    }

    pub(crate) fn shelf(&self) -> Result<Shelf> {
        let all = self.read(|view| {
            let mut all = vec![];
            for entry in view.open_table(RECORDS)?.iter()? {
                let (name, bytes) = entry?;
                all.push((name.value().to_owned(), bytes.value().to_vec()));
            }
            Ok(all)
        })?;
        let (floor, begun) = (self.number("floor")?, self.number("begun")? as u32);
        let mut shelf = Shelf { floor, begun, ..Shelf::default() };
        for (name, bytes) in all {
            let record = Record::from_bytes(&bytes)?;
            match &*name {
                // Release 0.1.0 kept no floor but the record's.
                "current" => (shelf.floor, shelf.current) = (floor.max(record.floor), Some(record)),
                "pending" => shelf.set_pending(record),
                _ => shelf.aside.push(record),
            }
        }
        Ok(shelf)
    }

    /// Stores the shelf as `update` leaves it, and drops the locks below its floor.
    pub(crate) fn update(&self, update: impl FnOnce(&mut Shelf)) -> Result<()> {
        let _rules = self.rules.lock().expect("no holder panics");
        let mut shelf = self.shelf()?;
        update(&mut shelf);
        let named = [("current", &shelf.current), ("pending", &shelf.pending)];
        let named = named.into_iter().filter_map(|(name, x)| Some((name.to_owned(), x.as_ref()?)));
        let aside = shelf.aside.iter().map(|x| (format!("sealed-{}", x.generation), x));
        self.change(|transaction| {
            let mut records = transaction.open_table(RECORDS)?;
            let mut numbers = transaction.open_table(NUMBERS)?;
            records.retain(|_, _| false)?;
            for (name, record) in named.chain(aside) {
                records.insert(&*name, &record.to_bytes()[..])?;
                if record.is_sealed() {
                    numbers.insert(&*name_of_sealed(&record.statement()), 1)?;
                }
            }
            if !shelf.aside.is_empty() {
                numbers.insert("version", LATER_VERSION)?;
            }
            numbers.insert("begun", u64::from(shelf.begun))?;
            numbers.insert("floor", shelf.floor)?;
            let floor = u32::try_from(shelf.floor).expect("a floor lies in the window");
            Ok(transaction.open_table(LOCKS)?.retain_in(..floor, |_, _| false)?)
        })
    }
}

#[cfg(test)]
mod tests;
