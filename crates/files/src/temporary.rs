//! Temporary files, and clearing away those of a process that was killed.
//!
//! A writer holds a lock on its temporary file, which the system releases however the process
//! ends. So one that nobody has locked is abandoned, and it may hold a secret.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use tempfile::NamedTempFile;

use crate::Access;

const PREFIX: &str = ".mpcith-";
const RANDOM_LEN: usize = 12;
const SUFFIX: &str = ".tmp";

/// A new, empty file, which is locked until it is dropped.
#[cfg_attr(not(unix), allow(unused_variables))]
pub(crate) fn create(directory: &Path, access: Access) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(PREFIX).rand_bytes(RANDOM_LEN).suffix(SUFFIX);
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(match access {
        Access::Secret | Access::Private => 0o600,
        Access::Public => 0o666,
    }));
    loop {
        let file = builder.tempfile_in(directory)?;
        // Where there are no locks, no sweep gets one either.
        let _ = file.as_file().lock();
        // A sweep may have come before the lock.
        if file.path().try_exists()? {
            return Ok(file);
        }
    }
}

/// Removes the temporary files that killed processes have left in a directory. A process reads
/// each directory once, however many files it writes there.
pub fn sweep(directory: &Path) {
    static SWEPT: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    if !SWEPT.lock().expect("no holder panics").insert(directory.into()) {
        return;
    }
    for entry in fs::read_dir(directory).into_iter().flatten().flatten() {
        if is_temporary(&entry.file_name())
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Ok(file) = File::open(entry.path())
            && file.try_lock_shared().is_ok()
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

fn is_temporary(name: &OsStr) -> bool {
    let random = || name.to_str()?.strip_prefix(PREFIX)?.strip_suffix(SUFFIX);
    random().is_some_and(|random| {
        random.len() == RANDOM_LEN && random.bytes().all(|byte| byte.is_ascii_alphanumeric())
    })
}
