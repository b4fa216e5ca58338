//! How much working memory a call may take.
//!
//! A server takes enough to fill its vector lanes and its second-level cache. A microcontroller
//! takes a few tens of kilobytes: the same code then goes in smaller steps, and gives the same bytes.

use core::ops::Range;

/// Whether memory is scarce: on 16- and 32-bit processors, and with `--cfg mpcith_tight`.
pub const TIGHT: bool = cfg!(mpcith_tight) || (usize::BITS < 64 && !cfg!(target_family = "wasm"));

/// The size of a step, where memory is plentiful and where it is scarce.
pub const fn choose(roomy: usize, tight: usize) -> usize {
    if TIGHT { tight } else { roomy }
}

/// `0..total` in consecutive parts of `step`, of which the last may be shorter.
pub fn parts(total: usize, step: usize) -> impl Iterator<Item = Range<usize>> + Clone {
    (0..total).step_by(step).map(move |start| start..start + step.min(total - start))
}
