//! What the commands read, write and leave alone.

use std::fs;

use serde_json::Value;

use crate::harness::{Cluster, assert_fails, command, outcome};

fn names(cluster: &Cluster, directory: &str) -> Vec<String> {
    let entries = cluster.local.path(directory).read_dir().unwrap();
    let mut names: Vec<_> =
        entries.map(|x| x.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// No member is serving, so each refusal comes before any is asked to lock the epoch.
#[test]
fn a_signature_replaces_no_secret_and_no_store() {
    let cluster = Cluster::dealt("2", "");
    fs::write(cluster.local.path("msg"), [0; 32]).unwrap();
    for (file, force, cause) in [
        ("client/identity.key", " --force", "secret identity or share"),
        ("node1/share-0.key", " --force", "secret identity or share"),
        ("node1/store.redb", "", "give --force"),
        ("node1/store.count", "", "give --force"),
        ("client/cluster.toml", "", "give --force"),
        ("msg", " --force", "would destroy"),
    ] {
        let before = fs::read(cluster.local.path(file)).unwrap();
        let line = format!("sign --dir client --epoch 0 --msg msg --sig {file}{force}");
        assert_fails(cluster.run(&line), cause);
        assert_eq!(fs::read(cluster.local.path(file)).unwrap(), before);
    }
}

#[test]
fn a_refused_command_has_written_nothing() {
    let cluster = Cluster::new(4, "lean-test", "4", "");
    cluster.run("deal cluster.toml --out dealt").unwrap();
    let (table, before) = (cluster.local.path("dealt/table.bin"), names(&cluster, "node1"));
    fs::write(&table, &fs::read(&table).unwrap()[..100]).unwrap();
    assert_fails(cluster.run("import --dir node1 dealt"), "is damaged");
    assert_eq!(names(&cluster, "node1"), before);

    let before = names(&cluster, "");
    assert_fails(cluster.run("init --dir . --name stray"), "no identity.key");
    assert_eq!(names(&cluster, ""), before);
}

#[test]
#[cfg(unix)]
fn a_definition_is_rewritten_behind_its_link_and_nothing_else_is() {
    let cluster = Cluster::new(4, "lean-test", "4", "");
    let path = |name| cluster.local.path(name);
    let link_to = |target| {
        fs::remove_file(path("client/cluster.toml")).unwrap();
        std::os::unix::fs::symlink(path(target), path("client/cluster.toml")).unwrap();
    };
    fs::copy(path("cluster.toml"), path("shared.toml")).unwrap();
    link_to("shared.toml");
    cluster.edit("cluster.toml", |text| text.replace("node4", "renamed"));
    cluster.run("approve --dir client cluster.toml").unwrap();
    assert!(path("client/cluster.toml").is_symlink());
    assert_eq!(fs::read(path("shared.toml")).unwrap(), fs::read(path("cluster.toml")).unwrap());

    link_to("node1/identity.key");
    assert_fails(cluster.run("approve --dir client cluster.toml"), "does not lead to a definition");
    cluster.run("approve --dir node1 cluster.toml").unwrap();
}

#[test]
#[cfg(unix)]
fn no_share_is_written_or_erased_through_a_link_to_something_else() {
    let cluster = Cluster::new(3, "lean-test", "2", "");
    let path = |name| cluster.local.path(name);
    let plant =
        |target| std::os::unix::fs::symlink(path(target), path("node1/share-0.key")).unwrap();
    let contents =
        || ["client/identity.key", "cluster.toml"].map(|name| fs::read(path(name)).unwrap());
    let before = contents();
    plant("client/identity.key");
    cluster.ceremony("dkg");
    cluster.ceremony("refresh");
    plant("cluster.toml");
    cluster.serve(1);
    assert!(contents() == before && !path("node1/share-0.key").is_symlink());
}

#[test]
fn a_definition_may_come_from_standard_input() {
    let cluster = Cluster::new(3, "lean-test", "2", "");
    let definition = fs::File::open(cluster.local.path("cluster.toml")).unwrap();
    let output =
        command(&cluster.local.path(""), "approve --dir client -").stdin(definition).output();
    assert_eq!(outcome(output.unwrap()), cluster.run("approve --dir client cluster.toml"));
}

#[test]
fn what_a_killed_command_left_goes_with_the_next() {
    let cluster = Cluster::new(4, "lean-test", "4", "");
    let path = |name| cluster.local.path(name);
    let left = [
        "dealt/.mpcith-0123456789ab.tmp",
        "node1/.mpcith-0123456789ab.tmp",
        "mpcith-cluster-1/lock",
    ];
    for file in left.map(path) {
        fs::create_dir_all(file.parent().unwrap()).and(fs::write(file, "1")).unwrap();
    }
    cluster.run("deal cluster.toml --out dealt").unwrap();
    cluster.run("approve --dir node1 cluster.toml").unwrap();
    let demo = command(&path(""), "demo --scheme lean-test").env("TMPDIR", path("")).output();
    outcome(demo.unwrap()).unwrap();
    assert!(left.map(path).iter().all(|file| !file.exists()));
}

#[test]
fn verify_and_inspect_read_what_sign_writes() {
    let cluster = Cluster::dealt("2", "");
    let (_servers, path) = (cluster.serve_all(), |name| cluster.local.path(name));
    fs::write(path("msg"), [7; 32]).and(fs::write(path("other"), [8; 32])).unwrap();
    let text = cluster.run("sign --dir client --timeout 120 --epoch 1 --msg msg --json").unwrap();
    let json: Value = serde_json::from_str(&text).unwrap();
    let key = json["pk"].as_str().unwrap();
    let wide: Vec<u8> =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    fs::write(path("json"), &text).and(fs::write(path("wide"), wide)).unwrap();
    fs::write(path("hex"), format!("{key}\r\n")).and(fs::write(path("stranger"), [0; 52])).unwrap();
    fs::write(path("changed"), text.replace("\"epoch\": 1", "\"epoch\": 0")).unwrap();
    fs::write(path("cut"), &text[..200]).unwrap();
    for (options, status) in [
        ("--pk node1/public.key --sig json", 0),
        ("--pk hex --sig wide --scheme lean-prod --epoch 1 --msg msg", 0),
        ("--pk json --sig json --msg json", 0),
        ("--pk stranger --sig json", 1),
        ("--pk hex --sig json --msg other", 1),
        ("--pk hex --sig json --epoch 0", 1),
        ("--pk hex --sig json --scheme lean-test", 1),
        ("--pk hex --sig changed", 1),
        ("--pk hex --sig cut", 1),
        ("--sig json", 2),
        ("--pk hex --sig msg", 2),
    ] {
        let output = command(&path(""), &format!("verify {options}")).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{options}");
    }

    let inspect = |file| {
        let mut tool = std::process::Command::new(env!("CARGO_BIN_EXE_mpcith-sign"));
        outcome(tool.arg("inspect").arg(path(file)).output().unwrap())
    };
    for (file, kind) in
        [("node1/public.key", "threshold public key"), ("json", "threshold signature")]
    {
        let shown = inspect(file).unwrap();
        assert!([kind, "lean-prod", key].iter().all(|part| shown.contains(part)), "{shown}");
    }
    fs::write(path("phrase"), "a".repeat(52)).unwrap();
    assert_fails(inspect("phrase"), "no key or signature");
}
