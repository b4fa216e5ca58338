//! Reading and writing key files.

use std::path::{Path, PathBuf};

use getrandom::SysRng;
use mpcith::{AnySigningKey, AnyVerifyingKey, Kind, stored};
use serde_json::json;
use zeroize::Zeroizing;

use crate::error::Result;
use crate::passphrase::{self, Passphrase, Source};
use crate::{Context, diagnosis, files, secrets};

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
    /// The key and its passphrase, which no output may replace.
    pub fn files(&self) -> Vec<&Path> {
        [Some(&*self.key), self.passphrase_file.as_deref()].into_iter().flatten().collect()
    }

    pub fn unlock(&self, cx: &Context) -> Result<AnySigningKey> {
        self.unlock_text(&self.read()?, cx)
    }

    /// The text of the key's file.
    pub fn read(&self) -> Result<Zeroizing<String>> {
        secrets::require_key_file("--key", &self.key)?;
        read(&self.key)
    }

    pub fn unlock_text(&self, text: &str, cx: &Context) -> Result<AnySigningKey> {
        let source = self.passphrase_file.as_deref().map_or(Source::Terminal, Source::File);
        unlock(text, &self.key, source, cx)
    }
}

/// The secret key in the `text` of the file at `path`.
pub fn unlock(text: &str, path: &Path, source: Source<'_>, cx: &Context) -> Result<AnySigningKey> {
    let blame = |error| diagnosis::explain(error, text, "secret key").about(path);
    let key = match AnySigningKey::from_pem(text) {
        Err(mpcith::Error::WrongKind { found: Kind::EncryptedSecretKey, .. }) => {
            AnySigningKey::check_encrypted_pem(text).map_err(blame)?;
            passphrase::unlock(text, path, source, cx)?
        }
        plain => plain,
    };
    Ok(ready_to_sign(key.map_err(blame)?, cx))
}

/// Every command signs with such a key, so none writes a signature that does not verify.
pub fn ready_to_sign(key: AnySigningKey, cx: &Context) -> AnySigningKey {
    #[cfg(test)]
    let key = crate::fault_tests::plant(key);
    key.with_backend(cx.backend).with_self_check()
}

/// The text of a key file of any kind.
pub fn read(path: &Path) -> Result<Zeroizing<String>> {
    Ok(stored::text(&files::read_key(path, "a key file")?)?)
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
