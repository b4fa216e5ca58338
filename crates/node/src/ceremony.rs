//! Running key generation, a refresh or a handover with the other members.

use std::sync::Arc;
use std::time::Duration;

use mpcith_threshold::ceremony::{self, Floor, Goal, Vault, handover};

use crate::net::mesh::{CEREMONY, Mesh, Rendezvous};
use crate::net::{Endpoint, Runtime, Uplink, listen};
use crate::progress::{Progress, announce};
use crate::{Error, Node, Result, files};

/// The link that the estimate assumes, and the computing that each byte sent stands for.
const ASSUMPTION: &str = "200 Mbit/s and 10 ms one way";
const SECONDS_PER_BYTE: f64 = 1.0 / 25e6 + 8e-9;
const SECONDS_PER_ROUND: f64 = 0.01;

/// What a ceremony makes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Task {
    /// A new key.
    Generate,
    /// New shares of the members' key.
    Refresh,
    /// Shares of the key that the members before hold.
    TakeOver,
}

/// What the operator asks for.
#[derive(Clone, Copy, Debug)]
pub struct Ceremony {
    /// What to make.
    pub task: Task,
    /// The first epoch that a refresh keeps. The default is the first above every lock.
    pub from: Option<u32>,
    /// Whether `from` may lie below epochs that are locked. They stay locked.
    pub keep_locks: bool,
    /// Whether to drop an unfinished key generation instead of resuming it.
    pub restart: bool,
    /// How long to wait for the other members to start.
    pub wait: Duration,
}

impl Ceremony {
    /// Returns the number of rounds, once the key is durable and every member has signed it. After
    /// an error, running it again finishes the job.
    pub fn run(self, node: &mut Node, uplink: Arc<Uplink>) -> Result<u64> {
        let goal = self.prepare(node)?;
        let before = node.cluster.predecessor.clone().filter(|_| self.task == Task::TakeOver);
        let handover = before.map(|before| before.handover);
        let (runtime, endpoint) = (Runtime::new()?, Endpoint::of_member(node, [], uplink));
        let rendezvous = Arc::new(Rendezvous::new(self.wait));
        let (lobby, ours) = (rendezvous.clone(), endpoint.clone());
        listen(&runtime, node, &endpoint, move |caller, session, mut connection| {
            let (lobby, endpoint) = (lobby.clone(), ours.clone());
            async move {
                let index = endpoint.cluster.slots().position(|(_, key)| key == caller);
                match index.filter(|_| session == Some(CEREMONY)) {
                    Some(index) if connection.send(&endpoint.hello(session)).await.is_ok() => {
                        lobby.park(CEREMONY, index + 1, connection);
                    }
                    _ => connection.refuse("it is in a ceremony").await,
                }
            }
        })?;
        tracing::info!(seconds = self.wait.as_secs(), "waiting for the other members");
        let givers = handover.as_ref().map_or(&[][..], |handover| &handover.givers);
        let mesh = Mesh::connect(&endpoint, (node.me, givers), CEREMONY, &rendezvous);
        let mut mesh = runtime.block_on(mesh)?;
        tracing::info!("all members are connected");

        let (plan, role) = (node.cluster.plan, (node.me, node.backend));
        let mut progress = Progress::new(plan.window().end);
        let report = &mut |next| progress.report(next);
        let rng = &mut crate::rng();
        let outcome = match &handover {
            Some(handover) => handover::take(&plan, handover, role, &mut mesh, node, rng, report),
            None => ceremony::run(&plan, goal, role, &mut mesh, node, rng, report),
        };
        match outcome {
            Ok(_) => Ok(mesh.rounds),
            Err(error) => {
                mesh.abort(&error);
                Err(error)
            }
        }
    }

    /// What this member asks of a refresh.
    fn floor(self, node: &Node) -> Result<Floor> {
        let record = node.record()?;
        node.keys(&record)?;
        // A refresh copies every row, so hashes of segments do not spare it the whole check.
        let path = node.home.table(record.generation);
        let _ = std::fs::remove_file(path.with_extension("sums"));
        node.signer()?;

        let (unused, end) = (node.status(&record)?.next, node.cluster.plan.window().end);
        let floor = self.from.map_or(Floor::AboveLocks(unused), |from| Floor::Given(from.into()));
        let reason = match floor {
            Floor::Given(from) if from >= end => format!("the window ends with epoch {}", end - 1),
            Floor::Given(from) if from < record.floor => {
                format!("earlier epochs are given up; refresh from {} or later", record.floor)
            }
            Floor::Given(from) if from < unused && !self.keep_locks => format!(
                "this member has used or given up epoch {}; refresh from {unused} or later, or \
                 give --keep-locks if no member was restored from a backup",
                unused - 1
            ),
            Floor::AboveLocks(unused) if unused >= end => format!(
                "{}; if its last epoch was asked for by mistake, give --from and --keep-locks",
                mpcith_xmss::Error::UsedUp
            ),
            _ => return Ok(floor),
        };
        Err(Error::State(reason))
    }

    /// Everything that can fail without the others, and the estimate.
    fn prepare(self, node: &Node) -> Result<Goal> {
        let (plan, restart) = (&node.cluster.plan, self.restart);
        let from = node.cluster.predecessor.as_ref().map(|before| before.handover.from);
        match (self.task, from) {
            (Task::Generate, _) => node.cluster.require_new_key()?,
            (Task::TakeOver, None) => {
                let reason = "its definition has no [handover]; an old member gives --to";
                return Err(files::failure("use", &node.home.directory)(reason));
            }
            _ => {}
        }
        let pending = node.pending()?.filter(|_| !restart && self.task == Task::Generate);
        let (refresh_from, first) = if self.task == Task::Refresh {
            let floor = self.floor(node)?;
            (Some(floor), floor.epoch())
        } else if node.current()?.is_some() {
            tracing::info!("this member has its key; it only helps the others to finish");
            return Ok(Goal::default());
        } else {
            (None, from.unwrap_or(plan.window().start))
        };

        let next = pending.as_ref().map_or(first, |record| record.next);
        if pending.is_some() {
            tracing::info!(epoch = next, "an unfinished ceremony can be resumed");
        }
        let cost = match self.task {
            Task::Generate => plan.cost_of_generation(next),
            Task::Refresh | Task::TakeOver => plan.cost_of_refresh(next),
        };
        let seconds =
            cost.traffic as f64 * SECONDS_PER_BYTE + cost.rounds as f64 * SECONDS_PER_ROUND;
        announce(plan.window().end - next, cost, seconds, ASSUMPTION);
        let written = pending.and_then(|_| node.home.table(0).metadata().ok());
        files::reserve(
            &node.home.directory,
            cost.disk.saturating_sub(written.map_or(0, |x| x.len())),
        )?;
        Ok(Goal { refresh_from, restart })
    }
}
