//! A new signature scheme on VOLE-in-the-Head, in the five steps of `docs/extending.md`.
//! Its function was made up for the purpose, and **nobody has analysed it**.
//!
//! Run it with `cargo run --release -p mpcith-outside --example vole_signature`.

use mpcith::custom::{OneWayFunction, SigningKey};
use mpcith::signature::{Keypair, RandomizedSigner, SignatureEncoding, Verifier};
use mpcith_commit::{Bavc, Shape};
use mpcith_field::{FiniteField, Gf2p128};
use mpcith_voleith::{Constraints, Element, ProofSystem, Statement, Values};
use sha2::{Digest, Sha256};

// Step 1: the function is `y = k + Σ L_i(1 / (k + a_i))` over GF(2^128), with public constants `a_i`
// and public maps `L_i` that are linear over GF(2).
const BRANCHES: usize = 3;

/// A public key: the function that its seed gives, and `y`.
struct Inverses {
    offsets: Vec<Gf2p128>,
    /// The image of each bit of each inverse.
    maps: Vec<Gf2p128>,
    y: Gf2p128,
}

impl Inverses {
    fn new(seed: &[u8], y: Gf2p128) -> Self {
        let mut constants = (0_u32..).map(|n| {
            let digest = Sha256::new_with_prefix(seed).chain_update(n.to_le_bytes()).finalize();
            Gf2p128::new(std::array::from_fn(|i| digest[i]))
        });
        let offsets = constants.by_ref().take(BRANCHES).collect();
        Self { offsets, maps: constants.take(128 * BRANCHES).collect(), y }
    }
}

// Step 2: the statement. The witness is `k` and then the inverses, which are cheap to check.
impl Statement for Inverses {
    fn witness_len(&self) -> usize {
        16 * (1 + BRANCHES)
    }

    fn constrain(&self, bits: &Values, cs: &mut Constraints) {
        let elements = |list: &[Gf2p128]| Vec::from_iter(list.iter().copied().map(Element::from));
        let (k, inverses) = (bits.slice(0..128).pack(), bits.slice(128..bits.len()));
        let inputs = k.select([0; BRANCHES]) + cs.constants(elements(&self.offsets));
        let ones = cs.constants([Element::ONE; BRANCHES]);
        cs.require_zero("inverse", &(inputs * inverses.pack() + ones));
        let y = k + inverses.combine(&elements(&self.maps));
        cs.require_zero("output", &(y + cs.constants([self.y.into()])));
    }
}

// Step 3: the keys. A secret key is `seed ‖ k`, and a public key is `seed ‖ y`.
impl OneWayFunction for Inverses {
    const NAME: &str = "three inverses 1";
    const SECRET_KEY_LEN: usize = 32;
    type Engine = ProofSystem;

    // Step 4: the size and the speed. These are the vectors of `faest-v2-128s`.
    fn engine() -> ProofSystem {
        let trees = Shape::new(16, 11, 121).and_then(|shape| Bavc::new(shape, 102));
        ProofSystem::new(trees.expect("the sizes are allowed")).expect("they reach 128 bits")
    }

    fn evaluate(secret_key: &[u8]) -> Option<(Vec<u8>, Vec<u8>)> {
        let (seed, k) = secret_key.split_at(16);
        let (function, k) = (Self::new(seed, Gf2p128::ZERO), Gf2p128::from_bytes(k).into_option()?);
        let mut witness = Vec::with_capacity(function.witness_len());
        witness.extend(k.to_bytes());
        for &offset in &function.offsets {
            witness.extend((k + offset).invert().into_option()?.to_bytes());
        }
        let bit =
            |i: usize| Gf2p128::new(u128::from(witness[16 + i / 8] >> (i % 8) & 1).to_le_bytes());
        let y = k + function.maps.iter().enumerate().map(|(i, &image)| image * bit(i)).sum();
        Some(([seed, &y.to_bytes()].concat(), witness))
    }

    fn from_public_key(bytes: &[u8]) -> Option<Self> {
        let (seed, y) = bytes.split_at_checked(16)?;
        Some(Self::new(seed, Gf2p128::from_bytes(y).into_option()?))
    }
}

fn main() -> Result<(), mpcith::signature::Error> {
    let key = SigningKey::<Inverses>::try_generate(&mut getrandom::SysRng)?;
    let signature = key.try_sign_with_rng(&mut getrandom::SysRng, b"message")?;
    key.verifying_key().verify(b"message", &signature)?;
    assert!(key.verifying_key().verify(b"another message", &signature).is_err());
    println!("a signature of {} bytes verifies", signature.encoded_len());
    Ok(())
}

#[test]
fn it_runs() {
    main().unwrap();
}

// Step 5: a constraint that is missing shows only when a wrong witness passes the verifier.
#[test]
fn the_verifier_refuses_a_wrong_witness() {
    let (public_key, witness) = Inverses::evaluate(&[7; 32]).unwrap();
    let (statement, system) = (Inverses::from_public_key(&public_key).unwrap(), Inverses::engine());
    let is_accepted = |statement: &Inverses, witness: &[u8]| {
        let proof = system.prove_unchecked(statement, witness, b"", &mut getrandom::SysRng);
        system.verify(statement, b"", &proof.unwrap()).is_ok()
    };
    assert!(is_accepted(&statement, &witness));
    for byte in 0..witness.len() {
        let mut wrong = witness.clone();
        wrong[byte] ^= 1 << (byte % 8);
        assert!(!is_accepted(&statement, &wrong), "byte {byte}");
    }
    assert!(!is_accepted(&Inverses { y: Gf2p128::ONE, ..statement }, &witness));
}
