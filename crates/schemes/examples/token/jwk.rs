//! Public keys as JWKs of the type AKP, which ties a key to one algorithm.

use base64ct::{Base64UrlUnpadded as Base64, Encoding};
use mpcith::{AnyVerifyingKey, Scheme};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::Result;

/// An `alg` that is not registered must resist collisions. This UUID is that of the project's OIDs.
const PREFIX: &str = "urn:uuid:90c12158-cc9d-4d4a-a5f6-3a30827ea4c9#";

pub fn algorithm(scheme: Scheme) -> String {
    format!("{PREFIX}{scheme}")
}

/// The required members, in the order in which RFC 7638 hashes them.
fn members(key: &AnyVerifyingKey) -> Value {
    let public = Base64::encode_string(key.as_bytes());
    json!({ "alg": algorithm(key.scheme()), "kty": "AKP", "pub": public })
}

pub fn thumbprint(key: &AnyVerifyingKey) -> String {
    Base64::encode_string(&Sha256::digest(members(key).to_string()))
}

pub fn write(key: &AnyVerifyingKey) -> String {
    let mut jwk = members(key);
    jwk["kid"] = thumbprint(key).into();
    jwk.to_string()
}

pub fn read(text: &str) -> Result<AnyVerifyingKey> {
    let jwk: Value = serde_json::from_str(text)?;
    if jwk["kty"] != "AKP" || jwk.get("priv").is_some() {
        return Err("this is not a public key of the type AKP".into());
    }
    let scheme = Scheme::all().find(|&scheme| jwk["alg"] == algorithm(scheme));
    let scheme = scheme.ok_or("the key's algorithm is unknown")?;
    let bytes = jwk["pub"].as_str().and_then(|text| Base64::decode_vec(text).ok());
    Ok(scheme.verifying_key_from_bytes(&bytes.ok_or("the key's bytes are missing or damaged")?)?)
}
