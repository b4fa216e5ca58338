//! The commands as a user meets them.

use std::fs;
use std::io::{Read, Write};

use mpcith_xmss::signature::Verifier;
use mpcith_xmss::{Scheme, Signature, VerifyingKey};
use serde_json::Value;

use crate::harness::{Cluster, assert_fails, command, outcome};

fn bytes(line: &Value, name: &str) -> Vec<u8> {
    hex::decode(line[name].as_str().unwrap()).unwrap()
}

#[test]
fn the_demo_prints_a_valid_vector_and_cleans_up() {
    let directory = tempfile::tempdir().unwrap();
    for (line, scheme) in
        [("demo --json", "lean-prod"), ("demo --json --scheme P2-W2-H18", "p2-w2-h18")]
    {
        let output = command(directory.path(), line).env("TMPDIR", directory.path()).output();
        let line: Value = serde_json::from_str(&outcome(output.unwrap()).unwrap()).unwrap();
        assert_eq!((line["scheme"].as_str(), line.as_object().unwrap().len()), (Some(scheme), 5));
        let (scheme, epoch) = (scheme.parse::<Scheme>().unwrap(), line["epoch"].as_u64().unwrap());
        let signature = Signature::from_bytes(scheme, epoch as u32, &bytes(&line, "sig")).unwrap();
        let key = VerifyingKey::from_bytes(scheme, &bytes(&line, "pk")).unwrap();
        key.verify(&bytes(&line, "msg"), &signature).unwrap();
        assert_eq!(directory.path().read_dir().unwrap().count(), 0);
    }
}

#[test]
fn verify_tells_bad_signatures_from_bad_usage() {
    let cluster = Cluster::dealt("2", "");
    let _servers = cluster.serve_all();
    let signature = cluster.sign(1, 7).unwrap();
    fs::write(cluster.local.path("short"), &signature[1..]).unwrap();
    fs::write(cluster.local.path("large"), [0xff; 52]).unwrap();
    let good = "verify --scheme lean-prod --epoch 1 --pk node1/public.key --msg 7.msg --sig 7.sig";
    for (from, to, status) in [
        ("lean-prod", "LEAN-PROD", 0),
        ("epoch 1", "epoch 0", 1),
        ("lean-prod", "lean-test", 1),
        ("7.sig", "short", 1),
        ("7.sig", "absent", 2),
        ("7.msg", "large", 2),
        ("node1/public.key", "large", 2),
        ("lean-prod", "p2-w2-h18", 2),
        ("lean-prod", "lean", 2),
    ] {
        let output = command(&cluster.local.path(""), &good.replace(from, to)).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{to}");
    }
}

#[test]
fn operators_assemble_a_definition_from_what_init_prints() {
    let cluster = Cluster::new(3, "lean-test", "1", "");
    let init =
        |name| cluster.run(&format!("init --dir {name} --name {name} --address {name}:1")).unwrap();
    let entries = ["a", "b", "c"].map(init);
    assert_eq!(init("a"), entries[0], "a second init keeps the identity");
    let text = format!(
        "version = 1\nscheme = 'lean-prod'\nfirst_epoch = 0\nepochs = 9\n{}",
        entries.concat()
    );
    fs::write(cluster.local.path("new.toml"), text).unwrap();

    assert_fails(cluster.run("serve --dir nowhere"), "run `threshold init`");
    assert_fails(cluster.run("serve --dir a"), "run `threshold approve`");
    assert_fails(cluster.run("approve --dir a new.toml --fingerprint 00"), "its fingerprint is");
    let approved = cluster.run("approve --dir a new.toml").unwrap();
    assert!(approved.contains("3 of 3 members sign") && approved.contains("as member 1"));
    let fingerprint = approved.split_whitespace().last().unwrap();
    cluster.run(&format!("approve --dir b new.toml --fingerprint {fingerprint}\r")).unwrap();
    assert_fails(cluster.run("serve --dir a"), "there is no key yet");
    assert_fails(cluster.run("serve --dir client"), "not a member's");
    cluster.edit("new.toml", |text| format!("signers = 2\n{text}"));
    assert_fails(cluster.run("approve --dir c new.toml"), "2 of 3 is unsafe");
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let mode = |name| cluster.local.path(name).metadata().unwrap().permissions().mode() & 0o777;
        assert_eq!([mode("a"), mode("a/identity.key")], [0o700, 0o600]);
    }
}

#[test]
fn a_dealers_share_is_imported_once_and_only_with_its_own_table() {
    let cluster = Cluster::new(4, "lean-test", "4", "");
    let path = |name| cluster.local.path(name);
    let key = cluster.run("-q deal cluster.toml --out one").unwrap();
    cluster.run("deal cluster.toml --out two").unwrap();
    assert_fails(cluster.run("deal cluster.toml --out one"), "not empty");
    fs::copy(path("one/table.bin"), path("two/table.bin")).unwrap();
    assert_fails(cluster.run("import --dir node1 two"), "the table is damaged");
    fs::copy(path("one/node3.share"), path("one/node2.share")).unwrap();
    assert_fails(cluster.run("import --dir node2 one"), "another member's");

    assert_eq!(cluster.run("-q import --dir node1 one"), Ok(key));
    assert!(!path("one/node1.share").exists());
    assert_fails(cluster.run("import --dir node1 two"), "has a key already");
    cluster.edit("cluster.toml", |text| text.replace("node4", "renamed"));
    cluster.run("approve --dir node1 cluster.toml").unwrap();
    cluster.edit("cluster.toml", |text| text.replace("epochs = 4", "epochs = 5"));
    assert_fails(cluster.run("approve --dir node1 cluster.toml"), "has shares for another");

    // The store, not the node's own copy, says which definition the shares are for.
    fs::copy(path("cluster.toml"), path("node1/cluster.toml")).unwrap();
    assert_fails(cluster.run("serve --dir node1"), "made for another definition");
    cluster.run("approve --dir node1 node2/cluster.toml").unwrap();
    cluster.serve(1);
}

#[test]
fn status_logs_and_metrics_follow_the_signing() {
    let cluster = Cluster::dealt("10", "metrics = '127.0.0.1:0'");
    assert_fails(cluster.run("status --dir client --timeout 120"), "0 are ready");
    let mut first = cluster.start(1, "serve");
    let metrics = first.wait_for("serving metrics")["address"].take();
    assert_eq!(first.wait_for("listening")["address"], cluster.address(1));
    let _others = [2, 3].map(|member| cluster.serve(member));
    cluster.sign(6, 1).unwrap();
    assert_fails(cluster.ask(1, &crate::epochs::lock(6, 2)).map(drop), "locked to another");
    let entry = first.wait_for("request");
    assert!(entry["client"] == "client" && entry["epoch"] == 6 && entry["outcome"] == "ok");

    let status = cluster.run("status --dir node4 --timeout 120 --json").unwrap();
    let members = serde_json::from_str::<Value>(&status).unwrap()["members"].take();
    assert!(members[0]["key"]["epochs_left"] == 3 && members[0]["error"].is_null());
    assert!(members[3]["key"]["epochs_left"] == 10 && members[3]["error"].is_string());

    let (mut socket, mut page) =
        (std::net::TcpStream::connect(metrics.as_str().unwrap()).unwrap(), String::new());
    socket.write_all(b"GET /metrics HTTP/1.1\r\nHost: node\r\n\r\n").unwrap();
    socket.read_to_string(&mut page).unwrap();
    for line in [
        "mpcith_epochs_left 3",
        r#"mpcith_requests_total{step="sign",outcome="ok"} 1"#,
        r#"mpcith_requests_total{step="lock",outcome="conflict"} 1"#,
    ] {
        assert!(page.lines().any(|other| other == line), "{page}");
    }
}
