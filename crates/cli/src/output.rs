//! Everything that the tool prints. `println!` panics on a closed pipe, so nothing uses it.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use serde::Serialize;

use crate::error::{Error, Result};

/// The standard streams, and whether `--quiet` was given.
#[derive(Clone, Copy)]
pub struct Output {
    quiet: bool,
}

impl Output {
    pub fn new(quiet: bool) -> Self {
        Self { quiet }
    }

    pub fn is_quiet(self) -> bool {
        self.quiet
    }

    /// Writes the result of a command to standard output as it is. A closed pipe ends the command
    /// without a message.
    pub fn data(self, bytes: impl AsRef<[u8]>) -> Result<()> {
        let mut stdout = io::stdout().lock();
        stdout.write_all(bytes.as_ref()).and_then(|()| stdout.flush()).map_err(|cause| {
            let error = Error::io("write", Path::new("standard output"), &cause);
            if cause.kind() == ErrorKind::BrokenPipe { error.silent() } else { error }
        })
    }

    /// [`Self::data`] for one line, which may hold users' text.
    pub fn line(self, line: impl Display) -> Result<()> {
        self.data(printable(line) + "\n")
    }

    /// [`Self::data`] for one JSON document.
    pub fn json(self, value: &impl Serialize) -> Result<()> {
        self.data(printable_json(&serde_json::to_string_pretty(value).map_err(Error::new)?) + "\n")
    }

    /// [`Self::data`] for aligned columns. Those that hold only numbers are set to the right.
    pub fn table<const N: usize>(self, heading: [&str; N], rows: &[[String; N]]) -> Result<()> {
        let column = |i: usize| rows.iter().map(move |row| row[i].as_str());
        let layout: [_; N] = std::array::from_fn(|i| {
            let width = column(i).chain([heading[i]]).map(|cell| cell.chars().count()).max();
            (width.unwrap_or(0), column(i).all(|cell| cell == "-" || cell.parse::<f64>().is_ok()))
        });
        [heading.map(String::from)].iter().chain(rows).try_for_each(|row| {
            let cells = row.iter().zip(layout).map(|(cell, (width, numeric))| {
                if numeric { format!("{cell:>width$}") } else { format!("{cell:<width$}") }
            });
            self.line(cells.collect::<Vec<_>>().join("  ").trim_end())
        })
    }

    /// Says on standard output what was done, unless quiet. The work and its exit status do not
    /// depend on anyone reading this.
    pub fn status(self, line: impl Display) {
        if !self.quiet {
            let _ = self.line(line);
        }
    }

    /// A remark on standard error, unless quiet.
    pub fn note(self, line: impl Display) {
        if !self.quiet {
            to_stderr("note", line);
        }
    }

    pub fn warn(self, line: impl Display) {
        to_stderr("warning", line);
    }

    pub fn error(self, error: &Error) {
        if !error.is_silent() {
            to_stderr("error", error);
        }
    }
}

/// Prints the argument parser's message, which has its own label and several lines.
pub fn usage_error(message: &str) {
    for line in message.lines() {
        let _ = writeln!(io::stderr(), "{}", printable(line));
    }
}

fn to_stderr(label: &str, line: impl Display) {
    let _ = writeln!(io::stderr(), "{label}: {}", printable(line));
}

/// Whether `c` could move a terminal's cursor or reorder its text, or has no shape of its own.
fn is_unprintable(c: char) -> bool {
    // After a letter, `escape_debug` leaves combining accents alone.
    !matches!(c, ' '..='~') && format!("a{c}").escape_debug().count() > 2
}

/// Escapes what is unprintable in users' text, such as a file's name.
pub fn printable(text: impl Display) -> String {
    let mut shown = String::new();
    for c in text.to_string().chars() {
        if is_unprintable(c) { shown.extend(c.escape_debug()) } else { shown.push(c) }
    }
    shown
}

/// The same for JSON, whose meaning does not change. Its writer escapes only what is below U+0020.
pub fn printable_json(json: &str) -> String {
    let mut shown = String::new();
    for c in json.chars() {
        if c > ' ' && is_unprintable(c) {
            shown.extend(c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")));
        } else {
            shown.push(c);
        }
    }
    shown
}
