//! A commitment from outside, [`ShaTrees`], passes the laws and runs under both engines.
//!
//! Run it with `cargo run --release -p mpcith-outside --example own_commitment`.

use std::error::Error;

use getrandom::SysRng;
use mpcith_commit::{Salt, laws};
use mpcith_field::Gf251;
use mpcith_hypercube::{Protocol, shape_for};
use mpcith_outside::{Products, ShaTrees};
use mpcith_voleith::{Constraints, Statement, Values};

/// "I know two bytes with no bit in common."
struct Disjoint;

impl Statement for Disjoint {
    fn witness_len(&self) -> usize {
        2
    }

    fn constrain(&self, bits: &Values, cs: &mut Constraints) {
        cs.require_zero("common bit", &(bits.slice(0..8) * bits.slice(8..16)));
    }
}

fn under_vole_in_the_head() -> Result<(), Box<dyn Error>> {
    let system = mpcith_voleith::ProofSystem::new(ShaTrees::new(16, 124)?)?;
    let proof = system.prove(&Disjoint, &[0x0f, 0x30], b"", &mut SysRng)?;
    system.verify(&Disjoint, b"", &proof)?;
    let forgery = system.prove_unchecked(&Disjoint, &[0x0f, 0x31], b"", &mut SysRng)?;
    assert!(system.verify(&Disjoint, b"", &forgery).is_err());
    println!("VOLE-in-the-Head: a proof of {} bytes verifies", proof.len());
    Ok(())
}

fn under_the_hypercube() -> Result<(), Box<dyn Error>> {
    let (witness, wrong) = ([2, 3, 5, 7].map(Gf251::new), [2, 3, 5, 8].map(Gf251::new));
    let protocol = Products::of(&witness);
    let shape = shape_for(128, 6, protocol.false_positive())?;
    let system = mpcith_hypercube::ProofSystem::new(ShaTrees::new(shape.vectors(), shape.bits())?)?;
    let proof = system.prove(&protocol, &witness, b"", &mut SysRng)?;
    system.verify(&protocol, b"", &proof)?;
    let forgery = system.prove_unchecked(&protocol, &wrong, b"", &mut SysRng)?;
    assert!(system.verify(&protocol, b"", &forgery).is_err());
    println!("the hypercube: a proof of {} bytes verifies", proof.len());
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    for (seed, (vectors, bits)) in (0..).zip([(1, 1), (1, 5), (3, 10), (4, 8)]) {
        laws::check(&ShaTrees::new(vectors, bits)?, &Salt::new(b"a salt"), seed)?;
    }
    println!("the laws hold");
    under_vole_in_the_head()?;
    under_the_hypercube()
}

#[test]
fn it_runs() {
    main().unwrap();
}
