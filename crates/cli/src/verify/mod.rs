//! `verify`: checks files and directories against their signatures.

mod download;
mod signers;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use mpcith::file::{Change, Difference, Listing};
use serde_json::{Value, json};

use self::signers::{Policy, Signed};
use crate::error::{Error, Result};
use crate::trust::{TrustArgs, Trusted};
use crate::{Context, batch, digest, files, tree};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  mpcith-sign verify -p release.key.pub app.tar.gz
  mpcith-sign verify -p trusted-keys --require 2 --strict dist
  mpcith-sign verify -p release.key.pub --listing dist.mpclist linux/app
  mpcith-sign verify -P mpcith-pk1:faest-v2-128s:... -s app.tar.gz.mpcsig - < app.tar.gz")]
pub struct Args {
    /// The files or directories to check; - is standard input. Files named *.mpcsig are skipped
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    #[command(flatten)]
    trust: TrustArgs,

    /// The signature of the one file, or of the listing [default: FILE.mpcsig]
    #[arg(short, long, value_name = "SIG")]
    signature: Option<PathBuf>,

    /// Check the files against this signed listing of their tree
    #[arg(short, long)]
    listing: Option<PathBuf>,

    /// How many different trusted keys must have signed
    #[arg(long, value_name = "N", default_value = "1")]
    require: NonZeroUsize,

    /// Fail on a wrong name or a stray signature, instead of warning
    #[arg(long)]
    strict: bool,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, cx: &Context) -> Result<()> {
    let policy = || Ok::<_, Error>(Policy { trusted: Trusted::load(&args.trust, cx)?, args, cx });
    if let Some(listing) = &args.listing {
        return download::run(listing, &policy()?);
    }
    let subjects = batch::subjects(&args.files, ("-s", args.signature.as_deref()))?;
    let policy = policy()?;
    let (mut files, strays) = (subjects.files.clone(), &subjects.strays);
    if args.strict {
        files.extend(strays)
    } else {
        subjects.warn_of_strays(cx)
    }
    batch::for_each(&files, "valid", args.json, cx, |file| {
        if strays.contains(file) {
            let cause = "a stray signature, whose file is missing or was not given";
            Err(Error::invalid(format_args!("{cause}; --strict allows none")).about(file))
        } else if tree::is_directory(file) {
            let path = batch::as_found(tree::listing_path(file)?);
            if path.try_exists().is_ok_and(|exists| !exists) {
                let (file, path) = (file.display(), path.display());
                return Err(Error::new(format_args!(
                    "{file}: it is a directory, and {path} is not there; \
                     fetch that listing too, or name it with --listing"
                )));
            }
            let (listing, signed) = signed_listing(&path, &policy)?;
            check_directory(file, &listing, &signed, &policy)
        } else {
            check_file(file, &policy)
        }
    })
}

fn check_file(file: &Path, policy: &Policy<'_>) -> Result<Value> {
    if !files::is_stream(file) {
        file.metadata().map_err(|error| Error::io("read", file, &error))?;
    }
    let signatures = policy.read_signatures(file)?;
    let signed = policy.check(file, &signatures, &digest::of_file(file, policy.cx)?, "")?;
    if tree::directory_of_listing(file).is_some() {
        let cause = "it is a listing whose directory is missing or was not given, \
                     so none of its files was checked";
        policy.object(Error::invalid(cause).about(file))?;
    }
    Ok(signed.report(file, policy))
}

fn signed_listing(path: &Path, policy: &Policy<'_>) -> Result<(Listing, Signed)> {
    let signatures = policy.read_signatures(path)?;
    let listing = tree::read_listing(path)?;
    let signed = policy.check(path, &signatures, &listing.digest(), tree::SUFFIX)?;
    Ok((listing, signed))
}

fn check_directory(
    directory: &Path,
    listing: &Listing,
    signed: &Signed,
    policy: &Policy<'_>,
) -> Result<Value> {
    let differences =
        tree::scan(directory, policy.cx, |progress| listing.differences(directory, progress))?;
    if differences.is_empty() {
        let (mut record, entries) = (signed.report(directory, policy), listing.iter().len());
        policy.status(format_args!("  files and links: {entries}, all as listed"));
        record["entries"] = entries.into();
        return Ok(record);
    }
    for difference in &differences {
        policy.cx.out.error(&Error::invalid(difference).about(directory));
    }
    let count = differences.len();
    let mut cause =
        format!("it differs from its signed listing, at {count} of its paths; do not use it");
    if policy.args.listing.is_some() {
        cause += " or, if it is only a part of the tree, name its files";
    }
    let described = differences.iter().filter(|_| policy.args.json).map(describe);
    Err(Error::invalid(cause).about(directory).with_field("differences", described.collect()))
}

fn describe(Difference { path, change, .. }: &Difference) -> Value {
    let (change, other) = match change {
        Change::Missing => ("missing", None),
        Change::Added => ("added", None),
        Change::MovedFrom(other) => ("moved", Some(other.to_string())),
        Change::SwappedWith(other) => ("swapped", Some(other.to_string())),
        _ => ("changed", None),
    };
    json!({ "path": path.to_string(), "change": change, "other": other })
}
