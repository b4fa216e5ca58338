//! The laws on this crate's commitments, and that each law can fail.

use mpcith_commit::{
    Batch, Bavc, Decommitment, Digest, Error, Ggm, HalfTree, Hidden, HiddenSeeds, Leaves, Opening,
    Roots, Salt, Shape, VectorCommitment, laws,
};
use mpcith_field::Backend;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn commitments(shape: Shape, backend: Backend) -> [Box<dyn VectorCommitment>; 3] {
    [
        Box::new(Ggm::new(shape).with_backend(backend)),
        Box::new(Bavc::new(shape, shape.bits()).unwrap().with_backend(backend)),
        Box::new(HalfTree::new(shape).with_backend(backend)),
    ]
}

fn shapes(depths: std::ops::Range<usize>) -> impl Strategy<Value = Shape> {
    (2..5_usize, 1..8_usize, depths, 0..7_usize).prop_map(|(words, vectors, depth, deeper)| {
        Shape::new(8 * words, vectors, vectors * depth + deeper % vectors).unwrap()
    })
}

fn roots(commitment: &dyn VectorCommitment) -> Roots {
    Roots::new(&(0..commitment.roots_len()).map(|i| i as u8).collect::<Vec<_>>())
}

fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..Default::default() }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn the_laws_hold(shape in shapes(1..4), salt in prop::collection::vec(any::<u8>(), 1..40), seed: u64) {
        for commitment in commitments(shape, Backend::detect()) {
            prop_assert_eq!(laws::check(&*commitment, &Salt::new(&salt), seed), Ok(()));
        }
    }

    /// Deep enough for several batches.
    #[test]
    fn every_back_end_verifies_against_the_digest(shape in shapes(6..11), skipped in 0..100_usize) {
        let salt = Salt::new(b"salt");
        for (n, prover) in commitments(shape, Backend::detect()).iter().enumerate() {
            let hidden = shape.samples().skip(skipped).find(|hidden| prover.fits(hidden)).unwrap();
            let (digest, seeds, decommitment) = prover.commit_to_digest(roots(&**prover), &salt)?;
            let (opening, _) = decommitment.open(&hidden)?;
            for backend in Backend::code_paths() {
                let verifier = &commitments(shape, backend)[n];
                prop_assert_eq!(&verifier.commit(roots(&**verifier), &salt)?.open(&hidden)?.0, &opening);
                let seen = verifier.verify(&digest, &salt, &hidden, &opening)?;
                for (vector, &hidden) in hidden.iter().enumerate() {
                    for index in 0..=1 << shape.depth(vector) {
                        let len = (index >> shape.depth(vector) == 0).then_some(shape.seed_len());
                        prop_assert_eq!(seeds.get(vector, index).map(<[u8]>::len), len);
                        let expected = seeds.get(vector, index).filter(|_| index != hidden as usize);
                        prop_assert_eq!(seen.get(vector, index), expected);
                    }
                }
            }
            let other = Digest::new(&digest.as_bytes()[1..]);
            prop_assert_eq!(prover.verify(&other, &salt, &hidden, &opening).err(), Some(Error::Opening));
            let mut changed = opening.clone();
            changed.nodes[0] ^= 1;
            prop_assert_eq!(prover.verify(&digest, &salt, &hidden, &changed).err(), Some(Error::Opening));
        }
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_threshold_is_exact(shape in shapes(2..8), skipped in 0..100_usize) {
        let (hidden, salt) = (shape.samples().nth(skipped).unwrap(), Salt::new(b"salt"));
        let roomy = Bavc::new(shape, 2 * shape.bits())?;
        let (mut opening, _) = roomy.commit(roots(&roomy), &salt)?.open(&hidden)?;
        let needed = opening.nodes.chunks(shape.seed_len()).filter(|node| node.iter().any(|&b| b != 0)).count();
        for t_open in [needed, needed - 1] {
            let Ok(bavc) = Bavc::new(shape, t_open) else {
                prop_assert!(t_open < needed);
                continue;
            };
            opening.nodes.truncate(t_open * shape.seed_len());
            prop_assert_eq!(bavc.fits(&hidden), t_open == needed);
            prop_assert_eq!(bavc.reconstruct(&salt, &hidden, &opening).is_ok(), t_open == needed);
        }
    }
}

#[test]
fn parameters_are_checked() {
    for (seed_len, vectors, bits) in
        [(20, 4, 8), (16, 0, 0), (16, 257, 300), (16, 4, 3), (16, 4, 65)]
    {
        assert_eq!(Shape::new(seed_len, vectors, bits), Err(Error::Shape));
    }
    assert_eq!(Bavc::new(Shape::new(16, 65, 65 * 16).unwrap(), 900).err(), Some(Error::Shape));
    let shape = Shape::new(16, 4, 32).unwrap();
    for t_open in [0, 7, 65, usize::MAX] {
        assert_eq!(Bavc::new(shape, t_open).err(), Some(Error::Threshold));
    }
}

/// GGM trees whose openings end in one more node, of zeros, with one mistake.
#[derive(Clone, Copy)]
struct Faulty(Ggm, Mistake);

#[derive(Clone, Copy, PartialEq)]
enum Mistake {
    None,
    IgnoresSalt,
    IgnoresPadding,
    SendsRoot,
    SendsHiddenSeed,
    GivesWrongSeed,
    FitsAnything,
}

/// With the first root.
struct FaultyState(Box<dyn Decommitment>, Mistake, [u8; 16]);

impl Leaves for FaultyState {
    fn grow(&self, batch: Batch<'_>) {
        self.0.grow(batch);
    }
}

impl Decommitment for FaultyState {
    fn open(self: Box<Self>, hidden: &Hidden) -> Result<(Opening, HiddenSeeds), Error> {
        let (mut opening, mut seeds) = self.0.open(hidden)?;
        opening.nodes.extend(match self.1 {
            Mistake::SendsHiddenSeed => &seeds.as_bytes()[..16],
            Mistake::SendsRoot => &self.2,
            _ => &[0; 16],
        });
        if self.1 == Mistake::GivesWrongSeed {
            seeds = HiddenSeeds::new(&[&seeds.as_bytes()[16..], &seeds.as_bytes()[..16]]);
        }
        Ok((opening, seeds))
    }
}

impl Faulty {
    fn salt(&self, salt: &Salt) -> Salt {
        if self.1 == Mistake::IgnoresSalt { Salt::new(&[]) } else { salt.clone() }
    }
}

impl VectorCommitment for Faulty {
    fn shape(&self) -> Shape {
        self.0.shape()
    }

    fn roots_len(&self) -> usize {
        self.0.roots_len()
    }

    fn commitment_len(&self) -> usize {
        self.0.commitment_len()
    }

    fn nodes_len(&self) -> usize {
        self.0.nodes_len() + 16
    }

    fn commit(&self, roots: Roots, salt: &Salt) -> Result<Box<dyn Decommitment>, Error> {
        let root = *roots.as_bytes().first_chunk().unwrap();
        Ok(Box::new(FaultyState(self.0.commit(roots, &self.salt(salt))?, self.1, root)))
    }

    fn fits(&self, hidden: &Hidden) -> bool {
        self.1 == Mistake::FitsAnything || self.0.fits(hidden)
    }

    fn reconstruct(
        &self,
        salt: &Salt,
        hidden: &Hidden,
        opening: &Opening,
    ) -> Result<Box<dyn Leaves>, Error> {
        let (nodes, last) = opening.nodes.split_last_chunk().ok_or(Error::Opening)?;
        let ignored = [Mistake::IgnoresPadding, Mistake::SendsRoot, Mistake::SendsHiddenSeed];
        if *last != [0; 16] && !ignored.contains(&self.1) {
            return Err(Error::Opening);
        }
        self.0.reconstruct(
            &self.salt(salt),
            hidden,
            &Opening { nodes: nodes.into(), ..opening.clone() },
        )
    }
}

#[test]
fn the_laws_name_each_mistake() {
    let ggm = Ggm::new(Shape::new(16, 2, 6).unwrap());
    let verdict = |mistake| laws::check(&Faulty(ggm, mistake), &Salt::new(b"salt"), 0);
    assert_eq!(verdict(Mistake::None), Ok(()));
    for (mistake, sentence) in [
        (Mistake::IgnoresSalt, "hiding: a seed does not depend on the salt"),
        (Mistake::IgnoresPadding, "binding: a changed opening passes"),
        (Mistake::SendsRoot, "hiding: an opened node leads to a hidden seed"),
        (Mistake::SendsHiddenSeed, "hiding: a hidden seed is in the opening"),
        (Mistake::GivesWrongSeed, "correctness: `open` gives other hidden seeds"),
        (Mistake::FitsAnything, "refusal: `open` and `fits` disagree"),
    ] {
        assert_eq!(verdict(mistake).unwrap_err().to_string(), sentence);
    }
}
