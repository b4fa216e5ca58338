//! Telling the operator what long work will cost, and how far it has come.

use std::time::{Duration, Instant};

use mpcith_threshold::cost::Cost;

/// Logs the cost of work that is about to start.
pub(crate) fn announce(epochs: u64, cost: Cost, seconds: f64, assuming: &str) {
    let megabytes = |bytes: u64| bytes.div_ceil(1_000_000);
    tracing::info!(
        epochs,
        seconds = seconds.ceil(),
        rounds = cost.rounds,
        traffic_mb = megabytes(cost.traffic),
        disk_mb = megabytes(cost.disk),
        memory_mb = megabytes(cost.memory),
        assuming,
        "estimate"
    );
}

/// Logs at most once a second, with the time left at the pace so far.
pub(crate) struct Progress {
    end: u64,
    /// The first report and the last one that was logged.
    first: Option<(Instant, u64)>,
    logged: Option<Instant>,
}

impl Progress {
    /// For work that stops before epoch `end`.
    pub(crate) fn new(end: u64) -> Self {
        Self { end, first: None, logged: None }
    }

    /// Everything before epoch `next` is done.
    pub(crate) fn report(&mut self, next: u64) {
        let (since, first) = *self.first.get_or_insert((Instant::now(), next));
        if self.logged.is_none_or(|logged| logged.elapsed() >= Duration::from_secs(1)) {
            let epochs_left = self.end - next;
            let pace = |done| since.elapsed().as_secs_f64() / done as f64;
            let done = next.checked_sub(first).filter(|&done| done > 0);
            let seconds_left = done.map(|done| (pace(done) * epochs_left as f64).ceil());
            tracing::info!(epochs_left, seconds_left, "progress");
            self.logged = Some(Instant::now());
        }
    }
}
