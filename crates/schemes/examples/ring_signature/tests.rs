use mpcith::circuit::{self, ProofSystem};
use mpcith::rand_core::SeedableRng;
use mpcith::{AnySigningKey, AnyVerifyingKey};
use rand_chacha::ChaCha8Rng;

use super::ring::LABEL;
use super::*;

const INVALID: Result<(), circuit::Error> =
    Err(circuit::Error::Proof(mpcith::proof::Error::InvalidProof));

fn fast() -> ProofSystem {
    Parameters::fast(Level::One, Commitment::Bavc).system().unwrap()
}

fn scheme() -> Scheme {
    "faest-v2-128f".parse().unwrap()
}

/// In the order of a ring.
fn keys(count: usize, rng: &mut ChaCha8Rng) -> (Vec<AnySigningKey>, Vec<AnyVerifyingKey>) {
    let mut keys: Vec<_> = (0..count).map(|_| scheme().generate_key(rng).unwrap()).collect();
    keys.sort_by_key(|key| key.as_ref().as_bytes().to_vec());
    let public = keys.iter().map(Keypair::verifying_key).collect();
    (keys, public)
}

#[test]
fn the_example_runs() {
    main().unwrap();
}

#[test]
fn members_sign_for_their_own_ring_alone() {
    let rng = &mut ChaCha8Rng::seed_from_u64(0);
    for (count, len) in [(1, 6085), (2, 6101), (16, 6117), (256, 6597), (257, 6629), (1024, 6629)] {
        let (keys, mut public) = keys(count + 1, rng);
        let ring = Ring::new(fast(), &public[..count]).unwrap();
        assert!(ring.sign(&keys[count], b"", rng).is_err());
        let other = Ring::new(fast(), &public[1..]).unwrap();
        public.truncate(count);
        public.reverse();
        public.push(public[0].clone());
        let shuffled = Ring::new(fast(), &public).unwrap();
        for place in [0, count / 2, count - 1] {
            let signature = ring.sign(&keys[place], b"yes", rng).unwrap();
            assert_eq!((shuffled.verify(b"yes", &signature), signature.len()), (Ok(()), len));
            assert_eq!(ring.verify(b"no", &signature), INVALID);
            assert_eq!(other.verify(b"yes", &signature), INVALID);
        }
    }
}

#[test]
fn a_ring_has_one_type_of_key() {
    let other: Scheme = "faest-v2-em-128f".parse().unwrap();
    let key = other.generate_key(&mut ChaCha8Rng::seed_from_u64(0)).unwrap();
    assert!(Ring::new(fast(), &[key.verifying_key()]).is_err());
    assert!(Ring::new(fast(), &[]).is_err());
}

/// The first three members add up to the outsider's key, and the selector marks all three.
#[test]
fn a_selector_of_weight_three_is_refused() {
    let rng = &mut ChaCha8Rng::seed_from_u64(0);
    for (count, selector) in [(3, &[0b11][..]), (300, &[0b11, 0])] {
        let (keys, mut public) = keys(count + 1, rng);
        let (outsider, target) = (keys[0].to_bytes(), public.remove(0));
        let sum =
            |i: usize| target.as_bytes()[i] ^ public[0].as_bytes()[i] ^ public[1].as_bytes()[i];
        let third =
            scheme().verifying_key_from_bytes(&(0..32).map(sum).collect::<Vec<_>>()).unwrap();
        // The others must sort after these three.
        public.truncate(2);
        public.push(third);
        let filler = |n: usize| {
            scheme()
                .verifying_key_from_bytes(&[&[0xff; 24][..], &(n as u64).to_le_bytes()].concat())
        };
        public.extend((3..count).map(|n| filler(n).unwrap()));

        let ring = Ring::new(fast(), &public).unwrap();
        let inputs = [&outsider[16..], selector, target.as_bytes()];
        // That requirement is the last, so the forger meets all the others.
        let refusal = ring.circuit.evaluate(&[], &inputs).unwrap_err();
        assert!(matches!(refusal, circuit::Error::Unsatisfied { name: "one choice", .. }));
        let forged = ring.circuit.prove_unchecked(&fast(), &[], &inputs, LABEL, rng).unwrap();
        assert_eq!(ring.verify(b"", &forged.proof), INVALID);
    }
}
