//! JWS in compact form. The key alone decides the algorithm.

use base64ct::{Base64UrlUnpadded as Base64, Encoding};
use mpcith::signature::{RandomizedSigner, Verifier};
use mpcith::{AnySigningKey, AnyVerifyingKey};
use serde_json::{Value, json};

use crate::{Result, jwk};

/// Above the longest signature in base64, with room for claims.
const LENGTH_LIMIT: usize = 128 << 10;

pub fn sign(key: &AnySigningKey, payload: &[u8]) -> Result<String> {
    let header =
        json!({ "alg": jwk::algorithm(key.scheme()), "kid": jwk::thumbprint(key.as_ref()) });
    sign_under(key, &header, payload)
}

pub fn sign_under(key: &AnySigningKey, header: &Value, payload: &[u8]) -> Result<String> {
    let signed = [header.to_string().as_bytes(), payload].map(Base64::encode_string).join(".");
    let signature = key.try_sign_with_rng(&mut getrandom::SysRng, signed.as_bytes())?;
    Ok(format!("{signed}.{}", Base64::encode_string(signature.as_bytes())))
}

/// The payload of a token that `key` signed. Nothing is parsed before the signature is checked.
pub fn verify(key: &AnyVerifyingKey, token: &str) -> Result<Vec<u8>> {
    const MALFORMED: &str = "the token is not three parts in base64";
    let decode = |part| Base64::decode_vec(part).map_err(|_| MALFORMED);
    if token.len() > LENGTH_LIMIT {
        return Err("the token is over 128 KiB long".into());
    }
    let (signed, signature) = token.rsplit_once('.').ok_or(MALFORMED)?;
    let (header, payload) = signed.split_once('.').ok_or(MALFORMED)?;

    let signature = key.scheme().signature_from_bytes(&decode(signature)?)?;
    key.verify(signed.as_bytes(), &signature).map_err(|_| mpcith::Error::InvalidSignature)?;

    let header: Value = serde_json::from_slice(&decode(header)?)?;
    if header["alg"] != jwk::algorithm(key.scheme()) {
        return Err("the header names another algorithm than the key's".into());
    }
    if header.get("crit").is_some() {
        return Err("the header requires an extension".into());
    }
    Ok(decode(payload)?)
}
