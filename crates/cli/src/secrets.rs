//! Knowing a secret, so as neither to overwrite it nor to print it.

use std::fmt;
use std::path::Path;

use mpcith::{Scheme, stored};

use crate::error::{Error, Result};
use crate::files;

/// A secret that can be known by its bytes. A passphrase cannot.
#[derive(Clone, Copy)]
pub enum Secret {
    /// A key in PEM or DER, be it ours or another program's.
    Key,
    /// What `raw keygen` writes.
    BareKey,
    /// A threshold member's identity or share.
    #[cfg(feature = "threshold")]
    Threshold,
}

impl Secret {
    pub fn in_file(bytes: &[u8]) -> Option<Self> {
        #[cfg(feature = "threshold")]
        if mpcith_node::is_secret(bytes) {
            return Some(Self::Threshold);
        }
        if stored::text(bytes).is_ok_and(|text| stored::count_secret_keys(&text) > 0) {
            return Some(Self::Key);
        }
        let loads = |scheme: Scheme| scheme.signing_key_from_bytes(bytes).is_ok();
        (files::is_binary(bytes) && Scheme::all().any(loads)).then_some(Self::BareKey)
    }
}

impl fmt::Display for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Key => "a secret key",
            Self::BareKey => "a secret key in bare bytes",
            #[cfg(feature = "threshold")]
            Self::Threshold => "a secret identity or share of a threshold signer",
        })
    }
}

/// Whether an argument is known to name a file, and so is not the secret that the file should hold.
pub fn names_a_file(value: &Path) -> bool {
    files::is_stdio(value) || value.symlink_metadata().is_ok()
}

/// Fails unless the value of `option` names a file, and does not repeat the value.
pub fn require_file(option: &str, value: &Path) -> Result<()> {
    if names_a_file(value) {
        return Ok(());
    }
    let cause = match value.symlink_metadata().map_err(|error| error.kind()) {
        Err(std::io::ErrorKind::PermissionDenied) => "permission denied",
        _ => "no such file",
    };
    let blank = if option.ends_with('=') { "" } else { " " };
    Err(Error::new(format_args!(
        "{option}: {cause} (the name is not shown, in case it is the secret itself); \
         check the path, or give a variable as {option}{blank}<(printenv NAME)"
    )))
}

/// [`require_file`] for a key. No encoding of a key has a dot, so a name such as `release.key` is
/// left for the usual error, which shows it.
pub fn require_key_file(option: &str, value: &Path) -> Result<()> {
    const EXTENSIONS: [&str; 4] = ["key", "pem", "der", "bin"];
    let is_name = value.extension().is_some_and(|own| EXTENSIONS.iter().any(|known| own == *known));
    if is_name { Ok(()) } else { require_file(option, value) }
}
