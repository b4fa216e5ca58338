//! A service issues a token, and another checks it with the issuer's published key.
//!
//! The token is a JWS in compact form (RFC 7515), and the key a JWK of the type AKP (RFC 9964). This
//! is an example to copy, and no part of the library's API. The name of the algorithm is this
//! project's own, so other JOSE libraries must be taught it.

mod jwk;
mod jws;
#[cfg(test)]
mod tests;

use std::time::{SystemTime, UNIX_EPOCH};

use mpcith::Scheme;
use serde_json::{Value, json};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    let now = SystemTime::now().duration_since(UNIX_EPOCH)?.as_secs();

    let key = "faest-v2-128s".parse::<Scheme>()?.generate_key(&mut getrandom::SysRng)?;
    let published = jwk::write(key.as_ref());
    let claims = json!({ "sub": "build-7", "aud": "storage", "exp": now + 300 });
    let token = jws::sign(&key, claims.to_string().as_bytes())?;
    println!("the key: {published}\nthe token: {} characters", token.len());

    let claims = check(&jwk::read(&published)?, &token, "storage", now)?;
    println!("its claims: {claims}");
    Ok(())
}

/// The claims of a token that the issuer signed for this audience, and that has not expired.
fn check(issuer: &mpcith::AnyVerifyingKey, token: &str, audience: &str, now: u64) -> Result<Value> {
    let claims: Value = serde_json::from_slice(&jws::verify(issuer, token)?)?;
    if claims["aud"] != audience {
        return Err("the token is for another audience".into());
    }
    if claims["exp"].as_u64().is_none_or(|expiry| now >= expiry) {
        return Err("the token has expired".into());
    }
    Ok(claims)
}
