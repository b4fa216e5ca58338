//! Restored backups, in a cluster with a clock.

use std::time::{Duration, UNIX_EPOCH};

use mpcith_node::wire::{Frame, Health};

use crate::epochs::lock;
use crate::harness::{Cluster, assert_fails, copy};

fn with_clock(began_ago: u64, more: &str) -> Cluster {
    let genesis = UNIX_EPOCH.elapsed().unwrap().as_secs() - began_ago;
    Cluster::dealt_to(4, "lean-test", &format!("256\ngenesis_time = {genesis}\n{more}"), "")
}

/// Waits until the member's rest is over, and returns the highest epoch that it would lock.
fn first_free(cluster: &Cluster, member: usize) -> u32 {
    let ask = |_| {
        std::thread::sleep(Duration::from_millis(50));
        match cluster.ask(member, &Frame::AskHealth { last: u32::MAX }) {
            Ok(Frame::Health(Health { free, .. })) => free,
            _ => panic!("no answer"),
        }
    };
    (0..2400).find_map(ask).unwrap()
}

#[test]
fn two_restored_members_give_no_second_signature() {
    let cluster = with_clock(0, "seconds_per_epoch = 1\nahead = 5\nclock_error = 0");
    let paths =
        |member| (cluster.local.member(member), cluster.local.path(&format!("{member}.saved")));
    [1, 2].map(paths).iter().for_each(|(live, backup)| copy(live, backup));
    let servers = [1, 2, 3].map(|member| cluster.serve(member));
    let epoch = first_free(&cluster, 3);
    cluster.sign(epoch, 1).unwrap();
    drop(servers);

    [1, 2].map(paths).iter().for_each(|(live, backup)| copy(backup, live));
    let _servers = cluster.serve_all();
    assert_fails(cluster.ask(1, &lock(epoch, 2)).map(drop), "sits out");
    assert!(cluster.sign(epoch, 2).is_err());
    // A lock that the store still has is answered during the rest.
    cluster.ask(3, &lock(epoch, 1)).unwrap();
    cluster.sign(first_free(&cluster, 4), 2).unwrap();
}

#[test]
fn an_epoch_far_ahead_is_refused_and_status_knows_of_the_rest() {
    let cluster = with_clock(200_500_000, "seconds_per_epoch = 1000000");
    let _servers = cluster.serve_all();
    assert_fails(cluster.sign(201, 1), "sits out epoch 201");
    assert_fails(cluster.sign(202, 1), "too far ahead of the clock");
    let (can_sign, report) = cluster.status();
    assert!(!can_sign && report["members"][0]["duty"] == "resting", "{report}");
    assert!(report["warnings"].to_string().contains("running out, with 56 left"), "{report}");

    // A client needs no clock in its own definition, so one of release 0.1.0 goes on working.
    let has_no_clock = |line: &&str| !line.contains("genesis") && !line.contains("seconds");
    cluster.edit("client/cluster.toml", |x| {
        x.lines().filter(has_no_clock).collect::<Vec<_>>().join("\n")
    });
    assert_fails(cluster.sign(202, 1), "too far ahead of the clock");
}
