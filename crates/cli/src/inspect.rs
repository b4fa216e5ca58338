//! `inspect`: what a key or signature file holds. It never shows a secret, nor a comment that has
//! not been verified.

use std::path::{Path, PathBuf};

use mpcith::file::SignatureFile;
use mpcith::signature::Keypair;
use mpcith::{AnySigningKey, Kind, stored};
use serde_json::{Value, json};

use crate::error::Result;
#[cfg(feature = "threshold")]
use crate::threshold::describe as describe_threshold;
use crate::{Context, diagnosis, files, keys, trust};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  mpcith-sign inspect release.key.pub
  mpcith-sign inspect app.tar.gz.mpcsig --json")]
pub struct Args {
    /// A key file or a signature file; - is standard input
    file: PathBuf,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// The fields that are printed as text, in order.
const FIELDS: [&str; 9] = [
    "kind",
    "encrypted",
    "scheme",
    "possible_schemes",
    "status",
    "caveat",
    "hash",
    "fingerprint",
    "public_key",
];

pub fn run(args: &Args, cx: &Context) -> Result<()> {
    let bytes = files::read_key(&args.file, "a key or signature file")?;
    let records = match describe_threshold(&bytes, &args.file) {
        Some(record) => vec![record],
        None => describe(&stored::text(&bytes)?, &args.file, cx)?,
    };
    if args.json {
        return cx.out.json(&records);
    }
    for (i, record) in records.iter().enumerate() {
        if i > 0 {
            cx.out.line("")?;
        }
        for field in FIELDS.into_iter().filter(|&field| !record[field].is_null()) {
            cx.out.line(format_args!(
                "{:12} {}",
                field.replace('_', " ") + ":",
                plain(&record[field])
            ))?;
        }
        if record["kind"] == "signature" {
            cx.out.note("nothing was verified; `mpcith-sign verify` shows the name and comment");
        } else if record["kind"] == "threshold signature" {
            cx.out.note("nothing was verified; `mpcith-sign threshold verify` does that");
        } else if record["encrypted"] == true {
            cx.out.note("the scheme is encrypted too; `mpcith-sign pubkey` gives the public key");
        }
    }
    Ok(())
}

fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(values) => values.iter().map(plain).collect::<Vec<_>>().join(", "),
        _ => value.to_string(),
    }
}

#[cfg(not(feature = "threshold"))]
fn describe_threshold(_: &[u8], _: &Path) -> Option<Value> {
    None
}

fn describe(text: &str, path: &Path, cx: &Context) -> Result<Vec<Value>> {
    const WANTED: &str = "key or signature";
    let explain = |error| diagnosis::explain(error, text, WANTED).about(path);
    let record = |kind: &str, scheme: mpcith::Scheme, mut fields: Value| {
        fields["kind"] = kind.into();
        fields["scheme"] = scheme.name().into();
        fields["status"] = scheme.status().to_string().into();
        fields["caveat"] = scheme.caveat().into();
        fields
    };
    match AnySigningKey::from_pem(text) {
        Ok(key) => {
            let mut fields = keys::describe(&key.verifying_key());
            fields["encrypted"] = false.into();
            Ok(vec![record("secret key", key.scheme(), fields)])
        }
        Err(mpcith::Error::WrongKind { found: Kind::EncryptedSecretKey, .. }) => {
            AnySigningKey::check_encrypted_pem(text).map_err(explain)?;
            Ok(vec![json!({ "kind": "secret key", "encrypted": true })])
        }
        Err(
            mpcith::Error::WrongKind { found: Kind::PublicKey, .. } | mpcith::Error::NotFound(_),
        ) => {
            let keys = trust::read_list(text, path, WANTED, cx)?;
            Ok(keys
                .iter()
                .map(|key| record("public key", key.scheme(), keys::describe(key)))
                .collect())
        }
        Err(mpcith::Error::WrongKind { .. }) => {
            let file: SignatureFile = text.parse().map_err(explain)?;
            let fingerprint = file.key_fingerprint().to_string();
            let fields = json!({ "hash": file.hash_name(), "fingerprint": fingerprint });
            Ok(vec![record("signature", file.scheme(), fields)])
        }
        Err(error) => Err(explain(error)),
    }
}
