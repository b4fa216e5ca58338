//! Every way of signing gives a signature that verifies, and the same one where it should.

use mpcith::signature::{MultipartSigner, MultipartVerifier, RandomizedSigner, Signer, Verifier};
use mpcith::{Backend, Error, Scheme, hazmat, kat};
use mpcith_tests::sets::{self, Cost};
use mpcith_tests::{model, rng};

use crate::{MESSAGE, keys};

mpcith_tests::over_sets! {
    round_trips_through_bytes: sets::all(), long: sets::on_every_backend(sets::all());
    messages_of_any_length_and_in_parts: sets::up_to(Cost::Lowest), long: sets::all();
    coins_are_derived_as_documented: sets::up_to(Cost::Lowest), long: sets::all();
    contexts_are_framed_as_in_fips_204: sets::up_to(Cost::Lowest), long: sets::all();
    precomputed_signatures_verify: sets::up_to(Cost::Low), long: sets::all();
    a_self_check_withholds_faulty_signatures: sets::up_to(Cost::Lowest), long: sets::all();
    backends_agree: sets::up_to(Cost::Low), long: sets::all();
    batches_give_each_verdict: sets::up_to(Cost::Lowest), long: sets::all();
}

fn round_trips_through_bytes(scheme: Scheme) {
    let (key, public) = keys(scheme);
    assert_eq!(key.to_bytes().len(), scheme.secret_key_len());
    assert_eq!(public.as_bytes().len(), scheme.public_key_len());

    let loaded = scheme.signing_key_from_bytes(&key.to_bytes()).unwrap();
    assert_eq!((&loaded, loaded.as_ref()), (&key, &public));
    let signature = loaded.sign_with_rng(&mut rng::seeded(scheme), MESSAGE);
    let public = scheme.verifying_key_from_bytes(public.as_bytes()).unwrap();
    assert!(crate::accepts(&public, MESSAGE, signature.as_bytes()));
}

fn messages_of_any_length_and_in_parts(scheme: Scheme) {
    let (key, public) = keys(scheme);
    for len in [0, 1, 136, 168, 5000] {
        let message = rng::bytes(&mut rng::seeded(scheme), len);
        let (start, rest) = message.split_at(len / 3);
        let signature = key.sign(&message);
        assert_eq!(key.multipart_sign(&[start, &[], rest]), signature);
        public.multipart_verify(&[&[], start, rest], &signature).unwrap();
    }
}

fn coins_are_derived_as_documented(scheme: Scheme) {
    let (key, public) = keys(scheme);
    let (name, secret) = (scheme.name().as_bytes(), key.to_bytes());
    let entropy = rng::bytes(&mut rng::seeded(scheme), 64);
    let coins = model::derive(&[b"mpcith v1 keygen", name, &entropy]);
    assert_eq!(key, hazmat::generate_key(scheme, coins));

    let is_hybrid = scheme.family() == "hybrid";
    let signed = if is_hybrid { &model::representative(scheme, b"", MESSAGE) } else { MESSAGE };
    let coins = |entropy| model::derive(&[b"mpcith v1 sign", name, &secret, signed, entropy]);
    let hedged = key.sign_with_rng(&mut rng::seeded(scheme), MESSAGE);
    assert_eq!(hedged, hazmat::sign(&key, MESSAGE, coins(&entropy)));
    assert_eq!(key.sign(MESSAGE), hazmat::sign(&key, MESSAGE, coins(&[])));
    assert_ne!(key.sign(MESSAGE), hedged);

    let mut fingerprint = [0; 32];
    model::derive(&[b"mpcith v1 fingerprint", name, public.as_bytes()])(&mut fingerprint);
    assert_eq!(public.fingerprint().as_bytes(), &fingerprint);
}

fn contexts_are_framed_as_in_fips_204(scheme: Scheme) {
    if scheme.family() == "hybrid" {
        return; // `hybrids.rs` checks their own framing.
    }
    let (key, public) = keys(scheme);
    for context in [&b""[..], b"mail", &[7; 255]] {
        let signature = key.sign_with_context(MESSAGE, context).unwrap();
        assert_eq!(signature, key.sign(&[&[0, context.len() as u8], context, MESSAGE].concat()));
        assert_eq!(public.verify_with_context(MESSAGE, context, &signature), Ok(()));
        assert!(public.verify(MESSAGE, &signature).is_err());
    }
    let signature = key.sign_with_rng_and_context(&mut rng::seeded(scheme), b"c", b"ab").unwrap();
    assert_ne!(signature, key.sign_with_context(b"c", b"ab").unwrap());
    assert_eq!(public.verify_with_context(b"c", b"ab", &signature), Ok(()));
    assert_eq!(public.verify_with_context(b"bc", b"a", &signature), Err(Error::InvalidSignature));
    assert_eq!(public.verify_with_context(b"c", &[0; 256], &signature), Err(Error::ContextTooLong));
    assert_eq!(key.sign_with_context(b"c", &[0; 256]), Err(Error::ContextTooLong));
}

fn precomputed_signatures_verify(scheme: Scheme) {
    let (key, public) = keys(scheme);
    let [bare, framed] = [(); 2].map(|()| key.try_precompute(&mut rng::seeded(scheme)));
    drop(key);
    if !scheme.can_precompute() {
        return assert_eq!(bare.unwrap_err(), Error::CannotPrecompute);
    }
    public.verify(MESSAGE, &bare.unwrap().sign(MESSAGE)).unwrap();
    let signature = framed.unwrap().sign_with_context(MESSAGE, b"mail").unwrap();
    public.verify_with_context(MESSAGE, b"mail", &signature).unwrap();
}

fn a_self_check_withholds_faulty_signatures(scheme: Scheme) {
    let (key, public) = keys(scheme);
    let rng = &mut rng::seeded(scheme);
    let sound = key.clone().with_self_check();
    assert_eq!(sound.sign(MESSAGE), key.sign(MESSAGE));
    assert_eq!(sound.sign_with_context(MESSAGE, b"mail"), key.sign_with_context(MESSAGE, b"mail"));

    let faulty = kat::with_fault(key);
    assert!(public.verify(MESSAGE, &faulty.sign(MESSAGE)).is_err());
    let faulty = faulty.with_self_check().with_backend(scheme.backend()).clone();
    for result in [faulty.try_sign(MESSAGE), faulty.try_sign_with_rng(rng, MESSAGE)] {
        assert_eq!(Error::behind(&result.unwrap_err()), Error::Fault);
    }
    assert_eq!(faulty.sign_with_context(MESSAGE, b"mail"), Err(Error::Fault));
    assert_eq!(faulty.sign_with_rng_and_context(rng, MESSAGE, b"mail"), Err(Error::Fault));
    if scheme.can_precompute() {
        public.verify(MESSAGE, &sound.try_precompute(rng).unwrap().sign(MESSAGE)).unwrap();
        let ready = faulty.try_precompute(rng).unwrap();
        assert_eq!(ready.sign_with_context(MESSAGE, b"mail"), Err(Error::Fault));
    }
}

/// Keys also move between back ends: each signs with a key that the one before it made.
fn backends_agree(scheme: Scheme) {
    let (mut key, _) = keys(scheme);
    let expected = key.sign(MESSAGE);
    for backend in Backend::code_paths().filter(|&backend| backend != scheme.backend()) {
        assert_eq!(key.clone().with_backend(backend).sign(MESSAGE), expected, "{backend:?}");
        let (native, public) = keys(scheme.with_backend(backend));
        assert_eq!((&native, native.scheme().backend()), (&key, backend));
        public.verify(MESSAGE, &expected).unwrap();
        key = native;
    }
}

fn batches_give_each_verdict(scheme: Scheme) {
    let (public, signature) = crate::signed(scheme);
    let messages = [MESSAGE, b"other", MESSAGE, MESSAGE, b""];
    let verdicts = mpcith::verify_batch(&messages.map(|message| (&public, message, &signature)));
    assert_eq!(
        verdicts,
        messages.map(|m| (m == MESSAGE).then_some(()).ok_or(Error::InvalidSignature))
    );
}
