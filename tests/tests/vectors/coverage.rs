//! No set goes unchecked: each has outside vectors or a plain model.
//!
//! A fresh clone has no vectors to look at, so `pinned/with-vectors.txt` lists the sets that have
//! them, and the list is checked wherever the vectors are.

use std::collections::BTreeSet;

use mpcith::Scheme;
use mpcith_tests::model;

use crate::VECTORS;

fn listed() -> BTreeSet<&'static str> {
    include_str!("../../pinned/with-vectors.txt").lines().collect()
}

#[test]
fn every_set_has_vectors_or_a_model() {
    let (listed, modelled) = (listed(), [model::VOLE, model::SDITH, model::HYBRID].concat());
    let is_checked = |set: &Scheme| listed.contains(set.name()) || modelled.contains(&set.family());
    let unchecked: Vec<_> =
        Scheme::all().filter(|set| !is_checked(set)).map(Scheme::name).collect();
    assert!(unchecked.is_empty(), "neither in pinned/with-vectors.txt nor modelled: {unchecked:?}");
}

#[test]
fn the_listed_sets_are_those_with_vectors() {
    if VECTORS.is_empty() {
        return;
    }
    let found: BTreeSet<_> = VECTORS.iter().map(|vector| vector.scheme.as_str()).collect();
    let wrong = &found ^ &listed();
    assert!(wrong.is_empty(), "only in pinned/with-vectors.txt or only in the vectors: {wrong:?}");
}

#[test]
#[cfg(feature = "all-families")]
fn every_vector_has_its_scheme() {
    let missing: Vec<_> = listed().into_iter().filter(|n| n.parse::<Scheme>().is_err()).collect();
    assert!(missing.is_empty(), "not in the registry: {missing:?}");
}
