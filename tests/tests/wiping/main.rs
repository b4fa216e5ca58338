//! No freed heap block holds a secret key, a witness or a root seed.
//!
//! Each witness starts with the secret key or is stored in it, so the key's bytes stand for both.
//! The hypercube schemes take their root seeds straight from their coins; those of FAEST v2 are
//! derived again here, for the engine that all the VOLE schemes share.

#[allow(unsafe_code)]
mod backend;

use std::collections::HashSet;
use std::hint::black_box;

use backend::{Needle, freed_during};
use mpcith::signature::{Keypair, RandomizedSigner};
use mpcith::{AnySigningKey, Scheme};
use mpcith_tests::sets::{self, Cost};
use mpcith_tests::{model, rng};
use shake::{ExtendableOutput, Shake128, Shake256, Update};

const MESSAGE: &[u8] = b"message";

fn contains(bytes: &[u8], part: &[u8]) -> bool {
    bytes.windows(part.len()).any(|window| window == part)
}

/// The offsets in `secret` of windows that look random and of which `public` shows neither half.
fn secret_offsets(secret: &[u8], public: &[u8]) -> Vec<usize> {
    let hidden = |window: &[u8]| {
        window.iter().collect::<HashSet<_>>().len() >= 10
            && !window.chunks(8).any(|half| contains(public, half))
    };
    let offsets: Vec<_> =
        (0..=secret.len() - 16).step_by(8).filter(|&at| hidden(&secret[at..at + 16])).collect();
    assert!(!offsets.is_empty());
    offsets
}

fn needles(secret: &[u8], offsets: &[usize]) -> Vec<Needle> {
    offsets.iter().map(|&at| secret[at..at + 16].try_into().unwrap()).collect()
}

fn coins(fields: &[&[u8]]) -> Vec<u8> {
    let mut coins = vec![0; 256];
    model::derive(fields)(&mut coins);
    coins
}

/// FAEST v2's root seed and the IV that follows it: H3(k ‖ µ ‖ ρ). Precomputation has no µ and a
/// ρ of twice the length.
fn faest_root(key: &AnySigningKey, message: Option<&[u8]>, coins: &[u8]) -> (Vec<u8>, Vec<u8>) {
    let lambda = 12 + 4 * usize::from(key.scheme().level());
    let hash = |parts: &[&[u8]], len| {
        let (input, mut out) = (parts.concat(), vec![0; len]);
        match lambda {
            16 => Shake128::default().chain(input).finalize_xof_into(&mut out),
            _ => Shake256::default().chain(input).finalize_xof_into(&mut out),
        }
        out
    };
    let (secret, public) = (key.to_bytes(), key.verifying_key());
    let mu = message.map_or(vec![], |m| hash(&[public.as_bytes(), m, &[8]], 2 * lambda));
    let rho = &coins[..if message.is_some() { lambda } else { 2 * lambda }];
    let mut root = hash(&[&secret[secret.len() - lambda..], &mu, rho, &[3]], lambda + 16);
    let iv = root.split_off(lambda);
    (root, iv)
}

/// `precomputations` counts the calls that this process has made so far.
fn check(scheme: Scheme, precomputations: &mut u64) {
    let rng = || rng::seeded(scheme);
    let (key, entropy) = (scheme.generate_key(&mut rng()).unwrap(), rng::bytes(&mut rng(), 64));
    let (name, secret) = (scheme.name().as_bytes(), key.to_bytes());
    let signature = key.sign_with_rng(&mut rng(), MESSAGE);

    let signing_coins = coins(&[b"mpcith v1 sign", name, &secret, MESSAGE, &entropy]);
    // The salt is among the coins, and is public.
    let coin_offsets = secret_offsets(&signing_coins, signature.as_bytes());
    let mut watched = needles(&secret, &secret_offsets(&secret, key.verifying_key().as_bytes()));
    watched.extend(needles(&entropy, &[0, 24, 48]));
    let mut watch = |message, coins: &[u8]| {
        watched.extend(needles(coins, &coin_offsets));
        (scheme.family() == "faest-v2").then(|| {
            let (root, iv) = faest_root(&key, message, coins);
            watched.extend(needles(&root, &[0]));
            iv
        })
    };
    let iv = watch(Some(MESSAGE), &signing_coins);
    assert!(iv.is_none_or(|iv| contains(signature.as_bytes(), &iv)), "the wrong root is watched");

    let [(first_coins, first_iv), _] = [(); 2].map(|()| {
        let process = if cfg!(unix) { std::process::id() } else { 0 };
        let call = [&precomputations.to_le_bytes()[..], &process.to_le_bytes()].concat();
        *precomputations += 1;
        let coins = coins(&[b"mpcith v1 precompute", name, &secret, &call, &entropy]);
        let iv = watch(None, &coins);
        (coins, iv)
    });

    let mut online = None;
    let found = freed_during(&watched, || {
        let key = scheme.generate_key(&mut rng()).unwrap();
        let key = scheme.signing_key_from_bytes(&key.to_bytes()).unwrap();
        let key = AnySigningKey::from_pem(&key.to_pem()).unwrap();
        let key: AnySigningKey = serde_json::from_value(serde_json::json!(key)).unwrap();
        black_box(key.sign_with_rng(&mut rng(), MESSAGE));
        let [used, _unused] = [(); 2].map(|()| key.try_precompute(&mut rng()));
        drop(key);
        online = used.ok().map(|ready| ready.sign(MESSAGE));
    });
    assert!(found.is_empty(), "{scheme} on {}: freed {found:02x?}", scheme.backend());

    // Where the signature shows an IV or a salt, it proves that the right coins were watched.
    let salt = (coin_offsets[0] > 0).then(|| first_coins[..16].to_vec());
    if let Some((shown, online)) = first_iv.or(salt).zip(online) {
        assert!(contains(online.as_bytes(), &shown), "{scheme}: the wrong coins are watched");
    }
}

/// One test, since the allocator and the count of precomputations belong to the whole process.
#[test]
fn freed_blocks_hold_no_secret() {
    let planted = *b"a planted secret";
    assert_eq!(freed_during(&[planted], || drop(black_box(planted.repeat(3)))), [planted]);

    let mut precomputations = 0;
    for scheme in
        [sets::on_every_backend(sets::up_to(Cost::Lowest)), sets::up_to(Cost::Low)].concat()
    {
        check(scheme, &mut precomputations);
    }

    let scheme = sets::all()[0];
    let key = scheme.generate_key(&mut rng::seeded(scheme)).unwrap();
    let secret = key.to_bytes();
    let watched = needles(&secret, &secret_offsets(&secret, key.verifying_key().as_bytes()));
    let found = freed_during(&watched, || {
        let locked = key.to_encrypted_pem(&mut rng::seeded(scheme), "passphrase").unwrap();
        black_box(AnySigningKey::from_encrypted_pem(&locked, "passphrase").unwrap());
    });
    assert!(found.is_empty(), "locking and unlocking freed {found:02x?}");
}
