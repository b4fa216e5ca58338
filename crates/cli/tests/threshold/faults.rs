//! Strangers, liars, long frames and silence.

use std::net::{TcpListener, TcpStream};

use mpcith_node::wire::Frame;
use mpcith_xmss::field::Fp;
use serde_json::{Value, json};

use crate::epochs::lock;
use crate::gateway::{Gateway, request};
use crate::harness::{Cluster, assert_fails};

/// Member 1 lies in the first step of epoch 0, and in the second step of epoch 1.
#[test]
fn three_members_sign_while_the_fourth_lies_and_it_is_named() {
    let cluster = Cluster::dealt("3", "");
    let mut servers: Vec<_> = (1..=3).map(|member| cluster.serve(member)).collect();
    let lie = |request: &Frame, answer: &mut Frame| {
        if let (Frame::For { request, .. }, Frame::Testimony(reply, _)) = (request, answer)
            && matches!(**request, Frame::Lock { epoch: 0, .. } | Frame::Sign { epoch: 1, .. })
        {
            reply.release[0] += Fp::ONE;
        }
    };
    cluster.behind_proxy((1, "client"), lie, || {
        for epoch in [0, 1] {
            assert_fails(cluster.sign(epoch, 1), "no 3 of the 3 replies fit together");
        }
        servers.push(cluster.serve(4));
        let liars = [0, 1, 2].map(|epoch| {
            let options = "--msg 1.msg --json --timeout 120 --grace 120000";
            let json =
                cluster.run(&format!("sign --dir client --epoch {epoch} {options}")).unwrap();
            serde_json::from_str::<Value>(&json).unwrap()["liars"].take()
        });
        assert_eq!(liars, [json!(["node1"]), json!(["node1"]), Value::Null]);

        let mut gateway = Gateway::start(&cluster, "client");
        assert_eq!(gateway.sign(request(0, 1)).0, 200);
        assert_eq!(gateway.process.wait_for("a member has sent a wrong reply")["member"], "node1");
        let (_, page) = gateway.get("GET /metrics HTTP/1.1\r\nAuthorization: Bearer sesame", b"");
        assert!(page.contains(r#"member="node1"} 1"#), "{page}");
    });
}

/// Member 4 answers as the first release did, so its replies help to sign but prove nothing. Any one
/// of the other three could then be the liar, until the members account for the disputed value.
#[test]
fn an_audit_names_a_liar_whom_the_replies_leave_in_doubt() {
    let cluster = Cluster::dealt("1", "");
    let _servers = cluster.serve_all();
    fn is_a_lock(request: &Frame) -> bool {
        matches!(request, Frame::For { request, .. } if matches!(**request, Frame::Lock { .. }))
    }
    let lie = |request: &Frame, answer: &mut Frame| {
        if let (true, Frame::Testimony(reply, _)) = (is_a_lock(request), answer) {
            reply.release[0] += Fp::ONE;
        }
    };
    let unsigned = |request: &Frame, answer: &mut Frame| {
        if let (true, Frame::Testimony(reply, _)) = (is_a_lock(request), &answer) {
            *answer = Frame::Reply(reply.clone());
        }
    };
    std::fs::write(cluster.local.path("m"), [1; 32]).unwrap();
    let sign =
        || cluster.run("sign --dir client --epoch 0 --msg m --json --timeout 120 --grace 120000");
    let json = cluster
        .behind_proxy((1, "client"), lie, || cluster.behind_proxy((4, "client"), unsigned, sign));
    assert_eq!(serde_json::from_str::<Value>(&json.unwrap()).unwrap()["liars"], json!(["node1"]));
}

#[test]
fn only_named_clients_may_ask_and_only_pinned_members_are_believed() {
    let cluster = Cluster::dealt("1", "");
    let mut servers = cluster.serve_all();
    std::fs::write(cluster.local.path("m"), [1; 32]).unwrap();
    let sign =
        |who| cluster.run(&format!("sign --dir {who} --epoch 0 --msg m --json --timeout 120"));
    let entry = cluster.run("init --dir stranger --name stranger").unwrap();
    cluster.run("approve --dir stranger cluster.toml").unwrap();
    let stranger = cluster.endpoint("stranger");
    let ask = async { stranger.call(1, None).await?.ask(&lock(0, 1)).await.map(drop) };
    assert_fails(cluster.runtime.block_on(ask), "it does not know our certificate");
    assert!(
        servers[0].wait_for("connection refused")["error"]
            .as_str()
            .unwrap()
            .contains("unknown certificate")
    );
    assert_fails(sign("stranger"), "it does not know our certificate");
    assert_fails(sign("node2"), "only the clients in its node.toml may ask");

    // Neither has locked anything, and the stranger is let in by naming it.
    cluster.sign(0, 2).unwrap();
    servers.clear();
    (1..=4).for_each(|m| cluster.edit(&format!("node{m}/node.toml"), |text| text + &entry));
    servers = cluster.serve_all();
    assert_fails(sign("stranger"), "locked to another message");

    let [first, second] = [1, 2].map(|member| cluster.address(member));
    cluster.edit("client/cluster.toml", |text| text.replace(&first, &second));
    let impostor = cluster.runtime.block_on(cluster.endpoint("client").call(1, None));
    assert_fails(impostor.map(drop), "it presented an unknown certificate");
    drop(servers);
}

#[test]
fn a_bad_frame_is_refused_from_its_header_and_the_member_goes_on() {
    let cluster = Cluster::dealt("1", "");
    let _server = cluster.serve(1);
    for (bytes, cause) in [
        (
            &[1, 2, 0xff, 0xff, 0xff, 0xff][..],
            "a frame of 4294967295 bytes is over the limit of 262144",
        ),
        (&[1, 2, 1, 0, 4, 0], "over the limit"),
        (&[9, 2, 0, 0, 0, 0], "format version 9"),
        (&[1, 2, 1, 0, 0, 0, 0], "malformed"),
        (&[1, 64, 0, 0, 0, 0], "not a request"),
    ] {
        let mut connection = cluster.call(1);
        cluster.runtime.block_on(connection.send_bytes(bytes)).unwrap();
        assert_fails(cluster.runtime.block_on(connection.receive()).map(drop), cause);
    }
    cluster.ask(1, &lock(0, 1)).unwrap();
}

#[test]
fn silent_members_and_callers_are_timed_out() {
    let cluster = Cluster::dealt("1", "");
    // These accept a connection, as the system does for them, and never say a word.
    let mut silent: Vec<_> =
        (1..=4).map(|m| TcpListener::bind(cluster.address(m)).unwrap()).collect();
    std::fs::write(cluster.local.path("m"), [1; 32]).unwrap();
    assert_fails(
        cluster.run("sign --dir client --epoch 0 --msg m --json --timeout 1"),
        "within 1 s",
    );
    silent.truncate(1);
    let mut servers: Vec<_> = (2..=4).map(|member| cluster.serve(member)).collect();
    cluster.sign(0, 1).unwrap();

    servers.clear();
    cluster.edit("node2/node.toml", |text| format!("timeout_seconds = 1\n{text}"));
    let (mut server, _caller) = (cluster.serve(2), TcpStream::connect(cluster.address(2)).unwrap());
    assert_eq!(server.wait_for("connection refused")["error"], "no handshake within 1 s");
}

/// The test plays members 1 and 2, and member 3 calls them.
#[test]
fn a_ceremony_names_the_member_that_is_absent_silent_or_out_of_order() {
    let cluster = Cluster::new(3, "lean-test", "1", "timeout_seconds = 4");
    assert_fails(cluster.start(1, "dkg --wait 1").finish(), "it has not connected within 1 s");
    let listeners = [1, 2].map(|member| TcpListener::bind(cluster.address(member)).unwrap());
    let certificate = [&[1, 64, 192, 0, 0, 0][..], &[0; 192]].concat();
    for (bytes, cause) in [
        (&[][..], "member 2 (node2): it has been silent for 4 s"),
        (&[1, 64, 0, 0, 0, 1], "member 2 (node2): a frame of 16777216 bytes is over the limit"),
        (&[1, 65, 0, 0, 0, 0], "member 2 (node2): it sent a frame out of turn"),
    ] {
        let member = cluster.start(3, "dkg");
        let mut calls = [1, 2].map(|number| cluster.answer(number, &listeners[number - 1]));
        for (call, bytes) in calls.iter_mut().zip([&certificate[..], bytes]) {
            let hello = Frame::Hello { plan: [0; 32], session: None }.encode();
            cluster.runtime.block_on(call.send_bytes(&[&hello[..], bytes].concat())).unwrap();
        }
        assert_fails(member.finish(), cause);
    }
}
