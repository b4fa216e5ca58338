//! Finding out whether the members could sign a new epoch, and what stands in the way.

use std::time::{Duration, Instant};

use mpcith_threshold::wire::{Duty, Frame, Health, Status};

use crate::{Client, Cluster, Result};

/// A member that lags by more epochs than this is not being asked, or not answering.
const FAR_BEHIND: u64 = 32;

/// Whether a quarter of the window is left, or less.
pub(crate) fn is_running_out(cluster: &Cluster, epochs_left: u64) -> bool {
    epochs_left <= cluster.plan.tree.epoch_count() / 4
}

/// What one member says.
pub struct Answer {
    /// Of its key.
    pub status: Status,
    /// Of itself. A member of release 0.1.0 does not say.
    pub health: Option<Health>,
    /// How long it took.
    pub time: Duration,
}

/// The state of a cluster.
pub struct Survey {
    /// Member 1 comes first.
    pub members: Vec<Result<Answer>>,
    /// The most members of one generation that are each able to sign.
    pub ready: usize,
    /// Whether enough of those have one and the same epoch free.
    pub can_sign: bool,
    /// What an operator should see to.
    pub warnings: Vec<String>,
}

impl Client {
    /// Asks every member. It changes nothing at any.
    pub fn survey(&self) -> Survey {
        let (cluster, statuses) = (self.cluster(), self.status());
        let last = *cluster.plan.tree.epochs().end();
        let answer = |(status, time)| Answer { status, health: None, time };
        let mut members: Vec<_> = statuses.into_iter().map(|status| status.map(answer)).collect();
        let up: Vec<_> = (1..=members.len()).filter(|member| members[member - 1].is_ok()).collect();
        for (member, health) in self.ask(up.into_iter(), &Frame::AskHealth { last }) {
            if let (Ok(answer), Ok(Frame::Health(health))) = (&mut members[member - 1], health) {
                answer.health = Some(health);
            }
        }
        let up: Vec<_> =
            (1..).zip(&members).filter_map(|(m, x)| Some((m, x.as_ref().ok()?))).collect();
        let able = || up.iter().copied().filter(|(_, answer)| answer.free(last).is_some());
        let alike = |(_, one): (usize, &Answer)| -> Vec<_> {
            able().filter(|(_, other)| other.key() == one.key()).collect()
        };
        let ready = able().map(alike).max_by_key(Vec::len).unwrap_or_default();
        let (can_sign, warnings) = (self.share_a_free_epoch(&ready, last), warnings(cluster, &up));
        Survey { ready: ready.len(), can_sign, warnings, members }
    }

    /// No epoch above the q-th highest that they name is free at q of them, so they are asked
    /// again about those up to it. Unless the window's last epoch is locked, once is enough.
    fn share_a_free_epoch(&self, members: &[(usize, &Answer)], mut last: u32) -> bool {
        let start = Instant::now();
        let mut free: Vec<_> = members.iter().filter_map(|(_, answer)| answer.free(last)).collect();
        loop {
            free.sort_by_key(|&epoch| std::cmp::Reverse(epoch));
            match free.get(self.cluster().signers_needed() - 1) {
                Some(&epoch) if epoch == free[0] => return true,
                Some(&epoch) if start.elapsed() < self.timeout() => last = epoch,
                _ => return false,
            }
            let answers = self.ask(members.iter().map(|x| x.0), &Frame::AskHealth { last });
            let named = |(member, health)| match health {
                Ok(Frame::Health(Health { free, .. })) => free.filter(|&free| free <= last),
                _ => members.iter().find(|x| x.0 == member && x.1.health.is_none())?.1.free(last),
            };
            free = answers.into_iter().filter_map(named).collect();
        }
    }
}

impl Answer {
    fn key(&self) -> (&[u8], u32) {
        (&self.status.public_key, self.status.generation)
    }

    /// The highest epoch up to `last` that it is known to have free.
    fn free(&self, last: u32) -> Option<u32> {
        match self.health {
            Some(health) => health.free.filter(|&free| free <= last),
            None => (self.status.next <= last.into()).then_some(last),
        }
    }
}

fn warnings(cluster: &Cluster, up: &[(usize, &Answer)]) -> Vec<String> {
    // More than f members have come this far, so no liar and no stray request has set it.
    let mut nexts: Vec<_> = up.iter().map(|(_, answer)| answer.status.next).collect();
    nexts.sort();
    let front = nexts.iter().rev().nth(cluster.plan.quorum.corrupt()).copied();

    let mut warnings = vec![];
    for (member, Answer { status, health, .. }) in up {
        let mut warn = |what: &str| warnings.push(format!("{} {what}", cluster.title(*member)));
        if health.is_some_and(|health| !health.can_write) {
            warn("cannot write to its store; free some space, and restart it");
        }
        if health.is_some_and(|health| !health.table_intact) {
            warn("has a damaged table; copy it from another member");
        }
        match health.map(|health| health.duty) {
            Some(Duty::Resting) => {
                warn("has just started, and rests until the clock allows a new epoch")
            }
            Some(Duty::Waiting) => warn("is waiting for the members before it to fence"),
            Some(Duty::Fenced) => warn("has fenced: later epochs belong to the next members"),
            Some(Duty::Signing) | None => {}
        }
        let behind = front.map_or(0, |front| front.saturating_sub(status.next));
        if behind > FAR_BEHIND {
            warn(&format!("is {behind} epochs behind the others"));
        }
    }
    if up.iter().any(|(_, answer)| answer.key() != up[0].1.key()) {
        warnings.push("the members hold different generations, which cannot sign together".into());
    }
    match front.map(|front| cluster.epochs_left(front)) {
        Some(0) => warnings
            .push("the window is used up, or its last epoch was asked for by mistake".into()),
        Some(left) if is_running_out(cluster, left) => {
            warnings
                .push(format!("the window is running out, with {left} left; make the next key"));
        }
        _ => {}
    }
    warnings
}
