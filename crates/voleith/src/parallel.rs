//! The two long loops of a proof on the current rayon pool, with the same results as on one thread.
//!
//! Each thread takes the next piece of work from a shared counter, and none waits for another.

use alloc::{collections::BTreeMap, vec::Vec};
use core::ops::Range;
use core::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use mpcith_commit::{Forest, Leaves};
use mpcith_field::fold::{Fold, Xor};
use mpcith_symmetric::keccak::{Sponge, absorb_each};

use crate::engine::Engine;
use crate::grinding::{BATCH, first_in};
use crate::vole::Folder;

/// Batches are folded in any order, but their commitments are hashed in one.
struct Queue<'a> {
    /// Taken while a thread is hashing.
    sponges: Option<&'a mut [Sponge]>,
    next: usize,
    /// The vectors and commitments of batches that came before their turn.
    early: BTreeMap<usize, (Range<usize>, Vec<u8>)>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    // Rayon passes the other thread's panic on.
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `work` on each of the engine's threads.
///
/// A caller outside the pool sleeps. If it took a share, there would be more threads than cores,
/// and the worker that rayon counts on to take the other share could be waiting for the caller's.
fn on_each_thread(engine: &Engine, work: impl Fn() + Sync) {
    let threads = engine.threads();
    rayon::scope(|scope| {
        (1..threads).for_each(|_| scope.spawn(|_| work()));
        work();
    });
}

/// Hashes this batch and any that waited for it, or leaves it to the thread before.
fn hash_in_turn(queue: &Mutex<Queue>, index: usize, leaves: &Leaves) {
    let mut state = lock(queue);
    let its_turn = state.next == index;
    let Some(sponges) = state.sponges.take_if(|_| its_turn) else {
        state.early.insert(index, (leaves.vectors.clone(), leaves.commitments.to_vec()));
        return;
    };
    drop(state);
    absorb_each(&mut sponges[leaves.vectors.clone()], leaves.commitments);
    for next in index + 1.. {
        let mut state = lock(queue);
        let Some((vectors, commitments)) = state.early.remove(&next) else {
            (state.sponges, state.next) = (Some(sponges), next);
            return;
        };
        drop(state);
        absorb_each(&mut sponges[vectors], &commitments);
    }
}

/// Hashes each vector's commitments into its sponge, and gives its fold.
pub(crate) fn walk(engine: &Engine, trees: &Forest, sponges: &mut [Sponge]) -> Vec<Fold<Xor>> {
    let (vectors, claimed) = (0..sponges.len(), AtomicUsize::new(0));
    let queue = Mutex::new(Queue { sponges: Some(sponges), next: 0, early: BTreeMap::new() });
    let sums = Mutex::new(Vec::<Fold<Xor>>::new());
    on_each_thread(engine, || {
        let (mut batches, mut folder) =
            (trees.batches(vectors.clone()), Folder::new(engine, trees));
        loop {
            let index = claimed.fetch_add(1, Relaxed);
            let Some(leaves) = batches.grow(index) else { break };
            // Folding fills the time until the batch before this one is hashed.
            if lock(&queue).next == index {
                hash_in_turn(&queue, index, &leaves);
                folder.push(&leaves);
            } else {
                folder.push(&leaves);
                hash_in_turn(&queue, index, &leaves);
            }
        }
        let mut sums = lock(&sums);
        folder.folds.iter_mut().zip(&*sums).for_each(|(fold, other)| fold.merge(other));
        *sums = folder.folds;
    });
    core::mem::take(&mut lock(&sums))
}

/// The smallest counter that grinding accepts.
pub(crate) fn first_counter(engine: &Engine, prefix: &Sponge) -> Option<u32> {
    let (claimed, smallest) = (AtomicU64::new(0), AtomicU64::new(1 << 32));
    on_each_thread(engine, || {
        let pieces = core::iter::repeat_with(|| claimed.fetch_add(BATCH, Relaxed));
        for start in pieces.take_while(|&start| start < smallest.load(Relaxed)) {
            if let Some(counter) = first_in(engine, prefix, start..start + BATCH) {
                smallest.fetch_min(counter.into(), Relaxed);
            }
        }
    });
    smallest.into_inner().try_into().ok()
}
