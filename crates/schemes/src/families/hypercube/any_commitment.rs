//! The engine on commitments that no scheme of ours pairs it with.

use alloc::{boxed::Box, sync::Arc, vec::Vec};

use mpcith_commit::{
    Batch, Bavc, Decommitment, Error, Hidden, HiddenSeeds, Leaves, Opening, Roots, Salt, Shape,
    VectorCommitment,
};
use mpcith_hypercube::{Cube, Label, Labelled, Response, Witness};
use mpcith_symmetric::keccak::{Mode, SingleHash};

use super::Private;
use super::tests::{key_of, stream};
use crate::{Backend, Scheme};

const CUBE: Cube = Cube { side_bits: 1, dimensions: 3, repetitions: 5 };
const SEED_LEN: usize = 16;
/// Not the two seeds that every tree has.
const COMMITMENT_LEN: usize = 40;

/// No tree at all: the roots are the seeds, and an opening lists them with zeros for hidden ones.
struct List;

/// Every leaf's seed and commitment.
struct Listed(Vec<u8>, Vec<u8>);

fn place(vector: usize, index: usize, len: usize) -> core::ops::Range<usize> {
    let start = (vector * CUBE.leaves() + index) * len;
    start..start + len
}

impl Listed {
    fn new(seeds: &[u8], salt: &Salt) -> Self {
        let commit = |seed| {
            let mut hash = SingleHash::new(Mode::SHAKE128);
            hash.absorb(salt.as_bytes()).absorb(seed).to_vec(COMMITMENT_LEN)
        };
        Self(seeds.into(), seeds.chunks(SEED_LEN).flat_map(commit).collect())
    }
}

impl VectorCommitment for List {
    fn shape(&self) -> Shape {
        CUBE.shape(SEED_LEN)
    }

    fn roots_len(&self) -> usize {
        self.shape().leaves() * SEED_LEN
    }

    fn commitment_len(&self) -> usize {
        COMMITMENT_LEN
    }

    fn nodes_len(&self) -> usize {
        self.roots_len()
    }

    fn commit(&self, roots: Roots, salt: &Salt) -> Result<Box<dyn Decommitment>, Error> {
        Ok(Box::new(Listed::new(roots.as_bytes(), salt)))
    }

    fn reconstruct(
        &self,
        salt: &Salt,
        hidden: &Hidden,
        opening: &Opening,
    ) -> Result<Box<dyn Leaves>, Error> {
        let mut listed = Listed::new(&opening.nodes, salt);
        for (vector, commitment) in opening.commitments.chunks(COMMITMENT_LEN).enumerate() {
            let place = place(vector, hidden[vector] as usize, COMMITMENT_LEN);
            listed.1[place].copy_from_slice(commitment);
        }
        Ok(Box::new(listed))
    }
}

impl Leaves for Listed {
    fn grow(&self, batch: Batch<'_>) {
        for leaf in batch.leaves() {
            leaf.seed.copy_from_slice(&self.0[place(leaf.vector, leaf.index, SEED_LEN)]);
            leaf.commitment
                .copy_from_slice(&self.1[place(leaf.vector, leaf.index, COMMITMENT_LEN)]);
        }
    }
}

impl Decommitment for Listed {
    fn open(self: Box<Self>, hidden: &Hidden) -> Result<(Opening, HiddenSeeds), Error> {
        let (mut opening, mut seeds) =
            (Opening { commitments: Vec::new(), nodes: self.0.clone() }, Vec::new());
        for (vector, index) in hidden.iter().map(|&index| index as usize).enumerate() {
            opening.commitments.extend(&self.1[place(vector, index, COMMITMENT_LEN)]);
            opening.nodes[place(vector, index, SEED_LEN)].fill(0);
            seeds.push(&self.0[place(vector, index, SEED_LEN)]);
        }
        Ok((opening, HiddenSeeds::new(&seeds)))
    }
}

#[test]
fn the_engine_runs_on_any_commitment() {
    let is_small = |scheme: &Scheme| scheme.level() == 1 && super::Figures::of(*scheme).is_some();
    let key = key_of(Scheme::all().find(is_small).unwrap().name());
    let key = Private::of(&key).unwrap();
    let mut wrong = key.witness.to_vec();
    wrong[0] ^= 1;
    let wrong = Witness::new(&wrong[..]);
    let commitments: [fn() -> Arc<dyn VectorCommitment>; 2] =
        [|| Arc::new(List), || Arc::new(Bavc::new(List.shape(), 2 * List.shape().bits()).unwrap())];

    for commitment in commitments {
        for (witness, is_valid) in [(&key.witness, true), (&wrong, false)] {
            let salt = &Salt::new(&[1; 2 * SEED_LEN]);
            let label =
                Label { purpose: "test", scheme: "toy", public_key: &[], context: &[], salt };
            let statement = || key.public.statement.clone();
            let start =
                || Labelled::start(Backend::detect(), CUBE, commitment(), statement(), label);

            let (hashes, session) = start();
            let roots = Roots::filled(commitment().roots_len(), |roots| stream(2).read(roots));
            let prover = session.commit(roots, witness);
            let h1 = hashes.first_digest(prover.commitments());
            let challenges = hashes.challenges(&(&h1).into());
            let prover = prover.execute(challenges.clone());
            let h2 = hashes.second_digest(&h1, prover.records(), &[]);
            let hidden = hashes.hidden(&h2);
            let bytes = prover.open(&hidden).unwrap().parts().concat();

            let verifier = start().1;
            let response = Response::decode(verifier.response_lens(), &bytes).unwrap();
            let replay = verifier.replay(&hidden, &response).unwrap();
            assert_eq!(hashes.first_digest(replay.commitments()), h1);
            assert_eq!(
                hashes.second_digest(&h1, &replay.execute(&challenges), &[]) == h2,
                is_valid
            );
        }
    }
}
