//! A member's generations: their records in the store, and their files.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use mpcith_field::Backend;
use mpcith_files::{Access, Existing, Target};
use mpcith_threshold::ceremony::Vault;
use mpcith_threshold::prss::Keys;
use mpcith_threshold::record::{Endorsement, Record};
use mpcith_threshold::shelf::Shelf;
use mpcith_threshold::signer::Signer;
use mpcith_threshold::table::Table;
use mpcith_threshold::wire::Status;

use super::{Home, PUBLIC_KEY};
use crate::checked_table::CheckedTable;
use crate::config::Settings;
use crate::files::{self, TableFile, failure};
use crate::store::Store;
use crate::{Cluster, Error, Result};

/// A member, with its store open.
pub struct Node {
    pub(crate) home: Home,
    /// The approved definition.
    pub cluster: Cluster,
    pub(crate) settings: Settings,
    /// This member's number.
    pub(crate) me: usize,
    pub(crate) backend: Backend,
    pub(crate) store: Store,
    pub(crate) table_intact: Arc<AtomicBool>,
}

impl Node {
    /// The current record, if there is one, or else what to do.
    pub fn record(&self) -> Result<Record> {
        let reason = match self.pending()? {
            _ if self.cluster.predecessor.is_some() => {
                "there is no key yet; run `threshold handover`".into()
            }
            Some(pending) => format!(
                "key generation has stopped before epoch {}; run `threshold dkg` to resume",
                pending.next
            ),
            None => "there is no key yet; run `threshold dkg` or `threshold import`".into(),
        };
        self.current()?.ok_or(Error::State(reason))
    }

    pub(crate) fn current(&self) -> Result<Option<Record>> {
        Ok(self.shelf()?.current)
    }

    pub(crate) fn pending(&self) -> Result<Option<Record>> {
        Ok(self.shelf()?.pending)
    }

    /// Whether key generation has stored work that it can go on from.
    pub fn can_resume(&self) -> bool {
        self.pending().is_ok_and(|pending| pending.is_some_and(|record| record.generation == 0))
    }

    /// The current generation. Its table is read whole only if it has changed since it last was.
    pub(crate) fn signer(&self) -> Result<Signer> {
        let record = self.record()?;
        let (keys, table) = (self.keys(&record)?, CheckedTable::open(self, &record)?);
        Ok(Signer::of_checked_table(&self.cluster.plan, record, keys, Box::new(table)))
    }

    /// [`Vault::commit`], for a node that goes on serving meanwhile.
    pub(crate) fn make_current(&self, record: &Record) -> Result<()> {
        self.store.update(|shelf| shelf.commit(record.clone()))?;
        self.tidy(record)
    }

    /// Reads a file that must hold this member's keys of that generation.
    pub(crate) fn keys_in(&self, path: &Path, record: &Record) -> Result<Keys> {
        let keys = files::load(path, |bytes| Keys::from_bytes(bytes, &record.id, self.backend))?;
        if keys.member() != self.me {
            return Err(failure("use", path)("it is another member's"));
        }
        Ok(keys)
    }

    /// What this member says of its key.
    pub fn status(&self, record: &Record) -> Result<Status> {
        let public_key = record.public_key(&self.cluster.plan, self.backend).to_bytes();
        let next = self.store.next_epoch(record.floor)?;
        Ok(Status { generation: record.generation, dealt: record.dealt, next, public_key })
    }

    /// What follows a commit, and is done again after a crash.
    pub(super) fn tidy(&self, current: &Record) -> Result<()> {
        for old in self.home.generations()?.filter(|&generation| generation < current.generation) {
            self.home.erase_generation(old)?;
        }
        self.home.erase_stray_shares()?;
        let (path, key) = (self.home.directory.join(PUBLIC_KEY), self.status(current)?.public_key);
        if std::fs::read(&path).is_ok_and(|old| old == key) {
            Ok(())
        } else {
            files::put(Target::derived(&path), &key, Access::Private, Existing::Replace)
        }
    }
}

impl Vault for Node {
    fn shelf(&self) -> Result<Shelf> {
        let mut shelf = self.store.shelf()?;
        // An import that has failed leaves the dealer's keys. Key generation that resumed from them
        // would make the dealer's key again.
        shelf.pending.take_if(|record| record.dealt && record.generation == 0);
        Ok(shelf)
    }

    fn keys(&self, record: &Record) -> Result<Keys> {
        self.keys_in(&self.home.share(record.generation), record)
    }

    fn table(&self, record: &Record) -> Result<Box<Table>> {
        Ok(Box::new(TableFile::open(&self.home.table(record.generation), true)?))
    }

    fn begin(&mut self, record: &Record, keys: &Keys) -> Result<()> {
        self.store.update(Shelf::clear_pending)?;
        let shelf = self.shelf()?;
        let kept: Vec<_> = shelf.sealed().chain(&shelf.current).map(|x| x.generation).collect();
        for dropped in self.home.generations()?.filter(|generation| !kept.contains(generation)) {
            // What lies behind a link of this name may be a share that is in use elsewhere.
            if !self.home.share(dropped).is_symlink() {
                self.home.erase_generation(dropped)?;
            }
        }
        let share = self.home.share(record.generation);
        files::write(&share, &keys.to_bytes(&record.id))?;
        TableFile::create(&self.home.table(record.generation))?;
        self.store.update(|shelf| shelf.set_pending(record.clone()))
    }

    fn save(&mut self, record: &Record) -> Result<()> {
        files::sync(&self.home.table(record.generation))?;
        self.store.update(|shelf| shelf.set_pending(record.clone()))
    }

    fn commit(&mut self, record: &Record) -> Result<()> {
        self.make_current(record)
    }

    fn endorse(&self, statement: &[u8; 32]) -> Endorsement {
        self.home.identity.endorse(statement)
    }

    fn is_endorsed(&self, member: usize, statement: &[u8; 32], by: &Endorsement) -> bool {
        self.cluster.members[member - 1].key.has_endorsed(statement, by)
    }
}
