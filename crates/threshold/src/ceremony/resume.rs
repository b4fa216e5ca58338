//! Agreeing on where a ceremony starts, after any crash or abort.
//!
//! Any member can make a ceremony abort. The rules here keep it from doing more: from giving up
//! epochs, from discarding the others' work, and from leaving them on different generations.

use core::ops::Range;

use mpcith_field::Backend;
use mpcith_xmss::prf::digest;

use super::{Ceremony, Floor, Goal, Vault, first_not_endorsing};
use crate::error::{Error, Result};
use crate::plan::Plan;
use crate::record::{Endorsement, Record, take};
use crate::session::Kind;
use crate::shelf::{Generation, Shelf};
use crate::table;

/// How far another member may push the number of a refresh, so that none can use up the numbers.
const MAX_SKIP: u32 = 256;

/// What all honest members have agreed on.
pub(super) enum Start {
    /// The pending key generation, cut back to what every member has stored.
    Resume(Box<Record>),
    Afresh {
        generation: u32,
        floor: u64,
    },
}

/// What one member says of itself. An absent record has an id of zeros.
struct Progress {
    refresh: bool,
    current: [u8; 32],
    /// The key generation that it would resume, and the first epoch that this lacks. In a
    /// handover, the roles.
    pending: [u8; 32],
    next: u64,
    floor: u64,
    /// The highest generation that it may have signed.
    signed: u32,
}

impl Progress {
    fn to_bytes(&self) -> Vec<u8> {
        let (numbers, signed) =
            ([self.next, self.floor].map(u64::to_le_bytes), self.signed.to_le_bytes());
        let ids = [self.current, self.pending];
        [&[self.refresh.into()][..], ids.as_flattened(), numbers.as_flattened(), &signed].concat()
    }

    fn from_bytes(mut bytes: &[u8]) -> Option<Self> {
        let bytes = &mut bytes;
        let [refresh @ (0 | 1)] = take(bytes)? else { return None };
        let (current, pending) = (take(bytes)?, take(bytes)?);
        let [next, floor] = [take(bytes)?, take(bytes)?].map(u64::from_le_bytes);
        let signed = u32::from_le_bytes(take(bytes)?);
        Some(Self { refresh: refresh == 1, current, pending, next, floor, signed })
    }
}

fn id(record: &Option<Record>) -> [u8; 32] {
    record.as_ref().map_or([0; 32], |record| record.id)
}

fn refuse<T>(reason: impl Into<String>) -> Result<T> {
    Err(Error::State(reason.into()))
}

/// The first member of whom this is true.
fn first(all: &[Progress], is_so: impl Fn(&Progress) -> bool) -> Option<usize> {
    all.iter().position(is_so).map(|index| index + 1)
}

impl Ceremony<'_> {
    pub(super) fn find_start(&mut self, goal: Goal) -> Result<Start> {
        let certificates = self.catch_up()?;
        let shelf = self.vault.shelf()?;
        let current = &shelf.current;
        if goal.refresh_from.is_some() && current.is_none() {
            return refuse("there is no key to refresh");
        }
        if goal.restart && current.is_none() && shelf.sealed().next().is_some() {
            return refuse(
                "this member has signed a finished key, which another may already use; finish \
                 without --restart, or make another key in new directories",
            );
        }
        let pending = shelf.pending.clone().filter(|_| !goal.restart && current.is_none());
        let mine = Progress {
            refresh: goal.refresh_from.is_some(),
            current: id(current),
            pending: id(&pending),
            next: pending.as_ref().map_or(0, |record| record.next),
            floor: goal.refresh_from.map_or(0, Floor::epoch),
            signed: shelf.signed(),
        };
        let all = self.compare(&mine, &certificates)?;
        match (goal.refresh_from, current) {
            (Some(floor), Some(current)) => {
                let floors: Vec<_> = all.iter().map(|theirs| theirs.floor).collect();
                let kept = current.floor..self.plan.window().end;
                Ok(Start::Afresh {
                    floor: agreed_floor(self.plan.quorum.q, &floors, floor, kept)?,
                    generation: next_generation(&shelf, all.iter().map(|theirs| theirs.signed))?,
                })
            }
            _ => self.resumption(&all, pending),
        }
    }

    /// The number of the generation that a handover with these roles makes.
    pub(super) fn find_handover(&mut self, roles: [u8; 32]) -> Result<u32> {
        let (certificates, shelf) = (self.catch_up()?, self.vault.shelf()?);
        let (current, signed) = (id(&shelf.current), shelf.signed());
        let mine = Progress { refresh: false, current, pending: roles, next: 0, floor: 0, signed };
        let all = self.compare(&mine, &certificates)?;
        match first(&all, |theirs| theirs.pending != roles) {
            Some(member) => refuse(format!("member {member} has approved another [handover]")),
            None => next_generation(&shelf, all.iter().map(|theirs| theirs.signed)),
        }
    }

    /// What every member says, if all have heard the same and want the same of the same key.
    fn compare(&mut self, mine: &Progress, certificates: &[u8; 32]) -> Result<Vec<Progress>> {
        let messages = self.session.announce(Kind::Progress, &mine.to_bytes()[..])?;
        let messages: Vec<_> = messages.iter().map(|message| &message[..]).collect();
        let seen = digest("start", &[certificates, &digest("progress", &messages)]);
        self.session.agree(Kind::AgreeProgress, &seen)?;
        let parse = |(message, member)| {
            Progress::from_bytes(message).ok_or(Error::Malformed(member, Kind::Progress))
        };
        let all = messages.into_iter().zip(1..).map(parse).collect::<Result<Vec<_>>>()?;
        if let Some(member) = first(&all, |theirs| theirs.refresh != mine.refresh) {
            return refuse(format!(
                "member {member} is running another ceremony: all must generate, or all refresh"
            ));
        }
        if let Some(member) = first(&all, |theirs| theirs.current != mine.current) {
            return refuse(format!(
                "member {member} does not hold the same generation of the key as this one"
            ));
        }
        Ok(all)
    }

    /// Nobody stores a batch before all have stored the one before, so honest members are at most
    /// one batch apart. Nobody's word costs this member more than that.
    fn resumption(&self, all: &[Progress], pending: Option<Record>) -> Result<Start> {
        let afresh = Start::Afresh { generation: 0, floor: self.plan.window().start };
        let Some(record) = pending else { return Ok(afresh) };
        let least = record.next.saturating_sub(self.plan.batch as u64).max(record.floor);
        match first(all, |theirs| theirs.pending != record.id || theirs.next < least) {
            None => {
                let next = all.iter().map(|theirs| theirs.next).fold(record.next, u64::min);
                Ok(Start::Resume(Box::new(Record { next, ..record })))
            }
            Some(_) if record.next == record.floor => Ok(afresh),
            Some(member) => refuse(format!(
                "member {member} has lost or dropped the key generation that this one has stored \
                 up to epoch {}; to give it up, all members give --restart",
                record.next
            )),
        }
    }

    /// The last round of a ceremony can reach some members and not others. Those who have all the
    /// signatures pass them on, which lets the rest finish too. Returns a hash of the messages.
    fn catch_up(&mut self) -> Result<[u8; 32]> {
        let mut mine = self.vault.shelf()?.current.map_or(vec![], |record| record.endorsements);
        mine.resize(self.plan.quorum.n, [0; 64]);
        let messages = self.session.announce(Kind::Certificate, mine.as_flattened())?;
        let messages: Vec<_> = messages.iter().map(|message| &message[..]).collect();
        for theirs in &messages {
            let certificate = theirs.as_chunks().0;
            if let Some(record) = adopt(self.plan, self.session.backend, self.vault, certificate)? {
                self.vault.commit(&record)?;
            }
        }
        Ok(digest("certificates", &messages))
    }
}

/// The highest of all members' floors, which must lie in `kept`. The epochs below it are lost for
/// good, so it needs this member's consent or, if its operator has named none, `q` members.
pub(crate) fn agreed_floor(q: usize, all: &[u64], mine: Floor, kept: Range<u64>) -> Result<u64> {
    let floor = all.iter().copied().fold(mine.epoch(), u64::max);
    let askers: Vec<_> = (1..).zip(all).filter(|(_, theirs)| **theirs == floor).collect();
    if floor != mine.epoch() && (matches!(mine, Floor::Given(_)) || askers.len() < q) {
        return refuse(format!(
            "member {} wants every epoch below {floor} given up, and this one only those below \
             {}; all members must give the same --from",
            askers[0].0,
            mine.epoch()
        ));
    }
    if floor < kept.start {
        return refuse(format!(
            "earlier epochs are given up; refresh from {} or later",
            kept.start
        ));
    }
    if floor < kept.end { Ok(floor) } else { Err(mpcith_xmss::Error::UsedUp.into()) }
}

/// A number above every generation that may yet get a certificate, so that of two the later one
/// wins everywhere. `all` is what each member has signed. What an honest one has, all have begun.
pub(crate) fn next_generation(
    shelf: &Shelf<impl Generation>,
    all: impl Iterator<Item = u32> + Clone,
) -> Result<u32> {
    let limit = shelf.begun.max(shelf.signed()).saturating_add(MAX_SKIP);
    match all.clone().position(|theirs| theirs >= limit) {
        Some(index) => Err(Error::Malformed(index + 1, Kind::Progress)),
        None => Ok(1 + all.fold(shelf.signed(), u32::max)),
    }
}

/// The sealed generation that these are all members' signatures on, if there is one. It is then
/// ready to be committed: its keys load and its table is whole.
pub fn adopt(
    plan: &Plan,
    backend: Backend,
    vault: &dyn Vault,
    certificate: &[Endorsement],
) -> Result<Option<Record>> {
    if certificate.len() != plan.quorum.n {
        return Ok(None);
    }
    let endorsed = |sealed: &Record| Record { endorsements: certificate.into(), ..sealed.clone() };
    let shelf = vault.shelf()?;
    let mut records = shelf.sealed().map(endorsed);
    let Some(record) = records.find(|record| first_not_endorsing(vault, record).is_none()) else {
        return Ok(None);
    };
    vault.keys(&record)?;
    table::verify(plan, backend, &record, &*vault.table(&record)?, None).map_err(|error| {
        let generation = record.generation;
        Error::State(format!("{error}; copy that of generation {generation} from another member"))
    })?;
    Ok(Some(record))
}
