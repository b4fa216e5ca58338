//! Each operator trusts only its own client.

use std::fs;
use std::time::{Duration, Instant};

use mpcith_node::wire::{Frame, samples};
use mpcith_xmss::field::Fp;

use crate::epochs::lock;
use crate::harness::{Cluster, assert_fails};

/// Member i names the client in `clientI` alone.
fn one_client_each(window: &str) -> Cluster {
    let cluster = Cluster::dealt(window, "");
    for i in 1..=4 {
        let entry = cluster.run(&format!("init --dir client{i} --name own")).unwrap();
        cluster.run(&format!("approve --dir client{i} cluster.toml")).unwrap();
        let settings = format!("version = 1\nmembers_may_collect = true\n{entry}");
        cluster.edit(&format!("node{i}/node.toml"), |_| settings);
    }
    fs::write(cluster.local.path("m"), [1; 32]).unwrap();
    cluster
}

/// A request of the client's own to its member.
fn ask(cluster: &Cluster, member: usize, request: &Frame) -> Result<Frame, mpcith_node::Error> {
    let client = cluster.endpoint(&format!("client{member}"));
    cluster.runtime.block_on(async { client.call(member, None).await?.ask(request).await })
}

fn sign(cluster: &Cluster, client: usize, epoch: u32) -> Result<String, String> {
    let options = "--msg m --json --timeout 120 --grace 120000";
    cluster.run(&format!("sign --dir client{client} --epoch {epoch} {options}"))
}

#[test]
fn clients_that_agree_all_get_the_signature_and_one_alone_makes_no_lock_elsewhere() {
    let cluster = one_client_each("2");
    let mut servers = cluster.serve_all();
    cluster.run("status --dir client1 --timeout 120").unwrap();
    let asked = Instant::now();
    assert_fails(sign(&cluster, 1, 1), "epoch 1 has not been locked");
    assert!(asked.elapsed() >= Duration::from_secs(3), "a member waits for its own client");
    (2..=4).for_each(|member| drop(ask(&cluster, member, &lock(1, 2)).unwrap()));
    assert_fails(sign(&cluster, 1, 1), "locked to another message");

    (1..=4).for_each(|member| drop(ask(&cluster, member, &lock(0, 1)).unwrap()));
    let signed = [1, 2, 3, 4].map(|client| sign(&cluster, client, 0).unwrap());
    assert!(signed.iter().all(|json| *json == signed[0]));

    // Nothing is released to a member, or passed on, unless the operator has opted in.
    servers.truncate(2);
    for member in [3, 4] {
        cluster.edit(&format!("node{member}/node.toml"), |text| text.replace("true", "false"));
        servers.push(cluster.serve(member));
    }
    for client in [1, 3] {
        assert_fails(sign(&cluster, client, 0), "signing needs 3 of the 4 members");
        assert_fails(cluster.run(&format!("status --dir client{client} --timeout 120")), "needs 3");
    }
}

#[test]
fn a_members_audit_is_a_step_of_signing_and_is_logged_under_its_name() {
    let cluster = one_client_each("8");
    let (mut server, member) = (cluster.serve(1), cluster.endpoint("node3"));
    let audit = samples().into_iter().find(|frame| matches!(frame, Frame::Audit { .. })).unwrap();
    let ask = async { member.call(1, None).await?.ask(&audit).await.map(drop) };
    assert_fails(cluster.runtime.block_on(ask), "has not been locked");
    let entry = server.wait_for("request");
    assert_eq!([&entry["step"], &entry["client"]], ["audit", "member node3"]);
}

#[test]
fn a_client_collects_with_a_stride_too() {
    let cluster = one_client_each("1\nstride = 2");
    let _servers = cluster.serve_all();
    (2..=4).for_each(|member| drop(ask(&cluster, member, &lock(0, 1)).unwrap()));
    sign(&cluster, 1, 0).unwrap();
}

/// The test stands between client 1 and its member, and alters all that it passes on from member 2.
#[test]
fn a_member_that_passes_replies_on_cannot_frame_another() {
    let cluster = one_client_each("1");
    let _servers = cluster.serve_all();
    (1..=4).for_each(|member| drop(ask(&cluster, member, &lock(0, 1)).unwrap()));
    let alter = |request: &Frame, answer: &mut Frame| {
        if let (Frame::For { member: 2, .. }, Frame::Testimony(reply, _)) = (request, answer) {
            reply.release[0] += Fp::ONE;
        }
    };
    let json = cluster.behind_proxy((1, "client1"), alter, || sign(&cluster, 1, 0));
    assert!(!json.unwrap().contains("liars"));
}
