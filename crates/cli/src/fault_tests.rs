//! No command writes a signature that a fault has spoiled.
//!
//! The tool that users run has no way to plant a fault, so these tests call its commands directly.

use std::cell::Cell;
use std::ffi::OsString;
use std::fs;
use std::path::Path;

use clap::Parser;
use mpcith::{AnySigningKey, Backend, Scheme};

use crate::error::Result;
use crate::output::Output;
use crate::{Cli, Context, git};

thread_local! {
    static IS_FAULTY: Cell<bool> = const { Cell::new(false) };
}

pub fn plant(key: AnySigningKey) -> AnySigningKey {
    if IS_FAULTY.get() { mpcith::kat::with_fault(key) } else { key }
}

/// Runs a command, in which a word that starts with `./` names a file in `folder`.
fn run(folder: &Path, command: &str) -> Result<()> {
    let word = |word: &str| match word.strip_prefix("./") {
        Some(name) => folder.join(name).into(),
        None => OsString::from(word),
    };
    let words = ["mpcith-sign"].into_iter().chain(command.split(' ')).map(word);
    if command.starts_with("-Y") {
        return git::run(words).map(drop);
    }
    let cx = Context { backend: Backend::detect(), out: Output::new(true) };
    crate::run(Cli::parse_from(words).command, &cx)
}

#[test]
fn no_command_writes_a_faulty_signature() {
    let Some(scheme) = Scheme::all().next() else { return };
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::create_dir(folder.join("dist")).unwrap();
    fs::write(folder.join("dist/app"), "program").unwrap();
    fs::write(folder.join("a"), "contents").unwrap();
    run(folder, &format!("keygen --scheme {scheme} --no-passphrase -o ./key")).unwrap();
    run(folder, &format!("raw keygen --scheme {scheme} --sk ./sk --pk ./pk")).unwrap();

    let raw = format!("raw sign --scheme {scheme} --sk ./sk --msg ./a --sig ./a.bin");
    let count = || fs::read_dir(folder).unwrap().count();
    for (command, output) in [
        ("sign -k ./key ./a", "a.mpcsig"),
        ("sign -k ./key ./dist", "dist.mpclist.mpcsig"),
        ("-Y sign -n git -f ./key ./a", "a.sig"),
        (&raw, "a.bin"),
    ] {
        let before = count();
        IS_FAULTY.set(true);
        let error = run(folder, command).unwrap_err();
        // `sign` has already reported each of its files.
        assert!(error.is_silent() || error.to_string().contains("withheld"), "{command}: {error}");
        assert_eq!((error.status(), count()), (2, before), "{command}");

        IS_FAULTY.set(false);
        run(folder, command).unwrap();
        assert!(folder.join(output).exists(), "{command}");
    }
}
