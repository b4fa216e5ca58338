//! Spreading a proof's repetitions over the current rayon pool.

use alloc::vec::Vec;

use crate::Session;

impl Session {
    /// The threads that this proof is worth. Waking one costs about as much as a thousand leaves.
    pub(crate) fn threads(&self) -> usize {
        #[cfg(feature = "parallel")]
        if self.cube.repetitions * self.cube.leaves() >= 4096 {
            return rayon::current_num_threads();
        }
        1
    }
}

/// What `work` gives for each of `0..jobs`, in order. The caller is one of the `threads`, even from
/// outside the pool, which saves waking one more.
pub(crate) fn spread<T: Send>(
    threads: usize,
    jobs: usize,
    work: impl Fn(usize) -> T + Sync,
) -> Vec<T> {
    let threads = threads.min(jobs);
    let part = |n: usize| Vec::from_iter((n * jobs / threads..(n + 1) * jobs / threads).map(&work));
    #[cfg(feature = "parallel")]
    if threads > 1 {
        let mut parts: Vec<_> = (1..threads).map(|_| Vec::new()).collect();
        let first = rayon::in_place_scope(|scope| {
            for (n, results) in (1..).zip(&mut parts) {
                scope.spawn(move |_| *results = part(n));
            }
            part(0)
        });
        return first.into_iter().chain(parts.into_iter().flatten()).collect();
    }
    part(0)
}
