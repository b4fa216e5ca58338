//! What one member cannot do to the others by way of a ceremony.

use mpcith_field::Backend;
use mpcith_xmss::field::Fp;

use super::cluster::{Cluster, Fault, plan, refresh};
use crate::Error;
use crate::ceremony::{Floor, Goal, Vault, adopt};
use crate::record::{Endorsement, Record};

fn dealt() -> Cluster {
    Cluster::dealt(plan("lean-test", (4, 1), 0..=9, 1, 1))
}

/// Why the first member refuses.
fn refusal(cluster: &mut Cluster, goal: impl Fn(usize) -> Goal + Sync) -> String {
    cluster.ceremony(goal, None).swap_remove(0).0.unwrap_err().to_string()
}

/// The last member takes the others' signatures and keeps its own. Returns all four.
fn withhold(cluster: &mut Cluster, goal: Goal, rounds: usize) -> Vec<Endorsement> {
    cluster.ceremony(|_| goal, Some(Fault::Crash(rounds - 1, vec![])));
    let statement = cluster.vaults[0].pending.as_ref().unwrap().statement();
    cluster.vaults.iter().map(|vault| vault.endorse(&statement)).collect()
}

fn show(cluster: &mut Cluster, member: usize, all: &[Endorsement]) -> Result<bool, Error> {
    let vault = &mut cluster.vaults[member - 1];
    let record = adopt(&cluster.plan, Backend::detect(), vault, all)?;
    Ok(record.map(|record| vault.commit(&record).unwrap()).is_some())
}

#[test]
fn a_floor_needs_this_operator_or_else_a_quorum() {
    let mut cluster = dealt();
    let default = |epoch| Goal { refresh_from: Some(Floor::AboveLocks(epoch)), restart: false };
    let given = refusal(&mut cluster, |me| refresh(if me > 1 { 9 } else { 1 }));
    assert!(given.starts_with("member 2 wants every epoch below 9"), "{given}");
    let two = refusal(&mut cluster, |me| default(if me > 2 { 9 } else { 1 }));
    assert!(two.starts_with("member 3 wants every epoch below 9"), "{two}");
    cluster.ceremony(|me| default(if me > 1 { 5 } else { 1 }), None);
    assert_eq!((cluster.record().generation, cluster.record().floor), (1, 5));
    assert!(refusal(&mut cluster, |_| refresh(4)).ends_with("refresh from 5 or later"));
    assert_eq!(refusal(&mut cluster, |_| refresh(10)), mpcith_xmss::Error::UsedUp.to_string());
}

#[test]
fn a_certificate_that_is_shown_late_leaves_the_honest_on_one_generation() {
    let rounds = dealt().complete(refresh(2)).sent.len();
    for (round, told) in (0..rounds).flat_map(|round| [(round, vec![]), (round, vec![1])]) {
        let mut cluster = dealt();
        let certificate = withhold(&mut cluster, refresh(2), rounds);
        cluster.ceremony(|_| refresh(2), Some(Fault::Crash(round, told)));
        assert_eq!(show(&mut cluster, 2, &certificate), Ok(true), "round {round}");
        for (from, to) in [(2, 1), (2, 3), (1, 2), (1, 3)] {
            let theirs = cluster.vaults[from - 1].current.clone().unwrap().endorsements;
            show(&mut cluster, to, &theirs).unwrap();
        }
        cluster.sign(&[1, 2, 3], 5, &[1; 32]).unwrap();
    }
}

#[test]
fn a_generation_is_adopted_only_with_every_signature_and_its_table() {
    let (mut cluster, rounds) = (dealt(), dealt().complete(refresh(2)).sent.len());
    let all = withhold(&mut cluster, refresh(2), rounds);
    for wrong in [&[][..], &all[..3], &[all[0], all[1], all[2], all[2]]] {
        assert_eq!(show(&mut cluster, 1, wrong), Ok(false));
    }
    cluster.vaults[0].files[&1].1.0.lock().unwrap()[0] += Fp::ONE;
    assert!(show(&mut cluster, 1, &all).is_err());
    assert_eq!(show(&mut cluster, 2, &all), Ok(true));
}

#[test]
fn a_refresh_never_keeps_the_keys_or_the_floor_of_an_earlier_try() {
    let (mut cluster, rounds) = (dealt(), dealt().complete(refresh(8)).sent.len());
    withhold(&mut cluster, refresh(8), rounds);
    let stolen = cluster.vaults[2].files[&1].0.clone();
    cluster.complete(refresh(2));
    assert_eq!((cluster.record().generation, cluster.record().floor), (2, 2));
    cluster.vaults[2].files.get_mut(&2).unwrap().0 = stolen;
    assert_eq!(cluster.sign(&[1, 2, 3], 9, &[1; 32]), Err(Error::BadShares));
}

#[test]
fn no_member_can_use_up_the_numbers_of_generations() {
    let mut cluster = dealt();
    cluster.vaults[3].pending = Some(Record { generation: u32::MAX - 1, ..cluster.record() });
    assert!(refusal(&mut cluster, |_| refresh(0)).starts_with("member 4 sent a malformed"));
}

#[test]
fn stored_key_generation_goes_only_on_restart_and_a_signed_key_never() {
    let plan = plan("lean-test", (4, 1), 0..=3, 1, 1);
    let (generate, restart) = (Goal::default(), Goal { restart: true, ..Goal::default() });
    let rounds = Cluster::new(plan).complete(generate).sent.len();
    let mut cluster = Cluster::new(plan);
    cluster.ceremony(|_| generate, Some(Fault::Crash(rounds - 4, vec![])));
    let stored = cluster.vaults[0].pending.clone().unwrap();
    assert_eq!(stored.next, 3);
    for claim in [Some(Record { next: 1, ..stored.clone() }), None] {
        cluster.vaults[3].pending = claim;
        assert!(refusal(&mut cluster, |_| generate).starts_with("member 4 has lost"));
        assert_eq!(cluster.vaults[0].pending.as_ref(), Some(&stored));
    }
    withhold(&mut cluster, restart, rounds);
    assert!(refusal(&mut cluster, |_| restart).contains("has signed a finished key"));
    cluster.complete(generate);
    assert_ne!(cluster.record().id, stored.id);
}
