//! Reading a tree from the disk, on all cores.
//!
//! Only what the walk finds is opened, and it follows no link. So no listing, signed or not, can
//! make a verifier read anything outside the tree.

use alloc::{vec, vec::Vec};
use core::fmt;
use core::sync::atomic::{AtomicU64, Ordering};
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Mutex;
use std::thread;

use super::difference::{self, Difference, Found};
use super::{Content, FileDigest, Listing, TreePath, listing, path};
use crate::Error;

/// Opening a file takes about as long as hashing this many bytes.
const COST_OF_A_FILE: u64 = 16 << 10;

/// Why a tree could not be read or listed.
#[derive(Debug)]
#[non_exhaustive]
pub struct TreeError {
    /// The file or directory at fault.
    pub path: PathBuf,
    /// What is wrong. Its kind is [`ErrorKind::InvalidData`] for what no listing can hold.
    pub cause: io::Error,
}

impl TreeError {
    fn at(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self { path: path.into(), cause }
    }

    fn unlistable(path: &Path, why: Error) -> Self {
        Self::at(path)(io::Error::new(ErrorKind::InvalidData, why))
    }
}

impl fmt::Display for TreeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.path.display(), self.cause)
    }
}

impl core::error::Error for TreeError {}

impl Listing {
    /// Lists the tree at `root`, hashing its files on all cores. It refuses a pipe, a socket or a
    /// device, a link that leaves the tree, and two names that differ only in how their accents are
    /// composed.
    ///
    /// `progress` is called often, from several threads, with the work that is done and all the work
    /// that has been found so far. The unit is about that of hashing a byte.
    pub fn of_directory(
        root: impl AsRef<Path>,
        progress: impl Fn(u64, u64) + Sync,
    ) -> Result<Self, TreeError> {
        let root = root.as_ref();
        let mut tree = Tree::walk(root, &progress)?;
        tree.check_listable()?;
        tree.hash(&progress)?;
        let entries = tree.found.into_iter().filter_map(|(path, content)| Some((path, content?)));
        Self::new(entries).map_err(|why| TreeError::unlistable(root, why))
    }

    /// Every way in which the tree at `root` differs from this listing. **It is the listed tree
    /// only if there is none.** `progress` is as for [`Self::of_directory`].
    ///
    /// ```
    /// use mpcith::file::{Change, Listing};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let dist = folder.path();
    /// std::fs::write(dist.join("app"), "program")?;
    /// let listing = Listing::of_directory(dist, |_, _| ())?;
    /// assert_eq!(listing.differences(dist, |_, _| ())?, []);
    ///
    /// std::fs::remove_file(dist.join("app"))?;
    /// assert_eq!(listing.differences(dist, |_, _| ())?[0].change, Change::Missing);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use = "the tree differs unless the list is empty"]
    pub fn differences(
        &self,
        root: impl AsRef<Path>,
        progress: impl Fn(u64, u64) + Sync,
    ) -> Result<Vec<Difference>, TreeError> {
        let mut tree = Tree::walk(root.as_ref(), &progress)?;
        tree.hash(&progress)?;
        Ok(difference::between(self, &tree.found))
    }
}

impl Content {
    /// The symbolic link at `path`, as a listing has it: with `/` between the names of its target,
    /// and without a `.` or `/` that changes nothing.
    fn of_link(path: &Path) -> io::Result<Self> {
        let target = path.read_link()?;
        let names = target.components().filter_map(|part| match part {
            Component::CurDir => None,
            Component::RootDir => Some(&b""[..]),
            _ => Some(part.as_os_str().as_encoded_bytes()),
        });
        Ok(Self::Link(match &names.collect::<Vec<_>>()[..] {
            [] => b".".into(),
            names => path::composed(&names.join(&b'/')),
        }))
    }
}

/// All that a walk has found but directories.
struct Tree {
    found: Vec<Found>,
    /// For each of those, where it is on the disk and its state if it is a file to hash.
    places: Vec<(PathBuf, Option<State>)>,
    work: u64,
}

impl Tree {
    fn walk(root: &Path, progress: &impl Fn(u64, u64)) -> Result<Self, TreeError> {
        let mut tree = Self { found: Vec::new(), places: Vec::new(), work: 0 };
        let mut directories = vec![(root.to_path_buf(), Vec::<u8>::new())];
        while let Some((directory, prefix)) = directories.pop() {
            for entry in fs::read_dir(&directory).map_err(TreeError::at(&directory))? {
                let entry = entry.map_err(TreeError::at(&directory))?;
                let place = entry.path();
                let path =
                    TreePath::new([&prefix[..], entry.file_name().as_encoded_bytes()].concat())
                        .map_err(|why| TreeError::unlistable(&place, why))?;
                let meta = entry.metadata().map_err(TreeError::at(&place))?;
                if meta.is_dir() {
                    directories.push((place, [path.as_bytes(), b"/"].concat()));
                    continue;
                }
                if tree.found.len() == Listing::ENTRY_LIMIT {
                    return Err(TreeError::unlistable(root, listing::TOO_LARGE));
                }
                let link = meta.is_symlink().then(|| Content::of_link(&place));
                tree.found.push((path, link.transpose().map_err(TreeError::at(&place))?));
                tree.places.push((place, State::of(&meta)));
                if meta.is_file() {
                    tree.work = tree.work.saturating_add(COST_OF_A_FILE + meta.len());
                }
                progress(0, tree.work);
            }
        }
        Ok(tree)
    }

    /// Finds what [`Listing::new`] would refuse, before any hashing and with the name at fault.
    fn check_listable(&self) -> Result<(), TreeError> {
        let mut seen = std::collections::HashSet::new();
        self.found.iter().zip(&self.places).try_for_each(|((path, content), (place, state))| {
            let verdict = match content {
                _ if !seen.insert(path) => {
                    Err(Error::Unsupported("two names that differ only in Unicode normalisation"))
                }
                Some(Content::Link(target)) => path.check_target(target),
                _ if state.is_some() => Ok(()),
                _ => Err(Error::Unsupported("a pipe, a socket or a device")),
            };
            verdict.map_err(|why| TreeError::unlistable(place, why))
        })
    }

    /// Gives each file its content. The first failure empties the queue.
    fn hash(&mut self, progress: &(impl Fn(u64, u64) + Sync)) -> Result<(), TreeError> {
        let (done, total) = (AtomicU64::new(0), self.work);
        let advance = |work| progress(done.fetch_add(work, Ordering::Relaxed) + work, total);
        let files = self.found.iter_mut().zip(core::mem::take(&mut self.places));
        let queue = Mutex::new(
            files.filter_map(|((_, content), (place, state))| Some((content, place, state?))),
        );
        let next = || queue.lock().expect("no holder panics").next();
        let work = || {
            while let Some((content, place, state)) = next() {
                let digest =
                    hash_file(&place, state, &advance).inspect_err(|_| while next().is_some() {});
                *content = Some(Content::File(digest.map_err(TreeError::at(&place))?));
                advance(COST_OF_A_FILE);
            }
            Ok(())
        };
        thread::scope(|scope| {
            let cores = thread::available_parallelism().map_or(1, usize::from);
            // Where the system gives no more threads, this one does all the work.
            let spawn = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
            let helpers: Vec<_> = (1..cores).filter_map(spawn).collect();
            work()?;
            helpers.into_iter().try_for_each(|helper| helper.join().expect("`progress` panicked"))
        })
    }
}

/// The length of a file, and when it was last written.
#[derive(Clone, Copy, PartialEq, Eq)]
struct State(u64, Option<std::time::SystemTime>);

impl State {
    fn of(meta: &Metadata) -> Option<Self> {
        meta.is_file().then(|| Self(meta.len(), meta.modified().ok()))
    }
}

fn hash_file(place: &Path, as_walked: State, advance: &impl Fn(u64)) -> io::Result<FileDigest> {
    let file = &File::open(place)?;
    let digest = FileDigest::from_reader(Counted { file, advance })?;
    // This also notices a link that has taken the file's place since the walk.
    if State::of(&file.metadata()?) != Some(as_walked) {
        return Err(io::Error::other(
            "it changed while it was read; try again once it is complete",
        ));
    }
    Ok(digest)
}

/// A file that tells how much of it is read.
struct Counted<'a, F> {
    file: &'a File,
    advance: F,
}

impl<F: Fn(u64)> Read for Counted<'_, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file.read(buffer).inspect(|&len| (self.advance)(len as u64))
    }
}
