//! Passing a call on to ssh-keygen, with its input, output and exit status.

use std::ffi::OsString;
use std::io::Write;
use std::path::Path;
use std::process::{Command, ExitCode};

use tempfile::NamedTempFile;

use crate::error::{Error, Result};

/// Runs ssh-keygen on our own arguments, but for `stand_ins`: options such as `-r`, each with what
/// its file is to hold instead.
pub fn run(stand_ins: &[(&str, Vec<u8>)]) -> Result<ExitCode> {
    let mut words: Vec<OsString> = std::env::args_os().skip(1).collect();
    let mut copies = Vec::new();
    for (option, bytes) in stand_ins {
        let copy = NamedTempFile::new().and_then(|mut file| file.write_all(bytes).map(|()| file));
        let copy =
            copy.map_err(|error| Error::io("write", Path::new("a temporary file"), &error))?;
        for at in 0..words.len() {
            if words[at] == *option && at + 1 < words.len() {
                words[at + 1] = copy.path().into();
            }
        }
        copies.push(copy);
    }
    let status = Command::new("ssh-keygen").args(words).status().map_err(|error| {
        Error::new(format_args!(
            "the key or signature is not mpcith's, and ssh-keygen does not run ({error}); \
             install OpenSSH's client"
        ))
    })?;
    Ok(status.code().and_then(|code| u8::try_from(code).ok()).unwrap_or(u8::MAX).into())
}
