//! The hybrids against their definition in `docs/reference/formats.md`.

use mpcith::signature::Signer;
use mpcith::{Error, Scheme, hazmat};
use mpcith_tests::{model, sets};

use crate::{MESSAGE, accepts, keys};

fn for_each_hybrid(check: impl Fn(Scheme, Scheme) + Sync) {
    sets::for_each(sets::of_families(model::HYBRID, ..), |scheme| {
        check(scheme, scheme.name().strip_suffix("-ed25519").unwrap().parse().unwrap());
    });
}

#[test]
fn keys_and_signatures_are_those_of_the_halves() {
    for_each_hybrid(|scheme, half| {
        let (key, public) = keys(scheme);
        let secret = key.to_bytes();
        let (faest, seed) = secret.split_last_chunk().unwrap();
        let faest = half.signing_key_from_bytes(faest).unwrap();
        let ed25519 = ed25519_dalek::SigningKey::from_bytes(seed);
        let point = ed25519.verifying_key().to_bytes();
        assert_eq!(public.as_bytes(), [faest.as_ref().as_bytes(), &point].concat());

        for context in [&b""[..], b"mail"] {
            let (label, signed) =
                (model::label(scheme), model::representative(scheme, context, MESSAGE));
            let framed = [&[0, label.len() as u8], label.as_bytes(), &signed].concat();
            let coins = model::derive(&[
                b"mpcith v1 sign",
                scheme.name().as_bytes(),
                &secret,
                &signed,
                b"",
            ]);
            let first = hazmat::sign(&faest, &framed, coins);
            let signature = key.sign_with_context(MESSAGE, context).unwrap();
            assert_eq!(
                signature.as_bytes(),
                [first.as_bytes(), &ed25519.sign(&signed).to_bytes()].concat()
            );
            assert_eq!(public.verify_with_context(MESSAGE, context, &signature), Ok(()));
            assert_eq!(accepts(&public, MESSAGE, signature.as_bytes()), context.is_empty());
        }
        assert_eq!(key.sign_with_context(MESSAGE, &[0; 256]), Err(Error::ContextTooLong));
    });
}

#[test]
fn either_half_alone_is_refused() {
    for_each_hybrid(|scheme, half| {
        let (key, public) = keys(scheme);
        let (good, other) = (key.sign(MESSAGE), key.sign(b"other"));
        let [good, other] = [&good, &other].map(|x| x.as_bytes().split_at(half.signature_len()));
        assert!(accepts(&public, MESSAGE, &[good.0, good.1].concat()));
        for halves in [[good.0, other.1], [other.0, good.1], [good.0, &[]], [&[], good.1]] {
            assert!(!accepts(&public, MESSAGE, &halves.concat()));
        }

        let faest = &public.as_bytes()[..half.public_key_len()];
        assert!(!accepts(&half.verifying_key_from_bytes(faest).unwrap(), MESSAGE, good.0));
        // Under the neutral point anybody could make the Ed25519 half.
        let neutral = [faest, &[1], &[0; 31]].concat();
        assert_eq!(scheme.verifying_key_from_bytes(&neutral), Err(Error::InvalidKey));
    });
}
