//! The one policy for threads, which every engine follows. Results never depend on it.

use alloc::vec::Vec;

use crate::shape::Shape;

/// The threads of the current rayon pool that a proof uses. Without the feature `parallel`, one.
///
/// A caller outside the pool sleeps while they work. If it took a share, there would be more
/// threads than cores.
#[derive(Clone, Copy, Debug)]
pub struct Threads(usize);

impl Threads {
    /// The caller's thread alone.
    pub const ONE: Self = Self(1);

    /// The threads that a proof with these vectors is worth. Waking one costs about as much as a
    /// thousand leaves.
    pub fn for_shape(shape: Shape) -> Self {
        match shape.leaves() {
            #[cfg(feature = "parallel")]
            4096.. => Self(rayon::current_num_threads()),
            _ => Self::ONE,
        }
    }

    /// How many they are.
    pub fn count(self) -> usize {
        self.0
    }

    /// Runs a whole proof on the pool if it will use the pool at all, so that the caller sleeps and
    /// wakes only once.
    pub fn enter<T: Send>(self, proof: impl FnOnce() -> T + Send) -> T {
        match self.0 {
            #[cfg(feature = "parallel")]
            2.. => rayon::scope(|_| proof()),
            _ => proof(),
        }
    }

    /// Runs two steps that do not depend on each other.
    pub fn join<A: Send, B: Send>(
        self,
        a: impl FnOnce() -> A + Send,
        b: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        match self.0 {
            #[cfg(feature = "parallel")]
            2.. => rayon::join(a, b),
            _ => (a(), b()),
        }
    }

    /// What `work` gives for each of `0..jobs`, in order.
    pub fn map<T: Send>(self, jobs: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
        match self.0 {
            #[cfg(feature = "parallel")]
            2.. => {
                use rayon::prelude::*;
                (0..jobs).into_par_iter().map(&work).collect()
            }
            _ => (0..jobs).map(work).collect(),
        }
    }

    /// What `attempt` gives for the least of `0..jobs` for which it gives anything.
    ///
    /// Each thread takes the next job, and stops when one has succeeded. Every earlier job has been
    /// taken by then, and is finished.
    pub fn find_first<T: Send>(
        self,
        jobs: usize,
        attempt: impl Fn(usize) -> Option<T> + Sync,
    ) -> Option<T> {
        match self.0 {
            #[cfg(feature = "parallel")]
            2.. => {
                use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};
                let next = AtomicUsize::new(0);
                let found = self.map(self.0, |_| {
                    let taken = core::iter::repeat_with(|| next.fetch_add(1, Relaxed));
                    let mut taken = taken.take_while(|&job| job < jobs);
                    let found = taken.find_map(|job| Some((job, attempt(job)?)));
                    next.store(jobs, Relaxed);
                    found
                });
                found.into_iter().flatten().min_by_key(|&(job, _)| job).map(|(_, found)| found)
            }
            _ => (0..jobs).find_map(attempt),
        }
    }
}
