//! Paths inside a signed tree.

use alloc::{boxed::Box, string::String, vec::Vec};
use core::fmt;

use unicode_normalization::UnicodeNormalization;

use crate::Error;

const LENGTH_LIMIT: usize = 4096;

const TOO_LONG: Error = Error::Unsupported("a path of more than 4096 bytes");
const LEADS_OUTSIDE: Error = Error::Unsupported(
    "a link that is absolute or could lead outside the tree; `..` may only start its target",
);

/// A path from the root of a tree: names with `/` between them, none of which is empty, `.` or
/// `..`. It is the same on every system.
///
/// [`Display`](fmt::Display) gives the names as they are, so escape them before you show them.
///
/// ```
/// use mpcith::file::TreePath;
///
/// assert_eq!(TreePath::new("docs/cafe\u{301}")?.to_string(), "docs/caf\u{e9}");
/// assert!(TreePath::new("docs/../../key").is_err());
/// # Ok::<(), mpcith::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TreePath(Box<[u8]>);

pub(super) fn names(path: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    path.split(|&byte| byte == b'/')
}

fn is_name(name: &[u8]) -> bool {
    !matches!(name, b"" | b"." | b"..") && !name.contains(&0)
}

/// Whatever is UTF-8 in Unicode's composed form, NFC, and all other bytes as they are.
pub(super) fn composed(bytes: &[u8]) -> Vec<u8> {
    if bytes.is_ascii() {
        return bytes.into();
    }
    let mut composed = Vec::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        composed.extend(chunk.valid().nfc().collect::<String>().bytes());
        composed.extend(chunk.invalid());
    }
    composed
}

impl TreePath {
    /// Checks a path, and composes its accents (Unicode NFC), since some systems decompose them.
    pub fn new(path: impl AsRef<[u8]>) -> Result<Self, Error> {
        Self::exactly(composed(path.as_ref()))
    }

    /// Checks a path that was composed by whoever listed it, perhaps under another Unicode version.
    pub(super) fn exactly(path: Vec<u8>) -> Result<Self, Error> {
        if path.len() > LENGTH_LIMIT {
            Err(TOO_LONG)
        } else if names(&path).all(is_name) {
            Ok(Self(path.into()))
        } else {
            Err(Error::Malformed("a path is absolute, or has a name that is empty, . or .."))
        }
    }

    /// The path, which is UTF-8 unless the signer's names were not.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// Where this is on the disk, in the tree at `root`. It is `None` if this system would take one
    /// of the names for more than a name, as Windows does with `..\a` and `C:a`.
    #[cfg(feature = "std")]
    pub fn under(&self, root: impl AsRef<std::path::Path>) -> Option<std::path::PathBuf> {
        #[cfg(unix)]
        let path = <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(&self.0);
        #[cfg(not(unix))]
        let path = str::from_utf8(&self.0).ok().filter(|path| !path.contains(['\\', ':']))?;
        Some(root.as_ref().join(path))
    }

    /// Refuses a target by which a link at this path could leave the tree. After a name, `..` might
    /// climb out of wherever another link leads; at the start it climbs only real directories.
    pub(super) fn check_target(&self, target: &[u8]) -> Result<(), Error> {
        let climbs = names(target).take_while(|name| name == b"..").count();
        let stays = climbs < names(&self.0).count() && names(target).skip(climbs).all(is_name);
        if target.len() > LENGTH_LIMIT {
            Err(TOO_LONG)
        } else if target == b"." || (stays && !target.iter().any(|byte| b"\\:".contains(byte))) {
            Ok(())
        } else if stays {
            Err(Error::Unsupported(
                "a link whose target has \\ or :, which leads elsewhere on Windows",
            ))
        } else {
            Err(LEADS_OUTSIDE)
        }
    }
}

impl core::borrow::Borrow<[u8]> for TreePath {
    fn borrow(&self) -> &[u8] {
        &self.0
    }
}

/// A byte that is not UTF-8 is written as `\xff`.
impl fmt::Display for TreePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut chunks = self.0.utf8_chunks();
        chunks
            .try_for_each(|chunk| write!(f, "{}{}", chunk.valid(), chunk.invalid().escape_ascii()))
    }
}

impl fmt::Debug for TreePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{}\"", self.0.escape_ascii())
    }
}
