//! Reading small files within a limit, and writing files atomically.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use tempfile::NamedTempFile;
use zeroize::Zeroizing;

use crate::error::{Error, Result};

/// The most that a key, passphrase or signature file may hold.
pub const SMALL_FILE_LIMIT: usize = 1 << 20;

/// Whether `path` is `-`, which stands for standard input or output.
pub fn is_stdio(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// `path` with `suffix` after its whole name.
pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Opens a file, a pipe, or standard input for `-`.
pub fn open(path: &Path) -> Result<Box<dyn Read + Send>> {
    // A second reader would find nothing left, and might sign that.
    static STDIN_TAKEN: AtomicBool = AtomicBool::new(false);
    let is_stdin = ["-", "/dev/stdin", "/dev/fd/0"].iter().any(|name| path.as_os_str() == *name);
    if is_stdin && STDIN_TAKEN.swap(true, Ordering::Relaxed) {
        return Err(Error::new(
            "standard input is named twice; give one of them as a file or as <(command)",
        ));
    }
    if is_stdio(path) {
        return Ok(Box::new(io::stdin()));
    }
    Ok(Box::new(File::open(path).map_err(|error| Error::io("read", path, &error))?))
}

/// The first `limit` bytes of a file, in a buffer that never moves and is wiped on drop.
pub fn read_start(path: &Path, limit: usize) -> Result<Zeroizing<Vec<u8>>> {
    let size = fs::metadata(path).ok().filter(|meta| meta.is_file() && !is_stdio(path));
    let capacity = size.map_or(limit, |meta| meta.len().min(limit as u64) as usize);
    let mut bytes = Zeroizing::new(Vec::with_capacity(capacity + 1));
    let read = open(path)?.take(limit as u64).read_to_end(&mut bytes);
    read.map_err(|error| Error::io("read", path, &error))?;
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

/// Refuses an `output` that is one of the command's own inputs, with `--force` or without.
pub fn check_distinct(output: &Path, inputs: &[&Path]) -> Result<()> {
    let resolve = |path: &Path| {
        let unborn = || Some(directory_of(path).canonicalize().ok()?.join(path.file_name()?));
        path.canonicalize().ok().or_else(unborn).filter(|_| !is_stream(path))
    };
    let target = resolve(output);
    if target.is_some() && inputs.iter().any(|input| resolve(input) == target) {
        let message =
            "writing there would destroy another file of this command; choose another name";
        return Err(Error::new(message).about(output));
    }
    Ok(())
}

/// Who may read a new file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// Mode 0600.
    Secret,
    /// Whatever the umask allows.
    Public,
}

/// What to do about a file that is already there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Existing {
    Keep,
    Replace,
}

impl Existing {
    pub fn replace_if(force: bool) -> Self {
        if force { Self::Replace } else { Self::Keep }
    }

    /// Fails now, before any slow work or prompt, if writing to `path` would be refused later.
    pub fn check(self, path: &Path) -> Result<()> {
        if is_stream(path) {
            Ok(())
        } else if path.is_dir() {
            Err(Error::io("write", path, &ErrorKind::IsADirectory.into()))
        } else if let Err(error) = directory_of(path).metadata() {
            Err(Error::io("write", path, &error))
        } else if self == Self::Keep && path.is_file() {
            Err(already_exists(path))
        } else {
            Ok(())
        }
    }
}

fn already_exists(path: &Path) -> Error {
    Error::new(format_args!("{} already exists; give --force to replace it", path.display()))
}

/// Writes a file so that it appears whole or not at all. `-`, a pipe or a device is written to.
pub fn write(path: &Path, bytes: &[u8], access: Access, existing: Existing) -> Result<()> {
    Staged::new(path, bytes, access)?.commit(existing)
}

/// A file that is on the disk but not yet under its name. Staging several before committing any
/// keeps a full disk from leaving half of a key pair.
pub struct Staged<'a> {
    path: &'a Path,
    content: Content<'a>,
}

enum Content<'a> {
    Temporary(NamedTempFile),
    /// For something that cannot be renamed over.
    Stream(&'a [u8]),
}

impl<'a> Staged<'a> {
    pub fn new(path: &'a Path, bytes: &'a [u8], access: Access) -> Result<Self> {
        let content = if is_stream(path) {
            Content::Stream(bytes)
        } else {
            let file = temporary(directory_of(path), bytes, access);
            Content::Temporary(file.map_err(|error| Error::io("write", path, &error))?)
        };
        Ok(Self { path, content })
    }

    pub fn commit(self, existing: Existing) -> Result<()> {
        let path = self.path;
        let done = match self.content {
            Content::Stream(bytes) if is_stdio(path) => {
                io::stdout().write_all(bytes).and_then(|()| io::stdout().flush())
            }
            Content::Stream(bytes) => {
                File::options().append(true).open(path).and_then(|mut to| to.write_all(bytes))
            }
            Content::Temporary(file) => rename(file, path, existing),
        };
        done.map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => already_exists(path),
            _ => Error::io("write", path, &error),
        })
    }
}

/// Whether `path` is `-`, a pipe or a device. A descriptor's name counts even when it leads to a
/// file.
pub fn is_stream(path: &Path) -> bool {
    let descriptor = ["/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];
    is_stdio(path)
        || descriptor.iter().any(|name| path.starts_with(name))
        || fs::metadata(path).is_ok_and(|meta| !meta.is_file() && !meta.is_dir())
}

fn directory_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

#[cfg_attr(not(unix), allow(unused_variables))]
fn temporary(directory: &Path, bytes: &[u8], access: Access) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".mpcith-");
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(match access {
        Access::Secret => 0o600,
        Access::Public => 0o666,
    }));
    let mut file = builder.tempfile_in(directory)?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file)
}

fn rename(file: NamedTempFile, path: &Path, existing: Existing) -> io::Result<()> {
    match existing {
        Existing::Keep => file.persist_noclobber(path)?,
        Existing::Replace => file.persist(path)?,
    };
    // Not every system can sync a directory, and the file is in place either way.
    let _ = File::open(directory_of(path)).and_then(|directory| directory.sync_all());
    Ok(())
}
