//! How `mpcith-sign` and its threshold signer write files. It has no stable interface.
//!
//! A file is written under a temporary name, made durable and then renamed, so it appears whole or
//! not at all. Whether a file *may* be replaced is for the caller to decide.
//!
//! ```
//! use mpcith_files::{Access, Existing, Target};
//!
//! # let directory = tempfile::tempdir()?;
//! # let path = directory.path().join("key");
//! Target::named(&path)?.stage(b"secret", Access::Secret)?.commit(Existing::Keep)?;
//! assert_eq!(std::fs::read(&path)?, b"secret");
//! # Ok::<(), std::io::Error>(())
//! ```

mod ownership;
mod temporary;

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

pub use crate::temporary::sweep;

/// As many symbolic links as Linux follows in a row.
const LINK_LIMIT: usize = 40;

/// Who may read a file. One that replaces another keeps its owner and group, where permitted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Mode 0600, whatever was there.
    Secret,
    /// The mode of the file that it replaces, or else 0600.
    Private,
    /// What the umask allows.
    Public,
}

/// What to do about a file that is already there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Existing {
    /// Fail with [`ErrorKind::AlreadyExists`].
    Keep,
    /// Take its place.
    Replace,
}

/// Where a file will be.
#[derive(Clone, Debug)]
pub struct Target {
    path: PathBuf,
    takes_directorys_owner: bool,
}

impl Target {
    /// A name that the user chose. If it is a symbolic link, the file behind the link is written.
    pub fn named(path: &Path) -> io::Result<Self> {
        match fs::metadata(path) {
            // A loop, or a link that the system forbids this user to follow.
            Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
            _ => Ok(Self::derived(&links(path).last().expect("the path itself comes first"))),
        }
    }

    /// A name that a program made up. If it is a symbolic link, the link itself is replaced, so
    /// whoever put it there cannot steer the write.
    pub fn derived(path: &Path) -> Self {
        Self { path: path.into(), takes_directorys_owner: false }
    }

    /// Gives a new file to the owner of its directory, where permitted, so that a service can read
    /// what root has made for it.
    #[must_use]
    pub fn owned_like_its_directory(self) -> Self {
        Self { takes_directorys_owner: true, ..self }
    }

    /// The name that will be written.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The directory that it is in.
    pub fn directory(&self) -> &Path {
        directory_of(&self.path)
    }

    /// Puts the bytes on the disk, but not yet under their name.
    pub fn stage(&self, bytes: &[u8], access: Access) -> io::Result<Staged> {
        sweep(self.directory());
        let old = fs::symlink_metadata(&self.path).ok().filter(fs::Metadata::is_file);
        let mut file = temporary::create(self.directory(), access)?;
        match old {
            Some(old) => {
                ownership::copy_owner(&old, file.as_file());
                if access == Access::Private {
                    ownership::copy_mode(&old, file.as_file());
                }
            }
            None if self.takes_directorys_owner => {
                ownership::copy_owner(&fs::metadata(self.directory())?, file.as_file());
            }
            None => {}
        }
        file.as_file_mut().write_all(bytes)?;
        file.as_file().sync_all()?;
        Ok(Staged { file, path: self.path.clone() })
    }
}

/// A file that lacks only its name, and is removed on drop. Staging several before committing any
/// keeps a full disk from leaving half of a set.
#[must_use]
pub struct Staged {
    file: NamedTempFile,
    path: PathBuf,
}

impl Staged {
    /// Gives the file its name, durably.
    pub fn commit(self, existing: Existing) -> io::Result<()> {
        match existing {
            Existing::Keep => self.file.persist_noclobber(&self.path)?,
            Existing::Replace => self.file.persist(&self.path)?,
        };
        // Not every system can open a directory or sync one, but a failing disk is an error.
        let synced = File::open(directory_of(&self.path)).and_then(|file| file.sync_all());
        synced.or_else(|error| match error.kind() {
            ErrorKind::PermissionDenied | ErrorKind::InvalidInput | ErrorKind::Unsupported => {
                Ok(())
            }
            _ => Err(error),
        })
    }
}

/// `path` and, for as long as it is a symbolic link, each name that it leads to.
pub fn links(path: &Path) -> impl Iterator<Item = PathBuf> {
    let next = |link: &PathBuf| Some(directory_of(link).join(link.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(LINK_LIMIT + 1)
}

/// The directory that has the entry `path`.
pub fn directory_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

#[cfg(all(test, unix))]
mod tests;
