//! Asking the members.

mod link;
mod signing;

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use mpcith_field::Backend;
use mpcith_threshold::wire::{Frame, Status};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::time::{Instant, timeout_at};

use self::link::{Answer, Job, work};
pub use self::signing::{Failure, Findings, Inquiry};
use crate::net::{Endpoint, Runtime, Uplink};
use crate::{Cluster, Error, Home, Result};

/// A connection to each member, made when first needed and then kept.
pub struct Client {
    runtime: Runtime,
    endpoint: Arc<Endpoint>,
    workers: Vec<UnboundedSender<Job>>,
    backend: Backend,
    timeout: Duration,
    public_key: Arc<OnceLock<Vec<u8>>>,
}

/// Sends each worker the request.
fn ask_all(workers: &[UnboundedSender<Job>], request: Frame) -> UnboundedReceiver<Answer> {
    let (sender, answers) = unbounded_channel();
    workers.iter().for_each(|worker| drop(worker.send((request.clone(), sender.clone()))));
    answers
}

/// Notes the key once more than f of these answers to a query have named it.
async fn learn_key(
    answers: &mut UnboundedReceiver<Answer>,
    corrupt: usize,
    key: &OnceLock<Vec<u8>>,
) {
    let mut named = vec![];
    while key.get().is_none()
        && let Some((_, answer)) = answers.recv().await
    {
        if let Ok(Frame::Status(Status { public_key, .. })) = answer {
            named.push(public_key.clone());
            if named.iter().filter(|key| **key == public_key).count() > corrupt {
                key.get_or_init(|| public_key);
            }
        }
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
        Ok(Self { runtime, endpoint, workers, backend, timeout, public_key: Arc::default() })
    }

    pub(crate) fn cluster(&self) -> &Cluster {
        &self.endpoint.cluster
    }

    /// Opens the links, learns the key, and keeps the members from closing the links as idle.
    pub(crate) fn keep_warm(&self) {
        let (workers, key) = (self.workers.clone(), self.public_key.clone());
        let corrupt = self.cluster().plan.quorum.corrupt();
        self.runtime.spawn(async move {
            loop {
                let next = Instant::now() + Duration::from_secs(15);
                let mut answers = ask_all(&workers, Frame::Query);
                let _ = timeout_at(next, learn_key(&mut answers, corrupt, &key)).await;
                tokio::time::sleep_until(next).await;
            }
        });
    }

    /// Asks for the key, unless it is known.
    pub(crate) fn learn_key(&self) {
        if self.known_key().is_none() {
            let (corrupt, answers) =
                (self.cluster().plan.quorum.corrupt(), &mut self.ask_all(Frame::Query));
            let (deadline, learn) =
                (Instant::now() + self.timeout, learn_key(answers, corrupt, &self.public_key));
            let _ = self.runtime.block_on(async { timeout_at(deadline, learn).await });
        }
    }

    /// The key that more than f members have named.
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
        ask_all(&self.workers, request)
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
}

fn out_of_turn() -> Error {
    Error::Io("it sent a frame out of turn".into())
}
