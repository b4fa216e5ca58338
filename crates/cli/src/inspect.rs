//! `inspect`: what a key or signature file holds. It never shows a secret, nor a comment that has
//! not been verified.

use std::path::PathBuf;

use mpcith::file::SignatureFile;
use mpcith::signature::Keypair;
use mpcith::{AnySigningKey, AnyVerifyingKey, Kind};
use serde_json::{Value, json};

use crate::error::{Error, Result};
use crate::{Context, files, keys};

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
const FIELDS: [&str; 8] =
    ["kind", "encrypted", "scheme", "status", "caveat", "hash", "fingerprint", "public_key"];

pub fn run(args: &Args, cx: &Context) -> Result<()> {
    let text = mpcith::lossy_text(&files::read_small(&args.file, "a key or signature file")?);
    let records = describe(&text).map_err(|error| match error {
        mpcith::Error::NotFound(_) => Error::new("it holds no key or signature; check the path"),
        _ => error.into(),
    });
    let records = records.map_err(|error| error.about(&args.file))?;
    if args.json {
        return cx.out.json(&records);
    }
    for (i, record) in records.iter().enumerate() {
        if i > 0 {
            cx.out.line("")?;
        }
        for field in FIELDS.into_iter().filter(|&field| !record[field].is_null()) {
            let value = record[field].as_str().map_or(record[field].to_string(), String::from);
            cx.out.line(format_args!("{:13}{value}", field.replace('_', " ") + ":"))?;
        }
        if record["kind"] == "signature" {
            cx.out.note("nothing was verified; `mpcith-sign verify` shows the name and comment");
        } else if record["encrypted"] == true {
            cx.out.note("the scheme is encrypted too; `mpcith-sign pubkey` gives the public key");
        }
    }
    Ok(())
}

fn describe(text: &str) -> std::result::Result<Vec<Value>, mpcith::Error> {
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
            AnySigningKey::check_encrypted_pem(text)?;
            Ok(vec![json!({ "kind": "secret key", "encrypted": true })])
        }
        Err(mpcith::Error::WrongKind { found: Kind::PublicKey, .. }) => {
            let keys = AnyVerifyingKey::all_from_pem(text)?;
            Ok(keys
                .iter()
                .map(|key| record("public key", key.scheme(), keys::describe(key)))
                .collect())
        }
        Err(mpcith::Error::WrongKind { .. }) => {
            let file: SignatureFile = text.parse()?;
            let fingerprint = file.key_fingerprint().to_string();
            let fields = json!({ "hash": file.hash_name(), "fingerprint": fingerprint });
            Ok(vec![record("signature", file.scheme(), fields)])
        }
        Err(error) => Err(error),
    }
}
