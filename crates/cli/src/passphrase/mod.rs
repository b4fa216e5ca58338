//! Passphrases, from a file, a pipe or the terminal.
//!
//! A passphrase is a line of text. A key is locked with its UTF-8 in Unicode's composed form, NFC.

mod terminal;

use std::io::{self, ErrorKind, IsTerminal, Read};
use std::path::Path;
use std::process::{Command, Stdio};

use mpcith::AnySigningKey;
use unicode_normalization::UnicodeNormalization;
use zeroize::Zeroizing;

use crate::error::{Error, Result};
use crate::output::printable;
use crate::{Context, files, secrets};

pub type Passphrase = Zeroizing<Vec<u8>>;

const OUTER_BLANK: &str = "the passphrase starts or ends with a blank, which counts as part of it";

const LENGTH_LIMIT: usize = 4096;

/// Where the passphrase of a key comes from.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    File(&'a Path),
    Terminal,
    /// Where ssh-keygen would get it: git holds the standard streams, and passes no options.
    AsSsh,
}

/// A line as it was given.
struct Line {
    /// Its text, or why it has none.
    text: std::result::Result<Zeroizing<String>, &'static str>,
    /// What release 0.1.0 made of the same input, and so may have locked a key with.
    as_first_released: Option<Passphrase>,
}

impl Line {
    /// The first line of a file, less a byte order mark and the line's end. Blanks count.
    fn read(mut source: impl Read) -> io::Result<Self> {
        // The longest line, with its mark and its end, in UTF-16.
        const ROOM: usize = 2 * (LENGTH_LIMIT + 3);
        let mut decoder = encoding_rs::UTF_8.new_decoder();
        let mut bytes = Zeroizing::new(Vec::with_capacity(ROOM));
        let mut text = Zeroizing::new(String::with_capacity(4 * ROOM));
        // One byte at a time, so that a pipe need not be closed and this reader keeps no copy.
        let mut is_over = false;
        while !is_over && !text.ends_with('\n') && bytes.len() < ROOM {
            let start = bytes.len();
            is_over = source.by_ref().take(1).read_to_end(&mut bytes)? == 0;
            let _ = decoder.decode_to_string(&bytes[start..], &mut text, is_over);
        }

        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        let bytes = bytes.split(|byte| b"\r\n".contains(byte)).next().unwrap_or_default();
        let was_taken = (1..=LENGTH_LIMIT).contains(&bytes.len()) && !bytes.contains(&0);
        let text = match text.trim_start_matches('\u{feff}').split(['\r', '\n']).next() {
            None | Some("") => Err("its first line is empty; put the passphrase there"),
            Some(text) if text.chars().count() > LENGTH_LIMIT => {
                Err("its first line is over 4096 characters; check the path")
            }
            Some(text) if !files::is_text(text) => {
                Err("its first line is not text in UTF-8, nor in UTF-16 with a byte order mark; \
                 save it as UTF-8")
            }
            Some(text) => Ok(Zeroizing::new(text.into())),
        };
        Ok(Self { text, as_first_released: was_taken.then(|| Zeroizing::new(bytes.into())) })
    }

    fn from_file(path: &Path, option: &str) -> Result<Self> {
        secrets::require_file(option, path)?;
        Self::read(files::open(path)?).map_err(|error| Error::io("read", path, &error))
    }

    /// `options` are the flags that would do instead.
    fn from_terminal(question: &str, options: &str) -> Result<Self> {
        if !io::stdin().is_terminal() && !io::stderr().is_terminal() {
            return Err(no_terminal(options));
        }
        Self::typed(question, options)
    }

    /// From the program that `SSH_ASKPASS` names, if there is no terminal or `SSH_ASKPASS_REQUIRE`
    /// asks for it, and otherwise from the terminal.
    fn as_ssh(question: &str) -> Result<Self> {
        let is_wanted = match std::env::var("SSH_ASKPASS_REQUIRE").as_deref() {
            Ok("force" | "prefer") => true,
            Ok("never") => false,
            _ => !terminal::exists(),
        };
        let Some(program) = std::env::var_os("SSH_ASKPASS").filter(|x| is_wanted && !x.is_empty())
        else {
            return Self::typed(question, "a program in SSH_ASKPASS");
        };
        let ask = || {
            let mut command = Command::new(&program);
            let mut child =
                command.arg(question).stdin(Stdio::null()).stdout(Stdio::piped()).spawn()?;
            let line = Self::read(child.stdout.as_mut().expect("it is piped"));
            io::copy(child.stdout.as_mut().expect("it is piped"), &mut io::sink())?;
            child.wait()?.success().then_some(line).transpose()
        };
        let line = ask().map_err(|error| Error::io("run", Path::new("SSH_ASKPASS"), &error))?;
        line.ok_or_else(|| Error::new("no passphrase was given"))
    }

    fn typed(question: &str, options: &str) -> Result<Self> {
        let typed = terminal::ask(question).map_err(|error| match error.kind() {
            ErrorKind::UnexpectedEof | ErrorKind::Interrupted => {
                Error::new("no passphrase was given")
            }
            _ => no_terminal(options),
        })?;
        let text = str::from_utf8(&typed).map_err(|_| {
            Error::new(format_args!("the terminal does not send UTF-8; give {options}"))
        })?;
        let without_controls = encode(text.chars().filter(|c| !c.is_control()), text);
        let text = Some(Zeroizing::new(text.to_owned())).filter(|text| files::is_text(text));
        let text =
            text.ok_or("a key that is no character was pressed, such as an arrow; try again");
        Ok(Self { text, as_first_released: Some(without_controls) })
    }

    /// What a key is locked with.
    fn composed(&self) -> Result<Passphrase> {
        let text = self.text.as_ref().map_err(Error::new)?;
        Ok(encode(text.nfc(), text))
    }

    /// The text in each form that a key may have been locked with, by us or by another program.
    fn forms(&self) -> Vec<Passphrase> {
        let forms = |text: &Zeroizing<String>| {
            [encode(text.nfc(), text), encode(text.chars(), text), encode(text.nfd(), text)]
        };
        self.text.iter().flat_map(forms).collect()
    }
}

fn no_terminal(options: &str) -> Error {
    Error::new(format_args!("no terminal to ask for a passphrase; give {options}"))
}

/// The UTF-8 of a form of `text`, in a buffer that never moves: no form is over three times as long.
fn encode(form: impl Iterator<Item = char>, text: &str) -> Passphrase {
    let mut encoded = String::with_capacity(3 * text.len());
    form.for_each(|c| encoded.push(c));
    Zeroizing::new(encoded.into_bytes())
}

/// Gets a passphrase, and unlocks the `text` of the key at `path` with it. The inner error is the
/// key's own.
pub fn unlock(
    text: &str,
    path: &Path,
    source: Source<'_>,
    cx: &Context,
) -> Result<std::result::Result<AnySigningKey, mpcith::Error>> {
    const OPTION: &str = "--passphrase-file";
    let question = format!("Passphrase for {}: ", printable(path.display()));
    let (line, file) = match source {
        Source::File(file) => (Line::from_file(file, OPTION)?, Some(file)),
        Source::Terminal => (Line::from_terminal(&question, OPTION)?, None),
        Source::AsSsh => (Line::as_ssh(&question)?, None),
    };
    let forms = line.forms();
    let attempts: Vec<_> = forms.iter().chain(&line.as_first_released).collect();
    for (i, attempt) in attempts.iter().enumerate().filter(|(i, x)| !attempts[..*i].contains(x)) {
        match AnySigningKey::from_encrypted_pem(text, attempt) {
            Err(mpcith::Error::WrongPassphrase) => continue,
            Ok(key) if i >= forms.len() => {
                cx.out.warn(format_args!(
                    "{}: it is locked with only part of this passphrase, or with bytes that are \
                     not text; lock it again with `mpcith-sign passphrase`",
                    path.display()
                ));
                return Ok(Ok(key));
            }
            outcome => return Ok(outcome),
        }
    }
    match line.composed() {
        // The passphrase may be the right one, in an encoding that nothing names.
        Err(error) if attempts.is_empty() => return Err(about(error, file)),
        Err(error) => cx.out.warn(about(error, file)),
        Ok(passphrase) => warn_of_outer_blank(&passphrase, cx),
    }
    Ok(Err(mpcith::Error::WrongPassphrase))
}

/// A passphrase to lock a key with. `option` is the flag that names `file`.
pub fn new(file: Option<&Path>, option: &str, cx: &Context) -> Result<Passphrase> {
    let ask = |question| {
        Line::from_terminal(question, &format!("{option} or --no-passphrase"))?.composed()
    };
    let passphrase = match file {
        Some(file) => {
            Line::from_file(file, option)?.composed().map_err(|error| error.about(file))?
        }
        None => ask("New passphrase: ")?,
    };
    if passphrase.is_empty() {
        return Err(Error::new("the passphrase is empty; to do without one, give --no-passphrase"));
    }
    if file.is_none() && ask("The same again: ")? != passphrase {
        return Err(Error::new("the two passphrases differ, so nothing was written; try again"));
    }
    warn_of_outer_blank(&passphrase, cx);
    Ok(passphrase)
}

fn about(error: Error, file: Option<&Path>) -> Error {
    error.about(file.unwrap_or(Path::new("the passphrase")))
}

/// Editors and `echo` on Windows add blanks that nobody sees.
fn warn_of_outer_blank(passphrase: &[u8], cx: &Context) {
    if passphrase.trim_ascii().len() != passphrase.len() {
        cx.out.warn(OUTER_BLANK);
    }
}
