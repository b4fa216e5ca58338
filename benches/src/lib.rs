//! What the criterion runs and the report share.

use std::hint::black_box;

use mpcith_commit::{Bavc, Ggm, HalfTree, Shape, VectorCommitment};
use mpcith_field::Backend;

/// Each kind of commitment over the same 11 vectors of 2^11 seeds, with a name for it.
pub fn commitments(seed_len: usize) -> [(&'static str, Box<dyn VectorCommitment>); 6] {
    let (shape, t_open) = (Shape::uniform(seed_len, 11, 11), 102);
    [
        ("GGM, SHAKE at the leaves (FAEST v1)", Box::new(Ggm::faest_v1(shape))),
        ("GGM, AES at the leaves", Box::new(Ggm::salted(shape))),
        ("BAVC, SHAKE at the leaves (FAESTER)", Box::new(Bavc::one_tree(shape, t_open))),
        ("BAVC, AES and a universal hash (FAEST v2)", Box::new(Bavc::faest_v2(shape, t_open))),
        ("BAVC, AES at the leaves (FAEST-EM v2)", Box::new(Bavc::faest_em(shape, t_open))),
        ("half-tree", Box::new(HalfTree::new(shape))),
    ]
}

/// Goes from roots to every seed and leaf commitment.
pub fn grow(backend: Backend, commitment: &dyn VectorCommitment) {
    let shape = commitment.shape();
    let roots = vec![0xa5; commitment.trees() * shape.seed_len];
    let trees = commitment.commit(backend, &roots, &[0; 16]);
    trees.leaves(0..shape.vectors, &mut |leaves| _ = black_box(leaves));
}
