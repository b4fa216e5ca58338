//! The protocol's rules, checked by stateright in every state of small cases.
//!
//! There are four members. Three are honest, and take each decision by the code that a node runs.
//! The fourth has no state: it is taken to have sent and signed whatever helps it. A *mutant* gives
//! that code wrong inputs or skips a step, and must break the invariant that it is listed with.

mod epochs;
mod generations;
mod masks;

use std::fmt::Debug;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use stateright::{Checker, HasDiscoveries, Model};

const HONEST: usize = 3;

trait Plain: Clone + Debug + PartialEq + Send + Sync + 'static {}
impl<T: Clone + Debug + PartialEq + Send + Sync + 'static> Plain for T {}

trait Checkable: Model<State: Plain + Hash, Action: Plain> + Plain {}
impl<M: Model<State: Plain + Hash, Action: Plain> + Plain> Checkable for M {}

/// Honest members are alike, so states that differ only in their order are one.
fn canonical<T: Hash>(members: &mut [T; HONEST]) {
    let hasher = BuildHasherDefault::<DefaultHasher>::default();
    members.sort_by_cached_key(|member| hasher.hash_one(member));
}

/// Visits every state. All invariants must hold, and everything that should be possible must occur.
fn holds(model: impl Checkable) {
    let checker = model.checker().spawn_bfs().join();
    println!("{} states of {:?}", checker.unique_state_count(), checker.model());
    checker.assert_properties();
}

fn breaks(model: impl Checkable, invariant: &'static str) {
    let found = HasDiscoveries::AnyOf([invariant].into());
    let checker = model.checker().finish_when(found).spawn_bfs().join();
    assert!(checker.discovery(invariant).is_some(), "{:?} keeps to: {invariant}", checker.model());
}
