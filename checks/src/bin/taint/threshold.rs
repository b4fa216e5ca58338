//! The threshold protocols. A share stays tainted on its way to another member, until it is opened.

use mpcith::Backend;
use mpcith_threshold::ceremony::{self, Floor, Goal, Vault};
use mpcith_threshold::combiner::CoinCombiner;
use mpcith_threshold::plan::Plan;
use mpcith_threshold::signer::Signer;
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

/// Key generation, a refresh, and a signature.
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
    Ok(())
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
