//! What an old member does to pass its key on, and how the new ones take its fence.

use std::sync::Arc;
use std::time::Duration;

use mpcith_field::Backend;
use mpcith_threshold::ceremony::handover::{Handover, give};
use mpcith_threshold::ceremony::{Old, Vault};
use mpcith_threshold::record::Record;
use mpcith_threshold::term::{Fence, Term};
use mpcith_threshold::wire::Frame;

use crate::checked_table::CheckedTable;
use crate::net::mesh::Mesh;
use crate::net::{Endpoint, Runtime, Uplink};
use crate::progress::Progress;
use crate::{Cluster, Error, Home, Node, Result};

fn refuse<T>(reason: impl Into<String>) -> Result<T> {
    Err(Error::State(reason.into()))
}

/// What has come of a fence.
pub struct Fenced {
    /// This member's.
    pub fence: Fence,
    /// The fences that some new member has by now, and the number that it needs.
    pub count: (usize, usize),
}

impl Home {
    /// Gives the members of `next` their shares. It changes nothing here, so the node may be serving.
    pub fn hand_over(self, backend: Backend, next: &Cluster, wait: Duration) -> Result<()> {
        let node = self.into_snapshot(backend)?;
        let (handover, record) = (node.handover_to(next)?, node.record()?);
        if !handover.givers.contains(&node.me) {
            return refuse("the new definition has this member as absent");
        }
        if node.store.term().own.is_some() {
            return refuse("this member has fenced, so its key has been handed over already");
        }
        let (keys, table) = (node.keys(&record)?, Box::new(CheckedTable::open(&node, &record)?));
        let (runtime, endpoint) = (Runtime::new()?, node.endpoint_to(next));
        tracing::info!(seconds = wait.as_secs(), "waiting for the new members");
        let mut mesh = runtime.block_on(Mesh::offer(&endpoint, wait))?;
        let mut progress = Progress::new(next.plan.window().end);
        let report = &mut |next| progress.report(next);
        let given = give(&next.plan, handover, &Old { record, keys, table }, &mut mesh, report);
        given.inspect_err(|error| mesh.abort(error))
    }
}

impl Node {
    fn endpoint_to(&self, next: &Cluster) -> Arc<Endpoint> {
        let (uplink, timeout) = (Arc::<Uplink>::default(), self.settings.timeout());
        Endpoint::new(&self.home.identity, next, [], uplink, timeout)
    }

    /// The handover of a definition, if it says the truth about this term. The new members have no
    /// other way to know whose fences count.
    fn handover_to<'a>(&self, next: &'a Cluster) -> Result<&'a Handover> {
        let Some(before) = &next.predecessor else {
            return refuse("the new definition has no [handover]");
        };
        let (ours, handover) = (&self.cluster, &before.handover);
        let keys = before.members.iter().map(|member| member.key);
        let difference = if !keys.eq(ours.members.iter().map(|member| member.key)) {
            "its [[handover.member]] are not this cluster's members, in their order"
        } else if handover.old.corrupt() != ours.plan.quorum.corrupt() {
            "`corrupt` in its [handover] is not this cluster's"
        } else if handover.public_key != self.status(&self.record()?)?.public_key {
            "`public_key` in its [handover] is not this cluster's"
        } else if !next.plan.has_rows_like(&ours.plan) {
            "its scheme, window or stride is not this cluster's"
        } else {
            return Ok(handover);
        };
        refuse(format!("the new definition does not continue this one: {difference}"))
    }

    /// Gives up epochs to the members of `next` for good, and tells them. Run again, it only tells.
    pub fn fence(&mut self, next: &Cluster, fingerprint: &str) -> Result<Fenced> {
        let (handover, endpoint) = (self.handover_to(next)?, self.endpoint_to(next));
        let runtime = Runtime::new()?;
        let ask_all = |request| runtime.block_on(endpoint.ask_all(None, &request));
        let is_meant = |statement| hex::encode(statement).eq_ignore_ascii_case(fingerprint.trim());
        let fence = match self.store.term().own {
            Some(own) if is_meant(own.successor) => own,
            Some(own) => {
                let theirs = hex::encode(own.successor);
                return refuse(format!(
                    "this member has fenced for {theirs}, and does so only once"
                ));
            }
            None => {
                let successor = self.successor(next, ask_all(Frame::AskRecord), is_meant)?;
                let sign = |statement: &_| self.home.identity.endorse(statement);
                self.store.fence(self.me, (&successor, next.plan.window().end), sign)?
            }
        };

        let holds_it = |(_, answer)| match answer {
            Ok(Frame::Fences(all)) if all.contains(&fence) => Some(all.len()),
            _ => None,
        };
        let answers = ask_all(Frame::Fences(vec![fence.clone()]));
        let mut counts: Vec<_> = answers.into_iter().filter_map(holds_it).collect();
        counts.sort_by(|a, b| b.cmp(a));
        // One honest member that has it passes it on.
        match counts.get(next.plan.quorum.corrupt()) {
            Some(&count) => Ok(Fenced { fence, count: (count, handover.fences_needed()) }),
            None => refuse("the fence is made, but too few new members have it; run this again"),
        }
    }

    /// The record that is meant, if all new members have signed it and enough are there to use it.
    fn successor(
        &self,
        next: &Cluster,
        answers: Vec<(usize, Result<Frame>)>,
        is_meant: impl Fn([u8; 32]) -> bool,
    ) -> Result<Record> {
        let (ours, mut shown, mut faults) = (self.record()?, vec![], String::new());
        let is_finished = |record: &Record| {
            let (statement, mut all) =
                (record.statement(), next.members.iter().zip(&record.endorsements));
            (record.plan, &record.root, record.parameter)
                == (next.plan.id, &ours.root, ours.parameter)
                && all.len() == next.members.len()
                && all.all(|(member, by)| member.key.has_endorsed(&statement, by))
        };
        for (member, answer) in answers {
            let fault = match answer {
                Ok(Frame::Record(record)) if !is_meant(record.statement()) => {
                    "its record has another fingerprint".into()
                }
                Ok(Frame::Record(record)) if is_finished(&record) => {
                    shown.push(*record);
                    continue;
                }
                Ok(_) => "it shows no finished record of this key".into(),
                Err(error) => error.to_string(),
            };
            faults += &format!("; {}: {fault}", next.title(member));
        }
        match next.signers_needed() {
            needed if shown.len() < needed => refuse(format!(
                "nothing is fenced: {needed} new members must be serving that record{faults}"
            )),
            _ => Ok(shown.swap_remove(0)),
        }
    }

    /// Keeps those fences that the members before have signed for this one, and returns all it has.
    pub(crate) fn inherit(&self, fences: &[Fence]) -> Result<Term> {
        let old = self.cluster.predecessor.as_ref().map_or(&[][..], |before| &before.members);
        for fence in fences.iter().take(old.len()) {
            let member = usize::from(fence.member).checked_sub(1).and_then(|index| old.get(index));
            let member = member.filter(|x| x.key.has_endorsed(&fence.statement(), &fence.by));
            if let Some(member) = member
                && self.store.inherit(fence)?
            {
                let start = self.store.term().start();
                tracing::info!(from = %member.name, epoch = fence.from, start, "a fence has come");
            }
        }
        Ok(self.store.term())
    }
}
