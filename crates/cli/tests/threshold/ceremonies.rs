//! Key generation and refresh between processes.

use std::fs;

use crate::epochs::lock;
use crate::harness::{Cluster, assert_fails, copy};

#[test]
fn key_generation_stops_when_a_member_is_killed_and_then_resumes() {
    let cluster = Cluster::new(4, "p2-w1-h18", "60\nbatch = 1", "");
    let mut members = cluster.start_all("dkg");
    let estimate = members[3].wait_for("estimate");
    assert!(estimate["epochs"] == 60 && estimate["traffic_mb"] == 35 && estimate["disk_mb"] == 1);
    // A batch's rows reach the table before it is recorded, so with three there, one is stored.
    let table = cluster.local.member(4).join("table-0.bin");
    while table.metadata().map_or(0, |file| file.len()) < 20_000 {
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    drop(members.pop());
    for member in members {
        assert_fails(member.finish(), "member 4 (node4): it closed the connection; to resume");
    }
    assert_fails(cluster.run("serve --dir node4"), "run `threshold dkg` to resume");

    let mut members = cluster.start_all("dkg");
    assert!(members[3].wait_for("progress")["epochs_left"].as_u64().unwrap() < 60);
    members.into_iter().for_each(|member| drop(member.finish().unwrap()));
    let key = fs::read(cluster.local.member(1).join("public.key")).unwrap();
    cluster.ceremony("dkg");
    assert_eq!(fs::read(cluster.local.member(4).join("public.key")).unwrap(), key);
    let _servers = cluster.serve_all();
    [0, 59].into_iter().for_each(|epoch| drop(cluster.sign(epoch, 1).unwrap()));
}

#[test]
fn key_generation_after_a_failed_import_takes_nothing_from_the_dealer() {
    let cluster = Cluster::new(3, "lean-test", "2", "");
    let dealers = cluster.run("-q deal cluster.toml --out dealt").unwrap();
    let table = cluster.local.path("dealt/table.bin");
    fs::write(&table, &fs::read(&table).unwrap()[..100]).unwrap();
    for member in 1..=3 {
        assert_fails(cluster.run(&format!("import --dir node{member} dealt")), "is damaged");
    }
    cluster.ceremony("dkg");
    let key = fs::read(cluster.local.member(1).join("public.key")).unwrap();
    assert_ne!(format!("public key {}\n", hex::encode(key)), dealers);
}

#[test]
fn the_papers_five_members_sign_with_nothing_stored_if_all_are_there() {
    let cluster = Cluster::new(5, "p2-w2-h18", "2\ncorrupt = 2\nstride = 4", "");
    cluster.ceremony("dkg");
    let mut servers = cluster.serve_all();
    assert_eq!(cluster.sign(0, 1).unwrap(), cluster.sign(0, 1).unwrap());
    assert_fails(cluster.sign(0, 2), "locked to another message");
    drop(servers.pop());
    assert_fails(cluster.sign(1, 1), "signing needs 5 of the 5 members");
}

#[test]
fn a_refresh_keeps_the_key_and_shuts_out_an_old_backup() {
    let cluster = Cluster::dealt("8", "");
    let (backup, live) = (cluster.local.path("backup"), cluster.local.member(4));
    copy(&live, &backup);
    let servers: Vec<_> = (1..=3).map(|member| cluster.serve(member)).collect();
    cluster.sign(2, 1).unwrap();
    drop(servers);

    assert_fails(cluster.run("refresh --dir node1 --from 2"), "refresh from 3 or later");
    cluster.ceremony("refresh");
    assert!(!live.join("share-0.key").exists() && live.join("share-1.key").exists());
    let mut servers = cluster.serve_all();
    assert_fails(cluster.ask(4, &lock(2, 2)).map(drop), "given up at a refresh");
    cluster.sign(3, 1).unwrap();

    servers.truncate(2);
    fs::remove_dir_all(&live).unwrap();
    fs::rename(&backup, &live).unwrap();
    servers.push(cluster.serve(4));
    assert_fails(cluster.sign(4, 1), "no 3 of the 3 replies fit together");
    // It is honest, and is not called a liar.
    servers.push(cluster.serve(3));
    let sign = "sign --dir client --epoch 4 --msg 1.msg --sig 1.sig --timeout 120 --grace 120000";
    let log = crate::harness::command(&cluster.local.path(""), sign).output().unwrap().stderr;
    assert_eq!(String::from_utf8(log).unwrap(), "warning: node4 holds another generation\n");
}

#[test]
fn members_with_different_definitions_are_told_so() {
    let cluster = Cluster::new(3, "lean-test", "1", "");
    cluster.edit("cluster.toml", |text| text.replace("epochs = 1", "epochs = 2"));
    cluster.run("approve --dir node2 cluster.toml").unwrap();
    let mut first = cluster.start(1, "dkg");
    first.wait_for("listening");
    let mut second = cluster.start(2, "dkg");
    for entry in [second.wait_for("still waiting"), first.wait_for("connection refused")] {
        assert!(entry["error"].as_str().unwrap().contains("different cluster definitions"));
    }
}
