//! Directories: where their listings are kept, and making and reading those.

use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use mpcith::file::{Listing, TreeError};
use mpcith::stored;

use crate::error::{Error, Result};
use crate::{Context, digest, files};

/// How the name of a listing ends, on the disk and in its signatures.
pub const SUFFIX: &str = ".mpclist";

pub fn is_directory(path: &Path) -> bool {
    !files::is_stdio(path) && path.is_dir()
}

/// The listing beside a directory, however that was spelled: `dist/`, `dist/.` or `.`.
pub fn listing_path(directory: &Path) -> Result<PathBuf> {
    let mut named: PathBuf = directory.components().collect();
    if named.file_name().is_none() {
        named = directory.canonicalize().map_err(|error| Error::io("read", directory, &error))?;
    }
    if named.file_name().is_none() {
        return Err(Error::new("no listing can lie beside the root directory").about(directory));
    }
    Ok(files::with_suffix(&named, SUFFIX))
}

/// The directory that a listing of this name belongs beside.
pub fn directory_of_listing(listing: &Path) -> Option<PathBuf> {
    (listing.extension()? == &SUFFIX[1..]).then(|| listing.with_extension(""))
}

/// Whether the directory really holds `path`, at any depth.
pub fn holds(directory: &Path, path: &Path) -> bool {
    let parent = mpcith_files::directory_of(path).canonicalize();
    !files::is_stream(path)
        && parent.is_ok_and(|parent| directory.canonicalize().is_ok_and(|x| parent.starts_with(x)))
}

/// The names that lead from the root to `path`, as it is written and whatever links are on the way.
pub fn absolute(path: &Path) -> Result<PathBuf> {
    let whole = std::path::absolute(path).map_err(|error| Error::io("read", path, &error))?;
    Ok(whole.components().fold(PathBuf::new(), |mut path, part| {
        if part == Component::ParentDir {
            path.pop();
        } else {
            path.push(part);
        }
        path
    }))
}

/// Whether a file is a listing, though perhaps a damaged one.
pub fn is_listing(_: &Path, start: &[u8]) -> bool {
    stored::text(start)
        .is_ok_and(|text| text.lines().any(|line| line.starts_with("mpcith-listing ")))
}

/// Reads a listing. Whatever is wrong with its bytes gives status 1, as with a signature.
pub fn read_listing(path: &Path) -> Result<Listing> {
    let too_long = Error::invalid("over 1 GiB, too large to be a listing");
    let bytes = files::read_large(path, Listing::TEXT_LIMIT, too_long)?;
    Listing::from_bytes(&bytes).map_err(|error| Error::from(error).into_invalid().about(path))
}

/// Runs a job of the library over a tree, with a progress bar.
pub fn scan<T>(
    directory: &Path,
    cx: &Context,
    job: impl FnOnce(&(dyn Fn(u64, u64) + Sync)) -> std::result::Result<T, TreeError>,
) -> Result<T> {
    let bar = std::sync::OnceLock::new();
    let result = job(&|done, total| {
        if total >= digest::WORTH_A_BAR && !cx.out.is_quiet() {
            let template = "{msg} {wide_bar} {percent}% {eta}";
            let bar = bar.get_or_init(|| digest::bar(directory, Some(total), template));
            if bar.length() != Some(total) {
                bar.set_length(total);
            }
            bar.set_position(done);
        }
    });
    bar.get().inspect(|bar| bar.finish_and_clear());
    result.map_err(|TreeError { path, cause, .. }| match cause.kind() {
        ErrorKind::InvalidData => {
            Error::new(format_args!("{cause}; take it out of the tree")).about(&path)
        }
        _ => Error::io("read", &path, &cause),
    })
}
