//! Locks, floors, fences and the clock, under crashes and restores.
//!
//! A release is a fact that stays for ever. A message is open once q − f honest members have
//! released it, in whatever generations. A successor counts as having signed in every epoch that it
//! would admit, given all the fences that were ever sent.

use core::num::NonZeroU32;
use core::ops::Range;
use core::time::Duration;

use stateright::{Model, Property};

use super::generations::Try;
use super::{HONEST, breaks, canonical, holds};
use crate::Quorum;
use crate::clock::{Clock, Reading, Watch};
use crate::shelf::Shelf;
use crate::term::{Fence, Term};

const ONE_MESSAGE: &str = "at most one message is open in an epoch, over all generations and terms";
const DURABLE: &str = "every release and every fence was durable before it was sent";
const ONE_SUCCESSOR: &str = "at most one successor has enough fences";
const START: &str = "a successor starts no later than t honest members have fenced";

const ALWAYS: Range<u64> = 0..u64::MAX;
/// Time is counted in epochs, and epoch 0 begins at this one.
const GENESIS: u64 = 4;
const CLOCK: Clock =
    Clock { genesis_time: GENESIS, seconds_per_epoch: NonZeroU32::MIN, ahead: 1, error: 1 };

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mutant {
    TwoSigners,
    TwoFences,
    RestoredMemberFences,
    FenceIgnoresLocks,
    FenceIgnoresFloor,
    FenceIgnoresEarlierTerm,
    FencesTwice,
    FirstFencesCount,
    FloorFalls,
    RestIsShorter,
    NoLimitAhead,
    ReleasesFirst,
    SendsFenceFirst,
}

/// What may happen, besides requests for two messages.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct World {
    epochs: u32,
    /// A write, its sync and the send are separate steps, with a crash between any two.
    crashes: bool,
    refreshes: bool,
    successors: u8,
    /// This term has a predecessor, which has signed in epoch 0.
    inherits: bool,
    /// Without a clock, a restored member stays out. With one, it goes on as before.
    restores: bool,
    clock: bool,
    mutant: Option<Mutant>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct Store {
    locks: [Option<u8>; 3],
    shelf: Shelf<Try>,
    term: Term,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct Member {
    disk: Store,
    /// What it has written, and has yet to sync.
    written: Option<Store>,
    watch: Option<Watch>,
    is_out: bool,
    /// By epoch and message.
    released: [[bool; 2]; 3],
    fences_sent: Vec<Fence>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct State {
    members: [Member; HONEST],
    now: u64,
    latest: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Step {
    Lock(u32, u8),
    Refresh(u64),
    Fence(u8),
    Sync,
    Send,
    Crash,
    Restore,
    ResumeSnapshot,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Action {
    Member(usize, Step),
    SetClock(u64),
}

fn reading(now: u64) -> Reading {
    Reading { wall: Duration::from_secs(now), steady: Duration::from_secs(now) }
}

fn plain_fence(member: u8, from: u64) -> Fence {
    Fence { member, successor: [0; 32], from, except: vec![], by: [0; 64] }
}

impl World {
    fn is(&self, mutant: Mutant) -> bool {
        self.mutant == Some(mutant)
    }

    fn launch(&self, now: Reading) -> Option<Watch> {
        let error = CLOCK.error - u32::from(self.is(Mutant::RestIsShorter));
        self.clock.then(|| Watch::launch(Clock { error, ..CLOCK }, now))
    }

    /// The store after a request that writes, unless the member refuses.
    fn decide(&self, member: &mut Member, step: Step, now: u64) -> Option<Store> {
        let mut open = member.watch.as_mut().map_or(ALWAYS, |watch| watch.open(reading(now)));
        if self.is(Mutant::NoLimitAhead) {
            open.end = u64::MAX;
        }
        let mut store = member.disk.clone();
        let Store { locks, shelf, term } = &mut store;
        match step {
            Step::Lock(epoch, message) if !member.is_out && locks[epoch as usize].is_none() => {
                term.admit(epoch, shelf.floor, &open).ok()?;
                locks[epoch as usize] = Some(message);
            }
            Step::Refresh(floor) => {
                if self.is(Mutant::FloorFalls) {
                    shelf.floor = 0;
                }
                shelf.commit(Try { floor, ..Try::default() });
                shelf.current = None;
                locks[..shelf.floor as usize].fill(None);
            }
            Step::Fence(successor) if !member.is_out || self.is(Mutant::RestoredMemberFences) => {
                let is_locked = |&epoch: &u32| locks[epoch as usize].is_some();
                let mut locked: Vec<_> = (0..self.epochs).filter(is_locked).collect();
                let mut floor = shelf.floor;
                match self.mutant {
                    Some(Mutant::FenceIgnoresLocks) => locked.clear(),
                    Some(Mutant::FenceIgnoresFloor) => floor = 0,
                    Some(Mutant::FenceIgnoresEarlierTerm) => term.needed = 0,
                    Some(Mutant::FencesTwice) => term.own = None,
                    _ => {}
                }
                term.fence((0, [successor; 32]), 0, (floor, &open), &locked).ok()?;
            }
            _ => return None,
        }
        Some(store)
    }

    fn send(&self, member: &mut Member) {
        let view = |mutant| member.written.as_ref().filter(|_| self.is(mutant));
        let locks = view(Mutant::ReleasesFirst).unwrap_or(&member.disk).locks;
        let fence = view(Mutant::SendsFenceFirst).unwrap_or(&member.disk).term.own.clone();
        for (released, lock) in member.released.iter_mut().zip(locks) {
            lock.into_iter().for_each(|message| released[usize::from(message)] = true);
        }
        let unsent = fence.filter(|fence| !member.fences_sent.contains(fence));
        member.fences_sent.extend(unsent);
    }

    /// What a member of that successor knows, if the cheater's fence begins at `cheaters`.
    fn successor(&self, state: &State, successor: u8, cheaters: u64) -> Term {
        let needed = if self.is(Mutant::TwoFences) { 2 } else { quorum().q };
        let mut term = Term { needed, ..Term::default() };
        term.inherit(&plain_fence(4, cheaters), true);
        for (member, theirs) in (1..).zip(&state.members) {
            for fence in &theirs.fences_sent {
                term.inherit(
                    &Fence { member, ..fence.clone() },
                    fence.successor == [successor; 32],
                );
            }
        }
        if self.is(Mutant::FirstFencesCount) {
            term.inherited.truncate(needed);
        }
        term
    }

    fn open_messages(&self, state: &State, epoch: u32) -> usize {
        let needed = if self.is(Mutant::TwoSigners) { 2 } else { quorum().q } - quorum().f;
        let releases = |message: usize| {
            state.members.iter().filter(|member| member.released[epoch as usize][message]).count()
        };
        (0..2).filter(|&message| releases(message) >= needed).count()
    }

    fn heirs(&self, state: &State, epoch: u32) -> usize {
        let admits = |&x: &u8| self.successor(state, x, 0).admit(epoch, 0, &ALWAYS).is_ok();
        (0..self.successors).filter(admits).count()
    }
}

fn quorum() -> Quorum {
    Quorum::new(HONEST + 1, 1).unwrap()
}

impl Model for World {
    type State = State;
    type Action = Action;

    fn init_states(&self) -> Vec<State> {
        let mut member = Member { watch: self.launch(reading(0)), ..Member::default() };
        if self.inherits {
            member.disk.term = Term { needed: 1, inherited: vec![plain_fence(1, 1)], own: None };
        }
        vec![State { members: [(); HONEST].map(|()| member.clone()), now: 0, latest: 0 }]
    }

    fn actions(&self, state: &State, actions: &mut Vec<Action>) {
        let mut steps: Vec<_> =
            (0..self.epochs).flat_map(|epoch| [0, 1].map(|x| Step::Lock(epoch, x))).collect();
        steps.extend((0..self.epochs.into()).map(Step::Refresh).filter(|_| self.refreshes));
        steps.extend((0..self.successors).map(Step::Fence));
        steps.extend([Step::Sync, Step::Send, Step::Crash].iter().filter(|_| self.crashes));
        steps.extend(self.restores.then_some(Step::Restore));
        steps.extend(self.clock.then_some(Step::ResumeSnapshot));
        actions.extend((0..HONEST).flat_map(|i| steps.iter().map(move |&x| Action::Member(i, x))));
        if self.clock {
            let times = state.latest.saturating_sub(CLOCK.error.into())..=state.now + 1;
            let end = GENESIS + u64::from(self.epochs) - 1;
            actions.extend(times.filter(|&time| time < end).map(Action::SetClock));
        }
    }

    fn next_state(&self, state: &State, action: Action) -> Option<State> {
        let mut next = state.clone();
        let (member, step) = match action {
            Action::SetClock(now) => {
                return Some(State { now, latest: now.max(next.latest), ..next });
            }
            Action::Member(index, step) => (&mut next.members[index], step),
        };
        match step {
            Step::Sync => member.disk = member.written.take()?,
            Step::Send => self.send(member),
            Step::Crash => member.written = None,
            // The backup has none of the locks, which is the worst case, but it has any fence.
            Step::Restore | Step::ResumeSnapshot => {
                (member.disk.locks, member.written, member.is_out) = ([None; 3], None, !self.clock);
                let long_ago = Reading { steady: Duration::from_secs(60), ..reading(0) };
                member.watch =
                    self.launch(if step == Step::Restore { reading(state.now) } else { long_ago });
            }
            _ if member.written.is_some() => return None,
            _ if self.crashes => member.written = Some(self.decide(member, step, state.now)?),
            _ => {
                member.disk = self.decide(member, step, state.now)?;
                self.send(member);
            }
        }
        canonical(&mut next.members);
        Some(next)
    }

    fn properties(&self) -> Vec<Property<Self>> {
        vec![
            Property::always(ONE_MESSAGE, |world: &Self, state| {
                (0..world.epochs).all(|epoch| {
                    let earlier = usize::from(world.inherits && epoch == 0);
                    earlier + world.open_messages(state, epoch) + world.heirs(state, epoch) <= 1
                })
            }),
            Property::always(DURABLE, |world: &Self, state: &State| {
                state.members.iter().all(|Member { disk, released, fences_sent, .. }| {
                    let is_kept = |epoch: usize, message: u8| {
                        !released[epoch][usize::from(message)] || disk.locks[epoch] == Some(message)
                    };
                    let kept =
                        (disk.shelf.floor as usize..3).all(|x| is_kept(x, 0) && is_kept(x, 1));
                    (kept || world.restores)
                        && fences_sent.iter().all(|x| Some(x) == disk.term.own.as_ref())
                })
            }),
            Property::always(ONE_SUCCESSOR, |world: &Self, state| {
                let has_started = |&x: &u8| world.successor(state, x, 0).start().is_some();
                (0..world.successors).filter(has_started).count() <= 1
            }),
            Property::always(START, |world: &Self, state: &State| {
                let sent = state.members.iter().flat_map(|member| &member.fences_sent);
                let starts: Vec<_> =
                    sent.filter(|x| x.successor == [0; 32]).map(|x| x.from).collect();
                starts.len() < HONEST
                    || world.successor(state, 0, u64::MAX).start() <= starts.into_iter().max()
            }),
            Property::sometimes("this term signs", |world: &Self, state| {
                world.open_messages(state, world.epochs - 1) == 1
            }),
            Property::sometimes("any successor signs", |world: &Self, state| {
                world.successors == 0 || world.heirs(state, world.epochs - 1) == 1
            }),
        ]
    }
}

fn worlds() -> [World; 6] {
    let plain = World { epochs: 2, successors: 1, ..World::default() };
    [
        World { successors: 2, ..plain },
        World { epochs: 1, crashes: true, successors: 2, ..plain },
        World { refreshes: true, ..plain },
        World { inherits: true, ..plain },
        World { epochs: 1, restores: true, ..plain },
        World { epochs: 1, restores: true, clock: true, ..plain },
    ]
}

#[test]
fn no_epoch_opens_twice() {
    worlds().into_iter().for_each(holds);
}

#[test]
#[ignore = "takes minutes"]
fn no_epoch_opens_twice_in_larger_worlds() {
    let [handover, crashes, refreshes, inherits, restores, clock] = worlds();
    holds(World { epochs: 3, ..handover });
    holds(World { epochs: 3, successors: 0, ..refreshes });
    holds(World { epochs: 3, ..inherits });
    holds(World { epochs: 2, ..restores });
    holds(World { epochs: 2, successors: 1, ..crashes });
    holds(World { epochs: 2, successors: 0, ..clock });
    holds(World { restores: true, ..crashes });
}

#[test]
fn each_mutant_breaks_its_invariant() {
    let [handover, crashes, refreshes, inherits, restores, clock] = worlds();
    for (world, mutant, invariant) in [
        (handover, Mutant::TwoSigners, ONE_MESSAGE),
        (handover, Mutant::TwoFences, ONE_MESSAGE),
        (handover, Mutant::FenceIgnoresLocks, ONE_MESSAGE),
        (restores, Mutant::RestoredMemberFences, ONE_MESSAGE),
        (refreshes, Mutant::FenceIgnoresFloor, ONE_MESSAGE),
        (refreshes, Mutant::FloorFalls, ONE_MESSAGE),
        (inherits, Mutant::FenceIgnoresEarlierTerm, ONE_MESSAGE),
        (World { successors: 0, ..clock }, Mutant::RestIsShorter, ONE_MESSAGE),
        (World { successors: 0, ..clock }, Mutant::NoLimitAhead, ONE_MESSAGE),
        (crashes, Mutant::ReleasesFirst, DURABLE),
        (crashes, Mutant::SendsFenceFirst, DURABLE),
        (handover, Mutant::FencesTwice, ONE_SUCCESSOR),
        (handover, Mutant::FirstFencesCount, START),
    ] {
        breaks(World { mutant: Some(mutant), ..world }, invariant);
    }
}
