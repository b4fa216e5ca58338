//! The two steps of a signature, and afterwards the question of who has lied in them.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use mpcith_threshold::blame::{Judge, Replies, Verdict};
use mpcith_threshold::combiner::CoinCombiner;
use mpcith_threshold::signer::{Audit, Reply};
use mpcith_threshold::wire::Frame;
use mpcith_xmss::{Signature, VerifyingKey};
use rand_core::Rng;
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::time::Instant;

use super::link::Answer;
use super::{Client, out_of_turn};
use crate::{Error, Name, Result};

/// Why there is no signature.
pub enum Failure {
    /// The key does not cover the epoch, or the clock does not yet.
    Outside(Error),
    /// Too many members have locked the epoch to another message, or have given it up.
    Lost(Error),
    /// Too few members have answered well. Asking again may help.
    Unavailable(Error),
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        let (Failure::Outside(error) | Failure::Lost(error) | Failure::Unavailable(error)) =
            failure;
        error
    }
}

/// The answers to one request.
struct Step {
    answers: UnboundedReceiver<Answer>,
    replied: BTreeSet<usize>,
    /// Those replies that name their generation, and are known to be their members' own.
    testimony: Replies,
}

/// The replies to a signature, some of which may be still to come.
pub struct Inquiry {
    epoch: u32,
    message: [u8; 32],
    signed: Instant,
    steps: [Step; 2],
    truths: Vec<Reply>,
}

/// Who did not help with a signature.
pub struct Findings {
    /// They sent wrong replies.
    pub liars: Vec<Name>,
    /// They hold another generation than most.
    pub stale: Vec<Name>,
    /// They refused, or did not reply in time.
    pub silent: Vec<Name>,
}

impl Client {
    /// A signature that has been verified, and the key that a quorum says is theirs.
    pub fn sign(&self, epoch: u32, message: &[u8; 32]) -> Result<(VerifyingKey, Signature)> {
        let (key, signature, _) = self.try_sign(epoch, message)?;
        Ok((key, signature))
    }

    /// [`Self::sign`], with what [`Self::inquire`] needs.
    pub fn try_sign(
        &self,
        epoch: u32,
        message: &[u8; 32],
    ) -> Result<(VerifyingKey, Signature, Inquiry), Failure> {
        let (plan, message) = (&self.cluster().plan, *message);
        if !plan.tree.epochs().contains(&epoch) {
            return Err(Failure::Outside(mpcith_xmss::Error::OutsideWindow(epoch).into()));
        }
        let (deadline, mut nonce) = (Instant::now() + self.timeout, [0; 16]);
        crate::rng().fill_bytes(&mut nonce);
        let mut first = CoinCombiner::new(plan, self.backend, epoch, &message);
        // It stays open through the second step: a member that is late must still get its lock.
        let mut locks = self.begin(Frame::Lock { epoch, message });
        // With a stride, a second step that one member refuses would keep all others waiting.
        let (mut opened, mut missing) = (None, self.cluster().signers_needed());
        let mut second = self.gather(&mut locks, epoch, deadline, |member, reply| {
            opened = opened.take().or_else(|| first.add(member, reply));
            missing = missing.saturating_sub(1);
            opened.take_if(|_| missing == 0)
        })?;
        let mut values =
            self.begin(Frame::Sign { epoch, message, nonce, coin: second.coin.clone() });
        let signature =
            self.gather(&mut values, epoch, deadline, |member, reply| second.add(member, reply))?;
        let (signed, steps, truths) = (Instant::now(), [locks, values], second.truths);
        Ok((second.key, signature, Inquiry { epoch, message, signed, steps, truths }))
    }

    fn begin(&self, request: Frame) -> Step {
        Step { answers: self.ask_all(request), replied: BTreeSet::new(), testimony: Replies::new() }
    }

    fn next_reply(&self, step: &mut Step, deadline: Instant) -> Option<(usize, Result<Reply>)> {
        let (member, answer) = self.next(&mut step.answers, deadline)?;
        let reply = answer.and_then(|frame| match frame {
            Frame::Reply(reply) => Ok(reply),
            Frame::Testimony(reply, _) => Ok(step.testimony.entry(member).or_insert(reply).clone()),
            _ => Err(out_of_turn()),
        });
        step.replied.extend(reply.is_ok().then_some(member));
        Some((member, reply))
    }

    /// Feeds replies to `combine` until it succeeds, or until too few members are left.
    fn gather<T>(
        &self,
        step: &mut Step,
        epoch: u32,
        deadline: Instant,
        mut combine: impl FnMut(usize, Reply) -> Option<T>,
    ) -> Result<T, Failure> {
        let cluster = self.cluster();
        let (n, needed) = (cluster.members.len(), cluster.signers_needed());
        let mut failures = BTreeMap::new();
        let count = |failures: &BTreeMap<usize, Error>, causes: &[fn(u32) -> Error]| {
            let refusals = causes.iter().map(|cause| Error::Refusal(cause(epoch).to_string()));
            refusals
                .map(|refusal| failures.values().filter(|x| **x == refusal).count())
                .sum::<usize>()
        };
        let lost = |failures: &_| {
            count(
                failures,
                &[Error::Conflict, Error::BelowFloor, Error::HandedOver, Error::NotInherited],
            )
        };
        // After one conflict, the other answers tell whether the epoch is lost.
        while failures.len() <= n - needed || (1..=n - needed).contains(&lost(&failures)) {
            match self.next_reply(step, deadline) {
                Some((member, Ok(reply))) => {
                    if let Some(combined) = combine(member, reply) {
                        return Ok(combined);
                    }
                }
                Some((member, Err(error))) => drop(failures.insert(member, error)),
                None => {
                    for member in (1..=n).filter(|member| !step.replied.contains(member)) {
                        failures.entry(member).or_insert_with(|| self.silence());
                    }
                    break;
                }
            }
        }
        let mut reason = match step.replied.len() {
            count if count < needed => format!("signing needs {needed} of the {n} members"),
            count => format!("no {needed} of the {count} replies fit together, so some are wrong"),
        };
        failures.iter().for_each(|(&member, error)| {
            reason += &format!("; {}: {error}", cluster.title(member))
        });
        Err(if lost(&failures) > n - needed {
            Failure::Lost(Error::Io(reason))
        } else if count(&failures, &[Error::Ahead]) > n - needed {
            Failure::Outside(Error::Io(reason))
        } else {
            Failure::Unavailable(Error::Io(reason))
        })
    }

    /// Waits for the remaining replies until `grace` after the signature, and judges all of them.
    pub fn inquire(&self, inquiry: Inquiry, grace: Duration) -> Findings {
        let Inquiry { epoch, message, signed, mut steps, truths } = inquiry;
        let hear = |step: &mut Step, deadline| while self.next_reply(step, deadline).is_some() {};
        steps.iter_mut().for_each(|step| hear(step, signed + grace));
        let (quorum, mut verdict) = (self.cluster().plan.quorum, Verdict::default());

        // A member that passes replies on could have made up a key, and a quorum for it.
        let witnesses =
            steps[0].testimony.values().filter(|reply| reply.public == truths[0].public);
        if witnesses.count() > quorum.corrupt() {
            let [coin, values] = [0, 1].map(|step| &truths[step].release);
            for ((step, truth), first) in steps.iter().zip(&truths).zip([0, coin.len()]) {
                let audit = |element| {
                    let element = (first + element) as u16;
                    let audit = Audit { coin: coin.clone(), values: values.clone(), element };
                    let mut step = self.begin(Frame::Audit { epoch, message, audit });
                    hear(&mut step, Instant::now() + grace);
                    step.testimony
                };
                Judge { quorum, backend: self.backend, truth }.judge(
                    &step.testimony,
                    audit,
                    &mut verdict,
                );
            }
        }
        let names = |is_among: &dyn Fn(&usize) -> bool| {
            let members = (1..).zip(&self.cluster().members).filter(|(number, _)| is_among(number));
            members.map(|(_, member)| member.name.clone()).collect()
        };
        Findings {
            liars: names(&|member| verdict.liars.contains(member)),
            stale: names(&|member| verdict.stale.contains(member)),
            silent: names(&|member| steps.iter().any(|step| !step.replied.contains(member))),
        }
    }
}
