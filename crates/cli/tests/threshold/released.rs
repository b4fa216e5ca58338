//! Directories that the first release left behind, and the frames that its client sends.

use std::fs;
use std::path::{Path, PathBuf};

use mpcith_node::wire::Frame;

use crate::harness::{Cluster, assert_fails, copy};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/threshold/released").join(name)
}

/// A copy of those directories, with free ports for its members.
fn released(state: &str) -> Cluster {
    let cluster = Cluster::new(4, "lean-test", "8", "");
    let free = [1, 2, 3, 4].map(|member| cluster.address(member));
    for directory in ["node1", "node2", "node3", "node4", "client"] {
        copy(&fixture(state).join(directory), &cluster.local.path(directory));
        cluster.edit(&format!("{directory}/cluster.toml"), |text| {
            let mut free = free.iter();
            let moved = |line: &str| match line.starts_with("address") {
                true => format!("address = '{}'\n", free.next().unwrap()),
                false => format!("{line}\n"),
            };
            text.lines().map(moved).collect()
        });
    }
    cluster
}

fn signs_as_the_release_did(cluster: &Cluster) {
    assert_eq!(cluster.sign(5, 1).unwrap(), fs::read(fixture("epoch-5.sig")).unwrap());
}

#[test]
fn a_serving_cluster_keeps_its_key_and_its_locks() {
    let cluster = released("serving");
    let servers = cluster.serve_all();
    assert_fails(cluster.sign(5, 2), "locked to another message");
    signs_as_the_release_did(&cluster);

    let (mut link, lock) = (cluster.call(1), [&[1, 2, 36, 0, 0, 0, 6, 0, 0, 0][..], &[7; 32]]);
    let mut ask = |bytes: &[u8]| {
        cluster.runtime.block_on(link.send_bytes(bytes)).unwrap();
        cluster.runtime.block_on(link.receive()).unwrap()
    };
    assert!(matches!(ask(&lock.concat()), Frame::Reply(_)));
    let key = fs::read(fixture("serving/node1/public.key")).unwrap();
    let status = [&[1, 6, 65, 0, 0, 0][..], &[0; 5], &7_u64.to_le_bytes(), &key].concat();
    assert_eq!(*ask(&[1, 5, 0, 0, 0, 0]).encode(), status);

    drop(servers);
    cluster.ceremony("refresh --from 7");
    let _servers = cluster.serve_all();
    cluster.sign(7, 1).unwrap();
}

#[test]
fn its_key_generation_resumes() {
    let cluster = released("generating");
    cluster.ceremony("dkg");
    let _servers = cluster.serve_all();
    signs_as_the_release_did(&cluster);
}

/// Member 2 is gone for good, so no ceremony could bring the others together.
#[test]
fn members_that_missed_the_end_of_a_refresh_catch_up_while_serving() {
    let cluster = released("refreshing");
    let mut early = cluster.serve(3);
    let _others = [1, 4].map(|member| cluster.serve(member));
    assert_eq!(early.wait_for("loaded")["record.generation"], 1);
    cluster.sign(6, 1).unwrap();
    assert_fails(cluster.sign(5, 1), "given up at a refresh");
    assert!([3, 4].iter().all(|&m| !cluster.local.member(m).join("share-0.key").exists()));
}

#[test]
fn status_shows_mixed_generations_and_another_refresh_ends_them() {
    let cluster = released("refreshing");
    // Without the new table, members 3 and 4 cannot follow.
    let table = |member| cluster.local.member(member).join("table-1.bin");
    [3, 4].into_iter().for_each(|member| fs::remove_file(table(member)).unwrap());
    let (servers, (can_sign, report)) = (cluster.serve_all(), cluster.status());
    assert!(!can_sign && report["warnings"].to_string().contains("different generations"));
    drop(servers);
    [3, 4].into_iter().for_each(|member| _ = fs::copy(table(1), table(member)).unwrap());
    cluster.ceremony("refresh");
    let _servers = cluster.serve_all();
    cluster.sign(6, 1).unwrap();
}

#[test]
fn its_key_passes_to_new_members() {
    let old = released("serving");
    fs::copy(old.local.client().join("cluster.toml"), old.local.path("cluster.toml")).unwrap();
    let next = crate::handover::Succession::new(&old, 3, "absent = true");
    next.run(&old, 3);
    let (_servers, fence) = next.serve();
    (1..=3).for_each(|member| drop(old.run(&format!("{fence} --dir node{member}")).unwrap()));
    assert_fails(next.new.sign(5, 2), "stays with the members before these");
    next.new.sign(6, 2).unwrap();
}

/// The test makes member 1 answer as one that has not been upgraded yet.
#[test]
fn a_client_signs_with_a_member_that_knows_none_of_the_later_frames() {
    let cluster = released("serving");
    let _servers = [1, 2, 3].map(|member| cluster.serve(member));
    let refuse = |request: &Frame, answer: &mut Frame| {
        if let kind @ 7.. = request.encode()[1] {
            *answer = Frame::refusal(format!("a frame of type {kind} is malformed"));
        }
    };
    cluster.behind_proxy((1, "client"), refuse, || {
        signs_as_the_release_did(&cluster);
        assert!(cluster.status().0);
    });
}
