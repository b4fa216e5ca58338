//! Naming those who lied in a step of signing, once the signature is there to compare with.
//!
//! A set of at most f members *explains* the replies if all the others lie on polynomials of degree
//! q − 1 through the true values. The liars are such a set, so whoever is in every one has lied.
//! Comparing with a quorum that succeeded would not do: two liars can cancel at 0 and frame others.

use std::collections::{BTreeMap, BTreeSet};

use mpcith_field::Backend;
use mpcith_xmss::field::Fp;

use crate::prss::{held, weight};
use crate::quorum::{Quorum, contains, subsets};
use crate::shamir::{combine, point, weights};
use crate::signer::Reply;

/// Replies by member. Each must be known to come from that member.
pub type Replies = BTreeMap<usize, Reply>;

/// Whose replies did not fit.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Verdict {
    /// They have certainly lied, or are faulty.
    pub liars: BTreeSet<usize>,
    /// They say that they hold another generation than most, which an honest member may.
    pub stale: BTreeSet<usize>,
}

/// The judge of one step.
pub struct Judge<'a> {
    /// The cluster's sizes.
    pub quorum: Quorum,
    /// What computes.
    pub backend: Backend,
    /// The public part and the values of this step, as the signature has confirmed them.
    pub truth: &'a Reply,
}

impl Judge<'_> {
    /// Adds to the verdict. While doubt remains, `audit` is asked for the members' accounts of one
    /// element: see [`Signer::audit`](crate::signer::Signer::audit).
    pub fn judge(
        &self,
        replies: &Replies,
        mut audit: impl FnMut(usize) -> Replies,
        verdict: &mut Verdict,
    ) {
        let mut groups = BTreeMap::<_, Replies>::new();
        for (&member, reply) in replies {
            if reply.public == self.truth.public && reply.release.len() == self.truth.release.len()
            {
                groups.entry(reply.sharing).or_default().insert(member, reply.clone());
            } else {
                verdict.liars.insert(member);
            }
        }
        let most = groups.values().map(Replies::len).max().unwrap_or(0);
        for mut group in groups.into_values() {
            if group.len() < most {
                verdict.stale.extend(group.keys());
            }
            loop {
                group.retain(|member, _| !verdict.liars.contains(member));
                let Some(element) = self.dispute(&group, 0) else { break };
                let suspects = self.quorum.f.saturating_sub(verdict.liars.len());
                let mut named = self.in_every_explanation(&group, suspects);
                if named.is_empty() {
                    named = self.recompute(&group, element, &audit(element)).unwrap_or_default();
                }
                if named.is_empty() {
                    break;
                }
                verdict.liars.extend(named);
            }
        }
    }

    /// An element in which the replies, without those of the set `left_out`, fit no polynomial.
    fn dispute(&self, replies: &Replies, left_out: u32) -> Option<usize> {
        let kept = replies.iter().filter(|(member, _)| !contains(left_out, **member));
        let all = [(&0, self.truth)].into_iter().chain(kept);
        let (points, shares): (Vec<_>, Vec<_>) = all.map(|(at, x)| (*at, &x.release[..])).unzip();
        let (q, mut expected) = (self.quorum.q, self.truth.release.clone());
        points.iter().zip(&shares).skip(q).find_map(|(&member, theirs)| {
            let weights = weights(&points[..q], member);
            combine(self.backend, &weights, shares.iter().copied(), &mut expected);
            expected.iter().zip(*theirs).position(|(expected, theirs)| expected != theirs)
        })
    }

    fn in_every_explanation(&self, replies: &Replies, suspects: usize) -> Vec<usize> {
        let sets = (1..=suspects).flat_map(|size| subsets(self.quorum.n, size));
        let explaining = sets.filter(|&set| self.dispute(replies, set).is_none());
        let common = explaining.reduce(|a, b| a & b).unwrap_or(0);
        replies.keys().copied().filter(|&member| contains(common, member)).collect()
    }

    /// Those whose release of the element is not what the keys give. Of each key it believes what
    /// more than f holders say.
    fn recompute(&self, replies: &Replies, element: usize, audits: &Replies) -> Option<Vec<usize>> {
        let (quorum, sharing) = (self.quorum, replies.values().next()?.sharing);
        let mut expected: Vec<_> = replies.keys().map(|_| self.truth.release[element]).collect();
        for set in held(quorum, 0) {
            let of_this_key = |(&member, audit): (&usize, &'_ Reply)| {
                let place = held(quorum, member).position(|theirs| theirs == set)?;
                let outputs = audit.release.chunks_exact(quorum.q - quorum.f).nth(place);
                outputs.filter(|_| audit.sharing == sharing).map(<[Fp]>::to_vec)
            };
            let said: Vec<_> = audits.iter().filter_map(of_this_key).collect();
            let outputs =
                said.iter().find(|x| said.iter().filter(|y| x == y).count() > quorum.f)?;
            // The key's term of the polynomial, less its value at 0, which the truth already has.
            for (expected, &member) in expected.iter_mut().zip(replies.keys()) {
                let sum = outputs.iter().rev().fold(Fp::ZERO, |sum, &x| sum * point(member) + x);
                *expected += weight(set, member) * sum - outputs[0];
            }
        }
        let wrong = replies.iter().zip(expected).filter(|((_, x), y)| x.release[element] != *y);
        Some(wrong.map(|((&member, _), _)| member).collect())
    }
}
