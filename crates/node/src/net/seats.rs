//! A limit on things under way, which nobody can use to keep the others out.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;
use std::sync::{Arc, Mutex};

use tokio::sync::watch;

/// A newcomer always gets a seat. If none is free, whoever holds the most loses its oldest.
pub(crate) struct Seats<Owner> {
    limit: usize,
    taken: Mutex<Taken<Owner>>,
}

struct Taken<Owner> {
    arrivals: u64,
    by_arrival: BTreeMap<u64, (Owner, watch::Sender<()>)>,
}

/// It is given up on drop.
pub(crate) struct Seat(watch::Receiver<()>);

impl<Owner: Copy + Eq + Hash> Seats<Owner> {
    pub(crate) fn new(limit: usize) -> Arc<Self> {
        let taken = Taken { arrivals: 0, by_arrival: BTreeMap::new() };
        Arc::new(Self { limit, taken: Mutex::new(taken) })
    }

    pub(crate) fn take(&self, owner: Owner) -> Seat {
        let mut taken = self.taken.lock().expect("no holder panics");
        let (Taken { arrivals, by_arrival }, (sender, seat)) = (&mut *taken, watch::channel(()));
        by_arrival.retain(|_, (_, sender)| !sender.is_closed());
        *arrivals += 1;
        by_arrival.insert(*arrivals, (owner, sender));
        if by_arrival.len() > self.limit {
            let mut held = HashMap::<_, usize>::new();
            by_arrival.values().for_each(|(owner, _)| *held.entry(*owner).or_default() += 1);
            // Of equals, this takes the last.
            let loser = by_arrival.iter().rev().max_by_key(|(_, (owner, _))| held[owner]);
            let arrival = *loser.expect("there is the newcomer").0;
            by_arrival.remove(&arrival);
        }
        Seat(seat)
    }
}

impl Seat {
    /// Runs `work`, or drops it when the seat is lost.
    pub(crate) async fn hold<T>(&mut self, work: impl Future<Output = T>) -> Option<T> {
        tokio::select! {
            biased;
            _ = self.0.changed() => None,
            output = work => Some(output),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn whoever_holds_the_most_loses_its_oldest_seat() {
        let seats = Seats::new(3);
        drop([0; 3].map(|owner| seats.take(owner)));
        let mut kept = vec![];
        for mut seat in [1, 2, 2, 2, 3].map(|owner| seats.take(owner)) {
            kept.push(seat.hold(async {}).await.is_some());
        }
        assert_eq!(kept, [true, false, false, true, true]);
    }
}
