//! Agreeing on where a ceremony starts, after any crash or abort.

use mpcith_xmss::prf::digest;

use super::{Ceremony, Goal, first_not_endorsing};
use crate::error::{Error, Result};
use crate::record::{Record, take};
use crate::session::Kind;

/// What all honest members have agreed on.
pub(super) struct Start {
    /// The pending record, cut back to what every member has stored.
    pub resume: Option<Record>,
    pub floor: u64,
}

/// What one member says of itself. An absent record has an id of zeros.
struct Progress {
    refresh: bool,
    current: [u8; 32],
    pending: [u8; 32],
    next: u64,
    floor: u64,
}

impl Progress {
    fn to_bytes(&self) -> Vec<u8> {
        let numbers = [self.next, self.floor].map(u64::to_le_bytes);
        [&[self.refresh.into()][..], &self.current, &self.pending, numbers.as_flattened()].concat()
    }

    fn from_bytes(mut bytes: &[u8]) -> Option<Self> {
        let bytes = &mut bytes;
        let [refresh @ (0 | 1)] = take(bytes)? else { return None };
        let (current, pending) = (take(bytes)?, take(bytes)?);
        let [next, floor] = [take(bytes)?, take(bytes)?].map(u64::from_le_bytes);
        Some(Self { refresh: refresh == 1, current, pending, next, floor })
    }
}

impl Ceremony<'_> {
    pub(super) fn find_start(&mut self, goal: Goal) -> Result<Start> {
        let certificates = self.catch_up()?;
        let (current, pending) = (self.vault.current()?, self.vault.pending()?);
        let pending = pending.filter(|_| !goal.restart);
        let id = |record: &Option<Record>| record.as_ref().map_or([0; 32], |record| record.id);
        let floor = match (goal.refresh_from, &current) {
            (None, _) => self.plan.window().start,
            (Some(floor), Some(current)) => floor.max(current.floor),
            (Some(_), None) => {
                return Err(Error::State("there is no key to refresh".into()));
            }
        };
        let (refresh, next) = (goal.refresh_from.is_some(), pending.as_ref().map_or(0, |x| x.next));
        let mine = Progress { refresh, current: id(&current), pending: id(&pending), next, floor };
        let messages = self.session.announce(Kind::Progress, &mine.to_bytes()[..])?;
        let messages: Vec<_> = messages.iter().map(|message| &message[..]).collect();
        let seen = digest("start", &[&certificates, &digest("progress", &messages)]);
        self.session.agree(Kind::AgreeProgress, &seen)?;

        let mut all = vec![];
        for (message, member) in messages.into_iter().zip(1..) {
            let theirs = Progress::from_bytes(message);
            let theirs = theirs.ok_or(Error::Malformed(member, Kind::Progress))?;
            let refuse = |reason| Err(Error::State(format!("member {member} {reason}")));
            if theirs.refresh != refresh {
                return refuse("is running another ceremony: all must generate, or all refresh");
            }
            if theirs.current != mine.current {
                return refuse("does not hold the same generation of the key as this one");
            }
            if theirs.pending != mine.pending && pending.as_ref().is_some_and(Record::is_sealed) {
                return refuse("has lost the generation that this one has already signed");
            }
            all.push(theirs);
        }
        let resume = pending.filter(|_| all.iter().all(|theirs| theirs.pending == mine.pending));
        let resume = resume.map(|record| {
            let stored_by_all = all.iter().map(|theirs| theirs.next).fold(record.next, u64::min);
            Record { next: stored_by_all.max(record.floor), ..record }
        });
        Ok(Start { resume, floor: if refresh { self.highest_floor(&all, floor)? } else { floor } })
    }

    /// The floor must lie above every member's locks. But the epochs below it are lost for good,
    /// so one that no honest member may have asked for needs this member's consent.
    fn highest_floor(&self, all: &[Progress], mine: u64) -> Result<u64> {
        let floor = all.iter().map(|theirs| theirs.floor).fold(mine, u64::max);
        let askers: Vec<_> = (1..).zip(all).filter(|(_, theirs)| theirs.floor == floor).collect();
        if floor != mine && askers.len() <= self.plan.quorum.f {
            return Err(Error::State(format!(
                "member {} wants every epoch below {floor} given up, and too few others say so; \
                 if that is right, refresh from epoch {floor} explicitly",
                askers[0].0
            )));
        }
        if floor >= self.plan.window().end {
            return Err(mpcith_xmss::Error::UsedUp.into());
        }
        Ok(floor)
    }

    /// The last round of a ceremony can reach some members and not others. Those who have all the
    /// signatures pass them on, which lets the rest finish too. Returns a hash of the messages.
    fn catch_up(&mut self) -> Result<[u8; 32]> {
        let mut mine = self.vault.current()?.map_or(vec![], |record| record.endorsements);
        mine.resize(self.plan.quorum.n, [0; 64]);
        let messages = self.session.announce(Kind::Certificate, mine.as_flattened())?;
        let messages: Vec<_> = messages.iter().map(|message| &message[..]).collect();
        if let Some(sealed) = self.vault.pending()?.filter(Record::is_sealed) {
            let with = |theirs: &&[u8]| Record {
                endorsements: theirs.as_chunks().0.into(),
                ..sealed.clone()
            };
            let complete = |record: &Record| first_not_endorsing(self.vault, record).is_none();
            if let Some(record) = messages.iter().map(with).find(complete) {
                self.vault.commit(&record)?;
            }
        }
        Ok(digest("certificates", &messages))
    }
}
