//! One pass over all leaves, which hashes their commitments and folds their seeds.

use alloc::{vec, vec::Vec};

use mpcith_symmetric::keccak::{Sponge, absorb_each};

use crate::leaves::{Batch, Batches};
use crate::threads::Threads;

/// Has each vector's hash absorb that vector's leaf commitments, in order. Each thread also gives
/// its batches, in any order, to `fold`, with sums of its own that come from `start`.
pub fn hash_and_fold<S: Send>(
    batches: &Batches,
    hashes: &mut [Sponge],
    start: impl Fn() -> S + Sync,
    fold: impl Fn(&mut S, &Batch) + Sync,
) -> Vec<S> {
    match Threads::for_shape(batches.shape()) {
        #[cfg(feature = "parallel")]
        threads if threads.count() > 1 => in_turns::walk(threads, batches, hashes, start, fold),
        _ => {
            let mut sums = start();
            batches.for_each(|batch| {
                absorb_each(&mut hashes[batch.vectors.clone()], batch.commitments);
                fold(&mut sums, &batch);
            });
            vec![sums]
        }
    }
}

/// Each thread takes the next batch from a shared counter, and none waits for another.
#[cfg(feature = "parallel")]
mod in_turns {
    use alloc::collections::BTreeMap;
    use core::ops::Range;
    use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};
    use std::sync::{Mutex, MutexGuard, PoisonError};

    use super::{Batch, Batches, Sponge, Threads, Vec, absorb_each};

    /// Batches are folded in any order, but their commitments are hashed in one.
    struct Queue<'a> {
        /// Taken while a thread is hashing.
        hashes: Option<&'a mut [Sponge]>,
        next: usize,
        /// The vectors and commitments of batches that came before their turn.
        early: BTreeMap<usize, (Range<usize>, Vec<u8>)>,
    }

    pub fn walk<S: Send>(
        threads: Threads,
        batches: &Batches,
        hashes: &mut [Sponge],
        start: impl Fn() -> S + Sync,
        fold: impl Fn(&mut S, &Batch) + Sync,
    ) -> Vec<S> {
        let queue = Mutex::new(Queue { hashes: Some(hashes), next: 0, early: BTreeMap::new() });
        let taken = AtomicUsize::new(0);
        threads.map(threads.count(), |_| {
            let (mut grower, mut sums) = (batches.grower(), start());
            loop {
                let number = taken.fetch_add(1, Relaxed);
                let Some(batch) = grower.grow(number) else { return sums };
                // Folding fills the time until the batch before this one is hashed.
                if lock(&queue).next == number {
                    hash_in_turn(&queue, number, &batch);
                    fold(&mut sums, &batch);
                } else {
                    fold(&mut sums, &batch);
                    hash_in_turn(&queue, number, &batch);
                }
            }
        })
    }

    /// Hashes this batch and any that waited for it, or leaves it to the thread before.
    fn hash_in_turn(queue: &Mutex<Queue>, number: usize, batch: &Batch) {
        let mut state = lock(queue);
        let its_turn = state.next == number;
        let Some(hashes) = state.hashes.take_if(|_| its_turn) else {
            state.early.insert(number, (batch.vectors.clone(), batch.commitments.to_vec()));
            return;
        };
        drop(state);
        absorb_each(&mut hashes[batch.vectors.clone()], batch.commitments);
        for next in number + 1.. {
            let mut state = lock(queue);
            let Some((vectors, commitments)) = state.early.remove(&next) else {
                (state.hashes, state.next) = (Some(hashes), next);
                return;
            };
            drop(state);
            absorb_each(&mut hashes[vectors], &commitments);
        }
    }

    fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
        // Rayon passes the other thread's panic on.
        mutex.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
