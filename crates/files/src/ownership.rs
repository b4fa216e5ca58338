//! Handing a file's owner and mode on to the file that replaces it. Only root may give a file away,
//! and some file systems have neither owners nor modes, so a failure here is no error.

use std::fs::{File, Metadata};

#[cfg(unix)]
pub(crate) fn copy_owner(from: &Metadata, to: &File) {
    use std::os::unix::fs::{MetadataExt, fchown};

    if fchown(to, Some(from.uid()), Some(from.gid())).is_err() {
        let _ = fchown(to, None, Some(from.gid()));
    }
}

#[cfg(unix)]
pub(crate) fn copy_mode(from: &Metadata, to: &File) {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};

    let _ = to.set_permissions(PermissionsExt::from_mode(from.mode() & 0o666));
}

#[cfg(not(unix))]
pub(crate) fn copy_owner(_: &Metadata, _: &File) {}

#[cfg(not(unix))]
pub(crate) fn copy_mode(_: &Metadata, _: &File) {}
