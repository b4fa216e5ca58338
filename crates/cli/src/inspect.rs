//! `inspect`: what a key or signature file holds. It never shows a secret, nor a comment that has
//! not been verified.

use std::path::{Path, PathBuf};

use mpcith::file::{SignatureFile, Signatures};
use mpcith::signature::Keypair;
use mpcith::stored::Limit;
use mpcith::{AnySigningKey, Kind, ssh, stored};
use serde_json::{Value, json};

use crate::error::{Error, Result};
#[cfg(feature = "threshold")]
use crate::threshold::describe as describe_threshold;
use crate::{Context, diagnosis, files, keys, tree, trust};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  mpcith-sign inspect release.key.pub
  mpcith-sign inspect app.tar.gz.mpcsig --json")]
pub struct Args {
    /// A key file, a signature file or a listing; - is standard input
    file: PathBuf,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// The fields that are printed as text, in order.
const FIELDS: [&str; 12] = [
    "kind",
    "encrypted",
    "scheme",
    "possible_schemes",
    "status",
    "caveat",
    "hash",
    "fingerprint",
    "public_key",
    "ssh_key",
    "trust",
    "entries",
];

pub fn run(args: &Args, cx: &Context) -> Result<()> {
    let records = read(&args.file, cx)?;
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

fn read(path: &Path, cx: &Context) -> Result<Vec<Value>> {
    if files::peek(path).is_some_and(|start| tree::is_listing(path, &start)) {
        let entries = tree::read_listing(path).map_err(Error::new)?.iter().len();
        return Ok(vec![json!({ "kind": "listing", "entries": entries })]);
    }
    let bytes = files::read_key(path, "a key or signature file")?;
    match describe_threshold(&bytes, path) {
        Some(record) => Ok(vec![record]),
        None => describe(&stored::text(&bytes)?, path, cx),
    }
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
            let describe = |listed: trust::Listed| {
                let mut fields = keys::describe(&listed.key);
                fields["ssh_key"] = ssh::public_line(&listed.key).into();
                if listed.limit != Limit::Never {
                    fields["trust"] = listed.limit.to_string().into();
                }
                record("public key", listed.key.scheme(), fields)
            };
            Ok(trust::read_list(text, path, WANTED, cx)?.into_iter().map(describe).collect())
        }
        Err(mpcith::Error::WrongKind { .. }) => {
            let describe = |file: &SignatureFile| {
                let fingerprint = file.key_fingerprint().to_string();
                let fields = json!({ "hash": file.hash_name(), "fingerprint": fingerprint });
                record("signature", file.scheme(), fields)
            };
            let signatures: Signatures = text.parse().map_err(explain)?;
            signatures.iter().map(|file| file.map(describe).map_err(explain)).collect()
        }
        Err(error) => Err(explain(error)),
    }
}
