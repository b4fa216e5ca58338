//! Durable files: small ones that appear whole, and the table.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use mpcith_files::{Access, Existing, Target};
use mpcith_xmss::field::{self, Fp};
use mpcith_xmss::tree::Storage;
use zeroize::Zeroizing;

use crate::{Error, Result};

const SMALL_FILE_LIMIT: usize = 1 << 20;
/// The last byte is the format's version.
const TABLE_HEADER: &[u8; 16] = b"mpcith-table\0\0\0\x01";

/// Describes a failure to `verb` the file.
pub(crate) fn failure<E: Display>(verb: &'static str, path: &Path) -> impl Fn(E) -> Error {
    move |cause| Error::Io(format!("cannot {verb} {}: {cause}", path.display()))
}

/// Reads at most 1 MiB and hands it to `parse`, whose errors then name the file. `-` is standard
/// input.
pub(crate) fn load<T>(path: &Path, parse: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
    let mut bytes = Zeroizing::new(Vec::with_capacity(1 << 14));
    let mut read =
        |from: &mut dyn Read| from.take(SMALL_FILE_LIMIT as u64 + 1).read_to_end(&mut bytes);
    let len = if path == Path::new("-") {
        read(&mut io::stdin())
    } else {
        File::open(path).and_then(|mut file| read(&mut file))
    };
    if len.map_err(failure("read", path))? > SMALL_FILE_LIMIT {
        return Err(failure("read", path)("it is over 1 MiB"));
    }
    parse(&bytes).map_err(|error| Error::Io(format!("{}: {error}", path.display())))
}

/// Replaces a file whose name is ours, and never one behind a link. Only its owner may read it.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    put(Target::derived(path), bytes, Access::Secret, Existing::Replace)
}

/// Writes a file that an operator may keep elsewhere, behind a link.
pub(crate) fn write_linked(
    path: &Path,
    bytes: &[u8],
    access: Access,
    existing: Existing,
) -> Result<()> {
    put(Target::named(path).map_err(failure("write", path))?, bytes, access, existing)
}

/// Writes a file, atomically and durably, for whoever owns the directory.
pub(crate) fn put(target: Target, bytes: &[u8], access: Access, existing: Existing) -> Result<()> {
    let target = target.owned_like_its_directory();
    let staged = target.stage(bytes, access);
    staged.and_then(|staged| staged.commit(existing)).map_err(failure("write", target.path()))
}

/// Overwrites a secret and removes its file, if there is one. Behind a link, only a secret of ours
/// is overwritten.
pub(crate) fn erase(path: &Path) -> Result<()> {
    let is_ours = || path.is_file() && load(path, |bytes| Ok(crate::is_secret(bytes))) == Ok(true);
    if path.is_symlink() && !is_ours() {
        return fs::remove_file(path).map_err(failure("erase", path));
    }
    let attempt = || {
        // Its owner may overwrite a file that was made read-only. Anybody else fails below.
        #[cfg(unix)]
        let _ = fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o600));
        let mut file = File::options().write(true).open(path)?;
        io::copy(&mut io::repeat(0).take(file.metadata()?.len()), &mut file)?;
        file.sync_all()?;
        fs::remove_file(path)
    };
    let explain = |cause| failure("erase", path)(format!("{cause}; it is a share, so destroy it"));
    if path.exists() { attempt().map_err(explain) } else { Ok(()) }
}

/// Makes a directory that only its owner may enter.
pub(crate) fn create_directory(path: &Path) -> Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path).map_err(failure("create", path))
}

/// Fails now if the directory, which need not exist yet, has no room for that many more bytes.
pub(crate) fn reserve(directory: &Path, bytes: u64) -> Result<()> {
    let nearest = directory.ancestors().find(|path| path.exists()).unwrap_or(Path::new("."));
    match fs4::available_space(nearest).map_err(failure("examine", directory))? {
        free if free >= bytes => Ok(()),
        free => Err(Error::Io(format!(
            "the table needs {} MB more in {}, which has {} MB free",
            bytes.div_ceil(1_000_000),
            directory.display(),
            free / 1_000_000
        ))),
    }
}

/// Makes everything that has been written to a file durable.
pub(crate) fn sync(path: &Path) -> Result<()> {
    let file = File::options().write(true).open(path);
    file.and_then(|file| file.sync_all()).map_err(failure("write", path))
}

/// A header, then each element as four little-endian bytes.
pub(crate) struct TableFile {
    path: PathBuf,
    file: Mutex<File>,
}

impl TableFile {
    pub(crate) fn create(path: &Path) -> Result<Self> {
        write(path, TABLE_HEADER)?;
        Self::open(path, true)
    }

    pub(crate) fn open(path: &Path, writable: bool) -> Result<Self> {
        let (file, mut header) = (File::options().read(true).write(writable).open(path), [0; 16]);
        let mut file = file.map_err(failure("read", path))?;
        if file.read_exact(&mut header).is_err() || header != *TABLE_HEADER {
            return Err(failure("read", path)("it is damaged, or not a table of version 1"));
        }
        Ok(Self { path: path.into(), file: Mutex::new(file) })
    }

    fn at<T>(
        &self,
        element: u64,
        access: impl FnOnce(&mut File) -> io::Result<T>,
    ) -> io::Result<T> {
        let mut file = self.file.lock().expect("no holder panics");
        file.seek(SeekFrom::Start(TABLE_HEADER.len() as u64 + 4 * element))?;
        access(&mut file)
    }
}

impl Storage for TableFile {
    type Error = Error;

    fn read(&self, at: u64, out: &mut [Fp]) -> Result<()> {
        let (mut bytes, damaged) = (vec![0; 4 * out.len()], Error::Damaged("the table"));
        self.at(at, |file| file.read_exact(&mut bytes)).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => damaged.clone(),
            _ => failure("read", &self.path)(error),
        })?;
        out.copy_from_slice(&field::decode(&bytes).ok_or(damaged)?);
        Ok(())
    }

    fn write(&mut self, at: u64, elements: &[Fp]) -> Result<()> {
        let mut bytes = vec![];
        field::encode(elements, &mut bytes);
        self.at(at, |file| file.write_all(&bytes)).map_err(failure("write", &self.path))
    }
}
