//! A key passes to other members.

use mpcith_field::Backend;
use mpcith_xmss::field::Fp;

use super::cluster::{Cluster, Fault, Link, plan, refresh, run_with, sample_rounds};
use super::lies::{TO_ALL, TO_ONE};
use super::rng;
use crate::ceremony::handover::{Handover, StandIn, give, take};
use crate::ceremony::{Old, Vault};
use crate::error::{Error, Result};
use crate::session::Kind;

type Sizes = (usize, usize);

fn dealt(sizes: Sizes) -> Cluster {
    Cluster::dealt(plan("lean-test", sizes, 1..=9, 1, 1))
}

fn empty(sizes: Sizes) -> Cluster {
    Cluster::new(plan("lean-test", sizes, 1..=9, 1, 1))
}

/// The first `givers` take part.
fn handover(old: &Cluster, givers: usize, stand_in: Option<StandIn>) -> Handover {
    let public_key = old.record().public_key(&old.plan, Backend::detect()).to_bytes();
    Handover { old: old.plan.quorum, public_key, from: 3, givers: (1..=givers).collect(), stand_in }
}

/// The outcomes of the new members, and then of the old. The fault comes with its slot.
fn hand_over(
    old: &Cluster,
    new: &mut Cluster,
    handover: &Handover,
    fault: Option<(usize, Fault)>,
) -> Vec<(Result<()>, Link)> {
    let (plan, n) = (new.plan, new.plan.quorum.n);
    let mut slots: Vec<_> = new.vaults.iter_mut().map(Some).collect();
    slots.resize_with(n + old.vaults.len(), || None);
    run_with(slots.into_iter(), fault, |vault, link| match vault {
        Some(vault) => {
            let me = (link.me, Backend::detect());
            take(&plan, handover, me, link, vault, &mut rng(), &mut |_| {}).map(drop)
        }
        None if handover.givers.contains(&(link.me - n)) => {
            let vault = &old.vaults[link.me - n - 1];
            let record = vault.current.clone().unwrap();
            let old = Old { keys: vault.keys(&record)?, table: vault.table(&record)?, record };
            give(&plan, handover, &old, link, &mut |_| {})
        }
        None => Ok(()),
    })
}

fn complete(old: &Cluster, new: &mut Cluster, handover: &Handover) -> Vec<Link> {
    let outcomes = hand_over(old, new, handover, None);
    let links = outcomes.into_iter().map(|(result, link)| result.map(|()| link).unwrap()).collect();
    assert_eq!(new.sign_with_all(9, &[1; 32]), Ok(old.sign_with_all(9, &[1; 32]).unwrap()));
    assert_eq!(new.sign_with_all(2, &[1; 32]), Err(Error::BelowFloor(2)));
    links
}

#[test]
fn a_key_passes_through_clusters_of_any_size_and_signs_as_before() {
    let mut old = dealt((4, 1));
    for sizes in [(4, 1), (7, 2), (4, 1), (5, 2), (3, 1)] {
        let (mut new, handover) = (empty(sizes), handover(&old, 2 * old.plan.quorum.f + 1, None));
        complete(&old, &mut new, &handover);
        // Running it again changes nothing.
        let record = new.record();
        complete(&old, &mut new, &handover);
        assert_eq!(new.record(), record);
        new.complete(refresh(3));
        old = new;
    }
}

#[test]
fn a_key_with_a_stride_passes_too() {
    let plan = |sizes| plan("lean-test", sizes, 1..=9, 3, 1);
    let old = Cluster::dealt(plan((3, 1)));
    complete(&old, &mut Cluster::new(plan((4, 1))), &handover(&old, 3, None));
}

#[test]
fn twice_f_old_members_are_too_few_unless_a_newcomer_fills_a_seat() {
    let (old, stand_in) = (dealt((5, 2)), Some(StandIn { seat: 5, member: 2 }));
    let refusal =
        |givers, stand_in| handover(&old, givers, stand_in).check().unwrap_err().to_string();
    assert!(refusal(4, None).ends_with("a stand_in") && refusal(3, stand_in).contains("needs 5"));
    assert!(refusal(5, stand_in).contains("none needs a stand-in"));
    assert!(handover(&dealt((3, 1)), 2, Some(StandIn { seat: 3, member: 1 })).check().is_err());
    complete(&old, &mut empty((4, 1)), &handover(&old, 4, stand_in));

    // Members 3 and 4 are the only holders left of the key of {1, 2}, and tell the same lie.
    let mut old = old;
    for vault in &mut old.vaults[2..4] {
        vault.files.get_mut(&0).unwrap().0.keys[0][0] ^= 1;
    }
    let outcomes = hand_over(&old, &mut empty((4, 1)), &handover(&old, 4, stand_in), None);
    assert!(matches!(&outcomes[1].0, Err(Error::State(_))) && outcomes[0].0.is_err());
}

#[test]
fn a_lie_from_either_side_aborts_before_any_honest_member_has_signed() {
    let old = dealt((4, 1));
    let handover = handover(&old, 3, None);
    let links = complete(&old, &mut empty((4, 1)), &handover);
    // A new member, the old one that sends the table, and one that sends its hashes.
    for slot in [4, 5, 7] {
        let tells = |kind| match slot {
            4 => matches!(kind, Kind::BridgeKey | Kind::BridgeCommitment | Kind::Table),
            _ => kind != Kind::BridgeKey,
        };
        for (round, kind) in sample_rounds(&links[slot - 1]).into_iter().filter(|x| tells(x.1)) {
            for lie in [TO_ALL, TO_ONE] {
                let (mut new, fault) = (empty((4, 1)), (slot, Fault::Lie(round, Box::new(lie))));
                hand_over(&old, &mut new, &handover, Some(fault));
                let has_signed = new.vaults[..3].iter().any(|x| x.signed() > 0);
                assert!(!has_signed, "slot {slot} lies in round {round} ({kind})");
            }
        }
    }
}

#[test]
fn a_handover_succeeds_after_a_crash_in_any_kind_of_round() {
    let old = dealt((4, 1));
    let handover = handover(&old, 3, None);
    for (round, _) in sample_rounds(&complete(&old, &mut empty((3, 1)), &handover)[2]) {
        let mut new = empty((3, 1));
        hand_over(&old, &mut new, &handover, Some((3, Fault::Crash(round, vec![1]))));
        complete(&old, &mut new, &handover);
    }
}

#[test]
fn new_members_take_only_the_key_that_they_expect() {
    let (old, other) = (dealt((4, 1)), dealt((4, 1)));
    let outcomes = hand_over(&other, &mut empty((3, 1)), &handover(&old, 3, None), None);
    assert_eq!(outcomes[0].0, Err(Error::State("the old members hold another key".into())));
    // These members share one table in memory.
    old.vaults[0].files[&0].1.0.lock().unwrap()[9] += Fp::ONE;
    let outcomes = hand_over(&old, &mut empty((3, 1)), &handover(&old, 3, None), None);
    assert_eq!(outcomes[0].0, Err(Error::Damaged("the old members' table")));
}
