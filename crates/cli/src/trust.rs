//! The keys that a user trusts.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use mpcith::stored::{self, Entry, Skipped, Verdict};
use mpcith::{AnyVerifyingKey, Fingerprint};

use crate::error::{Error, Result};
use crate::{Context, diagnosis, keys};

/// The options that say whom to trust.
#[derive(clap::Args)]
#[group(required = true, multiple = true)]
pub struct TrustArgs {
    /// A file of one or more trusted public keys; may be repeated
    #[arg(short = 'p', long = "public-key", value_name = "KEY.pub")]
    key_files: Vec<PathBuf>,

    /// A trusted public key as one line; may be repeated
    #[arg(short = 'P', long = "public-key-line", value_name = "LINE", allow_hyphen_values = true)]
    key_lines: Vec<String>,
}

/// A key, and where it came from.
pub struct TrustedKey {
    pub key: AnyVerifyingKey,
    pub fingerprint: Fingerprint,
    pub source: String,
}

/// The trusted keys in the order given, each once.
#[derive(Default)]
pub struct Trusted {
    keys: Vec<TrustedKey>,
    places: HashMap<Fingerprint, usize>,
}

impl Trusted {
    pub fn load(args: &TrustArgs, cx: &Context) -> Result<Self> {
        let mut trusted = Self::default();
        for path in &args.key_files {
            if path.to_string_lossy().starts_with("mpcith-pk1:") && !path.exists() {
                return Err(Error::new("-p takes a file; give a one-line key to -P"));
            }
            let keys = read_list(&keys::read(path)?, path, "public key", cx)?;
            trusted.add(&path.to_string_lossy(), keys, cx);
        }
        let mut keys = Vec::new();
        for line in &args.key_lines {
            if stored::entries::<mpcith::AnyScheme>(line).is_ok_and(|found| found.is_empty()) {
                return Err(Error::new("-P takes the line that keygen printed; give a file to -p"));
            }
            keys.extend(read_list(line, Path::new("-P"), "public key", cx)?);
        }
        trusted.add("-P", keys, cx);
        Ok(trusted)
    }

    fn add(&mut self, source: &str, keys: Vec<AnyVerifyingKey>, cx: &Context) {
        let several = keys.len() > 1;
        for (n, key) in (1..).zip(keys) {
            let (fingerprint, key) = (key.fingerprint(), key.with_backend(cx.backend));
            let source = if several { format!("key {n} of {source}") } else { source.into() };
            self.places.entry(fingerprint).or_insert_with(|| {
                self.keys.push(TrustedKey { key, fingerprint, source });
                self.keys.len() - 1
            });
        }
    }

    /// The key that a signature names, or else whom the user does trust.
    pub fn find(&self, signer: Fingerprint) -> Result<&TrustedKey> {
        const SHOWN: usize = 5;
        if let Some(&place) = self.places.get(&signer) {
            return Ok(&self.keys[place]);
        }
        let describe = |key: &TrustedKey| format!("{} ({})", key.fingerprint, key.source);
        let mut trusted: Vec<_> = self.keys.iter().take(SHOWN).map(describe).collect();
        if self.keys.len() > SHOWN {
            trusted.push(format!("{} more", self.keys.len() - SHOWN));
        }
        Err(Error::invalid(format_args!(
            "wrong key: the signature names key {signer}, but you trust {}; \
             get the signer's public key from a source that you trust",
            trusted.join(", ")
        )))
    }
}

/// The keys of a list, of which there is at least one, with a warning for each thing it skips.
pub fn read_list(
    text: &str,
    path: &Path,
    wanted: &str,
    cx: &Context,
) -> Result<Vec<AnyVerifyingKey>> {
    let explain = |error| diagnosis::explain(error, text, wanted);
    let (mut keys, mut skipped) = (Vec::new(), Vec::new());
    for Entry { line, verdict } in stored::entries(text).map_err(|e| explain(e).about(path))? {
        match verdict {
            Verdict::Trusted(key) => keys.push(key),
            Verdict::Skipped(why) => skipped.push((line, why)),
            Verdict::Refused(error) => {
                return Err(Error::new(format_args!("line {line}: {}", explain(error))).about(path));
            }
        }
    }
    let is_key = |(_, why): &(_, _)| matches!(why, Skipped::CommentedOut | Skipped::InComment);
    if !skipped.iter().any(is_key) && keys.is_empty() {
        // It is no list at all, and the library says what it is.
        return AnyVerifyingKey::all_from_pem(text).map_err(|error| explain(error).about(path));
    }
    for (line, why) in skipped {
        cx.out.warn(format_args!("{}: line {line}: {why}", path.display()));
    }
    if keys.is_empty() {
        return Err(Error::new("it holds no public key outside a comment").about(path));
    }
    Ok(keys)
}
