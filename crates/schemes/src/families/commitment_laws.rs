//! The laws of a vector commitment, on each one that a specification defines.

use alloc::{boxed::Box, vec, vec::Vec};

use mpcith_commit::{Salt, Shape, VectorCommitment, laws};
use mpcith_field::Backend;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::faest::trees::shape;
use super::faest::{OneTree, Trees};
use super::{mirith, mqom_v3, sdith, sdith_v3};

/// For vectors whose depths add up to `lambda - w_grind`.
fn commitments(row: OneTree) -> Vec<Box<dyn VectorCommitment>> {
    let (backend, shape) = (Backend::detect(), shape(row.lambda, row.tau, row.w_grind));
    let mut separate = Trees::v1(super::faest::ManyTrees { lambda: row.lambda, tau: 32 });
    separate.shape = shape;
    let faest = [separate, Trees::one_tree(row), Trees::v2(row), Trees::v3(row), Trees::em(row)];
    // SDitH v3's vectors all have one depth.
    let uniform = Shape::of_row(shape.seed_len(), row.tau, row.tau * shape.depth(0));
    let mut all: Vec<Box<dyn VectorCommitment>> = vec![
        Box::new(sdith::tree::trees(backend, shape)),
        Box::new(sdith_v3::tree::tree(backend, uniform, uniform.bits())),
        Box::new(mirith::tree::Trees { backend, shape, first: 1 }),
        Box::new(mqom_v3::Correlated { backend, shape, first: 1 }),
        Box::new(mqom_v3::OneTree { backend, shape, t_open: row.t_open }),
    ];
    all.extend(faest.map(|trees| trees.commitment(backend)));
    all
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 12,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn the_laws_hold(words in 2..5_usize, tau in 1..8_usize, spare in 0..20_usize, salt: [u8; 16], seed: u64) {
        let (lambda, bits) = (64 * words, tau + spare % (3 * tau));
        for commitment in commitments(OneTree { lambda, tau, w_grind: lambda - bits, t_open: bits }) {
            prop_assert_eq!(laws::check(&*commitment, &Salt::new(&salt), seed), Ok(()));
        }
    }
}
