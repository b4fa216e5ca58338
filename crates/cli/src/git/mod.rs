//! `mpcith-sign -Y`: the calls that git makes to its `gpg.ssh.program`, which are ssh-keygen's.
//!
//! git has one program for all SSH signatures, so those of other keys are passed on to ssh-keygen.

mod foreign;
mod sign;
mod verify;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Parser, ValueEnum};
use mpcith::Backend;

use crate::error::{Error, Result};
use crate::output::Output;
use crate::{Context, arguments, files};

#[derive(Parser)]
#[command(disable_help_flag = true, args_override_self = true)]
struct Args {
    #[arg(short = 'Y')]
    operation: Operation,
    #[arg(short = 'n')]
    namespace: Option<String>,
    /// The key, or the allowed signers.
    #[arg(short = 'f')]
    file: Option<PathBuf>,
    #[arg(short = 'I', allow_hyphen_values = true)]
    principal: Option<String>,
    #[arg(short = 's')]
    signature: Option<PathBuf>,
    #[arg(short = 'r')]
    revoked: Option<PathBuf>,
    #[arg(short = 'O')]
    options: Vec<String>,
    /// Asks for the agent, which holds no key of ours.
    #[arg(short = 'U')]
    _agent: bool,
    #[arg(short = 'q')]
    quiet: bool,
    /// What to sign. Where git has no time to give, it passes an empty word.
    messages: Vec<OsString>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Operation {
    Sign,
    FindPrincipals,
    Verify,
    CheckNovalidate,
}

impl Args {
    fn namespace(&self) -> Result<&str> {
        required(self.namespace.as_deref().filter(|name| !name.is_empty()), "-n NAMESPACE")
    }
}

fn required<T>(value: Option<T>, option: &str) -> Result<T> {
    value.ok_or_else(|| Error::new(format_args!("this operation needs {option}")))
}

/// Reads a list of allowed signers or revoked keys.
fn read_list(path: &Path) -> Result<Vec<u8>> {
    files::read_large(path, 16 << 20, Error::new("over 16 MiB, too large to be a list of keys"))
}

/// Whether the tool was called in place of ssh-keygen.
pub fn is_caller() -> bool {
    std::env::args_os().nth(1).is_some_and(|first| first.as_encoded_bytes().starts_with(b"-Y"))
}

pub fn run(words: impl IntoIterator<Item = OsString>) -> Result<ExitCode> {
    arguments::refuse_secret_keys()?;
    // The parser's own message could repeat a secret, and "usage:" makes git blame OpenSSH.
    let args = Args::try_parse_from(words).map_err(|_| {
        Error::new(
            "-Y takes sign, find-principals, verify or check-novalidate, \
             with the options that git gives to ssh-keygen",
        )
    })?;
    let cx = Context { backend: Backend::detect(), out: Output::new(args.quiet) };
    match args.operation {
        Operation::Sign => sign::run(&args, &cx),
        _ => verify::run(&args, &cx),
    }
}
