//! `verify`: checks files against their signature files.

use std::path::{Path, PathBuf};

use mpcith::AnyVerifyingKey;
use mpcith::file::{SignatureFile, Verified};
use serde_json::{Value, json};

use crate::error::{Error, Result};
use crate::{Context, batch, digest, files, keys};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("trusted").required(true).multiple(true))]
#[command(after_help = "Examples:
  mpcith-sign verify -p release.key.pub app.tar.gz
  mpcith-sign verify -p trusted-keys --json dist/*
  mpcith-sign verify -P mpcith-pk1:faest-v2-128s:... -s app.tar.gz.mpcsig - < app.tar.gz")]
pub struct Args {
    /// The files to check; - is standard input. Files named *.mpcsig are skipped
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// A file of one or more trusted public keys; may be repeated
    #[arg(short = 'p', long = "public-key", value_name = "KEY.pub", group = "trusted")]
    key_files: Vec<PathBuf>,

    /// A trusted public key as one line; may be repeated
    #[arg(short = 'P', long = "public-key-line", value_name = "LINE", group = "trusted")]
    #[arg(allow_hyphen_values = true)]
    key_lines: Vec<String>,

    /// The one file's signature [default: FILE.mpcsig]
    #[arg(short, long, value_name = "SIG")]
    signature: Option<PathBuf>,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// The trusted keys, and where each came from.
#[derive(Default)]
struct Trusted {
    keys: Vec<AnyVerifyingKey>,
    sources: Vec<String>,
}

impl Trusted {
    fn load(args: &Args, cx: &Context) -> Result<Self> {
        let mut trusted = Self::default();
        for path in &args.key_files {
            if path.to_string_lossy().starts_with("mpcith-pk1:") && !path.exists() {
                return Err(Error::new("-p takes a file; give a one-line key to -P"));
            }
            trusted.add(&path.to_string_lossy(), keys::read_public(path)?, cx);
        }
        let parse = |line: &String| {
            AnyVerifyingKey::from_pem(line).map_err(|error| match error {
                mpcith::Error::NotFound(_) => {
                    Error::new("-P takes the line that keygen printed; give a file to -p")
                }
                _ => Error::from(error).about(Path::new("-P")),
            })
        };
        trusted.add("-P", args.key_lines.iter().map(parse).collect::<Result<_>>()?, cx);
        Ok(trusted)
    }

    fn add(&mut self, source: &str, keys: Vec<AnyVerifyingKey>, cx: &Context) {
        let several = keys.len() > 1;
        for (n, key) in (1..).zip(keys) {
            self.keys.push(key.with_backend(cx.backend));
            self.sources.push(if several { format!("key {n} of {source}") } else { source.into() });
        }
    }

    /// Refuses a stranger's signature before the file is read.
    fn require(&self, signature: &SignatureFile) -> Result<()> {
        const SHOWN: usize = 5;
        let signer = signature.key_fingerprint();
        if self.keys.iter().any(|key| key.fingerprint() == signer) {
            return Ok(());
        }
        let shown = self.keys.iter().zip(&self.sources).take(SHOWN);
        let mut trusted: Vec<_> =
            shown.map(|(key, source)| format!("{} ({source})", key.fingerprint())).collect();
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

pub fn run(args: &Args, cx: &Context) -> Result<()> {
    let subjects = batch::subjects(&args.files, ("-s", args.signature.as_deref()), cx)?;
    let trusted = Trusted::load(args, cx)?;
    batch::for_each(&subjects, "valid", args.json, cx, |file| {
        let signature = read_signature(file, args)?;
        trusted.require(&signature).map_err(|error| error.about(file))?;
        let verified =
            signature.verify(&trusted.keys, &digest::of_file(file, cx)?).map_err(|_| {
                let cause = "the signature is not valid: the file or its signature has changed";
                Error::invalid(format_args!("{cause}; do not use the file")).about(file)
            })?;
        Ok(report(file, verified, &trusted, args.json, cx))
    })
}

fn read_signature(file: &Path, args: &Args) -> Result<SignatureFile> {
    if !files::is_stream(file) {
        let meta = file.metadata().map_err(|error| Error::io("read", file, &error))?;
        if meta.is_dir() {
            return Err(Error::io("read", file, &std::io::ErrorKind::IsADirectory.into()));
        }
    }
    let path = args.signature.clone().or_else(|| batch::signature_path(file));
    let path =
        path.ok_or_else(|| Error::new("a pipe has no signature beside it; name one with -s"))?;
    if args.signature.is_none() && path.try_exists().is_ok_and(|exists| !exists) {
        let message = "no such file; fetch the signature too, or name it with -s";
        return Err(Error::new(message).about(&path));
    }
    let bytes = files::read_start(&path, files::SMALL_FILE_LIMIT + 1)?;
    mpcith::lossy_text(&bytes)
        .parse()
        .map_err(|error| Error::from(error).into_invalid().about(&path))
}

fn report(
    file: &Path,
    verified: Verified<'_>,
    trusted: &Trusted,
    json: bool,
    cx: &Context,
) -> Value {
    let (key, source) = (&trusted.keys[verified.key_index], &trusted.sources[verified.key_index]);
    let (scheme, fingerprint, shown) = (key.scheme(), key.fingerprint(), file.display());
    let name = Some(verified.name).filter(|name| !name.is_empty());
    let comment = Some(verified.comment).filter(|comment| !comment.is_empty());
    let name_matches = name.zip(batch::signed_name(file)).map(|(signed, own)| signed == own);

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
