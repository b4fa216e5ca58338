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

/// What `work` gives for each of `0..jobs`, in order.
///
/// A caller outside the pool sleeps. If it took a share, there would be more threads than cores.
pub(crate) fn spread<T: Send>(
    threads: usize,
    jobs: usize,
    work: impl Fn(usize) -> T + Sync,
) -> Vec<T> {
    match threads {
        #[cfg(feature = "parallel")]
        2.. => {
            use rayon::prelude::*;
            (0..jobs).into_par_iter().map(&work).collect()
        }
        _ => (0..jobs).map(work).collect(),
    }
}
