//! The signer takes its scheme from its configuration, and the verifier learns it from the key.
//!
//! ```text
//! cargo run --example choose_scheme -- mirith-ia-fast
//! ```

use getrandom::SysRng;
use mpcith::signature::{Keypair, RandomizedSigner, Verifier};
use mpcith::{AnyVerifyingKey, Scheme, Status};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    let scheme: Scheme = match std::env::args().nth(1) {
        Some(name) => name.parse()?,
        None => Scheme::all()
            .filter(|scheme| scheme.status() == Status::Candidate && scheme.level() >= 3)
            .min_by_key(|scheme| scheme.signature_len())
            .ok_or("this build holds no candidate of level 3")?,
    };
    println!(
        "{scheme}: {}, level {}; assumes: {}",
        scheme.status(),
        scheme.level(),
        scheme.assumption()
    );

    let key = scheme.generate_key(&mut SysRng)?;
    let signature = key.try_sign_with_rng(&mut SysRng, b"message")?;
    verify(&key.verifying_key().to_pem(), b"message", signature.as_bytes())?;
    println!("verified a signature of {} bytes", signature.as_bytes().len());
    Ok(())
}

fn verify(pem: &str, message: &[u8], signature: &[u8]) -> Result<()> {
    let key = AnyVerifyingKey::from_pem(pem)?;
    // A key can name any scheme that is compiled in, so say which ones will do.
    if key.scheme().status() == Status::Weak {
        return Err(format!("{} is too weak", key.scheme()).into());
    }
    Ok(key.verify(message, &key.scheme().signature_from_bytes(signature)?)?)
}
