use base64ct::{Base64UrlUnpadded as Base64, Encoding};
use mpcith::faest_v2::{Faest128f, FaestEm128f};
use mpcith::{AnySigningKey, ParameterSet};
use serde_json::{Value, json};

use crate::{Result, check, jwk, jws};

fn key(seed: u8) -> AnySigningKey {
    Faest128f::SCHEME.signing_key_from_seed(&[seed; 32])
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T>, why: &str) {
    let error = result.unwrap_err().to_string();
    assert!(error.contains(why), "{error}");
}

#[test]
fn the_program_runs() {
    crate::main().unwrap();
}

#[test]
fn a_token_holds_for_its_audience_until_it_expires() {
    let (key, claims) = (key(1), json!({ "aud": "storage", "exp": 100 }));
    let token = jws::sign(&key, claims.to_string().as_bytes()).unwrap();
    assert_eq!(check(key.as_ref(), &token, "storage", 99).unwrap(), claims);
    assert_refused(check(key.as_ref(), &token, "storage", 100), "expired");
    assert_refused(check(key.as_ref(), &token, "mail", 99), "another audience");

    let endless = jws::sign(&key, br#"{"aud":"storage"}"#).unwrap();
    assert_refused(check(key.as_ref(), &endless, "storage", 0), "expired");
}

#[test]
fn a_changed_token_or_another_key_is_refused() {
    let token = jws::sign(&key(1), b"one").unwrap();
    let verify = |token: &str| jws::verify(key(1).as_ref(), token);
    assert_eq!(verify(&token).unwrap(), b"one");
    assert_refused(jws::verify(key(2).as_ref(), &token), "not valid");
    assert_refused(verify(&token.replace(".b25l.", ".dHdv.")), "not valid");
    assert_refused(verify(&format!("{token}AAAA")), "length");
    assert_refused(verify(&format!("{token}=")), "base64");
    assert_refused(verify("a.b"), "three parts");
    assert_refused(verify(&token.repeat(20)), "128 KiB");
}

#[test]
fn the_header_does_not_choose_the_algorithm() {
    let verify = |token: &str| jws::verify(key(1).as_ref(), token);
    let under = |header: Value| verify(&jws::sign_under(&key(1), &header, b"").unwrap());
    let (own, other) = (jwk::algorithm(Faest128f::SCHEME), jwk::algorithm(FaestEm128f::SCHEME));
    assert!(under(json!({ "alg": own })).is_ok());
    for header in [json!({ "alg": other }), json!({ "alg": "none" }), json!({})] {
        assert_refused(under(header), "another algorithm");
    }
    assert_refused(under(json!({ "alg": own, "crit": ["b64"] })), "extension");

    let unsigned = format!("{}..", Base64::encode_string(br#"{"alg":"none"}"#));
    assert_refused(verify(&unsigned), "length");
}

#[test]
fn a_key_must_be_public_and_name_its_algorithm() {
    let public = Faest128f::SCHEME.verifying_key_from_bytes(&[0; 32]).unwrap();
    let text = jwk::write(&public);
    assert_eq!(jwk::read(&text).unwrap(), public);
    // From Python's hashlib, by RFC 7638.
    assert_eq!(jwk::thumbprint(&public), "c-b5g4oXssBzEi39ZjOvY6okuRVu5hpaUEIcjSXMklA");

    for (member, value, why) in [
        ("kty", "OKP", "AKP"),
        ("priv", "AAAA", "not a public key"),
        ("alg", "faest-v2-128f", "unknown"),
        ("pub", "AAAA", "length"),
        ("pub", "?", "damaged"),
    ] {
        let mut jwk: Value = serde_json::from_str(&text).unwrap();
        jwk[member] = value.into();
        assert_refused(jwk::read(&jwk.to_string()), why);
    }
}
