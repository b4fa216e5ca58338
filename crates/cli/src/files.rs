//! Reading files, pipes and standard input, within limits.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use mpcith_files::{directory_of, links};
use zeroize::Zeroizing;

use crate::error::{Error, Result};

/// The most that a key, passphrase or signature file may hold.
pub const SMALL_FILE_LIMIT: usize = 1 << 20;

/// Whether `path` is `-`, which stands for standard input or output.
pub fn is_stdio(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Whether `path` is `-`, a pipe or a device. A descriptor's name counts even when it leads to a
/// file.
pub fn is_stream(path: &Path) -> bool {
    is_stdio(path)
        || fs::metadata(path).is_ok_and(|meta| !meta.is_file() && !meta.is_dir())
        || is_descriptor(path)
}

/// Whether `path` names an open descriptor, as `/dev/stdout` does, by however many links.
fn is_descriptor(path: &Path) -> bool {
    let is_number = |name: &Path| {
        name.file_name().is_some_and(|name| name.as_encoded_bytes().iter().all(u8::is_ascii_digit))
    };
    let lists_descriptors = |folder: PathBuf| {
        folder == Path::new("/dev/fd") || (folder.starts_with("/proc") && folder.ends_with("fd"))
    };
    links(path).any(|name| {
        is_number(&name) && directory_of(&name).canonicalize().is_ok_and(lists_descriptors)
    })
}

/// What tells a file from every other, whatever its name. `-` is standard input.
#[cfg(unix)]
fn identity(path: &Path) -> Option<(u64, u64)> {
    use std::os::{fd::AsFd, unix::fs::MetadataExt};

    let meta = if is_stdio(path) {
        File::from(io::stdin().as_fd().try_clone_to_owned().ok()?).metadata()
    } else {
        fs::metadata(path)
    };
    meta.ok().map(|meta| (meta.dev(), meta.ino()))
}

#[cfg(not(unix))]
fn identity(path: &Path) -> Option<PathBuf> {
    path.canonicalize().ok()
}

/// Whether two names lead to one file, or will once it has been written.
pub fn is_same(one: &Path, other: &Path) -> bool {
    let place = |path| {
        let path = links(path).last()?;
        Some(directory_of(&path).canonicalize().ok()?.join(path.file_name()?))
    };
    match (identity(one), identity(other)) {
        (None, None) => place(one).is_some_and(|one| Some(one) == place(other)),
        (one, other) => one == other,
    }
}

/// Whether `path` is standard input under any of its names. A file's own name is none of them,
/// even if standard input comes from that file, and nor is `/dev/null`.
fn is_stdin(path: &Path) -> bool {
    let stdin = Path::new("-");
    let is_shared =
        || is_descriptor(path) || (is_stream(path) && !is_same(path, Path::new("/dev/null")));
    path == stdin || (is_shared() && is_same(path, stdin))
}

/// `path` with `suffix` after its whole name.
pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Opens a file, a pipe, or standard input.
pub fn open(path: &Path) -> Result<Box<dyn Read + Send>> {
    // A second reader would find nothing left, and might sign that.
    static STDIN_TAKEN: AtomicBool = AtomicBool::new(false);
    if !is_stdin(path) {
        return Ok(Box::new(File::open(path).map_err(|error| Error::io("read", path, &error))?));
    }
    if STDIN_TAKEN.swap(true, Ordering::Relaxed) {
        return Err(Error::new(
            "standard input is named twice; give one of them as a file or as <(command)",
        ));
    }
    Ok(Box::new(io::stdin()))
}

/// The first `limit` bytes of a file, in a buffer that never moves and is wiped on drop.
pub fn read_start(path: &Path, limit: usize) -> Result<Zeroizing<Vec<u8>>> {
    take(open(path)?, path, limit).map_err(|error| Error::io("read", path, &error))
}

/// The start of what a write to `path` would replace, if that is a file that can be read.
pub fn peek(path: &Path) -> Option<Zeroizing<Vec<u8>>> {
    let file = path.is_file().then(|| File::open(path))?;
    file.and_then(|file| take(file, path, SMALL_FILE_LIMIT)).ok()
}

fn take(reader: impl Read, path: &Path, limit: usize) -> io::Result<Zeroizing<Vec<u8>>> {
    let size = fs::metadata(path).ok().filter(|meta| meta.is_file() && !is_stdio(path));
    let capacity = size.map_or(limit, |meta| meta.len().min(limit as u64) as usize);
    let mut bytes = Zeroizing::new(Vec::with_capacity(capacity + 1));
    reader.take(limit as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Reads a whole file of at most [`SMALL_FILE_LIMIT`] bytes. `what` is "a key file" or the like.
pub fn read_small(path: &Path, what: &str) -> Result<Zeroizing<Vec<u8>>> {
    let bytes = read_start(path, SMALL_FILE_LIMIT + 1)?;
    if bytes.len() > SMALL_FILE_LIMIT {
        let message = format!("over 1 MiB, too large to be {what}; check the path");
        return Err(Error::new(message).about(path));
    }
    Ok(bytes)
}

/// Reads a whole file of at most `limit` bytes that is no secret, or fails with `too_long`.
pub fn read_large(path: &Path, limit: usize, too_long: Error) -> Result<Vec<u8>> {
    if path.metadata().is_ok_and(|meta| meta.len() > limit as u64) {
        return Err(too_long.about(path));
    }
    let mut bytes = Vec::new();
    let read = open(path)?.take(limit as u64 + 1).read_to_end(&mut bytes);
    match read.map_err(|error| Error::io("read", path, &error))? {
        len if len > limit => Err(too_long.about(path)),
        _ => Ok(bytes),
    }
}

/// [`read_small`] for a key. A command that was killed may have left a copy beside it, which goes.
pub fn read_key(path: &Path, what: &str) -> Result<Zeroizing<Vec<u8>>> {
    if let Some(key) = links(path).last().filter(|_| !is_stream(path)) {
        mpcith_files::sweep(directory_of(&key));
    }
    read_small(path, what)
}

/// Whether decoding has given text, and not the traces of bytes that are none.
pub fn is_text(text: &str) -> bool {
    !text.contains(|c: char| {
        c == char::REPLACEMENT_CHARACTER || (c.is_control() && !c.is_whitespace())
    })
}

/// Whether the bytes are not text in UTF-8.
pub fn is_binary(bytes: &[u8]) -> bool {
    !str::from_utf8(bytes).is_ok_and(is_text)
}
