//! The public verifiers of the layers, over each commitment. The input is a verifier's index and
//! what it is sent, and only a seed may verify: anything else is a forgery or a second encoding.
#![cfg_attr(fuzzing, no_main)]

use std::sync::LazyLock;

use mpcith_commit::{Bavc, Ggm, HalfTree, Hidden, Opening, Roots, Salt, Shape, VectorCommitment};
use mpcith_field::{FiniteField, Gf2p128, Gf16, Gf251};
use mpcith_fuzz::{MESSAGE, pick, rng};
use mpcith_hypercube::{Protocol, shape_for};
use mpcith_outside::Products;
use mpcith_voleith::{Constraints, Statement, Values};

type Verifier = dyn Fn(&[u8]) -> bool + Send + Sync;

/// A verifier, with the one input that it should accept.
struct Case {
    genuine: Vec<u8>,
    accepts: Box<Verifier>,
}

static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| {
    let shape = Shape::new(16, 32, 124).unwrap();
    let bavc = Bavc::new(shape, 120).unwrap();
    // A field with padding, one with bytes that are no element, and a wide one.
    let cubes = vec![
        cube_proof::<Gf16, _>(Ggm::new),
        cube_proof::<Gf251, _>(HalfTree::new),
        cube_proof::<Gf2p128, _>(|shape| Bavc::new(shape, shape.bits() - 8).unwrap()),
    ];
    [cases(Ggm::new(shape)), cases(bavc), cases(HalfTree::new(shape)), cubes]
        .into_iter()
        .flatten()
        .collect()
});

fn cases(commitment: impl VectorCommitment + Copy + 'static) -> Vec<Case> {
    vec![opening(commitment), vole_proof(commitment)]
}

/// The input is a byte for each hidden leaf, and then the opening.
fn opening(commitment: impl VectorCommitment + 'static) -> Case {
    let (salt, vectors) = (Salt::new(MESSAGE), commitment.shape().vectors());
    let roots = Roots::random(&commitment, &mut rng()).unwrap();
    let (digest, _, decommitment) = commitment.commit_to_digest(roots, &salt).unwrap();
    let (opening, _) = decommitment.open(&Hidden::from(vec![1; vectors])).unwrap();
    let verify = move |input: &[u8]| {
        let (hidden, rest) = input.split_at_checked(vectors)?;
        let (commitments, nodes) = rest.split_at_checked(vectors * commitment.commitment_len())?;
        let opening = Opening { commitments: commitments.into(), nodes: nodes.into() };
        let hidden = hidden.iter().map(|&index| u32::from(index)).collect();
        commitment.verify(&digest, &salt, &hidden, &opening).ok()
    };
    let genuine = [vec![1; vectors], opening.commitments, opening.nodes].concat();
    Case { genuine, accepts: Box::new(move |input| verify(input).is_some()) }
}

/// A byte whose two halves have no bit in common.
struct Disjoint;

impl Statement for Disjoint {
    fn witness_len(&self) -> usize {
        1
    }

    fn constrain(&self, bits: &Values, cs: &mut Constraints) {
        cs.require_zero("common bit", &(bits.slice(0..4) * bits.slice(4..8)));
    }
}

fn vole_proof(commitment: impl VectorCommitment + 'static) -> Case {
    let system = mpcith_voleith::ProofSystem::new(commitment).unwrap();
    let genuine = system.prove(&Disjoint, &[0x12], MESSAGE, &mut rng()).unwrap();
    Case {
        genuine,
        accepts: Box::new(move |proof| system.verify(&Disjoint, MESSAGE, proof).is_ok()),
    }
}

fn cube_proof<F: FiniteField, C: VectorCommitment + 'static>(commitment: fn(Shape) -> C) -> Case {
    let (protocol, witness) = (Products(vec![F::ONE]), [F::ONE; 2]);
    let shape = shape_for(128, 4, protocol.false_positive()).unwrap();
    let system = mpcith_hypercube::ProofSystem::new(commitment(shape)).unwrap();
    let genuine = system.prove(&protocol, &witness, MESSAGE, &mut rng()).unwrap();
    Case {
        genuine,
        accepts: Box::new(move |proof| system.verify(&protocol, MESSAGE, proof).is_ok()),
    }
}

fn seeds() -> Vec<Vec<u8>> {
    CASES.iter().zip(0..).map(|(case, index)| [&[index], &case.genuine[..]].concat()).collect()
}

fn verify(mut data: &[u8]) -> bool {
    pick(&CASES, &mut data).is_some_and(|case| {
        let accepted = (case.accepts)(data);
        assert_eq!(accepted, data == case.genuine);
        accepted
    })
}

mpcith_fuzz::target!(seeds, verify);
