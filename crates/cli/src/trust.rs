//! The keys that a user trusts.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use mpcith::file::KeyList;
use mpcith::stored::{self, Entry, Limit, Skipped, Verdict};
use mpcith::{AnyVerifyingKey, Fingerprint};

use crate::error::{Error, Result};
use crate::{Context, diagnosis, keys};

/// The options that say whom to trust.
#[derive(clap::Args)]
#[group(required = true, multiple = true)]
pub struct TrustArgs {
    /// A file of trusted public keys, perhaps with @revoked and @expires; may be repeated
    #[arg(short = 'p', long = "public-key", value_name = "KEY.pub")]
    key_files: Vec<PathBuf>,

    /// A trusted public key as one line; may be repeated
    #[arg(short = 'P', long = "public-key-line", value_name = "LINE", allow_hyphen_values = true)]
    key_lines: Vec<String>,
}

/// A key as one line of a list has it.
pub struct Listed {
    pub key: AnyVerifyingKey,
    pub limit: Limit,
    line: usize,
}

/// Where a key came from.
struct Origin {
    /// Where it was first listed.
    source: String,
    /// Its narrowest limit, and the line that gives that.
    limit: (Limit, String),
}

/// The keys of all the lists, and the time by which they are judged.
#[derive(Default)]
pub struct Trusted {
    pub keys: KeyList,
    pub now: u64,
    origins: HashMap<Fingerprint, Origin>,
    /// The keys that are trusted now, in the order given.
    current: Vec<Fingerprint>,
}

impl Trusted {
    pub fn load(args: &TrustArgs, cx: &Context) -> Result<Self> {
        let clock =
            UNIX_EPOCH.elapsed().map_err(|_| Error::new("the clock is before 1970; set it"));
        let mut trusted = Self { now: clock?.as_secs(), ..Self::default() };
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
        trusted.current.retain(|&key| trusted.keys.find(key, trusted.now).is_ok());
        Ok(trusted)
    }

    fn add(&mut self, list: &str, keys: Vec<Listed>, cx: &Context) {
        let several = keys.len() > 1;
        for (n, Listed { key, limit, line }) in (1..).zip(keys) {
            let (fingerprint, marker) =
                (key.fingerprint(), (limit, format!("line {line} of {list}")));
            let origin = self.origins.entry(fingerprint).or_insert_with(|| {
                self.current.push(fingerprint);
                let source = if several { format!("key {n} of {list}") } else { list.into() };
                Origin { source, limit: marker.clone() }
            });
            if limit < origin.limit.0 {
                origin.limit = marker;
            }
            self.keys.insert(key.with_backend(cx.backend), limit);
        }
    }

    /// The key that a signature names, if it is trusted now.
    pub fn find(
        &self,
        signer: Fingerprint,
    ) -> std::result::Result<&AnyVerifyingKey, mpcith::Error> {
        self.keys.find(signer, self.now)
    }

    /// Where a key of the lists came from.
    pub fn source(&self, key: Fingerprint) -> &str {
        &self.origins[&key].source
    }

    /// Why a signer is not trusted, if it is not.
    pub fn refusal(&self, signer: Fingerprint) -> Option<Error> {
        let why = self.find(signer).err()?;
        Some(Error::invalid(match self.origins.get(&signer).map(|origin| &origin.limit) {
            Some((limit, line)) => {
                format!("{why}: {signer} is {limit} by {line}; get a signature by a current key")
            }
            None => format!(
                "wrong key: the signature names key {signer}, but you trust {}; \
                 get the signer's public key from a source that you trust",
                self.current_keys()
            ),
        }))
    }

    fn current_keys(&self) -> String {
        const SHOWN: usize = 5;
        let describe = |&key| format!("{key} ({})", self.source(key));
        let mut shown: Vec<_> = self.current.iter().take(SHOWN).map(describe).collect();
        if self.current.len() > SHOWN {
            shown.push(format!("{} more", self.current.len() - SHOWN));
        }
        if shown.is_empty() { "no key today".into() } else { shown.join(", ") }
    }
}

/// The keys of a list, of which there is at least one, with a warning for each thing it skips.
pub fn read_list(text: &str, path: &Path, wanted: &str, cx: &Context) -> Result<Vec<Listed>> {
    let explain = |error| diagnosis::explain(error, text, wanted);
    let (mut keys, mut skipped) = (Vec::new(), Vec::new());
    for Entry { line, verdict } in stored::entries(text).map_err(|e| explain(e).about(path))? {
        match verdict {
            Verdict::Listed(key, limit) => keys.push(Listed { key, limit, line }),
            Verdict::Skipped(why) => skipped.push((line, why)),
            Verdict::Refused(error) => {
                return Err(Error::new(format_args!("line {line}: {}", explain(error))).about(path));
            }
        }
    }
    let is_key = |(_, why): &(_, _)| matches!(why, Skipped::CommentedOut | Skipped::InComment);
    if !skipped.iter().any(is_key) && keys.is_empty() {
        // It is no list at all, and the library says what it is.
        AnyVerifyingKey::all_from_pem(text).map_err(|error| explain(error).about(path))?;
    }
    for (line, why) in skipped {
        cx.out.warn(format_args!("{}: line {line}: {why}", path.display()));
    }
    if keys.is_empty() {
        return Err(Error::new("it holds no public key outside a comment").about(path));
    }
    Ok(keys)
}
