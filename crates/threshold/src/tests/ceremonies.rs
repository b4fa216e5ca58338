//! Key generation, dealing and refresh among honest members, with crashes.

use std::collections::HashSet;

use mpcith_xmss::Scheme;
use mpcith_xmss::field::Fp;
use mpcith_xmss::poseidon::Sboxes;

use super::cluster::{Cluster, Fault, plan, refresh, sample_rounds, with_dealt_keys};
use super::rng;
use crate::Error;
use crate::attempt::Attempt;
use crate::ceremony::{Goal, Vault};
use crate::session::Kind;
use crate::signer::Signer;
use crate::tuples::Tuples;

#[test]
fn every_set_is_generated_together_and_signs_in_its_last_epoch() {
    for scheme in Scheme::all() {
        let last = (scheme.lifetime() - 1) as u32;
        let cluster = Cluster::generated(plan(scheme.name(), (4, 1), last..=last, 1, 1));
        cluster.sign(&[1, 3, 4], last, &[1; 32]).unwrap();
    }
}

#[test]
fn every_size_of_cluster_generates_and_signs_at_the_predicted_cost() {
    for sizes in [(3, 1), (4, 1), (5, 1), (5, 2), (6, 2), (7, 2), (10, 3)] {
        let mut cluster = Cluster::new(plan("p2-w1-h18", sizes, 5..=6, 1, 1));
        let (link, cost) = (cluster.complete(Goal::default()), cluster.plan.cost_of_generation(5));
        assert_eq!(link.sent.len() as u64, cost.rounds, "{sizes:?}");
        assert!((1.0..1.03).contains(&(link.bytes as f64 / cost.traffic as f64)), "{sizes:?}");
        assert_eq!(4 * cluster.vaults[0].files[&0].1.0.lock().unwrap().len() as u64, cost.disk);
        let quorum: Vec<_> = (1..=sizes.0).rev().take(cluster.plan.quorum.q).collect();
        (5..=6).for_each(|epoch| drop(cluster.sign(&quorum, epoch, &[2; 32]).unwrap()));
        assert_eq!(cluster.sign(&quorum[1..], 5, &[2; 32]), Err(Error::BadShares));
    }
}

#[test]
fn every_stride_signs_in_both_modes_before_and_after_a_refresh() {
    let strides = (1..=8).map(|stride| ("lean-test", stride));
    for (scheme, stride) in strides.chain([("p2-w1-h18", 2), ("p2-w2-h18", 4)]) {
        for sizes in [(4, 1), (3, 1)] {
            let mut cluster = Cluster::generated(plan(scheme, sizes, 0..=1, stride, 2));
            let signature = cluster.sign_with_all(0, &[3; 32]).unwrap();
            assert_eq!(cluster.sign_with_all(0, &[3; 32]), Ok(signature));
            cluster.complete(refresh(1));
            cluster.sign_with_all(1, &[3; 32]).unwrap();
        }
    }
}

#[test]
fn a_dealer_gives_shares_that_sign_for_every_set() {
    for scheme in Scheme::all() {
        let cluster = Cluster::dealt(plan(scheme.name(), (5, 2), 3..=20, 1, 1));
        assert!(cluster.record().dealt);
        [3, 20]
            .into_iter()
            .for_each(|epoch| drop(cluster.sign(&[1, 2, 4, 5], epoch, &[4; 32]).unwrap()));
    }
}

/// Shares, tables and records that are on disks now must sign alike in every later release.
#[test]
fn stored_formats_and_their_signatures_never_change() {
    use rand_core::{Rng, SeedableRng};
    let mut rng = rand_chacha::ChaCha8Rng::from_seed([2; 32]);
    let (plan, mut id) = (plan("lean-prod", (4, 1), 6..=7, 1, 1), [0; 32]);
    let all = crate::dealer::all_keys(plan.quorum, Default::default(), &mut rng);
    rng.fill_bytes(&mut id);
    let cluster = Cluster::dealt_by(plan, |x| crate::dealer::deal_from(&plan, &all, id, x, |_| {}));
    let (record, (keys, table)) = (cluster.record(), &cluster.vaults[1].files[&0]);
    let signature = cluster.sign(&[1, 2, 3], 7, &[1; 32]).unwrap().to_bytes();
    let (helper, parties) = crate::boolean::deal(Scheme::default(), 0..=2, 2, 3, &mut rng).unwrap();
    let (keys, party) = (keys.to_bytes(&record.id), parties[0].to_bytes());
    let table = crate::stream::pack(&table.0.lock().unwrap());
    let all = [&record.to_bytes()[..], &keys, &table, &signature, &helper.to_bytes(), &party];
    let digest = mpcith_xmss::prf::digest("test", &all);
    assert_eq!(
        u128::from_be_bytes(*digest.first_chunk().unwrap()),
        98697756025948367553166077310858823076
    );
}

#[test]
fn key_generation_resumes_after_a_crash_in_any_kind_of_round() {
    for sizes in [(4, 1), (3, 1)] {
        let plan = plan("p1-w1-h18", sizes, 1..=2, 1, 1);
        let whole = Cluster::new(plan).complete(Goal::default());
        for ((round, kind), told) in
            sample_rounds(&whole).into_iter().flat_map(|x| [(x, vec![]), (x, vec![1])])
        {
            let mut cluster = Cluster::new(plan);
            let outcomes = cluster.ceremony(|_| Goal::default(), Some(Fault::Crash(round, told)));
            assert!(outcomes[1].0.is_err());
            let stored = cluster.vaults.last().unwrap().pending.clone();

            let link = cluster.complete(Goal::default());
            cluster.sign_with_all(2, &[5; 32]).unwrap();
            let batches = link.sent.iter().filter(|(kind, _)| *kind == Kind::Table).count() as u64;
            assert_eq!(batches, 3 - stored.as_ref().map_or(1, |record| record.next), "{kind}");
            assert!(stored.is_none_or(|record| record.id == cluster.record().id));
        }
    }
}

#[test]
fn a_refresh_succeeds_after_a_crash_in_any_round_and_no_signature_is_lost() {
    let plan = plan("lean-test", (4, 1), 0..=11, 1, 1);
    for round in 0..Cluster::dealt(plan).complete(refresh(2)).sent.len() {
        let mut cluster = Cluster::dealt(plan);
        let before = cluster.sign_with_all(11, &[6; 32]).unwrap();
        cluster.ceremony(|_| refresh(2), Some(Fault::Crash(round, vec![1])));
        cluster.complete(refresh(3));
        assert_eq!(cluster.sign_with_all(2, &[6; 32]), Err(Error::BelowFloor(2)));
        assert_eq!(cluster.sign_with_all(11, &[6; 32]), Ok(before));
        assert!(cluster.vaults.iter().all(|vault| vault.files.len() == 1));
    }
}

#[test]
fn old_shares_are_useless_beside_new_ones() {
    let mut cluster = Cluster::dealt(plan("lean-test", (4, 1), 0..=9, 1, 1));
    let (backup, root) = (cluster.vaults[2].clone(), cluster.record().root);
    let link = cluster.complete(refresh(2));
    assert_eq!(link.sent.len() as u64, cluster.plan.cost_of_refresh(2).rounds);
    assert_eq!((cluster.record().generation, cluster.record().root), (1, root));

    cluster.vaults[2].files.get_mut(&1).unwrap().0 = backup.files[&0].0.clone();
    assert_eq!(cluster.sign(&[1, 2, 3], 5, &[7; 32]), Err(Error::BadShares));
    cluster.vaults[2] = backup;
    assert_eq!(cluster.sign(&[1, 2, 3], 5, &[7; 32]), Err(Error::BadShares));
    cluster.sign(&[1, 2, 4], 5, &[7; 32]).unwrap();
    let outcomes = cluster.ceremony(|_| refresh(6), None);
    assert!(outcomes[0].0.as_ref().unwrap_err().to_string().starts_with("member 3 does not hold"));
}

#[test]
fn a_changed_element_anywhere_in_the_table_stops_a_signer() {
    let cluster = Cluster::dealt(plan("lean-test", (4, 1), 0..=1, 1, 1));
    let (record, vault) = (cluster.record(), &cluster.vaults[0]);
    let table = &vault.files[&0].1.0;
    let len = table.lock().unwrap().len();
    for at in 0..len {
        table.lock().unwrap()[at] += Fp::ONE;
        let (keys, file) = (vault.keys(&record).unwrap(), vault.table(&record).unwrap());
        assert!(Signer::new(&cluster.plan, record.clone(), keys, file).is_err());
        table.lock().unwrap()[at] -= Fp::ONE;
    }
}

/// Were a tuple spent twice, within an attempt or across two, equal inputs would open alike.
#[test]
fn no_tuple_is_spent_twice_even_if_all_but_one_member_repeat_their_randomness() {
    use rand_core::SeedableRng;
    for (n, f) in [(4, 1), (3, 1)] {
        let cubes = with_dealt_keys(n, f, |session, keys| {
            let mut shares = HashSet::new();
            for _ in 0..2 {
                let mut rng = if keys.me == 2 { rng() } else { SeedableRng::from_seed([1; 32]) };
                let attempt = Attempt::begin(session, keys, &[], &mut rng).unwrap();
                let mut tuples = Tuples::generate(attempt, 20).unwrap();
                for _ in 0..2 {
                    let mut values = [Fp::new(5); 10];
                    tuples.cube(&mut values).unwrap();
                    shares.extend(values.map(Fp::value));
                    tuples.open(Kind::Table, &mut values).unwrap();
                    assert_eq!(values, [Fp::new(125); 10]);
                }
            }
            shares.len()
        });
        assert_eq!(cubes, vec![40; n]);
    }
}
