//! When a proof uses more than one thread. Without the feature `parallel` it never does.

use crate::engine::Engine;

impl Engine<'_> {
    /// The threads to use: one, unless the trees are large enough for more to pay.
    #[cfg(feature = "parallel")]
    pub(crate) fn threads(&self) -> usize {
        if self.shape().leaves() >= 1 << 14 { rayon::current_num_threads() } else { 1 }
    }

    /// Runs a whole proof on the pool if it will use the pool at all, so that the caller sleeps and
    /// wakes only once, and [`join`] can share out the short steps too.
    pub fn in_pool<T: Send>(&self, proof: impl FnOnce() -> T + Send) -> T {
        #[cfg(feature = "parallel")]
        if self.threads() > 1 {
            return rayon::scope(|_| proof());
        }
        proof()
    }
}

/// Runs two short steps: side by side on a thread of the pool, and elsewhere one after the other,
/// since they are not worth the way there.
pub fn join<A: Send, B: Send>(
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    #[cfg(feature = "parallel")]
    if rayon::current_thread_index().is_some() {
        return rayon::join(a, b);
    }
    (a(), b())
}
