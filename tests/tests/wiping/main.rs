//! Neither a freed heap block nor the dead stack holds a secret key, a witness or a root seed.
//!
//! The test computes a piece of each witness, finds the live block of the key that holds it, and
//! watches all of that block. It sees bytes in their own order, not bits spread over a grid.

#[allow(dead_code)]
#[path = "../sdith_model/algebra.rs"]
mod algebra;
#[allow(unsafe_code)]
mod backend;
#[allow(dead_code)]
#[path = "../vole_model/field.rs"]
mod field;
#[allow(dead_code)]
#[path = "../vole_model/rijndael.rs"]
mod rijndael;
mod secrets;

use std::collections::HashSet;
use std::hint::black_box;

use backend::{Needle, found_in, freed_during, kept_by, stack};
use mpcith::signature::RandomizedSigner;
use mpcith::{AnySigningKey, Scheme, hazmat};
use mpcith_tests::rng;
use mpcith_tests::sets::{self, Cost};
use secrets::Seeds;

const MESSAGE: &[u8] = b"message";

fn contains(bytes: &[u8], part: &[u8]) -> bool {
    bytes.windows(part.len()).any(|window| window == part)
}

/// The windows of each secret that the public key shows no half of, and that are too varied to
/// turn up by chance.
fn needles(key: &AnySigningKey, secrets: &[Vec<u8>]) -> Vec<Needle> {
    let telling = |window: &&[u8]| {
        window.iter().collect::<HashSet<_>>().len() >= 6
            && !window.chunks(8).any(|half| contains(key.as_ref().as_bytes(), half))
    };
    let mut needles = Vec::new();
    for secret in secrets {
        let windows: Vec<_> = secret.windows(16).step_by(8).filter(telling).collect();
        assert!(!windows.is_empty(), "{}: nothing to watch in {secret:02x?}", key.scheme());
        needles.extend(windows.into_iter().map(|window| Needle::try_from(window).unwrap()));
    }
    needles
}

/// The secret key, its whole witness, and values on the way from one to the other.
fn key_secrets(key: &AnySigningKey) -> Vec<Vec<u8>> {
    if key.scheme().family() == "hybrid" {
        return vec![key.to_bytes().to_vec()];
    }
    let (scheme, bytes, computed) = (key.scheme(), key.to_bytes(), secrets::of_witness(key));
    let mut witness = kept_by(|| scheme.signing_key_from_bytes(&bytes));
    witness.retain(|block| contains(block, &computed[0]));
    assert!(!witness.is_empty(), "{scheme}: the key does not hold the computed witness");
    [witness, computed, vec![bytes.to_vec()]].concat()
}

/// The coins and roots of a signature and of the next four precomputations. `precomputations`
/// counts those that this process has made so far.
fn signing_secrets(key: &AnySigningKey, precomputations: &mut u64) -> Vec<Vec<u8>> {
    let scheme = key.scheme();
    let rng = || rng::seeded(scheme);
    let (name, secret) = (scheme.name().as_bytes(), key.to_bytes());
    let entropy = rng::bytes(&mut rng(), 64);

    let fields: [&[u8]; 5] = [b"mpcith v1 sign", name, &secret, MESSAGE, &entropy];
    let signing = Seeds::new(key, Some(MESSAGE), &fields);
    let signature = key.sign_with_rng(&mut rng(), MESSAGE);
    assert!(contains(signature.as_bytes(), &signing.public), "{scheme}: wrong signing coins");

    let mut next_precomputation = || {
        let process = if cfg!(unix) { std::process::id() } else { 0 };
        let call = [&precomputations.to_le_bytes()[..], &process.to_le_bytes()].concat();
        *precomputations += 1;
        Seeds::new(key, None, &[b"mpcith v1 precompute", name, &secret, &call, &entropy]).secret
    };
    let (root, kept) = (&next_precomputation()[0], kept_by(|| key.try_precompute(&mut rng())));
    let holds_root = kept.iter().any(|block| contains(block, root));
    assert_eq!(holds_root, scheme.can_precompute(), "{scheme}: wrong precomputed root");

    let later = [(); 4].map(|()| next_precomputation()).concat();
    [signing.secret, later, vec![entropy]].concat()
}

/// Starts an identification and drops it, or else a precomputation. Both count as one.
fn abandon_a_proof(key: &AnySigningKey) {
    let rng = &mut rng::seeded(key.scheme());
    #[cfg(feature = "hypercube")]
    if mpcith::identification::Prover::commit(key, b"", rng).is_ok() {
        return;
    }
    drop(key.try_precompute(rng));
}

/// Whether the deepest part of this stack is wiped, which covers secrets in any form.
fn is_wiped_to_the_end(left: &[u8]) -> bool {
    // The wipe's own call to `memset` lies deepest.
    left.get(64..4096).is_some_and(|end| end.iter().all(|&byte| byte == 0))
}

/// It precomputes once.
fn check_stack(key: &AnySigningKey, needles: &[Needle]) {
    let scheme = key.scheme();
    let check = |operation: &str, left: Vec<u8>| {
        let (place, found) =
            (format!("{scheme} on {}", scheme.backend()), found_in(needles, &left));
        assert!(found.is_empty(), "{place}: {operation} left {found:02x?} on the stack");
        let depth = left.len();
        assert!(is_wiped_to_the_end(&left), "{place}: {operation} left stack {depth} bytes deep");
    };
    // The control: `hazmat` does not wipe.
    let unwiped = stack::left_by(|| drop(hazmat::sign(key, MESSAGE, |coins| coins.fill(1))));
    assert!(!is_wiped_to_the_end(&unwiped));

    let ([mut first, mut second, mut third], bytes) =
        ([(); 3].map(|()| rng::seeded(scheme)), key.to_bytes());
    check("generating", stack::left_by(|| drop(scheme.generate_key(&mut first))));
    check("loading", stack::left_by(|| drop(scheme.signing_key_from_bytes(&bytes))));
    check("signing", stack::left_by(|| drop(key.sign_with_rng(&mut second, MESSAGE))));
    let mut ready = None;
    check("precomputing", stack::left_by(|| ready = key.try_precompute(&mut third).ok()));
    if let Some(ready) = ready {
        check("finishing", stack::left_by(|| drop(ready.sign(MESSAGE))));
    }
}

fn check(scheme: Scheme, precomputations: &mut u64) {
    let rng = || rng::seeded(scheme);
    let key = scheme.generate_key(&mut rng()).unwrap();
    let secrets = if scheme.family() == "hybrid" {
        // The rest of FAEST's secrets are watched in its own sets.
        *precomputations += 4;
        key_secrets(&key)
    } else {
        [key_secrets(&key), signing_secrets(&key, precomputations)].concat()
    };
    let needles = needles(&key, &secrets);
    // A new pool's padding takes bytes from this stack, where the test has just computed the secrets.
    stack::paint_over();
    mpcith::on_one_thread(|| check_stack(&key, &needles));
    let found = freed_during(&needles, || {
        let key = scheme.generate_key(&mut rng()).unwrap();
        let key = scheme.signing_key_from_bytes(&key.to_bytes()).unwrap();
        let key = AnySigningKey::from_pem(&key.to_pem()).unwrap();
        let key: AnySigningKey = serde_json::from_value(serde_json::json!(key)).unwrap();
        let key = key.with_backend(scheme.backend());
        black_box(key.sign_with_rng(&mut rng(), MESSAGE));
        abandon_a_proof(&key);
        let [used, _unused] = [(); 2].map(|()| key.try_precompute(&mut rng()));
        drop(key);
        black_box(used.ok().map(|ready| ready.sign(MESSAGE)));
    });
    assert!(found.is_empty(), "{scheme} on {}: freed {found:02x?}", scheme.backend());
}

/// One test, since the allocator and the count of precomputations belong to the whole process.
#[test]
fn no_secret_is_left_behind() {
    let planted = *b"a planted secret";
    for at in 0..600 {
        let block = [&vec![0; at][..], &planted].concat();
        assert_eq!(freed_during(&[planted], || drop(black_box(block))), [planted], "{at}");
    }
    let left = stack::left_by(|| _ = black_box(&[black_box(planted); 9]));
    assert_eq!(found_in(&[planted], &left), [planted]);

    let mut precomputations = 0;
    for scheme in
        [sets::on_every_backend(sets::up_to(Cost::Lowest)), sets::up_to(Cost::Low)].concat()
    {
        check(scheme, &mut precomputations);
    }

    let scheme = sets::all()[0];
    let key = scheme.generate_key(&mut rng::seeded(scheme)).unwrap();
    let found = freed_during(&needles(&key, &key_secrets(&key)), || {
        let locked = key.to_encrypted_pem(&mut rng::seeded(scheme), "passphrase").unwrap();
        black_box(AnySigningKey::from_encrypted_pem(&locked, "passphrase").unwrap());
    });
    assert!(found.is_empty(), "locking and unlocking freed {found:02x?}");
}
