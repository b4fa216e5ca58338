//! The listing of a tree, and its text.

use alloc::{collections::BTreeMap, vec::Vec};
use core::fmt::{self, Write};
use core::ops::Bound;
use core::str::FromStr;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, percent_encode};

use super::path::names;
use super::{FileDigest, FileHasher, TreePath};
use crate::Error;
use crate::encoding::{check_version, trim};

/// What is escaped, besides all that is not ASCII.
const ESCAPED: &AsciiSet = &CONTROLS.add(b'"').add(b'%').add(b'\\');

/// The most links that one path may lead through, as on Linux.
const LINK_LIMIT: usize = 40;

pub(super) const TOO_LARGE: Error =
    Error::Unsupported("a listing of more than 2,000,000 files and links, or of more than 1 GiB");
const BAD_LINE: Error = Error::Malformed("a line of the listing is damaged, wrapped or cut short");

/// What a path holds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Content {
    /// A file with this digest.
    File(FileDigest),
    /// A symbolic link with this target, which stays inside the tree.
    Link(Vec<u8>),
}

/// Every file and link of a tree: the contents of a `.mpclist` file. [`Display`](fmt::Display)
/// writes it and [`FromStr`] reads it. Empty directories, modes, owners and times are no part of it.
///
/// A tree is signed by signing its listing's [digest](Self::digest) under a name that ends in
/// `.mpclist`. **A listing means nothing until that signature has been verified.**
///
/// ```
/// use mpcith::file::{Content, FileDigest, Listing, TreePath};
///
/// let (path, app) = (TreePath::new("linux/app")?, Content::File(FileDigest::of(b"program")));
/// let text = Listing::new([(path.clone(), app)])?.to_string();
///
/// let listing: Listing = text.replace('\n', "\r\n").parse()?;
/// assert_eq!(listing.digest(), FileDigest::of(text.as_bytes()));
/// assert_eq!(listing.file_at(&path), Some(&FileDigest::of(b"program")));
/// # Ok::<(), mpcith::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listing(BTreeMap<TreePath, Content>);

impl Listing {
    /// The most files and links that a listing has.
    pub(super) const ENTRY_LIMIT: usize = 2_000_000;

    /// The most bytes that its text has.
    #[doc(hidden)]
    pub const TEXT_LIMIT: usize = 1 << 30;

    /// Refuses a path that comes twice or lies below another, and a link that leaves the tree.
    pub fn new(entries: impl IntoIterator<Item = (TreePath, Content)>) -> Result<Self, Error> {
        Self::collect(entries.into_iter().map(Ok))
    }

    fn collect(
        entries: impl Iterator<Item = Result<(TreePath, Content), Error>>,
    ) -> Result<Self, Error> {
        let mut listing = Self(BTreeMap::new());
        for entry in entries {
            let (path, content) = entry?;
            if let Content::Link(target) = &content {
                path.check_target(target)?;
            }
            if listing.0.insert(path, content).is_some() {
                return Err(Error::Malformed("the listing has one path twice"));
            }
            if listing.0.len() > Self::ENTRY_LIMIT {
                return Err(TOO_LARGE);
            }
        }
        if listing.0.keys().any(|path| listing.has_entries_below(path.as_bytes())) {
            return Err(Error::Malformed("the listing has a path below a file or a link"));
        }
        Ok(listing)
    }

    fn has_entries_below(&self, path: &[u8]) -> bool {
        let directory = [path, b"/"].concat();
        let mut later = self.0.range::<[u8], _>((Bound::Included(&*directory), Bound::Unbounded));
        later.next().is_some_and(|(next, _)| next.as_bytes().starts_with(&directory))
    }

    /// What is listed at a path.
    #[cfg(feature = "std")]
    pub(super) fn get(&self, path: &TreePath) -> Option<&Content> {
        self.0.get(path)
    }

    /// The digest of the file that `path` leads to, through any of the listing's links. That is what
    /// a download of `path` must have.
    pub fn file_at(&self, path: &TreePath) -> Option<&FileDigest> {
        let mut ahead: Vec<_> = names(path.as_bytes()).rev().collect();
        let (mut folders, mut links) = (Vec::new(), 0..LINK_LIMIT);
        while let Some(name) = ahead.pop() {
            let here = [&folders[..], &[name]].concat().join(&b'/');
            match (name, self.0.get(&here[..])) {
                (b".", _) => {}
                (b"..", _) => _ = folders.pop()?,
                (_, Some(Content::File(digest))) => return ahead.is_empty().then_some(digest),
                (_, Some(Content::Link(target))) => {
                    links.next()?;
                    ahead.extend(names(target).rev());
                }
                (_, None) if self.has_entries_below(&here) => folders.push(name),
                (_, None) => return None,
            }
        }
        None
    }

    /// Every entry, in the order of the bytes of their paths.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&TreePath, &Content)> {
        self.0.iter()
    }

    /// The digest of the text as it is written, however it had been saved when it was read.
    pub fn digest(&self) -> FileDigest {
        struct Sink(FileHasher);
        impl Write for Sink {
            fn write_str(&mut self, text: &str) -> fmt::Result {
                self.0.update(text.as_bytes());
                Ok(())
            }
        }
        let mut sink = Sink(FileHasher::new());
        write!(sink, "{self}").expect("hashing cannot fail");
        sink.0.finish()
    }

    /// Reads a listing in UTF-8, or in UTF-16 with a byte order mark.
    #[cfg(feature = "std")]
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        if bytes.len() > Self::TEXT_LIMIT {
            return Err(TOO_LARGE);
        }
        encoding_rs::UTF_8.decode(bytes).0.parse()
    }
}

impl fmt::Display for Listing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("mpcith-listing 1 KT256\n")?;
        self.iter().try_for_each(|(path, content)| {
            let path = percent_encode(path.as_bytes(), ESCAPED);
            match content {
                Content::File(digest) => {
                    let mut digits = [0; 128];
                    hex::encode_to_slice(digest.0, &mut digits).map_err(|_| fmt::Error)?;
                    writeln!(f, "file {} \"{path}\"", str::from_utf8(&digits).or(Err(fmt::Error))?)
                }
                Content::Link(to) => {
                    writeln!(f, "link \"{path}\" \"{}\"", percent_encode(to, ESCAPED))
                }
            }
        })
    }
}

impl FromStr for Listing {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        if text.len() > Self::TEXT_LIMIT {
            return Err(TOO_LARGE);
        }
        let lines = text.lines().flat_map(|line| line.split('\r')).map(trim);
        let mut lines = lines.filter(|line| !line.is_empty() && !line.starts_with('#'));
        check_heading(lines.next().ok_or(Error::Malformed("it is empty"))?)?;
        Self::collect(lines.map(read_entry))
    }
}

fn check_heading(line: &str) -> Result<(), Error> {
    let mut words = line.split_whitespace();
    if !words.next().is_some_and(|word| word.eq_ignore_ascii_case("mpcith-listing")) {
        return Err(Error::Malformed("it is not a listing, whose first word is mpcith-listing"));
    }
    check_version(words.next().unwrap_or_default())?;
    match (words.next(), words.next()) {
        (Some(hash), None) if hash.eq_ignore_ascii_case(super::HASH_NAME) => Ok(()),
        (Some(_), None) => Err(super::OTHER_HASH),
        _ => Err(BAD_LINE),
    }
}

fn read_entry(line: &str) -> Result<(TreePath, Content), Error> {
    let unescape = |text| percent_decode_str(text).collect::<Vec<u8>>();
    let fields: Vec<_> = line.splitn(5, '"').collect();
    let words: Vec<_> = fields[0].split_ascii_whitespace().take(3).collect();
    let content = match (&words[..], &fields[1..]) {
        ([kind, digest], [_, ""]) if kind.eq_ignore_ascii_case("file") => {
            Content::File(FileDigest(hex::FromHex::from_hex(digest).map_err(|_| BAD_LINE)?))
        }
        ([kind], [_, gap, to, ""]) if kind.eq_ignore_ascii_case("link") && trim(gap).is_empty() => {
            Content::Link(unescape(to))
        }
        _ => return Err(BAD_LINE),
    };
    Ok((TreePath::exactly(unescape(fields[1]))?, content))
}
