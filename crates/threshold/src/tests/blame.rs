//! A liar in signing is named, and nobody else.

use mpcith_field::Backend;
use mpcith_xmss::field::Fp;

use super::cluster::{Cluster, plan, refresh};
use super::signing::no_peers;
use crate::Error;
use crate::blame::{Judge, Replies, Verdict};
use crate::combiner::CoinCombiner;
use crate::shamir::{basis, weights};
use crate::signer::{Audit, Reply, Signer};

const MESSAGE: &[u8; 32] = &[1; 32];

/// A signature in epoch 0, with every member's honest replies to both steps.
struct Signing {
    cluster: Cluster,
    signers: Vec<Signer>,
    replies: [Replies; 2],
    truths: Vec<Reply>,
}

impl Signing {
    fn new(cluster: Cluster) -> Self {
        let signers: Vec<_> = (1..=cluster.plan.quorum.n).map(|m| cluster.signer(m)).collect();
        let all = || (1..).zip(signers.iter().zip(&cluster.locks));
        let coins: Replies =
            all().map(|(m, (x, locks))| (m, x.lock(locks, 0, MESSAGE).unwrap())).collect();
        let mut first = CoinCombiner::new(&cluster.plan, Backend::detect(), 0, MESSAGE);
        let mut second = coins.iter().find_map(|(m, x)| first.add(*m, x.clone())).unwrap();
        let sign = |(m, (x, locks)): (usize, (&Signer, _))| {
            (m, x.sign(locks as &super::MemoryLocks, (0, MESSAGE), &second.coin, no_peers).unwrap())
        };
        let values: Replies = all().map(sign).collect();
        values.iter().find_map(|(m, x)| second.add(*m, x.clone())).unwrap();
        Self { cluster, signers, replies: [coins, values], truths: second.truths }
    }

    fn of(sizes: (usize, usize)) -> Self {
        Self::new(Cluster::dealt(plan("p2-w2-h18", sizes, 0..=0, 1, 1)))
    }

    fn audit(&self, element: usize) -> Audit {
        let [coin, values] = [0, 1].map(|step| self.truths[step].release.clone());
        Audit { coin, values, element: element as u16 }
    }

    /// The verdict on edited replies. All answer an audit, and those in `liars` lie in it.
    fn judge(&self, step: usize, liars: &[usize], edit: impl Fn(&mut Replies)) -> Verdict {
        let (mut replies, mut verdict) = (self.replies[step].clone(), Verdict::default());
        edit(&mut replies);
        let audit = |element| {
            let audit = self.audit(element + step * self.truths[0].release.len());
            let answer = |m: usize| {
                let locks = &self.cluster.locks[m - 1];
                let mut reply = self.signers[m - 1].audit(locks, (0, MESSAGE), &audit).unwrap();
                reply.release.iter_mut().for_each(|x| *x += Fp::new(liars.contains(&m).into()));
                (m, reply)
            };
            (1..=self.signers.len()).map(answer).collect()
        };
        let (quorum, backend) = (self.cluster.plan.quorum, Backend::detect());
        Judge { quorum, backend, truth: &self.truths[step] }.judge(&replies, audit, &mut verdict);
        verdict
    }
}

#[test]
fn at_three_of_four_every_liar_is_named() {
    let signing = Signing::of((4, 1));
    let lies: [fn(&mut Reply); 4] = [
        |reply| reply.release[3] += Fp::ONE,
        |reply| reply.public[0] += Fp::ONE,
        |reply| reply.release.clear(),
        |reply| reply.public.truncate(3),
    ];
    for step in 0..2 {
        assert_eq!(signing.judge(step, &[], |_| {}), Verdict::default());
        for (lie, liar) in lies.into_iter().flat_map(|lie| (1..=4).map(move |liar| (lie, liar))) {
            let verdict = signing.judge(step, &[liar], |all| lie(all.get_mut(&liar).unwrap()));
            assert_eq!(verdict, Verdict { liars: [liar].into(), stale: [].into() });
        }
    }
}

#[test]
fn two_liars_who_cancel_at_zero_frame_nobody_even_with_a_reply_missing() {
    let (signing, weights) = (Signing::of((7, 2)), weights(&[1, 2, 3, 4, 5], 0));
    let last = signing.truths[1].release.len() - 1;
    // The elements lie at all sorts of positions in their chains, the ends among them.
    let places = [(0, 2), (1, last)].into_iter().chain((0..last).step_by(47).map(|x| (1, x)));
    for ((step, element), missing) in places.flat_map(|x| [0, 7, 3].map(|missing| (x, missing))) {
        let verdict = signing.judge(step, &[1, 2], |all| {
            all.get_mut(&1).unwrap().release[element] += weights[1];
            all.get_mut(&2).unwrap().release[element] -= weights[0];
            all.remove(&missing);
        });
        assert_eq!(verdict.liars, [1, 2].into(), "step {step}, element {element}, {missing}");
    }
}

/// These replies are explained as well by lies of members 3 and 4, and nobody answers the audit.
#[test]
fn in_doubt_nobody_is_named() {
    let signing = Signing::of((7, 2));
    let (mut replies, mut verdict) = (signing.replies[0].clone(), Verdict::default());
    replies.remove(&7);
    for liar in [1, 2] {
        replies.get_mut(&liar).unwrap().release[0] += basis([0, 5, 6].into_iter(), 1, liar);
    }
    let (quorum, backend) = (signing.cluster.plan.quorum, Backend::detect());
    let judge = Judge { quorum, backend, truth: &signing.truths[0] };
    judge.judge(&replies, |_| Replies::new(), &mut verdict);
    assert_eq!(verdict, Verdict::default());
}

#[test]
fn an_honest_member_of_another_generation_is_stale_and_no_liar() {
    let mut cluster = Cluster::dealt(plan("lean-test", (4, 1), 0..=0, 1, 1));
    let backup = cluster.vaults[3].clone();
    cluster.complete(refresh(0));
    cluster.vaults[3] = backup;
    let verdict = Signing::new(cluster).judge(1, &[], |_| {});
    assert_eq!(verdict, Verdict { liars: [].into(), stale: [4].into() });
}

#[test]
fn an_audit_needs_the_lock_the_coin_and_the_signature() {
    let signing = Signing::of((4, 1));
    let (signer, locks, good) = (&signing.signers[0], &signing.cluster.locks[0], signing.audit(9));
    let refusal = |audit: Audit| signer.audit(locks, (0, MESSAGE), &audit).err();
    assert_eq!(refusal(good.clone()), None);
    assert_eq!(signer.audit(locks, (0, &[2; 32]), &good), Err(Error::Conflict(0)));
    let unlocked = super::MemoryLocks::default();
    assert_eq!(signer.audit(&unlocked, (0, MESSAGE), &good), Err(Error::NotLocked(0)));
    let ones = |len| vec![Fp::ONE; len];
    assert_eq!(
        refusal(Audit { coin: ones(good.coin.len()), ..good.clone() }),
        Some(Error::WrongCoin(0))
    );
    for values in [ones(good.values.len()), vec![]] {
        assert_eq!(refusal(Audit { values, ..good.clone() }), Some(Error::BadShares));
    }
    assert!(refusal(signing.audit(good.coin.len() + good.values.len())).is_some());
}
