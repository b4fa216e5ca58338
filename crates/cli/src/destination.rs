//! Every file that a command writes: whether it may be written, and then writing it.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use mpcith_files::{Access, Existing, Target};

use crate::error::{Error, Result};
use crate::files;
use crate::secrets::Secret;

/// What is written, which decides what it may replace.
#[derive(Clone, Copy)]
pub enum Content {
    /// It alone may replace another secret key, and only by force.
    SecretKey,
    /// Its predecessor cannot be told from a bare secret key, so force replaces either.
    BarePublicKey,
    /// Force replaces anything but a secret.
    Public,
    /// The same, and with no force it replaces an empty file or one that this function knows, by
    /// its name and first bytes, for an earlier output.
    Renewable(fn(&Path, &[u8]) -> bool),
}

impl Content {
    fn may_replace(self, secret: Secret) -> bool {
        matches!(
            (self, secret),
            (Self::SecretKey, Secret::Key | Secret::BareKey)
                | (Self::BarePublicKey, Secret::BareKey)
        )
    }
}

/// What a command says about one of its outputs.
#[derive(Clone, Copy)]
pub struct Rules<'a> {
    pub content: Content,
    /// Whether `--force` was given.
    pub force: bool,
    /// The command's other files, which not even force replaces.
    pub others: &'a [&'a Path],
}

/// A place that may be written. Get one for each output before any slow work, prompt or write, so
/// that a command that is refused has done nothing.
pub struct Destination {
    path: PathBuf,
    /// `None` for `-`, a pipe or a device.
    target: Option<Target>,
    content: Content,
    force: bool,
}

impl Destination {
    /// A name that the user gave. It may be a stream, or a link to the file.
    pub fn named(path: &Path, rules: Rules<'_>) -> Result<Self> {
        let target = (!files::is_stream(path)).then(|| Target::named(path)).transpose();
        Self::new(path, target.map_err(|error| Error::io("write", path, &error))?, rules)
    }

    /// A name that the tool made up, such as `FILE.mpcsig`. Nothing is written through a link or
    /// into a pipe that has this name.
    pub fn derived(path: &Path, rules: Rules<'_>) -> Result<Self> {
        Self::new(path, Some(Target::derived(path)), rules)
    }

    fn new(path: &Path, target: Option<Target>, rules: Rules<'_>) -> Result<Self> {
        let Rules { content, force, others } = rules;
        if let Some(target) = &target {
            target.directory().metadata().map_err(|error| Error::io("write", path, &error))?;
            mpcith_files::sweep(target.directory());
            if others.iter().any(|other| files::is_same(path, other)) {
                let cause = "writing there would destroy another file of this command";
                return Err(Error::new(format_args!("{cause}; choose another name")).about(path));
            }
        }
        let destination = Self { path: path.into(), target, content, force };
        destination.examine().map(|_| destination)
    }

    /// Decides about whatever is there now.
    fn examine(&self) -> Result<Existing> {
        let path = &*self.path;
        let old = files::peek(path).filter(|_| !files::is_stdio(path));
        let secret = old.as_ref().and_then(|bytes| Secret::in_file(bytes));
        if let Some(secret) = secret.filter(|&secret| !self.content.may_replace(secret)) {
            let advice = "choose another name, or remove it first";
            return Err(Error::new(format_args!("it looks like {secret}; {advice}")).about(path));
        }
        let there = self.target.as_ref().and_then(|target| target.path().symlink_metadata().ok());
        match (there, self.content) {
            (Some(meta), _) if meta.is_dir() => Err(self.failure(&ErrorKind::IsADirectory.into())),
            _ if self.force => Ok(Existing::Replace),
            (None, Content::Renewable(_)) => Ok(Existing::Replace),
            (None, _) => Ok(Existing::Keep),
            (Some(_), Content::Renewable(is_earlier))
                if old.is_some_and(|old| old.is_empty() || is_earlier(path, &old)) =>
            {
                Ok(Existing::Replace)
            }
            (Some(_), _) => Err(self.failure(&ErrorKind::AlreadyExists.into())),
        }
    }

    fn failure(&self, error: &io::Error) -> Error {
        match error.kind() {
            ErrorKind::AlreadyExists => Error::new(format_args!(
                "{} already exists; give --force to replace it",
                self.path.display()
            )),
            _ => Error::io("write", &self.path, error),
        }
    }

    /// Writes the file so that it appears whole or not at all.
    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        write_all(&[(self, bytes)])
    }

    fn stream(&self, bytes: &[u8]) -> io::Result<()> {
        if files::is_stdio(&self.path) {
            return io::stdout().write_all(bytes).and_then(|()| io::stdout().flush());
        }
        File::options().append(true).open(&self.path)?.write_all(bytes)
    }
}

/// Writes files that belong together, in order. None appears until all are on the disk.
pub fn write_all(outputs: &[(&Destination, &[u8])]) -> Result<()> {
    let stage = |&(to, bytes): &(&Destination, &[u8])| {
        let is_secret = matches!(to.content, Content::SecretKey);
        let access = if is_secret { Access::Secret } else { Access::Public };
        let staged = to.target.as_ref().map(|target| target.stage(bytes, access)).transpose();
        // A prompt or a slow signer leaves time for another file to take the name.
        Ok((staged.map_err(|error| to.failure(&error))?, to.examine()?))
    };
    let staged = outputs.iter().map(stage).collect::<Result<Vec<_>>>()?;
    outputs.iter().zip(staged).try_for_each(|(&(to, bytes), (staged, existing))| {
        let written = staged.map_or_else(|| to.stream(bytes), |staged| staged.commit(existing));
        written.map_err(|error| to.failure(&error))
    })
}
