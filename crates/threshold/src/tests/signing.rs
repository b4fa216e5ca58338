//! One message per epoch, and signatures in spite of a liar.

use mpcith_field::Backend;
use mpcith_xmss::field::Fp;

use super::MemoryLocks;
use super::cluster::{Cluster, plan};
use crate::Error;
use crate::combiner::CoinCombiner;
use crate::error::Result;
use crate::quorum::{contains, subsets};
use crate::shamir::{combine, weights};
use crate::signer::{Peers, Reply};

pub fn no_peers<'a>() -> Result<Peers<'a>> {
    unreachable!("the table holds every position")
}

fn members(set: u32) -> Vec<usize> {
    (1..=10).filter(|&member| contains(set, member)).collect()
}

#[test]
fn every_quorum_gives_the_same_signature_and_none_gives_a_second() {
    for (n, f) in [(4, 1), (5, 2), (7, 2)] {
        let mut cluster = Cluster::dealt(plan("lean-test", (n, f), 0..=0, 1, 1));
        let quorums: Vec<_> = subsets(n, cluster.plan.quorum.q).map(members).collect();
        let signature = cluster.sign(&quorums[0], 0, &[1; 32]).unwrap();
        // The corrupt members forget their locks.
        for member in &quorums[0][quorums[0].len() - f..] {
            cluster.locks[member - 1] = MemoryLocks::default();
        }
        for quorum in &quorums {
            assert_eq!(cluster.sign(quorum, 0, &[2; 32]), Err(Error::Conflict(0)));
        }
        for quorum in &quorums {
            assert_eq!(cluster.sign(quorum, 0, &[1; 32]).as_ref(), Ok(&signature));
        }
    }
}

/// Without its mask, the one release for the second message would complete the corrupt share.
#[test]
fn releases_below_a_quorum_or_for_different_messages_do_not_interpolate() {
    let cluster = Cluster::dealt(plan("lean-prod", (4, 1), 0..=0, 1, 1));
    let lock = |member, byte| {
        cluster.signer(member).lock(&MemoryLocks::default(), 0, &[byte; 32]).unwrap()
    };
    let mut first = CoinCombiner::new(&cluster.plan, Backend::detect(), 0, &[1; 32]);
    let coin = (1..=3).find_map(|member| first.add(member, lock(member, 1))).unwrap().coin;
    for (bytes, opens) in
        [(&[1, 1, 1][..], true), (&[1, 1], false), (&[1, 1, 2], false), (&[1, 2, 2], false)]
    {
        let points: Vec<_> = (1..=bytes.len()).collect();
        let replies: Vec<_> =
            points.iter().map(|&member| lock(member, bytes[member - 1])).collect();
        let (releases, mut value) = (replies.iter().map(|x| &x.release[..]), [Fp::ZERO; 8]);
        combine(Backend::detect(), &weights(&points, 0), releases, &mut value);
        assert!(value.iter().zip(&coin).all(|(x, y)| (x == y) == opens), "{bytes:?}");
    }
}

#[test]
fn the_second_step_needs_the_lock_and_the_right_coin() {
    let cluster = Cluster::dealt(plan("lean-test", (4, 1), 1..=2, 1, 1));
    let mut first = CoinCombiner::new(&cluster.plan, Backend::detect(), 1, &[1; 32]);
    let lock = |m: usize, epoch| cluster.signer(m).lock(&cluster.locks[m - 1], epoch, &[1; 32]);
    let coin = (1..=3).find_map(|member| first.add(member, lock(member, 1).unwrap())).unwrap().coin;
    let sign = |m: usize, epoch, byte, coin: &[Fp]| {
        cluster.signer(m).sign(&cluster.locks[m - 1], (epoch, &[byte; 32]), coin, no_peers).err()
    };
    assert_eq!(sign(1, 1, 1, &coin), None);
    assert_eq!(sign(4, 1, 1, &coin), Some(Error::NotLocked(1)));
    assert_eq!(sign(1, 1, 2, &coin), Some(Error::Conflict(1)));
    assert_eq!(sign(1, 1, 1, &[Fp::ONE; 8]), Some(Error::WrongCoin(1)));
    // A longer coin would hash alike, yet give another rho.
    assert_eq!(sign(1, 1, 1, &[&coin[..], &[Fp::ONE]].concat()), Some(Error::WrongCoin(1)));
    lock(1, 2).unwrap();
    assert_eq!(sign(1, 2, 1, &coin), Some(Error::WrongCoin(2)));
    for epoch in [0, 3] {
        assert_eq!(lock(1, epoch), Err(mpcith_xmss::Error::OutsideWindow(epoch).into()));
    }
}

#[test]
fn three_of_four_sign_whatever_the_fourth_replies_and_whenever() {
    let cluster = Cluster::dealt(plan("lean-prod", (4, 1), 0..=0, 1, 1));
    let expected = cluster.sign(&[2, 3, 4], 0, &[1; 32]).unwrap();
    let lies: [fn(&mut Reply); 6] = [
        |reply| reply.rho.fill(Fp::ONE),
        |reply| reply.release[3] += Fp::ONE,
        |reply| reply.public[0] += Fp::ONE,
        |reply| *reply.public.last_mut().unwrap() += Fp::ONE,
        |reply| reply.release.clear(),
        |reply| reply.public.truncate(3),
    ];
    for (lie, liar) in lies.into_iter().flat_map(|lie| (1..=4).map(move |liar| (lie, liar))) {
        let told = |member, reply: Result<Reply>| {
            let mut reply = reply.unwrap();
            if member == liar {
                lie(&mut reply);
            }
            reply
        };
        let mut first = CoinCombiner::new(&cluster.plan, Backend::detect(), 0, &[1; 32]);
        let lock = |m: usize| told(m, cluster.signer(m).lock(&cluster.locks[m - 1], 0, &[1; 32]));
        let mut second = [1, 1, 2, 3, 4].into_iter().find_map(|m| first.add(m, lock(m))).unwrap();
        let coin = second.coin.clone();
        let sign = |m: usize| {
            cluster.signer(m).sign(&cluster.locks[m - 1], (0, &[1; 32]), &coin, no_peers)
        };
        assert_eq!(sign(liar).unwrap().rho.len(), cluster.plan.params().rho);
        assert_eq!((1..=4).find_map(|m| second.add(m, told(m, sign(m)))).as_ref(), Some(&expected));
    }
}
