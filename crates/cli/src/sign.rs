//! `sign`: a signature file for each file.

use std::path::{Path, PathBuf};

use getrandom::SysRng;
use mpcith::file::SignatureFile;
use mpcith::signature::Keypair;
use serde_json::json;

use crate::error::{Error, Result};
use crate::files::{self, Access, Existing};
use crate::{Context, batch, digest, keys::SecretKeyArgs};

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
    fn destination(&self, file: &Path) -> PathBuf {
        self.output.clone().or_else(|| batch::signature_path(file)).unwrap_or("-".into())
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
    let streams = subjects.iter().any(|file| files::is_stream(&args.destination(file)));
    if streams && args.json {
        return Err(Error::new("--json needs standard output to itself; give -o a file's name"));
    }

    let key = args.secret.unlock(cx)?;
    let comment = args.comment.as_deref().unwrap_or_default();
    batch::for_each(&subjects, "signed", args.json, cx, |file| {
        let destination = args.destination(file);
        files::check_distinct(&destination, &[file])?;
        args.secret.check_distinct(&destination)?;
        let existing = Existing::replace_if(args.force || is_replaceable(&destination));
        existing.check(&destination)?;

        let name = args.name.clone().or_else(|| batch::signed_name(file)).unwrap_or_default();
        let signature =
            SignatureFile::sign(&key, &mut SysRng, &digest::of_file(file, cx)?, &name, comment);
        let text = signature.map_err(|error| Error::from(error).about(file))?.to_string();
        files::write(&destination, text.as_bytes(), Access::Public, existing)?;
        if !streams && !args.json {
            cx.out.status(format_args!(
                "{}: signed; wrote {}",
                file.display(),
                destination.display()
            ));
        }
        Ok(json!({
            "signature": destination.to_string_lossy(),
            "scheme": key.scheme().name(),
            "fingerprint": key.verifying_key().fingerprint().to_string(),
        }))
    })
}

/// Whether the file at `path` is empty or is a signature of ours, though perhaps a damaged one.
fn is_replaceable(path: &Path) -> bool {
    const BEGIN: &str = "-----BEGIN MPCITH SIGNATURE-----";
    let start =
        || files::read_start(path, files::SMALL_FILE_LIMIT).map(|bytes| mpcith::lossy_text(&bytes));
    !files::is_stream(path)
        && start().is_ok_and(|text| {
            let text = text.trim_start_matches('\u{feff}').trim();
            // Under another name, text above the armour may be somebody's document.
            BEGIN.starts_with(text)
                || text.starts_with(BEGIN)
                || (batch::has_signature_name(path) && text.contains(BEGIN))
        })
}
