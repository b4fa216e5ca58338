//! The last member lies in one message of a ceremony, and then covers up as best it can.

use std::collections::HashSet;

use mpcith_xmss::field::P;

use super::cluster::{Cluster, Fault, plan, refresh, sample_rounds};
use crate::Error;
use crate::ceremony::Goal;
use crate::session::Kind;

/// The rounds that may still follow a lie of this kind. They only compare hashes, or open values
/// that are independent of the key; a lie in any other round is caught in that round.
fn may_follow(kind: Kind) -> &'static [Kind] {
    use Kind::*;
    match kind {
        Certificate | Progress => &[Progress, AgreeProgress],
        Contribution => &[Commitment],
        Nonce => &[AgreeNonce],
        ToRelay | FromRelay | Fold => &[ToRelay, FromRelay, Fold, AgreeTranscript, Verdict],
        _ => &[],
    }
}

/// A member may choose these freely, so the only lie is to tell different members different ones.
fn is_a_choice(kind: Kind) -> bool {
    matches!(kind, Kind::Certificate | Kind::Progress | Kind::Contribution | Kind::Nonce)
}

/// Adds to the first or the last word, so that an element stays one.
fn shift(message: &mut [u8], last: bool, by: usize) {
    let word = if last { message.last_chunk_mut() } else { message.first_chunk_mut() }.unwrap();
    *word = ((u64::from(u32::from_le_bytes(*word)) + by as u64) as u32 % P).to_le_bytes();
}

type Lie = fn(usize, &mut Vec<u8>);
pub const TO_ALL: Lie = |_, message| shift(message, true, 1);
pub const TO_ONE: Lie = |member, message| {
    if member == 1 {
        shift(message, false, 1)
    }
};
const TO_EACH_ITS_OWN: Lie = |member, message| shift(message, true, member);
const NOT_AN_ELEMENT: Lie = |member, message| {
    if member == 1 {
        message[..4].copy_from_slice(&P.to_le_bytes())
    }
};

/// Returns the kinds of round that were lied in.
fn every_lie_aborts(new: impl Fn() -> Cluster, goal: Goal) -> HashSet<Kind> {
    let rounds = sample_rounds(&new().complete(goal));
    for &(round, kind) in &rounds {
        let lies = [TO_ALL, TO_ONE, TO_EACH_ITS_OWN, NOT_AN_ELEMENT].into_iter().enumerate();
        for (number, lie) in lies.skip(is_a_choice(kind).into()) {
            let mut cluster = new();
            let before = cluster.vaults[0].current.clone();
            let mut outcomes = cluster.ceremony(|_| goal, Some(Fault::Lie(round, Box::new(lie))));
            outcomes.pop();
            let case = format!("lie {number} in round {round} ({kind:?})");

            // Member 1 is always lied to. It must find that out itself, and then send nothing.
            let (result, link) = &outcomes[0];
            assert!(!matches!(result, Ok(_) | Err(Error::Io(_))), "{case}: {result:?}");
            let mut later = link.sent[round + 1..].iter();
            assert!(later.all(|(later, _)| may_follow(kind).contains(later)), "{case}");
            assert_eq!(cluster.vaults[0].current, before, "{case}");
            // Without it, no later round completes for anybody.
            for (result, other) in &outcomes {
                assert!(other.sent.len() <= link.sent.len() + 1, "{case}");
                assert!(result.is_err() || kind == Kind::Signature, "{case}");
            }
        }
    }
    rounds.into_iter().map(|(_, kind)| kind).collect()
}

#[test]
fn a_lie_in_any_kind_of_message_aborts_key_generation() {
    let mut seen = HashSet::new();
    for sizes in [(4, 1), (5, 2)] {
        let new = || Cluster::new(plan("p2-w1-h18", sizes, 0..=0, 1, 1));
        seen.extend(every_lie_aborts(new, Goal::default()));
    }
    assert_eq!(seen, Kind::ALL.iter().copied().take_while(|&kind| kind != Kind::Offer).collect());
}

#[test]
fn a_lie_in_any_kind_of_message_aborts_a_refresh() {
    let new = || Cluster::dealt(plan("lean-test", (4, 1), 0..=3, 1, 1));
    assert!(every_lie_aborts(new, refresh(1)).contains(&Kind::Table));
}

#[test]
fn a_relay_that_tells_two_stories_is_caught_before_the_verdict_opens() {
    let new = || Cluster::new(plan("p2-w1-h18", (5, 2), 0..=0, 1, 1));
    let rounds = sample_rounds(&new().complete(Goal::default()));
    let &(round, _) = rounds.iter().rfind(|(_, kind)| *kind == Kind::FromRelay).unwrap();
    let outcomes = new().ceremony(|_| Goal::default(), Some(Fault::Lie(round, Box::new(TO_ONE))));
    assert_eq!(outcomes[1].0, Err(Error::Disagreement(1, Kind::AgreeTranscript)));
}
