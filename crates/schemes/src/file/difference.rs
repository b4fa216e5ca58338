//! How a tree differs from its listing.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;
use core::fmt;

use super::{Content, FileDigest, Listing, TreePath};

/// One way in which a tree is not the one that was listed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// Where it is.
    pub path: TreePath,
    /// What has happened there.
    pub change: Change,
}

/// What has happened at a path.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Change {
    /// It holds something else.
    Changed,
    /// It is listed and is not there.
    Missing,
    /// It is there and is not listed.
    Added,
    /// It is not listed, and holds what is missing from this other path.
    MovedFrom(TreePath),
    /// It holds what is listed for this other path.
    SwappedWith(TreePath),
}

/// The paths are not escaped.
impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", self.path)?;
        match &self.change {
            Change::Changed => f.write_str("changed"),
            Change::Missing => f.write_str("missing"),
            Change::Added => f.write_str("added"),
            Change::MovedFrom(old) => write!(f, "moved from {old}"),
            Change::SwappedWith(other) => write!(f, "swapped: it has the contents of {other}"),
        }
    }
}

/// What is at a path. It is `None` for what no listing can hold, such as a device.
pub(super) type Found = (TreePath, Option<Content>);

/// Each difference, in the order of their paths. A path may be found twice, with its accents
/// composed and decomposed; the second is then an addition.
pub(super) fn between(listing: &Listing, found: &[Found]) -> Vec<Difference> {
    let (mut seen, mut unexpected) = (BTreeSet::new(), Vec::new());
    for (path, content) in found {
        let listed = listing.get(path).filter(|_| seen.insert(path));
        if listed.is_none() || listed != content.as_ref() {
            unexpected.push((path, content.as_ref(), listed.is_some()));
        }
    }
    let mut missing: BTreeSet<_> =
        listing.iter().map(|(path, _)| path).filter(|path| !seen.contains(path)).collect();

    // Where each of the unexpected contents is listed. One empty file says nothing of another.
    let empty = FileDigest::of(b"");
    let key = |content: Option<&Content>| match content {
        Some(Content::File(digest)) if *digest != empty => Some(digest.0),
        _ => None,
    };
    let mut homes: BTreeMap<_, Homes<'_>> =
        unexpected.iter().filter_map(|x| Some((key(x.1)?, Homes::default()))).collect();
    for (path, content) in listing.iter() {
        if let Some(homes) = key(Some(content)).and_then(|key| homes.get_mut(&key)) {
            homes.first.get_or_insert(path);
            homes.missing.extend(missing.get(path));
        }
    }

    let mut differences = Vec::new();
    for (path, content, is_listed) in unexpected {
        let homes = key(content).and_then(|key| homes.get_mut(&key));
        let change = if is_listed {
            let other = homes.and_then(|homes| homes.first).cloned();
            other.map_or(Change::Changed, Change::SwappedWith)
        } else {
            let old = homes.and_then(|homes| homes.missing.pop_first());
            old.and_then(|old| missing.take(old)).cloned().map_or(Change::Added, Change::MovedFrom)
        };
        differences.push(Difference { path: path.clone(), change });
    }
    let gone = |path: &TreePath| Difference { path: path.clone(), change: Change::Missing };
    differences.extend(missing.into_iter().map(gone));
    differences.sort_by(|a, b| a.path.cmp(&b.path));
    differences
}

/// The listed paths of one file's contents.
#[derive(Default)]
struct Homes<'a> {
    first: Option<&'a TreePath>,
    missing: BTreeSet<&'a TreePath>,
}
