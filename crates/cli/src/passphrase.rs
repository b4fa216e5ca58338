//! Passphrases, from a file, a pipe or the terminal.

use std::io::{self, BufRead, BufReader, ErrorKind, IsTerminal, Read};
use std::path::Path;

use zeroize::Zeroizing;

use crate::error::{Error, Result};
use crate::output::printable;
use crate::{Context, files};

pub type Passphrase = Zeroizing<Vec<u8>>;

pub const OUTER_BLANK: &str =
    "the passphrase starts or ends with a blank, which counts as part of it";

const LENGTH_LIMIT: usize = 4096;

/// The passphrase that unlocks the key at `key`.
pub fn existing(file: Option<&Path>, key: &Path) -> Result<Passphrase> {
    let question = format!("Passphrase for {}: ", printable(key.display()));
    file.map_or_else(|| prompt(&question, "--passphrase-file"), first_line)
}

/// A passphrase to lock a key with. `option` is the flag that names `file`.
pub fn new(file: Option<&Path>, option: &str, cx: &Context) -> Result<Passphrase> {
    let options = format!("{option} or --no-passphrase");
    let passphrase = file.map_or_else(|| prompt("New passphrase: ", &options), first_line)?;
    if passphrase.is_empty() {
        return Err(Error::new("the passphrase is empty; to do without one, give --no-passphrase"));
    }
    if file.is_none() && prompt("The same again: ", &options)? != passphrase {
        return Err(Error::new("the two passphrases differ, so nothing was written; try again"));
    }
    if has_outer_blank(&passphrase) {
        cx.out.warn(OUTER_BLANK);
    }
    Ok(passphrase)
}

/// Editors and `echo` on Windows add blanks that nobody sees.
pub fn has_outer_blank(passphrase: &[u8]) -> bool {
    passphrase.trim_ascii().len() != passphrase.len()
}

fn prompt(question: &str, options: &str) -> Result<Passphrase> {
    let unable = || Error::new(format_args!("no terminal to ask for a passphrase; give {options}"));
    if !io::stdin().is_terminal() && !io::stderr().is_terminal() {
        return Err(unable());
    }
    let answer = rpassword::prompt_password(question).map_err(|error| match error.kind() {
        ErrorKind::UnexpectedEof | ErrorKind::Interrupted => Error::new("no passphrase was given"),
        _ => unable(),
    })?;
    Ok(Zeroizing::new(answer.into_bytes()))
}

/// The first line of a file, less a byte order mark and the line's end. Blanks count.
fn first_line(path: &Path) -> Result<Passphrase> {
    const MARK: &[u8] = "\u{feff}".as_bytes();
    const ROOM: usize = MARK.len() + LENGTH_LIMIT + 1;
    let mut line = Zeroizing::new(Vec::with_capacity(ROOM));
    // One byte at a time, so that a pipe need not be closed and this reader keeps no copy.
    let source = files::open(path)?.take(ROOM as u64);
    let read = BufReader::with_capacity(1, source).read_until(b'\n', &mut line);
    read.map_err(|error| Error::io("read", path, &error))?;

    let text = line.strip_prefix(MARK).unwrap_or(&line);
    let text = text.split(|byte| b"\r\n".contains(byte)).next().unwrap_or_default();
    let fault = match text {
        [] => "its first line is empty; put the passphrase there",
        _ if text.len() > LENGTH_LIMIT => "its first line is over 4096 bytes; check the path",
        _ if text.contains(&0) => "it is binary or UTF-16; save it as UTF-8 text",
        _ => return Ok(Zeroizing::new(text.to_vec())),
    };
    Err(Error::new(fault).about(path))
}
