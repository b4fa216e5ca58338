//! What earlier releases wrote, kept in `pinned/`. Entries are added and never changed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use mpcith::{AnySignature, AnySigningKey, AnyVerifyingKey, Scheme};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// What every fixture signs.
pub const MESSAGE: &[u8] = b"A signature made today must verify in every later release.\n";
/// The name in every fixture's signature file.
pub const NAME: &str = "message.txt";
/// The comment in every fixture's signature file.
pub const COMMENT: &str = "fixture, \u{e9}dition 1";
/// The passphrase of every fixture's locked key.
pub const PASSPHRASE: &str = "fixture";

/// The file that has a line for each scheme: its name, its OID and its [`kat_digest`].
pub fn schemes_file() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("pinned/schemes.txt")
}

/// The folder that holds a folder of fixtures for each family.
pub fn fixtures_folder() -> PathBuf {
    schemes_file().with_file_name("fixtures")
}

/// The lines of [`schemes_file`], by name.
pub fn scheme_lines() -> BTreeMap<String, String> {
    let text = std::fs::read_to_string(schemes_file()).unwrap();
    text.lines().map(|line| (line.split(' ').next().unwrap().into(), line.into())).collect()
}

/// The line of [`schemes_file`] that this build would write.
pub fn scheme_line(scheme: Scheme) -> String {
    format!("{scheme} {} {}", scheme.oid(), kat_digest(scheme))
}

/// The SHA-256 of what `mpcith-sign kat --scheme NAME --count 1` prints.
pub fn kat_digest(scheme: Scheme) -> String {
    hex::encode(Sha256::digest(mpcith::kat::response(scheme, 1).collect::<String>()))
}

/// A fixture's `serde.json`.
#[derive(Serialize, Deserialize)]
pub struct Stored {
    /// The scheme of the other fields.
    pub scheme: Scheme,
    /// The fixture's key.
    pub secret_key: AnySigningKey,
    /// Its public key.
    pub public_key: AnyVerifyingKey,
    /// Its deterministic signature of [`MESSAGE`].
    pub signature: AnySignature,
}
