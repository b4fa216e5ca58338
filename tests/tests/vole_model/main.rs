//! Plain models of FAEST and the schemes made from it, which share no code with the library.
//!
//! Start with `v2`, which follows its specification figure by figure. The models reproduce outside
//! vectors and each step of the traces. Then they stand in for vectors: those that the half-tree
//! and degree-7 sets do not have, and those that a fresh clone lacks.

mod convert;
mod field;
mod rijndael;
mod run;
mod universal;
mod v1;
mod v2;
mod v3;

use mpcith::rand_core::Rng;
use mpcith::signature::Keypair;
use mpcith::{AnySigningKey, Scheme, hazmat};
use mpcith_tests::sets::{self, Cost};
use mpcith_tests::trace::Trace;
use mpcith_tests::{model, rng, vectors};
use run::Run;
use v2::params::Params;

fn sign(scheme: Scheme, secret_key: &[u8], message: &[u8], rho: &[u8]) -> Run {
    match scheme.family() {
        "faest-v2" => v2::steps::sign(&Params::named(scheme.name()), secret_key, message, rho),
        "faest-v3" => v3::sign(scheme.name(), secret_key, message, rho),
        _ => v1::sign(&v1::Set::named(scheme.name()), secret_key, message, rho),
    }
}

fn assert_library_agrees(run: &Run, key: &AnySigningKey, message: &[u8], rho: &[u8]) {
    assert_eq!(key.verifying_key().as_bytes(), run.public_key, "the public key");
    let ours = hazmat::sign(key, message, |out| out.copy_from_slice(rho));
    if let Some(field) = run.first_difference(ours.as_bytes()) {
        panic!("the library leaves the model at the signature's {field}");
    }
}

/// The model takes each step of a set's trace, if it has one, and ends in its first vector. A
/// library that ends elsewhere is told the first field that it got wrong.
fn both_follow_the_outside_vectors(scheme: Scheme) {
    let (file, traces) = match scheme.family() {
        "faester" => ("one-tree", "one-tree-trace.jsonl"),
        family => (family, "faest-trace.json"),
    };
    let Some(vector) = vectors::find(file, scheme, 0) else { return };
    let run = sign(scheme, &vector.sk.0, &vector.msg.0, &vector.sign_random.0);
    let traces = Trace::of(traces, scheme);
    assert!(!traces.is_empty() || Cost::of(scheme) > Cost::Low, "every `f` set has a trace");
    for trace in traces {
        trace.assert_same_and_complete(&run.steps);
    }
    assert_eq!(run.first_difference(&vector.sig.0), None, "the model leaves the vector");
    assert_eq!(run.public_key, vector.pk.0);

    let key = scheme.signing_key_from_bytes(&vector.sk.0).unwrap();
    assert_library_agrees(&run, &key, &vector.msg.0, &vector.sign_random.0);
}

fn library_matches_model(scheme: Scheme) {
    let mut rng = rng::seeded(scheme);
    let mut keys = vec![hazmat::generate_key(scheme, |out| rng.fill_bytes(out))];
    if scheme.name().contains("-d7-") {
        // This key has zero inputs to S-boxes.
        keys.push(scheme.signing_key_from_bytes(&[0; 32]).unwrap());
    }
    for key in keys {
        let size = 12 + 4 * usize::from(scheme.level());
        let (message, rho) = (rng::bytes(&mut rng, 200), rng::bytes(&mut rng, size));
        let run = sign(scheme, &key.to_bytes(), &message, &rho);
        assert_library_agrees(&run, &key, &message, &rho);
        if scheme.family() == "faest-v2" {
            let p = Params::named(scheme.name());
            assert!(v2::scheme::verify(&p, &message, &run.public_key, &run.signature()));
        }
    }
}

/// One key in four is drawn again, so some of these are.
fn v2_key_generation_agrees(scheme: Scheme) {
    let (mut ours, mut theirs, mut draws) = (rng::seeded(scheme), rng::seeded(scheme), 0);
    for _ in 0..32 {
        let key = hazmat::generate_key(scheme, |out| ours.fill_bytes(out));
        let (sk, pk) = v2::scheme::key_gen(&Params::named(scheme.name()), |len| {
            draws += 1;
            rng::bytes(&mut theirs, len)
        });
        assert_eq!((&key.to_bytes()[..], key.verifying_key().as_bytes()), (&sk[..], &pk[..]));
    }
    assert!(draws > 2 * 32);
}

fn v2_verifier_refuses_changes(scheme: Scheme) {
    let (p, rng) = (Params::named(scheme.name()), &mut rng::seeded(scheme));
    let (sk, pk) = v2::scheme::key_gen(&p, |len| rng::bytes(rng, len));
    let run = sign(scheme, &sk, b"message", &rng::bytes(rng, p.size()));
    let (signature, mut start) = (run.signature(), 0);
    let verify = |message: &[u8], signature: &[u8]| v2::scheme::verify(&p, message, &pk, signature);
    assert!(verify(b"message", &signature) && !verify(b"massage", &signature));
    assert!(!verify(b"message", &signature[1..]));
    assert!(!verify(b"message", &[&signature[..], &[0]].concat()));
    // The end of `chall3` is its zero bits, and that of the opening is usually padding.
    for (field, bytes) in &run.fields {
        for at in [start, start + bytes.len() - 1] {
            let mut changed = signature.clone();
            changed[at] ^= 0x80;
            assert!(!verify(b"message", &changed), "{field}, byte {at}");
            assert_eq!(run.first_difference(&changed), Some(*field));
        }
        start += bytes.len();
    }
}

/// The families that have both a model here and outside vectors.
const PUBLISHED: &[&str] = &["faest-v1", "faest-v2", "faest-v3", "faester"];

fn v2_sets(costs: impl std::ops::RangeBounds<Cost>) -> Vec<Scheme> {
    sets::of_families(&["faest-v2"], costs)
}

mpcith_tests::over_sets! {
    both_follow_the_outside_vectors:
        sets::of_families(PUBLISHED, ..=Cost::Low), long: sets::of_families(PUBLISHED, Cost::High..);
    library_matches_model:
        sets::of_families(model::VOLE, ..=Cost::Low),
        long: sets::of_families(model::VOLE, Cost::High..);
    v2_key_generation_agrees: v2_sets(..=Cost::Low), long: v2_sets(Cost::High..);
    v2_verifier_refuses_changes: v2_sets(..=Cost::Lowest), long: v2_sets(Cost::Low..=Cost::Low);
}
