//! Every command, killed or out of space at each of its writes, syncs and renames, by strace.
//!
//! `MPCITH_CUTS` narrows this to the calls that it lists, with commas between them.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use mpcith_node::wire::Frame;

use crate::epochs::lock;
use crate::handover::Succession;
use crate::harness::{Cluster, Process, assert_fails, copy};

const CALLS: &str = "write,pwrite64,ftruncate,fsync,fdatasync,/^rename,/^unlink";

fn members(cluster: &Cluster) -> Vec<PathBuf> {
    (1..=cluster.members).map(|member| cluster.local.member(member)).collect()
}

/// Cuts `line` short at each call in turn, from the same state of these directories, and then calls
/// `recover`. The processes of `others` run beside it, and are killed when it ends.
fn cut(
    cluster: &Cluster,
    directories: &[PathBuf],
    (line, others): (&str, &dyn Fn() -> Vec<Process>),
    recover: impl Fn(),
) {
    let (trace, saved) = (cluster.local.path("trace"), |x: &PathBuf| x.with_extension("saved"));
    directories.iter().for_each(|directory| copy(directory, &saved(directory)));
    let (mut cuts, calls) = (0, std::env::var("MPCITH_CUTS").unwrap_or(CALLS.into()));
    for (call, fault) in calls.split(',').flat_map(|x| [(x, "signal=KILL"), (x, "error=ENOSPC")]) {
        for when in 1..1000 {
            directories.iter().for_each(|directory| copy(&saved(directory), directory));
            let (others, mut strace) = (others(), Command::new("strace"));
            strace.current_dir(cluster.local.path("")).args(["-yo", "trace", "-e"]);
            strace.args([format!("trace={call}"), format!("--inject={call}:{fault}:when={when}")]);
            strace.args([env!("CARGO_BIN_EXE_mpcith-sign"), "threshold"]).args(line.split(' '));
            let output = strace.output().expect("this test needs strace");
            drop(others);
            let (log, trace) =
                (String::from_utf8_lossy(&output.stderr), fs::read_to_string(&trace).unwrap());
            let failed = trace.lines().find(|line| line.contains("INJECTED"));
            if failed.is_none() && !trace.contains("SIGKILL") {
                assert!(output.status.success(), "{log}");
                break;
            }
            eprintln!("{line}: {fault} at {call} {when}");
            // Threads wake each other with a write too, which no full disk can make fail.
            let is_a_wakeup = failed.is_some_and(|line| line.contains("eventfd"));
            assert!(
                is_a_wakeup || !(log.contains("panicked") || log.contains("cheating")),
                "{log}"
            );
            recover();
            cuts += 1;
        }
    }
    println!("{line}: {cuts} cuts");
    assert!(cuts > 0);
}

/// How many files in these directories have exactly these bytes.
fn copies(bytes: &[u8], directories: &[PathBuf]) -> usize {
    let files = directories.iter().flat_map(|directory| directory.read_dir().unwrap());
    files.filter(|file| fs::read(file.as_ref().unwrap().path()).unwrap() == bytes).count()
}

fn signs(cluster: &Cluster) {
    let _servers = cluster.serve_all();
    cluster.sign(1, 1).unwrap();
}

#[test]
#[ignore = "needs strace"]
fn setting_up_finishes_when_it_is_run_again() {
    let cluster = Cluster::new(3, "lean-test", "2", "");
    let (path, run) = (|name| cluster.local.path(name), |line| drop(cluster.run(line).unwrap()));
    ["new", "dealt"].map(path).iter().for_each(|new| fs::create_dir(new).unwrap());
    let init = "init --dir new --name new";
    cut(&cluster, &[path("new")], (init, &Vec::new), || run(init));

    for file in ["node1/cluster.toml", "node1/store.redb", "node1/store.count"] {
        fs::remove_file(path(file)).unwrap();
    }
    let approve = "approve --dir node1 cluster.toml";
    cut(&cluster, &[path("node1")], (approve, &Vec::new), || {
        run(approve);
        assert_fails(cluster.run("serve --dir node1"), "no key yet");
    });

    let deal = "deal cluster.toml --out dealt";
    cut(&cluster, &[path("dealt")], (deal, &Vec::new), || {
        if let Err(error) = cluster.run(deal) {
            assert!(
                error.contains("remove it first") || path("dealt/record.bin").exists(),
                "{error}"
            );
        }
    });

    let (import, both) = ("import --dir node1 dealt", ["node1", "dealt"].map(path));
    let share = fs::read(path("dealt/node1.share")).unwrap();
    cut(&cluster, &both, (import, &Vec::new), || {
        run(import);
        assert_eq!(copies(&share, &both), 1);
        cluster.serve(1);
    });
}

#[test]
#[ignore = "needs strace, and takes minutes"]
fn key_generation_finishes_when_it_is_run_again() {
    let cluster = Cluster::new(3, "lean-test", "2\nbatch = 1", "");
    let others = || vec![cluster.start(2, "dkg"), cluster.start(3, "dkg")];
    cut(&cluster, &members(&cluster), ("dkg --dir node1", &others), || {
        cluster.ceremony("dkg");
        signs(&cluster);
    });
}

#[test]
#[ignore = "needs strace, and takes minutes"]
fn a_refresh_finishes_when_it_is_run_again_and_leaves_no_old_share() {
    let cluster = Cluster::dealt_to(3, "lean-test", "2", "");
    let share = fs::read(cluster.local.member(1).join("share-0.key")).unwrap();
    let others = || vec![cluster.start(2, "refresh"), cluster.start(3, "refresh")];
    cut(&cluster, &members(&cluster), ("refresh --dir node1", &others), || {
        cluster.ceremony("refresh");
        assert_eq!(copies(&share, &members(&cluster)), 0);
        signs(&cluster);
    });
}

#[test]
#[ignore = "needs strace, and takes minutes"]
fn a_handover_and_a_fence_finish_when_they_are_run_again() {
    let old = Cluster::dealt_to(3, "lean-test", "8", "");
    let next = Succession::new(&old, 3, "");
    let others = || {
        let givers = (1..=3).map(|member| old.start(member, &next.give()));
        givers.chain([2, 3].map(|member| next.new.start(member, "handover"))).collect()
    };
    let keyless = members(&next.new);
    cut(&next.new, &keyless, ("handover --dir node1", &others), || next.run(&old, 3));
    next.run(&old, 3);

    // If its fence has left it, the old member refuses, wherever it was cut.
    let fence = format!("{} --dir node1", next.serve().1);
    let fences = || match next.new.ask(1, &Frame::Fences(vec![])) {
        Ok(Frame::Fences(all)) => all.len(),
        _ => panic!("no answer"),
    };
    let all = [keyless, vec![old.local.member(1)]].concat();
    cut(&old, &all, (&fence, &|| next.new.serve_all()), || {
        let (_new, server) = (next.new.serve_all(), old.serve(1));
        assert!(fences() == 0 || old.ask(1, &lock(5, 1)).is_err());
        drop(server);
        old.run(&fence).unwrap();
        assert_eq!(fences(), 1);
    });
}
