//! Asking the members for a signature, and putting their replies together.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use mpcith_field::Backend;
use mpcith_threshold::combiner::CoinCombiner;
use mpcith_threshold::signer::Reply;
use mpcith_threshold::wire::{Frame, Status};
use mpcith_xmss::{Signature, VerifyingKey};
use rand_core::Rng;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::time::{Instant, timeout_at};

use crate::net::{Connection, Endpoint, Runtime, Uplink};
use crate::{Cluster, Error, Home, Result};

type Answer = (usize, Result<Frame>);
type Job = (Frame, UnboundedSender<Answer>);

/// A connection to each member, made when first needed and then kept.
pub struct Client {
    runtime: Runtime,
    endpoint: Arc<Endpoint>,
    workers: Vec<UnboundedSender<Job>>,
    backend: Backend,
    timeout: Duration,
    public_key: OnceLock<Vec<u8>>,
}

/// Why there is no signature.
pub(crate) enum Failure {
    /// The key does not cover the epoch.
    Outside(Error),
    /// Too many members have locked the epoch to another message, or have given it up.
    Lost(Error),
    /// Too few members have answered well. Asking again may help.
    Unavailable(Error),
}

/// Puts requests to one member in order, so that a slow member delays no other.
async fn work(endpoint: Arc<Endpoint>, member: usize, mut jobs: UnboundedReceiver<Job>) {
    let mut kept: Option<Connection> = None;
    while let Some((request, answers)) = jobs.recv().await {
        if answers.is_closed() {
            continue;
        }
        let ask = async {
            // The member may have closed an idle connection. Asking twice is harmless.
            if let Some(mut connection) = kept.take() {
                match connection.ask(&request).await {
                    Ok(answer) => return Ok((answer, connection)),
                    Err(error @ Error::Refusal(_)) => return Err(error),
                    Err(_) => {}
                }
            }
            let mut connection = endpoint.call(member, None).await?;
            Ok((connection.ask(&request).await?, connection))
        };
        let answer = ask.await.map(|(answer, connection)| {
            kept = Some(connection);
            answer
        });
        let _ = answers.send((member, answer));
    }
}

impl Client {
    /// Each request gives up after `timeout`.
    pub fn new(
        home: &Home,
        backend: Backend,
        uplink: Arc<Uplink>,
        timeout: Duration,
    ) -> Result<Self> {
        let (runtime, cluster) = (Runtime::new()?, home.cluster()?);
        let endpoint = Endpoint::new(&home.identity, &cluster, [], uplink, timeout);
        let spawn = |member| {
            let (worker, jobs) = unbounded_channel();
            runtime.spawn(work(endpoint.clone(), member, jobs));
            worker
        };
        let workers = (1..=cluster.members.len()).map(spawn).collect();
        Ok(Self { runtime, endpoint, workers, backend, timeout, public_key: OnceLock::new() })
    }

    pub(crate) fn cluster(&self) -> &Cluster {
        &self.endpoint.cluster
    }

    /// Opens the links, and keeps the members from closing them as idle.
    pub(crate) fn keep_warm(&self) {
        for worker in self.workers.iter().cloned() {
            self.runtime.spawn(async move {
                loop {
                    let (sender, mut answers) = unbounded_channel();
                    drop(worker.send((Frame::Query, sender)));
                    answers.recv().await;
                    tokio::time::sleep(Duration::from_secs(15)).await;
                }
            });
        }
    }

    /// The key that more than f members name.
    pub(crate) fn public_key(&self) -> Option<&[u8]> {
        let (deadline, mut named) = (Instant::now() + self.timeout, vec![]);
        let mut answers = None;
        while self.public_key.get().is_none() {
            let answers = answers.get_or_insert_with(|| self.ask_all(Frame::Query));
            if let (_, Ok(Frame::Status(Status { public_key, .. }))) =
                self.next(answers, deadline)?
            {
                named.push(public_key.clone());
                let count = named.iter().filter(|key| **key == public_key).count();
                if count > self.cluster().plan.quorum.corrupt() {
                    self.public_key.get_or_init(|| public_key);
                }
            }
        }
        self.known_key()
    }

    /// [`Self::public_key`], if it need not be asked for.
    pub(crate) fn known_key(&self) -> Option<&[u8]> {
        self.public_key.get().map(Vec::as_slice)
    }

    /// The answers of these members, as far as they come in time.
    pub(crate) fn ask(&self, members: impl Iterator<Item = usize>, request: &Frame) -> Vec<Answer> {
        let ((sender, mut answers), deadline) =
            (unbounded_channel(), Instant::now() + self.timeout);
        members.for_each(|m| drop(self.workers[m - 1].send((request.clone(), sender.clone()))));
        drop(sender);
        std::iter::from_fn(|| self.next(&mut answers, deadline)).collect()
    }

    pub(crate) fn timeout(&self) -> Duration {
        self.timeout
    }

    fn ask_all(&self, request: Frame) -> UnboundedReceiver<Answer> {
        let (sender, answers) = unbounded_channel();
        self.workers.iter().for_each(|worker| drop(worker.send((request.clone(), sender.clone()))));
        answers
    }

    fn next(&self, answers: &mut UnboundedReceiver<Answer>, deadline: Instant) -> Option<Answer> {
        self.runtime.block_on(async { timeout_at(deadline, answers.recv()).await.ok().flatten() })
    }

    fn silence(&self) -> Error {
        Error::Io(format!("no answer within {} s", self.timeout.as_secs()))
    }

    /// Each member's status, and how long it took to answer.
    pub fn status(&self) -> Vec<Result<(Status, Duration)>> {
        let (start, mut answers) = (Instant::now(), self.ask_all(Frame::Query));
        let mut all = vec![Err(self.silence()); self.workers.len()];
        while let Some((member, answer)) = self.next(&mut answers, start + self.timeout) {
            all[member - 1] = answer.and_then(|frame| match frame {
                Frame::Status(status) => Ok((status, start.elapsed())),
                _ => Err(out_of_turn()),
            });
        }
        all
    }

    /// A signature that has been verified, and the key that a quorum says is theirs.
    pub fn sign(&self, epoch: u32, message: &[u8; 32]) -> Result<(VerifyingKey, Signature)> {
        self.try_sign(epoch, message).map_err(|failure| match failure {
            Failure::Outside(error) | Failure::Lost(error) | Failure::Unavailable(error) => error,
        })
    }

    pub(crate) fn try_sign(
        &self,
        epoch: u32,
        message: &[u8; 32],
    ) -> Result<(VerifyingKey, Signature), Failure> {
        let (plan, message) = (&self.endpoint.cluster.plan, *message);
        if !plan.tree.epochs().contains(&epoch) {
            return Err(Failure::Outside(mpcith_xmss::Error::OutsideWindow(epoch).into()));
        }
        let (deadline, mut nonce) = (Instant::now() + self.timeout, [0; 16]);
        crate::rng().fill_bytes(&mut nonce);
        let mut first = CoinCombiner::new(plan, self.backend, epoch, &message);
        // It stays open through the second step: a member that is late must still get its lock.
        let mut locks = self.ask_all(Frame::Lock { epoch, message });
        // With a stride, a second step that one member refuses would keep all others waiting.
        let (mut opened, mut missing) = (None, self.cluster().signers_needed());
        let mut second = self.gather(&mut locks, epoch, deadline, |member, reply| {
            opened = opened.take().or_else(|| first.add(member, reply));
            missing = missing.saturating_sub(1);
            opened.take_if(|_| missing == 0)
        })?;
        let mut values =
            self.ask_all(Frame::Sign { epoch, message, nonce, coin: second.coin.clone() });
        let signature =
            self.gather(&mut values, epoch, deadline, |member, reply| second.add(member, reply))?;
        Ok((second.key, signature))
    }

    /// Feeds replies to `combine` until it succeeds, or until too few members are left.
    fn gather<T>(
        &self,
        answers: &mut UnboundedReceiver<Answer>,
        epoch: u32,
        deadline: Instant,
        mut combine: impl FnMut(usize, Reply) -> Option<T>,
    ) -> Result<T, Failure> {
        let cluster = &self.endpoint.cluster;
        let (n, needed) = (cluster.members.len(), cluster.signers_needed());
        let (mut replied, mut failures) = (vec![], BTreeMap::new());
        let for_good = [Error::Conflict(epoch), Error::BelowFloor(epoch)]
            .map(|error| Error::Refusal(error.to_string()));
        let lost = |failures: &BTreeMap<usize, Error>| {
            failures.values().filter(|error| for_good.contains(error)).count()
        };
        // After one conflict, the other answers tell whether the epoch is lost.
        while failures.len() <= n - needed || (1..=n - needed).contains(&lost(&failures)) {
            match self.next(answers, deadline) {
                Some((member, Ok(Frame::Reply(reply)))) => {
                    replied.push(member);
                    if let Some(combined) = combine(member, reply) {
                        return Ok(combined);
                    }
                }
                Some((member, other)) => {
                    drop(failures.insert(member, other.err().unwrap_or_else(out_of_turn)))
                }
                None => {
                    for member in (1..=n).filter(|member| !replied.contains(member)) {
                        failures.entry(member).or_insert_with(|| self.silence());
                    }
                    break;
                }
            }
        }
        let mut reason = match replied.len() {
            count if count < needed => format!("signing needs {needed} of the {n} members"),
            count => format!("no {needed} of the {count} replies fit together, so some are wrong"),
        };
        failures.iter().for_each(|(&member, error)| {
            reason += &format!("; {}: {error}", cluster.title(member))
        });
        let is_lost = lost(&failures) > n - needed;
        Err(if is_lost { Failure::Lost } else { Failure::Unavailable }(Error::Io(reason)))
    }
}

fn out_of_turn() -> Error {
    Error::Io("it sent a frame out of turn".into())
}
