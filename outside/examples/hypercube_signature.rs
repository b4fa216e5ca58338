//! A new signature scheme on the hypercube, from 48 random quadratic equations in 48 unknowns over
//! GF(256). The problem is MQ, but **nobody has analysed this scheme**.
//!
//! Run it with `cargo run --release -p mpcith-outside --example hypercube_signature`.

use mpcith::custom::{OneWayFunction, SigningKey};
use mpcith::signature::{Keypair, RandomizedSigner, SignatureEncoding, Verifier};
use mpcith_commit::HalfTree;
use mpcith_field::{Backend, FiniteField, Gf256 as F, bulk};
use mpcith_hypercube::{ProofSystem, Protocol, Share, Sizes, shape_for};
use sha2::{Digest, Sha256};

// Step 1: the function is `y_i = <x, A_i (x ‖ 1)>`, with public matrices of N × (N + 1) entries.
const N: usize = 48;
const ENTRIES: usize = N * (N + 1);
const FALSE_POSITIVE: f64 = 1.0 / 256.0;

/// A public key, with the matrices of its seed: for each entry in turn, its value in every `A_i`.
struct Mq {
    public_key: Vec<u8>,
    matrices: Vec<F>,
}

fn matrices(seed: &[u8]) -> Vec<F> {
    let block = |n: u32| Sha256::new_with_prefix(seed).chain_update(n.to_le_bytes()).finalize();
    (0..).flat_map(block).take(ENTRIES * N).map(F::new).collect()
}

fn elements(bytes: &[u8]) -> Vec<F> {
    bytes.iter().copied().map(F::new).collect()
}

fn dot(a: &[F], b: &[F]) -> F {
    bulk::dot(Backend::detect(), a, b).expect("both have N elements")
}

// Step 2: the protocol. A challenge `r` joins the equations into one, with `A = Σ r_i A_i`. The
// parties open `A (x ‖ 1) + a` for masks `a`, and with the hint `<a, x>` they check that
// `<opened, x> - hint = <r, y>`. If `x` fails an equation, then for any hint one `r` in 256 passes.
impl Protocol for Mq {
    type Field = F;
    /// `A` and `<r, y>`.
    type Challenge = (Vec<F>, F);
    const NAME: &str = "one quadratic form 1";

    fn statement(&self) -> Vec<u8> {
        self.public_key.clone()
    }

    fn sizes(&self) -> Sizes {
        Sizes { witness: N, hints: 1, challenge: N, opened: N, check: 1 }
    }

    fn false_positive(&self) -> f64 {
        FALSE_POSITIVE
    }

    fn hints(&self, x: &[F], a: &[F], hints: &mut [F]) {
        hints[0] = dot(a, x);
    }

    fn challenge(&self, r: &[F]) -> (Vec<F>, F) {
        let matrix = self.matrices.chunks(N).map(|entry| dot(r, entry)).collect();
        (matrix, dot(r, &elements(&self.public_key[16..])))
    }

    fn first_broadcast(&self, (matrix, _): &(Vec<F>, F), x: &[F], one: F, out: &mut [F]) {
        for (out, row) in out.iter_mut().zip(matrix.chunks(N + 1)) {
            *out = dot(&row[..N], x) + row[N] * one;
        }
    }

    fn second_broadcast(&self, (_, y): &(Vec<F>, F), opened: &[F], share: Share<F>, out: &mut [F]) {
        out[0] = dot(opened, share.witness) - share.hints[0] - *y * share.one;
    }
}

// Step 3: the keys. A secret key is `seed ‖ x`, and a public key is `seed ‖ y`.
impl OneWayFunction for Mq {
    const NAME: &str = "mq 48 1";
    const SECRET_KEY_LEN: usize = 16 + N;
    type Engine = ProofSystem;

    // Step 4: the size and the speed. The engine says how many vectors of 2^8 leaves are needed.
    fn engine() -> ProofSystem {
        let shape = shape_for(128, 8, FALSE_POSITIVE).expect("the level is within reach");
        ProofSystem::new(HalfTree::new(shape)).expect("every opening fits")
    }

    fn evaluate(secret_key: &[u8]) -> Option<(Vec<u8>, Vec<F>)> {
        let (seed, x, mut y) = (&secret_key[..16], elements(&secret_key[16..]), [F::ZERO; N]);
        for (n, entry) in matrices(seed).chunks(N).enumerate() {
            let monomial = x[n / (N + 1)] * *x.get(n % (N + 1)).unwrap_or(&F::ONE);
            y.iter_mut().zip(entry).for_each(|(y, &coefficient)| *y += coefficient * monomial);
        }
        Some(([seed, y.map(F::to_bytes).as_flattened()].concat(), x))
    }

    fn from_public_key(bytes: &[u8]) -> Option<Self> {
        let load = || Self { public_key: bytes.into(), matrices: matrices(&bytes[..16]) };
        (bytes.len() == 16 + N).then(load)
    }
}

fn main() -> Result<(), mpcith::signature::Error> {
    let key = SigningKey::<Mq>::try_generate(&mut getrandom::SysRng)?;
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

// Step 5: a check that is missing shows only when a wrong witness passes the verifier.
#[test]
fn the_verifier_refuses_a_wrong_witness() {
    let (public_key, witness) = Mq::evaluate(&[7; 16 + N]).unwrap();
    let is_accepted = |public_key: &[u8], witness: &[F]| {
        let (protocol, system) = (Mq::from_public_key(public_key).unwrap(), Mq::engine());
        let proof = system.prove_unchecked(&protocol, witness, b"", &mut getrandom::SysRng);
        system.verify(&protocol, b"", &proof.unwrap()).is_ok()
    };
    assert!(is_accepted(&public_key, &witness));
    for i in [0, N / 2, N - 1] {
        let (mut wrong, mut one_equation_off) = (witness.clone(), public_key.clone());
        wrong[i] += F::ONE;
        one_equation_off[16 + i] ^= 1;
        assert!(!is_accepted(&public_key, &wrong), "unknown {i}");
        assert!(!is_accepted(&one_equation_off, &witness), "equation {i}");
    }
}
