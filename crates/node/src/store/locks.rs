//! The locks, and all that decides whether an epoch may get one: the floor, fences and the clock.

use std::ops::Range;
use std::sync::{LazyLock, MutexGuard};
use std::time::{Instant, SystemTime};

use mpcith_threshold::Locks;
use mpcith_threshold::clock::{Clock, Reading, Watch};
use mpcith_threshold::record::{Endorsement, Record};
use mpcith_threshold::term::{Fence, MAX_EXCEPTIONS, Term};
use mpcith_threshold::wire::Duty;
use redb::{ReadableTable, TableDefinition, TableError};

use super::{LATER_VERSION, LOCKS, NUMBERS, Store, WRITE_FAILED, name_of_sealed};
use crate::files::failure;
use crate::{Error, Result};

/// By the number of the old member that made it. This member's own is at [`OWN`].
const FENCES: TableDefinition<u8, &[u8]> = TableDefinition::new("fences");
const OWN: u8 = 0;

/// The machine's clocks.
pub(crate) fn now() -> Reading {
    static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);
    Reading { steady: ORIGIN.elapsed(), wall: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default() }
}

/// A copy of what the store holds besides its locks, and the clock.
#[derive(Default)]
pub(super) struct Rules {
    term: Term,
    watch: Option<Watch>,
}

impl Rules {
    fn open(&mut self) -> Range<u64> {
        self.watch.as_mut().map_or(0..u64::MAX, |watch| watch.open(now()))
    }
}

impl Store {
    fn rules(&self) -> MutexGuard<'_, Rules> {
        self.rules.lock().expect("no holder panics")
    }

    /// Reads the fences, of which a member needs that many from the term before, and starts the clock.
    pub(crate) fn with_rules(self, needed: usize, clock: Option<Clock>) -> Result<Self> {
        let stored = self.read(|view| match view.open_table(FENCES) {
            Err(TableError::TableDoesNotExist(_)) => Ok(vec![]),
            table => {
                let copy = |(key, bytes): (redb::AccessGuard<u8>, redb::AccessGuard<&[u8]>)| {
                    (key.value(), bytes.value().to_vec())
                };
                Ok(table?.iter()?.map(|entry| entry.map(copy)).collect::<Result<_, _>>()?)
            }
        })?;
        let mut term = Term { needed, ..Term::default() };
        for (key, bytes) in stored {
            let fence = Fence::parse_all(&bytes).and_then(|mut all| all.pop());
            let fence = fence.ok_or(Error::Damaged("a fence in the store"))?;
            if key == OWN { term.own = Some(fence) } else { term.inherited.push(fence) }
        }
        *self.rules() = Rules { term, watch: clock.map(|clock| Watch::launch(clock, now())) };
        Ok(self)
    }

    pub(crate) fn term(&self) -> Term {
        self.rules().term.clone()
    }

    pub(crate) fn duty(&self) -> Duty {
        let mut rules = self.rules();
        match (rules.open().is_empty(), &rules.term) {
            (_, term) if term.start().is_none() => Duty::Waiting,
            (true, _) => Duty::Resting,
            (_, term) if term.own.is_some() => Duty::Fenced,
            _ => Duty::Signing,
        }
    }

    fn put_fence(&self, key: u8, fence: &Fence) -> Result<()> {
        self.change(|transaction| {
            transaction.open_table(FENCES)?.insert(key, &fence.to_bytes()[..])?;
            transaction.open_table(NUMBERS)?.insert("version", LATER_VERSION)?;
            Ok(())
        })
    }

    /// Keeps a fence whose signature has been checked, and says whether it is news.
    pub(crate) fn inherit(&self, fence: &Fence) -> Result<bool> {
        let has_sealed = self.number(&name_of_sealed(&fence.successor))? == 1;
        let (mut rules, key) = (self.rules(), fence.member);
        let mut term = rules.term.clone();
        let is_news = key != OWN && term.inherit(fence, has_sealed);
        if is_news {
            self.put_fence(key, fence)?;
            rules.term = term;
        }
        Ok(is_news)
    }

    /// Makes this member's fence, which is durable when this returns. No lock can be under way.
    pub(crate) fn fence(
        &mut self,
        me: usize,
        (successor, end): (&Record, u64),
        sign: impl FnOnce(&[u8; 32]) -> Endorsement,
    ) -> Result<Fence> {
        let highest: Vec<_> = self.read(|view| {
            let locks = view.open_table(LOCKS)?;
            let epochs = locks.iter()?.rev().map(|lock| lock.map(|(epoch, _)| epoch.value()));
            Ok(epochs.take(MAX_EXCEPTIONS + 1).collect::<Result<_, _>>()?)
        })?;
        let (floor, mut rules) = (self.shelf()?.floor, self.rules());
        let (open, mut term) = (rules.open(), rules.term.clone());
        let name = (me as u8, successor.statement());
        let fence = term.fence(name, successor.floor, (floor, &open), &highest)?;
        if fence.from >= end {
            return Err(mpcith_xmss::Error::UsedUp.into());
        }
        fence.by = sign(&fence.statement());
        let fence = fence.clone();
        self.put_fence(OWN, &fence)?;
        rules.term = term;
        Ok(fence)
    }

    /// The first epoch that lies above every lock, and not below the floor.
    pub(crate) fn next_epoch(&self, floor: u64) -> Result<u64> {
        let last = self.read(|view| Ok(view.open_table(LOCKS)?.last()?.map(|x| x.0.value())))?;
        let floor = floor.max(self.number("floor")?);
        Ok(last.map_or(0, |epoch| u64::from(epoch) + 1).max(floor))
    }

    /// The highest epoch from the floor to `last` that has no lock, and could get one now.
    pub(crate) fn highest_free(&self, floor: u64, last: u32) -> Result<Option<u32>> {
        let (floor, term) = (floor.max(self.number("floor")?), self.term());
        let bounds = term.bounds(floor, &self.rules().open());
        self.read(|view| {
            let locks = view.open_table(LOCKS)?;
            for epoch in (bounds.start..bounds.end.min(u64::from(last) + 1)).rev() {
                if term.has_inherited(epoch as u32) && locks.get(epoch as u32)?.is_none() {
                    return Ok(Some(epoch as u32));
                }
            }
            Ok(None)
        })
    }
}

impl Locks for Store {
    fn lock(&self, epoch: u32, message: &[u8; 32]) -> Result<[u8; 32]> {
        // This is held to the end, so that nothing comes between the decision and the lock.
        let mut rules = self.rules();
        if let Some(locked) = self.locked(epoch)? {
            return Ok(locked);
        }
        let open = rules.open();
        rules.term.admit(epoch, self.number("floor")?, &open)?;
        self.change(|transaction| {
            Ok(transaction.open_table(LOCKS)?.insert(epoch, message).map(drop)?)
        })?;
        Ok(*message)
    }

    fn locked(&self, epoch: u32) -> Result<Option<[u8; 32]>> {
        // Holding this, no commit is under way, and every finished one is durable.
        let guard = self.count.lock().expect("no holder panics");
        guard.as_ref().ok_or(WRITE_FAILED).map_err(failure("write", &self.path))?;
        self.read(|view| Ok(view.open_table(LOCKS)?.get(epoch)?.map(|x| x.value())))
    }
}

/// The locks as another member sees them. Its requests make none.
pub(crate) struct ReadOnly<'a>(pub &'a Store);

impl Locks for ReadOnly<'_> {
    fn lock(&self, epoch: u32, _: &[u8; 32]) -> Result<[u8; 32]> {
        self.0.locked(epoch)?.ok_or(Error::NotLocked(epoch))
    }

    fn locked(&self, epoch: u32) -> Result<Option<[u8; 32]>> {
        self.0.locked(epoch)
    }
}
