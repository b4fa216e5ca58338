//! A node over a long life: mistakes, crowds, damage, and what `status` says of them.

use std::fs;
use std::net::TcpStream;

use mpcith_node::wire::Frame;

use crate::epochs::lock;
use crate::harness::{Cluster, assert_fails};

#[test]
fn a_request_for_the_last_epoch_costs_only_that_epoch() {
    let cluster = Cluster::dealt("8", "");
    let servers = cluster.serve_all();
    (1..=4).for_each(|member| drop(cluster.ask(member, &lock(7, 1)).unwrap()));
    assert!(cluster.status().0);
    drop(servers);
    assert_fails(cluster.run("refresh --dir node1"), "--keep-locks");
    assert_fails(cluster.run("refresh --dir node1 --from 2"), "--keep-locks");
    cluster.ceremony("refresh --from 2 --keep-locks");
    let _servers = cluster.serve_all();
    cluster.sign(2, 2).unwrap();
    assert_fails(cluster.sign(7, 2), "locked to another message");
}

#[test]
fn idle_connections_keep_no_client_out() {
    let cluster = Cluster::dealt("2", "");
    let _servers = [1, 2, 3].map(|member| cluster.serve(member));
    let (address, mut kept) = (cluster.address(1), cluster.call(1));
    cluster.runtime.block_on(kept.ask(&Frame::Query)).unwrap();
    let strangers: Vec<_> = (0..300).map(|_| TcpStream::connect(&address).unwrap()).collect();
    cluster.sign(0, 1).unwrap();
    drop(strangers);

    let member = cluster.endpoint("node4");
    let call = async || {
        let mut link = member.call(1, None).await?;
        link.ask(&Frame::Query).await.map(|_| link)
    };
    let mut idle: Vec<_> = (0..260).map(|_| cluster.runtime.block_on(call()).unwrap()).collect();
    assert!(cluster.runtime.block_on(idle[0].ask(&Frame::Query)).is_err());
    cluster.runtime.block_on(kept.ask(&lock(1, 1))).unwrap();
}

/// Member 1 has locked another message, so the others wait for it in vain in each second step.
#[test]
fn with_a_stride_retries_of_a_lost_epoch_keep_no_other_from_being_signed() {
    let cluster = Cluster::dealt("2\nstride = 2", "");
    let _servers = cluster.serve_all();
    cluster.ask(1, &lock(0, 2)).unwrap();
    assert_fails(cluster.sign(0, 1), "locked to another message");
    let (member, session) = (cluster.endpoint("node2"), |byte| Some([byte; 32]));
    let call = |byte| cluster.runtime.block_on(member.call(1, session(byte))).unwrap();
    let mut parked: Vec<_> = (1..=40).map(call).collect();
    // Some of these are dropped as soon as the member has read more than it keeps.
    let ends = parked.iter_mut().map(|link| Box::pin(link.receive()));
    let mut ends: Vec<_> = ends.collect();
    cluster.runtime.block_on(std::future::poll_fn(|cx| {
        ends.retain_mut(|end| end.as_mut().poll(cx).is_pending());
        if ends.len() <= 32 { std::task::Poll::Ready(()) } else { std::task::Poll::Pending }
    }));
    cluster.sign(1, 1).unwrap();
}

#[test]
fn status_succeeds_exactly_while_one_epoch_is_free_at_a_quorum() {
    let cluster = Cluster::dealt("3", "");
    let mut servers = cluster.serve_all();
    let take = |member, epoch| drop(cluster.ask(member, &lock(epoch, member as u8)).unwrap());
    [(1, 2), (2, 2), (3, 1), (4, 1), (1, 0)].into_iter().for_each(|(m, epoch)| take(m, epoch));
    assert!(cluster.status().0);
    take(3, 0);
    let (can_sign, report) = cluster.status();
    assert!(!can_sign && report["warnings"].to_string().contains("used up"), "{report}");
    servers[0].wait_for("the window is running out; make the next key");
}

#[test]
fn status_names_a_member_that_is_far_behind() {
    let cluster = Cluster::dealt("64", "");
    let _servers = cluster.serve_all();
    let warnings = |member| {
        cluster.ask(member, &lock(40, 1)).unwrap();
        cluster.status().1["warnings"].to_string()
    };
    assert_eq!(warnings(1), "[]");
    warnings(2);
    assert_eq!(warnings(3), r#"["member 4 (node4) is 41 epochs behind the others"]"#);
}

#[test]
fn a_table_is_read_whole_once_and_a_changed_row_is_never_used() {
    let cluster = Cluster::dealt("4", "");
    let (path, _others) =
        (cluster.local.member(1).join("table-0.bin"), [2, 3].map(|member| cluster.serve(member)));
    drop(cluster.serve(1));
    // A failing disk changes a bit of the last row, and leaves the file's time alone.
    let (intact, time) = (fs::read(&path).unwrap(), path.metadata().unwrap().modified().unwrap());
    let mut damaged = intact.clone();
    damaged[intact.len() - 4] ^= 1;
    fs::write(&path, damaged).unwrap();
    fs::File::options().write(true).open(&path).unwrap().set_modified(time).unwrap();

    let _server = cluster.serve(1);
    cluster.sign(1, 1).unwrap();
    assert_fails(cluster.sign(3, 1), "table-0.bin: it is damaged");
    let (can_sign, report) = cluster.status();
    assert!(!can_sign && report["members"][0]["table_intact"] == false, "{report}");
    fs::write(&path, intact).unwrap();
    let (can_sign, report) = cluster.status();
    assert!(can_sign && report["members"][0]["table_intact"] == true, "{report}");
    cluster.sign(3, 1).unwrap();
}

#[test]
#[cfg(target_os = "linux")]
fn status_does_not_count_a_member_that_cannot_write() {
    let cluster = Cluster::dealt("4", "");
    // The limit that stands in for a full disk would otherwise kill the process.
    let script = r#"trap '' XFSZ; exec "$0" threshold serve --dir node1 --log-json"#;
    let mut shell = std::process::Command::new("sh");
    shell.current_dir(cluster.local.path("")).args(["-c", script]);
    shell.arg(env!("CARGO_BIN_EXE_mpcith-sign"));
    let mut full = crate::harness::Process::spawn(shell);
    let _others = [2, 3].map(|member| cluster.serve(member));
    full.wait_for("ready");
    full.fill_disk();
    assert_fails(cluster.sign(0, 1), "cannot write");
    let (can_sign, report) = cluster.status();
    assert!(!can_sign && report["members"][0]["can_write"] == false, "{report}");
    drop(full);
    let _again = cluster.serve(1);
    assert!(cluster.status().0);
}

#[test]
fn status_leaves_a_members_store_as_it_is() {
    let cluster = Cluster::dealt("4", "");
    let state = || cluster.local.member(1).join("store.redb").metadata().unwrap().modified().ok();
    let before = state();
    assert_fails(cluster.run("status --dir node1 --timeout 120"), "0 are ready");
    assert_eq!(state(), before);
}

#[test]
#[cfg(unix)]
fn a_hangup_reloads_the_clients() {
    let cluster = Cluster::dealt("2", "");
    let (mut server, mut link) = (cluster.serve(1), cluster.call(1));
    let mut ask = || cluster.runtime.block_on(link.ask(&lock(0, 1))).map(drop);
    ask().unwrap();
    cluster.edit("node1/node.toml", |_| "nonsense".into());
    server.hang_up();
    server.wait_for("the clients stay as they were");
    ask().unwrap();

    let entry = cluster.run("init --dir other --name other").unwrap();
    cluster.run("approve --dir other cluster.toml").unwrap();
    cluster.edit("node1/node.toml", |_| format!("version = 1\n{entry}"));
    server.hang_up();
    server.wait_for("reloaded");
    assert_fails(ask(), "only the clients in its node.toml");
    let other = cluster.endpoint("other");
    cluster.runtime.block_on(async { other.call(1, None).await?.ask(&lock(1, 1)).await }).unwrap();
}

#[test]
fn host_names_and_ipv6_serve_as_addresses() {
    let has_ipv6 = std::net::TcpListener::bind("[::1]:0").is_ok();
    if !has_ipv6 {
        eprintln!("this machine has no IPv6, so only host names are tried");
    }
    for host in ["localhost", "[::1]"].into_iter().take(1 + usize::from(has_ipv6)) {
        let cluster = Cluster::dealt("1", &format!("metrics = '{host}:0'"));
        for directory in ["node1", "client"] {
            cluster.edit(&format!("{directory}/cluster.toml"), |x| x.replace("127.0.0.1", host));
        }
        let _server = cluster.serve(1);
        cluster.ask(1, &lock(0, 1)).unwrap();
    }
}

#[test]
fn systemd_accepts_the_unit_in_the_guide() {
    let guide =
        fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/reference/cluster.md"));
    let (guide, directory) = (guide.unwrap(), tempfile::tempdir().unwrap());
    let unit = guide.split("```").find_map(|block| block.strip_prefix("ini\n")).unwrap();
    let path = directory.path().join("mpcith.service");
    fs::write(&path, unit.replace("/usr/local/bin/mpcith-sign", env!("CARGO_BIN_EXE_mpcith-sign")))
        .unwrap();
    match std::process::Command::new("systemd-analyze").arg("verify").arg(path).output() {
        Ok(output) => {
            let complaints = String::from_utf8_lossy(&output.stderr);
            assert!(output.status.success() && !complaints.contains("mpcith"), "{complaints}");
        }
        Err(_) => eprintln!("skipped: this machine has no systemd-analyze"),
    }
}
