//! What `sign` and `verify` share: going through many files, and reporting on each.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use mpcith::file::SignatureFile;
use serde_json::{Value, json};
use unicode_normalization::UnicodeNormalization;

use crate::error::{Error, Result};
use crate::output::printable;
use crate::{Context, files};

pub const EXTENSION: &str = "mpcsig";

pub fn has_signature_name(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(EXTENSION))
}

/// Where a file's signature is kept, unless it is a stream.
pub fn signature_path(file: &Path) -> Option<PathBuf> {
    (!files::is_stream(file)).then(|| files::with_suffix(file, &format!(".{EXTENSION}")))
}

/// The signature that is there to be read. A file and its signature that came by different ways may
/// have their accents composed differently.
pub fn find_signature(file: &Path) -> Option<PathBuf> {
    let own = signature_path(file)?;
    let name = own.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    let forms = [composed(name), name.nfd().collect()];
    let mut others = forms.into_iter().map(|name| own.with_file_name(name));
    let other = if own.exists() { None } else { others.find(|path| path.is_file()) };
    Some(other.unwrap_or(own))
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

/// The files to work on. `option` is the flag that names one signature, and `explicit` its value.
/// Without it signature files are passed over, so that `dist/*` can be given again and again.
pub fn subjects<'a>(
    files: &'a [PathBuf],
    (option, explicit): (&str, Option<&Path>),
    cx: &Context,
) -> Result<Vec<&'a Path>> {
    if explicit.is_some() && files.len() > 1 {
        let message = format!("{option} names one signature; give one file, or leave {option} out");
        return Err(Error::new(message));
    }
    let (skipped, subjects): (Vec<_>, Vec<_>) = (files.iter().map(PathBuf::as_path))
        .partition(|file| explicit.is_none() && has_signature_name(file) && file.is_file());
    if subjects.is_empty() {
        let message =
            format!("only signature files were given; name the files without .{EXTENSION}");
        return Err(Error::new(message));
    }
    let key = |file: &Path| composed(&file.components().collect::<PathBuf>().to_string_lossy());
    let covered: HashSet<_> = subjects.iter().map(|file| key(file)).collect();
    for file in skipped.into_iter().filter(|file| !covered.contains(&key(&file.with_extension(""))))
    {
        let file = file.display();
        cx.out.warn(format_args!(
            "{file}: skipped a signature whose file was not given; it may be stale"
        ));
    }
    Ok(subjects)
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
            let record = json!({ "error": error.to_string() });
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
