//! What `sign` and `verify` share: going through many files, and reporting on each.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use mpcith::file::{SignatureFile, Signatures};
use mpcith::stored;
use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use crate::error::{Error, Result};
use crate::output::printable;
use crate::{Context, diagnosis, files, tree};

pub const EXTENSION: &str = "mpcsig";

pub fn has_signature_name(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(EXTENSION))
}

/// Where a file's signature is kept, unless it is a stream.
pub fn signature_path(file: &Path) -> Option<PathBuf> {
    (!files::is_stream(file)).then(|| files::with_suffix(file, &format!(".{EXTENSION}")))
}

/// A derived name as it is there to be read. A file and its signature that came by different ways
/// may have their accents composed differently.
pub fn as_found(own: PathBuf) -> PathBuf {
    let name = own.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    let forms = [composed(name), name.nfd().collect()];
    let mut others = forms.into_iter().map(|name| own.with_file_name(name));
    let other = if own.exists() { None } else { others.find(|path| path.is_file()) };
    other.unwrap_or(own)
}

/// Reads a signature file. Whatever is wrong with its bytes gives status 1.
pub fn read_signatures(path: &Path) -> Result<Signatures> {
    let bytes = files::read_start(path, files::SMALL_FILE_LIMIT + 1)?;
    let parse = |text: &str| text.parse().map_err(|e| diagnosis::explain(e, text, "signature"));
    let signatures = stored::text(&bytes).map_err(Error::from).and_then(|text| parse(&text));
    signatures.map_err(|error| error.into_invalid().about(path))
}

/// A name in the form in which names are compared: Unicode's NFC.
pub fn composed(name: &str) -> String {
    name.nfc().collect()
}

/// The name that a file is signed under: the last part of its path, with control characters
/// escaped. A stream has none.
pub fn signed_name(file: &Path) -> Option<String> {
    let name = file.file_name().filter(|_| !files::is_stream(file))?.to_string_lossy();
    Some(if SignatureFile::check_text(&name).is_ok() { name.into() } else { printable(name) })
}

/// What a command was given.
pub struct Subjects<'a> {
    /// The files and directories to work on.
    pub files: Vec<&'a Path>,
    /// The signatures that belong to none of those.
    pub strays: BTreeSet<&'a Path>,
}

impl Subjects<'_> {
    pub fn warn_of_strays(&self, cx: &Context) {
        for file in self.strays.iter().map(|file| file.display()) {
            cx.out.warn(format_args!(
                "{file}: skipped a signature whose file was not given; it may be stale"
            ));
        }
    }
}

/// The files to work on. `option` is the flag that names one signature, and `explicit` its value.
/// Without it signature files are passed over, and so is the listing of a directory that is given,
/// so that `dist/*` can be given again and again.
pub fn subjects<'a>(
    files: &'a [PathBuf],
    (option, explicit): (&str, Option<&Path>),
) -> Result<Subjects<'a>> {
    if explicit.is_some() && files.len() > 1 {
        let message = format!("{option} names one signature; give one file, or leave {option} out");
        return Err(Error::new(message));
    }
    let (mut skipped, mut subjects): (Vec<_>, Vec<_>) = (files.iter().map(PathBuf::as_path))
        .partition(|file| explicit.is_none() && has_signature_name(file) && file.is_file());
    if subjects.is_empty() {
        let message =
            format!("only signature files were given; name the files without .{EXTENSION}");
        return Err(Error::new(message));
    }
    let key = |file: &Path| composed(&file.components().collect::<PathBuf>().to_string_lossy());
    let directories = subjects.iter().filter(|file| tree::is_directory(file));
    let listings = directories.filter_map(|directory| tree::listing_path(directory).ok());
    let mut covered: HashSet<_> = listings.map(|listing| key(&listing)).collect();
    subjects.retain(|file| !covered.contains(&key(file)));
    covered.extend(subjects.iter().map(|file| key(file)));
    skipped.retain(|file| !covered.contains(&key(&file.with_extension(""))));
    Ok(Subjects { files: subjects, strays: skipped.into_iter().collect() })
}

/// Runs `work` on every file, whatever fails, and ends with the highest exit status. `work` gives
/// the fields of its JSON record, in which `outcome` is true or false.
pub fn for_each(
    files: &[&Path],
    outcome: &str,
    json: bool,
    cx: &Context,
    mut work: impl FnMut(&Path) -> Result<Value>,
) -> Result<()> {
    let (mut records, mut failures) = (Vec::new(), Vec::new());
    for file in files {
        let result = work(file);
        let succeeded = result.is_ok();
        let mut record = result.unwrap_or_else(|error| {
            cx.out.error(&error);
            let record = error.record();
            failures.push(error);
            record
        });
        record["file"] = file.to_string_lossy().into();
        record[outcome] = succeeded.into();
        records.push(record);
    }
    if files.len() > 1 && !failures.is_empty() {
        cx.out.error(&Error::new(format_args!(
            "{} of {} files failed",
            failures.len(),
            files.len()
        )));
    }
    let printed = if json { cx.out.json(&records) } else { Ok(()) };
    failures.into_iter().max_by_key(Error::status).map_or(printed, |worst| Err(worst.silent()))
}
