//! Hashing a file, with a progress bar.

use std::io::{self, IsTerminal};
use std::path::Path;

use indicatif::{ProgressBar, ProgressStyle};
use mpcith::file::FileDigest;

use crate::error::{Error, Result};
use crate::output::printable;
use crate::{Context, files};

/// A smaller file is hashed before a bar could be read.
pub const WORTH_A_BAR: u64 = 32 << 20;

/// The digest of a file, a pipe or standard input.
pub fn of_file(path: &Path, cx: &Context) -> Result<FileDigest> {
    let state = || {
        let meta = path.metadata().ok().filter(|_| !files::is_stream(path))?;
        Some((meta.len(), meta.modified().ok()))
    };
    let (reader, before) = (files::open(path)?, state());
    let bar = progress_bar(path, before.map(|(len, _)| len), cx);
    let digest = FileDigest::from_reader(bar.wrap_read(reader));
    bar.finish_and_clear();

    let digest = digest.map_err(|error| Error::io("read", path, &error))?;
    if state() != before {
        return Err(
            Error::new("it changed while it was read; try again once it is complete").about(path)
        );
    }
    Ok(digest)
}

fn progress_bar(path: &Path, len: Option<u64>, cx: &Context) -> ProgressBar {
    let typed = files::is_stdio(path) && io::stdin().is_terminal();
    match len {
        _ if cx.out.is_quiet() || typed => ProgressBar::hidden(),
        Some(..WORTH_A_BAR) => ProgressBar::hidden(),
        Some(_) => bar(path, len, "{msg} {wide_bar} {bytes}/{total_bytes} {eta}"),
        None => bar(path, len, "{msg} {bytes} {bytes_per_sec}"),
    }
}

/// A bar for work on `path`. It draws itself only where standard error is a terminal.
pub fn bar(path: &Path, len: Option<u64>, template: &str) -> ProgressBar {
    len.map_or_else(ProgressBar::no_length, ProgressBar::new)
        .with_style(ProgressStyle::with_template(template).expect("the templates are well formed"))
        .with_message(printable(path.display()))
}
