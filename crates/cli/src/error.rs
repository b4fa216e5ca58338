//! Failures, and the exit status that each one gives.

use std::fmt::{self, Display};
use std::io::{self, ErrorKind};
use std::path::Path;

use mpcith::Kind;
use serde_json::{Value, json};

pub type Result<T> = std::result::Result<T, Error>;

/// Why a command failed. The message names the cause and, after a semicolon, the next step.
#[derive(Clone, Debug)]
pub struct Error {
    status: u8,
    message: String,
    /// What a JSON record says of it besides the message.
    field: Option<(&'static str, Value)>,
}

impl Error {
    /// Bad usage, an I/O error or an unreadable key: exit status 2.
    pub fn new(message: impl Display) -> Self {
        Self { status: 2, message: message.to_string(), field: None }
    }

    /// A signature that is not valid, whatever is wrong with its bytes: exit status 1.
    pub fn invalid(message: impl Display) -> Self {
        Self { status: 1, ..Self::new(message) }
    }

    /// A failure to `verb` ("read", "write") the file at `path`.
    pub fn io(verb: &str, path: &Path, error: &io::Error) -> Self {
        let cause = match error.kind() {
            ErrorKind::NotFound => "no such file or directory; check the path",
            // There, a pattern that matches nothing is not even a name.
            ErrorKind::InvalidFilename if cfg!(windows) => {
                "no such file; check the path or pattern"
            }
            ErrorKind::IsADirectory => "it is a directory; name a file",
            ErrorKind::PermissionDenied => "permission denied; check its owner and mode",
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded => {
                "the disk is full; free some space or write elsewhere"
            }
            _ => &error.to_string(),
        };
        Self::new(format_args!("cannot {verb} {}: {cause}", path.display()))
    }

    /// The same message with exit status 1.
    pub fn into_invalid(self) -> Self {
        Self::invalid(self)
    }

    /// The same failure with nothing more to say, because it was reported or nobody is listening.
    pub fn silent(self) -> Self {
        Self { message: String::new(), ..self }
    }

    /// Puts the name of the file at fault before the message.
    pub fn about(self, path: &Path) -> Self {
        Self { message: format!("{}: {}", path.display(), self.message), ..self }
    }

    pub fn with_field(self, name: &'static str, value: Value) -> Self {
        Self { field: Some((name, value)), ..self }
    }

    /// The fields of its JSON record.
    pub fn record(&self) -> Value {
        let mut record = json!({ "error": self.message });
        if let Some((name, value)) = &self.field {
            record[name] = value.clone();
        }
        record
    }

    pub fn status(&self) -> u8 {
        self.status
    }

    pub fn is_silent(&self) -> bool {
        self.message.is_empty()
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl From<mpcith::Error> for Error {
    fn from(error: mpcith::Error) -> Self {
        use mpcith::Error::*;

        let next_step = match &error {
            WrongKind { found: Kind::PublicKey, expected: Kind::SecretKey, .. } => {
                "give the secret key, which is usually the same name without .pub"
            }
            WrongKind {
                expected: Kind::PublicKey,
                found: Kind::SecretKey | Kind::EncryptedSecretKey,
                ..
            } => "give its .pub file, which `mpcith-sign pubkey` can recover",
            WrongKind { .. } | TooLarge | NotFound(_) => "check the path",
            Malformed(how) if how.contains("UTF-16") => "save all of it as UTF-8",
            Malformed(how) if how.contains("one key") => "give each a file of its own",
            Truncated | Malformed(_) | Length { .. } => "get a complete, unchanged copy",
            Unsupported(what) if what.contains("encryption") => {
                "lock it again, in one of those ways, with the program that made it"
            }
            Unsupported(what) if what.contains('@') => "correct the line",
            OutOfMemory => "our keys take 128 MiB, so free some or raise the limit",
            Fault => "this machine computes wrongly, so check its memory or sign on another",
            NewerVersion => "upgrade mpcith-sign",
            UnknownScheme(_) => "if a newer version of mpcith made it, upgrade mpcith-sign",
            WrongPassphrase => "try again, or restore the key from a backup",
            TooCostly => "the limit is 256 MiB, so encrypt it again with lower settings",
            _ => return Self::new(error),
        };
        Self::new(format_args!("{error}; {next_step}"))
    }
}
