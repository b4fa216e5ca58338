//! Threshold XMSS in the setting of the paper's Tables 4 and 5: five members, two of whom may
//! cheat, Poseidon2, and an uplink of 200 Mbit/s each.
//!
//! ```text
//! cargo bench -p mpcith-node -- sign W DELAY_MS RUNS   the table in full, then with nothing stored
//! cargo bench -p mpcith-node -- dkg W DELAY_MS EPOCHS  a delay of 0 turns the simulated link off
//! ```
//!
//! The members are real nodes in one process, with TLS on loopback and their stores on the disk.
//! The link is simulated under TLS. Bytes are those that the busiest member hands to TCP.

use std::sync::Arc;
use std::time::{Duration, Instant};

use mpcith_node::net::Uplink;
use mpcith_node::{Ceremony, Client, Cluster, Error, Home, LocalCluster, Node, Server, Task, deal};
use mpcith_xmss::Backend;

const MEMBERS: usize = 5;
const PATIENCE: Duration = Duration::from_secs(600);

struct Setting {
    w: u32,
    delay_ms: u32,
}

impl Setting {
    fn uplink(&self) -> Arc<Uplink> {
        let delay = Duration::from_millis(self.delay_ms.into());
        Arc::new(if delay.is_zero() { Uplink::default() } else { Uplink::simulated(delay, 200e6) })
    }

    fn cluster(&self, epochs: u32, stride: u32) -> Result<(LocalCluster, Vec<Node>), Error> {
        let definition = format!(
            "scheme = 'p2-w{}-h18'\nfirst_epoch = 0\nepochs = {epochs}\ncorrupt = 2\nstride = {stride}",
            self.w
        );
        let local = LocalCluster::new(MEMBERS, &definition, "timeout_seconds = 600")?;
        let open = |member| Home::open(&local.member(member))?.into_node(Backend::detect());
        let nodes = (1..=MEMBERS).map(open).collect::<Result<_, _>>()?;
        Ok((local, nodes))
    }

    fn report(&self, what: &str, seconds: f64, rounds: u64, bytes: u64) {
        let (Self { w, delay_ms }, peak) = (self, peak_megabytes().unwrap_or(0));
        println!("{what},{w},{delay_ms},{seconds:.3},{rounds},{bytes},{peak}");
    }

    fn generate(&self, epochs: u32) -> Result<(), Error> {
        let ((_local, nodes), start) = (self.cluster(epochs, 1)?, Instant::now());
        let ceremony = Ceremony {
            task: Task::Generate,
            from: None,
            keep_locks: false,
            restart: false,
            wait: PATIENCE,
        };
        let spawn = |mut node: Node| {
            let uplink = self.uplink();
            std::thread::spawn(move || {
                Ok((ceremony.run(&mut node, uplink.clone())?, uplink.sent()))
            })
        };
        let threads: Vec<_> = nodes.into_iter().map(spawn).collect();
        let counts = threads.into_iter().map(|thread| thread.join().expect("no member panics"));
        let (rounds, bytes) =
            counts.collect::<Result<Vec<_>, Error>>()?.into_iter().max().unwrap_or_default();
        self.report(&format!("dkg-{epochs}"), start.elapsed().as_secs_f64(), rounds, bytes);
        Ok(())
    }

    /// The client is connected beforehand, as a validator's would be. Links between the members
    /// are made for each signature, and count. The time is the median, and the rest the largest.
    fn sign(&self, what: &str, runs: u32, stride: u32) -> Result<(), Error> {
        let (local, nodes) = self.cluster(runs, stride)?;
        deal(
            &Cluster::load(&local.path("cluster.toml"))?,
            Backend::detect(),
            &local.path("dealt"),
        )?;
        let mut servers = vec![];
        for mut node in nodes {
            let uplink = self.uplink();
            node.import(&local.path("dealt"))?;
            servers.push((Server::start(node, uplink.clone())?, uplink));
        }
        let client =
            Client::new(&Home::open(&local.client())?, Backend::detect(), self.uplink(), PATIENCE)?;
        client.status().into_iter().try_for_each(|status| status.map(drop))?;

        let counts = || servers.iter().map(|(server, uplink)| (server.rounds(), uplink.sent()));
        let (mut times, mut rounds, mut bytes) = (vec![], 0, 0);
        for epoch in 0..runs {
            let (before, start) = (counts().collect::<Vec<_>>(), Instant::now());
            client.sign(epoch, &[epoch as u8; 32])?;
            times.push(start.elapsed());
            // The member who was not needed finishes too.
            std::thread::sleep(Duration::from_millis(30));
            for (after, before) in counts().zip(before) {
                (rounds, bytes) = (rounds.max(after.0 - before.0), bytes.max(after.1 - before.1));
            }
        }
        times.sort();
        self.report(what, times[times.len() / 2].as_secs_f64(), rounds, bytes);
        Ok(())
    }
}

/// The most memory that the process has had, where Linux tells.
fn peak_megabytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"))?;
    Some(kibibytes.trim().parse::<u64>().ok()? * 1024 / 1_000_000)
}

fn main() -> Result<(), Error> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let numbers: Vec<u32> = arguments.iter().filter_map(|x| x.parse().ok()).collect();
    let [w, delay_ms, count] = numbers.try_into().unwrap_or([2, 10, 5]);
    let setting = Setting { w, delay_ms };
    println!("what,w,delay_ms,seconds,rounds_among_members,bytes_per_member,peak_mb_of_all");
    if arguments.iter().any(|x| x == "dkg") {
        return setting.generate(count);
    }
    setting.sign("sign-all-stored", count, 1)?;
    setting.sign("sign-none-stored", count, 1 << w)
}
