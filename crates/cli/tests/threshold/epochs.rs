//! No epoch ever signs two messages.

use std::fs;
use std::time::Duration;

use mpcith_node::wire::Frame;
use mpcith_node::{Client, Home};

use crate::harness::{Cluster, PATIENCE, assert_fails};

pub fn lock(epoch: u32, byte: u8) -> Frame {
    Frame::Lock { epoch, message: [byte; 32] }
}

#[test]
fn of_concurrent_requests_at_most_one_message_is_ever_signed() {
    const EPOCHS: u32 = 12;
    let cluster = Cluster::dealt(&EPOCHS.to_string(), "");
    let (_servers, barrier) = (cluster.serve_all(), std::sync::Barrier::new(4));
    let home = Home::open(&cluster.local.client()).unwrap();
    let client = || Client::new(&home, Default::default(), Default::default(), PATIENCE).unwrap();
    // One epoch is decided beforehand, since every race may end in a tie.
    (1..=3).for_each(|member| drop(cluster.ask(member, &lock(1, 0)).unwrap()));
    // Two clients want one message and two another, and each gets to a different member first.
    let race = |member: usize| {
        let (client, byte) = (client(), member as u8 % 2);
        let sign = |epoch| {
            barrier.wait();
            if epoch % 3 == 0 {
                let _ = cluster.ask(member, &lock(epoch, byte));
            }
            client.sign(epoch, &[byte; 32]).ok().map(|(_, signature)| signature.to_bytes())
        };
        (0..EPOCHS).map(sign).collect::<Vec<_>>()
    };
    let results = std::thread::scope(|scope| {
        [1, 2, 3, 4].map(|member| scope.spawn(move || race(member))).map(|x| x.join().unwrap())
    });
    let (client, mut signed) = (client(), 0);
    for epoch in 0..EPOCHS {
        let again = [0, 1].map(|byte| client.sign(epoch, &[byte; 32]).ok().map(|x| x.1.to_bytes()));
        let during = results.iter().map(|theirs| &theirs[epoch as usize]);
        let signatures: std::collections::HashSet<_> = during.chain(&again).flatten().collect();
        assert!(signatures.len() <= 1, "epoch {epoch}");
        signed += signatures.len();
    }
    assert!(signed > 0);
}

#[test]
fn another_quorum_gives_the_same_signature_and_no_second() {
    let cluster = Cluster::dealt("2", "");
    let mut servers = vec![cluster.serve(1), cluster.serve(2), cluster.serve(3)];
    let signature = cluster.sign(0, 1).unwrap();
    servers[0] = cluster.serve(4);
    drop(servers.remove(1));
    assert_fails(
        cluster.sign(0, 1),
        "signing needs 3 of the 4 members; member 1 (node1): cannot reach",
    );
    servers.push(cluster.serve(2));
    assert_eq!(cluster.sign(0, 1), Ok(signature));
    assert_fails(cluster.sign(0, 2), "epoch 0 is locked to another message");
    assert_fails(cluster.sign(2, 2), "outside the key's window");

    // Two against two: the epoch is lost, which is the safe outcome.
    servers.push(cluster.serve(1));
    (1..=4).for_each(|member| drop(cluster.ask(member, &lock(1, member as u8 % 2)).unwrap()));
    assert!(cluster.sign(1, 0).is_err() && cluster.sign(1, 1).is_err());
}

/// The kill comes before the request is read, at various moments of its commit, and after the
/// reply. A test in `mpcith-node` cuts the commit itself after each single write.
#[test]
fn a_member_that_has_replied_remembers_after_kill_9() {
    let delays = [0, 100, 200, 400, 800, 1500, 3000, 6000].map(Some);
    let cluster = Cluster::dealt("9", "");
    let mut server = cluster.serve(1);
    for (delay, epoch) in delays.into_iter().chain([None]).zip(0..) {
        let mut connection = cluster.call(1);
        cluster.runtime.block_on(connection.ask(&Frame::Query)).unwrap();
        cluster.runtime.block_on(connection.send(&lock(epoch, 1))).unwrap();
        let early =
            delay.is_none().then(|| cluster.runtime.block_on(connection.receive()).unwrap());
        std::thread::sleep(Duration::from_micros(delay.unwrap_or(0)));
        drop(server);
        let reply = early.or_else(|| cluster.runtime.block_on(connection.receive()).ok());

        server = cluster.serve(1);
        let [other, same] = [2, 1].map(|byte| cluster.ask(1, &lock(epoch, byte)).ok());
        assert!(other.is_some() != same.is_some());
        assert!(reply.is_none() || same == reply);
    }
}

#[test]
fn killing_every_member_between_or_after_the_steps_changes_nothing() {
    let cluster = Cluster::dealt("1", "");
    let servers = cluster.serve_all();
    (1..=4).for_each(|member| drop(cluster.ask(member, &lock(0, 1)).unwrap()));
    drop(servers);
    let signatures = [(); 2].map(|()| {
        let _servers = cluster.serve_all();
        assert_fails(cluster.sign(0, 2), "locked to another message");
        cluster.sign(0, 1).unwrap()
    });
    assert_eq!(signatures[0], signatures[1]);
}

#[test]
fn a_member_with_a_missing_damaged_or_busy_store_does_not_start() {
    let cluster = Cluster::dealt("2", "");
    let path = |name: &str| cluster.local.member(1).join(name);
    let (older, server) = (fs::read(path("store.redb")).unwrap(), cluster.serve(1));
    cluster.ask(1, &lock(0, 0xa7)).unwrap();
    assert_fails(cluster.start(1, "serve").finish(), "another process is using this node");
    drop(server);

    let refuses =
        |name: &str| assert_fails(cluster.start(1, "serve").finish_unless("listening"), name);
    for name in ["store.redb", "store.count", "share-0.key", "table-0.bin", "identity.key"] {
        let intact = fs::read(path(name)).unwrap();
        let mut flipped = intact.clone();
        let locks = (0..intact.len() - 32).filter(|&at| intact[at..at + 32] == [0xa7; 32]);
        locks.chain([intact.len() / 2]).for_each(|at| flipped[at] ^= 1);
        for damaged in [&flipped, &intact[..intact.len() / 2], &[]] {
            fs::write(path(name), damaged).unwrap();
            refuses(name);
        }
        fs::remove_file(path(name)).unwrap();
        // Setting up again must not quietly replace what is missing.
        let _ = cluster.run("init --dir node1 --name node1");
        let _ = cluster.run("approve --dir node1 cluster.toml");
        refuses(name);
        fs::write(path(name), intact).unwrap();
    }
    let _server = cluster.serve(1);
    assert_fails(cluster.ask(1, &lock(0, 2)).map(drop), "locked to another message");
    drop(_server);
    fs::write(path("store.redb"), older).unwrap();
    refuses("it has lost its latest changes");
}
