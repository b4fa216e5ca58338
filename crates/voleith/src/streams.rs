//! Stretching seeds to streams, and folding those without storing them.

use mpcith_field::Secret;
use mpcith_field::fold::{Fold, ROW_ALIGN, Xor};
use mpcith_symmetric::prg::Prg;

/// Working space for streams of one length.
pub struct Streams {
    width: usize,
    scratch: Secret,
}

impl Streams {
    pub fn new(len: usize) -> Self {
        let width = len.next_multiple_of(ROW_ALIGN);
        Self { width, scratch: Secret::zeroed(Prg::FOLD_ROWS * width) }
    }

    /// An empty fold for the streams of a vector of this depth.
    pub fn fold(&self, depth: usize) -> Fold<Xor> {
        Fold::new(depth, self.width)
    }

    /// Adds the streams of `seeds`, which are the leaves from `first` on.
    pub fn push(&mut self, prg: &Prg, seeds: &[u8], first: usize, fold: &mut Fold<Xor>) {
        prg.fold(seeds, first, fold, &mut self.scratch);
    }
}
