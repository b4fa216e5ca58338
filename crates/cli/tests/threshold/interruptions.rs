//! Commands that are killed or find the disk full, and are then run again.

use std::fs;

use crate::harness::Cluster;

#[test]
fn a_member_may_restart_while_a_ceremony_waits() {
    let cluster = Cluster::new(3, "lean-test", "1", "");
    let mut first = cluster.start(1, "dkg");
    first.wait_for("listening");
    // The test is member 2 for a moment.
    let second = cluster.endpoint("node2");
    let call = async { second.call(1, Some([0; 32])).await?.receive().await };
    cluster.runtime.block_on(call).unwrap();
    first.wait_for("a member has left, and may come back");
    let mut third = cluster.start(3, "dkg");
    third.wait_for("still waiting");
    drop(first);
    for member in [cluster.start(1, "dkg"), cluster.start(2, "dkg"), third] {
        member.finish().unwrap();
    }
}

#[test]
fn no_copy_of_a_share_outlives_an_import_or_a_refresh_in_silence() {
    let cluster = Cluster::new(3, "lean-test", "2", "");
    let path = |name| cluster.local.path(name);
    cluster.run("deal cluster.toml --out dealt").unwrap();
    for copy in ["node1/.tmpAbC123", "node1/share.bak"] {
        fs::copy(path("dealt/node1.share"), path(copy)).unwrap();
    }
    let mut permissions = path("dealt/node1.share").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(path("dealt/node1.share"), permissions).unwrap();
    (1..=3).for_each(|m| drop(cluster.run(&format!("import --dir node{m} dealt")).unwrap()));
    assert!(!path("dealt/node1.share").exists() && !path("node1/.tmpAbC123").exists());
    let logs: Vec<_> = cluster.start_all("refresh").into_iter().map(|x| x.finish()).collect();
    assert!(logs[0].as_ref().unwrap().contains("share.bak"));
}
