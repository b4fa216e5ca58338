//! Other commitments than `Ggm`, and broken ones.

use mpcith_commit::{
    self as commit, Bavc, Decommitment, Ggm, HalfTree, Hidden, Leaves, Opening, Roots, Salt, Shape,
    VectorCommitment,
};
use mpcith_field::Gf256;
use mpcith_hypercube::{Error, ProofSystem, shape_for};

use crate::products::{Products, rng};

/// It has enough leaves for threads.
fn shape() -> Shape {
    shape_for(128, 8, Products::<Gf256>::sample().0.false_positive).unwrap()
}

fn prove(system: &ProofSystem, seed: u64) -> Result<Vec<u8>, Error> {
    let (protocol, witness) = Products::<Gf256>::sample();
    system.prove(&protocol, &witness, b"", &mut rng(seed))
}

fn verify(system: &ProofSystem, proof: &[u8]) -> Result<(), Error> {
    system.verify(&Products::<Gf256>::sample().0, b"", proof)
}

#[test]
fn a_proof_holds_for_its_own_commitment_only() {
    let systems = [
        ProofSystem::new(Ggm::new(shape())),
        ProofSystem::new(HalfTree::new(shape())),
        ProofSystem::new(Bavc::new(shape(), shape().bits()).unwrap()),
        ProofSystem::new(Declared { extra_roots: 1, ..Declared::honest() }),
    ]
    .map(Result::unwrap);
    for (i, prover) in systems[..3].iter().enumerate() {
        let proof = prove(prover, 0).unwrap();
        for (j, verifier) in systems.iter().enumerate() {
            assert_eq!(
                verify(verifier, &proof),
                if i == j { Ok(()) } else { Err(Error::InvalidProof) }
            );
        }
    }
}

#[test]
fn a_tight_opening_takes_several_counters() {
    let system = ProofSystem::new(Bavc::new(shape(), shape().bits() - 18).unwrap()).unwrap();
    let counters = [0, 1, 2, 3].map(|seed| {
        let mut proof = prove(&system, seed).unwrap();
        assert_eq!(verify(&system, &proof), Ok(()));
        let counter = proof[65];
        // Most other digests name leaves that do not fit.
        proof[33] ^= 1;
        assert_eq!(verify(&system, &proof), Err(Error::InvalidProof));
        counter
    });
    assert_eq!(counters, [5, 0, 2, 0]);
}

#[test]
fn commitments_that_do_not_suit_are_refused() {
    let unequal = Ggm::new(Shape::new(16, 30, 241).unwrap());
    assert_eq!(ProofSystem::new(unequal).unwrap_err(), Error::UnequalDepths);
    let too_tight = Bavc::new(shape(), shape().bits() / 2).unwrap();
    assert_eq!(ProofSystem::new(too_tight).unwrap_err(), Error::TooMuchGrinding);
}

#[test]
fn a_commitment_that_breaks_its_laws_is_an_error() {
    let honest = Declared::honest();
    assert_eq!(
        verify(
            &ProofSystem::new(honest).unwrap(),
            &prove(&ProofSystem::new(honest).unwrap(), 0).unwrap()
        ),
        Ok(())
    );
    let short = Declared { commitment_len: 31, ..honest };
    assert_eq!(ProofSystem::new(short).unwrap_err(), Error::BrokenCommitment);
    for broken in [Declared { extra_roots: 1, ..honest }, Declared { extra_nodes: 1, ..honest }] {
        assert_eq!(prove(&ProofSystem::new(broken).unwrap(), 0), Err(Error::BrokenCommitment));
    }
}

/// `Ggm`, but for the lengths that it declares.
#[derive(Clone, Copy)]
struct Declared {
    ggm: Ggm,
    extra_roots: usize,
    extra_nodes: usize,
    commitment_len: usize,
}

impl Declared {
    fn honest() -> Self {
        Self { ggm: Ggm::new(shape()), extra_roots: 0, extra_nodes: 0, commitment_len: 32 }
    }
}

impl VectorCommitment for Declared {
    fn shape(&self) -> Shape {
        self.ggm.shape()
    }

    fn roots_len(&self) -> usize {
        self.ggm.roots_len() + self.extra_roots
    }

    fn commitment_len(&self) -> usize {
        self.commitment_len
    }

    fn nodes_len(&self) -> usize {
        self.ggm.nodes_len() + self.extra_nodes
    }

    fn commit(&self, roots: Roots, salt: &Salt) -> Result<Box<dyn Decommitment>, commit::Error> {
        self.ggm.commit(roots, salt)
    }

    fn reconstruct(
        &self,
        salt: &Salt,
        hidden: &Hidden,
        opening: &Opening,
    ) -> Result<Box<dyn Leaves>, commit::Error> {
        self.ggm.reconstruct(salt, hidden, opening)
    }
}
