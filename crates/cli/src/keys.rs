//! Reading and writing key files.

use std::path::{Path, PathBuf};

use getrandom::SysRng;
use mpcith::{AnySigningKey, AnyVerifyingKey, Kind};
use serde_json::json;
use zeroize::Zeroizing;

use crate::Context;
use crate::error::{Error, Result};
use crate::files::{self, Access, Existing, Staged};
use crate::passphrase::{self, Passphrase};

/// The options that name a secret key and unlock it.
#[derive(clap::Args)]
pub struct SecretKeyArgs {
    /// The secret key; - is standard input
    #[arg(short, long, value_name = "KEY")]
    pub key: PathBuf,

    /// Read the key's passphrase from the first line of this file or pipe
    #[arg(long, value_name = "FILE")]
    passphrase_file: Option<PathBuf>,
}

impl SecretKeyArgs {
    /// Refuses an output that would destroy the key or its passphrase.
    pub fn check_distinct(&self, output: &Path) -> Result<()> {
        let inputs = [Some(&*self.key), self.passphrase_file.as_deref()];
        files::check_distinct(output, &Vec::from_iter(inputs.into_iter().flatten()))
    }

    pub fn unlock(&self, cx: &Context) -> Result<AnySigningKey> {
        let text = read(&self.key)?;
        let blame = |error| Error::from(error).about(&self.key);
        let key = match AnySigningKey::from_pem(&text) {
            Err(mpcith::Error::WrongKind { found: Kind::EncryptedSecretKey, .. }) => {
                AnySigningKey::check_encrypted_pem(&text).map_err(blame)?;
                let passphrase = passphrase::existing(self.passphrase_file.as_deref(), &self.key)?;
                AnySigningKey::from_encrypted_pem(&text, &passphrase).inspect_err(|_| {
                    if passphrase::has_outer_blank(&passphrase) {
                        cx.out.warn(passphrase::OUTER_BLANK);
                    }
                })
            }
            plain => plain,
        };
        Ok(key.map_err(blame)?.with_backend(cx.backend))
    }
}

fn read(path: &Path) -> Result<Zeroizing<String>> {
    Ok(mpcith::lossy_text(&files::read_small(path, "a key file")?))
}

/// Every public key in a file.
pub fn read_public(path: &Path) -> Result<Vec<AnyVerifyingKey>> {
    AnyVerifyingKey::all_from_pem(&read(path)?).map_err(|error| Error::from(error).about(path))
}

/// The text of a secret key's file.
pub fn encode(key: &AnySigningKey, passphrase: Option<Passphrase>) -> Result<Zeroizing<String>> {
    Ok(match passphrase {
        Some(passphrase) => Zeroizing::new(key.to_encrypted_pem(&mut SysRng, passphrase)?),
        None => key.to_pem(),
    })
}

/// The fields that every JSON account of a key has.
pub fn describe(key: &AnyVerifyingKey) -> serde_json::Value {
    json!({
        "scheme": key.scheme().name(),
        "fingerprint": key.fingerprint().to_string(),
        "public_key": key.to_string(),
    })
}

/// Where a new key pair may be written.
pub struct PairPaths<'a> {
    secret: &'a Path,
    public: &'a Path,
    existing: Existing,
}

impl<'a> PairPaths<'a> {
    pub fn check(secret: &'a Path, public: &'a Path, force: bool) -> Result<Self> {
        let existing = Existing::replace_if(force);
        files::check_distinct(public, &[secret])?;
        existing.check(secret).and(existing.check(public))?;
        Ok(Self { secret, public, existing })
    }

    /// The secret key goes first, since the public one can be recovered from it.
    pub fn write(self, secret: &[u8], public: &[u8]) -> Result<()> {
        let secret = Staged::new(self.secret, secret, Access::Secret)?;
        let public = Staged::new(self.public, public, Access::Public)?;
        secret.commit(self.existing)?;
        public.commit(self.existing)
    }
}
