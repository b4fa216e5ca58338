//! What the tests of circuits share.

extern crate std;

mod bristol;
mod builder;
mod gadgets;

use alloc::vec::Vec;

use mpcith_commit::{Bavc, Ggm, Shape};
use mpcith_field::Backend;
use mpcith_field::gf2::Field;
use mpcith_symmetric::keccak::{Mode, SingleHash};

use super::evaluate::Evaluation;
use super::{Builder, Circuit, Error, Proved};
use crate::ProofSystem;

const INVALID: Result<(), Error> = Err(Error::Proof(crate::Error::InvalidProof));

fn builder() -> Builder {
    Builder::new(field())
}

fn field() -> Field {
    Field::new(Backend::detect(), 16)
}

/// Vectors of 16 leaves and no grinding, which is the quickest.
fn system_of(size: usize) -> ProofSystem {
    ProofSystem::new(Ggm::new(Shape::new(size, 2 * size, 8 * size).unwrap())).unwrap()
}

fn system() -> ProofSystem {
    system_of(16)
}

/// The bytes of a short proof and of a fast one.
fn proof_lens(circuit: &Circuit) -> [usize; 2] {
    [(11, 121, 103), (16, 120, 112)].map(|(vectors, bits, t_open)| {
        let commitment = Bavc::new(Shape::new(16, vectors, bits).unwrap(), t_open).unwrap();
        circuit.proof_len(&ProofSystem::new(commitment).unwrap()).unwrap()
    })
}

fn random(seed: usize, len: usize) -> Vec<u8> {
    SingleHash::new(Mode::SHAKE128).absorb(&(seed as u64).to_le_bytes()).to_vec(len)
}

fn slices(values: &[Vec<u8>]) -> Vec<&[u8]> {
    values.iter().map(Vec::as_slice).collect()
}

/// The verifier's answer to a prover who may `cheat` with the witness and the outputs.
fn verdict(
    system: &ProofSystem,
    circuit: &Circuit,
    public: &[&[u8]],
    secret: &[&[u8]],
    cheat: impl FnOnce(&mut Evaluation),
) -> Result<(), Error> {
    let (joined, mut evaluation) = circuit.run(public, secret)?;
    cheat(&mut evaluation);
    let Proved { outputs, proof } =
        circuit.prove_evaluation(system, &joined, &evaluation, b"", b"")?;
    circuit.verify(system, public, &slices(&outputs), b"", &proof)
}

/// The outputs, once the verifier has accepted them.
fn proved(circuit: &Circuit, public: &[&[u8]], secret: &[&[u8]]) -> Vec<Vec<u8>> {
    assert_eq!(verdict(&system_of(circuit.field.size()), circuit, public, secret, |_| ()), Ok(()));
    circuit.evaluate(public, secret).unwrap()
}

/// About `sample` of `0..count` with both ends, or all of them if `MPCITH_EVERY_BIT` is set.
fn sampled(count: usize, sample: usize) -> impl Iterator<Item = usize> {
    let every_bit = std::env::var_os("MPCITH_EVERY_BIT").is_some();
    let step = if every_bit { 1 } else { (count / sample) | 1 };
    (0..count).filter(move |i| i % step == 0 || i + 1 == count)
}

/// Flips witness bits, one at a time.
fn assert_flips_are_refused(circuit: &Circuit, public: &[&[u8]], secret: &[&[u8]], sample: usize) {
    let system = system();
    for bit in sampled(circuit.witness_bits, sample) {
        let flip = |evaluation: &mut Evaluation| evaluation.witness.0[bit / 8] ^= 1 << (bit % 8);
        assert_eq!(verdict(&system, circuit, public, secret, flip), INVALID, "bit {bit}");
    }
}
