//! Members are replaced, and the key stays.

use std::fs;

use mpcith_node::Home;
use mpcith_node::wire::Frame;

use crate::epochs::lock;
use crate::harness::{Cluster, Process, assert_fails};

/// A cluster that takes over from another at epoch 4.
pub struct Succession {
    pub new: Cluster,
    /// The option that names its definition.
    to: String,
}

impl Succession {
    /// `last` is one more line for the last old member.
    pub fn new(old: &Cluster, members: usize, last: &str) -> Self {
        let key = hex::encode(fs::read(old.local.member(1).join("public.key")).unwrap());
        let text = fs::read_to_string(old.local.path("cluster.toml")).unwrap();
        let entries = text[text.find("[[member]]").unwrap()..].replace("[[", "[[handover.");
        let plan = Home::open(&old.local.client()).unwrap().cluster().unwrap().plan;
        let (epochs, corrupt) = (plan.tree.epoch_count(), plan.quorum.corrupt());
        let section = format!("[handover]\npublic_key = '{key}'\nfrom = 4\ncorrupt = {corrupt}");
        let window = format!("{epochs}\n{section}\n{entries}{last}");
        let new = Cluster::new(members, plan.scheme().name(), &window, "");
        Self { to: format!("--to {}", new.local.path("cluster.toml").display()), new }
    }

    /// What an old member runs.
    pub fn give(&self) -> String {
        let definition = Home::open(&self.new.local.client()).unwrap().cluster().unwrap();
        format!("handover {} --fingerprint {}", self.to, definition.fingerprint())
    }

    /// Runs the handover with the first `givers` old members.
    pub fn run(&self, old: &Cluster, givers: usize) {
        let givers = (1..=givers).map(|member| old.start(member, &self.give()));
        let all: Vec<_> = givers.chain(self.new.start_all("handover")).collect();
        all.into_iter().for_each(|process| drop(process.finish().unwrap()));
    }

    /// Starts the new members, and returns them with the command that fences for them.
    pub fn serve(&self) -> (Vec<Process>, String) {
        let mut first = self.new.start(1, "serve");
        let fingerprint =
            first.wait_for("waiting for the old members to fence")["fingerprint"].take();
        first.wait_for("ready");
        let others = (2..=self.new.members).map(|member| self.new.serve(member));
        let fence = format!("fence {} --fingerprint {}", self.to, fingerprint.as_str().unwrap());
        ([first].into_iter().chain(others).collect(), fence)
    }
}

#[test]
fn after_a_lost_disk_other_members_sign_with_the_same_key_and_no_epoch_twice() {
    let old = Cluster::dealt("16", "");
    let mut old_servers = old.serve_all();
    // Epoch 9 is signed early, and the last is asked for by mistake.
    old.sign(9, 1).unwrap();
    (1..=4).for_each(|member| drop(old.ask(member, &lock(15, 1)).unwrap()));
    drop(old_servers.pop());
    fs::remove_dir_all(old.local.member(4)).unwrap();

    let next = Succession::new(&old, 4, "absent = true");
    let new = &next.new;
    assert_fails(new.run("dkg --dir node1"), "comes from `threshold handover`");
    assert_fails(
        old.run(&format!("handover --dir node1 {} --fingerprint 00", next.to)),
        "its fingerprint is",
    );
    next.run(&old, 3);
    old.sign(1, 1).unwrap();
    drop(old_servers);
    let key = |cluster: &Cluster| fs::read(cluster.local.member(1).join("public.key")).unwrap();
    assert_eq!(key(new), key(&old));

    let (mut servers, fence) = next.serve();
    let fence_at = |member| old.run(&format!("{fence} --dir node{member}"));
    assert_fails(
        old.run(&format!("fence --dir node1 {} --fingerprint 00", next.to)),
        "nothing is fenced",
    );
    // Two fences are too few, however often they come.
    for member in [1, 2, 2] {
        assert!(fence_at(member).unwrap().ends_with("fenced from epoch 4\n"));
    }
    let Ok(Frame::Fences(mut forged)) = new.ask(1, &Frame::Fences(vec![])) else { panic!() };
    forged[0].member = 3;
    assert!(matches!(new.ask(1, &Frame::Fences(forged)), Ok(Frame::Fences(all)) if all.len() == 2));
    assert_fails(new.sign(5, 2), "until enough of the members before these have fenced");
    let (can_sign, report) = new.status();
    assert!(!can_sign && report["members"][0]["duty"] == "waiting", "{report}");

    // Member 4 misses the third, and gets it from its peers.
    drop(servers.pop());
    fence_at(3).unwrap();
    servers[1] = new.serve(4);
    assert!(new.status().0);
    new.sign(5, 2).unwrap();
    assert_fails(new.sign(9, 2), "stays with the members before these");
    assert_fails(new.sign(3, 2), "given up");

    let _old_servers = [1, 2, 3].map(|member| old.serve(member));
    old.sign(3, 1).unwrap();
    assert_fails(old.sign(5, 1), "handed over to other members");
    assert_fails(old.run(&format!("{} --dir node1", next.give())), "has fenced");

    // One gateway serves both sides of the boundary.
    let gateway =
        crate::gateway::Gateway::start(&old, &format!("client {}", new.local.client().display()));
    let statuses =
        [(2, 1), (6, 1), (5, 1)].map(|(x, y)| gateway.sign(crate::gateway::request(x, y)).0);
    assert_eq!(statuses, [200, 200, 409]);
}

#[test]
fn at_four_of_five_a_newcomer_stands_in_for_the_lost_member() {
    let old = Cluster::dealt_to(5, "lean-test", "8\ncorrupt = 2", "");
    let next = Succession::new(&old, 3, "stand_in = 'node2'");
    next.run(&old, 4);
    let (_servers, fence) = next.serve();
    (1..=4).for_each(|member| drop(old.run(&format!("{fence} --dir node{member}")).unwrap()));
    next.new.sign(4, 1).unwrap();
}

#[test]
fn an_old_member_gives_nothing_to_a_definition_that_misdescribes_its_cluster() {
    let old = Cluster::dealt_to(5, "lean-test", "8\ncorrupt = 2", "");
    let next = Succession::new(&old, 3, "");
    let text = fs::read_to_string(next.new.local.path("cluster.toml")).unwrap();
    let key_of = |directory| {
        Home::open(&old.local.path(directory)).unwrap().identity.public_key().to_string()
    };
    let public_key = hex::encode(fs::read(old.local.member(1).join("public.key")).unwrap());
    for (from, to, cause) in [
        ("corrupt = 2", "corrupt = 1", "`corrupt`"),
        ("epochs = 8", "epochs = 9", "window"),
        (&key_of("node5"), &key_of("client"), "not this cluster's members"),
        (&public_key, &"0".repeat(104), "`public_key`"),
    ] {
        next.new.edit("cluster.toml", |_| text.replace(from, to));
        next.new.run("approve --dir client cluster.toml").unwrap();
        assert_fails(old.run(&format!("{} --dir node1", next.give())), cause);
    }
}
