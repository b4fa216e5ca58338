//! `verify`: checks files against their signature files.

use std::path::{Path, PathBuf};

use mpcith::file::{SignatureFile, Verified};
use mpcith::stored;
use serde_json::{Value, json};

use crate::error::{Error, Result};
use crate::trust::{TrustArgs, Trusted, TrustedKey};
use crate::{Context, batch, diagnosis, digest, files};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  mpcith-sign verify -p release.key.pub app.tar.gz
  mpcith-sign verify -p trusted-keys --json dist/*
  mpcith-sign verify -P mpcith-pk1:faest-v2-128s:... -s app.tar.gz.mpcsig - < app.tar.gz")]
pub struct Args {
    /// The files to check; - is standard input. Files named *.mpcsig are skipped
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    #[command(flatten)]
    trust: TrustArgs,

    /// The one file's signature [default: FILE.mpcsig]
    #[arg(short, long, value_name = "SIG")]
    signature: Option<PathBuf>,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, cx: &Context) -> Result<()> {
    let subjects = batch::subjects(&args.files, ("-s", args.signature.as_deref()), cx)?;
    let trusted = Trusted::load(&args.trust, cx)?;
    batch::for_each(&subjects, "valid", args.json, cx, |file| {
        let signature = read_signature(file, args)?;
        // A stranger's signature is refused before the file is read.
        let signer =
            trusted.find(signature.key_fingerprint()).map_err(|error| error.about(file))?;
        let digest = digest::of_file(file, cx)?;
        let verified =
            signature.verify(std::slice::from_ref(&signer.key), &digest).map_err(|_| {
                let cause = "the signature is not valid: the file or its signature has changed";
                Error::invalid(format_args!("{cause}; do not use the file")).about(file)
            })?;
        Ok(report(file, verified, signer, args.json, cx))
    })
}

fn read_signature(file: &Path, args: &Args) -> Result<SignatureFile> {
    if !files::is_stream(file) {
        let meta = file.metadata().map_err(|error| Error::io("read", file, &error))?;
        if meta.is_dir() {
            return Err(Error::io("read", file, &std::io::ErrorKind::IsADirectory.into()));
        }
    }
    let path = args.signature.clone().or_else(|| batch::find_signature(file));
    let path =
        path.ok_or_else(|| Error::new("a pipe has no signature beside it; name one with -s"))?;
    if args.signature.is_none() && path.try_exists().is_ok_and(|exists| !exists) {
        let message = "no such file; fetch the signature too, or name it with -s";
        return Err(Error::new(message).about(&path));
    }
    let bytes = files::read_start(&path, files::SMALL_FILE_LIMIT + 1)?;
    let parse = |text: &str| text.parse().map_err(|e| diagnosis::explain(e, text, "signature"));
    let signature = stored::text(&bytes).map_err(Error::from).and_then(|text| parse(&text));
    signature.map_err(|error| error.into_invalid().about(&path))
}

fn report(
    file: &Path,
    verified: Verified<'_>,
    signer: &TrustedKey,
    json: bool,
    cx: &Context,
) -> Value {
    let TrustedKey { key, fingerprint, source } = signer;
    let (scheme, shown) = (key.scheme(), file.display());
    let name = Some(verified.name).filter(|name| !name.is_empty());
    let comment = Some(verified.comment).filter(|comment| !comment.is_empty());
    let name_matches = name
        .zip(batch::signed_name(file))
        .map(|(signed, own)| batch::composed(signed) == batch::composed(&own));

    if !json {
        cx.out
            .status(format_args!("{shown}: good signature by {source} ({scheme}, {fingerprint})"));
        if name_matches.is_none() {
            cx.out.status(format_args!("  signed name: {}", name.unwrap_or("(none)")));
        }
        if let Some(comment) = comment {
            cx.out.status(format_args!("  comment: {comment}"));
        }
    }
    if name_matches == Some(false) {
        cx.out.warn(format_args!(
            "{shown}: it was signed under the name {}; if you did not rename it, \
             an old release may be posing as a new one",
            verified.name
        ));
    }
    json!({
        "scheme": scheme.name(),
        "fingerprint": fingerprint.to_string(),
        "key_source": source,
        "signed_name": name,
        "name_matches": name_matches,
        "comment": comment,
    })
}
