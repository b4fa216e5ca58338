//! Parsing the command line, with errors that repeat no secret and no control character.

use std::path::Path;

use clap::Parser;
use clap::error::{ContextKind, ContextValue, ErrorKind};

use crate::error::{Error, Result};
use crate::output::{self, printable};
use crate::{Cli, secrets};

/// How the options start whose value is the file of a secret, and their likely misspellings.
const SECRET_OPTIONS: [&str; 8] =
    ["-k", "--key", "--sk", "--secret", "--token", "--pass", "--new-pass", "--no-passphrase="];

const WITHHELD: &str = "(not shown, in case it is a secret)";

fn words() -> Vec<String> {
    std::env::args_os().skip(1).map(|word| word.to_string_lossy().into()).collect()
}

/// Any argument may end up in a message, a file's name or a signature.
pub fn refuse_secret_keys() -> Result<()> {
    if mpcith::stored::reveals_secret_key(&words().join(" ")) {
        return Err(Error::new(
            "an argument is a secret key itself, which other users can see; \
             give its file, or a variable as -k <(printenv NAME)",
        ));
    }
    Ok(())
}

pub fn parse() -> Result<Cli> {
    refuse_secret_keys()?;
    // Windows' shells leave patterns such as `dist\*` to the program. Elsewhere this changes nothing.
    Cli::try_parse_from(wild::args_os()).map_err(|error| {
        if !error.use_stderr()
            || error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand
        {
            error.exit();
        }
        output::usage_error(&censor(error, &words()).to_string());
        Error::new("bad usage").silent()
    })
}

/// The first option that wants the file of a secret and has something else. Without quotes the rest
/// of the secret follows as more words, and a dash makes any of them look like an option.
fn option_with_secret(words: &[String]) -> Option<&str> {
    words.iter().enumerate().find_map(|(i, word)| {
        SECRET_OPTIONS.iter().find(|start| word.starts_with(*start))?;
        let (option, value) = match word.split_once('=') {
            Some(parts) if word.starts_with("--") => parts,
            _ if word.starts_with("-k") && word.len() > 2 => word.split_at(2),
            _ => (word.as_str(), words.get(i + 1)?.as_str()),
        };
        // `--secret` has the number of an input before its file.
        let numbered = value.split_once('=').filter(|_| option == "--secret");
        let file = numbered.map_or(value, |(_, file)| file);
        (!secrets::names_a_file(Path::new(file))).then_some(option)
    })
}

/// Withholds or escapes whatever the error repeats of the command line.
fn censor(mut error: clap::Error, words: &[String]) -> clap::Error {
    let suspect = option_with_secret(words);
    let wants_passphrase = words.iter().any(|word| word == "keygen" || word.contains("passphrase"));
    let is_unknown = error.kind() == ErrorKind::UnknownArgument;
    let repeated = if is_unknown { ContextKind::InvalidArg } else { ContextKind::InvalidValue };
    for kind in [repeated, ContextKind::InvalidSubcommand] {
        let Some(ContextValue::String(word)) = error.get(kind).cloned() else { continue };
        let may_be_secret = match suspect {
            Some(option) => word != option && !word.is_empty(),
            None => is_unknown && wants_passphrase && !word.starts_with('-'),
        };
        let shown = if may_be_secret { WITHHELD.into() } else { printable(&word) };
        if shown != word {
            error.insert(kind, ContextValue::String(shown));
            // The tips repeat the word.
            error.remove(ContextKind::Suggested);
        }
    }
    error
}
