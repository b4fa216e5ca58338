//! The public API, on a small protocol.

mod commitments;
mod limits;
mod products;

use mpcith_field::{Backend, FiniteField, Gf2p128, Gf2p192, Gf2p256, Gf16, Gf251, Gf256};
use mpcith_hypercube::{Error, Protocol, Share, Sizes, shape_for};
use mpcith_symmetric::keccak::{Mode, SingleHash};
use products::{Products, rng};

/// Proves on every back end, and gives a digest of the one proof that they all make.
fn prove_and_refuse<F: FiniteField>(level: usize, depth: usize) -> String {
    let (protocol, mut witness) = Products::<F>::sample();
    let system = protocol.system(level, depth);
    let proof = system.prove(&protocol, &witness, b"context", &mut rng(1)).unwrap();
    assert_eq!(system.proof_len(&protocol), Ok(proof.len()));
    for system in Backend::available().map(|backend| system.clone().with_backend(backend)) {
        assert_eq!(system.prove(&protocol, &witness, b"context", &mut rng(1)).unwrap(), proof);
        assert_eq!(system.verify(&protocol, b"context", &proof), Ok(()));
    }

    witness.fill(F::ONE);
    assert_eq!(system.prove(&protocol, &witness, b"", &mut rng(1)), Err(Error::Unsatisfied));
    let forged = system.prove_unchecked(&protocol, &witness, b"", &mut rng(1)).unwrap();
    assert_eq!(system.verify(&protocol, b"", &forged), Err(Error::InvalidProof));
    hex::encode(SingleHash::new(Mode::SHAKE128).absorb(&proof).to_vec(8))
}

#[test]
fn every_field_proves_its_pinned_bytes_and_refuses_a_wrong_witness() {
    let digests = [
        prove_and_refuse::<Gf16>(128, 1),
        prove_and_refuse::<Gf256>(128, 8),
        prove_and_refuse::<Gf251>(192, 6),
        prove_and_refuse::<Gf2p128>(128, 5),
        prove_and_refuse::<Gf2p192>(192, 2),
        prove_and_refuse::<Gf2p256>(256, 7),
    ];
    assert_eq!(
        digests,
        [
            "f78f4e22dc5e1f0b",
            "d00dbf91a9db661a",
            "162dd6f22be5401b",
            "e8ec99f897edebc5",
            "95e572e26541e89b",
            "a8cdef8a6ad6c786"
        ]
    );
}

/// Changes the header, and the first two and last two repetitions of each part of the response.
fn no_other_encoding<F: FiniteField>(changes: &[fn(u8) -> u8], aux_len: usize, opened_len: usize) {
    let (protocol, witness) = Products::<F>::sample();
    let tau = shape_for(128, 4, protocol.false_positive).unwrap().vectors();
    let system = protocol.system(128, 4);
    let proof = system.prove(&protocol, &witness, b"", &mut rng(1)).unwrap();
    let (mut places, mut end) = (Vec::from_iter(1..69), 69);
    for len in [4 * 16, 32, aux_len, opened_len] {
        places.extend(end..end + 2 * len);
        end += tau * len;
        places.extend(end - 2 * len..end);
    }
    assert_eq!(end, proof.len());
    for (at, change) in places.into_iter().flat_map(|at| changes.iter().map(move |c| (at, c))) {
        let mut changed = proof.clone();
        changed[at] = change(proof[at]);
        assert_eq!(system.verify(&protocol, b"", &changed), Err(Error::InvalidProof), "{at}");
    }
}

#[test]
fn a_changed_byte_is_refused() {
    no_other_encoding::<Gf16>(&[|byte| byte ^ 1, |byte| byte ^ 0x80], 5, 5);
    no_other_encoding::<Gf251>(&[|byte| byte.wrapping_add(251)], 9, 9);
}

#[test]
fn an_element_plus_251_is_refused() {
    let (protocol, witness) = Products::<Gf251>::sample();
    let system = protocol.system(128, 4);
    let proof = system.prove(&protocol, &witness, b"", &mut rng(1)).unwrap();
    let elements = 18 * shape_for(128, 4, protocol.false_positive).unwrap().vectors();
    let small: Vec<_> = (proof.len() - elements..proof.len()).filter(|&at| proof[at] < 5).collect();
    assert!(small.len() > 5);
    for at in small {
        let mut changed = proof.clone();
        changed[at] += 251;
        assert_eq!(system.verify(&protocol, b"", &changed), Err(Error::InvalidProof));
    }
}

#[test]
fn another_length_or_version_is_named() {
    let (protocol, witness) = Products::<Gf256>::sample();
    let system = protocol.system(128, 4);
    let mut proof = system.prove(&protocol, &witness, b"", &mut rng(1)).unwrap();
    let len = proof.len();
    proof.push(0);
    for cut in (0..=len + 1).filter(|&cut| cut != len) {
        let error = system.verify(&protocol, b"", &proof[..cut]).unwrap_err();
        assert!(
            matches!(error, Error::ProofLength { expected, found, .. } if (expected, found) == (len, cut))
        );
    }
    proof[0] = 2;
    assert_eq!(system.verify(&protocol, b"", &proof[..len]), Err(Error::UnknownVersion));
}

/// "The two elements of my witness are equal": no hints, and a statement that nothing reads.
struct Equal<const RENAMED: bool>(&'static str);

impl<const RENAMED: bool> Protocol for Equal<RENAMED> {
    type Field = Gf256;
    type Challenge = ();
    const NAME: &'static str = if RENAMED { "same" } else { "equal" };

    fn statement(&self) -> Vec<u8> {
        self.0.into()
    }

    fn sizes(&self) -> Sizes {
        Sizes { witness: 2, hints: 0, challenge: 4, opened: 1, check: 1 }
    }

    fn false_positive(&self) -> f64 {
        2_f64.powi(-32)
    }

    fn hints(&self, _: &[Gf256], _: &[Gf256], _: &mut [Gf256]) {}

    fn challenge(&self, _: &[Gf256]) {}

    fn first_broadcast(&self, (): &(), witness: &[Gf256], _: Gf256, out: &mut [Gf256]) {
        out[0] = witness[0];
    }

    fn second_broadcast(&self, (): &(), _: &[Gf256], share: Share<Gf256>, out: &mut [Gf256]) {
        out[0] = share.witness[0] - share.witness[1];
    }
}

fn system_for_equal() -> mpcith_hypercube::ProofSystem {
    Products::<Gf256>::sample().0.system(128, 4)
}

#[test]
fn a_proof_binds_the_name_the_statement_and_the_context() {
    let system = system_for_equal();
    let proof = system.prove(&Equal::<false>("ab"), &[Gf256::ONE; 2], b"c", &mut rng(1)).unwrap();
    assert_eq!(system.verify(&Equal::<false>("ab"), b"c", &proof), Ok(()));
    assert_eq!(system.verify(&Equal::<true>("ab"), b"c", &proof), Err(Error::InvalidProof));
    for (statement, context) in [("aa", "c"), ("ab", "d"), ("a", "bc")] {
        let verdict = system.verify(&Equal::<false>(statement), context.as_bytes(), &proof);
        assert_eq!(verdict, Err(Error::InvalidProof));
    }
}

#[test]
fn coins_depend_on_the_statement_the_context_the_witness_and_the_generator() {
    let salt = |(statement, context, element, seed): (_, &[u8], _, _)| {
        let (protocol, witness) = (Equal::<false>(statement), [Gf256::new(element); 2]);
        system_for_equal().prove(&protocol, &witness, context, &mut rng(seed)).unwrap()[1..33]
            .to_vec()
    };
    let first = salt(("a", b"a", 0, 0));
    for other in [("b", &b"a"[..], 0, 0), ("a", b"b", 0, 0), ("a", b"a", 1, 0), ("a", b"a", 0, 1)] {
        assert_ne!(salt(other), first);
    }
}

/// `Equal` broadcasts its witness as it is.
#[test]
fn the_engine_masks_what_is_opened() {
    let proof = system_for_equal().prove(&Equal::<false>(""), &[Gf256::ONE; 2], b"", &mut rng(1));
    let opened: std::collections::BTreeSet<_> = proof.unwrap().into_iter().rev().take(32).collect();
    assert!(opened.len() > 24);
}
