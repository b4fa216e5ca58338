//! The tool's main job as Windows users do it: from `cmd`, with its paths, patterns and line ends.
//! On other systems, `.ci/windows` runs these under wine.
#![cfg(windows)]

use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use tempfile::TempDir;

/// A folder with the key pair `key` and the tree `dist`.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::Builder::new().prefix("My Größe ").tempdir().unwrap());
        fs::create_dir_all(folder.0.path().join(r"dist\bin")).unwrap();
        folder.write(r"dist\a.txt", "one\r\ntwo\r\n");
        folder.write(r"dist\read me.txt", "three\r\n");
        folder.write(r"dist\bin\app.exe", b"MZ\x1a\n\0");
        folder.run("mpcith-sign keygen --no-passphrase -o key", 0);
        folder
    }

    /// Runs a line of `cmd`, which must end with `status`, and gives all that it printed.
    #[track_caller]
    fn run(&self, line: &str, status: i32) -> String {
        let tools = Path::new(env!("CARGO_BIN_EXE_mpcith-sign")).parent().unwrap();
        let tools = std::path::absolute(tools).unwrap();
        let path = format!("{};{}", tools.display(), env::var("PATH").unwrap());
        let mut cmd = Command::new("cmd");
        cmd.raw_arg(format!("/c {line}")).env("PATH", path).stdin(Stdio::null());
        let output = cmd.current_dir(&self.0).output().unwrap();
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert_eq!(output.status.code(), Some(status), "{line}\n{text}");
        text
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), contents).unwrap();
    }
}

/// The text as Windows PowerShell saves it.
fn utf16(text: &str) -> Vec<u8> {
    let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn a_file_verifies_under_any_of_its_paths_until_it_changes() {
    let dir = Folder::new();
    dir.run(r"mpcith-sign sign -k .\key dist\a.txt", 0);
    assert!(dir.read(r"dist\a.txt.mpcsig").contains("File: \"a.txt\"\n"));

    let whole = dir.0.path().join(r"dist\a.txt");
    let verbatim = whole.canonicalize().unwrap();
    for path in [Path::new("dist/a.txt"), Path::new(r"dist\bin\..\a.txt"), &whole, &verbatim] {
        dir.run(&format!(r#"mpcith-sign verify --strict -p key.pub "{}""#, path.display()), 0);
    }
    dir.write(r"dist\a.txt", "one\ntwo\n");
    dir.run(r"mpcith-sign verify -p key.pub dist\a.txt", 1);
}

#[test]
fn patterns_are_expanded_unless_they_are_quoted() {
    let dir = Folder::new();
    dir.run(r#"mpcith-sign sign -k key -c "*" dist\*.txt"#, 0);
    assert!(dir.read(r"dist\read me.txt.mpcsig").contains("Comment: \"*\"\n"));
    let report = dir.run(r"mpcith-sign verify --json -p key.pub DIST\*.TXT*", 0);
    assert_eq!(report.matches(r#""valid": true"#).count(), 2, "{report}");

    let error = dir.run(r"mpcith-sign sign -k key dist\*.zip", 2);
    assert!(error.contains("no such file"), "{error}");
    assert!(dir.run("mpcith-sign schemes *-128f", 0).contains("faest-v2-128f"));
}

#[test]
fn a_listing_has_the_paths_of_every_other_system() {
    let dir = Folder::new();
    dir.run(r"mpcith-sign sign -k key .\dist\", 0);
    let listing = dir.read("dist.mpclist");
    assert!(listing.contains(" \"bin/app.exe\"\n") && !listing.contains(['\\', '\r']), "{listing}");

    dir.run(r"mpcith-sign verify --strict -p key.pub --listing dist.mpclist dist\bin\app.exe", 0);

    dir.run("mpcith-sign keygen --no-passphrase -o second", 0);
    dir.run("mpcith-sign sign -k second --add dist", 0);
    dir.run("mpcith-sign verify --strict -p key.pub -p second.pub --require 2 dist", 0);
    dir.write(r"dist\bin\app.exe", "MZ");
    assert!(dir.run("mpcith-sign verify -p key.pub dist", 1).contains("bin/app.exe: changed"));
}

#[test]
fn keys_signatures_and_listings_load_as_windows_saves_them() {
    let dir = Folder::new();
    dir.run("mpcith-sign sign -k key dist", 0);
    let texts = ["key", "key.pub", "dist.mpclist", "dist.mpclist.mpcsig"].map(|f| (f, dir.read(f)));
    for save in [|text: &str| text.replace('\n', "\r\n").into_bytes(), utf16] {
        texts.iter().for_each(|(name, text)| dir.write(name, save(text)));
        dir.run("mpcith-sign verify --strict -p key.pub dist", 0);
        dir.run("mpcith-sign sign -k key dist", 0);
    }

    dir.write("typed", "open sesame\r\n");
    dir.write("redirected", utf16("open sesame\n"));
    dir.run("mpcith-sign passphrase -k key --new-passphrase-file typed", 0);
    dir.run("mpcith-sign sign -k key --passphrase-file redirected dist", 0);
}

#[test]
fn redirections_keep_every_byte() {
    let dir = Folder::new();
    dir.run(r"mpcith-sign sign -k key - <dist\bin\app.exe >app.sig", 0);
    dir.run(r"mpcith-sign verify -p key.pub -s app.sig dist\bin\app.exe", 0);
}

#[test]
fn no_spelling_of_its_name_lets_an_output_replace_an_input() {
    let dir = Folder::new();
    let key = dir.read("key");
    for output in ["KEY", r"dist\..\key", r"DIST\A.TXT"] {
        dir.run(&format!(r"mpcith-sign sign -k key --force -o {output} dist\a.txt"), 2);
    }
    assert_eq!((dir.read("key"), dir.read(r"dist\a.txt").as_str()), (key, "one\r\ntwo\r\n"));
}
