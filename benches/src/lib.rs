//! What the criterion runs and the report share.

use std::hint::black_box;

use mpcith_commit::{Batches, Bavc, Ggm, HalfTree, Roots, Salt, Shape, VectorCommitment};
use mpcith_field::Backend;

/// Each kind of commitment over the same 11 vectors of 2^11 seeds, with a name for it.
pub fn commitments(
    backend: Backend,
    seed_len: usize,
) -> [(&'static str, Box<dyn VectorCommitment>); 3] {
    let shape = Shape::new(seed_len, 11, 11 * 11).expect("the sizes are within the limits");
    let bavc = Bavc::new(shape, 102).expect("the threshold is FAEST v2's");
    [
        ("GGM", Box::new(Ggm::new(shape).with_backend(backend))),
        ("BAVC", Box::new(bavc.with_backend(backend))),
        ("half-tree", Box::new(HalfTree::new(shape).with_backend(backend))),
    ]
}

/// Goes from roots to every seed and leaf commitment.
pub fn grow(commitment: &dyn VectorCommitment) {
    let roots = Roots::new(&vec![0xa5; commitment.roots_len()]);
    let trees = commitment.commit(roots, &Salt::new(&[0; 16])).expect("the roots have that length");
    Batches::new(&*trees, commitment.shape(), commitment.commitment_len())
        .for_each(|batch| _ = black_box(batch));
}
