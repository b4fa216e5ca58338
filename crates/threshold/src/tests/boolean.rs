//! The dealer's Boolean shares.

use mpcith_xmss::prf::digest;
use mpcith_xmss::signature::Verifier;

use super::{MemoryLocks, rng};
use crate::Error;
use crate::boolean::{Helper, Party, deal};
use crate::record::unseal;

#[test]
fn each_quorum_signs_once_in_its_own_epochs_and_needs_all_its_parties() {
    for (scheme, k, n, count) in
        [("lean-prod", 3, 3, 1), ("p2-w2-h18", 2, 4, 6), ("lean-test", 3, 5, 10)]
    {
        let (helper, parties) = deal(scheme.parse().unwrap(), 7..=18, k, n, &mut rng()).unwrap();
        let helper = Helper::from_bytes(&helper.to_bytes()).unwrap();
        let load =
            |party: &Party| (Party::from_bytes(&party.to_bytes()).unwrap(), MemoryLocks::default());
        let parties: Vec<_> = parties.iter().map(load).collect();
        let mut quorums = std::collections::HashSet::new();
        for epoch in 7..=18 {
            let (quorum, message) = (helper.quorum(epoch).unwrap(), &[epoch as u8; 32]);
            let each = || quorum.iter().map(|number| &parties[number - 1]);
            let (party, locks) = each().next().unwrap();
            assert_eq!(party.sign(locks, epoch, message, &[0; 256]), Err(Error::NotLocked(epoch)));
            let shares: Vec<_> =
                each().map(|(party, locks)| party.lock(locks, epoch, message).unwrap()).collect();
            let [coin, short] = [0, 1].map(|skip| helper.coin(epoch, &shares[skip..]).unwrap());
            let shares: Vec<_> = each()
                .map(|(party, locks)| party.sign(locks, epoch, message, &coin).unwrap())
                .collect();
            let signature = helper.combine(epoch, message, &coin, &shares).unwrap();
            helper.verifying_key().verify(message, &signature).unwrap();

            assert_eq!(helper.combine(epoch, message, &coin, &shares[1..]), Err(Error::BadShares));
            assert_eq!(party.sign(locks, epoch, message, &short), Err(Error::WrongCoin(epoch)));
            assert_eq!(party.sign(locks, epoch, message, &[]), Err(Error::WrongCoin(epoch)));
            assert_eq!(party.lock(locks, epoch, &[0; 32]), Err(Error::Conflict(epoch)));
            assert_eq!(party.sign(locks, epoch, &[0; 32], &coin), Err(Error::Conflict(epoch)));
            for (party, locks) in (1..=n).filter(|x| !quorum.contains(x)).map(|x| &parties[x - 1]) {
                assert_eq!(party.lock(locks, epoch, message), Err(Error::OtherQuorum(epoch)));
            }
            quorums.insert(quorum);
        }
        assert_eq!(quorums.len(), count);
        assert!(helper.quorum(6).is_err() && helper.quorum(19).is_err());
    }
}

#[test]
fn bad_sizes_and_damaged_bytes_are_refused() {
    let deal = |last, k, n| deal("lean-prod".parse().unwrap(), 0..=last, k, n, &mut rng());
    for (last, k, n) in [(9, 1, 3), (9, 4, 3), (99, 11, 11), (1, 2, 3), (u32::MAX, 2, 2)] {
        assert!(matches!(deal(last, k, n), Err(Error::Parameters(_))));
    }
    let mut bytes = deal(0, 2, 2).unwrap().1[0].to_bytes();
    assert!(Helper::from_bytes(&bytes).is_err());
    bytes[40] ^= 1;
    assert!(Party::from_bytes(&bytes).is_err());
}

#[test]
fn sound_bytes_of_a_later_version_are_not_called_damaged() {
    let bytes = [&[2][..], &digest("a share", &[&[2]])].concat();
    assert_eq!(unseal("a share", &bytes), Err(Error::UnknownVersion("a share", 2)));
}
