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

/// strace makes the chosen system call fail, or kills the process in it.
#[cfg(target_os = "linux")]
mod at_every_call {
    use std::path::Path;
    use std::process::Command;

    use super::*;

    const CALLS: [&str; 7] =
        ["write", "pwrite64", "ftruncate", "fsync", "fdatasync", "/^rename", "/^unlink"];

    fn copy(from: &Path, to: &Path) {
        let _ = fs::remove_dir_all(to);
        assert!(Command::new("cp").arg("-a").args([from, to]).status().unwrap().success());
    }

    /// Cuts `line` short at each call in turn, from the same state of these directories, and then
    /// calls `recover`.
    fn cut(cluster: &Cluster, directories: &[&str], line: &str, recover: impl Fn()) {
        let path = |name: &str| cluster.local.path(name);
        let saved = |name| path(&format!("{name}.saved"));
        directories.iter().for_each(|name| copy(&path(name), &saved(name)));
        let mut cuts = 0;
        for (call, fault) in CALLS.iter().flat_map(|x| [(x, "signal=KILL"), (x, "error=ENOSPC")]) {
            for when in 1.. {
                directories.iter().for_each(|name| copy(&saved(name), &path(name)));
                let mut strace = Command::new("strace");
                strace.current_dir(path("")).args(["-o", "trace", "-e", &format!("trace={call}")]);
                strace.args(["-e", &format!("inject={call}:{fault}:when={when}")]);
                strace.args([env!("CARGO_BIN_EXE_mpcith-sign"), "threshold"]).args(line.split(' '));
                let log = strace.output().expect("this test needs strace").stderr;
                assert!(!String::from_utf8_lossy(&log).contains("panicked"));
                let trace = fs::read_to_string(path("trace")).unwrap();
                if !trace.contains("INJECTED") && !trace.contains("SIGKILL") {
                    break;
                }
                eprintln!("{line}: {fault} at {call} {when}");
                recover();
                cuts += 1;
            }
        }
        assert!(cuts > 4);
    }

    #[test]
    #[ignore = "needs strace"]
    fn setting_up_finishes_when_it_is_run_again() {
        let cluster = Cluster::new(3, "lean-test", "2", "");
        let path = |name| cluster.local.path(name);
        let run = |line| drop(cluster.run(line).unwrap());
        let (approve, import) = ("approve --dir node1 cluster.toml", "import --dir node1 dealt");
        fs::create_dir(path("new")).unwrap();
        let init = "init --dir new --name new";
        cut(&cluster, &["new"], init, || run(init));

        for file in ["node1/cluster.toml", "node1/store.redb", "node1/store.count"] {
            fs::remove_file(path(file)).unwrap();
        }
        let opens = || crate::harness::assert_fails(cluster.run("serve --dir node1"), "no key yet");
        cut(&cluster, &["node1"], approve, || {
            run(approve);
            opens();
        });

        run("deal cluster.toml --out dealt");
        let share = fs::read(path("dealt/node1.share")).unwrap();
        let finish = || {
            run(import);
            let files = ["node1", "dealt"].into_iter().flat_map(|x| path(x).read_dir().unwrap());
            let copies = files.filter(|x| fs::read(x.as_ref().unwrap().path()).unwrap() == share);
            assert_eq!(copies.count(), 1);
            cluster.serve(1);
        };
        cut(&cluster, &["node1", "dealt"], import, finish);
    }
}
