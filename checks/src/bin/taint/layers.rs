//! The public proof systems of both engines.

use std::hint::black_box;

use mpcith_commit::{Bavc, HalfTree, Shape};
use mpcith_field::{Backend, FiniteField, Gf2p128, Gf16, Gf251, ct};
use mpcith_hypercube::{Protocol, shape_for};
use mpcith_outside::Products;

use crate::{CubeRoot, MESSAGE, Tainted, assert_public};

pub fn exercise(backend: Backend) {
    let tree = Bavc::new(Shape::new(16, 32, 124).unwrap(), 120).unwrap().with_backend(backend);
    let system = mpcith_voleith::ProofSystem::new(tree).unwrap().with_backend(backend);
    let witness = black_box(1_u128.to_le_bytes());
    ct::classify_slice(&witness);
    assert_public(&system.prove(&CubeRoot, &witness, MESSAGE, &mut Tainted::new()).unwrap());

    hypercube::<Gf16>(backend);
    hypercube::<Gf251>(backend);
    hypercube::<Gf2p128>(backend);
}

fn hypercube<F: FiniteField>(backend: Backend) {
    let witness = black_box([F::ONE; 8]);
    let protocol = Products::of(&witness);
    let trees = HalfTree::new(shape_for(128, 3, protocol.false_positive()).unwrap());
    let system = mpcith_hypercube::ProofSystem::new(trees.with_backend(backend)).unwrap();
    ct::classify_slice(&witness);
    let proof =
        system.with_backend(backend).prove(&protocol, &witness, MESSAGE, &mut Tainted::new());
    assert_public(&proof.unwrap());
}
