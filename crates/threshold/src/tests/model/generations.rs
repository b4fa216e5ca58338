//! Refreshes that stop anywhere, and certificates that the cheater shows to whom and when it likes.

use stateright::{Model, Property};

use super::{HONEST, breaks, canonical, holds};
use crate::Quorum;
use crate::ceremony::Floor;
use crate::ceremony::resume::{agreed_floor, next_generation};
use crate::shelf::{Generation, Shelf};

const KEPT: &str = "if a generation has a certificate, every honest member has it or a later one";
const FLOOR: &str = "a floor exceeds no --from, and no one member's locks set it";
const RECOVERS: &str = "if the cheater falls silent, the honest come to one generation";

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mutant {
    RestartErasesSealed,
    NumbersRepeat,
    TwoAskersSuffice,
    FromIsOutvoted,
    CertificatesOnlyInCeremonies,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct World {
    tries: u8,
    mutant: Option<Mutant>,
}

/// A record. Each try has keys of its own, which `id` stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Try {
    pub id: u8,
    pub number: u32,
    pub floor: u64,
    pub is_sealed: bool,
}

impl Generation for Try {
    fn number(&self) -> u32 {
        self.number
    }

    fn floor(&self) -> u64 {
        self.floor
    }

    fn is_sealed(&self) -> bool {
        self.is_sealed
    }
}

/// The last write of a member in the latest try.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd)]
enum Stage {
    Agreed,
    Cleared,
    Begun,
    Sealed,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Member {
    shelf: Shelf<Try>,
    stage: Stage,
    has_left: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct State {
    members: [Member; HONEST],
    latest: Try,
    /// Those that all honest members have signed.
    certified: Vec<Try>,
    floor_was_wrong: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Action {
    /// All stop wherever they are, and start again. The cheater claims a floor and a generation.
    Restart([Floor; HONEST], u64, u32),
    Write(usize),
    Show(usize, Try),
}

/// A member is shown a certificate.
fn adopt(shelf: &mut Shelf<Try>, certified: Try) {
    if shelf.sealed().any(|sealed| *sealed == certified) {
        shelf.commit(certified);
    }
}

impl World {
    fn is(&self, mutant: Mutant) -> bool {
        self.mutant == Some(mutant)
    }

    /// Nobody writes unless all have agreed, since the keys need every member.
    fn restart(&self, state: &mut State, asked: [Floor; HONEST], claim: (u64, u32)) -> Option<()> {
        let quorum = Quorum::new(HONEST + 1, 1).unwrap();
        let askers = if self.is(Mutant::TwoAskersSuffice) { quorum.f + 1 } else { quorum.q };
        let floors: Vec<_> = asked.iter().map(|floor| floor.epoch()).chain([claim.0]).collect();
        let signed = state.members.iter().map(|member| member.shelf.signed()).chain([claim.1]);
        let current = state.members[0].shelf.current?;
        let decide = |(Member { shelf, .. }, mut mine): (&Member, Floor)| {
            if self.is(Mutant::FromIsOutvoted) {
                mine = Floor::AboveLocks(mine.epoch());
            }
            shelf.current.filter(|&mine| mine == current)?;
            let floor = agreed_floor(askers, &floors, mine, current.floor..2).ok()?;
            let number = next_generation(shelf, signed.clone()).ok()?;
            Some((floor, if self.is(Mutant::NumbersRepeat) { current.number + 1 } else { number }))
        };
        let decisions: Vec<_> =
            state.members.iter().zip(asked).map(decide).collect::<Option<_>>()?;
        let (floor, number) = decisions[0];
        assert!(decisions.iter().all(|decision| *decision == decisions[0]));

        let named_it = asked.iter().filter(|mine| mine.epoch() == floor).count();
        let is_outvoted = |mine: &Floor| matches!(*mine, Floor::Given(from) if from < floor);
        state.floor_was_wrong |= named_it < quorum.q - quorum.f || asked.iter().any(is_outvoted);
        state.latest = Try { id: state.latest.id + 1, number, floor, is_sealed: false };
        state.members.iter_mut().for_each(|x| (x.stage, x.has_left) = (Stage::Agreed, false));
        Some(())
    }

    fn write(&self, state: &mut State, index: usize) -> Option<()> {
        let all_have_begun = state.members.iter().all(|member| member.stage >= Stage::Begun);
        let (member, sealed) = (&mut state.members[index], Try { is_sealed: true, ..state.latest });
        member.stage = match member.stage {
            _ if member.has_left => return None,
            Stage::Agreed => {
                member.shelf.pending.take_if(|_| self.is(Mutant::RestartErasesSealed));
                member.shelf.clear_pending();
                Stage::Cleared
            }
            Stage::Cleared => {
                member.shelf.set_pending(state.latest);
                Stage::Begun
            }
            Stage::Begun if all_have_begun => {
                member.shelf.set_pending(sealed);
                Stage::Sealed
            }
            _ => return None,
        };
        if state.members.iter().all(|member| member.stage == Stage::Sealed) {
            state.certified.push(sealed);
        }
        Some(())
    }
}

impl Model for World {
    type State = State;
    type Action = Action;

    fn init_states(&self) -> Vec<State> {
        let latest = Try { is_sealed: true, ..Try::default() };
        let shelf = Shelf { current: Some(latest), ..Shelf::default() };
        let member = |()| Member { shelf: shelf.clone(), stage: Stage::Sealed, has_left: true };
        let members = [(); HONEST].map(member);
        vec![State { members, latest, certified: vec![], floor_was_wrong: false }]
    }

    fn actions(&self, state: &State, actions: &mut Vec<Action>) {
        for index in 0..HONEST {
            actions.push(Action::Write(index));
            actions.extend(state.certified.iter().map(|&x| Action::Show(index, x)));
        }
        if state.latest.id < self.tries {
            let choices =
                [Floor::Given(0), Floor::Given(1), Floor::AboveLocks(0), Floor::AboveLocks(1)];
            for choice in 0..choices.len().pow(HONEST as u32) {
                let asked = [0, 2, 4].map(|shift| choices[choice >> shift & 3]);
                let claims = [0, 1].map(|floor| [0, 2].map(|x| Action::Restart(asked, floor, x)));
                actions.extend(claims.as_flattened());
            }
        }
    }

    fn next_state(&self, state: &State, action: Action) -> Option<State> {
        let mut next = state.clone();
        match action {
            Action::Restart(asked, floor, signed) => {
                self.restart(&mut next, asked, (floor, signed))?
            }
            Action::Write(index) => self.write(&mut next, index)?,
            Action::Show(index, certified) => {
                next.members[index].has_left = true;
                adopt(&mut next.members[index].shelf, certified);
            }
        }
        canonical(&mut next.members);
        Some(next)
    }

    fn properties(&self) -> Vec<Property<Self>> {
        vec![
            Property::always(KEPT, |_, state: &State| {
                state.members.iter().all(|Member { shelf, .. }| {
                    let has_passed = |x: &Try| shelf.current.is_some_and(|mine| mine.id >= x.id);
                    state.certified.iter().all(|x| has_passed(x) || shelf.sealed().any(|y| x == y))
                })
            }),
            Property::always(FLOOR, |_, state: &State| !state.floor_was_wrong),
            Property::always(RECOVERS, |world: &Self, state: &State| {
                let shown = state.members.iter().filter_map(|member| member.shelf.current);
                let shown = shown.filter(|_| !world.is(Mutant::CertificatesOnlyInCeremonies));
                let ends = state.members.clone().map(|Member { mut shelf, .. }| {
                    shown.clone().for_each(|certified| adopt(&mut shelf, certified));
                    shelf.current
                });
                ends.iter().all(|end| *end == ends[0])
            }),
            Property::sometimes("a certificate comes late, and still wins", |_, state: &State| {
                let shelf = &state.members[0].shelf;
                shelf.current.is_some_and(|x| x.id == 1) && shelf.sealed().any(|x| x.id == 2)
            }),
        ]
    }
}

#[test]
fn no_cheater_splits_the_honest_or_sets_their_floor() {
    holds(World { tries: 2, mutant: None });
}

#[test]
#[ignore = "takes minutes"]
fn no_cheater_splits_the_honest_in_three_tries() {
    holds(World { tries: 3, mutant: None });
}

#[test]
fn each_mutant_breaks_its_invariant() {
    for (mutant, invariant) in [
        (Mutant::RestartErasesSealed, KEPT),
        (Mutant::NumbersRepeat, RECOVERS),
        (Mutant::CertificatesOnlyInCeremonies, RECOVERS),
        (Mutant::TwoAskersSuffice, FLOOR),
        (Mutant::FromIsOutvoted, FLOOR),
    ] {
        breaks(World { tries: 2, mutant: Some(mutant) }, invariant);
    }
}
