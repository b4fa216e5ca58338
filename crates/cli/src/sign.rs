//! `sign`: a signature file for each file, and a signed listing for each directory.

use std::fs::File;
use std::path::{Path, PathBuf};

use getrandom::SysRng;
use mpcith::file::{FileDigest, Listing, SignatureFile, Signatures};
use mpcith::signature::Keypair;
use mpcith::{AnySigningKey, stored};
use serde_json::{Value, json};

use crate::destination::{self, Content, Destination, Rules};
use crate::error::{Error, Result};
use crate::{Context, batch, digest, files, keys::SecretKeyArgs, tree};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  mpcith-sign sign -k release.key app.tar.gz
  mpcith-sign sign -k release.key --comment 'version 1.2' dist/*
  mpcith-sign sign -k release.key dist          # writes dist.mpclist and dist.mpclist.mpcsig
  mpcith-sign sign -k second.key --add dist
  tar c app | mpcith-sign sign -k release.key --name app.tar - > app.tar.mpcsig
  mpcith-sign sign -k <(printenv KEY) --passphrase-file <(printenv PASSPHRASE) dist/*")]
pub struct Args {
    /// The files or directories to sign; - is standard input. Files named *.mpcsig are skipped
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

    /// Keep the signatures of other keys that are there
    #[arg(long)]
    add: bool,

    /// Replace an output file even if it is not a signature file or a listing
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
    let subjects = batch::subjects(&args.files, ("-o", args.output.as_deref()))?;
    subjects.warn_of_strays(cx);
    let subjects = subjects.files;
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

    if streams && args.add {
        return Err(Error::new("--add needs a signature file to add to; give -o a file's name"));
    }

    let key = args.secret.unlock(cx)?;
    let signer = Signer { key, args, cx };
    batch::for_each(&subjects, "signed", args.json, cx, |subject| {
        let (mut record, written) = if tree::is_directory(subject) {
            signer.sign_directory(subject)?
        } else {
            signer.sign_file(subject)?
        };
        if !streams && !args.json {
            cx.out.status(format_args!("{}: signed; wrote {written}", subject.display()));
        }
        record["scheme"] = signer.key.scheme().name().into();
        record["fingerprint"] = signer.key.verifying_key().fingerprint().to_string().into();
        Ok(record)
    })
}

struct Signer<'a> {
    key: AnySigningKey,
    args: &'a Args,
    cx: &'a Context,
}

/// The fields of a JSON record, and in words what was written.
type Report = (Value, String);

impl Signer<'_> {
    fn sign_file(&self, file: &Path) -> Result<Report> {
        let (destination, path) = (self.args.destination(file)?, self.args.signature_path(file));
        let name = self.args.name.clone().or_else(|| batch::signed_name(file)).unwrap_or_default();
        self.write(file, &digest::of_file(file, self.cx)?, &name, &destination, None)?;
        Ok((json!({ "signature": path.to_string_lossy() }), path.display().to_string()))
    }

    fn sign_directory(&self, directory: &Path) -> Result<Report> {
        let (args, file) = (self.args, tree::listing_path(directory)?);
        let file = if args.add { batch::as_found(file) } else { file };
        let (content, path) = (Content::Renewable(tree::is_listing), args.signature_path(&file));
        let rules = Rules { content, force: args.force, others: &args.secret.files() };
        let (listing_file, destination) =
            (Destination::derived(&file, rules)?, args.destination(&file)?);
        if tree::holds(directory, &path) {
            let cause = "a signature inside the tree would change it; put it elsewhere";
            return Err(Error::new(cause).about(&path));
        }
        for secret in args.secret.files().into_iter().filter(|file| tree::holds(directory, file)) {
            let secret = secret.display();
            self.cx
                .out
                .warn(format_args!("{secret}: it is secret, and inside the tree that is signed"));
        }

        let listing = tree::scan(directory, self.cx, |bar| Listing::of_directory(directory, bar))?;
        let entries = listing.iter().len();
        if entries == 0 {
            return Err(
                Error::new("it is a directory with no files; check the path").about(directory)
            );
        }
        let is_kept = args.add && file.exists();
        if is_kept && tree::read_listing(&file).map_err(Error::new)? != listing {
            let cause = "it differs from the listing that the others signed; \
                         `verify` says how, and signing without --add starts afresh";
            return Err(Error::new(cause).about(directory));
        }
        let text = if is_kept { String::new() } else { listing.to_string() };
        if text.len() > Listing::TEXT_LIMIT {
            return Err(Error::new("its listing is over 1 GiB; sign it in parts").about(directory));
        }
        let name = args.name.as_ref().map(|name| format!("{name}{}", tree::SUFFIX));
        let name = name.or_else(|| batch::signed_name(&file)).unwrap_or_default();
        let companion = (!is_kept).then_some((&listing_file, text.as_bytes()));
        let digest = if is_kept { listing.digest() } else { FileDigest::of(text.as_bytes()) };
        self.write(&file, &digest, &name, &destination, companion)?;

        let (file, path) = (file.to_string_lossy(), path.to_string_lossy());
        let written = if is_kept { path.to_string() } else { format!("{file} and {path}") };
        Ok((json!({ "signature": path, "listing": file, "entries": entries }), written))
    }

    /// Signs the digest of `file`, and writes the signature together with its `companion`.
    fn write(
        &self,
        file: &Path,
        digest: &FileDigest,
        name: &str,
        destination: &Destination,
        companion: Option<(&Destination, &[u8])>,
    ) -> Result<()> {
        let (args, blame) = (self.args, |error| Error::from(error).about(file));
        let comment = args.comment.as_deref().unwrap_or_default();
        let new =
            SignatureFile::sign(&self.key, &mut SysRng, digest, name, comment).map_err(blame)?;
        let (own, path) = (new.key_fingerprint(), args.signature_path(file));

        // Two signers who add at once take turns, where the system can lock a directory.
        let turn = args.add.then(|| File::open(mpcith_files::directory_of(&path)));
        let _turn = turn.map(|directory| directory.and_then(|it| it.lock().map(|()| it)));
        let path = if args.add && args.derives_name(file) { batch::as_found(path) } else { path };
        let is_there = !files::is_stream(&path) && path.metadata().is_ok_and(|old| old.len() > 0);
        let (all, displaced) = match is_there.then(|| batch::read_signatures(&path)) {
            Some(old) if args.add => {
                let mut all = old.map_err(Error::new)?;
                all.add(new).map_err(blame)?;
                (all, None)
            }
            old => (Signatures::from(new), old.and_then(Result::ok)),
        };
        let text = all.to_string();
        let outputs = companion.into_iter().chain([(destination, text.as_bytes())]);
        destination::write_all(&outputs.collect::<Vec<_>>())?;

        let earlier = displaced.iter().flat_map(Signatures::iter).flatten();
        for earlier in earlier.map(SignatureFile::key_fingerprint).filter(|&key| key != own) {
            self.cx.out.warn(format_args!(
                "{}: replaced a signature by another key, {earlier}; --add would have kept it",
                path.display()
            ));
        }
        Ok(())
    }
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
