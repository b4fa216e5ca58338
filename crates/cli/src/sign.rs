//! `sign`: a signature file for each file.

use std::path::{Path, PathBuf};

use getrandom::SysRng;
use mpcith::file::SignatureFile;
use mpcith::signature::Keypair;
use mpcith::{Fingerprint, stored};
use serde_json::json;

use crate::destination::{Content, Destination, Rules};
use crate::error::{Error, Result};
use crate::{Context, batch, digest, files, keys::SecretKeyArgs};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  mpcith-sign sign -k release.key app.tar.gz
  mpcith-sign sign -k release.key --comment 'version 1.2' dist/*
  tar c app | mpcith-sign sign -k release.key --name app.tar - > app.tar.mpcsig
  mpcith-sign sign -k <(printenv KEY) --passphrase-file <(printenv PASSPHRASE) dist/*")]
pub struct Args {
    /// The files to sign; - is standard input. Files named *.mpcsig are skipped
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    #[command(flatten)]
    secret: SecretKeyArgs,

    /// Where to write the one signature [default: FILE.mpcsig, or standard output for a pipe]
    #[arg(short, long, value_name = "SIG")]
    output: Option<PathBuf>,

    /// A line of text to sign with each file, which verify shows
    #[arg(short, long, value_name = "TEXT")]
    comment: Option<String>,

    /// The name to sign the one file under [default: its own, without the directory]
    #[arg(long)]
    name: Option<String>,

    /// Replace an output file even if it is not a signature file
    #[arg(short, long)]
    force: bool,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    /// The name that the user gave for the signature of `file`, or else the one beside it.
    fn signature_path(&self, file: &Path) -> PathBuf {
        self.output.clone().or_else(|| batch::signature_path(file)).unwrap_or("-".into())
    }

    /// Whether that name is one that the tool made up.
    fn derives_name(&self, file: &Path) -> bool {
        self.output.is_none() && !files::is_stream(file)
    }

    fn destination(&self, file: &Path) -> Result<Destination> {
        let others = [&self.secret.files()[..], &[file]].concat();
        let content = Content::Renewable(is_signature);
        let (path, rules) =
            (self.signature_path(file), Rules { content, force: self.force, others: &others });
        if self.derives_name(file) {
            Destination::derived(&path, rules)
        } else {
            Destination::named(&path, rules)
        }
    }
}

pub fn run(args: &Args, cx: &Context) -> Result<()> {
    let subjects = batch::subjects(&args.files, ("-o", args.output.as_deref()), cx)?;
    for (option, text) in [("--comment", &args.comment), ("--name", &args.name)] {
        SignatureFile::check_text(text.as_deref().unwrap_or_default())
            .map_err(|error| Error::new(format_args!("{option}: {error}")))?;
    }
    if args.name.is_some() && subjects.len() > 1 {
        return Err(Error::new("--name names one file; give one file, or leave --name out"));
    }
    let streams = subjects
        .iter()
        .any(|file| !args.derives_name(file) && files::is_stream(&args.signature_path(file)));
    if streams && args.json {
        return Err(Error::new("--json needs standard output to itself; give -o a file's name"));
    }

    let key = args.secret.unlock(cx)?;
    let comment = args.comment.as_deref().unwrap_or_default();
    let fingerprint = key.verifying_key().fingerprint();
    batch::for_each(&subjects, "signed", args.json, cx, |file| {
        let (destination, path) = (args.destination(file)?, args.signature_path(file));
        let name = args.name.clone().or_else(|| batch::signed_name(file)).unwrap_or_default();
        let signature =
            SignatureFile::sign(&key, &mut SysRng, &digest::of_file(file, cx)?, &name, comment);
        let text = signature.map_err(|error| Error::from(error).about(file))?.to_string();
        let displaced = signer_of(&path).filter(|&earlier| earlier != fingerprint);
        destination.write(text.as_bytes())?;
        if let Some(earlier) = displaced {
            cx.out.warn(format_args!(
                "{}: replaced a signature by another key, {earlier}",
                path.display()
            ));
        }
        if !streams && !args.json {
            cx.out.status(format_args!("{}: signed; wrote {}", file.display(), path.display()));
        }
        Ok(json!({
            "signature": path.to_string_lossy(),
            "scheme": key.scheme().name(),
            "fingerprint": fingerprint.to_string(),
        }))
    })
}

/// The key that the signature at `path` names, if one is there.
fn signer_of(path: &Path) -> Option<Fingerprint> {
    let bytes = files::peek(path).filter(|_| !files::is_stream(path))?;
    Some(stored::text(&bytes).ok()?.parse::<SignatureFile>().ok()?.key_fingerprint())
}

/// Whether a file is a signature of ours, though perhaps a damaged one.
fn is_signature(path: &Path, bytes: &[u8]) -> bool {
    const BEGIN: &str = "-----BEGIN MPCITH SIGNATURE-----";
    stored::text(bytes).is_ok_and(|text| {
        let text = text.trim().trim_start_matches(['"', '\'']);
        // Under another name, text above the armour may be somebody's document.
        BEGIN.starts_with(text)
            || text.starts_with(BEGIN)
            || (batch::has_signature_name(path) && text.contains(BEGIN))
    })
}
