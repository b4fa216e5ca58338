//! Which epochs a member may lock, when the key passes from one list of members to the next.
//!
//! A *term* is one list of members, with their locks. The next term cannot learn which epochs this
//! one has used, since a lost disk's replies may be known to nobody honest. So each member of this
//! term signs a *fence*: a promise to leave certain epochs alone. The next term takes an epoch only
//! if t = ⌊(n + f) / 2⌋ + 1 fences clear it. The n − t others and f cheaters are fewer than q, so
//! this term never opens that epoch. Any two sets of t share an honest member, who fences only once,
//! so no other term takes it either.

use core::ops::Range;

use mpcith_xmss::prf::digest;

use crate::error::{Error, Result};
use crate::record::{Endorsement, take};

/// The most epochs that a fence leaves out, which is all that a liar's can hold back.
pub const MAX_EXCEPTIONS: usize = 64;

/// A member's promise that it has made no lock from `from` on but in `except`, and will make none.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Fence {
    /// Its number in its own term.
    pub member: u8,
    /// The statement of a record of the next term.
    pub successor: [u8; 32],
    /// The first epoch that it covers.
    pub from: u64,
    /// In decreasing order. Without them, one mistyped epoch would cost all that lie below it.
    pub except: Vec<u32>,
    /// The member's signature on [`Self::statement`].
    pub by: Endorsement,
}

impl Fence {
    fn clears(&self, epoch: u32) -> bool {
        u64::from(epoch) >= self.from && !self.except.contains(&epoch)
    }

    /// What the member signs.
    pub fn statement(&self) -> [u8; 32] {
        digest("fence", &[&Self { by: [0; 64], ..self.clone() }.to_bytes()])
    }

    /// The bytes of frames and stores, which carry the version.
    pub fn to_bytes(&self) -> Vec<u8> {
        let except: Vec<_> = self.except.iter().flat_map(|epoch| epoch.to_le_bytes()).collect();
        let counts = [self.member, self.except.len() as u8];
        [&counts[..], &self.successor, &self.from.to_le_bytes(), &self.by, &except].concat()
    }

    /// Undoes [`Self::to_bytes`], for any number of fences one after another.
    pub fn parse_all(mut bytes: &[u8]) -> Option<Vec<Self>> {
        let (bytes, mut all) = (&mut bytes, vec![]);
        while !bytes.is_empty() {
            let [member, count] = take(bytes)?;
            let (successor, from) = (take(bytes)?, u64::from_le_bytes(take(bytes)?));
            let by = take(bytes)?;
            let except = (0..count).map(|_| take(bytes).map(u32::from_le_bytes));
            let except: Vec<_> = except.collect::<Option<_>>()?;
            if except.len() > MAX_EXCEPTIONS || !except.is_sorted_by(|a, b| a > b) {
                return None;
            }
            all.push(Self { member, successor, from, except, by });
        }
        Some(all)
    }
}

/// What a member durably knows of the terms before and after its own.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Term {
    /// The t of the term before, or 0 in the first.
    pub needed: usize,
    /// That term's fences, at most one of each member.
    pub inherited: Vec<Fence>,
    /// This member's own.
    pub own: Option<Fence>,
}

impl Term {
    /// The first epoch that enough inherited fences cover. Until there are enough, there is none.
    pub fn start(&self) -> Option<u64> {
        let mut starts: Vec<_> = self.inherited.iter().map(|fence| fence.from).collect();
        starts.sort();
        self.needed.checked_sub(1).map_or(Some(0), |last| starts.get(last).copied())
    }

    /// Whether no earlier term can open the epoch.
    pub fn has_inherited(&self, epoch: u32) -> bool {
        self.inherited.iter().filter(|fence| fence.clears(epoch)).count() >= self.needed
    }

    /// Keeps a fence whose signature has been checked, and says whether it is news. `has_sealed`
    /// tells whether this member's store has held that record: fences are for these locks alone.
    pub fn inherit(&mut self, fence: &Fence, has_sealed: bool) -> bool {
        let is_news = has_sealed && self.inherited.iter().all(|x| x.member != fence.member);
        if is_news {
            self.inherited.push(fence.clone());
        }
        is_news
    }

    /// Whether an epoch that has no lock may get one. `open` is what the clock allows.
    pub fn admit(&self, epoch: u32, floor: u64, open: &Range<u64>) -> Result<()> {
        let refusal = match u64::from(epoch) {
            at if at < floor => Error::BelowFloor,
            at if self.own.as_ref().is_some_and(|own| at >= own.from) => Error::HandedOver,
            _ if self.start().is_none() => Error::Unfenced,
            _ if !self.has_inherited(epoch) => Error::NotInherited,
            at if at >= open.end => Error::Ahead,
            at if at < open.start => Error::Resting,
            _ => return Ok(()),
        };
        Err(refusal(epoch))
    }

    /// A range outside which [`Self::admit`] allows nothing.
    pub fn bounds(&self, floor: u64, open: &Range<u64>) -> Range<u64> {
        let first = self.start().unwrap_or(u64::MAX).max(floor).max(open.start);
        first..self.own.as_ref().map_or(open.end, |own| own.from.min(open.end))
    }

    /// Makes this member's one fence, with no signature yet. It begins at `from` or as soon after as
    /// it can. `locks` are the highest, in any order, and more than [`MAX_EXCEPTIONS`] or all.
    ///
    /// A member vouches only for epochs that it knows about: none below its floor, whose locks are
    /// gone, none that it may have forgotten, and none that an earlier term may have opened.
    pub fn fence(
        &mut self,
        (member, successor): (u8, [u8; 32]),
        from: u64,
        (floor, open): (u64, &Range<u64>),
        locks: &[u32],
    ) -> Result<&mut Fence> {
        let refuse = |reason: &str| Err(Error::State(reason.into()));
        if self.own.is_some() {
            return refuse("this member has fenced already, and does so only once");
        }
        if self.start().is_none() {
            return refuse("the members before these have not fenced yet");
        }
        let inherited = self.inherited.iter().flat_map(|x| x.except.iter().copied());
        let mut except: Vec<_> = inherited.filter(|&epoch| !self.has_inherited(epoch)).collect();
        except.extend(locks);
        except.sort_by(|a, b| b.cmp(a));
        except.dedup();
        let past_the_rest = except.get(MAX_EXCEPTIONS).map_or(0, |&epoch| u64::from(epoch) + 1);
        let from = from.max(self.bounds(floor, open).start).max(past_the_rest);
        except.retain(|&epoch| u64::from(epoch) >= from);
        Ok(self.own.insert(Fence { member, successor, from, except, by: [0; 64] }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ALWAYS: Range<u64> = 0..u64::MAX;

    fn fence(member: u8, from: u64, locks: &[u32]) -> Fence {
        Term::default().fence((member, [0; 32]), from, (0, &ALWAYS), locks).unwrap().clone()
    }

    #[test]
    fn an_epoch_takes_the_fences_of_enough_different_members_for_a_record_of_ones_own() {
        let mut term = Term { needed: 3, ..Term::default() };
        assert!(term.inherit(&fence(1, 10, &[]), true) && term.inherit(&fence(2, 10, &[15]), true));
        assert!(!term.inherit(&fence(2, 5, &[]), true) && !term.inherit(&fence(3, 5, &[]), false));
        assert_eq!(term.admit(20, 0, &ALWAYS), Err(Error::Unfenced(20)));
        assert!(term.fence((1, [1; 32]), 0, (0, &ALWAYS), &[]).is_err());
        // A liar's late fence holds nothing up once the third honest one is there.
        term.inherit(&fence(4, 1000, &[]), true);
        assert_eq!(term.start(), Some(1000));
        term.inherit(&fence(3, 12, &[]), true);
        let refused: Vec<_> = (10..20).filter(|&x| term.admit(x, 0, &ALWAYS).is_err()).collect();
        assert_eq!(refused, [10, 11, 15]);

        // What this term did not inherit, it cannot hand on.
        let own = term.fence((1, [1; 32]), 0, (0, &ALWAYS), &[11, 17]).unwrap();
        assert_eq!((own.from, &own.except[..]), (12, &[17, 15][..]));
        assert_eq!(term.admit(12, 0, &ALWAYS), Err(Error::HandedOver(12)));
        assert!(term.fence((1, [2; 32]), 0, (0, &ALWAYS), &[]).is_err());
    }

    #[test]
    fn a_fence_clears_no_lock_however_many_there_are() {
        let locks: Vec<_> = (0..100).chain([u32::MAX]).collect();
        let fence = fence(1, 5, &locks);
        assert_eq!((fence.from, fence.except.len()), (37, MAX_EXCEPTIONS));
        assert!(fence.clears(100) && !locks.iter().any(|&epoch| fence.clears(epoch)));
        assert_eq!(Fence::parse_all(&fence.to_bytes()), Some(vec![fence]));
    }

    #[test]
    fn a_fences_exceptions_are_few_and_strictly_falling() {
        for except in [vec![1, 2], vec![1, 1], (0..=MAX_EXCEPTIONS as u32).rev().collect()] {
            assert_eq!(Fence::parse_all(&Fence { except, ..fence(1, 0, &[]) }.to_bytes()), None);
        }
    }

    #[test]
    fn a_fences_signature_covers_all_its_other_fields() {
        let elsewhere = Fence { successor: [1; 32], ..fence(1, 5, &[]) };
        for other in [fence(2, 5, &[]), fence(1, 6, &[]), fence(1, 5, &[7]), elsewhere] {
            assert_ne!(other.statement(), fence(1, 5, &[]).statement(), "{other:?}");
        }
    }
}
