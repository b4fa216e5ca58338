//! One suite for every commitment.

use mpcith_commit::{Bavc, Forest, Ggm, HalfTree, InvalidOpening, Shape, VectorCommitment};
use mpcith_field::Backend;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Every named commitment. The interleaved ones get `threshold`.
fn commitments(shape: Shape, threshold: usize) -> Vec<Box<dyn VectorCommitment>> {
    vec![
        Box::new(Ggm::faest_v1(shape)),
        Box::new(Ggm::salted(shape)),
        Box::new(Ggm::sdith_v1(shape)),
        Box::new(Ggm::mirith(shape)),
        Box::new(HalfTree::new(shape)),
        Box::new(Bavc::one_tree(shape, threshold)),
        Box::new(Bavc::faest_v2(shape, threshold)),
        Box::new(Bavc::faest_v3(shape, threshold)),
        Box::new(Bavc::faest_em(shape, threshold)),
    ]
}

/// Each vector's entries as (seed, commitment).
type Vectors = Vec<Vec<(Vec<u8>, Vec<u8>)>>;

fn collect(forest: &Forest, scheme: &dyn VectorCommitment, ranges: &[usize]) -> Vectors {
    let mut vectors: Vectors = vec![Vec::new(); scheme.shape().vectors];
    for range in ranges.windows(2) {
        forest.leaves(range[0]..range[1], &mut |batch| {
            let seeds = batch.seeds.chunks(scheme.shape().seed_len);
            for (n, (seed, commitment)) in
                seeds.zip(batch.commitments.chunks(scheme.commitment_len())).enumerate()
            {
                let vector = &mut vectors[batch.vectors.start + n / batch.count];
                assert_eq!(vector.len(), batch.first + n % batch.count);
                vector.push((seed.to_vec(), commitment.to_vec()));
            }
        });
    }
    vectors
}

#[derive(Clone, Debug)]
struct Case {
    shape: Shape,
    randomness: Vec<u8>,
    hidden: Vec<u32>,
}

impl Case {
    fn salt(&self) -> &[u8] {
        &self.randomness[..16]
    }

    fn roots(&self, scheme: &dyn VectorCommitment) -> &[u8] {
        &self.randomness[16..][..scheme.trees() * self.shape.seed_len]
    }

    fn all(&self, forest: &Forest, scheme: &dyn VectorCommitment) -> Vectors {
        collect(forest, scheme, &[0, self.shape.vectors])
    }
}

fn cases(depths: std::ops::Range<usize>) -> impl Strategy<Value = Case> {
    let random = (prop::collection::vec(any::<u8>(), 16 + 7 * 32), any::<[u32; 7]>());
    (2..5_usize, 1..8_usize, depths, 0..7_usize, random).prop_map(
        |(words, vectors, depth, deeper, (randomness, picks))| {
            let shape = Shape::split(8 * words, vectors, vectors * depth + deeper % vectors);
            let hidden = (0..vectors).map(|i| picks[i] % (1 << shape.depth(i))).collect();
            Case { shape, randomness, hidden }
        },
    )
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

proptest! {
    #![proptest_config(seeded(16))]

    /// Deep enough for several batches.
    #[test]
    fn reconstruction_gives_every_leaf_but_the_hidden(case in cases(1..11)) {
        let Case { shape, hidden, .. } = &case;
        for scheme in commitments(*shape, shape.bits() + shape.vectors) {
            let (scheme, fastest) = (&*scheme, Backend::detect());
            let committed = scheme.commit(fastest, case.roots(scheme), case.salt());
            let leaves = case.all(&committed, scheme);
            prop_assert_eq!(&leaves, &collect(&committed, scheme, &[0, shape.vectors / 2, shape.vectors]));
            let opening = committed.open(hidden);
            for backend in Backend::code_paths() {
                prop_assert_eq!(&scheme.commit(backend, case.roots(scheme), case.salt()).open(hidden), &opening);
                let seen = case.all(&scheme.reconstruct(backend, case.salt(), hidden, &opening).unwrap(), scheme);
                for (i, (leaves, seen)) in leaves.iter().zip(seen).enumerate() {
                    prop_assert_eq!(seen.len(), 1 << shape.depth(i));
                    for (j, (leaf, seen)) in leaves.iter().zip(seen).enumerate() {
                        prop_assert_eq!(&leaf.1, &seen.1);
                        prop_assert_eq!(leaf.0 == seen.0, j != hidden[i] as usize);
                    }
                }
            }
        }
    }

    /// A node of an opening reaches the same leaves wherever it is used, so one that is an ancestor
    /// of a hidden leaf would give that leaf in the place of its own. Try each in every place that
    /// another opening has, and as a root.
    #[test]
    fn no_opened_node_leads_to_a_hidden_leaf(case in cases(1..3)) {
        let Case { shape, hidden, .. } = &case;
        let backend = Backend::detect();
        for scheme in commitments(*shape, shape.bits() + shape.vectors) {
            let scheme = &*scheme;
            let committed = scheme.commit(backend, case.roots(scheme), case.salt());
            let leaves = case.all(&committed, scheme);
            let opening = committed.open(hidden);
            let reaches_hidden = |forest: &Forest| {
                let seen = case.all(forest, scheme);
                hidden.iter().enumerate().any(|(i, &j)| seen[i][j as usize].0 == leaves[i][j as usize].0)
            };
            for node in opening.nodes.chunks(shape.seed_len) {
                prop_assert!(!reaches_hidden(&scheme.commit(backend, &node.repeat(scheme.trees()), case.salt())));
                for flip in 1..1 << shape.depth(0) {
                    let other: Vec<_> = (0..shape.vectors).map(|i| (hidden[i] ^ flip) % (1 << shape.depth(i))).collect();
                    let mut probe = scheme.commit(backend, case.roots(scheme), case.salt()).open(&other);
                    let used = probe.nodes.chunks_mut(node.len()).filter(|slot| slot.iter().any(|&b| b != 0));
                    used.for_each(|slot| slot.copy_from_slice(node));
                    prop_assert!(!reaches_hidden(&scheme.reconstruct(backend, case.salt(), &other, &probe).unwrap()));
                }
            }
        }
    }

    #[test]
    fn any_change_is_caught(case in cases(1..4), bit in 0..8_u8) {
        let Case { shape, hidden, .. } = &case;
        let backend = Backend::detect();
        for scheme in commitments(*shape, shape.bits() + shape.vectors) {
            let scheme = &*scheme;
            let opening = scheme.commit(backend, case.roots(scheme), case.salt()).open(hidden);
            let view = |salt: &[u8], hidden: &[u32], opening: &_| {
                let forest = scheme.reconstruct(backend, salt, hidden, opening)?;
                Ok::<Vec<_>, _>(case.all(&forest, scheme).concat().into_iter().map(|leaf| leaf.1).collect())
            };
            let honest = view(case.salt(), hidden, &opening);
            prop_assert!(honest.is_ok());
            for at in (0..opening.commitments.len() + opening.nodes.len()).step_by(7) {
                let mut changed = opening.clone();
                *changed.commitments.iter_mut().chain(&mut changed.nodes).nth(at).unwrap() ^= 1 << bit;
                prop_assert_ne!(&view(case.salt(), hidden, &changed), &honest);
            }
            prop_assert_ne!(&view(&case.randomness[1..17], hidden, &opening), &honest);
            let mut other = hidden.clone();
            other[0] ^= 1;
            prop_assert_ne!(&view(case.salt(), &other, &opening), &honest);

            other[0] = 1 << shape.depth(0);
            prop_assert_eq!(view(case.salt(), &other, &opening), Err(InvalidOpening));
            prop_assert_eq!(view(case.salt(), &hidden[1..], &opening), Err(InvalidOpening));
            let (mut longer, mut shorter) = (opening.clone(), opening.clone());
            longer.nodes.push(0);
            shorter.commitments.pop();
            prop_assert_eq!(view(case.salt(), hidden, &longer), Err(InvalidOpening));
            prop_assert_eq!(view(case.salt(), hidden, &shorter), Err(InvalidOpening));
        }
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_threshold_is_exact(case in cases(1..8)) {
        let Case { shape, hidden, .. } = &case;
        let (backend, roomy) = (Backend::detect(), Bavc::faest_v2(*shape, shape.bits() + shape.vectors));
        let mut opening = roomy.commit(backend, case.roots(&roomy), case.salt()).open(hidden);
        let needed = opening.nodes.chunks(shape.seed_len).filter(|node| node.iter().any(|&b| b != 0)).count();
        for threshold in [needed, needed - 1] {
            let scheme = Bavc::faest_v2(*shape, threshold);
            opening.nodes.truncate(threshold * shape.seed_len);
            prop_assert_eq!(scheme.fits(hidden), threshold == needed);
            prop_assert_eq!(scheme.reconstruct(backend, case.salt(), hidden, &opening).is_ok(), threshold == needed);
        }
    }
}
