//! The threshold protocols. A share stays tainted on its way to another member, until it is opened.

use mpcith::Backend;
use mpcith_threshold::ceremony::handover::{self, Handover, StandIn};
use mpcith_threshold::ceremony::{self, Floor, Goal, Old, Vault};
use mpcith_threshold::combiner::CoinCombiner;
use mpcith_threshold::plan::Plan;
use mpcith_threshold::signer::{Audit, Signer};
use mpcith_threshold::{Error, Quorum, boolean, dealer};
use mpcith_xmss::tree::Tree;

use crate::members::{Member, SharedTable, together};
use crate::{MESSAGE, Tainted, assert_public, assert_secret};

const SCHEME: &str = "lean-test";
const EPOCH: u32 = 1;

pub fn exercise(backend: Backend) -> Result<(), Error> {
    // Modes B and A. With a stride of 2, signing also walks along chains.
    for members in [3, 4] {
        let tree = Tree::new(SCHEME.parse()?, 0..=EPOCH)?;
        let plan = Plan::new(&[], Quorum::new(members, 1)?, tree, 2, None)?;
        let (record, _) =
            dealer::deal(&plan, backend, &mut SharedTable::default(), &mut Tainted::new(), |_| {})?;
        assert_public(&record.to_bytes());
        shamir(&plan, backend)?;
    }
    by_boolean_shares()
}

/// Key generation, a refresh, a signature, an audit and a handover.
fn shamir(plan: &Plan, backend: Backend) -> Result<(), Error> {
    let mut members: Vec<_> = (0..plan.quorum.members()).map(|_| Member::new(backend)).collect();
    let signers = together(&mut members, |member, link| {
        let (me, rng) = ((link.me, backend), &mut Tainted::seeded(link.me as u64));
        ceremony::run(plan, Goal::default(), me, link, member, rng, &mut |_| {})?;
        let refresh = Goal { refresh_from: Some(Floor::Given(EPOCH.into())), restart: false };
        let record = ceremony::run(plan, refresh, me, link, member, rng, &mut |_| {})?;
        assert_public(&record.to_bytes());
        let (keys, table) = (member.keys(&record)?, member.table(&record)?);
        Signer::new(plan, record, keys, table)
    });
    let signers: Vec<_> = signers.into_iter().collect::<Result<_, _>>()?;

    let (mut first, mut second) = (CoinCombiner::new(plan, backend, EPOCH, MESSAGE), None);
    for (me, (signer, member)) in (1..).zip(signers.iter().zip(&members)) {
        second = second.or(first.add(me, signer.lock(member, EPOCH, MESSAGE)?));
    }
    let mut second = second.ok_or(Error::BadShares)?;
    let replies = together(&mut members, |member, link| {
        let (signer, rng) = (&signers[link.me - 1], &mut Tainted::seeded(100 + link.me as u64));
        signer.sign(member, (EPOCH, MESSAGE), &second.coin, || Ok((link, rng)))
    });
    let signature = (1..).zip(replies).find_map(|(me, reply)| second.add(me, reply.unwrap()));
    assert_public(&signature.ok_or(Error::BadShares)?.to_bytes());

    let [coin, values] = [0, 1].map(|step| second.truths[step].release.clone());
    signers[0].audit(&members[0], (EPOCH, MESSAGE), &Audit { coin, values, element: 0 })?;
    hand_over(plan, backend, members)
}

/// To as many new members. Where the sizes allow it, one of them stands in for an old member.
fn hand_over(plan: &Plan, backend: Backend, old: Vec<Member>) -> Result<(), Error> {
    let (n, record) = (old.len(), old[0].shelf()?.current.expect("the members have a key"));
    let stand_in = (n > 3).then_some(StandIn { seat: 3, member: 1 });
    let handover = Handover {
        old: plan.quorum,
        public_key: record.public_key(plan, backend).to_bytes(),
        from: EPOCH.into(),
        givers: if stand_in.is_some() { vec![1, 2] } else { vec![1, 2, 3] },
        stand_in,
    };
    let mut slots: Vec<_> = (0..n).map(|_| Member::new(backend)).chain(old).collect();
    let outcomes = together(&mut slots, |member, link| {
        if link.me <= n {
            let (me, rng) = ((link.me, backend), &mut Tainted::seeded(200 + link.me as u64));
            let record = handover::take(plan, &handover, me, link, member, rng, &mut |_| {})?;
            assert_public(&record.to_bytes());
        } else if handover.givers.contains(&(link.me - n)) {
            let (keys, table) = (member.keys(&record)?, member.table(&record)?);
            let old = Old { record: record.clone(), keys, table };
            handover::give(plan, &handover, &old, link, &mut |_| {})?;
        }
        Ok(())
    });
    outcomes.into_iter().collect()
}

/// This always takes the best back end.
fn by_boolean_shares() -> Result<(), Error> {
    let (helper, parties) = boolean::deal(SCHEME.parse()?, 0..=EPOCH, 2, 2, &mut Tainted::new())?;
    assert_public(&helper.to_bytes());
    let (mut coins, mut values, mut quorum) = (vec![], vec![], vec![]);
    for bytes in parties.iter().map(boolean::Party::to_bytes) {
        assert_secret(&bytes[..bytes.len() - 32]);
        let (party, locks) = (boolean::Party::from_bytes(&bytes)?, Member::new(Backend::detect()));
        coins.push(party.lock(&locks, EPOCH, MESSAGE)?);
        quorum.push((party, locks));
    }
    let coin = helper.coin(EPOCH, &coins)?;
    for (party, locks) in &quorum {
        values.push(party.sign(locks, EPOCH, MESSAGE, &coin)?);
    }
    assert_public(&helper.combine(EPOCH, MESSAGE, &coin, &values)?.to_bytes());
    Ok(())
}
