//! Attempts at one batch, by members whose disks are restored in between.

use stateright::{Model, Property};

use super::{HONEST, breaks, holds};
use crate::attempt::name;

const FRESH: &str = "no mask covers two values";

#[derive(Clone, Copy, Debug, PartialEq)]
struct World {
    /// The mutant takes its nonce from a counter on its disk.
    counts: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct State {
    counters: [u8; HONEST],
    /// Each attempt masks other values.
    attempts: Vec<[u8; 32]>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Action {
    /// With this nonce from the cheater.
    Attempt(u8),
    Restore(usize),
}

impl Model for World {
    type State = State;
    type Action = Action;

    fn init_states(&self) -> Vec<State> {
        vec![State::default()]
    }

    fn actions(&self, state: &State, actions: &mut Vec<Action>) {
        actions.extend((0..HONEST).map(Action::Restore));
        actions.extend((0..2).map(Action::Attempt).filter(|_| state.attempts.len() < 3));
    }

    fn next_state(&self, state: &State, action: Action) -> Option<State> {
        let mut next = state.clone();
        match action {
            Action::Restore(index) => next.counters[index] = 0,
            Action::Attempt(cheaters) => {
                // Randomness never repeats. It is enough that the last member has some.
                let mut nonces = [[0], [0], [state.attempts.len() as u8], [cheaters]];
                if self.counts {
                    nonces.iter_mut().zip(state.counters).for_each(|(nonce, x)| *nonce = [x]);
                }
                next.attempts.push(name(&[b"batch"], &nonces.each_ref().map(|x| &x[..])));
                next.counters = state.counters.map(|counter| counter + 1);
            }
        }
        Some(next)
    }

    fn properties(&self) -> Vec<Property<Self>> {
        vec![Property::always(FRESH, |_, state: &State| {
            state.attempts.split_last().is_none_or(|(last, earlier)| !earlier.contains(last))
        })]
    }
}

#[test]
fn masks_stay_fresh_through_restores_unless_a_counter_names_them() {
    holds(World { counts: false });
    breaks(World { counts: true }, FRESH);
}
